"""Exact solvers for penalised regression. They avoid ΦᵀΦ wherever it would lose many accurate digits."""

import numpy as np

from algorithms.core.arrays import Array, rows_for
from algorithms.core.interruption import checkpoint


def least_squares(
    features: Array, targets: Array, l2: float, l1: float, offset: bool, shares: Array
) -> Array:
    """Minimise Σ share_i ‖θ·φ_i + θ₀ − y_i‖² + l2 ‖θ‖² + l1 ‖θ‖₁.

    features: (n, p). targets: (n, m). shares: (n,). Returns θ with θ₀ as its last row: (p + 1, m).
    """
    (n, p), m = features.shape, targets.shape[1]
    size = max(p, rows_for(p + m))
    parts = [slice(first, first + size) for first in range(0, n, size)]

    def both(rows: slice, origin: Array) -> Array:
        checkpoint()
        table = np.empty((len(shares[rows]), p + m), order="F")  # the quicker order for few columns
        table[:, :p], table[:, p:] = features[rows], targets[rows]
        table -= origin
        return table

    # The best θ₀ puts the fit through the mean, so centring takes it out of the problem.
    mean = np.zeros(p + m)
    if offset:
        anchor = np.append(features[0], targets[0])  # which makes the mean of a constant column exact
        mean = anchor + sum(shares[rows] @ both(rows, anchor) for rows in parts) / shares.sum()
    # The ridge penalty is p more rows that ask each weight to be zero.
    triangle = np.sqrt(l2) * np.eye(p, p + m)
    for rows in parts:
        weighted = both(rows, mean)
        weighted *= np.sqrt(shares[rows, None])
        triangle = np.linalg.qr(np.vstack([fewer_rows(weighted, p), triangle]), mode="r")
    R, rotated = triangle[:p, :p], triangle[:p, p:]
    if l1:
        theta = np.column_stack([lasso(R, column, np.full(p, l1)) for column in rotated.T])
    else:
        theta = _solve(R, rotated)
    return np.vstack([theta, mean[p:] - mean[:p] @ theta])


def fewer_rows(A: Array, p: int) -> Array:
    """p rows whose first p columns have the same dot products with every column as A's do, or else A.

    They come from AᵀA, which is many times quicker than a QR factorisation. That is done only where the
    columns are so far from dependent that at least twelve digits stay accurate.
    """
    if len(A) < max(1_000, 4 * p):
        return A
    products = dot_products(A)[:p]
    sizes = np.sqrt(products.diagonal())
    if not (sizes.min() > 1e-140 and np.isfinite(products).all()):
        return A
    products = products / sizes[:, None]
    spreads, axes = np.linalg.eigh(products[:, :p] / sizes)
    return (axes / np.sqrt(spreads)).T @ products if spreads[0] > 1e-3 * spreads[-1] else A


def dot_products(A: Array, weights: Array | None = None) -> Array:
    """Σ weight_i a_i a_iᵀ over the rows of A. weights: (n, 1), none of them negative."""
    if A.shape[1] > 4 or len(A) < 2_000:
        A = A if weights is None else A * np.sqrt(weights)
        return np.asarray(A.T @ A)  # which computes only half of the entries
    products = np.empty((A.shape[1],) * 2)  # for a few long columns, one entry at a time is quicker
    for j, column in enumerate(A.T):
        products[j, j:] = products[j:, j] = (column if weights is None else column * weights[:, 0]) @ A[:, j:]
    return products


def _solve(R: Array, rotated: Array) -> Array:
    """Solve Rθ = rotated. If there are many solutions, take the shortest after scaling the columns."""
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
    # A tiny ridge penalty makes every subproblem's minimum unique.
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
    """Minimise the mean of |y − θ·φ − θ₀| plus the penalties, by an interior-point method.

    Write each residual as above − below, both positive, and let u in (−1, 1) be the loss's slope there.
    At the minimum above · (1 − u) = below · (1 + u) = 0. Newton's method for making those products a
    shrinking μ is one weighted least squares problem per round.
    """
    n, y = len(features), targets[:, 0]

    def solve(goals: Array, shares: Array) -> tuple[float, Array, Array]:
        matrix = least_squares(features, goals[:, None], l2, l1, offset, shares)
        theta = matrix[:-1, 0]
        fitted = features @ theta + matrix[-1, 0]
        return np.abs(y - fitted).mean() + l2 * theta @ theta + l1 * np.abs(theta).sum(), matrix, fitted

    least, best, fitted = solve(y, np.full(n, 1 / n))
    above, below, u = np.maximum(y - fitted, 0) + least, np.maximum(fitted - y, 0) + least, np.zeros(n)
    for _ in range(100):
        gap = np.mean(above * (1 - u) + below * (1 + u))
        if not gap > 1e-11 * least + 1e-15 * np.abs(y).max():
            break
        mu, softness = 0.1 * gap, above / (1 - u) + below / (1 + u)
        aim = y - mu / (1 - u) + mu / (1 + u)
        loss, matrix, fitted = solve(aim + softness * u, 1 / (2 * n * softness))
        if loss < least:
            least, best = loss, matrix
        du = (aim - fitted) / softness
        d_above, d_below = (mu + above * du) / (1 - u) - above, (mu - below * du) / (1 + u) - below
        # Go most of the way to where the first of the four factors would reach zero.
        fastest = np.max([-d_above / above, -d_below / below, du / (1 - u), -du / (1 + u)])
        step = 0.95 / max(fastest, 0.95)
        above, below, u = above + step * d_above, below + step * d_below, u + step * du
    return best
