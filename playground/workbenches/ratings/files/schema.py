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


class DataSection(Section):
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


def to_json(scene: RatingsScene) -> dict[str, Any]:
    matrix, truth, order = scene.matrix, scene.truth, scene.order
    planted = truth and {"mean": truth.mean, "users": _rows(truth.users), "items": _rows(truth.items)}
    optional = {
        "item_ids": list(matrix.item_ids),
        "ratings": _columns(matrix.train),
        "test": _columns(matrix.test),
        "features": dict(zip(matrix.features.names, matrix.features.values.T.tolist(), strict=True)),
        "recipe": scene.recipe and scene.recipe._asdict(),
        "planted": planted
        if truth and not (np.isnan(truth.users).all() and np.isnan(truth.items).all())
        else None,
        "order": order and {"users": order.users.tolist(), "items": order.items.tolist()},
        "chosen": any(scene.chosen) and list(scene.chosen),
        "corner": any(scene.corner) and list(scene.corner),
    }
    return {"users": list(matrix.users), "items": list(matrix.items)} | {
        k: v for k, v in optional.items() if v
    }


def _columns(entries: Entries) -> dict[str, Any] | None:
    if not len(entries):
        return None
    whole = bool((entries.values % 1 == 0).all())  # small integers are shared objects, and shorter to write
    ratings = entries.values.astype(np.int64) if whole else entries.values
    return {"user": entries.user.tolist(), "item": entries.item.tolist(), "rating": ratings.tolist()}


def _rows(table: Array) -> list[list[float] | None]:
    return [None if np.isnan(row[0]) else row for row in table.tolist()]


def from_json(data: dict[str, Any], models: tuple[ModelEntry, ...]) -> RatingsScene:
    given = DataSection.model_validate(data)
    shown: dict[str, Any] = {"chosen": tuple(given.chosen), "corner": tuple(given.corner)}
    recipe = None
    if given.recipe is not None and (sample := samples.SAMPLES.get(given.recipe.sample)):
        recipe = Recipe(given.recipe.sample, given.recipe.size or sample.size, given.recipe.seed)
    if given.users is None:
        if recipe is None:
            raise UserError(f"There is no such sample of ratings. Choose from {', '.join(samples.SAMPLES)}.")
        matrix, made = samples.generate(recipe)
        return RatingsScene(models, matrix, recipe, made, **shown)
    values = np.array(list(given.features.values()), float).reshape(len(given.features), len(given.items)).T
    parts = _entries(given.ratings), _entries(given.test), Features(tuple(given.features), values)
    matrix = check_limits(Matrix(tuple(given.users), tuple(given.items), *parts, tuple(given.item_ids or ())))
    order = Order(np.array(given.order.users, int), np.array(given.order.items, int)) if given.order else None
    return RatingsScene(models, matrix, recipe, _truth(given.planted), order, **shown)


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
