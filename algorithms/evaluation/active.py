"""Active learning: when labels are costly, ask for the one that the model is least sure of."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.model import Model
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.fitting import Problem, error_on, final_models, labelled


class Round(NamedTuple):
    """The errors after one question. An error is NaN if training failed, and `reason` then says why."""

    labels: int  # how many are known
    asking_error: float
    random_error: float  # the mean of several random orders
    reason: str = ""


def least_sure(model: Model, X: Array, candidates: Array) -> int:
    """Of the rows `candidates`, the one whose two best classes are closest. The earlier wins a tie."""
    if not len(candidates):
        raise ValueError("There is no unlabelled point to ask about.")
    if len(model.classes) < 2:
        return int(candidates[0])
    ranked = np.sort(model.merits(model.scores(X[candidates])), axis=1)
    return int(candidates[np.argmin(ranked[:, -1] - ranked[:, -2])])


def asking_curve(
    learner: TabularLearner,
    X: Array,
    y: Array,
    known: Array,
    scored: tuple[Array, Array],
    questions: int = 20,
    random_orders: int = 5,
    seed: int = 0,
) -> Iterator[Round]:
    """The error on the `scored` X and y before the first question and after each.

    `y` holds the answers, and the mask `known` says which of them the learner is told at the start.
    """
    known = known & labelled(y)
    askable = np.flatnonzero(labelled(y) & ~known)
    rng = np.random.default_rng(seed)
    orders = [rng.permutation(askable) for _ in range(random_orders)]
    waiting = rng.permutation(askable)  # shuffled, so that ties are broken at random
    asked: list[int] = []

    def problem(answered: Array) -> Problem:
        told = known.copy()
        told[answered] = True
        return X, np.ma.array(np.ma.getdata(y), mask=~told)

    def judged(model: Model | ValueError) -> tuple[Model | None, float, str]:
        try:
            if isinstance(model, ValueError):
                raise model
            return model, error_on(model, *scored), ""
        except ValueError as error:
            return None, math.nan, str(error)

    for count in range(min(questions, len(askable)) + 1):
        answered = [np.array(asked, np.intp), *(order[:count] for order in orders)]
        (model, error, reason), *others = map(judged, final_models(learner, map(problem, answered)))
        _, errors, reasons = zip(*others, strict=True)
        yield Round(int(known.sum()) + count, error, float(np.mean(errors)), reason or max(reasons))
        if len(waiting):
            asked.append(int(waiting[0]) if model is None else least_sure(model, X, waiting))
            waiting = waiting[waiting != asked[-1]]
