"""Solving Newton's equations for a linear model, accurately in any units and for any number of weights."""

from collections.abc import Callable

import numpy as np

from algorithms.core.arrays import Array, parts_of, rows_for
from algorithms.core.caching import cached_property
from algorithms.core.interruption import checkpoint
from algorithms.linear.model import LinearObjective
from algorithms.linear.newton import log_loss_hessian, quadratic_minimum
from algorithms.linear.solvers import dot_products, fewer_rows

MAX_DENSE = 1_001  # weights; a larger Hessian is never built, and only its products are computed
MAX_EXACT_LASSO = 150  # weights
MAX_INNER_STEPS = 500


class Coordinates:
    """The features, centred and scaled, and the penalties in those units.

    Where possible the features are also rotated so that they are uncorrelated. That drops combinations
    that never vary, such as the sum of one-hot columns.
    """

    def __init__(self, objective: LinearObjective) -> None:
        design, penalty = np.asfortranarray(objective.design), objective.penalty
        is_weight = np.arange(design.shape[1]) < design.shape[1] - 1  # the last column is the offset's
        self.mean = design.mean(axis=0) * is_weight
        self.largest = largest = np.maximum(np.maximum(design.max(axis=0), -design.min(axis=0)), 1e-300)
        self.X: Array = design - self.mean
        self.X /= largest  # the square of a large feature could overflow
        spread = np.sqrt(np.einsum("ij,ij->j", self.X, self.X) / len(design)) * is_weight
        varies = spread > 1e-13
        self.scale = np.where(varies, np.hypot(spread * largest, np.sqrt(penalty.l2)), 1.0)
        self._factors = (varies | ~is_weight) / self.scale
        self.X *= largest * self._factors
        self.l2 = (np.sqrt(penalty.l2) * is_weight / self.scale)[:, None] ** 2
        self.l1 = (penalty.l1 * is_weight / self.scale)[:, None]
        self._decay = self.l2 * self.scale[:, None]
        self.has_l1 = bool(self.l1.any())
        self.rotation: Array | None = None
        self.lengths = np.ones(len(is_weight))  # of each axis before the rotation, squared
        if not penalty.l1 and len(is_weight) <= MAX_DENSE:  # an L1 penalty is tied to the features' own axes
            checkpoint()
            triangle = np.linalg.qr(fewer_rows(self.X, len(is_weight)), mode="r")
            rows = np.vstack([triangle / np.sqrt(len(design)), np.diagflat(self.l2**0.5)])
            _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
            kept = sizes > 1e-11 * sizes[0]
            self.rotation = axes[kept].T / sizes[kept]
            unrotated, self.X, self.lengths = self.X, self.X[:, : kept.sum()], sizes[kept] ** -2.0
            for part in parts_of(len(design), max(500, rows_for(10 * len(kept)))):  # in place, to save memory
                self.X[part] = (self.rotation.T @ unrotated[part].T).T

    def gradient(self, theta: Array, slopes: Array) -> Array:
        """The gradient of the mean loss plus the L2 penalty. slopes: (n, m), ∂loss/∂score for each point."""
        return np.asarray(self.X.T.dot(slopes) / len(slopes) + self._rotated(self._decay * theta))

    def converted(self, theta: Array, gradient: Array) -> Array:
        """The same as `gradient`, given the mean loss's gradient by θ itself: (terms, m)."""
        centred = (gradient - np.outer(self.mean, gradient[-1])) * self._factors[:, None]
        return self._rotated(centred + self._decay * theta)

    def steepness(self, theta: Array, g: Array) -> float:
        """The length of the smallest subgradient, with the L1 penalty. It is 0 only at the minimum."""
        if self.has_l1:
            g = np.where(theta == 0, np.maximum(abs(g) - self.l1, 0), g + self.l1 * np.sign(theta))
        return float(np.linalg.norm(g))

    def scaled(self, theta: Array) -> Array:
        return np.asarray(theta * self.scale[:, None])

    def in_own_units(self, change: Array, theta: Array) -> Array:
        """A change in these coordinates, as a change of θ."""
        change = self._unrotated(change) / self.scale[:, None]
        if self.has_l1:  # so that rounding does not spoil a weight of exactly 0
            change = np.where(abs(theta + change) < 1e-12 * abs(theta), -theta, change)
        change[-1] -= self.mean.dot(change)
        return np.asarray(change)

    def times_ridge(self, v: Array) -> Array:
        """The L2 penalty's Hessian times v."""
        return self._rotated(self.l2 * self._unrotated(v))

    @cached_property
    def ridge(self) -> Array:
        return self.times_ridge(np.eye(len(self.lengths)))

    def damping_matrix(self) -> Array:
        """D, for which θᵀDθ is the squared length of θ in the centred and scaled features."""
        means = np.append(self.mean[:-1], 1.0)
        return np.asarray(np.diag(np.append(self.scale[:-1] ** 2, 0.0)) + np.outer(means, means))

    def _rotated(self, gradient: Array) -> Array:
        return gradient if self.rotation is None else self.rotation.T.dot(gradient)

    def _unrotated(self, change: Array) -> Array:
        return change if self.rotation is None else self.rotation.dot(change)


class NewtonSystem:
    """H d = −g, where H is the Hessian of the mean loss and the L2 penalty, plus a diagonal of `damping`.

    curvature: (n, 1), the loss's second derivative by each score; or (n, classes), a softmax's probabilities.
    """

    def __init__(self, coordinates: Coordinates, curvature: Array, damping: Array) -> None:
        self.coordinates, self.curvature, self.damping = coordinates, curvature, damping[:, None]
        X, m = coordinates.X, curvature.shape[1]
        self.H: Array | None = None
        if X.shape[1] * m <= MAX_DENSE:
            checkpoint()
            added = coordinates.ridge + np.diag(damping)
            if m == 1:
                self.H = dot_products(X, curvature) / len(X) + added
            else:
                self.H = log_loss_hessian(X, curvature)
                for column in range(m):
                    self.H[column::m, column::m] += added

    def jump(self, theta: Array, g: Array) -> Array:
        """The change of θ, (terms, m). It leads to the minimum of the quadratic plus any L1 penalty."""
        coordinates, H = self.coordinates, self.H
        l1 = coordinates.l1
        if not coordinates.has_l1:
            change = (
                conjugate_gradient(self._times, self._diagonal(), g)
                if H is None
                else -np.linalg.solve(H, g.ravel())
            )
        elif H is None or g.size > MAX_EXACT_LASSO:
            change = proximal_gradient(self._times, self._diagonal(), g, coordinates.scaled(theta), l1)
        else:
            scaled = coordinates.scaled(theta).ravel()
            change = quadratic_minimum(H, g.ravel(), scaled, l1.repeat(g.shape[1])) - scaled
        return coordinates.in_own_units(change.reshape(g.shape), theta)

    def _times(self, v: Array) -> Array:
        checkpoint()
        if self.H is not None:
            return np.asarray((self.H @ v.ravel()).reshape(v.shape))
        X = self.coordinates.X
        moved = self.curvature * (X @ v)
        if v.shape[1] > 1:
            moved -= self.curvature * moved.sum(axis=1, keepdims=True)
        return np.asarray(X.T @ moved / len(X) + self.coordinates.times_ridge(v) + self.damping * v)

    def _diagonal(self) -> Array:
        coordinates, c = self.coordinates, self.curvature
        ridge = coordinates.l2 if coordinates.rotation is None else np.diag(coordinates.ridge)[:, None]
        own = c if c.shape[1] == 1 else c * (1 - c)
        return np.asarray((coordinates.X**2).T @ own / len(c) + ridge + self.damping)


def conjugate_gradient(
    times_H: Callable[[Array], Array], diagonal: Array, g: Array, tolerance: float = 0.01
) -> Array:
    """Solve H d = −g, given H's diagonal and products with H, until this share of the residual is left."""
    d, residual = np.zeros_like(g), -g
    direction = residual / diagonal
    first = size = np.vdot(residual, direction)
    for _ in range(MAX_INNER_STEPS):
        if not size > tolerance**2 * first:
            break
        product = times_H(direction)
        length = size / np.vdot(direction, product)
        d, residual = d + length * direction, residual - length * product
        earlier, size = size, np.vdot(residual, residual / diagonal)
        direction = residual / diagonal + size / earlier * direction
    return d


def proximal_gradient(
    times_H: Callable[[Array], Array], diagonal: Array, g: Array, theta: Array, l1: Array
) -> Array:
    """The d that minimises g·d + ½ dᵀH d + Σ l1 |θ + d|, by FISTA with backtracking and restarts."""
    d = Hd = ahead = H_ahead = np.zeros_like(g)
    curvature, streak, first = diagonal, 0, 0.0
    for _ in range(MAX_INNER_STEPS):
        moved = theta + ahead - (g + H_ahead) / curvature
        new = np.sign(moved) * np.maximum(abs(moved) - l1 / curvature, 0) - theta
        H_new, change = times_H(new), new - ahead
        size = float(np.vdot(change, curvature * change))
        if np.vdot(change, H_new - H_ahead) > 1.001 * size:
            curvature = 2 * curvature
            continue
        first = first or size
        if size <= 1e-6 * first:
            return np.asarray(new)
        streak = streak + 1 if np.vdot(curvature * change, new - d) > 0 else 0
        momentum = streak / (streak + 3)
        ahead, H_ahead = new + momentum * (new - d), H_new + momentum * (H_new - Hd)
        d, Hd = new, H_new
    return d
