"""Overlays for regression."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasPosteriorCurves
from playground.pictures.marks import Area, Line, Mark, curve, joined, segments
from playground.pictures.overlays.overlay import Overlay
from playground.pictures.subject import Subject
from playground.scene.sources import current_sample
from playground.scene.training import error_on

SAMPLED_CURVES = 12


def _regresses(subject: Subject) -> bool:
    return subject.scene.task == "regression"


def _has_truth(subject: Subject) -> bool:
    sample = current_sample(subject.scene)
    return _regresses(subject) and sample is not None and sample.truth is not None


def _truth(subject: Subject) -> list[Mark]:
    sample = current_sample(subject.scene)
    assert sample is not None and sample.truth is not None
    return [Line(subject.graph(sample.truth.curve(subject.inputs[:, 0])), 2, 1.8, dashed=True)]


def _residuals(subject: Subject) -> list[Mark]:
    xy = subject.scene.points.xy[subject.scene.training_rows]
    xy = xy[subject.markable(xy)]
    fitted = subject.viewport.clipped(curve(xy[:, 0], subject.model.predict(xy[:, :1])))
    return [Line(segments(xy, fitted), "warning", 1)]


def _bands(subject: Subject, spread: Array | float) -> list[Mark]:
    """One and two standard deviations around the curve."""
    middle, every = subject.predictions, max(1, len(subject.inputs) // 300)
    return [
        Area(
            np.vstack(
                [
                    subject.graph(middle - k * spread)[::every],
                    subject.graph(middle + k * spread)[::every][::-1],
                ]
            ),
            opacity=0.11,
        )
        for k in (1, 2)
    ]


def _noise_band(subject: Subject) -> list[Mark]:
    """The maximum-likelihood variance of Gaussian noise is the mean squared training error."""
    variance = error_on(subject.scene, subject.model, subject.scene.training_rows)
    return [] if variance is None else _bands(subject, np.sqrt(variance))


def _predictive_band(subject: Subject) -> list[Mark]:
    assert isinstance(subject.model, HasPosteriorCurves)
    return _bands(subject, subject.model.predictive_spread(subject.inputs))


def _sampled_curves(subject: Subject) -> list[Mark]:
    assert isinstance(subject.model, HasPosteriorCurves)
    inputs = np.linspace(*subject.viewport.view[:2], 200)[:, None]
    curves = [curve(inputs, heights) for heights in subject.model.sampled_curves(inputs, SAMPLED_CURVES)]
    return [Line(subject.viewport.clipped(joined(curves)), "accent", 1, opacity=0.5)]


def _is_bayesian(subject: Subject) -> bool:
    return isinstance(subject.model, HasPosteriorCurves)


OVERLAYS = (
    Overlay("truth", "The true curve", _has_truth, _truth, False),
    Overlay("residuals", "Residuals", _regresses, _residuals, False),
    Overlay(
        "noise",
        "Noise band, at 1 and 2 σ",
        lambda s: _regresses(s) and not _is_bayesian(s),
        _noise_band,
        False,
    ),
    Overlay("predictive", "Predictive band, at 1 and 2 σ", _is_bayesian, _predictive_band),
    Overlay("sampled", "Curves drawn from the posterior", _is_bayesian, _sampled_curves),
)
