"""A grid world as its user writes it. `grid_moves` turns it into a decision process."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.reinforcement.mdp import MAX_REWARD

MAX_SIDE = 50
OPEN, WALL, START, CLIFF = ".", "#", "S", "C"
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
Cell = tuple[int, int]  # row and column, from 0 at the top left


class Jump(NamedTuple):
    source: Cell
    target: Cell
    reward: float = 0.0


class Reward(NamedTuple):
    """Paid in place of the step reward for each move into this open cell."""

    at: Cell
    reward: float


@dataclass(frozen=True, init=False)
class GridWorld:
    """Rows with spaces between cells: . open, # wall, S start, C cliff, or a number for an exit's payoff.

    The cell in row r and column c is state r × width + c. docs/worlds.md describes every field.
    """

    ACTIONS: ClassVar = ("up", "right", "down", "left")
    DIRECTIONS: ClassVar = ((-1, 0), (0, 1), (1, 0), (0, -1))

    rows: tuple[str, ...]
    payoff: Literal["leaving", "entering"]
    slip: float
    step_reward: float
    bump_reward: float | None
    cliff_reward: float
    wind: tuple[int, ...]  # empty if there is none
    jumps: tuple[Jump, ...]
    rewards: tuple[Reward, ...]

    def __init__(
        self,
        rows: Iterable[str] | str,
        payoff: str = "leaving",
        slip: float = 0.0,
        step_reward: float = 0.0,
        bump_reward: float | None = None,
        cliff_reward: float = -100.0,
        wind: Iterable[int] | None = None,
        jumps: Iterable[Any] | None = None,
        rewards: Iterable[Any] | None = None,
    ) -> None:
        if payoff not in ("leaving", "entering"):
            raise ValueError(f"payoff must be 'leaving' or 'entering', not {_quoted(payoff)}.")
        if not _is_number(slip) or not 0 <= slip <= 1:
            raise ValueError(f"slip is a chance from 0 to 1, not {_quoted(slip)}.")
        vars(self).update(
            rows=_checked_rows(rows),
            payoff=payoff,
            slip=float(slip),
            step_reward=_reward(step_reward, "step_reward"),
            bump_reward=None if bump_reward is None else _reward(bump_reward, "bump_reward"),
            cliff_reward=_reward(cliff_reward, "cliff_reward"),
        )
        vars(self).update(wind=self._wind(wind), jumps=self._jumps(jumps), rewards=self._rewards(rewards))

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def width(self) -> int:
        return len(self.rows[0].split())

    @property
    def cells(self) -> Array:
        """(height, width) of text."""
        return np.array([row.split() for row in self.rows], dtype=object)

    @property
    def payoffs(self) -> Array:
        """(height, width): each exit's payoff, and NaN elsewhere."""
        cells = self.cells
        return np.where(np.isin(cells, (OPEN, WALL, START, CLIFF)), "nan", cells).astype(float)

    def cell(self, at: Cell) -> str:
        return self.rows[at[0]].split()[at[1]]

    def state(self, row: int, column: int) -> int:
        return row * self.width + column

    def _wind(self, wind: Any) -> tuple[int, ...]:
        strengths = _list(wind, "wind")
        if strengths and len(strengths) != self.width:
            raise ValueError(f"wind has {len(strengths)} numbers, but the grid has {self.width} columns.")
        for column, strength in enumerate(strengths):
            if not _is_whole(strength) or abs(strength) > MAX_SIDE:
                raise ValueError(
                    f"The wind in column {column + 1} must be a whole number of cells within "
                    f"±{MAX_SIDE}, not {_quoted(strength)}."
                )
        return tuple(map(int, strengths)) if any(strengths) else ()

    def _jumps(self, jumps: Any) -> tuple[Jump, ...]:
        found: dict[Cell, Jump] = {}
        for number, entry in enumerate(_list(jumps, "jumps"), 1):
            name = f"Jump {number}"
            source, target, reward = _fields(entry, name, "from", "to", "reward")
            source, target = self._place(source, f"{name} starts"), self._place(target, f"{name} ends", True)
            if source in found:
                raise ValueError(f"{name} starts at {list(source)}, as an earlier jump does.")
            found[source] = Jump(source, target, _reward(reward, f"{name}'s reward"))
        return tuple(found.values())

    def _rewards(self, rewards: Any) -> tuple[Reward, ...]:
        found: dict[Cell, Reward] = {}
        for number, entry in enumerate(_list(rewards, "rewards"), 1):
            name = f"Reward {number}"
            at, reward = _fields(entry, name, "at", "reward")
            at = self._place(at, f"{name} lies")
            if at in found:
                raise ValueError(f"{name} lies at {list(at)}, as an earlier reward does.")
            found[at] = Reward(at, _reward(reward, name))
        return tuple(found.values())

    def _place(self, at: Any, subject: str, may_be_exit: bool = False) -> Cell:
        if not isinstance(at, list | tuple | np.ndarray) or len(at) != 2 or not all(map(_is_whole, at)):
            raise ValueError(f"{subject} at {_quoted(at)}, which is not a row and a column.")
        place = int(at[0]), int(at[1])
        if not (0 <= place[0] < self.height and 0 <= place[1] < self.width):
            raise ValueError(f"{subject} outside the grid, at {list(place)}.")
        cell = self.cell(place)
        if cell in (WALL, CLIFF) or not (may_be_exit or cell in (OPEN, START)):
            kind = {WALL: "a wall", CLIFF: "a cliff"}.get(cell, "an exit")
            raise ValueError(f"{subject} in {kind}, at {list(place)}.")
        return place


def place_name(at: Cell) -> str:
    return f"row {at[0] + 1}, column {at[1] + 1}"


def _checked_rows(rows: Any) -> tuple[str, ...]:
    lines = rows.strip().splitlines() if isinstance(rows, str) else _list(rows, "rows")
    if not all(isinstance(line, str) for line in lines):
        raise ValueError("Each row must be text, with its cells separated by spaces: 'S . # 1'.")
    grid = [line.replace("−", "-").split() for line in lines[: MAX_SIDE + 1]]
    if not any(grid):
        raise ValueError("The world has no cells. Give it rows such as 'S . # 1'.")
    if max(len(grid), *map(len, grid)) > MAX_SIDE:
        raise ValueError(f"A world has at most {MAX_SIDE} rows and {MAX_SIDE} columns.")
    for r, row in enumerate(grid):
        for c, cell in enumerate(row):
            if cell in (OPEN, WALL, START, CLIFF):
                continue
            if not NUMBER.fullmatch(cell):
                raise ValueError(
                    f"There is an unknown cell {_quoted(cell)} at {place_name((r, c))}. "
                    "Cells are . # S C or a number such as -0.5, separated by spaces."
                )
            _reward(float(cell), f"The payoff at {place_name((r, c))}")
        if len(row) != len(grid[0]):
            raise ValueError(f"Row {r + 1} has {len(row)} cells, but the first row has {len(grid[0])}.")
    if not any(OPEN in row or START in row for row in grid):
        raise ValueError("The world needs an open cell for the agent to start on.")
    return tuple(" ".join(row) for row in grid)


def _list(values: Any, name: str) -> list[Any]:
    if values is None:
        return []
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list, not {_quoted(values)}.")
    return list(values)


def _fields(entry: Any, name: str, *keys: str) -> tuple[Any, ...]:
    """An entry's values, whether they are named or in order. The last, its reward, is 0 if left out."""
    if isinstance(entry, Mapping) and set(keys[:-1]) <= set(entry) <= set(keys):
        return tuple(entry.get(key, 0.0) for key in keys)
    if isinstance(entry, list | tuple) and len(entry) == len(keys):
        return tuple(entry)
    raise ValueError(f"{name} must have the fields {', '.join(map(repr, keys))}, and no others.")


def _reward(value: Any, name: str) -> float:
    if not _is_number(value) or not abs(value) <= MAX_REWARD:
        raise ValueError(f"{name} must be a number within ±{MAX_REWARD:,.0f}, not {_quoted(value)}.")
    return float(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_whole(value: Any) -> bool:
    return _is_number(value) and abs(value) < 1e9 and value == int(value)


def _quoted(value: Any) -> str:
    return repr(value)[:40]
