"""A scene of points."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple

import numpy as np

from algorithms.catalogue import create
from algorithms.core.arrays import Array
from algorithms.core.data import UNLABELLED
from algorithms.core.model import Model
from algorithms.core.tabular import TabularLearner, Task
from playground.limits import UserError
from playground.scene.scene import ModelEntry, Scene
from playground.wording import first_few
from playground.workbenches.points.by_hand.attempt import Attempt
from playground.workbenches.points.points import NO_POINTS, Points
from playground.workbenches.points.tables.columns import Column
from playground.workbenches.points.tables.plane import Plane
from playground.workbenches.points.tables.table import Roles, WholeTable

FIRST_MODEL: dict[Task, str] = {
    "classification": "mlp",
    "regression": "linear-regression",
    "unsupervised": "kmeans",
}
PLAIN_AXES = ("", "")
MOST_GROUPS = 8
_TWO_COORDINATES = Roles((0, 1), 0, 1)
_MOST_COMPARED = 20_000_000


class Recipe(NamedTuple):
    """How the points were generated, apart from those that the user drew. `sample` is "" for a table."""

    sample: str = "empty"
    size: int = 200
    noise: float = 0.5
    test_share: float = 0.0
    seed: int = 0
    formula: str = ""  # of a typed curve or boundary


class Groups(NamedTuple):
    """The column that divides a table's rows into groups, and the thresholds that the user gave them."""

    column: str = ""  # by default, the first one that has groups
    thresholds: tuple[tuple[str, float], ...] = ()  # a group's name, and the lowest score that is positive


class Problem(NamedTuple):
    """Points as a learner takes them. In classification y is masked where a point has no label."""

    X: Array
    y: Array | None


@dataclass(frozen=True)
class PointsScene(Scene[TabularLearner]):
    """A scene whose models all have the same task. Without a table, a point has only two coordinates."""

    workbench_key: ClassVar[str] = "points"

    points: Points = field(default_factory=lambda: NO_POINTS)
    class_names: tuple[str, ...] = ("A", "B")
    axis_names: tuple[str, str] = PLAIN_AXES
    recipe: Recipe = Recipe()  # noqa: RUF009
    table: WholeTable | None = None
    attempt: Attempt | None = None  # the user's own answer, given by hand
    positive: str = ""  # the name of the positive class, if the user has chosen one
    groups: Groups = Groups()  # noqa: RUF009

    @classmethod
    def empty(cls, task: Task = "classification") -> "PointsScene":
        return cls((ModelEntry(create(FIRST_MODEL[task])),))

    @property
    def stored_data(self) -> tuple[object, ...]:
        order = None if self.table is None else self.table.left_out_at.tobytes()  # which == ignores
        return self.task, order, *super().stored_data

    @property
    def task(self) -> Task:
        return self.models[0].learner.task

    @property
    def positive_class(self) -> int:
        """The index of the positive class. By default it is the last class that has points."""
        if self.positive in self.class_names and self.positive:
            return self.class_names.index(self.positive)
        return max(int(self.points.labels.max(initial=0)), 1)

    @property
    def positive_choices(self) -> tuple[str, ...]:
        return self.class_names if self.task == "classification" else ()

    @property
    def positive_name(self) -> str:
        return self.class_names[self.positive_class]

    def with_positive(self, name: str) -> "PointsScene":
        """Choose the positive class by name. Letter case is ignored unless it tells two classes apart."""
        alike = [each for each in self.class_names if each.casefold() == name.strip().casefold()]
        if name not in self.class_names and len(alike) != 1:
            known = first_few(list(self.class_names), 12)
            raise UserError(f"There is no class {name!r} to be the positive one. The classes are {known}.")
        chosen = replace(self, positive=name if name in self.class_names else alike[0])
        if chosen.positive_class == self.positive_class:
            return chosen
        return replace(chosen, groups=Groups(self.groups.column))  # the thresholds were for another class

    @property
    def axis_titles(self) -> tuple[str, str]:
        plain = ("x", "y") if self.task == "regression" and self.table is None else ("x₁", "x₂")
        return self.axis_names[0] or plain[0], self.axis_names[1] or plain[1]

    @property
    def roles(self) -> Roles:
        return (_TWO_COORDINATES if self.table is None else self.table.roles).for_task(self.task)

    @property
    def plane(self) -> Plane:
        assert self.table is not None
        return Plane(self.table, self.roles)

    @property
    def width(self) -> int:
        """How many inputs a model has."""
        inputs = self.roles.inputs
        return len(inputs) if self.table is None else sum(self.table.columns[at].width for at in inputs)

    @property
    def input_titles(self) -> list[str]:
        if self.table is None:
            return list(self.axis_titles[: self.width])
        return [name for at in self.roles.inputs for name in self.table.columns[at].input_names]

    @property
    def target_title(self) -> str:
        target = self.roles.target
        return (
            self.axis_titles[1] if self.table is None or target is None else self.table.columns[target].name
        )

    @property
    def is_sliced(self) -> bool:
        """Whether a model's inputs differ from the two coordinates of the canvas."""
        if self.table is None:
            return False
        roles = self.roles
        is_plain = roles.up is not None and tuple(roles.used) == roles.shown
        return not is_plain or any(self.table.columns[at].is_text for at in roles.shown)

    @property
    def hides_inputs(self) -> bool:
        return bool(self.roles.hidden_inputs)

    @property
    def coloured_target(self) -> Column | None:
        """A regression's target, if it is shown as colour and not on the vertical axis."""
        roles = self.roles
        if self.table is None or roles.target is None or roles.target in roles.shown:
            return None
        return self.table.columns[roles.target]

    @property
    def grouping(self) -> int | None:
        """The column that colours the points of a regression curve, if any.

        It is the first hidden input that has few categories.
        """
        if self.table is None or self.task != "regression" or self.coloured_target is not None:
            return None
        columns, hidden = self.table.columns, self.roles.hidden_inputs
        return next((at for at in hidden if 1 < len(columns[at].categories) <= MOST_GROUPS), None)

    def problem(self, rows: Array) -> Problem:
        """Return X and y for these rows. In regression without a table, y is the vertical coordinate."""
        points, roles = self.points, self.roles
        if self.table is None:
            X = points.xy[rows][:, : len(roles.inputs)]
        else:
            X = self.table.encoded(points.cells[rows], roles.inputs)
        if self.task == "regression":
            on_axis = self.table is None or roles.target is None
            return Problem(X, points.xy[rows, 1] if on_axis else points.cells[rows, roles.target])
        if self.task == "unsupervised":
            return Problem(X, None)
        return Problem(X, np.ma.masked_equal(points.shown_labels[rows].astype(np.intp), UNLABELLED))

    def inputs_at(self, xy: Array) -> Array:
        """The model's inputs at these positions on the canvas, (m, 2) → (m, d)."""
        return xy[:, : self.width] if self.table is None else self.plane.lift(xy)

    def places_of(self, found: Array) -> Array:
        """Where training points are drawn, given their inputs and, in regression, perhaps their targets."""
        if not self.is_sliced:
            return found
        if self.plane.is_exact:
            return self.plane.project(found[:, : self.width])
        from scipy.spatial.distance import cdist

        X, y = self.problem(rows := self.training_rows)
        known = X if y is None or found.shape[1] == self.width else np.column_stack([X, y])
        found = found[: _MOST_COMPARED // max(known.size, 1)]
        return self.points.xy[rows[cdist(found, known).argmin(axis=1)] if len(found) and len(rows) else []]

    def fits(self, model: Model) -> bool:
        """Whether the model has as many inputs as the scene. An older model may not."""
        return len(model.context.inputs.mean) == self.width

    @property
    def training_rows(self) -> Array:
        """The rows to train on. An unsupervised task uses all rows, because it has no test error."""
        return np.flatnonzero(~self.points.test | (self.task == "unsupervised"))

    def scored_rows(self, test: bool) -> Array:
        """The rows of the training or the test points that have a label or a target."""
        answerable = self.points.shown_labels != UNLABELLED if self.task == "classification" else True
        return np.flatnonzero((self.points.test == test) & answerable & (self.task != "unsupervised"))
