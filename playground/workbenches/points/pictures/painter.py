"""The picture of one step of a model of points."""

import math
from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.capabilities import HasCentres, HasHeldOutLoss, HasLocalFits
from algorithms.core.step import Step
from playground.clock import busy_time
from playground.render.marks import Chart, Dots, Line, Mark
from playground.workbench.painter import NO_LINE, Drawing, Painter, Picture, Readings
from playground.workbenches.points.measures import scored_points
from playground.workbenches.points.overlays import OVERLAYS
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.pictures.probe import probe
from playground.workbenches.points.pictures.profiles import stand_in_chart
from playground.workbenches.points.pictures.table_marks import caption
from playground.workbenches.points.scene import PointsScene

FULL_CELLS = 360
MOST_DRAFT_CELLS = 200
FEWEST_CELLS = {False: 56, True: 40}  # by whether the canvas is small


@dataclass
class DrawingCost:
    """The measured cost of drawing, which decides how fine a draft is.

    It is kept between painters, and only the worker thread uses it.
    """

    seconds_per_node: float = 2e-7

    def cells(self, budget: float | None, small_canvas: bool = False) -> int:
        if budget is None:
            return FULL_CELLS
        # Round coarsely, so that the picture does not flicker from frame to frame.
        affordable = int(math.sqrt(budget / self.seconds_per_node)) // 8 * 8
        return min(max(affordable, FEWEST_CELLS[small_canvas]), MOST_DRAFT_CELLS)

    def record(self, cells: int, seconds: float) -> None:
        self.seconds_per_node += 0.3 * (max(seconds, 1e-5) / cells**2 - self.seconds_per_node)


class PointsPainter(Painter[PointsScene]):
    """Draws a model of points. The drawing's detail is the centres that the user can drag, if any."""

    def draw(self, step: Step, budget: float | None) -> Drawing:
        cost: DrawingCost = self.memory.setdefault("effort", DrawingCost())
        started = busy_time()
        model = step.model
        model_view = ModelView(self.scene, model, self.viewport, cost.cells(budget, self.viewport.shrink < 1))
        if type(model) not in self._offered:
            self._offered[type(model)] = tuple(
                overlay.key for overlay in OVERLAYS if overlay.applies(model_view)
            )
        offered = self._offered[type(model)]
        scene = self.scene
        marks: list[Mark] = [
            Line(model_view.outline, "ink", 1.8, name="boundary" if model_view.has_regions else "")
        ]
        if scene.coloured_target is not None:
            marks = [Line(model_view.outline, "ink", 1, opacity=0.45, name="equal predictions")]
        elif scene.task == "regression":
            marks = [Line(model_view.outline, "accent", 2.6, name="fitted curve")]
        wanted = [overlay for overlay in OVERLAYS if overlay.key in offered and overlay.key in self.switches]
        undrawn = [overlay for overlay in wanted if scene.is_sliced and not overlay.in_slices]
        for overlay in wanted:
            if overlay not in undrawn:
                marks += overlay.draw(model_view)
        if undrawn and self.viewport.shrink == 1:
            titles = "; ".join(overlay.title for overlay in undrawn)
            marks += caption(
                f"Not drawn in a slice: {titles}",
                self.viewport,
                1,
                "muted",
            )
        if (shrink := self.viewport.shrink) < 1:
            marks = [replace(m, size=round(m.size * shrink)) if isinstance(m, Dots) else m for m in marks]
        if budget is not None:
            cost.record(model_view.cells, busy_time() - started)
        centres = model.trail()[-1] if isinstance(model, HasCentres) and not scene.is_sliced else None
        return Drawing(tuple(marks), model_view.outline, offered, centres)

    def paint(self, step: Step, budget: float | None = None) -> Picture:
        if self.scene.fits(step.model):
            return super().paint(step, budget)
        return Picture((), NO_LINE, (), None, Readings())

    def pointed(self, step: Step | None, place: Array) -> list[Mark]:
        model = step.model if step is not None and self.scene.fits(step.model) else None
        return probe(self.scene, model, self.viewport, place)

    def stand_in(self, step: Step) -> Chart | None:
        has_no_loss = self.learner.has_prior or isinstance(step.model, HasLocalFits)
        has_no_curve = not self.learner.iterative or (step.measure is None and has_no_loss)
        return stand_in_chart(self.scene, step.model) if has_no_curve else None

    def held_out_loss(self, step: Step) -> float | None:
        model, (X, y) = step.model, self._test_points
        if not isinstance(model, HasHeldOutLoss) or not len(X) or not self.scene.fits(model):
            return None
        if not len(model.classes):
            return model.loss_on(X, y)
        if not np.isin(y, model.classes).all():  # a class that training never saw has no score
            return None
        return model.loss_on(X, np.searchsorted(model.classes, y))

    @cached_property
    def _test_points(self) -> tuple[Array, Array]:
        return scored_points(self.scene, test=True)

    @cached_property
    def _offered(self) -> dict[type, tuple[str, ...]]:
        """The overlays that apply to each kind of model met so far."""
        return {}
