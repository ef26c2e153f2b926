"""Array types and the few array idioms that several learners share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.interruption import checkpoint

Array = NDArray[Any]
Rows = Array | slice
ALL = slice(None)


def one_hot(indices: Array, columns: int) -> Array:
    """(n,) indices → (n, columns), with a 1 in each row's own column."""
    return np.eye(columns)[indices]


def softmax(scores: Array) -> Array:
    """Turn the last axis into probabilities. Subtracting the largest score prevents overflow."""
    odds = np.exp(scores - largest(scores)[..., None])
    return np.asarray(odds / total(odds)[..., None])


def log_sum_exp(scores: Array) -> Array:
    """log Σ exp over the last axis, without overflow."""
    top = largest(scores)
    return np.asarray(top + np.log(total(np.exp(scores - top[..., None]))))


def largest(values: Array) -> Array:
    """The maximum over a short last axis; column by column is many times faster than `max`."""
    top = values[..., 0]
    for column in range(1, values.shape[-1]):
        top = np.maximum(top, values[..., column])
    return top


def total(values: Array) -> Array:
    """The sum over a short last axis; a product is many times faster than `sum`."""
    return np.asarray(values @ np.ones(values.shape[-1], values.dtype))


def squared_distances(A: Array, B: Array) -> Array:
    """(n, d), (m, d) → (n, m). Subtracting first stays exact far from the origin."""
    squares = np.zeros((len(A), len(B)))
    for axis in range(A.shape[1]):
        squares += np.subtract.outer(A[:, axis], B[:, axis]) ** 2
    return squares


def mesh(xs: Array, ys: Array) -> Array:
    """Every pair (x, y), row by row: (len(ys) · len(xs), 2)."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def in_chunks(function: Callable[[Array], Array], rows: Array, size: int) -> Array:
    """Apply `function` to `size` rows at a time, which bounds memory and lets a caller interrupt."""
    if len(rows) <= size:
        return function(rows)
    parts = []
    for first in range(0, len(rows), size):
        checkpoint()
        parts.append(function(rows[first : first + size]))
    return np.concatenate(parts)


def rows_for(work_per_row: int) -> int:
    """How many rows make a chunk that fits the processor's cache and takes about a millisecond."""
    return max(16, 200_000 // max(work_per_row, 1))
