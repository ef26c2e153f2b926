"""Marking a folder of hand-ins in the window: a table that fills as it goes, beside each student's page."""

from pathlib import Path

from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QProgressBar, QSizePolicy, QTableView

from playground.engine.worker import Report, Worker
from playground.lessons.hand_in import read_hand_in
from playground.lessons.lesson import Lesson
from playground.lessons.mark_sheet import MarkSheet, passed_over
from playground.lessons.marking import Marked, Marker
from playground.lessons.progress import Progress
from playground.lessons.submissions import Submissions
from playground.lessons.written_scores import WrittenScores, read_written_scores
from playground.ui.files.save_dialog import ask_where_to_save
from playground.ui.fitted_text import FittedCells
from playground.ui.lessons.draft import file_stem
from playground.ui.lessons.marks_table import FIRST_PAGE, MarksTable
from playground.ui.lessons.page_review import PageReview
from playground.ui.lessons.player import Player
from playground.ui.lessons.returning_marks import ReturningMarks
from playground.ui.lessons.rich_text import RichText
from playground.ui.lessons.score_saver import ScoreSaver
from playground.ui.lessons.written_score import WrittenScore
from playground.ui.shell import Shell
from playground.ui.widgets import (
    STRETCH,
    Card,
    ShortLabel,
    button,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
)
from playground.wording import counted

WIDTH = 360


class MarksPanel(Card):
    def __init__(self, shell: Shell, player: Player) -> None:
        super().__init__("marks_panel")
        self._shell, self._player = shell, player
        self.sheet, self._folder = MarkSheet(Lesson("", ()), WrittenScores()), Path()
        self._marked: list[Marked] = []  # the worker adds to it
        self._open: tuple[Marked, Progress] | None = None
        self._saver = ScoreSaver(shell.writer, self.sheet, self._folder)
        self._submissions: Submissions | None = None  # it keeps the files of a zip unpacked
        self._title, self._state = (
            ShortLabel("title"),
            named(label(role="muted", wrap=True), "marks_state", "State"),
        )
        self._bar = named(QProgressBar(textVisible=False), "marks_progress", "Progress")
        self._running = holder(row(self._bar, button("Cancel", "marks_cancel", self._cancel)))
        self._model = MarksTable(self, shell.appearance)
        self._table = named(QTableView(), "marks_table", "The marks", "Click a mark to see that page")
        self._table.setModel(self._model)
        self._table.setItemDelegate(FittedCells(self))
        self._table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self._table.setTabKeyNavigation(False)
        self._table.verticalHeader().hide()
        self._table.verticalHeader().setDefaultSectionSize(24)
        self._table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self._table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for signal in (self._table.clicked, self._table.activated):
            signal.connect(lambda cell: self.open(cell.row(), cell.column() - FIRST_PAGE))
        self._remark = named(label(role="warning", wrap=True), "marks_remark", "Remark")
        self._guide = RichText(shell.appearance, "marks_guide")
        self._guide.setAccessibleName("The marking guide")
        self._scoring = WrittenScore(self._give, shell.warn)
        self._scoring.entered.connect(self._open_unread)
        self._hardest = named(label(wrap=True), "marks_summary", "How the class did on each page")
        self._others = named(label(role="muted", wrap=True), "marks_others", "Files that are not hand-ins")
        notes = column(
            self._remark,
            label("HARDEST PAGES FIRST", "heading"),
            self._hardest,
            self._others,
            STRETCH,
        )
        self._next = button(
            "Next to read", "next_unread", self._open_unread, "The next written answer without a score"
        )
        self._save = button("Save CSV…", "save_marks", self._save_csv, role="primary")
        self._review = PageReview(self._store, shell.warn)
        self._returning = ReturningMarks(shell, self.sheet, self._store)
        buttons = row(button("Close", "close_marks", self._close), STRETCH, self._next, self._save)
        self._whole_table = button("Whole table", "whole_marks_table", lambda: self._fill_window(True))
        heading = row(self._title, self._whole_table)
        heading.setStretch(0, 1)
        area = scrolling(holder(notes), "marks_notes")
        area.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        layout = column(
            heading,
            self._state,
            self._running,
            self._table,
            self._guide,
            self._scoring,
            self._review,
            area,
            self._returning,
            buttons,
            margin=12,
        )
        layout.setStretch(3, 2)
        layout.setStretch(7, 1)
        self.setLayout(layout)
        for signal in (player.page_shown, shell.opening, shell.switched):
            signal.connect(lambda *_: self._fill_window(False))
        self._worker = Worker(self)
        self._worker.progressed.connect(self._take_rows)
        self._worker.succeeded.connect(self._finish)
        self._worker.failed.connect(self._fail)
        player.page_shown.connect(self._show_scoring)

    def mark(self, lesson: Lesson, folder: Path) -> None:
        self._shell.writer.flush()  # scores that were just given
        self._folder, self._open, self._marked = folder, None, []
        self.sheet = sheet = MarkSheet(lesson, WrittenScores())
        marked, self._saver = self._marked, ScoreSaver(self._shell.writer, sheet, folder)
        self._returning.use_sheet(sheet, folder)

        def work(report: Report) -> tuple[int, list[str]]:
            marker = Marker(lesson, folder)
            sheet.scores = read_written_scores(folder)
            self._submissions = marker.submissions
            report(counts := (len(marker.submissions.files), marker.submissions.other_files))
            for each in marker:
                marked.append(each)
                report(counts)
            return counts

        self._title.setText(lesson.title or "Marks")
        self._model.show_sheet(sheet)
        for at in range(self._model.columnCount() - 1):
            self._table.setColumnWidth(at, (104, 48, 35)[min(at, FIRST_PAGE)])
            self._table.setColumnHidden(
                at, at >= FIRST_PAGE and not lesson.pages[at - FIRST_PAGE].content.out_of
            )
        self._table.setColumnHidden(last := self._model.columnCount() - 1, False)
        self._table.setColumnWidth(last, WIDTH - 40)
        self._worker.submit(work)
        self._take_rows((0, []))
        self._remark.hide()
        self._show_scoring()
        self.show()
        self._fill_window(True)

    def _fill_window(self, fills: bool) -> None:
        """The table has the whole window, except while a student's page or other work is beside it."""
        self._shell.page.setVisible(not fills)
        self.setMinimumWidth(WIDTH)
        self.setMaximumWidth(100 * WIDTH if fills else WIDTH)
        self._table.setColumnWidth(0, 260 if fills else 104)
        self._table.horizontalHeader().setStretchLastSection(fills)
        self._whole_table.setVisible(not fills)

    def open(self, at: int, page: int) -> None:
        """Show the work of the student in row `at`.

        If `page` is not a page, show the first page with a task.
        """
        marked, lesson, folder = self.sheet.rows[at], self.sheet.lesson, self._folder
        if not 0 <= page < len(lesson.pages):
            page = next((at for at, each in enumerate(lesson.pages) if each.content.parts), 0)
        self._table.setCurrentIndex(self._model.index(at, FIRST_PAGE + page))
        self._show_remark(marked)

        def read() -> Progress:
            hand_in = read_hand_in(marked.path)
            return Progress(lesson, hand_in.name).take(hand_in)

        def show(progress: Progress) -> None:
            if folder == self._folder and self.isVisible():
                self._open = marked, progress
                self._player.review(progress, page)
                if self._scoring.isVisible():
                    self._scoring.setFocus()

        if marked.pages:
            self._shell.writer.submit(read, show)
        elif self._player.is_reviewing:  # or another student's page would stand beside this remark
            self._player.leave()

    def _show_remark(self, marked: Marked) -> None:
        self._remark.setText(remark := self.sheet.troubles(marked))
        self._remark.setVisible(bool(remark))

    def _take_rows(self, counts: tuple[int, list[str]]) -> None:
        self._model.add_rows(self._marked[len(self.sheet.rows) :])
        (total, others), done = counts, len(self.sheet.rows)
        self._bar.setRange(0, total)
        self._bar.setValue(done)
        self._others.setText(passed_over(others))
        self._refresh(f"Marked {done:,} of {counted(total, 'hand-in')}." if total else "Looking…")

    def _finish(self, counts: tuple[int, list[str]]) -> None:
        self._take_rows(counts)
        if self.sheet.migrated:
            self._saver.save()

    def _refresh(self, state: str | None = None) -> None:
        self._state.setText(state or self._state.text())
        self._running.setVisible(self._worker.busy)
        self._save.setEnabled(bool(self.sheet.rows) and not self._worker.busy)
        self._returning.setEnabled(self._save.isEnabled())
        self._next.setVisible(bool(self._unread()))
        self._hardest.setText("\n".join(self.sheet.hardest_first()))

    def _fail(self, reason: str) -> None:
        self._refresh(reason)
        self._shell.warn(reason)

    def _cancel(self) -> None:
        self._worker.cancel()
        self._refresh(
            f"Cancelled after {len(self.sheet.rows):,} of {self._bar.maximum():,}. The rest are not marked."
        )

    def _close(self) -> None:
        self._worker.cancel()
        self.hide()
        self._fill_window(False)
        if self._player.is_reviewing:
            self._player.leave()

    def _unread(self) -> list[tuple[int, int]]:
        """List the unscored answers question by question, which is fairer than student by student."""
        pages, rows = range(len(self.sheet.lesson.pages)), list(enumerate(self.sheet.rows))
        return [(at, page) for page in pages for at, marked in rows if self.sheet.is_unread(marked, page)]

    def _open_unread(self) -> None:
        """Open the next unscored answer after the current one, so that one can be left for later."""
        cell = self._table.currentIndex()
        here = (cell.column() - FIRST_PAGE, cell.row()) if self._scoring.key else (-1, -1)
        if unread := self._unread():
            self.open(*next((each for each in unread if each[::-1] > here), unread[0]))

    def _show_scoring(self) -> None:
        marked = self._open[0] if self._open and self._player.progress is self._open[1] else None
        self._scoring.show_page(self.sheet, marked, self._player.index)
        self._review.show_page(self.sheet, marked, self._player.index)
        page = self._player.page
        guide = page.content.writing.guide if self._scoring.key and page and page.content.writing else ""
        self._guide.show_blocks([("Marking guide", guide)] if guide else [])
        self._guide.setVisible(bool(guide))

    def _give(self, key: str, share: float | None) -> None:
        self._saver.give(key, share)
        self._review.show_score()
        self._model.refresh()
        if self._open is not None:
            self._show_remark(self._open[0])
        self._refresh()

    def _store(self, table: str, key: str, value: object) -> None:
        self._saver.store(table, key, value)
        if table == "overrides":
            self._model.refresh()
            self._refresh()

    def _save_csv(self) -> None:
        if path := ask_where_to_save(
            self._shell.workspace, "Marks", ".csv", stem=file_stem(self.sheet.lesson, "marks")
        ):
            self._shell.export(path, self.sheet.csv_bytes)
