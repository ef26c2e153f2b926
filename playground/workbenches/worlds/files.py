"""A world's data in a scene file, and what is exported of a model. docs/worlds.md describes both."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from algorithms.reinforcement.graph import FIELDS, GraphWorld
from algorithms.reinforcement.grid import GridWorld, place_name
from algorithms.reinforcement.model import Solution
from playground.files.tables.export import csv_text
from playground.limits import UserError, as_user_error
from playground.scene.scene import ModelEntry
from playground.workbench.base import Export
from playground.workbench.scene_data import SceneData, non_empty
from playground.workbenches.worlds.graphs.edits import policy_of, with_policy
from playground.workbenches.worlds.samples import SAMPLES
from playground.workbenches.worlds.scene import MAX_STEERED, NO_GRID, WorldScene, home_view

ARROWS = ("^", ">", "v", "<", ".")  # by action; the last is ANY_ACTION's
GRAPH_FIELDS = {"states", "moves", "places", "choices"}
_Place = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=2, max_length=2)]


class WorldData(SceneData[WorldScene]):
    """The world's fields are typed Any, since GridWorld validates them and says where a fault is."""

    rows: Any = None
    payoff: Any = "leaving"
    slip: Any = 0.0
    step_reward: Any = 0.0
    bump_reward: Any = None
    cliff_reward: Any = -100.0
    wind: Any = None
    jumps: Any = None
    rewards: Any = None
    policy: list[str] | None = None
    steered: Annotated[str, Field(max_length=MAX_STEERED, pattern=r"^([\^>v<]*|[1-8]*)$")] = ""
    waits: bool = False
    sample: str = ""
    states: Any = None
    moves: Any = ()
    places: list[_Place] | None = None
    choices: dict[str, str] | None = None

    @classmethod
    def of(cls, scene: WorldScene) -> "WorldData":
        if scene.graph is not None:
            return cls.model_construct(
                states=list(scene.graph.states),
                moves=[dict(zip(FIELDS, move, strict=True)) for move in scene.graph.moves],
                **non_empty(
                    places=list(map(list, scene.places)),
                    choices=policy_of(scene),
                    steered="".join(str(action + 1) for action in scene.steered),
                    waits=scene.waits,
                    sample=scene.sample,
                ),
            )
        world = scene.world
        arrows = [ARROWS[action] for action in scene.drawn]
        return cls.model_construct(
            rows=list(world.rows),
            payoff=world.payoff,
            slip=world.slip,
            step_reward=world.step_reward,
            bump_reward=world.bump_reward,
            cliff_reward=world.cliff_reward,
            **non_empty(
                wind=list(world.wind),
                jumps=[
                    {"from": list(at), "to": list(to), "reward": reward} for at, to, reward in world.jumps
                ],
                rewards=[{"at": list(at), "reward": reward} for at, reward in world.rewards],
                policy=[" ".join(arrows[s : s + world.width]) for s in range(0, len(arrows), world.width)],
                steered="".join(ARROWS[action] for action in scene.steered),
                waits=scene.waits,
                sample=scene.sample,
            ),
        )

    def scene(self, models: tuple[ModelEntry, ...]) -> WorldScene:
        if self.model_fields_set & GRAPH_FIELDS:
            return self._graph_scene(models)
        if self.steered.isdigit():
            raise UserError("In a grid, “steered” holds the arrows ^ > v <, and no numbers.")
        if self.rows is None:
            raise UserError("A world needs either “rows”, or “states” and “moves”.")
        with as_user_error():
            world = GridWorld(
                **{name: getattr(self, name) for name in GridWorld.__annotations__ if name.islower()}
            )
        drawn, steered = _read_policy(self.policy or [], world), tuple(map(ARROWS.index, self.steered))
        sample = self.sample if self.sample in SAMPLES else ""
        return WorldScene(models, world, drawn, steered, self.waits, sample, view=home_view(world))

    def _graph_scene(self, models: tuple[ModelEntry, ...]) -> WorldScene:
        for name in sorted(self.model_fields_set - GRAPH_FIELDS - {"sample", "steered", "waits"}):
            raise UserError(f"“{name}” belongs to a grid, so it cannot be used with “states” and “moves”.")
        if self.steered and not self.steered.isdigit():
            raise UserError("With “states” and “moves”, “steered” holds the numbers of actions, from 1.")
        with as_user_error():
            graph = GraphWorld(self.states, self.moves)
        if self.places and len(self.places) != len(graph.states):
            raise UserError(f"There are {len(graph.states)} states, but {len(self.places)} places.")
        actions = dict(zip(graph.states, graph.actions, strict=True))
        for state, action in (self.choices or {}).items():
            if action not in actions.get(state, ()):
                raise UserError(
                    f"The choices name “{action[:40]}” in “{state[:40]}”, which has no such move."
                )
        places, sample = (
            tuple((x, y) for x, y in self.places or ()),
            self.sample if self.sample in SAMPLES else "",
        )
        scene = WorldScene(
            models, NO_GRID, sample=sample, graph=graph, places=places, view=home_view(NO_GRID)
        )
        steered = tuple(int(digit) - 1 for digit in self.steered)
        return with_policy(replace(scene, steered=steered, waits=self.waits), self.choices or {})


def _read_policy(lines: list[str], world: GridWorld) -> tuple[int, ...]:
    rows = [line.split() for line in lines]
    if rows and [len(row) for row in rows] != [world.width] * world.height:
        raise UserError(f"The policy must have the world's {world.height} rows of {world.width} cells.")
    for r, row in enumerate(rows):
        for c, arrow in enumerate(row):
            if arrow not in ARROWS:
                raise UserError(
                    f"The policy has {arrow[:20]!r} at {place_name((r, c))}. Use ^ > v < or a dot."
                )
    drawn = tuple((ARROWS.index(arrow) + 1) % len(ARROWS) - 1 for row in rows for arrow in row)
    return drawn if max(drawn, default=-1) >= 0 else ()


def _csv(scene: WorldScene, model: Solution, header: tuple[str, ...], table: list[list[Any]]) -> str:
    """A line for each cell that is not a wall or a cliff."""

    def lines() -> Iterator[list[Any]]:
        for s in np.flatnonzero(model.mdp.live | model.mdp.ends[:-1]).tolist():
            yield [*divmod(s, scene.world.width), *table[s]]

    return csv_text(("row", "column", *header), lines())


def _actions_csv(graph: GraphWorld, name: str, table: Array) -> str:
    """A line for each action of each state."""
    rows = zip(graph.states, graph.actions, table.tolist(), strict=True)
    lines = ([state, *pair] for state, actions, row in rows for pair in zip(actions, row, strict=False))
    return csv_text(("state", "action", name), lines)


def _values_csv(scene: WorldScene, entry: ModelEntry, step: Step[Solution]) -> str:
    if scene.graph is not None:
        return csv_text(("state", "value"), zip(scene.graph.states, step.model.values.tolist(), strict=True))
    return _csv(scene, step.model, ("value",), step.model.values[:, None].tolist())


def _q_csv(scene: WorldScene, entry: ModelEntry, step: Step[Solution]) -> str:
    if scene.graph is not None:
        return _actions_csv(scene.graph, "q", step.model.q)
    return _csv(scene, step.model, GridWorld.ACTIONS, step.model.q.tolist())


def _policy_csv(scene: WorldScene, entry: ModelEntry, step: Step[Solution]) -> str:
    model, mdp = step.model, step.model.mdp
    if scene.graph is not None:
        return _actions_csv(scene.graph, "chance", model.followed)
    table = [
        [mdp.action_name(s, a), *chances] if mdp.live[s] else [None] * 5
        for s, (a, chances) in enumerate(zip(model.policy.tolist(), model.followed.tolist(), strict=True))
    ]
    return _csv(scene, model, ("best", *GridWorld.ACTIONS), table)


EXPORTS = (
    Export("values", "Values as CSV", ".csv", _values_csv),
    Export("q", "Q as CSV", ".csv", _q_csv),
    Export("policy", "Policy as CSV", ".csv", _policy_csv),
)
