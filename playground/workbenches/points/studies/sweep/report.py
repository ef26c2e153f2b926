"""Sweeping one setting or two, or the number of points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.settings import FORMULA_KINDS, Setting
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.cross_validation import Summary
from algorithms.evaluation.learning_curve import learning_curve, sizes_for
from algorithms.evaluation.sweep import Cell, best, sweep, sweep_loss
from algorithms.evaluation.sweep_values import settings_for, sweepable, values_for
from algorithms.features import FeatureSettings
from playground.render.facts import fact, remark
from playground.render.marks import Chart, Dots, Label, Line, Mark, box, curve
from playground.render.view import View
from playground.wording import counted, number_text
from playground.workbench.inspectors import InspectorResult
from playground.workbench.session import InView
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.studies.common import error_name, plotted, training_folds
from playground.workbenches.points.studies.sweep import charts as sweep_charts
from playground.workbenches.points.training import error_text

POINTS = "points"  # used in place of a setting's name, for a learning curve
VALUES_EACH = {1: 12, 2: 6}  # by the number of settings


class Axis(NamedTuple):
    name: str
    label: str
    values: tuple[float | str, ...]  # numbers or formulas

    @property
    def ticks(self) -> list[str]:
        """A formula is too long for a tick, so it gets a number."""
        return [f"#{at}" if isinstance(v, str) else number_text(v, 3) for at, v in enumerate(self.values, 1)]


def choices_for(learner: TabularLearner) -> dict[str, Setting]:
    """The settings that can be swept.

    The degree is one even without features, as sweeping it turns polynomial features on.
    """
    found = sweepable(learner) | {n: s for n, s in learner.applicable().items() if s.kind in FORMULA_KINDS}
    if isinstance(learner, FeatureSettings) and learner.features == "none":
        degree = {"degree": replace(learner.describe()["degree"], label="Polynomial degree")}
        return found | degree if learner.iterative else degree | found
    return found


def usual_axis(learner: TabularLearner, name: str, axis_count: int) -> Axis:
    described = choices_for(learner)[name]
    if described.kind in FORMULA_KINDS:
        return Axis(
            name, described.label, tuple(dict.fromkeys([getattr(learner, name), *described.examples]))
        )
    return Axis(name, described.label, tuple(values_for(described, VALUES_EACH[axis_count])))


def settings_at(learner: TabularLearner, values: dict[str, Any]) -> dict[str, object]:
    needs_features = (
        "degree" in values and isinstance(learner, FeatureSettings) and learner.features == "none"
    )
    return settings_for(learner, values) | ({"features": "poly"} if needs_features else {})


@dataclass(frozen=True, eq=False)
class SweepReport:
    scene: PointsScene
    learner: TabularLearner
    axes: tuple[Axis, ...]
    cells: tuple[Cell, ...] = ()  # without labels, the training error stands for the final loss

    @property
    def done(self) -> float:
        return len(self.cells) / math.prod(len(axis.values) for axis in self.axes)

    @property
    def adoptable(self) -> bool:
        return self.axes[0].name != POINTS

    @property
    def best(self) -> Cell | None:
        return best(self.cells) if self.adoptable and self.scene.task != "unsupervised" else None

    def settings_of(self, cell: Cell) -> dict[str, object]:
        return settings_at(self.learner, cell.values)

    def holds_for(self, learner: TabularLearner) -> bool:
        """Whether `learner` differs from the swept one at most in what was swept."""
        if learner == self.learner or not self.adoptable or type(learner) is not type(self.learner):
            return learner == self.learner
        last = {axis.name: axis.values[-1] for axis in self.axes}
        alike = _at(learner, last) is not None and _at(learner, last) == _at(self.learner, last)
        return alike or self._cell_of(learner) is not None

    def cell_near(self, place: Array) -> Cell | None:
        position = tuple(round(coordinate) for coordinate in place[: len(self.axes)].tolist())
        return next((cell for cell in self.cells if cell.position == position), None)

    def read_out(self, cell: Cell) -> list[Mark]:
        errors, (x, y) = cell.errors, (*cell.position, 0)[:2]
        lines = [self._values_text(cell)]
        if self.scene.task == "unsupervised":
            lines.append(f"loss {number_text(errors.train_error)}")
        elif not math.isnan(errors.validation_error):
            lines += [
                f"validation {self._text(errors.validation_error)}",
                f"training {self._text(errors.train_error)}",
            ]
        if errors.failed:
            lines.append(errors.reason)
        side = 1.1 if x > len(self.axes[0].values) / 2 else -0.1
        if len(self.axes) == 2:
            frame = Line(box(View(x - 0.5, x + 0.5, y - 0.5, y + 0.5)), "ink", 1)
            return [
                frame,
                Label(x - 0.4 * np.sign(side), y, "\n".join(lines), anchor=(side, 0.5), plate=True),
            ]
        view = self._charts(None)[0].view
        assert view is not None
        return [
            Line(curve([x, x], view[2:]), "muted", 1),
            Label(x, view.top, "\n".join(lines), anchor=(side, 0), plate=True),
        ]

    def result(
        self, in_view: InView[PointsScene], options: object, room: tuple[float, float]
    ) -> InspectorResult:
        facts, winner = [], self.best
        if winner is not None:
            facts += [
                fact("best", self._values_text(winner)),
                fact("its validation error", self._text(winner.errors.validation_error)),
            ]
        for axis in self.axes:
            facts += [
                fact(tick, v) for tick, v in zip(axis.ticks, axis.values, strict=True) if isinstance(v, str)
            ]
        if failed := [cell for cell in self.cells if cell.errors.failed]:
            facts.append(
                remark(f"× marks {counted(len(failed), 'value')} that failed. {failed[0].errors.reason}")
            )
        if self.adoptable:
            facts.append(
                remark(
                    "Click a value to use it."
                    + (" The test points were not used." if winner is not None else "")
                )
            )
        return InspectorResult(self._charts(self._cell_of(in_view.learner)), tuple(facts))

    def _charts(self, current: Cell | None) -> tuple[Chart, ...]:
        table = np.full((*(len(axis.values) for axis in self.axes), 3), np.nan)
        for cell in self.cells:
            table[cell.position] = cell.errors[:3]
        unsupervised = self.scene.task == "unsupervised"
        training, validation, spread = np.moveaxis(
            table if unsupervised else plotted(table, self.scene), -1, 0
        )
        labels = [(axis.label, axis.ticks) for axis in self.axes]
        unit = self.learner.loss_name if unsupervised else error_name(self.scene)
        if len(self.axes) == 1:
            charts = [sweep_charts.curves(training, validation, spread, labels[0], unit)]
        elif unsupervised:
            charts = [sweep_charts.heat_map(unit, training, labels)]
        else:
            charts = [
                sweep_charts.heat_map(f"{name} {unit}", errors, labels)
                for name, errors in (("Validation", validation), ("Training", training))
            ]
        view = charts[0].view
        assert view is not None
        marks: list[Mark] = []
        for cell in self.cells:
            x, y = (*cell.position, view.top)[:2]
            if cell.errors.failed:
                marks.append(Label(x, y, "×", "warning", (-1.2, 0.9) if len(self.axes) == 2 else (0.5, 0)))
            if cell is current:
                outline = (
                    curve([x, x], view[2:])
                    if len(self.axes) == 1
                    else box(View(x - 0.48, x + 0.48, y - 0.48, y + 0.48))
                )
                marks.append(Line(outline, "ink", 1.5, dashed=True, name="in use"))
        if (winner := self.best) is not None:
            place = (
                winner.position
                if len(self.axes) == 2
                else (*winner.position, sweep_charts.heights(training, validation)[1][winner.position])
            )
            marks.append(Dots(np.array([place], float), "ink", 16 if len(self.axes) == 1 else 27, "ring"))
        return (replace(charts[0], marks=(*charts[0].marks, *marks)), *charts[1:])

    def _cell_of(self, learner: TabularLearner) -> Cell | None:
        same_kind = self.adoptable and type(learner) is type(self.learner)
        return next(
            (cell for cell in self.cells if same_kind and _at(self.learner, cell.values) == learner), None
        )

    def _values_text(self, cell: Cell) -> str:
        values = {axis.label: cell.values[axis.name] for axis in self.axes}
        return ", ".join(
            f"{label} = {v if isinstance(v, str) else number_text(v)}" for label, v in values.items()
        )

    def _text(self, error: float) -> str:
        return error_text(error, self.scene.task)


def study_sweep(
    scene: PointsScene, learner: TabularLearner, axes: tuple[Axis, ...], fold_count: int
) -> Iterator[SweepReport]:
    grid = {axis.name: axis.values for axis in axes}
    swept = (
        learner.changed(features="poly")
        if "features" in settings_at(learner, dict.fromkeys(grid, 1))
        else learner
    )
    cells: Iterator[Cell]
    if scene.task == "unsupervised":
        cells = (
            Cell(cell.position, cell.values, Summary(cell.loss, failed=bool(cell.reason), reason=cell.reason))
            for cell in sweep_loss(swept, scene.problem(scene.training_rows).X, grid)
        )
    else:
        X, y, folds = training_folds(scene, fold_count)
        cells = sweep(swept, X, y, grid, folds)
    report = SweepReport(scene, learner, axes)
    for cell in cells:
        yield (report := replace(report, cells=(*report.cells, cell)))


def study_learning_curve(
    scene: PointsScene, learner: TabularLearner, fold_count: int
) -> Iterator[SweepReport]:
    X, y, folds = training_folds(scene, fold_count)
    sizes = sizes_for(folds)
    report = SweepReport(scene, learner, (Axis(POINTS, "Training points", tuple(sizes)),))
    for at, (size, errors) in enumerate(learning_curve(learner, X, y, sizes, folds)):
        yield (report := replace(report, cells=(*report.cells, Cell((at,), {POINTS: size}, errors))))


def _at(learner: TabularLearner, values: dict[str, Any]) -> TabularLearner | None:
    try:
        return learner.changed(**settings_at(learner, values))
    except ValueError:
        return None
