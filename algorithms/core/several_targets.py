"""Regression on several targets at once: a model for each target, trained side by side.

The squared error of a vector is the sum of its entries' squared errors, so for a linear model this is
exactly the joint fit, with a column of θ for each target.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Context, Scaler
from algorithms.core.model import Model
from algorithms.core.skipping import is_watched, result_of
from algorithms.core.step import Loss, Step

MAX_TARGETS = 100
_WORST_LAST = ("converged", "stopped", "diverged")


@dataclass(frozen=True, eq=False)
class SeveralTargets(Model):
    """`predict` and `scores` give (n, targets)."""

    models: tuple[Model, ...]

    def scores(self, X: Any) -> Array:
        return np.column_stack([model.predict(X) for model in self.models])

    def predict(self, X: Any) -> Array:
        return self.scores(X)

    def grid(self, xs: Any, ys: Any) -> Array:
        return np.concatenate([model.grid(xs, ys) for model in self.models], axis=-1)

    def parameters(self) -> dict[str, Any]:
        return {"targets": [model.parameters() for model in self.models]}


def target_columns(y: Any) -> Array | None:
    """y as (targets, n), if it has two columns or more."""
    try:
        table = np.asanyarray(y)
    except ValueError:  # rows of unequal length, which the check of a single target explains
        return None
    if table.ndim != 2 or table.shape[1] < 2:
        return None
    if table.shape[1] > MAX_TARGETS:
        raise ValueError(f"y has {table.shape[1]:,} targets, and the limit is {MAX_TARGETS}.")
    columns: Array = table.T
    return columns


def starts_of(start: Step | None, count: int) -> Sequence[Step | None]:
    """For each target, the step to resume from, or None."""
    fits = start is not None and isinstance(start.model, SeveralTargets) and len(start.state) == count
    return start.state if start is not None and fits else [None] * count


def side_by_side(runs: list[Iterator[Step]]) -> Iterator[Step]:
    """A step advances every run that has not ended. The loss is the sum of theirs."""
    steps = [next(run) for run in runs]
    yield _combined_step(tuple(steps))
    while not all(step.outcome for step in steps):
        if is_watched():
            steps = [step if step.outcome else next(run) for step, run in zip(steps, runs, strict=True)]
            yield _combined_step(tuple(steps))
        else:
            endings = [result_of(chain([step], run)) for step, run in zip(steps, runs, strict=True)]
            numbers, steps = [each.number for each in endings], [each.step for each in endings]
            yield replace(_combined_step(tuple(steps)), skipped=max(numbers) - 1)


def _combined_step(steps: tuple[Step, ...]) -> Step:
    outcomes = [step.outcome for step in steps if step.outcome]
    worst = max(outcomes, key=lambda outcome: _WORST_LAST.index(outcome.status), default=None)
    context = Context(
        steps[0].model.context.inputs, Scaler.identity(len(steps)), columns=steps[0].model.context.columns
    )
    return Step(
        SeveralTargets(context, tuple(step.model for step in steps)),
        partial(_summed_loss, steps) if all(step.measure for step in steps) else None,
        epoch=max(step.epoch for step in steps),
        note=" ".join(dict.fromkeys(step.note for step in steps if step.note)),
        state=steps,
        ends_epoch=all(step.ends_epoch for step in steps),
        outcome=worst if len(outcomes) == len(steps) else None,
    )


def _summed_loss(steps: tuple[Step, ...]) -> Loss:
    return Loss(*np.sum([step.loss_parts or Loss(0.0) for step in steps], axis=0).tolist())
