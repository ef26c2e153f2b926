"""Losses, each beside its derivative.

Every function takes scores and targets, both (n, m), and returns the loss summed over the points
together with its derivative with respect to each score, (n, m).
"""

from collections.abc import Callable

import numpy as np

from algorithms.core.arrays import Array, largest, total

LossFunction = Callable[[Array, Array], tuple[float, Array]]


def squared(scores: Array, targets: Array) -> tuple[float, Array]:
    """(f − y)²."""
    residuals = scores - targets
    return float(np.vdot(residuals, residuals)), 2 * residuals


def absolute(scores: Array, targets: Array) -> tuple[float, Array]:
    """|f − y|."""
    residuals = scores - targets
    return float(np.abs(residuals).sum()), np.sign(residuals)


def hinge(scores: Array, signs: Array) -> tuple[float, Array]:
    """max(0, 1 − y f), for y = ±1."""
    shortfall = np.maximum(0, 1 - signs * scores)
    return float(shortfall.sum()), -signs * (shortfall > 0)


def log_loss(scores: Array, signs: Array) -> tuple[float, Array]:
    """−log σ(y f), for y = ±1. Its derivative is −y (1 − σ(y f)), and σ(y f) = exp(−loss)."""
    losses = np.logaddexp(0, -signs * scores)
    return float(losses.sum()), signs * np.expm1(-losses)


def softmax_loss(scores: Array, one_hot: Array) -> tuple[float, Array]:
    """−log softmax(f)_y. Its derivative is the predicted probabilities minus the true ones."""
    shifted = scores - largest(scores)[:, None]
    odds = np.exp(shifted)
    sums = total(odds)
    return float(np.log(sums).sum() - np.vdot(one_hot, shifted)), odds / sums[:, None] - one_hot


def mistakes(scores: Array, signs: Array) -> tuple[float, Array]:
    """The number of points with y f ≤ 0. It is flat almost everywhere, so it cannot guide a descent."""
    return float((signs * scores <= 0).any(axis=1).sum()), np.zeros_like(scores)


def losses_of_margins(margins: Array) -> dict[str, Array]:
    """The usual two-class losses at each margin m = y f, for comparing their shapes."""
    return {
        "0–1": (margins <= 0).astype(float),
        "perceptron": np.maximum(0, -margins),
        "hinge": np.maximum(0, 1 - margins),
        "log": np.logaddexp(0, -margins),
        "squared": (1 - margins) ** 2,
    }
