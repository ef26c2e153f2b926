"""Policy evaluation."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array, total
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.learner import FastForm
from algorithms.core.settings import setting
from algorithms.core.step import Step, Steps
from algorithms.reinforcement.exact import policy_values, random_policy
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.sweeps import Plan, Sweeping, sweeps_by_rule
from algorithms.reinforcement.trouble import diagnose_policy, walled_in


@editable()
def policy_update(T: Array, R: Array, policy: Array, V: Array, gamma: float) -> Array:
    """One sweep: each state's new value is the policy's mean of R(s, a) + γ Σ T(s, a, s′) V(s′).

    T: (S, A, S), whose chances sum to less than 1 where the episode may end. R: (S, A).
    policy: (S, A), the chance of each action. V: (S,). Returns (S,).
    """
    Q = R + gamma * T @ V
    return np.asarray((policy * Q).sum(axis=1))


def policy_evaluation(mdp: MDP, policy: Array, gamma: float) -> Iterator[Array]:
    """What the policy earns with 1, 2, 3, ... steps to go.

    V: (S,). Q, mdp.rewards and the policy's chances: (S, A). mdp.expected(V) is Σ T(s, a, s′) V(s′) over s′.
    """
    V = np.zeros(mdp.states)
    while True:
        Q = mdp.rewards + gamma * mdp.expected(V)
        V = total(policy * Q)  # over the actions
        yield V


class PolicyEvaluation(Sweeping):
    key = "policy-evaluation"
    title = "Policy evaluation"
    summary = "Computes what a fixed policy earns from each state: a random one, or the one that you draw."
    rule = (policy_update,)
    fast_form = FastForm((policy_evaluation,), (policy_update,), "It stores only the chances that are not 0.")
    main_settings = ("discount", "policy", "horizon")

    policy: Literal["random", "drawn"] = setting(
        "random", "Policy", "Any action with equal chance, or your own arrows; a state without one is random."
    )

    def steps(self, data: Problem, start: Step[Any] | None) -> Steps[Plan]:
        mdp = data.mdp
        policy = random_policy(mdp) if self.policy == "random" or data.drawn is None else data.drawn
        plan = Plan(mdp, self.discount, np.zeros(mdp.states), evaluated=policy)
        sweeps = policy_evaluation(mdp, policy, self.discount)
        if runs_user_code():
            sweeps = sweeps_by_rule(mdp, lambda T, V: policy_update(T, mdp.rewards, policy, V, self.discount))
        if self.horizon is not None:
            return self.to_horizon(plan, sweeps)
        limits = policy_values(mdp, policy, self.discount)
        notes = [walled_in(mdp), "" if np.isfinite(limits).all() else diagnose_policy(mdp, limits)]
        return self.until_settled(plan, sweeps, limits, " ".join(filter(None, notes)))

    def equations(self) -> dict[str, str]:
        return {
            "Sweep": r"Q_k(s,a) = R(s,a) + \gamma \sum_{s'} T(s,a,s')\, V_{k-1}(s')"
            "\n"
            r"V_k(s) = \sum_a \pi(a \mid s)\, Q_k(s,a)"
        }
