"""Convert between positions on the canvas and a model's inputs."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.encoding import decode
from playground.workbenches.points.points import Points
from playground.workbenches.points.tables.table import Roles, WholeTable

CATEGORY_SPREAD = 0.2  # points of one category are spread this far, so that they do not overlap
CLASS_SPREAD = 0.07


@dataclass(frozen=True, eq=False)
class Plane:
    table: WholeTable
    roles: Roles

    def lift(self, xy: Array) -> Array:
        """The inputs at these canvas positions, (m, 2) → (m, d). Hidden inputs get the slice's values."""
        if (axes := self.table.axes) is not None:
            return np.asarray(axes.mean + xy @ [axes.first, axes.second] * axes.scale)
        X = np.repeat(self._held_inputs, len(xy), axis=0)
        for axis, column, span in self._shown_inputs:
            values = self.table.columns[column].nearest(xy[:, [axis]])
            X[:, span] = (
                values if span.stop - span.start == 1 else values == np.arange(span.stop - span.start)
            )
        return X

    def project(self, X: Array) -> Array:
        """Where inputs are seen on the canvas, (..., d) → (..., 2). An axis that is no input gets 0."""
        return np.asarray(
            (X - (0 if self.table.axes is None else np.array(self.table.axes.mean))) @ self.basis
        )

    @cached_property
    def basis(self) -> Array:
        """The linear part of `project`, (d, 2)."""
        if (axes := self.table.axes) is not None:
            return np.asarray((np.array([axes.first, axes.second]) / axes.scale).T)
        basis = np.zeros((self._held_inputs.shape[1], 2))
        for axis, _, span in self._shown_inputs:
            basis[span, axis] = 1 if span.stop - span.start == 1 else np.arange(span.stop - span.start)
        return basis

    @property
    def is_exact(self) -> bool:
        """Whether each point is drawn exactly where `project` puts its inputs."""
        roles = self.roles
        has_text = any(self.table.columns[column].is_text for column in roles.shown)
        return roles.principal or (roles.up in roles.inputs and not has_text)

    def places(self, points: Points) -> Array:
        """Where these rows are drawn, (n, 2)."""
        roles = self.roles
        if roles.principal:
            return self.project(self.table.encoded(points.cells, roles.inputs))
        xy, spread = np.zeros((len(points), 2)), np.random.default_rng(0).uniform(-1, 1, (len(points), 2))
        xy[:, 1] = points.labels + CLASS_SPREAD * spread[:, 1]
        for axis, column in enumerate(roles.shown):
            is_text = self.table.columns[column].is_text
            xy[:, axis] = points.cells[:, column] + is_text * CATEGORY_SPREAD * spread[:, axis]
        return xy

    def cells_at(self, xy: Array, before: Points | None = None) -> Array:
        """The cells of new points at these places, or of the points `before` once they are moved there."""
        table, roles = self.table, self.roles
        cells = np.repeat(table.held_values[None], len(xy), axis=0) if before is None else before.cells.copy()
        if roles.principal:
            X = self.lift(xy)
            if before is not None:
                X += table.encoded(before.cells, roles.inputs) - self.lift(before.xy)
            cells[:, roles.inputs] = decode(X, table.category_counts(roles.inputs))
        for axis, column in enumerate(roles.shown):
            cells[:, column] = table.columns[column].nearest(xy[:, axis])
        unread = [at for at, column in enumerate(table.columns) if column.problem or at == roles.label]
        cells[:, unread] = np.nan
        return cells

    @cached_property
    def _held_inputs(self) -> Array:
        return self.table.encoded(self.table.held_values[None], self.roles.inputs)

    @cached_property
    def _shown_inputs(self) -> list[tuple[int, int, slice]]:
        spans = dict(zip(self.roles.inputs, self.table.spans(self.roles.inputs), strict=True))
        return [
            (axis, column, spans[column]) for axis, column in enumerate(self.roles.shown) if column in spans
        ]
