"""The toolbar's five ratings, and opening files of test ratings and of features."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QToolButton, QWidget

from playground.ui.files.save_dialog import starting_folder
from playground.ui.icons import dot_icon
from playground.ui.widgets import control, row
from playground.ui.workspace import Workspace
from playground.workbench.session import Session
from playground.workbenches.ratings.pictures.cells import COLOURS, rating_text
from playground.workbenches.ratings.scene import RatingsScene
from playground.workbenches.ratings.ui.import_dialogs import FeaturesDialog, TestDialog


class LevelBar(QWidget):
    """The five ratings that a click can give."""

    def __init__(self, workspace: Workspace[RatingsScene]) -> None:
        super().__init__()
        self._workspace = workspace
        self._group = QButtonGroup(self)
        for level in range(len(COLOURS)):
            made = control(
                QToolButton(),
                f"rating_level_{level + 1}",
                f"Rating {level + 1} of 5",
                "The rating that a click gives",
            )
            made.setCheckable(True)
            made.setChecked(level == workspace.tool_state.level)
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            made.setIcon(dot_icon(workspace.appearance.theme, COLOURS[level]))
            self._group.addButton(made, level)
        self._group.idClicked.connect(self._take)
        self.setLayout(row(*self._group.buttons(), spacing=0))

    def _take(self, level: int) -> None:
        self._workspace.set_tool_state(level=level)
        self._workspace.take_tool("rate")

    def refresh(self, session: Session[RatingsScene]) -> None:
        texts = list(map(rating_text, session.scene.matrix.levels))
        if texts != [made.text() for made in self._group.buttons()]:
            for made, text in zip(self._group.buttons(), texts, strict=True):
                made.setText(text)


def ask_for_features(workspace: Workspace[RatingsScene]) -> None:
    _ask_for(workspace, FeaturesDialog, "Open Item Features")


def ask_for_test_ratings(workspace: Workspace[RatingsScene]) -> None:
    _ask_for(workspace, TestDialog, "Open Test Ratings")


def _ask_for(
    workspace: Workspace[RatingsScene], dialog: type[FeaturesDialog | TestDialog], title: str
) -> None:
    if name := QFileDialog.getOpenFileName(workspace.window, title, str(starting_folder(workspace)), "")[0]:
        dialog(workspace, Path(name)).open()
