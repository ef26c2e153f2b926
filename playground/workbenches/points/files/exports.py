"""The points as a table, and what a model has learned from them."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.data import UNLABELLED
from algorithms.core.model import Model
from algorithms.evaluation.regression import maximum_likelihood_noise, r_squared
from playground.files.tables import csv_text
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
    names = [*scene.class_names, None]  # UNLABELLED is −1, which finds the None
    axes = [f"{title} axis" if title.lower() in ("label", "split") else title for title in scene.axis_titles]
    rows = zip(
        points.xy[:, 0].tolist(),
        points.xy[:, 1].tolist(),
        (names[label] for label in labels.tolist()),
        ("test" if test else "train" for test in points.test.tolist()),
        strict=True,
    )
    return csv_text([*axes, "label", "split"], rows)


def _table_csv(scene: PointsScene) -> str:
    """Write every column in its original order, followed by the split column."""
    assert scene.table is not None
    points, names, header = scene.points, [*scene.class_names, None], []
    columns: list[Iterable[str | float | None]] = []
    for at, column in enumerate(scene.table.columns):
        header.append(f"{column.name} column" if column.name.lower() == "split" else column.name)
        if at == scene.roles.label:
            columns.append(names[label] for label in points.shown_labels.tolist())
        else:
            columns.append(map(partial(_cell, column), points.cells[:, at]))
    columns.append("test" if test else "train" for test in points.test.tolist())
    return csv_text([*header, "split"], zip(*columns, strict=True))


def _cell(column: Column, value: float) -> str | float | None:
    return None if value != value else value if column.kind == "number" else column.text(value)


def learned_parameters(scene: PointsScene, model: Model) -> dict[str, Any]:
    """The model's own parameters and, in regression, the noise and R² on the training points."""
    with np.errstate(all="ignore"):  # a diverged model's numbers may overflow
        parameters = model.parameters() | ({"inputs": scene.input_titles} if scene.is_sliced else {})
    X, y = scene.problem(scene.training_rows)
    if scene.task != "regression" or y is None or not len(y):
        return parameters
    predicted = model.predict(X)
    return parameters | {"noise": maximum_likelihood_noise(y, predicted), "r2": r_squared(y, predicted)}
