"""The small network that predicts the noise in a point, and its objective."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from algorithms.core.arrays import ALL, Array, Rows, in_chunks
from algorithms.descent import losses
from algorithms.descent.objective import Objective, Penalty
from algorithms.network.backpropagation import forward
from algorithms.network.fused import FusedPass
from algorithms.network.layers import Architecture

LEAST_NOISE, MOST_NOISE = 0.015, 12.0  # the ratio of noise to signal, for points with standard deviation 1
WAVES = 24
EXAMPLES = 4_096  # noisy points in an epoch, however many clean ones there are
SCORED = 1_024


def signal_shares(levels: Array) -> Array:
    """ᾱ, the share of the variance that is still signal, at noise levels from 0 to 1."""
    ratio = (LEAST_NOISE**0.15 + levels * (MOST_NOISE**0.15 - LEAST_NOISE**0.15)) ** (1 / 0.15)
    return np.asarray(1 / (1 + ratio**2))


@dataclass(frozen=True, eq=False)
class Denoiser:
    """ε̂ = √(1 − ᾱ) x + √ᾱ · network(x, ᾱ). An output of 0 is correct for standard Gaussian data."""

    architecture: Architecture
    frequencies: Array  # (d, WAVES)
    vector: Array

    def features(self, X: Array, alpha: Array) -> Array:
        """x, the noise level, and sines and cosines of x for fine detail, which fade as the noise grows."""
        X, ratio = X.astype(np.float32), np.sqrt(1 / alpha - 1).astype(np.float32)
        angles, level = X @ self.frequencies, np.log(ratio) / 2
        fading = 1 / (1 + ratio**2 * (self.frequencies**2).sum(axis=0) / 2)
        return np.hstack(
            [X, level, np.sin(2 * level), np.cos(2 * level), fading * np.sin(angles), fading * np.cos(angles)]
        )

    def network(self, X: Array, alpha: Array) -> Array:
        layers = self.architecture.layers(self.vector)
        features = self.features(np.clip(X, -1e6, 1e6), alpha)
        return in_chunks(lambda rows: forward(layers, rows, self.architecture.f)[-1].z, features, 1024)

    def __call__(self, X: Array, alpha: float) -> Array:
        """X: (n, d), noisy points that all have this ᾱ. Returns ε̂: (n, d)."""
        return np.asarray(
            np.sqrt(1 - alpha) * X + np.sqrt(alpha) * self.network(X, np.full((len(X), 1), alpha))
        )


class DenoisingObjective(Objective[Denoiser]):
    """The mean of ‖ε̂ − ε‖² / ᾱ over points, levels and noise. All levels get a similar weight."""

    examples = "noisy points"

    def __init__(
        self,
        X: Array,
        add_noise: Callable[[Array, Array, Array], Array],
        units: int,
        l2: float,
        l1: float,
        rng: np.random.Generator,
    ) -> None:
        d = X.shape[1]
        self.X, self.add_noise = X, add_noise
        self.architecture = Architecture((d + 3 + 2 * WAVES, units, units, d), "relu", False)
        directions = rng.normal(size=(d, WAVES))
        lengths = np.geomspace(1.5, 14, WAVES) / np.linalg.norm(directions, axis=0)
        self.frequencies = (directions * lengths).astype(np.float32)
        self.initial, mask = np.zeros((2, self.architecture.weight_count))
        for layer in self.architecture.layers(self.initial)[:-1]:
            layer.W[:] = rng.normal(0, np.sqrt(2 / len(layer.W)), layer.W.shape)
        for layer in self.architecture.layers(mask):
            layer.W[:] = 1
        self.penalty = Penalty(mask, l2, l1)
        self._scored = self._examples(SCORED, rng)
        self._passes = cache(partial(FusedPass, self.architecture, losses.squared, dtype=np.float32))

    @property
    def n(self) -> int:
        return EXAMPLES

    def _examples(self, count: int, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        """Noisy points, their ᾱ, and the network outputs that would give their noise exactly."""
        clean = self.X[rng.integers(len(self.X), size=count)]
        alpha, noise = signal_shares(rng.random((count, 1))), rng.normal(size=clean.shape)
        return self.add_noise(clean, alpha, noise), alpha, np.sqrt(alpha) * noise - np.sqrt(1 - alpha) * clean

    def batches(self, rows: Array | None, size: int, rng: np.random.Generator) -> Iterator[Rows]:
        """Every example is newly drawn at random, so only the size of a batch matters."""
        return (np.arange(first, min(first + size, EXAMPLES)) for first in range(0, EXAMPLES, size))

    def model(self, vector: Array) -> Denoiser:
        return Denoiser(self.architecture, self.frequencies, vector)

    def data_loss(self, model: Any, rows: Rows = ALL) -> float:
        noisy, alpha, wanted = self._scored
        return losses.squared(model.network(noisy, alpha), wanted)[0] / SCORED

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        count = EXAMPLES if isinstance(rows, slice) else len(rows)
        noisy, alpha, wanted = self._examples(count, rng)
        features = self.model(vector).features(noisy, alpha)
        loss, gradient = self._passes(count)(vector, features, wanted.astype(np.float32))
        return loss / count, gradient.astype(float) / count

    def adopt(self, model: Any) -> Array | None:
        return None
