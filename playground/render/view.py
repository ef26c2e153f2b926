"""The part of the plane that a plot shows."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array


class View(NamedTuple):
    """A rectangle of the plane."""

    left: float = -5.5
    right: float = 5.5
    bottom: float = -5.5
    top: float = 5.5

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def holds(self, xy: Array) -> Array:
        x, y = xy.T
        return np.asarray((self.left <= x) & (x <= self.right) & (self.bottom <= y) & (y <= self.top))

    @classmethod
    def around(cls, xy: Array, padding: float = 0.08, flat: float = 1e-9) -> "View":
        """Values whose range is below `flat` times their size count as constant."""
        if not len(xy):
            return cls()
        low, high = xy.min(axis=0), xy.max(axis=0)
        size = np.maximum(np.abs(low), np.abs(high))
        room = np.where(high - low > flat * size, (high - low) * padding, np.maximum(size / 10, 1.0))
        (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
        return cls(left, right, bottom, top)
