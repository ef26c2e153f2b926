"""The loss curves, on which the user can read a step's values or click to go there."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent

from algorithms.core.arrays import Array
from playground.figures.losses import Series, has_penalty, values_at
from playground.figures.results import LOSS, RunSummary, curve_keys, curve_titles, results_chart
from playground.render.marks import Label, Line, Mark, curve
from playground.ui.plots.chart_view import ChartView
from playground.ui.widgets import Choice
from playground.ui.workspace import Workspace


def run_summaries(workspace: Workspace) -> list[RunSummary | None]:
    return [
        None
        if frame is None or frame.picture is None
        else RunSummary(
            frame.curves.rows,
            frame.curves.edits,
            frame.picture.readings.chart,
            workspace.run_manager.own_curves(index),
            frame.curves.edit_epochs,
        )
        for index, frame in enumerate(workspace.run_manager.frames)
    ]


class LossView(ChartView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.appearance, "loss_plot", "Loss curves")
        self._workspace = workspace
        self.series: list[Series] = []
        self._penalised = False
        self._sources: list[object] = []
        self._cursor: object = None
        self._keys: list[str] = []
        self._unit = "step"  # of the horizontal axis
        self._x_is_step = True
        self.chooser = Choice("curve_chooser", "Curve", tip="The curve to show").shrinkable()
        self.chooser.on_choice(self._choose)
        self.chooser.hide()
        self.plot.pressed.connect(self._seek)
        self.plot.dragged.connect(self._seek)
        self.plot.hovered.connect(self._read_out)

    def refresh(self) -> None:
        workspace, options = self._workspace, self._workspace.options
        scene, runs = workspace.document.scene, run_summaries(workspace)
        if (keys := curve_keys(runs)) not in ([], self._keys):
            self._keys = keys
            titles = curve_titles(runs) | {LOSS: workspace.document.learner.loss_caption}
            self.chooser.set_options((titles[key], key) for key in keys)
        if keys or workspace.run_manager.results_hidden:  # between two runs it stays, so that nothing moves
            self.chooser.setVisible(len(keys) > 1)
        if keys:
            self.chooser.show_value(workspace.curve if workspace.curve in keys else keys[0])
        is_low = self.height() < self.plot.theme.px(150)
        sources: list[object] = [
            is_low,
            workspace.curve,
            scene.models,
            scene.pins,
            workspace.document.active,
            options.values,
            *(part for run in runs for part in run or ()),
        ]
        if len(sources) != len(self._sources) or any(
            a is not b for a, b in zip(sources, self._sources, strict=True)
        ):
            self._sources = sources
            chart, self.series = results_chart(
                scene,
                workspace.document.active,
                runs,
                options["log-loss"],
                options["loss-parts"],
                workspace.curve,
            )
            self._penalised = len(runs) == 1 and runs[0] is not None and has_penalty(runs[0].rows)
            self._unit = chart.x_label if chart else ""
            self._x_is_step = chart is not None and chart.x_is_step
            # A short panel leaves out the axis label, so that the curves get more space.
            is_low = is_low and self._x_is_step
            self.show_chart(replace(chart, x_label="") if chart and self.series and is_low else chart)
        frame = workspace.run_manager.frame()
        rewound = frame is not None and self._x_is_step and self.series and frame.number < frame.last_number
        if self._cursor != (cursor := (frame.number, self.plot.shown) if frame and rewound else None):
            self._cursor = cursor
            self.plot.show_marks("cursor", [self._rule(cursor[0], "ink")] if cursor else [])

    @property
    def has_parts(self) -> bool:
        """Whether the curve in view is one model's loss, with a penalty in it."""
        return self._penalised and self.chooser.currentData() in (None, LOSS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _choose(self, key: str) -> None:
        self._workspace.curve = key
        self.refresh()

    def _rule(self, step: float, tint: str) -> Line:
        return Line(curve([step, step], self.plot.shown.view[2:]), tint, 1)

    def _seek(self, place: Array) -> None:
        if self.series and self._x_is_step:
            self._workspace.run_manager.seek(max(0, round(place[0])))

    def _read_out(self, place: Array | None) -> None:
        marks: list[Mark] = []
        if place is not None and (found := values_at(self.series, place[0], self._unit)) is not None:
            step, text = found
            side = 1.05 if step > self.plot.shown.centre[0] else -0.05
            marks = [
                self._rule(step, "muted"),
                Label(step, self.plot.shown.view.top, text, anchor=(side, 0), plate=True),
            ]
        self.plot.show_marks("read-out", marks)
