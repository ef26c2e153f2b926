"""Ordinal regression: one direction, cut by thresholds into classes that have an order."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, Self

import numpy as np

from algorithms.core.arrays import ALL, Array, Rows, in_chunks, rows_for, take
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.data import Data, per_class
from algorithms.core.editable import editable
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import Code
from algorithms.core.model import Model
from algorithms.core.settings import Positives, setting
from algorithms.core.step import Explanation, Step, Steps
from algorithms.core.tabular import WithCosts
from algorithms.descent.loop import descend, descend_one_epoch, out_of_epochs
from algorithms.descent.objective import Penalty, term_scale
from algorithms.descent.settings import FirstOrder, is_first_order, optimizer_setting
from algorithms.descent.tabular import TabularObjective
from algorithms.features import FeatureMap, subscript
from algorithms.linear.convex import AT_MINIMUM, ConvexClassifier
from algorithms.linear.logistic import SEPARABLE
from algorithms.linear.newton import line_search, newton, remembered
from algorithms.linear.solvers import dot_products
from algorithms.network.activations import sigmoid


@editable()
def ordinal_gradient(X: Array, y: Array, theta: Array, t: Array) -> tuple[float, Array, Array]:
    """The mean of −log P(y | x), and its gradients for θ and for t.

    P(y ≤ k) = σ(t_k − θ·x), so P(y) = σ(above) − σ(below), from the thresholds on either side of y.

    X: (n, d). y: (n,), ranks from 0. theta: (d,). t: (classes − 1,), ascending.
    """
    edges = np.concatenate([[-np.inf], t, [np.inf]])
    positions, gaps = X @ theta, np.maximum(np.diff(edges), 1e-12)
    below, above = edges[y] - positions, edges[1:][y] - positions
    # σ(above) − σ(below) = σ(above) σ(−below) (1 − exp(−gap)), which rounding cannot turn into 0.
    errors = np.array([-above, below])
    odds = np.exp(np.clip(errors, -100, 100))  # beyond that, log(1 + exp(z)) is 0 or z
    loss = np.log1p(odds).sum() + np.maximum(errors - 100, 0).sum() - np.log(-np.expm1(-gaps))[y].sum()
    too_high, too_low = odds / (1 + odds)  # the probabilities of a higher and of a lower class
    narrowness = (1 / np.expm1(gaps))[y]
    d_above, d_below = -too_high - narrowness, too_low + narrowness
    d_edges = np.bincount(y, d_below, len(edges)) + np.bincount(y + 1, d_above, len(edges))
    return float(loss) / len(X), X.T @ -(d_above + d_below) / len(X), d_edges[1:-1] / len(X)


def ordinal_hessian(X: Array, y: Array, theta: Array, t: Array) -> Array:
    """The second derivatives of that loss, with θ first and then t."""
    edges = np.concatenate([[-np.inf], t, [np.inf]])
    picks = np.eye(len(edges))[:, 1:-1]  # row k is the derivative of edge k with respect to t
    positions, of_edges = X @ theta, []
    for edge in (edges[:-1], edges[1:]):
        odds = np.exp(np.clip(edge[y] - positions, -100, 100))
        of_edges.append(odds / (1 + odds) ** 2)  # σ(1 − σ)
    at_t = np.array([of_edges[1] * (y == k) + of_edges[0] * (y == k + 1) for k in range(len(t))])
    odds, gaps = 1 / np.expm1(np.maximum(np.diff(edges), 1e-12)), np.diff(picks, axis=0)
    curvatures = odds * (1 + odds) * np.bincount(y, minlength=len(odds))
    of_t = np.diag(at_t.sum(axis=1)) + gaps.T @ (gaps * curvatures[:, None])
    of_theta, mixed = dot_products(X, np.add(*of_edges)[:, None]), -at_t @ X
    hessian = np.vstack([np.hstack([of_theta, mixed.T]), np.hstack([mixed, of_t])])
    return np.asarray(hessian / len(X))


MAX_NEWTON_WEIGHTS = 1_000
SEPARATED = 1e-6


@dataclass(frozen=True, eq=False)
class OrdinalModel(Model):
    """`vector` is θ and then the thresholds. They are sorted for use, in case an update made two cross."""

    features: FeatureMap
    vector: Array
    ranks: Array  # of each class, from 0

    @property
    def theta(self) -> Array:
        return self.vector[: len(self.features.terms)]

    @property
    def t(self) -> Array:
        return np.sort(self.vector[len(self.features.terms) :])

    @property
    def rows_at_once(self) -> int:
        return rows_for(len(self.vector))

    def outputs(self, Z: Array) -> Array:
        return self._probabilities(self.features(Z) @ self.theta)

    def check_formulas(self, Z: Array) -> None:
        self.features.check(Z)

    def _probabilities(self, positions: Array) -> Array:
        at_most = sigmoid(self.t - positions[:, None])
        return np.asarray(np.diff(at_most, axis=1, prepend=0, append=1)[:, self.ranks])

    def past_thresholds(self, X: Array) -> Array:
        with np.errstate(all="ignore"):
            positions = in_chunks(
                lambda Z: self.features(Z) @ self.theta, self.standardised(X), self.rows_at_once
            )
        return np.asarray(positions[:, None] - self.t)

    def margins(self, X: Array) -> Array | None:
        if len(self.classes) != 2:
            return None
        return np.asarray(self.past_thresholds(X)[:, 0] * (self.ranks[1] - self.ranks[0]))

    def direction(self) -> Array | None:
        if not self.features.is_plain or self.features.omit:
            return None
        return np.asarray(self.theta / self.context.inputs.scale)

    @np.errstate(all="ignore")
    def loss_on(self, X: Array, y: Array) -> float | None:
        return ordinal_gradient(self.features(self.standardised(X)), self.ranks[y], self.theta, self.t)[0]

    def parameters(self) -> dict[str, Any]:
        scaler = self.context.inputs
        raw = self.features.in_raw_units(scaler, np.append(self.theta, 0.0)[:, None])
        terms, column = (raw[0], raw[1][:, 0]) if raw else (self.features.terms, np.append(self.theta, 0.0))
        found: dict[str, Any] = {
            "weights": column[:-1].tolist(),
            "thresholds": (self.t - column[-1]).tolist(),
            "terms": terms,
        }
        if raw is None:  # these weights have no form in the raw inputs
            found["standardization"] = {"mean": scaler.mean.tolist(), "scale": scaler.scale.tolist()}
        return found

    def profiles(self) -> list[Profile]:
        positions = np.linspace(self.t[0] - 5, self.t[-1] + 5, 200)
        columns = enumerate(self._probabilities(positions).T)
        curves = tuple(Curve("", positions, column, class_index=at) for at, column in columns)
        return [Profile("Probability of each class", "θ·x", curves)]

    def vector_names(self) -> list[str]:
        counts = (("θ", len(self.theta)), ("t", len(self.t)))
        return [f"{letter}{subscript(at + 1)}" for letter, count in counts for at in range(count)]

    def penalised(self) -> Array:
        return np.arange(len(self.vector)) < len(self.theta)

    def with_vector(self, vector: Array) -> Self:
        return replace(self, vector=vector)


class OrdinalObjective(TabularObjective):
    def __init__(
        self, data: Data, features: FeatureMap, ranks: Array, l2: float, l1: float, in_batches: bool
    ) -> None:
        self.data, self.features, self.ranks = data, features, ranks
        self.X, self.y = features.design(data.X, not in_batches)[:, :-1].copy("K"), ranks[data.y]
        shares = np.arange(1, len(ranks)) / len(ranks)  # at the start, all classes are equally likely
        self.initial = np.append(np.zeros(len(features.terms)), np.log(shares / (1 - shares)))
        self.penalty = Penalty(self.model(self.initial).penalised().astype(float), l2, l1)
        self.term_scale = np.append(term_scale(self.X), np.ones(len(shares)))
        self.constant_terms = np.flatnonzero(np.ptp(self.X, axis=0) == 0)

    def model(self, vector: Array) -> OrdinalModel:
        return OrdinalModel(self.data.context, self.features, vector, self.ranks)

    def data_loss(self, model: Any, rows: Rows = ALL) -> float:
        return ordinal_gradient(self.X[rows], self.y[rows], model.theta, model.t)[0]

    def data_gradient(self, vector: Array, rows: Rows, rng: Any = None) -> tuple[float, Array]:
        theta, t = np.split(vector, [self.X.shape[1]])
        order = t.argsort()
        loss, d_theta, d_t = ordinal_gradient(take(self.X, rows), take(self.y, rows), theta, t[order])
        return loss, np.append(d_theta, d_t[order.argsort()])

    def ordered_fit(self, vector: Array) -> tuple[float, Array]:
        """The objective, or ∞ if two thresholds have crossed, and the mean loss's gradient."""
        if not (np.diff(vector[self.X.shape[1] :]) > 0).all():
            return np.inf, vector
        checkpoint()
        loss, gradient = self.data_gradient(vector, ALL)
        return loss + self.penalty.value(vector), gradient

    def derivatives(self, vector: Array, data_gradient: Array) -> tuple[Array, Array]:
        """The gradient and the Hessian of the mean loss plus the L2 penalty."""
        decay = self.penalty.l2 * self.penalty.mask
        hessian = ordinal_hessian(self.X, self.y, *np.split(vector, [self.X.shape[1]]))
        gradient = data_gradient + decay * vector
        if not (self.penalty.l2 or self.penalty.l1):
            # The thresholds can do whatever a constant term can, so its weight would be arbitrary.
            held = self.constant_terms
            gradient[held] = hessian[held] = hessian[:, held] = 0
        return gradient, hessian + np.diag(decay)

    def adopt(self, model: Any) -> Array | None:
        if not isinstance(model, OrdinalModel) or model.features.terms != self.features.terms:
            return None
        return model.vector if np.array_equal(model.ranks, self.ranks) else None


class Ordinal(ConvexClassifier, WithCosts):
    """Minimise −(1/n) Σ log P(y | x) + (λ/2)‖θ‖², where P(y ≤ k) = σ(t_k − θ·x).

    The classes are in the order in which they are listed, unless `ranks` gives another. The vector of weights
    is θ, (p,), and then the thresholds t, (classes − 1,).
    """

    key = "ordinal"
    title = "Ordinal regression"
    family = "Linear"
    summary = "For ordered classes, such as grades. Cuts one direction at several thresholds."
    loss_name = "Log loss"
    rule = (ordinal_gradient, descend_one_epoch)

    optimizer: Literal[FirstOrder, "newton"] = optimizer_setting(
        "newton", "Newton's method reaches the minimum. Gradient descent needs a learning rate η."
    )
    ranks: Positives = setting(
        (),
        "Rank of",
        "Each class's place in the order, from the lowest. Classes of equal rank stay in the listed order.",
        kind="per-class",
        restarts=True,
    )

    def rule_in_use(self) -> Code:
        if is_first_order(self):
            return super().rule_in_use()
        return ordinal_gradient, ordinal_hessian, newton, line_search

    def objective(self, data: Data) -> OrdinalObjective:
        given = per_class(self.ranks or (1.0,) * data.class_count, data.class_count, "ranks")
        ranks = given.argsort(kind="stable").argsort()
        return OrdinalObjective(data, self.feature_map(data.X), ranks, self.l2, self.l1, is_first_order(self))

    def steps(self, data: Data, start: Step | None) -> Steps:
        objective = self.objective(data)
        return descend(self, objective, start) if is_first_order(self) else self._newton(objective, start)

    def _newton(self, objective: OrdinalObjective, start: Step | None) -> Steps:
        if len(objective.initial) > MAX_NEWTON_WEIGHTS:
            raise ValueError(
                f"Newton's method takes at most {MAX_NEWTON_WEIGHTS:,} weights. Choose another optimiser."
            )
        fit_at = remembered(objective.ordered_fit)

        def value(vector: Array) -> float:
            return fit_at(vector)[0]

        vector = None if start is None else objective.adopt(start.model)
        if vector is None or not ((start and start.is_restored) or value(vector) <= value(objective.initial)):
            vector = objective.initial  # far from the minimum the curvature vanishes

        def step(vector: Array, epoch: int, facts: dict[str, Any]) -> Step:
            model = objective.model(vector)
            explain = partial(Explanation, facts | {"θ": model.theta, "thresholds t": model.t})
            return Step(
                model, partial(objective.measure, model, vector), explain, epoch, surface=objective.value
            )

        yield step(vector, 0, {})
        loss = value(vector)
        jumps = newton(
            vector,
            value,
            lambda at: objective.derivatives(at, fit_at(at)[1]),
            self.l1 * objective.penalty.mask,
        )
        for epoch in range(1, self.epochs + 1):
            before, loss_before = vector, loss
            gradient, hessian, eta, vector = next(jumps)
            loss = value(vector)
            yield step(vector, epoch, {"θ and t before": before, "g": gradient, "H": hessian, "η": eta})
            if self.tolerance and loss < SEPARATED and not (self.l2 or self.l1):
                return SEPARABLE
            if loss_before - loss < self.tolerance * loss:
                return AT_MINIMUM
        return out_of_epochs(self.epochs)

    def closing_note(self, data: Data, step: Step) -> str:
        if (
            isinstance(model := step.model, OrdinalModel)
            and not step.has_diverged
            and _is_misordered(data, model)
        ):
            return (
                "The classes do not lie in their listed order along θ. If their true order is another, "
                "give it with the setting Rank. If they have no order, use logistic regression."
            )
        return super().closing_note(data, step)

    def equations(self) -> dict[str, str]:
        by_newton = {"Update": r"(\theta, t) \leftarrow (\theta, t) - \eta\, H^{-1} g"}
        return {
            "Model": r"P(y \le k \mid x) = \sigma(t_k - \theta \cdot x)",
            "Objective": r"J = -\frac{1}{n}\sum_i \log P(y_i \mid x_i)" + self.penalty_formula(),
            **(self.update_formulas() if is_first_order(self) else by_newton),
        }


def _is_misordered(data: Data, model: OrdinalModel) -> bool:
    """Whether some class's mean θ·x is below that of the class before it, by more than chance explains."""
    positions = in_chunks(lambda Z: model.features(Z) @ model.theta, data.X, model.rows_at_once)
    ranks = model.ranks[data.y]
    counts = np.maximum(np.bincount(ranks, minlength=len(model.ranks)), 1)
    means = np.bincount(ranks, positions, len(counts)) / counts
    spread = np.std(positions - means[ranks])
    return bool((np.diff(means) < -2 * spread * np.sqrt(1 / counts[1:] + 1 / counts[:-1]) - 1e-9).any())
