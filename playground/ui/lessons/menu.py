"""The Lessons menu. What lies behind it is imported on first use, which keeps the launch short."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from algorithms.core.caching import cached_property
from playground.lessons import LESSON_SUFFIX
from playground.ui.files.save_dialog import ask_where_to_save, starting_folder
from playground.ui.lessons.presenter import Presenter
from playground.ui.shell import Shell
from playground.ui.window_frame import WindowFrame

if TYPE_CHECKING:
    from playground.lessons.lesson import Lesson
    from playground.ui.lessons.editor import Editor
    from playground.ui.lessons.marks_panel import MarksPanel
    from playground.ui.lessons.notes import SpeakerNotes
    from playground.ui.lessons.opening import Opener
    from playground.ui.lessons.player import Player

NEED_A_LESSON = ("next_page", "previous_page", "leave_lesson", "speaker_notes")
NEED_OWN_WORK = ("reset_page", "lesson_summary", "hand_in")


class Lessons(QObject):
    def __init__(self, shell: Shell, frame: WindowFrame) -> None:
        super().__init__(shell)
        self._shell, self._frame = shell, frame
        self.editor: Editor | None = None
        self.marks: MarksPanel | None = None
        self._notes: SpeakerNotes | None = None
        commands, add = shell.commands, partial(shell.commands.add, "Lessons")
        choose = add("choose_lesson", "Start a Lesson…", self._choose, icon="school-outline")
        choose.setIconText("Lessons")
        frame.rail.add_at_foot(choose)
        add("write_lesson", "Write a Lesson…", self._write)
        add("mark_hand_ins", "Mark Hand-Ins…", partial(self._mark, False))
        add("mark_zip", "Mark a Zip File of Hand-Ins…", partial(self._mark, True))
        commands.separate("Lessons")
        add("next_page", "Next Page", lambda: self.player.forward(), ["PgDown"])
        add("previous_page", "Previous Page", lambda: self.player.turn_to(self.player.index - 1), ["PgUp"])
        leaving = "Leave the lesson and go back to your own scene"
        add("leave_lesson", "Leave the Lesson", lambda: self.player.leave(), icon="close", tip=leaving)
        add("reset_page", "Reset This Page", lambda: self.player.reset_page(), icon="backup-restore")
        add("lesson_summary", "Summary…", lambda: self.player.summarise(False))
        add("hand_in", "Hand In…", lambda: self.player.summarise(True), icon="tray-arrow-up")
        commands.separate("Lessons")
        handouts = commands.menus["Lessons"].addMenu("Handout as PDF")
        for name, text in (("handout", "Without the Answers…"), ("handout_answers", "With the Answers…")):
            commands.add(handouts, f"export_{name}", text, partial(self._hand_out, name != "handout"))
        add("publish_lesson", "Lesson as a Web Page…", self._publish)
        add("speaker_notes", "Speaker Notes", self._show_notes)
        self._enable(in_lesson=False, is_reviewing=False)
        self._presenter = Presenter(shell, frame)
        self._last_lesson, shell.preferences.lesson = shell.preferences.lesson, ""

    @cached_property
    def player(self) -> "Player":
        from playground.ui.lessons.player import Player

        player = Player(self._shell, self._frame)
        player.page_shown.connect(lambda: self._enable(player.lesson is not None, player.is_reviewing))
        self._presenter.follow(player)
        return player

    @cached_property
    def _opener(self) -> "Opener":
        from playground.ui.lessons.opening import Opener

        return Opener(self._shell, self.player)

    def _enable(self, in_lesson: bool, is_reviewing: bool) -> None:
        actions = self._shell.commands.actions
        for name in NEED_A_LESSON:
            actions[name].setEnabled(in_lesson)
        for name in NEED_OWN_WORK:
            actions[name].setEnabled(in_lesson and not is_reviewing)

    def reopen(self) -> None:
        """Open the lesson that was open when the program last closed."""
        if self._last_lesson:
            self._shell.store_preferences()  # without the lesson, in case it crashes the window
            self.open(self._last_lesson)

    def open(self, name: str) -> None:
        """Open a built-in lesson by its key, or a lesson or a hand-in by its path."""
        self._opener.open(name)

    def save_if_writing(self) -> bool:
        """Save the lesson if the keyboard focus is in its editor. Returns whether the focus was there."""
        if self.editor is None or not self.editor.isAncestorOf(
            self._shell.window.focusWidget() or self._frame
        ):
            return False
        self.editor.save()
        return True

    def _choose(self) -> None:
        from playground.ui.lessons.gallery import Gallery

        self.player.saver.save_now()  # the gallery shows the progress that is saved
        self._shell.writer.wait()
        Gallery(self._shell, self.open).open()

    def _mark(self, is_zip: bool) -> None:
        """Mark hand-ins against the open lesson if it has its answers.

        Otherwise ask for the lesson's file.
        """
        from playground.lessons.copies import lacks_answers
        from playground.lessons.library import find_lesson

        window, start, progress = (
            self._shell.window,
            str(starting_folder(self._shell.workspace)),
            self.player.progress,
        )
        if progress is not None and not lacks_answers(progress.source):
            self._ask_for_hand_ins(progress.source, start, is_zip)
        elif file := QFileDialog.getOpenFileName(
            window, "Your Own Copy of the Lesson", start, f"Lessons (*{LESSON_SUFFIX})"
        )[0]:
            then = partial(self._ask_for_hand_ins, start=str(Path(file).parent), is_zip=is_zip)
            self._shell.writer.submit(lambda: find_lesson(file), then)

    def _ask_for_hand_ins(self, lesson: "Lesson", start: str, is_zip: bool) -> None:
        from playground.ui.lessons.marks_panel import MarksPanel

        asking = self._shell.window, f"The Hand-Ins for {lesson.title}", start
        if folder := (
            QFileDialog.getOpenFileName(*asking, "Zip files (*.zip)")[0]
            if is_zip
            else QFileDialog.getExistingDirectory(*asking)
        ):
            self.player.leave()
            if self.editor is not None:
                self.editor.hide()
            if self.marks is None:
                self.marks = MarksPanel(self._shell, self.player)
                self._frame.add_right_panel(self.marks)
            self.marks.mark(lesson, Path(folder))

    def _publish(self) -> None:
        from playground.ui.files.publish_dialog import PublishDialog

        if (progress := self.player.progress) is None:
            self._shell.warn("Start or open the lesson first, and then export its web page.")
        else:
            PublishDialog(self._shell.workspace, progress.source, "lesson").open()

    def _hand_out(self, with_answers: bool) -> None:
        from playground.lessons.copies import lacks_answers
        from playground.ui.files.handout import handout_pdf

        if (lesson := self.player.lesson) is None:
            self._shell.warn("Start or open the lesson first, and then export its handout.")
        elif with_answers and lacks_answers(lesson):
            self._shell.warn("This is a student's copy, which has no answers.")
        elif self._shell.background_task.refuses():
            return
        elif path := ask_where_to_save(
            self._shell.workspace, "Handout", ".pdf", "-answers" if with_answers else "", "handout"
        ):
            self._shell.export_in_steps(
                path, "Making the handout", partial(handout_pdf, lesson, with_answers)
            )

    def _show_notes(self) -> None:
        from playground.ui.lessons.notes import SpeakerNotes

        self._notes = self._notes or SpeakerNotes(self._shell, self.player)
        self._notes.show()

    def _write(self) -> None:
        from playground.ui.lessons.editor import Editor

        self.player.leave()
        if self.marks is not None:
            self.marks.hide()
        if self.editor is None:
            self.editor = Editor(self._shell, self.player)
            self._frame.add_right_panel(self.editor)
        self.editor.show()
