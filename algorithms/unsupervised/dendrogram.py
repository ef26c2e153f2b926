"""The fast form of agglomerative clustering, and the tree of merges that it makes."""

from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, copy_numbers, parts_of, rows_for, squared_distances
from algorithms.core.caching import cached_property
from algorithms.core.interruption import checkpoint
from algorithms.unsupervised.labelling import NearestPoint
from algorithms.unsupervised.ward import Merge, merge_in_rounds

Linkage = Literal["single", "complete", "average", "ward"]


def all_merges(X: Array, linkage: Linkage) -> list[Merge]:
    """Ward's linkage can merge many pairs at once, unless there are ties. Otherwise, follow a chain."""
    merges = merge_in_rounds(X) if linkage == "ward" else None
    return nearest_neighbour_chain(X, linkage) if merges is None else merges


def nearest_neighbour_chain(X: Array, linkage: Linkage) -> list[Merge]:
    """All merges, lowest first, in O(n²) time. Each is a point of each cluster, and their distance.

    Go from each cluster to its nearest one, until two clusters are each other's nearest. No other merge can
    separate those two, so they can be merged at once, and the merges sorted afterwards.
    """
    n = len(X)
    D, sizes, by_column = np.empty((n, n)), np.ones(n), np.asfortranarray(X)
    for part in parts_of(n, rows_for(4 * n)):
        np.sqrt(squared_distances(X[part], by_column), out=D[part])
    np.fill_diagonal(D, np.inf)
    merges: list[Merge] = []
    chain: list[int] = []
    while len(merges) < n - 1:
        checkpoint()
        chain = chain or [int((sizes > 0).argmax())]
        a, b = chain[-1], int(D[chain[-1]].argmin())
        if len(chain) < 2 or D[a, b] < D[a, chain[-2]]:
            chain.append(b)
            continue
        a, b = sorted([chain.pop(), chain.pop()])
        merges.append((a, b, float(D[a, b])))
        D[b] = D[:, b] = distances_from_union(D, sizes, a, b, linkage)
        D[:, a] = D[b, b] = np.inf
        sizes[a], sizes[b] = 0, sizes[a] + sizes[b]
    return sorted(merges, key=lambda merge: merge[2])


def distances_from_union(D: Array, sizes: Array, a: int, b: int, linkage: Linkage) -> Array:
    """The distances from the union of clusters a and b to all others, by the Lance–Williams formulas."""
    if linkage == "single":
        return np.asarray(np.minimum(D[a], D[b]))
    if linkage == "complete":
        return np.asarray(np.maximum(D[a], D[b]))
    if linkage == "average":
        return np.asarray((sizes[a] * D[a] + sizes[b] * D[b]) / (sizes[a] + sizes[b]))
    t = 1 / (sizes[a] + sizes[b] + sizes)
    parts = (sizes + sizes[a]) * t * D[a] * D[a] + (sizes + sizes[b]) * t * D[b] * D[b]
    return np.asarray(np.sqrt(np.maximum(parts - sizes * t * D[a, b] * D[a, b], 0)))


class Dendrogram:
    """The tree of merges. In `order`, the points of every cluster are next to each other.

    Merge m joins order[start:middle] and order[middle:end], where spans[m] is (start, middle, end). The
    larger part comes first and gives its number to the whole, so a cluster keeps its colour as it grows.
    """

    def __init__(self, X: Array, merges: list[Merge]) -> None:
        n = len(X)
        self.X, self.heights = X, np.array([height for _, _, height in merges])
        members, owner, parts = [[point] for point in range(n)], list(range(n)), []
        for a, b, _ in merges:
            larger, smaller = members[owner[a]], members[owner[b]]
            if len(larger) < len(smaller):
                larger, smaller = smaller, larger
            parts.append((larger[0], len(larger), len(larger) + len(smaller)))
            for point in smaller:
                owner[point] = larger[0]
            larger += smaller
        self.order = np.array(members[owner[0]])
        self.position = self.order.argsort()
        firsts, middles, ends = np.array(parts, np.intp).reshape(-1, 3).T
        self.spans = self.position[firsts][:, None] + np.column_stack([0 * ends, middles, ends])
        # The number of the cluster that begins at each position, until that cluster is merged.
        self._numbers = np.zeros(n, np.intp)
        self._numbers[self.spans[:, 1]] = np.arange(n - 1, 0, -1)

    def labels(self, merges_made: int) -> Array:
        """Each point's cluster, from 0."""
        begins = self._numbers < len(self.X) - merges_made
        return np.asarray(self._numbers[begins][begins.cumsum() - 1][self.position])

    def parts(self, merge: int) -> tuple[Array, Array]:
        start, middle, end = self.spans[merge]
        return self.order[start:middle], self.order[middle:end]

    @cached_property
    def links(self) -> Array:
        """For each merge, the closest two points of its two parts: (n − 1, 2) rows."""
        links = np.zeros((len(self.spans), 2), np.intp)
        for merge in range(len(links)):
            checkpoint()
            A, B = self.parts(merge)
            squares = squared_distances(self.X[A], self.X[B])
            i, j = divmod(int(squares.argmin()), len(B))
            links[merge] = A[i], B[j]
        return links

    @cached_property
    def brackets(self) -> Array:
        """Each merge as the line ⊓ over its two parts, in (position, height): (n − 1, 4, 2)."""
        tops = [(float(position), 0.0) for position in range(len(self.X))]  # by where a cluster begins
        brackets = []
        for (start, middle, _), height in zip(self.spans.tolist(), self.heights.tolist(), strict=True):
            left, right = tops[start], tops[middle]
            brackets.append([left, (left[0], height), (right[0], height), right])
            tops[start] = ((left[0] + right[0]) / 2, height)
        return np.array(brackets).reshape(-1, 4, 2)

    @cached_property
    def _search(self) -> tuple[Array, NearestPoint]:
        rows = np.flatnonzero(copy_numbers(self.X) == 0)
        return rows, NearestPoint(self.X[rows])

    def nearest_points(self, places: Array) -> Array:
        rows, nearest = self._search
        return np.asarray(rows[nearest(places)])
