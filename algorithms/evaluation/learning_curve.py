"""How the errors change as there are more points to learn from."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.cross_validation import Split, Summary, summarise, validate
from algorithms.evaluation.folds import NEVER_HELD_OUT, fold_count


class CurvePoint(NamedTuple):
    size: int  # the labelled points trained on
    errors: Summary


def sizes_for(folds: Array, count: int = 10) -> list[int]:
    """Training sizes from 4 up to the most that every fold can train on, evenly spaced on a log scale."""
    fold_sizes = np.bincount(folds[folds != NEVER_HELD_OUT])
    most = int(fold_sizes.sum() - fold_sizes.max())
    return sorted({round(size) for size in np.geomspace(min(4, most), most, count).tolist()})


def learning_curve(
    learner: TabularLearner, X: Array, y: Array, sizes: Iterable[int], folds: Array, seed: int = 0
) -> Iterator[CurvePoint]:
    """Cross-validate on `size` of each fold's training points. A larger sample includes the smaller ones."""

    def split(fold: int, size: int) -> Split:
        rows = np.flatnonzero((folds != fold) & (folds != NEVER_HELD_OUT))
        rows = np.random.default_rng([seed, fold]).permutation(rows)
        if learner.task == "classification":
            rows = rows[_in_proportion(np.ma.getdata(y)[rows])]
        train = folds == NEVER_HELD_OUT
        train[rows[:size]] = True
        return Split(X, y, fold, train, held_out=folds == fold)

    sizes, count = list(sizes), fold_count(folds)
    results = validate(learner, (split(fold, size) for size in sizes for fold in range(count)))
    for size in sizes:
        yield CurvePoint(size, summarise(islice(results, count)))


def _in_proportion(labels: Array) -> Array:
    """An order that begins with one point of each class, and then keeps the classes' proportions."""
    progress = np.zeros(len(labels))
    for label in np.unique(labels):
        members = labels == label
        progress[members] = np.linspace(0, 1, members.sum(), endpoint=False)
    return np.argsort(progress, kind="stable")
