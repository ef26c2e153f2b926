"""The confusion matrix, with precision and recall."""

import numpy as np

from algorithms.core.arrays import Array


def confusion_matrix(labels: Array, predicted: Array, class_count: int) -> Array:
    """Entry (i, j) counts the points of class i that are predicted as class j."""
    matrix = np.zeros((class_count, class_count), int)
    np.add.at(matrix, (labels, predicted), 1)
    return matrix


def precision(matrix: Array) -> Array:
    """Of the points predicted as each class, the share that belong to it; NaN if there are none."""
    with np.errstate(invalid="ignore"):
        return np.asarray(matrix.diagonal() / matrix.sum(axis=0))


def recall(matrix: Array) -> Array:
    """Of each class's points, the share that are predicted correctly; NaN if there are none."""
    with np.errstate(invalid="ignore"):
        return np.asarray(matrix.diagonal() / matrix.sum(axis=1))
