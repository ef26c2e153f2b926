"""A tree at one stage of its growth."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, one_hot
from algorithms.core.model import Model
from algorithms.trees.growing import NO_CHILD, Criterion, Nodes
from algorithms.trees.painting import Boxes, paint_mean

NEVER = np.iinfo(np.int64).max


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
        node, moving = np.zeros(len(Z), np.intp), np.arange(len(Z))
        while len(moving := moving[self.is_split(node[moving])]):
            at = node[moving]
            goes_right = Z[moving, self.nodes.feature[at]] > self.nodes.threshold[at]
            node[moving] = self.nodes.left[at] + goes_right
        return np.asarray(self.nodes.value[node])

    def boxes(self) -> Boxes:
        """The lower corners, upper corners and values of the leaves that `paint_mean` needs."""
        leaves = self.leaves()
        if len(self.classes):
            leaves = leaves[self.nodes.value[leaves, 0] < 1]
        return self.nodes.lower[leaves], self.nodes.upper[leaves], self.nodes.value[leaves]

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        return paint_mean([self.boxes()], xs, ys, shares=bool(len(self.classes)))

    def loss_on(self, X: Array, y: Array) -> float | None:
        if self.criterion == "entropy":
            return None  # one mistake in a pure leaf makes it infinite
        targets = one_hot(y, len(self.classes)) if len(self.classes) else y[:, None]
        return float(((self.scores(X) - targets) ** 2).sum() / len(X))

    def region(self, node: Any) -> tuple[Array, Array]:
        undo = self.context.inputs.undo
        return undo(self.nodes.lower[node]), undo(self.nodes.upper[node])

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


def inherit_pruning(nodes: Nodes, pruned_at: Array) -> Array:
    """The step at which each node is removed: when it, or any of its ancestors, is pruned."""
    pruned_at = pruned_at.copy()
    for level in np.split(np.arange(len(nodes.left)), np.flatnonzero(np.diff(nodes.depth)) + 1):
        parents = level[nodes.left[level] != NO_CHILD]
        for children in (nodes.left[parents], nodes.left[parents] + 1):
            pruned_at[children] = np.minimum(pruned_at[children], pruned_at[parents])
    return pruned_at
