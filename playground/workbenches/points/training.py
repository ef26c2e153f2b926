"""Train a learner on a scene. The window, the command line and the exports all use this module."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.core.step import Step
from algorithms.core.tabular import TabularLearner, Task
from algorithms.evaluation.metrics import prediction_error
from algorithms.features import FeatureSettings
from playground.scene.examples import NO_EXAMPLES, ExampleSet, Split, fingerprints_of_rows
from playground.scene.scene import ModelEntry
from playground.scene.weights import with_note, with_weights
from playground.wording import number_text, percent_text
from playground.workbenches.points.scene import PointsScene

START_IGNORED = (
    "The starting weights are not used, since they were learned on points that are now test points."
)


def prepare(scene: PointsScene, learner: TabularLearner) -> tuple[TabularLearner, Data]:
    """The training data, and the learner with its per-class settings cut to the classes that have points.

    A model's `classes` are then indices into the scene's class names.
    """
    X, y = scene.problem(scene.training_rows)
    classes = None
    if scene.task == "classification":
        assert y is not None
        classes = np.arange(len(scene.class_names)) if learner.has_prior else np.unique(np.ma.compressed(y))
        learner = learner.for_classes(classes)
    if (
        isinstance(learner, FeatureSettings) and learner.features == "typed"
    ):  # the test points need values too
        learner.typed_features(scene.width).check(scene.problem(scene.scored_rows(test=True)).X)
    return learner, learner.prepare(X, y, classes)


def train(scene: PointsScene, entry: ModelEntry, start: Step | None = None) -> Iterator[Step]:
    """Yield the steps from a restart, or resume from `start`. Raise ValueError if training is impossible."""
    learner, data = prepare(scene, entry.learner)
    if start is not None and not scene.fits(start.model):
        start = None
    if start is None and start_has_seen_test(scene, entry):
        return with_note(learner.run(data), START_IGNORED)
    if start is None and entry.start is not None:
        start = with_weights(next(learner.run(data)), np.array(entry.start))
    return learner.run(data, start)


def split(scene: PointsScene, entry: ModelEntry) -> Split:
    """Record the training and test points.

    A point is identified by its position or its table row, so its label and the chosen inputs do not matter.
    """
    points, recipe = scene.points, scene.recipe
    known = fingerprints_of_rows(points.xy if scene.table is None else points.cells)
    found = Split(
        ExampleSet.of(known[scene.training_rows]),
        ExampleSet.of(known[scene.scored_rows(test=True)]),
        generated_with=(recipe.size, recipe.noise),
        held_out=points.test[~points.drawn].tobytes(),
    )
    return replace(found, inherited=NO_EXAMPLES if found.tests_on(entry.start_seen) else entry.start_seen)


def start_has_seen_test(scene: PointsScene, entry: ModelEntry) -> bool:
    return len(entry.start_seen) > 0 and split(scene, entry).tests_on(entry.start_seen)


def error_on(scene: PointsScene, model: Model, rows: Array) -> float | None:
    """The share misclassified, or the mean squared error; None if there is nothing to score."""
    X, y = scene.problem(rows)
    if y is None or not len(rows):
        return None
    return prediction_error(model, X, np.ma.getdata(y))


def error_text(error: float | None, task: Task) -> str:
    if error is None:
        return "–"
    return percent_text(error) if task == "classification" else number_text(error, 3)
