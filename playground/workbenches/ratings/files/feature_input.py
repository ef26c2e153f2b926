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
from playground.pictures.wording import counted
from playground.workbenches.ratings.edits import check_limits
from playground.workbenches.ratings.files import form
from playground.workbenches.ratings.files.rows import (
    below_header,
    id_in,
    is_gap,
    listed,
    top_row,
    without_remarks,
    without_summaries,
)
from playground.workbenches.ratings.files.table_input import distinct, numbers_in, with_items
from playground.workbenches.ratings.matrix import Features, Matrix

KIND = TableKind(numbers=0, max_rows=MAX_NAMES, header=False, ragged=True)
MOST_TAGS = 50  # a text column with more distinct words than this describes no kinds
_TITLE = re.compile(r"(?i)(\w+[ _.-]?)?(title|name)")
_BETWEEN_TAGS = re.compile(r"\s*[|;,]\s*")
# MovieLens 100k's u.item has no header.
_MOVIELENS = (
    "id|title|released|video|address|unknown|Action|Adventure|Animation|Children's|Comedy|Crime|Documentary|"
    "Drama|Fantasy|Film-Noir|Horror|Musical|Mystery|Romance|Sci-Fi|Thriller|War|Western"
)


class _Described(NamedTuple):
    """What the columns say of each row."""

    features: list[tuple[str, Array]]
    titles: list[str]
    unused: list[str]  # the names of the columns that gave neither


def with_features(matrix: Matrix, table: Table) -> tuple[Matrix, tuple[str, ...]]:
    """The table's features in place of any others, its further items, and its titles; and notes."""
    table, known = without_remarks(table), {*matrix.ids, *matrix.items}
    key = _id_column(table, known)
    table = without_summaries(_named(table, key, known), key)
    ids = [id_in(table, cell) for cell in table.cells(key)]
    rows = {name: row for row, name in enumerate(ids) if name}  # of a repeated item, the last
    if known and known.isdisjoint(rows):
        raise UserError(f"The table names none of the items, such as {quoted(matrix.ids[0])}.")
    before, taken = len(matrix.items), list(rows.values())
    matrix, item = with_items(matrix, distinct(list(rows)))

    features, titles, unused = _read_columns(table, key, len(matrix.items))
    values = np.full((len(matrix.items), len(features)), np.nan)
    for at, (_, numbers) in enumerate(features):
        values[item, at] = numbers[taken]
    if features:
        matrix = replace(matrix, features=Features(distinct([name for name, _ in features]), values).filled())
    if titles:
        matrix = _with_titles(matrix, {at: titles[row] for at, row in zip(item.tolist(), taken, strict=True)})

    repeats = len(rows) < sum(map(bool, ids))
    return check_limits(matrix), (*table.notes, *_notes(unused, repeats, len(matrix.items) - before, values))


def _read_columns(table: Table, key: int, items: int) -> _Described:
    features: list[tuple[str, Array]] = []
    titles, unused = list[str](), []
    others = [column for column in range(len(table.names)) if column != key]
    for column, cells in zip(others, table.each(others), strict=True):
        heading, filled = table.names[column], [cell for cell in cells if not is_gap(cell)]
        if not titles and _holds_titles(table, column, filled):
            titles = [id_in(table, cell) for cell in cells]
        elif filled and 2 * sum(map(is_number, filled[:200])) >= len(filled[:200]):
            features.append((heading, numbers_in(table, column, cells)))
        elif filled and not holds_dates(filled) and (tags := _tags(table, cells)):
            shared = not {name for name, _ in features}.isdisjoint(tags)
            features += [(f"{heading}: {tag}" if shared else tag, has) for tag, has in tags.items()]
        elif filled:
            unused.append(heading)
        if len(features) > (most := min(MAX_FEATURES, MAX_FEATURE_VALUES // items)):
            raise UserError(f"The table gives more than {most} features, which is the limit for these items.")
    if not features and not titles:
        raise UserError(
            "The table has no feature: that takes a column of numbers, or of kinds such as genres."
        )
    return _Described(features, titles, unused)


def _with_titles(matrix: Matrix, titles: dict[int, str]) -> Matrix:
    """The items' former names stay as their ids."""
    items = distinct([titles.get(at) or name for at, name in enumerate(matrix.items)])
    return replace(matrix, items=items, item_ids=matrix.ids)


def _notes(unused: list[str], repeats: bool, added: int, values: Array) -> Iterator[str]:
    if unused:
        yield f"These columns give no feature: {listed(unused)}."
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
    """The first that names an item. Past the first, a column of numbers needs a heading to say so."""
    for column, (heading, cells) in enumerate(zip(top_row(table), table.sample, strict=True)):
        may_be = not column or not table.is_numeric(column) or form.ITEM.fullmatch(heading)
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
    """For text such as "Comedy|Romance": each kind, with a 1 in the rows that have it."""
    spellings: dict[str, str] = {}  # "comedy." is "Comedy", as whichever came first

    def kinds_in(cell: str) -> set[str]:
        found = () if is_gap(cell) else _BETWEEN_TAGS.split(id_in(table, cell))
        return {spellings.setdefault(loosely(tag), tag) for tag in found if tag}

    kinds = {cell: kinds_in(cell) for cell in dict.fromkeys(cells)}
    tags = sorted(set[str]().union(*kinds.values()))
    if len(tags) > MOST_TAGS or any("://" in tag or len(tag) > 40 for tag in tags):
        return {}
    return {tag: np.array([tag in kinds[cell] for cell in cells], float) for tag in tags}
