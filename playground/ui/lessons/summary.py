"""The dialog that shows the status of each page of a student's work, and saves the hand-in."""

from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QPushButton, QWidget

from playground.lessons import HAND_IN_SUFFIX
from playground.lessons.lesson import MAX_LINE, PageContent
from playground.lessons.progress import Progress, SetAside
from playground.lessons.work import Work
from playground.scene.history import Origin
from playground.ui.dialog import Dialog
from playground.ui.files.save_dialog import ask_where_to_save
from playground.ui.lessons.draft import file_stem
from playground.ui.lessons.progress_saver import ProgressSaver
from playground.ui.question import Answer, Question
from playground.ui.shell import Shell
from playground.ui.widgets import STRETCH, button, column, holder, label, named, row, scrolling, set_role
from playground.wording import counted, number_text


class LessonControls(Protocol):
    """What the summary needs of the player."""

    saver: ProgressSaver

    def turn_to(self, index: int) -> object: ...
    def start_over(self) -> object: ...
    def leave(self) -> object: ...


class Summary(Dialog):
    def __init__(self, shell: Shell, player: LessonControls, progress: Progress, to_hand_in: bool) -> None:
        super().__init__(shell.window, "lesson_summary", "Hand In" if to_hand_in else "Summary")
        self._shell, self._player, self._progress = shell, player, progress
        player.saver.catch_up(progress)  # or a hand-in could lack what was done in another window
        done = list(zip((page.content for page in progress.lesson.pages), progress.work, strict=True))
        pages = named(QListWidget(), "summary_pages", "Pages", "Double-click a page to go back to it")
        pages.setWordWrap(True)
        pages.setSpacing(2)
        pages.addItems([_line(at, *pair) for at, pair in enumerate(done, 1)])
        pages.itemActivated.connect(lambda item: self._go_to(pages.row(item)))
        still_open = [str(at) for at, (content, work) in enumerate(done, 1) if work.open_parts(content)]
        listed = f"{'pages' if len(still_open) > 1 else 'page'} {', '.join(still_open)}"
        standing = f"Still open: {listed}. You can still hand in."
        self._standing = named(label(wrap=True), "summary_open", "What is still open")
        self._standing.setText(standing if still_open else "Nothing is left open.")
        self._name = named(
            QLineEdit(maxLength=MAX_LINE, placeholderText="Your name"), "student_name", "Your name"
        )
        self._name.setText(progress.name or shell.preferences.name)
        self._name.setReadOnly(progress.source.personal)  # its data was drawn for this name
        self._id = named(
            QLineEdit(maxLength=MAX_LINE, placeholderText="Student id, if asked for"),
            "student_id",
            "Your student id",
        )
        is_same_student = self._name.text() == shell.preferences.name
        self._id.setText(shell.preferences.student_id if is_same_student else "")
        self._name.textEdited.connect(self._forget_remembered_id)
        hand_in = button("Hand in…", "hand_in_save", self._hand_in, "Save one file to send to your lecturer")
        leave = button("Leave the lesson", "summary_leave", self._leave, "Your work is kept")
        start_over = button("Start over…", "start_over", self._ask_to_start_over)
        self.setLayout(
            column(
                label(progress.lesson.title, "title", wrap=True),
                label(f"{progress.done} of {counted(len(done), 'page')} done", "muted"),
                pages,
                *([self._set_aside()] if progress.set_aside else []),
                self._standing,
                row(self._name, self._id, hand_in),
                row(start_over, STRETCH, button("Keep working", "summary_close", self.reject), leave),
                margin=16,
                spacing=9,
            )
        )
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        first = hand_in if to_hand_in else leave
        first.setDefault(True)
        set_role(first, "primary")
        (self._name if to_hand_in else leave).setFocus()
        self._name.textEdited.connect(lambda: hand_in.setDefault(True))
        self.resize(580, 460)

    def _set_aside(self) -> QWidget:
        lines = column(label("EARLIER WORK THAT WAS SET ASIDE", "heading"))
        for at, aside in enumerate(self._progress.set_aside, 1):
            words = named(label(_aside_text(aside), wrap=True), f"set_aside_{at}", "Earlier work")
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            line = row(words)
            line.setStretch(0, 1)
            if aside.work.scene is not None:
                line.addWidget(button("Open its scene", f"open_aside_{at}", partial(self._open, aside)))
            lines.addLayout(line)
        area = scrolling(holder(lines), "set_aside")
        area.setMaximumHeight(130)
        return area

    def _open(self, aside: SetAside) -> None:
        scene = aside.work.scene
        assert scene is not None
        self.accept()
        self._shell.take_canvas(scene.workbench_key).document.replace("Open", lambda _: scene, Origin())

    def _forget_remembered_id(self) -> None:
        """On a shared computer, it may be the id of the student before."""
        if not self._id.isModified():
            self._id.clear()

    def _go_to(self, index: int) -> None:
        self.accept()
        self._player.turn_to(index)

    def _leave(self) -> None:
        self.accept()
        self._player.leave()

    def _ask_to_start_over(self) -> None:
        self.accept()
        text = "This clears your scenes and answers on every page of the lesson, and cannot be undone."
        start = Answer("Start over", "start_over_accept", self._player.start_over)
        Question(self._shell.window, "start_over_question", "Start over?", text, start).open()

    def _hand_in(self) -> None:
        if not (name := " ".join(self._name.text().split())):
            self._standing.setText("Type your name first.")
            set_role(self._standing, "warning")
            self._name.setFocus()
            return
        stem = file_stem(self._progress.source, name)
        if path := ask_where_to_save(self._shell.workspace, "Hand-in", HAND_IN_SUFFIX, stem=stem):
            self._progress.name = self._shell.preferences.name = name
            self._shell.preferences.student_id = student_id = self._id.text().strip()
            self._player.saver.hand_in(self._progress, path, student_id)
            self.accept()


def _line(number: int, content: PageContent, work: Work) -> str:
    facts = work.open_parts(content)
    if content.prediction is not None and None not in (work.choice, content.prediction.answer):
        was_right = work.choice == content.prediction.answer
        facts.append(f"the prediction was {'right' if was_right else 'not right'}")
    if work.solved:
        facts.append("solved")
    if work.code_passes:
        facts.append("the code passes its checks")
    if not work.seen and not content.parts:
        facts.append("not seen yet")
    for answer, is_right in (("number", work.number_is_right), ("formula", work.formula_is_right)):
        if is_right is not None:
            facts.append(f"the {answer} is {'right' if is_right else 'not right'}")
    worth = f" (worth {number_text(content.out_of)})" if content.out_of not in (0, 1) else ""
    sign = "✓" if work.is_done(content) else "○"
    return f"{sign}  {number}. {content.title or 'Untitled'}{worth}" + (
        f" – {'; '.join(facts)}" if facts else ""
    )


def _aside_text(aside: SetAside) -> str:
    number = "" if aside.work.number is None else number_text(aside.work.number, 10)
    answers = "; ".join(filter(None, (aside.option, number, aside.work.formula, aside.work.text)))
    return (aside.title or "Untitled") + (f": {answers}" if answers else "")
