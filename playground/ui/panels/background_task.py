"""One piece of long work at a time, off the GUI thread, with its progress and a way to cancel it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QToolButton, QWidget

from playground.engine.worker import Report, Worker
from playground.ui.widgets import control, label, named, row


class BackgroundTask(QWidget):
    ended = Signal()
    said = Signal(str, bool)  # a sentence for the status bar, and whether it is a warning

    def __init__(self) -> None:
        super().__init__()
        self._then: Callable[[Any], object] = _ignore
        self.is_making_a_file = False  # closing the window then waits for it
        self._title = label(role="muted")
        self._bar = named(QProgressBar(), "progress", "Progress")
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(140)
        cancel = control(QToolButton(), "cancel", "Cancel", role="link")
        cancel.setText("Cancel")
        cancel.clicked.connect(self.cancel)
        self.setLayout(row(self._title, self._bar, cancel))
        self._worker = Worker(self)
        self._worker.progressed.connect(self._show_progress)
        self._worker.succeeded.connect(self._finish)
        self._worker.failed.connect(self._fail)

    def run(
        self,
        title: str,
        work: Callable[[Report], Any],
        then: Callable[[Any], object],
        done: float = 0.0,
        makes_file: bool = False,
    ) -> None:
        """Call `work` on the worker and `then` with its result, which may run a further stage."""
        if not self.refuses():
            self._then = then
            self._begin(title, done, makes_file)
            self._worker.submit(work)

    def refuses(self) -> bool:
        """Return whether another task is still running. If so, tell the user."""
        if self._worker.busy:
            self.said.emit(f"Still busy: {self._title.text().lower()}. Wait for it, or cancel it.", True)
        return self._worker.busy

    def cancel(self) -> None:
        self._worker.cancel()
        self._end()
        self.said.emit("Cancelled.", False)

    def _begin(self, title: str, done: float, makes_file: bool) -> None:
        self.is_making_a_file = makes_file
        self._title.setText(title)
        self._show_progress(done)
        self.show()

    def _show_progress(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def _finish(self, result: Any) -> None:
        try:
            self._then(result)
        finally:
            if not self._worker.busy:
                self._end()

    def _fail(self, reason: str) -> None:
        self._end()
        self.said.emit(reason, True)

    def _end(self) -> None:
        self._then = _ignore  # which lets go of whatever the work was holding
        self.is_making_a_file = False
        self.hide()
        self.ended.emit()


def _ignore(result: Any) -> None:
    pass
