"""The user's ratings, as frozen values. Only the cells that hold a rating are stored."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.recommenders.data import Ratings, Side, last_of_each_pair
from playground.scene.contents import ComparedByContents

MAX_NAME = 300  # characters


def key_of(user: Any, item: Any) -> Array:
    """One number for a cell, which sorts by user and then by item."""
    return np.asarray(np.asarray(user, np.int64) << 32 | item)


@dataclass(frozen=True, eq=False)
class Entries(ComparedByContents):
    keys: Array = field(default_factory=lambda: np.zeros(0, np.int64))  # from `key_of`, in ascending order
    values: Array = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def of(cls, user: Array, item: Array, values: Array) -> Self:
        """If a pair of user and item is repeated, its last rating is kept."""
        kept = last_of_each_pair(user, item)
        return cls(key_of(user[kept], item[kept]), values[kept].astype(float))

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def user(self) -> Array:
        return (self.keys >> 32).astype(np.int32)

    @property
    def item(self) -> Array:
        return (self.keys & 0xFFFFFFFF).astype(np.int32)

    def at(self, user: Any, item: Any) -> Array:
        """The ratings in these cells, NaN where there is none. `user` and `item` are broadcast."""
        keys = key_of(user, item)
        if not len(self):
            return np.full(keys.shape, np.nan)
        places = np.searchsorted(self.keys, keys).clip(max=len(self) - 1)
        return np.where(self.keys[places] == keys, self.values[places], np.nan)

    def items_of(self, user: int) -> Array:
        first, last = np.searchsorted(self.keys, key_of([user, user + 1], 0))
        return np.asarray(self.keys[first:last] & 0xFFFFFFFF)

    def where(self, kept: Array) -> "Entries":
        return Entries(self.keys[kept], self.values[kept])

    def with_cell(self, user: int, item: int, value: float | None) -> "Entries":
        """None clears the cell."""
        key = key_of(user, item)
        at = int(np.searchsorted(self.keys, key))
        if at == len(self) or self.keys[at] != key:
            if value is None:
                return self
            return Entries(np.insert(self.keys, at, key), np.insert(self.values, at, value))
        if value is None:
            return Entries(np.delete(self.keys, at), np.delete(self.values, at))
        values = self.values.copy()
        values[at] = value
        return Entries(self.keys, values)

    def joined(self, other: "Entries") -> "Entries":
        """The ratings of both. Where both have one for a cell, that of `other` is kept."""
        both = Entries(np.append(self.keys, other.keys), np.append(self.values, other.values))
        return Entries.of(both.user, both.item, both.values)


@dataclass(frozen=True, eq=False)
class Features(ComparedByContents):
    names: tuple[str, ...]
    values: Array  # (items, len(names))

    @classmethod
    def none(cls, items: int) -> Self:
        return cls((), np.zeros((items, 0)))

    def filled(self) -> "Features":
        """Fill in unknown values (NaN): with 0 in a feature of 0s and 1s, and with the mean in any other."""
        known = ~np.isnan(self.values)
        given = np.where(known, self.values, 0.0)
        means = given.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
        usual = np.where(np.isin(given, (0, 1)).all(axis=0), 0.0, means)
        return Features(self.names, np.where(known, given, usual))

    def for_items(self, count: int) -> "Features":
        """The features with rows added for new items, up to this count."""
        unknown = np.full((count - len(self.values), len(self.names)), np.nan)
        return Features(self.names, np.vstack([self.values, unknown])).filled() if len(unknown) else self


@dataclass(frozen=True, eq=False)
class Matrix(ComparedByContents):
    """A cell is in `train` or in `test`. It is in both only if a test file repeats a training pair."""

    users: tuple[str, ...]
    items: tuple[str, ...]
    train: Entries
    test: Entries
    features: Features
    item_ids: tuple[str, ...] = ()  # what the files call the items, once a second table has given titles

    def names(self, side: Side) -> tuple[str, ...]:
        return self.users if side == "user" else self.items

    @property
    def ids(self) -> tuple[str, ...]:
        return self.item_ids or self.items

    def at(self, user: Any, item: Any) -> tuple[Array, Array]:
        """The ratings in these cells, NaN where there is none, and which of them are held out."""
        known, held = self.train.at(user, item), self.test.at(user, item)
        return np.where(np.isnan(known), held, known), np.isnan(known) & ~np.isnan(held)

    def for_training(self) -> Ratings:
        train, features = self.train, self.features
        return Ratings(
            self.users, self.items, train.user, train.item, train.values, features.values, features.names
        )

    @cached_property
    def scale(self) -> tuple[float, float]:
        """The range of ratings for the colours and the tools.

        It is 1 to 5 if all ratings lie in that range.
        """
        ends = [
            float(end(part.values))
            for part in (self.train, self.test)
            if len(part)
            for end in (np.min, np.max)
        ]
        low, high = min(ends, default=1.0), max(ends, default=5.0)
        if low >= 1 and high <= 5:
            return 1.0, 5.0
        return (low, high) if low < high else (min(low, 1.0), max(high, 5.0))

    @property
    def levels(self) -> list[float]:
        """Five round ratings from one end of the scale to the other."""
        low, high = self.scale
        decimals = 0 if high - low >= 4 else 1 - int(np.floor(np.log10(high - low)))
        return [min(max(round(level, decimals), low), high) for level in np.linspace(low, high, 5).tolist()]


@dataclass(frozen=True, eq=False)
class Truth(ComparedByContents):
    """The tastes that a sample was generated from. A row is [b, two factors, …], or NaN if added later."""

    mean: float
    users: Array
    items: Array

    def table(self, side: Side) -> Array:
        return self.users if side == "user" else self.items
