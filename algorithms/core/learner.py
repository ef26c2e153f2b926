"""The learner contract: settings, plus a generator of steps."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import (
    SMALLEST_SPREAD,
    UNLABELLED,
    Context,
    Data,
    Scaler,
    as_column,
    as_inputs,
    as_numbers,
    encode_labels,
    per_class,
)
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Blank, Model
from algorithms.core.settings import Positives, Settings, setting
from algorithms.core.step import Outcome, Step, Steps

Task = Literal["classification", "regression", "unsupervised"]
TASKS: tuple[Task, ...] = ("classification", "regression", "unsupervised")


class Learner(Settings):
    """A learning algorithm with its settings. A subclass declares those and writes `steps`."""

    key: ClassVar[str]
    title: ClassVar[str]
    family: ClassVar[str]
    summary: ClassVar[str]
    task: ClassVar[Task] = "classification"
    main_settings: ClassVar[tuple[str, ...]] = ()  # the few that the form shows first
    loss_name: ClassVar[str] = "Loss"
    loss_caption: ClassVar[str] = "Loss"  # one word, over its number
    has_prior: ClassVar[bool] = False  # it has a model even before the first point
    uses_unlabelled: ClassVar[bool] = False
    scales_target: ClassVar[bool] = False  # `standardize` also applies to a regression target

    seed: int = setting(
        0, "Seed", "The same seed gives the same random choices.", ge=0, le=2**63, restarts=True
    )
    standardize: bool = setting(
        False, "Standardise", "Rescale each input to mean 0 and standard deviation 1 first.", restarts=True
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        """Yield the state before any update, then one step per update, and return how it ended."""
        raise NotImplementedError

    def formulas(self) -> dict[str, str]:
        """The objective and the update rule: caption → LaTeX."""
        raise NotImplementedError

    @property
    def iterative(self) -> bool:
        """False if the one and only update is the whole fit."""
        return True

    @property
    def descends(self) -> bool:
        """Whether it improves weights that are worth keeping when the points change."""
        return False

    def train(self, X: Any, y: Any = None, start: Step | None = None) -> Iterator[Step]:
        """Every step from the state before any update; `start` carries on from an earlier step."""
        return self.run(self.prepare(X, y), start)

    def fit(self, X: Any, y: Any = None) -> Model:
        """The last step's model."""
        return last(self.train(X, y)).model

    def run(self, data: Data, start: Step | None = None) -> Iterator[Step]:
        if start is not None and start.outcome is not None and start.outcome.status == "diverged":
            start = None
        lone_class = data.class_count == 1 and not self.has_prior
        steps = _lone_class(data) if lone_class else self.steps(data, start)
        with np.errstate(all="ignore"):
            first = next(steps)  # at once, so that unusable data raises here and not in the caller's loop
        return _with_endings(first, steps)

    def prepare(self, X: Any, y: Any = None, classes: Array | None = None) -> Data:
        """Check, encode and standardise. `classes` may name classes that have no points yet."""
        inputs = as_inputs(X, columns_if_empty=1 if self.task == "regression" else 2)
        if 0 < np.abs(inputs).max(initial=0) < SMALLEST_SPREAD:
            raise ValueError(f"Every value of X is smaller than {SMALLEST_SPREAD:g}. Rescale it.")
        if not len(inputs) and not self.has_prior:
            raise ValueError("There are no points to learn from.")
        column: Array = np.zeros(0)
        target = Scaler.identity(1)
        if self.task != "unsupervised":
            column, known = as_column(y, len(inputs))
            if not known.any() and not self.has_prior:
                raise ValueError("No point has a label, so there is nothing to learn from.")
            if self.task == "regression":
                column = as_numbers(column, "y")
                if self.standardize and self.scales_target:
                    target = Scaler.fitted(column[:, None])
                    column = target.apply(column)
            elif classes is None:
                classes, column = encode_labels(column)
            else:
                column = np.searchsorted(classes, column)
            if self.uses_unlabelled:
                labelled, column = column, np.full(len(inputs), UNLABELLED)
                column[known] = labelled
            else:
                inputs = inputs[known]
        scaler = Scaler.fitted(inputs) if self.standardize else Scaler.identity(inputs.shape[1])
        costs = self.class_costs(0 if classes is None else len(classes))
        return Data(scaler.apply(inputs), column, Context(scaler, target, classes, costs))

    def class_costs(self, count: int) -> Array | None:
        return None

    def for_classes(self, indices: Array) -> Self:
        """The same learner for data that has only these classes: per-class settings are cut to match."""
        cut = {}
        for name, described in self.describe().items():
            if described.kind == "per-class" and (values := getattr(self, name)):
                cut[name] = tuple(values[index] if index < len(values) else 1.0 for index in indices)
        return self.model_copy(update=cut) if cut else self

    def rng(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *stream])


class WithCosts(Learner):
    """A classifier with probabilities, which can therefore weigh one mistake against another."""

    costs: Positives = setting(
        (),
        "Cost of missing",
        "What it costs to miss each class; the class of least expected cost is predicted.",
        kind="per-class",
    )

    def class_costs(self, count: int) -> Array | None:
        return per_class(self.costs, count, "costs") if self.costs and count else None


class OneShot(Learner):
    """A learner whose only update is the whole fit."""

    @property
    def iterative(self) -> bool:
        return False

    def solve(self, data: Data) -> Step:
        raise NotImplementedError

    def steps(self, data: Data, start: Step | None) -> Steps:
        fitted = self.solve(data)
        yield Step(Blank(data.context))
        yield fitted
        return Outcome("converged")


def last(steps: Iterator[Step]) -> Step:
    return deque(steps, maxlen=1)[0]


def _lone_class(data: Data) -> Steps:
    yield Step(Blank(data.context), note="There is only one class. Add points of another to get a boundary.")
    return Outcome("converged")


def _with_endings(step: Step, steps: Steps) -> Iterator[Step]:
    """Look one step ahead, in order to mark the last step of each epoch and of the run."""
    while True:
        checkpoint()
        try:
            with np.errstate(all="ignore"):  # overflow is divergence, which learners detect themselves
                following = next(steps)
        except StopIteration as stop:
            yield replace(step, ends_epoch=True, outcome=stop.value)
            return
        yield replace(step, ends_epoch=True) if following.epoch != step.epoch else step
        step = following
