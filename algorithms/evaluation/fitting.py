"""Training on a part of the data."""

import math

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Model
from algorithms.core.skipping import result_of
from algorithms.core.step import Step
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.metrics import prediction_error


def labelled(y: Array) -> Array:
    """Which points have a label or a target."""
    return ~np.ma.getmaskarray(y)


def final_step(learner: TabularLearner, X: Array, y: Array | None) -> Step:
    """Train from scratch, so that standardising also uses only these points. ValueError if that fails."""
    checkpoint()
    if y is not None and learner.task == "classification":
        learner = learner.for_classes(np.unique(np.ma.compressed(y)))
    step = result_of(learner.train(X, y)).step
    if step.outcome is not None and step.outcome.status == "diverged":
        raise ValueError(f"Training diverged. {step.outcome.reason}".strip())
    return step


def error_on(model: Model, X: Array, y: Array) -> float:
    """The error on the points that have a label or a target."""
    known = labelled(y)
    if not known.any():
        raise ValueError("No point has a label to compare with.")
    error = prediction_error(model, X[known], np.ma.getdata(y)[known])
    if not math.isfinite(error):
        raise ValueError("The predictions are too large to measure.")
    return error
