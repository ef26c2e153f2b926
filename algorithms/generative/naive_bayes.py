"""Naive Bayes: within a class, the features are taken to be independent."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array, one_hot
from algorithms.core.data import Data
from algorithms.core.learner import Code
from algorithms.core.model import Model
from algorithms.core.settings import MAX_NUMBER, setting
from algorithms.core.step import Explanation, Step
from algorithms.generative.base import BAYES_RULE, ClassGaussians, Generative
from algorithms.generative.discriminant import class_gaussians
from algorithms.generative.gaussians import bayes_rule, log_densities


def independent_gaussians(X: Array, y: Array) -> tuple[Array, Array]:
    """A mean and a variance for each class and feature: of each covariance, only the diagonal is kept.

    X: (n, d). y: (n,) class indices. Returns μ: (classes, d) and Σ: (classes, d, d).
    """
    means, covariances = class_gaussians(X, y)
    return means, covariances * np.eye(X.shape[1])


def coin_chances(B: Array, y: Array, smoothing: float) -> Array:
    """p(feature j is 1 | class k), by counting. `smoothing` is added to the counts of both 0 and 1.

    B: (n, d), true or false. y: (n,) class indices. Returns (classes, d).
    """
    ones, sizes = one_hot(y, y.max() + 1).T @ B, np.bincount(y)
    return np.asarray((ones + smoothing) / (sizes[:, None] + 2 * smoothing))


def coin_log_likelihoods(B: Array, chances: Array) -> Array:
    """log p(x | k). Independent features multiply, so their logarithms add. Returns (n, classes)."""
    return np.asarray(B @ np.log(chances).T + ~B @ np.log1p(-chances).T)


@dataclass(frozen=True, eq=False)
class Coins(Model):
    """Bernoulli naive Bayes. Each feature is 1 if x_j is above the threshold. chances: (classes, d)."""

    priors: Array
    chances: Array
    threshold: float
    above: Array
    sizes: Array

    def input_counts(self) -> tuple[Array, Array, Array]:
        return self.above, self.sizes, self.chances

    def outputs(self, Z: Array) -> Array:
        return bayes_rule(self.priors, coin_log_likelihoods(self.threshold < Z, self.chances))

    def parameters(self) -> dict[str, Any]:
        thresholds = self.context.inputs.undo(np.full(self.chances.shape[1], self.threshold))
        return {
            "priors": self.priors.tolist(),
            "thresholds": thresholds.tolist(),
            "chances": self.chances.tolist(),
        }


class NaiveBayes(Generative):
    """Fit p(x | k) = Π_j p(x_j | k) one feature at a time, and classify by Bayes' rule.

    Gaussian: means and variances, (classes, d) each. Bernoulli: smoothed chances, (classes, d).
    """

    key = "naive-bayes"
    title = "Naive Bayes"
    summary = "Describes each class one axis at a time, then applies Bayes' rule."
    main_settings = ("likelihood", "threshold", "priors")
    rule = (
        independent_gaussians,
        class_gaussians,
        log_densities,
        coin_chances,
        coin_log_likelihoods,
        bayes_rule,
    )

    likelihood: Literal["gaussian", "bernoulli"] = setting(
        "gaussian",
        "Likelihood",
        "A bell curve along each axis, or only which side of a threshold a point is on.",
    )
    threshold: float = setting(
        0.0,
        "Threshold",
        "A feature counts as 1 above this value. With Standardise on, 0 is the mean.",
        ge=-MAX_NUMBER,
        le=MAX_NUMBER,
        slider=(-5, 5),
        when=lambda s: s.likelihood == "bernoulli",
    )
    smoothing: float = setting(
        1.0,
        "Smoothing",
        "The count added on each side of the threshold, so that no probability is 0 or 1.",
        ge=1e-9,
        le=1e9,
        slider=(0.01, 100),
        log=True,
        when=lambda s: s.likelihood == "bernoulli",
    )

    def rule_in_use(self) -> Code:
        if self.likelihood == "gaussian":
            return independent_gaussians, class_gaussians, bayes_rule, log_densities
        return coin_chances, coin_log_likelihoods, bayes_rule

    def solve(self, data: Data) -> Step:
        if self.likelihood == "gaussian":
            return self.gaussian_step(data, *independent_gaussians(data.X, data.y), ClassGaussians)
        above, sizes = data.targets.T @ (self.threshold < data.X), np.bincount(data.y)
        chances = coin_chances(self.threshold < data.X, data.y, self.smoothing)
        model = Coins(data.context, self.class_priors(data), chances, self.threshold, above, sizes)
        facts = {"π": model.priors, "points in each class": sizes, "of them above": above, "chances": chances}
        one_sided = not above.any() or (above == sizes[:, None]).all()
        note = "Every point is on one side of the threshold. Move it, or switch Standardise on."
        return Step(model, explain=partial(Explanation, facts), note=note if one_sided else "")

    def equations(self) -> dict[str, str]:
        gaussian = r"p(x_j \mid k) = N(x_j;\ \mu_{kj}, \sigma_{kj}^2)"
        bernoulli = r"p(x_j > t \mid k) = \frac{\text{above}_{kj} + s}{n_k + 2s}"
        return {
            "Model": r"p(x \mid k) = \prod_j p(x_j \mid k)",
            "Each feature": gaussian if self.likelihood == "gaussian" else bernoulli,
            "Bayes' rule": BAYES_RULE,
        }
