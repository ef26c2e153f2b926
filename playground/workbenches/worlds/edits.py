"""Edits to a grid world's scene."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.catalogue import CATALOGUE
from algorithms.reinforcement.grid import CLIFF, OPEN, START, WALL, Cell, GridWorld, Jump, Reward
from algorithms.reinforcement.policy_evaluation import PolicyEvaluation
from playground.limits import UserError, as_user_error
from playground.scene.scene import ModelEntry
from playground.workbench.model_edits import change_settings, set_entry
from playground.workbenches.worlds.scene import ANY_ACTION, MAX_STEERED, WorldScene, home_view

FLOOR = (OPEN, START)


def change(scene: WorldScene, **fields: Any) -> WorldScene:
    with as_user_error():
        return replace(scene, world=replace(scene.world, **fields))


def paint(scene: WorldScene, places: Collection[Cell], cell: str) -> WorldScene:
    """Set these cells, except for the start, which is never painted over."""
    cells = scene.world.cells
    for at in places:
        if cells[at] != START:
            cells[at] = cell
    return with_cells(scene, cells)


def paint_exit(scene: WorldScene, places: Collection[Cell], payoff: float) -> WorldScene:
    return paint(scene, places, f"{payoff + 0.0:.12g}")


def move_start(scene: WorldScene, at: Cell) -> WorldScene:
    cells = scene.world.cells
    if cells[at] not in FLOOR:
        return scene
    cells[cells == START] = OPEN
    cells[at] = START
    return with_cells(scene, cells)


def erase(scene: WorldScene, places: Collection[Cell]) -> WorldScene:
    cells, world = scene.world.cells, scene.world
    for at in places:
        cells[at] = OPEN
    jumps = [jump for jump in world.jumps if jump.source not in places]
    rewards = [reward for reward in world.rewards if reward.at not in places]
    return with_cells(change(scene, jumps=jumps, rewards=rewards), cells)


def put_rewards(scene: WorldScene, places: Collection[Cell], amount: float) -> WorldScene:
    added = {at: amount for at in places if scene.world.cell(at) in FLOOR}
    return change(scene, rewards=[Reward(*item) for item in (dict(scene.world.rewards) | added).items()])


def add_jump(scene: WorldScene, source: Cell, target: Cell, reward: float) -> WorldScene:
    world = scene.world
    if world.cell(source) not in FLOOR or world.cell(target) in (WALL, CLIFF):
        raise UserError("A jump goes from an open cell to another, or to an exit.")
    others = [jump for jump in world.jumps if jump.source != source]
    return change(scene, jumps=[*others, Jump(source, target, reward)])


def set_wind(scene: WorldScene, column: int, strength: int) -> WorldScene:
    wind = list(scene.world.wind or [0] * scene.world.width)
    wind[column] = strength
    return change(scene, wind=wind)


def resize(scene: WorldScene, height: int, width: int) -> WorldScene:
    """Rows are added or removed at the bottom, and columns at the right."""
    return with_cells(scene, _resized(scene.world.cells, height, width, OPEN))


def with_rows(scene: WorldScene, text: str) -> WorldScene:
    if scene.graph is not None:
        scene = replace(scene, graph=None, places=(), selected=None, drawn=(), steered=(), sample="")
    with as_user_error():
        return with_cells(scene, GridWorld(text).cells)


def clear(scene: WorldScene) -> WorldScene:
    world = scene.world
    cells = np.full((world.height, world.width), OPEN, object)
    cells[-1, 0] = START
    bare = change(replace(scene, drawn=(), steered=(), sample=""), wind=None, jumps=None, rewards=None)
    return with_cells(bare, cells)


def with_cells(scene: WorldScene, cells: Array) -> WorldScene:
    """Replace the cells. Wind, jumps, rewards and policy arrows are kept where they still fit."""
    world, (height, width) = scene.world, cells.shape

    def holds(at: Cell, may_be_exit: bool = False) -> bool:
        inside = at[0] < height and at[1] < width
        return inside and (cells[at] not in (WALL, CLIFF) if may_be_exit else cells[at] in FLOOR)

    scene = change(
        scene,
        rows=[" ".join(row) for row in cells],
        wind=(*world.wind, *[0] * width)[:width],
        jumps=[jump for jump in world.jumps if holds(jump.source) and holds(jump.target, may_be_exit=True)],
        rewards=[reward for reward in world.rewards if holds(reward.at)],
    )
    if (height, width) == (world.height, world.width):
        return scene
    drawn = _resized(_arrows(world, scene.drawn), height, width, ANY_ACTION)
    return replace(scene, drawn=_drawn(drawn), view=home_view(scene.world))


def draw_policy(scene: WorldScene, index: int, arrows: Mapping[Cell, int]) -> WorldScene:
    """Draw policy arrows. Model `index` then evaluates the drawn policy, unless some model already does."""
    drawn = _arrows(scene.world, scene.drawn)
    for at, action in arrows.items():
        drawn[at] = action
    return evaluating_drawn_policy(replace(scene, drawn=_drawn(drawn)), index)


def evaluating_drawn_policy(scene: WorldScene, index: int) -> WorldScene:
    learners = [entry.learner for entry in scene.models]
    if any(isinstance(each, PolicyEvaluation) and each.policy == "drawn" for each in learners):
        return scene
    if isinstance(learners[index], PolicyEvaluation):
        return change_settings(scene, index, policy="drawn")
    return _with_model(scene, index, PolicyEvaluation.key, policy="drawn")


def take_over(scene: WorldScene, index: int) -> WorldScene:
    """Model `index` becomes Q-learning, unless some model can be steered already."""
    if not any(getattr(entry.learner, "steerable", False) for entry in scene.models):
        scene = _with_model(scene, index, "q-learning", learning_rate=0.5, epsilon=0.4)
    return replace(scene, waits=True)


def steer(scene: WorldScene, index: int, action: int) -> WorldScene:
    if len(scene.steered) >= MAX_STEERED:
        raise UserError(
            f"A scene keeps at most {MAX_STEERED:,} moves of yours. "
            "Let the agent continue, or press “Forget my moves”."
        )
    return replace(take_over(scene, index), steered=(*scene.steered, action))


def hand_over(scene: WorldScene) -> WorldScene:
    return replace(scene, waits=False)


def forget_moves(scene: WorldScene) -> WorldScene:
    return replace(scene, steered=())


def _with_model(scene: WorldScene, index: int, key: str, **settings: Any) -> WorldScene:
    learner = CATALOGUE[key].checked({"discount": scene.models[index].learner.discount, **settings})
    return set_entry(scene, index, ModelEntry(learner))


def _arrows(world: GridWorld, drawn: tuple[int, ...]) -> Array:
    return np.reshape(drawn or [ANY_ACTION] * (world.height * world.width), (world.height, world.width))


def _drawn(arrows: Array) -> tuple[int, ...]:
    return tuple(arrows.ravel().tolist()) if (arrows != ANY_ACTION).any() else ()


def _resized(table: Array, height: int, width: int, filling: Any) -> Array:
    resized, kept = np.full((height, width), filling, table.dtype), table[:height, :width]
    resized[: kept.shape[0], : kept.shape[1]] = kept
    return resized
