"""A scene's table and the roles of its columns, to JSON and back."""

import base64
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from algorithms.core.arrays import Array
from playground.files.documents import Section
from playground.files.scene_schema import Many, Text, invalid_scene
from playground.limits import MAX_COLUMNS, MAX_COORDINATE, MAX_POINTS
from playground.workbenches.points.points import Points
from playground.workbenches.points.samples import held_out
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables import arranging, table_edits
from playground.workbenches.points.tables.columns import Column, Kind
from playground.workbenches.points.tables.table import MAX_CELLS, PrincipalAxes, Roles, WholeTable

MOST_SPELLED_OUT = 50_000  # cells; more are packed, which is 30 times as quick and half the size
Number = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class ColumnSection(Section):
    name: Text
    kind: Kind = "number"
    categories: Many[Text] = Field(default_factory=list)
    low: Number | None = None
    middle: Number | None = None
    high: Number | None = None
    is_id: bool = False
    problem: Text = ""
    values: Many[Number | None] | None = None  # of the points, and then of the rows left out
    packed: str | None = None  # the same as Base64 of little-endian doubles


class LeftOutSection(Section):
    at: Many[Annotated[int, Field(ge=0, le=2 * MAX_POINTS)]] = Field(default_factory=list)
    test: Many[bool] = Field(default_factory=list)
    drawn: Many[bool] = Field(default_factory=list)


class TableSection(Section):
    columns: Annotated[list[ColumnSection], Field(min_length=1, max_length=MAX_COLUMNS)]
    left_out: LeftOutSection = Field(default_factory=LeftOutSection)
    principal_axes: Annotated[list[Many[float]], Field(min_length=4, max_length=4)] | None = None


class RolesSection(Section):
    inputs: Annotated[list[Text], Field(min_length=1, max_length=MAX_COLUMNS)]
    across: Text | None = None
    up: Text | None = None
    label: Text | None = None
    target: Text | None = None
    principal: bool = False
    keeps_unlabelled: bool = False
    held: dict[Text, Number] = Field(default_factory=dict)


def roles_section(table: WholeTable) -> RolesSection:
    names, roles = [column.name for column in table.columns], table.roles
    across, up, label, target = (
        None if at is None else names[at] for at in (roles.across, roles.up, roles.label, roles.target)
    )
    return RolesSection.model_construct(
        inputs=[names[at] for at in roles.inputs],
        across=across,
        up=up,
        label=label,
        target=target,
        principal=roles.principal,
        keeps_unlabelled=roles.keeps_unlabelled,
        held={names[at]: value for at, value in table.held},
    )


def table_section(table: WholeTable, points: Points) -> TableSection:
    left_out = table.left_out

    def column_section(at: int, column: Column) -> ColumnSection:
        fields: dict[str, Any] = vars(column) | {"categories": list(column.categories)}
        cells = np.append(points.cells[:, at], left_out.cells[:, at])
        if points.cells.size + left_out.cells.size > MOST_SPELLED_OUT:
            fields["packed"] = base64.b64encode(cells.astype("<f8").tobytes()).decode()
        else:
            fields["values"] = [None if np.isnan(cell) else cell for cell in cells.tolist()]
        return ColumnSection.model_construct(**fields)

    return TableSection.model_construct(
        columns=[column_section(at, column) for at, column in enumerate(table.columns)],
        left_out=LeftOutSection.model_construct(
            at=table.left_out_at.tolist(), test=left_out.test.tolist(), drawn=left_out.drawn.tolist()
        ),
        principal_axes=None if table.axes is None else list(map(list, table.axes)),
    )


def with_table(
    scene: PointsScene, section: TableSection | None, given: RolesSection | None, has_points: bool
) -> PointsScene:
    """Roles alone apply to a built-in sample's columns. A table without points gives them its rows."""
    if given is None:
        if section is not None:
            raise invalid_scene("its table needs roles")
        return scene
    if section is None:
        scene = table_edits.whole(scene)
        assert scene.table is not None
        columns = scene.table.columns
        roles = _roles(given, columns, scene.table.roles.label if given.target is None else None)
        return table_edits.hold(
            arranging.arranged(scene, roles.for_task(scene.task)), dict(_held(given, columns))
        )
    columns, cells = _columns(section)
    table = replace(WholeTable.of(columns, _roles(given, columns, None)), held=_held(given, columns))
    if has_points:
        return _as_saved(scene, table, cells, section)
    rows = Points.of(
        np.zeros((len(cells), 2)), -1, held_out(len(cells), scene.recipe), drawn=False, cells=cells
    )
    return arranging.laid_out(
        arranging.with_rows(replace(scene, points=rows[:0], class_names=(), table=table), rows)
    )


def _as_saved(scene: PointsScene, table: WholeTable, cells: Array, section: TableSection) -> PointsScene:
    count, roles, aside = len(scene.points), table.roles, section.left_out
    if {len(aside.at), len(aside.test), len(aside.drawn)} != {len(cells) - count}:
        raise invalid_scene("its table must have a row for each point, and for each row left out")
    if np.isnan(cells[:count, roles.used]).any():
        raise invalid_scene("a point has no value in a column that is in use")
    arranging.check(table, roles._replace(principal=False), 0)
    axes = (
        PrincipalAxes(*map(tuple, section.principal_axes))
        if section.principal_axes and roles.principal
        else None
    )
    width = table.spans(roles.inputs)[-1].stop
    if roles.principal and (axes is None or set(map(len, axes)) != {width} or min(axes.scale) <= 0):
        raise invalid_scene("its principal axes do not fit its inputs")
    left_out = Points.of(np.zeros((len(aside.at), 2)), -1, aside.test, aside.drawn, cells=cells[count:])
    table = replace(table, left_out=left_out, left_out_at=np.array(aside.at, np.intp), axes=axes)
    return replace(scene, points=replace(scene.points, cells=cells[:count]), table=table)


def _columns(section: TableSection) -> tuple[tuple[Column, ...], Array]:
    columns, values = [], []
    for given in section.columns:
        try:
            cells = np.frombuffer(base64.b64decode(given.packed or ""), "<f8")
        except ValueError:
            raise invalid_scene(f'the values of "{given.name}" are damaged') from None
        values.append(cells := cells if given.values is None else np.array(given.values, dtype=float))
        kind, known = "text" if given.categories else given.kind, cells[~np.isnan(cells)]
        legal = (
            np.isin(known, np.arange(len(given.categories)))
            if kind == "text"
            else np.abs(known) <= MAX_COORDINATE
        )
        if not legal.all():
            raise invalid_scene(f'"{given.name}" has a value that is no category, or is beyond the limit')
        column = Column(given.name, kind, tuple(given.categories), is_id=given.is_id, problem=given.problem)
        if given.low is None or given.middle is None or given.high is None:
            columns.append(column.measured(cells))
        else:
            middle = float(column.nearest(np.array(given.middle)))
            columns.append(replace(column, low=given.low, middle=middle, high=given.high))
    if len(set(map(len, values))) > 1 or len({column.name for column in columns}) < len(columns):
        raise invalid_scene("its columns must be equally long, and have different names")
    if len(values) * len(values[0]) > MAX_CELLS or len(values[0]) > MAX_POINTS:
        raise invalid_scene(
            f"its table has more than {MAX_CELLS:,} cells or {MAX_POINTS:,} rows, which is the limit"
        )
    return tuple(columns), np.column_stack(values)


def _roles(given: RolesSection, columns: tuple[Column, ...], usual_label: int | None) -> Roles:
    inputs = tuple(_find(name, columns) for name in given.inputs)
    across, up, label, target = (
        None if name is None else _find(name, columns)
        for name in (given.across, given.up, given.label, given.target)
    )
    label = usual_label if label is None and usual_label not in inputs else label
    in_use = [at for at in (*inputs, label, target) if at is not None]
    if len(set(in_use)) < len(in_use):
        raise invalid_scene("a column has two roles")
    across = inputs[0] if across is None else across
    return Roles(inputs, across, up, label, target, given.principal, given.keeps_unlabelled).settled()


def _held(given: RolesSection, columns: tuple[Column, ...]) -> tuple[tuple[int, float], ...]:
    held = {_find(name, columns): value for name, value in given.held.items()}
    return tuple((at, float(columns[at].nearest(np.array(held[at])))) for at in sorted(held))


def _find(name: str, columns: tuple[Column, ...]) -> int:
    for at, column in enumerate(columns):
        if column.name == name:
            return at
    raise invalid_scene(f'it has no column "{name[:60]}"')
