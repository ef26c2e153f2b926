"""The diagram of a network as it reads one line: a column for each symbol, with the data flowing upwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.sequences.inspection import Attention, Reading
from algorithms.sequences.rnn import Recurrent
from playground.render.boxes import LETTER_WIDTH, Box
from playground.render.colours import class_image, heat_image, signed_image
from playground.render.marks import Area, Arrows, Cells, Line, Mark, Shade, Tint, box, segments
from playground.wording import counted, number_text, percent_text
from playground.workbenches.sequences.inspectors.line import InspectedLine
from playground.workbenches.sequences.pictures.direction import mirrored
from playground.workbenches.sequences.pictures.paper import Paper, shown
from playground.workbenches.sequences.pictures.typesetting import GREY, RIGHT_TINT, SURPRISE_TINT

TITLE, NAMES, SYMBOLS, CHOICE = 24.0, 88.0, 20.0, 19.0  # pixels
NARROWEST, WIDEST = 21.0, 66.0  # of a column
LEFT_OUT = -1  # the time of a column that stands for the symbols that do not fit
SHARE_LEVELS = np.array([0.06, 0.12, 0.25, 0.45, 0.7])  # a smaller share of attention gets no line
QUERY_TINT, KEY_TINT, VALUE_TINT = 7, 3, 2
Head = tuple[int, int]  # a layer and a head, from 0


class Columns(NamedTuple):
    times: Array  # of each column, from left to right
    left: float
    pitch: float

    @property
    def xs(self) -> Array:
        return np.asarray(self.left + (np.arange(len(self.times)) + 0.5) * self.pitch)

    @property
    def used(self) -> Array:
        return np.asarray(self.times != LEFT_OUT)

    def row(self, top: float, height: float) -> Box:
        return Box(self.left, top, len(self.times) * self.pitch, height)


@dataclass(frozen=True, eq=False)
class NetworkDiagram:
    paper: Paper
    box: Box
    line: InspectedLine
    reading: Reading
    chosen_head: Head | None  # by default, the first head of the last layer
    has_targets: bool  # whether the line is data, and not the start of one that the model continues

    @cached_property
    def _leftwards(self) -> bool:
        return self.line.leftwards

    def _columns(self, times: range) -> Columns:
        """A long line loses its end, and a long pair its middle, since a pair's answer comes last."""
        room = self.box.width - NAMES
        letters = max(map(len, self.line.reads))
        most = max(int(room // max(NARROWEST, min(LETTER_WIDTH * letters + 8, WIDEST))), 3)
        kept = list(times)
        if len(kept) > most:
            last = most // 2 if self.reading.model.paired else 0
            kept = [*kept[: most - last - 1], LEFT_OUT, *kept[len(kept) - last :]]
        pitch = min(room / len(kept), WIDEST)
        left = self.box.left + NAMES + (room - pitch * len(kept)) / 2
        return Columns(np.array(kept[::-1] if self._leftwards else kept), left, pitch)

    @cached_property
    def outputs(self) -> Columns:
        return self._columns(range(self.reading.encoded, len(self.line.reads)))

    @cached_property
    def inputs(self) -> Columns:
        """The columns that attention looks at: an encoder's, or else the same as the outputs."""
        return self._columns(range(self.reading.encoded)) if self.reading.encoded else self.outputs

    @cached_property
    def _heads(self) -> list[list[Attention]]:
        return self.reading.attention

    @cached_property
    def head(self) -> Head:
        layer, head = self.chosen_head or (len(self._heads), 0)
        return min(layer, len(self._heads) - 1), min(head, len(self._heads[0]) - 1)

    @property
    def _attention(self) -> Attention:
        return self._heads[self.head[0]][self.head[1]]

    @property
    def _is_transformer(self) -> bool:
        return not isinstance(self.reading.model.network, Recurrent)

    @cached_property
    def _rows(self) -> dict[str, Box]:
        """Each row's place. Rows of text have fixed heights, and the others share what is left."""
        if self._is_transformer:
            shares = {"up": 5, "output": 10, "add": 6, "mix": 10, "links": 33, "qkv": 11, "split": 8}
            shares |= {"input": 10, "in": 6}
        elif self.reading.encoded:
            shares = {"up": 8, "decoder": 22, "links": 44, "encoder": 22, "in": 8}
        else:
            shares = {"up": 14, "cells": 72, "in": 14}
        guesses = 2 if self._is_transformer else 3
        heights = {"truth": SYMBOLS + 3, "guesses": 17.0 * guesses}
        free = self.box.height - TITLE - sum(heights.values()) - SYMBOLS
        heights |= {name: free * share / sum(shares.values()) for name, share in shares.items()}
        rows, top = {}, self.box.top + TITLE
        for name, height in (heights | {"reads": SYMBOLS}).items():
            rows[name], top = Box(self.box.left, top, self.box.width, height), top + height
        return rows

    def marks(self) -> list[Mark]:
        if self._is_transformer:
            title, body = "A transformer block", self._block()
        elif self.reading.encoded:
            title, body = "The encoder reads, and the decoder writes", self._encoder_and_decoder()
        else:
            title, body = "One cell, unrolled: the same weights at each symbol", self._unrolled()
        reads = self._rows["reads"]
        grey = np.tile(np.array(GREY, np.uint8), (1, len(self.inputs.times), 1))
        return [
            self.paper.label(self.box.left - 2, self.box.top + TITLE / 2, title, "ink"),
            *body,
            *self._symbols(self.inputs, reads, [self._texts(self.inputs, self.line.reads)], grey),
            self._name(reads, "reads"),
            self._upwards(self.inputs, "in"),
            *self._predictions(),
        ]

    def _unrolled(self) -> list[Mark]:
        return self._cells(
            self.outputs, self._rows["cells"], [n for n in ("memory", "state") if n in self.reading.values]
        )

    def _encoder_and_decoder(self) -> list[Mark]:
        encoder, decoder, links = (self._rows[name] for name in ("encoder", "decoder", "links"))
        first, last = (-1, 0) if self._leftwards else (0, -1)
        start, end, middle = self.inputs.xs[last], self.outputs.xs[first], links.top + links.height / 2
        path = self.paper.places(
            [(start, encoder.top), (start, middle), (end, middle), (end, decoder.bottom)]
        )
        width = 1.0 if self._heads else 2.5
        marks = [
            *self._cells(self.inputs, encoder, ["state"], "encoder"),
            *self._cells(self.outputs, decoder, ["state"], "decoder"),
            Line(path[:3], "muted", width),
            Arrows(path[2:3], path[3:], "muted", width),
        ]
        return [*marks, self._name(links, "attention" if self._heads else "last state"), *self._links()]

    def _block(self) -> list[Mark]:
        rows, columns, attention, layer = self._rows, self.outputs, self._attention, self.head[0]
        layers, paper = list(self.reading.values.values()), self.paper
        top = rows["output"].top - 3
        frame = Box(self.box.left - 3, top, self.box.width + 6, rows["qkv"].bottom + 4 - top)
        marks: list[Mark] = [paper.outline(frame, "faint", 1.5)]
        parts = (
            ("query", attention.queries, QUERY_TINT),
            ("key", attention.keys, KEY_TINT),
            ("value", attention.values, VALUE_TINT),
        )
        x, y = self.box.left - 2, rows["qkv"].top + rows["qkv"].height / 2
        for at, (name, vectors, tint) in enumerate(parts):
            marks += self._vectors(columns, rows["qkv"], vectors, 0.24, (at - 1) * 0.27, tint)
            marks.append(paper.label(x + 28 * min(at, 1) * (at - 1), y + (6 if at else -7), name, tint))
        later = len(self._heads) - 1 - layer
        return [
            *marks,
            *self._vectors(columns, rows["input"], layers[layer]),
            self._name(rows["input"], f"from layer {layer}" if layer else "embedding"),
            *(self._upwards(columns, name) for name in ("split", "add")),
            *self._links(),
            self._name(rows["links"], "attention"),
            *self._vectors(columns, rows["mix"], attention.mixed, 0.24, 0, VALUE_TINT),
            self._name(rows["mix"], "mixed values"),
            *self._vectors(columns, rows["output"], layers[layer + 1]),
            self._name(rows["output"], "feed-forward"),
            self._name(rows["up"].moved(0, -4), counted(later, "more layer") if later else ""),
            *self._head_choices(),
        ]

    def _cells(self, columns: Columns, row: Box, carried: list[str], name: str = "") -> list[Mark]:
        """A box for each time with the vectors that the cell carries, and arrows that hand them on."""
        marks: list[Mark] = []
        xs, half = columns.xs[::-1] if self._leftwards else columns.xs, 0.3 * columns.pitch
        way = -1 if self._leftwards else 1
        for at, part in enumerate(carried):
            lane = row.cells((len(carried), 1), at, 0).inset(top=3, bottom=3)
            ys = np.full(len(xs) - 1, lane.top + lane.height / 2)
            starts, ends = (np.column_stack([x, ys]) for x in (xs[:-1] + way * half, xs[1:] - way * half))
            marks += self._vectors(columns, lane, self.reading.values[part], 0.48, edge=None)
            marks += [Arrows(self.paper.places(starts), self.paper.places(ends), "ink", 1)]
            marks.append(self._name(lane, name or part))
        boxes = [Box(x - half, row.top, 2 * half, row.height) for x in columns.xs[columns.used].tolist()]
        return [*marks, self.paper.outline(boxes, "muted", 1)]

    def _vectors(
        self,
        columns: Columns,
        row: Box,
        values: Array,
        width: float = 0.6,
        shift: float = 0.0,
        edge: Tint | None = "faint",
    ) -> list[Mark]:
        """Each time's vector as a block of coloured cells. `width` and `shift` are shares of a column."""
        values = np.nan_to_num(values[columns.times]) * columns.used[:, None]
        count, units = values.shape
        wanted = np.sqrt(units * width * columns.pitch / row.height)
        across = min((n for n in range(1, 17) if units % n == 0), key=lambda n: abs(np.log(n / wanted)))
        tiles = signed_image(values / np.abs(values).max(initial=1e-9)).reshape(count, -1, across, 4)
        # All blocks are one image, in which each column has 100 pixels.
        first, size = round(100 * (0.5 + shift - width / 2)), round(100 * width)
        rgba = np.zeros((units // across, count, 100, 4), np.uint8)
        rgba[:, :, first : first + size] = tiles[:, :, np.arange(size) * across // size].swapaxes(0, 1)
        marks: list[Mark] = [
            Cells(rgba.reshape(len(rgba), -1, 4), self.paper.view(columns.row(row.top, row.height)))
        ]
        if edge is not None:
            lefts = columns.xs[columns.used] + (shift - width / 2) * columns.pitch
            boxes = [Box(x, row.top, width * columns.pitch, row.height) for x in lefts.tolist()]
            marks.append(self.paper.outline(boxes, edge, 1))
        return marks

    @cached_property
    def _shares(self) -> Array:
        """The attention from each column of the outputs to each column of the inputs."""
        queries, keys = self.outputs, self.inputs
        shares = self._attention.shares[np.maximum(queries.times - self.reading.encoded, 0)][:, keys.times]
        return np.asarray(np.nan_to_num(shares) * queries.used[:, None] * keys.used)

    def _links(self, only: int | None = None) -> list[Mark]:
        """A line from each symbol to those that look at it, as thick as its share of their attention."""
        if not self._heads:
            return []
        row, levels, marks = self._rows["links"], np.digitize(self._shares, SHARE_LEVELS), list[Mark]()
        if only is not None:
            levels = levels * (np.arange(len(levels)) == only)[:, None]
        shift = 0.27 * self.inputs.pitch if self._is_transformer else 0  # the lines carry the values
        for level, share in enumerate(SHARE_LEVELS.tolist(), 1):
            query, key = np.nonzero(levels == level)
            starts = np.column_stack([self.inputs.xs[key] + shift, np.full(len(key), row.bottom - 1)])
            ends = np.column_stack([self.outputs.xs[query], np.full(len(key), row.top + 1)])
            xy = segments(self.paper.places(starts), self.paper.places(ends))
            opacity = min(0.14 + 1.1 * share + (0 if only is None else 0.3), 1)
            marks.append(Line(xy, "accent", max(1.0, 5.5 * share), opacity=opacity))
        return marks

    @cached_property
    def _guesses(self) -> tuple[Array, Array]:
        """The likeliest symbols at each column and their chances: (rank, columns). NaN if there are none."""
        chances = self.reading.chances[self.outputs.times]
        chances[~self.outputs.used] = np.nan
        codes = np.argsort(-chances, axis=1)[:, : 2 if self._is_transformer else 3]
        return codes.T, np.take_along_axis(chances, codes, axis=1).T

    def _predictions(self) -> list[Mark]:
        columns, rows, (codes, chances) = self.outputs, self._rows, self._guesses
        symbols, predicts = self.reading.model.symbols, ~np.isnan(chances[0])
        texts = [
            [shown(symbols[code]) if chance >= 0.005 else "" for code, chance in zip(*rank, strict=True)]
            for rank in zip(codes, chances, strict=True)
        ]
        marks = [
            *self._symbols(columns, rows["guesses"], texts, heat_image(np.nan_to_num(chances) ** 0.7)),
            self._name(rows["guesses"]._replace(height=17), "expects"),
            self._upwards(columns._replace(times=np.where(predicts, columns.times, LEFT_OUT)), "up"),
        ]
        if self.has_targets:
            is_right = codes[0] == self.reading.targets[columns.times]
            rgba = class_image(np.where(is_right, RIGHT_TINT, SURPRISE_TINT), 0.3 * predicts)[None]
            row = rows["truth"].inset(bottom=3)
            marks += self._symbols(columns, row, [self._texts(columns, self.line.predicts)], rgba)
            marks.append(self._name(row, "comes next"))
        return marks

    @cached_property
    def head_buttons(self) -> list[tuple[str, Box, Head]]:
        """For a transformer: the kind of each button in the title, its place, and the head that it shows."""
        if not self._is_transformer:
            return []
        (layer, head), x, buttons = self.head, self.box.right, []
        for kind, count in (("head", len(self._heads[0])), ("layer", len(self._heads))):
            x -= count * CHOICE
            for at in range(count):
                place = Box(x + at * CHOICE, self.box.top + 3, CHOICE - 2, TITLE - 7)
                buttons.append((kind, place, (layer, at) if kind == "head" else (at, head)))
            x -= 46
        return buttons

    def _head_choices(self) -> list[Mark]:
        paper, marks = self.paper, list[Mark]()
        for kind, place, head in self.head_buttons:
            number, y = head[1] if kind == "head" else head[0], place.top + place.height / 2
            tint, opacity = ("accent", 0.45) if head == self.head else ("muted", 0.14)
            marks.append(Area(box(paper.view(place)), tint, opacity))
            marks.append(paper.label(place.left + place.width / 2, y, str(number + 1), "ink", 0.5))
            if not number:
                marks.append(paper.label(place.left - 1, y, kind, align=1))
        return marks

    def pointed(self, x: float, y: float) -> list[Mark]:
        """The column's likeliest symbols, and its attention alone with the sum behind the largest share."""
        columns, paper, top = self.outputs, self.paper, self._rows["truth"].top
        area = columns.row(top, (self._rows["links"] if self.reading.encoded else self.box).bottom - top)
        cell = area.cell_at(x, y, (1, len(columns.times)))
        if cell is None or not columns.used[at := cell[1]]:
            return []
        column, time = area.cells((1, len(columns.times)), 0, at), columns.times[at]
        lines = [f"After “{self.line.reads[time]}”"]
        guesses = [
            f"{shown(self.reading.model.symbols[code])} {percent_text(chance)}"
            for code, chance in zip(*(part[:, at] for part in self._guesses), strict=True)
            if not np.isnan(chance)
        ]
        lines[0] += f" it expects:  {',  '.join(guesses)}" if guesses else " it only reads on."
        marks: list[Mark] = [paper.outline(column, "ink", 1)]
        if self._heads:
            row = self._rows["links"].inset(left=NAMES - 8)
            marks += [Shade(np.zeros((1, 1, 4), np.uint8), paper.view(row), covers=True), *self._links(at)]
            lines += self._attention_text(time - self.reading.encoded)
        if self._is_transformer:
            lines.append("The mix is added to the block's input, and then goes through a small network.")
        below = self.box._replace(left=column.left, width=column.width, top=0, height=self.box.bottom)
        return [*marks, paper.tip(below, "\n".join(lines))]

    def _attention_text(self, query: int) -> list[str]:
        head = self._attention
        shares = np.nan_to_num(head.shares[query])
        keys = [key for key in np.argsort(-shares)[:3].tolist() if shares[key] > 0]
        if not keys:
            return []
        taken = " + ".join(f"{number_text(shares[key], 2)} × “{self.line.reads[key]}”" for key in keys)
        product, score = head.queries[query] @ head.keys[keys[0]], head.scores[query, keys[0]]
        return [
            f"It mixes the values {taken}" + (" + …" if np.count_nonzero(shares) > 3 else ""),
            f"The best score is q · k / √d = {number_text(product, 3)} / √{head.keys.shape[1]} = "
            f"{number_text(score, 3)}, before the softmax.",
        ]

    def _texts(self, columns: Columns, symbols: Sequence[str]) -> list[str]:
        texts = ["…" if time == LEFT_OUT else symbols[time] for time in columns.times.tolist()]
        return mirrored(texts) if self._leftwards else texts

    def _symbols(self, columns: Columns, row: Box, texts: list[list[str]], rgba: Array) -> list[Mark]:
        area, spaced = columns.row(row.top, row.height), rgba.repeat(10, axis=1)
        spaced[:, ::10] = spaced[:, 9::10] = 0
        return [Cells(spaced, self.paper.view(area)), self.paper.texts(area, texts)]

    def _upwards(self, columns: Columns, name: str) -> Arrows:
        xs, row = columns.xs[columns.used], self._rows[name]
        starts, ends = (np.column_stack([xs, np.full(len(xs), y)]) for y in (row.bottom - 1, row.top + 1))
        return Arrows(self.paper.places(starts), self.paper.places(ends), "muted", 1)

    def _name(self, row: Box, text: str) -> Mark:
        return self.paper.label(row.left - 2, row.top + row.height / 2, text)
