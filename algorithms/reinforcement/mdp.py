"""A Markov decision process, kept as the few outcomes that each action can have."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property

MAX_REWARD = 1e9
SUM_TOLERANCE = 1e-6
Draws = tuple[
    list[float], list[tuple[float, int]]
]  # an action's summed chances, and its rewards and successors


class Grid(Protocol):
    """What is known of an MDP that comes from a grid world. Its states are the cells, row by row."""

    @property
    def ACTIONS(self) -> tuple[str, ...]: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def payoffs(self) -> Array: ...


class Graph(Protocol):
    """The names in an MDP that comes from a world of states and arrows."""

    @property
    def states(self) -> tuple[str, ...]: ...
    @property
    def actions(self) -> tuple[tuple[str, ...], ...]: ...


class Outcomes(NamedTuple):
    """What can follow action a in state s: up to K outcomes, in arrays of shape (S, A, K)."""

    chances: Array
    successors: Array  # a state; or S, the episode's end; or S + 1, a state drawn as at the start
    rewards: Array


class MDP:
    """States 0 to S − 1, and actions 0 to A − 1.

    transitions: (S, A, S), the probability of each next state. rewards: (S, A). start: a state, or (S,)
    probabilities; by default, any state that does not end an episode. A state ends an episode if it is never
    left and pays 0.
    """

    outcomes: Outcomes
    start: Array  # (S,) chances
    ends: Array  # (S + 1,) whether arriving there ends the episode
    live: Array  # (S,) whether an agent can stand there and act
    allowed: Array  # (S, A) the actions to choose from; the others only repeat the first
    grid: Grid | None = None
    graph: Graph | None = None

    def __init__(self, transitions: Any, rewards: Any, start: Any = None) -> None:
        T, R = _numbers(transitions, "transitions"), _numbers(rewards, "rewards")
        if T.ndim != 3 or T.shape[0] != T.shape[2] or not T.size:
            raise ValueError(f"transitions must have the shape (states, actions, states), not {T.shape}.")
        if R.shape != T.shape[:2]:
            raise ValueError(f"rewards must have the shape (states, actions), {T.shape[:2]}, not {R.shape}.")
        possible = T != 0
        successors = np.argsort(~possible, axis=2, kind="stable")[..., : max(1, possible.sum(axis=2).max())]
        paid = np.broadcast_to(R[..., None], successors.shape)
        self._adopt(Outcomes(np.take_along_axis(T, successors, axis=2), successors.copy(), paid), start)

    @classmethod
    def from_gymnasium(cls, env: Any) -> Self:
        """Read a toy-text environment's table, P[s][a] = [(chance, next state, reward, terminated), ...]."""
        env = getattr(env, "unwrapped", env)
        if not getattr(env, "P", None):
            raise ValueError("This environment has no table P. Use a toy-text one, such as FrozenLake.")
        S, A = len(env.P), len(env.P[0])
        rows = [[_listed(env.P, s, a) for a in range(A)] for s in range(S)]
        table = np.zeros((S, A, max(len(listed) for row in rows for listed in row), 4))
        for s, a in np.ndindex(S, A):
            table[s, a, : len(rows[s][a])] = rows[s][a]
        chances, successors, rewards, terminated = np.moveaxis(table, -1, 0)
        outcomes = Outcomes(chances, np.where(terminated, S, successors).astype(np.intp), rewards)
        mdp = cls.__new__(cls)
        mdp._adopt(outcomes, getattr(env, "initial_state_distrib", None))
        return mdp

    @classmethod
    def of_grid(
        cls, grid: Grid, outcomes: Outcomes, start: Array, ends: Array, live: Array, allowed: Array
    ) -> Self:
        mdp = cls.__new__(cls)
        mdp.grid, mdp.outcomes, mdp.start = grid, outcomes, start
        mdp.ends, mdp.live, mdp.allowed = ends, live, allowed
        return mdp

    @classmethod
    def of_graph(cls, graph: Graph, outcomes: Outcomes, live: Array, allowed: Array) -> Self:
        mdp = cls.__new__(cls)
        mdp.graph, mdp.outcomes, mdp.start = graph, outcomes, np.eye(len(live))[0]
        mdp.ends, mdp.live, mdp.allowed = np.append(~live, True), live, allowed
        return mdp

    def _adopt(self, outcomes: Outcomes, start: Any) -> None:
        chances, successors, rewards = outcomes
        S, A, _ = chances.shape
        sums = chances.sum(axis=2)
        for s, a in np.argwhere(~(chances >= 0).all(axis=2))[:1]:
            raise ValueError(f"State {s}, action {a}: a chance is negative or not a number.")
        for s, a in np.argwhere(~(abs(sums - 1) <= SUM_TOLERANCE))[:1]:
            raise ValueError(f"State {s}, action {a}: the chances sum to {sums[s, a]:.7g}, not 1.")
        for s, a in np.argwhere(~(abs(rewards) <= MAX_REWARD).all(axis=2))[:1]:
            raise ValueError(f"State {s}, action {a}: the reward must be a number within ±{MAX_REWARD:,.0f}.")
        idle = ((successors == np.arange(S)[:, None, None]) | (successors == S)) & (rewards == 0)
        self.live = ~(idle | (chances == 0)).all(axis=(1, 2))
        successors = np.where(self.live[:, None, None], successors, S)
        self.outcomes = Outcomes(chances / sums[..., None], successors, rewards)
        self.ends, self.allowed = np.append(~self.live, True), np.ones((S, A), bool)
        self.start = _start_chances(start, self.live)

    @cached_property
    def states(self) -> int:
        return len(self.live)

    @property
    def actions(self) -> int:
        return int(self.allowed.shape[1])

    @cached_property
    def rewards(self) -> Array:
        """R(s, a), the mean reward: (S, A)."""
        return np.asarray((self.outcomes.chances * self.outcomes.rewards).sum(axis=2))

    def offered(self, policy: Array) -> Array:
        """A policy, (S, A), without the spare columns of the states that have fewer actions than others."""
        if self.graph is None:  # a grid's exit has one action, so sharing it among the columns is harmless
            return policy
        kept = policy * self.allowed
        return np.asarray(kept / kept.sum(axis=1, keepdims=True))

    def expected(self, V: Array) -> Array:
        """Σ T(s, a, s′) V(s′) over the next states s′: (S,) → (S, A). After the end, nothing is earned."""
        return np.asarray(self._matrix @ self.extended(V)).reshape(self.allowed.shape)

    def extended(self, V: Array) -> Array:
        """The value of every kind of successor: (S,) → (S + 2,)."""
        return np.concatenate([V, [0.0, self.from_start(V)]])

    def from_start(self, V: Array) -> float:
        return float(V[self._starts] @ self.start[self._starts])

    def draw_start(self, rng: np.random.Generator) -> int:
        thresholds, starts = self._listed_starts
        return starts[bisect_right(thresholds, rng.random())] if len(starts) > 1 else starts[0]

    def draw(self, s: int, a: int, rng: np.random.Generator) -> tuple[float, int]:
        """Take action a in state s once: the reward, and the next state or S."""
        thresholds, results = (self._listed_draws[s] or self._list_draws(s))[a]
        result = results[bisect_right(thresholds, rng.random())] if len(results) > 1 else results[0]
        return result if result[1] >= 0 else (result[0], self.draw_start(rng))

    def _list_draws(self, s: int) -> list[Draws]:
        """A state's outcomes as lists, which are quicker to draw from. The successor −1 is a new start."""
        chances, successors, rewards = (part[s] for part in self.outcomes)
        following = np.where(successors > self.states, -1, successors).tolist()
        results = (list(zip(*pair, strict=True)) for pair in zip(rewards.tolist(), following, strict=True))
        self._listed_draws[s] = list(zip(_thresholds(chances).tolist(), results, strict=True))
        return self._listed_draws[s]

    def listed(self, s: int, a: int) -> list[tuple[float, int, float]]:
        """The distinct outcomes of an action as (chance, successor, reward), the likeliest first."""
        merged: dict[tuple[int, float], float] = {}
        for chance, successor, reward in zip(*(part[s, a].tolist() for part in self.outcomes), strict=True):
            if chance:
                merged[successor, reward] = merged.get((successor, reward), 0.0) + chance
        return sorted(((chance, *outcome) for outcome, chance in merged.items()), key=lambda row: -row[0])

    def chances(self, s: int, a: int) -> Array:
        """T(s, a, ·): (S + 1,), with the end last."""
        found = np.bincount(self.outcomes.successors[s, a], self.outcomes.chances[s, a], self.states + 2)
        return np.asarray(found[:-1] + found[-1] * np.append(self.start, 0))

    def state_name(self, s: int) -> str:
        if s >= self.states:
            return "the end" if s == self.states else "a start"
        if self.graph is not None:
            return self.graph.states[s]
        return f"state {s}" if self.grid is None else cell_name(divmod(int(s), self.grid.width))

    def action_name(self, s: int, a: int) -> str:
        if self.graph is not None:
            return self.graph.actions[s][a] if self.live[s] else "end"
        if self.grid is None:
            return f"action {a}"
        return self.grid.ACTIONS[a] if self.allowed[s].all() else "exit"

    def matches(self, other: "MDP") -> bool:
        """Whether the two number their states and actions alike."""
        widths = {None if mdp.grid is None else mdp.grid.width for mdp in (self, other)}
        names = {mdp.graph and (mdp.graph.states, mdp.graph.actions) for mdp in (self, other)}
        return self.allowed.shape == other.allowed.shape and len(widths) == len(names) == 1

    def numbers_in(self, other: "MDP") -> Array | None:
        """Each state's number in a resized grid, or −1 if it was removed, then the end state's: (S + 1,).

        Returns None unless both worlds are grids.
        """
        if self.grid is None or other.grid is None:
            return None
        row, column = np.divmod(np.arange(self.states), self.grid.width)
        kept = (row < other.grid.height) & (column < other.grid.width)
        return np.append(np.where(kept, row * other.grid.width + column, -1), other.states)

    @cached_property
    def _starts(self) -> Array:
        return np.flatnonzero(self.start)

    @cached_property
    def _listed_starts(self) -> tuple[list[float], list[int]]:
        return _thresholds(self.start[self._starts]).tolist(), self._starts.tolist()

    @cached_property
    def _listed_draws(self) -> list[list[Draws]]:
        return [[] for _ in range(self.states)]

    @cached_property
    def _matrix(self) -> Any:
        """T as a sparse matrix, (S · A, S + 2)."""
        from scipy.sparse import csr_array

        chances, successors, _ = self.outcomes
        s, a, k = np.nonzero(chances)
        places = s * self.actions + a, successors[s, a, k]
        return csr_array((chances[s, a, k], places), shape=(self.allowed.size, self.states + 2))


def _thresholds(chances: Array) -> Array:
    sums = chances.cumsum(axis=-1)
    return np.asarray(sums / sums[..., -1:])


def _numbers(values: Any, name: str) -> Array:
    try:
        return np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be an array of numbers, with rows of one length.") from None


def _listed(table: Any, s: int, a: int) -> Sequence[Any]:
    try:
        listed = [
            (float(chance), int(to), float(reward), bool(end)) for chance, to, reward, end in table[s][a]
        ]
    except (LookupError, TypeError, ValueError):
        listed = []
    if not listed:
        raise ValueError(f"State {s}, action {a}: P must list (chance, next state, reward, terminated).")
    for _, to, _, _ in listed:
        if not 0 <= to < len(table):
            raise ValueError(f"State {s}, action {a}: there is no next state {to}.")
    return listed


def _start_chances(start: Any, live: Array) -> Array:
    if start is None:
        return np.asarray(live / live.sum()) if live.any() else np.full(len(live), 1 / len(live))
    chances = _numbers(start, "start")
    if chances.ndim == 0:
        chances = (np.arange(len(live)) == chances).astype(float)
    if chances.shape != live.shape or not (chances >= 0).all() or not abs(chances.sum() - 1) <= SUM_TOLERANCE:
        raise ValueError(
            f"start must be a state from 0 to {len(live) - 1}, or a chance for each that sum to 1."
        )
    return np.asarray(chances / chances.sum())


def cell_name(at: tuple[int, int]) -> str:
    """A grid's cell as it is shown, with its row and column counted from 1."""
    return f"({at[0] + 1}, {at[1] + 1})"
