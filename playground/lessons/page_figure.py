"""The picture of a lesson's page, as a student sees it when its run, inspector and study have ended."""

from playground.figures.opened_tab import result_of, sidebar_of
from playground.figures.results import results_chart
from playground.figures.runs import played, summary_of
from playground.figures.scene_figure import SceneFigures
from playground.lessons.lesson import Page
from playground.render.figure import Figure, Style
from playground.render.surface import TextMeasurer
from playground.render.theme import Theme
from playground.workbench.registry import interface_of, workbench_of
from playground.workbench.session import InView
from playground.workbench.switches import switched_on


def page_figure(
    page: Page, hides_results: bool, style: Style, theme: Theme, measurer: TextMeasurer
) -> Figure:
    content, scene, count = page.content, page.scene, len(page.scene.models)
    switches = switched_on(workbench_of(scene).switches, content.show)
    alone = SceneFigures(scene, switches, style, theme, measurer)
    if hides_results:
        return alone.figure([None] * count, [None] * count)

    # The runs come first, because their charts decide how much room the canvases get.
    frames = [played(scene, at, painter, content.paused) for at, painter in enumerate(alone.painters)]
    tab, in_view = interface_of(scene.workbench_key).tab(content.inspector), InView(scene, 0, frames[0].step)
    result = result_of(tab, in_view, frames, alone.viewport, switches, content.study)
    sidebar = sidebar_of(result)
    if style.curves:
        runs, is_log, in_parts = (
            list(map(summary_of, frames)),
            "log-loss" in switches,
            "loss-parts" in switches,
        )
        sidebar = sidebar.with_chart(results_chart(scene, 0, runs, is_log, in_parts, content.curve)[0])
    figures = SceneFigures(scene, switches, style, theme, measurer, sidebar)
    marks = result.canvas_marks(count)
    if figures.layout.plots and figures.viewport == alone.viewport:
        pictures = [frame.picture for frame in frames]
    else:
        pictures = list(figures.paint([frame.step for frame in frames]))
    return figures.figure(pictures, [frame.number for frame in frames], marks)
