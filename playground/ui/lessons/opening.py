"""Opening a lesson where the student left it, or a hand-in as the work that it holds."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QLineEdit

from playground.files.documents import one_line
from playground.lessons.hand_in import HandIn, find_work
from playground.lessons.lesson import MAX_LINE, Lesson
from playground.lessons.progress import Progress, similar_names
from playground.ui.dialog import Dialog
from playground.ui.lessons.player import Player
from playground.ui.question import Answer, Question
from playground.ui.shell import Shell
from playground.ui.widgets import STRETCH, button, column, label, named, row

SETTLING_MILLISECONDS = 3_000  # a lesson that crashes the window sooner is not reopened at launch


class Opener(QObject):
    def __init__(self, shell: Shell, player: Player) -> None:
        super().__init__(shell)
        self._shell, self._player = shell, player
        self._open: tuple[Progress, str] | None = None  # with the key or path that opens it again
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self._note)
        player.page_shown.connect(self._settling.start)
        player.saver.caught_up.connect(self._show_again)
        shell.closing.connect(self._note)

    def open(self, name: str) -> None:
        """Open a built-in lesson by its key, or a lesson or a hand-in by its path."""

        def begin(lesson: Lesson, hand_in: HandIn | None) -> None:
            if hand_in is None and lesson.personal:
                _NameDialog(self._shell, lesson, partial(self._check_name, name, lesson)).open()
            else:
                self._resume(name, lesson, "" if hand_in is None else hand_in.name, hand_in)

        self._shell.background_task.run("Opening", lambda _: find_work(name), lambda found: begin(*found))

    def _check_name(self, name: str, lesson: Lesson, student: str) -> None:
        """Offer a similar name that has work.

        Another spelling gets other data, so the student would otherwise find an empty lesson instead of their
        work.
        """
        shell, last_name = self._shell, self._shell.preferences.name

        def begin_as(chosen: str) -> None:
            shell.preferences.name = chosen
            self._resume(name, lesson, chosen)

        def offer(others: list[str]) -> None:
            if not others:
                begin_as(student)
                return
            text = (
                f"There is no work on this lesson under “{one_line(student)}”. There is work under "
                f"“{one_line(others[0])}”, which is spelt differently or has a character that does not show. "
                "Each spelling gets data of its own."
            )
            Question(
                shell.window,
                "similar_name",
                "Is this your work?",
                text,
                Answer("Start with no work", "similar_name_afresh", partial(begin_as, student)),
                Answer("Open that work", "similar_name_open", partial(begin_as, others[0])),
            ).open()

        self._player.saver.save_now()
        shell.writer.submit(partial(similar_names, shell.home, lesson.title, student, last_name), offer)

    def _show_again(self, progress: Progress) -> None:
        if progress is self._player.progress:
            self._player.resume(progress)

    def _resume(self, name: str, lesson: Lesson, student: str, hand_in: HandIn | None = None) -> None:
        shell, is_file = self._shell, Path(name).is_file()
        unsaved = self._player.saver.still_unsaved(lesson, student)

        def load() -> Progress:
            progress = unsaved or Progress(lesson, student).load(shell.home)
            return progress if hand_in is None else progress.take(hand_in)

        def show(progress: Progress) -> None:
            # A hand-in is not reopened at the next launch, since it would replace later work.
            self._open = None if hand_in else (progress, str(Path(name).absolute()) if is_file else name)
            self._player.resume(progress)

        shell.writer.submit(load, show)  # after any save of an earlier version of this lesson
        if is_file:
            shell.remember(Path(name))

    def _note(self) -> None:
        self._settling.stop()
        name = self._open[1] if self._open and self._open[0] is self._player.progress else ""
        if name != self._shell.preferences.lesson:
            self._shell.preferences.lesson = name
            self._shell.store_preferences()


class _NameDialog(Dialog):
    def __init__(self, shell: Shell, lesson: Lesson, then: Callable[[str], object]) -> None:
        super().__init__(shell.window, "name_dialog", "Your Name")
        field = named(QLineEdit(shell.preferences.name, maxLength=MAX_LINE), "student_name", "Your name")
        field.setPlaceholderText("Your name")
        field.selectAll()

        def begin() -> None:
            name = " ".join(field.text().split())
            self.accept()
            then(name)

        accept = button("Begin", "name_accept", begin, role="primary")
        accept.setDefault(True)
        accept.setEnabled(bool(field.text().strip()))
        field.textChanged.connect(lambda text: accept.setEnabled(bool(text.strip())))
        about = (
            "In this lesson everyone gets data of their own, drawn from their name. "
            "Type yours as your lecturer knows it, and the same each time."
        )
        buttons = row(STRETCH, button("Cancel", "name_cancel", self.reject), accept)
        heading = label(lesson.title, "title", wrap=True)
        self.setLayout(column(heading, label(about, wrap=True), field, buttons, margin=16, spacing=10))
        self.setMinimumWidth(420)
        field.setFocus()
