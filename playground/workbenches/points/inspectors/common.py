"""What several inspectors of points need to know about the step in view."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.core.tabular import TabularLearner
from playground.wording import shortened
from playground.workbench.inspectors import Inspection
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.training import prepare

PointsInspection = Inspection[PointsScene]


def prepared(inspected: PointsInspection) -> tuple[TabularLearner, Data]:
    return inspected.remembered("prepared", lambda: prepare(inspected.scene, inspected.learner))


def view_of(inspected: PointsInspection, model: Model | None = None) -> ModelView:
    """A model on the canvas; by default the inspected one."""
    cells = 64 if inspected.moving else 200
    return ModelView(inspected.scene, model or inspected.model, inspected.viewport, cells)


def answers(inspected: PointsInspection, rows: Array) -> tuple[Array, Array]:
    """These labelled points' inputs, and their targets or their columns in the model's scores."""
    (X, y), classes = inspected.scene.problem(rows), inspected.model.classes
    assert y is not None
    y = np.ma.getdata(y)
    return X, np.searchsorted(classes, y) if len(classes) else y


def naming_classes(inspected: PointsInspection, text: str) -> str:
    """Learners number the classes that they see, but the user knows them by name."""
    head, found, number = text.rpartition("class ")
    if not found or not number.isdigit() or inspected.scene.task != "classification":
        return text
    name = inspected.scene.class_names[inspected.model.classes[int(number) - 1]]
    return f"{head}class {shortened(name, 20)}"
