"""Newton's method for the log loss, as textbooks give it."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import TypeVar

import numpy as np

from algorithms.core.arrays import Array, softmax
from algorithms.core.interruption import checkpoint
from algorithms.linear.solvers import dot_products, lasso

T = TypeVar("T")


def newton(
    theta: Array,
    J: Callable[[Array], float],
    derivatives: Callable[[Array], tuple[Array, Array]],
    l1: Array,
) -> Iterator[tuple[Array, Array, float, Array]]:
    """Step to the minimum of the quadratic approximation of J at θ. Halve the step until J falls.

    theta, g: (weights,). H: (weights, weights). Without an L1 penalty the jump is −H⁻¹g.
    """
    while True:
        loss, (g, H) = J(theta), derivatives(theta)
        jump = quadratic_minimum(H, g, theta, l1) - theta
        eta, _ = line_search(J, theta, jump, loss)
        theta = theta + eta * jump
        yield g, H, eta, theta


def line_search(J: Callable[[Array], float], theta: Array, jump: Array, loss: float) -> tuple[float, float]:
    """The first η of 1, ½, ¼, … for which J(θ + η jump) is no higher than `loss`, and that value of J."""
    for halvings in range(40):
        eta = 0.5**halvings
        if (value := J(theta + eta * jump)) <= loss:
            return eta, value
    return 0.0, loss


def remembered(function: Callable[[Array], T]) -> Callable[[Array], T]:
    """Keep the latest result, because each step begins at the θ where the last line search ended."""
    cached = lru_cache(maxsize=1)(lambda stored: function(np.frombuffer(stored)))
    return lambda theta: cached(theta.tobytes())


def probabilities(scores: Array) -> Array:
    """The probability of each score's class, (n, m) → (n, m). Two classes have a single score."""
    return np.exp(-np.logaddexp(0, -scores)) if scores.shape[1] == 1 else softmax(scores)


def log_loss_hessian(X: Array, p: Array) -> Array:
    """For classes j and k, the Hessian's block is the mean of p_j (δ_jk − p_k) x xᵀ.

    X: (n, terms). p: (n, m), the predicted probabilities. Returns (terms · m, terms · m).
    """
    terms, m = X.shape[1], p.shape[1]
    if m == 1:
        return dot_products(X, p * (1 - p)) / len(X)
    blocks = np.zeros((terms, m, terms, m))
    for j, k in combinations(range(m), 2):
        checkpoint()
        block = dot_products(X, (p[:, j] * p[:, k])[:, None])
        blocks[:, j, :, k] = blocks[:, k, :, j] = -block
        blocks[:, j, :, j] += block  # 1 − p_j is the sum of the other p_k
        blocks[:, k, :, k] += block
    return blocks.reshape(terms * m, terms * m) / len(X)


def quadratic_minimum(hessian: Array, gradient: Array, theta: Array, l1: Array) -> Array:
    """The t that minimises g·(t − θ) + ½ (t − θ)ᵀ H (t − θ) + Σ l1 |t|."""
    size = np.sqrt(np.maximum(np.diag(hessian), 1e-300))  # so that the features' units do not matter
    curvatures, axes = np.linalg.eigh(hessian / np.outer(size, size))
    curved = curvatures > 1e-13
    slopes = np.where(curved, axes.T @ (gradient / size), 0.0)
    curvatures = np.maximum(curvatures, 1e-13)
    # A weight with no curvature stays as it is. Dividing by its size would blow up the rounding errors.
    target = theta - np.where(np.diag(hessian) > 0, axes @ (slopes / curvatures) / size, 0.0)
    if not l1.any():
        return np.asarray(target)
    root = (axes * np.sqrt(curvatures / 2)).T * size
    return lasso(root, root @ target, l1)
