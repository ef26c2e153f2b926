"""How well numbers are predicted. `targets` and `predicted` are both (n,)."""

import math

import numpy as np

from algorithms.core.arrays import Array


def root_mean_squared_error(targets: Array, predicted: Array) -> float:
    """The typical size of an error, in the targets' own unit."""
    with np.errstate(all="ignore"):
        return float(np.sqrt(np.mean((predicted - targets) ** 2)))


def maximum_likelihood_noise(targets: Array, predicted: Array) -> float:
    """The σ under which y = f(x) + N(0, σ²) makes the targets most likely: σ² = (1/n) Σ (y − f(x))²."""
    return root_mean_squared_error(targets, predicted)


def r_squared(targets: Array, predicted: Array) -> float:
    """The share of the targets' variance that is explained; NaN if they do not vary."""
    if not np.ptp(targets):
        return math.nan
    with np.errstate(all="ignore"):
        return float(1 - np.mean((predicted - targets) ** 2) / np.var(targets))
