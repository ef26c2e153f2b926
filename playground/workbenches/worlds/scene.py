"""A scene of a world: a grid, or states and arrows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from algorithms.core.step import Step
from algorithms.reinforcement.graph import GraphWorld
from algorithms.reinforcement.grid import GridWorld
from algorithms.reinforcement.learner import WorldLearner
from playground.render.view import View
from playground.scene.scene import ModelEntry, Scene

ANY_ACTION = -1
MAX_STEERED = 10_000
NO_GRID = GridWorld("S")  # the grid of a scene that has a graph
Place = tuple[float, float]  # from 0 to 1, across and down the canvas


@dataclass(frozen=True)
class WorldScene(Scene[WorldLearner]):
    workbench_key = "worlds"
    display_fields = ("sample", "places", "selected")

    world: GridWorld
    drawn: tuple[int, ...] = ()  # the user's policy: an action or ANY_ACTION for each state, or empty
    steered: tuple[int, ...] = ()  # the actions that the user took for the agent
    waits: bool = False  # whether the user is still steering
    sample: str = ""
    graph: GraphWorld | None = None  # if given, this is the world, and `world` is NO_GRID
    places: tuple[Place, ...] = ()  # of the graph's states; by default they lie on a circle
    selected: str | int | None = None  # the name of the state, or the index of the move, that is being edited

    def train(self, entry: ModelEntry, start: Step[Any] | None = None) -> Iterator[Step[Any]]:
        learner: WorldLearner = entry.learner
        return learner.train(
            self.graph or self.world, self.drawn or None, self.steered, self.waits, start=start
        )


def on_circle(count: int) -> tuple[Place, ...]:
    """Places for the states of a graph, with the first at the left."""
    reach = 0.3 if count < 7 else 0.4
    angles = (2 * math.pi * at / count for at in range(count))
    return tuple((round(0.5 - reach * math.cos(a), 3), round(0.5 - reach * math.sin(a), 3)) for a in angles)


def home_view(world: GridWorld) -> View:
    """The cell in row r and column c has its top left corner at (c, −r).

    Above the grid is room for a sentence, on its left for the rows' numbers, and below it for the wind's.
    """
    margin = 0.02 * max(world.width, world.height)
    below = margin + max(0.05 * world.height, 0.5 if world.wind else 0)
    return View(-2 * margin, world.width + margin, -world.height - below, margin + 0.1 * world.height)
