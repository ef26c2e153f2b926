"""The preview of a table, in which the user chooses how it is read. Each workbench has a subclass."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from itertools import product
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import (
    QLayout,
    QLineEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from playground.engine.worker import Report
from playground.files import tables
from playground.files.tables import Table, TableKind
from playground.render.qt.style import qcolour
from playground.ui.files.import_preview import ImportPreview
from playground.ui.widgets import Choice, column, named
from playground.ui.workspace import Workspace

T = TypeVar("T")

PREVIEW_ROWS, PREVIEW_COLUMNS = 60, 60
_DATE_ORDERS = {"Automatic": "", "Day first": "dmy", "Month first": "mdy", "Year first": "ymd"}


class TableDialog(ImportPreview[T]):
    """A subclass makes its own controls, calls `start`, and writes `conversion`, `describe` and `load`.

    When one of its controls changes, it calls `convert`.
    """

    kind: TableKind = tables.ANY_TABLE
    asks_for_header = False  # whether the user may say if the first row names the columns

    def __init__(
        self,
        workspace: Workspace,
        source: Path | str,
        model: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(workspace, source, model, settings)
        self.table: Table | None = None
        self._sheet = Choice("import_sheet", "Sheet").shrinkable(14)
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
        for choice in (self._sheet, self._date_order):
            choice.on_choice(lambda _: self.read())
        self._missing.textChanged.connect(lambda _: self.read())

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
            ("Encoding", self.encoding),
            ("Decimal mark", self.decimal),
            ("Dates", self._date_order),
            ("Missing values", self._missing),
        ):
            self.form.addRow(title, control)
        self.form.setRowVisible(self.header, self.asks_for_header)
        self.form.setRowVisible(self._sheet, False)
        self.form.setRowVisible(self._date_order, False)
        self.form.setRowVisible(self.encoding, isinstance(self.source, Path))
        for control in (self.decimal, self._missing):
            self.form.setRowVisible(control, self.kind.numbers != 0)
        views = column(self._preview) if picture is None else column(picture, self._preview, spacing=10)
        if picture is not None:
            views.setStretch(0, 3)
            views.setStretch(1, 2)
        self.lay_out(views, switches)
        self.resize(920, 480 if picture is None else 640)
        self.read()

    def offer_columns(self, table: Table) -> None:
        """Called when a table has been read, which may have other columns than before."""

    def conversion(self, table: Table) -> Callable[[Report], T]:
        """Read the controls, and return the work that turns the table into data. It may raise UserError."""
        raise NotImplementedError

    def opening(self, sheet: str | None, encoding: str | None) -> Callable[[Report], Table]:
        """Read the controls, and return the work that turns the source into a table."""
        source, decimal = self.source, self.decimal.currentData() or None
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
        self.begin(
            self.opening(self._sheet.currentData(), self.encoding.currentData() or None), self._show_table
        )

    def convert(self) -> None:
        if self.table is not None:
            self.begin(self.conversion(self.table), self.show_converted)

    def highlight(self, columns: Collection[int | None]) -> None:
        theme = self.workspace.appearance.theme
        for line, place in product(range(self._preview.rowCount()), range(self._preview.columnCount())):
            if (cell := self._preview.item(line, place)) is not None:
                cell.setBackground(qcolour(theme, "accent_wash" if place in columns else "panel"))

    def done(self, result: int) -> None:
        super().done(result)
        self.table = None

    def _show_table(self, table: Table) -> None:
        self.table = table
        self._sheet.set_options(((sheet, sheet) for sheet in table.sheets), table.sheet)
        self.form.setRowVisible(self._sheet, len(table.sheets) > 1)
        self.form.setRowVisible(self.encoding, table.encoding is not None)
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
