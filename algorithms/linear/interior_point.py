"""An interior-point method for the hinge loss."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.linear.newton_system import Coordinates, NewtonSystem

LARGEST_SURPLUS = 1e4
FEW_POINTS = 300


def interior_point(X: Array, y: Array, coordinates: Coordinates) -> Iterator["Round"]:
    """Minimise the mean of max(0, 1 − y θ·x) plus the penalties, by Mehrotra's predictor and corrector.

    Each point has a loss ξ and a surplus s, with y θ·x = 1 − ξ + s, and a dual weight α. At the minimum α s =
    (1 − α) ξ = 0. Each round is a Newton step towards making both products a small μ, and keeps all four
    factors positive.

    X: (n, d + 1), ending in 1s. y: (n, 1), ±1. theta: (d + 1, 1).
    """
    surplus = _first_surplus(coordinates)
    theta, gap = np.zeros((X.shape[1], 1)), surplus + 0.5
    alpha, rest, s, xi = (np.full(y.shape, at) for at in (0.5, 0.5, surplus, surplus + 1))
    residuals, against = y, -y
    while True:  # `rest` is 1 − α, with digits of its own
        curvature = 1.0 / (s / alpha + xi / rest)
        # A very small damping term, because without an L2 penalty the minimum may not be unique.
        damping = np.full(len(coordinates.lengths), 1e-15 * curvature.sum() / len(y))
        system = NewtonSystem(coordinates, curvature, damping)
        solve = partial(_newton_step, system, X, theta, against * alpha, y * curvature)

        # The predictor aims at μ = 0. It multiplies α by 1 + a, s by −a, 1 − α by 1 − b, and ξ by b.
        _, d_alpha = solve(residuals)
        a, b = d_alpha / alpha, d_alpha / rest
        eta = 1 / max(1, -a.min(), 1 + a.max(), b.max(), 1 - b.min())
        miss_s, miss_xi = s * a * (1.0 + a), xi * b * (b - 1.0)
        reached = (1 - eta) * gap - eta**2 * (np.vdot(alpha, miss_s) + np.vdot(rest, miss_xi)) / len(y)

        # How far it gets decides the corrector's μ. The corrector also adds what the predictor missed.
        mu = gap / 2 * (reached / gap) ** 3
        aim_s, aim_xi = mu / alpha + miss_s, mu / rest + miss_xi
        jump, d_alpha = solve(residuals + y * (aim_s - aim_xi))
        a, b = d_alpha / alpha, d_alpha / rest
        d_s, d_xi = aim_s - s * (1.0 + a), aim_xi + xi * (b - 1.0)
        eta = 0.99 / max(1, -a.min(), b.max(), -(d_s / s).min(), -(d_xi / xi).min())  # no factor reaches 0

        for change in (d_alpha, d_s, d_xi):
            change *= eta
        alpha += d_alpha
        rest -= d_alpha
        s += d_s
        xi += d_xi
        gap = float(np.vdot(alpha, s) + np.vdot(rest, xi)) / len(y)
        target, theta = theta + jump, theta + eta * jump
        residuals = y - X.dot(theta)
        yield Round(theta, y * residuals, target, gap)


class Round(NamedTuple):
    theta: Array
    shortfalls: Array  # 1 − y θ·x
    target: Array  # θ after a full step. Only this has weights of exactly 0 under an L1 penalty
    gap: float  # about how far the objective is above its minimum


def _first_surplus(coordinates: Coordinates) -> float:
    """It is quickest to start near the size of the final margins, which a weaker L2 penalty lets grow.

    A few points take no time anyway, so they start far away, and the approach is slow enough to watch.
    """
    if len(coordinates.X) <= FEW_POINTS:
        return LARGEST_SURPLUS
    return min(1 + 0.01 / float(coordinates.l2[:-1].min() + 1e-300) ** 0.5, LARGEST_SURPLUS)


def _newton_step(
    system: NewtonSystem, X: Array, theta: Array, slopes: Array, y_curvature: Array, residuals: Array
) -> tuple[Array, Array]:
    """The changes of θ and α, given how far each score θ·x is below its aim. slopes: −y α."""
    jump = system.jump(theta, system.coordinates.gradient(theta, slopes - residuals * system.curvature))
    d_alpha = X.dot(jump)
    np.subtract(residuals, d_alpha, out=d_alpha)
    d_alpha *= y_curvature
    return jump, d_alpha
