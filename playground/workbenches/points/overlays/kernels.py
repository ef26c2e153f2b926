"""Overlays for regression with kernels: the weights of a local fit, and a curve's bumps."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasBumps, HasLocalFits
from playground.render.marks import Dots, Line, Mark, curve, joined
from playground.render.viewport import Viewport
from playground.workbenches.points.overlays.overlay import Overlay
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.scene import PointsScene

FEW_BUMPS, MOST_BUMPS = 15, 80
MOST_RINGS = 300
LARGEST_RING, SMALLEST_RING = 34, 8  # pixels


def local_fit_marks(
    scene: PointsScene, model: HasLocalFits, viewport: Viewport, inputs: Array, named: bool = True
) -> list[Mark]:
    """A ring around each point, whose area shows its weight at these inputs, and the local mean or line.

    Marks under the pointer are not `named`, because a longer legend could move the canvas.
    """
    points, weights, height, slope = model.local_fit(inputs)
    if not np.isfinite(weights).all() or not weights.max() > 0:
        return []
    sizes = 2 * np.round(LARGEST_RING / 2 * np.sqrt(np.maximum(weights, 0) / weights.max()))
    rows = np.flatnonzero(sizes >= SMALLEST_RING)
    rows = rows[:: len(rows) // MOST_RINGS + 1]
    places = scene.places_of(points[rows])
    sizes = sizes[rows][: len(places)]
    marks: list[Mark] = [
        Dots(places[sizes == size], 1, size, "ring", name="weight of a point" if named else "")
        for size in np.unique(sizes).tolist()
    ]
    if scene.coloured_target is not None:
        return marks
    x = scene.plane.project(inputs[None])[0, 0] if scene.is_sliced else inputs[0]
    reach = max(np.abs(places[:, 0] - x).max(), 20 * viewport.pixel[0])
    across = np.array([x - reach, x + reach])
    heights = height + (scene.inputs_at(curve(across, across)) - inputs) @ slope
    line = Line(
        viewport.clipped(curve(across, heights)), 1, 2.4, front=True, name="local fit" if named else ""
    )
    return [*marks, line, Dots(curve([x], [height]), "accent", 10)]


def _local_fit(model_view: ModelView) -> list[Mark]:
    model = model_view.model
    assert isinstance(model, HasLocalFits)
    if model.focus is None or model_view.scene.is_sliced:  # the place may not be in the slice
        return []
    return local_fit_marks(model_view.scene, model, model_view.viewport, model.focus)


def _bumps(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasBumps)
    viewport = model_view.viewport
    across = np.linspace(*viewport.view[:2], 240)
    largest, latest = model_view.model.bumps(model_view.scene.inputs_at(curve(across, across)), MOST_BUMPS)
    curves = viewport.clipped(joined([curve(across, heights) for heights in largest]))
    width, opacity = (1.6, 0.9) if len(largest) <= FEW_BUMPS else (1, 0.55)
    marks: list[Mark] = [Line(curves, "muted", width, opacity=opacity, name="one point's bump")]
    if latest is not None:
        marks.append(Line(viewport.clipped(curve(across, latest)), 1, 2.4, True, name="latest bump"))
    return marks


def _has_bumps(model_view: ModelView) -> bool:
    return isinstance(model_view.model, HasBumps) and model_view.scene.coloured_target is None


OVERLAYS = (
    Overlay(
        "local-fit",
        "The weights and the local fit",
        lambda s: isinstance(s.model, HasLocalFits),
        _local_fit,
        in_slices=True,
    ),
    Overlay("bumps", "Each point's bump", _has_bumps, _bumps, in_slices=True),
)
