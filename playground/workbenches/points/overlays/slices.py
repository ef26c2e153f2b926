"""Overlays for a table whose inputs are not just the canvas's two axes."""

import numpy as np

from playground.render.contours import shade
from playground.render.marks import Line, Mark, curve
from playground.workbenches.points.overlays.classification import mistakes
from playground.workbenches.points.overlays.overlay import Overlay
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.pictures.table_marks import target_image
from playground.workbenches.points.tables.table_edits import hold


def _surface(model_view: ModelView) -> list[Mark]:
    target = model_view.scene.coloured_target
    assert target is not None
    image = target_image(target, model_view.surface.scores[..., 0], 0.5)
    return [shade(model_view.surface.clear_where_undefined(image), *model_view.mesh, name="fitted surface")]


def _has_one_input(model_view: ModelView) -> bool:
    scene, model = model_view.scene, model_view.model
    has_rows = scene.table is not None and scene.roles.up is None and scene.task == "classification"
    return has_rows and model.probabilistic and len(model.classes) > 1


def _chances(model_view: ModelView) -> list[Mark]:
    """Plot the class probabilities.

    With two classes, one curve runs between their rows. With more, each class has a curve within its own row.
    """
    classes, scores = model_view.model.classes, np.nan_to_num(model_view.model.scores(model_view.inputs))
    if len(classes) == 2:
        return [Line(curve(model_view.across, scores @ classes), "accent", 2.4, name="probability")]
    rows = zip(classes.tolist(), scores.T, strict=True)
    return [
        Line(curve(model_view.across, label - 0.4 + 0.8 * chance), label, 2, name="probability")
        for label, chance in rows
    ]


def _group_curves(model_view: ModelView) -> list[Mark]:
    scene, places = model_view.scene, curve(model_view.across, model_view.across)
    group = scene.grouping
    assert scene.table is not None and group is not None
    slices = (hold(scene, {group: float(at)}) for at in range(len(scene.table.columns[group].categories)))
    return [
        Line(model_view.graph(model_view.model.scores(each.inputs_at(places))[:, 0]), at, 1.6)
        for at, each in enumerate(slices)
    ]


def _hides_inputs(model_view: ModelView) -> bool:
    return model_view.scene.task == "classification" and model_view.scene.hides_inputs


OVERLAYS = (
    Overlay(
        "surface",
        "The fitted surface",
        lambda s: s.scene.coloured_target is not None,
        _surface,
        in_slices=True,
    ),
    Overlay("chances", "Each class's probability", _has_one_input, _chances, in_slices=True),
    Overlay(
        "groups",
        "A curve for each category",
        lambda s: s.scene.grouping is not None,
        _group_curves,
        in_slices=True,
    ),
    # In a slice, the colour under a point does not tell whether it is right, so these are on by default.
    Overlay("full-mistakes", "Ring the full model's mistakes", _hides_inputs, mistakes, in_slices=True),
)
