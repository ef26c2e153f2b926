"""Linear regression: plain, ridge, lasso or robust; exact or by descent."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.editable import editable
from algorithms.core.learner import FastForm
from algorithms.core.settings import setting
from algorithms.core.step import Outcome, Step, Steps
from algorithms.descent.loop import descend, descend_one_epoch
from algorithms.descent.settings import FirstOrder, is_first_order, optimizer_setting
from algorithms.descent.tabular import TabularDescent
from algorithms.descent.typed_losses import RegressionLoss, TypedLoss
from algorithms.linear.exact import NORMAL_EQUATIONS, fit_exactly
from algorithms.linear.model import GradientRule, LinearModel, LinearObjective
from algorithms.linear.quasi_newton import bfgs, line_search
from algorithms.linear.solvers import lasso, least_absolute, least_squares


@editable(lambda X: X[0])
def ridge(X: Array, y: Array, l2: float) -> Array:
    """The θ that minimises (1/n) ‖Xθ − y‖² + λ‖θ‖², which solves (XᵀX + nλD) θ = Xᵀy.

    X: (n, d + 1), ending in 1s. y: (n,). Returns θ: (d + 1,). Its last entry is θ₀, which is not penalised,
    so D is the identity matrix with its last 1 replaced by 0.
    """
    n, d = len(X), X.shape[1] - 1
    # Forming XᵀX would lose half of the digits, so the penalty is d more rows, each asking a weight to be 0.
    rows = np.vstack([X, np.sqrt(n * l2) * np.eye(d, d + 1)])
    wanted = np.append(y, np.zeros(d))
    theta: Array = np.linalg.lstsq(rows, wanted)[0]
    return theta


@editable()
def squared_gradient(X: Array, y: Array, theta: Array) -> tuple[float, Array]:
    """The mean of (θ·x − y)², and its gradient. X: (n, d + 1). y: (n,). theta: (d + 1,)."""
    residuals = X @ theta - y
    return float(np.vdot(residuals, residuals)) / len(X), X.T @ (2 * residuals) / len(X)


@editable()
def absolute_gradient(X: Array, y: Array, theta: Array) -> tuple[float, Array]:
    """The mean of |θ·x − y|, and its gradient. Every point has the same influence, whatever its error."""
    residuals = X @ theta - y
    return float(np.abs(residuals).sum()) / len(X), X.T @ np.sign(residuals) / len(X)


GRADIENTS: dict[str, GradientRule] = {"squared": squared_gradient, "absolute": absolute_gradient}


class LinearRegression(RegressionLoss, TabularDescent):
    """Minimise (1/n) Σ (θ·φ(x) + θ₀ − y)² + λ‖θ‖² + λ₁‖θ‖₁, or the same with another loss.

    The squared loss is maximum likelihood under Gaussian noise, whose variance is then the mean squared
    error. The absolute loss assumes heavier tails, so outliers pull less.

    targets: (n, 1). θ with θ₀ as its last row: (p + 1, 1).
    """

    key = "linear-regression"
    title = "Linear regression"
    family = "Linear"
    task = "regression"
    summary = "Fits the line, or the curve in the chosen features, that has the smallest error."
    main_settings = (
        "features",
        "formulas",
        "degree",
        "l2",
        "loss",
        "loss_formula",
        "optimizer",
        "learning_rate",
    )
    rule = (ridge, squared_gradient, absolute_gradient, descend_one_epoch)
    fast_form = FastForm(
        runs=(fit_exactly, least_squares),
        replaces=(ridge,),
        reason="It processes the points in chunks, and stays accurate when the features differ greatly "
        "in size.",
    )
    usual_rates: ClassVar[dict[str, float]] = {"gd": 0.04, "momentum": 0.01, "rmsprop": 0.03}

    optimizer: Literal["exact", FirstOrder] = optimizer_setting(
        "exact",
        "Exact goes straight to the minimum; for a typed loss it uses BFGS, which finds a local minimum. The "
        "gradient descent methods need a learning rate η.",
    )
    offset: bool = setting(True, "Offset θ₀", "Without an offset a line passes through the origin.")

    @property
    def keeps_origin(self) -> bool:
        return not self.offset

    def objective(self, data: Data) -> LinearObjective:
        loss = self.regression_loss(data)
        rule = loss.mean_gradient if isinstance(loss, TypedLoss) else GRADIENTS[self.loss]
        # Regression's penalty is λ‖θ‖², without the classifiers' ½.
        objective = LinearObjective(
            data,
            self.feature_map(data.X),
            loss,
            data.targets,
            2 * self.l2,
            self.l1,
            self.offset,
            rule,
            is_first_order(self),
        )
        if (
            isinstance(loss, TypedLoss)
            and self.offset
            and loss.why_not_finite(0 * data.targets, data.targets)
        ):
            objective.initial[-1] = data.y.mean()  # a loss such as g − a log(g) has no value at g = 0
        objective.check_start()
        return objective

    def rule_in_use(self) -> tuple[Callable[..., Any], ...]:
        if self.optimizer != "exact":
            gradient = GRADIENTS.get(self.loss, TypedLoss.mean_gradient)
            return (gradient, descend_one_epoch, *self.update_rule())
        if self.loss == "typed":
            return (TypedLoss.mean_gradient, bfgs, line_search)
        return (least_absolute,) if self.loss == "absolute" else (lasso,) if self.l1 else (ridge,)

    def fast_form_in_use(self) -> FastForm | None:
        return self.fast_form if ridge in self.rule_in_use() else None

    def steps(self, data: Data, start: Step | None) -> Steps:
        objective = self.objective(data)
        if self.optimizer != "exact":
            return (yield from descend(self, objective, start))
        zero = objective.model(objective.initial)
        yield Step(zero, lambda: objective.measure(zero, zero.vector), surface=objective.value)
        yield fit_exactly(objective, ridge)
        return Outcome("converged")

    def closing_note(self, data: Data, step: Step) -> str:
        if isinstance(step.model, LinearModel) and (note := step.model.typed_loss_note(data.X, data.targets)):
            return note
        # These optimisers change a weight by at most about η per update, however large the gradient is.
        reach = self.learning_rate * self.epochs * -(-data.n // self.batch_size)
        size, advice = float(abs(data.y).mean()), ""
        stopped = step.outcome is not None and step.outcome.status == "stopped"
        if stopped and self.optimizer in ("rmsprop", "adam") and 10 * reach < size:
            advice = f"Steps of about η are too short for targets near {size:.2g}: try a far larger η."
        return f"{super().closing_note(data, step)} {advice}".strip()

    def optimum(self, data: Data) -> Array | None:
        model = fit_exactly(self.objective(data), ridge).model
        assert isinstance(model, LinearModel)
        return model.vector

    def equations(self) -> dict[str, str]:
        loss = self.mean_loss_latex(r"\theta \cdot \phi(x_i) + \theta_0")
        objective = {
            "Objective": f"J = {loss}" + self.penalty_formula(r"\lambda")
        } | self.typed_loss_equation()
        if self.optimizer != "exact":
            return objective | self.update_formulas()
        return objective | (NORMAL_EQUATIONS if self.loss == "squared" and not self.l1 else {})
