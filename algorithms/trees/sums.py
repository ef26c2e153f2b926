"""What boosting builds: a sum of small trees."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.core.settings import setting
from algorithms.features import subscript
from algorithms.trees.growing import Criterion, grow
from algorithms.trees.model import NEVER, FinishedTree, Tree, summed_outputs
from algorithms.trees.nodes import NO_CHILD
from algorithms.trees.painting import paint_mean
from algorithms.trees.samples import Sorter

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
        self._samples = Sorter(data.X).repeated()

    def __call__(self, targets: Array) -> tuple[Tree, Array]:
        """The tree for these targets, (n, m), and its outputs at the points."""
        (nodes,) = grow(self._samples, targets, self.criterion, self.depth)
        split_at = np.where(nodes.left == NO_CHILD, NEVER, 0)
        tree = Tree(self.data.context, nodes, self.criterion, split_at, np.full(len(split_at), NEVER), 0)
        return tree, in_chunks(tree.outputs, self.data.X, tree.rows_at_once)


@dataclass(frozen=True, eq=False)
class TreeSum(Model):
    """base + Σ terms, where each term is a tree whose leaves hold what it adds."""

    data: Data
    base: Array  # (m,)
    terms: tuple[FinishedTree, ...]

    def plus(self, tree: Tree, values: Array, **changes: Any) -> Self:
        """A copy with one more term: this tree, with these values at its nodes."""
        term = FinishedTree.of(replace(tree, nodes=replace(tree.nodes, value=values)))
        return replace(self, terms=(*self.terms, term), **changes)

    def outputs(self, Z: Array) -> Array:
        return summed_outputs(self.terms, Z, self.base)

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        if not self.terms:
            return np.tile(self.base, (len(ys), len(xs), 1))
        boxes = [term.boxes for term in self.terms]
        return np.asarray(self.base + len(self.terms) * paint_mean(boxes, xs, ys, shares=False))


def first_question(tree: Tree) -> str:
    if not tree.is_split(0):
        return "none"
    return f"x{subscript(tree.nodes.feature[0] + 1)} ≤ {tree.threshold(0):.4g}"
