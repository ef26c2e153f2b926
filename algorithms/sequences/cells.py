"""Recurrent cells, and back-propagation through time.

A cell takes its sums z = x W + s U + b, (B, k H), and its old state s and memory c, (B, H), for B lines and H
units. Only the LSTM uses the memory. Its `backward` takes the loss's gradients with respect to the new state
and memory, and returns those with respect to z, the old state and the old memory. The gradient for the old
state leaves out the path through z.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.network.activations import sigmoid


class Moment(NamedTuple):
    state: Array
    memory: Array
    parts: tuple[Array, ...]  # each of the k blocks of z, after its activation function
    backward: Callable[[Array, Array], tuple[Array, Any, Array]]


def plain(z: Array, s: Array, c: Array) -> Moment:
    """s′ = tanh z"""
    state = np.tanh(z)

    def backward(ds: Array, dc: Array) -> tuple[Array, Any, Array]:
        return ds * (1 - state**2), 0, dc

    return Moment(state, c, (state,), backward)


def gated(z: Array, s: Array, c: Array) -> Moment:
    """s′ = (1 − g) s + g s̃: the gate g mixes the old state with a candidate s̃."""
    H = s.shape[1]
    g, candidate = sigmoid(z[:, :H]), np.tanh(z[:, H:])

    def backward(ds: Array, dc: Array) -> tuple[Array, Any, Array]:
        dz = [ds * (candidate - s) * g * (1 - g), ds * g * (1 - candidate**2)]
        return np.concatenate(dz, axis=1), ds * (1 - g), dc

    return Moment((1 - g) * s + g * candidate, c, (g, candidate), backward)


def lstm(z: Array, s: Array, c: Array) -> Moment:
    """c′ = f c + i c̃ and s′ = o tanh c′, where o, f and i are the output, forget and input gates."""
    H = s.shape[1]
    o, f, i = np.hsplit(sigmoid(z[:, : 3 * H]), 3)
    candidate = np.tanh(z[:, 3 * H :])
    memory = f * c + i * candidate
    shown = np.tanh(memory)

    def backward(ds: Array, dc: Array) -> tuple[Array, Any, Array]:
        dc = dc + ds * o * (1 - shown**2)
        dz = [
            ds * shown * o * (1 - o),
            dc * c * f * (1 - f),
            dc * candidate * i * (1 - i),
            dc * i * (1 - candidate**2),
        ]
        return np.concatenate(dz, axis=1), 0, dc * f

    return Moment(o * shown, memory, (o, f, i, candidate), backward)


class Gradients(NamedTuple):
    z: Array  # (T, B, k H)
    U: Array
    first_state: Array
    first_memory: Array
    carried: list[tuple[Array, Array]]  # the gradients for the state and the memory at each time


class Unrolled(NamedTuple):
    states: Array  # (T + 1, B, H), from the one before any symbol
    memories: Array
    backward: Callable[[Array, Array | None], Gradients]
    moments: list[Moment]


def unroll(cell: Callable[..., Moment], drive: Array, U: Array, s: Array, c: Array) -> Unrolled:
    """Run one cell along T symbols. drive: (T, B, k H), which is x W + b at every time. U: (H, k H)."""
    moments, states, memories = [], [s], [c]
    for x in drive:
        moments.append(cell(x + states[-1] @ U, states[-1], memories[-1]))
        states.append(moments[-1].state)
        memories.append(moments[-1].memory)
    S = np.stack(states)

    def backward(d_states: Array, d_memories: Array | None) -> Gradients:
        """Back-propagation through time.

        d_states: (T, B, H), the gradient for each state from its own output, without the later states.
        """
        dz, ds, dc, carried = np.empty_like(drive), np.zeros_like(s), np.zeros_like(c), []
        for t in reversed(range(len(drive))):
            ds, dc = ds + d_states[t], dc if d_memories is None else dc + d_memories[t]
            carried.append((ds, dc))
            dz[t], ds, dc = moments[t].backward(ds, dc)
            ds = ds + dz[t] @ U.T
        return Gradients(dz, np.tensordot(S[:-1], dz, ((0, 1), (0, 1))), ds, dc, carried[::-1])

    return Unrolled(S, np.stack(memories), backward, moments)


class Cell(NamedTuple):
    rule: Callable[[Array, Array, Array], Moment]
    parts: tuple[str, ...]  # the names of z's blocks; all but the last are gates
    keeps: tuple[int, ...]  # for each block, the sign of a bias that makes the cell keep its old state
    formulas: tuple[str, ...]


_SUM = r"x_t W{0} + s_{{t-1}} U{0} + b{0}"
CELLS = {
    "plain": Cell(plain, ("state",), (0,), (rf"s_t = \tanh({_SUM.format('')})",)),
    "gated": Cell(
        gated,
        ("gate", "candidate"),
        (-1, 0),
        (
            rf"g_t = \sigma({_SUM.format('_g')})",
            rf"\tilde s_t = \tanh({_SUM.format('')})",
            r"s_t = (1 - g_t)\, s_{t-1} + g_t\, \tilde s_t",
        ),
    ),
    "lstm": Cell(
        lstm,
        ("output gate", "forget gate", "input gate", "candidate"),
        (0, 1, -1, 0),
        (
            rf"o_t, f_t, i_t = \sigma({_SUM.format('_{o,f,i}')})",
            rf"c_t = f_t\, c_{{t-1}} + i_t \tanh({_SUM.format('')})",
            r"s_t = o_t \tanh c_t",
        ),
    ),
}
