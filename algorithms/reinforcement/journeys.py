"""Where a policy leads in a grid world, and how many moves it needs."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.model import Solution


def best_exit_chance(model: Solution) -> float | None:
    """The probability of reaching an exit with the highest payoff.

    This is the policy's value if those exits paid 1 and nothing else paid.
    """
    mdp = model.mdp
    if mdp.grid is None:
        return None
    payoffs = mdp.grid.payoffs.ravel()
    if np.isnan(payoffs).all():
        return None
    arrives = mdp.expected((payoffs == np.nanmax(payoffs)).astype(float))
    return float(np.clip(model.earned(arrives, 1), 0, 1))


def mean_moves(model: Solution) -> float:
    """The mean number of moves until an exit or the horizon: the policy's value if each move paid 1."""
    mdp = model.mdp
    moving = mdp.live if mdp.grid is None else mdp.live & np.isnan(mdp.grid.payoffs.ravel())
    return model.earned(np.outer(moving, np.ones(mdp.actions)), 1)


def likeliest_route(mdp: MDP, policy: Array) -> list[int]:
    """The states that the policy visits from the only start state, if no move slips.

    The route stops at an end, at a repeated state, or where all actions are tied.
    """
    if np.count_nonzero(mdp.start) != 1:
        return []
    onward = mdp.outcomes.successors[np.arange(mdp.states), policy.argmax(axis=1), 0]
    is_forced = (mdp.outcomes.successors[:, :, 0] == onward[:, None]).all(axis=1)
    goes_on = mdp.live & (onward < mdp.states) & (is_forced | (np.ptp(policy, axis=1) > 0))
    route, seen = [int(mdp.start.argmax())], set[int]()
    while (s := route[-1]) not in seen and goes_on[s]:
        seen.add(s)
        route.append(int(onward[s]))
    return route
