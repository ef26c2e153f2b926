"""A worker thread that takes turns with the others, and can be interrupted at any checkpoint."""

import logging
import threading
import time

import numpy as np
from PySide6.QtCore import QObject, QThread

from algorithms.core.interruption import install_hook
from playground.engine.turn_lock import TURN_LOCK

TURN = 0.006  # seconds of work before the next thread's turn
STACK_BYTES = 16 * 2**20  # macOS gives a QThread 512 KB, which linear algebra can overflow

log = logging.getLogger("playground")


class Interrupted(BaseException):
    """Raised when the current work is no longer wanted.

    It is a BaseException, so `except Exception` does not catch it.
    """


class WorkerThread(QThread):
    """The base of all worker threads.

    A subclass implements `work`, which is called repeatedly until `stop`.
    """

    grace = 0.0  # seconds that `work` gets to return by itself after `stop`, before it is interrupted

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self._wake_up = threading.Event()
        self._stopping = self._retired = False
        self._ticket = threading.Event()
        self._turn_ends = self._interrupt_at = 0.0

    def work(self) -> float | None:
        """Do the pending work. Return the seconds to sleep, or None to sleep until `wake`."""
        raise NotImplementedError

    def is_superseded(self) -> bool:
        return False

    def wake(self) -> None:
        if not self._stopping and not self.isRunning():
            self.start()
        self._wake_up.set()

    def ask_to_stop(self) -> None:
        self._interrupt_at = time.perf_counter() + self.grace
        self._stopping = True
        self._wake_up.set()

    def stop(self) -> None:
        self.ask_to_stop()
        self.wait()

    def allow_restart(self) -> None:
        """After `stop`, let `wake` start the thread again."""
        self._stopping = self._retired

    def retire(self) -> None:
        """Ask the thread to stop, and delete it once it has. This does not wait."""
        self._retired = True
        self.finished.connect(self.deleteLater)
        self.ask_to_stop()
        if not self.isRunning():
            self.deleteLater()

    def run(self) -> None:
        install_hook(self._checkpoint)
        np.seterr(all="ignore")  # per thread; diverged models overflow, and that is shown, not warned about
        while True:
            self._wake_up.clear()
            if self._stopping:
                return
            self._take_turn()
            try:
                rest = self.work()
            except Interrupted:
                rest = 0.0
            finally:
                TURN_LOCK.give(self._ticket)
            if rest is None or rest > 0:
                self._wake_up.wait(rest)

    def _take_turn(self) -> None:
        self._ticket = TURN_LOCK.take()
        self._begin_turn()

    def _begin_turn(self) -> None:
        self._turn_ends = time.perf_counter() + TURN

    def _checkpoint(self) -> None:
        if (self._stopping and time.perf_counter() >= self._interrupt_at) or self.is_superseded():
            raise Interrupted
        if TURN_LOCK.is_wanted and time.perf_counter() > self._turn_ends:
            TURN_LOCK.give(self._ticket)
            self._take_turn()


def stop_threads(owner: QObject) -> None:
    threads = owner.findChildren(WorkerThread)
    for thread in threads:
        thread.ask_to_stop()
    for thread in threads:
        thread.wait()


def explain(error: Exception) -> str:
    """Return a message for the user.

    A ValueError already holds one. Any other error is a bug, and is logged.
    """
    if isinstance(error, ValueError) and type(error) is not np.linalg.LinAlgError:
        return str(error)
    return unexpected(error)


def unexpected(error: Exception) -> str:
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {str(error)[:120]}). Your work is safe."
