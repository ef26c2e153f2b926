"""Choosing some of the points, where all of them would be too many to draw."""

import numpy as np

from algorithms.core.arrays import Array


def at_most(rows: Array, count: int) -> Array:
    """A fixed random selection. Every k-th row could miss a class, since samples deal the classes in turn."""
    return (
        rows if len(rows) <= count else np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
    )
