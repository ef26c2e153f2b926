"""AdaBoost, in the form for any number of classes (SAMME)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from inspect import unwrap
from itertools import islice
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, one_hot
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.data import Data
from algorithms.core.editable import agrees, editable, runs_user_code
from algorithms.core.step import Explanation, Outcome, Step, Steps, known_loss
from algorithms.core.tabular import TabularLearner
from algorithms.trees.model import Tree
from algorithms.trees.painting import SHARE_DECIMALS
from algorithms.trees.sums import SmallTrees, TreeSum, depth_setting, first_question, rounds_setting


@editable()
def vote_and_reweight(w: Array, wrong: Array, classes: int) -> tuple[float, Array]:
    """A tree with the weighted error ε gets the vote α = log((1 − ε) / ε) + log(classes − 1).

    The weight of each point that it gets wrong is multiplied by e^α, and all are then scaled to sum to 1.
    w: (n,), summing to 1. wrong: (n,), true or false. Returns α and the new w.
    """
    error = w[wrong].sum()
    alpha = np.log((1 - error) / error) + np.log(classes - 1)
    w = w * np.exp(alpha * wrong)
    return float(alpha), w / w.sum()


def adaboost(
    y: Array,
    classes: int,
    fit_tree: Callable[[Array], tuple[Tree, Array]],
    update: Callable[..., tuple[float, Array]] = vote_and_reweight,
) -> Iterator[tuple[Tree, Array, float, float, Array]]:
    """Fit a small tree to the weighted points and give it a vote α. Then multiply the weight of each point
    that it gets wrong by e^α, and repeat.

    y: (n,) class indices. w: (n,), summing to 1. `fit_tree(w)` gives the tree and its guesses, (n,).
    The model predicts the class with the most votes.
    """
    w = np.full(len(y), 1 / len(y))
    while True:
        tree, guesses = fit_tree(w)
        wrong = guesses != y
        error = float(w[wrong].sum())
        if error >= 1 - 1 / classes - 1e-12:  # no better than guessing
            return
        alpha, w = update(w, wrong, classes) if error else (1.0, w / w.sum())
        w = np.maximum(w, 2.2e-16)  # so that no weight becomes exactly 0
        yield tree, wrong, error, alpha, w
        if error == 0:
            return


@dataclass(frozen=True, eq=False)
class Votes(TreeSum):
    """Scores are margins: 1 if all votes are for the class, and 0 if it gets an equal share of them."""

    alphas: tuple[float, ...]
    errors: tuple[float, ...]
    weights: Array  # of the training points, for the next round
    latest: Tree | None

    @property
    def probabilistic(self) -> bool:
        return False

    def outputs(self, Z: Array) -> Array:
        return self._margins(super().outputs(Z))

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        return self._margins(super().mesh_outputs(xs, ys))

    def _margins(self, votes: Array) -> Array:
        count = len(self.classes)
        margins = (count * votes / sum(self.alphas) - 1) / (count - 1) if self.alphas else votes
        return margins.round(SHARE_DECIMALS)

    def margins(self, X: Array) -> Array | None:
        return self.scores(X)[:, 1] if len(self.classes) == 2 else None

    def point_weights(self) -> Array:
        return self.weights

    def latest_vote(self) -> tuple[Tree, float] | None:
        return None if self.latest is None else (self.latest, self.alphas[-1])

    def profiles(self) -> list[Profile]:
        rounds = np.arange(1, len(self.alphas) + 1)
        votes, errors = (
            Curve("", rounds, np.array(self.alphas)),
            Curve("", rounds, 100 * np.array(self.errors)),
        )
        both = [
            Profile("Each tree's vote α", "round", (votes,), chosen=len(rounds)),
            Profile("Its weighted error, %", "round", (errors,), chosen=len(rounds)),
        ]
        return both if self.alphas else []

    def parameters(self) -> dict[str, Any]:
        splits = [first_question(term) for term in self.terms]
        return {
            "rounds": len(splits),
            "votes": [*self.alphas],
            "errors": [*self.errors],
            "first_splits": splits,
        }


class AdaBoost(TabularLearner):
    """Minimise the mean of exp(Σ_t α_t ([tree t is wrong] − (K − 1)/K)), one tree at a time.

    For two classes that is the mean of exp(−y F(x) / 2), where F = Σ α_t h_t and y, h = ±1.
    """

    key = "adaboost"
    title = "AdaBoost"
    family = "Trees"
    summary = "Lets many tiny trees vote, each trained on what the earlier ones got wrong."
    main_settings = ("rounds", "max_depth")
    loss_name = "Exponential loss"
    rule = (vote_and_reweight, adaboost)

    rounds: int = rounds_setting(50)
    max_depth: int = depth_setting(1)

    def steps(self, data: Data, start: Step | None) -> Steps:
        count, targets, grow = data.class_count, data.targets, SmallTrees(data, "weighted", self.max_depth)

        def fit_tree(w: Array) -> tuple[Tree, Array]:
            tree, shares = grow(targets * w[:, None])
            return tree, shares.argmax(axis=1)

        even, exponents = np.full(data.n, 1 / data.n), np.zeros(data.n)
        model = Votes(data.context, data, np.zeros(count), (), (), (), even, None)
        yield Step(model, known_loss(1.0), partial(Explanation, {"weight of every point": 1 / data.n}))
        for tree, wrong, error, alpha, w in islice(
            adaboost(data.y, count, fit_tree, _update_by_rule if runs_user_code() else vote_and_reweight),
            self.rounds,
        ):
            votes = alpha * one_hot(tree.nodes.value.argmax(axis=1), count)
            record = {"alphas": (*model.alphas, alpha), "errors": (*model.errors, error)}
            model = model.plus(tree, votes, weights=w, latest=tree, **record)
            exponents += alpha * (wrong - (count - 1) / count)
            yield Step(model, known_loss(np.exp(exponents).mean()), partial(_explanation, model, wrong))
        if model.errors and not model.errors[-1]:
            return Outcome("converged", "This tree makes no mistake, so there is nothing left to boost.")
        if len(model.alphas) < self.rounds:
            return Outcome("converged", "No further tree does better than guessing.")
        return Outcome("stopped", f"It reached the limit of {self.rounds:,} rounds.")

    def closing_note(self, data: Data, step: Step) -> str:
        if not isinstance(step.model, Votes):
            return ""
        if not step.model.alphas:
            return "No tree this small does better than guessing. Raise the depth."
        named, some = 2**self.max_depth, slice(None, None, 1 + data.n // 500)
        if named < data.class_count and len(step.model.alphas) >= 10:
            wrong = step.model.outputs(data.X[some]).argmax(axis=1) != data.y[some]
            if wrong.mean() > 0.25:
                return (
                    f"A tree this small can name only {named} of {data.class_count} classes. Raise the depth."
                )
        return ""

    def equations(self) -> dict[str, str]:
        return {
            "Weighted error": r"\epsilon = \sum_i w_i\, [\,h(x_i) \ne y_i\,]",
            "Vote, for K classes": r"\alpha = \log\frac{1 - \epsilon}{\epsilon} + \log(K - 1)",
            "Update": r"w_i \leftarrow w_i\, e^{\alpha} \text{ if wrong, then rescale to sum 1}",
            "Prediction": r"\hat y = \arg\max_k \sum_t \alpha_t\, [\,h_t(x) = k\,]",
        }


def _update_by_rule(w: Array, wrong: Array, classes: int) -> tuple[float, Array]:
    """Stumps often tie, so the last digits of the weights must not depend on how right code is written."""
    yours, built_in = vote_and_reweight(w, wrong, classes), unwrap(vote_and_reweight)(w, wrong, classes)
    return built_in if agrees(yours[0], built_in[0]) and agrees(yours[1], built_in[1]) else yours


def _explanation(model: Votes, wrong: Array) -> Explanation:
    assert model.latest is not None
    facts = {
        "round": len(model.alphas),
        "the tree's first question": first_question(model.latest),
        "points that it gets wrong": int(wrong.sum()),
        "their weight ε": model.errors[-1],
        "its vote α": model.alphas[-1],
        "their weights grow by e^α": np.exp(model.alphas[-1]),
        "the heaviest point now": model.weights.max(),
    }
    return Explanation(facts, model.data.places(wrong) if wrong.any() else None, model.latest)
