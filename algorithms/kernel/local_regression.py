"""Kernel regression: a separate fit at each place, in which near points count most."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks, rows_for, squared_distances
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.data import Data
from algorithms.core.editable import editable, running, runs_user_code
from algorithms.core.learner import Code, Learner
from algorithms.core.model import Blank, Model
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner
from algorithms.kernel.kernels import exponents_to


@editable()
def kernel_weights(d_squared: Array, bandwidth: float) -> Array:
    """Each point's weight exp(−d² / 2h²) at each place, as a share of the sum there.

    d_squared: (places, points). Returns the same shape, and each row sums to 1.
    """
    # Subtracting the smallest d² does not change the shares, and avoids 0 / 0 far from the points.
    beyond_nearest = d_squared - d_squared.min(axis=1, keepdims=True)
    weights = np.exp(np.maximum(beyond_nearest / (-2 * bandwidth**2), -200))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


@editable()
def weighted_mean(weights: Array, values: Array) -> Array:
    """The mean of the points' values at each place. weights: (places, points). values: (points, columns)."""
    return np.asarray(weights @ values)


@editable()
def weighted_slope(weights: Array, X: Array, y: Array, ridge: Array) -> Array:
    """The slope of the weighted least-squares line at each place: (places, d).

    X: (points, d). y: (points,). The tiny `ridge`, (d,), keeps the line level where one point has all weight.
    """
    dx = X.T - (weights @ X)[:, :, None]  # (places, d, points)
    dy = y - (weights @ y)[:, None]
    weighted = weights[:, None] * dx
    covariance = (weighted @ dx.mT) * (1 + 1e-10 * np.eye(len(ridge))) + np.diag(ridge)
    return np.asarray(np.linalg.solve(covariance, weighted @ dy[:, :, None])[:, :, 0])


MAX_POINTS = 20_000
STOPS = 24  # the places at which a run shows the fit
PROFILE_POINTS = 200


@dataclass(frozen=True, eq=False)
class LocalFits(Model):
    data: Data
    bandwidth: float
    degree: int
    learner: Learner | None  # if it has the user's code, which then makes the predictions
    focus: Array | None = None  # the inputs, in the user's units, at which this step shows the fit

    @property
    def _places_at_once(self) -> int:
        return rows_for(2 * (self.data.n + self.data.d) * (self.data.d if self.degree else 1))

    def _running_rule(self) -> AbstractContextManager[None]:
        return running(None) if self.learner is None else self.learner.running_user_code()

    def _fit_at(self, Z: Array, without: Array | None = None) -> tuple[Array, Array, Array]:
        """The weights (m, n), the predictions (m,) and the slopes (m, d). `without` omits a row at each."""
        distances = squared_distances(Z, self.data.X)
        if without is not None:
            distances[np.arange(len(Z)), without] = np.inf
        with self._running_rule():
            return self._apply_rule(Z, distances)

    def _apply_rule(self, Z: Array, distances: Array) -> tuple[Array, Array, Array]:
        X, y, weights = self.data.X, self.data.y, kernel_weights(distances, self.bandwidth)
        if not self.degree:
            return weights, weighted_mean(weights, y[:, None])[:, 0], np.zeros_like(Z)
        X, Z = X - X[0], Z - X[0]  # so that a constant input is exactly 0
        ridge = 1e-12 * np.minimum(np.ptp(X, axis=0), self.bandwidth) ** 2 + 1e-250
        means = weighted_mean(weights, np.column_stack([X, y]))
        slopes = weighted_slope(weights, X, y, ridge)
        return weights, means[:, -1] + ((Z - means[:, :-1]) * slopes).sum(axis=1), slopes

    def outputs(self, Z: Array) -> Array:
        gamma = 0.5 / self.bandwidth**2
        # Rounding could give the user's code a squared distance just below 0.
        exponents = exponents_to(self.data.X, gamma, every_digit=self.learner is not None)

        def heights(places: Array) -> Array:
            distances = exponents(places)
            distances /= -gamma
            return self._apply_rule(places, distances)[1][:, None]

        with self._running_rule():
            return in_chunks(heights, Z, self._places_at_once) if len(Z) else np.zeros((0, 1))

    def local_fit(self, place: Array) -> tuple[Array, Array, float, Array]:
        with np.errstate(all="ignore"):
            weights, heights, slopes = self._fit_at(self.standardised(place[None]))
        return self.data.places(slice(None)), weights[0], heights[0], slopes[0] / self.context.inputs.scale

    def leave_one_out(self, rows: Array) -> float:
        """The mean squared error on these rows, when each is predicted from all the other points."""
        predicted = in_chunks(
            lambda some: self._fit_at(self.data.X[some], some)[1], rows, self._places_at_once
        )
        return float(np.mean((predicted - self.data.y[rows]) ** 2))

    def profiles(self) -> list[Profile]:
        if (n := self.data.n) < 3:
            return []
        rows = np.random.default_rng(0).permutation(n)[:PROFILE_POINTS]
        widths = self.bandwidth * np.geomspace(1 / 4, 4, 13)
        errors = np.array([replace(self, bandwidth=width).leave_one_out(rows) for width in widths.tolist()])
        shown = errors <= max(5 * errors.min(), errors[5:8].max())  # larger errors would flatten the rest
        title = "Leave-one-out squared error" + (f" ({len(rows)} points)" if len(rows) < n else "")
        return [Profile(title, "bandwidth h", (Curve("", widths[shown], errors[shown]),), self.bandwidth)]

    def parameters(self) -> dict[str, Any]:
        return {"bandwidth": self.bandwidth, "stored_points": self.data.n}


class KernelRegression(TabularLearner):
    """At each place x, fit a mean or a line to the points, with the weights exp(−‖x − x_i‖² / 2h²).

    Training only stores the points. The steps show the fit at some of them, from left to right.
    """

    key = "kernel-regression"
    title = "Kernel regression"
    family = "Kernel"
    task = "regression"
    summary = "Fits a mean or a line at each place, in which near points count most."
    main_settings = ("bandwidth", "degree")
    rule = (kernel_weights, weighted_mean, weighted_slope)

    bandwidth: float = setting(
        0.5,
        "Bandwidth h",
        "At this distance a point counts 61% as much as one at the place itself. A larger h is smoother.",
        ge=1e-12,
        le=1e12,
        slider=(0.02, 10),
        log=True,
    )
    degree: int = setting(
        0,
        "Degree",
        "0 fits a weighted mean at each place. 1 fits a weighted line, which does better at the ends.",
        ge=0,
        le=1,
        slider=(0, 1),
    )

    def rule_in_use(self) -> Code:
        return self.rule if self.degree else (kernel_weights, weighted_mean)

    def steps(self, data: Data, start: Step | None) -> Steps:
        if data.n > MAX_POINTS:
            raise ValueError(
                f"Kernel regression takes at most {MAX_POINTS:,} points, and there are {data.n:,}."
            )
        model = LocalFits(data.context, data, self.bandwidth, self.degree, self if runs_user_code() else None)
        model.outputs(data.X[:1])  # a mistake in the user's code must end the run, and not a later picture
        yield Step(Blank(data.context))
        by_input = data.X[:, 0].argsort(kind="stable")
        for row in by_input[np.linspace(0, data.n - 1, min(data.n, STOPS)).round().astype(int)]:
            place = data.places([row])[0, :-1]
            yield Step(replace(model, focus=place), explain=partial(_explanation, model, place))
        middle = data.places([by_input[data.n // 2]])[0, :-1]
        yield Step(model, explain=partial(_explanation, model, middle))
        return Outcome("converged", "Point at the canvas to see the fit at that place.")

    def equations(self) -> dict[str, str]:
        mean = r"f(x) = \sum_i w_i\, y_i"
        line = r"f(x) = a, \text{ from } \min_{a, b} \sum_i w_i\, (y_i - a - b \cdot (x_i - x))^2"
        return {
            "Weights, which sum to 1": r"w_i \propto \exp(-\|x - x_i\|^2 / 2h^2)",
            "Prediction": line if self.degree else mean,
        }


def _explanation(model: LocalFits, place: Array) -> Explanation:
    points, weights, prediction, slope = model.local_fit(place)
    heaviest = np.argsort(-weights, kind="stable")[:5]
    facts = {
        "x": place.squeeze(),
        "h": model.bandwidth,
        "largest weights w": weights[heaviest],
        "their y": points[heaviest, -1],
        "sum of the other weights": np.delete(weights, heaviest).sum().round(12),
        "Σ w y": weights @ points[:, -1],
    }
    if model.degree:
        facts |= {"Σ w x": (weights @ points[:, :-1]).squeeze(), "slope b": slope.squeeze()}
    return Explanation(facts | {"f(x)": prediction}, points[heaviest])
