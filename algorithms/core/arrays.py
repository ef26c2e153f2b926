"""Array types and the few array idioms that several learners share."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.core.interruption import checkpoint

Array = NDArray[Any]
Rows = Array | slice
ALL = slice(None)


def one_hot(indices: Array, columns: int) -> Array:
    """(n,) indices → (n, columns), with a 1 in each row's own column."""
    return np.eye(columns).take(indices, axis=0)


def softmax(scores: Array) -> Array:
    """Turn the last axis into probabilities. Subtracting the largest score prevents overflow."""
    odds = np.exp(scores - largest(scores)[..., None])
    return np.asarray(odds / total(odds)[..., None])


def log_sum_exp(scores: Array) -> Array:
    """log Σ exp over the last axis, without overflow."""
    top = largest(scores)
    return np.asarray(top + np.log(total(np.exp(scores - top[..., None]))))


def largest(values: Array) -> Array:
    """The maximum over a short last axis. A loop over the columns is many times faster than `max`."""
    top = values[..., 0]
    for column in range(1, values.shape[-1]):
        top = np.maximum(top, values[..., column])
    return top


def total(values: Array) -> Array:
    """The sum over a short last axis. A dot product with ones is many times faster than `sum`."""
    return np.asarray(values.dot(_ones(values.shape[-1])))


@cache
def _ones(count: int) -> Array:
    return np.ones(count)


def take(values: Array, rows: Rows) -> Array:
    """The same as `values[rows]`, but several times faster for a small array of row numbers."""
    return values[rows] if isinstance(rows, slice) else values.take(rows, axis=0)


def centre(X: Array) -> Array:
    """Each column's mean. Measuring from the first row makes it exact for a constant column."""
    return np.asarray(X[0] + (X - X[0]).mean(axis=0))


def copy_numbers(X: Array) -> Array:
    """For each row, how many earlier rows are the same."""
    copies = np.zeros(len(X), np.intp)
    # Only rows that share their first coordinate need the slower sort by every coordinate.
    order = X[:, 0].argsort()
    shared = X[order[1:], 0] == X[order[:-1], 0]
    order = np.sort(order[np.append(shared, False) | np.append(False, shared)])
    checkpoint()
    order = order[np.lexsort(X[order].T)]
    is_new = np.append(True, (X[order[1:]] != X[order[:-1]]).any(axis=1))
    positions = np.arange(len(order))
    copies[order] = positions - np.maximum.accumulate(np.where(is_new, positions, 0))
    return copies


def squared_distances(A: Array, B: Array) -> Array:
    """(n, d), (m, d) → (n, m). Subtracting first stays exact far from the origin."""
    squares: Array = np.square(A[:, :1] - B[:, 0])
    for axis in range(1, A.shape[1]):
        squares += np.square(A[:, axis, None] - B[:, axis])
    return squares


def mesh(xs: Array, ys: Array) -> Array:
    """Every pair (x, y), row by row: (len(ys) · len(xs), 2)."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def in_chunks(function: Callable[[Array], Array], rows: Array, size: int) -> Array:
    """Apply `function` to `size` rows at a time, which bounds memory and lets a caller interrupt."""
    if len(rows) <= size:
        return function(rows)
    return np.concatenate([function(rows[part]) for part in parts_of(len(rows), size)])


def parts_of(count: int, size: int) -> Iterator[slice]:
    """Slices of `size` rows that cover `count` rows, with a checkpoint before each."""
    for first in range(0, count, size):
        checkpoint()
        yield slice(first, first + size)


@cache
def keep_freed_memory() -> None:
    """Call this before a loop whose temporary arrays take a few megabytes.

    On Linux, malloc returns free memory to the system once there is twice as much as the largest block that
    was ever freed. Such a loop then spends half its time getting it back. Freeing one large block stops that.
    """
    np.empty(16_000_000, np.uint8)


def rows_for(work_per_row: int) -> int:
    """The number of rows in a chunk that fits the processor's cache and takes about a millisecond."""
    return max(1, 200_000 // max(work_per_row, 1))
