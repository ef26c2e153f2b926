"""Doing something at once, but no more often than a given rate."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer

AFTER_PAINTING = 8  # milliseconds


class Throttle(QObject):
    """Limits how often an action runs.

    The last request is always carried out, and nothing runs while there are no requests.
    """

    def __init__(self, parent: QObject, action: Callable[[], object], milliseconds: int = 66) -> None:
        super().__init__(parent)
        self._action, self._wanted = action, False
        self._milliseconds = milliseconds
        self._timer = QTimer(self, singleShot=True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._run_if_wanted)

    def set_interval(self, milliseconds: int) -> None:
        self._milliseconds = milliseconds
        if self._timer.remainingTime() > milliseconds:
            self._timer.start(milliseconds)

    def request_soon(self) -> None:
        """Request the action after a short delay, so that the canvas is painted first."""
        self._wanted = True
        if not self._timer.isActive():
            self._timer.start(AFTER_PAINTING)

    def request(self) -> None:
        self._wanted = True
        if not self._timer.isActive():
            self._run_if_wanted()

    def _run_if_wanted(self) -> None:
        if self._wanted:
            self._wanted = False
            self._timer.start(self._milliseconds)
            self._action()
