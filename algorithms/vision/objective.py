"""A convolutional network's objective: the mean log loss, plus penalties."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from algorithms.core.arrays import ALL, Array, Rows, one_hot
from algorithms.core.editable import agrees, runs_user_code
from algorithms.core.interruption import checkpoint
from algorithms.descent.objective import Objective, Penalty
from algorithms.vision.fast import FastPass, pictures_at_once
from algorithms.vision.model import ConvNet
from algorithms.vision.network import Architecture, Layer
from algorithms.vision.pictures import Pictures, shifted

ROUGH_PICTURES = 32
LEAST_SLOPE = np.float32(1e-15)


def penalty_on(architecture: Architecture, l2: float, l1: float, frozen: bool) -> Penalty:
    """Offsets and frozen filters are not penalised."""
    mask = np.zeros(sum(architecture.weight_counts), np.float32)
    for layer in architecture.layers(mask)[len(architecture.stages) if frozen else 0 :]:
        layer.W[:] = 1
    return Penalty(mask, l2, l1)


class ConvObjective(Objective[ConvNet]):
    examples = "pictures"

    def __init__(
        self,
        data: Pictures,
        architecture: Architecture,
        initial: Array,
        l2: float = 0.0,
        l1: float = 0.0,
        shift: float = 0.0,
        dropout: float = 0.0,
        frozen: bool = False,
        plain_rule: Callable[..., tuple[float, list[Layer]]] | None = None,  # for the user's code
    ) -> None:
        self.plain_rule = plain_rule
        self.data, self.architecture, self.initial = data, architecture, initial
        self.shift, self.dropout, self.frozen = shift, dropout, frozen
        self.learned = slice(architecture.filter_weights if frozen else 0, None)
        self.penalty = penalty_on(architecture, l2, l1, frozen)
        self.at_once = pictures_at_once(architecture)
        self._passes: Callable[[int], FastPass] = lru_cache(maxsize=3)(
            partial(FastPass, architecture, dtype=initial.dtype.type)
        )

    @property
    def n(self) -> int:
        return len(self.data.y)

    def model(self, vector: Array) -> ConvNet:
        return ConvNet(self.architecture, vector, self.data.classes, self.data.range)

    def data_loss(self, model: ConvNet, rows: Rows = ALL) -> float:
        return float(model.losses(self.data.pixels[rows], self.data.y[rows])[0].mean())

    def rough_value(self, vector: Array) -> float:
        some = slice(None, None, self.n // ROUGH_PICTURES + 1)
        return self.data_loss(self.model(vector), some) + self.penalty.value(vector)

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        numbers = np.arange(self.n)[rows] if isinstance(rows, slice) else rows
        loss, gradient = self._part(vector, numbers[: self.at_once], len(numbers), rng)
        gradient = gradient.copy()
        for first in range(self.at_once, len(numbers), self.at_once):
            checkpoint()
            more_loss, more = self._part(vector, numbers[first : first + self.at_once], len(numbers), rng)
            loss += more_loss
            gradient += more
        return loss, gradient

    def _part(self, vector: Array, rows: Array, among: int, rng: np.random.Generator) -> tuple[float, Array]:
        pictures, fast = self.data.inputs(rows), self._passes(len(rows))
        if self.shift:
            pictures = shifted(pictures, *rng.uniform(-self.shift, self.shift, (2, len(rows))))
        values = fast.forward(vector, pictures, self.dropout, rng)
        loss, gradient = fast.backward(values, self.data.y[rows], 1 / among, self.dropout, self.frozen)
        if not runs_user_code() or self.dropout or self.plain_rule is None or not self.architecture.stages:
            return loss, gradient
        Y, share = one_hot(self.data.y[rows], self.architecture.classes), len(rows) / among
        own_loss, layers = self.plain_rule(self.architecture.layers(vector), pictures, Y)
        own = np.zeros_like(gradient)
        flat = np.concatenate([part for layer in layers for part in layer[:2]], axis=None)
        own[self.learned] = share * flat[self.learned]
        return (loss, gradient) if agrees(own, gradient) else (share * own_loss, own)

    def gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        loss, gradient = super().gradient(vector, rows, rng)
        # A unit that never fires has no slope, and an optimiser's averages of it would decay into subnormal
        # numbers, which are a hundred times slower. A slope far too small to matter prevents that.
        learned = gradient[self.learned]
        learned += (np.abs(learned) < LEAST_SLOPE / 2) * LEAST_SLOPE
        return loss, gradient

    def adopt(self, model: Any) -> Array | None:
        fits = isinstance(model, ConvNet) and model.architecture == self.architecture
        return model.vector if fits and model.classes.tolist() == self.data.classes.tolist() else None
