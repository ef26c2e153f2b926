"""The chart under the model's settings: loss curves, or what stands in for them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from algorithms.core.arrays import Array
from playground.pictures.losses import MODEL_TINTS, Series, loss_chart, one_run, pinned
from playground.pictures.marks import Chart
from playground.scene.scene import Scene


class RunSummary(NamedTuple):
    rows: Array  # of the painter's LOSS_COLUMNS
    edits: tuple[int, ...]
    stand_in: Chart | None


def results_chart(
    scene: Scene, active: int, runs: Sequence[RunSummary | None], log: bool, parts: bool
) -> tuple[Chart | None, list[Series]]:
    """The chart, and the curves in it if it is a loss chart."""
    learners, own = [entry.learner for entry in scene.models], runs[active]
    drawn = [
        (at, run)
        for at, run in enumerate(runs)
        if run and len(run.rows) and learners[at].iterative and not run.stand_in
    ]
    if not drawn:
        chart = None if own is None else own.stand_in
        return replace(chart, title=f"Model {active + 1}: {chart.title}") if chart and len(
            runs
        ) > 1 else chart, []
    if len(runs) == 1:
        series = one_run(drawn[0][1].rows, parts)
    else:
        series = [Series(str(at + 1), run.rows[:, 0], run.rows[:, 1], MODEL_TINTS[at]) for at, run in drawn]
    names = {learners[at].loss_name for at, _ in drawn}
    unlike = len(names) > 1  # different objectives have no common scale
    title = "Loss ÷ its largest" if unlike else names.pop()
    series = pinned(scene.pins) + series
    return loss_chart(title, series, () if own is None else own.edits, log, unlike), series
