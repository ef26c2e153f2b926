"""Overlays for a model that has learned where to start."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasAdaptation
from playground.render.marks import Dots, Line, Mark, Tint, curve, joined
from playground.workbenches.points.overlays.overlay import Overlay
from playground.workbenches.points.pictures.model_view import ModelView


def _inputs(model_view: ModelView) -> Array:
    return np.linspace(*model_view.viewport.view[:2], 120)[:, None]


def _named(model_view: ModelView, heights: Array, name: str, tint: Tint, dashed: bool) -> list[Mark]:
    return [
        Line(model_view.viewport.clipped(curve(_inputs(model_view), heights)), tint, 1.8, dashed, name=name)
    ]


def _earlier_steps(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasAdaptation)
    inputs = _inputs(model_view)
    if not (earlier := model_view.model.adaptation_curves(inputs)[0]):
        return []
    trail = model_view.viewport.clipped(joined([curve(inputs, heights) for heights in earlier[1:]]))
    start = _named(model_view, earlier[0], "the learned start", "muted", dashed=True)
    return [Line(trail, "accent", 1, opacity=0.3, name="earlier steps"), *start]


def _random_start(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasAdaptation)
    rival = model_view.model.adaptation_curves(_inputs(model_view))[1]
    return [] if rival is None else _named(model_view, rival, "from a random start", "warning", dashed=False)


def _practice(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasAdaptation)
    if (task := model_view.model.practice_task(_inputs(model_view))) is None:
        return []
    truth, points, adapted = task
    own = model_view.viewport.clipped(curve(_inputs(model_view), truth))
    fitted = _named(model_view, adapted, "adapted to a practice curve", 2, dashed=False)
    return [Line(own, 2, 1, dashed=True, name="practice curve"), Dots(points, 2, 7), *fitted]


def _adapts(model_view: ModelView) -> bool:
    return isinstance(model_view.model, HasAdaptation)


OVERLAYS = (
    Overlay("practice", "A practice curve", _adapts, _practice),
    Overlay("adapting", "The start, and the steps from it", _adapts, _earlier_steps),
    Overlay("random-start", "The same steps from a random start", _adapts, _random_start),
)
