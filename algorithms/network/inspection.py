"""Looking inside a network: what its units respond to, and how gradients flow through it."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.network.backpropagation import backward
from algorithms.network.model import Network


class Flow(NamedTuple):
    """One pass forward and back, as in prediction. Lists have an entry per layer unless noted."""

    activations: list[Array]  # (n, units), for the inputs too
    deltas: list[Array]  # ∂loss/∂z of each point's own loss, (n, units)
    weight_gradients: list[Array]  # ∂(mean loss)/∂W
    dead: list[Array]  # hidden layers: the units that pass no gradient back for any point

    @property
    def gradient_sizes(self) -> list[float]:
        """The root mean square of each layer's gradient."""
        return [float(np.sqrt(np.mean(gradient**2))) for gradient in self.weight_gradients]


def responses(network: Network, X: Array) -> list[Array]:
    """What every unit outputs at X: the features, each hidden layer, then the predictions; (n, units)."""
    traces = network.trace(network.standardised(X))
    return [*(trace.inputs for trace in traces), network.scores(X)]


def flow(network: Network, X: Array, y: Array) -> Flow:
    """y holds class indices, or targets."""
    f, traces = network.architecture.f, network.trace(network.standardised(X))
    slopes = network.loss(traces[-1].z, network.targets_for(y))[1]
    sums, deltas = backward(network.layers, traces, slopes, f)
    gradients = [layer.W / len(X) for layer in sums]
    dead = [np.abs(f.slope(trace.z, trace.a)).max(axis=0) <= 1e-6 for trace in traces[:-1]]
    return Flow([*(trace.inputs for trace in traces), network.scores(X)], deltas, gradients, dead)
