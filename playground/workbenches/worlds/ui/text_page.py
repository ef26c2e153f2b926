"""The page on which a world is typed as text."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from playground.limits import UserError
from playground.ui.widgets import column, label, named, set_role
from playground.ui.workspace import Workspace
from playground.workbenches.worlds import edits

LEGEND = "Separate the cells with spaces:  . open,  # wall,  S start,  C cliff, or a number for an exit."


class TextPage(QWidget):
    """The rows as text. What is typed takes effect as soon as it is a valid world."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document, self._typing, self._gesture = workspace.document, False, object()
        self._editor = named(QPlainTextEdit(), "world_text", "The world as text")
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self._editor.setStyleSheet(f"font-family: '{family}';")
        self._editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._editor.setTabChangesFocus(True)
        self._message = named(label(LEGEND, "small", wrap=True), "world_text_message", "Message")
        self.setLayout(column(self._editor, self._message, margin=4))
        self._editor.textChanged.connect(self._apply)
        self._document.changed.connect(self._show_world)
        self._show_world()

    def _show_world(self) -> None:
        if not self._typing:
            cells = self._document.scene.world.cells
            widths = [max(map(len, cells_of_column)) for cells_of_column in cells.T]
            self._editor.blockSignals(True)
            self._editor.setPlainText("\n".join(" ".join(map(str.rjust, line, widths)) for line in cells))
            self._editor.blockSignals(False)
            self._gesture = object()
            self._tell(LEGEND, "small")

    def _apply(self) -> None:
        try:
            scene = edits.with_rows(self._document.scene, self._editor.toPlainText())
        except UserError as error:
            self._tell(str(error), "warning")
            return
        self._typing = True
        self._document.apply("Type the world", lambda _: scene, self._gesture)
        self._typing = False
        self._tell(LEGEND, "small")

    def _tell(self, sentence: str, role: str) -> None:
        self._message.setText(sentence)
        set_role(self._message, role)
