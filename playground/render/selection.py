"""Choosing some of the points, where all of them would be too many to draw."""

import numpy as np

from algorithms.core.arrays import Array


def at_most(rows: Array, count: int) -> Array:
    """Select at most `count` rows, at random but repeatably.

    Taking every k-th row could miss a class, since samples list the classes in turn.
    """
    return (
        rows if len(rows) <= count else np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
    )
