"""Listing all the pairs of points that are within a radius of each other."""

import numpy as np

from algorithms.core.arrays import Array, parts_of, rows_for
from algorithms.core.interruption import checkpoint
from algorithms.neighbours.distances import DistanceBounds, products_beat_a_tree, squared_lengths
from algorithms.neighbours.search import quick_tree

MOST_PAIRS = 1_000_000
MOST_POINTS = 50_000  # a tree lists its pairs in one uninterrupted call, and a row number must fit 16 bits
MOST_NEIGHBOURS = 100  # on average. With more, a tree finds each wave quicker than a list does
SAMPLE = 200


class Neighbourhoods:
    """Each point's neighbours, from the pairs (i, j) with i < j."""

    def __init__(self, n: int, i: Array, j: Array) -> None:
        self.sizes = np.bincount(i, minlength=n) + np.bincount(j, minlength=n)
        self.ends = self.sizes.cumsum()
        checkpoint()
        # Both ends go into one number, which is quicker to sort.
        i, j = i.astype(np.uint32), j.astype(np.uint32)
        self.neighbours = np.sort(np.concatenate([i << 16 | j, j << 16 | i])) & 0xFFFF

    def of(self, rows: Array) -> Array:
        """The neighbours of all these points, with repeats."""
        sizes = self.sizes[rows]
        shifts = (self.ends[rows] - sizes.cumsum()).repeat(sizes)
        return np.asarray(self.neighbours[np.arange(len(shifts)) + shifts], np.intp)


def neighbourhoods(X: Array, radius: float) -> Neighbourhoods | None:
    """None if there are too many points or pairs to list."""
    if len(X) > MOST_POINTS:
        return None
    pairs = (_by_products if products_beat_a_tree(X) else _by_tree)(X, radius)
    return None if pairs is None else Neighbourhoods(len(X), *pairs)


def _by_tree(X: Array, radius: float) -> tuple[Array, Array] | None:
    tree, reach = quick_tree(X), radius * (1 + 1e-9)
    sample = X[np.random.default_rng(0).integers(len(X), size=min(SAMPLE, len(X) // 20 + 1))]
    mean_count = tree.query_ball_point(sample, reach, return_length=True).mean()
    work = len(X) * (mean_count + 2.0 ** min(X.shape[1] + 1, 30))  # it also doubles with each dimension
    if mean_count > MOST_NEIGHBOURS or work > MOST_PAIRS:
        return None
    checkpoint()
    i, j = tree.query_pairs(reach, output_type="ndarray").T.copy()
    checkpoint()
    close = _are_close(np.ascontiguousarray(X.T), i, j, radius)
    return (i, j) if close.all() else (i[close], j[close])


def _by_products(X: Array, radius: float) -> tuple[Array, Array] | None:
    bounds, found, count = DistanceBounds(X), [], 0
    limit = min(radius / bounds.unit, 1e15) ** 2
    for block in bounds.blocks(len(X)):
        lower, norms = bounds.lower(X[block], slice(block.start, None))
        at = np.flatnonzero(lower <= limit)
        if (count := count + len(at)) > MOST_PAIRS:
            return None
        i, j = np.divmod(at, lower.shape[1])
        close = bounds.upper(lower.take(at), norms[i]) < limit
        i, j = i + block.start, j + block.start
        close[~close] = _are_close(bounds.columns, i[~close], j[~close], radius)
        found.append(np.array([i, j]).compress(close & (i < j), axis=1))
    i, j = np.hstack(found)
    return i, j


def _are_close(columns: Array, i: Array, j: Array, radius: float) -> Array:
    close = np.empty(len(i), bool)
    for part in parts_of(len(i), rows_for(4 * len(columns))):
        close[part] = (
            squared_lengths(columns.take(i[part], axis=1) - columns.take(j[part], axis=1)) <= radius**2
        )
    return close
