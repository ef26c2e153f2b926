"""Measures that only some kinds of model have."""

from functools import partial

import numpy as np

from algorithms.core.capabilities import HasClusterLabels, HasParticles, HasPenalisedWeights
from algorithms.core.step import Step
from playground.workbench.measures import Measure
from playground.workbenches.points.scene import PointsScene


def model_measures(scene: PointsScene) -> list[Measure]:
    about = "The weights that are not exactly 0. Offsets do not count."
    return [
        Measure("nonzero_weights", "Non-zero weights", about, nonzero_weights),
        Measure("clusters", "Clusters", "How many it has found. Noise is no cluster.", _clusters),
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
