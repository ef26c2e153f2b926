"""Back-propagation seen as a chain of modules: each layer's Z = AW + b, its A = f(Z), and the loss."""

from typing import NamedTuple

from algorithms.core.arrays import Array
from algorithms.network.activations import ACTIVATIONS
from algorithms.network.backpropagation import backward
from algorithms.network.model import Network


class LayerFlow(NamedTuple):
    """One layer's values, and the derivative of the mean loss by each. Each has the shape of its value."""

    W: Array  # (inputs, units)
    b: Array  # (units,)
    Z: Array  # (n, units)
    A: Array  # (n, units). The last layer has no activation, so there A is Z.
    d_W: Array
    d_b: Array
    d_Z: Array
    d_A: Array


class Modules(NamedTuple):
    X: Array  # (n, inputs), as the first layer gets them
    targets: Array
    layers: list[LayerFlow]
    loss: float


def modules(network: Network, X: Array, y: Array) -> Modules:
    """One pass forward and back, as in prediction. y holds class indices, or targets."""
    layers, traces, targets = network.layers, network.trace(network.standardised(X)), network.targets_for(y)
    loss, slopes = network.loss(traces[-1].z, targets)
    gradients, deltas = backward(layers, traces, slopes / len(X), network.architecture.f)
    flows = []
    for depth, (layer, trace, gradient) in enumerate(zip(layers, traces, gradients, strict=True)):
        # ∂loss/∂A is what the next layer passes back, before the activation's slope multiplies it.
        pair = slice(depth, depth + 2)
        d_A = backward(layers[pair], traces[pair], deltas[pair][-1], ACTIVATIONS["identity"])[1][0]
        flows.append(
            LayerFlow(layer.W, layer.b, trace.z, trace.a, gradient.W, gradient.b, deltas[depth], d_A)
        )
    return Modules(traces[0].inputs, targets, flows, loss / len(X))
