"""Overlays for clusterings that have no centres."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasClusterLabels, HasCorePoints, HasMerges
from playground.render.colours import CLASS_RGB, region_image
from playground.render.contours import shade
from playground.render.marks import Dots, Line, Mark, curve, joined
from playground.render.selection import at_most
from playground.workbenches.points.overlays.overlay import Overlay
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.pictures.points import point_size

COLOURS = len(CLASS_RGB)  # the colours repeat if there are more clusters
MOST_CIRCLES = 40


def _labels(model_view: ModelView) -> Array | None:
    """Each point's cluster, or None if the points have changed since this step."""
    assert isinstance(model_view.model, HasClusterLabels)
    labels = model_view.model.cluster_labels()
    return labels if len(labels) == len(model_view.scene.points) else None


def _areas(model_view: ModelView) -> list[Mark]:
    labels = _labels(model_view)
    if labels is None or (isinstance(model_view.model, HasMerges) and labels.max() >= COLOURS):
        return []
    cluster = model_view.surface.scores[..., 0].astype(np.intp)
    return [
        shade(region_image(cluster % COLOURS, 0.45 * (cluster >= 0)), *model_view.mesh, name="cluster's area")
    ]


def _clustered_points(model_view: ModelView) -> list[Mark]:
    """Colour the points by cluster.

    Border points are hollow, noise is crossed, and single points are grey.
    """
    if (labels := _labels(model_view)) is None:
        return []
    model, xy = model_view.model, model_view.scene.points.xy
    rows, size = model_view.viewport.thinned(xy, 4 if len(xy) < 20_000 else 7), point_size(len(xy))
    if isinstance(model, HasCorePoints):
        roles = model.roles()
        solid, hollow, noise = (rows[roles[role][rows]] for role in ("core", "border", "noise"))
    else:
        sizes = np.bincount(labels)
        solid, hollow, noise = rows[(sizes[labels[rows]] > 1) | (len(sizes) <= COLOURS)], rows[:0], rows[:0]
    marks: list[Mark] = [Dots(xy[noise], "ink", size + 3, "cross", name="noise")]
    for chosen in (solid, hollow):
        colours = labels[chosen] % COLOURS
        marks += [
            Dots(
                xy[chosen[colours == colour]],
                colour,
                size,
                hollow=chosen is hollow,
                name="border points" if chosen is hollow else "",
            )
            for colour in np.unique(colours).tolist()
        ]
    return marks


def _reach(model_view: ModelView) -> list[Mark]:
    model, xy = model_view.model, model_view.scene.points.xy
    assert isinstance(model, HasCorePoints)
    if _labels(model_view) is None:
        return []
    centres = xy[at_most(np.flatnonzero(model.roles()["spreading"]), MOST_CIRCLES)]
    angles = np.linspace(0, 2 * np.pi, 41)
    circles = centres[:, None] + curve(np.cos(angles), np.sin(angles)) * model.radius()
    return [Line(model_view.viewport.clipped(joined(circles)), "ink", 1, opacity=0.55, name="radius ε")]


def _merges(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasMerges)
    if _labels(model_view) is None:
        return []
    ends = model_view.viewport.clipped(model_view.scene.points.xy[model_view.model.merge_links()])
    return [
        Line(joined(ends[:-1]), "ink", 1, opacity=0.6, name="merges"),
        Line(joined(ends[-1:]), "ink", 3, front=True, name="the latest merge"),
    ]


def _has_labels(model_view: ModelView) -> bool:
    return isinstance(model_view.model, HasClusterLabels)


OVERLAYS = (
    Overlay("cluster-areas", "Shaded clusters", _has_labels, _areas, in_slices=True),
    Overlay("cluster-points", "Colour the points", _has_labels, _clustered_points, in_slices=True),
    Overlay("reach", "The radius ε where it spreads", lambda s: isinstance(s.model, HasCorePoints), _reach),
    Overlay(
        "merges",
        "Merges, at their closest points",
        lambda s: isinstance(s.model, HasMerges),
        _merges,
        in_slices=True,
    ),
)
