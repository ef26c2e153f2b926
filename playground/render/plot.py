"""A plot: axes around a box, in which layers of marks are drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from playground.render.axes import MARGINS, bottom_axis_height, draw_axes, left_axis_width
from playground.render.boxes import Box
from playground.render.drawing import Layer, MarkDrawer
from playground.render.marks import Axes
from playground.render.surface import Stroke, Surface, TextMeasurer
from playground.render.theme import Theme
from playground.render.view import View
from playground.render.viewport import Viewport


class Framing(NamedTuple):
    """What a plot is asked to show."""

    axes: Axes
    view: View
    equal_scales: bool = False


class Plot(NamedTuple):
    axes: Axes
    area: Box  # with the axes
    box: Box  # where the marks are drawn
    viewport: Viewport
    theme: Theme

    @classmethod
    def within(cls, area: Box, framing: Framing, theme: Theme, measurer: TextMeasurer) -> "Plot":
        axes, view, equal_scales = framing
        left, top, right, bottom = MARGINS
        if not axes.bare:
            left += left_axis_width(axes, view, theme, measurer)
            bottom += bottom_axis_height(axes, theme)
        box = area.inset(left, top, right, bottom)
        viewport = Viewport.showing(view, box.width, box.height, equal_scales)._replace(scale=theme.scale)
        return cls(axes, area, box, viewport, theme)

    def draw(self, surface: Surface, layers: Sequence[Layer], border: bool = False) -> None:
        box, view, theme = self.box, self.viewport.view, self.theme
        with surface.clipped(box):
            MarkDrawer(surface, view, box, theme).draw_layers(layers)
            if border and not self.axes.bare:
                surface.rectangle(box, (), Stroke(theme.colour("faint")))
        if not self.axes.bare:
            with surface.clipped(self.area):
                draw_axes(surface, self.axes, view, box, round(box.left - self.area.left) - MARGINS[0], theme)
