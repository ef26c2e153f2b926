"""Activation functions, each beside its derivative. `slope` is given both z and a = f(z)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array


class Activation(NamedTuple):
    apply: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array]


def sigmoid(z: Array) -> Array:
    """1 / (1 + e⁻ᶻ), in a form that cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * z))


def softplus(z: Array) -> Array:
    """log(1 + eᶻ), in a form that cannot overflow."""
    return np.asarray(np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))))


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda z, a: 1.0 - a * a),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda z, a: z > 0),
    "sigmoid": Activation(sigmoid, lambda z, a: a * (1 - a)),
    "softplus": Activation(softplus, lambda z, a: sigmoid(z)),
    # Layers of these two cannot learn a curve: one is linear, and the other passes no gradient back.
    "identity": Activation(lambda z: z, lambda z, a: np.ones_like(z)),
    "step": Activation(lambda z: (z > 0).astype(z.dtype), lambda z, a: np.zeros_like(z)),
}
