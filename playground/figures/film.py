"""A scene's run as a series of frames for a web page, each drawn in the light and the dark theme."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from playground.engine.frame import Frame
from playground.figures.losses import up_to
from playground.figures.opened_tab import ROOM, result_of
from playground.figures.results import results_chart
from playground.figures.runs import finished_run, frame_of, summary_of
from playground.figures.scene_figure import SceneFigures
from playground.render.accessible import marked_legend, shown_sentence
from playground.render.boxes import Box
from playground.render.drawing import Layer
from playground.render.figure import CanvasContent, Style, chart_framing
from playground.render.legend import Legend, legend_entries
from playground.render.marks import Chart, LegendEntry
from playground.render.plot import Plot
from playground.render.surface import TextMeasurer
from playground.render.theme import DARK, LIGHT
from playground.render.web import Pool, WebSurface
from playground.scene.scene import Scene
from playground.workbench.inspectors import InspectorResult, StoredOptions, Study
from playground.workbench.registry import interface_of, workbench_of
from playground.workbench.session import InView
from playground.workbench.switches import switched_on

CANVAS, CHART = (600, 520), (400, 280)  # pixels. The page scales them to the reader's screen.
Json = dict[str, Any]


class Showing(NamedTuple):
    """What is shown beside the canvases."""

    switches: dict[str, bool]
    inspector: str = ""
    study: StoredOptions | None = None
    curve: str = ""
    has_curves: bool = True


class Film:
    def __init__(self, scene: Scene, showing: Showing, pool: Pool, measurer: TextMeasurer) -> None:
        self._scene, self._showing, self._pool, self._measurer = scene, showing, pool, measurer
        self._switches = switched_on(workbench_of(scene).switches, showing.switches)
        # Each model has a picture of its own, so that they can stand one under another on a phone.
        style = Style(CANVAS, captions=False, legend=False)
        self._figures = SceneFigures(scene, self._switches, style, LIGHT, measurer, one_at_a_time=True)

    def without_results(self) -> Json:
        nothing = [None] * len(self._scene.models)
        return self._frame(0, self._figures.figure(nothing, nothing).canvases, (), InspectorResult())

    def frames(self, most: int) -> Iterator[Json]:
        """More of them show the early steps, where most happens."""
        scene, showing, painters = self._scene, self._showing, self._figures.painters
        runs = [finished_run(scene, at, painter) for at, painter in enumerate(painters)]
        ends = [frame_of(run, painter) for run, painter in zip(runs, painters, strict=True)]
        if all(end.step is None for end in ends):
            yield self.without_results() | {"facts": [["", ends[0].problem]]}
            return
        log, parts = "log-loss" in self._switches, "loss-parts" in self._switches
        curves = results_chart(scene, 0, list(map(summary_of, ends)), log, parts, showing.curve)[0]
        first = min(run.timeline.moments[0].number for run in runs if run.timeline.moments)
        last, result = max(end.number for end in ends), None
        spaced = (
            np.arange(last - first + 1)
            if last - first < most
            else np.linspace(0, 1, most) ** 2.2 * (last - first)
        )
        tab = interface_of(scene.workbench_key).tab(showing.inspector)
        for number in (first + np.unique(np.round(spaced)).astype(int)).tolist():
            frames: Sequence[Frame] = ends
            if number < last:
                for run in runs:
                    run.seek(number)
                frames = [frame_of(run, painter) for run, painter in zip(runs, painters, strict=True)]
            if result is None or not isinstance(tab, Study):
                in_view, viewport = InView(scene, 0, frames[0].step), self._figures.viewport
                result = result_of(
                    tab, in_view, frames, viewport, self._switches, showing.study, number < last
                )
            marks = result.canvas_marks(len(frames))
            figure = self._figures.figure(
                [each.picture for each in frames], [each.number for each in frames], marks
            )
            chart = up_to(curves, number) if showing.has_curves else None
            charts = [*result.charts, *([chart] if chart else [])]
            yield self._frame(max(each.number for each in frames), figure.canvases, charts, result)

    def _frame(
        self, number: int, canvases: Sequence[CanvasContent], charts: Sequence[Chart], result: InspectorResult
    ) -> Json:
        return {
            "step": number,
            "pictures": [*map(self._canvas, canvases), *map(self._chart, charts)],
            "facts": [[fact.name, fact.text] for fact in result.facts],
        }

    def _canvas(self, canvas: CanvasContent) -> Json:
        title, *lines = filter(None, canvas.caption.lines)
        layers = [Layer(canvas.backdrop), Layer(canvas.data, True), Layer(canvas.model)]
        own = workbench_of(self._scene).drawing.legend(self._scene)
        named = legend_entries(mark for layer in layers for mark in layer.marks)
        entries = list({entry.name: entry for entry in (*own, *named)}.values())
        return self._picture(title, lines, CANVAS, self._figures.layout.plots[0], layers, entries) | {
            "canvas": True
        }

    def _chart(self, chart: Chart) -> Json:
        size = (round(ROOM[0]), round(ROOM[1])) if chart.bare else CHART
        plot = Plot.within(Box(0, 0, *size), chart_framing(chart), LIGHT, self._measurer)
        entries, markers = marked_legend(chart)
        return self._picture(chart.title, [], size, plot, [Layer(chart.marks), Layer(markers)], entries)

    def _picture(
        self,
        title: str,
        lines: list[str],
        size: tuple[int, int],
        plot: Plot,
        layers: list[Layer],
        entries: Sequence[LegendEntry],
    ) -> Json:
        drawings = []
        below = Box(plot.box.left, size[1], size[0] - plot.box.left, 0)
        for theme in (LIGHT, DARK):
            surface = WebSurface(self._pool, self._measurer)
            plot._replace(theme=theme).draw(surface, layers, border=size == CANVAS)
            (legend := Legend("", entries, theme)).draw(surface, below)
            drawings.append(self._pool.add(surface.calls))
        return {
            "title": title,
            "lines": lines,
            "description": f"{title}. {' '.join(lines[-1:])}{shown_sentence(entries)}",
            "size": [size[0], size[1] + max(legend.height(below.width, self._measurer), 36)],
            "drawings": drawings,
        }
