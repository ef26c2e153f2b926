"""What every planner and learner holds: values, Q and a policy, indexed by state."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, largest
from algorithms.core.step import Loss
from algorithms.reinforcement.exact import greedy, optimum, policy_values
from algorithms.reinforcement.mdp import MDP


@dataclass(frozen=True, eq=False)
class Solution:
    """What a model has learned so far. States where nobody acts, such as walls, have the value 0."""

    mdp: MDP
    discount: float

    @property
    def q(self) -> Array:
        """(S, A): the value of each action."""
        raise NotImplementedError

    @property
    def values(self) -> Array:
        """(S,)"""
        return largest(self.q)

    @property
    def greedy(self) -> Array:
        """(S, A): the chance of each action, shared evenly among the best."""
        return self.mdp.offered(greedy(self.q))

    @property
    def followed(self) -> Array:
        """(S, A): the policy that the model works with, which may not be the greedy one."""
        return self.greedy

    @property
    def policy(self) -> Array:
        """(S,): one best action for each state."""
        best = self.greedy > 0
        return _towards_an_end(self.mdp, best) if self.discount == 1 else best.argmax(axis=1)

    @property
    def optimal_values(self) -> Array:
        return optimum(self.mdp, self.discount)[1]

    @property
    def start_value(self) -> float:
        return self.mdp.from_start(self.values)

    @property
    def policy_value(self) -> float:
        """What the greedy policy really earns from the start."""
        return self.earned(self.mdp.rewards, self.discount)

    def earned(self, rewards: Array, discount: float) -> float:
        """What the greedy policy would earn from the start, if each action paid these rewards, (S, A)."""
        return self.mdp.from_start(policy_values(self.mdp, self.greedy, discount, rewards))

    @property
    def optimal_value(self) -> float:
        return self.mdp.from_start(self.optimal_values)

    def distance(self) -> Loss:
        """The root mean square of V − V*, over the states where both are finite."""
        with np.errstate(invalid="ignore"):
            gaps = (self.values - self.optimal_values)[self.mdp.live]
        gaps = gaps[np.isfinite(gaps)]
        return Loss(float(np.sqrt(np.mean(gaps**2))) if len(gaps) else np.nan)

    def parameters(self) -> dict[str, Any]:
        mdp, grid = self.mdp, self.mdp.grid
        shown = (mdp.live | mdp.ends[:-1]).tolist()
        actions = [
            (a if grid is None and mdp.graph is None else mdp.action_name(s, a)) if mdp.live[s] else None
            for s, a in enumerate(self.policy.tolist())
        ]
        found: dict[str, list[Any]] = {"policy": actions}
        for name, table in (("values", self.values), ("q", self.q)):
            rows = np.where(np.isfinite(table), table.astype(object), np.array(None)).tolist()
            found[name] = [row if is_shown else None for row, is_shown in zip(rows, shown, strict=True)]
        if mdp.graph is not None:
            named = zip(mdp.graph.actions, found["q"], strict=True)
            found["q"] = [dict(zip(actions, row, strict=False)) for actions, row in named]
        if grid is not None:
            firsts = range(0, mdp.states, grid.width)
            found = {name: [row[s : s + grid.width] for s in firsts] for name, row in found.items()}
        return {name: found[name] for name in ("values", "q", "policy")}


def presented(mdp: MDP, table: Array) -> Array:
    """A learner's table as (S, A): 0 where nobody acts, and an exit's one action in every column."""
    table = table[: mdp.states]
    return np.where(mdp.live[:, None], np.where(mdp.allowed, table, table[:, :1]), 0.0)


def _towards_an_end(mdp: MDP, best: Array) -> Array:
    """A best action for each state that leads to an end. Without a discount, staying can tie with moving."""
    policy, arrives = best.argmax(axis=1), ~mdp.live
    while True:
        # With the value −1 for "does not arrive", the end's own 0 counts as arriving.
        progress = np.where(best, 1 + mdp.expected(arrives - 1.0), 0.0)
        found = ~arrives & (largest(progress) > 1e-12)
        if not found.any():
            return np.asarray(policy)
        policy[found], arrives = progress[found].argmax(axis=1), arrives | found
