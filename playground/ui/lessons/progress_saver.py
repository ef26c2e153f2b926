"""Writing a student's progress in the background."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from playground.files.atomic import write_atomically
from playground.lessons import HAND_IN_SUFFIX
from playground.lessons.copies import plain_name
from playground.lessons.hand_in import hand_in_bytes
from playground.lessons.lesson import Lesson
from playground.lessons.progress import Progress
from playground.ui.files.writer import AUTOSAVE_MILLISECONDS, Save
from playground.ui.lessons.draft import file_stem
from playground.ui.shell import Shell


class ProgressSaver(QObject):
    caught_up = Signal(object)  # a Progress that has taken in another window's work

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._progress: Progress | None = None
        self._behind: set[Progress] = set()  # those whose file lacks some of their work
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self.save_now)
        shell.writer.flushing.connect(self.save_now)

    def save_soon(self, progress: Progress) -> None:
        if progress is not self._progress:
            self.save_now()
        self._progress = progress
        if not self._timer.isActive():
            self._timer.start()

    def save_now(self) -> None:
        self._timer.stop()
        progress, self._progress = self._progress, None
        if progress is None or progress.path is None:
            return
        self._behind.add(progress)
        changes, work = dict(progress.unsaved), tuple(progress.work)

        def note_saved(_: None) -> None:
            for key, change in changes.items():
                if progress.unsaved.get(key) is change:
                    del progress.unsaved[key]
            if not progress.unsaved:
                self._behind.discard(progress)
            if not self._shell.writer.closed and progress.catch_up():
                self.caught_up.emit(progress)

        save = Save(
            "Your work on the lesson is not being saved. Use “Save as” to keep it as a hand-in.",
            partial(progress.file_bytes, changes),
            progress.store,
            note_saved,
            file_stem(progress.source, progress.name) + HAND_IN_SUFFIX,
            copy=partial(hand_in_bytes, progress.source, progress.name, work),
            is_precious=lambda: any(each.is_begun for each in work),
        )
        self._shell.writer.keep(("progress", id(progress)), save)

    def catch_up(self, progress: Progress) -> None:
        """Save, and wait until the progress also has what other windows have saved."""
        self.save_soon(progress)
        self.save_now()
        self._shell.writer.wait()

    def still_unsaved(self, lesson: Lesson, name: str) -> Progress | None:
        """Return any work on this lesson that is newer than its file. It must be used instead of the file."""
        self.save_now()
        whose = plain_name(name)
        alike = (each for each in self._behind if each.source == lesson)
        return next((each for each in alike if not lesson.personal or plain_name(each.name) == whose), None)

    def hand_in(self, progress: Progress, path: Path, student_id: str = "") -> None:
        content = partial(hand_in_bytes, progress.source, progress.name, tuple(progress.work), student_id)

        def note_saved(_: None) -> None:
            self._shell.remember(path)
            self._shell.say(f"Saved {path.name}. Send that one file to your lecturer.")

        save = Save(
            f"{path.name} is not saved.", content, partial(write_atomically, path), note_saved, path.name
        )
        self._shell.writer.keep(("hand-in", id(progress)), save)
