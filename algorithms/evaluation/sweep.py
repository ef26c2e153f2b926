"""Trying every value of one setting, or every pair of values of two."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasSmallerModels
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.cross_validation import FoldResult, Summary, cross_validate, summarise
from algorithms.evaluation.fitting import final_step, labelled
from algorithms.evaluation.folds import fold_count
from algorithms.evaluation.metrics import errors_of
from algorithms.evaluation.sweep_values import settings_for

Axes = Mapping[str, Sequence[Any]]  # a setting's name → the numbers or formulas to try


class Cell(NamedTuple):
    position: tuple[int, ...]  # along each axis
    values: dict[str, Any]
    errors: Summary


class LossCell(NamedTuple):
    position: tuple[int, ...]
    values: dict[str, Any]
    loss: float = math.nan
    reason: str = ""  # why there is no loss


def sweep(learner: TabularLearner, X: Array, y: Array, axes: Axes, folds: Array) -> Iterator[Cell]:
    """Cross-validate each combination. All use the same folds, so that only the settings differ."""
    name = learner.size_setting
    ready: dict[tuple[Any, ...], dict[Any, Summary]] = {}  # by the other axes' values
    can_share = name in axes and learner.user_code is None
    for position, values in _combinations(axes):
        try:
            candidate = learner.changed(**settings_for(learner, values))
        except ValueError as error:
            yield Cell(position, values, Summary(failed=1, reason=str(error)))
            continue
        errors = None
        if can_share:
            others = tuple(value for axis, value in values.items() if axis != name)
            if others not in ready:
                ready[others] = _errors_by_size(candidate, X, y, axes[name], folds)
            errors = ready[others].get(values[name])
        yield Cell(position, values, errors or summarise(cross_validate(candidate, X, y, folds)))


def _errors_by_size(
    learner: TabularLearner, X: Array, y: Array, values: Sequence[Any], folds: Array
) -> dict[Any, Summary]:
    """Train only the largest model in each fold, and read the smaller ones from it.

    If anything fails, the result is empty. Each value is then tried by itself, which gives its own reason.
    """
    name, sizes = learner.size_setting, {}
    for value in values:
        with suppress(ValueError):
            sizes[value] = getattr(learner.changed(**{name: value}), name)
    largest, known = learner.changed(**{name: max(sizes.values())}), labelled(y)
    results: dict[Any, list[FoldResult]] = {value: [] for value in sizes}
    for fold in range(fold_count(folds)):
        try:
            model = final_step(largest, X[folds != fold], y[folds != fold]).model
            if not isinstance(model, HasSmallerModels) or not (held_out := folds[known] == fold).any():
                return {}
            predictions = model.predictions_by_size(X[known], list(sizes.values()))
        except ValueError:
            return {}
        for value, predicted in zip(sizes, predictions, strict=True):
            errors = errors_of(predicted, np.ma.getdata(y)[known], learner.task == "classification")
            with np.errstate(all="ignore"):
                means = float(errors[~held_out].mean()), float(errors[held_out].mean())
            if not np.isfinite(means).all():
                return {}
            results[value].append(FoldResult(fold, *means))
    return {value: summarise(each) for value, each in results.items()}


def best(cells: Iterable[Cell]) -> Cell | None:
    """The cell with the lowest validation error, among those in which every fold trained successfully."""
    whole = (cell for cell in cells if not cell.errors.failed)
    return min(whole, key=lambda cell: cell.errors.validation_error, default=None)


def sweep_loss(learner: TabularLearner, X: Array, axes: Axes) -> Iterator[LossCell]:
    """Without labels there is only the final loss. It falls as k grows, so look for the elbow."""
    for position, values in _combinations(axes):
        try:
            loss = final_step(learner.changed(**settings_for(learner, values)), X, None).loss
            if loss is None:
                raise ValueError("This model has no loss to compare.")
        except ValueError as error:
            yield LossCell(position, values, reason=str(error))
        else:
            yield LossCell(position, values, loss)


def _combinations(axes: Axes) -> Iterator[tuple[tuple[int, ...], dict[str, Any]]]:
    for position in np.ndindex(*map(len, axes.values())):
        yield position, {name: axes[name][index] for name, index in zip(axes, position, strict=True)}
