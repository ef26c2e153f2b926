"""Many copies of one small network, each with its own weights and points, computed at once."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.network.activations import ACTIVATIONS
from algorithms.network.backpropagation import Layer, backward, forward

UNITS = 32
TANH = ACTIVATIONS["tanh"]
LONGEST_GRADIENT = 50.0  # without clipping, points far from all training tasks make the weights diverge


def layers_of(theta: Array, d: int) -> list[Layer]:
    """Two hidden layers and one output, as views of theta, (copies, weights).

    W: (copies, inputs, units). b: (copies, 1, units).
    """
    layers, end = [], 0
    for inputs, units in ((d, UNITS), (UNITS, UNITS), (UNITS, 1)):
        start, end = end, end + (inputs + 1) * units
        W_over_b = theta[:, start:end].reshape(-1, inputs + 1, units)
        layers.append(Layer(W_over_b[:, :-1], W_over_b[:, -1:], None))
    return layers


def random_weights(d: int, rng: np.random.Generator) -> Array:
    """(1, weights). The first layer's bends are spread over inputs within about ±5."""
    first = [rng.normal(0, 0.5 / np.sqrt(d), d * UNITS), rng.normal(0, 1.25, UNITS)]
    later = [rng.normal(0, UNITS**-0.5, UNITS**2), np.zeros(UNITS), rng.normal(0, UNITS**-0.5, UNITS), [0]]
    return np.concatenate([*first, *later])[None]


def outputs(theta: Array, X: Array) -> Array:
    """X: (copies, n, d). Returns (copies, n, 1)."""
    return forward(layers_of(theta, X.shape[-1]), X, TANH)[-1].z


def gradient(theta: Array, X: Array, y: Array) -> Array:
    """The gradient of each copy's mean squared error: (copies, weights). y: (copies, n, 1)."""
    layers = layers_of(theta, X.shape[-1])
    traces = forward(layers, X, TANH)
    gradients, _ = backward(layers, traces, 2 * (traces[-1].z - y) / X.shape[1], TANH)
    g = np.concatenate([part for dW, db, _ in gradients for part in (dW.reshape(len(X), -1), db)], axis=1)
    if np.vdot(g, g) < LONGEST_GRADIENT**2 / 2:  # the usual case, in which none is too long
        return g
    length = np.sqrt(np.einsum("ij,ij->i", g, g))[:, None]
    return np.asarray(g * (LONGEST_GRADIENT / np.maximum(length, LONGEST_GRADIENT)))
