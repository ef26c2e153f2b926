"""Growing a tree one node at a time, with the splits that the user's code chooses."""

from collections.abc import Callable

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import unusable
from algorithms.trees.growing import Criterion, grow
from algorithms.trees.nodes import NO_CHILD, Nodes
from algorithms.trees.samples import Sorter


def grow_by_rule(
    X: Array,
    Y: Array,
    criterion: Criterion,
    max_depth: int | None,
    min_leaf: int,
    best_split: Callable[[Array, Array, Criterion, int], tuple[int, float] | None],
) -> Nodes:
    def stump(rows: Array, depth: int) -> Nodes:
        return grow(Sorter(X[rows]).repeated(), Y[rows], criterion, depth, min_leaf)[0]

    def cost(rows: Array, feature: int, threshold: float) -> float:
        left = X[rows, feature] <= threshold
        if left.all() or not left.any():
            raise unusable(
                f"best_split cuts feature {feature} at {threshold:g}, which leaves one side empty."
            )
        return float(stump(rows[left], 0).cost[0] + stump(rows[~left], 0).cost[0])

    waiting, nodes = [(np.arange(len(X)), 0)], []
    for rows, depth in waiting:  # it grows as nodes are split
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
        nodes.append((len(rows), fast.value[0], fast.cost[0], depth, feature, threshold, left))
        if split is not None:
            goes_left = X[rows, feature] <= threshold
            waiting += [(rows[goes_left], depth + 1), (rows[~goes_left], depth + 1)]
    return Nodes(X.shape[1], *map(np.array, zip(*nodes, strict=True)))
