"""One unit of a network, enlarged in place of the diagram: its inputs, its weights and its sum, as grids."""

import math
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.vision.inspection import Field, receptive_field
from algorithms.vision.network import Layer, Trace
from playground.render.boxes import Box
from playground.render.colours import grey_image, opaque_signed_image
from playground.render.marks import Arrows, Cells, Label, Line, Mark, segments
from playground.workbenches.images.pictures import sums
from playground.workbenches.images.pictures.diagram import Diagram
from playground.workbenches.images.pictures.page import LINE, PADDING_GREY, Tiles
from playground.workbenches.images.scene import ChosenUnit

SIGN = 26.0  # the room between two grids


@dataclass(frozen=True, eq=False)
class Enlargement:
    diagram: Diagram
    unit: ChosenUnit
    layer: Layer
    trace: Trace

    @classmethod
    def of(
        cls, diagram: Diagram, unit: ChosenUnit | None, layers: list[Layer], traces: list[Trace]
    ) -> "Enlargement | None":
        """None if this network has no such unit."""
        if (
            unit is None
            or unit.layer >= len(layers)
            or (unit.kind == "units") == bool(layers[unit.layer].pool)
        ):
            return None
        trace = traces[unit.layer]
        shape = (*(trace.out if unit.kind == "pooled" else trace.z).shape[1:], 1, 1)
        if unit.number >= shape[0] or max(unit.row, unit.column) >= shape[1]:
            return None
        return cls(diagram, unit, layers[unit.layer], trace)

    @property
    def field(self) -> Field | None:
        """The part of the picture that can affect the unit."""
        kind, layer, _, row, column, _ = self.unit
        if kind == "units":
            return None
        return receptive_field(self.diagram.architecture, layer, row, column, kind == "pooled")

    @cached_property
    def _patches(self) -> Array:
        """(channels, k, k): what a filter covers in each map that it reads."""
        kernel = self.layer.W.shape[-1]
        return np.asarray(self.trace.x[0, :, self.unit.row :, self.unit.column :][:, :kernel, :kernel])

    @cached_property
    def _parts(self) -> Array:
        """What each map that the filter reads adds to the sum."""
        return np.asarray((self.layer.W[self.unit.number] * self._patches).sum(axis=(1, 2)))

    @cached_property
    def _channel(self) -> int:
        chosen = self.unit.channel
        return int(np.abs(self._parts).argmax()) if chosen is None or chosen >= len(self._parts) else chosen

    @cached_property
    def _channels(self) -> Tiles | None:
        """The maps that the filter reads, if there are several."""
        box = self.diagram.box
        if self.unit.kind != "maps" or (count := self.layer.W.shape[1]) == 1 or box.height < 300:
            return None
        size = min(box.width / count, 0.1 * box.height)
        return Tiles(box.left, box.top + 2 * LINE + 4, size, count, count, self.trace.x.shape[-1])

    @cached_property
    def _boxes(self) -> tuple[Box, Box, list[Box]]:
        """The map that is read, the map that is written, and the three grids below them."""
        box = self.diagram.box
        top = box.top + LINE + 4 if self._channels is None else self._channels.box.bottom + LINE
        room = max(box.bottom - top - 5 * LINE - 10, 20)
        side = min((box.width - 2 * SIGN) / 3, room if self.unit.kind == "units" else room / 2)
        large = 0 if self.unit.kind == "units" else min(room - side, (box.width - 2 * SIGN) / 2)
        source = Box(box.left, top + LINE, large, large)
        gap = (box.width - 3 * side) / 2
        grids = [Box(box.left + at * (side + gap), source.bottom + LINE + 8, side, side) for at in range(3)]
        return source, source._replace(left=box.right - large), grids

    def chosen_at(self, x: float, y: float) -> ChosenUnit | None:
        """The unit to show after a click here, or None to go back to the diagram."""
        if self.unit.kind == "units":
            return None
        if self._channels is not None and (found := self._channels.at(x, y)) is not None:
            return self.unit._replace(channel=found[0])
        shape = (self.trace.out if self.unit.kind == "pooled" else self.trace.z).shape[2:]
        cell = self._boxes[0].cell_at(x, y, shape) or self._boxes[1].cell_at(x, y, shape)
        return None if cell is None else self.unit._replace(row=cell[0], column=cell[1])

    def marks(self) -> list[Mark]:
        page, box, (kind, layer, number, row, column, _) = self.diagram.page, self.diagram.box, self.unit
        if kind == "units":
            title, (marks, lines) = self.diagram.unit_name(layer, number), self._dense()
        else:
            title = f"Map {number + 1}, row {row + 1}, column {column + 1}"
            marks, lines = self._pooling() if kind == "pooled" else self._convolution()
        below = self._boxes[2][0].bottom + 4
        return [
            page.text(box.left, box.top, f"Layer {layer + 1}: {title}", "ink"),
            page.text(box.right, box.top, "‹ Back to the network", "accent", 1.0),
            *marks,
            *(page.text(box.left, below + at * LINE, line, "ink") for at, line in enumerate(lines)),
        ]

    def _convolution(self) -> tuple[list[Mark], list[str]]:
        (_, layer, number, row, column, _), channel, parts = self.unit, self._channel, self._parts
        weights, patch, maps = self.layer.W[number, channel], self._patches[channel], self.trace.x[0]
        white, kernel = max(maps.max(), 1e-30), len(weights)
        rgba = grey_image(maps / white)
        if edge := (kernel - 1) // 2:
            rgba[:, :edge] = rgba[:, -edge:] = rgba[:, :, :edge] = rgba[:, :, -edge:] = PADDING_GREY
        output = np.maximum(self.trace.z[0, number], 0)
        name = f"Input map {channel + 1}" if layer else "The picture"
        marks = self._maps(name, rgba[channel], (row, column, kernel, kernel), output)
        marks += self._product(("Patch", "Filter"), patch, weights, white)
        if (tiles := self._channels) is not None:
            page, under = self.diagram.page, Box(tiles.left, tiles.box.bottom - 2, tiles.box.width, LINE)
            marks += [
                page.text(tiles.left, tiles.top - LINE, "What each input map adds to the sum. Click one."),
                tiles.cells(page, rgba),
                page.outline(tiles.tile(channel)),
                Cells(
                    np.zeros((1, tiles.count, 4), np.uint8),
                    page.view(under.grown(0, 4)),
                    parts[None].round(2),
                    digits=3,
                ),
            ]
        others = [("the other maps", parts.sum() - parts[channel])] if len(parts) > 1 else []
        return marks, self._sum(parts[channel], others, self.trace.z[0, number, row, column], True)

    def _pooling(self) -> tuple[list[Mark], list[str]]:
        (_, _, number, row, column, _), pool, grids = self.unit, self.layer.pool, self._boxes[2]
        source = np.maximum(self.trace.z[0, number], 0)
        block, white = (row * pool, column * pool, pool, pool), max(source.max(), 1e-30)
        window = source[block[0] :, block[1] :][:pool, :pool]
        largest = window.max(keepdims=True)
        marks = [
            *self._maps("Before pooling", grey_image(source / white), block, self.trace.out[0, number]),
            *self._grid("Window", grids[0], window, grey_image(window / white)),
            *self._grid("Its largest", grids[2], largest, grey_image(largest / white)),
            self._arrow(grids[0], grids[2]),
        ]
        return marks, ["Pooling has no weights:", sums.largest(window)]

    def _dense(self) -> tuple[list[Mark], list[str]]:
        number, inputs = self.unit.number, self.trace.x[0]
        across = max(n for n in range(1, math.isqrt(len(inputs)) + 1) if len(inputs) % n == 0)
        weights, is_last = self.layer.W[number], self.unit.layer == len(self.diagram.architecture.shapes) - 1
        shaped = inputs.reshape(-1, across), weights.reshape(-1, across)
        marks = self._product(("Inputs", "Weights"), *shaped, max(inputs.max(), 1e-30))
        lines = self._sum(weights @ inputs, [], self.trace.z[0, number], not is_last)
        top = np.argsort(-np.abs(weights * inputs))[:3]
        return marks, [*lines, f"The largest products: {sums.products(weights[top], inputs[top])[0]}"]

    def _sum(
        self, products: float, others: list[tuple[str, float]], total: float, has_relu: bool
    ) -> list[str]:
        terms = [("the products", products), *others, ("the offset", self.layer.b[self.unit.number])]
        numbers = f"{sums.short(products)} {sums.added([sums.short(value) for _, value in terms[1:]])}"
        lines = ["Sum = " + " + ".join(name for name, _ in terms), f"Sum = {numbers} = {sums.short(total)}"]
        return (
            [*lines, f"Output = ReLU({sums.short(total)}) = {sums.short(max(total, 0))}"]
            if has_relu
            else lines
        )

    def _maps(self, name: str, rgba: Array, block: tuple[int, ...], output: Array) -> list[Mark]:
        """The two maps. Lines join the block that is read, and the unit that is written, to their grids."""
        page, (source, target, grids) = self.diagram.page, self._boxes
        read, written = source.cells(rgba.shape, *block), target.cells(output.shape, *self.unit[3:5])
        starts = [
            (read.left + read.width / 2, read.bottom),
            (written.left + written.width / 2, written.bottom),
        ]
        ends = [(grids[0].right - 4, grids[0].top), (grids[2].right - 4, grids[2].top)]
        return [
            Cells(rgba, page.view(source)),
            Cells(grey_image(output / max(output.max(), 1e-30)), page.view(target)),
            page.text(source.left, source.top - LINE, name),
            page.text(target.right, target.top - LINE, "Output: click or drag", align=1.0),
            self._arrow(source, target),
            page.outline([read, written, grids[0], grids[2]]),
            Line(segments(page.places(starts), page.places(ends)), "accent", 1.5, front=True),
        ]

    def _product(self, names: tuple[str, str], inputs: Array, weights: Array, white: float) -> list[Mark]:
        grids, products = self._boxes[2], inputs * weights
        marks = [
            *self._grid(names[0], grids[0], inputs, grey_image(inputs / white)),
            *self._grid(names[1], grids[1], weights, opaque_signed_image(weights)),
            *self._grid("Products", grids[2], products, opaque_signed_image(products)),
        ]
        for sign, before, after in zip("×=", grids, grids[1:], strict=False):
            x, y = self.diagram.page.place((before.right + after.left) / 2, before.top + before.height / 2)
            marks.append(Label(x, y, sign))
        return marks

    def _grid(self, name: str, box: Box, values: Array, rgba: Array) -> list[Mark]:
        page = self.diagram.page
        return [
            Cells(rgba, page.view(box), values.round(2), digits=3, ruled=True),
            page.text(box.left, box.top - LINE, name),
        ]

    def _arrow(self, start: Box, end: Box) -> Arrows:
        y = start.top + start.height / 2
        ends = self.diagram.page.places([(start.right + 8, y), (end.left - 8, y)])
        return Arrows(ends[:1], ends[1:], "muted")
