"""Growing a tree one node at a time, with the splits that the user's code chooses."""

from collections.abc import Callable

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import unusable
from algorithms.trees.growing import NO_CHILD, Criterion, Nodes, grow


def grow_by_rule(
    X: Array,
    Y: Array,
    criterion: Criterion,
    max_depth: int | None,
    min_leaf: int,
    best_split: Callable[[Array, Array, Criterion, int], tuple[int, float] | None],
) -> Nodes:
    def stump(rows: Array, depth: int) -> Nodes:
        return grow(X[rows], Y[rows], criterion, depth, min_leaf, None, np.random.default_rng(0))

    def cost(rows: Array, feature: int, threshold: float) -> float:
        left = X[rows, feature] <= threshold
        if left.all() or not left.any():
            raise unusable(
                f"best_split cuts feature {feature} at {threshold:g}, which leaves one side empty."
            )
        return float(stump(rows[left], 0).cost[0] + stump(rows[~left], 0).cost[0])

    unbounded = np.full(X.shape[1], np.inf)
    waiting, nodes = [(np.arange(len(X)), 0, -unbounded, unbounded)], []
    for rows, depth, lower, upper in waiting:  # it grows as nodes are split
        fast, split = stump(rows, 1), None
        if depth != max_depth and (Y[rows] != Y[rows[0]]).any():
            split = best_split(X[rows], Y[rows], criterion, min_leaf)
        if split is not None:
            own, least = cost(rows, *split), fast.cost[1:].sum()
            same_sides = X[rows, split[0]] <= split[1], X[rows, fast.feature[0]] <= fast.threshold[0]
            is_other_cut = split[0] != fast.feature[0] or (same_sides[0] != same_sides[1]).any()
            # Of equally good cuts, rounding picks one. Taking the fast form's lets right code give its tree.
            if fast.left[0] != NO_CHILD and is_other_cut and abs(own - least) <= 1e-10 * fast.cost[0]:
                split = int(fast.feature[0]), float(fast.threshold[0])
        feature, threshold = split or (0, 0.0)
        left = NO_CHILD if split is None else len(waiting)
        nodes.append((len(rows), fast.value[0], fast.cost[0], depth, lower, upper, feature, threshold, left))
        if split is not None:
            goes_left, is_cut = X[rows, feature] <= threshold, np.arange(X.shape[1]) == feature
            waiting.append((rows[goes_left], depth + 1, lower, np.where(is_cut, threshold, upper)))
            waiting.append((rows[~goes_left], depth + 1, np.where(is_cut, threshold, lower), upper))
    return Nodes(*map(np.array, zip(*nodes, strict=True)))
