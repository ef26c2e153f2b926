"""The Export menu."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Array
from playground.engine.frame import Frame
from playground.figures.losses import up_to
from playground.figures.results import RunSummary, results_chart
from playground.figures.scene_figure import Pictures, SceneFigures
from playground.files.exports import losses_csv, parameters_json
from playground.render.animation import chosen_frames
from playground.render.figure import Figure, Sidebar, Style
from playground.render.marks import Chart
from playground.render.qt.files import figure_image, figure_pdf, figure_png, figure_svg, figures_gif
from playground.render.qt.surface import MEASURER
from playground.ui.files.save_dialog import ask_where_to_save
from playground.ui.files.shown_charts import shown_in
from playground.ui.panels.loss_view import run_summaries
from playground.ui.workspace import Annotation, Workspace, marks_for
from playground.workbench.base import Export
from playground.workbench.inspectors import InspectorResult
from playground.workbench.model_edits import model_titles
from playground.workbench.painter import LOSS_COLUMNS

ANIMATION = (960, 540)
FLEETING_LAYERS = ("probe", "pointed", "selection")
PARAMETERS = Export("parameters", "Parameters as JSON", ".json", parameters_json)
PICTURE_FORMATS = {"png": figure_png, "svg": figure_svg, "pdf": figure_pdf}
ChartAt = Callable[[int, Pictures], Chart | None]


class Exporter(QObject):
    def __init__(self, workspace: Workspace, open_page: Callable[[], QWidget | None]) -> None:
        super().__init__(workspace)
        self.style, self._open_page = Style(), open_page
        self._workspace, self._document = workspace, workspace.document
        self._background_task = workspace.background_task
        self._annotations: dict[str, Annotation] = {}
        workspace.annotated.connect(self._note_annotation)
        self.menu = menu = workspace.commands.menus["File"].addMenu("Export")
        workspace.commands.add(
            menu, "export_picture", "Picture, with Choices…", self._choose, ["Ctrl+Shift+E"]
        )
        entries: tuple[tuple[str, str, str, Callable[[Path], None]], ...] = (
            *(
                (form, f"Picture as {form.upper()}", f".{form}", partial(self.picture, form))
                for form in PICTURE_FORMATS
            ),
            ("gif", "Training Run as GIF", ".gif", self.gif),
            ("losses", "Curves as CSV", ".csv", self.losses),
            *(
                (e.name, e.title, e.suffix, partial(self.text, e))
                for e in (PARAMETERS, *workspace.workbench.exports)
            ),
        )
        for name, title, suffix, export in entries:
            ending = "" if name == suffix[1:] else f"-{name}"
            workspace.commands.add(
                menu, f"export_{name}", f"{title}…", partial(self._ask, title, suffix, ending, export)
            )
        workspace.commands.add(menu, "export_web_page", "Scene as a Web Page…", self._publish)
        menu.addSeparator()
        workspace.commands.add(menu, "copy_picture", "Picture to the Clipboard", self.copy, ["Ctrl+Shift+C"])

    def picture(
        self, form: str, path: Path, style: Style | None = None, sidebar: Sidebar | None = None
    ) -> None:
        if (make := self._figure_or_warning(style, sidebar)) is not None:
            self._workspace.services.export(path, lambda: PICTURE_FORMATS[form](make()))

    def copy(self, style: Style | None = None, sidebar: Sidebar | None = None) -> None:
        def put_on_clipboard(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._workspace.say("The picture is on the clipboard.")

        if (make := self._figure_or_warning(style, sidebar)) is not None:
            self._background_task.run(
                "Drawing", lambda _: figure_image(make()), put_on_clipboard, makes_file=True
            )

    def figure_maker(self, style: Style, sidebar: Sidebar | None = None) -> Callable[[], Figure] | None:
        """A function that makes the figure on a worker, or None if the figure would be empty."""
        sidebar = sidebar or shown_in(self._open_page() if style.inspector else None)
        sidebar = sidebar.with_chart(self._chart() if style.curves else None)
        if not (style.canvas or any(sidebar)):
            return None
        frames, lay_out = self._workspace.run_manager.current_frames, self._layout(style, sidebar)
        layers, active = self._annotations.values(), self._document.active
        marks = [
            [mark for each in layers for mark in marks_for(each, at, active)] for at in range(len(frames))
        ]

        def make() -> Figure:
            figures = lay_out()
            pictures = figures.paint([frame.step if frame else None for frame in frames])
            return figures.figure(pictures, [frame.number if frame else 0 for frame in frames], marks)

        return make

    def losses(self, path: Path) -> None:
        frames, titles = self._workspace.run_manager.current_frames, model_titles(self._document.scene)
        columns = {
            (f"{at + 1} {titles[at]}: {name}" if len(frames) > 1 else name): values
            for at, frame in enumerate(frames)
            if frame is not None
            for name, values in _curve_columns(frame).items()
        }
        if columns:
            self._workspace.services.export(path, lambda: losses_csv(columns).encode("utf-8-sig"))
        else:
            self._workspace.warn("This model has no loss history.")

    def text(self, export: Export, path: Path) -> None:
        scene, entry = self._document.scene_to_save(), self._document.entry
        frame = self._workspace.run_manager.current_frame()
        step = None if frame is None else frame.step
        if step is None and export.needs_step:
            self._workspace.warn("There is no trained model yet.")
        else:  # spreadsheets take a CSV for Unicode only if it begins with a byte-order mark
            encoding = "utf-8-sig" if export.suffix == ".csv" else "utf-8"
            self._workspace.services.export(path, lambda: export.make(scene, entry, step).encode(encoding))

    def gif(self, path: Path) -> None:
        """Export an animation of the runs, up to the step that is shown."""
        frames = self._workspace.run_manager.current_frames
        numbers = chosen_frames(max((frame.number for frame in frames if frame), default=0))
        if len(numbers) < 2:
            self._workspace.warn("There is nothing to animate yet. Let the model train first.")
            return
        chart = self._chart() if self.style.curves else None
        inspect, active = self._earlier_inspections(), self._document.active
        shown = shown_in(self._open_page()) if inspect else Sidebar()
        lay_out = self._layout(self.style._replace(size=ANIMATION, canvas=True), shown.with_chart(chart))
        chart_at, ink = self._earlier_charts(chart), self._annotations.get("drawings", {})

        def animate(report: Callable[[float], None]) -> Iterator[Figure]:
            figures = lay_out()
            for at, number in enumerate(numbers):
                report(0.85 * at / len(numbers))
                earlier = [frame and frame.rewound(number) for frame in frames]
                pictures = figures.paint([frame.step if frame else None for frame in earlier])
                result = inspect(earlier) if inspect else InspectorResult()
                marks = [
                    [*marks_for(ink, index, active), *own]
                    for index, own in enumerate(result.canvas_marks(len(frames), active))
                ]
                panels = [
                    panel._replace(chart=own) for panel, own in zip(shown.panels, result.charts, strict=False)
                ]
                sidebar = Sidebar.of(panels, result.facts).with_chart(chart_at(number, pictures))
                yield figures.figure(
                    pictures, [frame.number if frame else 0 for frame in earlier], marks, sidebar
                )

        self._workspace.services.export_in_steps(
            path, "Animating", lambda report: figures_gif(animate(report))
        )

    def _ask(self, kind: str, suffix: str, ending: str, export: Callable[[Path], None]) -> None:
        if path := ask_where_to_save(self._workspace, kind, suffix, ending):
            export(path)

    def _note_annotation(self, layer: str, annotation: Annotation) -> None:
        if layer not in FLEETING_LAYERS:
            self._annotations[layer] = annotation

    def _chart(self) -> Chart | None:
        options, runs = self._workspace.options, run_summaries(self._workspace)
        return results_chart(
            self._document.scene,
            self._document.active,
            runs,
            options["log-loss"],
            options["loss-parts"],
            self._workspace.curve,
        )[0]

    def _earlier_inspections(self) -> Callable[[list[Frame | None]], InspectorResult] | None:
        """A function that gives the open inspector's result at earlier frames, if that is to be shown."""
        from playground.ui.pages.inspector import InspectorPage

        page = self._open_page() if self.style.inspector else None
        if not isinstance(page, InspectorPage) or page.inspected is None:
            return None
        compute, latest = (
            page.inspector.compute,
            replace(page.inspected, moving=True, memory={}, lasting_memory={}),
        )

        def inspect(frames: list[Frame | None]) -> InspectorResult:
            if (frame := frames[latest.active]) is not None and frame.step is not None:
                with suppress(ValueError), np.errstate(all="ignore"):  # some steps have nothing to show
                    return compute(
                        replace(
                            latest,
                            step=frame.step,
                            number=frame.number,
                            before=frame.before,
                            runs=tuple(frames),
                        )
                    )
            return InspectorResult()

        return inspect

    def _earlier_charts(self, chart: Chart | None) -> ChartAt:
        """Return a function that gives the chart at an earlier step, on the same axes.

        Later edits do not affect it.
        """
        scene, active = self._document.scene, self._document.active
        log, curve = self._workspace.options["log-loss"], self._workspace.curve

        def chart_at(number: int, pictures: Pictures) -> Chart | None:
            if chart is None or chart.x_is_step:
                return up_to(chart, number)
            runs = [RunSummary(np.zeros((0, 1)), (), *p.readings[1:]) if p else None for p in pictures]
            earlier, series = results_chart(scene, active, runs, log, False, curve)
            return replace(chart, marks=earlier.marks) if earlier and series else earlier

        return chart_at

    def _choose(self) -> None:
        from playground.ui.files.export_dialog import ExportDialog  # few launches need it

        dialog = ExportDialog(self._workspace.window, self.style, self.figure_maker)
        dialog.style_chosen.connect(partial(setattr, self, "style"))
        dialog.command_chosen.connect(lambda name: self._workspace.commands.actions[name].trigger())
        dialog.open()

    def _publish(self) -> None:
        from playground.ui.files.publish_dialog import PublishDialog
        from playground.ui.files.web_page import scene_as_lesson
        from playground.ui.pages.chart_page import ChartPage
        from playground.ui.pages.study import StudyPage

        workspace, page = self._workspace, self._open_page()
        shown: dict[str, object] = {
            "show": workspace.options.unusual(workspace.workbench.switches),
            "curve": workspace.curve,
        }
        if isinstance(page, ChartPage):
            shown["inspector"] = page.key
        if isinstance(page, StudyPage) and page.studied is not None:
            shown["study"] = dict(page.stored_options())
        PublishDialog(workspace, scene_as_lesson(self._document.scene_to_save(), "", **shown)).open()

    def _layout(self, style: Style, sidebar: Sidebar) -> Callable[[], SceneFigures]:
        workspace = self._workspace
        theme = workspace.appearance.theme
        return partial(SceneFigures, workspace.scene, workspace.switches, style, theme, MEASURER, sidebar)

    def _figure_or_warning(self, style: Style | None, sidebar: Sidebar | None) -> Callable[[], Figure] | None:
        if (make := self.figure_maker(style or self.style, sidebar)) is None:
            self._workspace.warn(
                "The picture would be empty. Choose what it shows in Export > Picture, with choices."
            )
        return make


def _curve_columns(frame: Frame) -> dict[str, Array]:
    curves = () if frame.picture is None else frame.picture.readings.curves
    columns = {}
    if len(rows := frame.curves.rows) and (not curves or np.isfinite(rows[:, 1]).any()):
        columns = dict(zip(LOSS_COLUMNS, rows.T, strict=True))
    for curve in curves:
        columns |= {f"{curve.title}: {curve.x_label}": curve.xs, curve.title: curve.values}
    return columns
