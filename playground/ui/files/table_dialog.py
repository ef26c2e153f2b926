"""The preview of a table, in which the user chooses how it is read. Each workbench has a subclass."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from itertools import product
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtWidgets import (
    QFormLayout,
    QLayout,
    QLineEdit,
    QProgressBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from playground.engine.worker import Report, Worker
from playground.files import tables
from playground.files.tables import Table, TableKind
from playground.render.qt.style import qcolour
from playground.ui.dialog import Dialog
from playground.ui.widgets import STRETCH, Choice, button, column, label, named, row, set_role
from playground.ui.workspace import Workspace

T = TypeVar("T")

PREVIEW_ROWS, PREVIEW_COLUMNS = 60, 60
ENCODINGS = {
    "Unicode (UTF-8)": "utf-8-sig",
    "Unicode (UTF-16)": "utf-16",
    "Western (Windows-1252)": "cp1252",
    "Western (Mac Roman)": "mac_roman",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Japanese (Shift JIS)": "cp932",
    "Chinese (GB 18030)": "gb18030",
    "Chinese (Big5)": "cp950",
    "Korean": "cp949",
}
_DATE_ORDERS = {"Automatic": "", "Day first": "dmy", "Month first": "mdy", "Year first": "ymd"}
_MOST_NOTES = 5
_HEADERS = {"Automatic": None, "Names": "yes", "Data": "no"}
_OPTION_TITLES = {
    "sheet": "Sheet",
    "header": "First row",
    "encoding": "Encoding",
    "decimal": "Decimal mark",
    "date-order": "Dates",
    "missing": "Missing values",
}
_OPTIONS = re.compile(r" \(--[^)]*\)")


class TableDialog(Dialog, Generic[T]):
    """A subclass makes its own controls, calls `start`, and writes `conversion`, `describe` and `load`.

    When one of its controls changes, it calls `convert`. Reading and converting run on a worker.
    """

    kind: TableKind = tables.ANY_TABLE
    asks_for_header = False  # whether the user may say if the first row names the columns
    joins_recent = True  # false for a file that cannot be opened on its own

    def __init__(self, workspace: Workspace, source: Path | str) -> None:
        """`source` is a file, or pasted text."""
        title = f"Import {source.name}" if isinstance(source, Path) else "Paste"
        super().__init__(workspace.window, "import_dialog", title)
        self.workspace, self.source = workspace, source
        self.table: Table | None = None
        self.form = QFormLayout()
        # The title of the control that does the job of each option of `fit`. A subclass adds its own.
        self.option_titles = dict(_OPTION_TITLES)
        self._converted: T | None = None
        self._then: Callable[..., None] = self._show_table
        self._worker = Worker(self)
        self._sheet = Choice("import_sheet", "Sheet").shrinkable(14)
        self.header = Choice("import_header", "First row", _HEADERS.items())
        self._encoding = Choice("import_encoding", "Encoding", [("Automatic", ""), *ENCODINGS.items()])
        self._decimal = Choice(
            "import_decimal", "Decimal mark", [("Automatic", ""), ("Point: 1.5", "."), ("Comma: 1,5", ",")]
        )
        self._date_order = Choice("import_date_order", "Order of a date", _DATE_ORDERS.items())
        self._missing = named(
            QLineEdit(),
            "import_missing",
            "Missing values",
            "Further values that mean missing, separated by commas.",
        )
        self._missing.setPlaceholderText("such as -999, ***")
        self._preview = named(QTableWidget(), "import_preview", "The table's first rows")
        self._preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._preview.setTabKeyNavigation(False)
        self._preview.verticalHeader().setDefaultSectionSize(workspace.appearance.theme.px(22))
        self._summary = named(label(wrap=True), "import_summary", "Summary")
        self._notes = named(label(role="muted", wrap=True), "import_notes", "Notes")
        self._bar = named(QProgressBar(), "import_progress", "Progress")
        self._bar.setTextVisible(False)
        self._import = button("Import", "import_accept", self._accept, role="primary")
        self._import.setDefault(True)
        for choice in (self._sheet, self.header, self._encoding, self._decimal, self._date_order):
            choice.on_choice(lambda _: self.read())
        self._missing.textChanged.connect(lambda _: self.read())
        self._worker.progressed.connect(self._show_progress)
        self._worker.succeeded.connect(self._arrive)
        self._worker.failed.connect(self._refuse)

    def start(
        self,
        choices: Iterable[tuple[str, QWidget]] = (),
        switches: Iterable[QWidget] = (),
        picture: QWidget | QLayout | None = None,
    ) -> None:
        """Lay out the subclass's controls with those for reading, and read."""
        for title, control in (
            *choices,
            ("Sheet", self._sheet),
            ("First row", self.header),
            ("Encoding", self._encoding),
            ("Decimal mark", self._decimal),
            ("Dates", self._date_order),
            ("Missing values", self._missing),
        ):
            self.form.addRow(title, control)
        self.form.setRowVisible(self.header, self.asks_for_header)
        self.form.setRowVisible(self._sheet, False)
        self.form.setRowVisible(self._date_order, False)
        self.form.setRowVisible(self._encoding, isinstance(self.source, Path))
        for control in (self._decimal, self._missing):
            self.form.setRowVisible(control, self.kind.numbers != 0)
        views = column(self._preview) if picture is None else column(picture, self._preview, spacing=10)
        if picture is not None:
            views.setStretch(0, 3)
            views.setStretch(1, 2)
        body = row(column(self.form, *switches, STRETCH), views, spacing=14)
        body.setStretch(1, 1)
        buttons = row(STRETCH, button("Cancel", "import_cancel", self.reject), self._import)
        layout = column(body, self._bar, self._summary, self._notes, buttons, margin=14, spacing=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.resize(920, 480 if picture is None else 640)
        self.read()

    def offer_columns(self, table: Table) -> None:
        """Called when a table has been read, which may have other columns than before."""

    def conversion(self, table: Table) -> Callable[[Report], T]:
        """Read the controls, and return the work that turns the table into data. It may raise UserError."""
        raise NotImplementedError

    def describe(self, converted: T) -> tuple[str, Iterable[str]]:
        """A sentence on what the import will give, and the notes that `fit` would print."""
        raise NotImplementedError

    def load(self, converted: T) -> bool:
        """Put the data into the document. False keeps the dialog open."""
        raise NotImplementedError

    def opening(self, sheet: str | None, encoding: str | None) -> Callable[[Report], Table]:
        """Read the controls, and return the work that turns the source into a table."""
        source, decimal = self.source, self._decimal.currentData() or None
        kind = self.kind.with_header(self.header.currentData())
        missing, order = self._missing.text().split(","), self._date_order.currentData() or None
        if isinstance(source, str):
            return lambda _: tables.read_pasted(
                source, kind=kind, decimal=decimal, missing=missing, date_order=order
            )
        read = partial(tables.read_table, source, kind=kind, sheet=sheet, encoding=encoding)
        return lambda report: read(decimal=decimal, missing=missing, date_order=order, progress=report)

    def read(self) -> None:
        self.table = None
        self._begin(
            self.opening(self._sheet.currentData(), self._encoding.currentData() or None), self._show_table
        )

    def convert(self) -> None:
        if self.table is not None:
            self._begin(self.conversion(self.table), self._show_converted)

    def highlight(self, columns: Collection[int | None]) -> None:
        theme = self.workspace.appearance.theme
        for line, place in product(range(self._preview.rowCount()), range(self._preview.columnCount())):
            if (cell := self._preview.item(line, place)) is not None:
                cell.setBackground(qcolour(theme, "accent_wash" if place in columns else "panel"))

    @property
    def summary(self) -> str:
        return self._summary.text()

    def done(self, result: int) -> None:
        """Free a large table now. The dialog itself is only freed by the next garbage collection."""
        super().done(result)
        self.table = self._converted = None

    def _begin(self, work: Callable[[Report], object], then: Callable[..., None]) -> None:
        self._converted, self._then = None, then
        self._import.setEnabled(False)
        self._tell("Reading…", "muted")
        self._bar.show()
        self._worker.submit(work)

    def _show_table(self, table: Table) -> None:
        self.table = table
        self._sheet.set_options(((sheet, sheet) for sheet in table.sheets), table.sheet)
        self.form.setRowVisible(self._sheet, len(table.sheets) > 1)
        self.form.setRowVisible(self._encoding, table.encoding is not None)
        self.form.setRowVisible(self._date_order, bool(table.dated) and self.kind.numbers is None)
        cells, names = table.head(PREVIEW_ROWS), table.names[:PREVIEW_COLUMNS]
        self._preview.setColumnCount(len(names))
        self._preview.setRowCount(len(cells))
        self._preview.setHorizontalHeaderLabels(names)
        for line, texts in enumerate(cells):
            for place, text in enumerate(texts[: len(names)]):
                self._preview.setItem(line, place, QTableWidgetItem(text[:60]))
        self._preview.resizeColumnsToContents()
        self.offer_columns(table)
        self.convert()

    def _show_converted(self, converted: T) -> None:
        self._converted = converted
        sentence, notes = self.describe(converted)
        self._tell(sentence, "", notes)
        self._import.setEnabled(True)

    def _show_progress(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def _arrive(self, result: object) -> None:
        self._bar.hide()
        self._then(result)

    def _refuse(self, reason: str) -> None:
        self._bar.hide()
        reason = self._with_controls(reason)
        self._tell(reason, "warning")
        self.workspace.warn(reason)

    def _tell(self, sentence: str, role: str, notes: Iterable[str] = ()) -> None:
        self._summary.setText(sentence)
        set_role(self._summary, role)
        lines = list(map(self._with_controls, notes))
        self._notes.setText("\n".join(lines) if len(lines) <= _MOST_NOTES else " ".join(lines))
        self._notes.setVisible(bool(lines))

    def _with_controls(self, text: str) -> str:
        return with_controls(text, self.option_titles)

    def _accept(self) -> None:
        assert self._converted is not None
        self.workspace.opening.emit()
        if self.load(self._converted):
            if self.joins_recent and isinstance(self.source, Path):
                self.workspace.services.remember(self.source)
            self.accept()


def with_controls(text: str, option_titles: Mapping[str, str]) -> str:
    """Replace options such as "(--missing)" with the titles of the controls that do their job, if any."""

    def titles(options: re.Match[str]) -> str:
        found = (option_titles.get(name) for name in re.findall(r"--([a-z-]+)", options[0]))
        listed = " or ".join(f'"{title}"' for title in dict.fromkeys(found) if title)
        return f" (under {listed})" if listed else ""

    return _OPTIONS.sub(titles, text)
