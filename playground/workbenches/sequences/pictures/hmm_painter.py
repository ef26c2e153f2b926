"""The canvas of a hidden Markov model: its states, its emissions, one line's trellis, and more lines."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.step import Step
from algorithms.sequences.baum_welch import STATE_NAMES
from algorithms.sequences.hmm import HMM, backward, forward
from algorithms.sequences.text import split
from playground.render.boxes import Box
from playground.render.colours import class_image
from playground.render.marks import Cells, Line, Mark
from playground.render.state_diagram import StateDiagram
from playground.wording import number_text
from playground.workbench.painter import Drawing, Painter
from playground.workbenches.sequences import measures
from playground.workbenches.sequences.pictures.paper import Paper, named, shown
from playground.workbenches.sequences.scene import MAX_TYPED, SequenceScene

ROW, HEADING, LEFT, MARGIN = 19.0, 22.0, 28.0, 10.0
MOST_FULLY_LABELLED = 3  # states; with more, only the likely transitions are drawn
LEAST_DRAWN = 0.1
DEEPEST = 0.62  # of a state's colour, so that text and the path stand out against it
ESTIMATED_FROM = 5_000  # characters of the test lines, for the curve


class Chance(NamedTuple):
    """One entry of a model's tables."""

    table: str  # "start", "transitions" or "emissions"
    at: tuple[int, ...]


class Reading(NamedTuple):
    """A line as the model reads it."""

    line: str
    symbols: Sequence[str]
    codes: Array
    posteriors: Array  # (length, K)


@dataclass(frozen=True, eq=False)
class HmmLayout:
    scene: SequenceScene
    model: HMM
    paper: Paper

    @property
    def count(self) -> int:
        return len(self.model.start)

    @cached_property
    def cell(self) -> float:
        """The width of a symbol."""
        longest = max(len(shown(symbol)) for symbol in self.model.symbols)
        return 14.0 if self.model.vocabulary.unit == "characters" else min(10 + 6.5 * longest, 70)

    @cached_property
    def columns(self) -> int:
        return max(int((self.paper.width - LEFT - MARGIN) // self.cell), 1)

    @cached_property
    def _top(self) -> float:
        """The height of the diagram and the emissions."""
        return self.paper.height * min(0.24 + 0.08 * max(self.count, 2), 0.58)

    @cached_property
    def diagram(self) -> StateDiagram[int]:
        room = Box(MARGIN, HEADING, 0.52 * self.paper.width - MARGIN, self._top - HEADING)
        return StateDiagram.on_ellipse(self.paper, range(self.count), room)

    @cached_property
    def arrows(self) -> dict[Chance, tuple[Array, complex]]:
        """The curve of each arrow, and the place of its number."""
        diagram, found = self.diagram, {}
        for i, j in product(range(self.count), repeat=2):
            if self.count <= MOST_FULLY_LABELLED or self.model.transitions[i, j] >= LEAST_DRAWN:
                path = diagram.path(i, j)
                found[Chance("transitions", (i, j))] = path, diagram.label_place(path, i == j)
        for i in range(self.count):
            path = diagram.entry(i)
            found[Chance("start", (i,))] = path, complex(path[0] + 0.4 * (path[0] - path[-1]))
        return found

    @cached_property
    def emission_tables(self) -> list[tuple[Box, Array]]:
        """Tables side by side, each with the indices of its symbols. If not all fit, the likeliest do."""
        left = 0.55 * self.paper.width
        width, height = self.paper.width - left - MARGIN, self._top - HEADING - 6
        rows = max(int(height // 15) - 1, 1)
        tables = max(int(width // (self.cell + 8 + 30 * self.count)), 1)
        kept = np.sort(np.argsort(-self.model.emissions.max(axis=0), kind="stable")[: rows * tables])
        parts = np.array_split(kept, math.ceil(len(kept) / rows))
        pitch = min(width / len(parts), 60 * (self.count + 1))
        row = min(height / (len(parts[0]) + 1), 26)
        return [
            (Box(left + at * pitch, HEADING + 2 + row, pitch - 5, row * len(part)), part)
            for at, part in enumerate(parts)
        ]

    def read(self, line: str) -> Reading:
        symbols = split(line[:MAX_TYPED], self.model.vocabulary.unit)
        codes = np.array([self.model.vocabulary.code(symbol) for symbol in symbols], int)
        return Reading(line, symbols, codes, self.model.smoothed(codes))

    @cached_property
    def inspected(self) -> Reading:
        return self.read(self.scene.inspected_line)

    @cached_property
    def trellis(self) -> Box:
        """The cells of the states. The symbols are in a row above it."""
        length = min(len(self.inspected.symbols), self.columns)
        width = min(self.paper.width - LEFT - MARGIN, 2.5 * self.cell * length)
        height = min(26 * self.count, 0.17 * self.paper.height)
        return Box(LEFT, self._top + HEADING + ROW, width, height)

    @cached_property
    def lines(self) -> list[tuple[Box, Reading]]:
        return list(self._lines())

    def _lines(self) -> Iterator[tuple[Box, Reading]]:
        top, training = self.trellis.bottom + HEADING + 6, self.scene.training
        for line in filter(training.counts, training.lines[self.scene.scroll[0] :]):
            if top + ROW > self.paper.height:
                return
            reading = self.read(line)
            yield Box(LEFT, top, self.cell * min(len(reading.symbols), self.columns), ROW - 2), reading
            top += ROW

    def chance_at(self, x: float, y: float) -> tuple[Chance, Box] | None:
        for chance, (_, at) in self.arrows.items():
            if (area := Box(at.real, at.imag, 0, 0).grown(17, 10)).holds(x, y):
                return chance, area
        for table, symbols in self.emission_tables:
            shape = len(symbols), self.count + 1
            if (cell := table.cell_at(x, y, shape)) is not None and cell[1]:
                return Chance("emissions", (cell[1] - 1, int(symbols[cell[0]]))), table.cells(shape, *cell)
        return None

    def line_at(self, x: float, y: float) -> tuple[Box, Reading] | None:
        return next((found for found in self.lines if found[0].holds(x, y)), None)


@dataclass(eq=False)
class HmmPainter(Painter[SequenceScene]):
    def draw(self, step: Step[Any], budget: float | None) -> Drawing:
        layout = HmmLayout(self.scene, step.model, Paper(self.viewport))
        marks = [*_states(layout), *_emissions(layout), *_trellis(layout), *_lines(layout)]
        return Drawing(marks, detail=layout)

    def held_out_loss(self, step: Step[Any]) -> float | None:
        return measures.result(step.model, self._some_test_lines).loss

    @cached_property
    def _some_test_lines(self) -> Any:
        return measures.thinned(self.scene.test, ESTIMATED_FROM)

    def pointed(self, step: Step[Any] | None, place: Array) -> Sequence[Mark]:
        if step is None or not isinstance(step.model, HMM):
            return ()
        paper = Paper(self.viewport)
        (x, y), layout = paper.at(place), HmmLayout(self.scene, step.model, paper)
        shape = layout.count, max(min(len(layout.inspected.symbols), layout.columns), 1)
        if (found := layout.chance_at(x, y)) is not None:
            area, text = found[1], _about_chance(step.model, found[0])
        elif (cell := layout.trellis.cell_at(x, y, shape)) is not None:
            text = _about_cell(step.model, layout.inspected, *cell)
            return paper.outline(layout.trellis.cells(shape, *cell), "ink", 1.5), paper.tip(
                layout.trellis, text
            )
        elif (line := layout.line_at(x, y)) is not None:
            t = int((x - LEFT) // layout.cell)
            area = line[0]._replace(left=LEFT + t * layout.cell, width=layout.cell)
            chances = zip(STATE_NAMES, line[1].posteriors[t], strict=False)
            text = ",  ".join(f"P({name}) = {chance:.2f}" for name, chance in chances)
        else:
            return ()
        return paper.outline(area, "ink", 1.5), paper.tip(area, text)


def _states(layout: HmmLayout) -> list[Mark]:
    diagram, states = layout.diagram, range(layout.count)
    marks: list[Mark] = [
        layout.paper.label(MARGIN, HEADING / 2, "Hidden states. Drag a number to change it.")
    ]
    for state in states:
        marks.append(diagram.discs([state], state, 0.35, f"state {STATE_NAMES[state]}"))
        marks.append(
            layout.paper.texts(diagram.box(state).grown(0, -diagram.radius / 2), [[STATE_NAMES[state]]])
        )
    for (table, index), (path, at) in layout.arrows.items():
        chance, is_start = float(getattr(layout.model, table)[index]), table == "start"
        marks += diagram.arrows([path], "muted" if is_start else index[0], 0.8 + 2.4 * chance)
        marks.append(diagram.label(at, f"{chance:.2f}", "muted" if is_start else "ink"))
    return [*marks, diagram.outlines(states)]


def _emissions(layout: HmmLayout) -> list[Mark]:
    paper, model, tables = layout.paper, layout.model, layout.emission_tables
    drawn, heading = sum(len(symbols) for _, symbols in tables), "P(symbol | state)"
    if drawn < len(model.symbols):
        heading += f": the {drawn} likeliest"
    marks: list[Mark] = [paper.label(tables[0][0].left, HEADING / 2, heading)]
    for table, symbols in tables:
        chances, row = model.emissions[:, symbols].T, table.height / len(symbols)
        rgba = np.zeros((len(symbols) + 1, layout.count + 1, 4), np.uint8)
        rgba[1:, 1:] = class_image(
            np.arange(layout.count), DEEPEST * np.sqrt(chances / model.emissions.max())
        )
        texts = [["", *STATE_NAMES[: layout.count]]]
        for symbol, own in zip(symbols, chances, strict=True):
            texts.append([shown(model.symbols[symbol]), *(f"{chance:.2f}" for chance in own)])
        marks.append(Cells(rgba, paper.view(table.inset(top=-row)), texts=texts))
    return marks


def _trellis(layout: HmmLayout) -> list[Mark]:
    paper, model, reading, area = layout.paper, layout.model, layout.inspected, layout.trellis
    if not (length := min(len(reading.symbols), layout.columns)):
        return []
    heading = "The chance of each state at each symbol, and the likeliest path"
    if length < len(reading.symbols):
        heading += f" (the first {length})"
    shades = class_image(np.arange(layout.count)[:, None], DEEPEST * reading.posteriors[:length].T)
    marks: list[Mark] = [
        paper.texts(
            Box(area.left, area.top - ROW, area.width, ROW), [list(map(shown, reading.symbols[:length]))]
        ),
        paper.texts(
            area._replace(left=MARGIN, width=LEFT - MARGIN), [[s] for s in STATE_NAMES[: layout.count]]
        ),
        Cells(shades, paper.view(area), ruled=True),
    ]
    if reading.posteriors.any():
        path = model.path_of(reading.codes)[:length]
        xs = area.left + area.width * (np.arange(length)[:, None] + [0.3, 0.7]).ravel() / length
        ys = area.top + area.height * (path.repeat(2) + 0.5) / layout.count
        marks.append(
            Line(paper.places(np.column_stack([xs, ys])), "ink", 2.2, name="Viterbi path", front=True)
        )
    else:
        heading = "The model gives this line a chance of 0."
    return [*marks, paper.label(MARGIN, area.top - ROW - HEADING / 2 + 2, heading)]


def _lines(layout: HmmLayout) -> list[Mark]:
    paper, marks = layout.paper, list[Mark]()
    for area, reading in layout.lines:
        posteriors = reading.posteriors[: layout.columns]
        even = 1 / max(layout.count, 2)
        certainty = np.maximum(posteriors.max(axis=1) - even, 0) / (1 - even)
        shades = class_image(posteriors.argmax(axis=1)[None], DEEPEST * certainty[None])
        marks.append(
            Cells(shades, paper.view(area), texts=[list(map(shown, reading.symbols[: layout.columns]))])
        )
        if reading.line == layout.inspected.line:
            marks.append(paper.label(LEFT - 6, area.top + area.height / 2, "▸", "accent", 1))
    if layout.lines:
        heading = "Each symbol has the colour of its likeliest state. Click a line."
        marks.append(paper.label(MARGIN, layout.lines[0][0].top - HEADING / 2, heading))
    return marks


def _about_chance(model: HMM, chance: Chance) -> str:
    state, last = STATE_NAMES[chance.at[0]], chance.at[-1]
    if chance.table == "emissions":
        name = f"P({named(model.symbols[last])} | {state})"
    else:
        name = f"P(start in {state})" if chance.table == "start" else f"P({STATE_NAMES[last]} next | {state})"
    return f"{name} = {_text(getattr(model, chance.table)[chance.at])}\nDrag up or down to change it."


def _about_cell(model: HMM, reading: Reading, state: int, t: int) -> str:
    """The forward, backward and Viterbi sums of one cell of the trellis."""
    fits, name = model.fits(reading.codes), STATE_NAMES[state]
    alpha, c = (part[:, 0] for part in forward(model.start, model.transitions, fits[:, None]))
    beta = backward(model.transitions, fits[:, None])[t, 0]
    arriving = _text(model.start[state])
    if t:
        pairs = zip(alpha[t - 1], model.transitions[:, state], strict=True)
        arriving = "(" + " + ".join(f"{_text(a)}×{_text(b)}" for a, b in pairs) + ")"
    best = model.best_paths(reading.codes)[1][t, state]
    lines = [
        f"From the symbols so far: α({name}) = {arriving} × {_text(fits[t, state])} ÷ {_text(c[t, 0])}"
        f" = {_text(alpha[t, state])}",
        f"With those that follow: P({name}) = α β ÷ Σ α β = {_text(alpha[t, state])} × {_text(beta[state])}"
        f" ÷ {_text(alpha[t] @ beta)} = {_text(reading.posteriors[t, state])}",
        "α is scaled so that it sums to 1 over the states, and β so that its largest value is 1",
        f"The best path to here has ln P = {number_text(float(best))}",
    ]
    return "\n".join(lines)


def _text(value: float) -> str:
    return number_text(float(value), 3)
