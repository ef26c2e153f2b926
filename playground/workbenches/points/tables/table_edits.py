"""Edits to the roles of a table's columns. Each returns a new scene, or raises UserError.

A scene of two inputs and a label has no table until an edit needs one. A built-in data set then gets
its other columns back.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from algorithms.core.arrays import Array
from playground.files import tables
from playground.limits import MAX_CLASSES, UserError
from playground.resources import ASSETS
from playground.workbenches.points.points import Points
from playground.workbenches.points.samples import SAMPLES, held_out, measurements
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables.arranging import arranged
from playground.workbenches.points.tables.columns import Column
from playground.workbenches.points.tables.table import Roles, WholeTable


def offered_table(scene: PointsScene) -> WholeTable | None:
    """The columns that the user can choose from, without converting the scene.

    Drawn and generated points have none.
    """
    if scene.table is not None:
        return scene.table
    if _is_built_in(scene):
        return _built_in(scene.recipe.sample)[0]
    return None if scene.recipe.sample else _own_columns(scene)


def whole(scene: PointsScene) -> PointsScene:
    """Return the same scene with a table, which is added if it has none."""
    if scene.table is not None:
        return scene
    if _is_built_in(scene):
        table, rows = _built_in(scene.recipe.sample)
        cells = _matching_rows(scene, table, rows)
    else:
        table = _own_columns(scene)
        cells = np.column_stack([scene.points.xy, np.full(len(scene.points), np.nan)])[
            :, : len(table.columns)
        ]
        table = replace(table, columns=tuple(map(Column.measured, table.columns, cells.T)))
    return replace(scene, points=replace(scene.points, cells=cells), table=table)


def plain(scene: PointsScene) -> PointsScene:
    """Remove the table, and keep only the two shown columns and the label."""
    return replace(scene, points=replace(scene.points, cells=np.zeros((len(scene.points), 0))), table=None)


def with_roles(scene: PointsScene, roles: Roles) -> PointsScene:
    if not roles.inputs:
        raise UserError("A model needs at least one input.")
    scene = arranged(whole(scene), roles)
    if _is_built_in(scene) and not scene.is_sliced:
        again = whole(simpler := plain(scene))
        if again.roles == scene.roles and again.points == scene.points:
            return simpler
    return scene


def roles_of(scene: PointsScene) -> Roles:
    return (offered_table(scene) or _own_columns(scene)).roles.for_task(scene.task)


def show_columns(scene: PointsScene, across: int, up: int | None) -> PointsScene:
    """Put these columns on the axes.

    If the axes were the only inputs, the new columns replace them. Otherwise they are added to the inputs.
    """
    roles = _without_label_in(roles_of(scene), (across, up))
    if across == roles.target:
        raise UserError("The target cannot be the horizontal axis. Choose another target first.")
    wanted = [column for column in (across, up) if column is not None and column != roles.target]
    replaces = not roles.hidden_inputs and not set(wanted) <= set(roles.inputs)
    inputs = tuple(dict.fromkeys(wanted if replaces else [*roles.inputs, *wanted]))
    return with_roles(scene, roles._replace(inputs=inputs, across=across, up=up, principal=False))


def show_principal_axes(scene: PointsScene, on: bool) -> PointsScene:
    if on and len(roles_of(scene).inputs) < 2:
        raise UserError("Principal axes need at least two inputs.")
    return with_roles(scene, roles_of(scene)._replace(principal=on))


def set_inputs(scene: PointsScene, inputs: Iterable[int]) -> PointsScene:
    before, inputs = roles_of(scene), tuple(inputs)
    roles = _without_label_in(before, inputs)._replace(inputs=inputs)
    gains_a_second = len(before.inputs) == 1 and len(inputs) > 1  # so a regression shows its surface
    return with_roles(scene, roles._replace(up=None) if gains_a_second else roles)


def usable_inputs(table: WholeTable, roles: Roles) -> list[int]:
    """Every column that can be an input, except ids, the label and the target."""
    return [
        at
        for at, column in enumerate(table.columns)
        if at in roles.inputs or not (column.is_id or column.objection or at in (roles.label, roles.target))
    ]


def set_label(scene: PointsScene, label: int | None) -> PointsScene:
    roles = roles_of(scene)
    return with_roles(scene, roles._replace(inputs=_others(roles, label, roles.label), label=label))


def set_target(scene: PointsScene, target: int) -> PointsScene:
    roles = _without_label_in(roles_of(scene), (target,))
    up = target if roles.up == roles.target else roles.up
    return with_roles(
        scene, roles._replace(inputs=_others(roles, target, roles.target), target=target, up=up)
    )


def hold(scene: PointsScene, values: Mapping[int, float]) -> PointsScene:
    """Move the slice. A column given NaN goes back to its middle."""
    scene = whole(scene)
    assert scene.table is not None
    held = sorted((dict(scene.table.held) | dict(values)).items())
    return replace(scene, table=replace(scene.table, held=tuple(p for p in held if not np.isnan(p[1]))))


def hold_at_point(scene: PointsScene, row: int) -> PointsScene:
    """Take the slice through this point."""
    return hold(
        scene, {column: float(scene.points.cells[row, column]) for column in scene.roles.hidden_inputs}
    )


def for_new_task(scene: PointsScene) -> PointsScene:
    """Choose a label or a target after the task has changed, if the table has a suitable column."""
    if (table := scene.table) is None:
        return scene
    roles = scene.roles
    if scene.task == "regression" and (roles.target is None or table.columns[roles.target].is_text):
        roles = table.roles._replace(target=None)
        numbers = [at for at in usable_inputs(table, roles) if not table.columns[at].is_text]
        if (target := max((at for at in numbers if roles.inputs != (at,)), default=roles.label)) is None:
            raise UserError("The table has no other column of numbers to predict.")
        roles = _without_label_in(roles, (target,))._replace(
            inputs=_others(roles, target, None), target=target
        )
    elif scene.task == "classification" and roles.label is None and (scene.points.labels < 0).all():
        classes = [at for at, column in enumerate(table.columns) if 1 < len(column.categories) <= MAX_CLASSES]
        if classes and roles.inputs != (classes[-1],):
            roles = roles._replace(inputs=_others(roles, classes[-1], None), label=classes[-1])
    return with_roles(scene, roles)


def _without_label_in(roles: Roles, columns: Iterable[int | None]) -> Roles:
    """Clear the label role if one of these columns has it."""
    return roles._replace(label=None) if roles.label in columns else roles


def _others(roles: Roles, taken: int | None, freed: int | None) -> tuple[int, ...]:
    inputs = tuple(column for column in roles.inputs if column != taken)
    return inputs or (() if freed is None else (freed,))


def _is_built_in(scene: PointsScene) -> bool:
    return scene.recipe.sample in SAMPLES and SAMPLES[scene.recipe.sample].shape is None


def _own_columns(scene: PointsScene) -> WholeTable:
    names = list(scene.axis_titles)
    if (scene.points.labels >= 0).any():
        names.append("Class")
    names = [f"{name} ({at + 1})" if name in names[:at] else name for at, name in enumerate(names)]
    roles = Roles((0, 1), 0, 1, label=2 if len(names) > 2 else None, keeps_unlabelled=True)
    return WholeTable.of(tuple(map(Column, names)), roles)


@cache
def _built_in(key: str) -> tuple[WholeTable, Array]:
    """The table with its usual roles, and the cells of the sample's points."""
    # Imported late for a faster start.
    from playground.workbenches.points.files.table_columns import read_columns

    source = tables.read_table(ASSETS / "data" / f"{key}.csv")
    columns, cells, _ = read_columns(source, range(len(source.names)))
    table = WholeTable.of(columns, Roles((0, 1), 0, 1, label=len(columns) - 1))
    gaps = cells[np.isnan(cells[:, :2]).any(axis=1)]
    left_out = Points.of(np.zeros((len(gaps), 2)), -1, drawn=False, cells=gaps)
    return replace(table, left_out=left_out, left_out_at=np.zeros(len(gaps), np.intp)), cells[
        measurements(key).rows
    ]


def _matching_rows(scene: PointsScene, table: WholeTable, rows: Array) -> Array:
    """Find each point's cells.

    A point at the position of a sample's row gets that row's values, and any other point gets each column's
    middle value.
    """
    rows_at, in_test = defaultdict(list), held_out(len(rows), scene.recipe)
    for at, place in enumerate(rows[:, :2].tolist()):
        rows_at[tuple(place)].append(at)
    points = scene.points
    cells = np.repeat(table.held_values[None], len(points), axis=0)
    cells[:, :2] = points.xy
    for point, place in enumerate(points.xy.tolist()):
        if found := rows_at.get(tuple(place)):
            unlike = [
                (rows[at, -1] != points.labels[point], in_test[at] != points.test[point]) for at in found
            ]
            cells[point] = rows[found.pop(unlike.index(min(unlike)))]
    cells[:, -1] = np.nan
    return cells
