"""Whether a classifier's probabilities can be taken at their word.

`positive` is (n,) and true for the points of one class; `probabilities` is (n,), for that class.
"""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array

BINS = 10


class Calibration(NamedTuple):
    """One entry for each bin of probabilities that has points."""

    bins: Array  # its number, from 0
    counts: Array
    predicted: Array  # the mean probability
    observed: Array  # the share of its points that are positive

    @property
    def error(self) -> float:
        return float(np.average(np.abs(self.observed - self.predicted), weights=self.counts))

    def intervals(self, z: float = 1.96) -> tuple[Array, Array]:
        """Wilson's interval for each observed share. It stays within 0 and 1, also for a few points."""
        p, n = self.observed, self.counts
        middle, reach = p + z**2 / (2 * n), z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n**2))
        return (middle - reach) / (1 + z**2 / n), (middle + reach) / (1 + z**2 / n)


def brier_score(positive: Array, probabilities: Array) -> float:
    return float(np.mean((probabilities - positive) ** 2))


def calibration_curve(positive: Array, probabilities: Array) -> Calibration:
    bins = np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], probabilities)
    used, counts = np.unique(bins, return_counts=True)
    predicted, observed = (np.bincount(bins, values)[used] / counts for values in (probabilities, positive))
    return Calibration(used, counts, predicted, observed)
