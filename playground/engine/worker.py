"""Running one function at a time off the GUI thread. A newer request replaces an older one."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal, Slot

from playground.engine.interpreter import collect_garbage
from playground.engine.worker_thread import WorkerThread, explain

Report = Callable[[Any], None]
REPORT_INTERVAL = 0.05  # seconds


class _Request(NamedTuple):
    function: Callable[[Report], Any]


class Worker(WorkerThread):
    """Runs one function at a time.

    Its public signals are emitted on the GUI thread, and only for the latest request that was not cancelled.
    """

    progressed = Signal(object)
    succeeded = Signal(object)
    failed = Signal(str)
    _sent = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._wanted: _Request | None = None
        self._running: _Request | None = None
        self._sent.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def submit(self, function: Callable[[Report], Any]) -> None:
        """Call `function(report)`. Reports of progress that come too quickly are dropped."""
        self._wanted = _Request(function)
        self.wake()

    def cancel(self) -> None:
        self._wanted = None

    def allow_restart(self) -> None:
        """Allow the thread to start again, and rerun a request that the stop interrupted."""
        super().allow_restart()
        self._running = None
        if self.busy:
            self.wake()

    def is_superseded(self) -> bool:
        return self._wanted is not self._running

    def work(self) -> float | None:
        request = self._wanted
        if request is None or request is self._running:
            return None
        self._running, next_report = request, 0.0

        def report(progress: Any) -> None:
            nonlocal next_report
            self._checkpoint()
            if (now := time.perf_counter()) >= next_report:
                next_report = now + REPORT_INTERVAL
                self._sent.emit((request, "progressed", progress))

        try:
            self._sent.emit((request, "succeeded", request.function(report)))
        except Exception as error:
            self._sent.emit((request, "failed", explain(error)))
        return 0.0

    @Slot(object)
    def _deliver(self, message: tuple[_Request, str, Any]) -> None:
        request, signal, value = message
        collect_garbage(in_mid_run=True)  # the frame after the next edit, or at rest, catches up
        if request is self._wanted and not self._stopping:
            if signal != "progressed":
                self._wanted = None
            getattr(self, signal).emit(value)
