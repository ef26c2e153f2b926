"""Overlays for boosting."""

import numpy as np

from algorithms.core.capabilities import HasCorrections, HasPointWeights
from playground.render.marks import Dots, Label, Line, Mark, curve, joined, segments
from playground.wording import number_text
from playground.workbenches.points.overlays.overlay import Overlay
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.pictures.points import point_size

LARGEST = 44  # pixels


def _point_weights(model_view: ModelView) -> list[Mark]:
    """Enlarge each point whose weight is above average, so that its area is proportional to its weight."""
    assert isinstance(model_view.model, HasPointWeights)
    scene, weights = model_view.scene, model_view.model.point_weights()
    rows, usual = scene.scored_rows(test=False), point_size(len(scene.points))
    if len(rows) != len(weights):  # a step from before the points changed
        return []
    sizes = np.minimum(np.round(usual * np.sqrt(weights * len(weights)) / 2) * 2, LARGEST)
    heavy = np.flatnonzero(sizes > usual + 1)
    heavy = heavy[model_view.markable(scene.points.xy[rows[heavy]])]
    xy, labels, sizes = scene.points.xy[rows[heavy]], scene.points.labels[rows[heavy]], sizes[heavy]
    kinds = sorted(set(zip(sizes.tolist(), labels.tolist(), strict=True)), reverse=True)
    return [
        Dots(xy[(sizes == size) & (labels == label)], label, size, label, name="heavy point")
        for size, label in kinds
    ]


def _latest_tree(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasPointWeights)
    if (latest := model_view.model.latest_vote()) is None or not len((splits := latest[0].splits())[0]):
        return []
    viewport, ends = model_view.viewport, np.stack(splits[:2], axis=1)
    left, right, bottom, top = viewport.view
    inset = np.array([50, 50]) * viewport.pixel
    x, y = np.clip(ends[0, 1], np.array([left, bottom]) + inset, np.array([right, top]) - inset)
    return [
        Line(joined(viewport.clipped(ends)), "accent", 2.2, dashed=True, front=True, name="the latest tree"),
        Label(x, y, f"vote α = {number_text(latest[1], 2)}", "accent", plate=True),
    ]


def _correction(model_view: ModelView) -> list[Mark]:
    """Draw this round's residuals, and the curve that adding its whole tree would give."""
    model, scene = model_view.model, model_view.scene
    assert isinstance(model, HasCorrections)
    xy = scene.points.xy[scene.training_rows]
    xy = xy[model_view.markable(xy)]
    feet = model_view.viewport.clipped(curve(xy[:, 0], model.latest_correction(xy[:, :1])[0]))
    before, fitted = model.latest_correction(model_view.inputs)
    whole = (
        [Line(model_view.graph(before + fitted), 2, 1.6, name="with the whole tree")] if fitted.any() else []
    )
    return [Line(segments(xy, feet), "warning", 1, name="residuals"), *whole]


def _is_weighted(model_view: ModelView) -> bool:
    return isinstance(model_view.model, HasPointWeights)


OVERLAYS = (
    Overlay("point-weights", "Points sized by their weight", _is_weighted, _point_weights, in_slices=True),
    Overlay("latest-tree", "The latest tree and its vote", _is_weighted, _latest_tree),
    Overlay(
        "correction",
        "This round's residuals and tree",
        lambda s: isinstance(s.model, HasCorrections),
        _correction,
    ),
)
