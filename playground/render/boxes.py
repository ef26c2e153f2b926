"""For canvases that are laid out like a page: boxes in pixels from the top left, and their places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from playground.render.view import View
from playground.render.viewport import Viewport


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
    """Turns the pixels of a layout into the view's coordinates, and back."""

    viewport: Viewport

    @property
    def zoom(self) -> float:
        """The screen's pixels in one of the layout's."""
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
        """For numbers or arrays."""
        return self.viewport.view.left + x * self._unit[0], self.viewport.view.top - y * self._unit[1]

    def at(self, place: Array) -> tuple[float, float]:
        """How far a place is across and down."""
        view = self.viewport.view
        return float(place[0] - view.left) / self._unit[0], float(view.top - place[1]) / self._unit[1]

    def view(self, box: Box) -> View:
        (left, top), (right, bottom) = self.place(box.left, box.top), self.place(box.right, box.bottom)
        return View(float(left), float(right), float(bottom), float(top))
