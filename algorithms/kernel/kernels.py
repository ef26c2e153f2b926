"""Kernels, as libsvm defines them."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, squared_distances
from algorithms.core.interruption import checkpoint

POINTS_AT_ONCE = 512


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

    def of_one(self, a: Array, B: Array) -> Array:
        """(d,), (m, d) → (m,). For a few inputs, this is twice as fast without broadcasting."""
        if self.kind != "rbf" or len(a) > 4:
            return np.asarray(self(a[None], B)[0])
        exponents: Array = np.square(B[:, 0] - a.item(0))
        for axis in range(1, len(a)):
            exponents += np.square(B[:, axis] - a.item(axis))
        exponents *= -self.gamma
        return np.exp(exponents, out=exponents)

    def diagonal(self, A: Array) -> Array:
        return np.ones(len(A)) if self.kind == "rbf" else self._of_products((A * A).sum(axis=1))

    def _of_products(self, products: Array) -> Array:
        if self.kind == "linear":
            return products
        return np.asarray(_powers(self.gamma * products + self.coef0, self.degree)[-1])

    def sum_or_nan(self, A: Array, points: Array, weights: Array) -> Array:
        """Σ_i weight_i k(a, point_i) for each row a. It is NaN where a typed kernel has no value."""
        return np.asarray(self(A, points) @ weights)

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
        for first in range(0, len(points), POINTS_AT_ONCE):
            checkpoint()
            surface += partial_sum(slice(first, first + POINTS_AT_ONCE))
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
