"""Generated ratings whose true tastes are known."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.factors import departure


class Planted(NamedTuple):
    user: Array
    item: Array
    value: Array
    U: Array  # the true [b(user), u] and [b(item), v], about `MEAN`
    V: Array


MEAN = 3.4


def whole_stars(truth: Array, noise: float, rng: np.random.Generator) -> Array:
    return np.asarray(np.rint(truth + noise * rng.standard_normal(truth.shape)).clip(1, 5))


def skewed_ratings(
    users: int, items: int, count: int, strengths: tuple[float, ...], noise: float, rng: np.random.Generator
) -> Planted:
    """Whole-star ratings, as on a film site: a few users and items have most of the ratings, and popular
    items are rated higher.

    `strengths` holds the standard deviation that each factor adds to a rating.
    """
    activity, popularity = (
        rng.lognormal(0, 0.9, users),
        1 / (1 + rng.permutation(items) / (0.12 * items)) ** 2.4,
    )
    cells = np.zeros(0, np.int64)
    while len(cells) < count:
        user = rng.choice(users, count, p=activity / activity.sum())
        item = rng.choice(items, count, p=popularity / popularity.sum())
        fresh = np.setdiff1d(user * items + item, cells)
        cells = np.append(cells, rng.permutation(fresh)[: count - len(cells)])
    user, item = np.divmod(np.sort(cells), items)
    spreads = np.sqrt(strengths)
    U = rng.standard_normal((users, 1 + len(spreads))) * [0.42, *spreads]
    V = rng.standard_normal((items, 1 + len(spreads))) * [0.42, *spreads]
    V[:, 0] += 0.2 * (np.log(popularity) - np.log(popularity)[item].mean())
    return Planted(user, item, whole_stars(MEAN + departure(U[user], V[item]), noise, rng), U, V)
