"""Alternating least squares."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from algorithms.core.arrays import Array
from algorithms.core.learner import last
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.recommenders.data import Ratings, Side
from algorithms.recommenders.factors import PREDICTION, FactorLearner, Factors
from algorithms.recommenders.ridge import (
    ALL_ROWS_AT_ONCE,
    als_update,
    regression_facts,
    ridge,
    ridge_for_all_rows,
    ridge_for_each_row,
)

Solver = Callable[[csr_array, Array, float | Array], Array]


def alternate(
    by_user: csr_array, by_item: csr_array, V: Array, l2: float | Array, solve: Solver = ridge_for_each_row
) -> Iterator[tuple[Side, Array, Array]]:
    """Minimise J = Σ (r − μ − b(user) − b(item) − u·v)² + λ (‖U‖² + ‖V‖²).

    With the items fixed, J is a separate ridge regression for each user, and with the users fixed it is one
    for each item. Each half is solved exactly, so J never rises.

    by_user: (users, items), sparse, holding r − μ; by_item is its transpose.
    U: (users, 1 + k), each [b(user), u]. V: (items, 1 + k), each [b(item), v].
    l2: λ, or a penalty for each of the 1 + k columns.
    """
    while True:
        U = solve(by_user, V, l2)
        yield "user", U, V
        V = solve(by_item, U, l2)
        yield "item", U, V


TOLERANCE = 1e-7  # ALS has converged when no weight changes by this share of the largest weight


class AlternatingLeastSquares(FactorLearner):
    key = "als"
    title = "Alternating least squares"
    summary = "Gives users and items hidden factors, and solves for one side while the other is fixed."
    rule = (alternate, ridge_for_each_row, als_update, ridge)
    fast_form = ALL_ROWS_AT_ONCE
    main_settings = ("factors", "l2", "sweeps")
    epoch_name = "sweep"

    sweeps: int = setting(
        30,
        "Sweeps",
        "The maximum number of times to solve for all users and then all items.",
        ge=1,
        le=10_000,
        slider=(1, 200),
        log=True,
    )

    def steps(self, data: Ratings, start: Step[Factors] | None) -> Steps[Factors]:
        model = self.first_model(data, start, l2_for(self, data))
        done = 0 if start is None else start.epoch
        yield _step(model, done)
        halves = alternate(data.by_user, data.by_item, model.V, model.penalties, ridge_for_all_rows)
        for half, (side, U, V) in enumerate(islice(halves, 2 * self.sweeps)):
            before, model = model, replace(model, U=U, V=V, solved=side)
            yield _step(model, done + 1 + half // 2)
            if side == "item" and np.abs(V - before.V).max() <= TOLERANCE * np.abs(V).max():
                return Outcome("converged", "Neither side moves any more.")
        if self.sweeps == 1:
            return Outcome("stopped", "One more sweep is done." if done else "Its one sweep is done.")
        return Outcome("stopped", f"{'Another' if done else 'All'} {self.sweeps:,} sweeps are done.")

    def equations(self) -> dict[str, str]:
        inputs = [r"X_i = (1, v_i), \quad y_i = r_{ai} - \mu - b_i"]
        penalty = r"\lambda I"
        if self.scale != 1:
            inputs.append(r"\Lambda = \lambda\,\mathrm{diag}(1, c, \dots, c)")
            penalty = r"\Lambda"
        solution = rf"(b_a, u_a) \leftarrow (X^\top X + {penalty})^{{-1}} X^\top y"
        return {
            "Model": PREDICTION,
            "Objective": self.objective_formula(),
            "Update": "\n".join([*inputs, solution, r"\text{then the same for each item}"]),
        }


USUAL_L2, SMALLER_L2 = 5.0, (2.0, 1.0)
MANY_RATINGS = 20_000  # with this many, the choice of λ matters little


def l2_for(learner: FactorLearner, data: Ratings) -> float:
    """The learner's λ. If that is auto, the λ with which a short run of ALS predicts unseen ratings best.

    The usual λ suits noisy ratings, but it leaves no factors when there are only a few, clear ratings.
    """
    if learner.l2 is not None:
        return learner.l2
    if not 10 <= data.n < MANY_RATINGS:
        return USUAL_L2
    held = np.random.default_rng(0).permutation(data.n) % 5 == 0
    rest = replace(data, user=data.user[~held], item=data.item[~held], value=data.value[~held], note="")

    def error(l2: float) -> float:
        scale = learner.scale or data.scale
        trial = AlternatingLeastSquares(factors=learner.factors, l2=l2, scale=scale, sweeps=8)
        model: Factors = last(trial.run(rest)).model
        return model.rmse(data.user[held], data.item[held], data.value[held])

    return min((USUAL_L2, *SMALLER_L2), key=error)


def _step(model: Factors, sweep: int) -> Step[Factors]:
    return Step(model, model.objective, lambda: Explanation(regression_facts(model)), sweep)
