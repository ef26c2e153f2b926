"""The world itself: walls, exits, cliffs, rewards, wind, jumps and the start."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.grid import CLIFF, START, WALL, GridWorld, Jump
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO, CLASS_RGB
from playground.render.marks import (
    Area,
    Arrows,
    Cells,
    Dots,
    Label,
    LegendEntry,
    Line,
    Mark,
    box,
    joined,
)
from playground.wording import number_text
from playground.workbenches.worlds.pictures.layout import area, centres, outlines
from playground.workbenches.worlds.pictures.tables import LEAST_FOR_NUMBERS, in_lower_halves, number_cells

WALL_RGBA, CLIFF_RGBA = (104, 112, 130, 255), (104, 112, 130, 60)
WIND, JUMP = "muted", 3  # tints
GOAL = 2
GOAL_RGBA = (*CLASS_RGB[GOAL].tolist(), 70)
HOLE_RGB, IN_HOLE_RGB = (8, 10, 16), (240, 242, 246)
SQUARE = 2  # a shape
FLAG = np.array([[-0.1, 0.37], [0.2, 0.27], [-0.1, 0.17], [-0.1, 0], [-0.125, 0], [-0.125, 0.37]])
_TURN = np.linspace(0, 2 * np.pi, 33)
HOLE = np.column_stack([0.41 * np.cos(_TURN), 0.36 * np.sin(_TURN)])
LEAST_FOR_LABELS = 34  # the side of a cell, in pixels


def signed(amount: float) -> str:
    return f"+{number_text(amount)}" if amount > 0 else number_text(amount)


def goals_and_holes(world: GridWorld) -> tuple[Array, Array]:
    """Two masks of the exits. A goal pays more than 0, or is the best exit and ends the cost of moving."""
    payoffs = world.payoffs
    exits, goals = ~np.isnan(payoffs), payoffs > 0
    if world.step_reward < 0 and not goals.any():
        goals = payoffs >= payoffs[exits].max(initial=world.step_reward)
    return goals, exits & ~goals


def ground(world: GridWorld) -> list[Mark]:
    cells, (goals, holes) = world.cells, goals_and_holes(world)
    rgba = np.zeros((*cells.shape, 4), np.uint8)
    rgba[goals], rgba[holes | (cells == CLIFF)], rgba[cells == WALL] = GOAL_RGBA, CLIFF_RGBA, WALL_RGBA
    return [Cells(rgba, area(world), ruled=True)]


def legend(world: GridWorld) -> list[LegendEntry]:
    """Entries for the kinds of cell that the world has. Other marks get theirs from their names."""
    wall = LegendEntry("wall", "muted", kind="shade", ramp=(WALL_RGBA, WALL_RGBA))
    entries = (
        (wall, (world.cells == WALL).any()),
        (LegendEntry("start", "accent", SQUARE, hollow=True), (world.cells == START).any()),
    )
    return [entry for entry, is_there in entries if is_there]


def features(world: GridWorld, side: float) -> list[Mark]:
    """The marks on top of the ground. `side` is the side of a cell, in pixels."""
    cells = world.cells.ravel()
    starts = np.flatnonzero(cells == START)
    marks: list[Mark] = [
        Line(box(area(world)), "muted", 1.2),
        Line(_hatching(centres(world, np.flatnonzero(cells == CLIFF))), BELOW_ZERO, 1.6, name="cliff"),
        *_row_and_column_numbers(world, side),
        *_exits(world, side),
        Line(outlines(world, starts, 0.46), "accent", 2.2),
    ]
    if side >= LEAST_FOR_LABELS:
        text = "Start" if side > 80 else "S"
        marks += [_corner(at, text, "ink") for at in centres(world, starts[:100])]
    return [*marks, *_wind(world, side), *_rewards(world, side), *jump_marks(world, world.jumps, side)]


def jump_marks(world: GridWorld, jumps: tuple[Jump, ...], side: float) -> list[Mark]:
    if not jumps:
        return []
    sources, targets = (
        centres(world, [world.state(*at) for at in ends]) for ends in list(zip(*jumps, strict=True))[:2]
    )
    paths = _jump_paths(sources, targets)
    marks: list[Mark] = [
        Line(joined(paths), JUMP, 2.4, name="jump"),
        Arrows(paths[:, -2], paths[:, -1], JUMP, 2.4),
        Dots(paths[:, 0], JUMP, min(11.0, side / 2)),
    ]
    if side >= LEAST_FOR_LABELS:
        labelled = zip(paths[:100, 0].tolist(), jumps, strict=False)
        marks += [Label(x, y, signed(jump.reward), plate=True, small=True) for (x, y), jump in labelled]
    return marks


def _jump_paths(sources: Array, targets: Array) -> Array:
    """(jumps, 5, 2). Each path follows the lines between the cells, so that it crosses no number.

    It leaves its cell sideways, runs to the top edge of its target, and enters that at a corner.
    """
    across = targets[:, 0] - sources[:, 0]
    way = np.where(across < 0, -1.0, 1.0)
    entry = np.where(across == 0, way, -way)  # the side of the target that it comes from
    (x, y), (to_x, to_y) = sources.T, targets.T
    corners = [
        (x + 0.1 * way, y + 0.15),
        (x + 0.5 * way, y + 0.15),
        (x + 0.5 * way, to_y + 0.5),
        (to_x + 0.5 * entry, to_y + 0.5),
        (to_x + 0.26 * entry, to_y + 0.26),
    ]
    return np.moveaxis(np.array(corners), -1, 0)


def _row_and_column_numbers(world: GridWorld, side: float) -> list[Mark]:
    """They stand outside the grid, and tell which cell a name such as (3, 1) means."""
    if side < LEAST_FOR_LABELS:
        return []
    return [
        *(Label(at + 0.5, 0, str(at + 1), "muted", (0.5, 1.1), small=True) for at in range(world.width)),
        *(Label(0, -at - 0.5, str(at + 1), "muted", (1.2, 0.5), small=True) for at in range(world.height)),
    ]


def _exits(world: GridWorld, side: float) -> list[Mark]:
    """A flag on each goal and a dark pit on each hole, with their payoffs."""
    goals, holes = goals_and_holes(world)
    flags, pits = (centres(world, np.flatnonzero(where))[:, None] for where in (goals, holes))
    paid, lost = (np.where(where, world.payoffs, np.nan) for where in (goals, holes))
    has_flags = side >= LEAST_FOR_NUMBERS
    return [
        Area(joined(flags + (FLAG if has_flags else HOLE)), GOAL, 1.0 if has_flags else 0.6, name="goal"),
        Area(joined(pits + HOLE), HOLE_RGB, 0.9, name="hole"),
        number_cells(in_lower_halves(paid) if has_flags else paid, area(world)),
        number_cells(lost, area(world), IN_HOLE_RGB),
    ]


def _corner(centre: Array, text: str, tint: str) -> Label:
    return Label(centre[0] - 0.44, centre[1] + 0.44, text, tint, (0, 0), small=True)


def _hatching(middles: Array) -> Array:
    strokes = np.array([[[-0.5, 0], [0, 0.5]], [[-0.5, -0.5], [0.5, 0.5]], [[0, -0.5], [0.5, 0]]])
    return joined((middles[:, None, None] + strokes).reshape(-1, 2, 2))


def _wind(world: GridWorld, side: float) -> list[Mark]:
    """Small arrows in each windy column, and its strength beneath it."""
    streaks, ways, marks = [np.zeros((0, 2))], [np.zeros((0, 2))], list[Mark]()
    for column, strength in enumerate(world.wind):
        if strength:
            # In the upper left corner of each cell, where there is never a number.
            xs = column + 0.08 + 0.075 * np.arange(min(abs(strength), 4))
            streaks.append(np.stack(np.meshgrid(xs, -0.19 - np.arange(world.height)), axis=-1).reshape(-1, 2))
            ways.append(np.tile([0, 0.12 * np.sign(strength)], (len(streaks[-1]), 1)))
            arrow = "↑" if strength > 0 else "↓"
            text = f"{arrow}{abs(strength)}" if side >= 22 else str(abs(strength))
            marks.append(
                Label(column + 0.5, -world.height, text, WIND, (0.5, -0.1), small=side < LEAST_FOR_LABELS)
            )
    middles, way = np.vstack(streaks), np.vstack(ways)
    return [Arrows(middles - way, middles + way, WIND, 1.1, name="wind"), *marks]


def _rewards(world: GridWorld, side: float) -> list[Mark]:
    """A coin for a reward, and a diamond for a cost."""
    if not world.rewards:
        return []
    middles = centres(world, [world.state(*at) for at, _ in world.rewards])
    amounts = np.array([amount for _, amount in world.rewards])
    if side < LEAST_FOR_LABELS:
        return [
            Dots(middles[amounts >= 0], ABOVE_ZERO, side * 0.6, name="reward"),
            Dots(middles[amounts < 0], BELOW_ZERO, side * 0.6, 3, name="cost"),
        ]
    corners, size = middles + 0.36, min(side * 0.22, 20)
    marks: list[Mark] = [
        Dots(corners[amounts >= 0], ABOVE_ZERO, size, name="reward"),
        Dots(corners[amounts < 0], BELOW_ZERO, size, 3, name="cost"),
    ]
    for (x, y), amount in zip(corners[:300].tolist(), amounts.tolist(), strict=False):
        marks.append(Label(x - 0.4 * size / side, y, signed(amount), anchor=(1, 0.5), small=True))
    return marks
