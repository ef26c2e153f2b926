"""The linear support vector machine, trained by minimising the hinge loss step by step."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from algorithms.core.data import Data
from algorithms.core.editable import editable
from algorithms.core.learner import Code
from algorithms.core.settings import inherited, setting
from algorithms.core.skipping import updates_to_show
from algorithms.core.step import Step, Steps
from algorithms.descent import losses
from algorithms.descent.loop import descend, descend_one_epoch
from algorithms.descent.settings import FirstOrder, is_first_order, optimizer_setting
from algorithms.descent.tabular import TabularDescent
from algorithms.descent.typed_losses import OF_MARGINS, MarginLoss, TypedLoss
from algorithms.formulas.formula import read_formula
from algorithms.linear import quasi_newton
from algorithms.linear.convex import (
    AT_MINIMUM,
    MAX_STEPS,
    OUT_OF_STEPS,
    ConvexClassifier,
    starting_point,
    step_at,
)
from algorithms.linear.interior_point import interior_point
from algorithms.linear.model import LinearModel, LinearObjective
from algorithms.linear.newton_system import Coordinates
from algorithms.linear.quasi_newton import bfgs, line_search, minimise_typed


@editable()
def hinge_gradient(X: Array, y: Array, theta: Array) -> tuple[float, Array]:
    """The mean of max(0, 1 − y θ·x), and its gradient: each point inside the margin adds −yx.

    X: (n, d + 1), ending in 1s. y: (n,), ±1. theta: (d + 1,). Returns the loss and the gradient, (d + 1,).
    With more than two classes there is one θ for each, against the rest.
    """
    shortfall = np.maximum(0, 1 - y * (X @ theta))
    inside = shortfall > 0
    return float(shortfall.sum()) / len(X), X.T @ (-y * inside) / len(X)


def minimise_hinge(
    objective: LinearObjective, coordinates: Coordinates, y: Array, theta: Array, tolerance: float
) -> Iterator[tuple[Array, float]]:
    """Solve for one class. After each round, yield the best θ so far and the duality gap.

    y: (n, 1), ±1. theta: (d + 1, 1).
    """
    X, l2, l1 = objective.design, objective.penalty.l2, objective.penalty.l1

    def J(at: Array, shortfalls: Array | None = None) -> float:
        shortfalls = 1 - y * (X @ at) if shortfalls is None else shortfalls
        penalty = l2 / 2 * np.vdot(at[:-1], at[:-1]) + (l1 and l1 * abs(at[:-1]).sum())
        return float(np.maximum(0.0, shortfalls).sum() / len(y) + penalty)

    least = J(theta)
    for found in interior_point(X, y, coordinates):
        if (value := J(found.theta, found.shortfalls)) < least:
            theta, least = found.theta, value
            if least == 0:  # every larger θ is a minimum too, so let the nearest point touch the margin
                yield theta / max((y * (X @ theta)).min() - 1e-9, 1.0), 0.0
                return
        enough = max(tolerance, 1e-10) * least + 1e-14
        is_last = least == 0 or not found.gap > enough
        if is_last and J(found.target) <= least + (enough if l1 else 0.0):
            theta = found.target
        yield theta, found.gap
        if is_last:
            return


@dataclass(frozen=True, eq=False)
class HingeModel(LinearModel):
    data: Data

    def support_vectors(self) -> Array | None:
        scores = in_chunks(self.linear_scores, self.data.X, self.rows_at_once)
        return self.data.places((self.data.signs * scores <= 1).any(axis=1))


class HingeObjective(LinearObjective):
    def model(self, vector: Array) -> HingeModel:
        return HingeModel(self.data.context, self.features, vector, self.loss, self.data)


class HingeDescent(ConvexClassifier):
    """Minimise (1/n) Σ max(0, 1 − y(θ·x + θ₀)) + (λ/2)‖θ‖².

    In a descent, a point inside the margin adds ηyx to θ, and the penalty shrinks θ by ηλθ. The loss has a
    corner, around which a descent keeps jittering, so the default is an interior-point method. With more
    than two classes the objective is the sum over one machine per class, against the rest.

    signs: (n, m), ±1. θ with θ₀ as its last row: (p + 1, m).
    """

    key = "svm-gd"
    title = "Linear SVM by descent"
    family = "Linear"
    summary = "Minimises the hinge loss step by step, to find the line with the widest margin."
    main_settings = (*ConvexClassifier.main_settings, "loss", "loss_formula")
    loss_name = "Hinge loss"
    rule = (hinge_gradient, descend_one_epoch)

    optimizer: Literal[FirstOrder, "interior-point"] = optimizer_setting(
        "interior-point",
        "Interior point reaches the minimum on any data; for a typed loss, BFGS takes its place and finds a "
        "local minimum. The gradient descent methods need a learning rate η.",
    )
    learning_rate: float = inherited(TabularDescent, "learning_rate", default=0.02)
    l2: float = inherited(TabularDescent, "l2", default=0.001)
    loss: Literal["hinge", "typed"] = setting(
        "hinge", "Loss", "The hinge loss max(0, 1 − m), or type your own."
    )
    loss_formula: str = setting(
        "max(0, 1 - m)^2",
        "L(margin m)",
        "The loss of one point, as a formula in its margin m = y(θ·x + θ₀).",
        kind="formula",
        variables=OF_MARGINS,
        examples=("max(0, 1 - m)^2", "exp(-m)", "softplus(-m)", "(1 - m)^2", "sigmoid(-2m)", "max(0, -m)"),
        when=lambda s: s.loss == "typed",
    )

    def objective(self, data: Data) -> LinearObjective:
        features, batched = self.feature_map(data.X), is_first_order(self)
        if self.loss == "hinge":
            return HingeObjective(
                data, features, losses.hinge, data.signs, self.l2, self.l1, True, hinge_gradient, batched
            )
        loss = MarginLoss(read_formula(self.loss_formula, OF_MARGINS))
        objective = LinearObjective(
            data, features, loss, data.signs, self.l2, self.l1, True, loss.mean_gradient, batched
        )
        objective.check_start()
        return objective

    def steps(self, data: Data, start: Step | None) -> Steps:
        objective = self.objective(data)
        return descend(self, objective, start) if is_first_order(self) else self._solve(objective, start)

    def _solve(self, objective: LinearObjective, start: Step | None) -> Steps:
        theta, first = starting_point(objective, start)
        yield first
        columns, is_typed = objective.shape[1], self.loss == "typed"
        solve = (
            partial(minimise_typed, objective)
            if is_typed
            else partial(minimise_hinge, objective, Coordinates(objective), tolerance=self.tolerance)
        )
        starts = np.hsplit(theta.reshape(objective.shape), columns)
        machines = [
            solve(y, own) for y, own in zip(np.hsplit(objective.targets, columns), starts, strict=True)
        ]
        latest, epoch = [(own, 0.0) for own in starts], first.epoch
        most = quasi_newton.MAX_STEPS if is_typed else MAX_STEPS
        number = 0

        def improvements(theta: Array) -> Iterator[tuple[Array, dict[str, Any]]]:
            nonlocal latest, number
            for number, results in enumerate(islice(zip_longest(*machines), most), 1):
                latest = [new or old for new, old in zip(results, latest, strict=True)]
                before, theta = theta, np.concatenate([own for own, _ in latest], axis=1).ravel()
                if (before != theta).any():  # only a round that improves θ is a step
                    facts = {"round": number, "θ before": before, "θ after": theta}
                    facts["length of the gradient" if is_typed else "duality gap"] = sum(
                        gap for _, gap in latest
                    )
                    yield theta, facts

        for skipped, (found, facts) in updates_to_show(improvements(theta)):
            epoch += 1 + skipped
            yield step_at(objective, found, epoch, facts, skipped)
        if number == most:
            return quasi_newton.OUT_OF_STEPS if is_typed else OUT_OF_STEPS
        return quasi_newton.AT_REST if is_typed else AT_MINIMUM

    def closing_note(self, data: Data, step: Step) -> str:
        note = step.model.typed_loss_note(data.X, data.signs) if isinstance(step.model, LinearModel) else ""
        return note or super().closing_note(data, step)

    def rule_in_use(self) -> Code:
        if self.loss == "typed":
            method = (descend_one_epoch, *self.update_rule()) if is_first_order(self) else (bfgs, line_search)
            return (TypedLoss.mean_gradient, *method)
        return super().rule_in_use() if is_first_order(self) else (interior_point,)

    def equations(self) -> dict[str, str]:
        if self.loss == "typed":
            mean = r"J = \frac{1}{n}\sum_i L(y_i(\theta \cdot x_i + \theta_0))" + self.penalty_formula()
            typed = {
                "Objective": mean,
                "Loss": f"L(m) = {read_formula(self.loss_formula, OF_MARGINS).latex()}",
            }
            return typed | (self.update_formulas() if is_first_order(self) else {})
        loss = r"J = \frac{1}{n}\sum_i \max(0,\ 1 - y_i(\theta \cdot x_i + \theta_0))"
        objective = {"Objective": loss + self.penalty_formula()}
        if is_first_order(self):
            return objective | self.update_formulas()
        conditions = (
            r"y_i(\theta \cdot x_i + \theta_0) = 1 - \xi_i + s_i"
            "\n"
            r"\alpha_i s_i = (1 - \alpha_i)\, \xi_i = \mu"
        )
        return objective | {"Solved by Newton steps, while μ falls to 0": conditions}
