"""The widget that inspectors and studies share: charts, numbers, declared controls, and the mouse."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Array
from playground.ui.pages.page_layout import ChartGrid
from playground.ui.panels.facts_view import FactsView, TypesetFormula
from playground.ui.panels.form import Form
from playground.ui.plots.chart_view import ChartView
from playground.ui.plots.key_pointer import KeyPointer
from playground.ui.widgets import notice, plain_tip
from playground.ui.workspace import Workspace
from playground.workbench.inspectors import (
    ChartTab,
    Highlight,
    InspectorResult,
    OpenInspector,
    Pointer,
    with_values,
)


class ChartPage(QWidget):
    """The base class of inspector and study pages.

    A subclass lays out `grid`, `form`, `facts_view` and `message`, and decides when to compute.
    """

    def __init__(self, workspace: Workspace, tab: ChartTab[Any], layer: str) -> None:
        super().__init__()
        self.workspace, self.options, self._tab, self._layer = workspace, tab.options, tab, layer
        self.result: InspectorResult = InspectorResult()
        self.key = tab.key
        self.takes_mouse = False  # not while the result is from before an edit
        self.detail: Any = None
        name = tab.key.replace("-", "_")
        self.charts = [
            ChartView(workspace.appearance, f"{name}_chart_{at + 1}" if at else f"{name}_chart", tab.title)
            for at in range(len(tab.charts))
        ]
        self.grid = ChartGrid(self.charts, tab.charts)
        self.facts_view = FactsView(workspace.appearance, f"{name}_numbers", "Numbers")
        self.message = notice(f"{name}_message")
        self.form = Form(workspace, tab.controls, self.opened)
        self._formulas: list[TypesetFormula] = []
        self._pointer: Pointer | None = None
        self._dragged: OpenInspector | None = None  # as it was at the press
        for at, view in enumerate(self.charts):
            view.plot.pressed.connect(partial(self._press, at))
            view.plot.dragged.connect(partial(self._drag, at))
            view.plot.hovered.connect(partial(self._hover, at))
            if tab.click or tab.point:
                KeyPointer(view.plot)
            if tab.chart_tip:
                view.plot.setToolTip(plain_tip(tab.chart_tip))
        workspace.hovered.connect(partial(self._hover, None))

    @property
    def room(self) -> tuple[float, float]:
        return self.charts[0].plot.room if self.charts else (0.0, 0.0)

    def opened(self) -> OpenInspector:
        return OpenInspector(self.workspace, self.options, self.detail, self.choose, self.room)

    def choose(self, **values: Any) -> None:
        if changed := {name for name, value in values.items() if getattr(self.options, name) != value}:
            self.options = with_values(self.options, values)
            self.follow_options(changed)

    def follow_options(self, changed: set[str]) -> None:
        raise NotImplementedError

    def reset_options(self) -> None:
        self.options = self._tab.options

    def show_result(self, result: InspectorResult, formulas: list[TypesetFormula] | None = None) -> None:
        self.result, self._formulas = result, formulas or []
        for at, view in enumerate(self.charts):
            chart = result.charts[at] if at < len(result.charts) else None
            view.setVisible(chart is not None or not at)
            view.show_chart(chart)
            view.plot.setAccessibleName((chart and chart.title) or self._tab.title)
        if result.on_each_canvas:
            self.workspace.annotate_each(self._layer, result.on_each_canvas)
        else:
            self.workspace.annotate(self._layer, result.on_canvas)
        self.highlight()

    def clear_canvas(self) -> None:
        for layer in (self._layer, "pointed"):
            self.workspace.annotate(layer, ())
        for view in self.charts[:1]:
            view.plot.show_marks("pointed", ())

    def hideEvent(self, event: QHideEvent) -> None:
        self._pointer = None
        self.clear_canvas()

    def highlight(self) -> None:
        found = (
            self._tab.point(self.opened(), self._pointer) if self._tab.point and self.takes_mouse else None
        )
        on_chart, on_canvas, facts = found or Highlight()
        self.facts_view.show_items([*self._formulas, *(self.result.facts if facts is None else facts)])
        if self._tab.point is not None:
            self.charts[0].plot.show_marks("pointed", on_chart)
            self.workspace.annotate("pointed", on_canvas)

    def _at(self, chart: int | None, place: Array) -> Pointer:
        return Pointer(
            place, self.workspace.viewport if chart is None else self.charts[chart].plot.shown, chart
        )

    def _hover(self, chart: int | None, place: Array | None) -> None:
        if self.isVisible() and self._tab.point is not None:
            self._pointer = None if place is None else self._at(chart, place)
            if self.takes_mouse:
                self.highlight()

    def _press(self, chart: int, place: Array) -> None:
        if self.workspace.is_drawing:
            self.workspace.drawn_on_chart.emit(self.charts[chart].plot, place, True)
            return
        self._dragged = self.opened() if self.takes_mouse else None
        self._click(chart, place)

    def _drag(self, chart: int, place: Array) -> None:
        if self.workspace.is_drawing:
            self.workspace.drawn_on_chart.emit(self.charts[chart].plot, place, False)
        elif self._tab.drags:
            self._click(chart, place)

    def _click(self, chart: int, place: Array) -> None:
        if self._tab.click is not None and self._dragged is not None:
            with self.workspace.one_undo_step(self._dragged):
                self._tab.click(replace(self._dragged, options=self.options), self._at(chart, place))
