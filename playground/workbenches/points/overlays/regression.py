"""Overlays for regression."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasPosteriorCurves, HasPriorCurves
from playground.render.marks import Area, Line, Mark, curve, joined, segments
from playground.workbenches.points.overlays.overlay import Overlay
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.sources import current_sample
from playground.workbenches.points.training import error_on

SAMPLED_CURVES = 12


def _regresses(model_view: ModelView) -> bool:
    """Whether this is a regression with its target on the vertical axis."""
    return model_view.scene.task == "regression" and model_view.scene.coloured_target is None


def _has_truth(model_view: ModelView) -> bool:
    sample = current_sample(model_view.scene)
    return _regresses(model_view) and sample is not None and sample.truth is not None


def _truth(model_view: ModelView) -> list[Mark]:
    sample = current_sample(model_view.scene)
    assert sample is not None and sample.truth is not None
    return [
        Line(
            model_view.graph(sample.truth.curve(model_view.inputs[:, 0])),
            2,
            1.8,
            dashed=True,
            name="true curve",
        )
    ]


def _residuals(model_view: ModelView) -> list[Mark]:
    scene = model_view.scene
    rows = scene.training_rows[model_view.markable(scene.points.xy[scene.training_rows])]
    xy = scene.points.xy[rows]
    fitted = model_view.viewport.clipped(curve(xy[:, 0], model_view.model.predict(scene.problem(rows).X)))
    return [Line(segments(xy, fitted), "warning", 1, name="residual")]


def _bands(model_view: ModelView, spread: Array | float, name: str) -> list[Mark]:
    """One and two standard deviations around the curve."""
    middle, every = model_view.predictions, max(1, len(model_view.inputs) // 300)
    return [
        Area(
            np.vstack(
                [
                    model_view.graph(middle - k * spread)[::every],
                    model_view.graph(middle + k * spread)[::every][::-1],
                ]
            ),
            opacity=0.11,
            name=name,
        )
        for k in (1, 2)
    ]


def _noise_band(model_view: ModelView) -> list[Mark]:
    """The maximum-likelihood variance of Gaussian noise is the mean squared training error."""
    variance = error_on(model_view.scene, model_view.model, model_view.scene.training_rows)
    return [] if variance is None else _bands(model_view, np.sqrt(variance), name="noise at 1 and 2 σ")


def _predictive_band(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasPosteriorCurves)
    return _bands(model_view, model_view.model.predictive_spread(model_view.inputs), name="predictive band")


def _sampled_curves(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasPosteriorCurves)
    across = np.linspace(*model_view.viewport.view[:2], 200)
    inputs = model_view.scene.inputs_at(curve(across, across))
    curves = [curve(across, heights) for heights in model_view.model.sampled_curves(inputs, SAMPLED_CURVES)]
    return [
        Line(model_view.viewport.clipped(joined(curves)), "accent", 1, opacity=0.5, name="posterior curves")
    ]


def _prior_curves(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasPriorCurves)
    inputs = np.linspace(*model_view.viewport.view[:2], 200)[:, None]
    curves = [
        curve(inputs, heights) for heights in model_view.model.prior_curves(inputs, SAMPLED_CURVES // 3)
    ]
    return [
        Line(
            model_view.viewport.clipped(joined(curves)),
            "muted",
            1,
            dashed=True,
            opacity=0.6,
            name="prior curves",
        )
    ]


def _is_bayesian(model_view: ModelView) -> bool:
    return _regresses(model_view) and isinstance(model_view.model, HasPosteriorCurves)


OVERLAYS = (
    Overlay("truth", "The true curve", lambda s: _has_truth(s) and not s.scene.recipe.formula, _truth, False),
    Overlay(
        "typed-curve", "The typed curve", lambda s: _has_truth(s) and bool(s.scene.recipe.formula), _truth
    ),
    Overlay("residuals", "Residuals", _regresses, _residuals, False, in_slices=True),
    Overlay(
        "noise",
        "Noise band, at 1 and 2 σ",
        lambda s: _regresses(s) and not _is_bayesian(s),
        _noise_band,
        False,
        in_slices=True,
    ),
    Overlay("predictive", "Predictive band, at 1 and 2 σ", _is_bayesian, _predictive_band, in_slices=True),
    Overlay("sampled", "Curves drawn from the posterior", _is_bayesian, _sampled_curves, in_slices=True),
    Overlay(
        "prior-curves",
        "Curves drawn from the prior",
        lambda s: _regresses(s) and isinstance(s.model, HasPriorCurves),
        _prior_curves,
    ),
)
