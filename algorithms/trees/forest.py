"""The random forest, as a classifier and as a regressor."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice, pairwise, repeat
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.editable import Editable
from algorithms.core.learner import FastForm
from algorithms.core.model import Blank, Model
from algorithms.core.settings import Limit, setting
from algorithms.core.skipping import is_watched
from algorithms.core.step import Explanation, Outcome, Step, Steps, known_loss
from algorithms.trees.growing import best_cuts, grow, purity
from algorithms.trees.model import FinishedTree, Tree, leaf_values, summed_outputs
from algorithms.trees.nodes import Nodes
from algorithms.trees.painting import paint_mean, round_shares
from algorithms.trees.random_features import Draw
from algorithms.trees.samples import Sorter
from algorithms.trees.tree import ClassImpurity, TreeSettings, best_split, grow_tree, impurity


def bagging(
    n: int, trees: int, grow: Callable[[Array], Tree], rng: np.random.Generator
) -> Iterator[tuple[Tree, Array]]:
    """Grow each tree on n points drawn with replacement. The forest predicts the mean of its trees.

    bag: (n,) row numbers. Yields the tree, and which points it never saw, (n,): about 37% of them.
    """
    for _ in range(trees):
        bag = rng.integers(n, size=n)
        yield grow(bag), np.bincount(bag, minlength=n) == 0


def bagging_in_groups(
    n: int, trees: int, at_once: int, grow: Callable[[Array], list[FinishedTree]], rng: np.random.Generator
) -> Iterator[tuple[list[FinishedTree], Array]]:
    """The trees of `bagging`, but several at once. The bags and the unseen points are (trees, n)."""
    for first in range(0, trees, at_once):
        bags = rng.integers(n, size=(min(at_once, trees - first), n))
        yield grow(bags), _copies(bags) == 0


def _copies(bags: Array) -> Array:
    """How many times each bag holds each point: (trees, n)."""
    firsts = np.arange(0, bags.size, bags.shape[1])[:, None]
    return np.bincount((bags + firsts).ravel(), minlength=bags.size).reshape(bags.shape)


MAX_BYTES = 400_000_000
VALUES_AT_ONCE = 40_000  # about how many values the trees that grow together score at each depth


@dataclass(frozen=True, eq=False)
class Forest(Model):
    """The mean of its trees."""

    trees: tuple[FinishedTree, ...]
    out_of_bag_error: float | None

    def outputs(self, Z: Array) -> Array:
        mean = summed_outputs(self.trees, Z, np.zeros(len(self.classes) or 1)) / len(self.trees)
        return round_shares(mean) if len(self.classes) else mean

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        shares = bool(len(self.classes))
        return paint_mean([tree.share_boxes if shares else tree.boxes for tree in self.trees], xs, ys, shares)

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
    fast_form = FastForm(
        runs=(bagging_in_groups, grow, best_cuts, purity),
        replaces=rule,
        reason="It splits all the nodes of one depth together, often in several trees at once.",
    )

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
        trees: list[FinishedTree] = []
        targets, size, watched = data.targets, 0, is_watched()
        votes, voter_counts = np.zeros_like(targets), np.zeros(data.n)
        for tree, unseen, outputs in self._trees(data, targets):
            trees.append(tree)
            votes[unseen] += outputs
            voter_counts[unseen] += 1
            size += _bytes_of(tree.nodes)
            if watched or size > MAX_BYTES or len(trees) == self.trees:
                voted = voter_counts > 0
                error = _error(tree, votes[voted] / voter_counts[voted, None], data.y[voted])
                yield Step(
                    Forest(data.context, tuple(trees), error),
                    None if error is None else known_loss(error),
                    partial(_explanation, tree, len(trees), len(unseen)),
                    skipped=0 if watched else len(trees) - 1,
                )
            if size > MAX_BYTES and len(trees) < self.trees:
                return Outcome(
                    "stopped", "More trees of this size would not fit in memory. Limit their depth."
                )
        return Outcome("converged", "Every tree is grown.")

    def _trees(self, data: Data, targets: Array) -> Iterator[tuple[FinishedTree, Array, Array]]:
        """Each tree, with the rows that it never saw and its outputs for them."""
        rng, sorter, drawn = self.rng(), Sorter(data.X), min(self.max_features or data.d, data.d)
        at_once = max(1, VALUES_AT_ONCE // (data.n * max(drawn, data.d // 8)))
        generators: Iterator[np.random.Generator] = (self.rng(1, tree) for tree in range(self.trees))
        if drawn < data.d and data.class_count:
            # Stored scenes rest on a classifier drawing each bag after the features of the tree before.
            at_once, generators = 1, repeat(rng)

        # A bag is quicker as a count of each point's copies. But that changes how a regression's sums round,
        # which would change the trees of stored scenes.
        by_copies = self.min_leaf == 1 if drawn < data.d else data.class_count > 0
        every_point = cache(sorter.repeated)

        def grow_on(bags: Array) -> list[FinishedTree]:
            draw = Draw(drawn, list(islice(generators, len(bags)))) if drawn < data.d else None
            samples, copies = (
                (every_point(len(bags)), _copies(bags)) if by_copies else (sorter.bagged(bags), None)
            )
            grown = grow(samples, targets, self.impurity, self.max_depth, self.min_leaf, draw, copies)
            return [FinishedTree.of(self.staged(data, nodes, self.prunings(nodes))) for nodes in grown]

        for trees, unseen in bagging_in_groups(data.n, self.trees, at_once, grow_on, rng):
            which, rows = unseen.nonzero()
            outputs = leaf_values(trees, data.X, which, rows)
            bounds = which.searchsorted(np.arange(len(trees) + 1)).tolist()
            for tree, (start, end) in zip(trees, pairwise(bounds), strict=True):
                yield tree, rows[start:end], outputs[start:end]

    def closing_note(self, data: Data, step: Step) -> str:
        return self.pruning_note(step.model.trees) if isinstance(step.model, Forest) else ""

    def equations(self) -> dict[str, str]:
        return {
            "Model": r"f(x) = \frac{1}{B}\sum_{b=1}^{B} \mathrm{tree}_b(x)",
            "Update": r"\text{grow a tree on } n \text{ points drawn with replacement}",
        }


def _bytes_of(nodes: Nodes) -> int:
    """About how much memory a tree takes. With two inputs it is drawn, and then it keeps its boxes too."""
    values = len(nodes.value[0])
    return 8 * len(nodes.left) * (8 + values + (6 + values // 2 if nodes.inputs == 2 else 0))


def _explanation(tree: Tree, trees: int, unseen: int) -> Explanation:
    facts = {"trees": trees, "points out of this bag": unseen, "this tree's leaves": len(tree.leaves())}
    return Explanation(facts, rival=tree)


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
