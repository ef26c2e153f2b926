"""Growing whole trees, with all the nodes of one depth split at once.

Rounding chooses between equally good cuts, so changing the order of a sum here changes users' trees.
"""

from itertools import pairwise
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, in_chunks, keep_freed_memory, total
from algorithms.core.interruption import checkpoint
from algorithms.trees.level import Level
from algorithms.trees.nodes import NO_CHILD, Nodes
from algorithms.trees.random_features import Draw, draw_features
from algorithms.trees.samples import Samples

Criterion = Literal["gini", "entropy", "squared", "weighted"]
COUNTING = ("gini", "entropy")  # their sums are numbers of points
NUMBERS_AT_ONCE = 16_000  # arrays of this size stay in the processor's cache


class Targets:
    """What the trees must predict. The last axis of each array is the point, numbered as in `Samples`."""

    def __init__(self, samples: Samples, targets: Array, criterion: Criterion, copies: Array | None) -> None:
        self.criterion, self.copies = criterion, None if copies is None else copies.ravel()
        self.shifts = np.zeros(len(samples.rows))
        kind = np.intp if criterion in COUNTING else float  # whole numbers are summed much faster
        self._summed = Y = targets.T.astype(kind, "C").take(samples.rows.ravel(), 1)
        if criterion == "squared":  # centring keeps the squares accurate
            self._given, by_tree = Y[0], Y.reshape(samples.rows.shape)
            ascending = np.sort(targets[:, 0])
            self._all_differ = not (samples.has_ties or np.count_nonzero(ascending[1:] == ascending[:-1]))
            self.shifts = by_tree[:, 0] + np.add.reduce(by_tree - by_tree[:, :1], 1) / len(targets)
            Y = (by_tree - self.shifts[:, None]).reshape(1, -1)
            self._summed = np.concatenate([Y, Y * Y])
        elif criterion == "weighted":
            self._summed = np.concatenate([Y, _over_classes(Y)[None]])
        if self.copies is not None:
            self._summed *= self.copies
        self.Y = self._summed[: len(Y)]  # (m, points)

    def of_nodes(self, level: Level, points: Array) -> tuple[Array, Array, Array]:
        """Each node's count, its sums, and whether its targets differ.

        Unless the sums only count points, they have one more row, for the squares or the weights.
        """
        starts = level.starts
        sums = np.add.reduceat(self._summed.take(points, 1), starts, 1)
        if self.criterion in COUNTING:
            counts = _over_classes(sums)
            return counts, sums, np.maximum.reduce(sums) < counts
        counts = level.lengths if self.copies is None else np.add.reduceat(self.copies.take(points), starts)
        if self.criterion == "weighted":
            return counts, sums, np.count_nonzero(sums[:-1], axis=0) > 1
        if self._all_differ:
            return counts, sums, level.lengths > 1
        given = self._given.take(points)
        return counts, sums, np.minimum.reduceat(given, starts) < np.maximum.reduceat(given, starts)


@np.errstate(all="ignore")  # a cut after a node's last point divides by 0, and is then ruled out
def grow(
    samples: Samples,
    targets: Array,
    criterion: Criterion,
    max_depth: int | None,
    min_leaf: int = 1,
    draw: Draw | None = None,
    copies: Array | None = None,
) -> list[Nodes]:
    """Grow a tree on each sample. targets: (n, m), one-hot classes or one column of numbers.

    For the `weighted` Gini impurity, each point's 1 is replaced by its weight.
    `copies`, (trees, n), says how many times each point counts. With `draw` it needs a `min_leaf` of 1.
    """
    keep_freed_memory()
    wanted, features = Targets(samples, targets, criterion, copies), np.arange(len(samples.ranks))[:, None]
    level, found = Level.of_roots(samples, copies), list[tuple[Array, ...]]()
    while len(level.lengths):
        checkpoint()
        is_last = len(found) == max_depth
        if draw is not None:
            features = draw_features(level, min_leaf, draw)
        ranks = level.sorted_ranks(features[:1] if is_last else features)
        counts, sums, mixed = wanted.of_nodes(level, samples.points.take(ranks[0]))
        if is_last or not np.count_nonzero(mixed):
            first = ranks.take(level.starts)
            found.append((counts, sums, mixed, np.zeros(len(counts), bool), first, first))
            break
        merits, cuts, ranks = best_cuts(level, ranks, wanted, sums[: len(wanted.Y)], counts, min_leaf)
        splits, following = mixed & np.isfinite(merits), cuts + 1
        below, above = ranks.take(cuts), ranks.take(following, mode="clip")
        found.append((counts, sums, mixed, splits, below, above))
        level = level.children(ranks, splits, following)
    return _as_trees(found, samples, wanted)


def purity(sums: Array, counts: Array, criterion: Criterion) -> Array:
    """Minus count × impurity, up to a term that no split changes. The first axis of `sums` is the class.

    Gini impurity is the squared error of one-hot targets, so the two share a formula.
    """
    if criterion == "entropy":
        return _over_classes(sums * np.log2(np.maximum(sums, 1) / counts), rounds=True)
    if criterion == "weighted":
        sums = np.maximum(sums, 0)  # rounding in the sums of large weights can cancel a small weight
        return _over_classes(sums * sums, rounds=True) / np.maximum(_over_classes(sums, rounds=True), 1e-300)
    merits: Array = _over_classes(sums * sums) / counts
    return merits


def _over_classes(values: Array, rounds: bool = False) -> Array:
    """The sum over the first axis. If it `rounds`, it must do so as `total` does."""
    if len(values) <= 2:
        summed: Array = values[0] if len(values) == 1 else values[0] + values[1]
        return summed
    if rounds and len(values) > 3:
        return total(values.reshape(len(values), -1).T.copy()).reshape(values.shape[1:])
    return np.asarray(np.add.reduce(values))


def best_cuts(
    level: Level, ranks: Array, targets: Targets, sums: Array, counts: Array, min_leaf: int
) -> tuple[Array, Array, Array]:
    """Score the cut after every point in each row of `ranks`, (k, points). Of equal cuts, the first wins.

    sums: (m, nodes). For each node it returns the purity after its best cut, and the column of the last
    point on the left. It also returns one row of ranks, in which each node's come from its best row.
    """
    samples, lengths, starts, n = level.samples, level.lengths, level.starts, ranks.shape[1]
    criterion, Y, copies = targets.criterion, targets.Y, targets.copies
    totals, lasts = sums.astype(float, copy=False).repeat(lengths, 1)[:, None], level.ends - 1
    is_by_position = copies is None and criterion not in COUNTING
    sizes_by_position = level.points_on_each_side() if is_by_position else counts

    def score(some: Array) -> Array:
        points, sizes = samples.points.take(some), sizes_by_position
        sides = level.sums_on_each_side(Y.take(points, 1), totals)
        if criterion in COUNTING:
            sizes = _over_classes(sides)
        elif copies is not None:
            sizes = level.sums_on_each_side(copies.take(points)[None], counts.repeat(lengths))[0]
        purities = purity(sides, sizes, criterion)
        merits: Array = purities[0] + purities[1]
        for row in range(len(merits)):
            merits[row][lasts] = -np.inf
        if min_leaf > 1:
            np.copyto(merits, -np.inf, where=np.minimum(sizes[0], sizes[1]) < min_leaf)
        if samples.has_ties:  # no cut can part equal values
            x = samples.values.take(some).ravel()
            merits.put((x[:-1] == x[1:]).nonzero()[0], -np.inf)
        return merits

    merits = in_chunks(score, ranks, max(1, NUMBERS_AT_ONCE // (n * len(Y))))
    if len(ranks) == 1:
        merits, ranks, best = merits[0], ranks[0], np.maximum.reduceat(merits[0], starts)
    else:
        bests = np.maximum.reduceat(merits, starts, 1)
        chosen = (bests.argmax(0) * n).repeat(lengths)
        chosen += np.arange(n)
        merits, ranks, best = merits.take(chosen), ranks.take(chosen), np.maximum.reduce(bests)
    (hits,) = (merits == best.repeat(lengths)).nonzero()
    return best, hits.take(hits.searchsorted(starts)), ranks


def _as_trees(found: list[tuple[Array, ...]], samples: Samples, targets: Targets) -> list[Nodes]:
    """Work out the rest of each node's numbers, and give each tree its own nodes."""
    (trees, n), d, criterion = samples.rows.shape, len(samples.ranks), targets.criterion
    columns = [np.concatenate(column, axis=-1) for column in zip(*found, strict=True)]
    columns.append(np.arange(len(found)).repeat([len(level[0]) for level in found]))
    tree = np.zeros(len(columns[0]), np.intp)
    if trees > 1:
        tree = samples.points.take(columns[4]) // n
        order = tree.astype(np.uint16).argsort(kind="stable")
        tree, *columns = (column.take(order, axis=-1) for column in (tree, *columns))
    count, sums, mixed, splits, rank_below, rank_above, depth = columns

    squares = count if criterion == "gini" else 0
    if criterion in ("squared", "weighted"):
        sums, squares = sums[:-1], sums[-1]
    cost = np.maximum(squares - purity(sums, count, criterion), 0) * mixed
    sizes = _over_classes(sums, rounds=True) if criterion == "weighted" else count
    value = (sums / sizes + targets.shifts.take(tree)).T.copy()
    below, above = samples.values.take(rank_below), samples.values.take(rank_above)
    middle = (below + above) / 2
    feature, threshold = rank_below // (trees * n), np.where(middle < above, middle, below)
    bounds = tree.searchsorted(np.arange(trees + 1))
    earlier = splits.cumsum() - splits
    left = np.where(splits, 1 + 2 * (earlier - earlier.take(bounds.take(tree))), NO_CHILD)
    return [
        Nodes(d, count[a:b], value[a:b], cost[a:b], depth[a:b], feature[a:b], threshold[a:b], left[a:b])
        for a, b in pairwise(bounds.tolist())
    ]
