"""The items' features, from a table with a row for each item."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.data import MAX_FEATURE_VALUES, MAX_FEATURES, MAX_NAMES
from playground.files.tables import Table, TableKind, quoted
from playground.files.tables.cells import is_word, loosely
from playground.files.tables.numerals import is_number
from playground.files.tables.table import holds_dates
from playground.limits import UserError
from playground.wording import counted
from playground.workbenches.ratings.edits import check_limits
from playground.workbenches.ratings.files.layout import ITEM, left_out_note
from playground.workbenches.ratings.files.rows import (
    below_header,
    id_in,
    is_gap,
    top_row,
    without_remarks,
    without_summaries,
)
from playground.workbenches.ratings.files.table_input import distinct, numbers_in, with_items
from playground.workbenches.ratings.matrix import Features, Matrix

KIND = TableKind(numbers=0, max_rows=MAX_NAMES, header=False, ragged=True)
MOST_TAGS = 50  # a text column with more distinct values than this is free text, not categories
_TITLE = re.compile(r"(?i)(\w+[ _.-]?)?(title|name)")
_ID = re.compile(r"(?i:(.*[ _.-])?(id|isbn[ _-]?\d*|asin|ean|upc|sku))|.*[a-z]I[dD]")
_CODE = re.compile(r"(?=.*\d{5})[\dA-Z-]+")  # such as an ISBN that ends in X
_BETWEEN_TAGS = re.compile(r"\s*[|;,]\s*")
# MovieLens 100k's u.item has no header.
_MOVIELENS = (
    "id|title|released|video|address|unknown|Action|Adventure|Animation|Children's|Comedy|Crime|Documentary|"
    "Drama|Fantasy|Film-Noir|Horror|Musical|Mystery|Romance|Sci-Fi|Thriller|War|Western"
)


class _Described(NamedTuple):
    """The features and the title that were read for each row."""

    features: list[tuple[str, Array]]
    titles: list[str]
    notes: list[str]  # on the columns that were left out


def with_features(matrix: Matrix, table: Table) -> tuple[Matrix, tuple[str, ...]]:
    """Replace the features by the table's, add its new items and use its titles. Also gives notes."""
    table, known = without_remarks(table), {*matrix.ids, *matrix.items}
    key = _id_column(table, known)
    table = without_summaries(_named(table, key, known), key)
    ids = [id_in(table, cell) for cell in table.cells(key)]
    rows = {name: row for row, name in enumerate(ids) if name}  # a repeated item keeps its last row
    if known and known.isdisjoint(rows):
        raise UserError(f"The table names none of the items, such as {quoted(matrix.ids[0])}.")
    before, taken = len(matrix.items), list(rows.values())
    matrix, item = with_items(matrix, distinct(list(rows)))

    features, titles, left_out = _read_columns(table, key, len(matrix.items))
    values = np.full((len(matrix.items), len(features)), np.nan)
    for at, (_, numbers) in enumerate(features):
        values[item, at] = numbers[taken]
    if features:
        matrix = replace(matrix, features=Features(distinct([name for name, _ in features]), values).filled())
    if titles:
        matrix = _with_titles(matrix, {at: titles[row] for at, row in zip(item.tolist(), taken, strict=True)})

    repeats = len(rows) < sum(map(bool, ids))
    notes = (*table.notes, *left_out, *_notes(repeats, len(matrix.items) - before, values))
    return check_limits(matrix), tuple(filter(None, notes))


def _read_columns(table: Table, key: int, items: int) -> _Described:
    features: list[tuple[str, Array]] = []
    titles, ids, texts, empty = list[str](), [], [], []
    others = [column for column in range(len(table.names)) if column != key]
    for column, cells in zip(others, table.each(others), strict=True):
        heading, filled = table.names[column], [cell for cell in cells if not is_gap(cell)]
        if not filled:
            empty.append(column)
        elif not titles and _holds_titles(table, column, filled):
            titles = [id_in(table, cell) for cell in cells]
        elif _holds_ids(heading, filled):
            ids.append(column)
        elif 2 * sum(map(is_number, filled[:200])) >= len(filled[:200]):
            features.append((heading, numbers_in(table, column, cells)))
        elif not holds_dates(filled) and (tags := _tags(table, cells)):
            shared = not {name for name, _ in features}.isdisjoint(tags)
            features += [(f"{heading}: {tag}" if shared else tag, has) for tag, has in tags.items()]
        else:
            texts.append(column)
        if len(features) > (most := min(MAX_FEATURES, MAX_FEATURE_VALUES // items)):
            raise UserError(f"The table gives more than {most} features, which is the limit for these items.")
    if not features and not titles:
        raise UserError(
            "The table has no feature. It needs a column of numbers, or of categories such as genres."
        )
    notes = [
        left_out_note(table, ids, "they hold ids or codes"),
        left_out_note(table, texts, f"they hold dates, long text or more than {MOST_TAGS} categories"),
        left_out_note(table, empty, "they are empty"),
    ]
    return _Described(features, titles, notes)


def _holds_ids(heading: str, filled: list[str]) -> bool:
    """A further id of each item, such as an ISBN, says nothing about it, even if it is a number."""
    has_codes = any(_CODE.fullmatch(cell) and re.search("[A-Z]$|^[A-Z]", cell) for cell in filled)
    return (bool(_ID.fullmatch(heading)) or has_codes) and len(set(filled)) > 0.8 * len(filled)


def _with_titles(matrix: Matrix, titles: dict[int, str]) -> Matrix:
    """Rename the items. Their former names are kept as ids, so that a test file still matches."""
    items = distinct([titles.get(at) or name for at, name in enumerate(matrix.items)])
    return replace(matrix, items=items, item_ids=matrix.ids)


def _notes(repeats: bool, added: int, values: Array) -> Iterator[str]:
    if repeats:
        yield "The table of features repeats an item; its last row counts."
    if added:
        yield f"The table of features added {counted(added, 'unrated item')}."
    if lacking := int(np.isnan(values).any(axis=1).sum()):
        yield (
            f"Some features are missing for {lacking:,} of the items. A feature of 0s and 1s got 0 there, "
            "and any other its mean."
        )


def _id_column(table: Table, known: set[str]) -> int:
    """The first column that names a known item. A later column of numbers needs an item's heading too."""
    for column, (heading, cells) in enumerate(zip(top_row(table), table.sample, strict=True)):
        may_be = not column or not table.is_numeric(column) or ITEM.fullmatch(heading)
        if may_be and any(id_in(table, cell) in known for cell in cells):
            return column
    return 0


def _named(table: Table, key: int, known: set[str]) -> Table:
    top = top_row(table)
    if table.separator == "|" and len(top) == _MOVIELENS.count("|") + 1 and top[0].isdecimal():
        return replace(table, names=tuple(_MOVIELENS.split("|")))
    above_numbers = any(is_word(top[column]) for column in table.numeric - {key})
    is_item = top[key] in known or is_number(top[key])
    return below_header(table) if above_numbers or not is_item else table


def _holds_titles(table: Table, column: int, filled: list[str]) -> bool:
    if table.has_header:
        return bool(_TITLE.fullmatch(table.names[column])) and len(set(filled)) > 0.8 * len(filled)
    numbered = all(map(is_number, table.sample[0]))
    return column == 1 and numbered and not table.is_numeric(1) and len(set(filled)) > 0.8 * len(filled)


def _tags(table: Table, cells: list[str]) -> dict[str, Array]:
    """For text such as "Comedy|Romance": each category, with a 1 in the rows that have it."""
    spellings: dict[str, str] = {}  # "comedy." and "Comedy" are one category, with the first spelling

    def kinds_in(cell: str) -> set[str]:
        found = () if is_gap(cell) else _BETWEEN_TAGS.split(id_in(table, cell))
        return {spellings.setdefault(loosely(tag), tag) for tag in found if tag}

    kinds = {cell: kinds_in(cell) for cell in dict.fromkeys(cells)}
    tags = sorted(set[str]().union(*kinds.values()))
    if len(tags) > MOST_TAGS or any("://" in tag or len(tag) > 40 for tag in tags):
        return {}
    return {tag: np.array([tag in kinds[cell] for cell in cells], float) for tag in tags}
