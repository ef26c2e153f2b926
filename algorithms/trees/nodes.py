"""A whole tree, as arrays."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property

NO_CHILD = -1


@dataclass(frozen=True, eq=False)
class Nodes:
    """Each array has a row per node. The root is node 0, and the nodes are in order of depth.

    A point goes to `left` if x[feature] ≤ threshold, and otherwise to `left + 1`.
    """

    inputs: int  # d, the number of features
    count: Array  # training points in the node
    value: Array  # (nodes, m): their class shares, or their mean target
    cost: Array  # count × impurity
    depth: Array
    feature: Array
    threshold: Array
    left: Array

    def parents_by_depth(self) -> list[Array]:
        parents = np.flatnonzero(self.left != NO_CHILD)
        return np.split(parents, np.flatnonzero(np.diff(self.depth[parents])) + 1)

    @cached_property
    def corners(self) -> tuple[Array, Array]:
        """`lower` and `upper`, both (nodes, d). A node's box holds lower < x ≤ upper."""
        lower, upper = (np.full((len(self.left), self.inputs), end) for end in (-np.inf, np.inf))
        for parents in self.parents_by_depth():
            left, feature = self.left[parents], self.feature[parents]
            children, twice = slice(left.min(initial=len(lower)), left.max(initial=0) + 2), parents.repeat(2)
            lower[children], upper[children] = lower.take(twice, axis=0), upper.take(twice, axis=0)
            upper[left, feature] = lower[left + 1, feature] = self.threshold[parents]
        return lower, upper
