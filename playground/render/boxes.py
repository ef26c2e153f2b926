"""For canvases that are laid out like a page: boxes in pixels from the top left, and their places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from playground.render.marks import Cells, Label, Line, Tint, box, rectangles
from playground.render.view import View
from playground.render.viewport import Viewport

LETTER_WIDTH = 6.4  # the mean in a small Label, in pixels, for layouts that are made before text is measured


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def contains(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def moved(self, across: float, down: float) -> "Box":
        return Box(self.left + across, self.top + down, self.width, self.height)

    def moved_into(self, frame: "Box") -> "Box":
        left = max(min(self.left, frame.right - self.width), frame.left)
        return self._replace(left=left, top=max(min(self.top, frame.bottom - self.height), frame.top))

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)

    def grown(self, across: float, down: float) -> "Box":
        """By this much on each side."""
        return self.inset(-across, -down, -across, -down)

    def cell_at(self, x: float, y: float, shape: Sequence[int]) -> tuple[int, int] | None:
        if not self.holds(x, y):
            return None
        row, column = (y - self.top) / self.height * shape[0], (x - self.left) / self.width * shape[1]
        return min(int(row), shape[0] - 1), min(int(column), shape[1] - 1)

    def cells(self, shape: Sequence[int], row: int, column: int, rows: int = 1, columns: int = 1) -> "Box":
        """A block of its cells, without any that lie outside."""
        down, across = self.height / shape[0], self.width / shape[1]
        top, left = max(row, 0), max(column, 0)
        rows, columns = min(row + rows, shape[0]) - top, min(column + columns, shape[1]) - left
        return Box(self.left + left * across, self.top + top * down, columns * across, rows * down)


@dataclass(frozen=True)
class PixelLayout:
    """Converts between a layout's pixels and the view's coordinates, and makes marks at given pixels."""

    viewport: Viewport

    @classmethod
    def sized(cls, width: float, height: float) -> Self:
        """A layout for a chart of this many pixels."""
        return cls(Viewport(View(0, width, 0, height), width, height))

    @property
    def zoom(self) -> float:
        """How many pixels of the screen make one pixel of the layout."""
        return self.viewport.scale

    @cached_property
    def width(self) -> float:
        return self.viewport.width / self.zoom

    @cached_property
    def height(self) -> float:
        return self.viewport.height / self.zoom

    @cached_property
    def _unit(self) -> tuple[float, float]:
        return self.viewport.view.width / self.width, self.viewport.view.height / self.height

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        """A pixel's place in the view's coordinates. x and y are numbers or arrays."""
        return self.viewport.view.left + x * self._unit[0], self.viewport.view.top - y * self._unit[1]

    def places(self, pixels: Any) -> Array:
        """(…, 2) pixels → (…, 2) in the view's coordinates."""
        xy = np.asarray(pixels, dtype=float)
        return np.stack(self.place(xy[..., 0], xy[..., 1]), axis=-1)

    def at(self, place: Array) -> tuple[float, float]:
        """The pixel at a place in the view's coordinates."""
        view = self.viewport.view
        return float(place[0] - view.left) / self._unit[0], float(view.top - place[1]) / self._unit[1]

    def view(self, area: Box) -> View:
        (left, top), (right, bottom) = self.place(area.left, area.top), self.place(area.right, area.bottom)
        return View(float(left), float(right), float(bottom), float(top))

    def label(self, x: float, y: float, text: str, tint: Tint = "muted", align: float = 0.0) -> Label:
        """Small text, centred on y. `align` is 0 if the text begins at x, and 1 if it ends there."""
        across, up = self.places((x, y)).tolist()
        return Label(across, up, text, tint, (align, 0.5), small=True)

    def tip(self, area: Box, text: str) -> Label:
        """Text on a background, below or above the area that it explains."""
        is_low = area.top > 0.6 * self.height
        y = area.top - 4 if is_low else area.bottom + 4
        across, up = self.places((area.left + area.width / 2, y)).tolist()
        return Label(across, up, text, anchor=(0.5, float(is_low)), plate=True)

    def outline(self, areas: Box | Sequence[Box], tint: Tint = "accent", width: float = 2.5) -> Line:
        if isinstance(areas, Box):
            return Line(box(self.view(areas)), tint, width, front=True)
        edges = np.array([self.view(area) for area in areas]).reshape(-1, 4)
        return Line(rectangles(*edges.T), tint, width, front=True)

    def texts(self, area: Box, texts: Sequence[Sequence[str]], tint: Tint | None = None) -> Cells:
        """Rows of texts in a transparent grid, each sized to fit its cell."""
        clear = np.zeros((len(texts), max(map(len, texts), default=0), 4), np.uint8)
        return Cells(clear, self.view(area), texts=texts, tint=tint)
