"""Cross-validation of every model of the scene, on the same folds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.evaluation.cross_validation import FoldResult, Summary, cross_validate, summarise
from algorithms.evaluation.folds import fold_count
from playground.figures.losses import MODEL_TINTS
from playground.render.facts import Fact, fact, remark
from playground.render.marks import BREAK, Area, Chart, Dots, Label, Line, Mark, box, curve
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.wording import counted
from playground.workbench.forms import Slider
from playground.workbench.inspectors import InspectorResult, OpenInspector, Pointer, Study, option
from playground.workbench.session import InView
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.pictures.profiles import bars
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.studies.common import (
    USUAL_FOLDS,
    error_name,
    fold_choice,
    folds_as_count,
    folds_note,
    is_supervised,
    numbered_ticks,
    numbered_titles,
    opening_command,
    plotted,
    same_models_and_data,
    training_folds,
    with_valid_folds,
)
from playground.workbenches.points.training import error_text

MOST_OUTLINES, MOST_FAINT = 300, 20  # folds whose boundary is kept, and drawn all at once
MOST_NUMBERED = 60  # points that carry their fold's number
MOST_BARS = 400


class Options(NamedTuple):
    folds: str | int = USUAL_FOLDS
    shown: int = 0  # the fold that is shown on the canvas


@dataclass(frozen=True, eq=False)
class FoldsReport:
    scene: PointsScene
    viewport: Viewport
    folds: Array
    results: tuple[tuple[FoldResult, ...], ...]  # by model, then by fold
    outlines: tuple[tuple[Array, ...], ...]

    @property
    def count(self) -> int:
        return fold_count(self.folds)

    @property
    def done(self) -> float:
        return sum(map(len, self.results)) / (self.count * len(self.results))

    def result(
        self, in_view: InView[PointsScene], options: Options, room: tuple[float, float]
    ) -> InspectorResult:
        chosen, active = min(options.shown, self.count - 1), min(in_view.active, len(self.results) - 1)
        summaries, task = [summarise(results) for results in self.results], self.scene.task
        own, results = summaries[active], self.results[active]

        def text(error: float) -> str:
            return error_text(None if np.isnan(error) else error, task)

        facts = [
            fact("validation error", text(own.validation_error)),
            fact("spread (σ)", text(own.spread)),
            fact("training error", text(own.train_error)),
        ]
        if chosen < len(results):
            held_out = counted(int(np.count_nonzero(self.folds == chosen)), "point")
            facts.append(fact(f"fold {chosen + 1:,}, {held_out}", text(results[chosen].validation_error)))
        charts = [self._fold_chart(results, own, chosen)]
        if len(summaries) > 1:
            lines = zip(numbered_titles(self.scene), summaries, strict=True)
            table = tuple((title, text(s.validation_error), f"± {text(s.spread)}") for title, s in lines)
            facts = [Fact("validation error, and its spread (σ)", table), *facts[3:]]
            charts.append(self._model_chart(summaries))
        if note := folds_note(self.scene, self.count):
            facts.append(remark(note))
        if own.failed:
            facts.append(remark(f"{counted(own.failed, 'fold')} left out of the mean. {own.reason}"))
        return InspectorResult(
            tuple(charts),
            tuple(facts),
            on_each_canvas=[self._on_canvas(lines, chosen) for lines in self.outlines],
        )

    def _on_canvas(self, outlines: tuple[Array, ...], chosen: int) -> list[Mark]:
        xy = self.scene.points.xy[self.scene.training_rows]
        held_out = xy[self.folds == chosen]
        marks: list[Mark] = [
            Line(
                np.vstack([BREAK, *(part for line in outlines[:MOST_FAINT] for part in (line, BREAK))]),
                "muted",
                1,
                opacity=0.5,
                name="each fold's model",
            ),
            Dots(
                held_out[self.viewport.thinned(held_out, 8)],
                "accent",  # a red ring is a mistake
                round(17 * self.viewport.shrink),
                "ring",
                name="held out in this fold",
            ),
            *(Line(line, "warning", 2, name="this fold's model") for line in outlines[chosen : chosen + 1]),
        ]
        if len(xy) <= MOST_NUMBERED:
            places = zip(xy.tolist(), self.folds.tolist(), strict=True)
            marks += [
                Label(x, y, str(fold + 1), "muted", (-0.5, 1), small=True)
                for (x, y), fold in places
                if fold >= 0
            ]
        return marks

    def _fold_chart(self, results: tuple[FoldResult, ...], summary: Summary, chosen: int) -> Chart:
        results, right = results[:MOST_BARS], min(self.count, MOST_BARS) + 0.5
        numbers = np.arange(1, len(results) + 1)
        errors = plotted([result.validation_error for result in results], self.scene)
        mean, spread = plotted([summary.validation_error, summary.spread], self.scene)
        marks: list[Mark] = [
            bars(numbers[which], np.nan_to_num(errors[which]), 0.7, tint, 0.7)
            for which, tint in (
                (numbers != chosen + 1, "accent"),
                (numbers == chosen + 1, "warning"),
            )
        ]
        marks.append(Dots(curve(numbers, errors), "accent", 7 if len(numbers) < 50 else 4))
        marks += [Label(at, 0, "×", "warning", (0.5, 1)) for at in numbers[np.isnan(errors)].tolist()]
        if not np.isnan(mean):
            marks.append(Area(box(View(0.5, right, max(mean - spread, 0), mean + spread)), "muted", 0.14))
            marks.append(Line(curve([0.5, right], [mean, mean]), "ink", 1.5, name="mean ± σ"))
        top = float(np.nanmax([*errors, mean + spread, 0])) * 1.08 or 1.0
        view = View(0.5, right, -0.03 * top, top)
        ticks = numbered_ticks(self.count) if self.count <= 20 else None
        title = "Error on the held-out fold" + (f", the first {MOST_BARS}" if self.count > MOST_BARS else "")
        rows = [("validation", at, error, None) for at, error in enumerate(errors.tolist(), 1)]
        return Chart(title, tuple(marks), "fold", error_name(self.scene), view, ticks, numbers=rows)

    def _model_chart(self, summaries: list[Summary]) -> Chart:
        means, spreads = np.nan_to_num(
            plotted([(s.validation_error, s.spread) for s in summaries], self.scene)
        ).T
        marks: list[Mark] = []
        for at, (mean, spread) in enumerate(zip(means, spreads, strict=True)):
            marks.append(bars(np.array([at + 1]), means[[at]], 0.7, MODEL_TINTS[at]))
            marks.append(Line(curve([at + 1] * 2, [max(mean - spread, 0), mean + spread]), "ink", 1.5))
        view = View(0.5, len(means) + 0.5, 0, float((means + spreads).max()) * 1.08 or 1.0)
        named = ("mean", means), ("σ", spreads)
        rows = [(name, at, y, None) for name, values in named for at, y in enumerate(values.tolist(), 1)]
        ticks = numbered_ticks(len(means))
        return Chart("Mean ± σ", tuple(marks), "model", view=view, x_ticks=ticks, numbers=rows)


def study_folds(scene: PointsScene, viewport: Viewport, count: int) -> Iterator[FoldsReport]:
    X, y, folds = training_folds(scene, count)
    results: list[tuple[FoldResult, ...]] = [()] * len(scene.models)
    outlines: list[tuple[Array, ...]] = [()] * len(scene.models)
    runs = [cross_validate(entry.learner, X, y, folds) for entry in scene.models]
    blank = FoldsReport(scene, viewport, folds, (), ())
    for fold in range(fold_count(folds)):
        for at, run in enumerate(runs):
            result = next(run)
            results[at] += (result._replace(model=None),)
            if fold < MOST_OUTLINES:
                outlines[at] += (
                    BREAK if result.model is None else ModelView(scene, result.model, viewport, 128).outline,
                )
            yield replace(blank, results=tuple(results), outlines=tuple(outlines))


def _point(page: OpenInspector[PointsScene, Options, FoldsReport], pointer: Pointer | None) -> None:
    if pointer is not None and pointer.chart == 0:
        page.choose(shown=min(max(round(pointer.place[0]) - 1, 0), page.detail.count - 1))


FOLDS: Study[PointsScene, Options] = Study(
    "folds",
    "Cross-validation",
    "Cross-validation splits the training points into folds, trains without each fold in turn, "
    "and scores on it. Models side by side get the same folds.",
    lambda in_view, options, viewport: study_folds(in_view.scene, viewport, folds_as_count(options.folds)),
    same_models_and_data,
    applies=is_supervised,
    options=Options(),
    stored=("folds",),
    resolve=with_valid_folds,
    controls=[
        fold_choice("fold_count"),
        option(
            "fold_shown",
            "shown",
            Slider(
                "Show fold",
                lambda page: page.detail.count - 1 if page.detail else 0,
                "Its points are ringed, and its fit is red.",
            ),
            enabled=lambda page: page.detail,
        ),
    ],
    charts=(2, 1),
    point=_point,
)
CROSS_VALIDATE = opening_command("cross_validate", "Cross-Validate", FOLDS)
