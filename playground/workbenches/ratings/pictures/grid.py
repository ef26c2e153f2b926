"""Where the matrix lies on a canvas: which part is in view, and where its names and scroll bars are."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.data import Side
from playground.render.boxes import LETTER_WIDTH, PixelLayout
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.workbenches.ratings.scene import RatingsScene

# Sizes in pixels, before scaling.
BAR = 12
# Of a cell: the smallest, the usual one when scrolling, and the largest.
HEIGHTS, WIDTHS = (12, 21, 72), (13, 33, 116)
SLANT = 50  # degrees, of the names above narrow columns
_RISE, _RUN = np.sin(np.radians(SLANT)), np.cos(np.radians(SLANT))


class Lines(NamedTuple):
    """The rows or the columns. Lengths run from the canvas's top, or from its left."""

    start: float
    size: float  # the height of a row, or the width of a column
    first: int
    shown: Array  # the users or items in view
    total: int

    @classmethod
    def fitted(cls, order: Array, first: int, start: float, room: float, sizes: tuple[int, ...]) -> "Lines":
        (least, usual, most), total, room = sizes, len(order), max(room, 1.0)
        count = total if total * least <= room else min(max(int(room // usual), 1), total)
        first = min(first, total - count)
        return cls(start, min(room / max(count, 1), most), first, order[first : first + count], total)

    @property
    def end(self) -> float:
        return self.start + self.size * len(self.shown)

    @property
    def scrolls(self) -> bool:
        return len(self.shown) < self.total

    @property
    def middles(self) -> Array:
        return self.start + self.size * (np.arange(len(self.shown)) + 0.5)

    @property
    def thumb(self) -> tuple[float, float]:
        """Where the scroll bar's handle begins and ends."""
        track = self.end - self.start
        length = min(max(track * len(self.shown) / self.total, 24), track)
        begin = self.start + (track - length) * self.first / (self.total - len(self.shown))
        return begin, begin + length

    def at(self, length: float) -> int | None:
        return (
            int(self.shown[int((length - self.start) // self.size)])
            if self.start <= length < self.end - 1e-6
            else None
        )

    def span(self, which: int) -> tuple[float, float] | None:
        """Where this user or item begins and ends, if it is in view."""
        found = np.flatnonzero(self.shown == which)
        return (
            (self.start + self.size * found[0], self.start + self.size * (found[0] + 1))
            if len(found)
            else None
        )

    def first_for(self, length: float) -> int:
        """The first row or column in view when the middle of the scroll bar's handle is at this pixel."""
        half = (self.thumb[1] - self.thumb[0]) / 2
        share = (length - self.start - half) / max(self.end - self.start - 2 * half, 1)
        return round(min(max(share, 0), 1) * (self.total - len(self.shown)))


class Target(NamedTuple):
    """What is under the pointer. A cell has a user and an item, a name has one, and a scroll bar neither."""

    user: int | None = None
    item: int | None = None
    bar: Side | None = None


@dataclass(frozen=True)
class Grid(PixelLayout):
    rows: Lines
    columns: Lines
    user_letters: int  # how many letters of a name fit
    item_letters: int
    slanted: bool

    @classmethod
    def of(cls, scene: RatingsScene, viewport: Viewport) -> "Grid":
        width, height = viewport.width / viewport.scale, viewport.height / viewport.scale
        users, items = scene.in_order("user"), scene.in_order("item")
        user_letters = min(_longest(scene.matrix.users), int(min(0.2 * width, 130) / LETTER_WIDTH))
        left, item_letters = 20 + LETTER_WIDTH * user_letters, _longest(scene.matrix.items)
        columns = Lines.fitted(items, scene.corner[1], left, width - left - BAR, WIDTHS)
        top, slanted = 24.0, LETTER_WIDTH * item_letters + 6 > columns.size
        if slanted:
            item_letters = max(min(item_letters, int(min(0.2 * height, 110) / (LETTER_WIDTH * _RISE))), 3)
            top, overhang = (
                16 + 1.06 * LETTER_WIDTH * item_letters * _RISE,
                LETTER_WIDTH * item_letters * _RUN - 8,
            )
            columns = Lines.fitted(items, scene.corner[1], left, width - left - max(overhang, BAR), WIDTHS)
        rows = Lines.fitted(
            users, scene.corner[0], top, height - top - (BAR if columns.scrolls else 3), HEIGHTS
        )
        return cls(viewport, rows, columns, max(user_letters, 3), item_letters, slanted)

    def x(self, across: float | Array) -> Array:
        return np.asarray(self.place(across, 0)[0])

    def y(self, down: float | Array) -> Array:
        return np.asarray(self.place(0, down)[1])

    def between(self, across: tuple[float, float], down: tuple[float, float]) -> View:
        return View(
            float(self.x(across[0])), float(self.x(across[1])), float(self.y(down[1])), float(self.y(down[0]))
        )

    @property
    def area(self) -> View:
        return self.between((self.columns.start, self.columns.end), (self.rows.start, self.rows.end))

    def cell(self, user: int, item: int) -> View | None:
        down, across = self.rows.span(user), self.columns.span(item)
        return self.between(across, down) if across and down else None

    def target(self, place: Array) -> Target:
        (across, down), rows, columns = self.at(place), self.rows, self.columns
        if across >= columns.end and down >= rows.start:
            return Target(bar="user" if rows.scrolls and across < columns.end + 2 * BAR else None)
        if down >= rows.end:
            return Target(bar="item" if columns.scrolls else None)
        if down < rows.start and self.slanted:
            across -= max(rows.start - down - 6, 0) * _RUN / _RISE
        return Target(rows.at(down), columns.at(across))


def _longest(names: tuple[str, ...]) -> int:
    """The longest of a sample of all names, not only those in view, so scrolling does not move the matrix."""
    return max(map(len, (*names[:: 1 + len(names) // 200], *names[-5:])), default=0)


def scrolled(scene: RatingsScene, viewport: Viewport, rows: int, columns: int) -> RatingsScene:
    grid = Grid.of(scene, viewport)
    row, column = (
        min(max(lines.first + shift, 0), lines.total - len(lines.shown))
        for lines, shift in ((grid.rows, rows), (grid.columns, columns))
    )
    return replace(scene, corner=(row, column))


def with_chosen_in_view(scene: RatingsScene, viewport: Viewport) -> RatingsScene:
    grid = Grid.of(scene, viewport)

    def shift(side: Side, lines: Lines) -> int:
        at = int(np.argmax(scene.in_order(side) == scene.chosen_of(side))) - lines.first if lines.total else 0
        return at if at < 0 else max(at - max(len(lines.shown) - 1, 0), 0)

    return scrolled(scene, viewport, shift("user", grid.rows), shift("item", grid.columns))
