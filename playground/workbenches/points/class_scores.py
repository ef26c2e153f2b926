"""What a classifier says about the scene's positive class, and the measures that follow from that."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.model import Model
from algorithms.core.step import Step
from algorithms.evaluation.calibration import brier_score
from algorithms.evaluation.roc import Counts, roc_curve
from playground.workbench.measures import Measure
from playground.workbenches.points.scene import PointsScene


class ClassScores(NamedTuple):
    """One entry for each row."""

    rows: Array
    positive: Array  # it has the positive class
    called: Array  # the model gives it that class
    scores: Array | None  # of that class; None if no training point has it
    are_probabilities: bool

    def known_scores(self) -> Array:
        if self.scores is None:
            raise ValueError("No training point has the positive class, so the model has no score for it.")
        return self.scores


def class_scores(scene: PointsScene, model: Model, test: bool) -> ClassScores:
    """Score the training or the test points. Raises ValueError if that is impossible."""
    rows, label = scene.scored_rows(test), scene.positive_class
    if scene.task != "classification" or not len(rows):
        raise ValueError("There are no points with a label to compare with.")
    scores = model.scores(scene.problem(rows).X)
    if not np.isfinite(scores).all():
        raise ValueError("The scores are too large to measure.")
    called = model.classes[model.merits(scores).argmax(axis=1)] == label
    own = scores[:, model.classes.tolist().index(label)] if label in model.classes else None
    return ClassScores(rows, scene.points.labels[rows] == label, called, own, model.probabilistic)


def _brier(found: ClassScores) -> float | None:
    return brier_score(found.positive, found.known_scores()) if found.are_probabilities else None


class _Kind(NamedTuple):
    key: str
    title: str
    help: str
    value: Callable[[ClassScores], float | None]
    is_share: bool = False


_KINDS = (
    _Kind(
        "recall",
        "recall",
        "Of the positive points, the share that the model calls positive.",
        lambda found: Counts.of(found.positive, found.called).recall,
        is_share=True,
    ),
    _Kind(
        "precision",
        "precision",
        "Of the points that the model calls positive, the share that are.",
        lambda found: Counts.of(found.positive, found.called).precision,
        is_share=True,
    ),
    _Kind(
        "auc",
        "ROC area",
        "The chance that a positive point gets a higher score than another point.",
        lambda found: roc_curve(found.positive, found.known_scores()).area,
    ),
    _Kind(
        "brier",
        "Brier score",
        "The mean squared difference between the positive class's probability and the outcome, 0 or 1.",
        _brier,
    ),
)


def class_measures(scene: PointsScene, positive: str, test: bool) -> list[Measure]:
    """The measures on the training or the test points. `positive` names the class in their titles."""
    scores_of = lru_cache(maxsize=1)(partial(class_scores, scene, test=test))

    def read(kind: _Kind, step: Step) -> float | None:
        try:
            return kind.value(scores_of(step.model))
        except ValueError:
            return None

    prefix, points = ("test", "Test") if test else ("train", "Training")
    return [
        Measure(
            f"{prefix}_{kind.key}",
            f"{points} {kind.title} for {positive}",
            kind.help,
            partial(read, kind),
            is_share=kind.is_share,
            is_about_positive_class=True,
            validation_title=f"Validation {kind.title} for {positive}" if test else "",
        )
        for kind in _KINDS
    ]
