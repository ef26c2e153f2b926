"""The nodes of one depth, and the array operations that act on all of them at once."""

from itertools import pairwise

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from algorithms.trees.samples import Samples, key_type

KEYS_AT_ONCE = 128_000


class Level:
    """The nodes of one depth, in all the trees. Each node has a run of `lengths` entries in `points`."""

    def __init__(self, samples: Samples, points: Array, lengths: Array) -> None:
        self.samples, self.points, self.lengths = samples, points, lengths
        self.ends = np.add.accumulate(lengths)
        self.starts = self.ends - lengths

    @classmethod
    def of_roots(cls, samples: Samples, copies: Array | None) -> "Level":
        """With `copies`, (trees, n), the points that have none are left out."""
        if copies is None:
            return cls(samples, np.arange(samples.rows.size), np.full(*samples.rows.shape))
        return cls(samples, np.flatnonzero(copies), np.count_nonzero(copies, axis=1))

    def children(self, ranks: Array, splits: Array, right_starts: Array) -> "Level":
        """The next level. In `ranks`, each node that `splits` has its left child's points first."""
        lengths = np.empty((len(splits), 2), np.intp)
        np.subtract(right_starts, self.starts, lengths[:, 0])
        np.subtract(self.ends, right_starts, lengths[:, 1])
        points = self.samples.points.take(ranks.compress(splits.repeat(self.lengths)))
        return Level(self.samples, points, lengths.compress(splits, 0).ravel())

    def tree_bounds(self, points: Array) -> "pairwise[tuple[int, int]]":
        """Where each tree's part of some of the level's points starts and ends."""
        trees, n = self.samples.rows.shape
        return pairwise(points.searchsorted(np.arange(trees + 1) * n).tolist())

    def sorted_ranks(self, features: Array) -> Array:
        """The points' ranks, sorted within each node: (k, points).

        features: (k, 1), or (k, nodes) to give each node its own.
        """
        ranks, nodes, n = self.samples.ranks, len(self.lengths), len(self.points)
        if n == ranks.shape[1] and nodes == len(self.samples.rows) and features.shape[1] == 1:
            return np.asarray(features * n + np.arange(n))  # the roots' points are sorted already
        step = 1 << ranks.size.bit_length()
        kind = key_type((nodes * step).bit_length())
        node_keys = np.arange(0, nodes * step, step, dtype=kind).repeat(self.lengths)

        def sort(some: Array) -> Array:
            if len(some) == len(ranks):
                keys = ranks.take(self.points, 1)
            else:
                offsets = some * ranks.shape[1]
                offsets = offsets.repeat(self.lengths, 1) if some.shape[1] > 1 else offsets
                keys = ranks.take(self.points + offsets)
            keys = keys | node_keys  # the node is in the high bits
            keys.sort()
            keys &= step - 1
            return np.asarray(keys, np.intp)

        return in_chunks(sort, features, max(1, KEYS_AT_ONCE // n))

    def points_on_each_side(self) -> Array:
        """How many of its node's points are left and right of a cut after each point: (2, 1, points)."""
        sizes, lengths = np.empty((2, 1, n := len(self.points)), np.intp), self.lengths
        on_left = np.subtract(np.arange(1, n + 1), self.starts.repeat(lengths), sizes[0, 0])
        np.subtract(lengths.repeat(lengths), on_left, sizes[1, 0])
        return sizes.astype(float)

    def sums_on_each_side(self, values: Array, totals: Array) -> Array:
        """The sums of its node's values, left and right of a cut after each point: (m, 2, k, points).

        It overwrites `values`, (m, k, points). `totals` has the whole node's sums at each point.
        """
        firsts, parts = values.take(self.starts, -1), [values]
        if len(self.samples.rows) > 1 and values.dtype == float:  # each tree must round as it would alone
            parts = [values[..., start:end] for start, end in self.tree_bounds(self.points) if start < end]
        for part in parts:
            np.add.accumulate(part, -1, None, part)
        before = values.take(self.starts, -1)
        before -= firsts
        sides = np.empty((len(values), 2, *values.shape[1:]))
        left = np.subtract(values, before.repeat(self.lengths, -1), sides[:, 0])
        np.subtract(totals, left, sides[:, 1])
        return sides
