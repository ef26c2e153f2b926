"""The page on which a world is typed as text."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from playground.limits import UserError
from playground.ui.widgets import column, label, named, set_role
from playground.ui.workspace import Workspace
from playground.workbenches.worlds import edits
from playground.workbenches.worlds.graphs import text
from playground.workbenches.worlds.scene import WorldScene

LEGEND = "Separate the cells with spaces:  . open,  # wall,  S start,  C cliff, or a number for an exit."


def _text_of(scene: WorldScene) -> str:
    if scene.graph is not None:
        return text.graph_text(scene)
    cells = scene.world.cells
    widths = [max(map(len, cells_of_column)) for cells_of_column in cells.T]
    return "\n".join(" ".join(map(str.rjust, line, widths)) for line in cells)


class TextPage(QWidget):
    """The rows or the arrows as text. What is typed takes effect as soon as it is a valid world."""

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
            self._editor.blockSignals(True)
            self._editor.setPlainText(_text_of(self._document.scene))
            self._editor.blockSignals(False)
            self._gesture = object()
            self._show_legend()

    def _apply(self) -> None:
        read = edits.with_rows if self._document.scene.graph is None else text.with_graph_text
        try:
            scene = read(self._document.scene, self._editor.toPlainText())
        except UserError as error:
            self._tell(str(error), "warning")
            return
        self._typing = True
        self._document.apply("Type the world", lambda _: scene, self._gesture)
        self._typing = False
        self._show_legend()

    def _show_legend(self) -> None:
        self._tell(LEGEND if self._document.scene.graph is None else text.LEGEND, "small")

    def _tell(self, sentence: str, role: str) -> None:
        self._message.setText(sentence)
        set_role(self._message, role)
