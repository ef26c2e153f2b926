"""The bootstrap: estimate how much a fit depends on its training points, without any new data.

Drawing n of the n points with replacement imitates drawing new data. This estimates the variance. It cannot
estimate the bias or the noise, because those need the true function.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.fitting import labelled
from algorithms.evaluation.refits import Refits, refit


class Variation(NamedTuple):
    """How much the fits differ. The values are NaN until one fit has succeeded."""

    refits: Refits
    consensus: Array  # at each place, the mean prediction or the class that most fits choose
    variances: Array  # at each place, the variance or the share of fits that choose another class

    @property
    def variance(self) -> float:
        with np.errstate(all="ignore"):
            return float(self.variances.mean())


def bootstrap(
    learner: TabularLearner, X: Array, y: Array, places: Array, count: int = 50, seed: int = 0
) -> Iterator[Variation]:
    """The estimate at `places`, (p, d), after each fit."""
    known, unlabelled = np.flatnonzero(labelled(y)), np.flatnonzero(~labelled(y))

    def resample(rng: np.random.Generator) -> tuple[Array, Array]:
        rows = np.concatenate([rng.choice(known, len(known)), unlabelled])
        return X[rows], y[rows]

    compare = _disagreement if learner.task == "classification" else _scatter
    for refits in refit(learner, resample, places, count, seed):
        if len(refits.predictions):
            yield Variation(refits, *compare(refits.predictions))
        else:
            yield Variation(refits, *np.full((2, len(places)), np.nan))


def _scatter(fits: Array) -> tuple[Array, Array]:
    with np.errstate(all="ignore"):
        return fits.mean(axis=0), fits.var(axis=0)


def _disagreement(fits: Array) -> tuple[Array, Array]:
    votes = np.array([(fits == label).mean(axis=0) for label in range(fits.max(initial=0) + 1)])
    return votes.argmax(axis=0), 1 - votes.max(axis=0)
