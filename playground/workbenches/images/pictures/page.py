"""The page on which pictures are laid out, and its grids of tiles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from playground.render.boxes import LETTER_WIDTH, Box, PixelLayout
from playground.render.marks import Cells, Label, Mark, Tint

MARGIN = 10.0
LINE = 18.0  # the height of a line of text
# On a canvas larger than this, everything is scaled up. That leaves room for presenter mode's larger text.
ROOMY = (860.0, 600.0)
PADDING_GREY = (120, 124, 135, 110)


@dataclass(frozen=True)
class ImageLayout(PixelLayout):
    @cached_property
    def zoom(self) -> float:
        return max(1.0, min(self.viewport.width / ROOMY[0], self.viewport.height / ROOMY[1]))

    @cached_property
    def area(self) -> Box:
        return Box(MARGIN, MARGIN / 2, max(self.width - 2 * MARGIN, 60), max(self.height - 1.5 * MARGIN, 60))

    def text(self, x: float, y: float, text: str, tint: Tint = "muted", align: float = 0.0) -> Label:
        """Small text in the line whose top is y."""
        return self.label(x, y + LINE / 2, text, tint, align)

    def remark(self, x: float, y: float, lines: Sequence[str]) -> list[Mark]:
        """Lines of text on a background beside the pointer, kept inside the page."""
        width, height = LETTER_WIDTH * max(map(len, lines)) + 12, LINE * len(lines)
        left = max(min(x + 14, self.area.right - width), self.area.left)
        top = y + 26 if y + 26 + height < self.area.bottom else max(y - 26 - height, 0)
        return [Label(*self.place(left, top), "\n".join(lines), "ink", (0.0, 0.0), plate=True, small=True)]


@dataclass(frozen=True)
class Tiles:
    """Equal squares in rows. They are drawn as one grid of cells, with transparent cells between them."""

    left: float
    top: float
    size: float  # of a tile with its gap
    count: int
    columns: int
    side: int  # the number of cells along a tile's side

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
