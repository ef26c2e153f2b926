"""Ratings, predictions and recommendations as CSV."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.core.step import Step
from algorithms.recommenders.model import Recommender
from playground.files.tables import Named, columns_csv, csv_text
from playground.limits import UserError
from playground.workbenches.ratings.matrix import Matrix
from playground.workbenches.ratings.scene import RatingsScene

MOST_PAIRS = 2_000_000
RECOMMENDED = 10
_CELLS_AT_ONCE = 200_000
_HEADER = ("user", "item", "rating", "prediction", "split")
Row = tuple[str | float | None, ...]


def _csv(
    matrix: Matrix, user: Array, item: Array, ratings: Array, is_held: Array, step: Step[Recommender] | None
) -> str:
    guesses = np.full(len(user), np.nan)
    if step is not None:
        for first in range(0, len(user), _CELLS_AT_ONCE):
            checkpoint()
            part = slice(first, first + _CELLS_AT_ONCE)
            guesses[part] = step.model.at(user[part], item[part])
    split = Named(("train", "test"), np.where(np.isnan(ratings), -1, is_held))
    return columns_csv(
        _HEADER, [Named(matrix.users, user), Named(matrix.items, item), ratings, guesses, split]
    )


def ratings_csv(scene: RatingsScene, _: Any, step: Step[Recommender] | None) -> str:
    """Every rating, with its prediction if there is a model."""
    train, test = scene.matrix.train, scene.matrix.test
    user, item = np.append(train.user, test.user), np.append(train.item, test.item)
    return _csv(
        scene.matrix,
        user,
        item,
        np.append(train.values, test.values),
        np.arange(len(user)) >= len(train),
        step,
    )


def predictions_csv(scene: RatingsScene, _: Any, step: Step[Recommender]) -> str:
    matrix = scene.matrix
    items, pairs = len(matrix.items), len(matrix.users) * len(matrix.items)
    if pairs > MOST_PAIRS:
        raise UserError(
            f"There are {pairs:,} pairs, and at most {MOST_PAIRS:,} are exported. "
            "Export the recommendations, or the ratings with their predictions."
        )
    user, item = np.divmod(np.arange(pairs, dtype=np.int32), items)
    return _csv(matrix, user, item, *matrix.at(user, item), step)


def recommendations_csv(scene: RatingsScene, _: Any, step: Step[Recommender]) -> str:
    def rows() -> Iterator[Row]:
        for user, name in enumerate(scene.matrix.users):
            checkpoint()
            items, guesses = step.model.best_unseen(user, RECOMMENDED, scene.matrix.test.items_of(user))
            for rank, (item, guess) in enumerate(zip(items.tolist(), guesses.tolist(), strict=True), 1):
                yield name, rank, scene.matrix.items[item], guess

    return csv_text(("user", "rank", "item", "prediction"), rows())
