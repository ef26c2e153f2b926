"""Dividing points into folds. The result gives each point the number of the fold that holds it out."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Array
from algorithms.evaluation.fitting import labelled

NEVER_HELD_OUT = -1  # an unlabelled point cannot be scored, so every fold trains on it


def k_fold(y: Array, k: int, *, stratified: bool, seed: int = 0) -> Array:
    """Assign the shuffled points to the folds in turn. If stratified, do so one class at a time."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(labelled(y)))
    if k < 2:
        raise ValueError("Cross-validation needs at least 2 folds.")
    if len(rows) < k:
        raise ValueError(f"{k:,} folds need at least {k:,} points to score, and there are {len(rows):,}.")
    if stratified:
        rows = rows[np.argsort(np.ma.getdata(y)[rows], kind="stable")]
    return _assign_in_turn(len(y), rows, k)


def leave_one_out(y: Array) -> Array:
    rows = np.flatnonzero(labelled(y))
    if len(rows) < 2:
        raise ValueError("Leaving one out needs at least 2 points to score.")
    return _assign_in_turn(len(y), rows, len(rows))


def rare_class_note(y: Array, k: int, names: Sequence[str]) -> str:
    """A warning if some class, y's index into `names`, cannot have a point in each of k folds."""
    counts = np.bincount(np.ma.compressed(y))
    left_out_singly = k >= counts.sum()  # in leave-one-out, only a class with one point is a problem
    rare = np.flatnonzero((counts > 0) & (counts < (2 if left_out_singly else k)))
    if not len(rare):
        return ""
    listed = ", ".join(f"{names[index]!r} has {counts[index]:,}" for index in rare.tolist())
    note = f"A class needs {k:,} points to be scored in each of {k:,} folds, but {listed}."
    if counts[rare].min() > 1:
        return f"{note} Use {counts[rare].min():,} folds, or add points."
    alone = "A class of one point is unknown to the fold that holds it out, so it always counts as a mistake."
    return alone if left_out_singly else f"{note} {alone}"


def fold_count(folds: Array) -> int:
    return int(folds.max()) + 1


def _assign_in_turn(n: int, rows: Array, k: int) -> Array:
    folds = np.full(n, NEVER_HELD_OUT)
    folds[rows] = np.arange(len(rows)) % k
    return folds
