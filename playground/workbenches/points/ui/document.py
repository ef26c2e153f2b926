"""The scene of points being worked on, with the class that is drawn next and what is selected."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, Signal

from algorithms.core.arrays import Array
from playground.ui.document import Change, Document
from playground.ui.workspace import Workspace
from playground.workbenches.points.scene import PointsScene

NO_ROWS = np.zeros(0, np.intp)


class PointsDocument(Document[PointsScene]):
    class_changed = Signal()
    selection_changed = Signal()

    def __init__(self, parent: QObject, scene: PointsScene) -> None:
        super().__init__(parent, scene)
        self.current_class = 0  # of the points that are drawn next; may be UNLABELLED
        self.selection: Array = NO_ROWS

    def choose_class(self, index: int) -> None:
        self.current_class = index
        self.class_changed.emit()

    def select(self, rows: Array) -> None:
        if len(rows) or len(self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def arrange(self, label: str, edit: Callable[[PointsScene], PointsScene]) -> bool:
        """An edit to the columns' roles. Weights mean nothing for other inputs, so runs start afresh."""
        before = self.scene
        if (after := self.edited(edit)) is None:
            return False
        same_columns = before.roles.used == after.roles.used and before.class_names == after.class_names
        return self.apply(label, lambda _: after, afresh=not same_columns)

    def _announce(self, change: Change) -> None:
        scene = change.after
        self.current_class = min(self.current_class, len(scene.class_names) - 1)
        rows_moved = change.afresh or len(scene.points) != len(change.before.points)
        lost_selection = rows_moved and len(self.selection) > 0
        if lost_selection:
            self.selection = NO_ROWS
        super()._announce(change)
        if lost_selection:
            self.selection_changed.emit()


PointsWorkspace = Workspace[PointsDocument]
