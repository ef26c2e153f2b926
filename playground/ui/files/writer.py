"""Writes files on one thread, in order. A failed write is remembered and retried until it succeeds."""

import queue
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from playground.engine.worker_thread import explain
from playground.files.atomic import write_atomically

AUTOSAVE_MILLISECONDS, RETRY_MILLISECONDS = 1_000, 3_000


class Save(NamedTuple):
    """One thing to save. `content`, `store` and `is_precious` run on the writer's thread."""

    warning: str  # what to say while it fails: "Your scene is not saved."
    content: Callable[[], bytes]
    store: Callable[[bytes], Any]
    then: Callable[[Any], object] | None = None  # gets what `store` returned, on the GUI thread
    name: str = ""  # the file name that Save As proposes; without one, Save As is not offered
    save_as: Callable[[Path], object] | None = None  # if Save As does more than write a copy
    copy: Callable[[], bytes] | None = None  # what that copy holds, if not the content
    is_precious: Callable[[], bool] = lambda: True  # whether closing without it would lose the user's work
    may_be_given_up: bool = False


class Failure(NamedTuple):
    save: Save
    reason: str
    is_precious: bool

    @property
    def sentence(self) -> str:
        return f"{self.save.warning} {self.reason}"


class Writer(QObject):
    """Runs writes in the background.

    Unlike a `Worker`, it never cancels work, even when the window closes.
    """

    failed = Signal(str)  # about `submit`
    failures_changed = Signal()  # about `keep`
    flushing = Signal()  # whoever has put off a save should make it now
    _finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.failures: dict[Hashable, Failure] = {}
        self.closed = False
        self._thread = ThreadPoolExecutor(1, "writer")
        self._results: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._outstanding = 0
        self._newest: dict[Hashable, Save] = {}  # until it has succeeded
        self._waiting: dict[Hashable, Save] = {}  # until the thread takes it up
        self._turn = threading.Lock()
        self._retries = QTimer(self, singleShot=True, interval=RETRY_MILLISECONDS)
        self._retries.timeout.connect(self.retry)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._outstanding > 0

    def submit(self, work: Callable[[], Any], then: Callable[[Any], object] | None = None) -> None:
        """Do `work` once, after the writes before it. `then` gets the result on the GUI thread."""

        def run() -> Callable[[], object]:
            try:
                result = work()
            except Exception as error:
                return partial(self.failed.emit, explain(error))
            return lambda: then is None or then(result)

        self._start(run)

    def keep(self, key: Hashable, save: Save) -> None:
        """Queue this save. It replaces any save with the same key that is still waiting or has failed."""
        with self._turn:
            is_queued = key in self._waiting
            self._newest[key] = self._waiting[key] = save
        if not is_queued:
            self._start(partial(self._write, key))

    def keep_elsewhere(self, key: Hashable, path: Path) -> None:
        """Write a failed save to another path."""
        if (save := self._newest.get(key)) is not None and save.save_as is not None:
            save.save_as(path)
        elif save is not None:
            content, store = save.copy or save.content, partial(write_atomically, path)
            self.keep(key, save._replace(content=content, store=store, then=None))

    def forget(self, key: Hashable) -> None:
        """Stop trying, and stop warning."""
        self._newest.pop(key, None)
        if self.failures.pop(key, None) is not None:
            self.failures_changed.emit()

    def retry(self) -> None:
        for key, failure in list(self.failures.items()):
            if self._newest.get(key) is failure.save:
                self.keep(key, failure.save)

    def flush(self) -> None:
        """Write everything that is pending, and wait. Afterwards `failures` lists what could not be saved."""
        self.wait()
        self.retry()
        self.wait()
        if not self.closed:
            self.flushing.emit()  # last, since what has been saved decides what else is precious
        self.wait()

    def close(self) -> None:
        self.wait()
        self.closed = True
        self._retries.stop()
        self._thread.shutdown()

    def _start(self, run: Callable[[], Callable[[], object]]) -> None:
        def run_and_report() -> None:
            self._results.put(run())
            self._finished.emit()

        if not self.closed:
            self._outstanding += 1
            self._thread.submit(run_and_report)

    def _write(self, key: Hashable) -> Callable[[], object]:
        with self._turn:
            save = self._waiting.pop(key)
        try:
            return partial(self._note_success, key, save, save.store(save.content()))
        except Exception as error:
            return partial(self._note_failure, key, Failure(save, explain(error), _is_precious(save)))

    def _note_success(self, key: Hashable, save: Save, result: Any) -> None:
        if self._newest.get(key) is save:
            del self._newest[key]
        if self.failures.pop(key, None) is not None:
            self.failures_changed.emit()
        if save.then is not None:
            save.then(result)

    def _note_failure(self, key: Hashable, failure: Failure) -> None:
        if key in self._newest:
            self.failures[key] = failure
            self.failures_changed.emit()
            if not self._retries.isActive():
                self._retries.start()

    def _deliver(self) -> None:
        while not self._results.empty():
            self._take_result()

    def wait(self) -> None:
        while self._outstanding:
            self._take_result()

    def _take_result(self) -> None:
        result = self._results.get()
        self._outstanding -= 1
        result()


def _is_precious(save: Save) -> bool:
    try:
        return save.is_precious()
    except Exception:
        return True
