"""The mean of a Gaussian whose covariance is known."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.bayesian.beliefs import gaussian_belief
from algorithms.core.arrays import Array
from algorithms.core.capabilities import Profile
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.core.settings import Numbers, Positives, setting
from algorithms.core.skipping import numbers_to_show
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner
from algorithms.generative.gaussians import log_densities


def mean_posterior(m0: Array, S0: Array, noise: Array, n: int, summed: Array) -> tuple[Array, Array]:
    """From the prior μ ~ N(m₀, S₀) and n points x ~ N(μ, Σ), the posterior N(m, S). Precisions add.

    m0, summed (the sum of the points): (d,). S0, noise (Σ): (d, d).
    """
    prior_precision, noise_precision = np.linalg.inv(S0), np.linalg.inv(noise)
    S = np.linalg.inv(prior_precision + n * noise_precision)
    return S @ (prior_precision @ m0 + noise_precision @ summed), S


@dataclass(frozen=True, eq=False)
class MeanPosterior(Model):
    """Its one score, and its prediction, is the density of the next point."""

    prior_mean: Array
    prior_covariance: Array
    noise: Array
    seen: int
    summed: Array

    def posterior(self) -> tuple[Array, Array]:
        return mean_posterior(self.prior_mean, self.prior_covariance, self.noise, self.seen, self.summed)

    def outputs(self, Z: Array) -> Array:
        mean, covariance = self.posterior()
        density = np.exp(log_densities(Z, mean[None], (covariance + self.noise)[None]))
        return np.asarray(density / self.context.inputs.scale.prod())

    def mean_beliefs(self) -> dict[str, tuple[Array, Array]]:
        beliefs = {"prior": (self.prior_mean, self.prior_covariance), "posterior": self.posterior()}
        if self.seen:
            beliefs["likelihood"] = (self.summed / self.seen, self.noise / self.seen)
        scaler = self.context.inputs
        return {
            role: (scaler.undo(mean), scaler.undo_covariance(cov)) for role, (mean, cov) in beliefs.items()
        }

    def beliefs(self) -> list[Profile]:
        return [
            gaussian_belief(f"mean of {{{axis}}}", self.mean_beliefs(), axis)
            for axis in range(len(self.summed))
        ]

    def parameters(self) -> dict[str, Any]:
        mean, covariance = self.mean_beliefs()["posterior"]
        return {"mean": mean.tolist(), "covariance": covariance.tolist()}


class GaussianMean(TabularLearner):
    """The posterior over μ, from the prior N(m₀, S₀) and points x ~ N(μ, Σ).

    Precisions add: after N points the posterior's is S₀⁻¹ + NΣ⁻¹, and its covariance is the inverse.

    m₀: (d,). S₀, Σ: (d, d).
    """

    key = "gaussian-mean"
    title = "Mean of a Gaussian"
    family = "Bayesian"
    task = "unsupervised"
    summary = "Narrows down where the cloud's centre is, one point at a time."
    main_settings = ("prior_mean", "prior_spread", "known_spread", "known_correlation")
    has_prior = True
    rule = (mean_posterior,)

    prior_mean: Numbers = setting(
        (0.0,),
        "Prior mean",
        "Where the centre is expected: one number, or one for each axis. With Standardise on, 0 is the mean.",
        kind="numbers",
    )
    prior_spread: float = setting(
        2.0, "Prior spread", "The prior's standard deviation.", ge=1e-12, le=1e12, slider=(0.05, 10), log=True
    )
    known_spread: Positives = setting(
        (1.0,),
        "Known spread",
        "The points' standard deviation: one number, or one for each axis.",
        kind="numbers",
    )
    known_correlation: float = setting(
        0.0,
        "Known correlation",
        "The correlation between the axes.",
        ge=-0.999,
        le=0.999,
        slider=(-0.95, 0.95),
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        for name in ("prior_mean", "known_spread"):
            if len(getattr(self, name)) not in (1, data.d):
                raise ValueError(f"{name} needs one number, or one for each of the {data.d} axes.")
        if 1 + (data.d - 1) * self.known_correlation <= 0:
            raise ValueError(f"known_correlation is too negative for {data.d} axes.")
        identity, spread = np.eye(data.d), np.broadcast_to(self.known_spread, data.d)
        noise = np.outer(spread, spread) * np.where(identity, 1.0, self.known_correlation)
        prior = np.broadcast_to(self.prior_mean, data.d), self.prior_spread**2 * identity
        summed = np.zeros(data.d)
        for skipped, seen in numbers_to_show(data.n):
            if seen == data.n:  # watched or not, the result is computed in one way, and so rounded alike
                summed = np.ones(data.n) @ data.X
            elif seen:
                summed = summed + data.X[seen - 1]
            model = MeanPosterior(data.context, *prior, noise, seen, summed)
            yield Step(model, explain=partial(_explanation, model, data), skipped=skipped)
        return Outcome(
            "converged",
            "The posterior includes every point." if data.n else "This is the prior. Add a point.",
        )

    def equations(self) -> dict[str, str]:
        return {
            "Precision": r"S_N^{-1} = S_0^{-1} + N\, \Sigma^{-1}",
            "Mean": r"m_N = S_N \left( S_0^{-1} m_0 + \Sigma^{-1} \sum_i x_i \right)",
        }


def _explanation(model: MeanPosterior, data: Data) -> Explanation:
    mean, covariance = model.posterior()
    facts = {
        "N": model.seen,
        "sum of the points": model.summed,
        "posterior mean": mean,
        "its covariance": covariance,
    }
    return Explanation(facts, data.places([model.seen - 1]) if model.seen else None)
