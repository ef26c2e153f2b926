"""Edits to a scene's points and classes. Each returns a new scene, or raises UserError."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import UNLABELLED
from playground.limits import MAX_COORDINATE, MAX_POINTS, UserError
from playground.scene.names import renamed, with_new_class
from playground.workbenches.points.points import Points
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables.plane import CLASS_SPREAD
from playground.workbenches.points.tables.table import MAX_CELLS

MAX_CLASS_NAME = 1_000  # characters, when it is typed


def add_points(scene: PointsScene, xy: Any, labels: Any, test: Any = False) -> PointsScene:
    """Add points. In the columns that are not shown, they get the values at which the slice is taken."""
    places = _checked(xy).reshape(-1, 2)
    cells = None if scene.table is None else _checked_cells(scene.plane.cells_at(places))
    return with_points(scene, scene.points + Points.of(places, labels, test, cells=cells))


def with_points(scene: PointsScene, points: Points) -> PointsScene:
    """Replace the scene's points, and add a class name for every new label."""
    rows = len(points) + (0 if scene.table is None else len(scene.table.left_out))
    if rows * points.cells.shape[1] > MAX_CELLS:
        raise UserError(f"A table holds at most {MAX_CELLS:,} cells.")
    if rows > MAX_POINTS:
        raise UserError(f"A scene holds at most {MAX_POINTS:,} points.")
    while len(points) and points.labels.max() >= len(scene.class_names):
        scene = add_class(scene)
    return _in_class_rows(replace(scene, points=points))


def remove_points(scene: PointsScene, rows: Any) -> PointsScene:
    kept = np.ones(len(scene.points), bool)
    kept[rows] = False
    return scene if kept.all() else replace(scene, points=scene.points[kept])


def move_points(scene: PointsScene, rows: Any, xy: Any) -> PointsScene:
    if scene.table is None:
        return replace(scene, points=scene.points.updated(rows, xy=_checked(xy), drawn=True))
    rows, places = np.atleast_1d(rows), _checked(xy).reshape(-1, 2)
    cells = _checked_cells(scene.plane.cells_at(places, scene.points[rows]))
    return _in_class_rows(
        replace(scene, points=scene.points.updated(rows, xy=places, cells=cells, drawn=True))
    )


def set_cells(scene: PointsScene, rows: Any, column: int, value: float) -> PointsScene:
    """Set one column of these rows to this value. The points move if the column affects their position."""
    rows = np.atleast_1d(rows)
    points = scene.points.updated((rows, column), cells=_checked(value)).updated(rows, drawn=True)
    if scene.roles.principal or column in scene.roles.shown:
        points = points.updated(rows, xy=scene.plane.places(points[rows]))
    return replace(scene, points=points)


def relabel(scene: PointsScene, rows: Any, label: int) -> PointsScene:
    return with_points(scene, scene.points.updated(rows, labels=label, hidden=False, drawn=True))


def set_test(scene: PointsScene, rows: Any, test: bool) -> PointsScene:
    return replace(scene, points=scene.points.updated(rows, test=test, drawn=True))


def hold_out_a_fifth(scene: PointsScene, rng: np.random.Generator) -> PointsScene:
    """Choose a random fifth of all points as the test points, including those that the user drew."""
    test = rng.permutation(len(scene.points)) < round(len(scene.points) / 5)
    return replace(scene, points=replace(scene.points, test=test, hidden=scene.points.hidden & ~test))


def jitter(scene: PointsScene, rows: Array, rng: np.random.Generator) -> PointsScene:
    """Move points at random by about a hundredth of the view."""
    size = np.array([scene.view.width, scene.view.height])
    size = size.min() if scene.equal_scales else size
    return move_points(scene, rows, scene.points.xy[rows] + rng.normal(size=(len(rows), 2)) * size / 100)


def snapped(xy: Any, spacing: tuple[float, float]) -> Array:
    """Round to the nearest grid positions, as the short decimals that a person would write."""
    steps = np.round(np.asarray(xy) / spacing)
    # Dividing by 10 gives the float that is written 0.3; multiplying by 0.1 does not.
    per_unit = np.round(np.reciprocal(np.minimum(spacing, 1)))
    return np.asarray(np.where(per_unit > 1, steps / per_unit, steps * spacing) + 0.0)


def sprayed(path: Array, radii: Array, per_dab: int, rng: np.random.Generator) -> Array:
    """Return random positions in a disc around each position of the path, denser in the middle."""
    centres = np.repeat(path, per_dab, axis=0)
    angles, distances = rng.uniform(0, 2 * np.pi, len(centres)), rng.random((len(centres), 1)) ** 0.7
    return np.asarray(centres + radii * distances * np.column_stack([np.cos(angles), np.sin(angles)]))


def hide_labels(scene: PointsScene, keep_per_class: int, rng: np.random.Generator) -> PointsScene:
    """Hide the labels of all training points but a few of each class."""
    points = scene.points
    hidden = ~points.test & (points.labels != UNLABELLED)
    for label in range(len(scene.class_names)):
        hidden[rng.permutation(np.flatnonzero(~points.test & (points.labels == label)))[:keep_per_class]] = (
            False
        )
    return replace(scene, points=replace(points, hidden=hidden))


def reveal_labels(scene: PointsScene, rows: Any = slice(None)) -> PointsScene:
    return replace(scene, points=scene.points.updated(rows, hidden=False))


def add_class(scene: PointsScene, name: str | None = None) -> PointsScene:
    return replace(scene, class_names=with_new_class(scene.class_names, name))


def class_named(scene: PointsScene, name: str) -> tuple[PointsScene, int]:
    """Return the scene and the index of this class, which is added if it is new. "" means no label."""
    if not name:
        return scene, UNLABELLED
    alike = (own for own in scene.class_names if own == name or _value(own) == _value(name))
    if (own := next(alike, None)) is None:
        return add_class(scene, name), len(scene.class_names)
    return scene, scene.class_names.index(own)


def settle_classes(before: PointsScene, scene: PointsScene) -> PointsScene:
    """Tidy the classes after some were added by name: remove unused letters, and sort numbers.

    The later of two classes is positive by default, so +1 must come after −1 whichever was typed first.
    """
    if set(scene.class_names) <= {*before.class_names, *ascii_uppercase}:
        return scene
    names, labels = scene.class_names, scene.points.labels
    order = [at for at, name in enumerate(names) if name not in set(ascii_uppercase) or (labels == at).any()]
    if not any(np.isnan(_value(names[at])) for at in order):
        order.sort(key=lambda at: _value(names[at]))
    return _with_classes(scene, np.array(order))


def add_rows(
    scene: PointsScene, xy: Array, labels: Array, class_names: tuple[str, ...], test: Array
) -> PointsScene:
    """Add a table's rows, matching its classes to the scene's by name."""
    if not len(scene.points) and class_names:
        scene = with_class_names(scene, class_names)
    before, places = scene, []
    for name in class_names:
        scene, place = class_named(scene, name)
        places.append(place)
    return settle_classes(before, add_points(scene, xy, np.array([*places, UNLABELLED])[labels], test))


def add_points_of(scene: PointsScene, other: PointsScene) -> PointsScene:
    """Add the points of another scene. Classes are matched by name."""
    if other.is_sliced:
        raise UserError("Only two columns of numbers can be added to the points on the canvas.")
    used, labels = np.unique(other.points.labels, return_inverse=True)
    names = tuple(other.class_names[label] for label in used if label >= 0)
    return add_rows(scene, other.points.xy, labels - (used[0] < 0), names, other.points.test)


def with_class_names(scene: PointsScene, names: tuple[str, ...]) -> PointsScene:
    """Set the class names. There are always at least two, so that the user can draw another class."""
    scene = replace(scene, class_names=names, positive=scene.positive if scene.positive in names else "")
    while len(scene.class_names) < 2:
        scene = add_class(scene)
    return scene


def rename_class(scene: PointsScene, index: int, name: str) -> PointsScene:
    names = renamed(scene.class_names, index, name, "class", MAX_CLASS_NAME)
    if scene.table is not None:
        scene = replace(scene, table=scene.table.with_class_renamed(scene.class_names[index], names[index]))
    positive = names[scene.positive_class] if scene.positive else ""
    return replace(scene, class_names=names, positive=positive)


def remove_class(scene: PointsScene, index: int) -> PointsScene:
    """Remove a class with its points. The classes after it move up."""
    scene = replace(scene, points=scene.points[scene.points.labels != index])
    return _with_classes(scene, np.delete(np.arange(len(scene.class_names)), index))


def _with_classes(scene: PointsScene, kept: Array) -> PointsScene:
    """Keep only these classes, in this order."""
    places = np.full(len(scene.class_names) + 1, UNLABELLED, np.int8)
    places[kept] = np.arange(len(kept))
    points = replace(scene.points, labels=places[scene.points.labels])
    models = tuple(replace(entry, learner=entry.learner.for_classes(kept)) for entry in scene.models)
    scene = with_class_names(
        replace(scene, points=points, models=models), tuple(scene.class_names[k] for k in kept)
    )
    return _in_class_rows(scene)


def _in_class_rows(scene: PointsScene) -> PointsScene:
    """With a single input, each class is drawn in its own row. Move each point to its class's row."""
    if scene.roles.up is not None:
        return scene
    points = scene.points
    offsets = np.clip(points.xy[:, 1] - points.xy[:, 1].round(), -CLASS_SPREAD, CLASS_SPREAD)
    misplaced = np.abs(points.xy[:, 1] - points.labels) > 1.01 * CLASS_SPREAD
    heights = (points.labels + offsets)[misplaced]
    return replace(scene, points=points.updated((misplaced, 1), xy=heights)) if misplaced.any() else scene


def _value(name: str) -> float:
    try:
        return float(name.replace("−", "-"))
    except ValueError:
        return np.nan


def _checked_cells(cells: Array) -> Array:
    _checked(cells[~np.isnan(cells)])
    return cells


def _checked(xy: Any) -> Array:
    places = np.asarray(xy, dtype=float)
    if not (np.abs(places) <= MAX_COORDINATE).all():
        raise UserError(f"Coordinates must be numbers between −{MAX_COORDINATE:g} and {MAX_COORDINATE:g}.")
    return places
