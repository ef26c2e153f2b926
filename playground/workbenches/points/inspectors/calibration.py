"""Whether the model's probabilities match how often the points are really positive."""

from typing import NamedTuple

from algorithms.evaluation.calibration import BINS, brier_score, calibration_curve
from playground.render.facts import fact
from playground.render.marks import Area, Chart, Dots, Line, curve, rectangles, segments
from playground.render.view import View
from playground.wording import percent_text, shortened
from playground.workbench.forms import Input
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult, has_step
from playground.workbench.session import InView
from playground.workbenches.points.class_scores import class_scores
from playground.workbenches.points.inspectors.scores import SCORED_POINTS, UNIT_SQUARE, choose_points
from playground.workbenches.points.scene import PointsScene


class Options(NamedTuple):
    test: bool = True  # or the training points, which are also used if there are no test points


def inspect_calibration(inspection: Inspection[PointsScene, Options]) -> InspectorResult[Options]:
    scene = inspection.scene
    test = inspection.options.test and len(scene.scored_rows(test=True)) > 0
    found = class_scores(scene, inspection.model, test)
    if not found.are_probabilities:
        raise ValueError("This model gives no probabilities.")
    probabilities, name = found.known_scores(), shortened(scene.positive_name, 20)
    bins = calibration_curve(found.positive, probabilities)
    xy, (low, high) = curve(bins.predicted, bins.observed), bins.intervals()
    marks = (
        Line(curve([0, 1], [0, 1]), "muted", 1, dashed=True, name="calibrated"),
        Line(
            segments(curve(bins.predicted, low), curve(bins.predicted, high)),
            "accent",
            1,
            opacity=0.45,
            name="95% interval",
        ),
        Line(xy, "accent", 2, name="model"),
        Dots(xy, "accent", 8),
    )
    bars = Area(rectangles((bins.bins + 0.06) / BINS, (bins.bins + 0.94) / BINS, 0, bins.counts), opacity=0.7)
    bars_view = View(UNIT_SQUARE.left, UNIT_SQUARE.right, 0, 1.05 * bins.counts.max())
    charts = (
        Chart("Calibration", marks, f"probability of {name}", f"share that are {name}", UNIT_SQUARE),
        Chart("Points in each bin", (bars,), f"probability of {name}", view=bars_view),
    )
    facts = (
        fact("Brier score", brier_score(found.positive, probabilities)),
        fact("calibration error", percent_text(bins.error)),
        fact("points", len(found.rows)),
    )
    return InspectorResult(charts, facts, detail=Options(test))


def _gives_probabilities(in_view: InView[PointsScene]) -> bool:
    if not has_step(in_view) or in_view.scene.task != "classification":
        return False
    return bool(in_view.model.probabilistic and len(in_view.model.classes) > 1)


CALIBRATION = Inspector(
    "calibration",
    "Calibration",
    inspect_calibration,
    group="Evaluate",
    applies=_gives_probabilities,
    options=Options(),
    controls=[Input("calibration_points", SCORED_POINTS, lambda page: page.detail.test, choose_points)],
    charts=(2, 1),
)
