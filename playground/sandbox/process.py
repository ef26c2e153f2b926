"""Starting, reusing and ending the child processes.

A child only ever runs one text, so nothing of one student's code can reach another's. One unused child is
kept ready, because starting one takes a few tenths of a second.
"""

import atexit
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, NamedTuple

from algorithms.core.editable import RuleError
from algorithms.core.interruption import checkpoint
from playground.sandbox import wire
from playground.sandbox.checker import FILE_NAME
from playground.sandbox.confinement import OUT_OF_MEMORY
from playground.sandbox.messages import TOO_MUCH_MEMORY

CHILD_OPTION = "--run-rules"  # makes the stand-alone program act as the child
MAX_IDLE = 4  # children that are kept for their texts
POLL_SECONDS = 0.02  # between checkpoints, while waiting
PATIENCE = 60.0  # seconds on the clock, beyond the child's own limit, before it is taken to be stuck
MAX_BATCH = 256  # items of a generator in one answer


class Answer(NamedTuple):
    kind: str
    value: Any
    line: int | None
    printed: str


class Child:
    """One thread at a time may use it."""

    def __init__(self) -> None:
        self.text: str | None = None
        self._is_ready = False
        self._messages: SimpleQueue[tuple[bytes, bytes] | None] = SimpleQueue()
        try:
            self._errors = tempfile.TemporaryFile()  # noqa: SIM115
            self._process = subprocess.Popen(
                _command(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                env=_environment(),
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise RuleError(f"The process that runs your code could not be started: {error}.") from None
        _running.add(self)
        # Windows cannot wait on a pipe for a limited time, but every system can wait on a queue.
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True, name="rule").start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: str, arguments: tuple[Any, ...], seconds: float) -> list[Answer]:
        """All the messages of the answer. If the wait is interrupted, the child is ended."""
        try:
            packed = wire.pack((request, arguments, seconds))
        except wire.Unsendable as error:
            raise RuleError(f"Your code cannot be given {error}.") from None
        try:
            if not self._is_ready:
                self._receive(0.0)
                self._is_ready = True
            with suppress(OSError, ValueError):  # it has ended, which `_receive` explains
                assert self._process.stdin is not None
                self._process.stdin.write(packed)
                self._process.stdin.flush()
            answers = [self._receive(seconds)]
            while answers[-1].kind == "item":
                if len(answers) > MAX_BATCH:
                    raise damaged_answer()
                answers.append(self._receive(seconds))
        except BaseException:
            self.end()
            raise
        return answers

    def end(self) -> None:
        _running.discard(self)
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin is not None
            self._process.stdin.close()
        self._errors.close()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while (message := wire.read(stream)) is not None:
                self._messages.put(message)
        self._messages.put(None)

    def _receive(self, seconds: float) -> Answer:
        for _ in range(round((10 * seconds + PATIENCE) / POLL_SECONDS)):
            try:
                message = self._messages.get(timeout=POLL_SECONDS)
            except Empty:
                checkpoint()
                continue
            if message is None:
                raise self._cause_of_death(seconds)
            with suppress(ValueError):
                match wire.unpack(*message):
                    case (str(kind), value, int() | None as line, str(printed)):
                        return Answer(kind, value, line, printed)
            raise damaged_answer()
        raise RuleError(_too_slow(seconds))

    def _cause_of_death(self, seconds: float) -> RuleError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        report = ""
        if not self._errors.closed:
            self._errors.seek(0)
            report = self._errors.read(20_000).decode("utf-8", "replace")
        found = re.search(rf'File "{FILE_NAME}", line (\d+)', report)
        line = int(found[1]) if found else None
        if not self._is_ready:
            last = "".join(report.strip().splitlines()[-1:])[:200]
            return RuleError(f"The process that runs your code could not be started. {last}".strip())
        if report.startswith("Timeout") or -(self._process.returncode or 0) == getattr(
            signal, "SIGPROF", None
        ):
            return RuleError(_too_slow(seconds), line)
        if OUT_OF_MEMORY in report or "MemoryError" in report or "Memory allocation" in report:
            return RuleError(TOO_MUCH_MEMORY, line)
        return RuleError(
            "The code made Python stop, perhaps with a value that is too large or too deep.", line
        )


def damaged_answer() -> RuleError:
    return RuleError("The process that runs your code gave an answer that cannot be read.")


def _too_slow(seconds: float) -> str:
    return f"The code ran for more than {seconds:g} s without a result, so check that its loops end."


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, CHILD_OPTION]
    # Without -P, a file named numpy.py in the current folder, perhaps among hand-ins, would be imported.
    return [sys.executable, "-P", "-m", "playground.sandbox.child"]


def _environment() -> dict[str, str]:
    folders = [
        *(folder for folder in sys.path if folder not in ("", os.curdir)),
        str(Path(__file__).parents[2]),
    ]
    threads = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
    if folders[-1] not in folders[:-1]:  # this package was found in the current folder
        folders.insert(0, folders[-1])
    # The hash seed fixes the order of a set, so that a run can be repeated.
    own = {"PYTHONPATH": os.pathsep.join(folders), "PYTHONHASHSEED": "0"}
    return os.environ | own | dict.fromkeys(threads, "1")


_running: set[Child] = set()
_idle: list[Child] = []  # the oldest first
_lock = threading.RLock()  # the cycle collector may give a child back while its thread holds the lock


def warm_up() -> None:
    """Have an unused child ready. The editor calls this when it opens."""
    with _lock:
        if not any(child.text is None for child in _idle):
            _idle.append(Child())


def take_child(text: str) -> Child:
    """A child that has run this text or none. It is the caller's alone, until `give_back`."""
    with _lock:
        for wanted in (text, None):
            for child in [child for child in _idle if child.text == wanted]:
                _idle.remove(child)
                if child.is_alive:
                    child.text = text
                    return child
                child.end()
    child = Child()
    child.text = text
    return child


def give_back(child: Child) -> None:
    with _lock:
        if child.is_alive:
            _idle.append(child)
        else:
            child.end()
        for old in [child for child in _idle if child.text is not None][:-MAX_IDLE]:
            _idle.remove(old)
            old.end()


@atexit.register
def end_children() -> None:
    with _lock:
        _idle.clear()
        for child in list(_running):
            child.end()


if hasattr(os, "register_at_fork"):  # a forked copy of the program must not share the children
    os.register_at_fork(after_in_child=_idle.clear)
    os.register_at_fork(after_in_child=_running.clear)
