"""The scene being worked on, and its undo history."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, cast

from PySide6.QtCore import QObject, Signal

from playground.limits import UserError
from playground.render.view import View
from playground.scene.history import Change, History, Origin, Snapshots
from playground.scene.scene import ModelEntry, S


class Document(QObject, Generic[S]):
    """Holds the current scene.

    That scene has no snapshots of trained models: they are passed to the runs, which return newer ones when
    asked.
    """

    changed = Signal(object)  # Change
    replacing = Signal()  # the scene is about to give way to another
    view_changed = Signal()
    active_changed = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject, scene: S) -> None:
        super().__init__(parent)
        self.history = History(scene.with_snapshots(()))
        self.take_snapshots: Callable[[], Snapshots] = lambda: scene.snapshots  # until there are runs
        self.active = 0  # the model that the form and the inspectors are about
        self._gesture: object = None

    @property
    def scene(self) -> S:
        return cast(S, self.history.scene)

    def scene_to_save(self, history: History | None = None) -> S:
        """Return the scene with any trained models that Restart would not reproduce.

        A history that is not the current one already holds its trained models.
        """
        if history is None or history is self.history:
            return self.scene.with_snapshots(self.take_snapshots())
        return cast(S, history.scene)

    @property
    def entry(self) -> ModelEntry:
        return self.scene.models[self.active]

    @property
    def learner(self) -> Any:
        return self.entry.learner

    def apply(
        self,
        label: str,
        edit: Callable[[S], S],
        gesture: object = None,
        restart: bool = False,
        origin: Origin | None = None,
    ) -> bool:
        """Make an undoable edit.

        Edits with the same `gesture` are undone together. Returns False if the edit is refused.
        """
        before = self.scene
        if (after := self.edited(edit)) is None:
            return False
        if after is not before and (restart or after != before):
            if origin is not None:
                self._keep_training()
            self.history.commit(after, label, gesture)
            self.history.origin = origin or self.history.origin
            continues, self._gesture = gesture is not None and gesture is self._gesture, gesture
            self._announce(Change(before, after, continues, restart))
        return True

    def edited(self, edit: Callable[[S], S]) -> S | None:
        """Return the edited scene without applying it.

        If the edit is refused, tell the user and return None.
        """
        try:
            return edit(self.scene)
        except UserError as error:
            self.refused.emit(str(error))
            return None

    def replace(self, label: str, edit: Callable[[S], S], origin: Origin | None = None) -> bool:
        """Make an edit that replaces the user's data with other data."""
        self.replacing.emit()
        return self.apply(label, edit, restart=True, origin=origin or Origin())

    def adjust(self, edit: Callable[[S], S]) -> None:
        """Change only what is shown, such as a scroll position. Like zooming, this adds no undo step."""
        before = self.scene
        if (after := edit(before)) != before:
            self.history.scene = after
            self._announce(Change(before, after, continues_gesture=True))

    def switch_to(self, history: History) -> None:
        """Work on another scene, with its own undo history. The present one is left as it is."""
        before = self.scene
        self._keep_training()
        self.history = history
        self.active, self._gesture = 0, None
        self._announce(Change(before, self.scene, restart=True))

    def undo(self) -> None:
        self._travel(forwards=False)

    def redo(self) -> None:
        self._travel(forwards=True)

    def set_view(self, view: View, equal_scales: bool | None = None) -> None:
        equal = self.scene.equal_scales if equal_scales is None else equal_scales
        self.history.scene = replace(self.scene, view=view, equal_scales=equal)
        self.view_changed.emit()

    def activate(self, index: int) -> None:
        if index != self.active and 0 <= index < len(self.scene.models):
            self.active = index
            self.active_changed.emit()

    def _travel(self, forwards: bool) -> None:
        before, origin = self.scene, self.history.origin
        if self.history.next_origin(forwards) is not origin:
            self._keep_training()
        if forwards:
            self.history.redo()
        else:
            self.history.undo()
        if (after := self.scene) is not before:
            self._gesture = None
            self._announce(Change(before, after, restart=self.history.origin is not origin))

    def _keep_training(self) -> None:
        """Store the trained models in the history, since the scene is leaving the canvas and may return."""
        self.history.scene = self.scene_to_save()

    def _announce(self, change: Change) -> None:
        if snapshots := change.after.snapshots:
            self.history.scene = change.after.with_snapshots(())
            change = change._replace(after=self.scene, snapshots=snapshots if change.restart else ())
        self.active = min(self.active, len(change.after.models) - 1)
        self.changed.emit(change)
