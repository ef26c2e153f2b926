"""Find the header, comments and totals among the rows of a table, and tell what its cells hold."""

import re
from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from algorithms.core.arrays import Array
from playground.files.tables import Table, quoted
from playground.files.tables.cells import ERROR, NO_NUMBER, REMARK, is_word, name_in
from playground.files.tables.numerals import bare_value, is_number, shortest
from playground.files.tables.packed import JOINT, PackedRows
from playground.files.tables.table import sample_of
from playground.limits import UserError
from playground.wording import first_few

SUMMARY = re.compile(r"(?i)(total|sum|mean|average|avg|median|count)( rating)?:?")
# A comment, a ruled line, or a row that has only dashes and no name.
_NO_DATA = re.compile(rf"{REMARK.pattern}|---|{JOINT}(-{JOINT})*-\Z")
_NO_DATA_BEGINS = f'#/%`"s-{JOINT}'
_LABELLED = re.compile(r"([-+−]?\d+(?:[.,]\d+)?)(?: ?[-–=:(] ?|[.)]? )[^\W\d_]\D*")


def id_in(table: Table, cell: str) -> str:
    """Ids are text, so 007 is not 7. A workbook stores numbers, which get their shortest spelling."""
    value = None if table.is_text or not cell.startswith(" ") else bare_value(cell)
    return name_in(cell) if value is None else shortest(value)


def without_remarks(table: Table) -> Table:
    """Remove comments, ruled lines and the titles above the table, with a note."""
    is_kept = np.ones(table.rows, bool)
    for at in table.packed.beginning_with(_NO_DATA_BEGINS):
        is_kept[at] = not _NO_DATA.match(table.packed[at])
    kept = np.flatnonzero(is_kept)
    while len(kept) > 1 and sum(map(bool, table.packed[kept[0]].split(JOINT))) < min(2, len(table.names) - 1):
        kept = kept[1:]
    if len(kept) > 2 and _spans_headings(*(table.packed[at].split(JOINT) for at in kept[:3])):
        kept = kept[1:]
    if len(kept) in (0, table.rows):
        return table
    is_kept[: kept[0]] = False
    lines = [f"{table.lines[at]:,}" for at in np.flatnonzero(~is_kept).tolist()]
    note = f"Lines left out because they are titles, comments or rules: {first_few(lines, 6)}."
    return _with_rows(replace(table, notes=(*table.notes, note)), is_kept.tolist())


def _spans_headings(top: list[str], second: list[str], third: list[str]) -> bool:
    """Whether the top row is merged cells: words with gaps, above a full header, above numbers."""
    numbered = [column for column, cell in enumerate(third) if is_number(cell)]
    return (
        not all(top[1:])
        and not any(map(is_number, top))
        and all(second[1:])
        and 2 * sum(is_word(second[column]) for column in numbered) > len(numbered)
    )


def top_row(table: Table) -> list[str]:
    return [id_in(table, cell) for cell in table.packed[0].split(JOINT)]


def names_of(table: Table) -> tuple[str, ...]:
    """The names that the columns have if the first row is a header."""
    return tuple(name or usual for name, usual in zip(top_row(table), table.names, strict=True))


def sample_below_top(table: Table) -> list[tuple[str, ...]]:
    """A sample of each column without the first row, which may be a header."""
    return [cells[1:] if table.rows > 1 else cells for cells in table.sample]


def below_header(table: Table) -> Table:
    """Remove the header, and also its copies, which are left when files are joined."""
    header = table.packed[0]
    kept = [row != header for row in table.packed] if header in table.packed[1:] else slice(1, None)
    if table.rows == 1 or (isinstance(kept, list) and not any(kept)):
        raise UserError("The table has a header, but no rows under it.")
    return _with_rows(replace(table, names=names_of(table), has_header=True), kept)


def _with_rows(table: Table, kept: slice | list[bool]) -> Table:
    if isinstance(kept, slice):
        packed, lines = table.packed[kept], table.lines[kept]
    else:
        packed, lines = PackedRows.of(compress(table.packed, kept)), list(compress(table.lines, kept))
    sample = sample_of(packed, len(table.names))
    numeric = frozenset(column for column, cells in enumerate(sample) if holds_ratings(cells))
    return replace(table, packed=packed, lines=lines, sample=sample, numeric=numeric)


def without_summaries(table: Table, names: int) -> Table:
    """Remove last rows that the column `names` calls "Average" or the like, with a note."""
    while table.rows > 1 and SUMMARY.fullmatch(name := table.packed[-1].split(JOINT)[names]):
        note = f"The row {quoted(name)} was left out because it holds totals or averages."
        noted = replace(table, notes=(*table.notes, note))
        table = _with_rows(noted, slice(-1))
    return table


def is_gap(cell: str) -> bool:
    return cell in NO_NUMBER or bool(ERROR.fullmatch(cell))


def without_label(cell: str) -> str:
    """The number in an answer such as "1 star", "5 (best)" or "4 - Agree". Other cells are not changed."""
    labelled = _LABELLED.fullmatch(cell)
    return labelled[1] if labelled else cell


def is_rating(cell: str) -> bool:
    return is_number(without_label(cell))


def holds_ratings(cells: tuple[str, ...]) -> bool:
    """Whether at least half of the filled cells are ratings. The others will be reported as mistakes."""
    filled = {cell: times for cell, times in Counter(cells).items() if not is_gap(cell)}
    return 2 * sum(times for cell, times in filled.items() if is_rating(cell)) >= sum(filled.values())


def largest(cells: tuple[str, ...]) -> float:
    return max((abs(bare_value(without_label(cell)) or 0) for cell in set(cells)), default=0)


def zeros_may_be_gaps(values: Array) -> bool:
    """Zero is too common for the lowest rating of a scale, and the ratings are not just 0 and 1."""
    return bool(np.mean(values == 0) > 0.2 and values.max() > 1)


def listed(names: list[str], most: int = 4) -> str:
    return first_few(names, most, quoted)
