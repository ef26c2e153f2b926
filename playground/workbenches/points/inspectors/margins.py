"""The usual losses against the margin, with the training points on them."""

import numpy as np

from algorithms.core.capabilities import HasMargins
from algorithms.descent.losses import losses_of_margins
from playground.render.facts import fact, remark
from playground.render.linking import Link
from playground.render.marks import Chart, Line, Mark, Tint, curve
from playground.render.selection import at_most
from playground.render.view import View
from playground.workbench.inspectors import Inspector, InspectorResult, linked
from playground.workbenches.points.inspectors.common import PointsInspection, answers
from playground.workbenches.points.pictures.points import class_dots

TINTS: dict[str, Tint] = {"0–1": "ink", "perceptron": 4, "hinge": 2, "log": "accent", "squared": 3}
MOST_PLOTTED = 200
REACHES = (3.0, 5.0, 10.0)  # of the horizontal axis
TOP = 4.2


def inspect_margins(inspection: PointsInspection) -> InspectorResult:
    model, rows = inspection.model, inspection.scene.scored_rows(test=False)
    X, columns = answers(inspection, rows)
    scores = model.margins(X) if isinstance(model, HasMargins) else None
    if scores is None:
        raise ValueError("Margins need a model with a signed score, and two classes.")
    margins = (2 * columns - 1) * scores
    facts = [fact(f"mean {name} loss", losses.mean()) for name, losses in losses_of_margins(margins).items()]
    facts.append(fact("least margin", margins.min()))

    reach = next((reach for reach in REACHES if np.abs(margins).max() <= reach), REACHES[-1])
    view = View(-reach * 1.03, reach * 1.03, -0.25, TOP)
    along = np.union1d(np.linspace(-reach, reach, 201), [0, 1e-9, 1])
    marks: list[Mark] = [
        Line(curve(along, np.minimum(losses, 3 * TOP)), TINTS[name], 1.6, name=name)
        for name, losses in losses_of_margins(along).items()
    ]
    plotted = at_most(np.arange(len(rows)), MOST_PLOTTED)
    points = inspection.scene.points[rows[plotted]]
    across = np.clip(margins[plotted], -reach, reach)
    places = np.vstack([curve(across, losses) for losses in losses_of_margins(margins[plotted]).values()])
    marks += class_dots(places, np.tile(points.labels, len(TINTS)), np.zeros(len(places), bool), 6)
    if beyond := int(np.count_nonzero(np.abs(margins) > reach)):
        facts.append(fact(f"beyond ±{reach:g}, drawn at the edge", beyond))
    facts.append(remark("A point left of 0 is a mistake. Point at one to find it on the canvas."))
    chart = Chart("Loss of each training point", tuple(marks), "margin y·f(x)", view=view)
    return InspectorResult((chart,), tuple(facts), detail=Link(points.xy, places))


LOSSES = Inspector(
    "losses",
    "Losses",
    inspect_margins,
    applies=lambda in_view: (
        len(getattr(in_view.model, "classes", ())) == 2 and isinstance(in_view.model, HasMargins)
    ),
    point=lambda page, pointer: linked(page.detail, pointer),
)
