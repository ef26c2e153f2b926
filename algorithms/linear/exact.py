"""One exact fit of a linear model, shared by regression and the least-squares classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from algorithms.core.data import Scaler
from algorithms.core.editable import runs_user_code
from algorithms.core.step import Explanation, Loss, Step
from algorithms.descent import losses
from algorithms.descent.typed_losses import TypedLoss
from algorithms.linear.model import LinearModel, LinearObjective
from algorithms.linear.quasi_newton import MAX_STEPS, OUT_OF_STEPS, minimise_typed
from algorithms.linear.solvers import least_absolute, least_squares


@dataclass(frozen=True, eq=False)
class CentredPolynomial(LinearModel):
    """A polynomial that predicts through powers of centred inputs.

    Far from the origin, high powers of the raw inputs nearly cancel, and most digits are lost.
    """

    centring: Scaler
    centred: Array

    def linear_scores(self, Z: Array) -> Array:
        return np.asarray(self.features(self.centring.apply(Z)) @ self.centred[:-1] + self.centred[-1])

    def with_vector(self, vector: Array) -> LinearModel:  # type: ignore[override]
        return LinearModel(self.context, self.features, vector, self.loss)


def fit_exactly(objective: LinearObjective, ridge: Callable[[Array, Array, float], Array]) -> Step:
    """`ridge` is the plain rule, which is called only if the user's code may replace it."""
    data, features, penalty = objective.data, objective.features, objective.penalty
    l2 = penalty.l2 / 2  # the solvers' penalty has no ½

    def solve(columns: Array) -> Array:
        if objective.loss is losses.absolute:
            return least_absolute(columns, objective.targets, l2, penalty.l1, objective.has_offset)
        if runs_user_code() and not penalty.l1:
            Y = objective.targets
            if not objective.has_offset:  # with each point's mirror image, the best θ₀ is 0
                columns, Y = np.vstack([columns, -columns]), np.vstack([Y, -Y])
            X = np.column_stack([columns, np.ones(len(columns))])
            theta = np.column_stack([ridge(X, y, l2) for y in Y.T])
            theta[-1] = theta[-1] if objective.has_offset else 0
            return theta
        shares = np.full(data.n, 1 / data.n)
        return least_squares(columns, objective.targets, l2, penalty.l1, objective.has_offset, shares)

    model: LinearModel
    note = ""
    if isinstance(objective.loss, TypedLoss):
        found, steps = (
            objective.initial,
            minimise_typed(objective, objective.targets, objective.initial[:, None]),
        )
        for theta, _ in islice(steps, MAX_STEPS):
            found = theta.ravel()
        model = objective.model(found)
        if next(steps, None) is not None:
            note = OUT_OF_STEPS.reason
    elif features.kind == "poly" and objective.has_offset and not (features.omit or l2 or penalty.l1):
        # A full polynomial without a penalty is the same curve in any shifted and scaled inputs.
        centring = Scaler.fitted(data.X)
        centred = solve(features.design(centring.apply(data.X))[:, :-1])
        raw = features.in_raw_units(centring, centred)
        if raw is None:
            raise ValueError("The weights of these powers overflow. Standardise, or lower the degree.")
        model = CentredPolynomial(data.context, features, raw[1].ravel(), objective.loss, centring, centred)
    else:
        model = objective.model(solve(objective.design[:, :-1]).ravel())

    def measure() -> Loss:
        scores = in_chunks(model.linear_scores, data.X, model.rows_at_once)
        return Loss(objective.loss(scores, objective.targets)[0] / data.n, penalty.value(model.vector))

    free = len(features.terms) + objective.has_offset
    if data.n < free and not (l2 or penalty.l1):
        note = f"There are {free} weights and fewer points, so this is one of many equally good fits."
    return Step(
        model, measure, partial(_normal_equations, objective, model), note=note, surface=objective.value
    )


def _normal_equations(objective: LinearObjective, model: LinearModel) -> Explanation:
    """The textbook's equations, for checking by hand. The fit itself does not use them."""
    used = slice(None) if objective.has_offset else slice(-1)
    solution = {"θ, θ₀" if objective.has_offset else "θ": model.matrix[used].squeeze()}
    if objective.loss is not losses.squared or objective.penalty.l1:
        return Explanation(solution)
    design, n = objective.design[:, used], objective.data.n
    ridge = n * objective.penalty.l2 / 2 * np.diag(objective.penalty.mask.reshape(objective.shape)[used, 0])
    left = "ΦᵀΦ + nλI" if objective.penalty.l2 else "ΦᵀΦ"
    products, lengths = design.T @ design, np.linalg.norm(design, axis=0)
    products[np.abs(products) < 1e-13 * np.outer(lengths, lengths)] = 0  # these are rounding errors
    return Explanation({left: products + ridge, "Φᵀy": (design.T @ objective.targets).squeeze(), **solution})


NORMAL_EQUATIONS = {
    "Normal equations": r"(\Phi^\top \Phi + n \lambda I)\, \theta = \Phi^\top y"
    "\n"
    r"\text{the last column of } \Phi \text{ is 1, and has no } \lambda"
}
