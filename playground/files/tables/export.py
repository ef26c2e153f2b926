"""The CSV that the program writes."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import cache
from numbers import Integral

from .cells import GUARD, SUMMARY, needs_guard
from .numerals import bare_value, shortest


def csv_text(
    header: Sequence[str], rows: Iterable[Sequence[str | float | None]], read_back: bool = True
) -> str:
    """Write a table as CSV.

    Floats keep every digit, None is an empty cell, and text stays text in a spreadsheet. With `read_back`, a
    name such as "mean" is escaped, so that our reader does not take its row for a total.
    """

    @cache
    def label(text: str) -> str:
        if not read_back and SUMMARY.fullmatch(text):
            return text
        value = bare_value(text)
        return text if value is not None and shortest(value) == text else _guarded(text)

    def spelled(cell: str | float | None) -> str:
        if isinstance(cell, str):
            return label(cell)
        if cell is None:
            return ""
        return str(cell) if isinstance(cell, Integral) else repr(float(cell))

    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(spelled, row) for row in rows)
    return out.getvalue()


def _guarded(text: str) -> str:
    return GUARD + text if needs_guard(text) else text
