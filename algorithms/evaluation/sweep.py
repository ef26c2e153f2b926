"""Trying every value of one setting, or every pair of values of two."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.cross_validation import Summary, cross_validate, summarise
from algorithms.evaluation.fitting import final_step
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
    for position, values in _combinations(axes):
        try:
            candidate = learner.changed(**settings_for(learner, values))
        except ValueError as error:
            yield Cell(position, values, Summary(failed=1, reason=str(error)))
        else:
            yield Cell(position, values, summarise(cross_validate(candidate, X, y, folds)))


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
