"""Kernels, as libsvm defines them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, in_chunks, parts_of, rows_for, squared_distances

POINTS_AT_ONCE = 512
FEW_INPUTS = 4


def exponents_to(B: Array, gamma: float, every_digit: bool = False) -> Callable[[Array], Array]:
    """The function A → −γ ‖a − b‖² for every a and b: (n, d) → (n, m).

    It is one matrix product, by ‖a − b‖² = ‖a‖² − 2 a·b + ‖b‖². If that could cost more than three digits,
    because B is many times wider than the kernel, or if `every_digit` is needed, it subtracts the points.
    """
    table = np.ones((B.shape[1] + 2, len(B)))
    middle = table[0] @ B / max(len(B), 1)
    centred = np.subtract(B.T, middle[:, None], out=table[:-2])
    table[-1] = np.einsum("ij,ij->j", centred, centred)
    if every_digit or not gamma * table[-1].max(initial=0) < 500:
        by_column = np.asfortranarray(B)
        return lambda A: -gamma * squared_distances(A, by_column)
    table[:-2] *= 2 * gamma
    table[-2:] *= -gamma

    def exponents(A: Array) -> Array:
        rows = np.ones((len(A), len(table)))
        centred = np.subtract(A, middle, out=rows[:, :-2])
        rows[:, -2] = np.einsum("ij,ij->i", centred, centred)
        return np.asarray(rows @ table)

    return exponents


@dataclass(frozen=True)
class Kernel:
    """linear: a·b.  poly: (γ a·b + coef0)^degree.  rbf: exp(−γ ‖a − b‖²)."""

    kind: Literal["linear", "poly", "rbf", "typed"]
    gamma: float = 1.0
    degree: int = 1
    coef0: float = 0.0

    def __call__(self, A: Array, B: Array) -> Array:
        """(n, d), (m, d) → (n, m)."""
        if self.kind == "rbf":
            exponents = squared_distances(A, B)
            exponents *= -self.gamma
            return np.exp(exponents, out=exponents)
        return self._of_products(A @ B.T)

    def to(self, B: Array) -> Callable[[Array], Array]:
        """A quicker form of the function A → k(A, B), for many calls with the same B."""
        if self.kind != "rbf":
            return partial(self, B=B)
        exponents = exponents_to(B, self.gamma)
        return lambda A: np.exp(values := exponents(A), out=values)

    def columns(self, X: Array) -> Callable[[Array], Array]:
        """The function a → k(a, every row of X): (d,) → (n,)."""
        X = np.asfortranarray(X)
        if self.kind != "rbf" or X.shape[1] > FEW_INPUTS:
            to_all = self.to(X)
            return lambda a: to_all(a[None])[0]
        first, *others = X.T

        def column(a: Array) -> Array:
            exponents: Array = first - a.item(0)
            exponents *= exponents
            for axis, values in enumerate(others, 1):
                differences = values - a.item(axis)
                differences *= differences
                exponents += differences
            exponents *= -self.gamma
            return np.exp(exponents, exponents)

        return column

    def diagonal(self, A: Array) -> Array:
        return np.ones(len(A)) if self.kind == "rbf" else self._of_products((A * A).sum(axis=1))

    def _of_products(self, products: Array) -> Array:
        if self.kind == "linear":
            return products
        return np.asarray(_powers(self.gamma * products + self.coef0, self.degree)[-1])

    def sum_or_nan(self, A: Array, points: Array, weights: Array) -> Array:
        """Σ_i weight_i k(a, point_i) for each row a. It is NaN where a typed kernel has no value."""
        to_points = self.to(points)
        return in_chunks(lambda rows: to_points(rows) @ weights, A, max(8, rows_for(4 * len(points))))

    def check(self, A: Array, points: Array) -> None:
        """Raise a ValueError if a typed kernel has no value for some row and point."""

    def sum_on_mesh(self, points: Array, weights: Array, xs: Array, ys: Array) -> Array:
        """Σ_i weight_i k((x, y), point_i) for every x and y: (len(ys), len(xs)).

        Each kernel is a sum of products g(x) h(y), so the mesh is a product of two thin tables.
        """
        if self.kind == "linear":
            theta = weights @ points
            return np.asarray(np.add.outer(theta[1] * ys, theta[0] * xs))

        def partial_sum(rows: slice) -> Array:
            a, b = points[rows].T
            if self.kind == "rbf":
                across, down = self._bell(np.subtract.outer(a, xs)), self._bell(np.subtract.outer(ys, b))
                return np.asarray((down * weights[rows]) @ across)
            # The binomial theorem splits (γax + coef0 + γby)^degree by axis.
            lefts = _powers(self.gamma * np.outer(a, xs) + self.coef0, self.degree)
            rights = _powers(self.gamma * np.outer(ys, b), self.degree)[::-1]
            terms = enumerate(zip(lefts, rights, strict=True))
            return np.asarray(sum((math.comb(self.degree, j) * h * weights[rows]) @ g for j, (g, h) in terms))

        surface = np.zeros((len(ys), len(xs)))
        for part in parts_of(len(points), POINTS_AT_ONCE):
            surface += partial_sum(part)
        return surface

    def _bell(self, differences: Array) -> Array:
        # The floor keeps products out of the subnormal range, where processors are very slow.
        return np.exp(np.maximum(-self.gamma * differences * differences, -300.0))


def _powers(base: Array, degree: int) -> list[Array]:
    """base⁰ to base^degree. Multiplying is much faster than `**`."""
    powers = [np.ones_like(base), base]
    for _ in range(degree - 1):
        powers.append(powers[-1] * base)
    return powers
