"""One class against the rest, at every threshold: a point is called positive if its score reaches it.

`positive` is (n,) and true for the points of that class; `scores` is (n,).
"""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array


class Roc(NamedTuple):
    """From (0, 0), at an infinite threshold, to (1, 1)."""

    false_positive_rates: Array
    true_positive_rates: Array
    thresholds: Array

    @property
    def area(self) -> float:
        """The chance that a positive point scores above a negative one; a tie counts half."""
        return float(np.trapezoid(self.true_positive_rates, self.false_positive_rates))


class Counts(NamedTuple):
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


def roc_curve(positive: Array, scores: Array) -> Roc:
    if positive.all() or not positive.any():
        raise ValueError("A ROC curve needs points both in the class and outside it.")
    thresholds = np.append(np.inf, np.unique(scores)[::-1])

    def share_reaching(group: Array) -> Array:
        return np.asarray(1 - np.searchsorted(np.sort(group), thresholds) / len(group))

    return Roc(share_reaching(scores[~positive]), share_reaching(scores[positive]), thresholds)


def counts_at(positive: Array, scores: Array, threshold: float) -> Counts:
    called = scores >= threshold
    cases = (called & positive, called & ~positive, ~called & positive, ~called & ~positive)
    return Counts(*(int(case.sum()) for case in cases))
