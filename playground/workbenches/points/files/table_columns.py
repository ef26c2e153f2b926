"""Convert a table's cells to columns of numbers, dates and categories."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from algorithms.core.arrays import Array
from playground.files import tables
from playground.files.tables import Table, traits
from playground.files.tables.dates import month_number
from playground.files.tables.numerals import is_number
from playground.limits import UserError
from playground.workbenches.points.tables.columns import EPOCH, Column


def read_columns(
    table: Table, wanted: Sequence[int], label: int | None = None, as_numbers: Collection[int] = ()
) -> tuple[tuple[Column, ...], Array, list[list[str]]]:
    """The columns, their values (rows, columns), and the notes to give on each if it is used.

    A column that cannot be read gets a `problem`, which is reported once it is used. Categories that a
    format declares are text even if they are written as numbers, unless they are among `as_numbers`.
    """
    columns, notes, cells = [], [], np.full((table.rows, len(wanted)), np.nan, order="F")
    numeric = [at for at in wanted if table.is_numeric(at) and at not in (label, *table.declared_classes)]
    plain = tables.plain_numbers(table, numeric)
    texts = table.each([at for at in wanted if at not in plain])
    for place, at in enumerate(wanted):
        is_id = at != label and bool(traits.reason_to_skip(table, at))
        try:
            if at in plain:
                column, cells[:, place] = Column(table.names[at], is_id=is_id), plain[at]
            else:
                column, cells[:, place] = _read(table, at, next(texts), at == label, at in as_numbers)
                column = replace(column, is_id=is_id)
        except UserError as error:
            column = Column(table.names[at], problem=str(error))
        columns.append(column.measured(cells[:, place]))
        if column.is_text or at == label:
            notes.append(
                tables.doubtful_classes(column.name, column.as_categories(cells[:, place])[1][:1000])
            )
        else:
            notes.append(
                tables.missing_codes(table.names[at], cells[:, place]) if column.kind == "number" else []
            )
    del plain  # the copy needs the memory
    return tuple(columns), np.ascontiguousarray(cells), notes


def first_day_of(month: str) -> float | None:
    number = month_number(month)
    return None if number is None else (datetime(1970, number, 1) - EPOCH).days


def _read(table: Table, at: int, texts: list[str], is_label: bool, as_number: bool) -> tuple[Column, Array]:
    name = table.names[at]
    declared = at in table.declared_classes and not as_number
    if at in table.dated and not (is_label or declared):
        return Column(name, "date"), tables.days(table, at, texts)
    if table.is_numeric(at) and not (is_label or declared):
        values, name = tables.numbers(table, at, texts)
        return Column(name), values
    codes, names = tables.categories(table, at, texts)
    if is_label and len(names) <= 100 and not declared:
        column, values = Column(name).holding(codes, names)
        if not column.is_text:
            return column, values
    if not (is_label or declared or at in table.declared_ignored or at in table.mixed):
        if 2 < len(names) <= 24 and None not in (days := list(map(first_day_of, names))):
            return Column(name, "month"), np.array([*days, None], dtype=float)[codes]
        if 3 < len(names) <= 2 * sum(map(is_number, names[:1000])) and not traits.has_classes(table, at):
            tables.numbers(table, at, texts)  # raises, and names the word that stands for the many gaps
    return Column(name, "text", names), np.where(codes < 0, np.nan, codes)
