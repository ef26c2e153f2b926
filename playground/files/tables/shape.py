"""What a table's rows of data look like, and how the lines around them differ."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from .cells import COMMENT_MARKS, NO_NUMBER, is_word
from .dates import is_date
from .numerals import bare_value, is_number, parse
from .reader import Reader
from .table import NoTableError, holds_dates, holds_numbers, text_among_numbers

_RULE = re.compile(r"-|[-=_:+| ]{3,}|```\w*")


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def has_values(cells: Sequence[str], count: int) -> bool:
    """Whether there are at least two cells, and at least `count` of them are numbers or dates."""
    if count < 2 and sum(map(bool, cells)) < 2:
        return False
    return len(list(islice(filter(is_value, cells), count))) == count


def usual_rows(rows: Sequence[list[str]], values: int) -> list[list[str]]:
    """Among the rows that have at least `values` numbers or dates, those of the commonest width."""
    data = [cells for cells in rows if has_values(cells, values)]
    if values:
        data = [cells for cells in data if not cells[0].startswith(COMMENT_MARKS)] or data
    widths = Counter(map(len, reversed(data))).most_common(1)
    return [cells for cells in data if len(cells) == widths[0][0]]


def is_rule(cells: Sequence[str]) -> bool:
    """Whether this is a line drawn under a header, or the fence around text copied from a web page."""
    first = next(filter(None, cells))
    return bool(_RULE.fullmatch(first)) and all(_RULE.fullmatch(cell) for cell in cells if cell)


@dataclass(frozen=True)
class Shape:
    width: int
    numeric: frozenset[int]
    dated: frozenset[int]
    least: int  # the fewest values in a row of data

    @classmethod
    def of(cls, rows: Sequence[list[str]], reader: Reader) -> "Shape":
        least = _values_in_a_row(rows) if reader.kind.numbers is None else reader.kind.numbers
        if not (data := usual_rows(rows, least)):
            raise NoTableError
        numeric, dated = set(), set()
        for index, column in enumerate(zip_longest(*data, fillvalue="") if least else ()):
            if holds_numbers(column, map(parse, column)):
                numeric.add(index)
            elif holds_dates(column):
                dated.add(index)
            reader.report()
        if reader.kind.numbers is None:
            if not dated and _are_all_text(rows[rows.index(data[0]) :], numeric):
                return cls(len(data[0]), frozenset(), frozenset(), 0)
            least = min(least, len(numeric | dated))
        # Two columns of numbers are enough to tell data from titles, so dates are then not checked.
        return cls(len(data[0]), frozenset(numeric), frozenset(dated if len(numeric) < 2 else ()), least)

    def numbers(self, cells: Sequence[str]) -> int:
        """How many numbers and dates stand where they belong."""
        dates = sum(is_date(cells[index]) for index in self.dated if index < len(cells))
        return dates + sum(is_number(cell) for index, cell in enumerate(cells) if index in self.numeric)

    def words(self, cells: Sequence[str]) -> int:
        """How many words stand where numbers or dates belong."""
        undated = (cells[index] for index in self.dated if index < len(cells) and not is_date(cells[index]))
        return sum(map(is_word, undated)) + sum(is_word(c) for i, c in enumerate(cells) if i in self.numeric)

    def is_data(self, cells: Sequence[str]) -> bool:
        return self.numbers(cells) >= self.least and not self.words(cells) and has_values(cells, self.least)

    def is_comment(self, cells: Sequence[str]) -> bool:
        first = cells[0]
        if not first.startswith(COMMENT_MARKS):
            return False
        if not self.least:
            return len(cells) != self.width
        # "#1" or "#ff0000" may begin a row of data, if that column holds text.
        return 0 in self.numeric or not first[1:2].isalnum() or not self.is_data(cells)

    def is_footer(self, cells: Sequence[str]) -> bool:
        filled = [index for index, cell in enumerate(cells) if cell]
        if len(filled) == 1:
            only = cells[filled[0]]
            return only not in NO_NUMBER and bare_value(only) is None and not (self.dated and is_date(only))
        if not self.numbers(cells):
            return self.words(cells) > 0
        return filled[0] in self.numeric and is_word(cells[filled[0]]) and len(filled) != self.width


def _are_all_text(rows: Sequence[list[str]], numeric: set[int]) -> bool:
    """Whether the columns that look numeric all hold categories or codes, such as 1st, 2nd and Crew."""
    table = list(zip(*(cells for cells in rows if len(cells) == len(rows[0])), strict=True))
    return all(text_among_numbers(table[at], list(map(parse, table[at]))) for at in numeric)


def _values_in_a_row(rows: Sequence[list[str]]) -> int:
    """How many numbers mark a row as data: two, unless most rows have fewer."""
    two = usual_rows(rows, 2)
    if 2 * len(two) >= len(rows):
        return 2
    one, none = usual_rows(rows, 1), usual_rows(rows, 0)
    if len(none) > 2 and 10 * len(one) < len(none):
        return 0
    # Where the rows with one number are as wide, the other number is just missing.
    return 2 if two and (2 * len(two) >= len(one) or (len(two) > 1 and len(two[0]) == len(one[0]))) else 1
