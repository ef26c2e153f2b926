"""The Residuals inspector: the residuals in one round of boosting, and the tree fitted to them."""

import numpy as np

from algorithms.core.capabilities import HasCorrections
from algorithms.core.model import Model
from playground.render.facts import fact, remark
from playground.render.marks import Chart, Dots, Line, curve
from playground.render.selection import at_most
from playground.render.view import View
from playground.workbench.inspectors import Inspector, InspectorResult, model_is
from playground.workbenches.points.inspectors.common import PointsInspection, answers
from playground.workbenches.points.pictures.profiles import MOST_PLOTTED


def inspect_residuals(inspection: PointsInspection) -> InspectorResult:
    model: Model = inspection.model
    scene = inspection.scene
    X, y = answers(inspection, at_most(scene.training_rows, MOST_PLOTTED))
    if not isinstance(model, HasCorrections) or X.shape[1] != 1:
        raise ValueError("The residuals can be drawn with their tree only for one input.")
    before, fitted = model.latest_correction(X)
    residuals = curve(X, y - before)
    around = View.around(residuals)
    # The scale shrinks in stages, so that the residuals are seen to shrink too.
    reach = 1.05 * 4.0 ** np.ceil(np.log(np.abs(y - before).max() or 1.0) / np.log(4))
    inputs = np.linspace(around.left, around.right, 600)[:, None]
    marks = (
        Line(curve(around[:2], [0, 0]), "muted", 1),
        Dots(residuals, "warning", 6),
        Line(curve(inputs, model.latest_correction(inputs)[1]), 2, 2.2, name="this round's tree", front=True),
    )
    chart = Chart("Residuals", marks, scene.axis_titles[0], "", View(*around[:2], -reach, reach))
    facts = (
        fact("mean squared residual", np.mean((y - before) ** 2)),
        fact("with the whole tree added", np.mean((y - before - fitted) ** 2)),
        fact("with the share η added", np.mean((y - model.predict(X)) ** 2)),
        remark("Each tree is fitted to the residuals of the earlier trees."),
    )
    return InspectorResult((chart,), facts)


RESIDUALS = Inspector("residuals", "Residuals", inspect_residuals, applies=model_is(HasCorrections))
