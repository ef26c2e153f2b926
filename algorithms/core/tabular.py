"""Learners whose data is a table: inputs X, with labels or targets y."""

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
    column_names,
    encode_labels,
    in_trained_order,
    largest_size,
    per_class,
)
from algorithms.core.learner import Learner
from algorithms.core.model import Blank, Model
from algorithms.core.settings import Positives, setting
from algorithms.core.several_targets import side_by_side, starts_of, target_columns
from algorithms.core.skipping import result_of
from algorithms.core.step import Outcome, Step, Steps

Task = Literal["classification", "regression", "unsupervised"]
TASKS: tuple[Task, ...] = ("classification", "regression", "unsupervised")
MAX_EXAMPLE_POINTS = 2_000


class TabularLearner(Learner):
    """A subclass declares its settings and writes `steps`."""

    task: ClassVar[Task] = "classification"
    has_prior: ClassVar[bool] = False  # it has a model even before the first point
    uses_unlabelled: ClassVar[bool] = False
    scales_target: ClassVar[bool] = False  # `standardize` also applies to a regression target
    size_setting: ClassVar[str] = ""  # for a sweep: the setting of a model that `HasSmallerModels`

    standardize: bool = setting(
        False,
        "Standardise",
        "Rescale each input to standard deviation 1 first, and to mean 0 unless the offset is off.",
        restarts=True,
    )

    @property
    def keeps_origin(self) -> bool:
        """Whether the model must pass through the origin. If so, standardising does not centre the inputs."""
        return False

    @property
    def scales_inputs(self) -> bool:
        return self.standardize

    def steps(self, data: Data, start: Step | None) -> Steps:
        """Yield the state before any update, then one step per update, and return how it ended."""
        raise NotImplementedError

    def train(self, X: Any, y: Any = None, start: Step | None = None) -> Iterator[Step]:
        """Yield every step, beginning before the first update. `start` resumes from an earlier step."""
        if self.task == "regression" and (targets := target_columns(y)) is not None:
            pairs = zip(targets, starts_of(start, len(targets)), strict=True)
            return side_by_side([self.train(X, target, own_start) for target, own_start in pairs])
        if start is not None:
            X = in_trained_order(X, start.model.context.columns)
        data = self.prepare(X, y)
        # an odd stride samples both classes if they alternate
        shown = slice(None, None, data.n // MAX_EXAMPLE_POINTS | 1)
        example = self, data.X[shown], data.y[shown]
        context = replace(data.context, columns=column_names(X), example=example)
        return self.run(replace(data, context=context), start)

    def fit(self, X: Any, y: Any = None) -> Model:
        """The last step's model."""
        model: Model = result_of(self.train(X, y)).step.model
        return model

    def can_resume(self, data: Data, start: Step) -> bool:
        # A clustering's classes are its own clusters, which the data does not have.
        return self.task == "unsupervised" or data.context.has_classes(start.model.classes)

    def checked_steps(self, data: Data, start: Step | None) -> Steps:
        return (
            _steps_for_one_class(data)
            if data.class_count == 1 and not self.has_prior
            else self.steps(data, start)
        )

    def prepare(self, X: Any, y: Any = None, classes: Array | None = None) -> Data:
        """Check, encode and standardise. `classes` may name classes that have no points yet."""
        inputs = as_inputs(X, columns_if_empty=1 if self.task == "regression" else 2)
        if 0 < largest_size(inputs) < SMALLEST_SPREAD:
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
            elif not known.all():
                inputs = inputs[known]
        scaler = Scaler.fitted(inputs) if self.scales_inputs else Scaler.identity(inputs.shape[1])
        if self.keeps_origin:
            scaler = Scaler(np.zeros_like(scaler.mean), scaler.scale)
        costs = self.class_costs(0 if classes is None else len(classes))
        return Data(
            inputs if scaler.is_identity else scaler.apply(inputs),
            column,
            Context(scaler, target, classes, costs),
        )

    def class_costs(self, count: int) -> Array | None:
        return None

    def for_classes(self, indices: Array) -> Self:
        """The same learner for data that has only these classes: per-class settings are cut to match."""
        cut = {}
        for name, described in self.describe().items():
            if described.kind == "per-class" and (values := getattr(self, name)):
                cut[name] = tuple(values[index] if index < len(values) else 1.0 for index in indices)
        return self.model_copy(update=cut) if cut else self


class WithCosts(TabularLearner):
    """A classifier with probabilities, which can therefore weigh one mistake against another."""

    costs: Positives = setting(
        (),
        "Cost of missing",
        "The cost of misclassifying a point of each class. The model predicts the class with the lowest "
        "expected cost.",
        kind="per-class",
    )

    def class_costs(self, count: int) -> Array | None:
        return per_class(self.costs, count, "costs") if self.costs and count else None


class OneShot(TabularLearner):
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


def _steps_for_one_class(data: Data) -> Steps:
    yield Step(Blank(data.context), note="There is only one class. Add points of another to get a boundary.")
    return Outcome("converged")
