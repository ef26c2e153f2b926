"""Following an agent's progress: what its greedy policy is worth, and whether it is stuck."""

from collections import deque
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.model import Solution
from algorithms.reinforcement.trouble import best_route, can_end, falls_short

SPACING = 40  # the greedy policy is evaluated again when the episode count has grown by 1/40
CUT_EPISODES = 10  # it is stuck if this many episodes in a row hit the move limit and find no new state
PATIENCE = 100  # or if for this many episodes it neither improves nor explores the best route


class Check(NamedTuple):
    episode: int
    value: float  # of the greedy policy
    visits: Array


class Monitor:
    """Watches an agent, using the true world that the agent does not know. It never changes the run."""

    def __init__(self, agent: Agent, remedy: str) -> None:
        self.agent, self.remedy = agent, remedy
        self.note = ""  # why the agent is stuck, while it is
        self._first = agent.finished.count
        self._due = self._first + 1
        self._checks: deque[Check] = deque(maxlen=PATIENCE + 1)
        self._can_end = can_end(agent.mdp)
        self._route = best_route(agent.mdp, agent.discount)

    def observe(self, model: Solution) -> None:
        """Call after every update. Now and then it writes the greedy policy's value into the episode log."""
        agent = self.agent
        if (episode := agent.finished.count) < self._due:
            return
        # An exact value takes as long as a short episode, so a long run gets fewer of them.
        self._due = episode + 1 + (episode - self._first) // SPACING
        if episode < agent.last_episode:
            self._due = min(self._due, agent.last_episode)
        value = model.policy_value
        agent.finished.rows["greedy"][-1] = value
        self._checks.append(Check(episode, value, agent.visits.copy()))
        cause = self._cause() if falls_short(value, model.optimal_value) else ""
        self.note = f"The agent is stuck: {cause}. {self.remedy}" if cause else ""

    def _cause(self) -> str:
        agent = self.agent
        if self._can_end and (since := self._stalled_since(CUT_EPISODES)) is not None:
            all_cut = (agent.finished.rows["moves"][since.episode :] >= agent.max_moves).all()
            if all_cut and np.array_equal(since.visits > 0, agent.visits > 0):
                return "its episodes run out of moves before it reaches an exit"
        since = self._stalled_since(PATIENCE)
        if since is not None and (since.visits == agent.visits)[self._route].mean() >= 0.25:
            return "it has settled for a poor route, and no longer explores the best one"
        return ""

    def _stalled_since(self, episodes: int) -> Check | None:
        """The latest check that is at least this old, if the greedy policy is no better now than then."""
        now = self._checks[-1]
        then = next(
            (check for check in reversed(self._checks) if check.episode <= now.episode - episodes), None
        )
        if then is None or (now.value > then.value and not np.isclose(now.value, then.value, rtol=0.01)):
            return None
        return then
