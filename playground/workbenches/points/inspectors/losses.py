"""The usual losses and a typed one, against the margin or the error, with the training points on them."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasMargins
from algorithms.descent.losses import losses_of_margins
from algorithms.descent.typed_losses import RegressionLoss, TypedLoss
from algorithms.formulas.formula import Formula
from playground.render.facts import Fact, fact, remark
from playground.render.linking import Link
from playground.render.marks import Chart, Line, Mark, Tint, curve
from playground.render.selection import at_most
from playground.render.view import View
from playground.workbench.inspectors import Inspector, InspectorResult, has_step, linked
from playground.workbenches.points.inspectors.common import PointsInspection, answers
from playground.workbenches.points.pictures.points import class_dots

TINTS: dict[str, Tint] = {
    "0–1": "ink",
    "perceptron": 4,
    "hinge": 2,
    "log": "accent",
    "squared": 3,
    "absolute": 2,
    "typed": "warning",
}
OWN_LOSSES = {
    "perceptron": "perceptron",
    "svm": "hinge",
    "svm-gd": "hinge",
    "logistic": "log",
    "least-squares": "squared",
}
MOST_PLOTTED = 200
REACHES = (3.0, 5.0, 7.0, 10.0)  # of the horizontal axis
TOP = 4.2


class Losses(NamedTuple):
    at: Array  # the margins, or the errors
    losses: dict[str, Array]


def inspect_losses(inspection: PointsInspection) -> InspectorResult:
    loss = getattr(inspection.model, "loss", None)
    typed = loss.formula if isinstance(loss, TypedLoss) else None
    rows = inspection.scene.scored_rows(test=False)
    inspect = _of_errors if inspection.scene.task == "regression" else _of_margins
    return inspect(inspection, rows, typed)


def _of_margins(inspection: PointsInspection, rows: Array, typed: Formula | None) -> InspectorResult:
    def losses_at(margins: Array) -> dict[str, Array]:
        return losses_of_margins(margins) | ({"typed": typed.value(m=margins)} if typed else {})

    model, (X, columns) = inspection.model, answers(inspection, rows)
    scores = model.margins(X) if isinstance(model, HasMargins) else None
    if scores is None:
        raise ValueError("Margins need a model with a signed score, and two classes.")
    margins = (2 * columns - 1) * scores
    reach = next((reach for reach in REACHES if np.abs(margins).max() <= reach), REACHES[-1])
    along = np.union1d(np.linspace(-reach, reach, 201), [0, 1e-9, 1])
    facts = [fact("least margin", margins.min())]
    if beyond := int(np.count_nonzero(np.abs(margins) > reach)):
        facts.append(fact(f"beyond ±{reach:g}, drawn at the edge", beyond))
    facts.append(remark("A point left of 0 is a mistake. Point at one to find it on the canvas."))
    curves, points = Losses(along, losses_at(along)), Losses(margins, losses_at(margins))
    in_use = "typed" if typed else OWN_LOSSES.get(inspection.learner.key, "")
    return _result(inspection, rows, curves, points, "margin y·f(x)", TOP, facts, in_use)


def _of_errors(inspection: PointsInspection, rows: Array, typed: Formula | None) -> InspectorResult:
    def losses_at(errors: Array, actual: Array | float) -> dict[str, Array]:
        usual = {"squared": errors**2, "absolute": np.abs(errors)}
        return usual | ({"typed": typed.value(g=actual + errors, a=actual)} if typed else {})

    X, actual = answers(inspection, rows)
    errors, middle = inspection.model.predict(X) - actual, float(np.median(actual))
    if not np.abs(errors).max() < 1e100:
        raise ValueError("The errors are too large to draw.")
    reach = 2.0 ** np.ceil(np.log2(max(np.abs(errors).max(), 1e-100)))  # so that the axis seldom changes
    along = np.linspace(-reach, reach, 201)
    curves, points = Losses(along, losses_at(along, middle)), Losses(errors, losses_at(errors, actual))
    too_high = np.count_nonzero(errors > 1e-9 * reach)  # the fit may pass exactly through some points
    facts = [fact("guesses that are too high", f"{too_high:,} of {len(errors):,}")]
    if typed and not np.allclose(points.losses["typed"], losses_at(errors, middle)["typed"]):
        facts.append(remark(f"The typed curve is for a = {middle:.3g}. Each point has its own a."))
    facts.append(remark("Right of 0 the guess is too high. Point at a dot to find it on the canvas."))
    in_use = points.losses[inspection.learner.loss]
    highest = np.abs(in_use[np.isfinite(in_use)]).max(initial=0)
    top = 1.05 * 2.0 ** np.ceil(np.log2(highest or reach))
    return _result(inspection, rows, curves, points, "guess − actual", top, facts, inspection.learner.loss)


def _result(
    inspection: PointsInspection,
    rows: Array,
    curves: Losses,
    points: Losses,
    axis: str,
    top: float,
    facts: list[Fact],
    in_use: str,
) -> InspectorResult:
    """The points are drawn on the loss that is `in_use`, or on every loss if that is not among them."""
    reach, dotted = curves.at.max(), [in_use] if in_use in points.losses else list(points.losses)
    lowest = min(np.min(values[np.isfinite(values)], initial=0) for values in points.losses.values())
    bottom = max(lowest, -10 * top) - 0.06 * top
    marks: list[Mark] = [
        Line(
            curve(curves.at, np.clip(losses, 3 * bottom - top, 3 * top)),
            TINTS[name],
            3.0 if name == in_use else 1.6,
            dashed=name == "perceptron",
            name=name,
        )
        for name, losses in curves.losses.items()
    ]
    plotted = at_most(np.arange(len(rows)), MOST_PLOTTED)
    shown, across = inspection.scene.points[rows[plotted]], np.clip(points.at[plotted], -reach, reach)
    places = np.vstack([curve(across, points.losses[name][plotted]) for name in dotted])
    labels = shown.labels if inspection.scene.task == "classification" else np.full(len(shown), -1)
    marks += class_dots(places, np.tile(labels, len(dotted)), np.zeros(len(places), bool), 6)
    means = [fact(f"mean {name} loss", losses.mean()) for name, losses in points.losses.items()]
    view = View(-reach * 1.03, reach * 1.03, bottom, top)
    chart = Chart("Loss of each training point", tuple(marks), axis, view=view)
    return InspectorResult((chart,), (*means, *facts), detail=Link(shown.xy, places))


LOSSES = Inspector(
    "losses",
    "Losses",
    inspect_losses,
    applies=lambda in_view: (
        (len(getattr(in_view.model, "classes", ())) == 2 and isinstance(in_view.model, HasMargins))
        or (has_step(in_view) and isinstance(in_view.learner, RegressionLoss))
    ),
    point=lambda page, pointer: linked(page.detail, pointer),
)
