"""A Qt table model for a mark sheet."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from playground.lessons.lesson import Lesson
from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.marking import Marked
from playground.lessons.written_scores import WrittenScores
from playground.ui.appearance import Appearance
from playground.ui.widgets import plain_tip
from playground.wording import number_text

FIRST_PAGE = 2  # its column, after the name and the score
Index = QModelIndex | QPersistentModelIndex
Role, ROOT = Qt.ItemDataRole, QModelIndex()


class MarksTable(QAbstractTableModel):
    def __init__(self, parent: QObject, appearance: Appearance) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self._sheet = MarkSheet(Lesson("", ()), WrittenScores())

    def show_sheet(self, sheet: MarkSheet) -> None:
        self.beginResetModel()
        self._sheet = sheet
        self.endResetModel()

    def add_rows(self, rows: list[Marked]) -> None:
        if rows:
            self.beginInsertRows(ROOT, self.rowCount(), self.rowCount() + len(rows) - 1)
            for row in rows:
                self._sheet.add(row)
            self.endInsertRows()
            self.refresh()  # an earlier row may now share its name

    def refresh(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._sheet.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return FIRST_PAGE + len(self._sheet.lesson.pages) + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        pages = (f"p{at + 1}" for at in range(len(self._sheet.lesson.pages)))
        if role == Role.ToolTipRole and FIRST_PAGE <= section < self.columnCount() - 1:
            content = self._sheet.lesson.pages[section - FIRST_PAGE].content
            return plain_tip(f"{content.title}, worth {number_text(content.out_of)}")
        if role == Role.TextAlignmentRole and section == self.columnCount() - 1:
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter  # its middle is out of view
        is_title = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ["Name", "Score", *pages, "Remark"][section] if is_title else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, at = self._sheet.rows[index.row()], index.column()
        if role == Role.ToolTipRole:
            return plain_tip(f"{row.file} {self._sheet.remark(row)}".strip())
        if role == Role.TextAlignmentRole and 0 < at < self.columnCount() - 1:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.ForegroundRole and at in (0, self.columnCount() - 1) and self._sheet.troubles(row):
            return QColor(self._appearance.theme.warning)
        if role != Role.DisplayRole:
            return None
        file, name, score, _, *pages, _ = self._sheet.cells(row)
        cell = [name or file, score, *pages, self._sheet.troubles(row)][at]
        is_unread = FIRST_PAGE <= at < self.columnCount() - 1 and self._sheet.is_unread(row, at - FIRST_PAGE)
        return "?" if is_unread else "" if cell is None else str(cell)
