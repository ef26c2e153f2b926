"""Notes on what was left out of a table, and on what may have been misread, each with its remedy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from .cells import TOTAL, loosely, quoted
from .numerals import shortest
from .table import Table

_NINES = re.compile(r"-9(\.9+)?|-?9{2,}(\.9+)?|-?9{2,}[78]|-?[78]{3,}|-?1e\+[23]\d|-3276[78]")
_MOST_RUNS = 6
_NOT_ASCII = re.compile(r'[^\0-\x7f][^\s,;"]{0,12}')


def line_numbers(lines: Sequence[int], is_text: bool = True) -> str:
    """Format line numbers, as in "lines 1–3, 8 and 12 more". The lines of a workbook are called rows."""
    runs: list[list[int]] = []
    for line in sorted(lines):
        if runs and line == runs[-1][-1] + 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    text = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_MOST_RUNS])
    if more := sum(map(len, runs[_MOST_RUNS:])):
        text += f" and {more:,} more"
    noun = "line" if is_text else "row"
    return f"{noun} {text}" if len(lines) == 1 else f"{noun}s {text}"


def lines_left_out(lines: Sequence[int], reason: str, is_text: bool = True) -> str:
    verb = "was" if len(lines) == 1 else "were"
    return f"{line_numbers(lines, is_text).capitalize()} {verb} left out ({reason})."


def doubtful_header(table: Table) -> list[str]:
    if table.doubtful_header is None:
        return []
    line = line_numbers([table.doubtful_header], table.is_text).capitalize()
    if table.has_header:
        return [f"{line} was read as the names of the columns. If it is data, say so (--header no)."]
    return [f"{line} was read as data. If it names the columns, say so (--header yes)."]


def doubtful_encoding(text: str, encoding: str | None) -> list[str]:
    """A note on a detected encoding. Almost any file that is not Unicode can be read as Windows-1252."""
    if encoding != "windows-1252" or not (found := _NOT_ASCII.search(text)):
        return []
    word = re.split(r"\W", text[max(found.start() - 12, 0) : found.start()])[-1] + found[0]
    return [
        f"The file was read as Western text. If {quoted(word)} looks wrong, name its encoding, such as "
        "cp1250 for Central European, cp1251 for Cyrillic or gb18030 for Chinese (--encoding)."
    ]


def _may_be_code(value: float, values: NDArray[np.float64]) -> bool:
    return bool(_NINES.fullmatch(shortest(float(value))) or np.count_nonzero(values == value) > 1)


def missing_codes(name: str, values: NDArray[np.float64]) -> list[str]:
    """Notes on a value such as −999 that is far from the rest of its column, and so may mean "missing"."""
    known = values[~np.isnan(values)]
    if not len(known) or not any(_may_be_code(end, known) for end in (known.min(), known.max())):
        return []  # which saves sorting the column
    distinct, counts = np.unique(known, return_counts=True)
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
    """Notes on classes that are spelled almost alike, or that look like a missing value or a total."""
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
