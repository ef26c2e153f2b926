"""The shape of a fully connected network, and where each layer lies in its flat vector of weights."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.interruption import checkpoint
from algorithms.formulas.formula import Formula
from algorithms.network.activations import ACTIVATIONS, Activation
from algorithms.network.backpropagation import Layer

LARGE_LAYER = 100_000  # values


def flattened(layers: list[Layer]) -> Array:
    """The layers' arrays as one flat vector, in the order in which `Architecture.layers` reads them."""
    return np.concatenate([part for layer in layers for part in layer if part is not None], axis=None)


@dataclass(frozen=True)
class Architecture:
    """The shape of a network. Its weights are one flat vector, of which each layer is a view."""

    sizes: tuple[int, ...]  # inputs, hidden layers, outputs
    activation: str | Formula  # a built-in one's name, or a formula in z
    batch_norm: bool

    @cached_property
    def _spans(self) -> list[tuple[slice, tuple[int, int], slice, slice | None]]:
        spans, end = [], 0
        for depth, (inputs, units) in enumerate(pairwise(self.sizes), 1):
            normalises = self.batch_norm and depth < len(self.sizes) - 1
            start, biases, gains = end, end + inputs * units, end + (inputs + 1) * units
            end = gains + units * normalises
            gain = slice(gains, end) if normalises else None
            spans.append((slice(start, biases), (inputs, units), slice(biases, gains), gain))
        return spans

    @property
    def weight_count(self) -> int:
        return int(self._spans[-1][2].stop)

    def layers(self, vector: Array) -> list[Layer]:
        return [
            Layer(vector[weights].reshape(shape), vector[biases], None if gains is None else vector[gains])
            for weights, shape, biases, gains in self._spans
        ]

    @property
    def f(self) -> Activation:
        """The activation function. It also lets an edit interrupt a pass between two large layers."""
        return _interruptible(self.activation)


def activation_of(activation: str | Formula) -> Activation:
    if isinstance(activation, str):
        return ACTIVATIONS[activation]
    return Activation(lambda z: activation.value(z=z), lambda z, a: activation.slope("z", z=z))


@lru_cache(maxsize=32)
def _interruptible(activation: str | Formula) -> Activation:
    plain = activation_of(activation)

    def apply(z: Array) -> Array:
        if z.size > LARGE_LAYER:
            checkpoint()
        return plain.apply(z)

    def slope(z: Array, a: Array) -> Array:
        if z.size > LARGE_LAYER:
            checkpoint()
        return plain.slope(z, a)

    return Activation(apply, slope)
