"""The fast form of the two steps of k-means."""

from collections.abc import Callable
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks, parts_of, rows_for
from algorithms.neighbours.distances import DistanceBounds, squares_to

FEW_NUMBERS = 2_000  # in X. Up to this many, bounds save no time


def assign_in_parts(X: Array, centres: Array) -> Array:
    return in_chunks(lambda rows: squares_to(centres, rows).argmin(axis=0), X, rows_for(centres.size))


class FastSteps:
    """`assign` and `move` for one set of points X, (n, d), with exactly their results."""

    def __init__(self, X: Array, plain_move: Callable[[Array, Array, int], Array]) -> None:
        self.X, self.plain_move = X, plain_move
        self.bounds = DistanceBounds(X) if X.size > FEW_NUMBERS else None
        self.members: Any = None

    def assign(self, centres: Array) -> Array:
        """Bounds on the distances leave most points with one possible centre. The others are measured."""
        if (bounds := self.bounds) is None:
            return assign_in_parts(self.X, centres)
        z, indices = np.empty(len(self.X), np.intp), np.arange(len(centres), dtype=np.uint8)[:, None]
        for part in parts_of(len(z), rows_for(len(centres))):
            lower, _ = bounds.lower(centres, part)
            is_possible = (lower <= bounds.upper(lower.min(axis=0), bounds.norms[part])).view(np.uint8)
            z[part] = (is_possible * indices).sum(axis=0, dtype=np.uint8)
            if len(unsure := np.flatnonzero(is_possible.sum(axis=0, dtype=np.uint8) != 1)):
                z[part][unsure] = assign_in_parts(self.X[part][unsure], centres)
        return z

    def move(self, z: Array, k: int) -> Array:
        """With many inputs, a sparse matrix of each cluster's members adds them all in one pass."""
        n, d = self.X.shape
        if self.bounds is not None and d < 5:
            return self.plain_move(self.bounds.columns.T, z, k)
        if self.bounds is None or not (sizes := np.bincount(z, minlength=k)).all():
            return self.plain_move(self.X, z, k)
        if self.members is None or self.members.shape[0] != k:
            from scipy.sparse import csc_array

            self.members = csc_array((np.ones(n), z.copy(), np.arange(n + 1)), (k, n))
        self.members.indices[:] = z
        return np.asarray(self.members @ self.X / sizes[:, None])
