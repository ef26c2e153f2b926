"""What a picture is made of. Places are in data coordinates, and sizes in pixels before scaling."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array
from playground.scene.scene import View

Rgb = tuple[int, int, int]
# A token of the theme ("ink", "muted", "faint", "accent", "warning", "plot"), a class's index, or a colour.
Tint = str | int | Rgb


@dataclass(frozen=True, eq=False)
class Line:
    xy: Array  # (m, 2); a row of NaN breaks the line
    tint: Tint = "ink"
    width: float = 2.0
    dashed: bool = False
    opacity: float = 1.0
    name: str = ""  # shown in a chart's legend
    front: bool = False  # over the points


@dataclass(frozen=True, eq=False)
class Dots:
    xy: Array
    tint: Tint = "ink"
    size: float = 9.0
    shape: int | Literal["ring", "cross"] = 0  # a class's index gives its shape; 0 is a disc
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Area:
    xy: Array  # a polygon; rows of NaN separate several
    tint: Tint = "accent"
    opacity: float = 0.15


@dataclass(frozen=True, eq=False)
class Shade:
    rgba: Array  # (rows, columns, 4) bytes, the bottom row first
    view: View
    covers: bool = False  # it hides the shades and lines of earlier layers


@dataclass(frozen=True, eq=False)
class Label:
    x: float
    y: float
    text: str  # plain text, never markup
    tint: Tint = "ink"
    anchor: tuple[float, float] = (0.5, 0.5)  # the place within the text's box, from its top left
    plate: bool = False  # on a background, to be legible over anything
    small: bool = False


Mark = Line | Dots | Area | Shade | Label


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


def extent(marks: tuple[Mark, ...]) -> View:
    """A view that holds every line, dot and area."""
    places = np.vstack([BREAK, *(mark.xy for mark in marks if isinstance(mark, Line | Dots | Area))])
    return View.around(places[(np.abs(places) < 1e150).all(axis=1)], padding=0.05)
