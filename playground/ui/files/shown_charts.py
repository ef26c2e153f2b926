"""The charts and numbers that a part of the window shows now, for an export."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from playground.render.facts import Fact
from playground.render.figure import Panel, Sidebar
from playground.ui.panels.facts_view import FactsView
from playground.ui.plots.chart_view import ChartView


def shown_in(part: QWidget | None) -> Sidebar:
    """Collect a widget's charts and numbers.

    An out-of-date study gives none, because they would not match the figure's caption.
    """
    if part is None or any(getattr(each, "is_stale", False) for each in _with_parents(part)):
        return Sidebar()
    views = [part] if isinstance(part, ChartView) else part.findChildren(ChartView)
    panels = [
        Panel(view.chart, view.plot.width() / view.plot.height() if view.chart.bare else None)
        for view in views
        if view.chart is not None and view.isVisibleTo(part.parentWidget() or part)
    ]
    items = (
        item
        for facts_view in part.findChildren(FactsView)
        if facts_view.isVisibleTo(part)
        for item in facts_view.items
    )
    return Sidebar.of(panels, [item for item in items if isinstance(item, Fact)])


def _with_parents(part: QObject | None) -> list[QObject]:
    return [] if part is None else [part, *_with_parents(part.parent())]
