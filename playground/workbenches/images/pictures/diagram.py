"""The diagram of a network: a row for each layer, with its filters and its maps of the picture on the pad."""

import math
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.vision.inspection import Field, receptive_field
from algorithms.vision.network import Architecture, Layer, Trace
from playground.render.boxes import LETTER_WIDTH, Box
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO, grey_image, opaque_signed_image
from playground.render.marks import Line, Mark, segments
from playground.wording import counted
from playground.workbenches.images.pictures import sums
from playground.workbenches.images.pictures.page import LINE, ImageLayout, Tiles
from playground.workbenches.images.pictures.sums import size_text
from playground.workbenches.images.scene import ChosenUnit

Kind = Literal["input", "weights", "maps", "pooled", "units"]
LEAST_TILE = 9.0
CAPTIONS_BESIDE = 92.0  # the width of the captions, where they stand beside the rows
LINKS = 22.0  # the height of the lines between two layers
MOST_LINKED, STRONGEST = 16, 12  # pooled maps that get lines; terms of a dense unit that get coloured ones
ON_SCORE = (16, 18, 26)
MOST_DENSE_SHOWN = 32  # units of a dense first layer, whose weights are pictures


class Row(NamedTuple):
    kind: Kind
    layer: int
    count: int  # type: ignore[assignment]
    side: int
    title: str = ""  # a row without one belongs to the row above
    size: str = ""


class Unit(NamedTuple):
    """The unit under the pointer: its calculation as text, and the boxes of itself and its inputs."""

    lines: list[str]
    boxes: list[Box]
    field: Field | None = None


def filter_tiles(W: Array) -> Array:
    """(filters, channels, k, k) → a square for each filter, in which its channels lie side by side."""
    count, channels, kernel, _ = W.shape
    across = math.ceil(math.sqrt(channels))
    padded = np.zeros((count, across * across, kernel, kernel))
    padded[:, :channels] = W
    blocks = padded.reshape(count, across, across, kernel, kernel).transpose(0, 1, 3, 2, 4)
    return blocks.reshape(count, across * kernel, across * kernel)


def _rows(net: Architecture) -> list[Row]:
    rows = [Row("input", 0, 1, net.side, "The input", size_text(net.side, net.side))]
    for at, (channels, filters, side, pool) in enumerate(net.stages):
        size = f"{size_text(filters, side, side)}, {net.weight_counts[at]:,} weights"
        shape = size_text(*net.shapes[at][2 if channels == 1 else 1 :])
        title = f"{counted(filters, 'filter')} of {shape}, then ReLU"
        rows.append(Row("weights", at, filters, math.ceil(math.sqrt(channels)) * net.kernel, title, size))
        rows.append(Row("maps", at, filters, side))
        if pool > 1:
            pooled = size_text(filters, side // pool, side // pool)
            rows.append(Row("pooled", at, filters, side // pool, f"Pooling {size_text(pool, pool)}", pooled))
    for at, units in enumerate((*net.hidden, net.classes), len(net.stages)):
        is_last = at == len(net.shapes) - 1
        title = "Scores, for the softmax" if is_last else "Dense, then ReLU"
        size = f"{counted(units, 'unit')}, {net.weight_counts[at]:,} weights"
        if not at:
            rows.append(Row("weights", at, min(units, MOST_DENSE_SHOWN), net.side, title, size))
            title = size = ""
        rows.append(Row("units", at, units, 1, title, size))
    return rows


def _caption_that_fits(title: str, size: str, letters: float) -> tuple[str, str]:
    """The longest versions of the title and the size that fit together on one line."""
    brief = title.partition(",")[0]
    briefest = brief.partition(" of ")[0]
    wordings = (title, size), (brief, size), (briefest, size), (briefest, size.partition(",")[0])
    return next((each for each in wordings if len(each[0]) + len(each[1]) + 1 <= letters), (briefest, ""))


@dataclass(frozen=True)
class Diagram:
    architecture: Architecture
    page: ImageLayout
    box: Box
    class_names: tuple[str, ...]  # of the scores, in their order

    @cached_property
    def _is_linked(self) -> bool:
        """Whether there is room for the captions beside the rows, which leaves the gaps free for lines."""
        return self.box.width >= 330 and self.box.height >= 46 * len(_rows(self.architecture))

    @cached_property
    def rows(self) -> list[tuple[Row, Tiles]]:
        """The rows with the largest tiles that fit. If even the smallest do not, lower rows are left out."""
        rows, largest = _rows(self.architecture), 64.0
        placed = self._placed(rows, largest)
        while placed[-1][1].box.bottom > self.box.bottom and largest > LEAST_TILE:
            largest -= 1
            placed = self._placed(rows, largest)
        return [(row, tiles) for row, tiles in placed if tiles.box.bottom <= self.box.bottom + 1]

    def _placed(self, rows: list[Row], largest: float) -> list[tuple[Row, Tiles]]:
        area = self.box.inset(left=CAPTIONS_BESIDE) if self._is_linked else self.box
        placed, top = [], area.top
        for row in rows:
            if row.title:
                top += LINE if not self._is_linked else 4 if row.kind == "input" else LINKS
            wanted = min(largest / 2, 14 if row.count > 20 else 28) if row.kind == "units" else largest
            lines = math.ceil(
                row.count / max(area.width // (wanted * (0.9 if row.kind == "units" else 0.4)), 1)
            )
            columns = math.ceil(row.count / lines)
            size = min(wanted, area.width / columns)
            left = area.left + (area.width - size * columns) / 2 if self._is_linked else area.left
            tiles = Tiles(left, top, size, row.count, columns, row.side)
            placed.append((row, tiles))
            top = tiles.box.bottom
        return placed

    @cached_property
    def captions(self) -> list[Mark]:
        marks: list[Mark] = []
        for row, tiles in self.rows:
            if row.title and self._is_linked:
                shape, _, weights = row.size.partition(", ")
                name, _, kernel = row.title.partition(",")[0].partition(" of ")
                lines = [(name, "ink"), (f"{kernel}, ReLU" if kernel else shape, "muted"), (weights, "muted")]
                marks += [
                    self.page.text(self.box.left, tiles.top - 9 + 13 * at, text, tint)
                    for at, (text, tint) in enumerate(lines)
                    if text
                ]
            elif row.kind == "maps" and self._is_linked and tiles.size >= 30:
                text = counted(row.count, "map") + f", {size_text(row.side, row.side)}"
                marks.append(self.page.text(self.box.left, tiles.box.bottom - 15, text))
            elif row.title:
                title, size = _caption_that_fits(row.title, row.size, self.box.width / LETTER_WIDTH)
                marks.append(self.page.text(self.box.left, tiles.top - LINE, title, "ink"))
                marks.append(self.page.text(self.box.right, tiles.top - LINE, size, align=1.0))
        return marks

    def _joining(self, pairs: list[tuple[Box, Box]], upper: Tiles, lower: Tiles) -> Array:
        """Lines across the gap between two rows, from the middle of one box to the middle of another."""
        starts = [(first.left + first.width / 2, upper.box.bottom - 1) for first, _ in pairs]
        ends = [(second.left + second.width / 2, lower.top - 1) for _, second in pairs]
        return segments(*(self.page.places(np.reshape(each, (-1, 2))) for each in (starts, ends)))

    @cached_property
    def _links(self) -> list[Mark]:
        """Pooling joins each map to one map. Any other layer reads all that the row above it holds."""
        marks: list[Mark] = []
        for (_, upper), (row, lower) in pairwise(self.rows if self._is_linked else ()):
            most = MOST_LINKED if row.kind == "pooled" else 10
            sources, targets = (
                [tiles.tile(at) for at in range(0, tiles.columns, math.ceil(tiles.columns / most))]
                for tiles in (upper, lower)
            )
            if row.title:
                pairs = list(
                    zip(sources, targets, strict=False) if row.kind == "pooled" else product(sources, targets)
                )
                opacity = 0.7 if len(pairs) <= MOST_LINKED else 0.16
                marks.append(Line(self._joining(pairs, upper, lower), "muted", 1, opacity=opacity))
        return marks

    def _strongest_links(self, layers: list[Layer], traces: list[Trace]) -> list[Mark]:
        """The largest terms of the highest score, coloured by their signs."""
        if not self._is_linked or self.rows[-1][0][:2] != ("units", len(layers) - 1) or len(layers) == 1:
            return []
        (_, upper), (_, lower), best = *self.rows[-2:], int(traces[-1].z[0].argmax())
        terms = (layers[-1].W[best] * traces[-1].x[0]).reshape(upper.count, -1).sum(axis=1)
        strongest, marks = np.argsort(-np.abs(terms))[:STRONGEST].tolist(), list[Mark]()
        for sign, tint in ((1, ABOVE_ZERO), (-1, BELOW_ZERO)):
            pairs = [(upper.tile(at), lower.tile(best)) for at in strongest if sign * terms[at] > 0]
            marks.append(Line(self._joining(pairs, upper, lower), tint, 1))
        return marks

    def chosen_at(self, x: float, y: float) -> ChosenUnit | None:
        """The unit that a click here enlarges. A filter stands for the middle of its map."""
        for row, tiles in self.rows:
            if row.kind != "input" and (found := tiles.at(x, y)) is not None:
                if row.layer >= len(self.architecture.stages):
                    return ChosenUnit("units", row.layer, found[0])
                if row.kind == "weights":
                    middle = self.architecture.stages[row.layer][2] // 2
                    return ChosenUnit("maps", row.layer, found[0], middle, middle)
                return ChosenUnit("pooled" if row.kind == "pooled" else "maps", row.layer, *found)
        return None

    def marks(self, layers: list[Layer], traces: list[Trace], picture: Array) -> list[Mark]:
        marks = [*self.captions, *self._links, *self._strongest_links(layers, traces)]
        for row, tiles in self.rows:
            W, trace = layers[row.layer].W, traces[row.layer]
            if row.kind == "input":
                rgba = grey_image(picture[None])
            elif row.kind == "weights":
                squares = filter_tiles(W) if W.ndim == 4 else W[: row.count].reshape(-1, row.side, row.side)
                rgba = opaque_signed_image(
                    squares, np.abs(squares).max() if row.layer == 0 else 3 * squares.std()
                )
            elif row.kind == "units" and row.layer == len(layers) - 1:
                rgba = opaque_signed_image(trace.z[0, :, None, None])
            else:
                values = trace.z[0] if row.kind == "maps" else trace.out[0]
                rgba = grey_image(
                    values.reshape(row.count, row.side, row.side) / max(trace.z.max(), 1e-30) * 1.2
                )
            marks.append(tiles.cells(self.page, rgba))
            if row[:2] == ("units", len(layers) - 1) and tiles.size >= 20 and tiles.columns == row.count:
                names = [name if len(name) <= 2 else f"{name[:2]}." for name in self.class_names]
                marks.append(self.page.texts(tiles.box.inset(0, 4, 0, 6).moved(-1, 0), [names], ON_SCORE))
        return marks

    def unit_at(
        self, x: float, y: float, layers: list[Layer], traces: list[Trace], picture: Array
    ) -> Unit | None:
        for row, tiles in self.rows:
            if (found := tiles.at(x, y)) is None:
                continue
            index, r, c = found
            own = tiles.tile(index).cells((row.side, row.side), r, c)
            where = f"row {r + 1}, column {c + 1}"
            if row.kind == "input":
                unit = Unit([f"The pixel in {where} is {sums.short(picture[r, c])}"], [], Field(r, c, 1))
            elif row.kind == "weights":
                unit = _weight(layers[row.layer].W, index, r, c, row.side, self.unit_name(row.layer, index))
            elif row.kind == "units":
                unit = self.dense_unit(row.layer, index, layers, traces)
            else:
                unit = self._map_unit(row, index, r, c, layers[row.layer], traces[row.layer])
                unit = unit._replace(lines=[f"Map {index + 1}, {where}:", *unit.lines])
            return unit._replace(boxes=[own, *unit.boxes])
        return None

    def field_box(self, field: Field) -> list[Box]:
        side = self.architecture.side
        inputs = [tiles for row, tiles in self.rows if row.kind == "input"]
        return [tiles.tile(0).cells((side, side), *field, field.side) for tiles in inputs]

    def _tiles(self, layer: int, *kinds: Kind) -> list[Tiles]:
        return [tiles for row, tiles in self.rows if row.layer == layer and row.kind in kinds][-1:]

    def _map_unit(self, row: Row, index: int, r: int, c: int, layer: Layer, trace: Trace) -> Unit:
        W, b, pool = layer
        field = receptive_field(self.architecture, row.layer, r, c, row.kind == "pooled")
        if row.kind == "pooled":
            window = np.maximum(trace.z[0, index, r * pool :, c * pool :][:pool, :pool], 0)
            maps = self._tiles(row.layer, "maps")
            boxes = [t.tile(index).cells((t.side, t.side), r * pool, c * pool, pool, pool) for t in maps]
            return Unit([sums.largest(window)], boxes, field)
        kernel = W.shape[-1]
        patch, corner = trace.x[0, :, r : r + kernel, c : c + kernel], (kernel - 1) // 2
        parts = (W[index] * patch).sum(axis=(1, 2))
        if len(parts) == 1 and kernel <= 5:
            lines = sums.products(W[index, 0], patch[0])
        else:
            terms = [sums.short(part) for part in parts]
            lines = [f"{kernel * kernel} products from each map that it reads add up to"]
            lines += [sums.added(terms[first : first + 8]) for first in range(0, len(terms), 8)]
        lines.append(sums.total(parts.sum(), b[index], "ReLU", max(trace.z[0, index, r, c], 0)))
        boxes = [tiles.tile(index) for tiles in self._tiles(row.layer, "weights")]
        for tiles in self._tiles(row.layer - 1, "maps", "pooled"):
            shape = (tiles.side, tiles.side)
            boxes += [
                tiles.tile(at).cells(shape, r - corner, c - corner, kernel, kernel)
                for at in range(tiles.count)
            ]
        return Unit(lines, boxes, field)

    def unit_name(self, layer: int, index: int) -> str:
        is_last = layer == len(self.architecture.shapes) - 1
        return f"The score of {self.class_names[index][:30]}" if is_last else f"Unit {index + 1}"

    def dense_unit(self, layer: int, index: int, layers: list[Layer], traces: list[Trace]) -> Unit:
        (W, b, _), trace = layers[layer], traces[layer]
        terms = W[index] * trace.x[0]
        top = np.argsort(-np.abs(terms))[:3]
        rest = f" {sums.added([sums.short(terms.sum() - terms[top].sum())])} from {len(terms) - 3:,} more"
        is_last = layer == len(layers) - 1
        lines = [
            f"{self.unit_name(layer, index)}, largest terms first:",
            sums.products(W[index, top], trace.x[0, top])[0] + (rest if len(terms) > 3 else ""),
            sums.total(terms.sum(), b[index], "" if is_last else "ReLU", trace.out[0, index]),
        ]
        boxes = [tiles.box for tiles in self._tiles(layer - 1, "maps", "pooled", "units")]
        stages, side = self.architecture.stages, self.architecture.side
        if not stages:
            return Unit(lines, boxes, Field(0, 0, side))
        near, far = (
            receptive_field(self.architecture, len(stages) - 1, at, at, True)
            for at in (0, stages[-1].pooled - 1)
        )
        return Unit(lines, boxes, near._replace(side=far.top + far.side - near.top))


def _weight(W: Array, index: int, r: int, c: int, side: int, name: str) -> Unit:
    if W.ndim == 2:
        weight = sums.short(W[index, r * side + c])
        return Unit([f"{name} weighs this pixel by {weight}"], [], Field(r, c, 1))
    kernel = W.shape[-1]
    channel = r // kernel * (side // kernel) + c // kernel
    if channel >= W.shape[1]:
        return Unit([f"Filter {index + 1}"], [])
    reads = f", for map {channel + 1} above" if W.shape[1] > 1 else ""
    return Unit(
        [f"Filter {index + 1}{reads}:", *("   ".join(map(sums.short, row)) for row in W[index, channel])], []
    )
