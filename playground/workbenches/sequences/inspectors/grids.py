"""What the inspectors that are grids of cells have in common."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from playground.render.boxes import Box, PixelLayout
from playground.render.colours import signed_image
from playground.render.facts import Fact
from playground.render.marks import Cells, Chart, Mark
from playground.workbench.forms import Input
from playground.workbench.inspectors import Highlight, Inspector, InspectorResult, OpenInspector, Pointer
from playground.workbench.session import InView
from playground.workbenches.sequences.inspectors.line import LineChoices, LineInspection, line_field
from playground.workbenches.sequences.pictures.direction import mirrored
from playground.workbenches.sequences.scene import SequenceScene

TITLE, HEADER, GAP = 17.0, 19.0, 10.0
STRIP, STRIPS, STRIP_NAMES = 14.0, 3, 64.0
Cell = tuple[int, int, int]  # a grid, a row and a column


class Grid(NamedTuple):
    title: str
    rgba: Array
    columns: Sequence[str]
    rows: Sequence[str] | None  # None if they are only numbered
    explain: Callable[[int, int], tuple[Fact, ...]]  # the calculation for a row and a column
    numbers: Array | None = None
    texts: Sequence[Sequence[str]] | None = None
    vectors: Callable[[int, int], Mapping[str, Array]] | None = None  # drawn under the grids, for a cell

    @property
    def shape(self) -> tuple[int, int]:
        return self.rgba.shape[0], self.rgba.shape[1]

    def running(self, leftwards: bool) -> "Grid":
        """The grid with its columns in the direction of the line's script."""
        if not leftwards:
            return self
        last, vectors = self.shape[1] - 1, self.vectors
        return self._replace(
            rgba=self.rgba[:, ::-1],
            columns=mirrored(self.columns[::-1]),
            explain=lambda row, column: self.explain(row, last - column),
            numbers=None if self.numbers is None else self.numbers[:, ::-1],
            vectors=vectors and (lambda row, column: vectors(row, last - column)),
        )


@dataclass(frozen=True, eq=False)
class Grids:
    """Grids of one shape, in as many columns as make their cells largest."""

    paper: PixelLayout
    grids: Sequence[Grid]
    boxes: list[Box]

    @classmethod
    def laid_out(cls, grids: Sequence[Grid], room: tuple[float, float]) -> "Grids":
        paper, first = PixelLayout.sized(*room), grids[0]
        (rows, columns, _), margin = first.rgba.shape, _margin(first)
        footer = STRIPS * STRIP + 2 if first.vectors else 0
        title_height = TITLE if first.title else 0
        widest = max(30.0, 9.0 * max(map(len, first.columns)))

        def cell(across: int) -> tuple[float, float]:
            down = -(-len(grids) // across)
            width = (paper.width - GAP * (across - 1)) / across - margin
            height = (paper.height - footer) / down - HEADER - title_height - 3
            across_cell = max(min(width / columns, widest), 0.01)
            return across_cell, max(min(height / rows, 30.0, 1.3 * across_cell), 0.01)

        least_height = 4 if first.rows is None else 14
        across = max(range(1, len(grids) + 1), key=lambda n: min(cell(n)[0] / 14, cell(n)[1] / least_height))
        width, height = cell(across)[0] * columns, cell(across)[1] * rows
        above = HEADER + title_height
        left = max(paper.width - across * (margin + width + GAP) + GAP, 0) / 2 + margin
        boxes = [
            Box(
                left + at % across * (margin + width + GAP),
                above + at // across * (above + height + 3),
                width,
                height,
            )
            for at in range(len(grids))
        ]
        return cls(paper, grids, boxes)

    def result(self, title: str, *facts: Fact) -> InspectorResult:
        paper, marks = self.paper, list[Mark]()
        for grid, (x, y, width, height) in zip(self.grids, self.boxes, strict=True):
            area = Box(x, y, width, height)
            marks.append(
                Cells(grid.rgba, paper.view(area), grid.numbers, grid.texts, ruled=grid.rows is not None)
            )
            marks.append(paper.outline(area, "faint", 1))
            if width / len(grid.columns) >= 6:
                marks.append(paper.texts(Box(x, y - HEADER, width, HEADER), [grid.columns]))
            # In rows this low, text that is fitted to a cell would be too small.
            if grid.rows is not None and 8 <= (pitch := height / len(grid.rows)) < 14:
                marks += [
                    paper.label(x, y + (at + 0.5) * pitch, r, "ink", 1) for at, r in enumerate(grid.rows)
                ]
            elif grid.rows is not None:
                marks.append(
                    paper.texts(Box(x - _margin(grid), y, _margin(grid), height), [[r] for r in grid.rows])
                )
            if grid.title:
                marks.append(paper.label(x - 2, y - HEADER - TITLE / 2 + 1, grid.title))
        return InspectorResult(
            (Chart(title, tuple(marks), view=paper.viewport.view, bare=True),), facts, detail=self
        )

    def cell_at(self, place: Array) -> Cell | None:
        for at, (grid, box) in enumerate(zip(self.grids, self.boxes, strict=True)):
            if (cell := box.cell_at(*self.paper.at(place), grid.shape)) is not None:
                return at, *cell
        return None

    def explain_cell(self, cell: Cell) -> tuple[list[Mark], tuple[Fact, ...]] | None:
        """A cell's marks and calculation, or None if the cell was chosen in grids of another size."""
        (at, row, column), (rows, columns) = cell, self.grids[0].shape
        if at >= len(self.grids) or row >= rows or column >= columns:
            return None
        grid, place = self.grids[at], self.boxes[at].cells((rows, columns), row, column)
        strips = self._strips(grid.vectors(row, column) if grid.vectors else {})
        return [self.paper.outline(place, "ink", 1.5), *strips], grid.explain(row, column)

    def _strips(self, vectors: Mapping[str, Array]) -> list[Mark]:
        """A strip of cells for each vector, each with its own colour scale."""
        paper, marks = self.paper, list[Mark]()
        for at, (name, values) in enumerate(vectors.items()):
            y, room = paper.height - (STRIPS - at) * STRIP, paper.width - STRIP_NAMES
            area = paper.view(Box(STRIP_NAMES, y, min(room, 40 * len(values)), STRIP - 1))
            values = np.where(np.isfinite(values), values, 0)[None]
            rgba = signed_image(values / max(np.abs(values).max(), 1e-12))
            marks.append(Cells(rgba, area, values.round(1), ruled=True))
            marks.append(paper.label(STRIP_NAMES, y + STRIP / 2, name, align=1))
        return marks


def _margin(grid: Grid) -> float:
    return 0.0 if grid.rows is None else min(10 + 9.0 * max(map(len, grid.rows), default=0), 120)


def grid_inspector(
    key: str,
    title: str,
    compute: Callable[[LineInspection], InspectorResult[Grids]],
    applies: Callable[[InView[SequenceScene]], object],
    choice: Input,
) -> Inspector[SequenceScene, LineChoices, Grids]:
    """An inspector in which pointing at a cell shows its calculation, and a click keeps that in view."""
    return Inspector(
        key,
        title,
        compute,
        applies=applies,
        options=LineChoices(),
        controls=[line_field(key), choice],
        click=lambda page, pointer: page.choose(cell=page.detail.cell_at(pointer.place)),
        point=_point,
        uses_room=True,
    )


def _point(
    page: OpenInspector[SequenceScene, LineChoices, Grids], pointer: Pointer | None
) -> Highlight | None:
    pointed = None if pointer is None or pointer.chart is None else page.detail.cell_at(pointer.place)
    cell = pointed or page.options.cell
    found = None if cell is None else page.detail.explain_cell(cell)
    return None if found is None else Highlight(found[0], facts=found[1])
