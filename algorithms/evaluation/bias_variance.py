"""Where a regression's error comes from, when the truth is known.

With y = f(x) + noise, and h the fit to a random data set, whose mean over all data sets is h̄:

    E (h(x) − y)²  =  (h̄(x) − f(x))²  +  E (h(x) − h̄(x))²  +  Var y
    expected error        bias²              variance          noise

The mean of N fits is itself off by variance / N, which would pass for bias. The estimates move that share
from bias² back to variance, so their sum is unchanged.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.refits import Draw, Refits, refit


class Decomposition(NamedTuple):
    """The numbers are means over the places. They are NaN until one fit has succeeded."""

    refits: Refits
    mean: Array  # h̄ at each place
    bias_squared: float
    variance: float
    noise: float
    expected_error: float


def bias_variance(
    learner: TabularLearner,
    draw: Draw,
    true_mean: Callable[[Array], Array],
    true_variance: Callable[[Array], Array],
    places: Array,
    count: int = 50,
    seed: int = 0,
) -> Iterator[Decomposition]:
    """The estimate after each fit. Both callables take `places`, (p, d), and give a number for each."""
    truth, noise = np.ravel(true_mean(places)), float(np.mean(true_variance(places)))
    for refits in refit(learner, draw, places, count, seed):
        fits = refits.predictions if len(refits.predictions) else np.full((1, len(places)), np.nan)
        with np.errstate(all="ignore"):
            mean = fits.mean(axis=0)
            apparent_bias, scatter = float(np.mean((mean - truth) ** 2)), float(np.mean((fits - mean) ** 2))
            by_chance = min(scatter / max(len(fits) - 1, 1), apparent_bias)
            bias_squared, variance = apparent_bias - by_chance, scatter + by_chance
            expected_error = float(np.mean((fits - truth) ** 2)) + noise
        yield Decomposition(refits, mean, bias_squared, variance, noise, expected_error)
