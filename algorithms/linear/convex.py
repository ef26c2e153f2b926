"""The base of linear classifiers with a convex loss, whose default optimiser reaches the minimum."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.implied import Implication, WithImpliedChoice
from algorithms.core.step import Explanation, Outcome, Step
from algorithms.descent.settings import SOLVERS
from algorithms.descent.tabular import TabularDescent
from algorithms.diagnosis import lost_digits_note, unequal_scales_note
from algorithms.linear.model import LinearObjective

MAX_STEPS = 300  # far more than a solver needs, so that it cannot run for ever
AT_MINIMUM = Outcome("converged", "The loss is at its minimum.")
OUT_OF_STEPS = Outcome("stopped", f"The loss was still falling after {MAX_STEPS} steps.")
DESCENT_SETTINGS = (
    "learning_rate",
    "schedule",
    "batch_size",
    "epochs",
    "momentum",
    "beta1",
    "beta2",
    "epsilon",
    "balance_terms",
)


class ConvexClassifier(WithImpliedChoice, TabularDescent):
    """The default optimiser has no learning rate, batches or epochs. Setting one of those selects Adam."""

    main_settings: ClassVar[tuple[str, ...]] = (
        "optimizer",
        "learning_rate",
        "l2",
        "features",
        "formulas",
        "degree",
    )
    implication = Implication("optimizer", "adam", DESCENT_SETTINGS)

    def closing_note(self, data: Data, step: Step) -> str:
        note = super().closing_note(data, step)
        if note or self.standardize or self.optimizer not in SOLVERS or step.measure is None:
            return note
        if self.features == "poly" and (note := lost_digits_note(data.X, self.degree)):
            return note
        return unequal_scales_note(data.X, penalised=bool(self.l2 or self.l1))


def starting_point(objective: LinearObjective, start: Step | None) -> tuple[Array, Step]:
    """The initial weights and the first step. They are the earlier step's weights if usable, or zeros."""
    theta = None if start is None else objective.adopt(start.model)
    if start is None or theta is None or not objective.value(theta) < 1e100:
        first = step_at(objective, objective.initial, 0, {"θ": objective.initial})
        return objective.initial, replace(first, restarted=start is not None)
    return theta, step_at(objective, theta, start.epoch, {"θ": theta})


def step_at(
    objective: LinearObjective,
    theta: Array,
    epoch: int,
    facts: dict[str, Any] | Callable[[], Explanation],
    skipped: int = 0,
) -> Step:
    model = objective.model(theta)
    measure = partial(objective.measure, model, theta)
    explain = facts if callable(facts) else partial(Explanation, facts)
    return Step(model, measure, explain, epoch, surface=objective.value, skipped=skipped)
