"""A table in which the items are given features."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTableView, QWidget

from playground.limits import UserError
from playground.render.qt.style import qcolour
from playground.typed_numbers import field_text, parse_number
from playground.ui.fitted_text import FittedCells
from playground.ui.panels.number_field import TextField
from playground.ui.widgets import button, column, label, named, row
from playground.ui.workspace import Workspace
from playground.wording import shortened
from playground.workbenches.ratings import edits
from playground.workbenches.ratings.scene import RatingsScene

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


class FeatureTable(QAbstractTableModel):
    def __init__(self, parent: QWidget, workspace: Workspace[RatingsScene]) -> None:
        super().__init__(parent)
        self._workspace, self._matrix = workspace, workspace.document.scene.matrix
        workspace.document.changed.connect(self._follow)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._matrix.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._matrix.features.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        names = self._matrix.items if orientation == Qt.Orientation.Vertical else self._matrix.features.names
        return shortened(names[section], 22) if role == Role.DisplayRole and section < len(names) else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = float(self._matrix.features.values[index.row(), index.column()])
        if role == Role.ForegroundRole:
            return qcolour(self._workspace.appearance.theme, "ink" if value else "muted")
        if role == Role.BackgroundRole and value:
            return qcolour(self._workspace.appearance.theme, "accent_wash")
        return field_text(value) if role in (Role.DisplayRole, Role.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        try:
            number = parse_number(str(value).strip() or "0")
        except UserError as error:
            self._workspace.warn(str(error))
            return False
        item, feature = index.row(), index.column()
        return self._workspace.document.apply(
            "Change feature", lambda s: edits.set_feature(s, item, feature, number)
        )

    def _follow(self) -> None:
        before, after = self._matrix, self._workspace.document.scene.matrix
        if (before.items, before.features.names) != (after.items, after.features.names):
            self.beginResetModel()
            self._matrix = after
            self.endResetModel()
        elif before.features is not after.features:
            self._matrix = after
            if after.features.values.size:
                self.dataChanged.emit(
                    self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1)
                )


class FeaturesPage(QWidget):
    def __init__(self, workspace: Workspace[RatingsScene]) -> None:
        super().__init__()
        self.setObjectName("item_features_page")
        self._document = workspace.document
        self._model = FeatureTable(self, workspace)
        self._view = named(QTableView(), "feature_table", "The items' features")
        self._view.setModel(self._model)
        self._view.setItemDelegate(FittedCells(self._view))
        self._view.setTabKeyNavigation(False)
        self._view.verticalHeader().setDefaultSectionSize(workspace.appearance.theme.px(22))
        self._view.horizontalHeader().setDefaultSectionSize(workspace.appearance.theme.px(66))
        self._view.selectionModel().currentChanged.connect(lambda *_: self._show_name())
        self._name = TextField("feature_name", "The feature's name", self._rename, workspace.warn)
        self._remove = button("Remove", "remove_feature", self._remove_feature, "Remove this feature")
        load = button(
            "Open…",
            "load_feature_table",
            workspace.commands.actions["load_features"].trigger,
            "Open the features from a table with a row for each item",
        )
        controls = row(
            self._name, button("Add", "add_feature", self._add, "Add a feature"), self._remove, load
        )
        about = label(
            "What is known about each item. Only the content-based model uses it.", "small", wrap=True
        )
        self.setLayout(column(controls, self._view, about, margin=4))
        self._model.modelReset.connect(self._follow_chosen)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_chosen()

    @property
    def _feature(self) -> int | None:
        return max(self._view.currentIndex().column(), 0) if self._model.columnCount() else None

    def _follow_chosen(self) -> None:
        if (item := self._document.scene.chosen_of("item")) is not None and self._feature is not None:
            self._view.setCurrentIndex(self._model.index(item, self._feature))
        self._show_name()

    def _show_name(self) -> None:
        at, names = self._feature, self._document.scene.matrix.features.names
        self._name.show_text(names[at] if at is not None and at < len(names) else "")
        for part in (self._name, self._remove):
            part.setEnabled(at is not None)

    def _add(self) -> None:
        name = edits.unused_name(self._document.scene.matrix.features.names, "feature")
        if self._document.apply("Add feature", lambda scene: edits.add_feature(scene, name)):
            self._view.setCurrentIndex(
                self._model.index(self._view.currentIndex().row(), self._model.columnCount() - 1)
            )
            self._name.setFocus()

    def _rename(self, name: str) -> bool:
        index, at = self._view.currentIndex(), self._feature
        renamed = at is not None and self._document.apply(
            "Rename feature", lambda s: edits.rename_feature(s, at, name)
        )
        self._view.setCurrentIndex(self._model.index(index.row(), index.column()))
        return renamed

    def _remove_feature(self) -> None:
        if (at := self._feature) is not None:
            self._document.apply("Remove feature", lambda scene: edits.remove_feature(scene, at))
