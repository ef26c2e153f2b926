"""What makes a picture readable without colour, or without sight."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Array
from playground.render.legend import legend_entries
from playground.render.marks import Chart, Dots, LegendEntry, Line
from playground.wording import number_text

MARKERS = 4  # on each curve


def _curves(chart: Chart) -> dict[str, Line]:
    """The chart's named curves. A line that has gaps or is closed is part of a diagram, such as a contour."""
    lines = (mark for mark in chart.marks if isinstance(mark, Line) and mark.name and len(mark.xy) > 1)
    return {} if chart.bare else {line.name: line for line in lines if _is_curve(line.xy)}


def _is_curve(xy: Array) -> bool:
    return not np.isnan(xy[:, 0]).any() and abs(xy[0, 0] - xy[-1, 0]) > 1e-9 * abs(xy[0, 0])


def marked_legend(chart: Chart) -> tuple[list[LegendEntry], list[Dots]]:
    """The legend, and markers that give each solid curve a shape of its own if there are several.

    Dashes would do the same, but a long dashed curve is slow to paint.
    """
    entries = legend_entries(chart.marks)
    solid = [line for line in _curves(chart).values() if not (line.dashed or line.dashes)]
    if len(solid) < 2:
        return entries, []
    markers = []
    for shape, line in enumerate(solid):
        # The markers of different curves alternate, since curves often overlap.
        shares = (np.arange(MARKERS) + (shape + 1) / (len(solid) + 1)) / MARKERS
        rows, xs = (shares * len(line.xy)).astype(int), line.xy[:, 0]
        if chart.x_is_step:  # early steps are sampled more densely, so equal shares of the rows would crowd
            rows = np.searchsorted(xs, xs[0] + shares * (xs[-1] - xs[0])).clip(max=len(xs) - 1)
        places = line.xy[rows]
        markers.append(Dots(places[np.isfinite(places).all(axis=1)], line.tint, 7.5, shape))
    shapes = {line.name: shape for shape, line in enumerate(solid)}
    return [each._replace(marker=shapes.get(each.name)) for each in entries], markers


def shown_sentence(entries: Sequence[LegendEntry]) -> str:
    return f" It shows: {', '.join(entry.name for entry in entries)}." if entries else ""


def chart_sentence(chart: Chart, entries: Sequence[LegendEntry]) -> str:
    """Describe a chart for a screen reader: its title, its axes, its legend, and where its curves end."""
    text = f"{'A diagram' if chart.bare else 'A chart'}{f': {chart.title}' if chart.title else ''}."
    axes = (("horizontal", chart.x_label), ("vertical", chart.y_label))
    text += "".join(f" The {axis} axis is {title}." for axis, title in axes if title)
    text += shown_sentence(entries)
    lines = (mark for mark in chart.marks if isinstance(mark, Line) and len(mark.xy) > 1)
    # With ticks of its own, such as those of a logarithmic scale, a chart's heights are not its values.
    for line in lines if chart.x_is_step and chart.y_ticks is None else ():
        first, last = line.xy[[0, -1], 1]
        if not line.dashed and np.isfinite(first + last):
            name = f"The curve {line.name}".strip()
            text += f" {name} goes from {number_text(first, 3)} to {number_text(last, 3)}."
    return text
