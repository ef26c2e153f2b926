"""Checking and scaling the pictures that a learner is given, and moving them about."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, Rows, take
from algorithms.core.data import as_numbers

MIN_SIDE, MAX_SIDE = 8, 32
MAX_PICTURES = 70_000  # all of MNIST


class Range(NamedTuple):
    """The two ends of the pixels' values. A network sees the background as 0, like its padding."""

    background: float
    ink: float

    @classmethod
    def of(cls, pictures: Array) -> "Range":
        """The background is whichever end is nearer to the pictures' borders."""
        low, high = float(pictures.min()), float(pictures.max())
        some = pictures[:: len(pictures) // 500 + 1]
        border = np.median(np.concatenate([some[:, [0, -1], :], some[:, :, [0, -1]]], axis=None))
        if low == high:
            return cls(low, low + max(1.0, abs(low)))
        return cls(high, low) if high - border < border - low else cls(low, high)

    def scaled(self, pictures: Array) -> Array:
        floats = pictures.astype(np.float32) if pictures.dtype == np.uint8 else pictures
        return np.asarray((floats - self.background) / (self.ink - self.background), np.float32)


@dataclass(frozen=True, eq=False)
class Pictures:
    """Training data. pixels: (n, side, side), as given. y: (n,) indices into `classes`."""

    pixels: Array
    y: Array
    classes: Array
    range: Range
    filters: Array | None = None  # the convolutions' starting weights, if they were learned elsewhere

    def inputs(self, rows: Rows) -> Array:
        return self.range.scaled(take(self.pixels, rows))


def as_pictures(images: Any, square: bool = True) -> Array:
    """The pictures as (n, rows, columns), copied unless read-only. Bytes stay bytes, to save memory."""
    if hasattr(images, "shape") and len(images.shape) > 2 and len(images) > MAX_PICTURES:
        raise ValueError(f"There are {len(images):,} pictures, and the limit is {MAX_PICTURES:,}.")
    if isinstance(images, np.ndarray) and images.dtype == np.uint8:
        pixels = images.copy() if images.flags.writeable else images
    else:
        pixels = as_numbers(images, "images")
    if pixels.shape == (0,):
        pixels = pixels.reshape(0, MIN_SIDE, MIN_SIDE)
    if pixels.ndim != 3 or (square and pixels.shape[1] != pixels.shape[2]):
        raise ValueError(f"images must have the shape (pictures, side, side), not {pixels.shape}.")
    least = MIN_SIDE if square else 1
    if not all(least <= side <= MAX_SIDE for side in pixels.shape[1:]):
        size = f"{pixels.shape[1]}×{pixels.shape[2]}"
        raise ValueError(f"The pictures are {size}, and a side must be from {least} to {MAX_SIDE} pixels.")
    return pixels


def shifted(pictures: Array, down: Array, right: Array) -> Array:
    """Shift each picture by its own distance, filling with zeros. Fractional shifts are interpolated.

    pictures: (n, side, side). down, right: (n,).
    """
    places = np.arange(pictures.shape[1], dtype=np.float32)
    gaps = places[:, None] - places - np.array([down, right], np.float32)[:, :, None, None]
    shares = np.maximum(1 - np.abs(gaps), 0)  # of each old row, or column, in each new one
    return np.asarray(shares[0] @ pictures @ shares[1].transpose(0, 2, 1))
