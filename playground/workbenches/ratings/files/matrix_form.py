"""The columns of a matrix of ratings, such as the answers to a survey."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from playground.files.tables import Table, find_column, quoted
from playground.files.tables.cells import is_word
from playground.files.tables.numerals import bare_value
from playground.files.tables.table import holds_dates
from playground.limits import UserError
from playground.workbenches.ratings.files.choices import Choices
from playground.workbenches.ratings.files.layout import ITEM, TIME, USER, Layout, left_out_note
from playground.workbenches.ratings.files.rows import (
    SUMMARY,
    below_header,
    holds_ratings,
    largest,
    sample_below_top,
    top_row,
    without_label,
    without_summaries,
)

LARGEST_USUAL = 100  # a larger number is more likely an id or a time than a rating
_NAME = re.compile(r"(?i).*\bname\b.*|id|who")
_ABOUT_THE_USER = re.compile(r"(?i)((what is )?your )?(age|gender|sex)([ _]group)?( ?\(.*\))?[?:]?")
_NOT_RATED = (99, 999)  # usual codes, which say nothing about the scale
_RANGE = re.compile(r"(\d{1,5})-(\d{1,5})")

Body = list[tuple[str, ...]]  # a sample of each column


def as_matrix(table: Table, choices: Choices) -> Layout:
    top, body = top_row(table), sample_below_top(table)
    columns = range(len(top))
    # One word among numbers is a mistake, and is reported with its line.
    texts = [c for c in columns if not holds_ratings(body[c]) and (c == 0 or sum(map(is_word, body[c])) > 1)]
    has_header = choices.header
    if has_header is None:
        numeric = [c for c in columns[1:] if c not in texts] or [columns[-1]]
        has_header = _has_typed_names(choices) or has_item_names(top, body, numeric)
    table = below_header(table) if has_header else table
    headings = dict(enumerate(top)) if has_header else {}

    times = [c for c in columns[:4] if holds_dates(body[c]) or TIME.fullmatch(headings.get(c, ""))]
    ids = _id_columns(headings, body[0], texts, times)
    chosen = _chosen_columns(table, choices.items)
    if choices.user is None:
        user = next((c for c in _name_columns(table, texts, times, ids) if c not in chosen), None)
    else:
        user = choices.user if isinstance(choices.user, int) else find_column(table, choices.user)
    if user in chosen:
        raise UserError(f"{quoted(table.names[user or 0])} cannot hold both the rows' names and ratings.")

    empty = {c for c, heading in headings.items() if not heading and not any(body[c])}
    others = [c for c in columns if c != user and (c in chosen or c not in empty)]
    if choices.items is None:
        ratings, notes = _rating_columns(table, others, body, times, ids, texts)
    else:
        ratings = [c for c in others if c in chosen]
        notes = [left_out_note(table, (c for c in others if c not in chosen), "they were not chosen")]
    if not ratings:
        raise UserError("No column holds ratings, which must be numbers. Choose the columns (--items).")

    if user is not None:
        table = without_summaries(table, user)
    if not choices.transpose and not times and not _is_user_heading(headings.get(user or 0, "")):
        notes.append("Each row was read as a user. If each row is an item, say so (--transpose).")
    return Layout("matrix", table, user, None, tuple(ratings), tuple(notes), choices.transpose)


def has_item_names(top: list[str], body: Body, columns: list[int]) -> bool:
    """Whether the first row is a header over these columns. Items can be named by numbers."""
    names = [without_label(top[column]) for column in columns if top[column]]
    if 2 * sum(map(is_word, names)) >= len(names) > 0:
        return True
    if len(set(names)) < len(columns):
        return False
    values = [value for name in names if (value := bare_value(name)) is not None]
    counts_up = len(values) > 5 and all(b == a + 1 for a, b in pairwise(values)) and values[0] <= 1
    exceeds_ratings = max(values, default=0) > 2 * max(largest(body[column]) for column in columns)
    has_empty_corner = not top[0] and all(body[0]) and len(set(body[0])) == len(body[0])
    return counts_up or exceeds_ratings or has_empty_corner or is_name_heading(top[0])


def _is_user_heading(heading: str) -> bool:
    return bool(USER.fullmatch(heading) or (_NAME.fullmatch(heading) and not ITEM.fullmatch(heading)))


def is_name_heading(heading: str) -> bool:
    return _is_user_heading(heading) or bool(ITEM.fullmatch(heading))


def _has_typed_names(choices: Choices) -> bool:
    return any(
        isinstance(typed, str) and re.search(r"[^\d,\s-]", typed) for typed in (choices.user, choices.items)
    )


def _chosen_columns(table: Table, items: str | tuple[int, ...] | None) -> set[int]:
    """A title that holds a comma is written in quotes, as in a CSV file."""
    if not isinstance(items, str):
        return set(items or ())
    chosen: set[int] = set()
    for typed in filter(None, next(csv.reader([" ".join(items.split())], skipinitialspace=True))):
        if (ends := _RANGE.fullmatch(typed)) and typed not in table.names:
            numbered = replace(table, names=("",) * len(table.names))
            first, last = sorted(find_column(numbered, end) for end in ends.groups())
            chosen.update(range(first, last + 1))
        else:
            chosen.add(find_column(table, typed))
    return chosen


def _id_columns(
    headings: dict[int, str], first: tuple[str, ...], texts: list[int], times: list[int]
) -> list[int]:
    """The columns that are headed as a name or an id, and a first column that numbers the rows."""
    headed = [c for c, heading in headings.items() if c < 5 and is_name_heading(heading)]
    ids = [c for c in headed if c == 0 or c in texts or c - 1 in times]
    is_distinct = all(first) and len(set(first)) == len(first)
    is_whole = all((bare_value(cell) or 0) % 1 == 0 for cell in first)
    if (
        is_distinct
        and is_whole
        and (headings.get(0) == "" or len(first) > 10 or largest(first) > LARGEST_USUAL)
    ):
        ids.append(0)
    return ids


def _name_columns(table: Table, texts: list[int], times: list[int], ids: list[int]) -> Iterator[int]:
    """The columns that could name the rows, best first: headed names, text before the ratings, and ids.

    A column whose values repeat, such as a gender, would merge many rows into one, so it is never used.
    """
    named = [c for c in ids if c in texts]
    leading = [c for c in texts if all(before in (*texts, *times, *ids) for before in range(c))]
    for column in (*named, *leading, *ids):
        if column not in times and not _ABOUT_THE_USER.fullmatch(table.names[column]):
            names = list(filter(None, table.cells(column)))
            if len(set(names)) > 0.75 * len(names):
                yield column


def _rating_columns(
    table: Table, columns: list[int], body: Body, times: list[int], ids: list[int], texts: list[int]
) -> tuple[list[int], list[str]]:
    """Those of the columns that hold ratings, and notes that say why the others were left out."""
    notes = []

    def leave_out(unwanted: list[int], reason: str) -> None:
        nonlocal columns
        notes.append(left_out_note(table, (c for c in columns if c in unwanted), reason))
        columns = [c for c in columns if c not in unwanted]

    leave_out(times, "they hold times")
    leave_out(texts, "they hold text")
    leave_out(ids, "they hold ids")
    leave_out([c for c in columns if SUMMARY.fullmatch(table.names[c])], "they hold totals or averages")
    leave_out([c for c in columns if _ABOUT_THE_USER.fullmatch(table.names[c])], "they describe the users")
    leave_out(_off_the_scale(columns, body), "their numbers are too large for the ratings' scale")
    if any(notes):
        notes.append("You can choose which columns hold the ratings (--items).")
    return columns, notes


def _off_the_scale(columns: list[int], body: Body) -> list[int]:
    """Items share one scale, so a column of ages or years stands out.

    The scale ends at 10, 100 or a higher power of ten: the first that holds the smaller half of the columns.
    """
    sizes = {}
    for column in columns:
        values = (bare_value(without_label(cell)) for cell in body[column] if cell)
        if own := [abs(value) for value in values if value is not None and abs(value) not in _NOT_RATED]:
            sizes[column] = median(own), max(own)
    smaller_half = sorted(sizes.values())[: (len(sizes) + 1) // 2]
    end = 10.0
    while any(highest > end for _, highest in smaller_half):
        end *= 10
    return [column for column, (typical, _) in sizes.items() if typical > end]
