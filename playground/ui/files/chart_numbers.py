"""The numbers in charts, as a CSV file with one row for each."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from playground.files.tables import csv_text
from playground.render.facts import Fact
from playground.render.marks import Area, Arrows, Cells, Chart, Dots, Label, Line, Mark, Ticks

HEADER = ("chart", "series", "x axis", "x", "y axis", "y", "value")
NUMBER = re.compile(r"[-−]?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?(e[-−+]?\d+)?", re.ASCII)
Cell = str | float | None


def charts_csv(charts: Sequence[Chart], facts: Sequence[Fact] = ()) -> str:
    rows: list[Sequence[Cell]] = [
        (chart.title, series, chart.x_label, x, chart.y_label, y, value)
        for chart in charts
        for series, x, y, value in _given_numbers(chart) or _drawn_numbers(chart)
    ]
    for fact in facts:
        for row, texts in enumerate(fact.rows, 1):
            for column, text in enumerate(texts, 1):
                x, y = (column, row) if len(fact.rows) * len(texts) > 1 else (None, None)
                rows.append(("", fact.name, "column" if x else "", x, "row" if y else "", y, _number(text)))
    return csv_text(HEADER, rows, read_back=False)


def _given_numbers(chart: Chart) -> list[list[Cell]]:
    rows = chart.numbers() if callable(chart.numbers) else chart.numbers
    return [[_given(value) for value in row] for row in rows]


def _given(value: Any) -> Any:
    """A value that could not be computed is an empty cell."""
    return _number(value) if isinstance(value, str) else None if value is None or np.isnan(value) else value


def _number(text: str) -> Cell:
    """Parse a number only if it is written as the program writes numbers.

    So the layer sizes "8,16" and the class "007" stay text.
    """
    if not NUMBER.fullmatch(text):
        return text
    value = float(text.replace("−", "-").replace(",", ""))
    return text if not np.isfinite(value) else int(value) if value % 1 == 0 and abs(value) < 1e15 else value


def _reader(ticks: Ticks) -> Callable[[float], Cell]:
    """Return a function that converts an axis position to a number, a power of ten or a tick's label."""
    labels = {place: _number(text) for place, text in ticks or ()}
    if all(not isinstance(label, str) for label in labels.values()):
        places, values = np.array(list(labels)), np.array(list(labels.values()), dtype=float)
        if np.allclose(places, values, rtol=0.01):
            return float
        if len(places) > 1 and np.ptp(shifts := values - places) < 1e-9:
            return lambda place: place + float(shifts[0])
        if (values > 0).all() and np.ptp(shifts := np.log10(values) - places) < 0.01:
            return lambda place: float(f"{10 ** min(place + round(shifts[0]), 300):.14g}")
    return lambda place: labels.get(round(place, 9), place)


def _drawn_numbers(chart: Chart) -> Iterator[tuple[str, Cell, Cell, Cell]]:
    across, up = _reader(chart.x_ticks), _reader(chart.y_ticks)
    for at, mark in enumerate(chart.marks, 1):
        kind = type(mark).__name__.lower()
        series = kind if isinstance(mark, Label) else mark.name or f"{kind} {at}"
        if chart.bare:
            yield from ((series, *row) for row in _in_a_diagram(mark))
            continue
        for x, y, value in _places(mark):
            if np.isfinite([x, y]).all():
                yield series, across(float(x)), up(float(y)), value


def _in_a_diagram(mark: Mark) -> Iterator[tuple[Cell, Cell, Cell]]:
    """Yield a diagram's texts and cell values.

    Positions in a diagram mean nothing, so cells are identified by column and row.
    """
    if isinstance(mark, Label):
        yield None, None, _number(mark.text)
    elif isinstance(mark, Cells):
        yield from ((column + 1, row + 1, value) for row, column, value in _filled(mark))


def _filled(cells: Cells) -> Iterator[tuple[int, int, Cell]]:
    values = cells.numbers if cells.texts is None else cells.texts
    for row, line in enumerate(() if values is None else values):
        for column, value in enumerate(line):
            if value if isinstance(value, str) else not np.isnan(value):
                yield row, column, value


def _places(mark: Mark) -> Iterator[tuple[Any, Any, Cell]]:
    if isinstance(mark, Label):
        yield mark.x, mark.y, _number(mark.text)
    elif isinstance(mark, Cells):
        (rows, columns, _), view = mark.rgba.shape, mark.view
        for row, column, value in _filled(mark):
            x = view.left + (column + 0.5) * view.width / columns
            yield x, view.top - (row + 0.5) * view.height / rows, value
    elif isinstance(mark, Line | Dots | Area | Arrows):
        xy = np.hstack([mark.starts, mark.ends]).reshape(-1, 2) if isinstance(mark, Arrows) else mark.xy
        yield from ((x, y, None) for x, y in (_bar_tops(xy) if isinstance(mark, Area) else xy).tolist())


def _bar_tops(xy: Array) -> Array:
    """For upright bars on one baseline, return the middle of each top.

    For any other area, return its corners.
    """
    if not len(xy) or len(xy) % 6 or not np.isnan(xy[5::6]).all() or np.ptp(xy[::6, 1]):
        return xy
    return np.asarray((xy[2::6] + xy[3::6]) / 2)
