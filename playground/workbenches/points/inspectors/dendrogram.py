"""The tree of merges, with the cut that leaves k clusters."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasClusterLabels, HasMerges
from playground.render.facts import fact, remark
from playground.render.marks import Chart, Label, Line, Mark, curve, joined
from playground.render.view import View
from playground.wording import counted
from playground.workbench.inspectors import Inspector, InspectorResult, OpenInspector, Pointer, model_is
from playground.workbench.model_edits import change_settings
from playground.workbenches.points.inspectors.common import PointsInspection
from playground.workbenches.points.overlays.clusters import COLOURS
from playground.workbenches.points.scene import PointsScene

MOST_DRAWN = 1_000  # the lowest merges of a larger tree are too small to see


def inspect_dendrogram(inspection: PointsInspection) -> InspectorResult:
    """Draw the dendrogram. The result's detail is the height of each merge."""
    model = inspection.model
    if not isinstance(model, HasMerges) or not isinstance(model, HasClusterLabels):
        raise ValueError("This model has no tree of merges.")
    (brackets, members), labels, made = model.merge_brackets(), model.cluster_labels(), model.merges_made
    if not len(brackets):
        raise ValueError("A tree of merges needs at least two points.")
    heights, n = brackets[:, 1, 1], len(labels)
    first, k = max(len(brackets) - MOST_DRAWN, 0), min(inspection.learner.k, n)
    done, colours = brackets[first:made], labels[members[first:made]] % COLOURS
    marks: list[Mark] = [Line(joined(brackets[max(made, first) :]), "muted", 1.2, opacity=0.7)]
    marks += [Line(joined(done[colours == colour]), colour, 1.5) for colour in np.unique(colours).tolist()]
    top = float(heights[-1]) or 1.0
    levels = np.concatenate([[0], heights, [1.1 * top]])
    cut, view = (
        levels[n - k : n - k + 2].mean(),
        View(-0.5 - n / 50, n - 0.5 + n / 50, -0.02 * top, 1.14 * top),
    )
    marks += [
        Line(curve(view[:2], [cut, cut]), "accent", 2, dashed=True, front=True),
        Label(view.right, cut, f"↕ {counted(k, 'cluster')}", "accent", (1.05, 0.5), plate=True),
    ]
    facts = [fact("clusters now", n - made), fact("largest sizes", np.sort(np.bincount(labels))[::-1][:8])]
    facts += [fact("last merge under the cut", heights[n - k - 1])] if k < n else []
    facts += [fact("first merge over it", heights[n - k])] if k > 1 else []
    facts.append(remark("Drag the cut up or down. A large gap between merges is a good place for it."))
    chart = Chart("Merges, at their distance", tuple(marks), "points", "distance", view, x_ticks=())
    return InspectorResult((chart,), tuple(facts), detail=heights.copy())


def _move_cut(page: OpenInspector[PointsScene, None, Array], pointer: Pointer) -> None:
    session, k = page.session, 1 + int((page.detail > pointer.place[1]).sum())
    session.play(True)  # otherwise the edit would show the first step
    session.apply("Move the cut", lambda scene: change_settings(scene, session.active, k=k))


DENDROGRAM = Inspector(
    "dendrogram",
    "Dendrogram",
    inspect_dendrogram,
    applies=model_is(HasMerges),
    click=_move_cut,
    drags=True,
    edits=("k",),
)
