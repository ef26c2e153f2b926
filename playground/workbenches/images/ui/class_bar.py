"""The class that Add to Class puts the pad's picture in."""

from functools import partial

from playground.ui.canvas.class_bar import ClassBar, ClassEdits
from playground.ui.document import Document
from playground.ui.widgets import action_button
from playground.workbenches.images import edits
from playground.workbenches.images.scene import ImagesScene
from playground.workbenches.images.ui.panels import ImagesWorkspace, learns


class PictureClasses(ClassBar[Document[ImagesScene]]):
    edits = ClassEdits(edits.add_class, edits.rename_class, edits.remove_class)
    _chosen = 0

    def __init__(self, workspace: ImagesWorkspace) -> None:
        super().__init__(workspace, action_button(workspace.commands.actions["add_picture"], True))
        workspace.commands.add(self.menu, "class_0", "Class 0", partial(self.pick_by_key, 0), ["0"])

    def current(self) -> int:
        return min(self._chosen, len(self.document.scene.class_names) - 1)

    def make_current(self, index: int) -> None:
        self._chosen = index

    def applies(self) -> bool:
        return learns(self.document.scene)

    def class_of_key(self, digit: int) -> int:
        """Among digits, 7 picks the class 7."""
        names = self.document.scene.class_names
        return names.index(str(digit)) if str(digit) in names else super().class_of_key(digit)
