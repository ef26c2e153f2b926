"""How far predictions are from the truth."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.model import Model


def point_errors(model: Model, X: Array, y: Array) -> Array:
    """For each point, 1 if it is misclassified and 0 if not. In regression, the squared error."""
    return errors_of(model.predict(X), y, bool(len(model.classes)))


def errors_of(predicted: Array, y: Array, are_classes: bool) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(predicted != y if are_classes else (predicted - y) ** 2, dtype=float)


def prediction_error(model: Model, X: Array, y: Array) -> float:
    """The share misclassified, or the mean squared error."""
    with np.errstate(all="ignore"):
        return float(point_errors(model, X, y).mean())
