"""The strip that stands for a folded panel, and the divider between the canvas and an inspector."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget

from playground.render.qt.style import qcolour, qfont
from playground.ui.appearance import Appearance
from playground.ui.widgets import control, named


def fold_button(appearance: Appearance, action: QAction, side: str) -> QToolButton:
    made = control(QToolButton(), f"fold_{action.objectName()}", "Fold this panel", "Fold this panel", "slim")
    appearance.set_icon(made, f"chevron-double-{side}", "muted")
    made.clicked.connect(action.trigger)
    return made


class Strip(QToolButton):
    """The strip that stands for a folded panel. A click unfolds it. The title runs along its longer side."""

    def __init__(self, appearance: Appearance, action: QAction, title: str) -> None:
        super().__init__()
        control(self, f"unfold_{action.objectName()}", f"Show {title}", f"Show the {title.lower()}", "strip")
        self._appearance, self._title = appearance, title.upper()
        self.clicked.connect(action.trigger)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme, (length, depth) = self._appearance.theme, sorted(self.size().toTuple(), reverse=True)
        with QPainter(self) as painter:
            if self.height() > self.width():
                painter.translate(depth, 0)
                painter.rotate(90)
            painter.setFont(qfont(theme, 11.5, bold=True))
            painter.setPen(qcolour(theme, "accent" if self.underMouse() else "muted"))
            area = QRectF(theme.px(11), 0, length, depth)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, f"»  {self._title}")


class Divider(QWidget):
    dragged = Signal(float)  # to this place across its parent
    reset = Signal()

    def __init__(self) -> None:
        super().__init__()
        named(self, "divider", "Width of the inspectors", "Drag to change the width. Double-click to reset.")
        self.setCursor(Qt.CursorShape.SplitHCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.dragged.emit(self.x() + event.position().x() - self.width() / 2)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset.emit()
