"""An agent that acts in a world whose rules it does not know, and the record of what it has done."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.mdp import MDP

TRAIL = 40  # moves
RECENT = 100  # episodes
MOVE = np.dtype([("s", np.int32), ("a", np.int32), ("r", float), ("s2", np.int32)])
EPISODE = np.dtype([("return", float), ("moves", np.int32), ("greedy", float)])


class Move(NamedTuple):
    s: int
    a: int
    r: float
    s2: int


class Log:
    """A list of rows that only grows, so that every step can share it and store just its length."""

    def __init__(self, rows: Array) -> None:
        self._rows, self.count = rows.copy(), len(rows)

    def add(self, row: tuple[float, ...]) -> None:
        if self.count == len(self._rows):
            self._rows = np.concatenate([self._rows, np.zeros(self.count // 4 + 256, self._rows.dtype)])
        self._rows[self.count] = row
        self.count += 1

    def first(self, count: int) -> Array:
        return self._rows[:count]

    @property
    def rows(self) -> Array:
        return self._rows[: self.count]


class EpisodeLog(Log):
    """An exact value of the greedy policy is costly, so it can be left until somebody asks for it."""

    def __init__(self, rows: Array) -> None:
        super().__init__(rows)
        self.postponed: dict[int, Callable[[], float]] = {}  # by row

    def compute_postponed(self) -> None:
        for row, value in list(self.postponed.items()):
            self._rows["greedy"][row] = value()
            self.postponed.pop(row, None)


class Record(NamedTuple):
    """Where an agent is at one moment, and what it has done so far."""

    trail: tuple[int, ...]  # the latest states of this episode, ending with the present one
    last: Move | None
    playing: bool  # whether the episode is still running
    earned: float  # its return so far
    length: int  # its moves so far
    moves: int  # in all episodes
    steered: tuple[int, ...]  # the actions that the user took
    visits: Array  # (S,) how many moves were made from each state
    finished: int  # episodes
    episode_log: EpisodeLog
    move_log: Log | None = None
    remembered: int = 0  # moves

    @property
    def episodes(self) -> Array:
        """Each finished episode's return and moves, and the greedy policy's value after it or NaN."""
        self.episode_log.compute_postponed()
        return self.episode_log.first(self.finished)

    @property
    def returns(self) -> Array:
        return self.episode_log.first(self.finished)["return"]

    @property
    def experience(self) -> Array:
        """Every move, as s, a, r and s2, if the learner keeps them."""
        return np.zeros(0, MOVE) if self.move_log is None else self.move_log.first(self.remembered)

    @property
    def recent_return(self) -> float | None:
        """The mean over the later half of the episodes, or over the last hundred."""
        recent = self.returns[-min(RECENT, (self.finished + 1) // 2) :]
        return float(recent.mean()) if len(recent) else None

    def renumbered(self, numbers: Array) -> "Record":
        """The record for a resized grid, where state s is now numbers[s]. Removed cells are forgotten."""
        moves = self.experience.copy()
        moves["s"], moves["s2"] = numbers[moves["s"]], numbers[moves["s2"]]
        log = Log(moves[(moves["s"] >= 0) & (moves["s2"] >= 0)])
        here = tuple(s for s in numbers[list(self.trail[-1:])].tolist() if s >= 0)
        visits = renumbered(np.append(self.visits, [0]), numbers, 0)[:-1]
        return self._replace(trail=here, last=None, visits=visits, move_log=log, remembered=log.count)


def renumbered(table: Array, numbers: Array, filling: float) -> Array:
    """A table of S + 1 rows, with row s moved to row numbers[s] unless that is −1."""
    moved = np.full((numbers[-1] + 1, *table.shape[1:]), filling, table.dtype)
    moved[numbers[numbers >= 0]] = table[numbers >= 0]
    return moved


class Agent:
    def __init__(
        self,
        mdp: MDP,
        discount: float,
        max_moves: int,
        rng: np.random.Generator,
        *,
        remembers: bool,
        starts_anywhere: bool,
        earlier: Record | None,
    ) -> None:
        self.mdp, self.discount, self.max_moves, self.rng = mdp, discount, max_moves, rng
        self.starts = np.flatnonzero(mdp.live) if starts_anywhere and mdp.live.any() else None
        self.last_episode = 0  # `episodes` ends when this many are finished
        self.budget = 1  # the episodes of this run, without those of the runs that it resumes
        self.forced: int | None = None  # the user's action, in place of the agent's next one
        self.explored = False  # whether the latest choice was a random one
        self.choices = [*np.asarray(mdp.allowed.sum(axis=1)).tolist(), 1]  # how many actions each state has
        self.ends: list[bool] = mdp.ends.tolist()
        self.next_check = 0  # the number of finished episodes at which its monitor wants to see the model
        self.skipped = 0  # updates for which no model was made
        empty = EpisodeLog(np.zeros(0, EPISODE))
        past = earlier or Record(
            (), None, False, 0.0, 0, 0, (), np.zeros(mdp.states, np.int32), 0, empty, None
        )
        self.trail, self.last, self.playing, self.earned, self.length, self.moves, self.steered = past[:7]
        self.visits, self.finished = past.visits.copy(), EpisodeLog(past.episodes)
        self._visit_counts = self.visits.data  # the same numbers, quicker to change one at a time
        self.memory = Log(past.experience) if remembers else None
        if not self.trail or (self.playing and not mdp.live[self.trail[-1]]):  # its cell is no longer open
            self._begin()

    @property
    def progress(self) -> float:
        """The share of this run's episodes that are finished."""
        return 1 - (self.last_episode - self.finished.count) / self.budget

    def episodes(self) -> Iterator[int]:
        """Yield the first state of each episode. An interrupted episode resumes from its current state."""
        while self.finished.count < self.last_episode:
            if not self.playing:
                self._begin()
            yield self.trail[-1]

    def choose(self, s: int, Q: Array, epsilon: float) -> int:
        """The ε-greedy choice from one state's Q, (A,): a random action with probability ε, or a best one."""
        self.explored = False
        if self.choices[s] == 1:
            return 0
        values = Q.tolist()[: self.choices[s]]
        self.explored, most = self.rng.random() < epsilon, max(values)
        options = [a for a, value in enumerate(values) if self.explored or not value < most]
        return options[0] if len(options) == 1 else options[int(self.rng.random() * len(options))]

    def act(self, a: int) -> Move:
        """Take action a, or the user's action if there is one. Returns the move, with its reward and s′."""
        s = self.trail[-1]
        if self.forced is not None:
            self.steered += (self.forced,)
            a, self.forced = self.forced if self.forced < self.choices[s] else 0, None
        r, s2 = self.mdp.draw(s, a, self.rng)
        self.last = move = Move(s, a, r, s2)
        self.earned += self.discount**self.length * r
        self.length, self.moves = self.length + 1, self.moves + 1
        self._visit_counts[s] += 1
        if s2 < self.mdp.states:
            self.trail = (*self.trail[-TRAIL:], s2)
        if self.memory is not None:
            self.memory.add(move)
        if self.ends[s2] or self.length >= self.max_moves:
            self.playing = False
            self.finished.add((self.earned, self.length, np.nan))
        return move

    def skip_episode(self, earned: float, length: int) -> None:
        """End the episode with this return and length, after moves that were not made through `act`."""
        self.moves += length - self.length
        self.skipped += length - self.length
        self.earned, self.length, self.playing = earned, length, False
        self.finished.add((earned, length, np.nan))

    @property
    def experience(self) -> Array:
        assert self.memory is not None
        return self.memory.rows

    def record(self) -> Record:
        now = self.trail, self.last, self.playing, self.earned, self.length, self.moves, self.steered
        logs = (
            self.finished.count,
            self.finished,
            self.memory,
            0 if self.memory is None else self.memory.count,
        )
        return Record(*now, self.visits.copy(), *logs)

    def _begin(self) -> None:
        s = self.mdp.draw_start(self.rng) if self.starts is None else int(self.rng.choice(self.starts))
        self.trail, self.last, self.playing, self.earned, self.length = (s,), None, True, 0.0, 0
