"""From a table to ratings, and a second table's ratings as the test."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.recommenders.data import LARGEST_RATING, MAX_RATINGS, repeats_note
from algorithms.recommenders.ids import places
from playground.files import tables
from playground.files.tables import Table, quoted
from playground.files.tables.cells import loosely
from playground.files.tables.columns import split_column
from playground.files.tables.notes import garbled_letters
from playground.limits import UserError
from playground.workbench import of_test_file
from playground.workbenches.ratings.edits import check_limits, unused_name
from playground.workbenches.ratings.files.form import Form, Layout
from playground.workbenches.ratings.files.rows import id_in, is_gap
from playground.workbenches.ratings.matrix import MAX_NAME, Entries, Features, Matrix

_ROWS_AT_ONCE = 20_000
_DIGITS = re.compile(r"([0-9]{1,18})")
_IN_GRID = re.compile(r"([^\[]*)\[(.+)\]")


class Imported(NamedTuple):
    matrix: Matrix
    form: Form
    skipped: int  # rows without a user, an item or a rating
    remark: str  # how the table was read
    notes: tuple[str, ...]
    columns: frozenset[int | None]  # of the table, that were used


def ratings_in(layout: Layout, report: Callable[[float], None] = lambda _: None) -> Imported:
    table = layout.table
    users, items, user, item, values = (_from_rows if layout.form == "rows" else _from_matrix)(layout, report)
    whole = (user >= 0) & (item >= 0) & ~np.isnan(values)
    entries = Entries.of(user[whole], item[whole], values[whole])
    if not len(entries):
        raise UserError("The table holds no rating.")
    parts = entries, Entries()
    if layout.form == "rows" and (split := split_column(table)) is not None:
        is_test = np.array([cell.lower() == "test" for cell in table.cells(split)])
        train, test = (
            Entries.of(user[rows], item[rows], values[rows]) for rows in (whole & ~is_test, whole & is_test)
        )
        parts = (train, test) if len(train) else parts
    matrix = check_limits(Matrix(users, items, *parts, Features.none(len(items))))
    notes = [
        *table.notes,
        *layout.notes,
        repeats_note(int(whole.sum()) - sum(map(len, parts))),
        *garbled_letters(table),
    ]
    notes += tables.missing_codes("rating", entries.values)
    notes += [_alike_note(names) for names in (users, items)]
    if layout.form == "rows":
        user_name, item_name, rating = (
            quoted(table.names[c or 0]) for c in (layout.user, layout.item, *layout.ratings)
        )
        remark = f"The user is {user_name}, the item {item_name} and the rating {rating}"
    else:
        remark = "Each row is a user, and each column an item"
        if (
            len(entries) == len(users) * len(items)
            and np.mean(entries.values == 0) > 0.2
            and entries.values.max() > 1
        ):
            notes.append("Every 0 was read as a rating. If it means none, list it as missing (--missing=0).")
    used = frozenset((layout.user, layout.item, *layout.ratings))
    return Imported(matrix, layout.form, int((~whole).sum()), remark, tuple(filter(None, notes)), used)


def _alike_note(names: Sequence[str]) -> str:
    """People who type their own names spell them differently from one time to the next."""
    first: dict[str, str] = {}
    for name in names:
        if (other := first.setdefault(loosely(name), name)) != name:
            return (
                f"{quoted(other)} and {quoted(name)} count as different names. "
                "If they mean the same, spell them alike in the file."
            )
    return ""


_Cells = tuple[tuple[str, ...], tuple[str, ...], Array, Array, Array]


def _from_rows(layout: Layout, report: Callable[[float], None]) -> _Cells:
    assert layout.user is not None and layout.item is not None
    table = layout.table
    values = numbers_in(table, layout.ratings[0], table.cells(layout.ratings[0]))
    report(1 / 3)
    users, user = _ids(table, layout.user, _naturally)
    report(2 / 3)
    items, item = _ids(table, layout.item, _naturally)
    return users, items, user, item, values


def _from_matrix(layout: Layout, report: Callable[[float], None]) -> _Cells:
    table = layout.table
    users, row_user = ((), np.full(table.rows, -1)) if layout.user is None else _ids(table, layout.user, None)
    nameless = np.flatnonzero(row_user < 0)
    row_user[nameless] = len(users) + np.arange(len(nameless))
    users = distinct([*users, *(f"user {row + 1}" for row in nameless)])
    titles = [table.names[c] if table.has_header else f"item {at + 1}" for at, c in enumerate(layout.ratings)]
    rows, values, count = list[Array](), list[Array](), 0
    for column, cells in zip(layout.ratings, table.each(layout.ratings), strict=True):
        report(len(rows) / len(titles))
        numbers = numbers_in(table, column, cells)
        rows.append(np.flatnonzero(~np.isnan(numbers)))
        values.append(numbers[rows[-1]])
        if (count := count + len(rows[-1])) > MAX_RATINGS:
            raise UserError(f"The table has more than {MAX_RATINGS:,} ratings, which is the limit.")
    item = np.repeat(np.arange(len(titles)), [len(rated) for rated in rows])
    return (
        users,
        distinct(_without_question(titles)),
        row_user[np.concatenate(rows)],
        item,
        np.concatenate(values),
    )


def _without_question(titles: list[str]) -> list[str]:
    """A form's grid heads its columns "Rate these [Up]", "Rate these [Jaws]"."""
    found = [match for title in titles if (match := _IN_GRID.fullmatch(title))]
    if len(found) == len(titles) > 1 and len({match[1] for match in found}) == 1:
        return [match[2] for match in found]
    return titles


def numbers_in(table: Table, column: int, cells: list[str]) -> Array:
    """NaN for a gap. A word, or a number past the limit, is refused with its line."""
    if errors := {cell for cell in set(cells) if cell.startswith(("#", "Err")) and is_gap(cell)}:
        cells = ["" if cell in errors else cell for cell in cells]
    values = tables.numbers(replace(table, numeric=frozenset([column])), column, cells)[0]
    for row in np.flatnonzero(np.abs(values) > LARGEST_RATING)[:1]:
        raise UserError(
            f"{table.place(row)}: {quoted(cells[row])} is beyond ±{LARGEST_RATING:,.0f}, which is the limit."
        )
    return values


def _ids(table: Table, column: int, order: Callable[[str], object] | None) -> tuple[tuple[str, ...], Array]:
    """The names in a column, and each row's place among them: −1 for an empty cell."""
    codes: dict[str, int] = {}
    coded = np.empty(table.rows, np.int32)
    for start in range(0, table.rows, _ROWS_AT_ONCE):  # a million cells at once would take 60 MB
        checkpoint()
        part = slice(start, start + _ROWS_AT_ONCE)
        cells = replace(table, packed=table.packed[part]).cells(column)
        coded[part] = [codes.setdefault(cell, len(codes)) for cell in cells]
    spelled = {cell: id_in(table, cell) for cell in codes}
    for cell, name in spelled.items():
        if len(name) > MAX_NAME:
            row = int(np.argmax(coded == codes[cell]))
            raise UserError(f"{table.place(row)} has a name of more than {MAX_NAME} characters.")
    names = list(dict.fromkeys(filter(None, spelled.values())))
    if order is not None:
        names.sort(key=order)  # type: ignore[arg-type]
    checkpoint()
    return tuple(names), places(names, list(spelled.values()))[coded]


def _naturally(name: str) -> tuple[list[str | int], str]:
    """So that film 9 comes before film 10."""
    return [int(part) if at % 2 else part.casefold() for at, part in enumerate(_DIGITS.split(name))], name


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """A name that is taken gets its position after it."""
    seen: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = name[:MAX_NAME]
        if name in seen:
            name = f"{name[: MAX_NAME - 20]} ({position})"
        seen[unused_name(tuple(seen), name) if name in seen else name] = None
    return tuple(seen)


def with_items(matrix: Matrix, ids: Sequence[str]) -> tuple[Matrix, Array]:
    """With any of these items that are new, and the place of each. An id may also be an item's title."""
    found = np.where((by_id := places(matrix.ids, ids)) >= 0, by_id, places(matrix.items, ids))
    new = [name for name, at in zip(ids, found, strict=True) if at < 0]
    found[found < 0] = len(matrix.items) + np.arange(len(new))
    items, item_ids = (*matrix.items, *new), matrix.item_ids and (*matrix.item_ids, *new)
    check_limits(replace(matrix, items=items))
    return replace(
        matrix, items=items, item_ids=item_ids, features=matrix.features.for_items(len(items))
    ), found


def with_test(matrix: Matrix, test: Imported) -> tuple[Matrix, tuple[str, ...]]:
    """The second table's ratings in place of those held out, and what the user should know of them."""
    given = replace(test.matrix, train=test.matrix.train.joined(test.matrix.test))
    users = tuple(dict.fromkeys((*matrix.users, *given.users)))
    matrix, item = with_items(matrix, given.items)
    entries = Entries.of(
        places(users, given.users)[given.train.user], item[given.train.item], given.train.values
    )
    notes = [*of_test_file(test.notes)]
    if skipped := test.skipped:
        notes.append(
            f"In the test file, {skipped:,} of the rows lack a user, an item or a rating, and were left out."
        )
    known = np.isin(entries.user, matrix.train.user) & np.isin(entries.item, matrix.train.item)
    if cold := int((~known).sum()):
        notes.append(
            f"In {cold:,} of the {len(entries):,} test ratings, the user or the item has no training rating."
        )
    if seen := int(np.isin(entries.keys, matrix.train.keys).sum()):
        notes.append(
            f"The training ratings hold {seen:,} of the test pairs too, which flatters the test error."
        )
    return check_limits(replace(matrix, users=users, test=entries)), tuple(notes)
