"""Pointing and clicking in a chart from the keyboard."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from algorithms.core.arrays import Array
from playground.render.marks import Dots
from playground.ui.plots.chart_view import ChartPlot

STEP, SMALL_STEP = 16, 4  # pixels
MOVES: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
CLICKS = Qt.Key.Key_Return, Qt.Key.Key_Enter


class KeyPointer(QObject):
    """While the chart has the focus, the arrow keys move a ring, and Enter clicks there."""

    def __init__(self, plot: ChartPlot) -> None:
        super().__init__(plot)
        self._plot = plot
        self._shares = np.full(2, 0.5)  # of the view's width and height
        plot.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        plot.installEventFilter(self)

    def eventFilter(self, plot: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.FocusIn:
            self._point()
        elif kind == QEvent.Type.FocusOut:
            self._plot.show_marks("key_pointer", ())
            self._plot.hovered.emit(None)
        elif isinstance(event, QKeyEvent) and event.key() in (*MOVES, *CLICKS):
            event.accept()  # or the arrows would step through the run
            if kind == QEvent.Type.KeyPress:
                self._press(event)
            return True
        return False

    def _press(self, event: QKeyEvent) -> None:
        if event.key() in CLICKS:
            self._plot.pressed.emit(self._point())
            return
        step = SMALL_STEP if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else STEP
        move = step * np.divide(MOVES[event.key()], self._plot.room)
        self._shares = np.clip(self._shares + move, 0.01, 0.99)
        self._point()

    def _point(self) -> Array:
        view = self._plot.shown.view
        place: Array = np.add((view.left, view.bottom), self._shares * (view.width, view.height))
        marks = [Dots(place[None], "warning", 16, "ring"), Dots(place[None], "warning", 4)]
        self._plot.show_marks("key_pointer", marks)
        self._plot.hovered.emit(place)
        return place
