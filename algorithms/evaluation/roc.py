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

    @classmethod
    def of(cls, positive: Array, called: Array) -> "Counts":
        cases = (called & positive, called & ~positive, ~called & positive, ~called & ~positive)
        return cls(*(int(case.sum()) for case in cases))

    @property
    def recall(self) -> float:
        """The true positive rate. Like the other shares, it is NaN if it is a share of no points."""
        return _share(self.true_positives, self.false_negatives)

    @property
    def precision(self) -> float:
        return _share(self.true_positives, self.false_positives)

    @property
    def false_positive_rate(self) -> float:
        return _share(self.false_positives, self.true_negatives)


def _share(part: int, rest: int) -> float:
    return part / (part + rest) if part + rest else np.nan


def roc_curve(positive: Array, scores: Array) -> Roc:
    if positive.all() or not positive.any():
        raise ValueError("A ROC curve needs points both in the class and outside it.")
    thresholds = np.append(np.inf, np.unique(scores)[::-1])

    def share_reaching(group: Array) -> Array:
        return np.asarray(1 - np.searchsorted(np.sort(group), thresholds) / len(group))

    return Roc(share_reaching(scores[~positive]), share_reaching(scores[positive]), thresholds)


class PrecisionRecall(NamedTuple):
    """At each distinct score, from the highest."""

    recalls: Array
    precisions: Array
    thresholds: Array

    @property
    def average_precision(self) -> float:
        """The mean of the precision at each positive point's own score."""
        return float(np.diff(self.recalls, prepend=0) @ self.precisions)


def precision_recall_curve(roc: Roc, positive_share: float) -> PrecisionRecall:
    """The same thresholds as the ROC curve's. Precision also depends on how common the positive class is."""
    hits = roc.true_positive_rates[1:] * positive_share
    false_alarms = roc.false_positive_rates[1:] * (1 - positive_share)
    return PrecisionRecall(roc.true_positive_rates[1:], hits / (hits + false_alarms), roc.thresholds[1:])
