"""Growing a whole tree, with all the nodes of one depth split at once."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, centre, take, total
from algorithms.core.interruption import checkpoint

Criterion = Literal["gini", "entropy", "squared", "weighted"]
NO_CHILD = -1


@dataclass(frozen=True, eq=False)
class Nodes:
    """A tree as arrays with a row per node. The root is node 0, and children come after their parent.

    A point goes to `left` if x[feature] ≤ threshold, and otherwise to `left + 1`.
    """

    count: Array  # training points in the node
    value: Array  # (nodes, m): their class shares, or their mean target
    cost: Array  # count × impurity
    depth: Array
    lower: Array  # (nodes, d): the node's box holds lower < x ≤ upper
    upper: Array
    feature: Array
    threshold: Array
    left: Array


def grow(
    X: Array,
    targets: Array,
    criterion: Criterion,
    max_depth: int | None,
    min_leaf: int,
    max_features: int | None,
    rng: np.random.Generator,
    orders: list[Array] | None = None,
) -> Nodes:
    """X: (n, d). targets: (n, m), one-hot classes or one column of numbers.

    For the `weighted` Gini impurity, each point's 1 is replaced by its weight. To grow many trees on the same
    X faster, pass `sorted_orders(X)` as `orders`.
    """
    n, d = X.shape
    shift = centre(targets) if criterion == "squared" else 0.0  # centring keeps the squares accurate
    Y, labels = targets - shift, targets @ np.arange(1.0, targets.shape[1] + 1)
    squares = total(Y * Y)
    if criterion == "weighted":
        labels, squares = targets.argmax(axis=1), total(Y)
    # For each feature, the points of this depth: grouped by node, and sorted within each node.
    orders = orders or sorted_orders(X)
    counts, lower, upper = np.array([n]), np.full((1, d), -np.inf), np.full((1, d), np.inf)
    levels: list[tuple[Array, ...]] = []
    made, child_of = 1, np.empty(n, np.intp)

    while len(counts):
        checkpoint()
        starts, node = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
        sums = np.add.reduceat(take(Y, orders[0]), starts)
        here = labels[orders[0]]
        mixed = np.minimum.reduceat(here, starts) < np.maximum.reduceat(here, starts)
        base = 0.0 if criterion == "entropy" else np.add.reduceat(squares[orders[0]], starts)
        cost = np.where(mixed, np.maximum(base - purity(sums, counts, criterion), 0), 0.0)

        if len(levels) == max_depth and max_features is None:  # no cut is needed, nor a random draw
            merits, thresholds, sizes = np.zeros((3, 1, len(counts)), np.intp)
        else:
            cuts = [
                best_cuts(X[:, axis][order], take(Y, order), starts, counts, node, sums, criterion, min_leaf)
                for axis, order in enumerate(orders)
            ]
            merits, thresholds, sizes = (np.array(part) for part in zip(*cuts, strict=True))
        if max_features is not None and max_features < d:
            # Each node draws its features from those that can split it at all.
            draws = np.where(np.isfinite(merits), rng.random(merits.shape), np.inf)
            merits[draws.argsort(axis=0).argsort(axis=0) >= max_features] = -np.inf
        feature, every = merits.argmax(axis=0), np.arange(len(counts))
        threshold = thresholds[feature, every]
        splits = mixed & np.isfinite(merits[feature, every]) & (max_depth is None or len(levels) < max_depth)
        first_child = 2 * (np.cumsum(splits) - 1)
        left = np.where(splits, made + first_child, NO_CHILD)
        depth = np.full(len(counts), len(levels))
        value = sums / (total(sums) if criterion == "weighted" else counts)[:, None] + shift
        levels.append((counts, value, cost, depth, lower, upper, feature, threshold, left))

        going_on = splits[node]
        points, parents = orders[0][going_on], node[going_on]
        child_of[points] = first_child[parents] + (X[points, feature[parents]] > threshold[parents])
        orders = [order[going_on] for order in orders]
        orders = [order[np.argsort(child_of[order], kind="stable")] for order in orders]
        on_left = sizes[feature, every][splits]
        counts = np.column_stack([on_left, counts[splits] - on_left]).ravel()
        lower, upper = np.repeat(lower[splits], 2, axis=0), np.repeat(upper[splits], 2, axis=0)
        upper[first_child[splits], feature[splits]] = threshold[splits]
        lower[first_child[splits] + 1, feature[splits]] = threshold[splits]
        made += len(counts)
    return Nodes(*(np.concatenate(column) for column in zip(*levels, strict=True)))


def sorted_orders(X: Array) -> list[Array]:
    return [np.argsort(column, kind="stable") for column in X.T]


def purity(sums: Array, counts: Array, criterion: Criterion) -> Array:
    """Minus count × impurity, up to a term that no split changes.

    Gini impurity is the squared error of one-hot targets, so the two share a formula.
    """
    if criterion == "entropy":
        return total(sums * np.log2(np.maximum(sums, 1) / counts[:, None]))
    if criterion == "weighted":
        sums = np.maximum(sums, 0)  # rounding in the sums of large weights can cancel a small weight
        counts = np.maximum(total(sums), 1e-300)
    return np.asarray(total(sums * sums) / counts)


def best_cuts(
    x: Array,
    Y: Array,
    starts: Array,
    counts: Array,
    node: Array,
    sums: Array,
    criterion: Criterion,
    min_leaf: int,
) -> tuple[Array, Array, Array]:
    """For each node, its best cut along x: the purity after it, the threshold, and the points on its left."""
    checkpoint()
    running = Y.cumsum(axis=0)
    left_sums = running - take(take(running, starts) - take(Y, starts), node)
    on_left = np.arange(1, len(x) + 1) - starts[node]
    on_right, following = counts[node] - on_left, np.append(x[1:], np.inf)
    merit = purity(left_sums, on_left, criterion)
    merit += purity(take(sums, node) - left_sums, np.maximum(on_right, 1), criterion)
    merit[(on_left < min_leaf) | (on_right < min_leaf) | (x == following)] = -np.inf
    best = np.maximum.reduceat(merit, starts)
    at = np.minimum.reduceat(np.where(merit == best[node], np.arange(len(x)), len(x)), starts)
    middle = (x[at] + following[at]) / 2
    return best, np.where(middle < following[at], middle, x[at]), on_left[at]
