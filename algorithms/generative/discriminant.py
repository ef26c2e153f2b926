"""Linear and quadratic discriminant analysis."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import Profile
from algorithms.core.data import Data
from algorithms.core.editable import editable
from algorithms.core.step import Step
from algorithms.generative.base import BAYES_RULE, ClassGaussians, Generative
from algorithms.generative.gaussians import bayes_rule, log_densities


@editable()
def class_gaussians(X: Array, y: Array) -> tuple[Array, Array]:
    """QDA: the Gaussian of greatest likelihood for each class is its points' mean and covariance.

    X: (n, d). y: (n,) class indices. Returns μ: (classes, d) and Σ: (classes, d, d).
    """
    means, covariances = [], []
    for k in range(y.max() + 1):
        points = X[y == k].copy(order="F")  # stored column by column, which is quicker
        means.append(points[0] + (points - points[0]).mean(axis=0))  # the mean, exact for a constant feature
        deviations = points - means[k]
        covariances.append(deviations.T @ deviations / len(points))
    return np.array(means), np.array(covariances)


@editable()
def shared_covariance(covariances: Array, sizes: Array) -> Array:
    """LDA: all classes share one Σ, the mean of their covariances weighted by their numbers of points.

    covariances: (classes, d, d). sizes: (classes,). Returns (d, d).
    """
    return np.asarray(np.average(covariances, axis=0, weights=sizes))


@dataclass(frozen=True, eq=False)
class SharedGaussians(ClassGaussians):
    """With one covariance the quadratic terms cancel, and the boundaries are straight."""

    def hyperplanes(self) -> tuple[Array, Array] | None:
        means, covariances = self.gaussians()
        normals = np.linalg.solve(covariances[0], means.T).T
        offsets = np.log(self.priors) - 0.5 * (normals * means).sum(axis=1)
        return (np.diff(normals, axis=0), np.diff(offsets)) if len(means) == 2 else (normals, offsets)

    def fisher_direction(self) -> tuple[Array, Array] | None:
        """The direction w that maximises (wᵀ between w) / (wᵀ within w)."""
        means, covariances = self.gaussians()
        middle = self.priors @ means
        whiten = np.linalg.inv(np.linalg.cholesky(covariances[0]))
        apart = np.sqrt(self.priors)[:, None] * (means - middle) @ whiten.T
        if not apart.any():
            return None
        direction = np.linalg.svd(apart)[2][0] @ whiten
        towards_last = -1 if direction @ (means[-1] - means[0]) < 0 else 1
        return middle, towards_last * direction / np.linalg.norm(direction)

    def profiles(self) -> list[Profile]:
        fisher = self.fisher_direction()
        along = [] if fisher is None else [self.profile_along(fisher[1], "along Fisher's direction")]
        return along + super().profiles()

    def parameters(self) -> dict[str, Any]:
        found, planes, fisher = super().parameters(), self.hyperplanes(), self.fisher_direction()
        assert planes is not None
        only = 0 if len(self.priors) == 2 else slice(None)
        found |= {"weights": planes[0][only].tolist(), "offset": planes[1][only].tolist()}
        return found | {"fisher_direction": None if fisher is None else fisher[1].tolist()}


class LinearDiscriminant(Generative):
    """Maximum likelihood for x | k ~ N(μ_k, Σ), with one Σ for all classes.

    means: (classes, d). Σ: (d, d), the classes' covariances averaged by their numbers of points.
    """

    key = "lda"
    title = "Linear discriminant (LDA)"
    summary = "Fits Gaussians with one shared covariance, which makes the boundaries straight."
    rule = (class_gaussians, shared_covariance, bayes_rule, log_densities)
    main_settings = ("priors", "costs")

    def solve(self, data: Data) -> Step:
        means, covariances = class_gaussians(data.X, data.y)
        shared = shared_covariance(covariances, np.bincount(data.y))
        return self.gaussian_step(data, means, np.broadcast_to(shared, covariances.shape), SharedGaussians)

    def equations(self) -> dict[str, str]:
        shared = r"\Sigma = \frac{1}{n}\sum_i (x_i - \mu_{y_i})(x_i - \mu_{y_i})^\top"
        return {"Model": r"p(x \mid k) = N(x;\ \mu_k, \Sigma)", "Fit": shared, "Bayes' rule": BAYES_RULE}


class QuadraticDiscriminant(Generative):
    """Maximum likelihood for x | k ~ N(μ_k, Σ_k).

    means: (classes, d). covariances: (classes, d, d).
    """

    key = "qda"
    title = "Quadratic discriminant (QDA)"
    summary = "Fits a Gaussian with its own covariance to each class, which lets the boundaries curve."
    rule = (class_gaussians, bayes_rule, log_densities)
    main_settings = ("priors", "costs")

    def solve(self, data: Data) -> Step:
        return self.gaussian_step(data, *class_gaussians(data.X, data.y), ClassGaussians)

    def equations(self) -> dict[str, str]:
        own = r"\Sigma_k = \frac{1}{n_k}\sum_{y_i = k} (x_i - \mu_k)(x_i - \mu_k)^\top"
        return {"Model": r"p(x \mid k) = N(x;\ \mu_k, \Sigma_k)", "Fit": own, "Bayes' rule": BAYES_RULE}
