"""Turn a table into ratings, and add a second table's ratings as the test set."""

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
from playground.files.tables.coding import coded
from playground.files.tables.columns import split_column
from playground.files.tables.packed import PackedRows
from playground.limits import UserError
from playground.wording import first_few
from playground.workbench.importing import of_test_file
from playground.workbenches.ratings.edits import check_limits, unused_name
from playground.workbenches.ratings.files.choices import Form
from playground.workbenches.ratings.files.doubts import alike_names_note, not_rated_notes
from playground.workbenches.ratings.files.layout import Layout
from playground.workbenches.ratings.files.rows import id_in, is_gap, listed, without_label, zeros_may_be_gaps
from playground.workbenches.ratings.files.rows_form import CHOOSE_COLUMNS
from playground.workbenches.ratings.matrix import MAX_NAME, Entries, Features, Matrix

_DIGITS = re.compile(r"([0-9]{1,18})")
_IN_GRID = re.compile(r"([^\[]*)\[(.+)\]")


class Imported(NamedTuple):
    matrix: Matrix
    form: Form
    skipped: int  # rows without a user, an item or a rating
    remark: str  # how the table was read
    notes: tuple[str, ...]
    user: int | None  # the columns that were used, as in `Layout`
    item: int | None
    ratings: tuple[int, ...]


class _Cells(NamedTuple):
    users: tuple[str, ...]
    items: tuple[str, ...]
    user: Array  # for each rating, a place in `users`, or −1
    item: Array
    values: Array
    labelled: set[str]  # the answers that had words after their numbers


def ratings_in(layout: Layout, report: Callable[[float], None] = lambda _: None) -> Imported:
    table, read = layout.table, _from_rows if layout.form == "rows" else _from_matrix
    users, items, user, item, values, labelled = read(layout, report)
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
    repeats = int(whole.sum()) - sum(map(len, parts))
    if layout.guessed and repeats > max(2, whole.sum() / 4):
        raise UserError(
            f"{_remark(layout)}, but then {repeats:,} of the {whole.sum():,} rows repeat a pair of user and "
            f"item. {CHOOSE_COLUMNS}"
        )
    matrix = check_limits(Matrix(users, items, *parts, Features.none(len(items))))
    notes = [*table.notes, *layout.notes, repeats_note(repeats)]
    if len(gaps := np.flatnonzero(~whole)):
        lines = first_few([f"{table.lines[row]:,}" for row in gaps.tolist()], 6)
        notes.append(f"Lines left out because they lack a user, an item or a rating: {lines}.")
    if labelled:
        notes.append(f"Only the number was read from answers such as {listed(sorted(labelled), 10)}.")
    notes += [*not_rated_notes(entries.values), alike_names_note(users), alike_names_note(items)]
    columns = layout.user, layout.item, layout.ratings
    return Imported(matrix, layout.form, len(gaps), _remark(layout), tuple(filter(None, notes)), *columns)


def _remark(layout: Layout) -> str:
    user, item, rating = (
        quoted(layout.table.names[column or 0]) for column in (layout.user, layout.item, layout.ratings[0])
    )
    if layout.form == "rows":
        return f"The user is {user}, the item {item} and the rating {rating}"
    row, column = ("an item", "a user") if layout.transposed else ("a user", "an item")
    named = "with a number for its name" if layout.user is None else f"named by {user}"
    return f"Each row is {row}, {named}, and each column of ratings is {column}"


def _from_rows(layout: Layout, report: Callable[[float], None]) -> _Cells:
    assert layout.user is not None and layout.item is not None
    table, labelled = layout.table, set[str]()
    # Each different rating is read once, in the first row that has it.
    cells, rows, codes = coded(table, layout.ratings[0])
    packed = PackedRows.of(table.packed[at] for at in rows)
    firsts = replace(table, packed=packed, lines=[table.lines[at] for at in rows])
    values = _ratings(firsts, layout.ratings[0], cells, labelled)[codes]
    report(1 / 3)
    users, user = _ids(table, layout.user, _natural_order)
    report(2 / 3)
    items, item = _ids(table, layout.item, _natural_order)
    return _Cells(users, items, user, item, values, labelled)


def _from_matrix(layout: Layout, report: Callable[[float], None]) -> _Cells:
    table, labelled = layout.table, set[str]()
    row_noun, column_noun = ("item", "user") if layout.transposed else ("user", "item")
    names, place = ((), np.full(table.rows, -1)) if layout.user is None else _ids(table, layout.user, None)
    nameless = np.flatnonzero(place < 0)
    place[nameless] = len(names) + np.arange(len(nameless))
    row_names = distinct([*names, *(f"{row_noun} {row + 1}" for row in nameless)])
    headings = [
        table.names[column] if table.has_header else f"{column_noun} {number}"
        for number, column in enumerate(layout.ratings, 1)
    ]
    column_names = distinct(_without_question(headings))

    rows, values, count = list[Array](), list[Array](), 0
    for at, cells in zip(layout.ratings, table.each(layout.ratings), strict=True):
        report(len(rows) / len(headings))
        numbers = _ratings(table, at, cells, labelled)
        rows.append(np.flatnonzero(~np.isnan(numbers)))
        values.append(numbers[rows[-1]])
        if (count := count + len(rows[-1])) > MAX_RATINGS:
            message = f"The table has more than {MAX_RATINGS:,} ratings, which is the limit."
            if zeros_may_be_gaps(np.concatenate(values)):
                message += ' If 0 means "not rated", list it as missing (--missing=0).'
            raise UserError(message)
    row = place[np.concatenate(rows)]
    column = np.repeat(np.arange(len(headings)), [len(rated) for rated in rows])
    if layout.transposed:
        return _Cells(column_names, row_names, column, row, np.concatenate(values), labelled)
    return _Cells(row_names, column_names, row, column, np.concatenate(values), labelled)


def _ratings(table: Table, column: int, cells: list[str], labelled: set[str]) -> Array:
    """The column's numbers. Answers such as "1 star" are added to `labelled`."""
    bare = {cell: number for cell in set(cells) if (number := without_label(cell)) != cell}
    labelled.update(bare)
    return numbers_in(table, column, [bare.get(cell, cell) for cell in cells] if bare else cells)


def _without_question(titles: list[str]) -> list[str]:
    """Take "Up" and "Jaws" from an online form's headings "Rate these [Up]" and "Rate these [Jaws]"."""
    found = [match for title in titles if (match := _IN_GRID.fullmatch(title))]
    if len(found) == len(titles) > 1 and len({match[1] for match in found}) == 1:
        return [match[2] for match in found]
    return titles


def numbers_in(table: Table, column: int, cells: list[str]) -> Array:
    """The numbers, with NaN for a gap. A word or a number past the limit is refused with its line."""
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
    cells, rows, codes = coded(table, column)
    spelled = [id_in(table, cell) for cell in cells]
    for row, name in zip(rows, spelled, strict=True):
        if len(name) > MAX_NAME:
            raise UserError(f"{table.place(row)} has a name of more than {MAX_NAME} characters.")
    names = list(dict.fromkeys(filter(None, spelled)))
    if order is not None:
        names.sort(key=order)  # type: ignore[arg-type]
    checkpoint()
    return tuple(names), places(names, spelled)[codes]


def _natural_order(name: str) -> tuple[list[str | int], str]:
    """A sort key with which film 9 comes before film 10."""
    return [int(part) if at % 2 else part.casefold() for at, part in enumerate(_DIGITS.split(name))], name


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """Make the names unique, by adding its position to each name that was used before."""
    seen: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = name[:MAX_NAME]
        if name in seen:
            name = f"{name[: MAX_NAME - 20]} ({position})"
        seen[unused_name(tuple(seen), name) if name in seen else name] = None
    return tuple(seen)


def with_items(matrix: Matrix, ids: Sequence[str]) -> tuple[Matrix, Array]:
    """Add the items that are new, and give each id's place. An id may also be an item's title."""
    found = np.where((by_id := places(matrix.ids, ids)) >= 0, by_id, places(matrix.items, ids))
    new = [name for name, at in zip(ids, found, strict=True) if at < 0]
    found[found < 0] = len(matrix.items) + np.arange(len(new))
    items, item_ids = (*matrix.items, *new), matrix.item_ids and (*matrix.item_ids, *new)
    check_limits(replace(matrix, items=items))
    return replace(
        matrix, items=items, item_ids=item_ids, features=matrix.features.for_items(len(items))
    ), found


def with_test(matrix: Matrix, test: Imported) -> tuple[Matrix, tuple[str, ...]]:
    """Replace the held-out ratings by those of a second table. Also gives notes about them."""
    given = replace(test.matrix, train=test.matrix.train.joined(test.matrix.test))
    users = tuple(dict.fromkeys((*matrix.users, *given.users)))
    matrix, item = with_items(matrix, given.items)
    entries = Entries.of(
        places(users, given.users)[given.train.user], item[given.train.item], given.train.values
    )
    notes = [*of_test_file(test.notes)]
    known = np.isin(entries.user, matrix.train.user) & np.isin(entries.item, matrix.train.item)
    if cold := int((~known).sum()):
        notes.append(
            f"In {cold:,} of the {len(entries):,} test ratings, the user or the item has no training rating."
        )
    if seen := int(np.isin(entries.keys, matrix.train.keys).sum()):
        notes.append(
            f"{seen:,} of the test pairs are also training pairs, which makes the test error look too good."
        )
    return check_limits(replace(matrix, users=users, test=entries)), tuple(notes)
