"""The Points page: the table, linked to the canvas, with fields to add a point."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QFormLayout, QHeaderView, QLineEdit, QTableView, QWidget

from algorithms.core.arrays import Array
from playground.typed_numbers import parse_number
from playground.ui.fitted_text import FittedCells
from playground.ui.pages.page_layout import PageLayout
from playground.ui.throttle import Throttle
from playground.ui.widgets import button, column, label, named, row
from playground.ui.workspace import Workspace
from playground.workbenches.points import edits
from playground.workbenches.points.files.pasted import add_pasted
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import NO_ROWS, select
from playground.workbenches.points.ui.point_table import PointTable, typed_value

MOST_RANGES = 300  # Qt slows down sharply with more separate runs of selected rows


def paste_rows(workspace: Workspace[PointsScene]) -> None:
    document, text = workspace.document, QGuiApplication.clipboard().text()
    reports: list[str] = []

    def edit(scene: PointsScene) -> PointsScene:
        scene, report = add_pasted(scene, text, workspace.tool_state.current_class)
        reports.append(report)
        return scene

    if document.apply("Paste", edit):
        workspace.say(reports[0])


def type_a_point(workspace: Workspace[PointsScene]) -> None:
    workspace.open_inspector("points")
    if (page := workspace.window.findChild(PointsPage)) is not None:
        page.setFocus()


class PointsPage(QWidget):
    def __init__(self, workspace: Workspace[PointsScene]) -> None:
        super().__init__()
        self._workspace, self._document = workspace, workspace.document
        self._syncing = False
        self._model = PointTable(self, workspace)
        self._table = named(QTableView(), "point_table", "The points")
        self._table.setItemDelegate(FittedCells(self))
        self._table.setModel(self._model)
        self._table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self._table.setTabKeyNavigation(False)
        self._table.horizontalHeader().setHighlightSections(False)
        self._table.verticalHeader().setDefaultSectionSize(workspace.appearance.theme.px(23))
        self._table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._table.selectionModel().selectionChanged.connect(self._select_on_canvas)
        self._fields = [
            named(QLineEdit(), f"new_point_{name}", f"New point's {name}") for name in ("x", "y", "class")
        ]
        self._form = form = QFormLayout()
        for title, field in zip(("Horizontal", "Vertical", "Class"), self._fields, strict=True):
            form.addRow(title, field)
            field.returnPressed.connect(self._add)
        self.setFocusProxy(self._fields[0])
        paste = button(
            "Paste rows", "paste_rows", lambda: paste_rows(workspace), "Add the rows on the clipboard"
        )
        buttons = row(button("Add point", "add_point", self._add, role="primary"), paste)
        controls = form, buttons, label("Double-click a cell to change it.", "small", wrap=True)
        self.setLayout(column(PageLayout(workspace.appearance, self._table, controls), margin=2))
        self._throttle = Throttle(self, self._refresh)
        for signal in (self._document.changed, workspace.tool_state_changed):
            signal.connect(self._throttle.request)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible() or self._syncing:
            return
        self._syncing = True
        scene, current = self._document.scene, self._workspace.tool_state.current_class
        grew = len(scene.points) > self._model.rowCount() > 0
        self._model.refresh()
        mode = (
            QHeaderView.ResizeMode.Stretch
            if self._model.columnCount() <= 6
            else QHeaderView.ResizeMode.Interactive
        )
        self._table.horizontalHeader().setSectionResizeMode(mode)
        self._form.setRowVisible(1, scene.roles.up is not None)
        self._table.setColumnHidden(1, scene.roles.up is None)
        if grew:
            self._table.scrollToBottom()
        self._form.setRowVisible(2, scene.task == "classification")
        self._table.setColumnHidden(2, scene.task != "classification")
        self._table.setColumnHidden(3, scene.task == "unsupervised")
        self._fields[2].setPlaceholderText(scene.class_names[current] if current >= 0 else "no label")
        if not np.array_equal(rows := self._workspace.tool_state.selection, self._selected_rows()):
            selection = QItemSelection()
            for run in (
                np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)[:MOST_RANGES] if len(rows) else ()
            ):
                selection.select(self._model.index(int(run[0]), 0), self._model.index(int(run[-1]), 3))
            self._table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            if len(rows):
                self._table.scrollTo(self._model.index(int(rows[0]), 0))
        self._syncing = False

    def _selected_rows(self) -> Array:
        selection = self._table.selectionModel().selection()
        runs = [
            np.arange(selection.at(at).top(), selection.at(at).bottom() + 1)
            for at in range(selection.count())
        ]
        rows = np.unique(np.concatenate([NO_ROWS, *runs]))
        return np.asarray(rows[rows < len(self._document.scene.points)])

    def _select_on_canvas(self) -> None:
        if not self._syncing:
            select(self._workspace, self._selected_rows())

    def _add(self) -> None:
        x, y, name = (field.text().strip() for field in self._fields)

        def edit(scene: PointsScene) -> PointsScene:
            shown = [scene.table.columns[at] for at in scene.roles.shown] if scene.table is not None else []
            xy = [typed_value(column, text) for column, text in zip(shown, (x, y), strict=False)]
            xy = [*xy, 0.0][:2] if xy else [parse_number(x), parse_number(y)]
            if not name or scene.task != "classification":
                return edits.add_points(scene, xy, self._workspace.tool_state.current_class)
            named, label = edits.class_named(scene, name)
            return edits.settle_classes(scene, edits.add_points(named, xy, label))

        if x and not y and self._document.scene.roles.up is not None:
            self._fields[1].setFocus()
        elif self._document.apply("Add point", edit):
            for field in self._fields[:2]:
                field.clear()
            self._fields[0].setFocus()
