"""What a column seems to hold, judged by its name and its cells: ids, row numbers, codes or classes."""

import re
from collections.abc import Iterable
from itertools import pairwise

from playground.limits import MAX_CLASSES

from .cells import NO_LABEL
from .numerals import UNSAVED, bare_value
from .packed import JOINT
from .table import Table

ID_NAME = re.compile(r"(?i:(.*[ _.-])?id(entifier)?|id[ _.-].*)|.*[a-z](ID|Id)")
# Such a name is an id only above long numbers: "Student number" is one, but "Atomic number" is not.
_NUMBERED = re.compile(r"(?i).*(number|nummer|[ _.-]n[or]\.?)")
_SERIAL = re.compile(r"\d{5,}")
_ROW_NUMBER = re.compile(r"(?i)#|index|idx|n[or]\.?|obs|row[ _.]?(names?|number|no)?|unnamed: 0")
AXIS_NAME = re.compile(r"(?!X$)[xyXY][_ ]?\d?")  # R calls a column of row numbers X
_CODE = re.compile(r"[0-9A-Z]+")
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}.*")


def reason_to_skip(table: Table, column: int) -> str:
    """Why a column is never an input by default, or "" if it may be one."""
    if column in table.declared_ignored:
        return "not an input according to the file"
    if is_id(table, column):
        return "named like an id"
    if is_unnamed_id(table, column):
        return "long whole numbers that look like ids"
    if is_nearly_empty(table, column):
        return "more than three quarters empty"
    is_text = not table.is_numeric(column) and column not in table.dated
    if (is_text or holds_codes(table, column)) and 3 < len(distinct(table, column)) == _filled(table, column):
        return "a different name or code in every row"
    is_first_of_several = column == 0 and len(table.names) > 3
    is_row_number = named_as_row_number(table, column) or (is_first_of_several and counts_rows(table, column))
    return "row numbers" if table.is_numeric(column) and is_row_number else ""


def is_nearly_empty(table: Table, column: int) -> bool:
    """Whether a column is over three quarters empty. Using it as an input would exclude most rows."""
    return 4 * _filled(table, column) < len(table.sample[column])


def _filled(table: Table, column: int) -> int:
    return sum(cell not in NO_LABEL for cell in table.sample[column])


def is_uninformative(table: Table, column: int) -> bool:
    """Whether it is constant, or its numbers only name things."""
    return is_constant(table, column) or holds_codes(table, column) or is_unnamed_id(table, column)


def numbers_classes(table: Table, column: int) -> bool:
    """Whether a declared target holds classes. Too many classes count too, so that the limit is reported."""
    values = values_of(distinct(table, column))
    whole = all(isinstance(value, str) or value.is_integer() for value in values)
    return (len(values) <= MAX_CLASSES and (whole or len(values) < table.rows)) or (
        whole and 5 * len(values) < table.rows
    )


def is_constant(table: Table, column: int) -> bool:
    cells = distinct(table, column)
    if table.rows < 3 or AXIS_NAME.fullmatch(table.names[column]) or UNSAVED in cells or len(cells) > 3:
        return False
    return len(values_of(cells)) == 1 and len(values_of(set(table.cells(column)) - NO_LABEL)) == 1


def holds_codes(table: Table, column: int) -> bool:
    """Whether a column holds codes. Numbers with a leading zero, such as 01, are codes and not amounts."""
    cells = distinct(table, column)
    is_padded = any(len(cell) > 1 and cell.startswith("0") for cell in cells)
    return is_padded and all(map(_CODE.fullmatch, cells))


def is_unnamed_id(table: Table, column: int) -> bool:
    """Long whole numbers without a name are ids only if they stand out from at least two other inputs."""
    if table.names[column] != f"column {column + 1}" or not _has_long_numbers(
        table, column, 8 if column else 6
    ):
        return False
    others = table.numeric - {column}
    if (last := len(table.names) - 1) in others and has_classes(table, last):
        others -= {last}
    neighbours = others & {column - 1, column + 1}
    return len(others) >= 2 and not any(_has_long_numbers(table, other, 5) for other in neighbours)


def _has_long_numbers(table: Table, column: int, digits: int) -> bool:
    """Whether it has long whole numbers that nearly all differ, and that are not rounded as prices are."""
    cells = [cell.strip().lstrip("-") for cell in table.sample[column] if cell not in NO_LABEL]
    if not cells or not all(map(str.isdecimal, cells)) or sorted(map(len, cells))[len(cells) // 2] < digits:
        return False
    return len(set(cells)) >= 0.8 * len(cells) and 2 * sum(c.endswith("00") for c in cells) < len(cells)


def distinct(table: Table, column: int) -> frozenset[str]:
    return table.labels_in_sample[column]


def few_in_all_rows(table: Table, column: int) -> bool:
    return len(values_of(set(table.cells(column)) - NO_LABEL)) <= MAX_CLASSES


def values_of(cells: Iterable[str]) -> set[str | float]:
    return {cell if (value := bare_value(cell)) is None else value for cell in cells}


def has_classes(table: Table, column: int) -> bool:
    cells = distinct(table, column)
    if len(cells) > 3 * MAX_CLASSES or is_nearly_empty(table, column) or all(map(_DATE.match, cells)):
        return False
    values, filled = values_of(cells), _filled(table, column)
    if not table.is_numeric(column):
        return len(values) <= MAX_CLASSES
    return len(values) <= min(MAX_CLASSES, max(3, filled / 2) if are_digits(values) else filled / 3)


def are_digits(values: set[str | float]) -> bool:
    return all(isinstance(value, str) or (value.is_integer() and abs(value) < 10) for value in values)


def is_id(table: Table, column: int) -> bool:
    cells, name = table.sample[column], table.names[column]
    if _NUMBERED.fullmatch(name) and len(set(cells)) == len(cells) and all(map(_SERIAL.fullmatch, cells)):
        return True
    # "class_id" names classes, which repeat.
    repeats = len(distinct(table, column)) < table.rows and has_classes(table, column)
    return bool(ID_NAME.fullmatch(table.names[column])) and not (repeats and column > 0)


def named_as_row_number(table: Table, column: int) -> bool:
    if table.has_header and column == 0 and table.names[0] == "column 1":  # as R and pandas write them
        return len(distinct(table, 0)) == len(table.sample[0]) and not any("." in c for c in table.sample[0])
    return bool(_ROW_NUMBER.fullmatch(table.names[column]))


def counts_rows(table: Table, column: int) -> bool:
    if table.rows < 3 or AXIS_NAME.fullmatch(table.names[column]) or table.declared_label is not None:
        return False
    values = [bare_value(row.split(JOINT, column + 1)[column]) for row in table.packed[:20]]
    return values[0] in (0, 1) and all(a is not None and b == a + 1 for a, b in pairwise(values))
