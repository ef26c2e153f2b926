"""The measures of a model of points."""

from dataclasses import replace
from functools import cache, lru_cache, partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasClusterLabels, HasParticles, HasPenalisedWeights
from algorithms.core.model import Model
from algorithms.core.step import Step
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.cross_validation import cross_validate, summarise
from algorithms.evaluation.metrics import errors_of
from algorithms.features import FeatureSettings
from playground.workbench.measures import STEP_COUNT, Measure, loss_measure
from playground.workbenches.points.class_scores import class_measures
from playground.workbenches.points.group_rates import group_measures
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.studies.common import training_folds

VALIDATION_FOLDS = 5


def measures(scene: PointsScene, learner: TabularLearner) -> list[Measure]:
    scored = cache(partial(scored_points, scene))

    @lru_cache(maxsize=2)  # several measures need the same predictions
    def compared(model: Model, test: bool) -> tuple[Array, Array]:
        X, y = scored(test)
        return model.predict(X) if len(y) else y, y

    supervised, classifies = scene.task != "unsupervised", scene.task == "classification"
    kind = "MSE" if scene.task == "regression" else "error"
    error = "The mean squared error on" if scene.task == "regression" else "The share of mistakes on"
    positive = f"“{scene.positive_name}”" if classifies else "the positive class"
    loss = replace(loss_measure(learner), digits=3 if supervised else 4)
    return [
        Measure(
            "train_error",
            f"Training {kind}",
            f"{error} the points that the model learns from.",
            lambda step: _error(scene, *compared(step.model, False)),
            headline="Train" if supervised else "",
            is_share=classifies,
        ),
        Measure(
            "test_error",
            f"Test {kind}",
            f"{error} the hollow points, which training never sees.",
            lambda step: _error(scene, *compared(step.model, True)),
            validation_title=f"Validation {kind}",
            headline="Test" if supervised else "",
            is_share=classifies,
        ),
        Measure(
            "validation_error",
            f"Validation {kind}",
            f"The mean error over {VALIDATION_FOLDS} folds of the training points.",
            of_scene=partial(_validation_error, scene, learner),
            is_share=classifies,
            costly=True,
        ),
        Measure(
            "false_negatives",
            f"Misses of {positive}",
            "The training points of the positive class that the model gives another class.",
            lambda step: _confused(scene, *compared(step.model, False), missed=True),
            is_about_positive_class=True,
        ),
        Measure(
            "false_positives",
            f"False alarms for {positive}",
            "The training points of other classes that the model calls positive.",
            lambda step: _confused(scene, *compared(step.model, False), missed=False),
            is_about_positive_class=True,
        ),
        *class_measures(scene, positive, test=False),
        *class_measures(scene, positive, test=True),
        *group_measures(scene, test=False),
        *group_measures(scene, test=True),
        replace(loss, title="Loss, rescaled") if learner.standardize and learner.scales_target else loss,
        STEP_COUNT,
        Measure(
            "start_size",
            "Size of the starting weights",
            "The length of the starting weights that you chose; 0 if none.",
            of_scene=partial(_start_size, scene, learner),
        ),
        *model_measures(scene),
        Measure(
            "hidden_units",
            "Hidden units",
            "The number of hidden units in all layers.",
            of_scene=partial(_hidden_units, learner),
        ),
        Measure(
            "terms", "Terms", "The number of features in use.", of_scene=partial(_term_count, scene, learner)
        ),
        Measure(
            "inputs",
            "Inputs",
            "The columns that a model learns from.",
            of_scene=lambda: len(scene.roles.inputs),
        ),
        Measure(
            "points",
            "Points",
            "The number of points, including test points.",
            of_scene=lambda: len(scene.points),
        ),
        Measure("labels", "Labels", "Training points with a label.", of_scene=lambda: len(scored(False)[1])),
    ]


def scored_points(scene: PointsScene, test: bool) -> tuple[Array, Array]:
    """Return X and y for the training or the test points that have a label or a target."""
    X, y = scene.problem(scene.scored_rows(test))
    return X, np.zeros(0) if y is None else np.ma.getdata(y)


@np.errstate(all="ignore")
def _error(scene: PointsScene, predicted: Array, y: Array) -> float | None:
    if not len(y):
        return None
    error = float(errors_of(predicted, y, scene.task == "classification").mean())
    return 0.0 if error < (1e-13 * np.abs(y).max()) ** 2 else error  # a tiny error is only rounding


def _confused(scene: PointsScene, predicted: Array, y: Array, missed: bool) -> int | None:
    if scene.task != "classification" or not len(y):
        return None
    is_positive, is_called = y == scene.positive_class, predicted == scene.positive_class
    return int((is_positive & ~is_called if missed else is_called & ~is_positive).sum())


def _validation_error(scene: PointsScene, learner: TabularLearner) -> float | None:
    if scene.task == "unsupervised":
        return None
    try:
        summary = summarise(cross_validate(learner, *training_folds(scene, VALIDATION_FOLDS)))
    except ValueError:  # too few points
        return None
    return None if summary.failed else summary.validation_error


def _start_size(scene: PointsScene, learner: TabularLearner) -> float:
    start = next((entry.start for entry in scene.models if entry.learner is learner), None)
    return float(np.linalg.norm(start or 0))


def _hidden_units(learner: TabularLearner) -> int | None:
    hidden = getattr(learner, "hidden", None)
    return None if hidden is None else int(sum(hidden))


def _term_count(scene: PointsScene, learner: TabularLearner) -> int | None:
    if not isinstance(learner, FeatureSettings):
        return None
    return learner.term_count(scene.width) or None


def model_measures(scene: PointsScene) -> list[Measure]:
    about = "The weights that are not exactly 0. Offsets do not count."
    return [
        Measure("nonzero_weights", "Non-zero weights", about, nonzero_weights),
        Measure(
            "clusters",
            "Clusters",
            "The number of clusters that the model has found. Noise does not count.",
            _clusters,
        ),
        Measure(
            "stray_distance",
            "Stray distance",
            "The mean distance from a new point to the nearest of yours.",
            partial(_gap, scene, from_new=True),
            costly=True,
        ),
        Measure(
            "uncovered_distance",
            "Uncovered distance",
            "The mean distance from one of your points to the nearest new one.",
            partial(_gap, scene, from_new=False),
            costly=True,
        ),
    ]


def nonzero_weights(step: Step) -> int | None:
    model = step.model
    if not isinstance(model, HasPenalisedWeights):
        return None
    return int(np.count_nonzero(model.vector[model.penalised()]))


def _clusters(step: Step) -> int | None:
    if not isinstance(step.model, HasClusterLabels):
        return None
    return int((np.unique(step.model.cluster_labels()) >= 0).sum())


def _gap(scene: PointsScene, step: Step, from_new: bool) -> float | None:
    from scipy.spatial import cKDTree

    if not isinstance(step.model, HasParticles):
        return None
    (path, are_new), given = step.model.particles(), scene.problem(scene.training_rows).X
    if not are_new or not np.isfinite(path[-1]).all():
        return None
    starts, ends = (path[-1], given) if from_new else (given, path[-1])
    return float(cKDTree(ends).query(starts)[0].mean())
