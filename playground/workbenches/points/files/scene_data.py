"""The data of a scene of points, to JSON and back."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.data import UNLABELLED
from playground.files.documents import plain
from playground.files.scene_schema import invalid_scene
from playground.render.view import View
from playground.scene.scene import ModelEntry
from playground.workbenches.points import edits, sources
from playground.workbenches.points.files import table_data
from playground.workbenches.points.files.schema import PointsData, PointsSection, RecipeSection
from playground.workbenches.points.points import Points
from playground.workbenches.points.samples import find_sample
from playground.workbenches.points.scene import PointsScene, Recipe


def to_json(scene: PointsScene) -> dict[str, Any]:
    points, recipe = scene.points, scene.recipe
    return {
        "task": scene.task,
        **({} if scene.attempt is None else {"by_hand": plain(scene.attempt._asdict())}),
        "class_names": list(scene.class_names),
        **({"positive": scene.positive} if scene.positive else {}),
        "axis_names": list(scene.axis_names),
        "recipe": plain(
            recipe._replace(noise=float(recipe.noise), test_share=float(recipe.test_share))._asdict()
        ),
        "points": {
            "x": points.xy[:, 0].tolist(),
            "y": points.xy[:, 1].tolist(),
            "label": [None if label == UNLABELLED else label for label in points.labels.tolist()],
            "test": points.test.tolist(),
            "drawn": points.drawn.tolist(),
            "hidden": points.hidden.tolist(),
        },
        **table_data.to_json(scene),
    }


def from_json(data: dict[str, Any], models: tuple[ModelEntry, ...]) -> PointsScene:
    """Every field may be left out."""
    document = PointsData.model_validate(data)
    scene = _points_in_view(document)
    if len({entry.learner.task for entry in models} | {document.task or models[0].learner.task}) > 1:
        raise invalid_scene("its models and its task must all be of one task")
    if scene.models[0].learner.standardize:  # it comes with real measurements, unless the file says otherwise
        models = tuple(
            entry
            if "standardize" in entry.learner.model_fields_set
            else replace(entry, learner=entry.learner.changed(standardize=True))
            for entry in models
        )
    if document.class_names is not None:
        scene = edits.with_points(edits.with_class_names(scene, tuple(document.class_names)), scene.points)
    if document.axis_names is not None:
        scene = replace(scene, axis_names=(document.axis_names[0], document.axis_names[1]))
    scene = table_data.with_table(
        replace(scene, models=models), document.table, document.roles, document.points is not None
    )
    if document.positive:
        scene = scene.with_positive(document.positive)
    sample = sources.current_sample(scene)
    if (
        scene.table is not None
        and sample
        and sample.shape
        and sample.size
        and len(scene.table.columns) != 3 * bool(sample.height)
    ):
        raise invalid_scene(f"its columns are not those of the sample {sample.key!r}")
    return replace(
        scene, models=models, attempt=None if document.by_hand is None else document.by_hand.attempt()
    )


def _points_in_view(document: PointsData) -> PointsScene:
    """The points, with the names and the view that suit them."""
    recipe = _recipe(document.recipe or RecipeSection(sample="empty" if document.table is None else ""))
    scene = replace(PointsScene.empty(), recipe=recipe)
    if document.points is None:
        return sources.load_sample(scene, recipe) if recipe.sample else scene
    points = _points(document.points)
    view = scene.view if scene.view.holds(points.xy).all() else View.around(points.xy)
    equal_scales = 1 / sources.LIKE_UNITS < view.width / view.height < sources.LIKE_UNITS
    return edits.with_points(replace(scene, view=view, equal_scales=equal_scales), points)


def _recipe(section: RecipeSection) -> Recipe:
    defaults = find_sample(section.sample).recipe if section.sample else Recipe("", 0, 0.0)
    return defaults._replace(**section.model_dump(exclude_none=True))


def _points(section: PointsSection) -> Points:
    labels = [UNLABELLED if label is None else label for label in section.label or ()]
    xy = np.column_stack([section.x, section.y])
    return Points.of(xy, labels or 0, section.test or False, section.drawn or True, section.hidden or False)
