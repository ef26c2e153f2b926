"""Autosaves a scene. While its data stays the same, a large scene is not written again as a whole."""

import json
from contextlib import suppress
from pathlib import Path

from playground.files.documents import json_bytes, read_json
from playground.files.recovery import Recovery, changes_to
from playground.files.scene_file import FORMAT, scene_bytes, scene_from_json, scene_to_json
from playground.files.versions import FileVersion
from playground.limits import MAX_FILE_BYTES
from playground.scene.scene import Scene

LARGE_BYTES = 200_000


class SceneAutosave:
    def __init__(self, recovery: Recovery) -> None:
        self._recovery = recovery
        self._written: Scene | None = None  # the large scene that was last written as a whole
        self._size = 0

    def store(self, scene: Scene, title: str, precious: bool, file: FileVersion | None, whole: bool) -> None:
        """With `whole`, the autosave becomes an ordinary scene file that needs no changes beside it."""
        if self._may_store_changes(scene, whole):
            changes = json_bytes(scene_to_json(scene, with_data=False))
            fits = self._size + len(changes) <= MAX_FILE_BYTES
            if fits and self._recovery.autosave_changes(changes, title, precious, file):
                return
        self._written = None
        data = scene_bytes(scene)
        self._recovery.autosave(data, title, precious, file)
        if len(data) >= LARGE_BYTES:
            self._written, self._size = scene, len(data)

    def _may_store_changes(self, scene: Scene, whole: bool) -> bool:
        if (written := self._written) is None:
            return False
        if whole:
            # Equal snapshots are not enough, since their loss curves may differ.
            return scene == written and written.with_snapshots(scene.snapshots) is written
        return type(scene) is type(written) and scene.stored_data == written.stored_data


def read_recovered(path: Path) -> Scene:
    """Read a scene in the recovery folder, with any changes that were autosaved after it."""
    value = read_json(path, "scene", FORMAT)
    with suppress(ValueError, TypeError, RecursionError):  # damaged changes must not cost the data as well
        value |= json.loads(changes_to(path) or "{}")
    return scene_from_json(value)
