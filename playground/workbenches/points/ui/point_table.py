"""The scene's points as an editable table."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from playground.files.tables.dates import readings
from playground.limits import UserError
from playground.typed_numbers import field_text, parse_number
from playground.ui.icons import class_icon
from playground.ui.workspace import Workspace
from playground.workbenches.points import edits
from playground.workbenches.points.files.table_columns import first_day_of
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables.columns import Column

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
X, Y, CLASS, TEST = range(4)  # a table's other columns follow
ROOT = QModelIndex()


class PointTable(QAbstractTableModel):
    def __init__(self, parent: QObject, workspace: Workspace[PointsScene]) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._scene = workspace.document.scene
        self._others = _other_columns(self._scene)

    def refresh(self) -> None:
        scene = self._workspace.document.scene
        others = _other_columns(scene)
        if len(scene.points) != len(self._scene.points) or others != self._others:
            self.beginResetModel()
            self._scene, self._others = scene, others
            self.endResetModel()
        else:
            self._scene = scene
            if len(scene.points):
                self.dataChanged.emit(
                    self.index(0, X), self.index(len(scene.points) - 1, self.columnCount() - 1)
                )
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, X, Y)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._scene.points)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 4 + len(self._others)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return (
            (*self._scene.axis_titles, "Class", "Held out", *self._other_names())[section]
            if orientation == Qt.Orientation.Horizontal
            else section + 1
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        change = Qt.ItemFlag.ItemIsUserCheckable if index.column() == TEST else Qt.ItemFlag.ItemIsEditable
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | change

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        points, row, column = self._scene.points, index.row(), index.column()
        if column == TEST:
            state = Qt.CheckState.Checked if points.test[row] else Qt.CheckState.Unchecked
            return state if role == Role.CheckStateRole else None
        label = int(points.shown_labels[row])
        if role == Role.DecorationRole and column == CLASS:
            return class_icon(self._workspace.appearance.theme, label)
        if role not in (Role.DisplayRole, Role.EditRole):
            return None
        if column == CLASS:
            return "" if label < 0 else self._scene.class_names[label]
        if (cell := self._cell_column(column)) is None:
            value = float(points.xy[row, column])
            return field_text(value if role == Role.EditRole or abs(value) < 0.01 else round(value, 4))
        value = float(points.cells[row, cell[0]])
        return field_text(value) if cell[1].kind == "number" and value == value else cell[1].text(value)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row, column = index.row(), index.column()
        if role == Role.EditRole and value == self.data(index, role):
            return False  # otherwise opening a cell would round its number to the digits shown

        def edit(scene: PointsScene) -> PointsScene:
            if row >= len(scene.points):
                raise UserError("That point is gone.")
            if column == TEST:
                return edits.set_test(scene, row, Qt.CheckState(value) == Qt.CheckState.Checked)
            if column == CLASS:
                scene, label = edits.class_named(scene, str(value).strip())
                return edits.relabel(scene, row, label)
            if (cell := self._cell_column(column)) is not None:
                return edits.set_cells(scene, row, cell[0], typed_value(cell[1], str(value)))
            xy = scene.points.xy[row].copy()
            xy[column] = parse_number(str(value))
            return edits.move_points(scene, row, xy)

        return self._workspace.document.apply("Edit point", edit)

    def _other_names(self) -> list[str]:
        table = self._scene.table
        return [] if table is None else [table.columns[at].name for at in self._others]

    def _cell_column(self, section: int) -> tuple[int, Column] | None:
        table, shown = self._scene.table, self._scene.roles.shown
        if table is None or len(shown) <= section <= TEST:
            return None
        at = shown[section] if section < len(shown) else self._others[section - TEST - 1]
        return at, table.columns[at]


def typed_value(column: Column, text: str) -> float:
    """A number, a date, or the name of a category."""
    text = text.strip()
    if column.problem:
        raise UserError(column.problem)
    if column.kind == "number":
        return parse_number(text)
    if column.kind == "date":
        if len(days := set(readings(text).values())) != 1:
            raise UserError(f"Type a date such as {column.text(column.middle)}.")
        return days.pop()
    known = {name.casefold(): float(at) for at, name in reversed(list(enumerate(column.categories)))}
    known |= {name: float(at) for at, name in enumerate(column.categories)}
    value = known.get(text, known.get(text.casefold())) if column.is_text else first_day_of(text)
    if value is None:
        raise UserError(f"Type one of the values of {column.name}, such as {column.text(column.middle)}.")
    return value


def _other_columns(scene: PointsScene) -> list[int]:
    roles = scene.roles
    return [at for at in range(scene.points.cells.shape[1]) if at not in (*roles.shown, roles.label)]
