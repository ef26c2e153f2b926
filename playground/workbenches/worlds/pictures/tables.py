"""A model's tables on the grid: values, Q, the policy and visits."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array, largest
from algorithms.reinforcement.grid import GridWorld
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO, heat_image
from playground.render.marks import Area, Arrows, Cells, Line, Mark, Tint, joined, segments
from playground.render.view import View
from playground.workbenches.worlds.pictures.layout import (
    DIRECTIONS,
    MAX_OPACITY,
    NEGLIGIBLE,
    WEDGES,
    area,
    centres,
    largest_size,
    strengths,
    value_colours,
)

LEAST_FOR_NUMBERS, LEAST_FOR_Q_NUMBERS = 36, 66  # the side of a cell, in pixels
LEVELS = 16
MOST_OUTLINED = 400  # cells; in a larger world the wedges are drawn as one image


def shaded_values(world: GridWorld, values: Array, scale: float) -> Cells:
    """values: (S,), with NaN where nothing is shown."""
    return Cells(value_colours(values.reshape(world.height, world.width), scale), area(world))


def value_shades(world: GridWorld, values: Array, scale: float) -> list[Mark]:
    """Positive and negative values as separate marks, so that the legend names each."""
    parts = (("value above 0", values >= NEGLIGIBLE), ("value below 0", values <= -NEGLIGIBLE))
    return [
        replace(shaded_values(world, np.where(where, values, np.nan), scale), name=name)
        for name, where in parts
        if where.any()
    ]


def shaded_visits(world: GridWorld, visits: Array) -> Cells:
    """On a logarithmic scale, since the start is visited far more than the corners."""
    depth = np.log1p(np.nan_to_num(visits)).reshape(world.height, world.width)
    return Cells(heat_image(0.85 * depth / max(depth.max(), 1)), area(world), name="visits")


def low_numbers(world: GridWorld, numbers: Array, side: float) -> Cells:
    """A number in the lower half of each cell, under its arrows."""
    rounded = _rounded(numbers, 3 if side > 70 else 2).reshape(world.height, world.width)
    return number_cells(in_lower_halves(rounded), area(world))


def in_lower_halves(numbers: Array) -> Array:
    """(rows, columns) → (2 × rows, columns), with a blank row above each."""
    return np.stack([np.full(numbers.shape, np.nan), numbers], axis=1).reshape(-1, numbers.shape[1])


def wedges(world: GridWorld, q: Array, scale: float, side: float) -> list[Mark]:
    """q: (S, 4), with NaN where nothing is shown."""
    if len(q) > MOST_OUTLINED:
        return [_wedge_pixels(world, q, scale, int(np.clip(side, 5, 15)))]
    shown = np.flatnonzero(~np.isnan(q[:, 0]))
    middles, levels = centres(world, shown), np.ceil(strengths(q[shown], scale) / MAX_OPACITY * LEVELS)
    shapes, levels = middles[:, None, None] + WEDGES, np.copysign(levels, q[shown])
    marks: list[Mark] = [
        Area(
            joined(shapes[levels == level]),
            ABOVE_ZERO if level > 0 else BELOW_ZERO,
            MAX_OPACITY * abs(level) / LEVELS,
            name="Q above 0" if level > 0 else "Q below 0",
        )
        for level in np.unique(levels[levels != 0]).tolist()
    ]
    diagonals = [segments(middles - corner, middles + corner) for corner in ([0.5, 0.5], [0.5, -0.5])]
    return [*marks, Line(np.vstack(diagonals), "muted", 1, opacity=0.35)]


def wedge_numbers(world: GridWorld, q: Array, side: float) -> Cells:
    """Each Q in the middle of its side of a block. More rows make smaller numbers, which clear the edges."""
    middle = 2 if side >= 120 else 1
    blocks, rounded = np.full((world.height, 2 * middle + 1, world.width, 3), np.nan), _rounded(q, 2)
    for action, (down, across) in enumerate(world.DIRECTIONS):
        blocks[:, middle * (1 + down), :, 1 + across] = rounded[:, action].reshape(world.height, world.width)
    return number_cells(blocks.reshape(-1, 3 * world.width), area(world))


def arrows(middles: Array, chances: Array, reach: float, side: float, name: str = "") -> list[Mark]:
    """The policy's arrows. A single action is one arrow through its cell.

    Several actions are arrows from the cell's middle, with lengths in proportion to their probabilities.

    middles: (n, 2). chances: (n, 4). Where all four tie the arrows are pale, or left out of a small cell.
    """
    shares = chances / largest(chances)[:, None]
    drawn = shares > 0.15
    alone, undecided = drawn.sum(axis=1) == 1, (shares > 0.999).sum(axis=1) == 4
    width = 1.0 if side < 20 else min(1.1 + side / 90, 2.6)

    def of(cells: Array, opacity: float) -> Arrows:
        at, action = np.nonzero(drawn & cells[:, None])
        way, single = DIRECTIONS[action] * reach, alone[at, None]
        tips = middles[at] + way * np.where(single, 0.85, shares[at, action, None])
        return Arrows(middles[at] - 0.85 * way * single, tips, "ink", width, opacity, name=name)

    return [of(~undecided, 0.9 if side >= 14 else 0.45), of(undecided & (side >= 20), 0.25)]


def _wedge_pixels(world: GridWorld, q: Array, scale: float, size: int) -> Cells:
    y, x = np.indices((size, size)) - (size - 1) / 2
    which = (np.stack([x, -y], axis=-1) @ DIRECTIONS.T).argmax(axis=-1)
    packed = value_colours(q, scale).view(np.uint32).reshape(world.height, world.width, 4)
    pixels = np.ascontiguousarray(packed[:, :, which].transpose(0, 2, 1, 3))
    rgba = pixels.view(np.uint8).reshape(world.height * size, world.width * size, 4)
    return Cells(rgba, area(world), name="Q")


def _rounded(numbers: Array, digits: int) -> Array:
    """All to the same place, which gives the largest about this many digits."""
    numbers = np.where(abs(numbers) < NEGLIGIBLE, 0, numbers)
    size = largest_size(numbers)
    places = digits if size < 10 else 1 if size < 100 else 0
    if 0 < size < 0.01:
        places = 1 - int(np.floor(np.log10(size)))
    return np.round(numbers, places)


def number_cells(numbers: Array, view: View, tint: Tint | None = None) -> Cells:
    return Cells(np.zeros((*numbers.shape, 4), np.uint8), view, numbers, digits=4, tint=tint)
