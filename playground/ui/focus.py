"""Returns the keyboard focus to the canvas, where Space and the arrow keys control the run."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget


class CanvasFocus(QObject):
    """Moves the focus to the canvas. Qt would give it to the next button, which Space would then press."""

    def __init__(self, window: QWidget, canvas: Callable[[], QWidget]) -> None:
        super().__init__(window)
        self._window, self._canvas = window, canvas
        self._hidden_holder: QWidget | None = None  # a canvas that was given the focus while it was hidden
        window.installEventFilter(self)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Show and target is self._window:
            self._window.windowHandle().installEventFilter(self)  # it sees each click before any widget
        elif kind == QEvent.Type.Show and target is self._hidden_holder:
            self._hidden_holder = None
            target.removeEventFilter(self)
        elif kind == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            if target is self._window.windowHandle() and not self._takes_clicks(event):
                self._canvas().setFocus()
        elif kind == QEvent.Type.KeyPress and target is self._window and _is_escape(event):
            self._canvas().setFocus()  # no control wanted the key
        return False

    def _takes_clicks(self, event: QMouseEvent) -> bool:
        widget = self._window.childAt(event.position().toPoint())
        while widget is not None and not widget.focusPolicy() & Qt.FocusPolicy.ClickFocus:
            widget = widget.parentWidget()
        return widget is not None or QApplication.activePopupWidget() is not None

    def _follow(self, left: QWidget | None, entered: QWidget | None) -> None:
        within = (
            left is not None and entered is not None and entered.window() is left.window() is self._window
        )
        if entered is not None and entered.window() is self._window and not entered.isVisible():
            self._hidden_holder = entered
            entered.installEventFilter(self)
        elif left is self._hidden_holder:
            return  # it was hidden all along, so it is the user who has moved the focus
        if within and left is not None and not (left.isVisible() and left.isEnabled()):
            self._canvas().setFocus()


def _is_escape(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
