"""The few calls that a back end provides. Places are in pixels from the top left."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple, Protocol

from algorithms.core.arrays import Array
from playground.render.boxes import Box
from playground.render.theme import Colour, Font

Across = Literal["left", "centre", "right"]
Down = Literal["top", "middle"]


class Stroke(NamedTuple):
    colour: Colour
    width: float = 1.0
    dashes: tuple[float, ...] = ()  # the lengths of dashes and gaps, as multiples of the width
    cap: Literal["square", "flat", "round"] = "square"
    crisp: bool = False  # without antialiasing


class Symbol(NamedTuple):
    """How one dot looks."""

    corners: tuple[tuple[float, float], ...]  # of a shape about one unit across. A disc has none.
    size: float
    fill: Colour
    edge: Stroke


class TextStyle(NamedTuple):
    font: Font
    colour: Colour
    across: Across = "left"
    down: Down = "middle"
    wraps: bool = False
    overflows: bool = False  # it is drawn in full, even where it is larger than its box


class TextMeasurer(Protocol):
    def text_width(self, text: str, font: Font) -> float: ...

    def text_size(self, text: str, font: Font, wrap_at: float = ...) -> tuple[float, float]:
        """The width and height of text that may have several lines."""


class Surface(TextMeasurer, Protocol):
    def lines(self, xy: Array, stroke: Stroke) -> None:
        """A line through the rows of `xy`. A row that is not finite breaks it."""

    def segments(self, ends: Array, stroke: Stroke) -> None:
        """A separate line for each row of x₁, y₁, x₂, y₂."""

    def polygons(self, xy: Array, fill: Colour) -> None:
        """Rows of NaN separate the polygons. One that lies inside another is a hole."""

    def rectangle(
        self, box: Box, fill: Sequence[Colour], edge: Stroke | None = None, radius: float = 0
    ) -> None:
        """Several colours in `fill` are a gradient from left to right."""

    def symbols(self, xy: Array, symbol: Symbol) -> None: ...

    def image(self, box: Box, rgba: Array, smooth: bool) -> None:
        """`rgba` is (rows, columns, 4) bytes, with the top row first."""

    def text(self, box: Box, text: str, style: TextStyle) -> None:
        """The text is plain text, and never markup."""

    def clipped(self, box: Box) -> AbstractContextManager[None]: ...

    def rotated(self, x: float, y: float, degrees: float) -> AbstractContextManager[None]:
        """Anticlockwise about this place."""
