"""A table's columns, with a tick for each input."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from playground.ui.widgets import control, plain_tip

MOST_ROWS = 9  # a longer list scrolls
_COLUMN = Qt.ItemDataRole.UserRole
_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class InputList(QListWidget):
    toggled = Signal(int)  # the column that the user clicked; its tick changes only by `show_columns`

    def __init__(self, name: str, most_rows: int = MOST_ROWS) -> None:
        super().__init__()
        control(self, name, "Inputs")
        self._columns: Sequence[tuple[int, str, str]] = ()
        self._most_rows = most_rows
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setUniformItemSizes(True)
        self.itemClicked.connect(lambda item: self.toggled.emit(item.data(_COLUMN)))

    def show_columns(self, columns: Sequence[tuple[int, str, str]], inputs: Collection[int]) -> None:
        """Each column is its position, its caption and its tooltip."""
        if columns != self._columns:
            self._columns = columns
            self.clear()
            for column, caption, tip in columns:
                item = QListWidgetItem(caption, self)
                item.setData(_COLUMN, column)
                item.setToolTip(plain_tip(tip))
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)  # so that a click anywhere on its row counts once
        ticked = set(inputs)
        for at, (column, _, _) in enumerate(columns):
            self.item(at).setCheckState(_TICKED if column in ticked else _CLEAR)
        rows = min(max(len(columns), 1), self._most_rows)
        self.setFixedHeight(rows * max(self.sizeHintForRow(0), 16) + 2 * self.frameWidth() + 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and self.currentRow() >= 0:
            self.toggled.emit(self.currentItem().data(_COLUMN))
        else:
            super().keyPressEvent(event)
