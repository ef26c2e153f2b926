"""The world itself: walls, exits, cliffs, rewards, wind, jumps and the start."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.grid import CLIFF, START, WALL, GridWorld, Jump
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO
from playground.render.marks import Arrows, Cells, Dots, Label, LegendEntry, Line, Mark, box, joined, segments
from playground.wording import number_text
from playground.workbenches.worlds.pictures.layout import area, centres, outlines, value_colours

WALL_RGBA, CLIFF_RGBA = (104, 112, 130, 255), (104, 112, 130, 60)
WIND, JUMP = "muted", 3  # tints
SQUARE = 2  # a shape
LEAST_FOR_LABELS = 34  # the side of a cell, in pixels


def signed(amount: float) -> str:
    return f"+{number_text(amount)}" if amount > 0 else number_text(amount)


def ground(world: GridWorld) -> list[Mark]:
    cells, payoffs = world.cells, world.payoffs
    signs = np.sign(payoffs)
    if world.payoff == "entering" and not (payoffs > world.step_reward).any() and world.step_reward < 0:
        signs[payoffs == world.step_reward] = 1  # such an exit is a goal, since it ends the costs
    rgba = value_colours(signs, 1)
    rgba[(signs == 0) | (cells == CLIFF)], rgba[cells == WALL] = CLIFF_RGBA, WALL_RGBA
    return [Cells(rgba, area(world), ruled=True)]


def legend(world: GridWorld) -> list[LegendEntry]:
    """Entries for the kinds of cell that the world has. Other marks get theirs from their names."""
    wall = LegendEntry("wall", "muted", kind="shade", ramp=(WALL_RGBA, WALL_RGBA))
    entries = (
        (wall, (world.cells == WALL).any()),
        (LegendEntry("start", "accent", SQUARE, hollow=True), (world.cells == START).any()),
        (LegendEntry("exit", "ink", SQUARE, hollow=True), not np.isnan(world.payoffs).all()),
    )
    return [entry for entry, is_there in entries if is_there]


def features(world: GridWorld, side: float) -> list[Mark]:
    """The marks on top of the ground. `side` is the side of a cell, in pixels."""
    cells, payoffs = world.cells.ravel(), world.payoffs
    exits, starts = np.flatnonzero(~np.isnan(payoffs)), np.flatnonzero(cells == START)
    marks: list[Mark] = [
        Line(box(area(world)), "muted", 1.2),
        Line(_hatching(centres(world, np.flatnonzero(cells == CLIFF))), BELOW_ZERO, 1.6, name="cliff"),
        Line(outlines(world, exits, 0.42), "ink", 1.4 if side >= LEAST_FOR_LABELS else 1, opacity=0.75),
        Cells(np.zeros((*payoffs.shape, 4), np.uint8), area(world), payoffs, digits=4),
        Line(outlines(world, starts, 0.46), "accent", 2.2),
    ]
    if side >= LEAST_FOR_LABELS:
        text = "Start" if side > 80 else "S"
        marks += [_corner(at, text, "ink") for at in centres(world, starts[:100])]
    return [*marks, *_wind(world, side), *_rewards(world, side), *jump_marks(world, world.jumps, side)]


def jump_marks(world: GridWorld, jumps: tuple[Jump, ...], side: float) -> list[Mark]:
    """Arcs, so that a jump along a row or column does not hide the cells that it passes."""
    if not jumps:
        return []
    sources, targets = (
        centres(world, [world.state(*at) for at in ends]) for ends in list(zip(*jumps, strict=True))[:2]
    )
    along = targets - sources
    across = along[:, ::-1] * [-1, 1] / np.maximum(np.hypot(*along.T), 1)[:, None]
    t = np.linspace(0, 1, 25)[:, None, None]
    arcs = sources + t * along + (0.3 + 0.2 * np.sin(np.pi * t)) * across
    tips = arcs[-1] - arcs[-2]
    tails = arcs[-1] - 0.25 * tips / np.maximum(np.hypot(*tips.T), 1e-9)[:, None]
    marks: list[Mark] = [
        Line(joined(arcs.swapaxes(0, 1)), JUMP, 2.4, name="jump"),
        Arrows(tails, arcs[-1], JUMP, 2.4),
        Dots(arcs[0], JUMP, min(11.0, side / 2)),
    ]
    if side >= LEAST_FOR_LABELS:
        labelled = zip(arcs[12, :100].tolist(), jumps, strict=False)
        marks += [Label(x, y, signed(jump.reward), plate=True, small=True) for (x, y), jump in labelled]
    return marks


def _corner(centre: Array, text: str, tint: str) -> Label:
    return Label(centre[0] - 0.44, centre[1] + 0.44, text, tint, (0, 0), small=True)


def _hatching(middles: Array) -> Array:
    strokes = np.array([[[-0.5, 0], [0, 0.5]], [[-0.5, -0.5], [0.5, 0.5]], [[0, -0.5], [0.5, 0]]])
    return joined((middles[:, None, None] + strokes).reshape(-1, 2, 2))


def _wind(world: GridWorld, side: float) -> list[Mark]:
    """Streaks in each windy column, and its strength beneath it."""
    streaks, marks = [np.zeros((0, 2))], list[Mark]()
    for column, strength in enumerate(world.wind):
        if strength:
            xs = column + np.linspace(0, 1, min(abs(strength), 4) + 3)[1:-1]
            streaks.append(
                segments(*(np.column_stack([xs, np.full_like(xs, y)]) for y in (0, -world.height)))
            )
            arrow = "↑" if strength > 0 else "↓"
            text = f"{arrow}{abs(strength)}" if side >= 22 else str(abs(strength))
            marks.append(
                Label(column + 0.5, -world.height, text, WIND, (0.5, -0.1), small=side < LEAST_FOR_LABELS)
            )
    return [Line(np.vstack(streaks), WIND, 1.2, dashed=True, opacity=0.7, name="wind"), *marks]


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
