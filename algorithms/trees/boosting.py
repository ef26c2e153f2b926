"""Gradient boosting for the squared error."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, centre
from algorithms.core.data import Data
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Outcome, Step, Steps, known_loss
from algorithms.core.tabular import TabularLearner
from algorithms.trees.model import Tree
from algorithms.trees.sums import SmallTrees, TreeSum, depth_setting, first_question, rounds_setting


def boost(
    y: Array, eta: float, fit_tree: Callable[[Array], tuple[Tree, Array]]
) -> Iterator[tuple[Tree, Array]]:
    """Start from the mean target. In each round, fit a small tree to the residuals and add η times it.

    The residuals are minus the gradient of ½(f − y)² by f, so this is gradient descent on f itself.

    y, f: (n, 1). `fit_tree(residuals)` gives the tree and its outputs at the points.
    """
    f = centre(y)
    while True:
        tree, fitted = fit_tree(y - f)
        f = f + eta * fitted
        yield tree, f


@dataclass(frozen=True, eq=False)
class Boosted(TreeSum):
    rate: float
    latest: Tree | None

    def latest_correction(self, X: Array) -> tuple[Array, Array]:
        """The predictions before this round, and this round's tree's fit to their residuals."""
        fitted = np.zeros(len(X)) if self.latest is None else self.latest.predict(X)
        return self.predict(X) - self.rate * fitted, fitted

    def loss_on(self, X: Array, y: Array) -> float | None:
        return float(np.mean((self.predict(X) - y) ** 2))

    def parameters(self) -> dict[str, Any]:
        splits = [first_question(term) for term in self.terms]
        return {"rounds": len(splits), "start": float(self.base[0]), "first_splits": splits}


class BoostingRegression(TabularLearner):
    """Minimise (1/n) Σ (f(x) − y)², where f is the mean target plus η times a sum of small trees."""

    key = "boosting-regression"
    title = "Gradient boosting"
    family = "Trees"
    task = "regression"
    summary = "Adds up small trees, each fitted to the errors that the earlier ones still make."
    main_settings = ("rounds", "learning_rate", "max_depth")
    loss_name = "Squared error"
    rule = (boost,)

    rounds: int = rounds_setting(50)
    learning_rate: float = setting(
        0.1,
        "Learning rate η",
        "The factor by which each new tree is multiplied. A smaller factor needs more rounds.",
        gt=0,
        le=2,
        slider=(0.01, 1),
        log=True,
    )
    max_depth: int = depth_setting(2)

    def steps(self, data: Data, start: Step | None) -> Steps:
        y, eta = data.targets, self.learning_rate
        model = Boosted(data.context, data, centre(y), (), eta, None)
        error = float(np.mean((y - model.base) ** 2))
        yield Step(model, known_loss(error), partial(Explanation, {"the mean target": model.base[0]}))
        for tree, f in islice(boost(y, eta, SmallTrees(data, "squared", self.max_depth)), self.rounds):
            model = model.plus(tree, eta * tree.nodes.value, latest=tree)
            before, error = error, float(np.mean((y - f) ** 2))
            yield Step(model, known_loss(error), partial(_explanation, model, before, error))
            if not tree.is_split(0):
                return Outcome("converged", "No cut can lower the residuals any further.")
        return Outcome("stopped", f"It reached the limit of {self.rounds:,} rounds.")

    def equations(self) -> dict[str, str]:
        return {
            "Objective": r"J = \frac{1}{n}\sum_i (f(x_i) - y_i)^2",
            "Residuals": r"r_i = y_i - f(x_i)",
            "Update": r"f \leftarrow f + \eta\, h,\quad h \text{ a small tree fitted to } r",
        }


def _explanation(model: Boosted, before: float, after: float) -> Explanation:
    tree = model.latest
    assert tree is not None
    leaves = tree.leaves()
    leaves = leaves[np.lexsort(tree.nodes.corners[0][leaves].T)]
    facts = {
        "round": len(model.terms),
        "the tree's first question": first_question(tree),
        "points in each leaf": tree.nodes.count[leaves],
        "their mean residual h": tree.nodes.value[leaves, 0],
        "η": model.rate,
        "added to f": model.terms[-1].nodes.value[leaves, 0],
        "J before": before,
        "J after": after,
    }
    return Explanation(facts)
