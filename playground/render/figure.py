"""The layout of an exported figure: a captioned canvas for each model, charts, numbers and a legend."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playground.render.accessible import marked_legend
from playground.render.boxes import Box
from playground.render.drawing import Layer
from playground.render.facts import Fact
from playground.render.grids import canvas_places, chart_places
from playground.render.legend import Legend, legend_entries
from playground.render.marks import Axes, Chart, LegendEntry, Mark, Tint, extent
from playground.render.plot import Framing, Plot
from playground.render.print_style import for_print
from playground.render.surface import Surface, TextMeasurer, TextStyle
from playground.render.text import draw_fitted
from playground.render.theme import PRINT, Theme


class Style(NamedTuple):
    """What the user chooses for an exported picture."""

    size: tuple[int, int] = (1920, 1080)
    canvas: bool = True
    curves: bool = True
    inspector: bool = True
    captions: bool = True
    legend: bool = True
    for_print: bool = False
    type_size: float = 1.0  # compared with that of a slide


class Panel(NamedTuple):
    chart: Chart
    aspect: float | None = None  # for a diagram that must keep the shape that it was laid out for


class Sidebar(NamedTuple):
    """The charts and numbers beside the canvases, or in their place."""

    panels: tuple[Panel, ...] = ()
    facts: tuple[Fact, ...] = ()

    @classmethod
    def of(cls, panels: Sequence[Panel], facts: Sequence[Fact]) -> "Sidebar":
        """Beside charts there is no room for remarks, which are the facts without a name."""
        return cls(tuple(panels), tuple(fact for fact in facts if fact.name or not panels))

    def with_chart(self, chart: Chart | None) -> "Sidebar":
        return self if chart is None else self._replace(panels=(*self.panels, Panel(chart)))


class Caption(NamedTuple):
    lines: Sequence[str]  # the first is the title
    tint: Tint = "ink"


class CanvasContent(NamedTuple):
    caption: Caption
    backdrop: Sequence[Mark]
    data: Sequence[Mark]
    model: Sequence[Mark]


def chart_framing(chart: Chart) -> Framing:
    axes = Axes((chart.x_label, chart.y_label), (chart.x_ticks, chart.y_ticks), chart.bare)
    return Framing(axes, chart.view or extent(chart.marks), chart.equal_scales)


class FigureLayout:
    """Where each part of a figure goes.

    It is computed first, because a model is painted for the size of its canvas.
    """

    def __init__(
        self,
        style: Style,
        theme: Theme,
        measurer: TextMeasurer,
        canvases: int,
        framing: Framing,
        aspect: float,
        sidebar: Sidebar,
    ) -> None:
        width, height = style.size
        usual_side = 620 if not canvases else 825 if canvases < 4 else 1050
        scale = max(1.0, round(style.type_size * float(np.sqrt(width * height)) / usual_side, 2))
        self.style, self.theme = style, (PRINT if style.for_print else theme).scaled(scale)
        px, margin = self.theme.px, self.theme.px(14)
        body = Box(0, 0, width, height).grown(-margin, -margin)
        self.heading = body
        self.sidebar = body.inset(top=px(44)) if style.captions and not canvases else body
        if canvases and any(sidebar):
            if width > 1.15 * height:
                share = 0.45 if len(sidebar.panels) > 1 else 0.33 if canvases == 1 else 0.25
                self.sidebar = body.inset(left=body.width - round(share * body.width) - 1)
                body = body.inset(right=self.sidebar.width + margin - 1)
            else:
                self.sidebar = body.inset(top=body.height - round(0.36 * body.height) - 1)
                body = body.inset(bottom=self.sidebar.height + margin - 1)
        self.legend = Box(body.left, body.bottom - 1 - px(34), body.width, px(34))
        if style.legend:
            body = body.inset(bottom=px(34) + 2)
        self.cells = canvas_places(body, canvases, margin, aspect)
        areas = (cell.inset(top=px(52) if style.captions else 0, bottom=4) for cell in self.cells)
        self.plots = [Plot.within(area, framing, self.theme, measurer) for area in areas]


@dataclass(frozen=True)
class Figure:
    layout: FigureLayout
    canvases: Sequence[CanvasContent]
    sidebar: Sidebar
    heading: Caption  # for a figure without canvases
    legend: Sequence[LegendEntry] = ()  # the marks that have names follow these

    @property
    def size(self) -> tuple[int, int]:
        return self.layout.style.size

    def draw(self, surface: Surface) -> None:
        layout, marks = self.layout, []
        surface.rectangle(Box(0, 0, *self.size), [layout.theme.colour("panel")])
        for plot, cell, canvas in zip(layout.plots, layout.cells, self.canvases, strict=True):
            self._draw_caption(surface, cell.inset(left=plot.box.left - cell.left), canvas.caption)
            model = self._styled(canvas.model, plot)
            plot.draw(surface, [Layer(canvas.backdrop), Layer(canvas.data, True), Layer(model)], border=True)
            marks += [*canvas.backdrop, *canvas.data, *model]
        if not self.canvases:
            self._draw_caption(surface, layout.heading, self.heading)
        elif layout.style.legend:
            self._draw_legend(surface, marks)
        self._draw_charts(surface, self._draw_numbers(surface))

    def _styled(self, marks: Sequence[Mark], plot: Plot) -> Sequence[Mark]:
        return (
            for_print(marks, plot.viewport.pixel, plot.theme.scale) if self.layout.style.for_print else marks
        )

    def _draw_caption(self, surface: Surface, area: Box, caption: Caption) -> None:
        if not self.layout.style.captions:
            return
        theme, (title, *others) = self.layout.theme, filter(None, caption.lines)
        title_size, other_size = (13, 10.5) if len(self.canvases) > 1 else (16, 12)
        line = area._replace(height=theme.px(20))
        style = TextStyle(theme.font(title_size, bold=True), theme.colour(caption.tint))
        draw_fitted(surface, line.moved(0, theme.px(-2)), title, style)
        style = TextStyle(theme.font(other_size), theme.colour("muted"))
        for at, text in enumerate(others, 1):
            draw_fitted(surface, line.moved(0, theme.px(16 * at)), text, style)

    def _draw_legend(self, surface: Surface, marks: Sequence[Mark]) -> None:
        layout = self.layout
        entries = {entry.name: entry for entry in (*self.legend, *legend_entries(marks))}
        area = layout.legend.inset(left=layout.plots[0].box.left - layout.cells[0].left)
        legend = Legend("", list(entries.values()), layout.theme)
        while (
            legend.height(area.width, surface) > area.height + layout.theme.px(12)
            and legend.theme.scale > 0.5
        ):
            legend = legend._replace(theme=legend.theme.scaled(0.9 * legend.theme.scale))
        legend.draw(surface, area)

    def _draw_numbers(self, surface: Surface) -> Box:
        """Returns the room that is left for the charts."""
        theme, area, (panels, facts) = self.layout.theme, self.layout.sidebar, self.sidebar
        lines = [f"{fact.name}: {fact.text}" if fact.name else fact.text for fact in facts]
        if not lines:
            return area
        text, font = ("  ·  ".join(lines), theme.font(11)) if panels else ("\n".join(lines), theme.font(14))
        height = min(np.ceil(surface.text_size(text, font, area.width)[1]), area.height // 3)
        place = area.inset(top=area.height - height) if panels else area
        surface.text(place, text, TextStyle(font, theme.colour("ink"), down="top", wraps=True))
        return area.inset(bottom=place.height + theme.px(8) - 1)

    def _draw_charts(self, surface: Surface, room: Box) -> None:
        theme, panels = self.layout.theme, self.sidebar.panels
        shares = [2.0 if panel.aspect else 1.0 for panel in panels]
        for (chart, aspect), area in zip(panels, chart_places(room, shares), strict=True):
            spare = max(area.height - round(1.15 * area.width), 0) // 2  # a tall chart is hard to read
            area = area.inset(0, spare, theme.px(6), spare + theme.px(4))
            legend = Legend(chart.title, legend_entries(chart.marks), theme)
            below = area.inset(top=legend.height(area.width, surface) + 4)
            if aspect:
                width = min(below.width, int(below.height * aspect))
                below = below._replace(width=width, height=min(below.height, int(below.width / aspect)))
            plot = Plot.within(below, chart_framing(chart), theme, surface)
            marks = self._styled(chart.marks, plot)
            entries, markers = marked_legend(replace(chart, marks=tuple(marks)))
            legend._replace(entries=entries).draw(surface, area)
            plot.draw(surface, [Layer(marks), Layer(markers)])
