"""Damped Newton's method for the log loss: it starts like gradient descent, and ends at the minimum."""

import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import runs_user_code
from algorithms.core.interruption import checkpoint
from algorithms.linear.model import LinearObjective
from algorithms.linear.newton import line_search
from algorithms.linear.newton_system import MAX_DENSE, Coordinates, NewtonSystem

DAMPING = (2.0, 1.0, 0.5, 0.2, 0.08, 0.03, 0.01, 0.002)  # μ in the first steps; after them it is 0


def damped_newton(
    theta: Array, J: Callable[[Array], float], newton_jump: Callable[[Array, float], Array], done: int
) -> Iterator[tuple[float, float, float, Array]]:
    """Take the step −(H + μD)⁻¹g, and halve it until the objective J falls.

    With a large μ that is a short step down the gradient, and with μ = 0 it is Newton's step. D makes the
    step the same in any units of the features. theta: (weights,). `done` steps have been taken already.
    """
    loss = J(theta)
    for t in count(done):
        mu = DAMPING[t] if t < len(DAMPING) else 0.0
        jump = newton_jump(theta, mu)
        eta, loss = line_search(J, theta, jump, loss)
        theta = theta + eta * jump
        yield mu, eta, loss, theta


class Fit(NamedTuple):
    """The objective at some θ, with each point's scores and the loss's derivatives by them: (n, m)."""

    value: float
    scores: Array
    slopes: Array
    curvature: Array  # as `NewtonSystem` takes it


def log_loss_fit(objective: LinearObjective, theta: Array) -> Fit:
    """The log loss and its derivatives, which all come from one exponential of each score."""
    checkpoint()
    scores, y = (theta.reshape(objective.shape).T @ objective.design.T).T, objective.targets
    if scores.shape[1] == 1:
        against = -y
        errors = against * scores
        capped = np.minimum(errors, 40.0) if errors.max() > 40 else errors  # beyond it, the loss is straight
        odds = np.exp(capped)
        sums = 1.0 + odds
        if (loss := _sum_of_logs(sums)) < 1e-3 * len(y):
            loss = np.log1p(odds).sum()  # adding 1 would round a tiny loss away
        if capped is not errors:
            loss += (errors - capped).sum()
        wrong = odds / sums
        slopes, curvature = against * wrong, wrong / sums
    else:
        shifted = scores - scores.max(axis=1, keepdims=True)
        odds = np.exp(shifted)
        sums = odds.sum(axis=1, keepdims=True)
        loss, curvature = _sum_of_logs(sums) - np.vdot(y.T, shifted.T), odds / sums
        slopes = curvature - y
    return Fit(float(loss) / len(y) + objective.penalty.value(theta), scores, slopes, curvature)


def log_loss_jump(
    objective: LinearObjective, coordinates: Coordinates, fit: Fit, theta: Array, mu: float
) -> Array:
    """−(H + μD)⁻¹g for the log loss."""
    matrix = theta.reshape(objective.shape)
    if runs_user_code():
        g = coordinates.converted(
            matrix, objective.rule_gradient(objective.design, objective.targets, matrix)[1]
        )
    else:
        g = coordinates.gradient(matrix, fit.slopes)

    def jump_with(extra_damping: float) -> Array:
        system = NewtonSystem(coordinates, fit.curvature, mu * coordinates.lengths + extra_damping)
        jump = system.jump(matrix, g)
        if g.shape[1] > 1 and not objective.penalty.l1:  # shifting all scores together changes nothing
            jump -= jump.mean(axis=1, keepdims=True)
        return jump

    # Where the loss is flat, H is nearly singular. More damping then keeps the scores' change within bounds.
    longest = 100 * (1 + _root_mean_square(fit.scores))
    if g.size <= MAX_DENSE:
        jump = jump_with(1e-14)
        at_most = coordinates.largest.dot(abs(jump)).max()  # which is quicker to find than the change itself
        if at_most <= longest or _root_mean_square(jump.T @ objective.design.T) <= longest:
            return jump.ravel()
    return jump_with(coordinates.steepness(matrix, g) / longest + 1e-14).ravel()


def _sum_of_logs(values: Array) -> float:
    """Logarithms are slow, so take one for the product of every 16 values."""
    return float(np.log(np.multiply.reduceat(values.ravel(), np.arange(0, len(values), 16))).sum())


def _root_mean_square(values: Array) -> float:
    flat = values.ravel("K")
    return math.sqrt(flat @ flat / len(flat))
