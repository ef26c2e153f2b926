"""A table whose rows and columns have been found, with every cell still text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from algorithms.core.caching import cached_property
from playground.limits import MAX_CLASSES, UserError

from .cells import NO_LABEL, NO_NUMBER, name_in
from .dates import is_date, readings
from .numerals import UNSAVED, Numeral, parse, proven_marks
from .packed import JOINT, PackedRows, text_of
from .reader import Reader

Row = tuple[int, list[str]]  # the line in the file, from 1, and its cells

_SAMPLE_CELLS = 30_000
_CELLS_AT_ONCE = 1_000_000
_DATE_NAME = re.compile(r"(?i)(?<![a-z])(date|datum|fecha|day|month|period|time|yyyymm(dd)?)(?![a-z])")
_WORD_AFTER_DIGITS = re.compile(r"[\d.]+[^\W\d_]{3,}")
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Z])[^a-z]+")
UNWEIGHTED = "The file gives its rows weights, which are not used: every row counts once."


class NoTableError(UserError):
    def __init__(self) -> None:
        super().__init__("No table was found. A table needs rows of data in at least two columns.")


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    has_header: bool
    packed: PackedRows = field(repr=False)
    lines: Sequence[int] = field(repr=False)  # where each row stands in the file
    sample: tuple[tuple[str, ...], ...] = field(repr=False)  # by column; rows from all over the table
    numeric: frozenset[int]
    dated: frozenset[int]
    marks: frozenset[str]  # the decimal marks that the sample certainly uses
    # Columns of text in which most cells look like numbers, each with a cell that does not.
    mixed: Mapping[int, str] = field(default_factory=dict)
    doubtful_header: int | None = None  # a line that could be either the header or data
    notes: tuple[str, ...] = ()
    is_text: bool = True  # false for a workbook or arrays, whose rows are not lines of text
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None  # as the user or the file's format gives it
    date_order: str | None = None  # as the user gives it
    declared_label: int | None = None
    declared_target: int | None = None  # numbers to predict, which may also number classes
    target_is_custom: bool = False  # the file does not name the target; by custom it is the last column
    declared_classes: frozenset[int] = frozenset()  # columns of categories, even if written as numbers
    declared_ignored: frozenset[int] = frozenset()

    @property
    def rows(self) -> int:
        return len(self.packed)

    @cached_property
    def labels_in_sample(self) -> tuple[frozenset[str], ...]:
        """The different cells of each column's sample, without those that mean "missing"."""
        return tuple(frozenset(cells) - NO_LABEL for cells in self.sample)

    def head(self, n: int) -> list[list[str]]:
        return [
            ["=…" if cell == UNSAVED else cell.strip() for cell in row.split(JOINT)]
            for row in self.packed[:n]
        ]

    def is_numeric(self, column: int) -> bool:
        return column in self.numeric

    def cells(self, column: int) -> list[str]:
        return next(self.each([column]))

    def each(self, columns: Sequence[int]) -> Iterator[list[str]]:
        """The cells of each of these columns. For many columns this is much quicker than `cells`."""
        at_once = max(1, _CELLS_AT_ONCE // self.rows)
        for start in range(0, len(columns), at_once):
            wanted = columns[start : start + at_once]
            found: dict[int, list[str]] = {column: [] for column in sorted(wanted)}
            for part in self.packed.cells(list(found), len(self.names)):
                cells = text_of(part).split(JOINT)
                for place, own in enumerate(found.values()):
                    own += cells[place :: len(found)]
            yield from (found[column] for column in wanted)

    def place(self, row: int) -> str:
        """Where a row stands in the file, to begin a message."""
        return f"{'Line' if self.is_text else 'Row'} {self.lines[row]}"


def holds_dates(cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if cell not in NO_NUMBER][:200]
    return 2 * sum(map(is_date, filled)) > len(filled)


def holds_run_together_dates(name: str, cells: Iterable[str]) -> bool:
    """Whether a column holds dates without separators, such as 20240131. Its name must also suggest dates."""
    filled = {cell for cell in cells if cell not in NO_NUMBER} if _DATE_NAME.search(name) else set()
    return bool(filled) and all(readings(cell, run_together=True) for cell in filled)


def holds_numbers(cells: Iterable[str], numerals: Iterable[Numeral | None]) -> bool:
    """Whether at least half of the cells are numbers in one unit."""
    units = Counter(numeral.unit for numeral in numerals if numeral)
    return bool(units) and 2 * max(units.values()) >= sum(cell not in NO_NUMBER for cell in cells)


def text_among_numbers(cells: Sequence[str], numerals: Sequence[Numeral | None]) -> str | None:
    """Check whether a mostly numeric column really holds categories or codes.

    Returns a cell that shows this, or None. With None, its other cells count as typos, which are reported
    when the column is used.
    """
    unit = Counter(numeral.unit for numeral in numerals if numeral).most_common(1)[0][0]
    numbers, others = Counter[str](), Counter[str]()
    for cell, numeral in zip(cells, numerals, strict=True):
        if cell not in NO_NUMBER and cell != UNSAVED:
            (numbers if numeral and numeral.unit == unit else others)[cell.strip()] += 1
    if not others or not numbers:
        return None
    example, count = others.most_common(1)[0]
    few = len(numbers | others) <= min(MAX_CLASSES, (numbers + others).total() / 2)
    are_categories = few and (count > 1 or bool(unit))  # 0, 1, 2, 3+ or 1st, 2nd, 3rd
    are_words = all(map(_WORD_AFTER_DIGITS.fullmatch, numbers))  # 1Story, 2Story, 1.5Fin
    codes = list(filter(_CODE.fullmatch, others))  # PC 17599, 2A, or an ISBN that ends in X
    numbers_are_codes = min(map(len, numbers)) > 4 or any(re.match(r"0\d", cell) for cell in numbers)
    has_codes = len(codes) > 1 or (bool(codes) and numbers_are_codes)
    are_codes = all(map(str.isdecimal, numbers)) and (len(others) > 3 or has_codes)
    return example if are_categories or are_words or are_codes else None


def sample_of(packed: Sequence[str], width: int) -> tuple[tuple[str, ...], ...]:
    # An odd stride avoids sampling only one class when two classes alternate.
    stride = len(packed) // max(100, _SAMPLE_CELLS // width) | 1
    cells = JOINT.join(packed[::stride]).split(JOINT)
    return tuple(tuple(cells[column::width]) for column in range(width))


def assemble(
    header: Sequence[str],
    rows: Sequence[str],
    lines: Sequence[int],
    width: int,
    reader: Reader,
    lengths: NDArray[np.int64] | None = None,
) -> Table:
    """Fill short rows up to `width`, name the columns and see what they hold.

    `lengths` are the numbers of cells in the rows, if they are known already.
    """
    packed = PackedRows.of(rows)
    if not packed:
        raise NoTableError
    reader.kind.check_rows(len(packed))
    reader.kind.check_width(width)
    lacking = width - (packed.lengths() if lengths is None else lengths)
    if lacking.any():
        packed = PackedRows.of(
            row + JOINT * cells for row, cells in zip(packed, lacking.tolist(), strict=True)
        )
    sample = sample_of(packed, width)
    names = _unique_names([*header[:width], *[""] * (width - len(header))])
    numeric, dated, marks, mixed = set(), set(), set(), {}
    for column, cells in enumerate(sample):
        numerals = list(map({cell: parse(cell) for cell in set(cells)}.get, cells))
        reader.report()
        if holds_run_together_dates(names[column], cells):
            dated.add(column)
        elif holds_numbers(cells, numerals):
            if reader.kind.numbers is None and (example := text_among_numbers(cells, numerals)):
                mixed[column] = example
            else:
                numeric.add(column)
                marks |= proven_marks(numerals)
        elif holds_dates(cells):
            dated.add(column)
    return Table(
        names,
        bool(header),
        packed,
        lines,
        sample,
        frozenset(numeric),
        frozenset(dated),
        frozenset(marks),
        mixed,
    )


def _unique_names(header: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    if all(re.fullmatch("'.+'|", cell) for cell in header):  # single quotes are quotes only if all have them
        header = [cell[1:-1] for cell in header]
    for position, cell in enumerate(header, 1):
        name = name_in(cell) or f"column {position}"
        while name in names:
            name += f" ({position})"
        names[name] = None
    return tuple(names)
