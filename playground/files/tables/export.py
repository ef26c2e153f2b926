"""The CSV that the program writes."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import parts_of

from .cells import GUARD, SUMMARY, needs_guard
from .numerals import bare_value, shortest
from .plain import number_texts

_CELLS_AT_ONCE = 20_000
_LEAST_ROWS_AT_ONCE = 100
_NEEDS_QUOTES = re.compile('[,"\r\n]')


class Named(NamedTuple):
    """A column of text: each row's place in `names`, or −1 for an empty cell."""

    names: Sequence[str]
    places: NDArray[Any]


def csv_text(
    header: Sequence[str], rows: Iterable[Sequence[str | float | None]], read_back: bool = True
) -> str:
    """Write a table as CSV.

    Floats keep every digit, None is an empty cell, and text stays text in a spreadsheet. With `read_back`, a
    name such as "mean" is escaped, so that our reader does not take its row for a total.
    """

    label = cache(partial(_label, read_back=read_back))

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


def columns_csv(header: Sequence[str], columns: Sequence[NDArray[Any] | Named]) -> str:
    """The same text as `csv_text` gives, and much faster for a large table. NaN is an empty cell."""

    def speller(column: NDArray[Any] | Named) -> Callable[[slice], list[str]]:
        if not isinstance(column, Named):
            return lambda rows: number_texts(column[rows])
        texts = np.array([*(_in_quotes(_label(name)) for name in column.names), ""], object)
        return lambda rows: list(texts[column.places[rows]].tolist())

    spellers, parts = list(map(speller, columns)), [csv_text(header, ())]
    count = len(columns[0].places if isinstance(columns[0], Named) else columns[0])
    step = max(_LEAST_ROWS_AT_ONCE, _CELLS_AT_ONCE // len(columns))
    for rows in parts_of(count, step):
        cells = (spell(rows) for spell in spellers)
        parts.append("\r\n".join(map(",".join, zip(*cells, strict=True))) + "\r\n")
    return "".join(parts)


def _in_quotes(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def _label(text: str, read_back: bool = True) -> str:
    if not read_back and SUMMARY.fullmatch(text):
        return text
    value = bare_value(text.strip())
    return text if value is not None and shortest(value) == text else _guarded(text)


def _guarded(text: str) -> str:
    return GUARD + text if needs_guard(text) else text
