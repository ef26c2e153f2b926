"""What the planners share: their model, and when to stop sweeping."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import Limit, setting
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.reinforcement.exact import horizon_optimum
from algorithms.reinforcement.learner import WorldLearner
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.model import Solution
from algorithms.reinforcement.trouble import walled_in

MAX_HORIZON = 1000
MAX_TABLE = 10_000_000
MAX_SWEEPS = 100_000
RUNS_AWAY = "The values have no limit: stopped"
ENDLESS_SWEEPS = 50  # enough to show that the values grow without limit
LAST_MOMENT = (
    "These values count on a reward at the last moment, with no time left to pay for it. "
    "Lower the discount, or use policy iteration."
)


@dataclass(frozen=True, eq=False)
class Plan(Solution):
    V: Array  # (S,)
    before: Array | None = None  # (S,) the values before the sweep that computed V
    evaluated: Array | None = None  # (S, A) the policy that V belongs to, unless it is the greedy one
    horizon: int | None = None
    stages: Array | None = None  # with a horizon, (sweeps + 1, S): V for 0, 1, ... steps to go

    @property
    def values(self) -> Array:
        return self.V

    @property
    def q(self) -> Array:
        if self.before is None:
            return np.zeros(self.mdp.allowed.shape)
        with np.errstate(invalid="ignore"):
            return self.mdp.rewards + self.discount * self.mdp.expected(self.before)

    @property
    def followed(self) -> Array:
        return self.greedy if self.evaluated is None else self.evaluated

    def with_steps_to_go(self, steps: int) -> "Plan":
        """The plan with that many steps to go, or with as many as have been computed so far."""
        if self.stages is None or steps >= len(self.stages) - 1:
            return self
        before = self.stages[steps - 1] if steps else None
        return replace(self, V=self.stages[steps], before=before, stages=self.stages[: steps + 1])

    @property
    def policy(self) -> Array:
        return super().policy if self.horizon is None else self.greedy.argmax(axis=1)

    @property
    def optimal_values(self) -> Array:
        if self.horizon is None:
            return super().optimal_values
        return horizon_optimum(self.mdp, self.discount, self.horizon)

    def earned(self, rewards: Array, discount: float) -> float:
        if self.horizon is None:
            return super().earned(rewards, discount)
        V = np.zeros(self.mdp.states)
        for steps in range(1, self.horizon + 1):
            checkpoint()
            Q = rewards + discount * self.mdp.expected(V)
            V = (self.with_steps_to_go(steps).greedy * Q).sum(axis=1)
        return self.mdp.from_start(V)


class Sweeping(WorldLearner):
    family = "Planning"
    epoch_name = "sweep"

    horizon: Limit = setting(
        None,
        "Horizon",
        "How many moves the agent has left. Without a horizon, the sweeps continue until the values "
        "converge.",
        unset="infinite",
        ge=1,
        le=MAX_HORIZON,
        slider=(1, 50),
    )
    tolerance: float = setting(
        1e-8,
        "Tolerance",
        "Stop when a sweep changes no value by more than this.",
        ge=0,
        le=1e6,
        slider=(1e-10, 1e-1),
        log=True,
        when=lambda s: s.horizon is None,
    )

    def to_horizon(self, plan: Plan, sweeps: Iterator[Array]) -> Steps[Plan]:
        assert self.horizon is not None
        stages, note = np.zeros((self.horizon + 1, plan.mdp.states)), walled_in(plan.mdp)
        plan = replace(plan, horizon=self.horizon, stages=stages[:1])
        yield _step(plan, 0, note)
        for k, V in zip(range(1, self.horizon + 1), sweeps, strict=False):
            stages[k] = V
            plan = replace(plan, V=V, before=plan.V, stages=stages[: k + 1])
            yield _step(plan, k, note)
        moves = "1 step" if self.horizon == 1 else f"{self.horizon:,} steps"
        return Outcome("converged", f"These are the exact values with {moves} to go.")

    def until_settled(self, plan: Plan, sweeps: Iterator[Array], limits: Array, note: str) -> Steps[Plan]:
        """Sweep until the values converge. limits: (S,) exact values, ±∞ where they grow without limit."""
        finite = np.isfinite(limits)
        diverges = not finite.all()
        yield _step(plan, 0, note)
        for k, V in zip(range(1, MAX_SWEEPS + 1), sweeps, strict=False):
            before = plan.V
            plan, change = replace(plan, V=V, before=before), abs(V - before)
            calm = diverges and k >= ENDLESS_SWEEPS and change[finite].max(initial=0) <= self.tolerance
            # A small chance of an unlimited loss needs many sweeps before it outweighs a gain.
            if calm and (np.allclose(V[finite], limits[finite], atol=1e-4) or k >= 100 * ENDLESS_SWEEPS):
                V, before = np.where(finite, V, limits), np.where(finite, before, limits)
                yield _step(replace(plan, V=V, before=before), k, note)
                if not finite[plan.mdp.start > 0].all():
                    return Outcome("diverged", note, RUNS_AWAY)
                return Outcome("converged", "The values that have a limit have settled.")
            settled = not diverges and change.max() <= self.tolerance
            if (
                settled
                and self.discount == 1
                and change.max() < 1e-7
                and (V - limits).max() > 1e-2 * max(abs(V).max(), 1)
            ):
                note = f"{note} {LAST_MOMENT}".strip()
            yield _step(plan, k, note)
            if settled:
                return Outcome("converged", "The values have settled.")
        return Outcome("stopped", f"The values still change after {MAX_SWEEPS:,} sweeps. Lower the discount.")


def sweeps_by_rule(mdp: MDP, update: Callable[[Array, Array], Array]) -> Iterator[Array]:
    """The values after each sweep of `update(T, V)`, where T is the whole table of chances, (S, A, S)."""
    if mdp.states**2 * mdp.actions > MAX_TABLE:
        raise ValueError(
            f"With your own code, the table T may hold {MAX_TABLE:,} numbers. Use a smaller world."
        )
    T = np.stack([mdp.expected(state) for state in np.eye(mdp.states)], axis=2)
    V = np.zeros(mdp.states)
    while True:
        V = update(T, V)
        yield V


def _step(plan: Plan, sweep: int, note: str) -> Step[Plan]:
    return Step(plan, plan.distance, partial(_explanation, plan, sweep), sweep, note)


def _explanation(plan: Plan, sweep: int) -> Explanation:
    if plan.before is None:
        return Explanation({"V": "0 in every state"})
    mdp = plan.mdp
    with np.errstate(invalid="ignore"):
        change = np.nan_to_num(abs(plan.V - plan.before))
    s = int(change.argmax())
    facts = {
        "sweep" if plan.horizon is None else "steps to go": sweep,
        "values that changed": int(np.count_nonzero(change)),
        "largest change": float(change[s]),
        "at s": mdp.state_name(s),
        "V(s) before": float(plan.before[s]),
        **{f"Q(s, {mdp.action_name(s, a)})": float(plan.q[s, a]) for a in np.flatnonzero(mdp.allowed[s])[:8]},
        "V(s) after": float(plan.V[s]),
    }
    return Explanation(facts)
