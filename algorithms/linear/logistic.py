"""Logistic regression, by gradient descent or Newton's method."""

from functools import partial
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.learner import Code, FastForm, last
from algorithms.core.skipping import is_watched
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.core.tabular import WithCosts
from algorithms.descent import losses
from algorithms.descent.loop import descend, descend_one_epoch, out_of_epochs
from algorithms.descent.settings import FirstOrder, is_first_order, optimizer_setting
from algorithms.linear.convex import (
    AT_MINIMUM,
    MAX_STEPS,
    OUT_OF_STEPS,
    ConvexClassifier,
    starting_point,
    step_at,
)
from algorithms.linear.damped_newton import damped_newton, log_loss_fit, log_loss_jump
from algorithms.linear.model import LinearModel, LinearObjective
from algorithms.linear.newton import line_search, log_loss_hessian, newton, probabilities, remembered
from algorithms.linear.newton_system import Coordinates
from algorithms.linear.together import minimise_together


@editable()
def logistic_gradient(X: Array, y: Array, theta: Array) -> tuple[float, Array]:
    """The mean of −log σ(y θ·x), and its gradient.

    Each point adds −yx to the gradient, times the probability that the model gives to the wrong class.

    X: (n, d + 1), ending in 1s. y: (n,), ±1. theta: (d + 1,). Returns the loss and the gradient, (d + 1,).
    """
    loss = np.logaddexp(0, -y * (X @ theta))  # log(1 + exp(−y θ·x))
    missed = -np.expm1(-loss)  # 1 − σ(y θ·x)
    return float(loss.sum()) / len(X), X.T @ (-y * missed) / len(X)


@editable()
def softmax_gradient(X: Array, Y: Array, theta: Array) -> tuple[float, Array]:
    """For more than two classes: the mean of −log p(y | x), where p = softmax(θᵀx), and its gradient.

    X: (n, d + 1). Y: (n, classes), one-hot. theta: (d + 1, classes), and the gradient has that shape too.
    """
    scores = X @ theta
    scores -= scores.max(axis=1, keepdims=True)  # so that exp cannot overflow
    odds = np.exp(scores)
    sums = odds @ np.ones(Y.shape[1])
    loss = np.log(sums).sum() - np.vdot(Y, scores)
    return float(loss) / len(X), X.T @ (odds / sums[:, None] - Y) / len(X)


MAX_NEWTON_WEIGHTS = 1_000
MAX_SHOWN_WEIGHTS = 100  # the This step page shows the Hessian up to this size
SEPARATED = 1e-9  # a loss this small means that the weights are growing without limit
SEPARABLE = Outcome("converged", "The classes are separable, so without a penalty θ would grow for ever.")
STOPPED_FALLING = Outcome("converged", "The loss has stopped falling.")  # a wrong gradient stops anywhere


class Logistic(ConvexClassifier, WithCosts):
    """Minimise −(1/n) Σ log p(y | x) + (λ/2)‖θ‖².

    For two classes p = σ(θ·x + θ₀), and θ with θ₀ is (p + 1, 1). For more, p is the softmax of one such
    score per class, and the matrix is (p + 1, classes).
    """

    key = "logistic"
    title = "Logistic regression"
    family = "Linear"
    summary = "Fits a smooth transition from one class to the other, and so gives probabilities."
    loss_name = "Log loss"
    rule = (logistic_gradient, softmax_gradient, descend_one_epoch)

    optimizer: Literal[FirstOrder, "newton", "damped-newton"] = optimizer_setting(
        "damped-newton",
        "Damped Newton reaches the minimum on any data. Gradient descent needs a learning rate η.",
    )

    def objective(self, data: Data) -> LinearObjective:
        two = data.class_count == 2
        loss, targets = (losses.log_loss, data.signs) if two else (losses.softmax_loss, data.targets)
        rule = logistic_gradient if two else softmax_gradient
        return LinearObjective(
            data, self.feature_map(data.X), loss, targets, self.l2, self.l1, True, rule, is_first_order(self)
        )

    def rule_in_use(self) -> Code:
        if is_first_order(self):
            return super().rule_in_use()
        if self.optimizer == "newton":
            return logistic_gradient, softmax_gradient, newton, log_loss_hessian, line_search
        return logistic_gradient, softmax_gradient, damped_newton, log_loss_fit, log_loss_jump, line_search

    def fast_form_in_use(self) -> FastForm | None:
        reason = (
            "It finds the same gradient in centred and uncorrelated coordinates, which keeps more digits."
        )
        centred = FastForm(
            (Coordinates.gradient,), (logistic_gradient, softmax_gradient), reason, "safer form"
        )
        return centred if self.optimizer == "damped-newton" else None

    def steps(self, data: Data, start: Step | None) -> Steps:
        objective = self.objective(data)
        if self.optimizer == "damped-newton":
            return self._damped_newton(objective, start)
        return (
            self._newton(objective, start) if self.optimizer == "newton" else descend(self, objective, start)
        )

    def _damped_newton(self, objective: LinearObjective, start: Step | None) -> Steps:
        theta, first = starting_point(objective, start)
        yield first
        coordinates, fit_at = Coordinates(objective), remembered(partial(log_loss_fit, objective))
        loss, epoch = fit_at(theta).value, first.epoch
        # A total loss below log 2 proves that every point is classified correctly.
        separated = 0.0 if self.l2 or self.l1 else min(1e-6, 0.1 / objective.n)
        jumps = damped_newton(
            theta,
            lambda at: fit_at(at).value,
            lambda at, mu: log_loss_jump(objective, coordinates, fit_at(at), at, mu),
            epoch,
        )
        metric = coordinates.damping_matrix() if len(theta) <= MAX_SHOWN_WEIGHTS else None
        outcome, shown = SEPARABLE if loss < separated else None, epoch
        while outcome is None:
            before, loss_before = theta, loss
            mu, eta, loss, theta = next(jumps)
            epoch += 1
            # A short step says little about the minimum, if damping or the line search made it short.
            if not mu and loss_before - loss <= (self.tolerance * loss if eta == 1 else 0.0):
                outcome = STOPPED_FALLING if runs_user_code() else AT_MINIMUM
            elif epoch - first.epoch == MAX_STEPS:
                outcome = OUT_OF_STEPS
            elif loss < separated:
                outcome = SEPARABLE
            if outcome or is_watched():
                explain = partial(_damped_explanation, objective, metric, before, mu, eta, theta)
                yield step_at(objective, theta, epoch, explain, epoch - shown - 1)
                shown = epoch
        return outcome

    def _newton(self, objective: LinearObjective, start: Step | None) -> Steps:
        if len(objective.initial) > MAX_NEWTON_WEIGHTS:
            raise ValueError(
                f"Newton's method takes at most {MAX_NEWTON_WEIGHTS:,} weights. "
                "Lower the degree, or choose the optimiser damped-newton."
            )
        theta = None if start is None else objective.adopt(start.model)
        if theta is None or not objective.value(theta) <= objective.value(objective.initial):
            theta = (
                objective.initial
            )  # far from the minimum the curvature vanishes, and the jumps are useless
        value = remembered(objective.value)
        loss = value(theta)
        yield step_at(objective, theta, 0, {"θ": theta})
        derivatives = partial(_derivatives, objective)
        jumps = newton(theta, value, derivatives, self.l1 * objective.penalty.mask)
        for epoch in range(1, self.epochs + 1):
            before, loss_before = theta, loss
            gradient, hessian, eta, theta = next(jumps)
            loss = value(theta)
            facts = {"θ before": before, "g": gradient, "H": hessian, "η": eta, "θ after": theta}
            yield step_at(objective, theta, epoch, facts)
            if self.tolerance and loss < SEPARATED:
                return SEPARABLE
            if loss_before - loss < self.tolerance * loss:
                return Outcome("converged", "The loss has stopped changing.")
        return out_of_epochs(self.epochs)

    @property
    def can_fit_together(self) -> bool:
        return self.optimizer == "damped-newton" and not self.l1 and self.tolerance <= 1e-6

    def fit_together(self, problems: list[Data]) -> list[LinearModel | None]:
        return minimise_together(map(self.objective, problems))

    def optimum(self, data: Data) -> Array | None:
        # With more classes the scores can all shift together, so no one vector is the minimum.
        if data.class_count != 2:
            return None
        best = last(
            self.with_user_code(None).changed(optimizer="newton", epochs=100, tolerance=1e-12).run(data)
        )
        assert isinstance(best.model, LinearModel)
        return best.model.vector if (best.loss or 0) >= SEPARATED else None

    def equations(self) -> dict[str, str]:
        matrix = "H" if self.optimizer == "newton" else r"(H + \mu D)"
        by_newton = {"Update": rf"\theta \leftarrow \theta - \eta\, {matrix}^{{-1}} g"}
        return {
            "Model": r"p = \sigma(\theta \cdot x + \theta_0), \text{ or a softmax}",
            "Objective": r"J = -\frac{1}{n}\sum_i \log p(y_i \mid x_i)" + self.penalty_formula(),
            **(self.update_formulas() if is_first_order(self) else by_newton),
        }


def _derivatives(objective: LinearObjective, theta: Array) -> tuple[Array, Array]:
    """The gradient and the Hessian of the mean loss plus the L2 penalty."""
    design, matrix = objective.design, theta.reshape(objective.shape)
    decay = objective.penalty.l2 * objective.penalty.mask
    gradient = objective.rule_gradient(design, objective.targets, matrix)[1].ravel() + decay * theta
    return gradient, log_loss_hessian(design, probabilities(design @ matrix)) + np.diag(decay)


def _damped_explanation(
    objective: LinearObjective, metric: Array | None, before: Array, mu: float, eta: float, after: Array
) -> Explanation:
    facts: dict[str, Any] = {"θ before": before}
    if metric is not None:
        facts["g"], facts["H"] = _derivatives(objective, before)
        if mu:
            facts["D"] = np.kron(metric, np.eye(objective.shape[1]))
    return Explanation(facts | {"damping μ": mu, "η": eta, "θ after": after})
