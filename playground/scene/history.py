"""Undo and redo over whole scenes."""

from collections import deque
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from playground.footprint import footprint
from playground.scene.scene import Scene
from playground.scene.trained import Snapshot

MAX_BYTES = 150_000_000
SCENE_BYTES = 2_000  # besides its data


@dataclass
class Origin:
    """The file that a series of edits belongs to. Opening or replacing the data starts a new series."""

    path: Path | None = None
    saved: Scene | None = None
    digest: str = ""  # of the file as it was then, once that is known


Snapshots = tuple[Snapshot | None, ...]


class Change(NamedTuple):
    before: Any  # scenes
    after: Any
    continues_gesture: bool = False
    restart: bool = False  # a new data set or line-up: train from the start, at a pace to watch
    snapshots: Snapshots = ()  # saved models to show, in place of training from the start


class _Record(NamedTuple):
    scene: Scene
    label: str  # of the edit that leads away from the scene
    moved_view: bool
    size: int
    origin: Origin


class History:
    def __init__(self, scene: Scene, max_bytes: int = MAX_BYTES) -> None:
        self.scene, self.origin = scene, Origin()
        self.is_judged = False  # the scene is work on a page whose marks depend on its run
        self._max_bytes, self._bytes = max_bytes, 0
        self._past: deque[_Record] = deque()
        self._future: list[_Record] = []
        self._gesture: object = None

    @property
    def undo_label(self) -> str | None:
        return self._past[-1].label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

    def next_origin(self, forwards: bool) -> Origin:
        """Return the origin that the scene would have after a redo, or after an undo."""
        records = self._future if forwards else self._past
        return records[-1].origin if records else self.origin

    def commit(self, scene: Scene, label: str, gesture: object = None) -> None:
        """Make `scene` current. Consecutive commits with the same `gesture` are undone together."""
        if gesture is None or gesture is not self._gesture:
            self._remember(self.scene, label, scene.view != self.scene.view, scene)
        self._future.clear()
        self.scene, self._gesture = scene, gesture

    def undo(self) -> None:
        if self._past:
            record = self._past.pop()
            self._bytes -= record.size
            self._future.append(record._replace(scene=self.scene, origin=self.origin))
            self._restore(record)

    def redo(self) -> None:
        if self._future:
            record = self._future.pop()
            self._remember(self.scene, record.label, record.moved_view, record.scene)
            self._restore(record)

    def _restore(self, record: _Record) -> None:
        # Zoom and pan are not edits, so the view goes back only if the edit itself had moved it.
        self.scene = record.scene if record.moved_view else replace(record.scene, view=self.scene.view)
        self.scene = self.scene.with_snapshots(record.scene.snapshots)
        self.origin, self._gesture = record.origin, None

    def _remember(self, scene: Scene, label: str, moved_view: bool, successor: Scene) -> None:
        shared: set[int] = set()
        footprint(successor, shared)
        size = SCENE_BYTES + footprint(scene, shared)
        self._past.append(_Record(scene, label, moved_view, size, self.origin))
        self._bytes += size
        while self._bytes > self._max_bytes and len(self._past) > 1:
            self._bytes -= self._past.popleft().size
