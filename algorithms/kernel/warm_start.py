"""Starting the support vector machine from its solution on slightly different data."""

from collections.abc import Callable

import numpy as np

from algorithms.core.arrays import ALL, Array, copy_numbers
from algorithms.core.data import Data, Scaler
from algorithms.core.interruption import checkpoint
from algorithms.kernel.model import KernelModel
from algorithms.kernel.smo import Machine

MOST_FREE = 150  # points; with more, a Newton step costs more than the pairs that it saves
MOST_NEWTON_STEPS = 60


def machines_near(earlier: KernelModel, blank: KernelModel, column: Callable[[int], Array]) -> list[Machine]:
    """The machines of `blank`, moved to the earlier model's β wherever that is better than 0."""
    data, C = blank.data, blank.C
    old_rows, new_rows = shared_rows(earlier.data, data)
    betas = np.zeros((len(blank.machines), data.n))
    for beta, old, new in zip(betas, earlier.machines, blank.machines, strict=True):
        alpha = np.abs(old.beta[old_rows])
        alpha = np.where(alpha == earlier.C, C, np.minimum(alpha, C))  # what was at the bound stays there
        beta[new_rows] = np.where(old.signs[old_rows] == new.signs[new_rows], alpha * new.signs[new_rows], 0)
        _balance(beta)
    support = np.flatnonzero(betas.any(axis=0))
    sums = blank.kernel.sum_or_nan(data.X, data.X[support], betas.T[support])
    machines = []
    for zero, beta, own in zip(blank.machines, betas, sums.T, strict=True):
        moved = zero.at(beta, zero.signs - own, C)
        machines.append(by_newton(moved, column, C) if moved.dual < 0 else zero)
    return machines


def by_newton(machine: Machine, column: Callable[[int], Array], C: float) -> Machine:
    """Move all free β at once, so that their points lie on the margin. Pairs do that only slowly.

    A point stops being free when its β reaches a bound. After a full step, the point that most violates the
    optimality conditions becomes free. This is called an active-set method.
    """
    beta, residuals = machine.beta.copy(), machine.residuals()
    high, low = np.maximum(0, C * machine.signs), np.minimum(0, C * machine.signs)
    free = np.flatnonzero((low < beta) & (beta < high)).tolist() or [int(machine.rising.argmax())]
    for _ in range(MOST_NEWTON_STEPS):
        if not 0 < len(free) <= MOST_FREE:
            break
        checkpoint()
        rows, columns = np.array(free), np.array([column(row) for row in free])
        K, own = columns.take(rows, axis=1), beta[rows]
        K.flat[:: len(K) + 1] += 1e-10 * K.trace() + 1e-100  # K may have no inverse
        to_zero, to_one = np.linalg.solve(K, np.array([residuals[rows], np.ones(len(K))]).T).T
        offset = to_zero.sum() / to_one.sum()  # the θ₀ with which Σ β stays 0
        change = to_zero - offset * to_one
        change -= change.sum() / len(K)
        bounds = np.where(change > 0, high[rows], low[rows])
        shares = np.where(change == 0, np.inf, (bounds - own) / change)
        share = min(shares.min(), 1.0)
        is_stopped = shares <= share * (1 + 1e-12)
        beta[rows] = np.where(is_stopped, bounds, own + share * change)
        residuals -= (beta[rows] - own) @ columns
        if is_stopped.any():
            free = rows[~is_stopped].tolist()
            continue
        gaps = residuals - offset
        violations = np.abs(gaps) * np.where(gaps > 0, beta < high, beta > low)
        violations[rows] = 0
        if not violations.max() > 1e-6:
            break
        free.append(int(violations.argmax()))
    moved = machine.at(beta, residuals, C)
    return moved if moved.dual < machine.dual else machine


def shared_rows(old: Data, new: Data) -> tuple[Array, Array]:
    """The rows in which each has the points that are in both. A wrong match only costs time."""
    if np.array_equal(old.y, new.y):  # points have only moved
        return np.arange(old.n), np.arange(new.n)
    scaler = Scaler.fitted(old.places(ALL))
    mixture = np.random.default_rng(0).random(old.d + 2)

    def keys(data: Data) -> Array:
        rows = np.column_stack([scaler.apply(data.places(ALL)), data.y])
        # Rounding hides the small differences that standardising leaves.
        return np.asarray(np.column_stack([rows, copy_numbers(rows)]) @ mixture).round(9)

    return np.intersect1d(keys(old), keys(new), return_indices=True)[1:]


def _balance(beta: Array) -> None:
    """Make Σ β = 0 in place, by lowering some α. The smallest go first, so that those at C stay there."""
    excess = beta.sum()
    rows = np.flatnonzero(beta * np.sign(excess) > 0)
    rows = rows[np.abs(beta[rows]).argsort(kind="stable")]
    alpha, crumb = np.abs(beta[rows]), 1e-12 * np.abs(beta).max()
    left = alpha.cumsum() - abs(excess)  # of each α, once those before it have gone
    beta[rows] = np.sign(excess) * np.where(left < crumb, 0, np.where(left > alpha - crumb, alpha, left))
