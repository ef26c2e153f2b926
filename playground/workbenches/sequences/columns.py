"""Which columns of a table hold the lines, or the inputs and outputs."""

import re
from collections.abc import Sequence

from playground.files.tables import LABEL_NAME, Table, find_column, quoted, traits
from playground.files.tables.shape import is_value
from playground.limits import UserError
from playground.wording import first_few
from playground.workbench.importing import FileChoices

_OUTPUT_NAME = re.compile(r"(?i)out(puts?)?|target|tgt|answer")
_TEXT_NAME = re.compile(r"(?i)(.*[ _])?(text|message|sentence|review|tweet|comment|content|body)s?")
_ROW_NAME = re.compile(r"(?i)index|row|#|column 1")
_LABEL = re.compile(r"[\w -]{1,30}")
_IDS, _LABELS, _NUMBERS, _EMPTY = "ids", "labels", "numbers or dates", "mostly empty"


def choose(table: Table, paired: bool | None, choices: FileChoices) -> list[int]:
    """One column for lines, or two for pairs. If `paired` is None, the table decides."""
    named = {axis: find_column(table, choices[axis]) for axis in ("x", "y") if axis in choices}
    free = [column for column in _filled_columns(table) if column not in named.values()]
    kinds = {column: _non_text_kind(table, column) for column in free}
    free = [column for column in free if kinds[column] not in (_IDS, _EMPTY)] or free
    texts = [column for column in free if not kinds[column]]
    if paired is None and not named:
        paired = len(free) > 1 and not (len(texts) == 1 and _is_single_lines(table, texts[0], free))
    axes = ("x", "y") if paired or "y" in named else ("x",)
    needed = len(axes) - len(named)
    if len(free) < needed:
        raise UserError("Pairs need two columns, such as an input and an output with a tab between them.")
    if len(texts) >= needed:
        free = texts
    if len(axes) == 1:
        free.sort(key=lambda column: not _TEXT_NAME.fullmatch(table.names[column]))
    if len(free) == 2 and _OUTPUT_NAME.fullmatch(table.names[free[0]]):
        free.reverse()
    return [named[axis] if axis in named else free.pop(0) for axis in axes]


def notes_on(table: Table, columns: Sequence[int]) -> list[str]:
    """Notes on columns that the user did not name: which ones were read, and which were left out."""
    used = " and ".join(quoted(table.names[column]) for column in columns)
    others = [
        f"{quoted(table.names[column])} ({_non_text_kind(table, column) or 'more text'})"
        for column in _filled_columns(table)
        if column not in columns
    ]
    if others:
        return [
            f"The table has {len(columns) + len(others)} columns. This reads {used}, and leaves out "
            f"{first_few(others, 12)}. To read others, name them (--x, --y)."
        ]
    if len(columns) == 2 and _LABELS in (_non_text_kind(table, column) for column in columns):
        return [
            f"This reads {used} as inputs and outputs, although one of them looks like labels. "
            "To use them otherwise, name the columns (--x, --y)."
        ]
    return []


def _is_single_lines(table: Table, text: int, columns: list[int]) -> bool:
    """Whether the only column of text is meant as lines, and not as one side of pairs."""
    if len(columns) > 2:
        return True
    (other,) = set(columns) - {text}
    if _non_text_kind(table, other) != _LABELS or _OUTPUT_NAME.fullmatch(table.names[other]):
        return False  # numbers may be translated into words
    # A string of symbols may be mapped to a class. A sentence with a class comes from labelled text.
    return other < text or 2 * sum(" " in cell for cell in table.sample[text]) > len(table.sample[text])


def _filled_columns(table: Table) -> list[int]:
    return [column for column, cells in enumerate(table.sample) if any(cells) or any(table.cells(column))]


def _non_text_kind(table: Table, column: int) -> str:
    """What the column seems to hold instead of text, or ""."""
    name, cells = table.names[column], [cell.strip() for cell in table.sample[column] if cell]
    if 4 * len(cells) < len(table.sample[column]):
        return _EMPTY
    if traits.ID_NAME.fullmatch(name) or _numbers_the_rows(table, column):
        return _IDS
    repeats = len(cells) > 1 and 2 * len(set(cells)) <= len(cells) + 1
    is_named_label = LABEL_NAME.fullmatch(name) and not _OUTPUT_NAME.fullmatch(name)
    if (repeats or is_named_label) and all(map(_LABEL.fullmatch, cells)):
        return _LABELS
    return _NUMBERS if all(map(is_value, cells)) else ""


def _numbers_the_rows(table: Table, column: int) -> bool:
    """Beside one other column, counting numbers may be the inputs, unless their heading says otherwise."""
    is_named = table.has_header and bool(_ROW_NAME.fullmatch(table.names[column]))
    return (len(table.names) > 2 or is_named) and traits.counts_rows(table, column)
