"""An autoencoder's picture: the plane of codes, and pictures beside their reconstructions."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.step import Step
from algorithms.vision.autoencoder import Coder
from playground.render.boxes import Box
from playground.render.colours import grey_image
from playground.render.marks import Cells, Dots, Line, Mark
from playground.render.view import View
from playground.wording import number_text
from playground.workbench.painter import Drawing, Painter
from playground.workbench.switches import Switch
from playground.workbenches.images.measures import subsample
from playground.workbenches.images.pictures.board import Board
from playground.workbenches.images.pictures.page import LINE, ImageLayout, Tiles
from playground.workbenches.images.scene import ImagesScene

MOST_DOTS = 600
MAP_SIDE = 12  # decoded pictures along each side of the plane
DECODED_MAP = Switch("decoded-map", "Decoded pictures across the plane of codes", False)


@dataclass(frozen=True)
class CoderBoard(Board):
    """The pad and its reconstruction are on the left, with the plane of codes beside them."""

    @cached_property
    def rebuilt_strip(self) -> Tiles:
        return replace(self.strip, top=self.strip.top - LINE - self.strip.size)

    @cached_property
    def _boxes(self) -> tuple[Box, Box, Box | None]:
        left, top, width, height = self.page.area
        if self.strip.count:
            height = self.rebuilt_strip.top - LINE - 4 - top
        side = max(min(0.3 * width, height / 2 - LINE - 2), 20)
        plane = max(min(width - side - 16, height - LINE), 20)
        left += max(width - side - plane - 60, 0) / 2
        pad = Box(left, top + LINE, side, side)
        gap = min(max(width - side - plane, 16), 60)
        return pad, pad.moved(0, side + LINE + 4), Box(pad.right + gap, pad.top, plane, plane)

    @property
    def rebuilt(self) -> Box:
        return self._boxes[1]

    def plus_at(self, x: float, y: float) -> int | None:
        return None

    def _class_marks(self) -> list[Mark]:
        return []


@dataclass(frozen=True, eq=False)
class CodePlane:
    """The first two numbers of the code, drawn in a box."""

    box: Box
    view: View

    @classmethod
    def around(cls, box: Box, codes: Array, is_variational: bool) -> "CodePlane":
        xy = first_two(codes)
        xy = xy[np.isfinite(xy).all(axis=1)]
        return cls(box, View.around(np.vstack([xy, [[-3, -3], [3, 3]]]) if is_variational else xy, 0.04))

    def pixels(self, xy: Array) -> Array:
        shares = (xy - [self.view.left, self.view.top]) / [self.view.width, -self.view.height]
        return np.asarray(np.clip(shares, 0, 1) * self.box[2:] + self.box[:2])

    def code_at(self, pixels: Any) -> Array:
        shares = np.clip((np.asarray(pixels) - self.box[:2]) / self.box[2:], 0, 1)
        return np.asarray(shares * [self.view.width, -self.view.height] + [self.view.left, self.view.top])


def first_two(codes: Array) -> Array:
    return np.pad(codes, ((0, 0), (0, 1)))[:, :2].astype(float)


def with_first_two(code: Array, xy: Array) -> Array:
    """A copy of the code for each row of xy, which replaces its first numbers."""
    codes = np.tile(code, (len(xy), 1))
    codes[:, :2] = xy[:, : len(code)]
    return codes


@dataclass(eq=False)
class AutoencoderPainter(Painter[ImagesScene]):
    @cached_property
    def board(self) -> CoderBoard:
        return CoderBoard(self.scene, ImageLayout(self.viewport))

    @cached_property
    def _rows(self) -> Array:
        return subsample(self.scene.rows(test=False), MOST_DOTS)

    @cached_property
    def _test_pixels(self) -> Array:
        return self.scene.pictures.pixels[subsample(self.scene.rows(test=True), MOST_DOTS)]

    def _fits(self, model: object) -> bool:
        """Whether the model belongs to this set. A step from before the last edit may belong to another."""
        return isinstance(model, Coder) and model.side == self.scene.pictures.side and len(self._rows) > 0

    def held_out_loss(self, step: Step[Any]) -> float | None:
        if self.learner.variational or not self._fits(step.model) or not len(self._test_pixels):
            return None
        return float(step.model.errors(self._test_pixels).mean())

    def draw(self, step: Step[Any], budget: float | None) -> Drawing:
        board, model, scene = self.board, step.model, self.scene
        marks, page = board.data_marks(), board.page
        if not self._fits(model) or not np.isfinite(model.vector).all():
            return Drawing(marks)
        plane, codes = self._plane(model)
        own = model.encode(scene.pad_pixels[None])[0]
        code = own if scene.chosen_code is None else with_first_two(own, np.array([scene.chosen_code]))[0]
        title = "Reconstruction" if scene.chosen_code is None else "Decoded point"
        marks += [
            Cells(_greys(model.decode(code[None])[0]), page.view(board.rebuilt)),
            page.outline([board.rebuilt], "accent", 2),
            page.text(board.rebuilt.left, board.rebuilt.top - LINE, title, "ink"),
            *self._plane_marks(model, plane, codes, code),
        ]
        if (strip := board.rebuilt_strip).count:
            marks.append(
                strip.cells(page, _greys(model.reconstruct(scene.pictures.pixels[board.shown_rows])))
            )
            marks.append(page.text(strip.left, strip.top - LINE, "Reconstructions of the pictures below"))
        return Drawing(marks, offered=(DECODED_MAP.key,), detail=plane)

    def pointed(self, step: Step[Any] | None, place: Array) -> list[Mark]:
        board, page = self.board, self.board.page
        if step is None or not self._fits(model := step.model):
            return []
        x, y = page.at(place)
        tile = board.strip.at(x, y) or board.rebuilt_strip.at(x, y)
        if tile is None and not (board.rebuilt.holds(x, y) and self.scene.chosen_code is None):
            return []
        pixels = (
            self.scene.pad_pixels if tile is None else self.scene.pictures.pixels[board.shown_rows[tile[0]]]
        )
        error, size = float(model.errors(pixels[None])[0]), pixels.size
        lines = [
            f"Its code is {_code_text(model.encode(pixels[None])[0])}",
            f"Squared error: {number_text(error * size, 3)} ÷ {size} pixels = {number_text(error, 3)}",
        ]
        return page.remark(x, y, lines)

    def _plane(self, model: Coder) -> tuple[CodePlane, Array]:
        assert self.board.diagram is not None
        codes = model.encode(self.scene.pictures.pixels[self._rows])
        return CodePlane.around(self.board.diagram, codes, self.learner.variational), codes

    def _plane_marks(self, model: Coder, plane: CodePlane, codes: Array, code: Array) -> list[Mark]:
        page, box, labels = self.board.page, plane.box, self.scene.pictures.labels[self._rows]
        title = f"Code {_code_text(code)}" + (": drag the ring" if box.width > 260 else "")
        marks: list[Mark] = [
            page.outline([box], "muted", 1),
            page.text(box.left, box.top - LINE, title, "ink"),
        ]
        if DECODED_MAP.key in self.switches:
            tiles = Tiles(box.left, box.top, box.width / MAP_SIDE, MAP_SIDE**2, MAP_SIDE, model.side)
            middles = np.array([tiles.tile(at)[:2] for at in range(tiles.count)]) + tiles.size / 2
            marks.append(
                tiles.cells(page, _greys(model.decode(with_first_two(code, plane.code_at(middles)))))
            )
        else:
            xy = page.places(plane.pixels(first_two(codes)))
            for label in np.unique(labels).tolist():
                marks.append(
                    Dots(
                        xy[labels == label],
                        label,
                        6,
                        self.scene.markers[label],
                        name=self.scene.class_names[label],
                    )
                )
        if self.learner.variational:
            turn = np.linspace(0, 2 * math.pi, 61)
            circle = page.places(plane.pixels(2 * np.column_stack([np.cos(turn), np.sin(turn)])))
            marks.append(Line(circle, "muted", 1.5, dashed=True, name="2σ of N(0, 1)", front=True))
        here = page.places(plane.pixels(first_two(code[None])))
        return [*marks, Dots(here, "accent", 24, "ring"), Dots(here, "accent", 11)]


def _greys(pixels: Array) -> Array:
    return grey_image(np.clip(np.nan_to_num(pixels / 255), 0, 1))


def _code_text(code: Array) -> str:
    numbers = [number_text(round(float(value), 2), 3) for value in code[:3]]
    return f"({', '.join(numbers)}{', …' if len(code) > 3 else ''})"
