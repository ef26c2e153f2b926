"""Classification by least squares, which is here to show how it fails."""

import numpy as np

from algorithms.core.arrays import Array, one_hot
from algorithms.core.data import Data
from algorithms.core.learner import FastForm
from algorithms.core.settings import inherited
from algorithms.core.step import Step
from algorithms.core.tabular import OneShot
from algorithms.descent import losses
from algorithms.descent.tabular import TabularDescent
from algorithms.diagnosis import Diagnosis
from algorithms.features import FeatureSettings
from algorithms.linear.exact import NORMAL_EQUATIONS, fit_exactly
from algorithms.linear.model import LinearObjective
from algorithms.linear.regression import ridge
from algorithms.linear.solvers import least_squares


def classify_by_regression(X: Array, y: Array, l2: float, places: Array) -> Array:
    """Regress on one-hot labels, and give each place the class whose output is largest.

    X: (n, d + 1) and places: (m, d + 1), ending in 1s. y: (n,) class indices. theta: (d + 1, classes).
    """
    theta = np.column_stack([ridge(X, targets, l2) for targets in one_hot(y, y.max() + 1).T])
    return np.asarray((places @ theta).argmax(axis=1))


class LeastSquares(FeatureSettings, OneShot):
    """Minimise (1/n) Σ ‖θᵀx + θ₀ − onehot(y)‖² + λ‖θ‖², and predict the class with the largest output.

    Points far on the correct side of the boundary are penalised too, and a class that lies between two others
    may never be predicted.

    targets: (n, classes). θ with θ₀ as its last row: (p + 1, classes).
    """

    key = "least-squares"
    title = "Least-squares classifier"
    family = "Linear"
    summary = "Fits a linear regression to the labels. Distant points pull its line towards them."
    main_settings = ("l2", "features", "formulas", "degree")
    loss_name = "Squared error"
    rule = (classify_by_regression, ridge)
    fast_form = FastForm(
        runs=(fit_exactly, least_squares),
        replaces=(classify_by_regression, ridge),
        reason="It processes the points in chunks, and stays accurate when the features differ greatly "
        "in size.",
    )

    l2: float = inherited(TabularDescent, "l2")

    def solve(self, data: Data) -> Step:
        return fit_exactly(
            LinearObjective(data, self.feature_map(data.X), losses.squared, data.targets, 2 * self.l2), ridge
        )

    def closing_note(self, data: Data, step: Step) -> str:
        return Diagnosis(data, step.model, self.feature_map(data.X)).penalty_note(self.l2) if self.l2 else ""

    def equations(self) -> dict[str, str]:
        objective = r"J = \frac{1}{n}\sum_i \|\theta^\top x_i + \theta_0 - y_i\|^2 + \lambda \|\theta\|^2"
        return {"Objective, for one-hot y": objective, **NORMAL_EQUATIONS}
