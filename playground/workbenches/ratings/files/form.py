"""Whether a table has one rating in each row, or is a matrix.

A table is read with every row kept and with no header assumed. Ids and titles can be any text, including
numbers, and a row without a number can be a user who has rated nothing.
"""

from algorithms.recommenders.data import MAX_RATINGS
from playground.files.tables import Table, TableKind
from playground.files.tables.cells import is_word
from playground.files.tables.table import holds_dates
from playground.limits import UserError
from playground.workbenches.ratings.files.choices import Choices, Column, Form
from playground.workbenches.ratings.files.layout import RATING, TIME, USER, Layout
from playground.workbenches.ratings.files.matrix_form import (
    LARGEST_USUAL,
    as_matrix,
    has_item_names,
    is_name_heading,
)
from playground.workbenches.ratings.files.rows import (
    holds_ratings,
    is_gap,
    largest,
    sample_below_top,
    top_row,
    without_remarks,
)
from playground.workbenches.ratings.files.rows_form import as_rows, named_columns

_PLAIN_RATING = ("rating", "score", "stars")
_WIDEST_ROWS = 12  # columns, in a table of numbers that has one rating in each row
_ROWS_WITHOUT_RATINGS = 100  # room for a header, titles and totals


class _RatingsKind(TableKind):
    def check_rows(self, rows: int) -> None:
        """The ratings themselves are counted later, when the header is known."""
        super().check_rows(rows - _ROWS_WITHOUT_RATINGS)


KIND = _RatingsKind(numbers=0, max_rows=MAX_RATINGS, max_columns=20_000, header=False, ragged=True)


def find_layout(table: Table, choices: Choices) -> Layout:
    return layout_of(without_remarks(table), choices)


def layout_of(table: Table, choices: Choices) -> Layout:
    """Like `find_layout`, for a table whose remarks have been removed."""
    form = choices.form or _guess_form(table)
    if form == "rows":
        return as_rows(table, choices)
    if form == "matrix":
        layout = as_matrix(table, choices)
        # One column of ratings beside several others is more likely one rating in each row.
        if choices.form or len(layout.ratings) > 1 or len(top_row(table)) < 4:
            return layout
    raise UserError(
        "The table could be rows of user, item and rating, or a matrix with a row for each user. "
        "Choose its form (--form rows or --form matrix), or its columns (--user, --item and --rating)."
    )


def find_test_layout(table: Table, choices: Choices, form: Form, heading: list[str]) -> Layout:
    """`form` and `heading` are the training file's form and first row. A test file can have the other form.

    The user's choices are about the training file, so they apply only where the two files are alike.
    """
    table = without_remarks(table)
    top = top_row(table)
    own = form if top == heading else _guess_form(table) or form
    if own != form:
        return layout_of(table, Choices(own))
    if len(top) != len(heading):
        user, item, rating = map(_unless_number, (choices.user, choices.item, choices.rating))
        choices = choices._replace(user=user, item=item, rating=rating)
    if form == "matrix":
        return as_matrix(table, choices)
    return as_rows(table, choices, trusted=len(top) == len(heading))


def _unless_number(column: Column | None) -> Column | None:
    return None if str(column).isdecimal() else column


def _guess_form(table: Table) -> Form | None:
    top = top_row(table)
    if form := _form_by_headings(top):
        return form
    body = sample_below_top(table)
    form = _form_by_cells(table, top, body)
    if form == "matrix" and sum(name.lower() in _PLAIN_RATING for name in top) == 1:
        return None  # that is hardly the name of an item
    further = [cells for cells in body[3:] if holds_ratings(cells) and 0 < largest(cells) <= LARGEST_USUAL]
    if form == "rows" and further and is_word(top[2]):
        # It may be a survey that begins with facts about its users, such as their gender or year of birth.
        is_each_once = len(set(body[0])) == len(body[0])
        return "matrix" if is_each_once and is_name_heading(top[0]) and top[0].lower() != "id" else None
    return form


def _form_by_headings(top: list[str]) -> Form | None:
    user, item, rating = named_columns(top)
    if len(top) < 3:
        return "matrix" if item is None and rating is None and top[1:] and is_word(top[1]) else "rows"
    several_ratings = sum(bool(RATING.fullmatch(name)) for name in top) > 1
    names_items = item is not None and (user is not None or rating is not None)
    return "rows" if names_items or (rating == 2 and not several_ratings) else None


def _form_by_cells(table: Table, top: list[str], body: list[tuple[str, ...]]) -> Form | None:
    """With one rating in each row, users repeat and are never missing. A matrix has each user once."""
    width = len(top)
    first, second, third = body[:3]
    has_gaps = 20 * sum(cell == "" for cell in (*first, *second)) > len(first)
    if not top[0] or has_gaps or TIME.fullmatch(top[0]) or holds_dates(first):
        return "matrix"
    users = table.cells(0)[1:] if table.rows > len(first) + 1 else first
    repeats = len({*users, top[0]}) <= len(users) - (table.rows == 1)
    mostly_repeats = len(set(users)) <= 0.75 * len(users)
    rated = sum(map(holds_ratings, body[2:]))
    if not holds_ratings(second):  # it holds the items, or facts about the users
        if width <= 4 or mostly_repeats or rated < 3:
            return "rows" if holds_ratings(third) or rated < 2 else "matrix"
        has_names = len(set(second)) == len(second) or bool(USER.fullmatch(top[0]) and not repeats)
        return "matrix" if has_names or not holds_ratings(third) else None
    if largest(third) <= LARGEST_USUAL < max(map(largest, (second, *body[3:]))) and width <= 5:
        return "rows"
    has_header = has_item_names(top, body, list(range(1, width)))
    if width > 5:
        may_be_rows = not has_header and width <= _WIDEST_ROWS and mostly_repeats and holds_ratings(first)
        return None if may_be_rows else "matrix"
    if mostly_repeats or (repeats and (width == 3 or not has_header)):
        return "rows"
    if any(is_gap(cell) for cells in body[1:] for cell in cells):
        return "matrix"
    may_be_ids = width > 3 and min(largest(second), largest(third)) > 10 >= largest(body[3])
    return "matrix" if has_header and width > 3 and not may_be_ids else None
