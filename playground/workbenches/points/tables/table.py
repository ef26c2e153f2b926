"""The columns and their roles, for a scene whose points are the rows of a table."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.tabular import Task
from algorithms.encoding import encode
from playground.workbenches.points.points import Points
from playground.workbenches.points.tables.columns import Column

MAX_CELLS = 5_000_000  # of a table, and of its inputs once the categories are one-hot


class Roles(NamedTuple):
    """Column indices. The horizontal axis is an input, and the vertical one is an input or the target."""

    inputs: tuple[int, ...]
    across: int = 0
    up: int | None = None  # None if there is a single input: each class is then drawn in a row
    label: int | None = None
    target: int | None = None
    principal: bool = False  # the canvas shows the inputs' first two principal axes instead
    keeps_unlabelled: bool = False

    @classmethod
    def of(cls, inputs: tuple[int, ...], label: int | None = None, target: int | None = None) -> "Roles":
        return cls(inputs, label=label, target=target, across=inputs[0]).settled()

    def settled(self) -> "Roles":
        """Choose axes that are valid for the inputs. An axis that is already valid is kept."""
        inputs, across, up = self.inputs, self.across, self.up
        if across not in inputs:
            across = next((column for column in inputs if column != up), inputs[0])
        if up is None or up == across or up not in (*inputs, self.target):
            up = next((column for column in inputs if column != across), self.target)
        if up is not None and set(inputs) == {across, up}:
            inputs = (across, up)
        return self._replace(
            inputs=inputs, across=across, up=up, principal=self.principal and len(inputs) > 1
        )

    def for_task(self, task: Task) -> "Roles":
        """Adapt the roles to a task.

        The vertical axis is the target in regression, and otherwise an input.
        """
        if task != "regression":
            was_target = (
                [self.up] if self.up is not None and self.up == self.target and not self.principal else []
            )
            return self._replace(inputs=(*self.inputs, *was_target), target=None)
        if self.target is not None or self.up is None or self.principal:
            return self
        return self._replace(
            inputs=tuple(column for column in self.inputs if column != self.up), target=self.up
        )

    @property
    def shown(self) -> tuple[int, ...]:
        """The columns on the axes."""
        return () if self.principal else (self.across,) if self.up is None else (self.across, self.up)

    @property
    def hidden_inputs(self) -> tuple[int, ...]:
        shown = self.shown
        return tuple(column for column in self.inputs if column not in shown)

    @property
    def used(self) -> list[int]:
        """The columns in which a row must have a value, besides the label."""
        return [*self.inputs, *([] if self.target is None else [self.target])]


class PrincipalAxes(NamedTuple):
    """The principal axes are computed once, so that adding a point does not turn the canvas.

    Each field has d values.
    """

    mean: tuple[float, ...]
    scale: tuple[float, ...]
    first: tuple[float, ...]
    second: tuple[float, ...]


@dataclass(frozen=True)
class WholeTable:
    """A table's columns. The values are in each point's `cells`, except the label, which is in `labels`."""

    columns: tuple[Column, ...]
    roles: Roles
    left_out: Points  # rows that lack a value in a column in use; their label is in their cells
    left_out_at: Array = field(compare=False)  # for each of those rows, the index of the next point
    held: tuple[tuple[int, float], ...] = ()  # (column, value) where the slice is not at the middle
    axes: PrincipalAxes | None = None

    @classmethod
    def of(cls, columns: tuple[Column, ...], roles: Roles) -> "WholeTable":
        return cls(columns, roles, Points.of([], cells=np.zeros((0, len(columns)))), np.zeros(0, np.intp))

    @property
    def held_values(self) -> Array:
        """The slice's value in each column. A new point gets these in the columns that are not shown."""
        held = dict(self.held)
        return np.array([held.get(at, column.middle) for at, column in enumerate(self.columns)])

    def with_class_renamed(self, old: str, new: str) -> "WholeTable":
        """Rename a class in the rows that are left out, so that they return to the same class."""
        if (label := self.roles.label) is None or not len(self.left_out):
            return self
        codes, names = self.columns[label].as_categories(self.left_out.cells[:, label])
        column, values = self.columns[label].holding(
            codes, tuple(new if name == old else name for name in names)
        )
        columns = (*self.columns[:label], column, *self.columns[label + 1 :])
        return replace(
            self, columns=columns, left_out=self.left_out.updated((slice(None), label), cells=values)
        )

    def category_counts(self, inputs: tuple[int, ...]) -> Array:
        return np.array([len(self.columns[column].categories) for column in inputs])

    def encoded(self, cells: Array, inputs: tuple[int, ...]) -> Array:
        """Encode cells as model inputs, (n, columns) → (n, d)."""
        return encode(cells.take(inputs, axis=1), self.category_counts(inputs))

    def spans(self, inputs: tuple[int, ...]) -> list[slice]:
        """Where each of these columns is among the d inputs."""
        ends = np.cumsum([0, *(self.columns[column].width for column in inputs)]).tolist()
        return list(map(slice, ends, ends[1:]))
