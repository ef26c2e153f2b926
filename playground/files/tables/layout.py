"""Find the table among the rows of a text file or a sheet, leaving out titles, comments and totals."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from playground.limits import UserError

from .cells import SUMMARY, TOTAL
from .header import find_header
from .notes import lines_left_out
from .numerals import is_number
from .packed import JOINT, PackedRows
from .plain import bare_values
from .reader import Reader
from .rows import Block, Rows
from .shape import Shape, is_rule
from .table import Row, Table, assemble

_OPENING_ROWS = 1_000
_OPENING_CELLS = 20_000
_FOOTER_ROWS = 100
_LEAST_SUMMED = 5  # rows; with fewer, a point may be their sum by chance
_PERSON = re.compile(r"(?i)max|min|count")  # in the first row, these may be people's names
_WORD = re.compile(r"[^\W\d_]{3}")
# A row is surely data if it begins with a number, or if it is no comment or subtotal and has a letter or
# digit after its first cell. This finds the break before any other row.
_NUMBER_FIRST = rb"[-+]?\.?\d"
_WORDS_FIRST = rb"(?![#%/]|(?i:sub))[^\0\xff]*+\0[^\w`\x80-\xff]*+[0-9A-Za-z\x80-\xfe]"
_MAYBE_NO_DATA = re.compile(rb"\xff(?!%b|%b|\Z)" % (_NUMBER_FIRST, _WORDS_FIRST))
_MAYBE_NO_ALIGNED_DATA = re.compile(rb"\xff(?!%b|\Z)" % _NUMBER_FIRST)  # there, a title has several cells


def find_table(rows: Rows, separator: str | None, reader: Reader) -> Table:
    """`separator` is " " for aligned text, and None for a sheet."""
    opening = _opening(_filled(rows, reader), reader)
    shape = Shape.of([cells for _, cells in opening], reader)
    if reader.kind.ragged:
        first = next(
            cells for _, cells in opening if not shape.is_comment(cells) and len(cells) >= shape.width
        )
        shape = replace(shape, width=len(first))
    header = find_header(opening, shape, separator, reader.kind.header)
    heading = [cells for _, cells in opening[header.data_start - header.used : header.data_start]]

    body = _Body(shape, separator, [*heading, header.names] if shape.least else [], reader)
    for line, _ in opening[: header.data_start - header.used]:
        body.left_out["text above the table"].append(line)
    body.add_rows(opening[header.data_start :])
    for block in rows.blocks():
        body.add_block(block)
    if reader.kind.numbers != 0:
        body.end()

    usual, lengths = max(shape.width, len(header.names)), body.packed.lengths()
    for at in np.flatnonzero(lengths != usual if separator == " " else lengths > usual).tolist():
        row = body.lines[at], body.packed[at].split(JOINT)
        _check_odd_row(row, usual, shape, separator, bool(header.names))
        reader.report()
    named = max((position for position, name in enumerate(header.names, 1) if name), default=0)
    width = int(lengths.max(initial=named))
    table = assemble(header.names, body.packed, body.lines, width, reader, lengths)
    notes = (lines_left_out(lines, reason, separator is not None) for reason, lines in body.left_out.items())
    doubtful = opening[header.data_start - header.used][0] if header.is_doubtful else None
    return replace(table, notes=tuple(notes), separator=separator, doubtful_header=doubtful)


def _filled(rows: Iterable[Row], reader: Reader) -> Iterator[Row]:
    """The rows that are neither empty nor a ruled line, with NA for their missing values."""
    for line, cells in rows:
        if any(cells) and (reader.kind.numbers == 0 or not is_rule(cells)):
            yield line, reader.blanked(cells)


class _Body:
    """The rows of data so far, and the lines that were left out."""

    def __init__(
        self, shape: Shape, separator: str | None, headings: list[list[str]], reader: Reader
    ) -> None:
        self.packed = PackedRows()
        self.lines = array("i")
        self.left_out: dict[str, list[int]] = defaultdict(list)  # the lines for each reason
        self._shape, self._separator, self._reader = shape, separator, reader
        self._headings = headings  # joined files repeat them
        self._expected = 0  # the next line's number, unless there is an empty line since the last row of data

    def add_rows(self, rows: Iterable[Row]) -> None:
        for line, cells in rows:
            if cells in self._headings:
                self.drop_footer(keep=0, sums=False)
                self.left_out["the header again"].append(line)
                self._expected += 1
            elif self._reader.kind.numbers != 0 and (
                self._shape.is_comment(cells) or self.is_title(cells, line > self._expected)
            ):
                self.left_out["a comment, title or subtotal"].append(line)
                self._expected += 1
            else:
                self.packed.append(JOINT.join(cells).rstrip(JOINT))
                self.lines.append(line)
                self._check_added()

    def add_block(self, block: Block) -> None:
        """Add all of its rows at once, unless one of them needs a closer look."""
        lines, packed = block
        if packed.has_empty_end():
            rows = [row.rstrip(JOINT) for row in packed]
            lines, packed = list(compress(lines, rows)), PackedRows.of(filter(None, rows))
        data = packed.data
        doubtful = _MAYBE_NO_ALIGNED_DATA if self._separator == " " else _MAYBE_NO_DATA
        if (
            self._reader.may_blank(data)
            or (self._reader.kind.numbers != 0 and doubtful.search(data))
            or any(JOINT.join(cells).rstrip(JOINT) in packed for cells in self._headings)
        ):
            self.add_rows(_filled(block.rows(), self._reader))
        elif packed:
            self.packed.extend(packed)
            numbers = np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines)
            self.lines.frombytes(numbers.astype(np.intc).tobytes())
            self._check_added()

    def _check_added(self) -> None:
        self._expected = self.lines[-1] + 1
        self._reader.kind.check_rows(len(self.packed) - _FOOTER_ROWS)

    def is_title(self, cells: list[str], after_gap: bool) -> bool:
        """Whether this is a title between two blocks of rows, or a block's subtotal."""
        shape = self._shape
        if not self.lines or not shape.least or not cells[0][:1].isalpha():
            return False
        if cells[0].lower().startswith(("subtotal", "sub-total")):
            return True
        if not any(cells[1:]):  # in a column of names, it may be a row whose values are missing
            return (
                shape.is_footer(cells) and bool(_WORD.search(cells[0])) and (after_gap or 0 in shape.numeric)
            )
        return (
            self._separator == " "
            and (after_gap or len(cells) != shape.width)
            and (
                shape.is_footer(cells)
                and not shape.numbers(cells[:1])
                and (after_gap or not shape.numbers(cells))
            )
        )

    def end(self) -> None:
        self.drop_footer(keep=1, sums=True)
        for _ in range(_OPENING_ROWS):
            if len(self.packed) <= 2 or not self._begins_with_total():
                break
            self._drop(0, "a total or a summary")

    def drop_footer(self, keep: int, sums: bool) -> None:
        for _ in range(_FOOTER_ROWS):
            if len(self.packed) <= keep or not self._ends_in_footer(sums):
                break
            self._drop(-1, "a total or text below the table")

    def _drop(self, index: int, reason: str) -> None:
        self.packed.drop_first() if index == 0 else self.packed.drop_last()
        self.left_out[reason].append(self.lines.pop(index))
        self._reader.report()

    def _ends_in_footer(self, sums: bool) -> bool:
        cells = self.packed[-1].split(JOINT)
        if self._shape.least and (word := self._summary_word(-1)):
            return bool(TOTAL.match(word)) or word == next(filter(None, cells))
        return self._shape.is_footer(cells) or (sums and self._holds_sums(self.packed[-1], self.packed[:-1]))

    def _begins_with_total(self) -> bool:
        first = next(filter(None, self.packed[0].split(JOINT)))
        if self._shape.least and (word := self._summary_word(0)):
            return bool(TOTAL.match(word)) or (word == first and not _PERSON.fullmatch(word))
        return self._holds_sums(self.packed[0], self.packed[1:])

    def _summary_word(self, at: int) -> str | None:
        """Return the row's summary word, such as "average".

        If another row has that word too, it is a class name and None is returned.
        """
        word = next(filter(SUMMARY.fullmatch, self.packed[at].split(JOINT)), None)
        return (
            word
            if word and sum(word in row and word in row.split(JOINT) for row in self.packed) == 1
            else None
        )

    def _holds_sums(self, row: str, others: Sequence[str]) -> bool:
        """Whether the row holds the sums of the other rows, in at least two columns."""

        def numbers(rows: Sequence[str], column: int) -> list[float]:
            return bare_values(
                [cell for row in rows for cell in row.split(JOINT, column + 1)[column : column + 1]]
            )

        def is_large(column: int) -> bool:
            own, first = numbers([row], column), numbers(others[:_LEAST_SUMMED], column)
            return bool(own and first) and abs(own[0]) > 2 * max(map(abs, first))

        def is_sum(column: int) -> bool:
            return math.isclose(numbers([row], column)[0], sum(numbers(others, column)), rel_tol=1e-4)

        large = list(filter(is_large, sorted(self._shape.numeric)[:4]))
        return len(others) >= _LEAST_SUMMED and len(large) >= 2 and sum(map(is_sum, large)) >= 2


def _opening(rows: Iterator[Row], reader: Reader) -> list[Row]:
    opening: list[Row] = []
    cells = 0
    for row in rows:
        opening.append(row)
        cells += len(row[1])
        reader.kind.check_width(len(JOINT.join(row[1]).rstrip(JOINT).split(JOINT)))
        if len(opening) >= _OPENING_ROWS or cells >= _OPENING_CELLS:
            break
    return opening


def _check_odd_row(row: Row, usual: int, shape: Shape, separator: str | None, has_header: bool) -> None:
    """Refuse a row whose cells may be in the wrong columns. An extra or missing last label is harmless."""
    line, cells = row
    if len(cells) < usual:
        harmless = len(cells) > max(shape.numeric, default=usual)
        fix = "Write NA where a value is missing."
    else:
        label_added = shape.width - 1 in shape.numeric and not any(map(is_number, cells[usual:]))
        harmless = label_added and not has_header
        fix = f"Put quotes around a value that contains {'a space' if separator == ' ' else repr(separator)}."
    if not harmless:
        raise UserError(f"Line {line} has {len(cells)} cells where {usual} are expected. {fix}")
