"""Exact solutions of penalised regression. None of them forms ΦᵀΦ, which would halve the digits kept."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint

ROWS_AT_ONCE = 8192


def least_squares(
    features: Array, targets: Array, l2: float, l1: float, offset: bool, shares: Array
) -> Array:
    """Minimise Σ share_i ‖θ·φ_i + θ₀ − y_i‖² + l2 ‖θ‖² + l1 ‖θ‖₁.

    features: (n, p). targets: (n, m). shares: (n,). Returns θ over θ₀: (p + 1, m).
    """
    p = features.shape[1]
    both = np.hstack([features, targets])
    # The best θ₀ puts the fit through the mean, so centring takes it out of the problem.
    mean = both[0] + shares @ (both - both[0]) / shares.sum() if offset else np.zeros(both.shape[1])
    # The ridge penalty is p more rows that ask each weight to be zero.
    triangle = np.sqrt(l2) * np.eye(p, both.shape[1])
    for first in range(0, len(both), ROWS_AT_ONCE):
        checkpoint()
        rows = slice(first, first + ROWS_AT_ONCE)
        triangle = np.linalg.qr(
            np.vstack([(both[rows] - mean) * np.sqrt(shares[rows, None]), triangle]), mode="r"
        )
    R, rotated = triangle[:p, :p], triangle[:p, p:]
    if l1:
        theta = np.column_stack([lasso(R, column, np.full(p, l1)) for column in rotated.T])
    else:
        theta = _solve(R, rotated)
    return np.vstack([theta, mean[p:] - mean[:p] @ theta])


def _solve(R: Array, rotated: Array) -> Array:
    """Solve Rθ = rotated. Of many solutions, take the shortest once the columns have equal size."""
    size = np.linalg.norm(R, axis=0)
    size = np.where(size > 0, size, 1.0)
    return np.asarray(np.linalg.lstsq(R / size, rotated, rcond=1e-14)[0] / size[:, None])


def lasso(R: Array, target: Array, l1: Array) -> Array:
    """Minimise ‖Rθ − target‖² + Σ l1_j |θ_j| by keeping a set of active weights with fixed signs.

    With the signs fixed the problem is quadratic. Walk towards its minimum, and drop any weight that
    reaches zero on the way; at the minimum, activate the weight whose slope most exceeds its penalty.
    """
    size = np.linalg.norm(R, axis=0)
    size = np.where(size > 0, size, 1.0)
    p = len(size)
    # A trace of ridge makes every subproblem's minimum unique.
    R, target, l1 = np.vstack([R / size, 1e-8 * np.eye(p)]), np.append(target, np.zeros(p)), l1 / size
    theta, signs, active = np.zeros(p), np.zeros(p), l1 == 0
    for _ in range(100 * p):
        checkpoint()
        goal = np.zeros(p)
        if active.any():
            Q, T = np.linalg.qr(R[:, active])
            goal[active] = np.linalg.solve(T, Q.T @ target - np.linalg.solve(T.T, (l1 * signs)[active] / 2))
        crossing = np.flatnonzero(goal * signs < 0)
        if len(crossing):
            shares = theta[crossing] / (theta[crossing] - goal[crossing])
            if shares.min() == 0:
                break  # only rounding can send a new weight the wrong way
            theta += shares.min() * (goal - theta)
            dropped = crossing[shares.argmin()]
            theta[dropped], signs[dropped], active[dropped] = 0, 0, False
            continue
        theta = goal
        slope = 2 * R.T @ (R @ theta - target)
        excess = np.where(active, -np.inf, np.abs(slope) - l1)
        if excess.max() <= 1e-13 * np.linalg.norm(target):
            break
        chosen = excess.argmax()
        signs[chosen], active[chosen] = -np.sign(slope[chosen]), True
    return np.asarray(theta / size)


def least_absolute(features: Array, targets: Array, l2: float, l1: float, offset: bool) -> Array:
    """Minimise the mean of |θ·φ + θ₀ − y| plus the penalties, by reweighted least squares.

    |r| ≤ r² / 2|r₀| + |r₀| / 2 with equality at the current residual r₀, so each solve lowers the loss.
    """
    n = len(features)
    shares, previous = np.full(n, 1 / n), np.inf
    floor = 1e-10 * max(
        float(np.abs(targets - np.median(targets)).max()), float(np.abs(targets).max()) * 1e-3, 1e-100
    )
    for _ in range(1000):
        matrix = least_squares(features, targets, l2, l1, offset, shares)
        theta = matrix[:-1]
        residuals = np.abs(features @ theta + matrix[-1] - targets)[:, 0]
        loss = residuals.mean() + l2 * (theta**2).sum() + l1 * np.abs(theta).sum()
        if previous - loss <= 1e-11 * loss:
            break
        shares, previous = 1 / (2 * n * np.maximum(residuals, floor)), loss
    return matrix
