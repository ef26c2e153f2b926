"""Following an agent's progress: what its greedy policy is worth, and whether it is stuck."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.skipping import is_watched
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.exact import optimum
from algorithms.reinforcement.model import Solution
from algorithms.reinforcement.trouble import best_route, can_end, falls_short

SPACING = 40  # the greedy policy is evaluated again when the episode count has grown by 1/40
CUT_EPISODES = 10  # it is stuck if this many episodes in a row hit the move limit and find no new state
PATIENCE = 100  # or if for this many episodes it neither improves nor explores the best route


@dataclass(eq=False)
class Check:
    episode: int
    visits: Array
    model: Solution | None
    _value: float = np.nan

    def value(self) -> float:
        """What the greedy policy is worth. Once that is known, the model is no longer kept."""
        if (model := self.model) is not None:
            with np.errstate(all="ignore"):  # a network may have diverged
                self._value, self.model = model.policy_value, None
        return self._value


class Monitor:
    """Watches an agent, using the true world that the agent does not know. It never changes the run."""

    def __init__(self, agent: Agent, remedy: str) -> None:
        self.agent, self.remedy = agent, remedy
        self._note: str | None = ""  # None until it is asked for
        self._first = agent.finished.count
        agent.next_check = self._first + 1
        self._checks: deque[Check] = deque(maxlen=PATIENCE + 1)
        self._can_end = can_end(agent.mdp)
        self._route = best_route(agent.mdp, agent.discount)

    def observe(self, model: Solution) -> None:
        """Call after every update. Now and then it writes the greedy policy's value into the episode log."""
        agent = self.agent
        if (episode := agent.finished.count) < agent.next_check:
            return
        # An exact value takes as long as a short episode, so a long run gets fewer of them.
        agent.next_check = episode + 1 + (episode - self._first) // SPACING
        if episode < agent.last_episode:
            agent.next_check = min(agent.next_check, agent.last_episode)
        self._checks.append(check := Check(episode, agent.visits.copy(), model))
        agent.finished.postponed[episode - 1], self._note = check.value, None
        if is_watched():
            agent.finished.compute_postponed()

    @property
    def note(self) -> str:
        """Why the agent was stuck at the latest check, if it was."""
        if self._note is None:
            mdp, now = self.agent.mdp, self._checks[-1]
            best = mdp.from_start(optimum(mdp, self.agent.discount)[1])
            cause = self._cause(now) if falls_short(now.value(), best) else ""
            self._note = f"The agent is stuck: {cause}. {self.remedy}" if cause else ""
        return self._note

    def _cause(self, now: Check) -> str:
        agent = self.agent
        if self._can_end and (since := self._stalled_since(CUT_EPISODES)) is not None:
            all_cut = (agent.finished.rows["moves"][since.episode : now.episode] >= agent.max_moves).all()
            if all_cut and np.array_equal(since.visits > 0, now.visits > 0):
                return "its episodes run out of moves before it reaches an exit"
        since = self._stalled_since(PATIENCE)
        if since is not None and (since.visits == now.visits)[self._route].mean() >= 0.25:
            return "it has settled for a poor route, and no longer explores the best one"
        return ""

    def _stalled_since(self, episodes: int) -> Check | None:
        """The latest check that is at least this old, if the greedy policy is no better now than then."""
        now = self._checks[-1]
        then = next(
            (check for check in reversed(self._checks) if check.episode <= now.episode - episodes), None
        )
        if then is None or (
            now.value() > then.value() and not np.isclose(now.value(), then.value(), rtol=0.01)
        ):
            return None
        return then
