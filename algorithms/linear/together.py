"""Logistic regression on each of many small data sets, by Newton's method on all of them at once.

It finds only a minimum that is unique and well defined, since any other result depends on the path taken.
The first axis of every array is the data set.
"""

from collections.abc import Iterable

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.linear.model import LinearModel, LinearObjective

MOST_NUMBERS = 10_000  # points × weights. On more, one fit at a time is as fast
MOST_WEIGHTS, MOST_STEPS = 60, 20
LEAST_CURVATURE = 1e-6  # in standardised features. A flatter loss may have no minimum, or many
TIE = 1e-5  # between scores as close as this, rounding could choose the class


def minimise_together(objectives: Iterable[LinearObjective]) -> list[LinearModel | None]:
    """The models at the minima, without an L1 penalty. None is for one that must be trained alone."""
    alike: dict[tuple[int, int], list[LinearObjective]] = {}
    small: list[LinearObjective | None] = []  # a large one is dropped at once, to bound the memory
    for objective in objectives:
        is_small = (
            weights := len(objective.initial)
        ) <= MOST_WEIGHTS and objective.n * weights <= MOST_NUMBERS
        small.append(objective if is_small else None)
        if is_small:
            alike.setdefault(objective.shape, []).append(objective)
    found: dict[LinearObjective, LinearModel] = {}
    for group in alike.values():
        if len(group) > 1:
            found |= _minima(group)
    return [None if objective is None else found.get(objective) for objective in small]


def _minima(objectives: list[LinearObjective]) -> dict[LinearObjective, LinearModel]:
    (terms, m), sizes = (
        objectives[0].shape,
        np.array([objective.n for objective in objectives])[:, None, None],
    )
    # A point is a column. A shorter data set is filled up with zeros, which add nothing to g or H.
    X, Y = (np.zeros((len(objectives), rows, sizes.max())) for rows in (terms, m))
    for at, objective in enumerate(objectives):
        X[at, :, : objective.n], Y[at, :, : objective.n] = objective.design.T, objective.targets.T > 0
    is_point, is_weight = X[:, -1:].copy(), (np.arange(terms) < terms - 1)[:, None]
    mean = X.sum(axis=2, keepdims=True) / sizes * is_weight
    X -= mean * is_point
    scale = np.sqrt((X * X).sum(axis=2, keepdims=True) / sizes)
    is_usable = ((scale > 1e-6 * abs(mean)) & (scale > 1e-100)).all(axis=(1, 2))  # each feature varies
    X /= scale
    decay = (objectives[0].penalty.l2 * is_weight / scale**2).mT

    theta, found = np.zeros((len(objectives), m, terms)), {}
    waiting = np.flatnonzero(is_usable)
    for _ in range(MOST_STEPS):
        checkpoint()
        scores = theta[waiting] @ X[waiting]
        g, H = _derivatives(X[waiting], Y[waiting], scores, sizes[waiting], theta[waiting], decay[waiting])
        try:
            jump = np.linalg.solve(H, g)[..., 0]
        except np.linalg.LinAlgError:
            break
        theta[waiting] -= jump.reshape(-1, m, terms)
        lengths = abs(jump).max(axis=1)
        ends = lengths < 1e-7
        is_curved = np.linalg.eigvalsh(H[ends])[:, 0] > LEAST_CURVATURE
        leads = (
            abs(scores[ends, 0]) if m == 1 else np.diff(np.sort(scores[ends], axis=1)[:, -2:], axis=1)[:, 0]
        )
        has_tie = ((leads < TIE) & (is_point[waiting[ends], 0] > 0)).any(axis=1)
        for at in waiting[ends][is_curved & ~has_tie].tolist():
            matrix = theta[at].T / scale[at]
            matrix[-1] -= mean[at, :, 0] @ matrix
            found[objectives[at]] = objectives[at].model(matrix.ravel())
        if not len(waiting := waiting[~ends & (lengths < 1e3)]):
            break
    return found


def _derivatives(
    X: Array, Y: Array, scores: Array, n: Array, theta: Array, decay: Array
) -> tuple[Array, Array]:
    """g, (sets, weights, 1), and H, (sets, weights, weights), of the mean loss and the L2 penalty."""
    sets, m, terms = theta.shape
    if m == 1:
        p = 1 / (1 + np.exp(-scores))
    else:
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        p = odds / odds.sum(axis=1, keepdims=True)
    g = (p - Y) @ X.mT / n + decay * theta
    weighted = (p[:, :, None] * X[:, None]).reshape(sets, m * terms, X.shape[2])
    same_class = np.kron(np.eye(m), np.ones((terms, terms)))
    H = (np.tile(weighted @ X.mT, m) * same_class - weighted @ weighted.mT) / n
    H += (np.tile(decay, m) + 1e-12) * np.eye(m * terms)
    if m > 1:  # shifting all scores together changes nothing, so give that direction a curvature
        H += np.tile(np.eye(terms), (m, m))
    return g.reshape(sets, m * terms, 1), H
