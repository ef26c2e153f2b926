"""A straight line, placed by two of its points or built by the perceptron's updates."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.descent import losses
from algorithms.features import FeatureMap, with_ones
from algorithms.linear.model import LinearModel


def separator_through(a: Array, b: Array) -> Array:
    """θ, of length 1, and θ₀. Going from a to b, the positive side is on the left."""
    normal = np.array([a[1] - b[1], b[0] - a[0]]) / (np.hypot(*(b - a)) or 1.0)
    return np.append(normal, -normal @ a)


def graph_through(a: Array, b: Array) -> Array:
    """The slope θ and the offset θ₀ of the line through a and b. A vertical line gets the slope 0."""
    slope = (b[1] - a[1]) / (b[0] - a[0]) if abs(b[0] - a[0]) > 1e-50 * abs(b[1] - a[1]) else 0.0
    return np.array([slope, a[1] - slope * a[0]])


def after_updates(X: Array, y: Array, offset: bool) -> Array:
    """The perceptron's θ and θ₀ from zero, and after each of these mistakes: (updates + 1, d + 1)."""
    updates = y[:, None] * np.column_stack([X, np.full(len(X), offset)])
    return np.vstack([np.zeros(updates.shape[1]), updates.cumsum(axis=0)])


def linear_model(data: Data, theta: Array) -> LinearModel:
    plain = FeatureMap("none", 1, np.zeros(data.d), np.ones(data.d))
    return LinearModel(data.context, plain, theta, losses.hinge if data.class_count else losses.squared)


def margins(data: Data, theta: Array) -> Array:
    """Each point's distance from the line, negative on the wrong side: (n,). θ = 0 gives zeros."""
    return np.asarray(data.signs[:, 0] * (with_ones(data.X) @ theta) / (np.linalg.norm(theta[:-1]) or 1.0))


def line_losses(data: Data, thetas: Array) -> Array:
    """For each row of θ and θ₀: the mean squared error, or the mean hinge loss once θ has length 1."""
    scores = with_ones(data.X) @ thetas.T
    if not data.class_count:
        return np.asarray(((scores - data.targets) ** 2).mean(axis=0))
    lengths = np.linalg.norm(thetas[:, :-1], axis=1)
    return np.asarray(np.maximum(0, 1 - data.signs * scores / np.where(lengths > 0, lengths, 1)).mean(axis=0))
