"""The canvas of a model of text: what it expects next, what it writes, and what surprises it."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from algorithms.sequences.model import TextModel, tempered
from algorithms.sequences.network import NetworkModel
from algorithms.sequences.text import MAX_PAIR_LENGTH, Lines, Text, Unit, Vocabulary, join, split
from playground.limits import UserError
from playground.render.boxes import Box
from playground.render.marks import Area, Mark, box, joined
from playground.wording import number_text, percent_text
from playground.workbench.painter import Drawing, Painter, Picture
from playground.workbench.switches import Switch
from playground.workbenches.sequences import measures
from playground.workbenches.sequences.inspectors.line import InspectedLine
from playground.workbenches.sequences.pictures.network_diagram import NetworkDiagram
from playground.workbenches.sequences.pictures.paper import Paper, named, shown
from playground.workbenches.sequences.pictures.text_page import (
    BARS_BESIDE,
    HEADING,
    MARGIN,
    Bar,
    TextLayout,
    TextPage,
)
from playground.workbenches.sequences.pictures.typesetting import Block, Entry, typeset
from playground.workbenches.sequences.scene import SequenceScene

ESTIMATED_FROM = 4_000  # characters, from which the curves, and the measures during training, are estimated
SAMPLING_SHARE = 0.1  # the largest share of the time that is spent on writing samples during training
SAMPLING_INTERVAL = 0.15  # the fewest seconds between two sets of samples
NOTE_HEIGHT = 15.0
DIAGRAM = Switch("network-diagram", "The network's diagram")


class _ReadingsOnly(Painter[SequenceScene]):
    """Computes the measures, and draws nothing."""

    def draw(self, step: Step[Any], budget: float | None) -> Drawing:
        return Drawing(())


@dataclass(eq=False)
class TextPainter(Painter[SequenceScene]):
    _page: tuple[Vocabulary, TextPage, list[str]] | None = None
    _estimates: _ReadingsOnly | None = None
    _written: tuple[Any, float, list[Mark], TextLayout] | None = None  # the model, and when to sample again

    def draw(self, step: Step[Any], budget: float | None) -> Drawing:
        model: TextModel = step.model
        page, notes = self._laid_out(model)
        paper, scene = page.paper, self.scene
        marks, layout = self._writing(model, page, budget is None or step.outcome is not None)
        for title, block, lines in (
            ("Training", page.training, scene.training),
            ("Test", page.test, scene.test),
        ):
            if block is not None and block.entries:
                first, last = block.entries[0].number + 1, block.entries[-1].number + 1
                span = f"s {first:,}–{last:,}" if last > first else f" {first:,}"
                span = f"{span} of {len(lines.lines):,}" if last - first + 1 < len(lines.lines) else "s"
                marks.append(paper.label(MARGIN - 2, block.box.top - HEADING / 2 + 2, f"{title} line{span}"))
                marks += _scored(paper, model, block, marked=model.paired)
        for block in filter(None, (page.training, page.test, layout.samples)):
            if (chosen := [entry.line for entry in block.entries]).count(scene.inspected_line):
                outline = paper.outline(block.bounds(chosen.index(scene.inspected_line)), width=1.5)
                marks.append(replace(outline, name="inspected line"))
                break
        for back, note in enumerate(reversed(notes)):
            marks.append(paper.label(MARGIN - 2, paper.height - (back + 1) * 2 * NOTE_HEIGHT + 12, note))
        offered = (DIAGRAM.key,) if isinstance(model, NetworkModel) else ()
        return Drawing(marks, offered=offered, detail=layout)

    def paint(self, step: Step[Any], budget: float | None = None) -> Picture:
        if budget is None or self.scene.training.characters + self.scene.test.characters <= ESTIMATED_FROM:
            return super().paint(step, budget)
        return Picture(*self.draw(step, budget), self._estimator().paint(step, budget).readings)

    def sample_losses(self, step: Step[Any]) -> tuple[float, ...]:
        model, scene, penalty = step.model, self._estimator().scene, 0.0
        if isinstance(model, NetworkModel) and (self.learner.l2 or self.learner.l1):
            penalty = self.learner.penalty(model.network).value(model.theta)
        training, test = (measures.result(model, lines).loss for lines in (scene.training, scene.test))
        return training + penalty, training, penalty, test

    def pointed(self, step: Step[Any] | None, place: Array) -> Sequence[Mark]:
        if (
            step is None
            or not isinstance(model := step.model, TextModel)
            or model.paired != self.scene.paired
        ):
            return ()
        page = self._laid_out(model)[0]
        x, y = page.paper.at(place)
        layout = (
            self._writing(model, page, True)[1]
            if y < page.training.box.top or (page.bars and page.bars.holds(x, y))
            else None
        )
        if layout and layout.diagram and layout.diagram.box.holds(x, y):
            return layout.diagram.pointed(x, y)
        for bar in layout.bars if layout else ():
            if bar.box.holds(x, y):
                text = f"{named(bar.symbol, 'The end')}: p = {number_text(bar.plain_chance, 3)}"
                if self.scene.temperature != 1:
                    text += f"\nDrawn with chance p^(1/T) / Σ p^(1/T) = {bar.chance:.3g}"
                return page.paper.outline(bar.box, "ink", 1), page.paper.tip(bar.box, text)
        for block in filter(None, (layout and layout.samples, page.training, page.test)):
            if (found := block.at(x, y)) is not None and found[1] >= 0:
                text = _surprise_text(model, block.entries[found[0]], found[1])
                return page.paper.outline(found[2], "ink", 1.5), page.paper.tip(found[2], text)
        return ()

    def _estimator(self) -> _ReadingsOnly:
        if self._estimates is None:
            training, test = (
                measures.thinned(part, ESTIMATED_FROM) for part in (self.scene.training, self.scene.test)
            )
            scene = replace(self.scene, training=training, test=test)
            estimated = partial(measures.measures, scene, self.learner)
            self._estimates = _ReadingsOnly(scene, self.learner, self.viewport, measures=estimated)
        return self._estimates

    def _laid_out(self, model: TextModel) -> tuple[TextPage, list[str]]:
        if self._page is None or self._page[0] is not model.vocabulary:
            paper = Paper(self.viewport)
            notes = list(measures.notes(self.scene, model))[:2] if paper.height > 330 else []
            window = model.window if isinstance(model, NetworkModel) else 16
            footer = 4 + 2 * NOTE_HEIGHT * len(notes)
            has_diagram = isinstance(model, NetworkModel) and DIAGRAM.key in self.switches
            self._page = (
                model.vocabulary,
                TextPage.of(self.scene, paper, model.vocabulary.unit, window, footer, has_diagram),
                notes,
            )
        return self._page[1:]

    def _writing(self, model: TextModel, page: TextPage, exact: bool) -> tuple[list[Mark], TextLayout]:
        """The diagram, the bars and the samples. During training they may be a few frames old."""
        started, old = time.perf_counter(), self._written
        if old is None or old[3].page is not page or (old[0] is not model and (exact or started >= old[1])):
            written = _write(self.scene, model, page)
            old = (
                model,
                started + max(SAMPLING_INTERVAL, (time.perf_counter() - started) / SAMPLING_SHARE),
                *written,
            )
            self._written = old
        return list(old[2]), old[3]


def _write(scene: SequenceScene, model: TextModel, page: TextPage) -> tuple[list[Mark], TextLayout]:
    paper, unit, prefix, given = page.paper, page.unit, scene.prefix, None
    if model.paired:
        given, _, prefix = (prefix or scene.inspected_line.partition("\t")[0]).partition("\t")
        given = join(split(given, unit)[:MAX_PAIR_LENGTH], unit)
    begun = split(prefix, unit)[: MAX_PAIR_LENGTH - 100 if model.paired else None]
    prefix, marks, bars = join(begun, unit), list[Mark](), []
    unseen = [s for s in (*split(given or "", unit), *begun) if model.vocabulary.code(s) < 0]
    if page.bars is not None:
        bars = _bars(model.probabilities(prefix, input=given), scene.temperature, page.bars)
        if page.diagram is None:
            title = _bars_title(prefix, given, unseen)
            marks += [paper.label(MARGIN - 2, HEADING / 2 + 4, title, "warning" if unseen else "muted")]
            marks += _bar_marks(paper, bars)
        else:
            marks += _side_bar_marks(paper, bars, prefix, unseen)
    if diagram := _diagram(scene, model, page, prefix if given is None else given):
        marks += diagram.marks()
    length = _sample_length(page, model.paired, prefix, len(begun))
    count = page.sample_rows * max(page.training.across, 1)
    inputs = None if given is None else model.vocabulary.encode([given] * count)
    codes = model.write(
        inputs, model.vocabulary.encode([prefix]).line(0), count, scene.temperature, length, scene.draw
    )
    hidden = 0 if model.paired else max(len(begun) - page.columns // (2 if unit == "characters" else 12), 0)
    entries = []
    for line in codes:
        symbols = [*begun, *(model.symbols[code] for code in line)]
        text = join(symbols, unit) if given is None else f"{given}\t{join(symbols, unit)}"
        entries.append(
            Entry(text, None if given is None else split(given, unit), symbols, len(line) < length, hidden)
        )
    samples = typeset(
        entries, unit, MARGIN, page.samples_top, page.columns, page.sample_rows, page.training.across
    )
    marks.append(paper.label(MARGIN - 2, page.samples_top - HEADING / 2 + 2, "Written by the model"))
    marks += _scored(paper, model, samples)
    if given is not None and (answers := _known_outputs(scene, given, unit)):
        marks += samples.verdicts(
            paper, [entry.ends and tuple(entry.symbols) in answers for entry in samples.entries]
        )
    return marks, TextLayout(page, bars, samples, prefix if given is None else f"{given}\t{prefix}", diagram)


def _known_outputs(scene: SequenceScene, given: str, unit: Unit) -> set[tuple[str, ...]]:
    """The outputs that the data gives for this input."""
    start, lines = f"{given}\t", (*scene.training.lines, *scene.test.lines)
    return {tuple(split(line[len(start) :], unit)) for line in lines if line.startswith(start)}


def _diagram(scene: SequenceScene, model: TextModel, page: TextPage, typed: str) -> NetworkDiagram | None:
    """The network on the prefix or the typed input, or else on the inspected line."""
    if page.diagram is None or not isinstance(model, NetworkModel):
        return None
    is_typed = bool(scene.prefix and typed)
    try:
        line = InspectedLine.of(replace(scene, chosen=typed) if is_typed else scene, model)
    except UserError:  # the inspectors, where such a line is typed, say what is wrong with it
        return None
    has_targets = not is_typed and (not model.paired or "\t" in scene.inspected_line)
    return NetworkDiagram(page.paper, page.diagram, line, line.reading(model), scene.head, has_targets)


def _bars_title(prefix: str, given: str | None, unseen: list[str]) -> str:
    ending = prefix if len(prefix) <= 24 else f"…{prefix[-24:]}"
    after = f"after “{ending}”" if prefix else "at the start"
    title = f"Next symbol {after}" + (f" of the output for “{given[:24]}”" if given is not None else "")
    return title + (f". Training never saw {named(unseen[0])}" if unseen else "")


def _sample_length(page: TextPage, paired: bool, prefix: str, begun: int) -> int:
    """The most symbols to write after the prefix, which has `begun` of them."""
    typical = max((len(entry.symbols) for entry in page.training.entries), default=10)
    if page.unit == "characters":
        length = min(max(page.columns - len(prefix) % page.columns - 1, 12), max(2 * typical, 12), 60)
    else:
        length = max(page.columns // 5, 1)
    if paired:
        return min(max(length, min(typical + 2, 210)), MAX_PAIR_LENGTH - begun)
    # Short lines keep to the training lines' columns, so that they do not jump about as the model changes.
    pitch = (page.columns + 1) // page.training.across - 1
    is_short = page.unit == "characters" and page.training.across > 1 and begun + 6 <= pitch
    return pitch - begun - 1 if is_short else length


def _bars(chances: dict[str, float], temperature: float, room: Box) -> list[Bar]:
    symbols, plain = list(chances), np.array(list(chances.values()))
    drawn, order = tempered(plain, temperature), np.argsort(-plain, kind="stable")
    is_wide = max(len(symbols[code]) for code in order[:8]) > 2
    if room.width <= BARS_BESIDE:
        shape = max(int(room.height // 19), 1), 1
    else:
        shape = 1, max(int(room.width // (64 if is_wide else 34)), 1)
    return [
        Bar(room.cells(shape, *cell), symbols[code], float(drawn[code]), float(plain[code]))
        for cell, code in zip(np.ndindex(shape), order, strict=False)
    ]


def _full_scale(bars: list[Bar]) -> float:
    """The scale changes only in steps, so that the user can see the bars grow."""
    return next((top for top in (0.125, 0.25, 0.5) if bars[0].chance <= top * 1.001), 1)


def _side_bar_marks(paper: Paper, bars: list[Bar], prefix: str, unseen: list[str]) -> list[Mark]:
    (x, y, width, height), texts = bars[0].box, [[shown(bar.symbol)] for bar in bars]
    names = min(12 + 7 * max(len(row[0]) for row in texts), 58)
    after = f"after “{prefix if len(prefix) <= 9 else '…' + prefix[-8:]}”" if prefix else "at the start"
    marks: list[Mark] = [
        paper.label(x, y - HEADING, "Next symbol"),
        paper.label(
            x, y - 9, f"never saw {named(unseen[0])}" if unseen else after, "warning" if unseen else "muted"
        ),
        paper.texts(Box(x, y, names, height * len(bars)), texts),
    ]
    shapes = []
    for bar in bars:
        length = max(bar.chance / _full_scale(bars) * (width - names - 34), 0.6)
        shapes.append(box(paper.view(Box(x + names, bar.box.top + 3, length, height - 6))))
        if bar.chance >= 0.005:
            marks.append(paper.label(x + names + length, bar.box.top + height / 2, f"{bar.chance:.0%}"))
    return [*marks, Area(joined(shapes), "accent", 0.8, name="chance")]


def _bar_marks(paper: Paper, bars: list[Bar]) -> list[Mark]:
    x, y, width, height = bars[0].box
    floor, full = y + height - 21, _full_scale(bars)
    tops = [floor - max(bar.chance / full * (height - 35), 0.6) for bar in bars]
    shapes = [
        box(paper.view(Box(b.box.left + 4, top, width - 8, floor - top)))
        for b, top in zip(bars, tops, strict=True)
    ]
    return [
        Area(joined(shapes), "accent", 0.8, name="chance"),
        paper.texts(Box(x, floor, width * len(bars), 21), [[shown(bar.symbol) for bar in bars]]),
        *(
            paper.label(bar.box.left + width / 2, top - 7, f"{bar.chance:.0%}", align=0.5)
            for bar, top in zip(bars, tops, strict=True)
            if bar.chance >= 0.005
        ),
    ]


def _text_of(model: TextModel, entries: Sequence[Entry]) -> Text:
    def lines(sides: list[Sequence[str]]) -> Lines:
        return Lines.of([[model.vocabulary.code(symbol) for symbol in side] for side in sides])

    inputs = lines([entry.given or () for entry in entries]) if model.paired else None
    return Text(model.vocabulary, lines([entry.symbols for entry in entries]), inputs)


def _scored(paper: Paper, model: TextModel, block: Block, marked: bool = False) -> list[Mark]:
    """The lines, coloured by surprise. The deepest colour is 1.5 times the surprise of a uniform guess."""
    if not block.entries:
        return []
    text = _text_of(model, block.entries)
    scores = model.score(text)
    heat = np.minimum(scores.surprise / (1.5 * math.log(max(len(model.symbols), 2))), 1)
    marks = block.marks(paper, np.split(heat, text.outputs.starts[1:]))
    return marks + block.verdicts(paper, scores.right.tolist()) if marked else marks


def _surprise_text(model: TextModel, entry: Entry, place: int) -> str:
    symbol = entry.symbols[place] if place < len(entry.symbols) else ""
    name = named(symbol, "The line's end")
    if (code := model.vocabulary.code(symbol)) < 0:
        return f"Training never saw {name}, so no loss counts it."
    chances = model.chances(_text_of(model, [entry._replace(symbols=entry.symbols[:place])]))[place]
    p = float(chances[code])
    if not np.isfinite(chances).all() or not chances.any():
        return f"The model gives no probability for {name}."
    likeliest = (f"{shown(model.symbols[c])} {percent_text(chances[c])}" for c in np.argsort(-chances)[:3])
    nats = number_text(0 - math.log(p) if p else math.inf, 3)
    own = f"{name}: p = {number_text(p, 3)}, surprise −ln p = {nats} nats"
    return f"{own}\nMost likely here:  {',  '.join(likeliest)}"
