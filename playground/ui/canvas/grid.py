"""Canvases side by side, which share their axes."""

from pkgutil import resolve_name

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from playground.render.grids import best_columns
from playground.ui.canvas.canvas import Canvas, DrawingState
from playground.ui.widgets import column, control, holder, row
from playground.ui.workspace import Workspace
from playground.workbench import model_edits

GAP = 2


class Cell(QWidget):
    """A canvas under a header that names its model. The header is shown only when models are compared."""

    def __init__(self, workspace: Workspace, drawing: DrawingState, index: int) -> None:
        super().__init__()
        document = workspace.document
        self.canvas = Canvas(workspace, drawing, index)
        for custom in workspace.interface.on_canvas:
            resolve_name(custom.widget)(workspace, self.canvas, custom)
        self.title = control(
            QToolButton(), f"model_{index + 1}_title", f"Edit model {index + 1}", role="slim"
        )
        self.title.setCheckable(True)
        self.title.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.title.clicked.connect(lambda: document.activate(index))
        self.title.clicked.connect(lambda: self.title.setChecked(True))
        close = control(
            QToolButton(), f"model_{index + 1}_close", "Remove this model", "Remove this model", "slim"
        )
        workspace.appearance.set_icon(close, "close", "muted")
        close.clicked.connect(
            lambda: document.apply("Remove model", lambda s: model_edits.remove_model(s, index))
        )
        self.header = holder(row(self.title, close, spacing=0))
        layout = column(self.header, self.canvas, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)


class CanvasGrid(QWidget):
    """Only the left column and the bottom row have axes, and every plot has the same size."""

    def __init__(self, workspace: Workspace, drawing: DrawingState) -> None:
        super().__init__()
        self._workspace, self._drawing = workspace, drawing
        self.cells: list[Cell] = []
        self._placed: object = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        """Lay the canvases out in the number of columns that makes them largest."""
        scene = self._workspace.scene
        count = len(scene.models)
        while len(self.cells) < count:
            self.cells.append(Cell(self._workspace, self._drawing, len(self.cells)))
            self.cells[-1].setParent(self)
        left, bottom = self.cells[0].canvas.axis_room
        if self._placed == (placed := (count, left, bottom, self.size())):
            return
        self._placed = placed
        width, height = self.width() - left + GAP, self.height() - bottom + GAP
        columns = best_columns(width, height, count, scene.aspect)
        rows = -(-count // columns)
        width, height = width // columns, height // rows
        for index, cell in enumerate(self.cells):
            if index < count:
                down, across = divmod(index, columns)
                first, last = across == 0, down == rows - 1
                cell.canvas.share_axes(first, last)
                cell.header.setContentsMargins(left if first else 0, 0, 0, 0)
                cell.header.setVisible(count > 1)
                x = across * width + (0 if first else left)
                cell.setGeometry(
                    x,
                    down * height,
                    width - GAP + (left if first else 0),
                    height - GAP + (bottom if last else 0),
                )
            cell.setVisible(index < count)
