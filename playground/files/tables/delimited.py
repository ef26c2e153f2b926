"""Split lines of text into cells, at tabs, semicolons, bars, commas or runs of spaces."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from playground.limits import UserError

from .cells import COMMENT_MARKS, MISSING
from .numerals import is_number
from .packed import JOINT, PackedRows
from .reader import Reader
from .rows import Block, Lines, in_blocks
from .shape import has_values, is_value, usual_rows
from .table import Row

MARKS = ("::", "\t", ";", "|", ",")
GAPS = "  "  # the separator of aligned text whose cells contain single spaces
_BLOCK_LETTERS = 60_000
_SPACES = [letter for letter in map(chr, range(0x3001)) if letter.isspace() and letter != "\n"]
_WORDS = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_PHRASES = re.compile(r'"([^"]*)"(?!\S)|(\S+(?: \S+)*)')
_HALVES = re.compile(r"\d+\s+[-+−]?\d")  # the middle cell if "1,5 2,5" is split at its commas
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=(.)"?[,;\t]*\s*')


def find_separator(opening: list[str], reader: Reader) -> str:
    if declared := _SEPARATOR_LINE.fullmatch(opening[0]):
        return declared[1] if declared[1] != '"' else ","
    lines = [line for line in opening if not line.lstrip().startswith(COMMENT_MARKS)]
    rows: dict[str, list[list[str]]] = {}
    for separator in (*MARKS, " ", GAPS):
        rows[separator] = []
        with suppress(UserError):  # a wrong separator may well break the quoting
            for _, cells in split_rows(lines if any(map(str.strip, lines[1:])) else opening, separator):
                if any(cells):
                    rows[separator].append(reader.blanked(cells))
                reader.report()
    wanted = reader.kind.numbers
    if wanted in (0, 1):
        return _between_words(rows, wanted) or " "
    data = {
        separator: [cells for cells in found if has_values(cells, 2)] for separator, found in rows.items()
    }
    best = _between_numbers(data, lines, reader)
    if wanted is None and (best in (" ", GAPS) or 2 * len(data[best]) < len(rows[best])):
        other = _between_words(rows, 1) or _between_words(rows, 0)
        if other is None:
            return best if data[best] else " "
        usual = usual_rows(rows[other], 0)
        # "user 7,film 2,3" has two numbers between its spaces, but its header has the commas too.
        headed = len(usual) == len(rows[other]) > 1 and not any(map(is_value, rows[best][0] + usual[0]))
        unheaded = any(len(cells) != len(rows[best][0]) for cells in data[best])
        if (headed and unheaded) or 2 * len(data[best]) < len(usual):
            return other
    return best


def _between_words(rows: dict[str, list[list[str]]], values: int) -> str | None:
    """Find the separator of rows with few numbers: the first that gives most lines equally many cells."""
    counts = {mark: len(usual_rows(rows[mark], values)) for mark in MARKS}
    enough = max(*counts.values(), len(rows[" "]) / 2)
    return next((mark for mark in MARKS if counts[mark] and counts[mark] >= 0.8 * enough), None)


def _between_numbers(data: dict[str, list[list[str]]], lines: list[str], reader: Reader) -> str:
    """The separator that gives rows of numbers. Merely counting separators would fail on decimal commas."""

    def even(separator: str) -> bool:
        return len(set(map(len, data[separator]))) == 1

    def numbers(separator: str) -> Iterator[tuple[int, int]]:
        for cells in data[separator]:
            reader.report()
            yield sum(map(is_value, cells)), len(cells)

    most = max(map(len, data.values()))
    # Runs of tabs that line up the columns do not mean empty cells.
    top = next((line.strip() for line in lines if "\t" in line), "")
    padded_header = "\t\t" in top and not has_values(top.split(), 2)
    padded = even(" ") and (not even("\t") or (padded_header and len(top.split()) == len(data[" "][0])))
    for separator in ("::", ";", "|") if padded else MARKS[:-1]:
        if 2 * len(data[separator]) > most:
            return separator
    # Commas and spaces also occur inside cells, so take the one that gives the larger share of numbers.
    purity = {separator: sum(n / width for n, width in numbers(separator)) for separator in ", "}
    cut_decimals = sum(any(map(_HALVES.match, cells)) for cells in data[","])
    commas_are_purer = purity[","] >= purity[" "] and 2 * cut_decimals <= len(data[","])
    if commas_are_purer or len(data[","]) > len(data[" "]):
        return ","
    fused = any(" " in cell and is_number(cell.split()[0]) for cells in data[GAPS] for cell in cells)
    if even(GAPS) and len(data[GAPS]) == len(data[" "]) and not fused:
        same_numbers = [n for n, _ in numbers(GAPS)] == [n for n, _ in numbers(" ")]
        if not even(" ") or (same_numbers and len(data[GAPS][0]) < len(data[" "][0])):
            return GAPS
    return " "


def split_blocks(lines: Lines, separator: str, reader: Reader) -> Iterator[Block]:
    """The same rows as `split_rows` gives. Where the quoting allows it, many lines are split at once."""
    source: Iterable[str] = lines
    if separator == " " and (phrases := [re.escape(value) for value in reader.missing if " " in value]):
        source = (re.sub("|".join(phrases), MISSING, line, flags=re.IGNORECASE) for line in lines)

    def rows_up_to(end: int) -> Iterator[Row]:
        for row in split_rows(source, separator, lines.taken + 1):
            yield row
            if lines.position >= end:
                return

    while text := lines.ahead(_BLOCK_LETTERS):
        if packed := _split_at_once(text, separator):
            lines.skip(text, len(packed))
            yield Block(range(lines.taken - len(packed) + 1, lines.taken + 1), packed)
        else:
            yield from in_blocks(rows_up_to(lines.position + len(text)))


def _split_at_once(text: str, separator: str) -> PackedRows | None:
    """The packed rows of these lines, or None if they must be split one by one."""
    if separator not in MARKS or len(text) > csv.field_size_limit():
        return None
    text = text.removesuffix("\n").replace(separator, JOINT)
    if '"' in text and separator != "::":
        # Quotes can simply be removed if each pair begins a cell and ends within that cell.
        parts = text.split('"')
        inside = "".join(parts[1::2])
        opening = text.startswith('"') + text.count(JOINT + '"') + text.count('\n"')
        if JOINT in inside or "\n" in inside or 2 * opening != len(parts) - 1:
            return None
        text = "".join(parts)
    if any(space in text for space in _SPACES):
        text = "\n".join([JOINT.join(map(str.strip, row.split(JOINT))) for row in text.split("\n")])
    return PackedRows.of_lines(text)


def split_rows(lines: Iterable[str], separator: str, first: int = 1) -> Iterator[Row]:
    """`first` is the number of the first line."""
    if separator == "::":
        return ((at, [cell.strip() for cell in line.split("::")]) for at, line in enumerate(lines, first))
    split = _aligned_rows if separator in (" ", GAPS) else _separated_rows
    return split(lines, separator, first)


def _aligned_rows(lines: Iterable[str], separator: str, first: int) -> Iterator[Row]:
    for number, line in enumerate(lines, first):
        text = line.strip()
        if not text.startswith("#"):
            text = text.partition(" # ")[0]
        # A header may have names of several words above columns that are only one space apart.
        phrases = separator == GAPS or (GAPS in text and not re.search(r"(?<!\S)[-+.]*\d|^[#%]|: ", text))
        if phrases or '"' in text:
            found = (_PHRASES if phrases else _WORDS).findall(text)
            yield number, [(inside or bare).strip() for inside, bare in found]
        else:
            yield number, text.split()


def _separated_rows(lines: Iterable[str], separator: str, first: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = first
    while True:
        try:
            cells = next(reader, None)
        except csv.Error:
            raise UserError(
                f"Line {number} has a cell that never ends. Is a closing quote missing?"
            ) from None
        if cells is None:
            return
        if first + reader.line_num > number + 1 and _swallowed_a_row(cells, separator):
            raise UserError(f"Line {number} opens a quote that it does not close.")
        yield number, list(map(str.strip, cells))
        number = first + reader.line_num


def _swallowed_a_row(cells: list[str], separator: str) -> bool:
    further_lines = (line for cell in cells for line in cell.splitlines()[1:])
    return any(has_values([part.strip() for part in line.split(separator)], 2) for line in further_lines)
