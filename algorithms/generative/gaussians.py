"""Gaussian densities, shared by the generative classifiers and the mixture."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, rows_for, softmax
from algorithms.core.caching import cached_property
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.model import Model


def bayes_rule(priors: Array, log_likelihoods: Array) -> Array:
    """p(k | x) = π_k p(x | k) / Σ_j π_j p(x | j). priors: (classes,). log_likelihoods: (n, classes)."""
    return softmax(np.log(priors) + log_likelihoods)


def log_densities(X: Array, means: Array, covariances: Array, whiteners: Array | None = None) -> Array:
    """log N(x; μ_k, Σ_k). X: (n, d). means: (k, d). covariances: (k, d, d). Returns (n, k).

    A whitener is L⁻¹, where Σ = L Lᵀ. A caller that has them already may pass them.
    """
    if whiteners is None:
        whiteners = np.linalg.inv(np.linalg.cholesky(covariances))
    whitened = whiteners @ (np.ascontiguousarray(X.T) - means[:, :, None])  # (k, d, n)
    squares = np.einsum("kdn,kdn->kn", whitened, whitened)
    heights = np.log(whiteners.diagonal(axis1=1, axis2=2)).sum(axis=1) - X.shape[1] / 2 * np.log(2 * np.pi)
    return np.asarray(heights - 0.5 * squares.T)


def normal_density(xs: Array, mean: float, variance: float) -> Array:
    return np.asarray(np.exp(-((xs - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance))


def places_for_bells(means: Array, deviations: Array) -> Array:
    """The x values at which to draw several Gaussian curves, so that narrow curves are smooth too."""
    return np.unique(means + np.outer(np.linspace(-4, 4, 81), deviations))


def all_variances_exceed(covariances: Array, least: float) -> bool:
    """Whether they do so in every direction. This test is quicker than finding the eigenvalues."""
    try:
        np.linalg.cholesky(covariances - least * np.eye(covariances.shape[-1]))
    except np.linalg.LinAlgError:
        return False
    return True


def widened(covariances: Array, unit: Array, below: float, to: float) -> tuple[Array, Array]:
    """Raise every variance that is under `below` to `to`, both measured in `unit`², (d,).

    Returns the covariances and, for each, whether it was changed.
    """
    units = np.outer(unit, unit)
    if all_variances_exceed(covariances / units, 2 * below):
        return covariances, np.zeros(len(covariances), bool)
    variances, axes = np.linalg.eigh(covariances / units)
    flat = variances < below
    mended = (axes * np.where(flat, to, variances)[:, None, :]) @ axes.transpose(0, 2, 1) * units
    changed = np.asarray(flat.any(axis=1))
    return np.where(changed[:, None, None], mended, covariances), changed


@dataclass(frozen=True, eq=False)
class Gaussians(Model):
    """p(k | x) ∝ prior_k N(x; μ_k, Σ_k). priors: (k,). means: (k, d). covariances: (k, d, d)."""

    priors: Array
    means: Array
    covariances: Array

    @property
    def rows_at_once(self) -> int:
        return rows_for(self.means.size)

    def outputs(self, Z: Array) -> Array:
        return bayes_rule(self.priors, log_densities(Z, self.means, self.covariances, self._whiteners))

    @cached_property
    def _whiteners(self) -> Array:
        return np.linalg.inv(np.linalg.cholesky(self.covariances))

    def gaussians(self) -> tuple[Array, Array]:
        return self.context.inputs.undo(self.means), self.context.inputs.undo_covariance(self.covariances)

    def parameters(self) -> dict[str, Any]:
        means, covariances = self.gaussians()
        return {"priors": self.priors.tolist(), "means": means.tolist(), "covariances": covariances.tolist()}

    def profile_along(self, direction: Array, label: str) -> Profile:
        means, covariances = self.gaussians()
        centres, variances = means @ direction, direction @ covariances @ direction
        xs = places_for_bells(centres, np.sqrt(variances))
        curves = tuple(
            Curve("", xs, prior * normal_density(xs, centres[k], variances[k]), class_index=k)
            for k, prior in enumerate(self.priors)
        )
        return Profile("Prior × density of each class", label, curves)
