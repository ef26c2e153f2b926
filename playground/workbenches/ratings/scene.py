"""The scene of the ratings workbench."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.data import Side
from algorithms.recommenders.model import RatingsLearner
from playground.scene.contents import ComparedByContents
from playground.scene.scene import Scene
from playground.workbenches.ratings.matrix import Matrix, Truth


class Recipe(NamedTuple):
    """The sample that the ratings began as."""

    sample: str
    size: int
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Order(ComparedByContents):
    """Which user stands in each row, and which item in each column."""

    users: Array
    items: Array


@dataclass(frozen=True)
class RatingsScene(Scene[RatingsLearner]):
    workbench_key = "ratings"
    display_fields = ("recipe", "truth", "order", "chosen", "corner")

    matrix: Matrix
    recipe: Recipe | None = None
    truth: Truth | None = None
    order: Order | None = None  # None is the order in which they were added
    chosen: tuple[int, int] = (0, 0)  # the selected user and item, for the keyboard and the inspectors
    corner: tuple[int, int] = (0, 0)  # the first row and column in view

    def chosen_of(self, side: Side) -> int | None:
        count = len(self.matrix.names(side))
        return min(self.chosen[side == "item"], count - 1) if count else None

    @property
    def cell(self) -> tuple[int, int] | None:
        user, item = self.chosen_of("user"), self.chosen_of("item")
        return None if user is None or item is None else (user, item)

    def in_order(self, side: Side) -> Array:
        if self.order is None:
            return np.arange(len(self.matrix.names(side)))
        return self.order.users if side == "user" else self.order.items
