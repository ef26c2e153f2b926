"""Every change that the user can make to the ratings: a scene in, a new scene out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.data import LARGEST_RATING, Side, check_size
from playground.limits import UserError, as_user_error
from playground.scene.names import checked_name, renamed, without
from playground.workbenches.ratings import samples
from playground.workbenches.ratings.matrix import MAX_NAME, Entries, Features, Matrix, Truth, key_of
from playground.workbenches.ratings.scene import Order, RatingsScene, Recipe


def check_limits(matrix: Matrix) -> Matrix:
    with as_user_error():
        ratings = max(len(matrix.train), len(matrix.test))
        check_size(ratings, len(matrix.users), len(matrix.items), len(matrix.features.names))
    return matrix


def _changed(scene: RatingsScene, **parts: Any) -> RatingsScene:
    return replace(scene, matrix=check_limits(replace(scene.matrix, **parts)))


def _checked_number(value: float, what: str) -> float:
    if not abs(value) <= LARGEST_RATING:
        raise UserError(f"A {what} must be a number within ±{LARGEST_RATING:,.0f}.")
    return float(value)


# Ratings


def rate(scene: RatingsScene, user: int, item: int, value: float) -> RatingsScene:
    """Set a rating. If the cell is held out, it stays held out."""
    rating, is_held = scene.matrix.at(user, item)
    if rating == _checked_number(value, "rating"):
        return scene
    part = "test" if is_held else "train"
    return _changed(scene, **{part: getattr(scene.matrix, part).with_cell(user, item, value)})


def clear(scene: RatingsScene, user: int, item: int) -> RatingsScene:
    matrix = scene.matrix
    if np.isnan(matrix.at(user, item)[0]):
        return scene
    return _changed(
        scene, train=matrix.train.with_cell(user, item, None), test=matrix.test.with_cell(user, item, None)
    )


def hold_out(scene: RatingsScene, user: int, item: int, held: bool) -> RatingsScene:
    matrix = scene.matrix
    rating, is_held = matrix.at(user, item)
    if np.isnan(rating) or is_held == held:
        return scene
    train = matrix.train.with_cell(user, item, None if held else float(rating))
    return _changed(
        scene, train=train, test=matrix.test.with_cell(user, item, float(rating) if held else None)
    )


def hold_out_all_of(scene: RatingsScene, side: Side, at: int, held: bool) -> RatingsScene:
    """Hold out, or restore, all ratings of one user or item. Holding them out simulates a cold start."""
    train, test = scene.matrix.train, scene.matrix.test
    source, target = (train, test) if held else (test, train)
    moved = getattr(source, side) == at
    if not moved.any():
        return scene
    source, target = source.where(~moved), target.joined(source.where(moved))
    train, test = (source, target) if held else (target, source)
    return _changed(scene, train=train, test=test)


def hold_out_share(scene: RatingsScene, share: float) -> RatingsScene:
    """The same ratings and share always give the same split."""
    everything = scene.matrix.test.joined(scene.matrix.train)
    train, test = samples.held_out(everything, share, np.random.default_rng(0))
    return _changed(scene, train=train, test=test)


# Users and items


def choose(scene: RatingsScene, user: int | None = None, item: int | None = None) -> RatingsScene:
    return replace(
        scene, chosen=(scene.chosen[0] if user is None else user, scene.chosen[1] if item is None else item)
    )


def unused_name(taken: tuple[str, ...], stem: str) -> str:
    known = set(taken)
    return next(name for name in _numbered(stem) if name not in known)


def _numbered(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem} {number}" for number in count(2))


def with_matrix(scene: RatingsScene, matrix: Matrix) -> RatingsScene:
    """Replace the matrix by one that has the same users and items in the same order, and perhaps more."""
    sizes = len(matrix.users), len(matrix.items)
    truth, order = scene.truth, scene.order
    if truth is not None:
        tables = zip((truth.users, truth.items), sizes, strict=True)
        longer = (
            np.pad(rows, ((0, size - len(rows)), (0, 0)), constant_values=np.nan) for rows, size in tables
        )
        truth = Truth(truth.mean, *longer)
    if order is not None:
        lines = zip((order.users, order.items), sizes, strict=True)
        order = Order(*(np.append(line, np.arange(len(line), size)) for line, size in lines))
    return replace(scene, matrix=check_limits(matrix), truth=truth, order=order)


def add(scene: RatingsScene, side: Side, name: str) -> RatingsScene:
    matrix = scene.matrix
    name = checked_name(name, matrix.names(side), side, MAX_NAME)
    if side == "user":
        return choose(
            with_matrix(scene, replace(matrix, users=(*matrix.users, name))), user=len(matrix.users)
        )
    items = (*matrix.items, name)
    ids = matrix.item_ids and (*matrix.item_ids, unused_name(matrix.item_ids, name))
    longer = replace(matrix, items=items, item_ids=ids, features=matrix.features.for_items(len(items)))
    return choose(with_matrix(scene, longer), item=len(matrix.items))


def rename(scene: RatingsScene, side: Side, at: int, name: str) -> RatingsScene:
    return _changed(scene, **{f"{side}s": renamed(scene.matrix.names(side), at, name, side, MAX_NAME)})


def remove(scene: RatingsScene, side: Side, at: int) -> RatingsScene:
    def renumbered(entries: Entries) -> Entries:
        kept = entries.where(getattr(entries, side) != at)
        step = key_of(1, 0) if side == "user" else 1
        return Entries(kept.keys - np.where(getattr(kept, side) > at, step, 0), kept.values)

    matrix, truth, order, plural = scene.matrix, scene.truth, scene.order, f"{side}s"
    parts: dict[str, Any] = {plural: without(matrix.names(side), at)}
    if side == "item":
        features = Features(matrix.features.names, np.delete(matrix.features.values, at, axis=0))
        parts |= {"features": features, "item_ids": without(matrix.item_ids, at)}
    scene = _changed(scene, train=renumbered(matrix.train), test=renumbered(matrix.test), **parts)
    if truth is not None:
        rows: dict[str, Any] = {plural: np.delete(truth.table(side), at, axis=0)}
        truth = replace(truth, **rows)
    if order is not None:
        line: Array = getattr(order, plural)
        order = replace(order, **{plural: (line - (line > at))[line != at]})
    return replace(scene, truth=truth, order=order)


# Features


def add_feature(scene: RatingsScene, name: str) -> RatingsScene:
    names, values = scene.matrix.features.names, scene.matrix.features.values
    longer = (*names, checked_name(name, names, "feature", MAX_NAME))
    return _changed(scene, features=Features(longer, np.pad(values, ((0, 0), (0, 1)))))


def rename_feature(scene: RatingsScene, at: int, name: str) -> RatingsScene:
    features = scene.matrix.features
    names = renamed(features.names, at, name, "feature", MAX_NAME)
    return _changed(scene, features=replace(features, names=names))


def remove_feature(scene: RatingsScene, at: int) -> RatingsScene:
    features = scene.matrix.features
    return _changed(
        scene, features=Features(without(features.names, at), np.delete(features.values, at, axis=1))
    )


def set_feature(scene: RatingsScene, item: int, at: int, value: float) -> RatingsScene:
    values = scene.matrix.features.values.copy()
    values[item, at] = _checked_number(value, "feature")
    return _changed(scene, features=replace(scene.matrix.features, values=values))


# Samples


def from_recipe(scene: RatingsScene, recipe: Recipe) -> RatingsScene:
    matrix, truth = samples.generate(recipe)
    return replace(scene, matrix=matrix, truth=truth, recipe=recipe, order=None, chosen=(0, 0), corner=(0, 0))


def resample(scene: RatingsScene, seed: int) -> RatingsScene:
    return scene if scene.recipe is None else from_recipe(scene, scene.recipe._replace(seed=seed))


def start_empty(scene: RatingsScene) -> RatingsScene:
    """A small matrix to fill in by hand."""
    users, items = (tuple(f"{side} {number}" for number in range(1, 5)) for side in ("user", "item"))
    return RatingsScene(scene.models, Matrix(users, items, Entries(), Entries(), Features.none(len(items))))
