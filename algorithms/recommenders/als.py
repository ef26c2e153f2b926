"""Alternating least squares."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from algorithms.core.arrays import Array
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.recommenders.data import Ratings, Side
from algorithms.recommenders.factors import OBJECTIVE, PREDICTION, FactorLearner, Factors
from algorithms.recommenders.ridge import (
    ALL_ROWS_AT_ONCE,
    regression_facts,
    ridge,
    ridge_for_all_rows,
    ridge_for_each_row,
)

Solver = Callable[[csr_array, Array, float], Array]


def alternate(
    by_user: csr_array, by_item: csr_array, V: Array, l2: float, solve: Solver = ridge_for_each_row
) -> Iterator[tuple[Side, Array, Array]]:
    """Minimise J = Σ (r − μ − b(user) − b(item) − u·v)² + λ (‖U‖² + ‖V‖²).

    With the items held still, J is a separate ridge regression for each user, and the other way round.
    Each half is solved exactly, so J never rises.

    by_user: (users, items), sparse, holding r − μ; by_item is its transpose.
    U: (users, 1 + k), each [b(user), u]. V: (items, 1 + k), each [b(item), v].
    """
    while True:
        U = solve(by_user, V, l2)
        yield "user", U, V
        V = solve(by_item, U, l2)
        yield "item", U, V


STILL = 1e-7  # a sweep that moves no weight by this share of the largest has changed nothing


class AlternatingLeastSquares(FactorLearner):
    key = "als"
    title = "Alternating least squares"
    summary = "Gives users and items hidden factors, and solves for one side while the other stands still."
    rule = (alternate, ridge_for_each_row, ridge)
    fast_form = ALL_ROWS_AT_ONCE
    main_settings = ("factors", "l2", "sweeps")
    epoch_name = "sweep"

    sweeps: int = setting(
        30,
        "Sweeps",
        "The most times to solve all users and then all items.",
        ge=1,
        le=10_000,
        slider=(1, 200),
        log=True,
    )

    def steps(self, data: Ratings, start: Step[Factors] | None) -> Steps[Factors]:
        model = self.first_model(data, start)
        done = 0 if start is None else start.epoch
        yield _step(model, done)
        halves = alternate(data.by_user, data.by_item, model.V, self.l2, ridge_for_all_rows)
        for half, (side, U, V) in enumerate(islice(halves, 2 * self.sweeps)):
            before, model = model, Factors(data, U, V, self.l2, side)
            yield _step(model, done + 1 + half // 2)
            if side == "item" and np.abs(V - before.V).max() <= STILL * np.abs(V).max():
                return Outcome("converged", "Neither side moves any more.")
        if self.sweeps == 1:
            return Outcome("stopped", "One more sweep is done." if done else "Its one sweep is done.")
        return Outcome("stopped", f"{'Another' if done else 'All'} {self.sweeps:,} sweeps are done.")

    def formulas(self) -> dict[str, str]:
        return {
            "Model": PREDICTION,
            "Objective": OBJECTIVE,
            "Update": "\n".join(
                [
                    r"X_i = (1, v_i), \quad y_i = r_{ai} - \mu - b_i",
                    r"(b_a, u_a) \leftarrow (X^\top X + \lambda I)^{-1} X^\top y",
                    r"\text{then the same for each item}",
                ]
            ),
        }


def _step(model: Factors, sweep: int) -> Step[Factors]:
    return Step(model, model.objective, lambda: Explanation(regression_facts(model)), sweep)
