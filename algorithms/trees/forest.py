"""The random forest, as a classifier and as a regressor."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Blank, Model
from algorithms.core.settings import Limit, setting
from algorithms.core.step import Account, Outcome, Step, Steps, known_loss
from algorithms.trees.model import SHARE_DECIMALS, Tree, paint_boxes
from algorithms.trees.tree import ClassImpurity, TreeSettings

MAX_NODES = 4_000_000  # about 500 MB for two classes


@dataclass(frozen=True, eq=False)
class Forest(Model):
    """The mean of its trees. `boxes` holds each tree's leaves, ready for drawing."""

    trees: tuple[Tree, ...]
    boxes: tuple[tuple[Array, Array, Array], ...]
    out_of_bag_error: float | None

    def outputs(self, Z: Array) -> Array:
        summed = self.trees[0].outputs(Z)
        for tree in self.trees[1:]:
            checkpoint()
            summed += tree.outputs(Z)
        return self._mean(summed)

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        lower, upper, values = (np.concatenate(part) for part in zip(*self.boxes, strict=True))
        return self._mean(paint_boxes(lower, upper, values, xs, ys))

    def _mean(self, summed: Array) -> Array:
        mean = summed / len(self.trees)
        return mean.round(SHARE_DECIMALS) + 0.0 if len(self.classes) else mean

    def parameters(self) -> dict[str, Any]:
        leaves = [len(values) for _, _, values in self.boxes]
        return {"trees": len(self.trees), "leaves": leaves, "out_of_bag_error": self.out_of_bag_error}


class RandomForest(TreeSettings):
    """Average trees that are each grown on n points drawn with replacement.

    The loss is the out-of-bag error: each point is judged only by the trees that never saw it.

    votes: (n, m), the sum of those trees' outputs. judges: (n,), their number.
    """

    title = "Random forest"
    main_settings = ("trees", "max_depth", "min_leaf", "max_features")
    loss_name = "Out-of-bag error"

    trees: int = setting(50, "Trees", "How many trees to average.", ge=1, le=2000, slider=(1, 300), log=True)
    max_features: Limit = setting(
        None,
        "Features per split",
        "Each split chooses among this many random features, which makes the trees differ more.",
        slider=(1, 2),
        unset="all",
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        yield Step(Blank(data.context))
        forest, rng = Forest(data.context, (), (), None), self.rng()
        votes, judges, nodes = np.zeros_like(data.targets), np.zeros(data.n), 0
        for _ in range(self.trees):
            bag = rng.integers(data.n, size=data.n)
            tree = self.plan(data, rng, bag, self.max_features)[0]
            unseen = np.bincount(bag, minlength=data.n) == 0
            votes[unseen] += tree.outputs(data.X[unseen])
            judges += unseen
            error = _error(tree, votes[judges > 0] / judges[judges > 0, None], data.y[judges > 0])
            forest = Forest(data.context, (*forest.trees, tree), (*forest.boxes, tree.boxes()), error)
            facts = {"trees": len(forest.trees), "points out of this bag": int(unseen.sum())}
            account = partial(Account, facts | {"this tree's leaves": len(forest.boxes[-1][2])}, rival=tree)
            yield Step(forest, None if error is None else known_loss(error), account)
            nodes += len(tree.nodes.left) * (12 + data.class_count) // 14
            if nodes > MAX_NODES:
                return Outcome(
                    "stopped", "More trees of this size would not fit in memory. Limit their depth."
                )
        return Outcome("converged", "Every tree is grown.")

    def formulas(self) -> dict[str, str]:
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
    summary = "Averages many trees, each grown on a different draw of the points."


class ForestRegressor(RandomForest):
    """The prediction is the mean of the trees', (n, 1)."""

    key = "forest-regression"
    task = "regression"
    summary = "Averages many step functions, each fitted to a different draw of the points."
