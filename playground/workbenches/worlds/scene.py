"""A scene of a grid world."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from algorithms.core.step import Step
from algorithms.reinforcement.grid import GridWorld
from algorithms.reinforcement.learner import WorldLearner
from playground.render.view import View
from playground.scene.scene import ModelEntry, Scene

ANY_ACTION = -1
MAX_STEERED = 10_000


@dataclass(frozen=True)
class WorldScene(Scene[WorldLearner]):
    workbench_key = "worlds"
    display_fields = ("sample",)

    world: GridWorld
    drawn: tuple[int, ...] = ()  # the user's policy: an action or ANY_ACTION for each state, or empty
    steered: tuple[int, ...] = ()  # the actions that the user took for the agent
    waits: bool = False  # whether the user is still steering
    sample: str = ""

    def train(self, entry: ModelEntry, start: Step[Any] | None = None) -> Iterator[Step[Any]]:
        learner: WorldLearner = entry.learner
        return learner.train(self.world, self.drawn or None, self.steered, self.waits, start=start)


def home_view(world: GridWorld) -> View:
    """The cell in row r and column c has its top left corner at (c, −r).

    Above the grid is room for a sentence, and below it for the numbers of any wind that is painted.
    """
    margin = 0.02 * max(world.width, world.height)
    below = margin + max(0.05 * world.height, 0.5 if world.wind else 0)
    return View(-margin, world.width + margin, -world.height - below, margin + 0.1 * world.height)
