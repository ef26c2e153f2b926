"""The base classes of the recommenders and of their learners."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.learner import Learner
from algorithms.core.step import Step, Steps
from algorithms.recommenders.data import Ratings, from_pairs, row_of
from algorithms.recommenders.ids import id_columns, places_of_ids


class Term(NamedTuple):
    """One part of a prediction."""

    name: str
    value: float
    working: str = ""  # the calculation that gives the value


@dataclass(frozen=True, eq=False)
class Recommender:
    """Users and items are indices into `ratings.users` and `ratings.items`. −1 means an unknown one."""

    ratings: Ratings

    def unclipped(self, user: Array, item: Array) -> Array:
        """(m,), (m,) → (m,)."""
        raise NotImplementedError

    def terms(self, user: int, item: int) -> list[Term]:
        """The parts that add up to one unclipped prediction."""
        raise NotImplementedError

    def reason(self, user: int, item: int) -> str:
        """Why this user should like this item, in a few words."""
        raise NotImplementedError

    def item_similarities(self, item: int) -> Array | None:
        """The cosine between this item and every item, as the model sees them, if it tells items apart."""
        return None

    def parameters(self) -> dict[str, Any]:
        raise NotImplementedError

    def at(self, user: Array, item: Array) -> Array:
        return self.unclipped(user, item).clip(*self.ratings.range)

    def predict(self, pairs: Any) -> Array:
        """(m, 2) ids → (m,) ratings, within the range of the training ratings."""
        users, items = id_columns(pairs)
        return self.at(places_of_ids(self.ratings.users, users), places_of_ids(self.ratings.items, items))

    def block(self, users: Array, items: Array) -> Array:
        """A part of the filled matrix, (len(users), len(items))."""
        cells = self.at(np.repeat(users, len(items)), np.tile(items, len(users)))
        return cells.reshape(len(users), len(items))

    def rmse(self, user: Array, item: Array, value: Array) -> float:
        return float(np.sqrt(np.mean(np.square(self.at(user, item) - value))))

    @cached_property
    def train_rmse(self) -> float:
        return self.rmse(self.ratings.user, self.ratings.item, self.ratings.value)

    def best_unseen(self, user: int, count: int, also_seen: Array | None = None) -> tuple[Array, Array]:
        """The items that this user has not rated, best first, and their predictions."""
        unseen = np.ones(len(self.ratings.items), bool)
        if user >= 0:
            unseen[row_of(self.ratings.by_user, user)[0]] = False
        if also_seen is not None:
            unseen[also_seen] = False
        items = np.flatnonzero(unseen)
        scores = self.unclipped(np.full(len(items), user), items)  # clipping would tie the very best
        best = largest_first(scores, count)
        return items[best], scores[best].clip(*self.ratings.range)

    def recommend(self, user: Hashable, count: int = 10) -> list[tuple[Hashable, float]]:
        """The ids of the best items that this user has not rated, each with its predicted rating."""
        items, predictions = self.best_unseen(int(places_of_ids(self.ratings.users, [user])[0]), count)
        return [(self.ratings.items[at], float(value)) for at, value in zip(items, predictions, strict=True)]

    def nearest_items(self, item: int, count: int) -> tuple[Array, Array]:
        """The items most like this one, and their cosines."""
        cosines = self.item_similarities(item)
        if cosines is None:
            return np.zeros(0, int), np.zeros(0)
        alike = np.flatnonzero((cosines > 0) & (np.arange(len(cosines)) != item))
        nearest = alike[largest_first(cosines[alike], count)]
        return nearest, cosines[nearest]


def largest_first(values: Array, count: int) -> Array:
    """The indices of the `count` largest values. Of equal values the earlier comes first."""
    candidates = np.arange(len(values))
    if 0 < count < len(values):
        candidates = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return candidates[np.argsort(-values[candidates], kind="stable")[: max(count, 0)]]


def rows_or_zeros(table: Array, rows: Array) -> Array:
    """table[rows], with zeros for a row of −1."""
    taken = table.take(rows, axis=0)
    if len(rows) and rows.min() < 0:
        taken[rows < 0] = 0
    return taken


def brief(value: float) -> str:
    """A number with two decimals, for the calculation that a term shows."""
    return f"{round(float(value), 2) + 0.0:.2f}".replace("-", "−")


class RatingsLearner(Learner):
    family = "Recommenders"
    loss_name = "Objective"

    def prepare(self, pairs: Any, ratings: Any, features: Mapping[Any, Any] | None = None) -> Ratings:
        return from_pairs(pairs, ratings, features)

    def checked_steps(self, data: Ratings, start: Step[Any] | None) -> Steps[Any]:
        if not data.n:
            raise ValueError("There is no rating to learn from yet.")
        steps = self.steps(data, start)
        while True:
            try:
                step = next(steps)
            except StopIteration as stop:
                return stop.value  # type: ignore[no-any-return]
            yield replace(step, note=data.note) if data.note else step
