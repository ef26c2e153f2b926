"""Gaussian process regression."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks, rows_for, squared_distances
from algorithms.core.caching import cached_property
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.data import Data
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import FastForm
from algorithms.core.model import Model
from algorithms.core.settings import setting
from algorithms.core.skipping import numbers_to_show
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner
from algorithms.kernel.kernels import exponents_to


def gp_posterior(
    X: Array, y: Array, places: Array, k: Callable[[Array, Array], Array], noise: float
) -> tuple[Array, Array, float]:
    """Condition the joint Gaussian of the curve's values, at X and at `places`, on the observed y.

    X: (n, d). y: (n,). places: (m, d). Returns the mean (m,), the covariance (m, m) and the log evidence.
    """
    C = k(X, X) + noise**2 * np.eye(len(X))
    across = k(places, X)
    mean = across @ np.linalg.solve(C, y)
    covariance = k(places, places) - across @ np.linalg.solve(C, across.T)
    log_evidence = -0.5 * (y @ np.linalg.solve(C, y) + np.linalg.slogdet(2 * np.pi * C)[1])
    return mean, covariance, float(log_evidence)


def rbf(A: Array, B: Array, length_scale: float, signal: float) -> Array:
    """The prior covariance of the curve's values at every a and b. Nearby inputs have similar values."""
    return signal**2 * np.exp(squared_distances(A, B) * (-0.5 / length_scale**2))


MAX_POINTS = 2_000
LEAST_NOISE = 1e-5  # as a share of the signal; with less, rounding could make C singular
PROFILE_POINTS = 250
WAVES = 48  # in each drawn curve
ROWS_AT_ONCE = 128


def _solve(L: Array, right: Array, transposed: bool = False) -> Array:
    from scipy.linalg import solve_triangular

    if not right.size:
        return right
    return np.asarray(solve_triangular(L, right, lower=True, trans=int(transposed), check_finite=False))


@dataclass(frozen=True, eq=False)
class Process(Model):
    """The posterior after the first `seen` points. L Lᵀ = C, and `surprises` is L⁻¹y.

    Entry i of L's diagonal is the standard deviation that the earlier points predict for point i. Its
    "surprise" is the error of that prediction, in units of this standard deviation.
    """

    data: Data
    length_scale: float
    signal: float
    noise: float
    seed: int
    L: Array
    surprises: Array
    seen: int

    @classmethod
    def fitted(cls, data: Data, length_scale: float, signal: float, noise: float, seed: int) -> "Process":
        L = np.zeros((data.n, data.n))
        prior = cls(data.context, data, length_scale, signal, noise, seed, L, np.zeros(0), 0)
        for first in range(0, data.n, ROWS_AT_ONCE):  # Cholesky's method, in parts that can be interrupted
            checkpoint()
            new, size = slice(first, first + ROWS_AT_ONCE), min(ROWS_AT_ONCE, data.n - first)
            left = prior._covariances(data.X[first:], data.X[new])
            left -= L[first:, :first] @ L[new, :first].T
            L[new, new] = own = np.linalg.cholesky(left[:size] + noise**2 * np.eye(size))
            L[first + size :, new] = _solve(own, left[size:].T).T
        return replace(prior, surprises=_solve(L, data.y), seen=data.n)

    @property
    def rows_at_once(self) -> int:
        return max(ROWS_AT_ONCE, rows_for(self.seen))

    @property
    def _factor(self) -> Array:
        return self.L[: self.seen, : self.seen]

    @cached_property
    def _weights(self) -> Array:
        """C⁻¹y."""
        return _solve(self._factor, self.surprises[: self.seen], transposed=True)

    def _kernel_to_points(self, Z: Array) -> Array:
        return self._covariances(Z, self.data.X[: self.seen])

    def _covariances(self, A: Array, B: Array) -> Array:
        """The same as `rbf`. With very little noise, C⁻¹ magnifies every rounding error."""
        values = exponents_to(B, 0.5 / self.length_scale**2, self.noise < 0.01 * self.signal)(A)
        np.maximum(values, -100.0, out=values)  # smaller numbers only slow the processor
        np.exp(values, out=values)
        values *= self.signal**2
        return values

    def outputs(self, Z: Array) -> Array:
        return np.asarray(self._kernel_to_points(Z) @ self._weights)[:, None]

    def log_evidence(self) -> float:
        """log p(the targets seen so far), in the target's own units."""
        spreads = self._factor.diagonal() * self.context.target.scale
        return float(-np.sum(self.surprises[: self.seen] ** 2 / 2 + np.log(np.sqrt(2 * np.pi) * spreads)))

    def predictive_spread(self, X: Array) -> Array:
        """The standard deviation of a new target: the curve's own uncertainty, and the noise."""
        factor = np.ascontiguousarray(self._factor)

        def explained(Z: Array) -> Array:
            return np.asarray((_solve(factor, self._kernel_to_points(Z).T) ** 2).sum(axis=0))

        unknown = np.maximum(
            self.signal**2 - in_chunks(explained, self.standardised(X), self.rows_at_once), 0
        )
        return np.asarray(np.sqrt(unknown + self.noise**2) * self.context.target.scale)

    def prior_curves(self, X: Array, count: int) -> Array:
        return self.context.target.undo(self._drawn_from_prior(self.standardised(X), count).T)

    def sampled_curves(self, X: Array, count: int) -> Array:
        """Draw posterior curves: each prior curve plus the posterior mean of its errors at the points."""
        Z, points, y = self.standardised(X), self.data.X[: self.seen], self.data.y[: self.seen, None]
        noise = np.random.default_rng([self.seed, 1]).normal(0, self.noise, (self.seen, count))
        missed = y - self._drawn_from_prior(points, count) - noise
        weights = _solve(self._factor, _solve(self._factor, missed), transposed=True)
        return self.context.target.undo(
            (self._drawn_from_prior(Z, count) + self._kernel_to_points(Z) @ weights).T
        )

    def _drawn_from_prior(self, Z: Array, count: int) -> Array:
        """Sums of random cosines have the prior's covariance, and do not change when the view changes."""
        rng = np.random.default_rng(self.seed)
        frequencies = rng.normal(0, 1 / self.length_scale, (self.data.d, count * WAVES))
        phases, sizes = rng.uniform(0, 2 * np.pi, count * WAVES), rng.normal(size=count * WAVES)
        waves = (sizes * np.cos(Z @ frequencies + phases)).reshape(len(Z), count, WAVES)
        return np.asarray(self.signal * np.sqrt(2 / WAVES) * waves.sum(axis=2))

    def profiles(self) -> list[Profile]:
        if not self.seen:
            return []
        rows = np.random.default_rng(0).permutation(self.seen)[:PROFILE_POINTS]
        some = Data(self.data.X[rows], self.data.y[rows], self.context)
        lengths = self.length_scale * np.geomspace(1 / 4, 4, 21)
        rivals = (Process.fitted(some, length, self.signal, self.noise, self.seed) for length in lengths)
        evidence = np.array([rival.log_evidence() for rival in rivals])
        # Far from its peak the evidence is very low, which would flatten the useful part of the plot.
        shown = evidence >= min(evidence.max() - 3 * len(rows), evidence[9:12].min())
        title = f"Log evidence ({len(rows)} points)" if len(rows) < self.seen else "Log evidence"
        return [
            Profile(title, "length scale", (Curve("", lengths[shown], evidence[shown]),), self.length_scale)
        ]

    def parameters(self) -> dict[str, Any]:
        weights = self._weights / self.context.target.scale
        return {"log_evidence": self.log_evidence() + 0.0, "dual_coefficients": weights.tolist()}


def _scale_setting(default: float, label: str, help: str, least: float, slider: tuple[float, float]) -> Any:
    return setting(default, label, help, ge=least, le=1e12, slider=slider, log=True)


class GaussianProcess(TabularLearner):
    """The posterior over curves f, from a prior of mean 0 and an RBF covariance, and y = f(x) + noise.

    The loss is minus the log evidence of the points seen so far. `standardize` rescales the target too.
    """

    key = "gp-regression"
    title = "Gaussian process"
    family = "Bayesian"
    task = "regression"
    summary = "Starts from a prior over smooth curves, and keeps those that pass near each point."
    main_settings = ("length_scale", "signal", "noise")
    loss_name = "Negative log evidence"
    has_prior = True
    scales_target = True
    rule = (gp_posterior, rbf)
    fast_form = FastForm(
        runs=(
            Process.fitted,
            Process._covariances,
            Process.outputs,
            Process.log_evidence,
            Process.predictive_spread,
        ),
        replaces=(gp_posterior, rbf),
        reason="It factorises C once. The factor's first rows give the posterior after the first points.",
    )

    length_scale: float = _scale_setting(
        1.5, "Length scale ℓ", "The distance over which the curve's value stays similar.", 1e-12, (0.05, 20)
    )
    signal: float = _scale_setting(
        2.0, "Signal s", "The standard deviation of the curve's value under the prior.", 1e-12, (0.1, 20)
    )
    noise: float = _scale_setting(
        0.5, "Noise σ", "The standard deviation of a point about the curve.", 0, (0.01, 5)
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        if data.n > MAX_POINTS:
            raise ValueError(
                f"A Gaussian process takes at most {MAX_POINTS:,} points, and there are {data.n:,}."
            )
        noise = max(self.noise, LEAST_NOISE * self.signal)
        finished = Process.fitted(data, self.length_scale, self.signal, noise, self.seed)
        for skipped, seen in numbers_to_show(data.n):
            model = replace(finished, seen=seen)
            yield Step(model, partial(_measure, model), partial(_explanation, model), skipped=skipped)
        return Outcome(
            "converged",
            "The posterior includes every point." if data.n else "This is the prior. Add a point.",
        )

    def closing_note(self, data: Data, step: Step) -> str:
        if self.standardize or not data.n or np.abs(data.y).mean() < 5 * np.hypot(self.signal, self.noise):
            return ""
        return (
            "The targets are far larger than the prior expects. Raise the signal, or switch Standardise on."
        )

    def equations(self) -> dict[str, str]:
        return {
            "Prior": r"k(a, b) = s^2 \exp(-\|a - b\|^2 / 2\ell^2),\quad C = K + \sigma^2 I",
            "Posterior at x": r"m = k_x^\top C^{-1} y,\quad v = s^2 - k_x^\top C^{-1} k_x",
            "Log evidence": r"-\frac{1}{2} y^\top C^{-1} y - \frac{1}{2}\log |2\pi C|",
        }


def _measure(model: Process) -> Loss:
    return Loss(-model.log_evidence() + 0.0)


def _explanation(model: Process) -> Explanation:
    if not model.seen:
        return Explanation({"points seen": 0, "ℓ": model.length_scale, "s": model.signal, "σ": model.noise})
    place, before = model.data.places([model.seen - 1]), replace(model, seen=model.seen - 1)
    x = place[:, :-1]
    facts = {
        "points seen": model.seen,
        "x": x.squeeze(),
        "y": place[0, -1],
        "predicted there before": before.predict(x)[0],
        "give or take": before.predictive_spread(x)[0],
        "predicted there now": model.predict(x)[0],
        "now give or take": model.predictive_spread(x)[0],
        "log p(y | the earlier points)": model.log_evidence() - before.log_evidence(),
        "log evidence": model.log_evidence(),
    }
    return Explanation(facts, place)
