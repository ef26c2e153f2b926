"""Signs that a table may not mean what was read. Each gets a sentence with the remedy; nothing is guessed."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .cells import TOTAL, loosely, quoted
from .numerals import shortest
from .table import Table

_NINES = re.compile(r"-9(\.9+)?|-?9{2,}(\.9+)?|-?9{2,}[78]|-?[78]{3,}|-?1e\+[23]\d|-3276[78]")
_LATIN_LETTERS = re.compile(r"[a-zA-ZÀ-ÖØ-öø-ÿŠšŒœŽž]+")


def garbled_letters(table: Table) -> list[str]:
    """Windows-1252 takes any bytes, but no Western word is made of accented letters and signs alone."""
    if table.encoding not in ("cp1252", "windows-1252"):
        return []
    cells = dict.fromkeys([*table.names, *(cell for column in table.sample for cell in column)])
    words = [word for cell in cells if not cell.isascii() for word in cell.split() if not word.isascii()]
    garbled = list(filter(_is_garbled, words))
    if not garbled or 3 * len(garbled) < len(words):
        return []
    return [
        f"Text such as {quoted(garbled[0])} looks garbled, since the file was read as Western. Name its "
        "encoding, such as gb18030 for Chinese, cp932 for Japanese or cp1251 for Cyrillic (--encoding)."
    ]


def _is_garbled(word: str) -> bool:
    foreign = sum(not letter.isascii() for letter in word)
    if _LATIN_LETTERS.fullmatch(word) and foreign < len(word):
        return foreign > 3 and 4 * foreign > 3 * len(word)
    return foreign >= 2 and 2 * foreign >= len(word) and not set(word) <= set("€£¥°²³µ–—…“”„«»()[]/")


def missing_codes(name: str, values: NDArray[np.float64]) -> list[str]:
    """A value such as −999, at one end of a column and far from the rest."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) < 3:
        return []
    notes = []
    for end, rest in ((0, distinct[1:]), (-1, distinct[:-1])):
        code, count = shortest(float(distinct[end])), int(counts[end])
        if len(rest) > 2 and _NINES.fullmatch(shortest(float(rest[-1 - end]))):
            rest = rest[:-1] if end == 0 else rest[1:]  # a code at the other end
        gap, spread = np.abs(rest - distinct[end]).min(), np.ptp(rest)
        sole_negative = distinct[end] < 0 <= rest.min()
        if _NINES.fullmatch(code):
            suspect = (
                gap > spread or (sole_negative and distinct[end] <= -99) or (count > 1 and 3 * gap > spread)
            )
        else:
            repeated = count > 1 and len(rest) >= 5 and distinct[end] != 0
            suspect = repeated and (
                gap > 5 * spread or (sole_negative and 10 * gap > spread and len(rest) > 10)
            )
        if suspect:
            times = "once" if count == 1 else f"{count:,} times"
            notes.append(
                f"{quoted(name)} holds {code} {times}, far from its other values, and was read as data. "
                f"If it stands for no value, list it as missing (--missing={code})."
            )
    return notes


def doubtful_classes(name: str, classes: Iterable[str]) -> list[str]:
    """Classes that are spelled almost alike, and ones that look like a gap or a total."""
    alike = defaultdict(list)
    notes = []
    for spelling in classes:
        alike[loosely(spelling)].append(spelling)
        if _NINES.fullmatch(spelling) and len(spelling) > 2:
            notes.append(
                f"{quoted(name)} has a class {spelling}. "
                f"If it stands for no value, list it as missing (--missing={spelling})."
            )
        elif TOTAL.fullmatch(spelling):
            notes.append(
                f"{quoted(name)} has a class {quoted(spelling)}. "
                f"If those rows are sums, list it as missing (--missing={spelling})."
            )
    if split := [" and ".join(map(quoted, group)) for group in alike.values() if len(group) > 1]:
        notes.append(
            f"In {quoted(name)}, {'; '.join(split[:3])} differ only in case or punctuation, "
            "and count as different values. If they mean the same, spell them alike in the file."
        )
    return notes
