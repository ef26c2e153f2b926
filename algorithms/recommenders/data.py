"""Ratings for the recommenders. They are stored as three parallel arrays, never as a full matrix."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array

from algorithms.core.arrays import Array, in_chunks, rows_for
from algorithms.core.caching import cached_property
from algorithms.core.interruption import checkpoint
from algorithms.recommenders.ids import Names, numbered

MAX_RATINGS = 1_200_000
MAX_NAMES = 200_000  # users, and items
MAX_FEATURES = 100
MAX_FEATURE_VALUES = 2_000_000
LARGEST_RATING = 1e9
SMALLEST_SCALE = 1e-9

Side = Literal["user", "item"]


@dataclass(frozen=True, eq=False)
class Ratings:
    """User `user[j]` gave item `item[j]` the rating `value[j]`. No pair comes twice.

    user, item: (n,) indices into `users` and `items`, which may also list some that have no rating.
    features: (items, f), where f may be 0.
    """

    users: Names
    items: Names
    user: Array
    item: Array
    value: Array
    features: Array
    feature_names: tuple[str, ...] = ()
    note: str = ""

    @property
    def n(self) -> int:
        return len(self.value)

    @cached_property
    def mean(self) -> float:
        return float(self.value[0] + (self.value - self.value[0]).mean())  # exact if all are equal

    @cached_property
    def range(self) -> tuple[float, float]:
        return float(self.value.min()), float(self.value.max())

    @cached_property
    def scale(self) -> float:
        """How widely the ratings are spread, compared with ratings of one to five stars.

        It is their standard deviation to one digit, so that one edit rarely changes it. It is exactly 1 for
        ratings from 1 to 5, and for others that are spread about as widely.
        """
        spread, (low, high) = float((self.value - self.mean).std()), self.range
        is_like_stars = 0.5 <= spread <= 2 or (low >= 1 and high <= 5)
        return 1.0 if is_like_stars or not spread else max(float(f"{spread:.0e}"), SMALLEST_SCALE)

    @cached_property
    def by_user(self) -> csr_array:
        """(users, items), holding r − μ. A stored 0 is a rating like any other."""
        checkpoint()
        shape = len(self.users), len(self.items)
        return csr_array((self.value - self.mean, (self.user, self.item)), shape=shape)

    @cached_property
    def by_item(self) -> csr_array:
        by_user = self.by_user
        checkpoint()
        return by_user.T.tocsr()

    def rows(self, side: Side) -> csr_array:
        return self.by_user if side == "user" else self.by_item

    def names(self, side: Side) -> Names:
        return self.users if side == "user" else self.items

    def counts(self, side: Side) -> Array:
        """How many ratings each user, or each item, has."""
        return np.asarray(np.diff(self.rows(side).indptr))


def row_of(matrix: csr_array, row: int) -> tuple[Array, Array]:
    """The columns in which this row has entries, and those entries."""
    stored = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[stored], matrix.data[stored]


def with_entries(matrix: csr_array, entries: Array) -> csr_array:
    """A matrix with these entries in the cells that `matrix` fills."""
    return csr_array((entries, matrix.indices, matrix.indptr), shape=matrix.shape)


def last_of_each_pair(user: Array, item: Array) -> Array:
    """The index of the last row of each pair of user and item, sorted by user and then by item."""
    # Each key ends with its row's index. That allows an unstable sort, which is much faster.
    n = len(user)
    keys = (user.astype(np.int64) * (int(item.max(initial=0)) + 1) + item) * n + np.arange(n)
    checkpoint()
    keys.sort()
    checkpoint()
    pairs = keys // max(n, 1)
    return np.asarray((keys - pairs * n)[np.diff(pairs, append=-1) != 0])


def repeats_note(repeats: int) -> str:
    if not repeats:
        return ""
    rows = "1 rating repeats" if repeats == 1 else f"{repeats:,} ratings repeat"
    return f"{rows} an earlier pair of user and item; of a repeated pair, the last rating counts."


def check_size(ratings: int = 0, users: int = 0, items: int = 0, features: int = 0) -> None:
    for count, most, what in (
        (ratings, MAX_RATINGS, "ratings"),
        (users, MAX_NAMES, "users"),
        (items, MAX_NAMES, "items"),
        (features, MAX_FEATURES, "features"),
        (items * features, MAX_FEATURE_VALUES, "feature values"),
    ):
        if count > most:
            raise ValueError(f"There are {count:,} {what}, and the limit is {most:,}.")


def from_pairs(pairs: Any, ratings: Any, features: Mapping[Any, Any] | None = None) -> Ratings:
    """pairs: (n, 2) ids. ratings: (n,). features: an item's id → its numbers, also for unrated items."""
    values = _numbers(ratings, "rating")
    check_size(ratings=values.size)
    if features is not None and not isinstance(features, Mapping):
        raise ValueError("The features must be a dictionary from each item to its numbers.")
    (users, user), (items, item) = numbered(pairs, further_items=features or ())
    if values.shape != user.shape:
        raise ValueError(f"There are {len(user):,} pairs, but the ratings have the shape {values.shape}.")
    table = _feature_table(features, items) if features else np.zeros((len(items), 0))
    check_size(0, len(users), len(items), table.shape[1])
    kept = last_of_each_pair(user, item)
    names = tuple(f"feature {column + 1}" for column in range(table.shape[1]))
    note = repeats_note(len(values) - len(kept))
    user, item, values = (in_chunks(column.take, kept, rows_for(1)) for column in (user, item, values))
    return Ratings(users, items, user, item, values, table, names, note)


def _numbers(given: Any, what: str) -> Array:
    try:
        values = np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"Every {what} must be a number.") from None
    if not (np.abs(values) <= LARGEST_RATING).all():
        raise ValueError(f"Every {what} must be a finite number within ±{LARGEST_RATING:,.0f}.")
    return values


def _feature_table(features: Mapping[Any, Any], items: Names) -> Array:
    if missing := [item for item in items if item not in features]:
        raise ValueError(f"The item {missing[0]!r} has no features.")
    rows = []
    for item in items:
        checkpoint()
        rows.append(_numbers(features[item], "feature").ravel())
    if len({len(row) for row in rows}) > 1:
        raise ValueError("Every item must have the same number of features.")
    return np.array(rows)
