"""Apply the roles of a table's columns: choose the usable rows, their classes and their positions."""

from dataclasses import replace

import numpy as np

from algorithms.core.data import UNLABELLED
from algorithms.core.tabular import TabularLearner
from algorithms.encoding import principal_plane
from playground.limits import MAX_CLASSES, MAX_POINTS, UserError
from playground.render.selection import at_most
from playground.render.view import View
from playground.scene.scene import ModelEntry
from playground.wording import percent_text
from playground.workbenches.points import edits
from playground.workbenches.points.by_hand.attempt import Attempt
from playground.workbenches.points.points import Points
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables.plane import Plane
from playground.workbenches.points.tables.table import MAX_CELLS, PrincipalAxes, Roles, WholeTable

ROWS_FOR_AXES = 20_000
ROW_MARGIN = 0.45  # space beyond the first and the last category


def arranged(scene: PointsScene, roles: Roles) -> PointsScene:
    """Give these roles to the scene's table. The view moves only if the axes change."""
    assert scene.table is not None
    before, roles = scene.roles, roles.settled()
    moved = _with_rows_for(scene, roles)
    assert moved.table is not None
    check(moved.table, roles, len(moved.points))
    same_axes = (roles.shown, roles.principal) == (before.shown, before.principal)
    new_inputs, new_label = roles.inputs != before.inputs, roles.label != before.label
    moved = replace(moved, table=replace(moved.table, roles=roles))
    if new_inputs or new_label:
        moved = replace(
            moved,
            models=tuple(
                ModelEntry(for_other_columns(e.learner, new_inputs, new_label)) for e in scene.models
            ),
        )
    if not same_axes and scene.attempt is not None:  # its positions refer to the old axes
        moved = replace(moved, attempt=Attempt(scene.attempt.kind))
    if not same_axes or (new_inputs and roles.principal) or (new_label and roles.up is None):
        return laid_out(moved)
    return moved if moved.points is scene.points else _placed(moved)


def laid_out(scene: PointsScene) -> PointsScene:
    """Set the points' positions, the axis names and the view from the roles of the columns."""
    table, roles = scene.table, scene.roles
    assert table is not None
    names, axes = [table.columns[column].name for column in roles.shown], None
    if roles.principal:
        rows = at_most(np.arange(len(scene.points)), ROWS_FOR_AXES)
        scaler, directions, shares = principal_plane(table.encoded(scene.points.cells[rows], roles.inputs))
        axes = PrincipalAxes(*(tuple(each.tolist()) for each in (scaler.mean, scaler.scale, *directions.T)))
        names = [f"PC{at}, {percent_text(share)} of the variance" for at, share in enumerate(shares, 1)]
    elif roles.up is None:
        names.append(" " if roles.label is None else table.columns[roles.label].name)
    scene = _placed(replace(scene, table=replace(table, axes=axes), axis_names=(names[0], names[1])))
    return replace(scene, view=home_view(scene), equal_scales=roles.principal, pins=())


def with_rows(scene: PointsScene, rows: Points) -> PointsScene:
    """Add rows whose cells hold every value, including the label. Rows with a missing value are left out."""
    table = scene.table
    assert table is not None
    at = np.append(table.left_out_at, np.full(len(rows), len(scene.points)))
    scene = replace(scene, table=replace(table, left_out=table.left_out + rows, left_out_at=at))
    scene = _with_rows_for(scene, scene.roles)
    assert scene.table is not None
    check(scene.table, scene.roles, len(scene.points))
    return scene if scene.roles.principal and scene.table.axes is None else _placed(scene)


def with_rows_of(scene: PointsScene, other: WholeTable, rows: Points) -> PointsScene:
    """Add rows from another copy of the same table, which may number its classes differently."""
    own = scene.table
    assert own is not None
    if [column.name for column in own.columns] != [column.name for column in other.columns]:
        raise UserError("The two tables have different columns.")
    columns, waiting = list(own.columns), own.left_out
    if (label := own.roles.label) is not None:
        codes, names = columns[label].as_categories(waiting.cells[:, label])
        new_codes, new = other.columns[label].as_categories(rows.cells[:, label])
        both = np.append(codes, np.where(new_codes < 0, -1, new_codes + len(names)))
        columns[label], values = columns[label].holding(both, (*names, *new))
        waiting = waiting.updated((slice(None), label), cells=values[: len(codes)])
        rows = rows.updated((slice(None), label), cells=values[len(codes) :])
    return with_rows(replace(scene, table=replace(own, columns=tuple(columns), left_out=waiting)), rows)


def home_view(scene: PointsScene) -> View:
    view = View.around(scene.points.xy)
    if scene.table is None or (roles := scene.roles).principal:
        return view
    edges = list(view)
    for axis, column in enumerate(scene.table.columns[at] for at in roles.shown):
        if column.is_text:
            edges[2 * axis : 2 * axis + 2] = -ROW_MARGIN, max(len(column.categories) - 1, 0) + ROW_MARGIN
    if roles.up is None:
        labels = scene.points.labels
        edges[2:] = min(int(labels.min(initial=0)), 0) - ROW_MARGIN, len(scene.class_names) - 1 + ROW_MARGIN
    return View(*edges)


def gaps_in_words(scene: PointsScene) -> list[str]:
    """Say why rows are left out. A row counts only under its first missing value, so the counts add up."""
    if (table := scene.table) is None:
        return []
    columns = needed_columns(scene, scene.roles)
    missing = np.isnan(table.left_out.cells[:, columns])
    counts = (missing & (missing.cumsum(axis=1) == 1)).sum(axis=0).tolist()
    return [
        f"{count:,} {'row has' if count == 1 else 'rows have'} no {table.columns[column].name}"
        for column, count in zip(columns, counts, strict=True)
        if count
    ]


def every_row(scene: PointsScene) -> tuple[WholeTable, Points]:
    """Return all rows in their original order, including those left out. Each label is put in its cell."""
    table, points = scene.table, scene.points
    assert table is not None
    rows, columns = points + table.left_out if len(table.left_out) else points, list(table.columns)
    if (label := table.roles.label) is not None:
        codes, names = columns[label].as_categories(table.left_out.cells[:, label])
        codes = np.append(points.labels, np.where(codes < 0, -1, codes + len(scene.class_names)))
        columns[label], values = columns[label].holding(codes, (*scene.class_names, *names))
        rows = rows.updated((slice(None), label), cells=values)
    if len(table.left_out):
        rows = rows[np.argsort(np.append(np.arange(len(points)), table.left_out_at - 0.5), kind="stable")]
    return WholeTable.of(tuple(columns), table.roles), rows


def _placed(scene: PointsScene) -> PointsScene:
    assert scene.table is not None
    return replace(
        scene, points=replace(scene.points, xy=Plane(scene.table, scene.roles).places(scene.points))
    )


def needed_columns(scene: PointsScene, roles: Roles) -> list[int]:
    needs_label = scene.task == "classification" and not roles.keeps_unlabelled
    return [*roles.used, *([roles.label] if needs_label and roles.label is not None else [])]


def _with_rows_for(scene: PointsScene, roles: Roles) -> PointsScene:
    """Make a point of each row that has a value in every column in use. Keep the others in `left_out`."""
    table, points, needed = scene.table, scene.points, needed_columns(scene, roles)
    assert table is not None
    for column in needed:
        if problem := table.columns[column].problem:
            raise UserError(problem)
    same_label, needs_label = roles.label == table.roles.label, roles.label in needed
    if same_label:
        unlabelled = needs_label and ((points.labels == UNLABELLED) & ~points.drawn).any()
        leaves = unlabelled or np.isnan(points.cells)[:, roles.used].any()
        if not leaves and np.isnan(table.left_out.cells)[:, needed].any(axis=1).all():
            return scene

    whole, rows = every_row(scene)
    gaps = np.isnan(rows.cells)
    out = gaps[:, roles.used].any(axis=1) | (gaps[:, needed].any(axis=1) & ~rows.drawn)
    left_out = replace(rows[out], xy=np.zeros((out.sum(), 2)), labels=np.full(out.sum(), UNLABELLED, np.int8))
    held = tuple(pair for pair in table.held if pair[0] != table.roles.label)
    whole = replace(
        whole, roles=roles, left_out=left_out, left_out_at=np.cumsum(~out)[out], held=held, axes=table.axes
    )
    points, scene = rows[~out] if out.any() else rows, replace(scene, table=whole)
    if len(rows) and not len(points):
        raise UserError(f"No row is complete: {'; '.join(gaps_in_words(scene))}.")
    if not same_label:
        blank = Points.of(points.xy, UNLABELLED)
        points, scene = (
            replace(points, labels=blank.labels, hidden=blank.hidden),
            replace(scene, class_names=()),
        )
    if roles.label is not None:
        points, scene = _labelled(points, scene, roles.label)
    return replace(edits.with_class_names(scene, scene.class_names), points=points)


def _labelled(points: Points, scene: PointsScene, label: int) -> tuple[Points, PointsScene]:
    """Move a column from the cells into the labels. The existing classes keep their indices."""
    assert scene.table is not None
    column = scene.table.columns[label]
    codes, names = column.as_categories(points.cells[:, label])
    present = [names[code] for code in np.unique(codes[codes >= 0])[: MAX_CLASSES + 1]]
    classes = tuple(dict.fromkeys([*scene.class_names, *present]))
    if len(classes) > MAX_CLASSES:
        raise UserError(
            f'"{column.name}" has more than {MAX_CLASSES} classes, which is the limit. '
            "Choose another label column."
        )
    places = np.array([*(classes.index(name) if name in classes else -1 for name in names), -1], np.int8)
    points = replace(points.updated((slice(None), label), cells=np.nan), labels=places[codes])
    return points, replace(scene, class_names=classes)


def check(table: WholeTable, roles: Roles, points: int) -> None:
    in_use = [*roles.used, roles.label]
    if twice := [at for at in roles.used if in_use.count(at) > 1]:
        raise UserError(f'"{table.columns[twice[0]].name}" cannot have two roles.')
    for column in roles.inputs:
        if objection := table.columns[column].objection:
            raise UserError(objection)
    if roles.target is not None and (target := table.columns[roles.target]).width > 1:
        raise UserError(
            f'"{target.name}" is text, so it cannot be the target of a regression. Classify it instead.'
        )
    if points + len(table.left_out) > MAX_POINTS:
        raise UserError(f"A scene holds at most {MAX_POINTS:,} points.")
    width = sum(table.columns[column].width for column in roles.inputs)
    if points * width > MAX_CELLS:
        raise UserError(
            f"{points:,} rows of {width:,} inputs are more than {MAX_CELLS:,} cells, which is the limit. "
            "Use fewer inputs."
        )
    if roles.principal and points < 2:
        raise UserError("Principal axes need at least two points.")


def for_other_columns(learner: TabularLearner, inputs: bool, classes: bool) -> TabularLearner:
    """Reset the settings that depend on the old inputs (terms and centres) or on the old classes."""
    described = learner.describe()
    reset = [name for name, setting in described.items() if classes and setting.kind == "per-class"]
    reset += [name for name in ("omit", "centres") if inputs and name in described]
    if inputs and getattr(learner, "init", "") == "placed":
        reset.append("init")
    changes = {name: described[name].default for name in reset if getattr(learner, name)}
    return learner.changed(**changes) if changes else learner
