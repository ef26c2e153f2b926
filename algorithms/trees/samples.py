"""The points on which trees grow, sorted along each feature."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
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
    """Sorts each feature of X, (n, d), once. After that, a bag is sorted as small whole numbers."""

    def __init__(self, X: Array) -> None:
        self._columns, self._bits = np.ascontiguousarray(X.T), len(X).bit_length()
        self._orders, self._rises = [], []  # for each feature, and whether each value is above the last
        for x in self._columns:
            checkpoint()
            self._orders.append(order := x.argsort())
            ascending = x.take(order)
            self._rises.append(ascending[1:] != ascending[:-1])
        self._tied = [at for at, rises in enumerate(self._rises) if np.count_nonzero(rises) < len(rises)]

    @cached_property
    def _keys(self) -> Array:
        """Whole numbers that compare as the values do. Their low bits are free."""
        keys = np.zeros(self._columns.shape, key_type(2 * self._bits))
        for own, order, rises in zip(keys, self._orders, self._rises, strict=True):
            checkpoint()
            own[order[1:]] = rises.cumsum() << self._bits
        return keys

    def repeated(self, trees: int = 1) -> Samples:
        """Every tree has every point once."""
        return self._samples(np.arange(self._columns.shape[1])[None].repeat(trees, 0), are_bags=False)

    def bagged(self, bags: Array) -> Samples:
        """bags: (trees, n) row numbers, which may repeat."""
        return self._samples(bags, are_bags=True)

    def _samples(self, rows: Array, are_bags: bool) -> Samples:
        (d, n), size = self._columns.shape, rows.size
        points, values = np.empty((d, size), np.intp), np.empty((d, size))
        ranks, firsts = np.empty((d, size), key_type((d * size).bit_length())), np.arange(0, size, n)[:, None]
        for feature, order in enumerate(self._orders):
            checkpoint()
            if are_bags or feature in self._tied:  # the low bits keep equal values in their order
                keys = self._keys[feature].take(rows) | np.arange(n, dtype=self._keys.dtype)
                keys.sort()
                order = (keys & (1 << self._bits) - 1).astype(np.intp)
            points[feature] = order = (order + firsts).ravel()
            values[feature] = self._columns[feature].take(rows.take(order))
            ranks[feature][order] = np.arange(feature * size, (feature + 1) * size, dtype=ranks.dtype)
        tied = np.array(self._tied, np.intp)
        return Samples(rows, points.ravel(), values.ravel(), ranks, tied, are_bags or len(tied) > 0)


def key_type(bits: int) -> type[np.integer]:
    """Narrow numbers sort twice as fast."""
    return np.uint32 if bits <= 32 else np.int64
