"""The buttons that return marks to a class: a filled-in gradebook, and feedback for each student."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from playground.lessons.mark_sheet import MarkSheet
from playground.ui.lessons.feedback import Feedback
from playground.ui.lessons.gradebook_dialog import GradebookDialog
from playground.ui.lessons.page_review import Store
from playground.ui.shell import Shell
from playground.ui.widgets import STRETCH, button, row, switch
from playground.wording import counted


class ReturningMarks(QWidget):
    def __init__(self, shell: Shell, sheet: MarkSheet, store: Store) -> None:
        super().__init__()
        self._shell, self._store = shell, store
        self._sheet, self._start = sheet, ""
        self._with_answers = switch(
            "With answers", "feedback_answers", lambda _: None, "Put the right answers into the feedback"
        )
        gradebook = button(
            "Gradebook…", "fill_gradebook", self._fill_gradebook, "Fill in the sheet of Canvas or Moodle"
        )
        feedback = button(
            "Feedback…", "write_feedback", self._write_feedback, "Write a web page for each student"
        )
        self.setLayout(row(gradebook, feedback, self._with_answers, STRETCH))

    def use_sheet(self, sheet: MarkSheet, folder: Path) -> None:
        self._sheet, self._start = sheet, str(folder.parent)

    def _fill_gradebook(self) -> None:
        title = "The Sheet of Canvas or Moodle"
        if name := QFileDialog.getOpenFileName(self._shell.window, title, self._start, "Sheets (*.csv)")[0]:
            GradebookDialog(self._shell, self._sheet, Path(name), self._store).open()

    def _write_feedback(self) -> None:
        title = "A Folder for the Feedback"
        if name := QFileDialog.getExistingDirectory(self._shell.window, title, self._start):
            self._shell.background_task.run(
                "Writing feedback",
                partial(Feedback(self._sheet, self._with_answers.isChecked()).write, Path(name)),
                lambda count: self._shell.say(f"Wrote {counted(count, 'feedback file')}."),
                makes_file=True,
            )
