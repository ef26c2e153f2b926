"""Offsets alone: some users are generous, and some items are good."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.recommenders.data import Ratings
from algorithms.recommenders.factors import Factors, l2_setting
from algorithms.recommenders.model import RatingsLearner
from algorithms.recommenders.ridge import regression_facts


def offsets(user: Array, item: Array, y: Array, users: int, items: int, l2: float) -> tuple[Array, Array]:
    """Minimise J = Σ (y − b(user) − b(item))² + λ‖b‖², where y = r − μ.

    It is one ridge regression, in which each rating has two inputs that are 1: its user's and its item's.
    user, item, y: (n,). → b(user): (users,) and b(item): (items,).
    """
    # XᵀX counts the ratings of each user and each item, and has a 1 for each pair that was rated.
    rated = csr_array((np.ones(len(y)), (user, item)), shape=(users, items))
    counts = np.append(np.bincount(user, minlength=users), np.bincount(item, minlength=items))
    sums = np.append(np.bincount(user, y, users), np.bincount(item, y, items))  # Xᵀy

    def times(b: Array) -> Array:
        return np.asarray((counts + l2) * b + np.append(rated @ b[users:], rated.T @ b[:users]))

    b = solve_by_products(times, counts + l2, sums)
    return b[:users], b[users:]


def solve_by_products(times: Callable[[Array], Array], diagonal: Array, b: Array) -> Array:
    """Ax = b by conjugate gradients, which need only A's diagonal and its product with a vector."""
    from scipy.sparse.linalg import LinearOperator, cg  # slow to import, and the other models can do without

    A = LinearOperator((len(b), len(b)), times, dtype=float)
    scale = diags_array(1 / np.maximum(diagonal, 1))
    noise = 1e-13 * np.abs(b).max()
    return np.asarray(
        cg(A, b, rtol=1e-11, atol=noise, maxiter=5_000, M=scale, callback=lambda _: checkpoint())[0]
    )


USUAL_L2 = 5.0


def fit_offsets(data: Ratings, l2: float = USUAL_L2) -> Factors:
    y = data.value - data.mean
    b_user, b_item = offsets(data.user, data.item, y, len(data.users), len(data.items), l2)
    return Factors(data, b_user[:, None], b_item[:, None], l2, "user")


class SolvedAtOnce(RatingsLearner):
    """Its first step predicts μ everywhere, and its second is the whole fit."""

    @property
    def iterative(self) -> bool:
        return False

    def solve(self, data: Ratings) -> Step[Any]:
        raise NotImplementedError

    def check(self, data: Ratings) -> None:
        """Raise ValueError if this learner cannot use these ratings."""

    def steps(self, data: Ratings, start: Step[Any] | None) -> Steps[Any]:
        self.check(data)
        mean = Factors(data, np.zeros((len(data.users), 1)), np.zeros((len(data.items), 1)), 0.0)
        measure = mean.objective if "l2" in type(self).model_fields else None
        yield Step(mean, measure, partial(Explanation, {"μ": data.mean}))
        yield self.solve(data)
        return Outcome("converged", "It is solved in one step.")


class RatingOffsets(SolvedAtOnce):
    key = "rating-offsets"
    title = "Offsets only"
    summary = "Learns how generous each user is and how good each item is, and nothing about taste."
    rule = (offsets,)
    main_settings = ("l2",)

    l2: float = l2_setting(USUAL_L2)

    def solve(self, data: Ratings) -> Step[Factors]:
        model = fit_offsets(data, self.l2)
        return Step(model, model.objective, lambda: Explanation(regression_facts(model)), 1)

    def equations(self) -> dict[str, str]:
        return {
            "Model": r"\hat r_{ai} = \mu + b_a + b_i",
            "Objective": r"J = \sum_{(a,i)} (r_{ai} - \hat r_{ai})^2 + \lambda \|b\|^2",
            "At the minimum": r"b_a = \frac{\sum_i (r_{ai} - \mu - b_i)}{n_a + \lambda}",
        }
