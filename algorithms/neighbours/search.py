"""Finding the nearest points. Of equally distant points, the earlier in the data counts as nearer."""

from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array, copy_numbers, parts_of, rows_for
from algorithms.core.caching import cached_property
from algorithms.core.interruption import checkpoint
from algorithms.neighbours.distances import DistanceBounds, products_beat_a_tree, squared_lengths

Metric = Literal["euclidean", "manhattan", "chebyshev"]
MINKOWSKI_POWER = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
MOST_TIED = 256  # beyond this many at one distance, each place is searched by itself


class NeighbourSearch:
    """Finds up to `most` neighbours in X, (n, d), with a k-d tree or, for many inputs, matrix products."""

    def __init__(self, X: Array, metric: Metric, most: int) -> None:
        self.metric = metric
        copies = copy_numbers(X)
        self.rows = np.flatnonzero(copies < most)  # later copies can never be neighbours
        self.most_copies = min(int(copies.max(initial=0)) + 1, most)
        self.has_copies = bool(len(self.rows) > 1.2 * np.count_nonzero(copies == 0))
        self.points = X.take(self.rows, axis=0)
        checkpoint()
        by_products = metric == "euclidean" and products_beat_a_tree(self.points)
        self.bounds = DistanceBounds(self.points) if by_products else None

    @cached_property
    def tree(self) -> Any:
        return quick_tree(self.points)

    def nearest(self, places: Array, k: int) -> tuple[Array, Array]:
        """Distances and row numbers of each place's k nearest points, nearest first: (m, k) each."""
        distances, found = np.empty((len(places), k)), np.empty((len(places), k), np.intp)
        left = np.arange(len(places))
        if self.bounds is not None:
            is_left = np.ones(len(places), bool)
            for block in self.bounds.blocks(len(places), k * places.shape[1]):
                done, *answer = _by_products(self.bounds, places[block], k)
                distances[block][done], found[block][done] = answer
                is_left[block][done] = False
            left = np.flatnonzero(is_left)
        for block in parts_of(len(left), rows_for(max(40, 2 ** min(places.shape[1], 12)) * k)):
            part = block if self.bounds is None else left[block]
            distances[part], found[part] = self._by_tree(places[part], k)
        return distances, self.rows.take(found)

    def kth_nearest(self, places: Array, k: int) -> Array:
        """The row number of a point that is as far from each place as its k-th nearest: (m,)."""
        if self.bounds is not None:
            return self.nearest(places, k)[1][:, -1]
        return np.asarray(self.rows[self.tree.query(places, [k], p=MINKOWSKI_POWER[self.metric])[1][:, 0]])

    def query(self, places: Array, k: int) -> tuple[Array, Array]:
        """The tree's own answer, as positions in `points`, with ties in no stated order."""
        distances, found = self.tree.query(places, k, p=MINKOWSKI_POWER[self.metric])
        return distances.reshape(len(places), k), found.reshape(len(places), k)

    def _by_tree(self, places: Array, k: int, spare: int = 1) -> tuple[Array, Array]:
        asked = min(k + spare, len(self.rows))
        checkpoint()
        distances, found = self.query(places, asked)
        if (is_tied := distances[:, 1:] == distances[:, :-1]).any():
            tied = np.flatnonzero(is_tied.any(axis=1))
            order = np.lexsort((found[tied], distances[tied]))
            found[tied] = np.take_along_axis(found[tied], order, axis=1)
            # If the tie for the k-th neighbour includes the last point found, more points may be tied.
            unsettled = distances[:, k - 1] == distances[:, -1]
            if unsettled.any() and asked < len(self.rows):
                places, radii = places[unsettled], distances[unsettled, -1]
                if spare < MOST_TIED:
                    found[unsettled, :k] = self._by_tree(places, k, spare * 16)[1]
                else:
                    found[unsettled, :k] = [
                        self._within(*each)[:k] for each in zip(places, radii, strict=True)
                    ]
        return distances[:, :k], found[:, :k]

    def _within(self, place: Array, radius: float) -> Array:
        """The points up to this far from one place, nearest first."""
        checkpoint()
        power = MINKOWSKI_POWER[self.metric]
        found = np.sort(self.tree.query_ball_point(place, radius * (1 + 1e-9), p=power))
        apart = np.ascontiguousarray((self.points.take(found, axis=0) - place).T)
        distances = np.sqrt(squared_lengths(apart)) if power == 2 else np.linalg.norm(apart, power, axis=0)
        return np.asarray(found[distances.argsort(kind="stable")])


def quick_tree(points: Array) -> Any:
    """A k-d tree that halves its boxes. It is built twice as fast as one that halves their points."""
    from scipy.spatial import cKDTree

    return cKDTree(points, balanced_tree=False)


def _by_products(bounds: DistanceBounds, places: Array, k: int) -> tuple[Array, Array, Array]:
    """The places that the bounds leave with few candidates, and their distances and nearest points."""
    lower, norms = bounds.lower(places)
    m, n = lower.shape
    # Any k points limit the k-th distance. The nearest points of many groups give a tight limit quickly.
    groups = min(n, max(8 * k, 256))
    nearest_of_group = lower[:, : n // groups * groups].reshape(m, -1, groups).min(axis=1)
    limit = bounds.upper(np.partition(nearest_of_group, k - 1, axis=1)[:, k - 1], norms)
    at = np.flatnonzero(lower <= limit[:, None])
    starts = at.searchsorted(n * np.arange(m + 1))
    counts = np.diff(starts)
    done = np.flatnonzero((counts >= k) & (counts <= 2 * k + 100))
    # Each place has a row of candidates, which is padded to the length of the longest.
    ranks, counts = np.arange(counts[done].max(initial=k)), counts[done, None]
    candidates = at[starts[done, None] + np.minimum(ranks, counts - 1)] - n * done[:, None]
    differences = bounds.columns.take(candidates, axis=1)
    differences -= places[done].T[:, :, None]
    distances = np.where(ranks < counts, np.sqrt(squared_lengths(differences)), np.inf)
    order = distances.argsort(axis=1, kind="stable")[:, :k] + len(ranks) * np.arange(len(done))[:, None]
    return done, distances.take(order), candidates.take(order)


def others_among(found: Array, rows: Array) -> Array:
    """For the neighbours (m, k + 1) of training `rows`, a mask that keeps the k that are not the row."""
    own = found == rows[:, None]
    own[~own.any(axis=1), -1] = True  # the row's own duplicates filled the list
    return np.asarray(~own)
