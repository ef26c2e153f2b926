"""The forward and backward passes through a fully connected network. `fused` has their fast form.

Every array may have one more axis in front, for many networks at once. `.mT` transposes the last two axes.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.network.activations import Activation

NORM_EPSILON = 1e-5
Statistics = tuple[tuple[Array, Array], ...]  # each hidden layer's mean and variance of aW


class Layer(NamedTuple):
    """z = aW + b, or with batch normalisation z = gain · normalised(aW) + b."""

    W: Array  # (inputs, units)
    b: Array  # (units,)
    gain: Array | None  # (units,)


class Normalised(NamedTuple):
    values: Array  # (n, units)
    mean: Array  # (units,)
    variance: Array  # (units,)
    by_batch: bool  # whether the mean and variance are those of this batch


class Trace(NamedTuple):
    """What a layer's forward pass saves for its backward pass. Arrays are (n, units) unless noted."""

    inputs: Array  # (n, inputs)
    z: Array
    a: Array  # f(z), before dropout; the last layer has no f
    kept: Array | None  # 0 for a dropped unit, and 1 / (1 − p) for the others
    normalised: Normalised | None


def forward(
    layers: list[Layer],
    X: Array,
    f: Activation,
    dropout: float = 0.0,
    rng: np.random.Generator | None = None,
    running: Statistics | None = None,
) -> list[Trace]:
    """Each layer computes z = inputs · W + b, and passes f(z) on. The last layer's z is the scores.

    X: (n, inputs). W: (units before, units). b: (units,). Returns each layer's values.
    """
    traces, inputs = [], X
    for depth, (W, b, gain) in enumerate(layers):
        is_hidden = depth < len(layers) - 1
        z, normalised, kept = inputs @ W, None, None
        if gain is not None:  # batch normalisation
            normalised = normalise(z, running[depth] if running else None)
            z = gain * normalised.values
        z += b
        a = f.apply(z) if is_hidden else z
        if is_hidden and dropout and rng is not None:
            # Scaling up the remaining units keeps the expected activation, so prediction needs no change.
            kept = (rng.random(a.shape) >= dropout) / (1 - dropout)
        traces.append(Trace(inputs, z, a, kept, normalised))
        inputs = a if kept is None else a * kept
    return traces


def backward(
    layers: list[Layer], traces: list[Trace], delta: Array, f: Activation
) -> tuple[list[Layer], list[Array]]:
    """Propagate δ = ∂loss/∂z from the scores back to the first layer, by the chain rule.

    delta: (n, outputs). Returns each layer's gradients for W, b and gain, and each layer's δ.
    """
    gradients, deltas = [], []
    for depth in reversed(range(len(layers))):
        inputs, z, a, kept, normalised = traces[depth]
        if depth < len(layers) - 1:
            delta = delta @ layers[depth + 1].W.mT
            if kept is not None:  # dropout
                delta *= kept
            delta *= f.slope(z, a)
        deltas.append(delta)
        db, gain, d_gain = sum_over_points(delta), layers[depth].gain, None
        if gain is not None and normalised is not None:  # batch normalisation
            delta, d_gain = normalise_backward(delta, gain, normalised)
        gradients.append(Layer(inputs.mT @ delta, db, d_gain))
    return gradients[::-1], deltas[::-1]


def normalise(z: Array, running: tuple[Array, Array] | None) -> Normalised:
    """Give each unit a mean of 0 and a variance of 1 over the batch. Prediction uses running averages."""
    mean = running[0] if running else z.mean(axis=0)
    deviations = z - mean
    variance = running[1] if running else (deviations**2).mean(axis=0)
    return Normalised(deviations / np.sqrt(variance + NORM_EPSILON), mean, variance, running is None)


def normalise_backward(delta: Array, gain: Array, normalised: Normalised) -> tuple[Array, Array]:
    """Given the gradient with respect to gain · normalise(z), return those for z and for the gain."""
    values, _, variance, by_batch = normalised
    d_gain = sum_over_points(delta * values)
    if by_batch:  # each point also moved the batch's mean and variance
        delta = delta - (sum_over_points(delta) + values * d_gain) / len(delta)
    return delta * gain / np.sqrt(variance + NORM_EPSILON), d_gain


def sum_over_points(values: Array) -> Array:
    """(n, units) → (units,). For a single network, a product with ones is faster than `sum`."""
    return np.asarray(_ones(len(values)).dot(values) if values.ndim == 2 else np.add.reduce(values, -2))


_ones = lru_cache(maxsize=8)(np.ones)
