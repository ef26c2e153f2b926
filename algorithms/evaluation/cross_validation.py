"""Estimating the error on new points: train without a fold, score on it, and do so for every fold."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.model import Model
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.fitting import error_on, final_step
from algorithms.evaluation.folds import fold_count


class FoldResult(NamedTuple):
    """The result for one fold. If training failed, `reason` says why and the errors are NaN."""

    fold: int
    train_error: float = math.nan
    validation_error: float = math.nan
    model: Model | None = None
    reason: str = ""


class Summary(NamedTuple):
    """Means over the folds in which training succeeded; NaN if there are none."""

    train_error: float = math.nan
    validation_error: float = math.nan
    spread: float = math.nan  # the standard deviation of the folds' validation errors
    failed: int = 0
    reason: str = ""  # of the first fold that failed
    note: str = ""  # something about the folds that the user should know


def cross_validate(learner: TabularLearner, X: Array, y: Array, folds: Array) -> Iterator[FoldResult]:
    for fold in range(fold_count(folds)):
        yield validate(learner, X, y, fold, train=folds != fold, held_out=folds == fold)


def validate(
    learner: TabularLearner, X: Array, y: Array, fold: int, train: Array, held_out: Array
) -> FoldResult:
    try:
        model = final_step(learner, X[train], y[train]).model
        errors = error_on(model, X[train], y[train]), error_on(model, X[held_out], y[held_out])
    except ValueError as error:
        return FoldResult(fold, reason=str(error))
    return FoldResult(fold, *errors, model)


def summarise(results: Iterable[FoldResult]) -> Summary:
    errors, reasons = [], []
    for result in results:
        if result.reason:
            reasons.append(result.reason)
        else:
            errors.append((result.train_error, result.validation_error))
    failures = Summary(failed=len(reasons), reason=reasons[0] if reasons else "")
    if not errors:
        return failures
    train, validation = np.array(errors).T
    with np.errstate(all="ignore"):
        means = float(train.mean()), float(validation.mean())
        return Summary(*means, float(validation.std()), failures.failed, failures.reason)
