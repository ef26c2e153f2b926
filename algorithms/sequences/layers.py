"""The pieces of which the networks are made. Each returns its output and its backward pass.

A backward pass takes the loss's gradient with respect to the output, and returns the gradient with respect to
the input. It stores each weight's gradient in `grads`, under the weight's name.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import agrees, editable, runs_user_code

Weights = dict[str, Array]
Backward = Callable[[Array, Weights], Array]


@editable()
def attention(Q: Array, K: Array, V: Array, allowed: Array) -> tuple[Array, Array]:
    """softmax(Q Kᵀ / √d) V: each query takes a mix of the values, most from the keys that match it best.

    Q: (lines, heads, T, d). K, V: (lines, heads, S, d); K.mT swaps the last two axes.
    allowed: (lines, heads, T, S), False at keys in the future or in the padding, which get no weight.
    Returns the mix, (lines, heads, T, d), and the softmax's weights, (lines, heads, T, S).
    """
    scores = np.where(allowed, Q @ K.mT / Q.shape[-1] ** 0.5, -np.inf)
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    weights = odds / odds.sum(axis=-1, keepdims=True)
    return weights @ V, weights


class Attended(NamedTuple):
    queries: Array
    keys: Array
    values: Array
    shares: Array  # (…, T, S): how much each query takes from each key's value
    allowed: Array
    mixed: Array
    backward: Callable[[Array], tuple[Array, Array, Array]]


def attend(Q: Array, K: Array, V: Array, allowed: Array) -> Attended:
    """`attention`, with its backward pass.

    Q: (…, T, d). K, V: (…, S, d). allowed: (…, T, S), False at keys in the future or in the padding.
    """
    scale = Q.shape[-1] ** -0.5
    # Keys run down the columns, since NumPy sums along those several times faster.
    scores = K @ (Q * scale).mT + np.where(allowed, 0, -np.inf).astype(Q.dtype).mT
    shares = np.exp(scores - scores.max(axis=-2, keepdims=True))
    shares /= shares.sum(axis=-2, keepdims=True)
    mixed = shares.mT @ V
    if runs_user_code():
        own, weights = (
            part.astype(Q.dtype) for part in attention(Q, K, V, np.broadcast_to(allowed, shares.mT.shape))
        )
        if not (agrees(own, mixed) and agrees(weights, shares.mT)):
            mixed, shares = own, weights.mT

    def backward(d_mixed: Array) -> tuple[Array, Array, Array]:
        d_scores = shares * (V @ d_mixed.mT - np.vecdot(mixed, d_mixed)[..., None, :])
        return d_scores.mT @ K * scale, d_scores @ Q * scale, shares @ d_mixed

    return Attended(Q, K, V, shares.mT, allowed, mixed, backward)


def look_up(w: Weights, name: str, codes: Array) -> tuple[Array, Callable[[Array, Weights], None]]:
    """x W for one-hot x, which is W's row for each symbol. The last row, for unknown symbols, stays 0."""
    table = w[name]

    def backward(d: Array, grads: Weights) -> None:
        flat, d = codes.ravel(), d.reshape(codes.size, -1)
        present = np.arange(len(table) - 1) if len(table) <= 100 else np.unique(flat[flat >= 0])
        grads[name] = np.zeros_like(table)
        grads[name][present] = (present[:, None] == flat).astype(d.dtype) @ d

    return table.take(codes, axis=0), backward


def linear(w: Weights, name: str, x: Array) -> tuple[Array, Backward]:
    """x W + b, along the last axis."""
    W, rows = w[f"{name} W"], x.reshape(-1, x.shape[-1])

    def backward(d: Array, grads: Weights) -> Array:
        d = d.reshape(len(rows), -1)
        grads[f"{name} W"], grads[f"{name} b"] = rows.T @ d, column_sums(d)
        return np.asarray(d @ W.T).reshape(x.shape)

    return (rows @ W + w[f"{name} b"]).reshape(*x.shape[:-1], -1), backward


def normalise(x: Array) -> tuple[Array, Callable[[Array], Array]]:
    """Layer normalisation: give each symbol's vector mean 0 and variance 1. The next layer rescales it."""
    mean = np.full((x.shape[-1], 1), 1 / x.shape[-1], x.dtype)
    centred = x - x @ mean
    scale = 1 / np.sqrt((centred * centred) @ mean + 1e-5)
    y = centred * scale

    def backward(d: Array) -> Array:
        return np.asarray(scale * (d - d @ mean - y * ((d * y) @ mean)))

    return y, backward


def log_chances(w: Weights, states: Array) -> Array:
    """ln softmax(W s + b). states: (N, H) → (V, N), a column for each prediction."""
    scores = w["output W"] @ states.T + w["output b"][:, None]
    scores -= scores.max(axis=0)
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=0)))


def surprise(w: Weights, states: Array, targets: Array, grads: Weights) -> tuple[float, Array]:
    """The loss Σ −ln p(target), and its gradient with respect to the states.

    The gradient with respect to the scores is p minus the one-hot target.
    """
    logs, own = log_chances(w, states), (targets, np.arange(len(targets)))
    d_scores = np.exp(logs)
    d_scores[own] -= 1
    grads["output W"], grads["output b"] = d_scores @ states, d_scores.sum(axis=1)
    return -float(logs[own].sum()), d_scores.T @ w["output W"]


def column_sums(values: Array) -> Array:
    """The sum of each column. A product with ones is several times faster than `sum`."""
    return np.asarray(np.ones(len(values), values.dtype) @ values)
