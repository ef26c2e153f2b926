"""From a column's cells to its numbers, days or categories."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from playground.limits import MAX_COORDINATE, UserError

from .cells import NO_LABEL, NO_NUMBER, name_in, quoted
from .dates import readings
from .kind import DATE_ORDERS
from .numerals import STORED, UNSAVED, Numeral, bare_value, parse, proven_marks, shortest
from .packed import JOINT, encoded
from .plain import plain_values
from .table import Table

_CORRECT = "Correct it, or list it as missing (--missing)."


class Categories(NamedTuple):
    codes: NDArray[np.int64]  # positions in names; -1 is missing
    names: tuple[str, ...]


def numbers(table: Table, column: int, cells: list[str] | None = None) -> tuple[NDArray[np.float64], str]:
    """A column's values, NaN where one is missing, and its name with the unit that its cells carry."""
    cells = _saved(table, column, cells)
    is_filled = ~np.fromiter(map(NO_NUMBER.__contains__, cells), bool, len(cells))
    values = np.full(table.rows, np.nan)
    filled = list(filterfalse(NO_NUMBER.__contains__, cells))
    values[is_filled], unit = _numbers(table, column, np.flatnonzero(is_filled), filled)
    if huge := np.flatnonzero(np.abs(values) > MAX_COORDINATE).tolist():
        raise _refusal(table, column, huge[0], f"is beyond ±{MAX_COORDINATE:g}, which is the limit.")
    name = table.names[column]
    if unit and not re.search(rf"(?<!\w){re.escape(unit)}(?!\w)", name):
        name += f" ({unit})"
    return values, name


def number_matrix(
    table: Table,
    columns: Sequence[int],
    dtype: DTypeLike = np.float64,
    progress: Callable[[float], None] = lambda _: None,
) -> NDArray[Any]:
    """(rows, columns), NaN where a value is missing. Plain numbers take a fast path."""
    matrix = np.empty((table.rows, len(columns)), dtype)
    odd = sorted(set(range(len(columns))) - _fill_with_plain_numbers(matrix, table, columns, progress))
    for done, (place, cells) in enumerate(zip(odd, table.each([columns[at] for at in odd]), strict=True)):
        progress(done / len(odd))
        matrix[:, place] = numbers(table, columns[place], cells)[0]
    return matrix


def plain_numbers(table: Table, columns: Sequence[int]) -> dict[int, NDArray[np.float64]]:
    """Convert in bulk the columns that hold only plain numbers. The others are not in the result."""
    gapless = [column for column in columns if NO_NUMBER.isdisjoint(table.sample[column])]
    matrix = np.empty((table.rows, len(gapless)), order="F")
    return {
        gapless[at]: matrix[:, at] for at in _fill_with_plain_numbers(matrix, table, gapless, lambda _: None)
    }


def days(table: Table, column: int, cells: list[str] | None = None) -> NDArray[np.float64]:
    """A column of dates as days since 1970, NaN where one is missing."""
    cells = _saved(table, column, cells)
    known: dict[str, tuple[float | None, ...]] = {}
    orders = set(range(len(DATE_ORDERS)))
    for row, cell in enumerate(cells):
        if cell not in known and cell not in NO_NUMBER:
            read = readings(cell) or readings(cell, run_together=True)
            known[cell] = found = tuple(map(read.get, DATE_ORDERS))
            if None in found and not (orders := {order for order in orders if found[order] is not None}):
                problem = "has day and month in another order than the dates above it."
                raise _refusal(
                    table, column, row, problem if set(found) != {None} else f"is not a date. {_CORRECT}"
                )
    if table.date_order and DATE_ORDERS.index(table.date_order) in orders:
        orders = {DATE_ORDERS.index(table.date_order)}
    for cell, found in known.items() if len(orders) > 1 else ():
        if len({found[order] for order in orders}) > 1:
            options = " or ".join(DATE_ORDERS[order] for order in sorted(orders))
            problem = f"may have the day or the month first. Choose the order (--date-order {options})."
            raise _refusal(table, column, cells.index(cell), problem)
    order = min(orders)
    return np.array([known[cell][order] if cell in known else np.nan for cell in cells], dtype=float)


def categories(table: Table, column: int, cells: list[str] | None = None) -> Categories:
    """The categories are sorted, as numbers if all are numbers. 1, +1 and 1.0 are one category."""
    cells = _saved(table, column, cells)
    decimal = table.decimal or _sole(table.marks)
    names, values = {}, {}
    for cell in set(cells) - NO_LABEL:
        value = bare_value(cell, decimal)
        names[cell] = name = name_in(cell) if value is None else shortest(value)
        values[name] = bare_value(name) if value is None else value
    order = sorted(values)
    if None not in values.values():
        order.sort(key=lambda name: values[name] or 0.0)
    place = {name: position for position, name in enumerate(order)}
    position = {cell: place[name] for cell, name in names.items()}
    return Categories(np.array([position.get(cell, -1) for cell in cells], dtype=np.int64), tuple(order))


def _saved(table: Table, column: int, cells: list[str] | None) -> list[str]:
    cells = table.cells(column) if cells is None else cells
    if not table.is_text and UNSAVED in cells:
        raise UserError(
            f"{table.place(cells.index(UNSAVED))}: the formula in {quoted(table.names[column])} has no saved "
            "value. Open the workbook in a spreadsheet program, and save it again."
        )
    return cells


def _fill_with_plain_numbers(
    matrix: NDArray[Any], table: Table, columns: Sequence[int], progress: Callable[[float], None]
) -> set[int]:
    """Fill in the columns that hold only plain numbers, and return their places in the matrix."""
    limit = min(MAX_COORDINATE, float(np.finfo(matrix.dtype).max))
    rising, start = sorted(set(columns)), 0
    order, is_plain = np.searchsorted(rising, columns), np.ones(len(rising), bool)
    for part in table.packed.cells(rising, len(table.names)) if columns else ():
        progress(start / table.rows)
        if (values := _plain(table, part)) is None:  # an odd cell slows down only its own column
            cells = part.split(JOINT.encode())
            values = np.zeros(len(cells))
            for at in np.flatnonzero(is_plain).tolist():
                own = _plain(table, JOINT.encode().join(cells[at :: len(rising)]))
                is_plain[at], values[at :: len(rising)] = own is not None, 0 if own is None else own
        block = values.reshape(-1, len(rising))
        is_plain &= (np.abs(block) <= limit).all(axis=0)
        if not is_plain.any():
            break
        matrix[start : start + len(block)] = block.clip(-limit, limit)[:, order]
        start += len(block)
    return set(np.flatnonzero(is_plain[order]).tolist())


def _plain(table: Table, cells: bytes) -> NDArray[np.float64] | None:
    """The values of cells that are joined by JOINT, if they are all plain or all stored as numbers."""
    stored = STORED.encode()
    if cells.startswith(stored) and cells.count(JOINT.encode() + stored) == cells.count(JOINT.encode()):
        return np.fromiter(map(float, cells.split(JOINT.encode())), float)
    return plain_values(cells, table.decimal or _sole(table.marks))


def _numbers(table: Table, column: int, rows: Iterable[int], cells: list[str]) -> tuple[ArrayLike, str]:
    if not cells:
        return [], ""
    if (values := _plain(table, encoded(JOINT.join(cells)))) is not None:
        return values, ""
    known = {cell: parse(cell) for cell in set(cells)}
    numerals: list[Numeral] = []
    for row, cell in zip(rows, cells, strict=True):
        if (numeral := known[cell]) is None:
            fix = (
                _CORRECT
                if table.is_numeric(column)
                else "Choose another column, or list it as missing (--missing)."
            )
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
    """If no number shows the decimal mark, it is a point, unless the file may have grouped thousands."""
    if table.separator == ";" or any("," in cell for cell in cells):
        return set()
    # If a spreadsheet also wrote 800, its 1.200 may mean 1200 and not 1.2 with three decimals.
    return {"."} if table.separator in (",", " ") or all("." in cell for cell in cells) else set()


def _refusal(table: Table, column: int, row: int, problem: str) -> UserError:
    cell = quoted(table.cells(column)[row])
    return UserError(f"{table.place(row)}: {cell} in {quoted(table.names[column])} {problem}")
