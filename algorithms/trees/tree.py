"""The decision tree, as a classifier and as a regressor."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.editable import Indices, OrNothing, editable, runs_user_code
from algorithms.core.learner import Code, FastForm
from algorithms.core.settings import MAX_COUNT, Limit, setting
from algorithms.core.skipping import is_watched
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner, WithCosts
from algorithms.features import subscript
from algorithms.trees.by_rule import grow_by_rule
from algorithms.trees.growing import Criterion, best_cuts, grow, purity
from algorithms.trees.model import NEVER, Tree, inherit_pruning
from algorithms.trees.nodes import NO_CHILD, Nodes
from algorithms.trees.ordering import best_first, gains, weakest_links
from algorithms.trees.samples import Sorter


def grow_tree(X: Array, Y: Array, criterion: Criterion, depth: float, min_leaf: int) -> Any:
    """A leaf is the mean of its targets. Any other node is (feature, threshold, left tree, right tree).

    X: (n, d). Y: (n, classes) one-hot, or (n, 1) targets. `growing.py` has the fast form of this.
    """
    split = best_split(X, Y, criterion, min_leaf) if depth > 0 and (Y[0] != Y).any() else None
    if split is None:
        return Y.mean(axis=0)
    feature, threshold = split
    left = X[:, feature] <= threshold
    below = (grow_tree(X[side], Y[side], criterion, depth - 1, min_leaf) for side in (left, ~left))
    return feature, threshold, *below


@editable(lambda X: OrNothing((Indices(X.shape[1]), 0.0)))
def best_split(X: Array, Y: Array, criterion: Criterion, min_leaf: int) -> tuple[int, float] | None:
    """Try every cut midway between two neighbouring values, and take the one that leaves least impurity.

    X: (n, d). Y: (n, classes) one-hot, or (n, 1) targets. Points with X[:, feature] ≤ threshold go left.
    Returns the feature and the threshold, or None if no cut leaves `min_leaf` points on each side.
    """
    best, least = None, np.inf
    for feature in range(X.shape[1]):
        values = np.unique(X[:, feature])
        for threshold in (values[:-1] + values[1:]) / 2:
            left = X[:, feature] <= threshold
            cost = sum(len(side) * impurity(side, criterion) for side in (Y[left], Y[~left]))
            if cost < least and min(left.sum(), (~left).sum()) >= min_leaf:
                best, least = (feature, threshold), cost
    return best


@editable()
def impurity(Y: Array, criterion: Criterion) -> float:
    """How mixed a leaf is. The mean of one-hot targets is p, the classes' shares.

    The criterion is "gini", 1 − Σ p²; "entropy", −Σ p log₂ p; or "squared", the variance of the targets.
    """
    p = Y.mean(axis=0)
    if criterion == "gini":
        return float(1 - (p**2).sum())
    if criterion == "entropy":
        return float(-(p[p > 0] * np.log2(p[p > 0])).sum())
    return float(((Y - p) ** 2).mean())


Change = tuple[int, float, int]  # the node, the change in count × impurity, and the change in leaves


class TreeSettings(TabularLearner):
    family = "Trees"

    max_depth: Limit = setting(
        None, "Depth", "The maximum number of splits above a leaf.", slider=(1, 15), unset="no limit"
    )
    min_leaf: int = setting(
        1,
        "Smallest leaf",
        "The minimum number of points in a leaf.",
        ge=1,
        le=MAX_COUNT,
        slider=(1, 50),
        log=True,
    )
    prune: float = setting(
        0.0,
        "Pruning α",
        "The cost of a leaf. Branches that lower the impurity by less than this per leaf are removed.",
        ge=0,
        le=1e200,
        slider=(1e-4, 0.3),
        log=True,
    )

    @property
    def impurity(self) -> Criterion:
        return "squared"

    def rule_in_use(self) -> Code:
        return (*self.rule, weakest_links) if self.prune else self.rule

    def prunings(self, nodes: Nodes) -> list[Change]:
        links = weakest_links(nodes, self.prune * nodes.count[0]) if self.prune else ()
        return [(node, lost, -saved) for node, lost, saved in links]

    def pruning_note(self, trees: Sequence[Tree]) -> str:
        bare = not any(tree.is_split(0) for tree in trees) and any(tree.stage for tree in trees)
        return "Pruning has cut off every branch, so the model is flat. Lower α." if bare else ""

    def staged(self, data: Data, nodes: Nodes, prunings: list[Change], splits: Array | None = None) -> Tree:
        """The tree after its nodes are split, in this order or by depth, and then these prunings are made."""
        splits = (nodes.left != NO_CHILD).nonzero()[0] if splits is None else splits
        split_at = np.full(len(nodes.left), NEVER)
        split_at[splits] = np.arange(1, len(splits) + 1)
        pruned_at = np.full(len(nodes.left), NEVER)
        if prunings:
            pruned_at[[node for node, _, _ in prunings]] = len(splits) + np.arange(1, len(prunings) + 1)
            pruned_at = inherit_pruning(nodes, pruned_at)
        return Tree(data.context, nodes, self.impurity, split_at, pruned_at, len(splits) + len(prunings))


class ClassImpurity(TreeSettings, WithCosts):
    criterion: Literal["gini", "entropy"] = setting(
        "gini", "Impurity", "How mixed a leaf is: 1 − Σ p², or −Σ p log₂ p."
    )

    @property
    def impurity(self) -> Criterion:
        return self.criterion


class DecisionTree(TreeSettings):
    """Minimise Σ over leaves of (n_leaf / n) · impurity, plus α · leaves.

    Greedily: always make the split that lowers the impurity most, then prune the weakest branches.

    X: (n, d). targets: (n, classes) one-hot, or (n, 1).
    """

    title = "Decision tree"
    main_settings = ("max_depth", "min_leaf", "prune")
    rule = (grow_tree, best_split, impurity)
    fast_form = FastForm(
        runs=(grow, best_cuts, purity),
        replaces=(grow_tree, best_split, impurity),
        reason="It splits all the nodes of one depth together, and scores their cuts with running sums.",
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        if runs_user_code():
            nodes = grow_by_rule(
                data.X, data.targets, self.impurity, self.max_depth, self.min_leaf, best_split
            )
        else:
            samples = Sorter(data.X).repeated()
            (nodes,) = grow(samples, data.targets, self.impurity, self.max_depth, self.min_leaf)
        prunings = self.prunings(nodes)
        # The order of the splits matters only to the steps between the first and the last.
        finished = self.staged(data, nodes, prunings)
        root = replace(finished, stage=0)
        yield Step(root, partial(self._measure, root))
        if is_watched():
            splits = best_first(nodes)
            finished = self.staged(data, nodes, prunings, splits)
            for stage, change in enumerate(_changes(nodes, splits, prunings), 1):
                tree = replace(finished, stage=stage)
                yield Step(tree, partial(self._measure, tree), partial(_explanation, tree, change))
        elif finished.stage:
            explain = partial(_last_explanation, finished, prunings)
            yield Step(finished, partial(self._measure, finished), explain, skipped=finished.stage - 1)
        leaves = 1 + np.count_nonzero(finished.is_split())
        return Outcome("converged", f"The tree has {leaves:,} {'leaf' if leaves == 1 else 'leaves'}.")

    def closing_note(self, data: Data, step: Step) -> str:
        return self.pruning_note([step.model]) if isinstance(step.model, Tree) else ""

    def _measure(self, tree: Tree) -> Loss:
        leaves = tree.leaves()
        return Loss(float(tree.nodes.cost[leaves].sum() / tree.nodes.count[0]), self.prune * len(leaves))

    def equations(self) -> dict[str, str]:
        impurities = {
            "gini": r"I = 1 - \sum_k p_k^2",
            "entropy": r"I = -\sum_k p_k \log_2 p_k",
            "squared": r"I = \text{mean of } (y - \bar{y})^2",
        }
        objective = r"J = \sum_{\text{leaves}} \frac{n_{\text{leaf}}}{n}\, I + \alpha \cdot \text{leaves}"
        return {"Objective": objective, "Impurity": impurities[self.impurity]}


def _changes(nodes: Nodes, splits: Array, prunings: list[Change]) -> Iterator[Change]:
    gain = gains(nodes)
    return chain(((node, -gain[node], 1) for node in splits), prunings)


def _last_explanation(tree: Tree, prunings: list[Change]) -> Explanation:
    *_, change = _changes(tree.nodes, best_first(tree.nodes)[-1:], prunings)
    return _explanation(tree, change)


def _explanation(tree: Tree, change: Change) -> Explanation:
    node, cost, leaves = change
    nodes = tree.nodes
    question = f"x{subscript(nodes.feature[node] + 1)} ≤ {tree.threshold(node):.4g}"
    facts: dict[str, object] = {
        "split" if leaves > 0 else "pruned": question,
        "points in the node": int(nodes.count[node]),
        "its impurity": nodes.cost[node] / nodes.count[node],
    }
    if leaves > 0:
        children = [nodes.left[node], nodes.left[node] + 1]
        facts["points left, right"] = nodes.count[children]
        facts["their impurities"] = nodes.cost[children] / nodes.count[children]
    return Explanation(facts | {"change in mean impurity": cost / nodes.count[0], "change in leaves": leaves})


class TreeClassifier(DecisionTree, ClassImpurity):
    """A leaf's scores are its class shares, (n, classes)."""

    key = "tree"
    summary = "Cuts the plane into boxes, always making the most useful cut first."
    loss_name = "Impurity"


class TreeRegressor(DecisionTree):
    """A leaf predicts its mean target, (n, 1), and its impurity is the targets' variance."""

    key = "tree-regression"
    task = "regression"
    summary = "Cuts the input into intervals and predicts the mean of each."
    loss_name = "Squared error"
