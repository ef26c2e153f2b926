"""Order users and items by taste, and rotate planted factors to match learned ones."""

from typing import TypeGuard

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.learner import last
from algorithms.recommenders.als import AlternatingLeastSquares
from algorithms.recommenders.data import Ratings
from algorithms.recommenders.factors import Factors
from algorithms.recommenders.model import Recommender


def taste_order(model: Factors) -> tuple[Array, Array]:
    """Users and items in an order that groups similar tastes, so that the matrix shows blocks.

    Both are sorted by their angle in the plane of the two strongest directions of u·v. Users and items
    without ratings come last.
    """
    U, V = model.U[:, 1:], model.V[:, 1:]
    V = V - V.mean(axis=0)  # what all items share does not separate tastes
    # The singular vectors of U Vᵀ, without forming it.
    (left, upper_u), (right, upper_v) = np.linalg.qr(U), np.linalg.qr(V)
    turn_u, strengths, turn_v = np.linalg.svd(upper_u @ upper_v.T, full_matrices=False)
    users, items = (left @ turn_u)[:, :2], (right @ turn_v.T)[:, :2]
    # A direction's sign is arbitrary. Fixing it keeps the order from flickering between steps.
    signs = np.where((items**3).sum(axis=0) < 0, -1, 1)
    users, items = users * signs, items * signs
    if len(strengths) < 2 or strengths[1] <= 0.05 * strengths[0]:
        keys = -users[:, 0], -items[:, 0]
    else:
        angles = np.arctan2(users[:, 1], users[:, 0]), np.arctan2(items[:, 1], items[:, 0])
        around = np.sort(angles[0])
        gaps = np.diff(around, append=around[0] + 2 * np.pi)
        cut = around[gaps.argmax()] + gaps.max() / 2  # cut the circle where it splits no group of users
        keys = (angles[0] - cut) % (2 * np.pi), (angles[1] - cut) % (2 * np.pi)
    counts = model.ratings.counts
    return np.lexsort((keys[0], counts("user") == 0)), np.lexsort((keys[1], counts("item") == 0))


def has_tastes(model: Recommender | None) -> TypeGuard[Factors]:
    return isinstance(model, Factors) and bool(model.U[:, 1:].any())


def two_factors(ratings: Ratings) -> Factors:
    """Tastes to sort by, for a model that has no factors of its own."""
    steps = AlternatingLeastSquares(l2=1.0, scale=None, sweeps=8).run(ratings)
    model: Factors = last(steps).model
    return model


def turned_to(planted: Array, learned: Array) -> Array:
    """The rotation or reflection, (p, k), that lays the rows of `planted` (m, p) closest to `learned` (m, k).

    Rotating every u and v in the same way changes no u·v, so the planted factors can only be recovered up to
    a rotation.
    """
    left, _, right = np.linalg.svd(planted.T @ learned, full_matrices=False)
    return np.asarray(left @ right)
