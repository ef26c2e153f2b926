"""Filling in a course site's sheet: choosing its column, and matching the hand-ins that have no id."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QVBoxLayout

from playground.lessons.gradebook import Gradebook, UnknownColumn
from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.marking import Marked
from playground.lessons.matching import LEFT_OUT, match
from playground.limits import UserError
from playground.ui.dialog import Dialog
from playground.ui.files.save_dialog import ask_where_to_save
from playground.ui.lessons.page_review import Store
from playground.ui.shell import Shell
from playground.ui.widgets import (
    STRETCH,
    Choice,
    button,
    column,
    empty_out,
    holder,
    label,
    named,
    row,
    scrolling,
)

MOST_LISTED = 40  # hand-ins. Others move up as these are matched.


class GradebookDialog(Dialog):
    def __init__(self, shell: Shell, sheet: MarkSheet, path: Path, store: Store) -> None:
        super().__init__(shell.window, "gradebook_dialog", "Fill In the Gradebook")
        self._shell, self._sheet, self._path, self._store = shell, sheet, path, store
        self._gradebook: Gradebook | None = None
        self._column = Choice("gradebook_column", "Column").shrinkable()
        self._column.setPlaceholderText("Choose the column for these marks")
        self._state = named(label(wrap=True), "gradebook_state", "What will be filled in")
        self._unmatched = QVBoxLayout()
        self._save = button("Save the filled sheet…", "gradebook_save", self._save_sheet, role="primary")
        listing = scrolling(holder(column(self._unmatched, STRETCH)), "gradebook_unmatched")
        footer = row(button("Close", "gradebook_close", self.reject), STRETCH, self._save)
        self.setLayout(column(self._column, self._state, listing, footer, margin=16, spacing=10))
        self._column.hide()
        self.resize(680, 440)
        self._read(None)
        self._column.on_choice(self._read)

    def _read(self, column_title: str | None) -> None:
        try:
            self._gradebook = Gradebook(self._path, self._sheet.lesson.title, column_title)
        except UserError as error:
            self._gradebook, choices = None, error.choices if isinstance(error, UnknownColumn) else []
            self._state.setText("No single column is named like the lesson." if choices else str(error))
            if choices and column_title is None:
                self._column.set_options(((title, title) for title in choices), None)
                self._column.setCurrentIndex(-1)
                self._column.show()
        self._show_matching()

    def _show_matching(self) -> None:
        empty_out(self._unmatched)
        self._save.setEnabled(self._gradebook is not None)
        if self._gradebook is None:
            return
        matching = match(self._sheet, self._gradebook)
        self._state.setText(" ".join(matching.sentences))
        free = [each for each in self._gradebook.students.values() if each.id not in matching.marks]
        options = [("Leave it out", LEFT_OUT), *((f"{each.name} ({each.id})", each.id) for each in free)]
        for at, (marked, reason) in enumerate(matching.unmatched[:MOST_LISTED], 1):
            choice = Choice(f"gradebook_match_{at}", f"The student of {marked.file}", options).shrinkable(18)
            choice.setPlaceholderText("Choose the student")
            choice.setCurrentIndex(-1)
            choice.setEnabled(bool(marked.pages))
            choice.on_choice(partial(self._choose_student, marked))
            line = row(label(f"{marked.name or 'No name'}, {marked.file}: {reason}.", wrap=True), choice)
            line.setStretch(0, 1)
            self._unmatched.addWidget(holder(line))

    def _choose_student(self, marked: Marked, student_id: str) -> None:
        self._store("matches", marked.key, student_id)
        self._show_matching()

    def _save_sheet(self) -> None:
        assert self._gradebook is not None
        if path := ask_where_to_save(self._shell.workspace, "Gradebook", ".csv", "-filled", self._path.stem):
            self._shell.export(
                path, partial(self._gradebook.filled, match(self._sheet, self._gradebook).marks)
            )
            self.accept()
