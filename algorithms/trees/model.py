"""A tree at one stage of its growth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, one_hot
from algorithms.core.caching import cached_property
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Model
from algorithms.trees.growing import Criterion
from algorithms.trees.nodes import Nodes
from algorithms.trees.painting import Boxes, paint_mean

NEVER = np.iinfo(np.int64).max
WALKS_AT_ONCE, NODES_AT_ONCE, STEPS_AT_ONCE = 16_000, 50_000, 4


@dataclass(frozen=True, eq=False)
class Tree(Model):
    """All stages share the full tree. A node is split from step `split_at` until step `pruned_at`."""

    nodes: Nodes
    criterion: Criterion
    split_at: Array
    pruned_at: Array
    stage: int

    def is_split(self, nodes: Any = slice(None)) -> Array:
        return np.asarray((self.split_at[nodes] <= self.stage) & (self.stage < self.pruned_at[nodes]))

    def leaves(self) -> Array:
        is_split = self.is_split()
        children = self.nodes.left[is_split]
        present = np.concatenate([[0], children, children + 1])
        return np.asarray(present[~is_split[present]])

    def outputs(self, Z: Array) -> Array:
        return leaf_values([self], Z, np.zeros(len(Z), np.intp), np.arange(len(Z)))

    def leaf_boxes(self, shares: bool) -> Boxes:
        """The lower corners, upper corners and values of the leaves that `paint_mean` needs."""
        leaves, (lower, upper) = self.leaves(), self.nodes.corners
        if shares:
            leaves = leaves[self.nodes.value[leaves, 0] < 1]
        return lower.take(leaves, 0), upper.take(leaves, 0), self.nodes.value.take(leaves, 0)

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        shares = bool(len(self.classes))
        return paint_mean([self.leaf_boxes(shares)], xs, ys, shares)

    def loss_on(self, X: Array, y: Array) -> float | None:
        if self.criterion == "entropy":
            return None  # one mistake in a pure leaf makes it infinite
        targets = one_hot(y, len(self.classes)) if len(self.classes) else y[:, None]
        return float(((self.scores(X) - targets) ** 2).sum() / len(X))

    def region(self, node: Any) -> tuple[Array, Array]:
        undo, (lower, upper) = self.context.inputs.undo, self.nodes.corners
        return undo(lower[node]), undo(upper[node])

    def threshold(self, node: Any) -> Array:
        feature, scaler = self.nodes.feature[node], self.context.inputs
        return np.asarray(self.nodes.threshold[node] * scaler.scale[feature] + scaler.mean[feature])

    def splits(self) -> tuple[Array, Array, Array]:
        split = np.flatnonzero(self.is_split())
        lower, upper = self.region(split)
        along = np.arange(len(split)), self.nodes.feature[split]
        lower[along] = upper[along] = self.threshold(split)
        return lower, upper, self.nodes.depth[split]

    def parameters(self) -> dict[str, Any]:
        is_split = self.is_split()
        present = np.union1d(np.flatnonzero(is_split), self.leaves())
        listed = []
        for node in present:
            entry = {"points": int(self.nodes.count[node]), "value": self.nodes.value[node].tolist()}
            if is_split[node]:
                left = int(np.searchsorted(present, self.nodes.left[node]))
                test = {"feature": int(self.nodes.feature[node]), "threshold": float(self.threshold(node))}
                entry |= {**test, "left": left, "right": left + 1}
            listed.append(entry)
        return {"leaves": len(self.leaves()), "depth": int(self.nodes.depth[present].max()), "nodes": listed}


class FinishedTree(Tree):
    """One of the trees of a forest or a sum. Many steps draw it, so it keeps its boxes."""

    @classmethod
    def of(cls, tree: Tree) -> "FinishedTree":
        return cls(tree.context, tree.nodes, tree.criterion, tree.split_at, tree.pruned_at, tree.stage)

    @cached_property
    def boxes(self) -> Boxes:
        return self.leaf_boxes(shares=False)

    @cached_property
    def share_boxes(self) -> Boxes:
        return self.leaf_boxes(shares=True)


def leaf_values(trees: Sequence[Tree], Z: Array, which: Array, rows: Array) -> Array:
    """What the tree `which[i]` gives the point `Z[rows[i]]`, for each i. They all walk down together."""
    parts = [(t.is_split(), t.nodes.left, t.nodes.feature, t.nodes.threshold, t.nodes.value) for t in trees]
    is_split, left, feature, threshold, value = map(np.concatenate, zip(*parts, strict=True))
    sizes = np.array([len(tree.nodes.left) for tree in trees])
    roots = sizes.cumsum() - sizes
    # A leaf leads to itself, so the points that have arrived need to be set aside only now and then.
    left = np.where(is_split, left + roots.repeat(sizes), np.arange(len(left)))
    threshold = np.where(is_split, threshold, np.inf)
    flat, depth = Z.ravel(), int(max(tree.nodes.depth[-1] for tree in trees))
    reached = node = roots.take(which)
    walking, offsets = np.arange(len(rows)), rows * Z.shape[1]
    while True:
        checkpoint()
        for _ in range(min(STEPS_AT_ONCE, depth)):
            goes_right = flat.take(offsets + feature.take(node)) > threshold.take(node)
            node = left.take(node) + goes_right.astype(np.intp)
        reached[walking], depth = node, depth - STEPS_AT_ONCE
        if depth <= 0 or not len(going_on := is_split.take(node).nonzero()[0]):
            break
        node, walking, offsets = node.take(going_on), walking.take(going_on), offsets.take(going_on)
    return np.asarray(value.take(reached, axis=0))


def summed_outputs(trees: Sequence[Tree], Z: Array, base: Array) -> Array:
    """base + each tree's outputs in turn: (n, m)."""
    summed, n = np.tile(base, (len(Z), 1)), len(Z)
    largest = max((len(tree.nodes.left) for tree in trees), default=1)
    size = max(1, min(WALKS_AT_ONCE // max(n, 1), NODES_AT_ONCE // largest))
    for first in range(0, len(trees), size):
        group = trees[first : first + size]
        values = leaf_values(group, Z, np.arange(len(group)).repeat(n), np.tile(np.arange(n), len(group)))
        for outputs in values.reshape(len(group), *summed.shape):
            summed += outputs
    return summed


def inherit_pruning(nodes: Nodes, pruned_at: Array) -> Array:
    """The step at which each node is removed: when it, or any of its ancestors, is pruned."""
    pruned_at = pruned_at.copy()
    for parents in nodes.parents_by_depth():
        for children in (nodes.left[parents], nodes.left[parents] + 1):
            pruned_at[children] = np.minimum(pruned_at[children], pruned_at[parents])
    return pruned_at
