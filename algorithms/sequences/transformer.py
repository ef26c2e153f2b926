"""A small causal transformer: no state is carried along; each symbol looks back at all before it.

Objective: the mean of −ln p(a symbol | those before it).
Shapes: B lines at once, of up to T symbols, with H numbers for each symbol.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.learner import Code, FastForm
from algorithms.core.settings import inherited, setting
from algorithms.sequences.batches import Batch, Streams, after_prompt, next_symbols
from algorithms.sequences.layers import (
    Backward,
    Weights,
    attend,
    attention,
    linear,
    look_up,
    normalise,
    surprise,
)
from algorithms.sequences.network import Network, Pass, Trace, Weight, dense
from algorithms.sequences.text import Text
from algorithms.sequences.training import NetworkLearner


def self_attention(
    w: Weights, name: str, x: Array, heads: int, trace: Trace | None
) -> tuple[Array, Backward]:
    """x + attention: each head mixes the values of this symbol and earlier ones. x: (T, B, H)."""
    T, B, H = x.shape
    normal, normal_back = normalise(x)
    qkv, qkv_back = linear(w, f"{name} qkv", normal)
    Q, K, V = qkv.reshape(T, B, 3, heads, -1).transpose(2, 1, 3, 0, 4)  # each (B, heads, T, H / heads)
    attended = attend(Q, K, V, allowed=np.tri(T, dtype=bool))  # never the future, and so never padding
    change, join_back = linear(w, f"{name} join", attended.mixed.transpose(2, 0, 1, 3).reshape(T, B, H))
    if trace is not None:
        trace.attention.append(attended)

    def backward(d: Array, grads: Weights) -> Array:
        d_mixed = join_back(d, grads).reshape(T, B, heads, -1).transpose(1, 2, 0, 3)
        d_qkv = np.stack(attended.backward(d_mixed)).transpose(3, 1, 0, 2, 4)
        return np.asarray(d + normal_back(qkv_back(d_qkv, grads)))

    return x + change, backward


def feed_forward(w: Weights, name: str, x: Array) -> tuple[Array, Backward]:
    """x + a network of one hidden layer, applied to each symbol alone."""
    normal, normal_back = normalise(x)
    sums, hidden_back = linear(w, f"{name} hidden", normal)
    change, change_back = linear(w, f"{name} change", np.maximum(sums, 0))

    def backward(d: Array, grads: Weights) -> Array:
        return np.asarray(d + normal_back(hidden_back(change_back(d, grads) * (sums > 0), grads)))

    return x + change, backward


def positions(T: int, H: int) -> Array:
    """The positional encoding, (T, H): sines and cosines of increasing wavelength."""
    units = np.arange(H)
    return np.asarray(np.sin(np.arange(T)[:, None] * 2 / 200 ** (units // 2 * 2 / H) + units % 2 * np.pi / 2))


@dataclass(frozen=True)
class Blocks(Network):
    layers: int
    heads: int
    positions: bool

    def forward(self, w: Weights, batch: Batch, trace: Trace | None = None) -> Pass:
        """Add each symbol's embedding and positional encoding, then apply the layers. Gives (T, B, H)."""
        x, look_up_backward = look_up(w, "embedding", batch.reads)
        if self.positions:
            x += positions(len(x), self.units)[:, None].astype(x.dtype)
        layers, passes = [x], []
        for layer in range(1, self.layers + 1):
            x, attention_back = self_attention(w, f"layer {layer}", x, self.heads, trace)
            x, feed_back = feed_forward(w, f"layer {layer}", x)
            layers.append(x)
            passes += [attention_back, feed_back]
        states, normal_back = normalise(x)
        if trace is not None:
            trace.layers = layers

        def backward(d_states: Array, grads: Weights) -> None:
            d = normal_back(d_states)
            for back in reversed(passes):
                d = back(d, grads)
            look_up_backward(d, grads)
            if trace is not None:
                trace.gradients = list(d)

        return states, backward

    def own_weights(self) -> dict[str, Weight]:
        H = self.units
        weights = {"embedding": Weight((self.size + 1, H), 0.7, by_symbol=True)}
        for name in (f"layer {layer}" for layer in range(1, self.layers + 1)):
            weights |= dense(f"{name} qkv", H, 3 * H, 0.5) | dense(f"{name} join", H, H, 0.5)
            weights |= dense(f"{name} hidden", H, 2 * H) | dense(f"{name} change", 2 * H, H, 0.5)
        return weights

    def streams(self, text: Text) -> Streams:
        return next_symbols(text) if text.inputs is None else after_prompt(text, text.inputs)


class Transformer(NetworkLearner):
    key = "transformer"
    title = "Transformer"
    summary = "Each symbol attends to those before it, in several heads and layers, with no recurrence."
    rule = (attention, self_attention, feed_forward, positions, Blocks.forward, surprise)
    fast_form = FastForm((attend,), (attention,), "It also gives the backward pass.", "fuller form")
    main_settings = ("layers", "heads", "units", "learning_rate")

    learning_rate: float = inherited(NetworkLearner, "learning_rate", default=0.003)
    units: int = inherited(NetworkLearner, "units", help="The size of each symbol's vector.")
    layers: int = setting(
        2,
        "Layers",
        "Rounds of attention, each followed by a small network.",
        ge=1,
        le=6,
        slider=(1, 6),
        restarts=True,
    )
    heads: int = setting(
        2,
        "Heads",
        "The number of attention heads in a layer. They share the units, which are rounded up to divide "
        "evenly.",
        ge=1,
        le=8,
        slider=(1, 8),
        restarts=True,
    )
    positions: bool = setting(
        True,
        "Positions",
        "Add a positional encoding to each symbol. Attention alone ignores order.",
        restarts=True,
    )

    def rule_in_use(self) -> Code:
        return tuple(part for part in super().rule_in_use() if self.positions or part is not positions)

    def network(self, size: int) -> Network:
        return Blocks(
            size, -(-self.units // self.heads) * self.heads, self.layers, self.heads, self.positions
        )

    def own_formulas(self) -> dict[str, str]:
        return {
            "Attention": r"a_{tj} = \text{softmax}_{j \le t}(q_t \cdot k_j / \sqrt{d})",
            "Layer": "\n".join(
                [
                    r"x_t \leftarrow x_t + [\sum_j a_{tj}\, v_j]_\text{heads}\, W",
                    r"x_t \leftarrow x_t + \text{relu}(\text{norm}(x_t)\, W_1)\, W_2",
                ]
            ),
            "Prediction": r"p_t = \text{softmax}(W_\text{out}\, \text{norm}(x_t) + b_\text{out})",
        }
