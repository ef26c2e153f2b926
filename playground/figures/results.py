"""The chart under the model's settings: loss curves, or the chart that replaces them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.learner import Learner
from playground.figures.losses import MODEL_TINTS, Series, loss_chart, one_run, pinned
from playground.render.marks import Chart
from playground.scene.scene import Scene
from playground.workbench.painter import Curve

LOSS = "Loss"  # the key of the loss curve, as lessons store it


class RunSummary(NamedTuple):
    rows: Array  # with the painter's LOSS_COLUMNS
    edits: tuple[int, ...]
    stand_in: Chart | None
    curves: tuple[Curve, ...] = ()
    edit_epochs: tuple[int, ...] = ()

    @property
    def has_losses(self) -> bool:
        return (
            bool(len(self.rows))
            and not self.stand_in
            and (not self.curves or bool(np.isfinite(self.rows[:, 1]).any()))
        )


def shown_losses(rows: Array, learner: Learner) -> Array:
    """The rows with the sign that textbooks give this learner's objective. The first column is the step."""
    return (
        np.column_stack([rows[:, 0], 0.0 - rows[:, 1:]]) if learner.shows_negated_loss and len(rows) else rows
    )


def curve_keys(runs: Sequence[RunSummary | None]) -> list[str]:
    """The keys of the curves that the user can choose from. The first is shown by default."""
    keys = list(curve_titles(runs))
    return [*keys, LOSS] if any(run.has_losses for run in runs if run) else keys


def curve_titles(runs: Sequence[RunSummary | None]) -> dict[str, str]:
    """The title of each curve that the models carry themselves, by its key."""
    return {curve.key: curve.title for run in runs if run for curve in run.curves}


def _own_curves(
    scene: Scene, active: int, runs: Sequence[RunSummary | None], key: str, log: bool
) -> tuple[Chart, list[Series]]:
    found = [(at, c) for at, run in enumerate(runs) if run for c in run.curves if c.key == key]
    first = found[0][1]
    title = first.title
    series = [
        Series(str(at + 1), c.xs, c.values, MODEL_TINTS[at])
        if len(runs) > 1
        else Series(title.lower(), c.xs, c.values, "accent")
        for at, c in found
    ]
    if key == curve_keys(runs)[0]:
        series = pinned(scene.pins) + series
    log = log and not any((c.values < 0).any() for _, c in found)  # a log scale would hide negative values
    own = runs[active]
    edits = () if own is None else own.edits if first.x_is_step else own.edit_epochs
    chart = replace(loss_chart(title, series, edits, log), x_label=first.x_label, x_is_step=first.x_is_step)
    if np.isfinite(floor := min(c.floor for _, c in found)) and not log:
        raised = [each._replace(values=np.maximum(each.values, floor)) for each in series]
        chart = replace(chart, view=loss_chart(title, raised, (), log).view)
    return chart, series


def results_chart(
    scene: Scene, active: int, runs: Sequence[RunSummary | None], log: bool, parts: bool, chosen: str = ""
) -> tuple[Chart | None, list[Series]]:
    """Return the chart and its series. There are no series if another chart replaces the curves."""
    keys = curve_keys(runs) or [LOSS]
    if (key := chosen if chosen in keys else keys[0]) != LOSS:
        return _own_curves(scene, active, runs, key, log)
    learners, own = [entry.learner for entry in scene.models], runs[active]
    drawn = [(at, run) for at, run in enumerate(runs) if run and run.has_losses and learners[at].iterative]
    if not drawn:
        chart = None if own is None else own.stand_in
        if chart and len(runs) > 1:
            chart = replace(chart, title=f"Model {active + 1}: {chart.title}")
        return chart, []
    drawn = [(at, run._replace(rows=shown_losses(run.rows, learners[at]))) for at, run in drawn]
    if len(runs) == 1:
        series = one_run(drawn[0][1].rows, parts)
    else:
        series = [Series(str(at + 1), run.rows[:, 0], run.rows[:, 1], MODEL_TINTS[at]) for at, run in drawn]
    names = {learners[at].name_of_loss for at, _ in drawn}
    unlike = len(names) > 1  # different objectives have no common scale
    title = "Share of the peak loss" if unlike else names.pop()
    if len(keys) == 1:
        series = pinned(scene.pins) + series
    return loss_chart(title, series, () if own is None else own.edits, log, unlike), series
