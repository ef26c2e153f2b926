"""The overlay for ordered classes: one direction, and the thresholds across it."""

import numpy as np

from algorithms.core.capabilities import HasThresholds
from algorithms.features import subscript
from playground.render.contours import contour
from playground.render.marks import Label, Line, Mark
from playground.workbenches.points.overlays.overlay import Overlay
from playground.workbenches.points.pictures.model_view import ModelView


def _thresholds(model_view: ModelView) -> list[Mark]:
    model, viewport = model_view.model, model_view.viewport
    assert isinstance(model, HasThresholds)
    heights = model_view.on_mesh(model.past_thresholds)
    marks: list[Mark] = []
    for at in range(heights.shape[-1]):
        line = contour(*model_view.mesh, heights[..., at], 0.0)
        marks.append(Line(line, "accent", 3.2, dashed=True, front=True, name="threshold t"))
        if len(places := line[np.isfinite(line[:, 0])]):
            # Each label is near one end of its line, where there are fewer points.
            along = places[:, np.ptp(places / viewport.pixel, axis=0).argmax()]
            x, y = places[along.argsort()[len(places) // 8]]
            marks.append(Label(x, y, f"t{subscript(at + 1)}", "accent", plate=True))
    if not model_view.scene.is_sliced and (direction := model.direction()) is not None:
        on_screen = direction * viewport.pixel
        if 0 < on_screen @ on_screen < np.inf:
            arrow, (x, y) = model_view.arrow(viewport.centre, on_screen, 64, "ink", name="direction θ")
            marks += [arrow, Label(x, y, "θ", plate=True)]
    return marks


OVERLAYS = (
    Overlay(
        "thresholds",
        "θ and its thresholds",
        lambda s: isinstance(s.model, HasThresholds),
        _thresholds,
        in_slices=True,
    ),
)
