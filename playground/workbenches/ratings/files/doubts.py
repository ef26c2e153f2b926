"""Notes on ratings and names that may not mean what was read. Each note says what to do about it."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Array
from playground.files import tables
from playground.files.tables import quoted
from playground.files.tables.cells import loosely
from playground.files.tables.numerals import shortest
from playground.workbenches.ratings.files.rows import zeros_may_be_gaps

_USUAL_CODES = (9, 99, 999)


def not_rated_notes(values: Array) -> list[str]:
    """Values that many files use for "not rated": one negative number, many zeros, or nines."""
    distinct = np.unique(values)
    codes = []
    if len(distinct) > 2 and distinct[0] < 0 <= distinct[1] and (distinct[-1] > 1 or len(distinct) > 3):
        codes.append(distinct[0])
    if zeros_may_be_gaps(values):
        codes.append(0)
    if len(distinct) > 2 and distinct[-1] in _USUAL_CODES and distinct[-2] < 0.6 * distinct[-1]:
        codes.append(distinct[-1])
    notes = [
        f'Every {code} was read as a rating. If it means "not rated", list it as missing (--missing={code}).'
        for code in (shortest(float(code)) for code in codes)
    ]
    return notes + tables.missing_codes("rating", values[~np.isin(values, codes)])


def alike_names_note(names: Sequence[str]) -> str:
    """People who type their own names spell them differently from one time to the next."""
    first: dict[str, str] = {}
    for name in names:
        if (other := first.setdefault(loosely(name), name)) != name:
            return (
                f"{quoted(other)} and {quoted(name)} count as different names. "
                "If they mean the same, spell them alike in the file."
            )
    return ""
