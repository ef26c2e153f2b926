"""From arrays or a data frame to a scene of points."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from algorithms.catalogue import CATALOGUE, create
from algorithms.core.arrays import Array
from algorithms.core.data import UNLABELLED, as_column, as_numbers, encode_labels
from algorithms.core.tabular import TabularLearner, Task
from playground.files.tables.numerals import shortest
from playground.limits import MAX_CLASSES, MAX_MODELS
from playground.scene.scene import ModelEntry
from playground.scripting.own_learners import estimator_task, own_learner
from playground.workbenches.points import sources
from playground.workbenches.points.model_settings import check_per_class
from playground.workbenches.points.points import Points
from playground.workbenches.points.scene import FIRST_MODEL, PLAIN_AXES, PointsScene, Recipe
from playground.workbenches.points.tables import arranging
from playground.workbenches.points.tables.columns import Column
from playground.workbenches.points.tables.table import Roles, WholeTable

Labels = dict[str, Any]  # each class's name → its label as it was given


def scene_from_arrays(X: Any, y: Any, model: Any, settings: dict[str, Any]) -> tuple[PointsScene, Labels]:
    if isinstance(y, str | int):
        if y not in getattr(X, "columns", ()):
            raise ValueError(f"X has no column {y!r}.")
        X, y = X.drop(columns=y), X[y]
    if len(getattr(y, "columns", ())) == 1:
        y = y[y.columns[0]]
    X = X.to_frame() if hasattr(X, "to_frame") else X
    if not hasattr(X, "columns"):
        X = np.zeros(0) if X is None else as_numbers(X, "X")
    scene, labels = scene_of(_learners(model, _likely_task(X, y), settings), X, y)
    check_per_class(scene, settings)
    return scene, labels


def scene_of(
    learners: Sequence[TabularLearner],
    X: Any,
    y: Any,
    names: Sequence[str] | None = None,
    classes: Array | None = None,
) -> tuple[PointsScene, Labels]:
    empty, regresses = PointsScene(tuple(map(ModelEntry, learners))), learners[0].task == "regression"
    if X.shape == (0,):
        return empty, {}
    if len(X.shape) not in (1, 2) or 0 in X.shape[1:] or (len(X.shape) == 1 and not regresses):
        raise ValueError(f"X must have the shape (points, inputs), not {X.shape}.")
    is_named = names is not None or hasattr(X, "columns")
    found = _columns(X, names)
    inputs, labels, given = tuple(range(len(found))), np.zeros(len(X), int), dict[str, Any]()
    y_name = str(getattr(y, "name", None) or ("y" if regresses else "class"))
    while any(column.name == y_name for column, _ in found):  # a scene finds its columns by name
        y_name += " (predicted)"
    if regresses:
        found.append((Column(y_name), _targets(y, len(X), may_have_gaps=hasattr(X, "columns"))))
    else:
        labels, given = _labels(y, len(X), classes)
    cells = np.column_stack([values for _, values in found])
    if len(found) == 2 and all(column.kind == "number" for column, _ in found) and not np.isnan(cells).any():
        axes = (found[0][0].name, found[1][0].name) if is_named else PLAIN_AXES
        return sources.load_table(
            empty, cells, labels, tuple(given), axes, np.False_, standardize=False
        ), given
    if given:
        found.append((Column(y_name, "text", tuple(given)), np.where(labels == UNLABELLED, np.nan, labels)))
    roles = Roles.of(inputs, len(inputs) if given else None, len(inputs) if regresses else None)
    table = WholeTable.of(
        tuple(c.measured(values) for c, values in found), roles._replace(keeps_unlabelled=True)
    )
    rows = Points.of(
        np.zeros((len(X), 2)), UNLABELLED, drawn=False, cells=np.column_stack([v for _, v in found])
    )
    scene = arranging.with_rows(PointsScene(empty.models, rows[:0], tuple(given), table=table), rows)
    return arranging.laid_out(replace(scene, recipe=Recipe("", len(scene.points), 0.0))), given


def _learners(model: Any, usual: Task, settings: dict[str, Any]) -> list[TabularLearner]:
    """Build the learners.

    A generator function has no task of its own, so it gets that of the other models, or else `usual`.
    """
    models = (
        list(model) if isinstance(model, list | tuple) else [FIRST_MODEL[usual] if model is None else model]
    )
    if not 0 < len(models) <= MAX_MODELS:
        raise ValueError(f"Give between 1 and {MAX_MODELS} models.")
    first = next((at for at, each in enumerate(models) if isinstance(each, str)), 0)
    ours = {
        at: create(key, **settings if at == first else {})
        for at, key in enumerate(models)
        if isinstance(key, str)
    }
    if foreign := [learner.key for learner in ours.values() if learner.key not in CATALOGUE]:
        raise ValueError(f"The model {foreign[0]!r} does not learn from points.")
    tasks = {*(learner.task for learner in ours.values()), *filter(None, map(estimator_task, models))} or {
        usual
    }
    if len(tasks) > 1:
        raise ValueError(f"The models must be of one task, not {' and '.join(sorted(tasks))}.")
    (task,) = tasks
    return [
        ours.get(at) or own_learner(each, task).checked(settings if at == first else {})
        for at, each in enumerate(models)
    ]


def _columns(X: Any, names: Sequence[str] | None) -> list[tuple[Column, Array]]:
    if not hasattr(X, "columns"):
        values = X.reshape(len(X), -1 if len(X) else X.shape[1]).T
        return [(Column(names[at] if names else f"x{at + 1}"), each) for at, each in enumerate(values)]
    if len({str(name) for name in X.columns}) < len(X.columns):
        raise ValueError("Two columns of X have the same name.")
    return [_frame_column(str(name), X[name]) for name in X.columns]


def _frame_column(name: str, series: Any) -> tuple[Column, Array]:
    """Convert a data frame's column.

    A missing value becomes NaN, and its row is left out while the column is an input.
    """
    present, known = as_column(series, len(series))
    column, values = Column(name), np.full(len(series), np.nan)
    if getattr(series.dtype, "kind", "") == "M":
        column = Column(name, "date")
        values[known] = [moment.timestamp() / 86_400 for moment in series[known]]
    elif present.dtype.kind in "biuf" or all(isinstance(value, Real) for value in present):
        values[known] = present
        as_numbers(values[~np.isnan(values)], name)
    else:
        categories, values[known] = np.unique(present.astype(str), return_inverse=True)
        column = Column(name, "text", tuple(categories.tolist()))
    return column, values


def _targets(y: Any, n: int, may_have_gaps: bool) -> Array:
    given, known = as_column(y, n)
    if not may_have_gaps and not known.all():
        raise ValueError("For regression y needs a number for every point.")
    if may_have_gaps and given.dtype.kind == "f":
        known[known], given = ~np.isnan(given), given[~np.isnan(given)]
    targets = np.full(n, np.nan)
    targets[known] = as_numbers(given, "y")
    return targets


def _labels(y: Any, n: int, classes: Array | None) -> tuple[Array, Labels]:
    labels = np.full(n, UNLABELLED)
    if y is None:
        return labels, {}
    given, known = as_column(y, n)
    classes = encode_labels(given)[0] if classes is None else classes
    labels[known] = np.searchsorted(classes, given)
    # pandas turns whole numbers into floats when their column has a gap.
    names = {shortest(label) if isinstance(label, float) else str(label): label for label in classes.tolist()}
    if len(names) < len(classes):
        raise ValueError("Two different labels are written alike, so the legend could not tell them apart.")
    return labels, names


def _likely_task(X: Any, y: Any) -> Task:
    """Numbers are regression targets if there is one input, or if they have too many values to be classes."""
    if X.shape == (0,) or not X.shape:  # an empty canvas, or a shape that is refused later
        return "classification"
    if y is None:
        return "unsupervised"
    values, _ = as_column(y, len(X))
    if values.dtype.kind not in "biuf" and not all(isinstance(value, Real) for value in values):
        return "classification"
    has_one_input = X.shape[1:] in ((), (1,))
    is_continuous = len(np.unique(values.astype(float))) > MAX_CLASSES
    return "regression" if has_one_input or is_continuous else "classification"
