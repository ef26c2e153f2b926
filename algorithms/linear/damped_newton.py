"""Damped Newton's method for the log loss: it starts like gradient descent, and ends at the minimum."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import runs_user_code
from algorithms.linear.model import LinearObjective
from algorithms.linear.newton import line_search, probabilities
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


def log_loss_jump(objective: LinearObjective, coordinates: Coordinates, theta: Array, mu: float) -> Array:
    """−(H + μD)⁻¹g for the log loss."""
    matrix = theta.reshape(objective.shape)
    scores = objective.design @ matrix
    p = probabilities(scores)
    if runs_user_code():
        g = coordinates.converted(
            matrix, objective.rule_gradient(objective.design, objective.targets, matrix)[1]
        )
    else:
        g = coordinates.gradient(matrix, p - (objective.targets > 0))
    curvature = p * (1 - p) if p.shape[1] == 1 else p

    def jump_with(extra_damping: float) -> Array:
        jump = NewtonSystem(coordinates, curvature, mu * coordinates.lengths + extra_damping).jump(matrix, g)
        if p.shape[1] > 1 and not objective.penalty.l1:  # shifting all scores together changes nothing
            jump -= jump.mean(axis=1, keepdims=True)
        return jump

    # Where the loss is flat, H is nearly singular. More damping then keeps the scores' change within bounds.
    longest = 100 * (1 + _root_mean_square(scores))
    if g.size <= MAX_DENSE:
        jump = jump_with(1e-14)
        if _root_mean_square(objective.design @ jump) <= longest:
            return jump.ravel()
    return jump_with(coordinates.steepness(matrix, g) / longest + 1e-14).ravel()


def _root_mean_square(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))
