"""Where each action leads in a grid world, and what it pays."""

from functools import lru_cache

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.grid import CLIFF, OPEN, START, WALL, GridWorld
from algorithms.reinforcement.mdp import MDP, Outcomes


@lru_cache(maxsize=4)
def decision_process(grid: GridWorld) -> MDP:
    cells, payoffs = grid.cells.ravel(), grid.payoffs.ravel()
    S, leaving = len(cells), grid.payoff == "leaving"
    exits, cliffs, floor = ~np.isnan(payoffs), cells == CLIFF, (cells == OPEN) | (cells == START)
    starts = cells == START if START in cells else floor

    # One move in each of the four directions, (S, 4).
    landing, bumped = _landings(grid)
    on_arrival = np.full(S, grid.step_reward)
    for at, reward in grid.rewards:
        on_arrival[grid.state(*at)] = reward
    on_arrival[cliffs] = grid.cliff_reward
    if not leaving:
        on_arrival[exits] = payoffs[exits]
    paid = np.where(landing == np.arange(S)[:, None], grid.step_reward, on_arrival[landing])
    if grid.bump_reward is not None:
        paid[bumped] = grid.bump_reward
    landing[cliffs[landing]] = starts.argmax() if starts.sum() == 1 else S + 1
    for source, target, reward in grid.jumps:
        s, to = grid.state(*source), grid.state(*target)
        landing[s], paid[s] = to, reward + (payoffs[to] if exits[to] and not leaving else 0.0)
    landing[~floor], paid[~floor] = S, 0.0
    if leaving:
        paid[exits] = payoffs[exits, None]

    # An action moves in the intended direction, or slips to either side.
    turns, chances = (
        ([0, -1, 1], [1 - grid.slip, grid.slip / 2, grid.slip / 2]) if grid.slip else ([0], [1.0])
    )
    ways = (np.arange(4)[:, None] + turns) % 4
    outcomes = Outcomes(np.broadcast_to(chances, (S, *ways.shape)), landing[:, ways], paid[:, ways])
    allowed = np.ones((S, 4), bool)
    allowed[exits & leaving, 1:] = False
    ends = np.append(exits & (not leaving), True)
    return MDP.of_grid(grid, outcomes, starts / starts.sum(), ends, floor | (exits & leaving), allowed)


def _landings(grid: GridWorld) -> tuple[Array, Array]:
    """Where each move lands, and whether a wall or the edge kept the agent in its place: (S, 4) each.

    The agent goes sideways first, and then up or down a cell at a time, so no wind carries it through a wall.
    """
    solid = np.pad(grid.cells == WALL, 1, constant_values=True)
    row, column = (
        np.repeat(part.reshape(-1, 1), 4, axis=1) for part in np.indices((grid.height, grid.width))
    )
    origin = row * grid.width + column
    down, across = np.transpose(grid.DIRECTIONS)
    down = down - np.array(grid.wind or [0] * grid.width)[column]
    wants_to_move = (down != 0) | (across != 0)
    column = np.where(solid[row + 1, column + across + 1], column, column + across)
    for done in range(abs(down).max()):
        step = np.sign(down) * (abs(down) > done)
        row = np.where(solid[row + step + 1, column + 1], row, row + step)
    landing = row * grid.width + column
    return landing, wants_to_move & (landing == origin)
