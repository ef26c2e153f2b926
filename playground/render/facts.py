"""Named numbers, vectors and matrices, as text that can be laid out."""

from typing import Any, NamedTuple

import numpy as np

from playground.wording import number_text

MOST_ROWS, MOST_COLUMNS = 6, 8


class Fact(NamedTuple):
    name: str
    rows: tuple[tuple[str, ...], ...]
    bracketed: bool = False

    @property
    def text(self) -> str:
        return "; ".join(", ".join(row) for row in self.rows)


def fact(name: str, value: Any) -> Fact:
    """Format a named value.

    A large array is cut to its first rows and columns, and its size is added to the name.
    """
    if isinstance(value, str):
        return Fact(name, ((value,),))
    numbers = np.asarray(value, dtype=float)
    if not numbers.ndim:
        return Fact(name, ((number_text(float(numbers)),),))
    table = np.atleast_2d(numbers)
    cut_rows, cut_columns = table.shape[0] > MOST_ROWS, table.shape[1] > MOST_COLUMNS
    shown = table[: 4 if cut_rows else MOST_ROWS, : 4 if cut_columns else MOST_COLUMNS].tolist()
    rows = [(*map(number_text, row), *(["…"] if cut_columns else [])) for row in shown]
    if cut_rows or cut_columns:
        name += f" ({' × '.join(f'{size:,}' for size in numbers.shape)})"
    return Fact(name, (*rows, *([("⋮",) * len(rows[0])] if cut_rows else [])), bracketed=True)


def remark(sentence: str) -> Fact:
    """A fact without a name is a sentence on lines of its own."""
    return fact("", sentence)
