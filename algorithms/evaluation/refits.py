"""Training the same learner on many data sets, and collecting its predictions."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.fitting import final_models

Draw = Callable[[np.random.Generator], tuple[Array, Array]]  # gives a fresh X and y


class Refits(NamedTuple):
    predictions: Array  # (fits so far, places)
    failed: int  # data sets that gave no fit
    reason: str  # why the latest failed fit failed


def refit(learner: TabularLearner, draw: Draw, places: Array, count: int, seed: int) -> Iterator[Refits]:
    """After each of `count` data sets, what all the fits so far predict at `places`, (p, d)."""
    predictions = np.zeros((count, len(places)), np.intp if learner.task == "classification" else float)
    fits, reason = 0, ""
    problems = (draw(np.random.default_rng([seed, attempt])) for attempt in range(count))
    for attempt, model in enumerate(final_models(learner, problems)):
        try:
            if isinstance(model, ValueError):
                raise model
            predictions[fits] = model.predict(places)
            if not np.isfinite(predictions[fits]).all():
                raise ValueError("The predictions are too large to measure.")
            fits += 1
        except ValueError as error:
            reason = str(error)
        yield Refits(predictions[:fits], attempt + 1 - fits, reason)
