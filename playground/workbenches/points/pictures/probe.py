"""What a model says about the place under the pointer."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import (
    HasClusterLabels,
    HasDensity,
    HasDiscriminator,
    HasLocalFits,
    HasNeighbours,
    HasPosteriorCurves,
)
from algorithms.core.model import Model
from playground.render.marks import Dots, Label, Line, Mark, curve, segments
from playground.render.viewport import Viewport
from playground.wording import number_text, percent_text, shortened
from playground.workbenches.points.overlays.kernels import local_fit_marks
from playground.workbenches.points.scene import PointsScene

MOST_LISTED = 4  # classes
MOST_LINKED = 300  # neighbours


def probe(scene: PointsScene, model: Model | None, viewport: Viewport, place: Array) -> list[Mark]:
    """Show the prediction in a corner of the canvas, with lines to the neighbours that vote."""
    texts = [number_text(coordinate, 3) for coordinate in place]
    if scene.table is not None and (shown := [scene.table.columns[at] for at in scene.roles.shown]):
        texts = [shortened(column.text(value), 24) for column, value in zip(shown, place, strict=False)]
    lines, has_curve = [f"({', '.join(texts)})"], scene.task == "regression" and scene.coloured_target is None
    marks: list[Mark] = []
    inputs = scene.inputs_at(place[None])
    scores = np.zeros(0) if model is None else model.scores(inputs)[0]
    if np.isnan(scores).any():
        lines.append("the model has no value here")
    elif model is not None:
        voters = None
        if isinstance(model, HasNeighbours):
            where, voters, _ = model.neighbours(inputs[0])
            where = np.column_stack([where, voters]) if scene.task == "regression" else where
            where = scene.places_of(where[:MOST_LINKED])
            hub = np.array([place[0], scores[0]]) if has_curve else place
            marks += [
                Line(segments(np.broadcast_to(hub, where.shape), where), "ink", 1),
                Dots(where, "ink", 17, "ring"),
            ]
        if isinstance(model, HasLocalFits):
            marks += local_fit_marks(scene, model, viewport, inputs[0], named=False)
        if scene.task == "regression":
            spread = model.predictive_spread(inputs)[0] if isinstance(model, HasPosteriorCurves) else None
            lines.append(
                f"predicted {number_text(scores[0], 3)}" + (f" ± {number_text(spread, 2)}" if spread else "")
            )
            if has_curve:
                marks.append(Dots(curve([place[0]], scores), "accent", 10))
        elif len(model.classes):
            lines += _class_lines(scene, model, scores, voters)
        elif isinstance(model, HasClusterLabels):
            lines.append(f"cluster {scores[0] + 1:.0f}" if scores[0] >= 0 else "in no cluster")
        elif isinstance(model, HasDiscriminator):
            lines.append(f"real, says the discriminator: {percent_text(scores[0])}")
        elif isinstance(model, HasDensity):
            lines.append(f"density {number_text(scores[0], 3)}")
    x, y = np.array([viewport.view.left, viewport.view.bottom]) + 8 * viewport.pixel
    return [*marks, Label(x, y, "\n".join(lines), anchor=(0, 1), plate=True)]


def _class_lines(scene: PointsScene, model: Model, scores: Array, voters: Array | None) -> list[str]:
    lines = []
    for column in np.argsort(-model.merits(scores), kind="stable")[:MOST_LISTED]:
        label, score = model.classes[column], scores[column]
        if scene.task == "classification":
            name, value = scene.class_names[label], f"score {number_text(score, 3)}"
        else:
            name, value = f"cluster {label + 1}", f"distance {number_text(np.sqrt(abs(score)), 3)}"
        votes = "" if voters is None else f", {np.count_nonzero(voters == column)} of {len(voters)} votes"
        lines.append(f"{shortened(name, 24)}: {percent_text(score) if model.probabilistic else value}{votes}")
    return lines
