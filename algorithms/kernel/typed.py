"""A kernel that the user types, and the test of whether it is a valid one."""

from dataclasses import dataclass, field

import numpy as np

from algorithms.core.arrays import Array, in_chunks, mesh, rows_for, squared_distances
from algorithms.formulas.formula import Formula
from algorithms.kernel.kernels import Kernel

VARIABLES = ("dot", "dist")
POINTS_TESTED = 300


@dataclass(frozen=True)
class TypedKernel(Kernel):
    """A formula in two points' dot product and distance. A value that is not finite raises ValueError."""

    formula: Formula = field(kw_only=True)

    def __call__(self, A: Array, B: Array) -> Array:
        return np.asarray(self.formula.finite_value(**self._variables(A, B)))

    def diagonal(self, A: Array) -> Array:
        return np.asarray(self.formula.finite_value(dot=(A * A).sum(axis=1), dist=0.0))

    def sum_or_nan(self, A: Array, points: Array, weights: Array) -> Array:
        def sums(rows: Array) -> Array:
            return np.asarray(self.formula.value(**self._variables(rows, points)) @ weights)

        with np.errstate(all="ignore"):
            found = in_chunks(sums, A, rows_for(len(points) * len(self.formula.nodes)))
        return np.where(np.isfinite(found), found, np.nan)

    def check(self, A: Array, points: Array) -> None:
        in_chunks(lambda rows: self(rows, points)[:, :0], A, rows_for(len(points)))

    def sum_on_mesh(self, points: Array, weights: Array, xs: Array, ys: Array) -> Array:
        return self.sum_or_nan(mesh(xs, ys), points, weights).reshape(len(ys), len(xs))

    def _variables(self, A: Array, B: Array) -> dict[str, Array]:
        used = self.formula.variables
        distances = {"dist": np.sqrt(squared_distances(A, B))} if "dist" in used else {}
        return distances if used == ("dist",) else distances | {"dot": A @ B.T}


def indefinite_note(kernel: Kernel, X: Array) -> str:
    """A kernel is a dot product of features only if its matrix has no negative eigenvalue.

    Of many points only some are tested. If their matrix has a negative eigenvalue, so has the whole one.
    """
    tested = X[np.random.default_rng(0).permutation(len(X))[:POINTS_TESTED]]
    eigenvalues = np.linalg.eigvalsh(kernel(tested, tested))
    if eigenvalues[0] >= -1e-7 * np.abs(eigenvalues).max():
        return ""
    which = f" on {len(tested)} of the points" if len(tested) < len(X) else ""
    return (
        f"This is not a valid kernel: its matrix{which} is not positive semi-definite (one eigenvalue is "
        f"{eigenvalues[0]:.3g}). The result may not be the optimum."
    )
