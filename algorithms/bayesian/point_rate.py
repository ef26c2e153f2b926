"""How many points fall in a cell: Gamma–Poisson."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.bayesian.beliefs import CANVAS_SPAN, gamma_belief
from algorithms.core.arrays import Array
from algorithms.core.capabilities import Profile
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.core.settings import setting
from algorithms.core.skipping import numbers_to_show
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner


def rate_posterior(a: float, b: float, counts: Array) -> tuple[float, float]:
    """From the prior λ ~ Gamma(a, b) and a count ~ Poisson(λ) in each cell, the posterior's a and b.

    counts: (cells seen,). Each cell adds its count to a, and 1 to b. The expected count is a / b.
    """
    return a + float(counts.sum()), b + len(counts)


@dataclass(frozen=True, eq=False)
class RatePosterior(Model):
    """Its one score, and its prediction, is the expected count in a cell."""

    prior_shape: float
    prior_rate: float
    edges: tuple[Array, Array]
    counts: Array
    seen: int

    def posterior(self) -> tuple[float, float]:
        return rate_posterior(self.prior_shape, self.prior_rate, self.counts[: self.seen])

    def outputs(self, Z: Array) -> Array:
        shape, rate = self.posterior()
        return np.full((len(Z), 1), shape / rate)

    def cells(self) -> tuple[Array, Array, Array, int]:
        xs, ys = self.context.inputs.undo(np.column_stack(self.edges)).T
        return xs, ys, self.counts, self.seen

    def beliefs(self) -> list[Profile]:
        beliefs = {"prior": (self.prior_shape, self.prior_rate), "posterior": self.posterior()}
        if self.seen:
            beliefs["likelihood"] = (float(self.counts[: self.seen].sum()) + 1, self.seen)
        return [gamma_belief("points per cell", beliefs)]

    def parameters(self) -> dict[str, Any]:
        shape, rate = self.posterior()
        return {"shape": shape, "rate": rate, "mean": shape / rate, "counts": self.counts.tolist()}


class PointRate(TabularLearner):
    """The posterior over λ, from the prior Gamma(a, b) and a count ~ Poisson(λ) in each cell.

    Each cell adds its count to a, and 1 to b. The cells cover the square ±5, or the points' range along
    an axis where they leave that square.

    X: (n, 2). counts: (cells²,), row by row from the bottom left.
    """

    key = "point-rate"
    title = "Rate of points"
    family = "Bayesian"
    task = "unsupervised"
    summary = "Counts the points cell by cell, and learns how many to expect in a cell."
    main_settings = ("prior_shape", "prior_rate", "cells")
    has_prior = True
    rule = (rate_posterior,)

    prior_shape: float = setting(
        2.0, "Prior shape a", "The prior's count of points.", ge=1e-6, le=1e9, slider=(0.5, 200), log=True
    )
    prior_rate: float = setting(
        0.5, "Prior rate b", "The prior's count of cells.", ge=1e-6, le=1e9, slider=(0.05, 50), log=True
    )
    cells: int = setting(4, "Cells", "The number of cells along each axis.", ge=1, le=30, slider=(1, 12))

    def steps(self, data: Data, start: Step | None) -> Steps:
        if data.d != 2:
            raise ValueError(f"The cells divide a plane, so X needs 2 columns, not {data.d}.")
        xs, ys = (self._edges(column) for column in data.X.T)
        # The number of inner edges at or below a coordinate is its cell's column or row.
        columns, rows = (
            (data.X[:, axis] >= edges[1:-1, None]).sum(axis=0) for axis, edges in enumerate((xs, ys))
        )
        counts = np.bincount(rows * self.cells + columns, minlength=self.cells**2)
        for skipped, seen in numbers_to_show(len(counts) if data.n else 0):
            model = RatePosterior(data.context, self.prior_shape, self.prior_rate, (xs, ys), counts, seen)
            latest = {"count in this cell": int(counts[seen - 1])} if seen else {}
            facts = {"cells seen": seen, **latest, "a": model.posterior()[0], "b": model.posterior()[1]}
            yield Step(model, explain=partial(Explanation, facts), skipped=skipped)
        return Outcome("converged", "Every cell is counted." if data.n else "This is the prior. Add a point.")

    def _edges(self, column: Array) -> Array:
        if (np.abs(column) <= CANVAS_SPAN).all():
            return np.linspace(-CANVAS_SPAN, CANVAS_SPAN, self.cells + 1)
        low, high = column.min(), column.max()
        room = 0.0 if high - low > 1e-9 * abs(high) else abs(high) / 10  # for points on one line
        return np.linspace(low - room, high + room, self.cells + 1)

    def equations(self) -> dict[str, str]:
        return {
            "Model": r"\text{count} \sim \mathrm{Poisson}(\lambda),\quad \lambda \sim \mathrm{Gamma}(a, b)",
            "Update": r"a \leftarrow a + \text{count},\quad b \leftarrow b + 1",
        }
