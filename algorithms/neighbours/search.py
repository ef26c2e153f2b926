"""Finding the nearest points. Of equally distant points, the earlier in the data counts as nearer."""

from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, copy_numbers, in_chunks, rows_for
from algorithms.core.interruption import checkpoint

Metric = Literal["euclidean", "manhattan", "chebyshev"]
MINKOWSKI_POWER = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
MOST_TIED = 256  # beyond this many at one distance, the k-d tree's own fixed order decides


class NeighbourSearch:
    """A k-d tree over X, (n, d), that answers queries for up to `most` neighbours."""

    def __init__(self, X: Array, metric: Metric, most: int) -> None:
        from scipy.spatial import cKDTree

        self.metric = metric
        copies = copy_numbers(X)
        self.rows = np.flatnonzero(copies < most)  # later copies can never be neighbours
        self.most_copies = min(int(copies.max(initial=0)) + 1, most)
        self.has_copies = bool(len(self.rows) > 1.2 * np.count_nonzero(copies == 0))
        self.points = X[self.rows]
        checkpoint()
        self.tree = cKDTree(self.points)

    def nearest(self, places: Array, k: int) -> tuple[Array, Array]:
        """Distances and row numbers of each place's k nearest points, nearest first: (m, k) each."""
        both = in_chunks(lambda part: self._nearest(part, k), places, rows_for(40 * k))
        return both[..., 0], self.rows[both[..., 1].astype(np.intp)]

    def query(self, places: Array, k: int) -> tuple[Array, Array]:
        """The tree's own answer, as positions in `points`, with ties in no stated order."""
        distances, found = self.tree.query(places, k, p=MINKOWSKI_POWER[self.metric])
        return distances.reshape(len(places), k), found.reshape(len(places), k)

    def _nearest(self, places: Array, k: int, spare: int = 1) -> Array:
        asked = min(k + spare, len(self.rows))
        distances, found = self.query(places, asked)
        tied = np.flatnonzero((distances[:, 1:] == distances[:, :-1]).any(axis=1))
        order = np.lexsort((found[tied], distances[tied]))
        found[tied] = np.take_along_axis(found[tied], order, axis=1)
        answer = np.stack([distances[:, :k], found[:, :k]], axis=-1)
        # If the tie for the k-th neighbour includes the last point found, more points may be tied.
        unsettled = distances[:, k - 1] == distances[:, -1]
        if unsettled.any() and asked < len(self.rows) and spare < MOST_TIED:
            answer[unsettled] = self._nearest(places[unsettled], k, spare * 16)
        return answer


def others_among(found: Array, rows: Array) -> Array:
    """For the neighbours (m, k + 1) of training `rows`, a mask that keeps the k that are not the row."""
    own = found == rows[:, None]
    own[~own.any(axis=1), -1] = True  # the row's own duplicates filled the list
    return np.asarray(~own)
