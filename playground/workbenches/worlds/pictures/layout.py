"""Where the cells of a world lie in the plane, and the colours of their values."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.grid import Cell, GridWorld
from playground.render.colours import FULL_OPACITY, signed_image
from playground.render.marks import joined, rectangles
from playground.render.view import View

MAX_OPACITY = 0.62  # an opacity on which text is legible in both themes
NEGLIGIBLE = 1e-5  # a value that is nearer to 0 is shown as 0
DIRECTIONS = np.array([[0.0, 1.0], [1.0, 0.0], [0.0, -1.0], [-1.0, 0.0]])  # of the actions, in the plane
WEDGES = np.array(
    [
        [[0, 0], (way + side) / 2, (way - side) / 2, [0, 0]]
        for way, side in zip(DIRECTIONS, np.roll(DIRECTIONS, 1, 0), strict=True)
    ]
)


def area(world: GridWorld) -> View:
    return View(0, world.width, -world.height, 0)


def centres(world: GridWorld, states: object) -> Array:
    """(...) states → (..., 2)."""
    row, column = np.divmod(np.asarray(states, dtype=int), world.width)
    return np.stack([column + 0.5, -row - 0.5], axis=-1)


def outlines(world: GridWorld, states: object, half: float = 0.5) -> Array:
    x, y = centres(world, states).reshape(-1, 2).T
    return rectangles(x - half, x + half, y - half, y + half)


def corridor(path: Array) -> Array:
    """The edges of the cells along a path of centres, without those that the path goes through."""
    crossed = {tuple(middle) for middle in ((path[1:] + path[:-1]) / 2).tolist()}
    edges = [
        centre + WEDGES[action, 1:3]
        for centre in path
        for action, way in enumerate(DIRECTIONS)
        if tuple((centre + way / 2).tolist()) not in crossed
    ]
    return joined(edges)


def cell_at(world: GridWorld, place: Array) -> Cell | None:
    row, column = -place[1], place[0]
    return (int(row), int(column)) if 0 <= row < world.height and 0 <= column < world.width else None


def nearest_action(shift: Array) -> int:
    """The action that goes most nearly in this direction."""
    return int((DIRECTIONS @ shift).argmax())


def strengths(values: Array, scale: float) -> Array:
    """Opacities from 0 to MAX_OPACITY. The power 0.75 makes small values visible."""
    return np.asarray(
        MAX_OPACITY * np.clip(np.nan_to_num(abs(values) / (scale or 1.0), posinf=1.0), 0, 1) ** 0.75
    )


def value_colours(values: Array, scale: float) -> Array:
    """(...) → (..., 4) bytes: orange above 0, blue below it, and clear for 0 or NaN."""
    return signed_image(np.copysign(strengths(values, scale), values) / FULL_OPACITY)


def largest_size(*tables: Array) -> float:
    sizes = abs(np.concatenate([table.ravel() for table in tables]))
    return float(sizes[np.isfinite(sizes)].max(initial=0))
