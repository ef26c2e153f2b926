"""Copy points to the clipboard as text, and paste them from it."""

import csv
from dataclasses import replace
from io import StringIO

from algorithms.core.arrays import Array
from playground.files import tables
from playground.workbenches.points import edits
from playground.workbenches.points.files.default_columns import Columns, choose_columns
from playground.workbenches.points.files.exports import points_csv
from playground.workbenches.points.files.table_scene import places_by_name, plane_points, with_table_rows
from playground.workbenches.points.scene import PointsScene


def copied_rows(scene: PointsScene, rows: Array) -> str:
    """The rows as text with tabs between the values, which a spreadsheet pastes into separate cells."""
    text = StringIO()
    lines = csv.reader(StringIO(points_csv(replace(scene, points=scene.points[rows]))))
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines)
    return text.getvalue()


def add_pasted(scene: PointsScene, text: str, default_class: int) -> tuple[PointsScene, str]:
    """The scene with these rows added, and a sentence on what was read.

    Two or three columns are taken in the point table's own order: x, y and the class.
    """
    table = tables.read_pasted(text)
    if scene.table is not None and (table.has_header or len(table.names) > 3):
        added = with_table_rows(scene, table, places_by_name(scene, table), None)
        return added.scene, _report(table.rows, added.skipped, (*added.reasons, *added.notes))
    in_order = len(table.names) in (2, 3) and not table.has_header and table.is_numeric(0)
    columns = Columns(0, 1, 2 if len(table.names) == 3 else None) if in_order else choose_columns(table)
    found = plane_points(table, columns, keep_unlabelled=True)
    if columns.label is None:
        scene = edits.add_points(scene, found.scene.points.xy, default_class, found.scene.points.test)
    else:
        scene = edits.add_points_of(scene, found.scene)
    return scene, _report(table.rows, found.skipped, (*found.reasons, *found.notes))


def _report(rows: int, skipped: int, remarks: tuple[str, ...]) -> str:
    return f"Added {rows - skipped:,} of {rows:,} rows." + "".join(
        f" {each.rstrip('.')}." for each in remarks
    )
