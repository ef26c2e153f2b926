"""The class of the points that are drawn next, or of those that are selected."""

from algorithms.core.data import UNLABELLED
from playground.ui.canvas.class_bar import ClassBar, ClassEdits
from playground.workbenches.points import edits
from playground.workbenches.points.ui.document import PointsDocument, PointsWorkspace


class PointClasses(ClassBar[PointsDocument]):
    edits = ClassEdits(edits.add_class, edits.rename_class, edits.remove_class)
    has_no_label = True

    def __init__(self, workspace: PointsWorkspace) -> None:
        super().__init__(workspace)
        self.document.class_changed.connect(self.refresh)
        action = workspace.commands.add(
            self.menu, "make_class_positive", "Make the Current Class the Positive One", self._make_positive
        )
        self.menu.insertAction(workspace.commands.actions["remove_class"], action)
        self.class_actions.insert(-1, action)

    def current(self) -> int:
        return self.document.current_class

    def make_current(self, index: int) -> None:
        self.document.choose_class(index)

    def applies(self) -> bool:
        return self.document.scene.task == "classification"

    def pick(self, index: int) -> None:
        """With points selected, picking a class also gives it to them."""
        super().pick(index)
        if index == self.current() and len(rows := self.document.selection) and self.applies():
            self.document.apply("Relabel", lambda scene: edits.relabel(scene, rows, index))

    def _make_positive(self) -> None:
        if self.workspace.borrowed is not None:
            self.workspace.warn("A lesson's page keeps its own positive class.")
        elif self.applies() and self.current() != UNLABELLED:
            name = self.document.scene.class_names[self.current()]
            self.document.apply("Positive class", lambda scene: scene.with_positive(name))
            self.workspace.say(f"Misses, false alarms and the ROC curve are now about “{name}”.")
