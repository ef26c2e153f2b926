"""What a scene holds beside its points when they are the rows of a table: columns, and their roles."""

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
    """Positions of columns. The horizontal axis is an input, and the vertical one an input or the target."""

    inputs: tuple[int, ...]
    across: int = 0
    up: int | None = None  # None beside a single input: each class then has a row
    label: int | None = None
    target: int | None = None
    principal: bool = False  # the canvas shows the inputs' first two principal axes instead
    keeps_unlabelled: bool = False

    @classmethod
    def of(cls, inputs: tuple[int, ...], label: int | None = None, target: int | None = None) -> "Roles":
        return cls(inputs, label=label, target=target, across=inputs[0]).settled()

    def settled(self) -> "Roles":
        """With axes that suit the inputs. Those that do so already stay."""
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
        """As on a plain canvas, the vertical axis turns from an input into the target, and back."""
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
    """Fixed when they are chosen, so that adding a point does not turn the canvas. Each is (d,)."""

    mean: tuple[float, ...]
    scale: tuple[float, ...]
    first: tuple[float, ...]
    second: tuple[float, ...]


@dataclass(frozen=True)
class WholeTable:
    """The values are in each point's `cells`, but for the label's, which are its `labels`."""

    columns: tuple[Column, ...]
    roles: Roles
    left_out: Points  # rows with a gap in a column that is in use; these hold their label in their cells
    left_out_at: Array = field(compare=False)  # the point before which each of them stood
    held: tuple[tuple[int, float], ...] = ()  # columns that the slice takes elsewhere than at their middle
    axes: PrincipalAxes | None = None

    @classmethod
    def of(cls, columns: tuple[Column, ...], roles: Roles) -> "WholeTable":
        return cls(columns, roles, Points.of([], cells=np.zeros((0, len(columns)))), np.zeros(0, np.intp))

    @property
    def held_values(self) -> Array:
        """For each column: where the slice is, and what a new point gets if the column is not shown."""
        held = dict(self.held)
        return np.array([held.get(at, column.middle) for at, column in enumerate(self.columns)])

    def with_class_renamed(self, old: str, new: str) -> "WholeTable":
        """So that the rows left out come back to the same class."""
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
        """(n, columns) → (n, d), as a model takes them."""
        return encode(cells.take(inputs, axis=1), self.category_counts(inputs))

    def spans(self, inputs: tuple[int, ...]) -> list[slice]:
        """Where each of these columns is among the d inputs."""
        ends = np.cumsum([0, *(self.columns[column].width for column in inputs)]).tolist()
        return list(map(slice, ends, ends[1:]))
