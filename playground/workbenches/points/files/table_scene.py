"""Make a scene from a table that has been read, or add the table's rows to a scene."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from playground.files import tables
from playground.files.tables import Table, quoted, traits
from playground.files.tables.notes import doubtful_header, line_numbers
from playground.limits import UserError
from playground.wording import counted, first_few
from playground.workbenches.points import sources
from playground.workbenches.points.files.choosing import Chosen
from playground.workbenches.points.files.default_columns import Columns
from playground.workbenches.points.files.table_columns import first_day_of, read_columns
from playground.workbenches.points.points import Points
from playground.workbenches.points.scene import PLAIN_AXES, PointsScene, Recipe
from playground.workbenches.points.tables import arranging
from playground.workbenches.points.tables.columns import Column, encoding_note
from playground.workbenches.points.tables.table import MAX_CELLS, Roles, WholeTable

_MOST_TEXT_NOTES = 4


class Imported(NamedTuple):
    scene: PointsScene
    skipped: int
    reasons: tuple[str, ...]  # why rows were left out
    notes: tuple[str, ...]
    gap_notes: tuple[str, ...]  # the lines of those rows


def scene_of(
    empty: PointsScene,
    table: Table,
    chosen: Chosen,
    *,
    keep_unlabelled: bool,
    for_window: bool,
    two_numbers: bool = True,
) -> Imported:
    """A scene of the table, with the models of `empty`. The window keeps every column, and uses `split`.

    With `two_numbers`, inputs that a format declares to be categories stay numbers if they are written so.
    """
    wanted, notes = _columns_to_keep(table, chosen) if for_window else (chosen.used, [])
    if table.rows * len(wanted) > MAX_CELLS:
        raise UserError(
            f"{table.rows:,} rows of {len(wanted):,} columns are more than {MAX_CELLS:,} cells, "
            "which is the limit. Use fewer inputs."
        )
    target = chosen.target
    if target is not None and target in table.mixed and len(traits.distinct(table, target)) > 2:
        tables.numbers(table, target)  # raises, and names the line that holds no number
    as_numbers = chosen.inputs if two_numbers else ()
    columns, cells, doubts = read_columns(table, wanted, chosen.label, as_numbers)
    used = [wanted.index(at) for at in chosen.used] if for_window else list(range(len(wanted)))
    count = len(chosen.inputs)
    roles = Roles.of(
        tuple(used[:count]),
        None if chosen.label is None else used[-1],
        None if chosen.target is None else used[count],
    )._replace(keeps_unlabelled=keep_unlabelled)
    if not for_window:
        columns = _without_unused_categories(columns, cells, roles)
    test = _test_rows(table) if for_window else False
    rows = Points.of(np.zeros((table.rows, 2)), -1, test, drawn=False, cells=cells)
    scene = arranging.with_rows(
        PointsScene(empty.models, rows[:0], (), table=WholeTable.of(_named_apart(columns), roles)), rows
    )
    reasons, points = tuple(arranging.gaps_in_words(scene)), scene.points
    gap_notes = _gap_notes(table, scene, cells)
    if not len(points):
        raise UserError(f"No row is complete: {'; '.join(reasons)}.")
    scene = arranging.laid_out(replace(scene, recipe=Recipe("", len(points), 0.0, float(points.test.mean()))))
    if (
        len(wanted) == len(used)
        and not scene.is_sliced
        and all(columns[at].kind == "number" for at in roles.used)
    ):
        names = scene.axis_names if table.has_header else PLAIN_AXES
        scene = sources.load_table(
            empty, points.xy, points.labels, scene.class_names, names, points.test, False
        )
    notes = [*table.notes, *doubtful_header(table), *notes, *(note for at in used for note in doubts[at])]
    notes += _encoding_notes([columns[at] for at in roles.inputs])
    return Imported(scene, table.rows - len(points), reasons, tuple(dict.fromkeys(notes)), gap_notes)


def plane_points(table: Table, columns: Columns, *, keep_unlabelled: bool = False) -> Imported:
    """Points for a scene that has no table. Their two inputs must be numbers."""
    for at in (columns.x, columns.y):
        if not table.is_numeric(at):
            tables.numbers(table, at)  # raises, and names the line that holds no number
    chosen = Chosen((columns.x, columns.y), columns.label)
    keep_unlabelled = keep_unlabelled or columns.label is None
    return scene_of(PointsScene.empty(), table, chosen, keep_unlabelled=keep_unlabelled, for_window=True)


def _gap_notes(table: Table, scene: PointsScene, cells: Array) -> tuple[str, ...]:
    """Name the lines that lack a value which the scene needs. Each is listed under its first gap only."""
    assert scene.table is not None
    listed, complete = [], np.ones(table.rows, bool)
    for at in arranging.needed_columns(scene, scene.roles):
        if len(rows := np.flatnonzero(complete & np.isnan(cells[:, at]))):
            lines = line_numbers([table.lines[row] for row in rows.tolist()], table.is_text)
            listed.append(f"{quoted(scene.table.columns[at].name)} ({lines})")
            complete[rows] = False
    if not listed:
        return ()
    return (f"Rows were left out because they have no value for {first_few(listed, 12)}.",)


def _encoding_notes(inputs: list[Column]) -> list[str]:
    """A note for each text or date input. Many text inputs share one note, so that others are still seen."""
    texts = [column.name for column in inputs if column.is_text]
    notes = []
    if len(texts) > _MOST_TEXT_NOTES:
        inputs = [column for column in inputs if not column.is_text]
        notes.append(
            f"{len(texts):,} inputs are text: {first_few(texts, 6, quoted)}. Text with two values is "
            "one input of 0 or 1, and text with more has a 0 or 1 for each value."
        )
    return [*notes, *filter(None, map(encoding_note, inputs))]


def with_table_rows(
    scene: PointsScene, table: Table, places: Sequence[int | None], test: bool | None
) -> Imported:
    """Add the table's rows to a scene that has a table. `places` says where each of its columns is."""
    own = scene.table
    assert own is not None
    columns, cells, notes = (
        list(own.columns),
        np.full((table.rows, len(own.columns)), np.nan),
        [*table.notes, *doubtful_header(table)],
    )
    for at, (column, place) in enumerate(zip(own.columns, places, strict=True)):
        if place is not None and at == own.roles.label:
            columns[at], cells[:, at] = column.holding(*tables.categories(table, place))
        elif place is not None and not column.problem:
            cells[:, at], unknown = _values_like(column, table, place)
            if unknown and at in scene.roles.used:
                notes.append(
                    f'"{column.name}" has new values, such as "{unknown[0]}", which count as missing.'
                )
    rows = Points.of(
        np.zeros((table.rows, 2)), -1, _test_rows(table) if test is None else test, False, cells=cells
    )
    after = arranging.with_rows_of(scene, replace(own, columns=tuple(columns)), rows)
    assert after.table is not None
    skipped = len(after.table.left_out) - len(own.left_out)
    new_gaps = replace(after, table=replace(after.table, left_out=after.table.left_out[len(own.left_out) :]))
    reasons = tuple(arranging.gaps_in_words(new_gaps))
    if skipped == table.rows:
        raise UserError(f"No row is complete: {'; '.join(reasons)}.")
    return Imported(after, skipped, reasons, tuple(notes), _gap_notes(table, scene, cells))


def places_by_name(scene: PointsScene, table: Table) -> list[int | None]:
    """Where the table has each of the scene's columns: by name, or by position if it has no header."""
    assert scene.table is not None
    columns = scene.table.columns
    if not table.has_header and len(table.names) - len(columns) in (0, 1):
        return list(range(len(columns)))
    known = {name.casefold(): at for at, name in enumerate(table.names)}
    places = [known.get(c.name.casefold(), known.get(c.name.rpartition(" (")[0].casefold())) for c in columns]
    for at in scene.roles.used:
        if places[at] is None:
            raise UserError(f'There is no column "{columns[at].name}".')
    return places


def _values_like(column: Column, table: Table, place: int) -> tuple[Array, list[str]]:
    """The values as this column would hold them, and the categories that it does not have."""
    if column.kind == "number":
        return tables.numbers(table, place)[0], []
    if column.kind == "date":
        return tables.days(table, place), []
    codes, names = tables.categories(table, place)
    known = {name: float(at) for at, name in enumerate(column.categories)}
    values = [known.get(name) if column.is_text else first_day_of(name) for name in names]
    unknown = [name for name, value in zip(names, values, strict=True) if value is None]
    return np.array([*values, None], dtype=float)[codes], unknown


def _columns_to_keep(table: Table, chosen: Chosen) -> tuple[list[int], list[str]]:
    split = tables.split_column(table)
    others = [
        at for at in range(len(table.names)) if at not in (*chosen.used, split) and traits.distinct(table, at)
    ]
    room = max(MAX_CELLS // table.rows - len(chosen.used), 0)
    notes = []
    if dropped := [table.names[at] for at in others[room:]]:
        notes.append(
            f"The last {counted(len(dropped), 'unused column')} did not fit in {MAX_CELLS:,} cells: "
            f"{first_few(dropped, 6, quoted)}."
        )
    return sorted({*chosen.used, *others[:room]}), notes


def _test_rows(table: Table) -> Array | bool:
    split = tables.split_column(table)
    return split is not None and np.array([cell.lower() == "test" for cell in table.cells(split)])


def _without_unused_categories(columns: tuple[Column, ...], cells: Array, roles: Roles) -> tuple[Column, ...]:
    """Remove categories that occur only in incomplete rows, so that they do not become inputs."""
    complete, kept = (
        ~np.isnan(cells[:, roles.used if roles.keeps_unlabelled else slice(None)]).any(axis=1),
        list(columns),
    )
    for at in roles.used:
        if columns[at].is_text and complete.any():
            codes, names = columns[at].as_categories(cells[:, at])
            stand_in = np.where(complete | (codes < 0), codes, codes[complete][0])
            kept[at], cells[:, at] = columns[at].holding(stand_in, names)
    return tuple(kept)


def _named_apart(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """Make the names differ again. Two may have become equal when a unit was added to one."""
    names: dict[str, None] = {}
    for position, column in enumerate(columns, 1):
        name = column.name
        while name in names:
            name += f" ({position})"
        names[name] = None
    return tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))
