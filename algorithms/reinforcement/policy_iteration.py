"""Policy iteration."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.reinforcement.exact import MAX_ROUNDS, improved, policy_values, random_policy
from algorithms.reinforcement.learner import Problem, WorldLearner
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.sweeps import RUNS_AWAY, Plan
from algorithms.reinforcement.trouble import diagnose


def policy_iteration(mdp: MDP, policy: Array, gamma: float) -> Iterator[tuple[Array, Array]]:
    """Evaluate the policy exactly, act greedily on its values, and repeat. V: (S,). policy: (S, A)."""
    while True:
        V = policy_values(mdp, policy, gamma)
        yield policy, V
        better = improved(mdp, policy, V, gamma)
        if np.array_equal(better, policy):
            return
        policy = better
        yield policy, V


class PolicyIteration(WorldLearner):
    key = "policy-iteration"
    title = "Policy iteration"
    family = "Planning"
    epoch_name = "round"
    summary = (
        "Starts from a random policy, then repeatedly computes its values and switches to better actions."
    )
    rule = (policy_iteration, policy_values, improved)
    main_settings = ("discount",)

    def steps(self, data: Problem, start: Step[Any] | None) -> Steps[Plan]:
        mdp, note = data.mdp, diagnose(data.mdp, self.discount).sentence
        first = random_policy(mdp)
        plan = Plan(mdp, self.discount, np.zeros(mdp.states), evaluated=first)
        yield Step(plan, plan.distance, partial(Explanation, {"π": "any action, at random"}), note=note)
        rounds = policy_iteration(mdp, first, self.discount)
        for number, (policy, V) in enumerate(islice(rounds, 2 * MAX_ROUNDS)):
            earlier, plan = plan, Plan(mdp, self.discount, V, V, policy)
            explain = partial(_improvement if number % 2 else _evaluation, earlier, plan)
            yield Step(plan, plan.distance, explain, number // 2 + 1, note)
        if next(rounds, None) is not None:
            return Outcome("stopped", f"The policy still changes after {MAX_ROUNDS} rounds.")
        if not np.isfinite(plan.start_value):
            return Outcome("diverged", note, RUNS_AWAY)
        return Outcome("converged", "No action is better than the policy's own.")

    def equations(self) -> dict[str, str]:
        return {
            "Evaluate": r"V(s) = R(s,\pi(s)) + \gamma \sum_{s'} T(s,\pi(s),s')\, V(s')",
            "Improve": r"\pi(s) \leftarrow \arg\max_a\, R(s,a) + \gamma \sum_{s'} T(s,a,s')\, V(s')",
        }


def _evaluation(earlier: Plan, plan: Plan) -> Explanation:
    return Explanation(
        {
            "step": "evaluate",
            "equations solved": int(plan.mdp.live.sum()),
            "V(start) before": earlier.start_value,
            "V(start) after": plan.start_value,
        }
    )


def _improvement(earlier: Plan, plan: Plan) -> Explanation:
    mdp, q = plan.mdp, plan.q
    changed = (earlier.followed != plan.followed).any(axis=1)
    with np.errstate(invalid="ignore"):
        s = int(np.where(changed, np.nan_to_num(q.max(axis=1) - plan.V), -np.inf).argmax())
    facts = {
        "step": "improve",
        "states that changed action": int(changed.sum()),
        "largest gain at s": mdp.state_name(s),
        "V(s)": float(plan.V[s]),
        **{f"Q(s, {mdp.action_name(s, a)})": float(q[s, a]) for a in np.flatnonzero(mdp.allowed[s])[:8]},
        "π(s) after": " or ".join(mdp.action_name(s, int(a)) for a in np.flatnonzero(plan.followed[s])),
    }
    return Explanation(facts)
