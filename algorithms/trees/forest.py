"""The random forest, as a classifier and as a regressor."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from algorithms.core.data import Data
from algorithms.core.editable import Editable
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Blank, Model
from algorithms.core.settings import Limit, setting
from algorithms.core.step import Explanation, Outcome, Step, Steps, known_loss
from algorithms.trees.growing import NO_CHILD
from algorithms.trees.model import Tree
from algorithms.trees.painting import Boxes, paint_mean, round_shares
from algorithms.trees.tree import ClassImpurity, DecisionTree, TreeSettings, best_split, grow_tree, impurity


def bagging(
    n: int, trees: int, grow: Callable[[Array], Tree], rng: np.random.Generator
) -> Iterator[tuple[Tree, Array]]:
    """Grow each tree on n points drawn with replacement. The forest predicts the mean of its trees.

    bag: (n,) row numbers. Yields the tree, and which points it never saw, (n,): about 37% of them.
    """
    for _ in range(trees):
        bag = rng.integers(n, size=n)
        yield grow(bag), np.bincount(bag, minlength=n) == 0


MAX_BYTES = 400_000_000


@dataclass(frozen=True, eq=False)
class Forest(Model):
    """The mean of its trees. `boxes` holds each tree's leaves, ready for drawing."""

    trees: tuple[Tree, ...]
    boxes: tuple[Boxes, ...]
    out_of_bag_error: float | None

    def outputs(self, Z: Array) -> Array:
        summed = self.trees[0].outputs(Z)
        for tree in self.trees[1:]:
            checkpoint()
            summed += tree.outputs(Z)
        summed /= len(self.trees)
        return round_shares(summed) if len(self.classes) else summed

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        return paint_mean(self.boxes, xs, ys, shares=bool(len(self.classes)))

    def parameters(self) -> dict[str, Any]:
        leaves = [len(tree.leaves()) for tree in self.trees]
        return {"trees": len(self.trees), "leaves": leaves, "out_of_bag_error": self.out_of_bag_error}


class RandomForest(TreeSettings):
    """Average trees that are each grown on n points drawn with replacement.

    The loss is the out-of-bag error: each point is judged only by the trees that never saw it.

    votes: (n, m), the sum of those trees' outputs. voter_counts: (n,), their number.
    """

    title = "Random forest"
    main_settings = ("trees", "max_depth", "min_leaf", "max_features")
    loss_name = "Out-of-bag error"
    rule = (bagging, grow_tree, best_split, impurity)
    fast_form = DecisionTree.fast_form

    trees: int = setting(50, "Trees", "How many trees to average.", ge=1, le=2000, slider=(1, 300), log=True)
    max_features: Limit = setting(
        None,
        "Features per split",
        "Each split chooses among this many random features, which makes the trees differ more.",
        slider=(1, 2),
        unset="all",
    )

    def editable_rule(self) -> tuple[Editable, ...]:
        return ()  # its trees draw their features inside the fast form

    def steps(self, data: Data, start: Step | None) -> Steps:
        yield Step(Blank(data.context))
        forest, rng = Forest(data.context, (), (), None), self.rng()
        votes, voter_counts, size = np.zeros_like(data.targets), np.zeros(data.n), 0

        def grow(bag: Array) -> Tree:
            nodes = self.grown(data, rng, bag, self.max_features)
            return self.staged(data, nodes, np.flatnonzero(nodes.left != NO_CHILD), self.prunings(nodes))

        for tree, unseen in bagging(data.n, self.trees, grow, rng):
            votes[unseen] += in_chunks(tree.outputs, data.X[unseen], tree.rows_at_once)
            voter_counts += unseen
            error = _error(
                tree, votes[voter_counts > 0] / voter_counts[voter_counts > 0, None], data.y[voter_counts > 0]
            )
            forest = Forest(data.context, (*forest.trees, tree), (*forest.boxes, tree.boxes()), error)
            facts = {"trees": len(forest.trees), "points out of this bag": int(unseen.sum())}
            explanation = partial(Explanation, facts | {"this tree's leaves": len(tree.leaves())}, rival=tree)
            yield Step(forest, None if error is None else known_loss(error), explanation)
            arrays = (*vars(tree.nodes).values(), tree.split_at, tree.pruned_at, *forest.boxes[-1])
            size += sum(array.nbytes for array in arrays)
            if size > MAX_BYTES and len(forest.trees) < self.trees:
                return Outcome(
                    "stopped", "More trees of this size would not fit in memory. Limit their depth."
                )
        return Outcome("converged", "Every tree is grown.")

    def closing_note(self, data: Data, step: Step) -> str:
        return self.pruning_note(step.model.trees) if isinstance(step.model, Forest) else ""

    def equations(self) -> dict[str, str]:
        return {
            "Model": r"f(x) = \frac{1}{B}\sum_{b=1}^{B} \mathrm{tree}_b(x)",
            "Update": r"\text{grow a tree on } n \text{ points drawn with replacement}",
        }


def _error(tree: Tree, outputs: Array, y: Array) -> float | None:
    if not len(y):
        return None
    if len(tree.classes):
        return float((tree.merits(outputs).argmax(axis=1) != y).mean())
    return float(((outputs[:, 0] - y) ** 2).mean())


class ForestClassifier(RandomForest, ClassImpurity):
    """Scores are the mean of the trees' class shares, (n, classes)."""

    key = "forest"
    summary = "Averages many trees, each grown on a different random sample of the points."


class ForestRegressor(RandomForest):
    """The prediction is the mean of the trees', (n, 1)."""

    key = "forest-regression"
    task = "regression"
    summary = "Averages many step functions, each fitted to a different random sample of the points."
