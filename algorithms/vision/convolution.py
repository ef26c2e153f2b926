"""Convolution and pooling, each beside its backward pass.

A stack of maps has the shape (n, channels, rows, columns). As in every network library, a filter is laid on
the picture as it is written and is not flipped: strictly, this is correlation.
"""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import editable


@editable()
def convolve(x: Array, W: Array, b: Array, stride: int = 1) -> Array:
    """z[f, r, c] = b[f] + Σ W[f, channel, i, j] · x[channel, stride·r + i, stride·c + j].

    x: (n, channels, rows, columns), already padded. W: (filters, channels, height, width). b: (filters,).
    Returns z: (n, filters, rows of places, columns of places). The filter is not flipped.
    """
    rows, columns = (x.shape[2] - W.shape[2]) // stride + 1, (x.shape[3] - W.shape[3]) // stride + 1
    z = np.zeros((len(x), len(W), rows, columns)) + b[:, None, None]
    for i, j in np.ndindex(W.shape[2:]):
        under = x[:, :, i::stride, j::stride][:, :, :rows, :columns]  # what weight (i, j) passes over
        z += np.einsum("fk,nkrc->nfrc", W[:, :, i, j], under)
    return z


@editable()
def convolve_backward(x: Array, W: Array, dz: Array) -> tuple[Array, Array, Array]:
    """The loss's gradients with respect to x, W and b, given its gradient dz for `convolve(x, W, b)`.

    A weight is used at every place, so its gradient is a sum over the places.
    """
    dx, dW = np.zeros(x.shape), np.zeros(W.shape)
    rows, columns = dz.shape[2:]
    for i, j in np.ndindex(W.shape[2:]):
        under = np.s_[:, :, i : i + rows, j : j + columns]
        dW[:, :, i, j] = np.einsum("nfrc,nkrc->fk", dz, x[under])
        dx[under] += np.einsum("nfrc,fk->nkrc", dz, W[:, :, i, j])
    return dx, dW, dz.sum(axis=(0, 2, 3))


@editable()
def max_pool(a: Array, height: int, width: int) -> Array:
    """The largest value in each window. Windows do not overlap, and rows or columns left over are dropped.

    a: (n, channels, rows, columns). Returns (n, channels, rows // height, columns // width).
    """
    rows, columns = a.shape[2] // height, a.shape[3] // width
    windows = a[:, :, : rows * height, : columns * width].reshape(*a.shape[:2], rows, height, columns, width)
    return np.asarray(windows.max(axis=(3, 5)))


@editable()
def max_pool_backward(a: Array, height: int, width: int, dpooled: Array) -> Array:
    """Each window's gradient goes to its largest value, and to the first of them in a tie."""
    da, pooled = np.zeros(a.shape), max_pool(a, height, width)
    rows, columns = pooled.shape[2:]
    unclaimed = np.ones(pooled.shape, bool)
    for i, j in np.ndindex(height, width):
        member = np.s_[:, :, i : rows * height : height, j : columns * width : width]
        wins = unclaimed & (a[member] == pooled)
        da[member] = wins * dpooled
        unclaimed &= ~wins
    return da


def places(size: int, kernel: int, stride: int = 1, padding: int = 0) -> int:
    """How many times a filter fits along a side: ⌊(size + 2·padding − kernel) / stride⌋ + 1."""
    return (size + 2 * padding - kernel) // stride + 1


def pad_to_keep_size(x: Array, kernel: int) -> Array:
    """Surround the maps with zeros. With an even kernel, the extra row and column go at the end."""
    margin = ((kernel - 1) // 2, kernel // 2)
    return np.pad(x, ((0, 0), (0, 0), margin, margin))
