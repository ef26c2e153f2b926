"""Losses that the user types. They are called like the functions in `losses`."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data, Scaler
from algorithms.core.settings import Settings, setting
from algorithms.descent import losses
from algorithms.formulas.formula import Formula, read_formula

OF_GUESSES, OF_MARGINS = ("g", "a"), ("m",)


@dataclass(frozen=True, eq=False)
class TypedLoss:
    formula: Formula

    def __call__(self, scores: Array, targets: Array) -> tuple[float, Array]:
        raise NotImplementedError

    def variables(self, scores: Array, targets: Array) -> dict[str, Array]:
        raise NotImplementedError

    def mean_gradient(self, X: Array, y: Array, theta: Array) -> tuple[float, Array]:
        """The mean loss of a linear model, and its gradient by the chain rule."""
        loss, slopes = self(X @ theta, y)
        return loss / len(X), X.T @ slopes / len(X)

    def why_not_finite(self, scores: Array, targets: Array) -> str:
        """A sentence about a point where the loss has no finite value or slope, or else ""."""
        loss, slopes = self(scores, targets)
        if not np.isfinite(scores).all() or (np.isfinite(loss) and np.isfinite(slopes).all()):
            return ""
        return self.formula.why_not_finite(**self.variables(scores, targets))

    def note(self, scores: Array, targets: Array) -> str:
        """Why training could not go on from these scores, or else ""."""
        if np.ptp(scores, axis=0).any() or not np.ptp(targets):
            return self.why_not_finite(scores, targets)
        if not self(scores, targets)[1].any():
            return "At the starting weights this loss has slope 0 at every point, so training cannot move."
        return (
            "" if scores.any() else "No step away from θ = 0 lowers this loss, so the model learns nothing."
        )


@dataclass(frozen=True, eq=False)
class GuessLoss(TypedLoss):
    """A formula in the guess g and the actual value a. Both are in the user's units."""

    target: Scaler

    def __call__(self, scores: Array, targets: Array) -> tuple[float, Array]:
        """The typed loss summed over the points, and its derivative by each score."""
        values, slopes = self.formula.value_and_gradient(**self.variables(scores, targets))
        return float(values.sum()), slopes.get("g", np.zeros_like(values)) * self.target.scale

    def variables(self, scores: Array, targets: Array) -> dict[str, Array]:
        return {"g": self.target.undo(scores), "a": self.target.undo(targets)}


class MarginLoss(TypedLoss):
    """A formula in the margin m = y f, for y = ±1."""

    def __call__(self, scores: Array, targets: Array) -> tuple[float, Array]:
        values, slopes = self.formula.value_and_gradient(**self.variables(scores, targets))
        return float(values.sum()), slopes.get("m", 0.0) * targets

    def variables(self, scores: Array, targets: Array) -> dict[str, Array]:
        return {"m": targets * scores}


class RegressionLoss(Settings):
    loss: Literal["squared", "absolute", "typed"] = setting(
        "squared", "Loss", "The absolute loss fits the median, so outliers affect it less. Or type your own."
    )
    loss_formula: str = setting(
        "max(0.1(g - a), 0.9(a - g))",
        "L(guess g, actual a)",
        "The loss of one point, as a formula in g, the guess, and a, the actual value.",
        kind="formula",
        variables=OF_GUESSES,
        examples=(
            "max(0.1(g - a), 0.9(a - g))",
            "(g - a)^2 (1 + 9(g > a))",
            "exp(g - a) - (g - a) - 1",
            "max(0, abs(g - a) - 1)",
            "log(1 + (g - a)^2)",
            "(g - a)^4",
        ),
        when=lambda s: s.loss == "typed",
    )

    def regression_loss(self, data: Data) -> losses.LossFunction:
        if self.loss == "typed":
            return GuessLoss(read_formula(self.loss_formula, OF_GUESSES), data.context.target)
        return losses.squared if self.loss == "squared" else losses.absolute

    def mean_loss_latex(self, guess: str) -> str:
        """The mean loss, given the LaTeX for point i's guess."""
        forms = {"squared": f"({guess} - y_i)^2", "absolute": f"|{guess} - y_i|"}
        return r"\frac{1}{n}\sum_i " + forms.get(self.loss, rf"L({guess},\ y_i)")

    def typed_loss_equation(self) -> dict[str, str]:
        formula = read_formula(self.loss_formula, OF_GUESSES)
        return {"Loss": f"L(g, a) = {formula.latex()}"} if self.loss == "typed" else {}
