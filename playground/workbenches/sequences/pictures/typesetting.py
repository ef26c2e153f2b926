"""Laying out lines of symbols in a grid, with one character in each cell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.sequences.text import Unit
from playground.render.boxes import Box
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO, ZERO_RGB, class_image
from playground.render.marks import Cells, LegendEntry, Mark
from playground.workbenches.sequences.pictures.direction import (
    JOINER,
    STROKE,
    has_leftward_letters,
    runs_leftwards,
    visual_order,
    with_joining_forms,
)
from playground.workbenches.sequences.pictures.paper import END, Paper, glyph

CELL_WIDTH, CELL_HEIGHT, ROW_GAP = 15.0, 22.0, 2.0
BLANK, GIVEN, VERDICT, MARGIN = -1, -2, -3, -4  # cells that show no predicted symbol
SURPRISE_TINT, RIGHT_TINT = 4, 2
GREY = (128, 136, 155, 46)


def _surprise_image(heat: Array) -> Array:
    return class_image(SURPRISE_TINT, 0.04 + 0.76 * np.nan_to_num(heat) ** 2)  # only real surprises stand out


def legend_entries(paired: bool, has_network: bool) -> list[LegendEntry]:
    ramp = tuple(map(tuple, _surprise_image(np.array([[0.0, 1.0]]))[0].tolist()))
    entries = [LegendEntry("surprise", "muted", kind="shade", ramp=ramp)]
    if paired:
        entries.append(LegendEntry("input", "muted", kind="shade", ramp=(GREY, GREY)))
    if has_network:
        entries.append(LegendEntry("as expected", RIGHT_TINT, kind="area"))
        entries.append(LegendEntry("vector", "muted", kind="shade", ramp=(BELOW_ZERO, ZERO_RGB, ABOVE_ZERO)))
    return entries


class Entry(NamedTuple):
    """A line, or the part of a long one that may come into view."""

    line: str
    given: Sequence[str] | None  # a pair's input
    symbols: Sequence[str]
    ends: bool = True  # whether the line ends after these symbols
    hidden: int = 0  # how many of the symbols are above the view, and serve only as context
    number: int = 0  # its index in the scene's lines


@dataclass(frozen=True, eq=False)
class Block:
    box: Box
    entries: list[Entry]  # the entries that fit
    texts: list[list[str]]
    owners: Array  # (rows, columns): the entry that each cell belongs to, or BLANK
    places: Array  # (rows, columns): its symbol's place in the entry, or BLANK or GIVEN
    across: int  # how many entries stand side by side

    @cached_property
    def has_joins(self) -> bool:
        return any(JOINER in "".join(row) for row in self.texts)

    def marks(self, paper: Paper, heat: Sequence[Array]) -> list[Mark]:
        """`heat` has an array for each entry, with a value for each symbol and for the line's end.

        The values run from 0 to 1, and NaN is drawn grey.
        """
        if not self.entries:
            return []
        firsts = np.cumsum([0, *map(len, heat)])
        values = np.concatenate([*heat, [0.0]])[
            np.where(self.places >= 0, firsts[self.owners] + self.places, -1)
        ]
        rgba = _surprise_image(values).copy()
        rgba[self.places < 0] = 0
        rgba[(self.places == GIVEN) | np.isnan(values)] = GREY
        x, y, width, _ = self.box
        rows: list[Mark] = [
            Cells(
                row[None],
                paper.view(Box(x, y + at * CELL_HEIGHT + ROW_GAP / 2, width, CELL_HEIGHT - ROW_GAP)),
            )
            for at, row in enumerate(rgba)
            if row.any()
        ]
        return [*rows, paper.texts(self.box, self.texts), *self._strokes(paper)]

    def _strokes(self, paper: Paper) -> list[Mark]:
        """Arabic letters are narrower than their cells, so strokes between the cells join them."""
        if not self.has_joins:
            return []
        strokes = [[3 * STROKE if text.endswith(JOINER) else "" for text in row] for row in self.texts]
        return [paper.texts(self.box.moved(-CELL_WIDTH / 2, 0), strokes)]

    def verdicts(self, paper: Paper, right: Sequence[bool]) -> list[Mark]:
        """A tick or a cross after each pair, for whether the model's output is completely right."""
        marks: list[Mark] = []
        is_right = np.append(right, False)[self.owners]
        for sign, tint, where in (("✓", RIGHT_TINT, is_right), ("✗", "warning", ~is_right)):
            signs = np.where(where & (self.places == VERDICT), sign, "")
            marks.append(paper.texts(self.box, signs.tolist(), tint))
        return marks

    def at(self, x: float, y: float) -> tuple[int, int, Box] | None:
        """The entry and the place of the symbol at a pixel, and its cell."""
        cell = self.box.cell_at(x, y, self.owners.shape)
        if cell is None or self.owners[cell] == BLANK:
            return None
        return int(self.owners[cell]), int(self.places[cell]), self.box.cells(self.owners.shape, *cell)

    def bounds(self, entry: int) -> Box:
        rows, columns = np.nonzero(self.owners == entry)
        first = self.box.cells(self.owners.shape, rows.min(), columns.min())
        return first._replace(
            width=(np.ptp(columns) + 1) * CELL_WIDTH, height=(np.ptp(rows) + 1) * CELL_HEIGHT
        )


def typeset(
    entries: Iterable[Entry], unit: Unit, x: float, y: float, columns: int, rows: int, most_across: int
) -> Block:
    """Put short lines side by side in columns, and wrap long ones. Only the entries that fit are read."""
    taken: list[tuple[Entry, list[tuple[str, int]]]] = []
    widest = wrapped = 0
    for entry in entries:
        cells = _words_kept_whole(_cells(entry, unit, rows * columns), columns)
        wider = max(widest, len(cells))
        across = min(max((columns + 1) // (wider + 1), 1), most_across)
        if (len(taken) >= rows * across) if across > 1 else wrapped >= rows:
            break
        taken.append((entry, cells))
        widest, wrapped = wider, wrapped + -(-len(cells) // columns)
    across = min(max((columns + 1) // (widest + 1), 1), most_across)
    texts = [[""] * columns for _ in range(rows)]
    owners, places = np.full((2, rows, columns), BLANK)
    row = 0
    for number, (_, cells) in enumerate(taken):
        if has_leftward_letters(written := "".join(text for text, _ in cells)):
            cells = _in_visual_order(
                with_joining_forms(cells), runs_leftwards(written), (columns + 1) // across - 1
            )
        first = row * columns + number % across * ((columns + 1) // across)
        for at, (text, place) in enumerate(cells[: rows * columns - first], first):
            cell = divmod(at, columns)
            if place != MARGIN:
                texts[cell[0]][cell[1]], owners[cell], places[cell] = text, number, place
        if number % across == across - 1:
            row += -(-len(cells) // columns)
    box = Box(x, y, columns * CELL_WIDTH, rows * CELL_HEIGHT)
    return Block(box, [entry for entry, _ in taken], texts, owners, places, across)


def _in_visual_order(cells: list[tuple[str, int]], leftwards: bool, width: int) -> list[tuple[str, int]]:
    """Reorder each row of a line. A line that runs from right to left begins at the right margin."""
    ordered: list[tuple[str, int]] = []
    for first in range(0, len(cells), width):
        row = visual_order(cells[first : first + width], leftwards)
        ordered += [("", MARGIN)] * (width - len(row)) + row if leftwards else row
    return ordered


def _words_kept_whole(cells: list[tuple[str, int]], columns: int) -> list[tuple[str, int]]:
    """Break each row at its last space, if that is in the row's second half, by adding blank cells."""
    padded: list[tuple[str, int]] = []
    while len(cells) > columns:
        breaks = (at for at in range(columns, columns // 2, -1) if cells[at - 1][0] in ("", " "))
        end = next(breaks, columns)
        padded += cells[:end] + [("", BLANK)] * (columns - end)
        cells = cells[end:]
    return padded + cells


def _cells(entry: Entry, unit: Unit, most: int) -> list[tuple[str, int]]:
    """Each cell's character and symbol index. A word's letters share an index, and a blank follows it."""
    gap = [("", BLANK)] if unit == "words" else []
    cells: list[tuple[str, int]] = []
    if entry.given is not None:
        for symbol in entry.given[:most]:
            cells += [*((glyph(character), GIVEN) for character in symbol[:most]), *gap]
        cells.append(("→", BLANK))
    for place, symbol in enumerate(entry.symbols[entry.hidden :], entry.hidden):
        cells += [*((glyph(character), place) for character in symbol[:most]), *gap]
        if len(cells) > most:
            return cells
    cells.append((END, len(entry.symbols)) if entry.ends else ("…", BLANK))
    return cells if entry.given is None else [*cells, ("", VERDICT)]
