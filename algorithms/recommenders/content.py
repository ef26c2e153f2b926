"""Content-based recommendation: each user's own ratings, explained by what is known about the items."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from algorithms.core.arrays import Array
from algorithms.core.step import Explanation, Loss, Step
from algorithms.recommenders.data import Ratings
from algorithms.recommenders.factors import MAX_WEIGHTS, Factors, l2_setting, offset_reason
from algorithms.recommenders.model import Term, brief, rows_or_zeros
from algorithms.recommenders.offsets import SolvedAtOnce, fit_offsets
from algorithms.recommenders.ridge import (
    ALL_ROWS_AT_ONCE,
    als_update,
    regression_facts,
    ridge,
    ridge_for_all_rows,
    ridge_for_each_row,
)


def tastes(by_user: csr_array, features: Array, l2: float) -> tuple[Array, Array]:
    """For each user alone, minimise Σ (r − μ − b(user) − u·x)² + λ (b(user)² + ‖u‖²) over the items rated.

    It is half a sweep of ALS, in which the items' factors are given and not learned.
    by_user: (users, items), sparse, holding r − μ. features: (items, f), each an item's x.
    → U: (users, 1 + f), each [b(user), u], and V: (items, 1 + f), each [0, x].
    """
    V = np.column_stack([np.zeros(len(features)), features])
    return ridge_for_all_rows(by_user, V, l2), V


@dataclass(frozen=True, eq=False, kw_only=True)
class Tastes(Factors):
    item_offsets: Array  # only for users with no rating, about whom the features say nothing

    @property
    def factor_names(self) -> tuple[str, ...]:
        return self.ratings.feature_names

    def unclipped(self, user: Array, item: Array) -> Array:
        is_new = rows_or_zeros(self.ratings.counts("user"), user) == 0
        offsets = np.where(is_new, rows_or_zeros(self.item_offsets, item), 0.0)
        return np.asarray(super().unclipped(user, item) + offsets)

    def objective(self) -> Loss:
        return Loss(self.squared_errors(), self.l2 * float(np.vdot(self.U, self.U)))

    def terms(self, user: int, item: int) -> list[Term]:
        mean = Term("μ", self.ratings.mean)
        if not self.ratings.counts("user")[user]:
            return [mean, Term("b(item)", self.item_offsets[item], "this user has no rating yet")]
        parts = zip(self.factor_names, self.U[user, 1:], self.V[item, 1:], strict=True)
        features = [Term(name, u * x, f"{brief(u)} × {x:.4g}") for name, u, x in parts if x]
        return [mean, Term("b(user)", self.U[user, 0]), *features]

    def reason(self, user: int, item: int) -> str:
        if not self.ratings.counts("user")[user]:
            return offset_reason(self.item_offsets[item])
        parts = self.U[user, 1:] * self.V[item, 1:]
        best = int(parts.argmax())
        return (
            f"{self.factor_names[best]} adds {brief(parts[best])}"
            if parts[best] > 0.005
            else offset_reason(0)
        )

    def parameters(self) -> dict[str, Any]:
        return {
            "mean": self.ratings.mean,
            "users": list(self.ratings.users),
            "features": list(self.factor_names),
            "user_offsets": self.U[:, 0].tolist(),
            "user_weights": self.U[:, 1:].tolist(),
        }


class ContentBased(SolvedAtOnce):
    key = "content-based"
    title = "Content-based"
    summary = (
        "Fits each user's own ratings to the items' features, and so can judge an item that nobody has rated."
    )
    rule = (tastes, ridge_for_each_row, als_update, ridge)
    fast_form = ALL_ROWS_AT_ONCE
    main_settings = ("l2",)

    l2: float = l2_setting(2.0)

    def check(self, data: Ratings) -> None:
        if not data.features.shape[1]:
            raise ValueError(
                "This model needs the items' features. Add some, or load a second table (--features)."
            )
        if (weights := len(data.users) * (1 + data.features.shape[1])) > 2 * MAX_WEIGHTS:
            raise ValueError(
                f"That makes {weights:,} weights, and the limit is {2 * MAX_WEIGHTS:,}. Use fewer features."
            )

    def solve(self, data: Ratings) -> Step[Tastes]:
        U, V = tastes(data.by_user, data.features, self.l2)
        model = Tastes(data, U, V, self.l2, "user", item_offsets=fit_offsets(data).V[:, 0])
        return Step(model, model.objective, lambda: Explanation(regression_facts(model)), 1)

    def equations(self) -> dict[str, str]:
        return {
            "Model": r"\hat r_{ai} = \mu + b_a + u_a \cdot x_i",
            "Objective": r"J = \sum_{(a,i)} (r_{ai} - \hat r_{ai})^2 + \lambda\,(\|b\|^2 + \|U\|^2)",
            "Solution": r"X_i = (1, x_i), \quad y_i = r_{ai} - \mu"
            "\n"
            r"(b_a, u_a) = (X^\top X + \lambda I)^{-1} X^\top y",
        }
