"""The columns of a table that has one rating in each row."""

import math
import re
from dataclasses import replace

from playground.files.tables import Table, find_column, quoted, split_column
from playground.files.tables.cells import is_word
from playground.files.tables.numerals import is_number
from playground.files.tables.packed import JOINT
from playground.files.tables.plain import bare_values
from playground.limits import UserError
from playground.workbenches.ratings.files.choices import Choices, Column
from playground.workbenches.ratings.files.layout import ITEM, RATING, USER, Layout, left_out_note
from playground.workbenches.ratings.files.rows import (
    SUMMARY,
    below_header,
    is_rating,
    names_of,
    top_row,
    without_summaries,
)

CHOOSE_COLUMNS = "Choose the columns (--user, --item and --rating), or the matrix form (--form matrix)."
_ROW_NUMBERS = re.compile(r"(?i)|#|index|unnamed: 0")


def named_columns(top: list[str]) -> list[int | None]:
    """The columns whose headings say that they hold the user, the item and the rating."""
    return [
        next((at for at, name in enumerate(top) if kind.fullmatch(name)), None)
        for kind in (USER, ITEM, RATING)
    ]


def as_rows(table: Table, choices: Choices, trusted: bool = False) -> Layout:
    """`trusted` is for a test file like its training file, where a user may well have only one rating."""
    top = top_row(table)
    if len(top) < 3:
        raise UserError("Rows of ratings need three columns: user, item and rating.")
    typed = choices.user, choices.item, choices.rating
    chosen = [_find(table, column) for column in typed]
    named = [None, None, None] if choices.header is False else named_columns(top)
    known = [
        own if own is not None or heading in chosen else heading
        for own, heading in zip(chosen, named, strict=True)
    ]
    user, item, rating = _with_defaults(known, top, after=chosen[0])
    if len({user, item, rating}) < 3:
        raise UserError(f"A column is chosen twice. {CHOOSE_COLUMNS}")

    has_header = choices.header
    if has_header is None:
        has_names = named != [None] * 3 or any(isinstance(c, str) and not c.isdecimal() for c in typed)
        has_header = _has_header(table, user, item, rating, has_names)
    table = below_header(table) if has_header else table
    if not table.packed[-1].split(JOINT)[item] or _ends_in_total(table, user, rating):
        table = without_summaries(table, user)

    guessed = [] if trusted else [column for column in (user, item) if column not in known]
    for column in guessed:
        _refuse_row_ids(table, column)
    unused = [at for at in range(len(top)) if at not in (user, item, rating, split_column(table))]
    note = left_out_note(table, unused, "only a user, an item and a rating are needed")
    if note and None in known and not trusted:
        note += (
            f" {quoted(table.names[rating])} was read as the rating. "
            "You can choose other columns (--user, --item, --rating)."
        )
    return Layout("rows", table, user, item, (rating,), (note,), guessed=bool(guessed))


def _ends_in_total(table: Table, user: int, rating: int) -> bool:
    """A spreadsheet's row of totals adds up the items too, if they are numbers."""
    if not SUMMARY.fullmatch(table.packed[-1].split(JOINT)[user]):
        return False
    values = bare_values(table.cells(rating))
    return len(values) > 3 and math.isclose(values[-1], sum(values[:-1]), rel_tol=1e-4)


def _find(table: Table, column: Column | None) -> int | None:
    """A number is always a position, because the first row may be data that holds the same number."""
    if not isinstance(column, str):
        return column
    return find_column(table if column.isdecimal() else replace(table, names=names_of(table)), column)


def _with_defaults(known: list[int | None], top: list[str], after: int | None) -> list[int]:
    """Unknown columns are the first free ones: if there are enough, those after the column `after`."""
    has_row_numbers = len(top) > 3 and bool(_ROW_NUMBERS.fullmatch(top[0]))
    free = [column for column in range(has_row_numbers, len(top)) if column not in known]
    later = [column for column in free if after is not None and column > after]
    defaults = iter(later if len(later) >= known.count(None) else free)
    return [next(defaults) if column is None else column for column in known]


def _has_header(table: Table, user: int, item: int, rating: int, has_names: bool) -> bool:
    """A word in place of the first rating is a mistake, not a heading, if its user or item is like others."""
    top, first = top_row(table), table.packed[0].split(JOINT)
    if is_rating(top[rating]) or not is_word(top[rating]):
        return False
    if has_names:
        return True
    copies = table.packed.count(table.packed[0])
    return not any(
        is_number(top[column]) or table.cells(column).count(first[column]) > copies for column in (user, item)
    )


def _refuse_row_ids(table: Table, column: int) -> None:
    sample = table.sample[column]  # looking at it first spares a pass over a large table
    may_be = len(table.names) > 3 and table.rows > 3 and len(set(sample)) == len(sample)
    if may_be and len(set(table.cells(column))) == table.rows:
        raise UserError(
            f"{quoted(table.names[column])} is different in every row, so it may be a row id and not a "
            f"user or an item. {CHOOSE_COLUMNS}"
        )
