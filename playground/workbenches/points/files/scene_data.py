"""The "data" of a scene file of points. Every field may be left out, and is then None."""

from dataclasses import replace
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from algorithms.core.data import UNLABELLED
from algorithms.core.tabular import Task
from playground.files.documents import Section, plain
from playground.files.scene_schema import Many, Pair, Text, invalid_scene
from playground.limits import MAX_CLASSES, MAX_COORDINATE, MAX_POINTS
from playground.render.view import View
from playground.scene.scene import ModelEntry
from playground.workbench.scene_data import SceneData, non_empty
from playground.workbenches.points import edits, sources
from playground.workbenches.points.by_hand.attempt import AttemptSection
from playground.workbenches.points.files import table_data
from playground.workbenches.points.files.table_data import RolesSection, TableSection
from playground.workbenches.points.points import Points
from playground.workbenches.points.samples import find_sample, sample_of
from playground.workbenches.points.scene import MOST_GROUPS, Groups, PointsScene, Recipe

Label = Annotated[int, Field(ge=0, lt=MAX_CLASSES)]


class PointsSection(Section):
    x: Many[float]
    y: Many[float]
    label: Many[Label | None] | None = None
    test: Many[bool] | None = None
    drawn: Many[bool] | None = None
    hidden: Many[bool] | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _few_enough(cls, column: Any) -> Any:
        if isinstance(column, list) and len(column) > MAX_POINTS:
            raise ValueError(f"there are more than {MAX_POINTS:,} points, which is the limit")
        return column

    @field_validator("x", "y")
    @classmethod
    def _near_enough(cls, column: list[float]) -> list[float]:
        if max(map(abs, column), default=0) > MAX_COORDINATE:
            raise ValueError(f"a coordinate is beyond ±{MAX_COORDINATE:g}, which is the limit")
        return column

    @model_validator(mode="after")
    def _equally_long(self) -> Self:
        for name, column in self:
            if column is not None and len(column) != len(self.x):
                raise ValueError(f"x has {len(self.x):,} values, but {name} has {len(column):,}")
        return self


class RecipeSection(Section):
    sample: Annotated[str, Field(max_length=100)]
    size: Annotated[int, Field(ge=0, le=MAX_POINTS)] | None = None
    noise: Annotated[float, Field(ge=0, le=1e50)] | None = None
    test_share: Annotated[float, Field(ge=0, le=1)] | None = None
    seed: Annotated[int, Field(ge=0, le=2**64)] | None = None
    formula: str | None = None


class GroupsSection(Section):
    column: Text
    thresholds: Annotated[dict[Text, float], Field(max_length=MOST_GROUPS + 1)] = Field(default_factory=dict)


class PointsData(SceneData[PointsScene]):
    task: Task | None = None
    class_names: Annotated[list[Text], Field(max_length=MAX_CLASSES)] | None = None
    positive: Text | None = None
    axis_names: Pair[Text] | None = None
    recipe: RecipeSection | None = None
    points: PointsSection | None = None
    table: TableSection | None = None
    roles: RolesSection | None = None
    by_hand: AttemptSection | None = None
    groups: GroupsSection | None = None

    @field_validator("class_names")
    @classmethod
    def _distinct(cls, names: list[str] | None) -> list[str] | None:
        if names and len(set(names)) < len(names):
            raise ValueError("two classes have the same name")
        return names

    @classmethod
    def of(cls, scene: PointsScene) -> "PointsData":
        points, table, attempt, groups = scene.points, scene.table, scene.attempt, scene.groups
        recipe = scene.recipe._replace(
            noise=float(scene.recipe.noise), test_share=float(scene.recipe.test_share)
        )
        stored_recipe = {name: v for name, v in recipe._asdict().items() if v or name != "formula"}
        return cls.model_construct(
            task=scene.task,
            class_names=list(scene.class_names),
            axis_names=list(scene.axis_names),
            recipe=RecipeSection.model_construct(**plain(stored_recipe)),
            points=PointsSection.model_construct(
                x=points.xy[:, 0].tolist(),
                y=points.xy[:, 1].tolist(),
                label=[None if label == UNLABELLED else label for label in points.labels.tolist()],
                test=points.test.tolist(),
                drawn=points.drawn.tolist(),
                hidden=points.hidden.tolist(),
            ),
            **non_empty(
                positive=scene.positive,
                groups=GroupsSection.model_construct(column=groups.column, thresholds=dict(groups.thresholds))
                if groups.column
                else None,
                by_hand=None
                if attempt is None
                else AttemptSection.model_construct(**plain(attempt._asdict())),
                roles=None if table is None else table_data.roles_section(table),
                table=None if table is None else table_data.table_section(table, points),
            ),
        )

    def scene(self, models: tuple[ModelEntry, ...]) -> PointsScene:
        scene = _points_in_view(self)
        if len({entry.learner.task for entry in models} | {self.task or models[0].learner.task}) > 1:
            raise invalid_scene("its models and its task must all be of one task")
        # A sample of real measurements is standardized, unless the file says otherwise.
        if scene.models[0].learner.standardize:
            models = tuple(
                entry
                if "standardize" in entry.learner.model_fields_set
                else replace(entry, learner=entry.learner.changed(standardize=True))
                for entry in models
            )
        if self.class_names is not None:
            scene = edits.with_points(edits.with_class_names(scene, tuple(self.class_names)), scene.points)
        if self.axis_names is not None:
            scene = replace(scene, axis_names=(self.axis_names[0], self.axis_names[1]))
        scene = table_data.with_table(
            replace(scene, models=models), self.table, self.roles, self.points is not None
        )
        if self.positive:
            scene = scene.with_positive(self.positive)
        if self.groups is not None:
            scene = replace(scene, groups=Groups(self.groups.column, tuple(self.groups.thresholds.items())))
        sample = sources.current_sample(scene)
        if (
            scene.table is not None
            and sample
            and sample.shape
            and sample.size
            and len(scene.table.columns) != (3 if sample.height else 0)
        ):
            raise invalid_scene(f"its columns are not those of the sample {sample.key!r}")
        return replace(scene, models=models, attempt=None if self.by_hand is None else self.by_hand.attempt())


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
    recipe = defaults._replace(**section.model_dump(exclude_none=True))
    if defaults.formula:
        sample_of(recipe)  # which refuses a formula that cannot be read
    elif recipe.formula:
        raise invalid_scene(f"the sample {recipe.sample!r} has no formula")
    return recipe


def _points(section: PointsSection) -> Points:
    labels = [UNLABELLED if label is None else label for label in section.label or ()]
    xy = np.column_stack([section.x, section.y])
    return Points.of(xy, labels or 0, section.test or False, section.drawn or True, section.hidden or False)
