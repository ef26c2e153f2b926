"""A convolutional network's plain forward and backward passes. Tests check `fast.py` against them."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.vision.convolution import (
    convolve,
    convolve_backward,
    max_pool,
    max_pool_backward,
    pad_to_keep_size,
)


class Layer(NamedTuple):
    W: Array  # (filters, channels, kernel, kernel), or (units, inputs) in a dense layer
    b: Array
    pool: int = 0  # the side of the pooling window; 0 in a dense layer


class Trace(NamedTuple):
    x: Array  # what a layer was given
    z: Array  # its sums
    out: Array  # what it passed on


def forward(layers: list[Layer], pictures: Array) -> list[Trace]:
    """Convolve, ReLU and pool; then dense layers with ReLU. The last z holds the scores, (n, classes).

    pictures: (n, side, side).
    """
    traces, a = [], pictures[:, None]
    for W, b, pool in layers:
        if pool:
            x = pad_to_keep_size(a, W.shape[-1])
            z = convolve(x, W, b)
            a = max_pool(np.maximum(z, 0), pool, pool)
        else:
            x = a.reshape(len(a), -1)
            z = x @ W.T + b
            a = np.maximum(z, 0)
        traces.append(Trace(x, z, a))
    return traces


def backward(layers: list[Layer], traces: list[Trace], dscores: Array) -> tuple[list[Layer], Array]:
    """The gradients for each layer's W and b, and for the pictures, given the gradient for the scores."""
    gradients: list[Layer] = []
    da = dscores
    for (W, _, pool), (x, z, out) in zip(layers[::-1], traces[::-1], strict=True):
        if pool:
            dz = max_pool_backward(np.maximum(z, 0), pool, pool, da.reshape(out.shape)) * (z > 0)
            dx, dW, db = convolve_backward(x, W, dz)
            inner = slice((W.shape[-1] - 1) // 2, (W.shape[-1] - 1) // 2 + z.shape[-1])
            da = dx[:, :, inner, inner]  # without the padding
        else:
            dz = da * (z > 0) if gradients else da  # the scores have no ReLU
            da, dW, db = dz @ W, dz.T @ x, dz.sum(axis=0)
        gradients.insert(0, Layer(dW, db, pool))
    return gradients, da


class Stage(NamedTuple):
    """The sizes of one convolution and its pooling."""

    channels: int
    filters: int
    side: int  # of its input, and of its maps before pooling
    pool: int

    @property
    def pooled(self) -> int:
        return self.side // self.pool


@dataclass(frozen=True)
class Architecture:
    """The sizes of everything, and where each layer lies in the flat vector of weights."""

    side: int
    filters: tuple[int, ...]
    kernel: int
    pool: int
    global_pool: bool
    hidden: tuple[int, ...]
    classes: int

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        """A window is never wider than its map, so deep networks work on small pictures too."""
        stages: list[Stage] = []
        channels, side = 1, self.side
        for number, filters in enumerate(self.filters, 1):
            whole = self.global_pool and number == len(self.filters)
            stages.append(Stage(channels, filters, side, side if whole else min(self.pool, side)))
            channels, side = filters, stages[-1].pooled
        return tuple(stages)

    @cached_property
    def shapes(self) -> tuple[tuple[int, ...], ...]:
        """The shape of each layer's W."""
        flat = self.stages[-1].filters * self.stages[-1].pooled ** 2 if self.stages else self.side**2
        dense = [(units, inputs) for inputs, units in pairwise((flat, *self.hidden, self.classes))]
        return (*((s.filters, s.channels, self.kernel, self.kernel) for s in self.stages), *dense)

    @cached_property
    def weight_counts(self) -> tuple[int, ...]:
        """The number of weights in each layer, offsets included."""
        return tuple(math.prod(shape) + shape[0] for shape in self.shapes)

    @property
    def filter_weights(self) -> int:
        """How many entries at the start of the vector belong to the convolutions."""
        return sum(self.weight_counts[: len(self.stages)])

    def layers(self, vector: Array) -> list[Layer]:
        """Views into `vector`."""
        layers, end = [], 0
        pools = [stage.pool for stage in self.stages] + [0] * (len(self.hidden) + 1)
        for shape, count, pool in zip(self.shapes, self.weight_counts, pools, strict=True):
            part, end = vector[end : end + count], end + count
            layers.append(Layer(part[: -shape[0]].reshape(shape), part[-shape[0] :], pool))
        return layers
