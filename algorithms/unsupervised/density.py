"""Kernel density estimation."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks, squared_distances
from algorithms.core.caching import cached_property
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.data import Data
from algorithms.core.learner import FastForm
from algorithms.core.model import Model
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Step
from algorithms.core.tabular import OneShot
from algorithms.kernel.kernels import Kernel


def kernel_density(X: Array, places: Array, h: float) -> Array:
    """p(x) = (1/n) Σ N(x; x_i, h² I): the mean of a Gaussian bump on every point.

    X: (n, d). places: (m, d). Returns (m,).
    """
    bumps = np.exp(squared_distances(places, X) * (-0.5 / h**2))
    return np.asarray(bumps.mean(axis=1) / (np.sqrt(2 * np.pi) * np.float64(h)) ** X.shape[1])


PROFILE_PAIRS = 400_000


@dataclass(frozen=True, eq=False)
class Density(Model):
    """Its one score, and its prediction, is the density per unit of the user's own axes."""

    points: Array
    bandwidth: float

    def _height(self, bandwidth: float, count: int) -> float:
        """The peak of one of `count` bumps."""
        return float(1 / (count * np.prod(np.sqrt(2 * np.pi) * bandwidth * self.context.inputs.scale)))

    @cached_property
    def _bumps(self) -> tuple[Kernel, Array]:
        count = len(self.points)
        return Kernel("rbf", 1 / (2 * self.bandwidth**2)), np.full(count, self._height(self.bandwidth, count))

    def outputs(self, Z: Array) -> Array:
        kernel, heights = self._bumps
        return kernel.sum_or_nan(Z, self.points, heights)[:, None]

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        kernel, heights = self._bumps
        return kernel.sum_on_mesh(self.points, heights, xs, ys)[..., None]

    def density_grid(self, xs: Array, ys: Array) -> Array:
        return self.grid(xs, ys)[..., 0]

    def leave_one_out(self, bandwidths: Array, rows: Array) -> Array:
        """For each bandwidth, the mean log density that the other points give to `rows`."""
        squares = squared_distances(self.points[rows], self.points)
        squares[np.arange(len(rows)), rows] = np.inf
        nearest = squares.min(axis=1)

        def score(bandwidths: Array) -> Array:
            gamma = 1 / (2 * bandwidths[0] ** 2)
            sums = np.exp(-gamma * (squares - nearest[:, None])).sum(axis=1)
            height = self._height(bandwidths[0], len(self.points) - 1)
            return np.array([np.mean(np.log(sums * height) - gamma * nearest)])

        return in_chunks(score, bandwidths, 1)

    def profiles(self) -> list[Profile]:
        n = len(self.points)
        if n < 2:
            return []
        rows = np.random.default_rng(0).permutation(n)[: max(20, PROFILE_PAIRS // n)]
        bandwidths = self.bandwidth * np.geomspace(1 / 3, 3, 21)
        title = "Leave-one-out log density" + (f" ({len(rows):,} points)" if len(rows) < n else "")
        curve = Curve("", bandwidths, self.leave_one_out(bandwidths, rows))
        return [Profile(title, "bandwidth", (curve,), chosen=self.bandwidth)]

    def parameters(self) -> dict[str, Any]:
        return {
            "bandwidth": (self.bandwidth * self.context.inputs.scale).tolist(),
            "stored_points": len(self.points),
        }


class KernelDensity(OneShot):
    """p(x) = (1/n) Σ N(x; x_i, h² I): a Gaussian bump on every point. Nothing is minimised.

    points: (n, d).
    """

    key = "kde"
    title = "Kernel density"
    family = "Density"
    task = "unsupervised"
    summary = "Puts a small Gaussian bump on every point and adds them up."
    main_settings = ("bandwidth",)
    rule = (kernel_density,)
    fast_form = FastForm(
        runs=(Density, Kernel.sum_or_nan, Kernel.sum_on_mesh),
        replaces=(kernel_density,),
        reason="One matrix product gives the distances. On a grid, each bump has one factor for each axis.",
    )

    bandwidth: float = setting(
        0.5,
        "Bandwidth h",
        "The standard deviation of each bump.",
        ge=1e-12,
        le=1e12,
        slider=(0.03, 5),
        log=True,
    )

    def solve(self, data: Data) -> Step:
        facts = {"points": data.n, "h": self.bandwidth}
        return Step(Density(data.context, data.X, self.bandwidth), explain=partial(Explanation, facts))

    def equations(self) -> dict[str, str]:
        return {"Model": r"p(x) = \frac{1}{n}\sum_i N(x;\ x_i,\ h^2 I)"}
