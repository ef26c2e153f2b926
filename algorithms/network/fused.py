"""The fast form of `backpropagation`, for a network without dropout or batch normalisation.

On a small batch NumPy's cost per call outweighs the arithmetic, so this makes as few calls as it can.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike

from algorithms.core.arrays import Array
from algorithms.descent.losses import LossFunction, softmax_loss
from algorithms.network.layers import Architecture, activation_of


class FusedPass:
    """Working space for batches of n points, with a row per unit and a column per point.

    In the flat vector b follows W, so with a row of ones under each layer's inputs, one product gives
    aW + b and another gives the gradients of both.
    """

    def __init__(
        self, architecture: Architecture, loss: LossFunction, n: int, dtype: DTypeLike = float
    ) -> None:
        self.loss = _two_class_loss if loss is softmax_loss and architecture.sizes[-1] == 2 else loss
        self.activate, self.slope_of = activation_of(architecture.activation)
        self.vector, self.gradient = np.empty((2, architecture.weight_count), dtype)
        self.inputs = [np.ones((size + 1, n), dtype) for size in architecture.sizes[:-1]]
        self.weights = _matrices(self.vector, architecture.sizes)
        self.gradients = _matrices(self.gradient, architecture.sizes)
        # Creating a view is a NumPy call too, so the views are created once.
        units = [inputs[:-1] for inputs in self.inputs]
        self._features, self._last_inputs = units[0].T, self.inputs[-1].T
        self._forward = list(zip((W.T for W in self.weights), self.inputs, units[1:], strict=False))
        without_offsets = (W[:-1] for W in self.weights)
        self._backward = list(zip(self.inputs, self.gradients, without_offsets, strict=True))[:0:-1]

    def __call__(self, vector: Array, features: Array, targets: Array) -> tuple[float, Array]:
        """The summed loss and its gradient, which the next call overwrites."""
        self.vector[...] = vector
        self._features[...] = features
        slopes = []
        for transposed, inputs, units in self._forward:
            z = transposed.dot(inputs)
            units[...] = a = self.activate(z)
            slopes.append(self.slope_of(z, a))
        loss, delta = self.loss(self._last_inputs.dot(self.weights[-1]), targets)
        delta = delta.T
        for inputs, gradient, weights in self._backward:
            inputs.dot(delta.T, gradient)
            delta = weights.dot(delta)
            delta *= slopes.pop()
        self.inputs[0].dot(delta.T, self.gradients[0])
        return loss, self.gradient


_SWAPPED_DIFFERENCES = np.array([[-1.0, 1.0], [1.0, -1.0]])


def _two_class_loss(scores: Array, one_hot: Array) -> tuple[float, Array]:
    """`softmax_loss`, in which −log p of each class is log(1 + exp(the other's score − its own))."""
    surprises = np.logaddexp(0.0, scores.dot(_SWAPPED_DIFFERENCES))
    return float(np.vdot(one_hot, surprises)), np.exp(-surprises) - one_hot


def _matrices(vector: Array, sizes: tuple[int, ...]) -> list[Array]:
    """Each layer's W over b, (inputs + 1, units), as a view."""
    shapes = [(inputs + 1, units) for inputs, units in pairwise(sizes)]
    parts = np.split(vector, np.cumsum([rows * columns for rows, columns in shapes])[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]
