"""The "data" of a ratings scene. Users and items are given by their places in the lists of names, from 0."""

from typing import Annotated, Any, Self, TypeVar

import numpy as np
from pydantic import Field, model_validator

from algorithms.core.arrays import Array
from algorithms.recommenders.data import LARGEST_RATING, MAX_FEATURES, MAX_NAMES, MAX_RATINGS
from playground.files.documents import Section
from playground.files.scene_schema import Pair
from playground.limits import UserError
from playground.scene.scene import ModelEntry
from playground.workbench.scene_data import SceneData, non_empty
from playground.workbenches.ratings import samples
from playground.workbenches.ratings.edits import check_limits
from playground.workbenches.ratings.matrix import MAX_NAME, Entries, Features, Matrix, Truth
from playground.workbenches.ratings.scene import Order, RatingsScene, Recipe

_Item = TypeVar("_Item")
PerName = Annotated[list[_Item], Field(fail_fast=True, max_length=MAX_NAMES)]
PerRating = Annotated[list[_Item], Field(fail_fast=True, max_length=MAX_RATINGS)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME + 20)]
Place = Annotated[int, Field(ge=0, lt=MAX_NAMES)]
Number = Annotated[float, Field(ge=-LARGEST_RATING, le=LARGEST_RATING)]
Tastes = Annotated[list[Number], Field(min_length=2, max_length=10)]


class EntriesSection(Section):
    user: PerRating[Place]
    item: PerRating[Place]
    rating: PerRating[Number]

    @model_validator(mode="after")
    def _equally_long(self) -> Self:
        if not len(self.user) == len(self.item) == len(self.rating):
            raise ValueError("user, item and rating must be equally long")
        return self


class RecipeSection(Section):
    sample: Annotated[str, Field(max_length=100)]
    size: Annotated[int, Field(ge=1, le=MAX_RATINGS)] | None = None
    seed: Annotated[int, Field(ge=0, le=2**64)] = 0


class PlantedSection(Section):
    mean: Number
    users: PerName[Tastes | None]
    items: PerName[Tastes | None]


class OrderSection(Section):
    users: PerName[Place]
    items: PerName[Place]


class RatingsData(SceneData[RatingsScene]):
    """A recipe without a list of users stands for the sample that it generates."""

    recipe: RecipeSection | None = None
    users: PerName[Name] | None = None
    items: PerName[Name] = Field(default_factory=list)
    item_ids: PerName[Name] | None = None
    ratings: EntriesSection | None = None
    test: EntriesSection | None = None
    features: Annotated[dict[Name, PerName[Number]], Field(max_length=MAX_FEATURES)] = Field(
        default_factory=dict
    )
    planted: PlantedSection | None = None
    order: OrderSection | None = None
    chosen: Pair[Place] = Field(default_factory=lambda: [0, 0])
    corner: Pair[Place] = Field(default_factory=lambda: [0, 0])

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.users is None:
            if self.model_fields_set - {"recipe", "chosen", "corner"} or self.recipe is None:
                raise ValueError("it needs users, or else a recipe alone")
            return self
        users, items = len(self.users), len(self.items)
        for name, names in (("users", self.users), ("items", self.items), ("item_ids", self.item_ids or [])):
            if len(set(names)) < len(names):
                raise ValueError(f"two of the {name} have the same name")
        for name, part in (("ratings", self.ratings), ("test", self.test)):
            if part and (max(part.user, default=-1) >= users or max(part.item, default=-1) >= items):
                raise ValueError(f"{name} has a user or an item that is not in the lists of names")
        if {*map(len, self.features.values()), len(self.item_ids or self.items)} != {items}:
            raise ValueError("each feature, and item_ids, needs one value for each item")
        if (planted := self.planted) and (
            (len(planted.users), len(planted.items)) != (users, items)
            or len({len(row) for row in planted.users + planted.items if row}) != 1
        ):
            raise ValueError("planted needs a row for each user and item, all equally long")
        if (order := self.order) and (sorted(order.users), sorted(order.items)) != (
            [*range(users)],
            [*range(items)],
        ):
            raise ValueError("order must hold each user and each item once")
        return self

    @classmethod
    def of(cls, scene: RatingsScene) -> "RatingsData":
        matrix, order = scene.matrix, scene.order
        return cls.model_construct(
            users=list(matrix.users),
            items=list(matrix.items),
            **non_empty(
                item_ids=list(matrix.item_ids),
                ratings=_columns(matrix.train),
                test=_columns(matrix.test),
                features=dict(zip(matrix.features.names, matrix.features.values.T.tolist(), strict=True)),
                recipe=scene.recipe and RecipeSection.model_construct(**scene.recipe._asdict()),
                planted=_planted(scene.truth),
                order=order
                and OrderSection.model_construct(users=order.users.tolist(), items=order.items.tolist()),
                chosen=list(scene.chosen) if any(scene.chosen) else None,
                corner=list(scene.corner) if any(scene.corner) else None,
            ),
        )

    def scene(self, models: tuple[ModelEntry, ...]) -> RatingsScene:
        shown: dict[str, Any] = {"chosen": tuple(self.chosen), "corner": tuple(self.corner)}
        recipe = None
        if self.recipe is not None and (sample := samples.SAMPLES.get(self.recipe.sample)):
            recipe = Recipe(self.recipe.sample, self.recipe.size or sample.size, self.recipe.seed)
        if self.users is None:
            if recipe is None:
                raise UserError(
                    f"There is no such sample of ratings. Choose from {', '.join(samples.SAMPLES)}."
                )
            matrix, made = samples.generate(recipe)
            return RatingsScene(models, matrix, recipe, made, **shown)
        values = np.array(list(self.features.values()), float).reshape(len(self.features), len(self.items)).T
        parts = _entries(self.ratings), _entries(self.test), Features(tuple(self.features), values)
        matrix = check_limits(
            Matrix(tuple(self.users), tuple(self.items), *parts, tuple(self.item_ids or ()))
        )
        order = (
            Order(np.array(self.order.users, int), np.array(self.order.items, int)) if self.order else None
        )
        return RatingsScene(models, matrix, recipe, _truth(self.planted), order, **shown)


def _planted(truth: Truth | None) -> PlantedSection | None:
    if truth is None or (np.isnan(truth.users).all() and np.isnan(truth.items).all()):
        return None
    return PlantedSection.model_construct(mean=truth.mean, users=_rows(truth.users), items=_rows(truth.items))


def _columns(entries: Entries) -> EntriesSection | None:
    if not len(entries):
        return None
    whole = bool((entries.values % 1 == 0).all())  # small integers are shared objects, and shorter to write
    ratings = entries.values.astype(np.int64) if whole else entries.values
    return EntriesSection.model_construct(
        user=entries.user.tolist(), item=entries.item.tolist(), rating=ratings.tolist()
    )


def _rows(table: Array) -> list[list[float] | None]:
    return [None if np.isnan(row[0]) else row for row in table.tolist()]


def _entries(given: EntriesSection | None) -> Entries:
    if given is None:
        return Entries()
    return Entries.of(np.array(given.user, np.int32), np.array(given.item, np.int32), np.array(given.rating))


def _truth(given: PlantedSection | None) -> Truth | None:
    if given is None:
        return None
    unknown = [np.nan] * len(next(filter(None, given.users + given.items)))
    tables = (
        np.array([row or unknown for row in rows]).reshape(-1, len(unknown))
        for rows in (given.users, given.items)
    )
    return Truth(given.mean, *tables)
