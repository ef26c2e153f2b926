"""What boosting builds: a sum of small trees."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from algorithms.core.data import Data
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Model
from algorithms.core.settings import setting
from algorithms.features import subscript
from algorithms.trees.growing import NO_CHILD, Criterion, grow, sorted_orders
from algorithms.trees.model import NEVER, Tree
from algorithms.trees.painting import Boxes, paint_mean

MAX_ROUNDS = 2_000
MAX_DEPTH = 8


def rounds_setting(default: int) -> Any:
    return setting(
        default, "Rounds", "How many trees to add.", ge=1, le=MAX_ROUNDS, slider=(1, 500), log=True
    )


def depth_setting(default: int) -> Any:
    help = "The maximum depth of each tree. A tree of depth 1 is called a stump."
    return setting(default, "Depth", help, ge=1, le=MAX_DEPTH, slider=(1, 5))


class SmallTrees:
    """Grows one small tree after another on the same points."""

    def __init__(self, data: Data, criterion: Criterion, depth: int) -> None:
        self.data, self.criterion, self.depth = data, criterion, depth
        self._orders, self._rng = sorted_orders(data.X), np.random.default_rng(0)

    def __call__(self, targets: Array) -> tuple[Tree, Array]:
        """The tree for these targets, (n, m), and its outputs at the points."""
        nodes = grow(self.data.X, targets, self.criterion, self.depth, 1, None, self._rng, self._orders)
        split_at = np.where(nodes.left == NO_CHILD, NEVER, 0)
        tree = Tree(self.data.context, nodes, self.criterion, split_at, np.full(len(split_at), NEVER), 0)
        return tree, in_chunks(tree.outputs, self.data.X, tree.rows_at_once)


@dataclass(frozen=True, eq=False)
class TreeSum(Model):
    """base + Σ terms, where each term is a tree whose leaves hold what it adds."""

    data: Data
    base: Array  # (m,)
    terms: tuple[Tree, ...]
    boxes: tuple[Boxes, ...]  # each term's leaves, ready for drawing

    def plus(self, tree: Tree, values: Array, **changes: Any) -> Self:
        """A copy with one more term: this tree, with these values at its nodes."""
        term, leaves = replace(tree, nodes=replace(tree.nodes, value=values)), tree.leaves()
        boxes = tree.nodes.lower[leaves], tree.nodes.upper[leaves], values[leaves]
        return replace(self, terms=(*self.terms, term), boxes=(*self.boxes, boxes), **changes)

    def outputs(self, Z: Array) -> Array:
        summed = np.tile(self.base, (len(Z), 1))
        for term in self.terms:
            checkpoint()
            summed += term.outputs(Z)
        return summed

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        if not self.terms:
            return np.tile(self.base, (len(ys), len(xs), 1))
        return np.asarray(self.base + len(self.terms) * paint_mean(self.boxes, xs, ys, shares=False))


def first_question(tree: Tree) -> str:
    if not tree.is_split(0):
        return "none"
    return f"x{subscript(tree.nodes.feature[0] + 1)} ≤ {tree.threshold(0):.4g}"
