"""A world that is no grid: named states, and the moves between them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.caching import cached_property
from algorithms.reinforcement.mdp import MAX_REWARD, MDP, SUM_TOLERANCE, Outcomes

MAX_STATES, MAX_ACTIONS, MAX_MOVES, MAX_NAME = 40, 8, 400, 40
ONLY_ACTION = "go"  # of a move that names none, as in a Markov chain
FIELDS = ("from", "action", "to", "chance", "reward")


class Transition(NamedTuple):
    """One outcome of taking an action in a state."""

    source: str
    action: str
    target: str
    chance: float = 1.0
    reward: float = 0.0


@dataclass(frozen=True, init=False)
class GraphWorld:
    """The first state is the start, and a state with no moves ends the episode.

    A move is a mapping with the keys in FIELDS, or those five values in order. The chances of an action need
    not sum to 1 while the user is drawing, but they must before anything can learn.
    """

    states: tuple[str, ...]
    moves: tuple[Transition, ...]

    def __init__(self, states: Iterable[str], moves: Iterable[Any] = ()) -> None:
        names = tuple(_name(state, "A state") for state in _listed(states, "states", MAX_STATES))
        if not names:
            raise ValueError("A world needs at least one state.")
        for at, name in enumerate(names):
            if name in names[:at]:
                raise ValueError(f"There are two states called “{name}”.")
        listed = enumerate(_listed(moves, "moves", MAX_MOVES), 1)
        vars(self).update(states=names, moves=tuple(_move(move, f"Move {n}", names) for n, move in listed))
        for state, actions in zip(names, self.actions, strict=True):
            if len(actions) > MAX_ACTIONS:
                raise ValueError(f"“{state}” has more than {MAX_ACTIONS} actions, which is the limit.")

    @cached_property
    def actions(self) -> tuple[tuple[str, ...], ...]:
        """Each state's own actions, in the order of its moves. They number the columns of Q."""
        return tuple(
            tuple(dict.fromkeys(move.action for move in self.moves if move.source == state))
            for state in self.states
        )

    def outcomes(self, state: str, action: str) -> list[Transition]:
        return [move for move in self.moves if (move.source, move.action) == (state, action)]

    @cached_property
    def wrong_sums(self) -> dict[tuple[str, str], float]:
        """The states and actions whose chances do not sum to 1, with their sums."""
        sums: dict[tuple[str, str], float] = {}
        for move in self.moves:
            sums[move.source, move.action] = sums.get((move.source, move.action), 0.0) + move.chance
        return {pair: total for pair, total in sums.items() if abs(total - 1) > 1.5 * SUM_TOLERANCE}

    @cached_property
    def mdp(self) -> MDP:
        for (state, action), total in self.wrong_sums.items():
            raise ValueError(f"In “{state}”, the chances of “{action}” sum to {total:.7g}, not 1.")
        rows = [
            [self.outcomes(state, action) for action in actions]
            for state, actions in zip(self.states, self.actions, strict=True)
        ]
        S, counts = len(rows), np.array([len(row) for row in rows])
        table = np.zeros((S, max(counts.max(), 1), max((len(m) for row in rows for m in row), default=1), 3))
        table[..., 1], table[counts == 0, :, 0, 0] = S, 1
        for s, a in np.ndindex(table.shape[:2]):
            # A state with fewer actions than others repeats its first one in the spare columns.
            for k, move in enumerate(rows[s][a if a < counts[s] else 0] if counts[s] else ()):
                table[s, a, k] = move.chance, self.states.index(move.target), move.reward
        chances, successors, rewards = np.moveaxis(table, -1, 0)
        outcomes = Outcomes(chances / chances.sum(axis=2, keepdims=True), successors.astype(np.intp), rewards)
        allowed = np.arange(table.shape[1]) < np.maximum(counts, 1)[:, None]
        return MDP.of_graph(self, outcomes, counts > 0, allowed)


def _listed(values: Any, name: str, most: int) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list, not {repr(values)[:40]}.")
    if len(listed := list(values)) > most:
        raise ValueError(f"A world has at most {most} {name}.")
    return listed


def _name(value: Any, subject: str) -> str:
    if not isinstance(value, str) or not 0 < len(name := " ".join(value.split())) <= MAX_NAME:
        raise ValueError(f"{subject} needs a name of 1 to {MAX_NAME} letters, not {repr(value)[:50]}.")
    return name


def _move(entry: Any, subject: str, states: tuple[str, ...]) -> Transition:
    if isinstance(entry, Mapping) and {"from", "to"} <= set(entry) <= set(FIELDS):
        complete = {"action": ONLY_ACTION, "chance": 1, "reward": 0, **entry}
        entry = [complete[field] for field in FIELDS]
    if not isinstance(entry, list | tuple) or len(entry) != len(FIELDS):
        raise ValueError(f"{subject} must have the fields {', '.join(map(repr, FIELDS))}, and no others.")
    source, action, target = (_name(entry[at], f"{subject}'s “{FIELDS[at]}”") for at in range(3))
    for name in (source, target):
        if name not in states:
            raise ValueError(f"{subject} names “{name}”, which is not one of the states.")
    chance = _number(entry[3], f"{subject}'s chance", 0, 1)
    return Transition(source, action, target, chance, _number(entry[4], f"{subject}'s reward"))


def _number(value: Any, subject: str, low: float = -MAX_REWARD, high: float = MAX_REWARD) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value < low or not value <= high:
        raise ValueError(
            f"{subject} must be a number from {low:,.0f} to {high:,.0f}, not {repr(value)[:40]}."
        )
    return float(value)
