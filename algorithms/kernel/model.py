"""A support vector machine with given dual weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.core.step import Loss
from algorithms.kernel.kernels import Kernel
from algorithms.kernel.smo import Machine


@dataclass(frozen=True, eq=False)
class KernelModel(Model):
    """f(x) = Σ_i α_i y_i k(x, x_i) + θ₀, for each machine."""

    data: Data
    kernel: Kernel
    C: float
    machines: tuple[Machine, ...]

    @cached_property
    def _support(self) -> Array:
        return np.flatnonzero(np.any([machine.beta for machine in self.machines], axis=0))

    @cached_property
    def _beta(self) -> Array:
        """(support vectors, machines)."""
        return np.column_stack([machine.beta[self._support] for machine in self.machines])

    @cached_property
    def _offsets(self) -> Array:
        return np.array([machine.offset() for machine in self.machines])

    @property
    def probabilistic(self) -> bool:
        return False

    def outputs(self, Z: Array) -> Array:
        return _column_per_class(
            self.kernel.sum_or_nan(Z, self.data.X[self._support], self._beta) + self._offsets
        )

    def check_formulas(self, Z: Array) -> None:
        self.kernel.check(Z, self.data.X[self._support])

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        points = self.data.X[self._support]
        sums = [self.kernel.sum_on_mesh(points[beta != 0], beta[beta != 0], xs, ys) for beta in self._beta.T]
        return _column_per_class(np.stack(sums, axis=-1) + self._offsets)

    def measure(self) -> Loss:
        return Loss(sum(machine.dual for machine in self.machines))

    def support_vectors(self) -> Array | None:
        return self.data.places(self._support)

    def margins(self, X: Array) -> Array | None:
        return self.scores(X)[:, 1] if len(self.classes) == 2 else None

    def hyperplanes(self) -> tuple[Array, Array] | None:
        if self.kernel.kind != "linear":
            return None
        normals = self._beta.T @ self.data.X[self._support] / self.context.inputs.scale
        return normals, self._offsets - normals @ self.context.inputs.mean

    def parameters(self) -> dict[str, Any]:
        only = 0 if len(self.machines) == 1 else slice(None)
        found = {
            "support_vectors": self.data.places(self._support).tolist(),
            "dual_coefficients": self._beta.T[only].tolist(),
            "offset": self._offsets[only].tolist(),
        }
        if (planes := self.hyperplanes()) is not None:
            found |= {"weights": planes[0][only].tolist(), "offset": planes[1][only].tolist()}
        return found


def _column_per_class(margins: Array) -> Array:
    return np.concatenate([-margins, margins], axis=-1) if margins.shape[-1] == 1 else margins
