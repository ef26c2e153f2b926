"""Encoding categories as numbers, and finding the plane in which the points vary most."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Scaler


def width_of(categories: int) -> int:
    """The number of columns: one for two categories, or else one each, so that no order is implied."""
    return categories if categories > 2 else 1


def encode(values: Array, categories: Array) -> Array:
    """values: (n, k), where a category is its number from 0. categories: (k,), 0 for a column of numbers.

    Returns (n, d), with each column of three categories or more made one-hot.
    """
    if not (categories > 2).any():
        return values
    columns = zip(values.T[..., None], categories, strict=True)
    return np.hstack(
        [column == np.arange(count) if count > 2 else column for column, count in columns], dtype=float
    )


def decode(X: Array, categories: Array) -> Array:
    """The values whose encoding is nearest to X."""
    parts = np.split(X, np.cumsum([width_of(count) for count in categories])[:-1], axis=1)
    return np.column_stack(
        [
            part.argmax(axis=1) if count > 2 else np.clip(part.round(), 0, count - 1) if count else part
            for part, count in zip(parts, categories, strict=True)
        ]
    ).astype(float)


def principal_plane(X: Array) -> tuple[Scaler, Array, Array]:
    """The first two principal axes of the standardised X, (d, 2), and each one's share of the variance."""
    scaler = Scaler.fitted(X)
    Z = scaler.apply(X)
    variances, axes = np.linalg.eigh(Z.T @ Z)
    first_two = axes[:, [-1, -2]]
    signs = np.sign(first_two[np.abs(first_two).argmax(axis=0), [0, 1]])  # an eigenvector's sign is arbitrary
    return scaler, first_two * signs, np.maximum(variances[[-1, -2]], 0) / (variances.sum() or 1.0)
