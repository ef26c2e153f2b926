"""A world's data in a scene file, and what is exported of a model. docs/worlds.md describes both."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from algorithms.core.step import Step
from algorithms.reinforcement.grid import GridWorld, place_name
from algorithms.reinforcement.model import Solution
from playground.files.tables.export import csv_text
from playground.limits import UserError, as_user_error
from playground.scene.scene import ModelEntry
from playground.workbench.base import Export
from playground.workbench.scene_data import SceneData, non_empty
from playground.workbenches.worlds.samples import SAMPLES
from playground.workbenches.worlds.scene import MAX_STEERED, WorldScene, home_view

ARROWS = ("^", ">", "v", "<", ".")  # by action; the last is ANY_ACTION's


class WorldData(SceneData[WorldScene]):
    """The world's fields are typed Any, since GridWorld validates them and says where a fault is."""

    rows: Any
    payoff: Any = "leaving"
    slip: Any = 0.0
    step_reward: Any = 0.0
    bump_reward: Any = None
    cliff_reward: Any = -100.0
    wind: Any = None
    jumps: Any = None
    rewards: Any = None
    policy: list[str] | None = None
    steered: Annotated[str, Field(max_length=MAX_STEERED, pattern=r"^[\^>v<]*$")] = ""
    waits: bool = False
    sample: str = ""

    @classmethod
    def of(cls, scene: WorldScene) -> "WorldData":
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
        with as_user_error():
            world = GridWorld(
                **{name: getattr(self, name) for name in GridWorld.__annotations__ if name.islower()}
            )
        drawn, steered = _read_policy(self.policy or [], world), tuple(map(ARROWS.index, self.steered))
        sample = self.sample if self.sample in SAMPLES else ""
        return WorldScene(models, world, drawn, steered, self.waits, sample, view=home_view(world))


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


def _values_csv(scene: WorldScene, entry: ModelEntry, step: Step[Solution]) -> str:
    return _csv(scene, step.model, ("value",), step.model.values[:, None].tolist())


def _q_csv(scene: WorldScene, entry: ModelEntry, step: Step[Solution]) -> str:
    return _csv(scene, step.model, GridWorld.ACTIONS, step.model.q.tolist())


def _policy_csv(scene: WorldScene, entry: ModelEntry, step: Step[Solution]) -> str:
    model, mdp = step.model, step.model.mdp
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
