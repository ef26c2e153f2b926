"""An interior-point method for the hinge loss."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.linear.newton_system import Coordinates, NewtonSystem

FIRST_SURPLUS = 1e4  # a start that is too small slows the method down far more than one that is too large


def interior_point(X: Array, y: Array, coordinates: Coordinates) -> Iterator["Round"]:
    """Minimise the mean of max(0, 1 − y θ·x) plus the penalties, by Mehrotra's predictor and corrector.

    Each point has a loss ξ and a surplus s, with y θ·x = 1 − ξ + s, and a dual weight α. At the minimum α s =
    (1 − α) ξ = 0. Each round is a Newton step towards making both products a small μ, and keeps all four
    factors positive.

    X: (n, d + 1), ending in 1s. y: (n, 1), ±1. theta: (d + 1, 1).
    """
    theta, ones = np.zeros((X.shape[1], 1)), np.ones_like(y, float)
    factors = np.array(
        [ones / 2, ones / 2, FIRST_SURPLUS * ones, (FIRST_SURPLUS + 1) * ones]
    )  # α, 1 − α, s and ξ
    while True:
        alpha, rest, s, xi = factors
        softness, gap = s / alpha + xi / rest, _gap(factors)
        system = NewtonSystem(coordinates, 1 / softness, _floor(softness, coordinates))
        # The predictor aims at μ = 0. How far it gets decides the μ at which the corrector aims.
        _, changes = _newton_step(system, X, y, theta, factors, 0.0, 0.0)
        mu = gap / 2 * (_gap(factors + _longest_step(factors, changes) * changes) / gap) ** 3
        aims = mu - changes[:2] * changes[2:]
        jump, changes = _newton_step(system, X, y, theta, factors, *aims)
        eta = 0.99 * _longest_step(factors, changes)
        target, theta, factors = theta + jump, theta + eta * jump, factors + eta * changes
        yield Round(theta, target, eta, _gap(factors))


class Round(NamedTuple):
    theta: Array
    target: Array  # θ after a full step. Only this has weights of exactly 0 under an L1 penalty
    eta: float
    gap: float  # about how far the objective is above its minimum


def _newton_step(
    system: NewtonSystem,
    X: Array,
    y: Array,
    theta: Array,
    factors: Array,
    aim_s: Array | float,
    aim_xi: Array | float,
) -> tuple[Array, Array]:
    """The changes of θ and of the four factors that would make α s and (1 − α) ξ equal to their aims."""
    alpha, rest, s, xi = factors
    shortfall = 1 + aim_s / alpha - aim_xi / rest - y * (X @ theta)
    g = system.coordinates.gradient(theta, -y * (alpha + shortfall * system.curvature))
    jump = system.jump(theta, g)
    d_alpha = (shortfall - y * (X @ jump)) * system.curvature
    d_s, d_xi = (aim_s - s * d_alpha) / alpha - s, (aim_xi + xi * d_alpha) / rest - xi
    return jump, np.array([d_alpha, -d_alpha, d_s, d_xi])


def _longest_step(factors: Array, changes: Array) -> float:
    """The largest share of these changes, up to 1, after which no factor is negative."""
    return 1 / max(float((-changes / factors).max()), 1.0)


def _gap(factors: Array) -> float:
    return float(2 * (factors[:2] * factors[2:]).mean())


def _floor(softness: Array, coordinates: Coordinates) -> Array:
    """A very small damping term, because without an L2 penalty the minimum may not be unique."""
    return np.full(len(coordinates.lengths), 1e-15 * np.mean(1 / softness))
