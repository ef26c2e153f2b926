"""Turning pen strokes into a picture that is placed, sized and inked like a set's own pictures.

A network only recognises pictures like those that it was trained on. So a small, thin digit in a corner of
the drawing pad must first be given their position, size and stroke width.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array

FINE = 64  # strokes are traced at about this many points a side, and then averaged down
MOST_SEGMENTS = 150
MOST_STRETCH = 1.3  # of a narrow drawing; more would turn a 1 into a 7


class Framing(NamedTuple):
    """How a set's pictures usually fill their square. Lengths are shares of the side."""

    size: float = 0.75  # the longer side of the box around the ink
    short: float = 0.0  # the box's height, in short pictures
    narrow: float = 0.0  # the box's width, in narrow pictures
    wide: float = 1.0  # and in wide ones
    x: float = 0.5  # the ink's centre of mass, from the left
    y: float = 0.5  # and from the top
    boldness: float | None = None

    @classmethod
    def of(cls, pictures: Array) -> "Framing":
        """pictures: (n, side, side), with the background 0 and full ink 1."""
        pictures = pictures[pictures.max(axis=(1, 2), initial=0) > 0.1]
        if not len(pictures):
            return cls()
        pictures = pictures / pictures.max(axis=(1, 2), keepdims=True)
        widths, heights = (_extent(pictures.max(axis=axis)) for axis in (1, 2))
        x, y = np.median(_centres(pictures), axis=0).tolist()
        narrow, wide = np.quantile(widths, [0.4, 0.9]).tolist()
        size = float(np.median(np.maximum(widths, heights)))
        return cls(
            size, float(np.quantile(heights, 0.1)), narrow, wide, x, y, float(np.median(_boldness(pictures)))
        )


def framed(strokes: Sequence[Array], side: int, framing: Framing) -> Array:
    """strokes: each (m, 2), x to the right and y downwards, in any unit. Gives (side, side), 0 to 1."""
    if not strokes:
        return np.zeros((side, side))
    points = np.vstack(strokes)
    middle, extent = (points.max(axis=0) + points.min(axis=0)) / 2, np.maximum(np.ptp(points, axis=0), 1e-9)

    def placed(pen: float, centre: Array) -> list[Array]:
        scale = max(framing.size - pen, 0.1) / extent.max() if extent.max() > 1e-6 else 0.0
        across = np.clip((framing.narrow - pen) / extent[0], scale, scale * MOST_STRETCH)
        across = min(across, max(framing.wide - pen, 0.1) / extent[0])
        down = np.clip((framing.short - pen) / extent[1], scale, scale * MOST_STRETCH**2)
        scales = np.array([across, down])
        room = np.maximum(0.5 - (extent * scales + pen) / 2, 0)
        return [(stroke - middle) * scales + np.clip(centre, 0.5 - room, 0.5 + room) for stroke in strokes]

    centre, pen = np.full(2, 0.5), 1.6 / side
    distances = _distances(placed(pen, centre), side)
    if framing.boldness is not None:
        pens = np.linspace(0.8 / side, 0.25, 12)
        trials = np.array([_inked(distances, side, each) for each in pens])
        pen = float(pens[np.abs(_boldness(trials) - framing.boldness).argmin()])
    centre += np.array([framing.x, framing.y]) - _centres(_inked(distances, side, pen)[None])[0]
    return traced(placed(pen, centre), side, pen)


def traced(strokes: Sequence[Array], side: int, pen: float, fine: int = FINE) -> Array:
    """The share of each pixel that a round pen covers. Places and `pen` are shares of the side."""
    return _inked(_distances(strokes, side, fine), side, pen)


def _distances(strokes: Sequence[Array], side: int, fine: int = FINE) -> Array:
    """From each point of a fine grid to the nearest stroke."""
    stride = sum(map(len, strokes)) // MOST_SEGMENTS + 1
    paths = [
        np.vstack([stroke[:-1:stride], stroke[-1:]]) if len(stroke) > 1 else stroke[[0, 0]]
        for stroke in strokes
    ]
    starts = np.vstack([path[:-1] for path in paths]).astype(np.float32)
    dx, dy = np.vstack([np.diff(path, axis=0) for path in paths]).astype(np.float32).T[:, :, None, None]
    count = side * max(1, fine // side)
    places = (np.arange(count, dtype=np.float32) + 0.5) / count
    x, y = places - starts[:, 0, None, None], places[:, None] - starts[:, 1, None, None]
    along = np.clip((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1e-12), 0, 1)
    return np.asarray(np.sqrt(((x - along * dx) ** 2 + (y - along * dy) ** 2).min(axis=0)))


def _inked(distances: Array, side: int, pen: float) -> Array:
    fine = len(distances)
    cover = np.clip((pen / 2 - distances) * fine + 0.5, 0, 1)
    return np.asarray(cover.reshape(side, fine // side, side, fine // side).mean(axis=(1, 3)), float)


def _extent(profiles: Array) -> Array:
    """(n, side) → the length from the first ink to the last; a pale pixel at either end counts in part."""
    reached = np.minimum(
        np.maximum.accumulate(profiles, 1), np.maximum.accumulate(profiles[:, ::-1], 1)[:, ::-1]
    )
    return np.asarray(np.clip(reached * 1.25, 0, 1).mean(axis=1))


def _centres(pictures: Array) -> Array:
    places = (np.arange(pictures.shape[1]) + 0.5) / pictures.shape[1]
    moments = np.column_stack([pictures.sum(axis=1) @ places, pictures.sum(axis=2) @ places])
    return np.asarray(moments / np.maximum(pictures.sum(axis=(1, 2)), 1e-9)[:, None])


def _boldness(pictures: Array) -> Array:
    """A measure of stroke width: the amount of ink divided by the length of its outline."""
    padded = np.pad(pictures, ((0, 0), (1, 1), (1, 1)))
    outline = sum(np.abs(np.diff(padded, axis=axis)).sum(axis=(1, 2)) for axis in (1, 2))
    return np.asarray(pictures.sum(axis=(1, 2)) / np.maximum(outline, 1e-9))
