"""The page on which pictures are laid out, its grids of tiles, and their colours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from playground.render.boxes import Box, PixelLayout
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO
from playground.render.marks import Cells, Label, Line, Mark, Tint, rectangles
from playground.render.view import View
from playground.render.viewport import Viewport

MARGIN = 10.0
LINE = 18.0  # the height of a line of text
LETTER = 6.4  # and the width of a small letter
ROOMY = (860.0, 600.0)  # on a larger canvas everything grows, which leaves room for the larger type of a talk
NEUTRAL = (232, 232, 236)
PADDING_GREY = (120, 124, 135, 110)


@dataclass(frozen=True)
class ImageLayout(PixelLayout):
    @classmethod
    def sized(cls, width: float, height: float) -> "ImageLayout":
        return cls(Viewport(View(0, width, 0, height), width, height))

    @cached_property
    def zoom(self) -> float:
        return max(1.0, min(self.viewport.width / ROOMY[0], self.viewport.height / ROOMY[1]))

    @cached_property
    def area(self) -> Box:
        return Box(MARGIN, MARGIN / 2, max(self.width - 2 * MARGIN, 60), max(self.height - 1.5 * MARGIN, 60))

    def text(
        self, x: float, y: float, text: str, tint: Tint = "muted", align: float = 0.0, plate: bool = False
    ) -> Label:
        """In the line whose top is y."""
        return Label(*self.place(x, y + LINE / 2), text, tint, (align, 0.5), plate, small=True)

    def outline(self, boxes: Sequence[Box], tint: Tint = "accent", width: float = 2.5) -> Line:
        edges = np.array([self.view(box) for box in boxes]).reshape(-1, 4)
        return Line(rectangles(*edges.T), tint, width, front=True)

    def remark(self, x: float, y: float, lines: Sequence[str]) -> list[Mark]:
        """Lines on a plate beside the pointer, kept on the page."""
        width, height = LETTER * max(map(len, lines)) + 12, LINE * len(lines)
        left = max(min(x + 14, self.area.right - width), self.area.left)
        top = y + 26 if y + 26 + height < self.area.bottom else max(y - 26 - height, 0)
        return [Label(*self.place(left, top), "\n".join(lines), "ink", (0.0, 0.0), plate=True, small=True)]


@dataclass(frozen=True)
class Tiles:
    """Equal squares in rows. They are drawn as one grid of cells, with clear cells between them."""

    left: float
    top: float
    size: float  # of a tile with its gap
    count: int
    columns: int
    side: int  # a tile's cells

    @property
    def _repeat(self) -> int:
        return math.ceil(12 / self.side)  # so that a gap of one cell is narrow

    @property
    def _cell(self) -> float:
        return self.size / (self.side * self._repeat + self._gap)

    @property
    def _gap(self) -> int:
        return 1 + self.side // 20

    @property
    def box(self) -> Box:
        return Box(
            self.left, self.top, self.columns * self.size, math.ceil(self.count / self.columns) * self.size
        )

    def tile(self, index: int) -> Box:
        (row, column), inner = divmod(index, self.columns), self.size - self._gap * self._cell
        return Box(self.left + column * self.size, self.top + row * self.size, inner, inner)

    def at(self, x: float, y: float) -> tuple[int, int, int] | None:
        """The tile, and the row and column within it."""
        if not self.count or not self.box.holds(x, y):
            return None
        index = int((y - self.top) // self.size) * self.columns + int((x - self.left) // self.size)
        cell = self.tile(index).cell_at(x, y, (self.side, self.side)) if index < self.count else None
        return None if cell is None else (index, *cell)

    def cells(self, page: ImageLayout, rgba: Array) -> Cells:
        """rgba: (count, side, side, 4)."""
        rows, inner = math.ceil(self.count / self.columns), self.side * self._repeat
        span = inner + self._gap
        tiles = np.zeros((rows * self.columns, span, span), np.uint32)
        packed = np.ascontiguousarray(rgba).view(np.uint32)[..., 0]
        tiles[: self.count, :inner, :inner] = packed.repeat(self._repeat, 1).repeat(self._repeat, 2)
        mosaic = tiles.reshape(rows, self.columns, span, span).transpose(0, 2, 1, 3).copy()
        return Cells(mosaic.view(np.uint8).reshape(rows * span, self.columns * span, 4), page.view(self.box))


def _ramp(*stops: tuple[int, int, int]) -> Array:
    levels = np.linspace(0, len(stops) - 1, 255)
    channels = [np.interp(levels, range(len(stops)), channel) for channel in zip(*stops, strict=True)]
    return np.column_stack([*channels, np.full(255, 255)]).round().astype(np.uint8)


_GREYS, _SIGNED = _ramp((0, 0, 0), (255, 255, 255)), _ramp(BELOW_ZERO, NEUTRAL, ABOVE_ZERO)


def greys(values: Array) -> Array:
    """0 is black, and 1 is white."""
    return np.asarray(_GREYS.take((np.fmin(np.fmax(values, 0), 1) * 254 + 0.5).astype(np.intp), axis=0))


def signed(values: Array, largest: Any = None) -> Array:
    """Blue below 0 and orange above it, deepest at `largest`, which is by default the largest size."""
    with np.errstate(all="ignore"):
        shares = values / np.maximum(np.abs(values).max(initial=0) if largest is None else largest, 1e-30)
    return np.asarray(_SIGNED.take((np.fmin(np.fmax(shares, -1), 1) * 127 + 127.5).astype(np.intp), axis=0))
