"""The layout of a text model's canvas, and which lines are in view."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.sequences.text import Unit, split
from playground.render.boxes import Box
from playground.render.marks import Mark
from playground.workbenches.sequences.pictures.network_diagram import NetworkDiagram
from playground.workbenches.sequences.pictures.paper import Paper
from playground.workbenches.sequences.pictures.typesetting import (
    CELL_HEIGHT,
    CELL_WIDTH,
    Block,
    Entry,
    typeset,
)
from playground.workbenches.sequences.scene import Examples, SequenceScene

MARGIN, HEADING, BARS = 10.0, 24.0, 76.0
BARS_BESIDE = 120.0  # their width when they stand beside the lines
DIAGRAM_SHARE = 0.56  # of the height


class Bar(NamedTuple):
    box: Box
    symbol: str
    chance: float  # after the temperature is applied
    plain_chance: float


@dataclass(frozen=True, eq=False)
class TextPage:
    """From the top: a network's diagram, the samples, the training lines and the test lines.

    The next symbol's bars stand beside the lines, or at the top if there is no diagram.
    """

    paper: Paper
    unit: Unit
    columns: int
    bars: Box | None  # a small canvas has no room for them
    samples_top: float
    sample_rows: int
    training: Block
    test: Block | None
    diagram: Box | None

    @classmethod
    def of(
        cls, scene: SequenceScene, paper: Paper, unit: Unit, window: int, footer: float, has_diagram: bool
    ) -> "TextPage":
        columns = max(int((paper.width - 2 * MARGIN) // CELL_WIDTH), 4)
        bars = Box(MARGIN, HEADING + 4, columns * CELL_WIDTH, BARS) if paper.height > 330 else None
        top = HEADING + 4 + (0 if bars is None else BARS + HEADING)
        diagram = None
        if has_diagram and paper.height > 400 and paper.width > 330:
            diagram = Box(MARGIN, 0, paper.width - 2 * MARGIN, DIAGRAM_SHARE * (paper.height - footer))
            top = diagram.bottom + HEADING + 4
            columns = int((diagram.width - BARS_BESIDE - MARGIN) // CELL_WIDTH)
            bars = Box(diagram.right - BARS_BESIDE, top + 14, BARS_BESIDE, paper.height - footer - top - 14)
        has_test = bool(scene.test.lines) and paper.height > 240
        headings = 2 if has_test else 1
        rows = max(int((paper.height - top - HEADING * headings - footer) // CELL_HEIGHT), headings + 1)
        sample_rows = max(min(rows // 3, 4), 1)
        test_rows = max(min(rows // 4, 4), 1) if has_test else 0

        def block(examples: Examples, scroll: tuple[int, int], y: float, count: int, across: int) -> Block:
            entries = _entries(examples, scroll, unit, window, count * columns)
            return typeset(entries, unit, MARGIN, y, columns, count, across)

        y = top + sample_rows * CELL_HEIGHT + HEADING
        training = block(scene.training, scene.scroll, y, rows - sample_rows - test_rows, columns)
        y += training.box.height + HEADING
        test = block(scene.test, (0, 0), y, test_rows, training.across) if has_test else None
        return cls(paper, unit, columns, bars, top, sample_rows, training, test, diagram)

    @property
    def rows_in_a_page(self) -> int:
        """How many rows Page Down scrolls, so that it skips no line and no part of a long line."""
        block = self.training
        return max(
            len(block.texts) // 2 if len(block.entries) == 1 else (len(block.entries) - 1) // block.across, 1
        )

    def scrolled(self, scene: SequenceScene, rows: int) -> tuple[int, int]:
        """The scene's `scroll` after scrolling by these rows. A line that overflows is scrolled within."""
        (first, hidden), block, last = scene.scroll, self.training, len(scene.training.lines) - 1
        stride = self.columns // (1 if self.unit == "characters" else 6) or 1
        overflows = (
            bool(block.entries)
            and not (block.places == len(block.entries[0].symbols))[block.owners == 0].any()
        )
        if (hidden and rows < 0) or (overflows and rows > 0 and not scene.paired):
            return first, max(hidden + rows * stride, 0)
        return min(max(first + rows * block.across, 0), max(last, 0)), 0


class TextLayout(NamedTuple):
    """The positions that are needed to handle a click."""

    page: TextPage
    bars: list[Bar]
    samples: Block
    prefix: str  # the text whose next symbol the bars predict
    diagram: NetworkDiagram | None


def plain_lines(scene: SequenceScene, paper: Paper) -> list[Mark]:
    """The training lines alone, in grey."""
    columns = max(int((paper.width - 2 * MARGIN) // CELL_WIDTH), 4)
    rows = max(int((paper.height - HEADING) // CELL_HEIGHT), 1)
    entries = _entries(scene.training, (scene.scroll[0], 0), "characters", 1, rows * columns)
    block = typeset(entries, "characters", MARGIN, HEADING, columns, rows, columns)
    heat = [np.full(len(entry.symbols) + 1, np.nan) for entry in block.entries]
    return [paper.label(MARGIN - 2, HEADING / 2, "Training lines"), *block.marks(paper, heat)] if heat else []


def _entries(
    examples: Examples, scroll: tuple[int, int], unit: Unit, window: int, room: int
) -> Iterator[Entry]:
    for number in range(scroll[0], len(examples.lines)):
        if not examples.counts(line := examples.lines[number]):
            continue
        if examples.paired:
            given, _, output = line.partition("\t")
            yield Entry(line, split(given, unit), split(output, unit), number=number)
            continue
        symbols = split(line, unit)
        above = min(scroll[1], len(symbols)) if number == scroll[0] else 0
        # Training cuts a long line into pieces of one window. Start at the previous piece, so that the cuts
        # here are in the same places.
        first = max(above // window - 1, 0) * window
        yield Entry(
            line, None, symbols[first : above + room], len(symbols) <= above + room, above - first, number
        )
