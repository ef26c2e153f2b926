"""Which of a file's first lines names the columns, and where the data begins."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from playground.limits import UserError

from .cells import is_word
from .numerals import bare_value, is_number
from .shape import Shape, has_values
from .table import NoTableError, Row

LABEL_NAME = re.compile(r"(?i)(class[ _]?)?labels?|class|target")
_HEADING = re.compile(
    r"(?i)(in|out)(puts?)?|source|src|target|tgt|from|to|question|answer|prompt|response|text|word|sentence"
    r"|sequence|message|name|label|class|category|id|(english|french|german|spanish|italian|portuguese|dutch"
    r"|russian|arabic|hindi|chinese|japanese|korean)([ _](text|words?|sentences?|words/sentences))?"
)
_COULD_BE_NAME = re.compile(r"[^\W\d_][\w ./()-]{0,39}(?<!\.)")
_INFINITY = re.compile(r"(?i)[-+]?(inf|infinity|∞)")
_SPLIT_NUMBER = re.compile(r"(?:^|,)[-+]?\d+,(?:\d+(?:,|$)|\d{3}\.)")
_UNIT = re.compile(r"|[(\[].*[)\]]|[-%°$€£].?|([kcmµn]?(m|g|s|l|L|V|A|W|N|J|Pa|Hz)|K|h|min|deg)[²³]?(/\w+)?")


class Header(NamedTuple):
    names: list[str]  # empty if there is no header
    used: int  # how many lines it takes up
    data_start: int
    is_doubtful: bool = False  # the first row could also be read the other way


def find_header(rows: Sequence[Row], shape: Shape, separator: str | None, given: bool | None) -> Header:
    """Find the header. `given` is whether there is one, or None if the user has not said."""
    if given is None:
        return (
            _header_above_numbers(rows, shape, separator) if shape.least else _header_above_text(rows, shape)
        )
    if shape.least:
        found = _header_above_numbers(rows, shape, separator)
        if given == bool(found.names):
            return found._replace(is_doubtful=False)
        top = found.data_start - found.used
    else:
        top = next(at for at, (_, cells) in enumerate(rows) if len(cells) == shape.width)
    return Header(rows[top][1], 1, top + 1) if given else Header([], 0, top)


def are_common_names(cells: Sequence[str]) -> bool:
    return all(map(_HEADING.fullmatch, filter(None, cells)))


def could_be_names(cells: Sequence[str]) -> bool:
    names = list(filter(None, cells))
    return len(set(names)) == len(names) and all(map(_COULD_BE_NAME.fullmatch, names))


def _header_above_numbers(rows: Sequence[Row], shape: Shape, separator: str | None) -> Header:
    live = [index for index, (_, cells) in enumerate(rows) if not shape.is_comment(cells)]
    first = next((index for index in live if shape.is_data(rows[index][1])), None)
    if first is None:
        raise NoTableError
    data = [rows[index][1] for index in live if index >= first]
    above = [index for index in live if index < first]

    if header := _header_among(rows, above, data, shape, separator):
        return header

    # Rows with gaps or typos may come before the first whole one.
    start = first
    for index in reversed(above):
        cells = rows[index][1]
        if len(cells) != shape.width or not any(cells[i] and not is_word(cells[i]) for i in shape.numeric):
            break
        start = index
    top, below = rows[start][1], data[1:] if start == first else data
    if _names_are_numbers(top, below, shape):
        is_doubtful = (start == first and all(top)) or _may_be_data_with_words(top, shape)
        return Header(top, 1, start + 1, is_doubtful)
    names = _names_in_comments(rows[:start], shape, separator)
    return Header(names, bool(names), start, not names and _is_unlike_data(top, below, shape))


def _may_be_data_with_words(top: list[str], shape: Shape) -> bool:
    """Whether a row of words and numbers may be data with a wrong cell. Numbers as names usually rise."""
    values = [value for cell in top if (value := bare_value(cell)) is not None]
    rises = len(values) > 2 and all(a < b for a, b in pairwise(values))
    return bool(values) and shape.words(top) > 0 and not rises


def _is_unlike_data(top: list[str], below: list[list[str]], shape: Shape) -> bool:
    """Whether rising whole numbers, such as 0, 1 or 400, 410, stand above fractions."""
    names = [cell.strip() for at, cell in enumerate(top) if at in shape.numeric]
    if len(names) < 2 or len(below) < 3 or not all(cell.isdecimal() and len(cell) < 10 for cell in names):
        return False
    has_fractions = all(any("." in cell or "," in cell for cell in cells) for cells in below[:20])
    return has_fractions and all(int(a) < int(b) for a, b in pairwise(names))


def _header_among(
    rows: Sequence[Row], above: list[int], data: list[list[str]], shape: Shape, separator: str | None
) -> Header | None:
    """The nearest line of words above the data, or the two nearest if the lower one holds units."""
    for place in reversed(range(len(above))):
        line, cells = rows[above[place]]
        if shape.numbers(cells) or not shape.words(cells):
            continue
        upper = rows[above[place - 1]][1] if place else []
        if _are_units(cells, upper, shape):
            pairs = zip_longest(upper, (cell.strip("()[]-") for cell in cells), fillvalue="")
            return Header([f"{name} ({unit})" if unit else name for name, unit in pairs], 2, above[place] + 1)
        if sum(map(bool, cells)) < 2 and (cells[0] or shape.width > 2):
            continue
        if names := _aligned((line, cells), data, shape, separator):
            return Header(names, 1, above[place] + 1)
        break
    return None


def _header_above_text(rows: Sequence[Row], shape: Shape) -> Header:
    """Find the header of a table of words.

    A category's value appears again in later rows, but a column's name does not.
    """
    start = next(at for at, (_, c) in enumerate(rows) if len(c) == shape.width and has_values(c, 0))
    top, below = rows[start][1], [cells for _, cells in rows[start + 1 :] if len(cells) == shape.width]
    columns = list(zip(top, zip(*below, strict=True), strict=False))
    columns = [(name, cells) for name, cells in columns if name]
    firsts = [cells[0] for cells in below[:20]]
    counting = ([str(n + first) for n in range(len(firsts))] for first in (0, 1))
    if len(firsts) > 2 and firsts in counting and not is_number(top[0]):  # the rows below it are numbered
        return Header(top, 1, start + 1)
    if are_common_names(top):
        return Header(top, 1, start + 1)
    if len(dict(columns)) < len(columns) or any(name in cells for name, cells in columns):
        return Header([], 0, start)
    if any(2 * len(set(cells)) <= len(cells) for _, cells in columns):
        return Header(top, 1, start + 1, is_doubtful=len(below) < 20 or not could_be_names(top))
    if len(below) >= 10 and all(len(set(name) - set("".join(cells))) > 1 for name, cells in columns):
        return Header(top, 1, start + 1, is_doubtful=True)
    return Header([], 0, start, is_doubtful=bool(below) and could_be_names(top))


def _are_units(cells: list[str], upper: list[str], shape: Shape) -> bool:
    named = (
        shape.words(upper) >= max(shape.least, len(shape.numeric) - 1)
        and sum(map(bool, upper)) > 1
        and not shape.numbers(upper)
    )
    return named and (len(set(upper) - {""}) > sum(map(bool, cells)) or all(map(_UNIT.fullmatch, cells)))


def _aligned(row: Row, data: list[list[str]], shape: Shape, separator: str | None) -> list[str]:
    """A name for each column, or an empty list if the line cannot be the header."""
    line, cells = row
    spare = len(cells) - shape.width
    if (
        spare == -1
        and len(shape.numeric - {0}) >= shape.least
        and _are_row_names([c[0] for c in data], separator)
    ):
        return ["", *cells]  # R and pandas leave the row names without a heading
    if separator == " ":
        if spare == 1 and cells[0].endswith(":"):
            return cells[1:]
        return [] if spare else cells
    if spare < 0 and separator == "," and _may_be_split_numbers(data, shape):
        raise UserError(
            f"Line {line} names {len(cells)} columns, but the rows have {shape.width} cells. "
            "If the numbers contain commas, save the file with semicolons between the cells."
        )
    return cells


def _may_be_split_numbers(data: list[list[str]], shape: Shape) -> bool:
    filled = [",".join(cells) for cells in data if len(cells) == shape.width and cells[-1]]
    return bool(filled) and len(shape.numeric) > 2 and all(map(_SPLIT_NUMBER.search, filled))


def _are_row_names(cells: list[str], separator: str | None) -> bool:
    if all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        steps = {int(b) - int(a) for a, b in pairwise(cells)}
        # A printed selection of rows keeps its old numbers.
        return min(steps, default=1) > 0 if separator == " " else int(cells[0]) <= 1 and steps == {1}
    return len(set(cells)) == len(cells) and not any(map(is_number, cells))


def _names_are_numbers(cells: list[str], data: list[list[str]], shape: Shape) -> bool:
    """Whether a row of numbers is a header: years, "1st" and "2nd", or the 0, 1, 2 that pandas writes."""
    values = [value for cell in cells if (value := bare_value(cell)) is not None]
    below = [value for row in data[:20] for cell in row if (value := bare_value(cell)) is not None]
    if not below or not all(value.is_integer() for value in values):
        return False
    if not values:
        return any(map(is_number, cells))
    if shape.least < 2 and len(values) < 2:
        return False
    if shape.words(cells):
        if len(set(values)) < len(values) - 2 or any(map(_INFINITY.fullmatch, cells)):
            return False  # names do not repeat like this, so it is data with a wrong cell
        return not any(letter.isdigit() for cell in cells if is_word(cell) for letter in cell)
    if any(b != a + 1 for a, b in pairwise(values)):
        return False
    if 1900 <= values[0] <= 2100:
        return not any(1800 <= value <= 2200 for value in below[: len(values)])
    unlike_data = len(values) > 2 and not all(value.is_integer() for value in below)
    return values[0] == 0 and (unlike_data or not cells[0] or any(map(LABEL_NAME.fullmatch, cells)))


def _names_in_comments(rows: Sequence[Row], shape: Shape, separator: str | None) -> list[str]:
    """NumPy and gnuplot put the header in the last comment above the data."""
    for _, cells in reversed(rows):
        names = [cells[0].lstrip("#%/ "), *cells[1:]]
        if separator == " " and not names[0]:
            del names[0]
        if any(names):
            fits = shape.is_comment(cells) and len(names) == shape.width and not shape.numbers(names)
            return names if fits else []
    return []
