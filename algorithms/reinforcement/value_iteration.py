"""Value iteration."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, largest
from algorithms.core.step import Step, Steps
from algorithms.reinforcement.exact import optimum
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.sweeps import Plan, Sweeping
from algorithms.reinforcement.trouble import diagnose


def value_iteration(mdp: MDP, gamma: float) -> Iterator[Array]:
    """Yield the highest value that each state can earn with 1, 2, 3, ... steps to go.

    V: (S,). Q and mdp.rewards: (S, A). mdp.expected(V) is Σ T(s, a, s′) V(s′) over s′.
    """
    V = np.zeros(mdp.states)
    while True:
        Q = mdp.rewards + gamma * mdp.expected(V)
        V = largest(Q)  # over the actions
        yield V


class ValueIteration(Sweeping):
    key = "value-iteration"
    title = "Value iteration"
    summary = (
        "Knows the world, and computes each cell's best value, looking one step further with each sweep."
    )
    rule = (value_iteration,)
    main_settings = ("discount", "horizon")

    def steps(self, data: Problem, start: Step[Any] | None) -> Steps[Plan]:
        mdp = data.mdp
        plan, sweeps = Plan(mdp, self.discount, np.zeros(mdp.states)), value_iteration(mdp, self.discount)
        if self.horizon is not None:
            return self.to_horizon(plan, sweeps)
        note = diagnose(mdp, self.discount).sentence
        return self.until_settled(plan, sweeps, optimum(mdp, self.discount)[1], note)

    def equations(self) -> dict[str, str]:
        return {
            "Sweep": r"Q_k(s,a) = R(s,a) + \gamma \sum_{s'} T(s,a,s')\, V_{k-1}(s')"
            "\n"
            r"V_k(s) = \max_a Q_k(s,a)"
        }
