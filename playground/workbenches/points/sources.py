"""Edits that load a whole data set: a sample or a table."""

from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.tabular import TabularLearner
from playground.limits import UserError
from playground.render.view import View
from playground.scene.scene import ModelEntry
from playground.workbench import model_edits
from playground.workbench.base import refuse_size
from playground.workbenches.points import edits
from playground.workbenches.points.points import NO_POINTS, Points
from playground.workbenches.points.samples import (
    SAMPLES,
    Sample,
    find_sample,
    generate,
    held_out,
    measurements,
    sample_of,
)
from playground.workbenches.points.scene import PLAIN_AXES, PointsScene, Recipe
from playground.workbenches.points.tables import arranging
from playground.workbenches.points.tables.columns import Column
from playground.workbenches.points.tables.table import Roles, WholeTable

LIKE_UNITS = 3.0  # unnamed axes whose ranges differ by less than this factor get equal scales
_SURFACE = WholeTable.of(
    tuple(Column(name, low=-4.0, high=4.0) for name in ("x₁", "x₂", "y")), Roles.of((0, 1), target=2)
)


def sample_scene(key: str, learner: TabularLearner | None = None, size: int | None = None) -> PointsScene:
    """Make a scene of a sample. By default it has its usual size, and the first model for its task."""
    sample = find_sample(key)
    if sample.shape is None or not sample.size:
        refuse_size(sample.key, size)
    empty = PointsScene.empty(sample.task) if learner is None else PointsScene((ModelEntry(learner),))
    return load_sample(empty, sample.recipe if size is None else sample.recipe._replace(size=size))


def load_sample(scene: PointsScene, recipe: Recipe) -> PointsScene:
    """Replace every point, including those that the user drew. The models are kept."""
    if find_sample(recipe.sample).shape is None:
        loaded = load_table(scene, *measurements(recipe.sample)[:4], np.False_)
        return replace(loaded, points=generate(recipe), recipe=recipe)
    if has_own_units(scene):  # Standardise was turned on for the table, so turn it off again
        scene = model_edits.set_everywhere(scene, standardize=False)
    points = generate(recipe)
    view = View.around(points.xy) if len(points) >= 50 else View()  # a few points do not show the range
    table = _SURFACE if points.cells.shape[1] else None
    equal_scales = not recipe.formula or view.height < LIKE_UNITS * view.width
    loaded = PointsScene(scene.models, recipe=recipe, view=view, table=table, equal_scales=equal_scales)
    return edits.with_points(loaded, points)


def load_table(
    scene: PointsScene,
    xy: Array,
    labels: Array,
    class_names: tuple[str, ...],
    axis_names: tuple[str, str],
    test: Array | np.bool_,
    standardize: bool = True,
) -> PointsScene:
    """Replace every point with a table's rows, and fit the view to them."""
    points = Points.of(xy, labels, test, drawn=False)
    view = View.around(points.xy)
    plain = set(axis_names) <= {"", "x", "y", "x1", "x2", "x₁", "x₂"}
    equal = plain and 1 / LIKE_UNITS < view.width / view.height < LIKE_UNITS
    recipe = Recipe("", len(points), 0.0, float(points.test.mean()) if len(points) else 0.0)
    loaded = PointsScene(scene.models, NO_POINTS, (), axis_names, recipe, view=view, equal_scales=equal)
    loaded = edits.with_points(edits.with_class_names(loaded, class_names), points)
    return model_edits.set_everywhere(loaded, standardize=True) if standardize else loaded


def change_recipe(scene: PointsScene, recipe: Recipe) -> PointsScene:
    """Generate the sample again, or split the table again. The points that the user drew are kept."""
    points, sample = scene.points, current_sample(scene)
    same_places = recipe._replace(test_share=0) == scene.recipe._replace(test_share=0)
    if same_places or sample is None or sample.shape is None or not sample.size:
        given = np.flatnonzero(~points.drawn)
        points = points.updated(given, test=held_out(len(given), recipe))
        points = points.updated(points.test, hidden=False)
        if (table := scene.table) is not None:
            waiting = replace(table.left_out, test=held_out(len(table.left_out), recipe))
            scene = replace(scene, table=replace(table, left_out=waiting))
    elif scene.table is not None:
        if texts := [column.name for column in scene.table.columns if column.is_text]:
            raise UserError(
                f'"{texts[0]}" now holds names, so no new points can be made. Choose the sample again.'
            )
        scene = arranging.with_rows(replace(scene, points=points[points.drawn]), generate(recipe))
        points = scene.points
    else:
        fresh = generate(recipe)
        points = replace(fresh, cells=fresh.cells[:, :0]) + points[points.drawn]
    return edits.with_points(replace(scene, recipe=recipe), points)


def change_formula(scene: PointsScene, formula: str) -> PointsScene:
    """Generate a typed sample from another formula. The view moves only if the points no longer suit it."""
    scene = change_recipe(scene, scene.recipe._replace(formula=formula))
    xy = scene.points.xy
    if not len(xy) or (scene.equal_scales and scene.view.holds(xy).all()):
        return scene
    view = View.around(xy)
    return replace(scene, view=view, equal_scales=view.height < LIKE_UNITS * view.width)


def clear(scene: PointsScene) -> PointsScene:
    """Remove all points, but keep the axes and the classes."""
    table = scene.table
    if table is not None:
        table = replace(table, left_out=table.left_out[:0], left_out_at=table.left_out_at[:0])
    points = NO_POINTS if table is None else table.left_out
    return replace(scene, points=points, recipe=SAMPLES["empty"].recipe, pins=(), table=table, attempt=None)


def current_sample(scene: PointsScene) -> Sample | None:
    return sample_of(scene.recipe) if scene.recipe.sample in SAMPLES else None


def has_own_units(scene: PointsScene) -> bool:
    return scene.axis_names != PLAIN_AXES or not scene.recipe.sample


def is_untouched_sample(scene: PointsScene) -> bool:
    """Whether a click on a sample would make this data again."""
    sample = current_sample(scene)
    if sample is None or scene.attempt or scene.points.drawn.any():
        return False
    fresh = load_sample(scene, scene.recipe)
    return (fresh.points, fresh.class_names, fresh.positive_class) == (
        scene.points,
        scene.class_names,
        scene.positive_class,
    )
