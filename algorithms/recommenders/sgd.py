"""The factors of ALS, learned by stochastic gradient descent."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field
from scipy.sparse import csc_array

from algorithms.core.arrays import ALL, Array, Rows, take
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import inherited
from algorithms.core.state import WEIGHTS, State
from algorithms.core.step import Loss, Step, Steps
from algorithms.descent.loop import Progress, descend
from algorithms.descent.objective import Objective, Penalty
from algorithms.descent.settings import Descent, FirstOrder, optimizer_setting
from algorithms.descent.state import optimiser_state, restored_optimiser
from algorithms.recommenders.als import l2_for
from algorithms.recommenders.data import MAX_RATINGS, Ratings
from algorithms.recommenders.factors import (
    PREDICTION,
    FactorLearner,
    Factors,
    OrAuto,
    departure,
    earlier_rows,
)
from algorithms.recommenders.model import rows_or_zeros


def batch_gradient(U: Array, V: Array, user: Array, item: Array, y: Array) -> tuple[float, Array, Array]:
    """The mean of (b(user) + b(item) + u·v − y)² over a batch, and its gradients for U and V.

    U: (users, 1 + k), each [b(user), u]. V: (items, 1 + k). user, item: (m,). y: (m,), each r − μ.
    """
    u, v = U.take(user, axis=0), V.take(item, axis=0)
    errors = departure(u, v) - y
    u[:, 0] = v[:, 0] = 1  # an offset's slope is 1; a factor's slope is the other side's factor
    slopes = 2 * errors / len(y)
    return float(errors @ errors) / len(y), add_up(slopes, v, user, len(U)), add_up(slopes, u, item, len(V))


def add_up(weights: Array, rows: Array, owner: Array, owners: int) -> Array:
    """For each owner, the sum of weight × row over its own rows. (m,), (m, d), (m,) → (owners, d)."""
    starts = np.arange(len(owner) + 1, dtype=owner.dtype)
    return np.asarray(csc_array((weights, owner, starts), shape=(owners, len(owner))) @ rows)


BATCHES = 10  # in an epoch, unless a batch size is set
SMALLEST_BATCH = 16
ROUGH_RATINGS = 2_000
SHUFFLED_AT_ONCE = 200_000


class FactorObjective(Objective[Factors]):
    """The shared loop minimises a mean, so it is given J / n, which has the same minimum. Steps report J.

    The descent works on ratings divided by their scale c, so that the same step sizes suit any scale.
    Its vector θ therefore holds b / c and the factors divided by √c, and what it descends is J / (n c²).
    """

    examples = "ratings"

    def __init__(self, first: Factors, l1: float, batch_size: int) -> None:
        self.first, self.data, self.l1 = first, first.ratings, l1
        self.y = (self.data.value - self.data.mean) / first.scale
        self.units = np.array([first.scale, *[math.sqrt(first.scale)] * (first.U.shape[1] - 1)])
        self.initial = self.adopt(first)
        self.penalty = Penalty(np.ones(len(self.initial)), 2 * first.l2 / self.n, l1 / self.n)
        # A user with few ratings has a small share of the mean's gradient, and so needs longer steps.
        counts = np.concatenate([self.data.counts("user"), self.data.counts("item")])
        squares = np.minimum(self.n / np.maximum(counts + first.l2, 1), batch_size) / 2
        self.term_scale = np.repeat(np.sqrt(squares), first.U.shape[1])

    @property
    def n(self) -> int:
        return self.data.n

    def tables(self, vector: Array) -> tuple[Array, Array]:
        rows = vector.reshape(-1, self.first.U.shape[1])
        return rows[: len(self.first.U)], rows[len(self.first.U) :]

    def model(self, vector: Array) -> Factors:
        U, V = self.tables(vector)
        if self.first.scale != 1:  # otherwise a step's model shares its memory with θ
            U, V = U * self.units, V * self.units
        return Factors(self.data, U, V, self.first.l2, scale=self.first.scale)

    def data_loss(self, model: Factors, rows: Rows = ALL) -> float:
        errors = model.unclipped(self.data.user[rows], self.data.item[rows]) - self.data.value[rows]
        return float(errors @ errors) / len(errors) / self.first.scale**2

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        batch = (take(column, rows) for column in (self.data.user, self.data.item, self.y))
        loss, by_U, by_V = batch_gradient(*self.tables(vector), *batch)
        return loss, np.concatenate([by_U, by_V]).ravel()

    def adopt(self, model: Any) -> Array:
        return np.asarray((np.vstack([model.U, model.V]) / self.units).ravel())

    def batches(self, rows: Array | None, size: int, rng: np.random.Generator) -> Iterator[Rows]:
        if rows is None and self.n > max(size, SHUFFLED_AT_ONCE):
            order = shuffled_in_groups(self.n, rng)
            batches: Iterator[Rows] = (order[first : first + size] for first in range(0, self.n, size))
        else:
            batches = super().batches(rows, size, rng)
        for batch in batches:
            # A copy, so that a step does not keep the whole epoch's order.
            yield batch if isinstance(batch, slice) else batch.astype(np.int32)

    def measure(self, model: Factors, vector: Array) -> Loss:
        errors, penalty = model.objective()
        return Loss(errors, penalty + self.l1 * self.first.scale**2 * float(np.abs(vector).sum()))

    def rough_value(self, vector: Array) -> float:
        some = slice(None, None, 1 + self.n // ROUGH_RATINGS)
        return self.data_loss(self.model(vector), some) + self.penalty.value(vector)


def shuffled_in_groups(n: int, rng: np.random.Generator) -> Array:
    """0 to n − 1 in a random order. They are shuffled in random groups, so that it can be interrupted."""
    groups = 1 + n // SHUFFLED_AT_ONCE
    group_of, parts = rng.integers(groups, size=n, dtype=np.uint16), []
    for group in range(groups):
        checkpoint()
        parts.append(rng.permutation(np.flatnonzero(group_of == group)).astype(np.int32))
    checkpoint()
    return np.concatenate(parts)


BatchSize = Annotated[Annotated[int, Field(ge=1, le=10 * MAX_RATINGS)] | None, OrAuto]


class FactorDescent(FactorLearner, Descent):
    key = "factor-sgd"
    title = "Factors by descent"
    summary = "Learns the same factors as ALS, by small steps on a batch of ratings at a time."
    rule = (batch_gradient, departure, add_up)
    main_settings = ("factors", "l2", "learning_rate", "epochs")
    usual_rates: ClassVar[dict[str, float]] = {"gd": 1.0, "momentum": 0.2, "rmsprop": 0.1}

    optimizer: FirstOrder = optimizer_setting("adam")
    learning_rate: float = inherited(
        Descent, "learning_rate", default=0.3, help="The size of a step down J / n, the objective per rating."
    )
    schedule: Literal["constant", "inverse", "inverse-sqrt"] = inherited(
        Descent, "schedule", default="inverse-sqrt"
    )
    batch_size: BatchSize = inherited(  # type: ignore[assignment]
        Descent,
        "batch_size",
        default=None,
        limits={},
        unset="auto",
        help="Ratings per update: 1 is stochastic descent, and auto is a tenth of them.",
    )
    epochs: int = inherited(Descent, "epochs", default=60, limits={"ge": 1, "le": 1_000_000})
    l1: float = inherited(Descent, "l1", slider=(0.01, 100))

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        usual = super().dependent_defaults(values)
        # Adadelta sets its own step sizes, and they start far too small for the schedule to shrink them.
        return usual | {"learning_rate": 20.0} if values.get("optimizer") == "adadelta" else usual

    @property
    def balanced(self) -> bool:
        return self.optimizer in ("gd", "momentum")  # the others scale each weight's steps themselves

    def update_rule(self) -> tuple[Callable[..., Any], ...]:
        rule = super().update_rule()
        return (Penalty.add_gradient, *rule) if self.l2 is None and not self.l1 else rule

    def divergence_advice(self) -> str:
        return "Try a smaller learning rate."

    def steps(self, data: Ratings, start: Step[Factors] | None) -> Steps[Factors]:
        size = self.batch_size or math.ceil(data.n / min(max(data.n // SMALLEST_BATCH, 1), BATCHES))
        l2 = l2_for(self, data)
        objective = FactorObjective(self.first_model(data, None, l2), self.l1, size)
        if start is not None:
            start = replace(_with_memory_moved(start, data), model=self.first_model(data, start, l2))
        return descend(self.model_copy(update={"batch_size": size, "l2": l2}), objective, start)

    def state_of(self, step: Step[Any]) -> State | None:
        return {**(super().state_of(step) or {}), **optimiser_state(step.state)}

    def with_state(self, first: Step[Any], state: State) -> Step[Any]:
        step = super().with_state(first, state)
        return replace(
            step, state=restored_optimiser(state, self.optimizer, state[WEIGHTS].astype(float).ravel())
        )

    def equations(self) -> dict[str, str]:
        l1, descended, lines = "", "J/n", []
        if self.scale != 1:
            lines.append(r"\theta = (b/c,\ U/\sqrt{c},\ V/\sqrt{c})")
            descended = "J/(n c^2)"
        if self.balanced:
            lines.append(r"s^2 = \frac{1}{2} \min(n / (n_a + \lambda), \text{batch size})")
        if self.l1:
            l1 = r" + \lambda_1 \|\theta\|_1" if self.scale == 1 else r" + \lambda_1 c^2 \|\theta\|_1"
        update = self.update_formulas()["Update"].replace(r"\nabla_\theta J", rf"\nabla_\theta ({descended})")
        return {
            "Model": PREDICTION,
            "Objective": self.objective_formula(l1),
            "Update": "\n".join([*lines, update]),
        }


def _with_memory_moved(start: Step[Factors], data: Ratings) -> Step[Factors]:
    """Move the optimiser's running averages to the new places of their users and items."""
    if not isinstance(start.state, Progress):
        return start
    before = start.model.ratings
    users, items = earlier_rows(before, data, "user"), earlier_rows(before, data, "item")
    rows = np.concatenate([users, np.where(items < 0, -1, len(before.users) + items)])
    width = start.model.U.shape[1]
    mean, square = (rows_or_zeros(kept.reshape(-1, width), rows).ravel() for kept in start.state.memory)
    return replace(start, state=start.state._replace(memory=(mean, square)))
