"""Training on a part of the data."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Protocol, runtime_checkable

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Model
from algorithms.core.skipping import result_of
from algorithms.core.step import Step
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.metrics import prediction_error

Problem = tuple[Array, Array]  # X and y
# The problems of a group give no result until all are trained, so a group of larger ones is smaller.
USUAL_GROUP, LARGEST_GROUP, GROUP_POINTS = 5, 60, 6_000
GROUP_VALUES = 500_000  # a limit on memory


@runtime_checkable
class FitsTogether(Protocol):
    """A learner that trains on many small problems at once faster than on one after another."""

    @property
    def can_fit_together(self) -> bool:
        """Whether its present settings allow that."""

    def fit_together(self, problems: list[Data]) -> Sequence[Model | None]:
        """The models that `fit` would give, up to rounding. A problem that gets None is trained alone."""


def labelled(y: Array) -> Array:
    """Which points have a label or a target."""
    return ~np.ma.getmaskarray(y)


def final_step(learner: TabularLearner, X: Array, y: Array | None) -> Step:
    """Train from scratch, so that standardising also uses only these points. ValueError if that fails."""
    checkpoint()
    step = result_of(_for_labels(learner, y).train(X, y)).step
    if step.outcome is not None and step.outcome.status == "diverged":
        raise ValueError(f"Training diverged. {step.outcome.reason}".strip())
    return step


def final_models(learner: TabularLearner, problems: Iterable[Problem]) -> Iterator[Model | ValueError]:
    """The model for each problem in turn, or the reason why there is none. It may read ahead."""
    together = isinstance(learner, FitsTogether) and learner.can_fit_together and learner.user_code is None
    for group in _groups(problems) if together else ([problem] for problem in problems):
        ready = _fitted_together(learner, group) if len(group) > 1 else {}
        for at, (X, y) in enumerate(group):
            try:
                yield ready.get(at) or final_step(learner, X, y).model
            except ValueError as error:
                yield error


def _groups(problems: Iterable[Problem]) -> Iterator[list[Problem]]:
    group, points, values = [], 0, 0
    for X, y in problems:
        group.append((X, y))
        points, values = points + len(X), values + X.size
        is_enough = len(group) >= USUAL_GROUP and points >= GROUP_POINTS
        if is_enough or len(group) == LARGEST_GROUP or values >= GROUP_VALUES:
            yield group
            group, points, values = [], 0, 0
    yield group


def _fitted_together(learner: TabularLearner, group: list[Problem]) -> dict[int, Model | None]:
    """The models by their position. Whatever fails here is tried again alone, which gives the reason."""
    assert isinstance(learner, FitsTogether)
    prepared = {}
    for at, (X, y) in enumerate(group):
        checkpoint()
        with suppress(ValueError):
            if (data := _for_labels(learner, y).prepare(X, y)).class_count != 1:
                prepared[at] = data
    with suppress(ValueError), np.errstate(all="ignore"):
        return dict(zip(prepared, learner.fit_together(list(prepared.values())), strict=True))
    return {}


def _for_labels(learner: TabularLearner, y: Array | None) -> TabularLearner:
    if y is None or learner.task != "classification":
        return learner
    return learner.for_classes(np.unique(np.ma.compressed(y)))


def error_on(model: Model, X: Array, y: Array) -> float:
    """The error on the points that have a label or a target."""
    known = labelled(y)
    if not known.any():
        raise ValueError("No point has a label to compare with.")
    error = prediction_error(model, X[known], np.ma.getdata(y)[known])
    if not math.isfinite(error):
        raise ValueError("The predictions are too large to measure.")
    return error
