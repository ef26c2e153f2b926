"""The dialog in which a lecturer picks pages of other lessons for their own."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QListWidget
from shiboken6 import isValid

from playground.lessons import LESSON_SUFFIX
from playground.lessons.copies import lacks_answers
from playground.lessons.lesson import Lesson, Page
from playground.lessons.lesson_file import read_lesson
from playground.lessons.library import built_in_lessons
from playground.ui.dialog import Dialog
from playground.ui.files.save_dialog import starting_folder
from playground.ui.shell import Shell
from playground.ui.widgets import STRETCH, button, column, label, named, row

HINT = "Select pages, with Ctrl or Shift for several. They are added at the end of your lesson."
NO_ANSWERS = "This is a student's copy. Its pages have no answers, so they cannot be marked."


class PagePicker(Dialog):
    """It stays open, so that pages can come from several lessons. `add` says what became of the pages."""

    def __init__(self, shell: Shell, add: Callable[[list[Page]], str]) -> None:
        super().__init__(shell.window, "page_picker", "Add Pages from Other Lessons")
        self._shell, self._add = shell, add
        self._pages: tuple[Page, ...] = ()
        self._source = named(QComboBox(), "source_lesson", "Lesson")
        for each in built_in_lessons():
            self._source.addItem(f"{each.number}. {each.title}", str(each.path))
        self._source.currentIndexChanged.connect(lambda _: self._read())
        self._list = named(QListWidget(), "source_pages", "Pages")
        self._list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._message = named(label(HINT, wrap=True), "picker_message", "Message")
        take = button("Add pages", "take_pages", self._take, role="primary")
        take.setEnabled(False)
        self._list.itemSelectionChanged.connect(lambda: take.setEnabled(bool(self._list.selectedItems())))
        top = row(self._source, button("From a file…", "source_file", self._open))
        bottom = row(STRETCH, button("Close", "close_page_picker", self.accept), take)
        self.setLayout(column(top, self._list, self._message, bottom, margin=14, spacing=8))
        self._read()

    def _open(self) -> None:
        folder, kinds = str(starting_folder(self._shell.workspace)), f"Lessons (*{LESSON_SUFFIX})"
        if name := QFileDialog.getOpenFileName(self, "Add Pages from a Lesson", folder, kinds)[0]:
            self._source.addItem(Path(name).name, name)
            self._source.setCurrentIndex(self._source.count() - 1)

    def _read(self) -> None:
        self._list.clear()
        path = Path(self._source.currentData())

        def read() -> Lesson | str:
            try:
                return read_lesson(path)
            except (ValueError, OSError) as error:
                return str(error)

        self._shell.writer.submit(read, partial(self._show, path))

    def _show(self, path: Path, found: Lesson | str) -> None:
        if not isValid(self) or path != Path(self._source.currentData()):
            return
        if isinstance(found, str):
            self._message.setText(found)
            return
        self._pages = found.pages
        self._list.clear()
        self._list.addItems([f"{at}. {page.content.title}" for at, page in enumerate(found.pages, 1)])
        self._message.setText(NO_ANSWERS if lacks_answers(found) else HINT)

    def _take(self) -> None:
        rows = sorted(index.row() for index in self._list.selectedIndexes())
        self._message.setText(self._add([self._pages[at] for at in rows]))
        self._list.clearSelection()
