"""Naive Bayes: within a class, the features are taken to be independent."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.editable import editable, runs_user_code, trial_places
from algorithms.core.learner import Code, FastForm, Learner
from algorithms.core.model import Model
from algorithms.core.settings import MAX_NUMBER, setting
from algorithms.core.step import Explanation, Step
from algorithms.generative.base import BAYES_RULE, ClassGaussians, Generative
from algorithms.generative.gaussians import bayes_rule, log_densities


@editable()
def means_and_variances(X: Array, y: Array) -> tuple[Array, Array]:
    """The mean and the variance of each feature within each class. A variance divides by the class's size.

    X: (n, d). y: (n,) class indices. Returns the means and the variances, both (classes, d).
    """
    means, variances = [], []
    for k in range(y.max() + 1):
        points = X[y == k].copy(order="F")  # stored column by column, which is quicker
        means.append(points[0] + (points - points[0]).mean(axis=0))  # the mean, exact for a constant feature
        deviations = points - means[k]
        variances.append(np.diag(deviations.T @ deviations) / len(points))
    return np.array(means), np.array(variances)


@editable()
def posteriors(X: Array, priors: Array, means: Array, variances: Array) -> Array:
    """p(k | x) ∝ π_k Π_j N(x_j; μ_kj, σ²_kj), by Bayes' rule. Far from a class, that product underflows.

    X: (n, d). priors: (classes,). means, variances: (classes, d). Returns the chances, (n, classes).
    """
    log_densities = -((X[:, None] - means) ** 2) / (2 * variances) - np.log(2 * np.pi * variances) / 2
    log_joint = np.log(priors) + log_densities.sum(axis=2)
    joint = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))


@editable()
def coin_chances(B: Array, y: Array, smoothing: float) -> Array:
    """p(feature j is 1 | class k), by counting. `smoothing` is added to the counts of both 0 and 1.

    B: (n, d), true or false. y: (n,) class indices. Returns (classes, d).
    """
    ones, sizes = np.eye(y.max() + 1)[y].T @ B, np.bincount(y)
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


@dataclass(frozen=True, eq=False)
class PosteriorsByRule(ClassGaussians):
    """It predicts with the user's `posteriors`."""

    learner: Learner

    def outputs(self, Z: Array) -> Array:
        with self.learner.running_user_code():
            return posteriors(Z, self.priors, self.means, self.covariances.diagonal(axis1=1, axis2=2))


class NaiveBayes(Generative):
    """Fit p(x | k) = Π_j p(x_j | k) one feature at a time, and classify by Bayes' rule.

    Gaussian: means and variances, (classes, d) each. Bernoulli: smoothed chances, (classes, d).
    """

    key = "naive-bayes"
    title = "Naive Bayes"
    summary = "Describes each class one axis at a time, then applies Bayes' rule."
    main_settings = ("likelihood", "threshold", "priors")
    rule = (
        means_and_variances,
        posteriors,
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
            return means_and_variances, posteriors
        return coin_chances, coin_log_likelihoods, bayes_rule

    def fast_form_in_use(self) -> FastForm | None:
        reason = "It is the code that all Gaussian models share, and handles one class at a time."
        shared = FastForm((log_densities, bayes_rule), (posteriors,), reason, "shared form")
        return shared if self.likelihood == "gaussian" else None

    def solve(self, data: Data) -> Step:
        if self.likelihood == "gaussian":
            means, variances = means_and_variances(data.X, data.y)
            step = self.gaussian_step(data, means, variances[:, None] * np.eye(data.d), ClassGaussians)
            if not runs_user_code():
                return step
            by_rule = PosteriorsByRule(**vars(step.model), learner=self)
            by_rule.outputs(trial_places(data.X))  # so that its errors and its output belong to this step
            return replace(step, model=by_rule)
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
