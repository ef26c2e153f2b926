"""The rows of a table that was read whole: its header, remarks and summaries, and what a cell holds."""

import re
from dataclasses import replace

from playground.files.tables import Table, quoted
from playground.files.tables.cells import ERROR, NO_NUMBER, REMARK, is_word, name_in
from playground.files.tables.numerals import bare_value, is_number, shortest
from playground.files.tables.table import JOINT
from playground.limits import UserError
from playground.pictures.wording import first_few

SUMMARY = re.compile(r"(?i)(total|sum|mean|average|avg|median|count)( rating)?:?")
_NO_DATA = re.compile(rf"{REMARK.pattern}|---|{JOINT}(-{JOINT})*-\Z")  # the last: no name, and only dashes


def id_in(table: Table, cell: str) -> str:
    """Ids are text, so 007 is not 7. Only a workbook's numbers have no spelling of their own."""
    value = None if table.is_text or not cell.startswith(" ") else bare_value(cell)
    return name_in(cell) if value is None else shortest(value)


def without_remarks(table: Table) -> Table:
    """Without comments and ruled lines, and without titles above the rest."""
    kept = [at for at, row in enumerate(table.packed) if not _NO_DATA.match(row)]
    while len(kept) > 1 and sum(map(bool, table.packed[kept[0]].split(JOINT))) < min(2, len(table.names) - 1):
        del kept[0]
    if len(kept) > 2 and _spans_headings(*(table.packed[at].split(JOINT) for at in kept[:3])):
        del kept[0]
    if len(kept) == table.rows or not kept:
        return table
    count = table.rows - len(kept)
    note = (
        "1 line of remarks was passed over."
        if count == 1
        else f"{count:,} lines of remarks were passed over."
    )
    return _with_rows(replace(table, notes=(*table.notes, note)), kept)


def _spans_headings(top: list[str], second: list[str], third: list[str]) -> bool:
    """Merged cells above the header leave words with gaps, over a full row of words, over numbers."""
    numbered = [column for column, cell in enumerate(third) if is_number(cell)]
    return (
        not all(top[1:])
        and not any(map(is_number, top))
        and all(second[1:])
        and 2 * sum(is_word(second[column]) for column in numbered) > len(numbered)
    )


def top_row(table: Table) -> list[str]:
    return [id_in(table, cell) for cell in table.packed[0].split(JOINT)]


def below_header(table: Table) -> Table:
    """Joined files repeat their header, so every such row goes."""
    names = tuple(name or usual for name, usual in zip(top_row(table), table.names, strict=True))
    header = table.packed[0]
    kept = [at for at, row in enumerate(table.packed) if row != header]
    if not kept:
        raise UserError("The table has a header, but no rows under it.")
    return _with_rows(replace(table, names=names, has_header=True), kept)


def _with_rows(table: Table, kept: list[int]) -> Table:
    packed = [table.packed[at] for at in kept]
    stride = len(packed) // max(100, 30_000 // len(table.names)) | 1
    sample = tuple(zip(*(row.split(JOINT) for row in packed[::stride]), strict=True))
    numeric = frozenset(column for column, cells in enumerate(sample) if holds_ratings(cells))
    return replace(
        table, packed=packed, lines=[table.lines[at] for at in kept], sample=sample, numeric=numeric
    )


def without_summaries(table: Table, names: int) -> Table:
    """Without last rows such as "Average"."""
    while table.rows > 1 and SUMMARY.fullmatch(name := table.packed[-1].split(JOINT)[names]):
        noted = replace(table, notes=(*table.notes, f"The row {quoted(name)} was left out."))
        table = _with_rows(noted, list(range(table.rows - 1)))
    return table


def is_gap(cell: str) -> bool:
    return cell in NO_NUMBER or bool(ERROR.fullmatch(cell))


def holds_ratings(cells: tuple[str, ...]) -> bool:
    """Numbers and gaps, allowing for the slips that will be reported."""
    filled = [cell for cell in cells if not is_gap(cell)]
    return 2 * sum(map(is_number, filled)) >= len(filled)


def listed(names: list[str]) -> str:
    return first_few(names, 4, quoted)
