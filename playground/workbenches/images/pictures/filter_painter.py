"""A hand-set filter's picture: the input, each stage of the output, and one sum worked out."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from algorithms.vision.filter import Filter
from playground.render.boxes import Box
from playground.render.colours import grey_image, opaque_signed_image
from playground.render.marks import Cells, Chart, Dots, Line, Mark, curve
from playground.workbench.painter import Drawing, Painter
from playground.workbenches.images.pictures import sums
from playground.workbenches.images.pictures.page import LINE, PADDING_GREY, ImageLayout
from playground.workbenches.images.pictures.sums import size_text
from playground.workbenches.images.scene import ImagesScene

ACTIVATION_NAMES = {"identity": "", "relu": "ReLU", "tanh": "tanh", "sigmoid": "sigmoid", "step": "step"}
GAP, CAPTION_WIDTH, LARGEST_CELL = 14.0, 172.0, 52.0


class Panel(NamedTuple):
    title: str
    size: str  # the line below the title, such as the calculation of the size
    values: Array
    box: Box = Box(0, 0, 0, 0)

    def block(self, *cells: int) -> Box:
        return self.box.cells(self.values.shape, *cells)


class FilterBoard:
    """The layout of a filter's canvas.

    `panels` are the padded picture and the sums, followed by the activations and the pooled outputs if those
    are in use.
    """

    def __init__(self, model: Filter, page: ImageLayout) -> None:
        self.model, self.page, W, area = model, page, model.W, page.area
        self.sums, self.activations, self.pooled = (maps[0] for maps in model.stages(model.picture[None]))
        self.padded, self.window = model.padded(model.picture[None])[0], model.window(self.sums[None])
        self.is_compact = area.width < 380 or area.height < 330
        self.activation = ACTIVATION_NAMES[model.activation]
        cell = min(
            max(0.2 * area.height / len(W), 17),
            0.3 * area.height / len(W),
            0.23 * area.width / W.shape[1],
            44,
        )
        width, height = cell * W.shape[1], cell * len(W)
        spacing = max(width + 24, min(90, area.width / 3))
        *self.panels, worked = self._arranged(
            self._panels(), 2 * spacing + width, height if self.is_compact else height + LINE
        )
        self.patch, self.weights, self.products = (
            Box(worked.box.left + at * spacing, worked.box.top, width, height) for at in range(3)
        )

    def _panels(self) -> list[Panel]:
        model, columns = self.model, self.sums.shape[1]
        rule = f"⌊({model.picture.shape[1]} + 2×{model.padding} − {model.W.shape[1]}) / {model.stride}⌋ + 1"
        padding = f"{size_text(*self.padded.shape)} with its padding" if model.padding else "Click to paint"
        panels = [
            Panel(f"Picture, {size_text(*model.picture.shape)}", padding, self.padded),
            Panel(f"Sums, {size_text(*self.sums.shape)}", f"{rule} = {columns}", self.sums),
        ]
        if self.activation:
            panels.append(Panel(f"After {self.activation}", "The same size", self.activations))
        if model.pool > 1:
            rule = f"⌊{columns} / {self.window[1]}⌋ = {self.pooled.shape[1]}"
            panels.append(Panel(f"Pooled, {size_text(*self.pooled.shape)}", rule, self.pooled))
        return panels

    def _arranged(self, panels: list[Panel], *worked: float) -> list[Panel]:
        """Place the panels in centred rows, with the largest cell size that fits.

        One more panel is added at the end, for the worked sum.
        """
        area, cell = self.page.area, LARGEST_CELL
        caption, least = (LINE, 88) if self.is_compact else (2 * LINE, CAPTION_WIDTH)
        while True:
            sizes = [(cell * panel.values.shape[1], cell * len(panel.values), caption) for panel in panels]
            lines: list[list[Box]] = [[]]
            x = top = height = 0.0
            for across, down, above in (*sizes, (worked[0], worked[1], LINE)):
                if lines[-1] and (x + max(across, least) > area.width or len(self.padded) == 1):
                    lines.append([])
                    x, top = 0.0, height + 8
                lines[-1].append(Box(x, top + (caption if lines[-1] else above), across, down))
                x, height = x + max(across, least) + GAP, max(height, lines[-1][-1].bottom)
            widths = [line[-1].left + max(line[-1].width, least) for line in lines]
            if (height <= area.height and max(widths) <= area.width) or cell < 1:
                break
            cell *= 0.97
        top = area.top + max(area.height - height, 0) / 2
        boxes = [
            box._replace(left=box.left + area.left + max(area.width - width, 0) / 2, top=box.top + top)
            for line, width in zip(lines, widths, strict=True)
            for box in line
        ]
        every = [*panels, Panel("", "", self.model.W)]
        return [panel._replace(box=box) for panel, box in zip(every, boxes, strict=True)]

    def pixel_at(self, x: float, y: float) -> tuple[int, int] | None:
        """The row and column in the picture at this pixel of the canvas. The padding is not counted."""
        margins = (np.subtract(self.padded.shape, self.model.picture.shape) // 2).tolist()
        return (
            self.panels[0].block(*margins, *self.model.picture.shape).cell_at(x, y, self.model.picture.shape)
        )

    def output_at(self, x: float, y: float) -> int | None:
        """The number of the step that computes the output at this pixel."""
        for panel in self.panels[1:]:
            if (cell := panel.box.cell_at(x, y, panel.values.shape)) is not None:
                earlier = self.sums.size if self.model.pool > 1 and panel is self.panels[-1] else 0
                return int(earlier + cell[0] * panel.values.shape[1] + cell[1] + 1)
        return None

    def _source(self, number: int) -> tuple[int, int]:
        """The row and column of the sum behind a step's output. After pooling, it is the window's largest."""
        if number <= self.sums.size:
            return divmod(max(number, 1) - 1, int(self.sums.shape[1]))
        top, left = np.multiply(
            divmod(number - self.sums.size - 1, self.pooled.shape[1]), self.window
        ).tolist()
        down, across = divmod(int(self._window(top, left).argmax()), self.window[1])
        return top + down, left + across

    def in_view(self, step: Step[Filter]) -> int:
        """The number of the step to show. After the last step it is that of the largest sum."""
        return max(step.model.done, 1) if step.outcome is None else int(self.sums.argmax()) + 1

    def profile(self, number: int) -> Chart:
        """A row of sums, each under the middle of its patch."""
        (row, _), (height, width), stride = self._source(number), self.model.W.shape, self.model.stride
        pixels = self.padded[row * stride + (height - 1) // 2]
        columns = np.arange(len(pixels)) + 1.0 - self.model.padding
        middles = columns[0] + stride * np.arange(self.sums.shape[1]) + (width - 1) / 2
        marks = (
            Line(curve(columns, pixels), "muted", name="picture"),
            Line(curve(middles, self.sums[row]), "accent", name="sums"),
            Dots(curve(middles, self.sums[row]), "accent", 6),
        )
        return Chart(f"Along row {row + 1}", marks, "column")

    def _window(self, top: int, left: int) -> Array:
        return np.asarray(self.activations[top:, left:][: self.window[0], : self.window[1]])

    def _under(self, row: int, column: int) -> Array:
        W, stride = self.model.W, self.model.stride
        return np.asarray(self.padded[row * stride :, column * stride :][: len(W), : W.shape[1]])

    def boxes(self, number: int) -> list[Box]:
        """The boxes of a step's output, and of all values that it is computed from."""
        (row, column), (rows, columns), stride, own = self._source(number), (1, 1), self.model.stride, []
        if number > self.sums.size:
            rows, columns = self.window
            own = [self.panels[-1].block(row // rows, column // columns)]
            row, column = row - row % rows, column - column % columns
        reach = (np.subtract((rows, columns), 1) * stride + self.model.W.shape).tolist()
        maps = self.panels[1 : 3 if self.activation else 2]
        return [
            self.panels[0].block(row * stride, column * stride, *reach),
            *(p.block(row, column, rows, columns) for p in maps),
            *own,
        ]

    def result(self, number: int) -> str:
        row, column = self._source(number)
        if number > self.sums.size:
            return sums.largest(self._window(row - row % self.window[0], column - column % self.window[1]))
        weighted = float((self.model.W * self._under(row, column)).sum())
        return sums.total(weighted, self.model.offset, self.activation, self.activations[row, column])

    def written_out(self, number: int) -> list[str]:
        terms = sums.products(self.model.W, self._under(*self._source(number)))
        return [*terms, self.result(number)] if number <= self.sums.size else [self.result(number)]

    def marks(self, done: int, number: int) -> list[Mark]:
        panels = self._panel_marks(self.panels, done)
        return [*panels, self.page.outline(self.boxes(number)), *self._worked(number)]

    def given_marks(self) -> list[Mark]:
        """Only the picture and the weights.

        An empty output would give away its size, which lessons ask for.
        """
        page, W, box = self.page, self.model.W, self.weights
        return [
            *self._panel_marks(self.panels[:1], 0),
            Cells(opaque_signed_image(W), page.view(box), W.round(6) + 0.0, digits=3, ruled=True),
            page.text(box.left + box.width / 2, box.top - LINE, "Weights", "ink", 0.5),
        ]

    def _panel_marks(self, panels: list[Panel], done: int) -> list[Mark]:
        page, marks = self.page, list[Mark]()
        for at, (title, size, values, box) in enumerate(panels):
            if at:
                is_pooled = self.model.pool > 1 and at == len(self.panels) - 1
                count = done - self.sums.size if is_pooled else done
                known = (np.arange(values.size) < count).reshape(values.shape)
                rgba = (
                    opaque_signed_image(values, np.abs(values if at == 1 else self.activations).max())
                    * known[..., None]
                )
            else:
                known = self.model.padded(np.ones((1, *self.model.picture.shape)))[0] > 0
                rgba, known = (
                    np.where(known[..., None], grey_image(values), np.array(PADDING_GREY, np.uint8)),
                    known | True,
                )
            numbers = np.where(known, values.round(2) + 0.0, np.nan)
            marks.append(Cells(rgba, page.view(box), numbers, digits=3, ruled=True))
            marks.append(page.text(box.left, box.top - LINE * (1 if self.is_compact else 2), title, "ink"))
            if not self.is_compact:
                marks.append(page.text(box.left, box.top - LINE, size))
        return marks

    def _worked(self, number: int) -> list[Mark]:
        page, W, patch = self.page, self.model.W, self._under(*self._source(number))
        parts = (
            ("Patch", "×", self.patch, grey_image(patch), patch),
            ("Weights" if self.is_compact else "Weights: drag", "=", self.weights, opaque_signed_image(W), W),
            ("Products", "", self.products, opaque_signed_image(W * patch, np.abs(W).max()), W * patch),
        )
        marks: list[Mark] = []
        gap = self.weights.left - self.patch.right
        for title, sign, box, rgba, values in parts:
            marks.append(Cells(rgba, page.view(box), values.round(6) + 0.0, digits=3, ruled=True))
            marks.append(page.text(box.left + box.width / 2, box.top - LINE, title, "ink", 0.5))
            if sign:
                marks.append(
                    page.text(box.right + gap / 2, box.top + (box.height - LINE) / 2, sign, "ink", 0.5)
                )
        result = self.result(number).replace("= ", "the products add up to ", 1)
        middle = self.weights.left + self.weights.width / 2
        if not self.is_compact:
            marks.append(page.text(middle, self.weights.bottom + 2, f"T{result[1:]}", "ink", 0.5))
        return marks


@dataclass(eq=False)
class FilterPainter(Painter[ImagesScene]):
    _board: FilterBoard | None = None

    def _board_of(self, model: Filter) -> FilterBoard:
        if self._board is None or self._board.model.W is not model.W:  # the steps of a run share it
            self._board = FilterBoard(model, ImageLayout(self.viewport))
        return self._board

    def draw(self, step: Step[Any], budget: float | None) -> Drawing:
        board = self._board_of(step.model)
        return Drawing(board.marks(step.model.done, board.in_view(step)), offered=(), detail=board)

    def stand_in(self, step: Step[Any]) -> Chart:
        board = self._board_of(step.model)
        return board.profile(board.in_view(step))

    def pointed(self, step: Step[Any] | None, place: Array) -> list[Mark]:
        if step is None:
            return []
        board = self._board_of(step.model)
        x, y = board.page.at(place)
        if (number := board.output_at(x, y)) is None:
            return []
        return [
            board.page.outline(board.boxes(number), 2, 3),
            *board.page.remark(x, y, board.written_out(number)),
        ]
