"""The state of the tools for points: the selection, and the position of the keyboard cursor."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.tabular import TabularLearner, Task
from playground.limits import UserError
from playground.render.marks import Dots
from playground.scene.history import Change
from playground.workbench.session import Session, ToolState
from playground.workbenches.points.by_hand.grips import Grip
from playground.workbenches.points.by_hand.marks import HAND
from playground.workbenches.points.scene import PointsScene

NO_ROWS = np.zeros(0, np.intp)


@dataclass
class PointsToolState(ToolState):
    selection: Array = field(default_factory=lambda: NO_ROWS)
    learners_by_task: dict[Task, list[TabularLearner]] = field(default_factory=dict)  # last used in each task
    labels_kept: int = 1  # in each class, when most labels are hidden
    cursor: Array | None = None  # where the arrow keys have moved to, while answering by hand
    grip: Grip | None = None  # what the cursor holds
    is_moving_grip: bool = False

    def follow(self, session: Session[Any, Any], change: Change) -> None:
        scene = change.after
        self.current_class = min(self.current_class, len(scene.class_names) - 1)
        if len(self.selection) and (change.restart or len(scene.points) != len(change.before.points)):
            self.selection = NO_ROWS  # its rows may now be other points
        if change.restart:
            self.hide_cursor(session)
        elif self.grip is not None and not self.is_moving_grip:  # an undo may have removed the gripped part
            self.grip = None
            self.draw_cursor(session)

    def hide_cursor(self, session: Session[Any, Any]) -> None:
        self.grip = self.cursor = None
        self.draw_cursor(session)

    def draw_cursor(self, session: Session[Any, Any]) -> None:
        marks = []
        if (at := self.cursor) is not None:
            marks = [Dots(at[None], "ink", 27, "ring"), Dots(at[None], HAND if self.grip else "ink", 6)]
        session.annotate("hand-cursor", marks)


PointsSession = Session[PointsScene, PointsToolState]


def select(session: PointsSession, rows: Array) -> None:
    if len(rows) or len(session.tool_state.selection):
        session.set_tool_state(selection=rows)


def change_columns(session: PointsSession, label: str, edit: Callable[[PointsScene], PointsScene]) -> bool:
    """Apply an edit to the columns' roles. Training restarts if the inputs, target or classes change."""
    before = session.scene
    try:
        after = edit(before)
    except UserError as error:
        session.warn(str(error))
        return False
    same_columns = before.roles.used == after.roles.used and before.class_names == after.class_names
    return session.apply(label, lambda _: after, restart=not same_columns)
