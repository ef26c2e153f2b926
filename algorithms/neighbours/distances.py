"""Comparing the distances between many points, by matrix products.

‖a − b‖² = ‖a‖² − 2 a·b + ‖b‖² is many times quicker than subtracting, but it loses digits. So here it only
gives bounds. They rule out most pairs, and the caller measures the remaining pairs exactly.
"""

from collections.abc import Iterator

import numpy as np

from algorithms.core.arrays import Array, parts_of, rows_for, squared_distances

PAIRS_AT_ONCE = 500_000
UNDERFLOW = 1e-30  # more than single precision can lose by rounding tiny numbers to 0


class DistanceBounds:
    """Bounds on the squared distances from any places to `points`, (n, d), in units of `unit`².

    A bound is infinite or NaN for a place that is too far away for single precision.
    """

    def __init__(self, points: Array) -> None:
        n, d = points.shape
        self.columns, self._table = np.empty((d, n)), np.ones((d + 2, n), np.float32)
        size = rows_for(8 * d)
        for part in parts_of(n, size):
            self.columns[:, part] = points[part].T
        low, high, self.middle = self.columns.min(axis=1), self.columns.max(axis=1), self.columns.mean(axis=1)
        self.unit = max(float((high - low).max()), 1e-150)
        # Rounding changes a result by less than this share of ‖a‖² + ‖b‖².
        self.error = (2 * d + 8) * float(np.finfo(np.float32).eps)
        scaled = self._table[:d]
        for part in parts_of(n, size):
            scaled[:, part] = (self.columns[:, part] - self.middle[:, None]) * (1 / self.unit)
        self.norms = np.einsum("dn,dn->n", scaled, scaled)
        self._table[-1] = (1 - self.error) * self.norms - UNDERFLOW

    @np.errstate(all="ignore")
    def lower(self, places: Array, among: slice = slice(None)) -> tuple[Array, Array]:
        """A lower bound for each place and point, (m, n), and the places' squared norms, (m,)."""
        rows = np.ones((len(places), len(self._table)), np.float32)
        scaled = np.multiply(places - self.middle, 1 / self.unit, out=rows[:, :-2])
        norms = np.einsum("md,md->m", scaled, scaled)
        rows[:, -2] = (1 - self.error) * norms
        scaled *= -2
        return rows @ self._table[:, among], norms

    @np.errstate(all="ignore")
    def upper(self, lower: Array, norms: Array) -> Array:
        """The upper bounds of some pairs, from their lower bounds and the squared norm of either end."""
        return np.asarray((lower + 6 * self.error * norms + 2 * UNDERFLOW) / (1 - 4 * self.error))

    def blocks(self, count: int, further_work: int = 0) -> Iterator[slice]:
        """Divide this many places into parts whose bounds take little time and memory.

        `further_work` is how many numbers the caller then computes for each place.
        """
        return parts_of(count, max(PAIRS_AT_ONCE // (len(self.norms) + 4 * further_work), 8))


def squares_to(few: Array, many: Array) -> Array:
    """Exactly `squared_distances(few, many)`, in fewer and longer NumPy calls: (k, d), (n, d) → (k, n)."""
    if len(many) < 2 or few.size * len(many) > PAIRS_AT_ONCE:
        return squared_distances(few, many)
    differences = np.subtract(np.ascontiguousarray(many.T)[:, None], few.T[:, :, None], order="C")
    return np.asarray(np.square(differences, out=differences).sum(axis=0))


def squared_lengths(differences: Array) -> Array:
    """Square the differences in place, and add them along the first axis.

    It adds in the order of SciPy's k-d tree, so that both find the same ties.
    """
    squares, whole = np.square(differences, out=differences), len(differences) // 4 * 4
    for first in range(4, whole, 4):
        squares[:4] += squares[first : first + 4]
    return np.asarray(sum([*squares[: min(whole, 4)], *squares[whole:]]))


def products_beat_a_tree(points: Array) -> bool:
    """Whether bounding every distance is quicker than a k-d tree, whose work doubles with each dimension."""
    n, d = points.shape
    if d < 5 or not n:
        return False
    variances = points[:: n // 200 + 1].var(axis=0)
    # Inputs that vary much less than the others add little to the tree's work.
    dimensions = variances.sum() / variances.max() if variances.any() else 0
    return bool(n <= 100 * 2 ** min(d, 4 + 2 * dimensions, 30))
