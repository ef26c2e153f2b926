"""Model-based learning: estimate T and R by counting, and plan in the estimate."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, largest
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import inherited, setting
from algorithms.core.step import Explanation
from algorithms.reinforcement.acting import Acting, QTable, Update, move_facts, q_table
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.schedules import (
    Exploring,
    Scheduled,
    is_given,
    optimistic_value,
    schedule_formula,
)
from algorithms.reinforcement.tally import Tally

PLAN_SWEEPS = 100  # at most; this is enough because each plan starts from the previous one
PLAN_TOLERANCE = 1e-6
OPTIMISTIC_TRIES = 5


def model_based(
    agent: Agent,
    Q: Array,
    gamma: float,
    exploration: Scheduled,
    smoothing: float,
    plan_every: int,
    tries: int,
) -> Iterator[int]:
    """Act on the latest plan, and plan again every `plan_every` moves and after each episode.

    Q: (S + 1, A). Yields 0 after a move, and the number of sweeps after a plan.
    """
    tally = Tally(agent.mdp)
    for s in agent.episodes():
        epsilon = exploration()
        while agent.playing:
            s = agent.act(agent.choose(s, Q[s], epsilon)).s2
            yield 0
            if agent.length % plan_every == 0 or not agent.playing:
                tally = tally.including(agent.experience)
                yield plan(Estimate(tally, smoothing), Q, gamma, tries)


class Estimate:
    """T(s, a, s′) = (n(s, a, s′) + k) / (n(s, a) + k |S|) for smoothing k, and R(s, a) is the mean reward."""

    def __init__(self, tally: Tally, smoothing: float) -> None:
        mdp = tally.mdp
        self.mdp, self.smoothing, self.counts = mdp, smoothing, tally.counts
        self.pairs, self.successors = tally.columns()
        self.possible = np.append(mdp.live, False) | mdp.ends  # |S| counts the end as one more state
        self.possible[self.successors] = True
        self.tries = tally.by_pair(tally.counts)
        self.rewards = tally.by_pair(tally.rewards) / np.maximum(self.tries, 1)
        self.totals = np.maximum(self.tries + smoothing * self.possible.sum(), 1e-300)

    def expected(self, V: Array) -> Array:
        """Σ T(s, a, s′) V(s′) over s′, without a table for T: (S + 1,) → (S, A)."""
        seen = np.bincount(self.pairs, self.counts * V[self.successors], self.tries.size)
        return np.asarray(
            (seen.reshape(self.tries.shape) + self.smoothing * (V @ self.possible)) / self.totals
        )

    def seen(self, s: int, a: int) -> Array:
        """n(s, a, ·): (S + 1,)."""
        rows = self.pairs == s * self.mdp.actions + a
        return np.bincount(self.successors[rows], self.counts[rows], len(self.possible))

    def chances(self, s: int, a: int) -> Array:
        """T(s, a, ·): (S + 1,)."""
        return np.asarray((self.seen(s, a) + self.smoothing * self.possible) / self.totals[s, a])


def plan(model: Estimate, Q: Array, gamma: float, tries: int) -> int:
    """Value iteration in the estimated world. It updates Q in place, and returns the number of sweeps.

    As in R-max, an action that was taken fewer than `tries` times is assumed to be as good as any could be.
    """
    usable = model.mdp.allowed & ~model.mdp.ends[:-1, None]
    if (unknown := usable & (model.tries < tries)).any():
        Q[:-1][unknown] = optimistic_value(model.mdp, gamma)
        usable = usable & ~unknown
    V, change, sweeps = largest(Q), np.inf, 0
    while change > PLAN_TOLERANCE and sweeps < PLAN_SWEEPS:
        checkpoint()
        np.copyto(Q[:-1], model.rewards + gamma * model.expected(V), where=usable)
        before, V = V, largest(Q)
        change, sweeps = abs(V - before).max(), sweeps + 1
    return sweeps


@dataclass(frozen=True, eq=False)
class PlannedTable(QTable):
    smoothing: float

    def estimate(self) -> Estimate:
        """T and R from every move so far."""
        return Estimate(Tally(self.mdp).including(self.record.experience), self.smoothing)


class ModelBased(Exploring):
    key = "model-based"
    title = "Model-based learning"
    summary = "Counts where its actions lead and what they pay, and plans with those estimates."
    rule = (model_based, Estimate, plan)
    main_settings = ("discount", "epsilon", "smoothing")
    remembers = True

    episodes: int = inherited(Acting, "episodes", default=1000)
    optimistic_tries: int = setting(
        OPTIMISTIC_TRIES,
        "Optimistic tries",
        "Until an action has been taken this many times, the plan gives it the highest possible value. 0 "
        "turns this off.",
        ge=0,
        le=1_000_000,
        slider=(0, 50),
    )
    smoothing: float = setting(
        0.001,
        "Smoothing k",
        "Added to the count of every next state, seen or not: 1 is Laplace's correction.",
        ge=0,
        le=1e6,
        slider=(1e-4, 10),
        log=True,
    )
    plan_every: int = setting(
        50,
        "Plan every",
        "The number of moves between plans. It also plans at the end of each episode.",
        ge=1,
        le=1_000_000,
        slider=(1, 1000),
        log=True,
    )

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        tries = 0 if is_given(values, "epsilon") else OPTIMISTIC_TRIES
        return super().dependent_defaults(values) | {"optimistic_tries": tries}

    @property
    def is_optimistic(self) -> bool:
        return self.optimistic_tries > 0

    def remedy(self) -> str:
        return "Raise Optimistic tries, so that it tries every action more often."

    def updates(self, agent: Agent, data: Problem, earlier: Any) -> Iterator[Update]:
        initial = optimistic_value(data.mdp, self.discount) if self.optimistic_tries else 0.0
        Q = q_table(data.mdp, initial, None if earlier is None else earlier.table)

        def update(sweeps: int | None) -> Update:
            model = PlannedTable(data.mdp, self.discount, agent.record(), Q.copy(), self.smoothing)
            return model, partial(_explanation, model, sweeps)

        yield update(None)
        planning = self.smoothing, self.plan_every, self.optimistic_tries
        yield from map(update, model_based(agent, Q, self.discount, self.exploration(agent), *planning))

    def equations(self) -> dict[str, str]:
        return {
            "Estimate": r"\hat T(s,a,s') = \frac{n(s,a,s') + k}{n(s,a) + k\,|S|}"
            "\n"
            r"\hat R(s,a) = \frac{\sum r}{n(s,a)}",
            "Plan": r"Q(s,a) \leftarrow \hat R(s,a) + \gamma \sum_{s'} \hat T(s,a,s') \max_{a'} Q(s',a')",
            **schedule_formula("epsilon", self.epsilon_schedule),
        }


def _explanation(model: PlannedTable, sweeps: int | None) -> Explanation:
    record, move = model.record, model.record.last
    if sweeps is None or move is None:
        return Explanation({"moves counted": record.moves})
    if sweeps:
        facts = {"made": "a new plan", "moves counted": record.moves, "sweeps": sweeps}
        return Explanation(facts | {"V(start)": model.start_value})
    estimate = model.estimate()
    counts = {
        "n(s, a)": int(estimate.tries[move.s, move.a]),
        "n(s, a, s′)": int(estimate.seen(move.s, move.a)[move.s2]),
        "k": model.smoothing,
        "|S|": int(estimate.possible.sum()),
        "estimated T(s, a, s′)": float(estimate.chances(move.s, move.a)[move.s2]),
        "estimated R(s, a)": float(estimate.rewards[move.s, move.a]),
    }
    return Explanation(move_facts(model.mdp, move) | counts)
