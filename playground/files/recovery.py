"""Unsaved work, kept where it survives a crash, a restart and other windows.

Each piece of work is a file of the bytes that were given, beside a `.note` with its title and state. A
window writes only to an autosave of its own, and holds a `.lock` on it for as long as it runs.

A large autosave may also have a `.changes` file, which begins with the digest of the bytes that it follows.
Each file is replaced atomically, so after a crash the changes either belong to the autosave or are ignored.
"""

import hashlib
import json
import re
import secrets
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, Field
from PySide6.QtCore import QLockFile

from playground.files.atomic import make_folder, remove_abandoned, write_atomically
from playground.files.documents import read_small_json
from playground.files.scene_file import SCENE_SUFFIX
from playground.files.versions import FileVersion, present_bytes
from playground.limits import UserError

MAX_KEPT = 200
MAX_KEPT_BYTES = 1_000_000_000
_CLOCK_SLACK = 600  # seconds by which the clocks of two machines may differ


@dataclass(frozen=True)
class Recovered:
    path: Path
    title: str
    time: datetime  # local
    clean: bool  # False if its window was killed or crashed
    precious: bool  # False if it is only a stock sample, or is saved elsewhere
    file: FileVersion | None = None  # the user's file, of which this is a later state
    stopped_a_launch: bool = False


class _Note(BaseModel):
    """The details stored beside a piece of work.

    The defaults apply if the note is lost, so they assume the worst.
    """

    time: float = Field(ge=0, lt=1e10)
    title: str = "Recovered work"
    clean: bool = False
    precious: bool = True
    file: str = ""
    digest: str = ""
    restoring: bool = False


class Recovery:
    """One window's access to the recovery folder, which all windows share.

    It is safe to call from any thread.
    """

    def __init__(self, folder: Path, suffix: str = SCENE_SUFFIX) -> None:
        self._folder, self._suffix = folder, suffix
        self._own = folder / f"autosave-{secrets.token_hex(16)}{suffix}"
        self._lock = _lock_on(self._own)
        self._note: _Note | None = None
        self._written: tuple[bytes, object] | None = None  # the autosave's digest, and its state on disk
        self._closed = False
        self._turn = threading.Lock()
        self._tidy()

    def autosave(self, data: bytes, title: str, precious: bool, file: FileVersion | None = None) -> None:
        """Replace this window's autosave."""
        with self._turn, self._noted(title, precious, file):
            self._written = None
            write_atomically(self._own, data)
            try:
                _changes_path(self._own).unlink(missing_ok=True)
            except OSError as error:
                raise UserError(f"Cannot remove an earlier autosave: {error.strerror}.") from None
            self._written = hashlib.sha256(data).hexdigest().encode(), _state_on_disk(self._own)

    def autosave_changes(self, changes: bytes, title: str, precious: bool, file: FileVersion | None) -> bool:
        """Replace the changes beside this window's autosave. Returns False if that is no longer on disk."""
        with self._turn:
            if self._written is None or self._written[1] != _state_on_disk(self._own):
                return False
            with self._noted(title, precious, file):
                write_atomically(_changes_path(self._own), self._written[0] + b"\n" + changes)
            return True

    @contextmanager
    def _noted(self, title: str, precious: bool, file: FileVersion | None) -> Iterator[None]:
        """Hold the lock on the autosave, and keep its note in step with what the block writes."""
        make_folder(self._folder)
        if not (self._closed or self._lock.isLocked() or self._lock.tryLock(0)):
            raise UserError(f"Cannot write to the recovery folder {str(self._folder)!r}.")
        note = _Note(time=time.time(), title=title, clean=self._closed, precious=precious)
        if file is not None:
            note.file, note.digest = str(file.path), file.digest
        # With this order, a crash between the writes never leaves unsaved work marked as safe to delete.
        if precious:
            _write_note(self._own, note)
        yield
        if not precious:
            _write_note(self._own, note)
        self._note = note

    def archive(self, data: bytes, title: str) -> None:
        """Keep unsaved work that is about to be replaced."""
        make_folder(self._folder)
        path = self._folder / f"archive-{hashlib.sha256(data).hexdigest()[:32]}{self._suffix}"
        _write_note(path, _Note(time=time.time(), title=title, clean=True))
        write_atomically(path, data)
        self._tidy()

    def close(self) -> None:
        """Mark a clean exit, and hand the autosave over to later windows."""
        with self._turn:
            self._closed = True
            if self._note is not None:
                with suppress(UserError):
                    _write_note(self._own, self._note.model_copy(update={"clean": True}))
            self._lock.unlock()

    def last(self) -> Recovered | None:
        """The newest autosave of a window that is no longer running."""
        return _newest_autosave(self._finished())

    def set_restoring(self, work: Recovered, restoring: bool) -> None:
        """Record that a window is opening this work, so that the next launch can tell if it crashed."""
        with suppress(OSError, UserError):
            _write_note(work.path, _read_note(work.path).model_copy(update={"restoring": restoring}))

    def entries(self) -> list[Recovered]:
        """All unsaved work that no running window holds, newest first and each content once."""
        return _worth_keeping(self._finished())

    def _finished(self) -> list[Recovered]:
        ours = re.compile(rf"(autosave|archive)-[0-9a-f]{{32}}{re.escape(self._suffix)}")
        found = []
        with suppress(OSError):
            for path in list(self._folder.iterdir()):
                with suppress(OSError):  # another window may be tidying
                    if ours.fullmatch(path.name) and path.is_file() and not _is_held(path):
                        found.append(_recovered(path))
        return sorted(found, key=lambda work: work.time.timestamp(), reverse=True)

    def _tidy(self) -> None:
        """Remove what `last` and `entries` would not offer, and then the oldest work beyond the bounds."""
        finished = self._finished()
        kept, total = {_newest_autosave(finished)}, 0
        for work in _worth_keeping(finished)[:MAX_KEPT]:
            total += _size(work.path) + _size(_changes_path(work.path))
            if total <= MAX_KEPT_BYTES:
                kept.add(work)
        for work in set(finished) - kept:
            with suppress(OSError):
                work.path.unlink()
                _changes_path(work.path).unlink(missing_ok=True)
                _note_path(work.path).unlink()
        remove_abandoned(self._folder)


def changes_to(path: Path) -> bytes:
    """The changes that were autosaved after this file. They are empty if there are none."""
    digest, _, changes = (present_bytes(_changes_path(path)) or b"").partition(b"\n")
    return changes if changes and digest == _digest(path) else b""


def _changes_path(path: Path) -> Path:
    return path.with_name(path.name + ".changes")


def _state_on_disk(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return object()  # equal to no other
    return status.st_size, status.st_mtime_ns


def _write_note(path: Path, note: _Note) -> None:
    # Unlike pydantic's, this encoder can write a path that is not valid Unicode.
    write_atomically(_note_path(path), json.dumps(note.model_dump(), indent=2).encode())


def _note_path(path: Path) -> Path:
    return path.with_name(path.name + ".note")


def _read_note(path: Path) -> _Note:
    try:
        return _Note.model_validate(read_small_json(_note_path(path)))
    except ValueError:
        return _Note(time=min(max(path.stat().st_mtime, 0), time.time()))


def _recovered(path: Path) -> Recovered:
    note = _read_note(path)
    # Work from a machine whose clock is wrong must not stay the newest for years.
    seconds = next((t for t in (note.time, path.stat().st_mtime) if t < time.time() + _CLOCK_SLACK), 0)
    when = datetime.fromtimestamp(max(seconds, 2 * 86_400))  # Windows has no local time for the first day
    file = FileVersion(Path(note.file), note.digest) if note.file else None
    return Recovered(path, note.title, when, note.clean, note.precious, file, note.restoring)


def _lock_on(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only once its process is gone, however old it is
    return lock


def _is_held(path: Path) -> bool:
    """Whether a running window holds this file's lock.

    The lock file's contents are ignored, since they may be empty or from another machine.
    """
    lock_path, lock = Path(f"{path}.lock"), _lock_on(path)
    if lock_path.is_file() and not lock.tryLock(0):
        lock.removeStaleLockFile()  # which the system refuses while any process holds it
    lock.unlock()
    return lock_path.is_file()


def _newest_autosave(finished: list[Recovered]) -> Recovered | None:
    return next((work for work in finished if work.path.name.startswith("autosave")), None)


def _worth_keeping(finished: list[Recovered]) -> list[Recovered]:
    """Return the work that exists nowhere else, without older copies.

    Only files of equal size are compared.
    """
    sizes = {work: _size(work.path) for work in finished if work.precious}
    counts = Counter(sizes.values())
    newest: dict[object, Recovered] = {}
    for work, size in sizes.items():
        content = (_digest(work.path), changes_to(work.path)) if counts[size] > 1 else work.path
        newest.setdefault(content, work)
    return list(newest.values())


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _digest(path: Path) -> object:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest().encode()
    except OSError:
        return path  # equal to no other, so it is kept
