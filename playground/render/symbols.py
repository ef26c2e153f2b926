"""The shapes and colours of dots. Each class has its own shape."""

import math
from functools import lru_cache

from playground.render.marks import Shape, Tint
from playground.render.surface import Stroke, Symbol
from playground.render.theme import Theme

# Corners, outer radius, inner radius (of a star) and turn in degrees. A disc comes before these.
_POLYGONS = (
    (3, 0.68, None, 0),
    (4, 0.62, None, 45),
    (4, 0.66, None, 0),
    (3, 0.68, None, 180),
    (5, 0.72, 0.36, 0),
    (5, 0.58, None, 0),
    (4, 0.74, 0.3, 45),
    (3, 0.68, None, 90),
    (6, 0.66, 0.38, 0),
    (3, 0.68, None, 270),
    (4, 0.74, 0.3, 0),
    (6, 0.56, None, 30),
    (3, 0.76, 0.26, 0),
    (5, 0.72, 0.36, 180),
    (8, 0.64, 0.42, 0),
    (3, 0.76, 0.26, 180),
    (5, 0.58, None, 180),
    (2, 0.72, 0.36, 0),
    (2, 0.72, 0.36, 90),
)
Corners = tuple[tuple[float, float], ...]


def _turned(x: float, y: float, degrees: float) -> tuple[float, float]:
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return x * cosine - y * sine, x * sine + y * cosine


def _corners(shape: Shape) -> Corners:
    if shape == "cross":
        arm = (-0.15, -0.15), (-0.15, -0.5), (0.15, -0.5)
        return tuple(_turned(x, y, turn) for turn in (45, 135, 225, 315) for x, y in arm)
    if isinstance(shape, str) or shape == 0:
        return ()
    count, outer, inner, turn = _POLYGONS[shape - 1]
    radii = [outer] * count if inner is None else [outer, inner] * count
    return tuple(_turned(0, -radius, turn + 360 * at / len(radii)) for at, radius in enumerate(radii))


@lru_cache(maxsize=2048)
def symbol_of(theme: Theme, tint: Tint, size: float, shape: Shape = 0, hollow: bool = False) -> Symbol:
    colour, size = theme.colour(tint), size * theme.scale
    if shape == "ring":
        edge, width, fill = colour, 1.2, theme.colour("plot", 0)
    elif shape == "cross":
        edge, width, fill = theme.colour("ink"), 1.4, colour
    elif hollow:
        edge, width, fill, size = colour, min(1.7, size / 5), theme.colour("plot", 0.85), size * 0.86
    else:  # a rim in the background's colour keeps overlapping points apart
        edge, width, fill = theme.colour("plot", 0.9 if size > 6 else 0.35), 0.9, colour
    return Symbol(_corners(shape), size, fill, Stroke(edge, width * theme.scale))
