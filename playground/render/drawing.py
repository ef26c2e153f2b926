"""Drawing each kind of mark on a surface, and the order in which marks cover each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from algorithms.core.arrays import Array
from playground.render.boxes import Box
from playground.render.cells import draw_cell_texts, draw_cells
from playground.render.marks import BREAK, Area, Arrows, Cells, Dots, Label, Line, Mark, Shade, curve
from playground.render.surface import Stroke, Surface, TextStyle
from playground.render.symbols import symbol_of
from playground.render.theme import Colour, Theme
from playground.render.view import View

# From the back to the front. Within each depth, later layers cover earlier ones.
SHADES, AREAS, LINES, DATA, FRONT_LINES, OVERLAYS = 0, 100, 200, 300, 400, 500
FAR = 2e4  # pixels; a dot or an arrow that lies further out is not drawn
DIMMED = Colour(8, 10, 16, 140 / 255)  # outside a spotlight
Overlay = Dots | Label | Arrows | Cells


class Layer(NamedTuple):
    marks: Sequence[Mark]
    is_data: bool = False  # its dots lie under those of the other layers

    def overlay_depth(self) -> int:
        return DATA if self.is_data else OVERLAYS

    def depth(self, mark: Shade | Cells | Area | Line) -> float:
        if isinstance(mark, Line | Shade) and mark.front:  # a spotlight does not dim the pen
            has_spotlight = any(isinstance(each, Dots) and each.shape == "spotlight" for each in self.marks)
            return OVERLAYS + 0.5 if has_spotlight else FRONT_LINES
        if isinstance(mark, Shade) and mark.covers:
            return LINES - 0.5
        return LINES if isinstance(mark, Line) else AREAS if isinstance(mark, Area) else SHADES


def has_overlay(mark: Mark) -> TypeGuard[Overlay]:
    """Whether it has parts that keep their size in pixels: dots, arrowheads or text."""
    if isinstance(mark, Cells):
        return mark.texts is not None or mark.numbers is not None
    return isinstance(mark, Label | Arrows) or (isinstance(mark, Dots) and len(mark.xy) > 0)


def stroke_of(line: Line, theme: Theme) -> Stroke:
    stroke = Stroke(theme.colour(line.tint, line.opacity), line.width * theme.scale)
    if line.dashes:
        return stroke._replace(dashes=line.dashes, cap="flat")
    return stroke._replace(dashes=(4, 4)) if line.dashed else stroke


@dataclass(frozen=True)
class MarkDrawer:
    surface: Surface
    view: View
    box: Box  # where the view is on the surface
    theme: Theme

    def pixels(self, xy: Any) -> Array:
        view, box = self.view, self.box
        with np.errstate(all="ignore"):
            offsets = np.asarray(xy, float) - (view.left, view.top)
            return np.asarray(offsets * (box.width / view.width, -box.height / view.height) + box[:2])

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        """One place, for which NumPy would be several times slower."""
        view, box = self.view, self.box
        across, down = float(box.width / view.width), float(box.height / view.height)
        return float(x - view.left) * across + box.left, float(view.top - y) * down + box.top

    def box_of(self, view: View) -> Box:
        (left, top), (right, bottom) = self.pixel(view.left, view.top), self.pixel(view.right, view.bottom)
        return Box(left, top, right - left, bottom - top)

    def draw_layers(self, layers: Sequence[Layer]) -> None:
        parts: list[tuple[float, Callable[[], None]]] = []
        for order, layer in enumerate(layers):
            for kind in (Shade, Cells, Area, Line):
                marks = [mark for mark in layer.marks if isinstance(mark, kind)]
                parts += [(layer.depth(mark) + order, partial(self.draw_shape, mark)) for mark in marks]
            depth = layer.overlay_depth() + order
            parts += [(depth, partial(self.draw_overlay, mark)) for mark in layer.marks if has_overlay(mark)]
        for _, draw in sorted(parts, key=lambda part: part[0]):
            draw()

    def draw_shape(self, mark: Shade | Cells | Area | Line) -> None:
        """Draw what grows and shrinks with the view."""
        surface, theme = self.surface, self.theme
        if isinstance(mark, Shade):
            if mark.covers:
                surface.rectangle(self.box_of(mark.view), [theme.colour("plot")])
            surface.image(self.box_of(mark.view), mark.rgba[::-1], smooth=True)
        elif isinstance(mark, Cells):
            draw_cells(surface, mark, self.box_of(mark.view), theme)
        elif len(mark.xy) > 1 and isinstance(mark, Area):
            surface.polygons(self.pixels(mark.xy), theme.colour(mark.tint, mark.opacity))
        elif len(mark.xy) > 1 and isinstance(mark, Line):
            surface.lines(self.pixels(mark.xy), stroke_of(mark, theme))

    def draw_overlay(self, mark: Overlay) -> None:
        if isinstance(mark, Dots) and mark.shape == "spotlight":
            self._draw_spotlight(mark)
        elif isinstance(mark, Dots):
            pixels = self.pixels(mark.xy)
            symbol = symbol_of(self.theme, mark.tint, mark.size, mark.shape, mark.hollow)
            self.surface.symbols(pixels[(np.abs(pixels) < FAR).all(axis=1)], symbol)
        elif isinstance(mark, Arrows):
            self._draw_arrows(mark)
        elif isinstance(mark, Cells):
            draw_cell_texts(self.surface, mark, self.box_of(mark.view), self.box, self.theme)
        else:
            self._draw_label(mark)

    def _draw_spotlight(self, dots: Dots) -> None:
        box, angles = self.box, np.linspace(0, 2 * np.pi, 181)
        circle = curve(np.cos(angles), np.sin(angles)) * dots.size * self.theme.scale / 2
        frame = curve([box.left, box.right, box.right, box.left], [box.top, box.top, box.bottom, box.bottom])
        self.surface.polygons(np.vstack([frame, BREAK, circle + self.pixels(dots.xy[0])]), DIMMED)

    def _draw_arrows(self, arrows: Arrows) -> None:
        # As complex numbers, a barb is the shaft multiplied by a rotation.
        pairs = np.array([self.pixels(xy.reshape(-1, 2)) for xy in (arrows.starts, arrows.ends)])
        drawn = (np.abs(pairs) < FAR).all(axis=(0, 2)) & (pairs[0] != pairs[1]).any(axis=1)
        (starts, tips), scale = pairs[:, drawn] @ [1, 1j], self.theme.scale
        length = np.abs(starts - tips)
        barb = (starts - tips) / length * np.minimum(0.5 * length, (5 + 2 * arrows.width) * scale)
        ends = np.concatenate([starts, tips + barb * np.exp(0.55j), tips + barb * np.exp(-0.55j)])
        stroke = Stroke(self.theme.colour(arrows.tint, arrows.opacity), arrows.width * scale, cap="round")
        self.surface.segments(np.column_stack([np.tile(tips, 3), ends]).view(float), stroke)

    def _draw_label(self, label: Label) -> None:
        surface, theme, frame = self.surface, self.theme, self.box
        x, y = self.pixel(label.x, label.y)
        if not abs(x) + abs(y) < 1e5:
            return
        font = theme.font(11 if label.small else 12.5 if label.plate else 13)
        across, up = (theme.px(7), theme.px(3)) if label.plate and not label.small else (3, 1)
        width, height = surface.text_size(label.text, font, max(frame.width - 40, 60))
        width, height = width + 2 * across, height + 2 * up
        plate = Box(x - width * label.anchor[0], y - height * label.anchor[1], width, height)
        is_centred = label.anchor[0] == 0.5
        style = TextStyle(font, theme.colour(label.tint), "centre" if is_centred else "left", "top", True)
        with surface.rotated(x, y, label.angle):
            if label.plate:
                plate = plate.moved_into(frame) if frame.contains(Box(x, y, 0, 0)) else plate
                surface.rectangle(plate, [theme.colour("panel", 0.98)], Stroke(theme.colour("faint")), 5)
            # The box is a little wider than the text, so that rounding cannot wrap its last word.
            surface.text(plate.inset(across - is_centred, up, across - 1, 0), label.text, style)
