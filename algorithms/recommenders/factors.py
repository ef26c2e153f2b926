"""The model that offsets, ALS and descent all learn: μ + b(user) + b(item) + u·v."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from algorithms.core.arrays import Array, in_chunks, rows_for
from algorithms.core.settings import setting
from algorithms.core.state import WEIGHTS, State, numbers_like
from algorithms.core.step import Loss, Step
from algorithms.recommenders.data import LARGEST_RATING, SMALLEST_SCALE, Ratings, Side, row_of
from algorithms.recommenders.ids import places
from algorithms.recommenders.model import RatingsLearner, Recommender, Term, brief, rows_or_zeros

MAX_WEIGHTS = 2_500_000
PREDICTION = r"\hat r_{ai} = \mu + b_a + b_i + u_a \cdot v_i"


def penalties(l2: float, scale: float, width: int) -> Array:
    """The penalty on each entry of a row [b, u]: λ on the offset, and cλ on each factor.

    If all ratings are multiplied by c, offsets must grow by c but factors only by √c. With these penalties
    the whole objective then grows by c², so the same λ gives the same fit on any scale.
    """
    return np.array([l2, *[scale * l2] * (width - 1)])


def departure(user: Array, item: Array) -> Array:
    """b(user) + b(item) + u·v, for rows [b, u] and [b, v]: (m, 1 + k), (m, 1 + k) → (m,)."""
    return np.asarray(user[:, 0] + item[:, 0] + np.einsum("jk,jk->j", user[:, 1:], item[:, 1:]))


@dataclass(frozen=True, eq=False)
class Factors(Recommender):
    """U: (users, 1 + k) and V: (items, 1 + k). In each row the offset comes first, and then the factors."""

    U: Array
    V: Array
    l2: float
    solved: Side | None = None  # the side that was last solved by ridge regressions, if any
    scale: float = 1.0  # c, by which the factors' penalty is multiplied

    @property
    def penalties(self) -> Array:
        return penalties(self.l2, self.scale, self.U.shape[1])

    @property
    def penalty_name(self) -> str:
        """What a ridge regression adds to XᵀX: the diagonal matrix of the penalties."""
        return "λI" if self.scale == 1 else "Λ"

    @property
    def factor_names(self) -> tuple[str, ...]:
        return tuple(f"factor {column}" for column in range(1, self.U.shape[1]))

    def table(self, side: Side) -> Array:
        return self.U if side == "user" else self.V

    def unclipped(self, user: Array, item: Array) -> Array:
        def some(pairs: Array) -> Array:
            return departure(rows_or_zeros(self.U, pairs[:, 0]), rows_or_zeros(self.V, pairs[:, 1]))

        return self.ratings.mean + in_chunks(some, np.array([user, item]).T, rows_for(4 * self.U.shape[1]))

    def squared_errors(self) -> float:
        """The sum of the squared errors of the unclipped predictions, which the objective uses."""
        errors = self.unclipped(self.ratings.user, self.ratings.item) - self.ratings.value
        return float(errors @ errors)

    def objective(self) -> Loss:
        squares = sum(np.einsum("jk,jk->k", table, table) for table in (self.U, self.V))
        return Loss(self.squared_errors(), float(self.penalties @ squares))

    def terms(self, user: int, item: int) -> list[Term]:
        u, v = self.U[user], self.V[item]
        terms = [Term("μ", self.ratings.mean), Term("b(user)", u[0]), Term("b(item)", v[0])]
        if len(u) == 1:
            return terms
        products = " + ".join(f"({brief(a)} × {brief(b)})" for a, b in zip(u[1:], v[1:], strict=True))
        return [*terms, Term("u·v", float(u[1:] @ v[1:]), products)]

    def reason(self, user: int, item: int) -> str:
        taste, offset = float(self.U[user, 1:] @ self.V[item, 1:]), self.V[item, 0]
        rated, values = row_of(self.ratings.by_user, user)
        if taste > max(offset, 0.005) and len(rated):
            # Each rating pulls u towards that item's v, or pushes it away.
            surprises = values - self.U[user, 0] - self.V[rated, 0]
            at = int(np.argmax(surprises * (self.V[rated, 1:] @ self.V[item, 1:])))
            other = f"{self.ratings.items[rated[at]]}, rated {values[at] + self.ratings.mean:.3g}"
            return f"u·v adds {brief(taste)}: it is {'like' if surprises[at] > 0 else 'unlike'} {other}"
        return offset_reason(offset)

    def item_similarities(self, item: int) -> Array | None:
        factors = self.V[:, 1:]
        if not factors.shape[1]:
            return None
        lengths = np.linalg.norm(factors, axis=1)
        return np.asarray(factors @ factors[item] / np.maximum(lengths * lengths[item], 1e-300))

    def parameters(self) -> dict[str, Any]:
        named = {
            "mean": self.ratings.mean,
            "users": list(self.ratings.users),
            "items": list(self.ratings.items),
            "user_offsets": self.U[:, 0].tolist(),
            "item_offsets": self.V[:, 0].tolist(),
        }
        factors = {"user_factors": self.U[:, 1:].tolist(), "item_factors": self.V[:, 1:].tolist()}
        return named | factors if self.U.shape[1] > 1 else named


def offset_reason(offset: float) -> str:
    if offset > 0.005:
        return f"b(item) adds {brief(offset)}: it is widely liked"
    return "nothing favours it, but the other items are no better"


def l2_setting(default: float | None) -> Any:
    return setting(
        default,
        "Penalty λ",
        "Adds λ times the sum of the squared weights to the sum, not the mean, of the squared errors.",
        ge=0,
        le=1e12,
        slider=(0.01, 100),
        log=True,
        unset="auto" if default is None else None,
    )


def _none_if_auto(value: Any) -> Any:
    return None if isinstance(value, str) and value.strip().lower() in ("", "none", "auto") else value


OrAuto = BeforeValidator(_none_if_auto)
Scale = Annotated[Annotated[float, Field(ge=SMALLEST_SCALE, le=LARGEST_RATING)] | None, OrAuto]


class FactorLearner(RatingsLearner):
    """Learns U and V from a random start, or resumes from an earlier run's."""

    factors: int = setting(
        2,
        "Factors",
        "How many hidden numbers describe each user's taste and each item's character.",
        ge=0,
        le=100,
        slider=(0, 20),
        restarts=True,
    )
    l2: Annotated[float | None, OrAuto] = l2_setting(None)
    scale: Scale = setting(
        None,
        "Rating scale c",
        "How widely the ratings are spread, so that one λ suits any scale. Auto is 1 for stars.",
        slider=(0.01, 1000),
        log=True,
        unset="auto",
    )

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A λ that the user gives means what it does in a textbook, unless a scale is given with it."""
        is_textbook = _none_if_auto(values.get("l2")) is not None and "scale" not in values
        return super().dependent_defaults(values) | ({"scale": 1.0} if is_textbook else {})

    def objective_formula(self, further: str = "") -> str:
        errors = r"J = \sum_{(a,i)} (r_{ai} - \hat r_{ai})^2"
        if self.scale == 1:
            return errors + r" + \lambda\,(\|b\|^2 + \|U\|^2 + \|V\|^2)" + further
        scaled = errors + r" + \lambda\,(\|b\|^2 + c\,\|U\|^2 + c\,\|V\|^2)" + further
        return scaled + "\n" + r"c \text{ is the rating scale, which is 1 for one to five stars}"

    @property
    def resumes_after_edit(self) -> bool:
        return True

    def can_resume(self, data: Ratings, start: Step[Any]) -> bool:
        return type(start.model) is Factors and start.model.U.shape[1] == 1 + self.factors

    def state_of(self, step: Step[Any]) -> State | None:
        return {WEIGHTS: np.vstack([step.model.U, step.model.V])}

    def with_state(self, first: Step[Any], state: State) -> Step[Any]:
        model = first.model
        U, V = np.split(numbers_like(state, WEIGHTS, np.vstack([model.U, model.V])), [len(model.U)])
        return replace(first, model=replace(model, U=U, V=V))

    def first_model(self, data: Ratings, start: Step[Factors] | None, l2: float) -> Factors:
        """The initial model. Factors are random, so that they can differ, but zero where there is
        no rating.
        """
        weights = (len(data.users) + len(data.items)) * (1 + self.factors)
        if weights > MAX_WEIGHTS:
            raise ValueError(
                f"That makes {weights:,} weights, and the limit is {MAX_WEIGHTS:,}. Use fewer factors."
            )
        size = 0.3 * np.sqrt((data.value - data.mean).std() / max(self.factors, 1))

        def table(side: Side, stream: int) -> Array:
            rows = size * self.rng(0, stream).standard_normal((len(data.names(side)), 1 + self.factors))
            rows[:, 0] = 0
            if start is not None:
                earlier = earlier_rows(start.model.ratings, data, side)
                kept = start.model.table(side)
                # A large λ shrinks factors to zero, and without some noise they could never grow again.
                is_stuck = not start.is_restored and _has_lost_a_factor(start.model, size)
                noise = 0.1 * rows if is_stuck else 0.0
                rows = np.where((earlier >= 0)[:, None], kept[earlier] + noise, rows)
            return np.where((data.counts(side) > 0)[:, None], rows, 0.0)

        return Factors(data, table("user", 0), table("item", 1), l2, scale=self.scale or data.scale)


def earlier_rows(before: Ratings, after: Ratings, side: Side) -> Array:
    """Each user's or item's index in the earlier ratings; −1 if it had no rating there, or has none now."""
    old, new = before.names(side), after.names(side)
    rows = np.arange(len(new)) if old == new else places(old, new)
    renamed = np.setdiff1d(np.flatnonzero(rows[: len(old)] < 0), rows)  # a new name in an old one's place
    rows[renamed] = renamed
    return np.where((rows >= 0) & (before.counts(side)[rows] > 0) & (after.counts(side) > 0), rows, -1)


def _has_lost_a_factor(model: Factors, size: float) -> bool:
    factors = model.V[:, 1:]
    return bool(factors.size and np.linalg.svd(factors, compute_uv=False)[-1] < 0.01 * size)
