"""Minimising a linear model's objective under a typed loss, for which there is no special solver."""

from collections.abc import Callable, Iterator

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.core.step import Outcome
from algorithms.descent.objective import Penalty
from algorithms.descent.typed_losses import TypedLoss
from algorithms.formulas.parsing import quoted
from algorithms.linear.model import LinearObjective

Function = Callable[[Array], tuple[float, Array]]  # a point → the value and the gradient there
MAX_STEPS = 5_000  # a loss with corners needs many
AT_REST = Outcome("converged", "No small step lowers the loss.")  # the minimum may be a local one
OUT_OF_STEPS = Outcome("stopped", f"The loss was still falling after {MAX_STEPS:,} steps of BFGS.")
LONGEST_STEP, MOST_HALVINGS = 1e60, 120


def bfgs(J: Function, theta: Array) -> Iterator[tuple[Array, float, Array]]:
    """Newton's method, with an estimate H of the inverse Hessian that is learned from the gradients.

    Yields θ, J and the gradient after each step. It ends when no step lowers J any further.
    """
    H, (value, g) = np.eye(len(theta)), J(theta)
    while (found := line_search(J, theta, value, g, -H @ g)) is not None:
        s, value, new_g = found
        y = new_g - g
        if s @ y > 0:  # correct H, so that H y = s
            u, Hy = s / (s @ y), H @ y
            H += np.outer(u, s + (y @ Hy) * u - Hy) - np.outer(Hy, u)
        theta, g = theta + s, new_g
        yield theta, value, g


def line_search(
    J: Function, theta: Array, value: float, g: Array, direction: Array
) -> tuple[Array, float, Array] | None:
    """A step that lowers J enough, and goes far enough for the slope to flatten. This suits corners too."""
    slope, best = g @ direction, None
    low, high, t, halvings = 0.0, np.inf, 1.0, 0
    while slope < 0 and halvings < MOST_HALVINGS and t > low and -t * slope > 1e-15 * abs(value):
        new_value, new_g = J(theta + t * direction)
        if t > LONGEST_STEP or new_value == -np.inf:
            raise OverflowError
        if new_value < value + 1e-4 * t * slope and np.isfinite(new_g).all():
            low, best = t, (t * direction, new_value, new_g)
            if new_g @ direction >= 0.5 * slope:
                break
        else:
            high = t
        t, halvings = (2 * t, halvings) if high == np.inf else ((low + high) / 2, halvings + 1)
    return best


def minimise_typed(objective: LinearObjective, y: Array, start: Array) -> Iterator[tuple[Array, float]]:
    """Solve for one column of targets. Yields θ, (p + 1, 1), and the gradient's length after each step."""
    X, loss = objective.design, objective.loss
    assert isinstance(loss, TypedLoss)
    penalty = Penalty(np.append(np.ones(X.shape[1] - 1), 0), objective.penalty.l2, objective.penalty.l1)
    basis = _whitening(X, penalty)

    def J(u: Array) -> tuple[float, Array]:
        checkpoint()
        theta = start[:, 0] + basis @ u
        value, gradient = loss.mean_gradient(X, y, theta[:, None])
        return value + penalty.value(theta), penalty.add_gradient(gradient[:, 0], theta) @ basis

    # The start is often at a corner, such as that of the L1 penalty, where the gradient may point uphill.
    first_value = J(np.zeros(basis.shape[1]))[0]
    beside_start = 1e-9 * np.abs(y).mean() * np.random.default_rng(0).normal(size=basis.shape[1])
    try:
        for u, value, gradient in bfgs(J, beside_start):
            if value < first_value:
                yield start + (basis @ u)[:, None], float(np.linalg.norm(gradient))
    except OverflowError:
        raise ValueError(f"The loss {quoted(str(loss.formula))} has no minimum: it falls for ever.") from None


def _whitening(X: Array, penalty: Penalty) -> Array:
    """Directions for θ in which the features are uncorrelated and equally large, whatever their units."""
    rows = np.vstack(
        [np.linalg.qr(X, mode="r") / np.sqrt(len(X)), np.diag(np.sqrt(penalty.l2) * penalty.mask)]
    )
    sizes = np.linalg.norm(rows, axis=0)
    scales = np.divide(1, sizes, out=np.zeros_like(sizes), where=sizes > 0)
    _, spreads, directions = np.linalg.svd(rows * scales, full_matrices=False)
    kept = spreads > 1e-13 * spreads[0]
    return np.asarray(scales[:, None] * directions[kept].T / spreads[kept])
