"""Many fits at once: bias, variance and noise where the truth is known, and variance alone elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, mesh
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.bias_variance import bias_variance
from algorithms.evaluation.bootstrap import bootstrap
from algorithms.evaluation.refits import Refits
from playground.render.colours import heat_image
from playground.render.contours import contour, shade
from playground.render.facts import Fact, fact, remark
from playground.render.marks import BREAK, Area, Chart, Label, Line, Mark, Tint, box, curve, joined
from playground.render.selection import at_most
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.wording import counted, shortened
from playground.workbench.forms import Dropdown
from playground.workbench.inspectors import InspectorResult, OpenInspector, Study, option
from playground.workbench.session import InView
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.shapes import INPUT_RANGE, Truth
from playground.workbenches.points.sources import current_sample
from playground.workbenches.points.studies.common import (
    is_supervised,
    numbered_ticks,
    numbered_titles,
    opening_command,
    same_models_and_data,
)
from playground.workbenches.points.training import error_text

PLACES = 150  # along the input
MOST_DRAWN = 50  # fits
TINTS: dict[str, Tint] = {"bias²": 1, "variance": "accent", "noise": "muted"}


class Options(NamedTuple):
    resamples: int = 50


class Estimate(NamedTuple):
    parts: dict[str, float]
    total: float | None  # the expected error, measured apart from its parts
    refits: Refits
    on_canvas: tuple[Mark, ...]
    along: tuple[Line, ...] = ()  # the parts at each input


@dataclass(frozen=True, eq=False)
class VarianceReport:
    scene: PointsScene
    estimates: tuple[Estimate, ...]  # by model
    done: float

    def result(
        self, in_view: InView[PointsScene], options: Options, room: tuple[float, float]
    ) -> InspectorResult:
        own, task = self.estimates[min(in_view.active, len(self.estimates) - 1)], self.scene.task
        headings = brief_headings = ["variance"]
        if own.total is not None:
            headings = ["bias²", "+ variance", "+ noise", "= expected error"]
            brief_headings = [*headings[:3], "= expected"]
        table = [
            [
                error_text(None if np.isnan(value) else value, task)
                for value in (*e.parts.values(), e.total)
                if value is not None
            ]
            for e in self.estimates
        ]
        if len(table) == 1:
            facts = [fact(heading, text) for heading, text in zip(headings, table[0], strict=True)]
        else:
            rows = [
                (shortened(title, 16), *texts)
                for title, texts in zip(numbered_titles(self.scene), table, strict=True)
            ]
            facts = [Fact("each model", (("", *brief_headings), *rows))]
        fits, size = (
            counted(len(own.refits.predictions), "fit"),
            counted(len(self.scene.scored_rows(False)), "point"),
        )
        if own.total is not None:
            facts.append(remark(f"{fits}, each to {size} newly drawn from the true curve."))
        else:
            meaning = (
                " Variance is the share of fits that disagree with the majority."
                if task == "classification"
                else ""
            )
            facts.append(
                remark(
                    f"{fits}, each to a resample of your {size}.{meaning} Bias and noise need a true curve."
                )
            )
        blurred = [at + 1 for at, estimate in enumerate(self.estimates) if _bias_is_uncertain(estimate)]
        if blurred:
            whose = f" of model {', '.join(map(str, blurred))}" if len(self.estimates) > 1 else ""
            facts.append(remark(f"The fits{whose} vary too much for their bias² to be told from 0."))
        if own.refits.failed:
            facts.append(remark(f"{counted(own.refits.failed, 'data set')} gave no fit. {own.refits.reason}"))
        charts = (self._stacks(), _along_chart(own.along, self.scene)) if own.along else (self._stacks(),)
        return InspectorResult(
            charts, tuple(facts), on_each_canvas=[estimate.on_canvas for estimate in self.estimates]
        )

    def _stacks(self) -> Chart:
        names, unit = list(self.estimates[0].parts), 100 if self.scene.task == "classification" else 1
        parts = np.clip(np.nan_to_num([list(e.parts.values()) for e in self.estimates]) * unit, 0, 1e100)
        tops = parts.cumsum(axis=1)
        ceiling = (
            1.18 * min(tops.max(), 12 * tops[:, -1].min() or np.inf) or 1.0
        )  # so one cannot dwarf the rest
        squeeze = ceiling / np.maximum(tops[:, -1:], ceiling)  # a bar that is cut keeps its proportions
        marks: list[Mark] = []
        for column, name in enumerate(names):
            spans = squeeze * np.column_stack([tops[:, column] - parts[:, column], tops[:, column]])
            boxes = [box(View(at + 0.65, at + 1.35, low, high)) for at, (low, high) in enumerate(spans)]
            marks += [Area(joined(boxes), TINTS[name], 0.75), Line(BREAK, TINTS[name], name=name)]
        marks += [
            Label(at + 1, ceiling, "▲", anchor=(0.5, 0))
            for at in np.flatnonzero(tops[:, -1] > ceiling).tolist()
        ]
        margin = 0.6 if len(parts) > 1 else 1.2  # a single bar would fill the chart
        view = View(1 - margin, len(parts) + margin, 0, float(ceiling))
        ticks = numbered_ticks(len(parts)) if len(parts) > 1 else ()
        return Chart(
            "Parts of the error" if len(names) > 1 else "How much the fits vary",
            tuple(marks),
            "model" if len(parts) > 1 else "",
            "%" if unit > 1 else "",
            view,
            ticks,
        )


def _bias_is_uncertain(estimate: Estimate) -> bool:
    """Whether the estimate of bias² is unreliable.

    Chance alone moves it by about variance / N, and by more if a few fits are extreme.
    """
    parts, fits = estimate.parts, len(estimate.refits.predictions)
    return (
        estimate.total is not None
        and fits > 1
        and 3 * parts["variance"] / fits > max(parts["bias²"], parts["noise"])
    )


def known_truth(scene: PointsScene) -> Truth | None:
    """The sample's true curve. There is none once the user has drawn or moved a point."""
    sample = current_sample(scene)
    is_untouched = scene.task == "regression" and not scene.points.drawn.any()
    return sample.truth if sample is not None and is_untouched else None


def study_variance(scene: PointsScene, viewport: Viewport, count: int) -> Iterator[VarianceReport]:
    if not len(scene.scored_rows(test=False)):
        raise ValueError("There are no points to learn from.")
    estimate = _decomposed if known_truth(scene) else _curves if scene.task == "regression" else _boundaries
    runs = [estimate(scene, entry.learner, viewport, count) for entry in scene.models]
    for attempt, estimates in enumerate(zip(*runs, strict=True), 1):
        yield VarianceReport(scene, estimates, attempt / count)


def _decomposed(
    scene: PointsScene, learner: TabularLearner, viewport: Viewport, count: int
) -> Iterator[Estimate]:
    truth, noise, size = known_truth(scene), scene.recipe.noise, len(scene.training_rows)
    assert truth is not None
    xs = INPUT_RANGE[0] + np.ptp(INPUT_RANGE) * (np.arange(PLACES) + 0.5) / PLACES

    def draw(rng: np.random.Generator) -> tuple[Array, Array]:
        xy = truth(size, noise, rng)[0]
        return xy[:, :1], xy[:, 1]

    true_curve = Line(curve(xs, truth.mean(xs)), "ink", 1.8, dashed=True, front=True, name="true curve")
    for found in bias_variance(
        learner, draw, truth.mean, lambda x: truth.variance(x, noise), xs[:, None], count
    ):
        parts = dict(zip(TINTS, (found.bias_squared, found.variance, found.noise), strict=True))
        fits = found.refits.predictions
        apparent, scatter = (found.mean - truth.mean(xs)) ** 2, fits.var(axis=0) if len(fits) else np.nan * xs
        by_chance = np.minimum(scatter / max(len(fits) - 1, 1), apparent)
        along = apparent - by_chance, scatter + by_chance, truth.variance(xs, noise)
        lines = tuple(
            Line(curve(xs, values), TINTS[name], 1.8, name=name)
            for values, name in zip(along, TINTS, strict=True)
        )
        marks = (*_fit_marks(xs, found.refits.predictions, found.mean, viewport), true_curve)
        yield Estimate(parts, found.expected_error, found.refits, marks, lines)


def _curves(
    scene: PointsScene, learner: TabularLearner, viewport: Viewport, count: int
) -> Iterator[Estimate]:
    X, y = scene.problem(scene.training_rows)
    assert y is not None
    if scene.is_sliced:
        yield from _sliced_curves(scene, learner, viewport, count)
        return
    xs = np.linspace(X.min(), X.max(), PLACES)
    for found in bootstrap(learner, X, y, xs[:, None], count):
        marks = _fit_marks(xs, found.refits.predictions, found.consensus, viewport)
        along = (Line(curve(xs, found.variances), TINTS["variance"], 1.8),)
        yield Estimate({"variance": found.variance}, None, found.refits, marks, along)


def _sliced_curves(
    scene: PointsScene, learner: TabularLearner, viewport: Viewport, count: int
) -> Iterator[Estimate]:
    """Bootstrap a regression. The fits are drawn in the slice, and measured at the training points."""
    X, y = scene.problem(scene.training_rows)
    assert y is not None
    xs, ys = viewport.axes(48)
    nodes = curve(xs, xs) if scene.coloured_target is None else mesh(xs, ys)
    places = np.vstack([scene.inputs_at(nodes), X[at_most(np.arange(len(X)), 1000)]])
    for found in bootstrap(learner, X, y, places, count):
        shown, variances = slice(len(nodes)), np.nan_to_num(found.variances)
        marks = _fit_marks(xs, found.refits.predictions[:, : len(xs)], found.consensus[: len(xs)], viewport)
        if scene.coloured_target is not None:
            doubt = variances[shown].reshape(len(ys), len(xs)) / (variances[shown].max() or 1.0)
            marks = (replace(shade(heat_image(doubt), xs, ys), covers=True, name="disagreement"),)
        yield Estimate({"variance": float(found.variances[len(nodes) :].mean())}, None, found.refits, marks)


def _boundaries(
    scene: PointsScene, learner: TabularLearner, viewport: Viewport, count: int
) -> Iterator[Estimate]:
    """Bootstrap a classifier.

    The fits are drawn over the whole view, but variance is measured at the training points, because empty
    corners do not matter.
    """
    X, y = scene.problem(scene.training_rows)
    assert y is not None
    xs, ys = viewport.axes(96 if scene.width <= 20 else 40)
    nodes = mesh(xs, ys)
    lines = [BREAK]

    def borders(labels: Array) -> Array:
        grid = np.pad(labels[: len(nodes)].reshape(len(ys), len(xs)), 1, mode="edge")
        later = np.flatnonzero(np.bincount(grid.ravel()))[1:]
        return np.vstack([BREAK, *(contour(xs, ys, _smoothed(grid == label), 0.5) for label in later)])

    for found in bootstrap(
        learner, X, y, np.vstack([scene.inputs_at(nodes), X[at_most(np.arange(len(X)), 1000)]]), count
    ):
        fits, marks = found.refits.predictions, list[Mark]()
        if len(fits):
            lines += [borders(fit) for fit in fits[len(lines) - 1 : MOST_DRAWN]]
            doubt = shade(heat_image(found.variances[: len(nodes)].reshape(len(ys), len(xs))), xs, ys)
            marks = [
                replace(doubt, covers=True),
                Line(np.vstack(lines), "accent", 1, opacity=0.3, name="each fit"),
                Line(borders(found.consensus), 1, 2.8, name="majority vote"),
            ]
        yield Estimate(
            {"variance": float(found.variances[len(nodes) :].mean())}, None, found.refits, tuple(marks)
        )


def _smoothed(mask: Array) -> Array:
    """The mean of each block of 3 × 3 cells, which smooths the mesh's stairs."""
    ones = mask.view(np.uint8)
    rows = ones[:-2] + ones[1:-1] + ones[2:]
    return np.asarray((rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9)


def _fit_marks(xs: Array, fits: Array, mean: Array, viewport: Viewport) -> tuple[Mark, ...]:
    paths = joined([curve(xs, fit) for fit in fits[:MOST_DRAWN]])
    return Line(viewport.clipped(paths), "accent", 1, opacity=0.22, name="each fit"), Line(
        viewport.clipped(curve(xs, mean)), 1, 2.8, name="mean fit"
    )


def _along_chart(lines: tuple[Line, ...], scene: PointsScene) -> Chart:
    xs, heights = lines[0].xy[:, 0], np.clip(np.nan_to_num([line.xy[:, 1] for line in lines]), 0, 1e100)
    top = 1.08 * min(heights.max(), 5 * np.quantile(heights.max(axis=0), 0.8)) or 1.0  # the ends can be huge
    marks = tuple(
        replace(line, xy=curve(xs, np.minimum(row, 4 * top)))
        for line, row in zip(lines, heights, strict=True)
    )
    left, right = View.around(curve(xs, xs), 0.01)[:2]
    return Chart(
        "At each input", marks, scene.axis_titles[0], view=View(left, right, -0.03 * top, float(top))
    )


def _valid(in_view: InView[PointsScene], options: Options) -> Options:
    return options if isinstance(options.resamples, int) and 2 <= options.resamples <= 1000 else Options()


def _counts(page: OpenInspector[PointsScene, Options]) -> list[tuple[str, int]]:
    return [(f"{count} data sets", count) for count in sorted({20, 50, 200, page.options.resamples})]


BIAS: Study[PointsScene, Options] = Study(
    "bias",
    "Bias and variance",
    "Fits the model to many data sets, and draws every fit with their mean in orange. On a sample with a "
    "true curve it splits the expected error into bias², variance and noise; on other points it resamples.",
    lambda in_view, options, viewport: study_variance(in_view.scene, viewport, options.resamples),
    same_models_and_data,
    applies=is_supervised,
    options=Options(),
    stored=("resamples",),
    resolve=_valid,
    controls=[option("resamples", "resamples", Dropdown("Refit on", _counts))],
    charts=(1, 1),
)
BIAS_AND_VARIANCE = opening_command("bias_variance", "Bias and Variance", BIAS)
