"""The settings that depend on the points: a value for each class, and placed centres."""

from collections.abc import Collection

import numpy as np

from algorithms.catalogue import create
from algorithms.core.arrays import Array
from algorithms.core.data import per_class
from algorithms.core.learner import Learner
from algorithms.core.skipping import result_of
from playground.limits import as_user_error
from playground.workbench.model_edits import change_settings
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.training import prepare

FEW_POINTS = 40


def per_class_values(scene: PointsScene, name: str, values: tuple[float, ...]) -> list[float]:
    """Return the value of a per-class setting for each class of the scene, with defaults filled in."""
    count = len(scene.class_names)
    if values or name != "priors":
        return [*values, *[1.0] * count][:count]
    sizes = np.bincount(scene.points.labels[scene.scored_rows(test=False)], minlength=count)
    return [max(size / max(sum(sizes), 1), 0.001) for size in sizes.tolist()]


def takes_centres(learner: Learner) -> bool:
    return "centres" in learner.describe()


def placed_centres(learner: Learner) -> Array:
    """The centres placed so far, (m, 2). Once all k are placed, placing begins again."""
    values = learner.model_dump()
    placed = values["centres"] if values["init"] == "placed" and len(values["centres"]) % 2 == 0 else ()
    return np.reshape(placed if len(placed) < 2 * values["k"] else (), (-1, 2))


def place_centres(scene: PointsScene, index: int, centres: Array) -> PointsScene:
    return change_settings(scene, index, init="placed", centres=centres, restarts=1)


def check_per_class(scene: PointsScene, given: Collection[str]) -> None:
    """Check that a typed per-class list has one value for each class.

    Other lists are padded or cut as classes are added and removed.
    """
    learner = scene.models[0].learner
    for name, described in learner.describe().items():
        if name in given and described.kind == "per-class" and (values := getattr(learner, name)):
            with as_user_error():
                per_class(values, len(scene.class_names), name)


def street_machine(scene: PointsScene) -> Learner | None:
    """An SVM with a straight, hard margin, if there are a few points of two classes that it separates."""
    rows = scene.scored_rows(test=False)
    if len(rows) > FEW_POINTS or len(np.unique(scene.points.labels[rows])) != 2 or scene.is_sliced:
        return None
    machine = create("svm", kernel="linear", C=100.0, standardize=scene.models[0].learner.standardize)
    try:
        learner, data = prepare(scene, machine.changed(max_steps=300))
        model = result_of(learner.run(data)).step.model
    except ValueError:  # the run itself will explain it
        return None
    X, y = scene.problem(rows)
    return machine if (model.predict(X) == y).all() else None
