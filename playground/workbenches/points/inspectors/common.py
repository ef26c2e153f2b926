"""What several inspectors of points need to know about the step in view."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.core.step import ClassText
from algorithms.core.tabular import TabularLearner
from playground.wording import shortened
from playground.workbench.inspectors import Inspection
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.training import prepare

PointsInspection = Inspection[PointsScene]


def prepared(inspection: PointsInspection) -> tuple[TabularLearner, Data]:
    return inspection.remembered("prepared", lambda: prepare(inspection.scene, inspection.learner))


def view_of(inspection: PointsInspection, model: Model | None = None) -> ModelView:
    """The canvas view of a model, by default the inspected one."""
    cells = 64 if inspection.moving else 200
    return ModelView(inspection.scene, model or inspection.model, inspection.viewport, cells)


def answers(inspection: PointsInspection, rows: Array) -> tuple[Array, Array]:
    """Return these rows' inputs, and their targets or the indices of their classes in the model's scores."""
    (X, y), classes = inspection.scene.problem(rows), inspection.model.classes
    assert y is not None
    y = np.ma.getdata(y)
    return X, np.searchsorted(classes, y) if len(classes) else y


def with_class_name(inspection: PointsInspection, text: str) -> str:
    """Replace the class number in a `ClassText` with the name that the user gave the class."""
    if not isinstance(text, ClassText) or inspection.scene.task != "classification":
        return text
    name = inspection.scene.class_names[inspection.model.classes[text.column]]
    return f"{text.prefix} {shortened(name, 20)}"
