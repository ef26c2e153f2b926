"""The lesson being written. It is saved in the background, and archived before it is replaced."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from playground.files.atomic import write_atomically
from playground.files.recovery import Recovered, Recovery
from playground.files.scene_file import left_out
from playground.files.versions import FileVersion, present_bytes
from playground.lessons import LESSON_SUFFIX
from playground.lessons.copies import lacks_answers
from playground.lessons.faults import lesson_fault
from playground.lessons.lesson import Lesson
from playground.lessons.lesson_file import LessonEncoder, read_lesson
from playground.limits import UserError
from playground.ui.files.writer import AUTOSAVE_MILLISECONDS, Save
from playground.ui.shell import Shell
from playground.wording import counted

BLANK = Lesson("", ())
SHARE = "That one file is all that students need."
Saved = tuple[Lesson, FileVersion] | None  # the lesson as it was last read from its file, or written to it


class Draft(QObject):
    replaced = Signal()
    said = Signal(str, bool)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.lesson = BLANK
        self._saved: Saved = None
        self._identity = object()  # identifies this lesson through all its edits
        self._recovery = Recovery(shell.home / "drafts", LESSON_SUFFIX)
        self._encoder, self._writer = LessonEncoder(), shell.writer
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self._autosave)
        self._writer.flushing.connect(self._autosave)
        shell.closing.connect(self._close)

        def last_draft() -> Lesson:
            last = self._recovery.last()
            return read_lesson(last.path) if last is not None and last.precious else BLANK

        self._writer.submit(last_draft, self._resume)

    @property
    def file(self) -> Path | None:
        return None if self._saved is None else self._saved[1].path

    @property
    def is_in_its_file(self) -> bool:
        return self._saved is not None and self._saved[0] is self.lesson

    def change(self, lesson: Lesson) -> None:
        self.lesson = lesson
        if not self._timer.isActive():
            self._timer.start()

    def grow(self, lesson: Lesson) -> bool:
        """Apply a change that adds a scene or a picture. Returns False if the result is too large to save."""
        try:
            self._encoder.to_bytes(lesson)
        except UserError as error:
            self.said.emit(f"That does not fit. {error}", True)
            return False
        self.change(lesson)
        return True

    def replace(self, lesson: Lesson, file: FileVersion | None = None) -> None:
        self.archive()
        self._saved, self._identity = (lesson, file) if file else None, object()
        self.change(lesson)
        self.replaced.emit()

    def archive(self) -> None:
        lesson, precious = self.lesson, cache(partial(_is_precious, self.lesson, self._saved))
        save = Save(
            "The earlier version of your lesson is not saved.",
            lambda: self._encoder.to_bytes(lesson) if precious() else b"",
            lambda data: self._recovery.archive(data, _title(lesson)) if data else None,
            name=file_stem(lesson) + LESSON_SUFFIX,
        )
        self._writer.keep(("earlier draft", id(lesson)), save)

    def open(self, path: Path, is_users: bool = True) -> None:
        def read() -> tuple[Lesson, FileVersion | None]:
            return read_lesson(path), FileVersion.of(path, present_bytes(path) or b"") if is_users else None

        self._writer.submit(read, lambda found: self.replace(*found))

    def save(self, path: Path) -> None:
        self._save(self.lesson, self._identity, path)

    def list_earlier(self, then: Callable[[list[Recovered]], object]) -> None:
        self._writer.submit(self._recovery.entries, then)

    def _save(self, lesson: Lesson, identity: object, path: Path) -> None:
        """Save the current draft, or `lesson` if another lesson was opened after the save was requested."""
        lesson, saved = self.lesson if identity is self._identity else lesson, self._saved

        def store(data: bytes) -> FileVersion:
            other = present_bytes(path)
            if other and other != data and (saved is None or FileVersion.of(path, other) != saved[1]):
                with suppress(UserError):  # a broken drafts folder has its own warning
                    self._recovery.archive(other, f"{path.stem}: as it was before it was replaced")
            write_atomically(path, data)
            return FileVersion.of(path, data)

        def note_saved(file: FileVersion) -> None:
            if identity is self._identity:
                self._saved = lesson, file
                self._autosave()
            if fault := lesson_fault(lesson):
                self.said.emit(f"Saved {path.name}, but it cannot be played yet. {fault}", True)
            else:
                missing = left_out(*(page.scene for page in lesson.pages))
                has_answers = any(page.content.parts for page in lesson.pages) and not lacks_answers(lesson)
                use = "It has the answers, so set homework with Student's copy." if has_answers else SHARE
                self.said.emit(f"Saved {path.name}. {use}{missing}", bool(missing))

        content, save_as = partial(self._encoder.to_bytes, lesson), partial(self._save, lesson, identity)
        save = Save(f"{path.name} is not saved.", content, store, note_saved, path.name, save_as)
        self._writer.keep(("lesson", identity), save)

    def _resume(self, last: Lesson) -> None:
        if self.lesson is BLANK and last.pages:
            self.replace(last)
            self.said.emit("This is the draft that you were writing last time.", False)

    def _autosave(self) -> None:
        self._timer.stop()
        lesson, precious = self.lesson, partial(_is_precious, self.lesson, self._saved)
        save = Save(
            "Your lesson is not being saved in the background.",
            partial(self._encoder.to_bytes, lesson),
            lambda data: self._recovery.autosave(data, _title(lesson), precious()),
            name=file_stem(lesson) + LESSON_SUFFIX,
            save_as=self.save,
            is_precious=precious,
        )
        self._writer.keep("draft", save)

    def _close(self) -> None:
        self._timer.stop()
        self._writer.submit(self._recovery.close)


def file_stem(lesson: Lesson, *more: str) -> str:
    return "-".join(re.findall(r"\w+", " ".join((lesson.title[:60] or "lesson", *more))))[:100] or "lesson"


def _is_precious(lesson: Lesson, saved: Saved) -> bool:
    return bool(lesson.pages) and not (saved is not None and saved[0] is lesson and saved[1].is_on_disk())


def _title(lesson: Lesson) -> str:
    return f"{lesson.title or 'Untitled'}: {counted(len(lesson.pages), 'page')}"
