"""The points on which trees grow, sorted along each feature."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint


class Samples(NamedTuple):
    """The n points of each tree, numbered one tree after another.

    A table of shape (d, trees · n) lists each tree's points in ascending order of each feature. A point's
    rank for a feature is its index in that table when it is flattened, so sorting ranks sorts the values.
    """

    rows: Array  # (trees, n): each point's row in the data
    points: Array  # by rank: the point
    values: Array  # by rank: its value of that feature
    ranks: Array  # (d, trees · n), by feature and point
    tied_features: Array  # those in which two rows of the data have the same value
    has_ties: bool  # whether two of a tree's points may have the same value


class Sorter:
    """Compares the values of X, (n, d), once. After that, a sample is sorted as small whole numbers."""

    def __init__(self, X: Array) -> None:
        self._columns, self._bits = np.ascontiguousarray(X.T), len(X).bit_length()
        self._keys = np.zeros(self._columns.shape, key_type(2 * self._bits))
        for x, keys in zip(self._columns, self._keys, strict=True):
            checkpoint()
            order = x.argsort()
            ascending = x.take(order)
            keys[order[1:]] = (ascending[1:] != ascending[:-1]).cumsum() << self._bits
        self._tied = np.flatnonzero(self._keys.max(axis=1) >> self._bits < len(X) - 1)

    def repeated(self, trees: int = 1) -> Samples:
        """Every tree has every point once."""
        every_point = np.tile(np.arange(self._columns.shape[1]), (trees, 1))
        return self.samples(every_point)._replace(has_ties=len(self._tied) > 0)

    def samples(self, rows: Array) -> Samples:
        """rows: (trees, n) row numbers, which may repeat."""
        d, n = self._columns.shape
        size, positions = rows.size, np.arange(n, dtype=self._keys.dtype)
        points, values = np.empty((d, size), np.intp), np.empty((d, size))
        ranks = np.empty((d, size), key_type((d * size).bit_length()))
        firsts = np.arange(0, size, n)[:, None]
        for feature, order in enumerate(points):
            checkpoint()
            keys = self._keys[feature].take(rows) | positions  # the low bits keep equal values in their order
            keys.sort()
            order[:] = ((keys & (1 << self._bits) - 1).astype(np.intp) + firsts).ravel()
            values[feature] = self._columns[feature].take(rows.take(order))
            ranks[feature][order] = np.arange(feature * size, (feature + 1) * size, dtype=ranks.dtype)
        return Samples(rows, points.ravel(), values.ravel(), ranks, self._tied, has_ties=True)


def key_type(bits: int) -> type[np.integer]:
    """Narrow numbers sort twice as fast."""
    return np.uint32 if bits <= 32 else np.int64
