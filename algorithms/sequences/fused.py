"""The fast form of `unroll(lstm, …)`. A test checks it against the plain rule in cells.py.

The loops over time contain only what depends on the previous time step. One tanh call computes all four
blocks, since σ(z) = ½ + ½ tanh(z / 2). Each block is contiguous in memory, and the derivatives are computed
for all time steps at once.
"""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.sequences.cells import Gradients, Unrolled


def unroll_lstm(drive: Array, U: Array, s: Array, c: Array) -> Unrolled:
    (T, B, _), H, kind = drive.shape, len(U), drive.dtype
    half = kind.type(0.5)
    parts = np.empty((T, 4, B, H), kind)
    parts[...] = drive.reshape(T, B, 4, H).transpose(0, 2, 1, 3)
    parts[:, :3] *= half
    blocks = U.reshape(H, 4, H).transpose(1, 0, 2).copy()
    blocks[:3] *= half
    states, memories = np.empty((2, T + 1, B, H), kind)
    shown, kept, added = np.empty((3, T, B, H), kind)
    states[0], memories[0] = s, c
    recurrent = np.empty((4, B, H), kind)
    o, f, i, candidate = parts.transpose(1, 0, 2, 3)
    for t, z in enumerate(parts):
        if t % 16 == 15:
            checkpoint()
        z += np.matmul(s, blocks, recurrent)
        gates = np.tanh(z, z)[:3]
        gates *= half
        gates += half
        c = np.add(np.multiply(f[t], c, kept[t]), np.multiply(i[t], candidate[t], added[t]), memories[t + 1])
        s = np.multiply(o[t], np.tanh(c, shown[t]), states[t + 1])

    def backward(d_states: Array, d_memories: Array | None) -> Gradients:
        slopes = 1 - parts  # of the state by the first block of z, and of the memory by the other three
        slopes[:, 0] *= states[1:]
        slopes[:, 1] *= kept
        slopes[:, 2] *= added
        slopes[:, 3] *= i + added
        through_memory = o - states[1:] * shown
        dz, transposed = np.empty((T, B, 4 * H), kind), np.ascontiguousarray(U.T)
        by_block = dz.reshape(T, B, 4, H).transpose(0, 2, 1, 3)
        ds, dc = np.zeros((2, B, H), kind)
        for t in reversed(range(T)):
            ds += d_states[t]
            dc += ds * through_memory[t]
            if d_memories is not None:
                dc += d_memories[t]
            slopes[t, 0] *= ds
            slopes[t, 1:] *= dc
            by_block[t] = slopes[t]
            np.dot(dz[t], transposed, ds)
            dc *= f[t]
        return Gradients(dz, states[:-1].reshape(-1, H).T @ dz.reshape(-1, 4 * H), ds, dc, [])

    return Unrolled(states, memories, backward, [])
