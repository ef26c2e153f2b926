"""Estimating the error on new points: train without a fold, score on it, and do so for every fold."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.model import Model
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.fitting import Problem, error_on, final_models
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


class Split(NamedTuple):
    """Masks of the points to train on and to score."""

    X: Array
    y: Array
    fold: int
    train: Array
    held_out: Array


def cross_validate(learner: TabularLearner, X: Array, y: Array, folds: Array) -> Iterator[FoldResult]:
    return validate(learner, splits_of(X, y, folds))


def splits_of(X: Array, y: Array, folds: Array) -> Iterator[Split]:
    return (Split(X, y, fold, folds != fold, folds == fold) for fold in range(fold_count(folds)))


def validate(learner: TabularLearner, splits: Iterable[Split]) -> Iterator[FoldResult]:
    """Give this all the splits of a study in one call, since some learners train on many at once."""
    waiting: deque[Split] = deque()

    def problem(split: Split) -> Problem:
        waiting.append(split)
        return split.X[split.train], split.y[split.train]

    for model in final_models(learner, map(problem, splits)):
        yield _scored(model, waiting.popleft())


def _scored(model: Model | ValueError, split: Split) -> FoldResult:
    X, y, fold, train, held_out = split
    if isinstance(model, ValueError):
        return FoldResult(fold, reason=str(model))
    try:
        return FoldResult(
            fold, error_on(model, X[train], y[train]), error_on(model, X[held_out], y[held_out]), model
        )
    except ValueError as error:
        return FoldResult(fold, reason=str(error))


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
