"""The Lessons menu."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from playground.lessons.copies import lacks_answers
from playground.lessons.lesson import Lesson
from playground.lessons.lesson_file import LESSON_SUFFIX
from playground.lessons.library import find_lesson
from playground.ui.files.save_dialog import ask_where_to_save, starting_folder
from playground.ui.lessons.notes import SpeakerNotes
from playground.ui.lessons.opening import Opener
from playground.ui.lessons.player import Player
from playground.ui.lessons.presenter import Presenter
from playground.ui.shell import Shell
from playground.ui.window_frame import WindowFrame

if TYPE_CHECKING:
    from playground.ui.lessons.editor import Editor
    from playground.ui.lessons.marks_panel import MarksPanel


class Lessons(QObject):
    def __init__(self, shell: Shell, frame: WindowFrame) -> None:
        super().__init__(shell)
        self._shell, self._frame = shell, frame
        self.editor: Editor | None = None
        self.marks: MarksPanel | None = None
        self._notes: SpeakerNotes | None = None
        commands = shell.commands
        choose = commands.add(
            "Lessons", "choose_lesson", "Start a Lesson…", self._choose, icon="school-outline"
        )
        choose.setIconText("Lessons")
        frame.rail.add_at_foot(commands.actions["choose_lesson"])
        commands.add("Lessons", "write_lesson", "Write a Lesson…", self._write)
        commands.add("Lessons", "mark_hand_ins", "Mark Hand-Ins…", partial(self._mark, False))
        commands.add("Lessons", "mark_zip", "Mark a Zip File of Hand-Ins…", partial(self._mark, True))
        commands.separate("Lessons")
        self.player = Player(shell, frame)
        self.opener = Opener(shell, self.player)
        commands.separate("Lessons")
        handouts = commands.menus["Lessons"].addMenu("Handout as PDF")
        for name, text in (("handout", "Without the Answers…"), ("handout_answers", "With the Answers…")):
            commands.add(handouts, f"export_{name}", text, partial(self._hand_out, name != "handout"))
        commands.add("Lessons", "publish_lesson", "Lesson as a Web Page…", self._publish)
        notes = commands.add("Lessons", "speaker_notes", "Speaker Notes", self._show_notes)
        notes.setEnabled(False)
        self.player.page_shown.connect(lambda: notes.setEnabled(self.player.lesson is not None))
        Presenter(shell, self.player, frame)

    def open(self, name: str) -> None:
        """Open a built-in lesson by its key, or a lesson or a hand-in by its path."""
        self.opener.open(name)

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

    def _ask_for_hand_ins(self, lesson: Lesson, start: str, is_zip: bool) -> None:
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
        self._notes = self._notes or SpeakerNotes(self._shell, self.player)
        self._notes.show()

    def _write(self) -> None:
        from playground.ui.lessons.editor import Editor  # few launches need it

        self.player.leave()
        if self.marks is not None:
            self.marks.hide()
        if self.editor is None:
            self.editor = Editor(self._shell, self.player)
            self._frame.add_right_panel(self.editor)
        self.editor.show()
