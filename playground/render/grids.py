"""Sharing an area between several charts or canvases."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

from playground.render.boxes import Box

GAP = 10
ASPECT = 1.3  # the width of a well-shaped chart, for a height of 1


def chart_places(area: Box, shares: Sequence[float]) -> list[Box]:
    """A row, a column or a grid: whichever makes the smallest chart largest, for its share."""

    def edges(length: float, parts: Sequence[float]) -> list[tuple[int, int]]:
        ends = [round((length + GAP) * end / sum(parts)) for end in accumulate(parts, initial=0)]
        return [(start, end - start - GAP) for start, end in pairwise(ends)]

    def grid(columns: int) -> list[Box]:
        rows = -(-len(shares) // columns)
        across = edges(area.width, shares if rows == 1 else [1] * columns)
        down = edges(area.height, shares if columns == 1 else [1] * rows)
        cells = [Box(area.left + x, area.top + y, width, height) for y, height in down for x, width in across]
        return cells[: len(shares)]

    def smallest(cells: list[Box]) -> float:
        sides = (min(cell.width / ASPECT, cell.height) for cell in cells)
        return min(side / share for side, share in zip(sides, shares, strict=True))

    return max((grid(columns) for columns in range(len(shares), 0, -1)), key=smallest, default=[])


def best_columns(width: float, height: float, count: int, aspect: float) -> int:
    """The number of columns in which canvases of this aspect are largest."""
    return max(range(1, count + 1), key=lambda c: min(width / c / aspect, height / math.ceil(count / c)))


def canvas_places(area: Box, count: int, gap: int, aspect: float) -> list[Box]:
    if not count:
        return []
    columns = best_columns(area.width, area.height, count, aspect)
    width, height = (area.width + gap) // columns, area.height // -(-count // columns)
    spare = max(height - round(1.4 * width), 0)  # a tall, narrow canvas would be mostly empty
    top, height = area.top + spare // 2, height - spare
    return [
        Box(area.left + at % columns * width, top + at // columns * height, width - gap, height)
        for at in range(count)
    ]
