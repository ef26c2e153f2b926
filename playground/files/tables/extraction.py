"""From the chosen columns to points and classes."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from playground.limits import MAX_CLASSES, MAX_COORDINATE, UserError

from .cells import NO_LABEL, NO_NUMBER, name_in, quoted
from .columns import Columns, split_column
from .numerals import STORED, Numeral, bare_value, parse, proven_marks, shortest
from .table import Table

_PLAIN = re.compile(r"(?:[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+\n)*+")


@dataclass(frozen=True, eq=False)
class Extract:
    xy: NDArray[np.float64]  # (n, 2)
    labels: NDArray[np.int64]  # (n,) positions in class_names; -1 is unlabelled
    class_names: tuple[str, ...]
    axis_names: tuple[str, str]
    test: NDArray[np.bool_]  # (n,)
    skipped: int
    reasons: tuple[str, ...]


def extract(table: Table, columns: Columns, *, keep_unlabelled: bool = False) -> Extract:
    """Rows with a missing value are left out and counted; a cell that is no number is refused."""
    (x, x_name), (y, y_name) = _axis(table, columns.x), _axis(table, columns.y)
    gaps = {columns.x: np.isnan(x), columns.y: np.isnan(y)}
    cells = [""] * table.rows
    if columns.label is not None:
        cells = table.cells(columns.label)
        if not keep_unlabelled:
            gaps.setdefault(columns.label, np.array([cell in NO_LABEL for cell in cells]))
    # A row is counted under its first gap only, so that the counts add up.
    missing = np.array(list(gaps.values()))
    first_gaps = missing & (missing.cumsum(axis=0) == 1)
    reasons = tuple(
        f"{count:,} {'row has' if count == 1 else 'rows have'} no {' '.join(table.names[column].split())}"
        for column, count in zip(gaps, first_gaps.sum(axis=1).tolist(), strict=True)
        if count
    )
    kept = np.flatnonzero(~missing.any(axis=0))
    if not len(kept):
        raise UserError(f"No row is complete: {'; '.join(reasons)}.")
    labels, class_names = _classes([cells[row] for row in kept.tolist()], table, columns.label)
    test = np.zeros(table.rows, dtype=bool)
    if (split := split_column(table)) is not None:
        test[:] = [cell.lower() == "test" for cell in table.cells(split)]
    xy = np.column_stack([x, y])[kept]
    return Extract(xy, labels, class_names, (x_name, y_name), test[kept], table.rows - len(kept), reasons)


def _axis(table: Table, column: int) -> tuple[NDArray[np.float64], str]:
    """A column's values, NaN where one is missing, and its name with the unit that its cells carry."""
    cells = table.cells(column)
    rows = [row for row, cell in enumerate(cells) if cell not in NO_NUMBER]
    values = np.full(table.rows, np.nan)
    values[rows], unit = _numbers(table, column, rows, [cells[row] for row in rows])
    if huge := np.flatnonzero(np.abs(values) > MAX_COORDINATE).tolist():
        raise _refusal(table, column, huge[0], f"is beyond ±{MAX_COORDINATE:g}, which is the limit.")
    name = table.names[column]
    if unit and not re.search(rf"(?<!\w){re.escape(unit)}(?!\w)", name):
        name += f" ({unit})"
    return values, name if table.has_header else ""


def _numbers(table: Table, column: int, rows: list[int], cells: list[str]) -> tuple[list[float], str]:
    # The usual column needs no second look, and float() is twenty times faster than parse().
    joined = "\n".join([*cells, ""])
    mark = table.decimal or _sole(table.marks)
    stored = all(cell.startswith(STORED) for cell in cells)
    plain = ("." not in joined or mark == ".") and ("," not in joined or mark == ",")
    joined = joined.replace(",", ".")
    if stored or (plain and _PLAIN.fullmatch(joined) and joined.count("\n") == len(cells)):
        return list(map(float, joined.split())), ""

    known = {cell: parse(cell) for cell in set(cells)}
    numerals: list[Numeral] = []
    for row, cell in zip(rows, cells, strict=True):
        if (numeral := known[cell]) is None:
            fix = "Correct it or leave it empty." if table.is_numeric(column) else "Choose another column."
            raise _refusal(table, column, row, f"is not a number. {fix}")
        if numerals and numeral.unit != numerals[0].unit:
            raise _refusal(table, column, row, f"is not in the same unit as {quoted(cells[0])}.")
        numerals.append(numeral)
    decimal = table.decimal or _sole(proven_marks(known.values()) or table.marks or _customary(table, cells))
    for row, numeral in zip(rows, numerals, strict=True):
        if decimal is None and numeral.ambiguous:
            readings = " or ".join(shortest(numeral.value(mark)) for mark in ".,")
            raise _refusal(
                table, column, row, f'may be {readings}. Choose the decimal mark (--decimal "." or ",").'
            )
    return [numeral.value(decimal) for numeral in numerals], numerals[0].unit


def _sole(marks: frozenset[str] | set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def _customary(table: Table, cells: list[str]) -> set[str]:
    """With no proof either way, 1.234 has a decimal point unless the file hints at grouped thousands."""
    if table.separator == ";" or any("," in cell for cell in cells):
        return set()
    # Beside a bare 800, a spreadsheet's 1.200 is no fixed number of decimals.
    return {"."} if table.separator in (",", " ") or all("." in cell for cell in cells) else set()


def _refusal(table: Table, column: int, row: int, problem: str) -> UserError:
    cell = quoted(table.cells(column)[row])
    place = "Line" if table.sheet is None else "Row"
    return UserError(f"{place} {table.lines[row]}: {cell} in {quoted(table.names[column])} {problem}")


def _classes(cells: list[str], table: Table, column: int | None) -> tuple[NDArray[np.int64], tuple[str, ...]]:
    decimal = table.decimal or _sole(table.marks)
    names: dict[str, str] = {}
    classes: set[str] = set()
    for cell in set(cells) - NO_LABEL:
        value = bare_value(cell, decimal)
        names[cell] = name_in(cell) if value is None else shortest(value)
        classes.add(names[cell])
        if len(classes) > MAX_CLASSES and column is not None:
            raise UserError(
                f"{quoted(table.names[column])} has more than {MAX_CLASSES} classes, which is the limit. "
                "Choose another label column."
            )
    order = sorted(classes)
    if all(bare_value(name) is not None for name in order):
        order.sort(key=lambda name: bare_value(name) or 0.0)
    position = {cell: order.index(name) for cell, name in names.items()}
    return np.array([position.get(cell, -1) for cell in cells], dtype=np.int64), tuple(order)
