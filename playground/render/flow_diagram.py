"""Boxes joined by arrows, with values that flow forwards and derivatives that flow backwards."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from playground.render.boxes import PixelLayout
from playground.render.marks import BREAK, Area, Arrows, Label, Line, Mark, Tint, curve, rectangles
from playground.render.viewport import Viewport
from playground.wording import shortened

VALUE_TINT: Tint = "accent"
DERIVATIVE_TINT: Tint = "warning"
LEAST_WIDTH, LEAST_HEIGHT = 62, 44  # of a box, in pixels. A diagram that needs more room scrolls.
MOST_WIDTH, MOST_HEIGHT = 150, 66
GAP_ACROSS, GAP_DOWN = 18, 16
NAMED_WIDTH = 112  # a box this wide has room for its derivative's name
LETTER_WIDTH = 6.0  # of small type, roughly


class FlowBox(NamedTuple):
    title: str
    value: str  # "" while it is not known
    derivative_name: str  # such as "∂f/∂x =". It is left out of a narrow box
    derivative: str
    inputs: tuple[int, ...]  # the indices of earlier boxes


class Focus(NamedTuple):
    """The box that is being worked out: from its inputs, or backwards from the boxes that use it."""

    box: int
    backwards: bool = False


class FlowDiagram:
    """It runs from left to right, or from top to bottom if that fits better. The last box is the result."""

    def __init__(self, boxes: Sequence[FlowBox], focus: Focus | None, viewport: Viewport) -> None:
        self.boxes, self.focus, self._page = boxes, focus, PixelLayout(viewport)
        self._level, self._rows = _levels(boxes)
        counts = np.array([len(self._rows), max(map(len, self._rows))])
        room = np.array([self._page.width, self._page.height]) - 8
        gaps = np.array([GAP_ACROSS, GAP_DOWN])
        least = gaps + np.array([LEAST_WIDTH, LEAST_HEIGHT])
        self._axis = int((room / counts[::-1] / least).min() > (room / counts / least).min())
        counts = counts[::-1] if self._axis else counts
        self._pitch = np.clip(room / counts, least, [MOST_WIDTH + 70, MOST_HEIGHT + 60])
        self._size = np.minimum(self._pitch - gaps, [MOST_WIDTH, MOST_HEIGHT])
        self._centre = room / 2 + 4
        self._spare = np.maximum(self._pitch * counts - room, 0) / 2
        followed = focus.box if focus else 0
        away = self._place(followed, self._level[followed]) - self._centre
        self._centre = self._centre - np.clip(away, -self._spare, self._spare)

    def marks(self) -> list[Mark]:
        edges = dict.fromkeys((source, at) for at, box in enumerate(self.boxes) for source in box.inputs)
        routes = {edge: self._route(*edge) for edge in edges}
        focus, active = self.focus, []
        if focus is not None:
            active = [routes.pop(edge) for edge in edges if edge[0 if focus.backwards else 1] == focus.box]
        marks = self._arrows(list(routes.values()), "muted", 1.2)
        centres = np.array([self._place(at, level) for at, level in enumerate(self._level)])
        outlines = self._outlines(centres)
        marks += [Area(outlines, "muted", 0.08), Line(outlines, "muted", 1)]
        if focus is not None:
            tint = DERIVATIVE_TINT if focus.backwards else VALUE_TINT
            outline = self._outlines(centres[[focus.box]])
            marks += self._arrows([route[::-1] if focus.backwards else route for route in active], tint, 2.4)
            marks += [Area(outline, tint, 0.1), Line(outline, tint, 2.4)]
        is_seen = (centres > -self._size) & (centres - self._size < (self._page.width, self._page.height))
        for at in np.flatnonzero(is_seen.all(axis=1)).tolist():
            marks += self._texts(self.boxes[at], *centres[at])
        return marks

    def box_at(self, place: Array) -> int | None:
        for at, level in enumerate(self._level):
            if (np.abs(self._place(at, level) - self._page.at(place)) <= self._size / 2).all():
                return at
        return None

    def _place(self, box: int, level: int) -> Array:
        row = self._rows[level]
        steps = [level - (len(self._rows) - 1) / 2, row.index(box) - (len(row) - 1) / 2]
        return np.asarray(self._centre + self._pitch * (steps[::-1] if self._axis else steps))

    def _route(self, source: int, target: int) -> Array:
        """It passes straight through an empty place in each level between, and so crosses no box."""
        half = self._size / 2 * np.eye(2)[self._axis]
        places = [self._place(source, level) for level in range(self._level[source], self._level[target])]
        places.append(self._place(target, self._level[target]))
        return np.array([end for first, second in pairwise(places) for end in (first + half, second - half)])

    def _in_view(self, pixels: Array) -> Array:
        return curve(*self._page.place(*pixels.T))

    def _outlines(self, centres: Array) -> Array:
        (left, top), (right, bottom) = (centres - self._size / 2).T, (centres + self._size / 2).T
        return self._in_view(rectangles(left, right, bottom, top))

    def _arrows(self, routes: list[Array], tint: Tint, width: float) -> list[Mark]:
        if not routes:
            return []
        shafts = np.vstack([part for route in routes for part in (route[:-1], BREAK)])
        starts, ends = (self._in_view(np.array([route[at] for route in routes])) for at in (-2, -1))
        return [Line(self._in_view(shafts), tint, width), Arrows(starts, ends, tint, width)]

    def _texts(self, box: FlowBox, x: float, y: float) -> list[Label]:
        width, height = self._size
        small = bool(width < 145 or height < 56)
        letters = int(width / (LETTER_WIDTH if small else LETTER_WIDTH + 1))
        title = box.title if len(box.title) <= letters else box.title.replace(" ", "")
        is_named = box.derivative and width >= NAMED_WIDTH
        derivative = f"{box.derivative_name} {box.derivative}" if is_named else box.derivative
        lines = (shortened(title, letters), "ink"), (box.value, VALUE_TINT), (derivative, DERIVATIVE_TINT)
        return [
            Label(*self._page.place(x, y + (line - 1) * 0.3 * height), text, tint, small=small)
            for line, (text, tint) in enumerate(lines)
            if text
        ]


def _levels(boxes: Sequence[FlowBox]) -> tuple[list[int], list[list[int]]]:
    """Each box's level, as late as possible, and each level's places in order.

    A box also has a place in every level that one of its arrows passes through.
    """
    distance = [0] * len(boxes)  # from the result
    for at in reversed(range(len(boxes))):
        for source in boxes[at].inputs:
            distance[source] = max(distance[source], distance[at] + 1)
    rows = [[len(boxes) - 1]]
    for level in range(max(distance)):
        # Following the order of the next level keeps most arrows from crossing.
        wanted: dict[int, list[float]] = {}
        for place, at in enumerate(rows[-1]):
            for order, source in enumerate(boxes[at].inputs if distance[at] == level else (at,)):
                wanted.setdefault(source, []).append(place + order / 10)
        rows.append([at for _, at in sorted((sum(each) / len(each), at) for at, each in wanted.items())])
    return [max(distance) - each for each in distance], rows[::-1]
