"""Bayesian linear regression."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.bayesian.beliefs import CANVAS_SPAN, gaussian_belief
from algorithms.core.arrays import Array, parts_of, rows_for
from algorithms.core.caching import cached_property
from algorithms.core.capabilities import Profile
from algorithms.core.data import Data
from algorithms.core.learner import FastForm
from algorithms.core.model import Model
from algorithms.core.settings import setting
from algorithms.core.skipping import numbers_to_show
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.descent import losses
from algorithms.diagnosis import Diagnosis
from algorithms.features import FeatureMap, FeatureSettings
from algorithms.linear.model import LinearModel


def weight_posteriors(X: Array, y: Array, alpha: float, beta: float) -> Iterator[tuple[Array, Array]]:
    """From the prior θ ~ N(0, I/α) and noise of precision β, the posterior N(m, S) after each point.

    X: (n, d + 1), ending in 1s. y: (n,). m: (d + 1,). S: (d + 1, d + 1).
    """
    precision, pull = alpha * np.eye(X.shape[1]), np.zeros(X.shape[1])
    for x, target in zip(X, y, strict=True):
        precision = precision + beta * np.outer(x, x)
        pull = pull + beta * target * x
        S = np.linalg.inv(precision)
        yield S @ pull, S


def with_points(triangle: Array, X: Array, y: Array, beta: float) -> Array:
    """Add points to a posterior, which is kept as the triangular matrix [[R, Rm], [0, r]] with RᵀR = S⁻¹.

    A point is one more row under the triangle, and a QR factorisation makes it a triangle again.
    """
    top = len(triangle)
    for part in parts_of(len(X), max(rows_for(8 * top), top)):
        rows = np.empty((top + len(y[part]), top), order="F")  # the order in which QR works
        rows[:top], rows[top:, :-1], rows[top:, -1] = (
            triangle,
            np.sqrt(beta) * X[part],
            np.sqrt(beta) * y[part],
        )
        triangle = np.asarray(np.linalg.qr(rows, mode="r"))
    return triangle


@dataclass(frozen=True, eq=False)
class WeightPosterior(Model):
    """θ ~ N(m, S), with the offset last.

    `triangle` is [[R, Rm], [0, r]], where RᵀR = S⁻¹ and r² = β‖y − Φm‖² + α‖m‖².
    """

    features: FeatureMap
    triangle: Array
    alpha: float
    beta: float
    seen: int
    seed: int

    @cached_property
    def _root(self) -> Array:
        """R⁻¹, so that S = root · rootᵀ. QR chooses the sign of each row, which must not affect the draws."""
        R = self.triangle[:-1, :-1]
        return np.asarray(np.linalg.inv(R) * np.sign(R.diagonal()))

    @cached_property
    def mean(self) -> Array:
        return np.asarray(np.linalg.solve(self.triangle[:-1, :-1], self.triangle[:-1, -1]))

    @property
    def covariance(self) -> Array:
        return np.asarray(self._root @ self._root.T)

    @property
    def mean_model(self) -> LinearModel:
        return LinearModel(self.context, self.features, self.mean, losses.squared)

    def outputs(self, Z: Array) -> Array:
        return self.mean_model.outputs(Z)

    def log_evidence(self) -> float:
        """log p(the targets seen so far), in the target's own units."""
        diagonal = np.abs(np.diag(self.triangle))
        noise = self.seen / 2 * np.log(self.beta / (2 * np.pi * self.context.target.scale[0] ** 2))
        return float(noise - np.log(diagonal[:-1] / np.sqrt(self.alpha)).sum() - diagonal[-1] ** 2 / 2)

    def check_formulas(self, Z: Array) -> None:
        self.features.check(Z)

    def predictive_spread(self, X: Array) -> Array:
        """The standard deviation of a new target: √(1/β + φᵀSφ)."""
        whitened = self.features.design(self.standardised(X)) @ self._root
        return np.asarray(np.sqrt(1 / self.beta + (whitened**2).sum(axis=1)) * self.context.target.scale)

    def sampled_curves(self, X: Array, count: int) -> Array:
        draws = self._root @ np.random.default_rng(self.seed).normal(size=(len(self.mean), count))
        curves = self.features.design(self.standardised(X)) @ (self.mean[:, None] + draws)
        return self.context.target.undo(curves.T)

    def mean_beliefs(self) -> dict[str, tuple[Array, Array]]:
        """Beliefs about the weights, in training units. The likelihood is included once the points fix θ."""
        identity, R = np.eye(len(self.mean)), self.triangle[:-1, :-1]
        beliefs = {"prior": (0 * self.mean, identity / self.alpha), "posterior": (self.mean, self.covariance)}
        precision = R.T @ R - self.alpha * identity
        if self.seen >= len(self.mean) and np.linalg.cond(precision) < 1e10:
            covariance = np.linalg.inv(precision)
            beliefs["likelihood"] = (covariance @ R.T @ self.triangle[:-1, -1], covariance)
        return beliefs

    def beliefs(self) -> list[Profile]:
        beliefs = self.mean_beliefs()
        return [
            gaussian_belief(name, beliefs, index) for index, name in enumerate(self.mean_model.vector_names())
        ]

    def parameters(self) -> dict[str, Any]:
        found, target = self.mean_model.parameters(), self.context.target
        to_raw = self.features.in_raw_units(self.context.inputs, self._root)
        root = (self._root if to_raw is None else to_raw[1]) * target.scale
        found["weights"] = (np.array(found["weights"]) * target.scale).tolist()
        found["offset"] = float(target.undo(np.array(found["offset"]))[0])
        return found | {"covariance": (root @ root.T).tolist(), "log_evidence": self.log_evidence()}


class BayesianRegression(FeatureSettings):
    """The posterior over θ, from the prior N(0, I/α) and y = θ·φ(x) + θ₀ + noise of precision β.

    Each point adds βφφᵀ to the posterior's precision. The code keeps the precision's triangular root instead,
    which loses half as many digits to rounding. The loss is minus the log evidence of the points seen so far.

    design: (n, p + 1), the features and a 1. triangle: (p + 2, p + 2).
    """

    key = "bayesian-regression"
    title = "Bayesian regression"
    family = "Bayesian"
    task = "regression"
    summary = "Keeps every plausible curve, and narrows them down with each point."
    main_settings = ("features", "formulas", "degree", "alpha", "beta")
    loss_name = "Negative log evidence"
    has_prior = True
    scales_target = True
    rule = (weight_posteriors,)
    fast_form = FastForm(
        runs=(with_points,),
        replaces=(weight_posteriors,),
        reason="It keeps a square root of the precision, which loses half as many digits to rounding.",
        name="more accurate form",
    )

    alpha: float = setting(
        1.0,
        "Prior precision α",
        "How firmly the weights are believed to be near zero before any point is seen.",
        ge=1e-12,
        le=1e12,
        slider=(1e-3, 1000),
        log=True,
    )
    beta: float = setting(
        4.0,
        "Noise precision β",
        "1 / the variance of the noise. A larger value gives each point more influence.",
        ge=1e-12,
        le=1e12,
        slider=(0.01, 1000),
        log=True,
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        # A prior must not depend on the points, so the bumps stay fixed as long as the points are in or near
        # the canvas's initial view.
        span = 2.0 if self.standardize else CANVAS_SPAN
        features = self.feature_map(data.X, (-span, span) if (np.abs(data.X) <= 1.5 * span).all() else None)
        design = features.design(data.X)
        triangle = prior = np.diag([*[np.sqrt(self.alpha)] * design.shape[1], 0.0])
        for skipped, seen in numbers_to_show(data.n):
            earlier, latest = triangle, slice(max(seen - 1, 0), seen)
            if seen == data.n:  # watched or not, the result is computed in one way, and so rounded alike
                earlier = with_points(prior, design[:-1], data.y[:-1], self.beta)
            triangle = with_points(earlier, design[latest], data.y[latest], self.beta)
            model = WeightPosterior(data.context, features, triangle, self.alpha, self.beta, seen, self.seed)
            explain = partial(_explanation, model, data, design, earlier)
            yield Step(model, partial(_measure, model), explain, skipped=skipped)
        return Outcome(
            "converged",
            "The posterior includes every point." if data.n else "This is the prior. Add a point.",
        )

    def closing_note(self, data: Data, step: Step) -> str:
        assert isinstance(step.model, WeightPosterior)
        if data.n < 3:
            return ""
        diagnosis = Diagnosis(data, step.model, step.model.features)
        # The posterior's mean is ridge regression with this λ.
        flat = diagnosis.is_flattened(self.alpha / (self.beta * data.n))
        return diagnosis.flat_note("The prior precision α") if flat else ""

    def equations(self) -> dict[str, str]:
        return {
            "Prior": r"\theta \sim N(0,\ I/\alpha)",
            "Update": r"S^{-1} \leftarrow S^{-1} + \beta\, \phi\, \phi^\top"
            "\n"
            r"S^{-1} m \leftarrow S^{-1} m + \beta\, y\, \phi",
            "Prediction": r"y \sim N(m \cdot \phi,\ 1/\beta + \phi^\top S\, \phi)",
        }


def _measure(model: WeightPosterior) -> Loss:
    return Loss(-model.log_evidence() + 0.0)


def _explanation(model: WeightPosterior, data: Data, design: Array, earlier: Array) -> Explanation:
    facts: dict[str, object] = {"points seen": model.seen, "α": model.alpha, "β": model.beta}
    if model.seen:
        before, last = replace(model, triangle=earlier), model.seen - 1
        facts |= {"φ, with a 1 last": design[last], "y": data.y[last]}
        facts |= {"m before": before.mean, "S before": before.covariance}
    facts |= {"m": model.mean, "S": model.covariance, "log evidence": model.log_evidence()}
    return Explanation(facts, data.places([model.seen - 1]) if model.seen else None)
