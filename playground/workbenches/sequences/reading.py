"""From a text file or a table to lines or pairs."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from algorithms.sequences.text import MAX_CHARACTERS, MAX_LINES
from playground.files.tables import (
    NoTableError,
    Table,
    TableKind,
    find_column,
    garbled_letters,
    pasted_text,
    quoted,
    read_pasted,
    read_table,
    read_text,
)
from playground.files.tables.cells import REMARK
from playground.limits import UserError
from playground.pictures.wording import counted
from playground.workbench import FileChoices, FileOption, Progress
from playground.workbenches.sequences.scene import Examples

TEXT_SUFFIXES = (".txt", ".text", ".md")
_NOT_LINES = (".xlsx", ".xlsm", ".xls", ".ods", ".jsonl")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", *_NOT_LINES)
KIND = TableKind(numbers=0, max_rows=MAX_LINES, max_bytes=8 * MAX_CHARACTERS)
OPTIONS = (
    FileOption("x", "COL", "the horizontal axis; for text, the lines or the inputs"),
    FileOption("y", "COL", "the vertical axis; in regression, the target; for text, the outputs"),
    FileOption("header", "yes|no", "whether a table's first row names its columns", ("yes", "no")),
    FileOption("read-as", "KIND", "lines, or a table; by default as the file looks", ("lines", "table")),
)
_OUTPUT = re.compile(r"(?i)out(puts?)?|target|tgt|answer")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_HEADING = re.compile(r"(?i)(first[ _]?)?names?|text|words?|lines?|sequences?|sentences?|(in|out)puts?")
_PAIR_HEADER = re.compile(r"(?i)inputs?\W+outputs?")
_MOST_ABOVE = 10  # lines above a heading


class Read(NamedTuple):
    examples: Examples
    skipped: int = 0
    remarks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def needs_pairs(learner: Any) -> bool | None:
    """None if single lines and pairs will both do."""
    suited = [paired for paired in (False, True) if learner is None or not learner.unsuited(paired)]
    return suited[0] if len(suited) == 1 else None


def read_examples(source: Path | str, paired: bool | None, choices: FileChoices, progress: Progress) -> Read:
    """`source` is a file, or pasted text."""
    table = open_table(source, paired, choices, progress)
    if not table.has_header and "header" not in choices and _top_row_is_named(table, choices):
        table = open_table(source, paired, {**choices, "header": "yes"}, progress)
    return examples_in(table, paired, choices)


def _top_row_is_named(table: Table, choices: FileChoices) -> bool:
    """Headings such as "english" look like any other text, until --x or --y names one."""
    named = {choices[axis].casefold() for axis in ("x", "y") if not choices.get(axis, "1").isdecimal()}
    return any(cell.casefold() in named for row in table.head(1) for cell in row)


def open_table(source: Path | str, paired: bool | None, choices: FileChoices, progress: Progress) -> Table:
    """Plain text is a table of one column. Tabs, a table's suffix or a wish for columns make more."""
    kind = replace(KIND, header={"yes": True, "no": False}.get(choices.get("header", "")))
    if isinstance(source, str):
        text, encoding, suffix, as_table = (
            pasted_text(source),
            None,
            "",
            partial(read_pasted, source, kind=kind),
        )
    else:
        sheet, encoding, suffix = choices.get("sheet"), choices.get("encoding"), source.suffix.lower()
        as_table = partial(read_table, source, kind=kind, sheet=sheet, encoding=encoding, progress=progress)
        if suffix in _NOT_LINES:
            return as_table()
        text, encoding = read_text(source, KIND.max_bytes, encoding)
    lines = [line.rstrip() for line in text.splitlines()]
    if not (filled := list(filter(None, lines))):
        raise UserError("There is nothing to read: the text is empty.")
    rows = [line for line in filled if "\t" in line or not REMARK.match(line)] or filled
    has_tabs = 10 * sum("\t" in line.lstrip() for line in rows) >= 8 * len(rows)
    is_expected = bool(has_tabs or paired or choices.keys() & {"x", "y"} or choices.get("read-as") == "table")
    is_table = choices.get("read-as") != "lines" and (is_expected or suffix in TABLE_SUFFIXES)
    if is_table and has_tabs and _quotes_are_text(filled):
        as_table = partial(read_pasted, tab_separated(filled), kind=kind)
    if is_table and not is_expected:
        lines = _without_last_separator(lines)
        rows = [line for line in lines if line and not REMARK.match(line)] or filled
    if is_table and _has_columns(rows, is_expected):
        with suppress(NoTableError):
            if (table := as_table()).separator == " ":  # spaces are symbols here, and part no cells
                raise UserError("Hardly any row has text in two columns. Fill them in, or read it as lines.")
            return table
    table = replace(_column(lines, kind.header, is_table, choices.get("x")), encoding=encoding)
    return table if "encoding" in choices else replace(table, notes=(*table.notes, *garbled_letters(table)))


def tab_separated(lines: Sequence[str]) -> str:
    """Lines whose tabs part their cells, quoted so that they are read again as they stand."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(line.split("\t") for line in lines)
    return text.getvalue()


def _quotes_are_text(lines: list[str]) -> bool:
    """A spreadsheet quotes whole cells. Files of sentence pairs have speech marks, and quote nothing."""
    cells = (cell for line in lines if '"' in line and "\t" in line for cell in line.split("\t"))
    is_even = len({line.count("\t") for line in lines}) == 1  # so no cell runs over several lines
    return is_even and any('"' in cell and not _QUOTED.fullmatch(cell.strip()) for cell in cells)


def _has_columns(lines: list[str], is_expected: bool) -> bool:
    """In a table of one column, a comma stands only inside quotes or in a few of the lines."""
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines[:1_000]]
    parted = sum(bool(re.search(r"[\t,;|]|::", line)) for line in unquoted)
    return parted > (0 if is_expected else len(unquoted) / 2)


def _without_last_separator(lines: list[str]) -> list[str]:
    """A spreadsheet ends every row with separators if some cell further right was ever used."""
    for mark in ",;":
        if all(line.endswith(mark) for line in lines if line and not REMARK.match(line)):
            return [line.rstrip(mark) for line in lines] if any(line.strip(mark) for line in lines) else lines
    return lines


def _lines_above(lines: list[str], name: str | None) -> int:
    """How many come before a column's heading or its first cell: remarks, or a title and an empty line."""
    for at, line in enumerate(lines[:_MOST_ABOVE]):
        if _is_heading(line, name):
            if not at or not lines[at - 1]:
                return at
            break
    return next((at for at, line in enumerate(lines) if line and not REMARK.match(line)), 0)


def _is_heading(line: str, name: str | None) -> bool:
    return line == name or bool(_HEADING.fullmatch(line.strip()))


def _column(lines: list[str], has_header: bool | None, is_table: bool, name: str | None) -> Table:
    if is_table:
        lines = [
            line[1:-1].replace('""', '"') if len(line) > 1 and line[0] == line[-1] == '"' else line
            for line in lines
        ]
    given = sum(map(bool, lines))
    if is_table:
        above = _lines_above(lines, name) if has_header is not False else 0
        is_fenced = any(line.startswith("```") for line in lines[:above])
        lines = [line for line in lines[above:] if not (is_fenced and line == "```")]
    if not (lines := list(filter(None, lines))):
        raise UserError("There is nothing to read: the text is empty.")
    passed = given - len(lines)
    notes = (f"Passed over as titles or remarks: {counted(passed, 'line')}.",) * bool(passed)
    if has_header is None:
        has_header = is_table and _is_heading(lines[0], name)
    names, lines = ((lines[0],), lines[1:]) if has_header else (("lines",), lines)
    if not lines or (is_table and len(lines) == 1 and _PAIR_HEADER.fullmatch(lines[0])):
        raise UserError("The table has a header, but no rows under it.")
    sample = (tuple(line[:2_000] for line in lines[:: len(lines) // 300 + 1]),)
    table = Table(names, has_header, lines, range(len(lines)), sample, frozenset(), frozenset(), frozenset())
    return replace(table, notes=notes)


def examples_in(table: Table, paired: bool | None, choices: FileChoices) -> Read:
    columns, is_guess = _columns(table, paired, choices)
    sides = [[" ".join(cell.splitlines()) for cell in table.cells(column)] for column in columns]
    if len(table.names) > 1:
        sides = [[cell.replace("\t", " ").strip() for cell in side] for side in sides]
    lines = tuple("\t".join(cells) for cells in zip(*sides, strict=True) if all(cells))
    if not lines:
        raise UserError(
            "No row of the table has " + ("an input and an output." if sides[1:] else "any text.")
        )
    names, notes = " and ".join(quoted(table.names[column]) for column in columns), list(table.notes)
    if is_guess:
        notes.append(f"The table has {len(table.names)} columns, and this reads {names} (--x and --y).")
    if skipped := table.rows - len(lines):
        notes.append(f"Left out for an empty cell: {counted(skipped, 'row')}.")
    remarks = (f"from {names}",) * table.has_header
    return Read(Examples(lines, len(columns) == 2), skipped, remarks, tuple(notes))


def usual_columns(table: Table, paired: bool | None) -> list[int]:
    return _columns(table, paired if len(table.names) > 1 else None, {})[0]


def _columns(table: Table, paired: bool | None, choices: FileChoices) -> tuple[list[int], bool]:
    """One column for lines or two for pairs, and whether the choice was a guess."""
    named = {name: find_column(table, choices[name]) for name in ("x", "y") if name in choices}
    free = [c for c, cells in enumerate(table.sample) if any(cells) and c not in named.values()]
    if len(free) > 1:
        free = [column for column in free if not _numbers_the_rows(table, column)] or free
    if len(free) == 2 and _OUTPUT.fullmatch(table.names[free[0]]):
        free.reverse()
    wanted = 2 if "y" in named or paired or (paired is None and not named and len(free) > 1) else 1
    if len(named) + len(free) < wanted:
        raise UserError("Pairs need two columns, such as an input and an output with a tab between them.")
    columns = [named[name] if name in named else free.pop(0) for name in ("x", "y")[:wanted]]
    return columns, bool(free) and len(named) < wanted


def _numbers_the_rows(table: Table, column: int) -> bool:
    """Beside one other column, counting numbers may be the inputs, unless their heading says not."""
    cells = [row[column] for row in table.head(20)]
    counts = len(cells) > 2 and cells in ([str(n + first) for n in range(len(cells))] for first in (0, 1))
    is_named = table.has_header and re.fullmatch(r"(?i)id|index|row|#|column 1", table.names[column])
    return counts and (len(table.names) > 2 or bool(is_named))
