"""What to tell the user when episodes cannot end, or when an agent has learned a poor policy."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.exact import chain, optimum, random_policy, reached
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.model import Solution

FEW_VISITS = 4  # fewer than it takes to try each action
NOTHING_TO_CHOOSE = "This world has no exit and every move pays the same, so there is nothing to choose."


class Trouble(NamedTuple):
    sentence: str = ""
    hopeless: bool = False  # no amount of training would converge


def diagnose(mdp: MDP, discount: float) -> Trouble:
    _, V = optimum(mdp, discount)
    value, within_reach = _start_value(mdp, V), _visited(mdp, random_policy(mdp))
    if value == np.inf:
        return Trouble(
            "A loop of rewards pays for ever, so at a discount of 1 the values grow without limit. "
            "Lower the discount, or take the reward out of the loop.",
            hopeless=True,
        )
    if not within_reach[mdp.states]:
        rewards = mdp.rewards[within_reach[: mdp.states]]
        if np.ptp(rewards) == 0:
            return Trouble(_no_exit(mdp, discount, value) or NOTHING_TO_CHOOSE, hopeless=True)
        return Trouble(_no_exit(mdp, discount, value), not np.isfinite(value))
    if not np.isfinite(V).all():
        return Trouble(
            f"From {_first_endless(mdp, V)} the agent may never reach an exit, so at a discount of 1 "
            "its value has no limit. Open a way out, or lower the discount.",
            hopeless=not np.isfinite(value),
        )
    if mdp.graph is None and not best_policy_ends(mdp, discount):  # in a graph, an end is often a failure
        if value > 0:
            return Trouble("The best policy never takes an exit: a loop of rewards pays more than leaving.")
        return Trouble("The best policy never takes an exit: leaving costs more than staying for ever.")
    return Trouble()


def diagnose_policy(mdp: MDP, V: Array) -> str:
    """Why a policy whose exact values are V has some that are not finite."""
    return (
        f"From {_first_endless(mdp, V)} this policy may never reach an exit, so at a discount of 1 "
        "its rewards add up without limit. Lead it to an exit, or lower the discount."
    )


def shortfall(model: Solution, visits: Array) -> str:
    """A note on why the greedy policy falls far short of the optimum, or "" if it does not. visits: (S,)."""
    earned = model.policy_value
    if not falls_short(earned, model.optimal_value):
        return ""
    if (visits[best_route(model.mdp, model.discount)] < FEW_VISITS).any():
        return "It has hardly seen parts of the best route. Give it more episodes, or more exploration."
    if not np.isfinite(earned):
        return "Its greedy policy goes round in a loop, which only random actions leave. Train it further."
    return "Its greedy policy earns far less than is possible. Train it further, or change its settings."


def falls_short(earned: float, best: float) -> bool:
    """Whether a policy misses the best value by more than half of that value's size."""
    return bool(np.isfinite(best) and not best - earned <= abs(best) / 2 + 1e-9)


def best_route(mdp: MDP, discount: float) -> Array:
    """(S,): the states that the best policy can pass through from the start."""
    return np.asarray(_visited(mdp, optimum(mdp, discount)[0])[: mdp.states] & mdp.live)


def can_end(mdp: MDP) -> bool:
    return bool(_visited(mdp, random_policy(mdp))[mdp.states])


def best_policy_ends(mdp: MDP, discount: float) -> bool:
    return bool(_visited(mdp, optimum(mdp, discount)[0])[mdp.states])


def walled_in(mdp: MDP) -> str:
    """A note if the world has exits, but none can be reached. It applies with a horizon too."""
    if _has_exit(mdp) and not can_end(mdp):
        return "The start is walled in: no exit can be reached from it."
    return ""


def _no_exit(mdp: MDP, discount: float, value: float) -> str:
    if discount < 1:
        return walled_in(mdp)  # with a discount, a world needs no exit
    cause = walled_in(mdp) or "This world has no exit."
    effect = (
        "the costs add up without limit" if not np.isfinite(value) else "the agent has no reason to hurry"
    )
    return f"{cause} At a discount of 1 {effect}: give it a way out, or lower the discount."


def _has_exit(mdp: MDP) -> bool:
    leaves = (mdp.outcomes.successors == mdp.states) & (mdp.outcomes.chances > 0)
    return bool(mdp.ends[:-1].any() or leaves[mdp.live].any())


def _visited(mdp: MDP, policy: Array) -> Array:
    """(S + 2,): where the policy can lead from the start. Entry S is the episode's end."""
    return reached(chain(mdp, policy), mdp.start > 0)


def _start_value(mdp: MDP, V: Array) -> float:
    return np.inf if (V[mdp.start > 0] == np.inf).any() else mdp.from_start(V)


def _first_endless(mdp: MDP, V: Array) -> str:
    endless = ~np.isfinite(V)
    name = mdp.state_name(int(np.argmax(endless * (1 + mdp.start))))
    return name if mdp.grid is None else f"the cell {name}"
