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
    pasted_text,
    quoted,
    read_pasted,
    read_table,
    read_text,
)
from playground.files.tables.cells import REMARK
from playground.files.tables.header import are_common_names, could_be_names
from playground.files.tables.notes import doubtful_encoding, doubtful_header, lines_left_out
from playground.files.tables.packed import PackedRows
from playground.limits import UserError
from playground.workbench.importing import HEADER_OPTION, FileChoices, FileOption, ReportProgress
from playground.workbenches.sequences import columns
from playground.workbenches.sequences.scene import Examples

TEXT_SUFFIXES = (".txt", ".text", ".md")
_NOT_LINES = (".xlsx", ".xlsm", ".xls", ".ods", ".jsonl")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", *_NOT_LINES)
KIND = TableKind(numbers=0, max_rows=MAX_LINES, max_bytes=8 * MAX_CHARACTERS)
OPTIONS = (
    FileOption("x", "COL", "the horizontal axis; for text, the lines or the inputs"),
    FileOption("y", "COL", "the vertical axis; in regression, the target; for text, the outputs"),
    HEADER_OPTION,
    FileOption("read-as", "KIND", "lines, or a table; by default as the file looks", ("lines", "table")),
)
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_HEADING = re.compile(
    r"(?i)(first[ _]?)?names?|text|words?|lines?|sequences?|sentences?|messages?|(in|out)puts?"
)
_MOST_ABOVE = 10  # lines above a heading


class Read(NamedTuple):
    examples: Examples
    skipped: int = 0
    remarks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def needs_pairs(learner: Any) -> bool | None:
    """Whether the learner needs pairs (True) or single lines (False). None if it accepts both."""
    suited = [paired for paired in (False, True) if learner is None or not learner.unsuited(paired)]
    return suited[0] if len(suited) == 1 else None


def read_examples(
    source: Path | str, paired: bool | None, choices: FileChoices, progress: ReportProgress
) -> Read:
    """`source` is a file, or pasted text."""
    table = open_table(source, paired, choices, progress)
    if not table.has_header and "header" not in choices and _top_row_is_named(table, choices):
        table = open_table(source, paired, {**choices, "header": "yes"}, progress)
    return examples_in(table, paired, choices)


def _top_row_is_named(table: Table, choices: FileChoices) -> bool:
    """A heading may look like any other text. If --x or --y names it, the first row must be the header."""
    named = {choices[axis].casefold() for axis in ("x", "y") if not choices.get(axis, "1").isdecimal()}
    return any(cell.casefold() in named for row in table.head(1) for cell in row)


def open_table(
    source: Path | str, paired: bool | None, choices: FileChoices, progress: ReportProgress
) -> Table:
    """Read the source as a table. Plain text becomes a table of one column.

    It is split into columns if it has tabs or a table's suffix, or if pairs or columns are asked for.
    """
    kind = KIND.with_header(choices.get("header"))
    if isinstance(source, str):
        text, encoding, suffix = pasted_text(source), None, ""
        as_table = partial(read_pasted, source, kind=kind)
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
        as_table = partial(read_pasted, tab_separated(lines), kind=kind)
    if is_table and not is_expected:
        lines = _without_last_separator(lines)
        rows = [line for line in lines if line and not REMARK.match(line)] or filled
    table = None
    if is_table and _has_columns(rows, is_expected):
        with suppress(NoTableError):
            if (table := as_table()).separator == " ":  # here a space is a symbol, not a separator
                raise UserError("Hardly any row has text in two columns. Fill them in, or read it as lines.")
    if table is None:
        table = _column(lines, kind.header, is_table, choices.get("x"))
    notes = [] if "encoding" in choices else doubtful_encoding(text, encoding)
    return replace(table, encoding=encoding, notes=tuple(dict.fromkeys([*table.notes, *notes])))


def tab_separated(lines: Sequence[str]) -> str:
    """Quote the cells of tab-separated lines, so that the table reader gives them back unchanged."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(line.split("\t") for line in lines)
    return text.getvalue()


def _quotes_are_text(lines: list[str]) -> bool:
    """Whether quotation marks belong to the sentences. A spreadsheet only puts them around whole cells."""
    cells = (cell for line in lines if '"' in line and "\t" in line for cell in line.split("\t"))
    is_even = len({line.count("\t") for line in lines}) == 1  # so no cell runs over several lines
    return is_even and any('"' in cell and not _QUOTED.fullmatch(cell.strip()) for cell in cells)


def _has_columns(lines: list[str], is_expected: bool) -> bool:
    """In a table of one column, a comma stands only inside quotes or in a few of the lines."""
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines[:1_000]]
    with_separator = sum(bool(re.search(r"[\t,;|]|::", line)) for line in unquoted)
    return with_separator > (0 if is_expected else len(unquoted) / 2)


def _without_last_separator(lines: list[str]) -> list[str]:
    """A spreadsheet ends every row with separators if some cell further right was ever used."""
    for mark in ",;":
        if all(line.endswith(mark) for line in lines if line and not REMARK.match(line)):
            return [line.rstrip(mark) for line in lines] if any(line.strip(mark) for line in lines) else lines
    return lines


def _lines_above(lines: list[str], name: str | None) -> int:
    """Count the comments, or a title and an empty line, above a column's heading or its first cell."""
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
    numbered = {number: line for number, line in enumerate(lines, 1) if line}
    left_out = []
    if is_table:
        above = _lines_above(lines, name) if has_header is not False else 0
        is_fenced = any(line.startswith("```") for line in lines[:above])
        left_out = [n for n, line in numbered.items() if n <= above or (is_fenced and line == "```")]
    for number in left_out:
        del numbered[number]
    if not numbered:
        raise UserError("There is nothing to read: the text is empty.")
    first, top = next(iter(numbered.items()))
    is_doubtful = False
    if has_header is None:
        has_header = is_table and _is_heading(top, name)
        is_doubtful = is_table and not has_header and len(numbered) > 1 and could_be_names([top])
    if has_header:
        del numbered[first]
    lines = list(numbered.values())
    names = re.split(r"\s*[,;\t]\s*", top)
    if not lines or (is_table and lines == [top] and len(names) > 1 and are_common_names(names)):
        raise UserError("The table has a header, but no rows under it.")
    return Table(
        names=(top if has_header else "lines",),
        has_header=has_header,
        packed=PackedRows.of(lines),
        lines=list(numbered),
        sample=(tuple(line[:2_000] for line in lines[:: len(lines) // 300 + 1]),),
        numeric=frozenset(),
        dated=frozenset(),
        marks=frozenset(),
        doubtful_header=first if is_doubtful else None,
        notes=(lines_left_out(left_out, "a title or a comment"),) if left_out else (),
    )


def examples_in(table: Table, paired: bool | None, choices: FileChoices) -> Read:
    chosen = columns.choose(table, paired, choices)
    _ask_about_likely_header(table, chosen)
    sides = [[" ".join(cell.splitlines()) for cell in table.cells(column)] for column in chosen]
    if len(table.names) > 1:
        sides = [[cell.replace("\t", " ").strip() for cell in side] for side in sides]
    rows = list(zip(*sides, strict=True))
    lines = tuple("\t".join(cells) for cells in rows if all(cells))
    if not lines:
        raise UserError(
            "No row of the table has " + ("an input and an output." if sides[1:] else "any text.")
        )
    notes = [*table.notes, *doubtful_header(table)]
    if len(choices.keys() & {"x", "y"}) < len(chosen):
        notes += columns.notes_on(table, chosen)
    if skipped := [line for line, cells in zip(table.lines, rows, strict=True) if not all(cells)]:
        notes.append(lines_left_out(skipped, "an empty cell", table.is_text))
    names = " and ".join(quoted(table.names[column]) for column in chosen)
    remarks = (f"from {names}",) if table.has_header else ()
    return Read(Examples(lines, len(chosen) == 2), len(skipped), remarks, tuple(notes))


def _ask_about_likely_header(table: Table, chosen: list[int]) -> None:
    """Stop if a first row of single words is as likely to be a header as an example.

    This happens when the rows below it are phrases, and in CSV files and workbooks, which usually
    have a header.
    """
    top = [table.head(1)[0][column] for column in chosen]
    if table.doubtful_header is None or table.has_header or any(" " in cell for cell in top):
        return
    below = [cell for column in chosen for cell in table.sample[column][1:]]
    is_above_phrases = 4 * sum(" " in cell for cell in below) > 3 * len(below)
    if is_above_phrases or (len(table.names) > 1 and table.separator != "\t"):
        raise UserError(
            f"{table.place(0)} has {' and '.join(map(quoted, top))}, which may be a header or the first "
            "example. Say whether it names the columns (--header yes or no)."
        )
