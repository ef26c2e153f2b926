"""Overlays for classifiers."""

import numpy as np

from algorithms.core.arrays import Array, mesh
from algorithms.core.capabilities import (
    HasFisherDirection,
    HasGaussians,
    HasHyperplanes,
    HasMargins,
    HasSplits,
    HasSupport,
)
from algorithms.evaluation.metrics import point_errors
from playground.render.contours import contour
from playground.render.marks import Area, Dots, Label, Line, Mark, joined, segments
from playground.render.selection import at_most
from playground.workbenches.points.overlays.overlay import Overlay
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.typed_samples import TypedBoundary

MOST_JUDGED = 3_000


def mistakes(model_view: ModelView) -> list[Mark]:
    points = model_view.scene.points
    rows = np.flatnonzero(points.shown_labels >= 0)
    if model_view.scene.hides_inputs:  # they are on by default there, and must not hold up every frame
        rows = at_most(rows, MOST_JUDGED)
    X = model_view.scene.problem(rows).X
    wrong = points.xy[rows[point_errors(model_view.model, X, points.labels[rows]) > 0]]
    return [Dots(wrong[model_view.markable(wrong)], "warning", 19, "ring", name="mistake")]


def _has_normal(model_view: ModelView) -> bool:
    model = model_view.model
    return isinstance(model, HasHyperplanes) and model.hyperplanes() is not None


def _normals(model_view: ModelView) -> list[Mark]:
    """Draw θ as an arrow from its boundary. Only the direction is shown, as its length has other units."""
    model, viewport = model_view.model, model_view.viewport
    assert isinstance(model, HasHyperplanes)
    normals, offsets = model.hyperplanes() or (np.zeros((0, 2)), np.zeros(0))
    if model.context.costs is not None:
        shifts = np.log(model.context.costs)
        offsets = offsets + (np.diff(shifts) if len(normals) == 1 else shifts)
    marks: list[Mark] = []
    for row, (normal, offset) in enumerate(zip(normals, offsets, strict=True)):
        on_screen = normal * viewport.pixel
        if not 0 < (size := float(on_screen @ on_screen)) < np.inf:
            continue
        if len(normals) == 1:
            foot = viewport.centre - (normal @ viewport.centre + offset) / size * on_screen * viewport.pixel
            tint: str | int = "ink"
        else:  # a class's score has no line on the canvas, so its θ starts among its points
            tint = int(model.classes[row])
            own = model_view.scene.points.xy[:2000][model_view.scene.points.shown_labels[:2000] == tint]
            foot = own.mean(axis=0) if len(own) else viewport.centre
        if viewport.view.holds(foot):
            arrow, (x, y) = model_view.arrow(foot, on_screen, 52, "ink", name="normal θ")
            marks += [arrow, Label(x, y, "θ", tint)]
    return marks


def _street(xs: Array, ys: Array, scores: Array) -> list[Mark]:
    """Shade the band between the two margins, if they are straight."""
    # The work is done in a unit square, since the axes may have very different scales.
    corner, slope = scores[0, 0], np.array([scores[0, -1], scores[-1, 0]]) - scores[0, 0]
    across, up = np.linspace(0, 1, len(xs))[::4], np.linspace(0, 1, len(ys))[::4, None]
    size = np.hypot(*slope)
    if not 0.2 < size < 1e9 or not np.allclose(
        scores[::4, ::4], corner + slope[0] * across + slope[1] * up, atol=1e-6 * size
    ):
        return []
    normal, along = slope / size, np.array([-slope[1], slope[0]]) / size
    # Only the part near the view is drawn.
    low, high = np.clip((np.array([-1, 1]) - corner) / size, -2, 2)
    band = np.array([[low, -2], [high, -2], [high, 2], [low, 2]]) @ np.array([normal, along])
    return [Area(band * [np.ptp(xs), np.ptp(ys)] + [xs[0], ys[0]], "ink", 0.08)]


def _margins(model_view: ModelView) -> list[Mark]:
    model, surface = model_view.model, model_view.surface
    assert isinstance(model, HasSupport)
    if len(model.classes) == 2:
        marks: list[Mark] = [
            Line(
                surface.contours(surface.scores[..., 1], -1.0, 1.0),
                "ink",
                1,
                True,
                0.75,
                name="margin",
            ),
            *_street(surface.xs, surface.ys, surface.scores[..., 1]),
        ]
    else:
        marks = [
            Line(
                surface.contours(surface.scores[..., column], 1.0),
                int(label),
                1,
                True,
                name="margin",
            )
            for column, label in enumerate(model.classes)
        ]
    if (support := model.support_vectors()) is not None:
        support = model_view.scene.places_of(support)
        marks.append(Dots(support[model_view.markable(support)], "ink", 17, "ring", name="support vector"))
    return marks


def _slack(model_view: ModelView) -> list[Mark]:
    """Draw a line from each point that violates its margin to the position where it would not.

    The stick follows the score's slope, so for a curved margin it is right to first order.
    """
    model, points, pixel = model_view.model, model_view.scene.points, model_view.viewport.pixel
    assert isinstance(model, HasMargins)
    rows = model_view.scene.scored_rows(test=False)
    rows = rows[model_view.markable(points.xy[rows])]
    xy, signs = points.xy[rows], np.where(points.labels[rows] == model.classes[1], 1, -1)
    here, right, above = (np.asarray(model.margins(xy + shift * pixel)) for shift in ([0, 0], [1, 0], [0, 1]))
    slope = np.column_stack([right - here, above - here])
    short = (signs * here < 1 - 1e-3) & slope.any(axis=1)
    moves = ((signs - here)[:, None] * slope)[short] / (slope[short] ** 2).sum(axis=1, keepdims=True)
    if not _has_normal(model_view):
        moves /= np.maximum(np.hypot(*moves.T) / 60, 1)[:, None]  # far from the point, the slope says little
    return [
        Line(
            segments(xy[short], model_view.viewport.clipped(xy[short] + moves * pixel)),
            "warning",
            1.5,
            name="slack",
        )
    ]


def _gaussians(model_view: ModelView) -> list[Mark]:
    model = model_view.model
    assert isinstance(model, HasGaussians)
    marks: list[Mark] = []
    means, covariances = model.gaussians()
    if model_view.scene.is_sliced:  # project them onto the canvas
        plane = model_view.scene.plane
        if not plane.is_exact:
            return []
        means, covariances = plane.project(means), plane.basis.T @ covariances @ plane.basis
    for label, mean, covariance in zip(model.classes.tolist(), means, covariances, strict=True):
        marks += [
            Line(model_view.ellipse(mean, covariance, 1), label, 2, front=True, name="Gaussian at 1 and 2 σ"),
            Line(model_view.ellipse(mean, covariance, 2), label, 1, front=True),
            Dots(mean[None], label, 16, "cross", name="mean"),
        ]
    return marks


def _fisher(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasFisherDirection)
    if (fisher := model_view.model.fisher_direction()) is None:
        return []
    centre, direction = fisher
    on_screen = direction / model_view.viewport.pixel
    reach = direction / np.linalg.norm(on_screen) * (model_view.viewport.width + model_view.viewport.height)
    _, (x, y) = model_view.arrow(centre, on_screen, min(model_view.viewport[1:]) * 0.42, "accent")
    line = Line(
        np.array([centre - reach, centre + reach]), "accent", 1.5, dashed=True, name="Fisher's direction"
    )
    return [line, Label(x, y, "Fisher's direction", "accent", plate=True)]


def _splits(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasSplits)
    lower, upper, depths = (part[:2000] for part in model_view.model.splits())
    if lower.shape[1] == 1:
        lower, upper = (
            np.column_stack([x, np.full(len(x), y)]) for x, y in ((lower, -np.inf), (upper, np.inf))
        )
    ends = model_view.viewport.clipped(np.stack([lower, upper], axis=1))
    return [
        Line(joined(ends[depths < 2]), "muted", 1.5, name="split"),
        Line(joined(ends[depths >= 2]), "muted", 1, opacity=0.4),
    ]


def _true_boundary(model_view: ModelView) -> list[Mark]:
    xs, ys = model_view.mesh
    heights = TypedBoundary.of(model_view.scene.recipe.formula).heights(mesh(xs, ys))
    line = contour(xs, ys, heights.reshape(len(ys), len(xs)), 0.0)
    return [Line(line, 2, 1.8, dashed=True, name="true boundary")]


def _two_margins(model_view: ModelView) -> bool:
    return isinstance(model_view.model, HasSupport) and len(model_view.model.classes) == 2


OVERLAYS = (
    Overlay(
        "regions", "Shaded regions", lambda s: s.has_regions, lambda s: [s.surface.regions()], in_slices=True
    ),
    Overlay(
        "mistakes",
        "Ring the mistakes",
        lambda s: s.scene.task == "classification" and not s.scene.hides_inputs,
        mistakes,
        False,
        in_slices=True,
    ),
    Overlay(
        "typed-boundary",
        "The typed boundary",
        lambda s: s.scene.recipe.sample == "typed-boundary",
        _true_boundary,
    ),
    Overlay("normal", "θ, normal to the boundary", _has_normal, _normals),
    Overlay(
        "margins",
        "Margins and support vectors",
        lambda s: isinstance(s.model, HasSupport),
        _margins,
        in_slices=True,
    ),
    Overlay("slack", "Slack", _two_margins, _slack, False),
    Overlay(
        "gaussians",
        "Gaussians, at 1 and 2 σ",
        lambda s: isinstance(s.model, HasGaussians),
        _gaussians,
        in_slices=True,
    ),
    Overlay("fisher", "Fisher's direction", lambda s: isinstance(s.model, HasFisherDirection), _fisher),
    Overlay("splits", "The tree's splits", lambda s: isinstance(s.model, HasSplits), _splits),
)
