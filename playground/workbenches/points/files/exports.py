"""The points as a table, and what a model has learned from them."""

from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import UNLABELLED
from algorithms.core.model import Model
from algorithms.evaluation.regression import maximum_likelihood_noise, r_squared
from playground.files.tables import Named, columns_csv
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables.columns import Column


def points_csv(scene: PointsScene) -> str:
    """Columns x, y, label and split. An unlabelled point, or one whose label is hidden, has an empty cell."""
    if scene.table is not None:
        return _table_csv(scene)
    points = scene.points
    labels = points.shown_labels
    if scene.task != "classification" and len(np.unique(labels)) < 2:
        labels = np.full(len(points), UNLABELLED)  # otherwise the file would load as one class
    axes = [f"{title} axis" if title.lower() in ("label", "split") else title for title in scene.axis_titles]
    columns = [*points.xy.T, Named(scene.class_names, labels), _split(scene)]
    return columns_csv([*axes, "label", "split"], columns)


def _table_csv(scene: PointsScene) -> str:
    """Write every column in its original order, followed by the split column."""
    assert scene.table is not None
    points, header = scene.points, []
    columns: list[Array | Named] = []
    for at, column in enumerate(scene.table.columns):
        header.append(f"{column.name} column" if column.name.lower() == "split" else column.name)
        if at == scene.roles.label:
            columns.append(Named(scene.class_names, points.shown_labels))
        else:
            columns.append(_cells(column, points.cells[:, at]))
    return columns_csv([*header, "split"], [*columns, _split(scene)])


def _cells(column: Column, values: Array) -> Array | Named:
    if column.kind == "number":
        return values
    places, names = column.as_categories(values)
    return Named(names, places)


def _split(scene: PointsScene) -> Named:
    return Named(("train", "test"), scene.points.test.astype(int))


def learned_parameters(scene: PointsScene, model: Model) -> dict[str, Any]:
    """The model's own parameters and, in regression, the noise and R² on the training points."""
    with np.errstate(all="ignore"):  # a diverged model's numbers may overflow
        parameters = model.parameters() | ({"inputs": scene.input_titles} if scene.is_sliced else {})
    X, y = scene.problem(scene.training_rows)
    if scene.task != "regression" or y is None or not len(y):
        return parameters
    predicted = model.predict(X)
    return parameters | {"noise": maximum_likelihood_noise(y, predicted), "r2": r_squared(y, predicted)}
