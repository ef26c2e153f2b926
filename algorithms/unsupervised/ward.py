"""A fast form of agglomerative clustering with Ward's linkage, which needs only the clusters' means."""

import numpy as np

from algorithms.core.arrays import Array, in_chunks, rows_for
from algorithms.core.data import largest_size
from algorithms.core.interruption import checkpoint
from algorithms.neighbours.distances import DistanceBounds, squares_to

Merge = tuple[int, int, float]  # a point of each cluster, and the distance between the clusters
MOST_SEARCHES = 30  # for each point. Ordinary data needs about 4
FEW_PAIRS = 30_000  # times the dimension. Up to this many, bounds save no time


def merge_in_rounds(X: Array) -> list[Merge] | None:
    """All merges, lowest first. In each round, every two clusters that are each other's nearest are merged.

    A union is never nearer to a third cluster than both its parts were, so only the clusters whose nearest
    one was merged have to search again. The result is None if there are ties, whose order would matter.
    """
    n = len(X)
    means, sizes, last_points = X - X.mean(axis=0), np.ones(n), np.arange(n)
    rounding = 1e-14 * largest_size(means) * np.sqrt(X.size)
    nearest, searching, searches = np.zeros(n, np.intp), np.arange(n), 0
    rounds = []
    while len(means) > 1:
        checkpoint()
        nearest[searching] = _nearest_clusters(means, sizes, searching, rounding)
        own = np.arange(len(means))
        a = np.flatnonzero((nearest[nearest] == own) & (own < nearest))
        if nearest.min() < 0 or not len(a) or (searches := searches + len(searching)) > MOST_SEARCHES * n:
            return None
        b = nearest[a]
        apart, share = means[a] - means[b], sizes[a] / (sizes[a] + sizes[b])
        heights = np.sqrt(2 * share * sizes[b] * np.einsum("md,md->m", apart, apart))
        rounds.append((last_points[a], last_points[b], heights))
        means[b] += share[:, None] * apart
        sizes[b] += sizes[a]
        is_merged, is_kept = np.zeros(len(means), bool), np.ones(len(means), bool)
        is_merged[a], is_merged[b], is_kept[a] = True, True, False
        kept = np.flatnonzero(is_kept)
        means, sizes, last_points, nearest = (
            means.take(kept, axis=0),
            sizes[kept],
            last_points[kept],
            nearest[kept],
        )
        searching, nearest = np.flatnonzero(is_merged[nearest]), (is_kept.cumsum() - 1)[nearest]
    if not rounds:
        return []
    a, b, heights = (np.concatenate(parts) for parts in zip(*rounds, strict=True))
    order = heights.argsort()
    if (np.diff(heights[order]) <= rounding).any():
        return None
    return list(zip(a[order].tolist(), b[order].tolist(), heights[order].tolist(), strict=True))


def _nearest_clusters(means: Array, sizes: Array, rows: Array, rounding: float) -> Array:
    """For each of these clusters its nearest, or −1 for a tie. Ward's d² is ‖μ_a − μ_b‖² / (w_a + w_b)."""
    weights = 0.5 / sizes

    def exactly(rows: Array) -> Array:
        squares = squares_to(means.take(rows, axis=0), means) / (weights[rows, None] + weights)
        nearest, least, second = _two_least(squares, rows)
        return np.where(np.sqrt(second) - np.sqrt(least) > rounding, nearest, -1)

    if len(rows) * means.size <= FEW_PAIRS:
        return exactly(rows)
    bounds, short, found = DistanceBounds(means), weights.astype(np.float32), np.empty(len(rows), np.intp)
    for block in bounds.blocks(len(rows)):
        own = rows[block]
        lower, norms = bounds.lower(means.take(own, axis=0))
        lower /= short[own, None] + short
        nearest, least, second = _two_least(lower, own)
        both = weights[own] + weights[nearest]
        most = bounds.upper(least * both, norms) / both
        if len(unsure := np.flatnonzero(~(most * (1 + 1e-6) < second))):
            nearest[unsure] = in_chunks(exactly, own[unsure], rows_for(means.size))
        if nearest.min() < 0:
            return np.full(len(rows), -1)
        found[block] = nearest
    return found


def _two_least(squares: Array, own: Array) -> tuple[Array, Array, Array]:
    """Each row's least column but its `own`, that value, and the next value. It overwrites `squares`."""
    rows = np.arange(len(squares))
    squares[rows, own] = np.inf
    nearest = squares.argmin(axis=1)
    least = squares[rows, nearest]
    squares[rows, nearest] = np.inf
    return nearest, least, squares[rows, squares.argmin(axis=1)]
