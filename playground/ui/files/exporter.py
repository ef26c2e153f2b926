"""The Export menu."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from playground.engine.trainer import Frame
from playground.files.animation import chosen_frames, gif_bytes, packed
from playground.files.exports import losses_csv, parameters_json
from playground.pictures.facts import Fact
from playground.pictures.losses import up_to
from playground.pictures.marks import Chart
from playground.pictures.painter import LOSS_COLUMNS, Painter, Picture
from playground.pictures.results import RunSummary, results_chart
from playground.scene.model_edits import model_titles
from playground.ui.files.figure_parts import Content, Panel, Style, content_of
from playground.ui.files.save_dialog import ask_where_to_save
from playground.ui.panels.loss_view import run_summaries
from playground.ui.workspace import Annotation, Workspace, marks_for
from playground.workbench import Export

if TYPE_CHECKING:
    from playground.ui.files.figure import Figure

ANIMATION = QSize(960, 540)
FLEETING_LAYERS = ("probe", "pointed", "selection")
Pictures = list[Picture | None]
PARAMETERS = Export("parameters", "Parameters as JSON", ".json", parameters_json)
ChartAt = Callable[[int, Pictures], Chart | None]


class _Animation(NamedTuple):
    path: Path
    frames: list[Frame | None]
    numbers: list[int]  # of the steps to show
    figure: "Figure"
    painters: list[Painter]
    chart_at: ChartAt
    images: list[bytes]  # drawn so far


class Exporter(QObject):
    def __init__(self, workspace: Workspace, open_page: Callable[[], QWidget | None]) -> None:
        super().__init__(workspace)
        self.style, self._open_page = Style(), open_page
        self._workspace, self._document = workspace, workspace.document
        self._background_task = workspace.background_task
        self._figures: list[Figure] = []
        self._annotations: dict[str, Annotation] = {}
        workspace.annotated.connect(self._note_annotation)
        self.menu = menu = workspace.commands.menus["File"].addMenu("Export")
        workspace.commands.add(
            menu, "export_picture", "Picture, with Choices…", self._choose, ["Ctrl+Shift+E"]
        )
        entries: tuple[tuple[str, str, str, Callable[[Path], None]], ...] = (
            ("png", "Picture as PNG", ".png", self.png),
            ("svg", "Picture as SVG", ".svg", self.svg),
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
        menu.addSeparator()
        workspace.commands.add(menu, "copy_picture", "Picture to the Clipboard", self.copy, ["Ctrl+Shift+C"])

    def run(self, command: str) -> None:
        self._workspace.commands.actions[command].trigger()

    def png(self, path: Path, style: Style | None = None, content: Content | None = None) -> None:
        from playground.ui.files.figure import png_bytes

        export = self._workspace.shell.export
        self._draw(lambda figure: export(path, partial(png_bytes, figure.image())), style, content)

    def svg(self, path: Path, style: Style | None = None, content: Content | None = None) -> None:
        export = self._workspace.shell.export
        self._draw(lambda figure: export(path, partial(bytes, figure.svg())), style, content)

    def copy(self, style: Style | None = None, content: Content | None = None) -> None:
        def put_on_clipboard(figure: "Figure") -> None:
            QGuiApplication.clipboard().setImage(figure.image())
            self._workspace.say("The picture is on the clipboard.")

        self._draw(put_on_clipboard, style, content)

    def compose(
        self, style: Style, content: Content | None = None
    ) -> tuple[Callable[[], Pictures], Callable[[Pictures], "Figure"]] | None:
        """What the worker paints, and what then makes the figure; or None if nothing is chosen."""
        run_manager, chart = self._workspace.run_manager, self._chart() if style.curves else None
        panels, facts = content or content_of(self._open_page() if style.inspector else None)
        panels = (*panels, *([Panel(chart)] if chart else []))
        if not (style.canvas or panels or facts):
            return None
        frames = run_manager.current_frames
        figure, painters = self._set_up(style, len(panels), facts)
        layers, active = self._annotations.values(), self._document.active
        extra = [
            [mark for each in layers for mark in marks_for(each, at, active)] for at in range(len(frames))
        ]

        def draw(pictures: Pictures) -> "Figure":
            figure.fill(pictures, [frame.number if frame else 0 for frame in frames], panels, extra)
            return figure

        return partial(_painted, painters, [f.step if f and style.canvas else None for f in frames]), draw

    def losses(self, path: Path) -> None:
        frames, titles = self._workspace.run_manager.current_frames, model_titles(self._document.scene)
        columns = {
            (f"{at + 1} {titles[at]}: {name}" if len(frames) > 1 else name): values
            for at, frame in enumerate(frames)
            if frame is not None
            for name, values in _curve_columns(frame).items()
        }
        if columns:
            self._workspace.shell.export(path, lambda: losses_csv(columns).encode("utf-8-sig"))
        else:
            self._workspace.warn("This model has no loss history.")

    def text(self, export: Export, path: Path) -> None:
        scene, entry = self._document.scene, self._document.entry
        frame = self._workspace.run_manager.current_frame()
        step = None if frame is None else frame.step
        if step is None and export.needs_step:
            self._workspace.warn("There is no trained model yet.")
        else:  # spreadsheets take a CSV for Unicode only if it begins with a byte-order mark
            encoding = "utf-8-sig" if export.suffix == ".csv" else "utf-8"
            self._workspace.shell.export(path, lambda: export.make(scene, entry, step).encode(encoding))

    def gif(self, path: Path) -> None:
        """The runs up to the step in view: the worker paints each frame, and the figure then draws it."""
        frames = self._workspace.run_manager.current_frames
        numbers = chosen_frames(max((frame.number for frame in frames if frame), default=0))
        if len(numbers) < 2:
            self._workspace.warn("There is nothing to animate yet. Let the model train first.")
            return
        chart = self._chart() if self.style.curves else None
        figure, painters = self._set_up(
            self.style._replace(size=ANIMATION, canvas=True), int(chart is not None)
        )
        animation = _Animation(path, frames, numbers, figure, painters, self._earlier_charts(chart), [])
        self._add_frame(animation)

    def _add_frame(self, animation: _Animation) -> None:
        path, frames, numbers, figure, painters, chart_at, images = animation
        number = numbers[len(images)]
        moments = [None if frame is None else frame.moment_at(number) for frame in frames]
        steps = [None if moment is None else moment.step for moment in moments]

        def draw(pictures: Pictures) -> None:
            chart = chart_at(number, pictures)
            figure.fill(pictures, [m.number if m else 0 for m in moments], [Panel(chart)] if chart else [])
            image = figure.image()  # which must outlive the view of its bits
            images.append(packed(image.constBits()))
            if len(images) < len(numbers):
                self._add_frame(animation)
            else:
                self._workspace.shell.export(path, lambda: gif_bytes(images, ANIMATION.toTuple()), 0.85)

        done = 0.85 * len(images) / len(numbers)
        self._background_task.run(
            "Animating", lambda _: _painted(painters, steps), draw, done, makes_file=True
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

    def _earlier_charts(self, chart: Chart | None) -> ChartAt:
        """The chart as it stood at an earlier step, on the same axes. Later edits do not reach it."""
        scene, active = self._document.scene, self._document.active
        log, curve = self._workspace.options["log-loss"], self._workspace.curve

        def chart_at(number: int, pictures: Pictures) -> Chart | None:
            if chart is None or chart.x_label == "step":
                return up_to(chart, number)
            runs = [RunSummary(np.zeros((0, 1)), (), *p.readings[1:]) if p else None for p in pictures]
            earlier, series = results_chart(scene, active, runs, log, False, curve)
            return replace(chart, marks=earlier.marks) if earlier and series else earlier

        return chart_at

    def _choose(self) -> None:
        from playground.ui.files.export_dialog import ExportDialog  # few launches need it

        ExportDialog(self._workspace.window, self).open()

    def _set_up(
        self, style: Style, charts: int, facts: Sequence[Fact] = ()
    ) -> tuple["Figure", list[Painter]]:
        from playground.ui.files.figure import Figure

        scene, workspace = self._document.scene, self._workspace
        switches = workspace.options.switched_on
        while self._figures and not self._background_task.isVisible():  # which may still draw on one
            self._figures.pop().deleteLater()
        figure = Figure(workspace.window, scene, workspace.appearance.theme, switches, style, charts, facts)
        self._figures.append(figure)
        return figure, [
            scene.workbench.painter(scene, entry.learner, figure.viewport, switches) for entry in scene.models
        ]

    def _draw(self, then: Callable[["Figure"], object], style: Style | None, content: Content | None) -> None:
        if (drawing := self.compose(style or self.style, content)) is None:
            self._workspace.warn(
                "The picture would be empty. Choose what it shows in Export > Picture, with Choices."
            )
            return
        paint, draw = drawing
        self._background_task.run(
            "Drawing", lambda _: paint(), lambda pictures: then(draw(pictures)), makes_file=True
        )


def _curve_columns(frame: Frame) -> dict[str, Array]:
    curves = () if frame.picture is None else frame.picture.readings.curves
    columns = {}
    if len(rows := frame.curves.rows) and (not curves or np.isfinite(rows[:, 1]).any()):
        columns = dict(zip(LOSS_COLUMNS, rows.T, strict=True))
    for curve in curves:
        columns |= {f"{curve.title}: {curve.x_label}": curve.xs, curve.title: curve.values}
    return columns


def _painted(painters: list[Painter], steps: list[Step[Any] | None]) -> list[Picture | None]:
    return [
        None if step is None else painter.paint(step) for painter, step in zip(painters, steps, strict=True)
    ]
