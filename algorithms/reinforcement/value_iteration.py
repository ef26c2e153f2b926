"""Value iteration."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, largest
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.learner import FastForm
from algorithms.core.step import Step, Steps
from algorithms.reinforcement.exact import optimum
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.sweeps import Plan, Sweeping, sweeps_by_rule
from algorithms.reinforcement.trouble import diagnose


@editable()
def bellman_update(T: Array, R: Array, V: Array, gamma: float) -> Array:
    """One sweep: each state's new value is that of its best action, R(s, a) + γ Σ T(s, a, s′) V(s′).

    T: (S, A, S), whose rows sum to under 1 where the episode may end. R: (S, A). V: (S,). Returns (S,).
    """
    Q = R + gamma * T @ V
    return np.asarray(Q.max(axis=1))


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
        "Knows the world, and computes each state's best value, looking one step further with each sweep."
    )
    rule = (bellman_update,)
    fast_form = FastForm((value_iteration,), (bellman_update,), "It stores only the chances that are not 0.")
    main_settings = ("discount", "horizon")

    def steps(self, data: Problem, start: Step[Any] | None) -> Steps[Plan]:
        mdp = data.mdp
        plan, sweeps = Plan(mdp, self.discount, np.zeros(mdp.states)), value_iteration(mdp, self.discount)
        if runs_user_code():
            sweeps = sweeps_by_rule(mdp, lambda T, V: bellman_update(T, mdp.rewards, V, self.discount))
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
