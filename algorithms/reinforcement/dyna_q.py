"""Dyna-Q."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from algorithms.core.arrays import Array, parts_of
from algorithms.core.settings import Limit, inherited, setting
from algorithms.reinforcement.agent import Agent, Move
from algorithms.reinforcement.q_learning import UPDATE
from algorithms.reinforcement.schedules import Scheduled
from algorithms.reinforcement.temporal_difference import Backup, TemporalDifference

OUTCOMES_UNDER_CHANCE = 200
SHOWN = 50  # of the planned updates


def dyna_q(
    agent: Agent,
    Q: Array,
    model: "Memory",
    rate: Scheduled,
    gamma: float,
    exploration: Scheduled,
    planning: int,
) -> Iterator[Backup]:
    """Q-learning on each real move, and then on `planning` remembered ones.

    Q: (S + 1, A), with zeros wherever an episode has ended.
    """

    def update(s: int, a: int, r: float, s2: int) -> tuple[float, float]:
        old, future = Q[s, a], max(Q[s2].tolist())
        Q[s, a] = old + alpha * (r + gamma * future - old)
        return old, future

    for s in agent.episodes():
        alpha, epsilon = rate(), exploration()
        while agent.playing:
            move = agent.act(agent.choose(s, Q[s], epsilon))
            old, future = update(*move)
            model.add(move)
            imagined = model.sample(*agent.rng.random((2, planning)).tolist())
            for remembered in imagined:
                update(*remembered)
            yield Backup(old, future, alpha, planned=tuple(pair[:2] for pair in imagined[:SHOWN]))
            s = move.s2


class Memory:
    """The latest outcomes of each action that was tried in each state."""

    def __init__(self, outcomes: int) -> None:
        self._outcomes = outcomes
        self._by_pair: dict[tuple[int, int], deque[Move]] = {}
        self._tried: list[deque[Move]] = []

    def add(self, move: Move) -> None:
        if (pair := move[:2]) not in self._by_pair:
            self._by_pair[pair] = deque(maxlen=self._outcomes)
            self._tried.append(self._by_pair[pair])
        self._by_pair[pair].append(move)

    def sample(self, pairs: list[float], outcomes: list[float]) -> list[Move]:
        """Uniform random numbers choose each remembered pair (s, a), and then one of its outcomes."""
        tried, number = self._tried, len(self._tried)
        chosen = [tried[int(u * number)] for u in pairs]
        if self._outcomes == 1:
            return [seen[0] for seen in chosen]
        return [seen[int(u * len(seen))] for seen, u in zip(chosen, outcomes, strict=True)]


class DynaQ(TemporalDifference):
    key = "dyna-q"
    title = "Dyna-Q"
    summary = "Q-learning that also replays remembered moves, so that each real move teaches it more."
    rule = (dyna_q, Memory)
    main_settings = ("discount", "planning", "learning_rate", "epsilon")
    remembers = True

    episodes: int = inherited(TemporalDifference, "episodes", default=1000)
    planning: int = setting(
        10,
        "Planning",
        "The number of remembered moves to learn from after each real one; 0 is Q-learning.",
        ge=0,
        le=1000,
        slider=(0, 100),
    )
    outcomes: Limit = setting(
        None,
        "Outcomes kept",
        f"How many recent outcomes of each action are kept: usually 1, or {OUTCOMES_UNDER_CHANCE} if moves "
        "can slip.",
        unset="auto",
        ge=1,
        le=1000,
        slider=(1, 100),
    )

    def backups(self, agent: Agent, Q: Array) -> Iterator[Backup | None]:
        mdp, past = agent.mdp, agent.experience
        model = Memory(self.outcomes or (1 if mdp.outcomes.chances.shape[2] == 1 else OUTCOMES_UNDER_CHANCE))
        past = past[mdp.allowed[past["s"], past["a"]] & ~mdp.ends[past["s"]]]  # an exit may have been painted
        for part in parts_of(len(past), 2000):
            for move in past[part].tolist():
                model.add(Move(*move))
        count, gamma = self.planning, self.discount

        def plan(
            Q: list[list[float]], move: tuple[int, int, float, int], alpha: float, numbers: Iterator[float]
        ) -> None:
            assert agent.memory is not None
            agent.memory.add(move)
            model.add(Move._make(move))
            for s, a, r, s2 in model.sample([*islice(numbers, count)], [*islice(numbers, count)]):
                values = Q[s]
                values[a] += alpha * (r + gamma * max(Q[s2]) - values[a])

        yield from self.unwatched(agent, Q, after=plan)
        yield from dyna_q(
            agent, Q, model, self.rate(agent), self.discount, self.exploration(agent), self.planning
        )

    def equations(self) -> dict[str, str]:
        return {"Update, for real and remembered moves": UPDATE, **self.schedule_formulas()}
