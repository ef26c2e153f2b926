"""What the data of a scene of points may hold. None stands for a field that was left out."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from algorithms.core.tabular import Task
from playground.files.documents import Section
from playground.files.scene_schema import Many, Pair, Text
from playground.limits import MAX_CLASSES, MAX_COORDINATE, MAX_POINTS
from playground.workbenches.points.by_hand.attempt import AttemptSection
from playground.workbenches.points.files.table_data import RolesSection, TableSection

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


class PointsData(Section):
    task: Task | None = None
    class_names: Annotated[list[Text], Field(max_length=MAX_CLASSES)] | None = None
    positive: Text | None = None
    axis_names: Pair[Text] | None = None
    recipe: RecipeSection | None = None
    points: PointsSection | None = None
    table: TableSection | None = None
    roles: RolesSection | None = None
    by_hand: AttemptSection | None = None

    @field_validator("class_names")
    @classmethod
    def _distinct(cls, names: list[str] | None) -> list[str] | None:
        if names and len(set(names)) < len(names):
            raise ValueError("two classes have the same name")
        return names
