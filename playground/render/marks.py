"""The marks that make up a picture.

Positions are in data coordinates, and sizes in pixels before scaling. A mark's `name` is its entry in the
legend of the canvas or of its chart.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from playground.render.view import View

Rgb = tuple[int, int, int]
# The name of a theme colour ("ink", "muted", "faint", "accent", "warning", "plot"), a class's index, or RGB.
Tint = str | int | Rgb
# A class's index gives its shape, and 0 is a disc. A spotlight dims all that lies outside it.
Shape = int | Literal["ring", "cross", "spotlight"]


@dataclass(frozen=True, eq=False)
class Line:
    xy: Array  # (m, 2); a row of NaN breaks the line
    tint: Tint = "ink"
    width: float = 2.0
    dashed: bool = False
    opacity: float = 1.0
    name: str = ""
    front: bool = False  # over the points
    dashes: tuple[float, ...] = ()  # lengths of dashes and gaps, in widths; for the print style


@dataclass(frozen=True, eq=False)
class Dots:
    xy: Array
    tint: Tint = "ink"
    size: float = 9.0
    shape: int | Shape = 0
    hollow: bool = False
    name: str = ""


@dataclass(frozen=True, eq=False)
class Area:
    xy: Array  # a polygon; rows of NaN separate several
    tint: Tint = "accent"
    opacity: float = 0.15
    name: str = ""


@dataclass(frozen=True, eq=False)
class Shade:
    rgba: Array  # (rows, columns, 4) bytes, the bottom row first
    view: View
    covers: bool = False  # it hides the shades and lines of earlier layers
    name: str = ""
    front: bool = False  # over the points
    ramp: tuple[tuple[int, ...], ...] = ()  # RGBA for the legend; by default its palest and deepest colours


@dataclass(frozen=True, eq=False)
class Label:
    x: float
    y: float
    text: str  # plain text, never markup
    tint: Tint = "ink"
    anchor: tuple[float, float] = (0.5, 0.5)  # the place within the text's box, from its top left
    plate: bool = False  # on a background, to be legible over anything
    small: bool = False
    angle: float = 0.0  # degrees anticlockwise, about its anchor


@dataclass(frozen=True, eq=False)
class Cells:
    """A grid of crisp cells that fills `view`. Numbers or texts are sized to the cells, if they fit."""

    rgba: Array  # (rows, columns, 4) bytes, the top row first; clear cells show what lies under them
    view: View
    numbers: Array | None = None  # (rows, columns); NaN is left blank
    texts: Sequence[Sequence[str]] | None = None  # in place of numbers; plain text, never markup
    digits: int = 2  # significant ones
    ruled: bool = False  # with lines between the cells
    tint: Tint | None = None  # of the text; by default whatever stands out against its cell
    name: str = ""


@dataclass(frozen=True, eq=False)
class Arrows:
    starts: Array  # (m, 2)
    ends: Array
    tint: Tint = "ink"
    width: float = 1.6
    opacity: float = 1.0
    name: str = ""


Mark = Line | Dots | Area | Shade | Label | Cells | Arrows
NumberRow = tuple[str, Any, Any, Any]
Ticks = tuple[tuple[float, str], ...] | None  # None gives round numbers


class Axes(NamedTuple):
    """How a canvas is framed."""

    titles: tuple[str, str] = ("", "")
    ticks: tuple[Ticks, Ticks] = (None, None)
    bare: bool = False  # a diagram, without axes
    zooms: bool = True  # whether the user may zoom and pan


class LegendEntry(NamedTuple):
    name: str
    tint: Tint
    shape: int | Shape = 0
    hollow: bool = False
    kind: Literal["dot", "line", "dashed", "arrow", "area", "shade"] = "dot"
    dashes: tuple[float, ...] = ()
    ramp: tuple[tuple[int, ...], ...] = ()  # two or more of a shade's colours, as RGB or RGBA
    marker: int | None = None  # the shape that is drawn on a line


@dataclass(frozen=True, eq=False)
class Chart:
    """A small plot with its own axes."""

    title: str
    marks: tuple[Mark, ...]
    x_label: str = ""
    y_label: str = ""
    view: View | None = None  # by default, around the marks
    x_ticks: tuple[tuple[float, str], ...] | None = None  # by default, round numbers
    y_ticks: tuple[tuple[float, str], ...] | None = None
    equal_scales: bool = False
    bare: bool = False  # a diagram, without axes
    # The data for CSV export, if the marks do not show it: rows of series, x, y and value, or a function that
    # returns them.
    numbers: Sequence[NumberRow] | Callable[[], Sequence[NumberRow]] = ()
    x_is_step: bool = False  # the horizontal axis is the run's timeline


BREAK = np.full((1, 2), np.nan)


def curve(xs: Any, ys: Any) -> Array:
    return np.column_stack([xs, ys]).astype(float)


def joined(paths: Any) -> Array:
    """Paths of equal length, (count, m, 2), as one line with breaks."""
    paths = np.asarray(paths, dtype=float)
    if not len(paths):
        return np.zeros((0, 2))
    return np.concatenate([paths, np.full((len(paths), 1, 2), np.nan)], axis=1).reshape(-1, 2)


def segments(starts: Array, ends: Array) -> Array:
    return joined(np.stack([starts, ends], axis=1))


def box(view: View) -> Array:
    left, right, bottom, top = view
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]], dtype=float)


def rectangles(left: Any, right: Any, bottom: Any, top: Any) -> Array:
    """The outlines of bars or boxes, for an Area or a Line. Each edge is one number, or one for each."""
    left, right, bottom, top = np.broadcast_arrays(*np.atleast_1d(left, right, bottom, top))
    corners = [[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]]
    return joined(np.moveaxis(np.array(corners), -1, 0))


def extent(marks: tuple[Mark, ...]) -> View:
    """A view that holds every line, dot, area and grid of cells."""
    outlines = [box(mark.view) for mark in marks if isinstance(mark, Cells)]
    places = np.vstack([BREAK, *outlines, *(m.xy for m in marks if isinstance(m, Line | Dots | Area))])
    return View.around(places[(np.abs(places) < 1e150).all(axis=1)], padding=0.05, flat=1e-7)
