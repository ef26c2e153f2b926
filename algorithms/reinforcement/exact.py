"""Exact values, from the Bellman equations as a linear system. A policy is (S, A): each action's chance."""

from functools import lru_cache
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, largest
from algorithms.core.interruption import checkpoint
from algorithms.reinforcement.mdp import MDP

NEARLY_ONE = 1 - 1e-8  # a discount that ranks actions as 1 does, and keeps every value finite
TIE = 1e-10  # values that differ by less than this share of their size are equal
MAX_ROUNDS = 500
ENDLESS_MOVES = 1e12  # the value of an episode this long is lost in rounding


def policy_values(mdp: MDP, policy: Array, discount: float, rewards: Array | None = None) -> Array:
    """Solve V = R + γ T V under the policy: (S,). With a discount of 1, a sum that diverges is ±∞."""
    paid = policy * (mdp.rewards if rewards is None else rewards)
    T, R = chain(mdp, policy), np.append(paid.sum(axis=1), [0.0, 0.0])
    V = _discounted(T, R, discount) if discount < 1 else _undiscounted(T, R)
    return V[: mdp.states]


def improved(mdp: MDP, policy: Array, V: Array, discount: float) -> Array:
    """The greedy policy for V, which is `policy`'s value. Ties keep the old action."""
    if discount == 1:  # V may be infinite, and waiting for ever may tie with leaving
        discount, V = NEARLY_ONE, policy_values(mdp, policy, NEARLY_ONE)
    return _switch_to_better_actions(mdp, policy, mdp.rewards + discount * mdp.expected(V))


def greedy(Q: Array) -> Array:
    """The policy that shares each state's chance evenly among its best actions: (S, A) → (S, A)."""
    Q = np.nan_to_num(Q, nan=-1e300, posinf=1e300, neginf=-1e300)
    best = largest(Q)[:, None]
    tied = best - Q <= TIE * abs(best)
    return np.asarray(tied / tied.sum(axis=1, keepdims=True))


def random_policy(mdp: MDP) -> Array:
    return mdp.offered(np.full(mdp.allowed.shape, 1 / mdp.actions))


@lru_cache(maxsize=8)
def optimum(mdp: MDP, discount: float) -> tuple[Array, Array]:
    """The best policy and its values, by policy iteration with some sweeps to look further ahead."""
    gamma, policy = min(discount, NEARLY_ONE), random_policy(mdp)
    for _ in range(MAX_ROUNDS):
        V = policy_values(mdp, policy, gamma)
        Q = mdp.rewards + gamma * mdp.expected(V)
        if np.array_equal(_switch_to_better_actions(mdp, policy, Q), policy):
            break
        for _ in range(min(mdp.states, 100)):
            checkpoint()
            Q = mdp.rewards + gamma * mdp.expected(largest(Q))
        policy = mdp.offered(greedy(Q))
    return policy, V if discount == gamma else policy_values(mdp, policy, discount)


@lru_cache(maxsize=8)
def horizon_optimum(mdp: MDP, discount: float, horizon: int) -> Array:
    V = np.zeros(mdp.states)
    for _ in range(horizon):
        checkpoint()
        V = largest(mdp.rewards + discount * mdp.expected(V))
    return V


def chain(mdp: MDP, policy: Array) -> Any:
    """The chance of going from each state to each other, as a sparse (S + 2, S + 2) matrix."""
    from scipy.sparse import csr_array

    chances = policy[..., None] * mdp.outcomes.chances
    s, a, k = np.nonzero(chances)
    starts = np.flatnonzero(mdp.start)
    rows = np.append(s, np.full(len(starts), mdp.states + 1))
    columns = np.append(mdp.outcomes.successors[s, a, k], starts)
    size = mdp.states + 2
    return csr_array((np.append(chances[s, a, k], mdp.start[starts]), (rows, columns)), shape=(size, size))


def reached(T: Any, sources: Array) -> Array:
    """Which states the chain T can lead to from the marked ones."""
    from scipy.sparse.csgraph import dijkstra

    return np.asarray(np.isfinite(dijkstra(T, indices=np.flatnonzero(sources), min_only=True)))


def _switch_to_better_actions(mdp: MDP, policy: Array, Q: Array) -> Array:
    best = largest(Q)
    gains = best - (policy * Q).sum(axis=1) > 2 * TIE * abs(best) + 1e-14 * largest(abs(mdp.rewards))
    return np.where(gains[:, None], mdp.offered(greedy(Q)), policy)


def _discounted(T: Any, R: Array, discount: float) -> Array:
    scaled = T * discount
    scaled.data[T.indptr[-2] :] = T.data[T.indptr[-2] :]  # going back to a start takes no move
    return _solve_linear_system(scaled, R)


def _undiscounted(T: Any, R: Array) -> Array:
    """Values at a discount of 1. States that are never left are worth 0 if they pay nothing, or else ±∞."""
    from scipy.sparse.csgraph import connected_components

    _, group = connected_components(T, connection="strong")
    source, target = T.nonzero()
    for_ever = ~np.isin(group, group[source[group[source] != group[target]]])
    endless = reached(T.T, for_ever & (abs(R) > 1e-14 * abs(R).max()))
    passing = np.flatnonzero(~for_ever & ~endless)
    V, moves = np.zeros(len(R)), np.ones(len(R))
    if len(passing):
        sums = _solve_linear_system(T[passing][:, passing], np.column_stack([R, moves])[passing])
        V[passing], moves[passing] = sums.T
    lost = endless | ~((moves > 0.5) & (moves < ENDLESS_MOVES))
    if lost.any():
        rough = _discounted(T, R, NEARLY_ONE)
        endless |= abs(rough) * (1 - NEARLY_ONE) > 1e-4 * abs(R).max()
        V[lost] = np.where(endless, np.copysign(np.inf, rough), rough)[lost]
    return V


def _solve_linear_system(T: Any, R: Array) -> Array:
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    checkpoint()
    try:
        # Each state's own equation is its pivot, so that a value of exactly 0 picks up no rounding.
        factors = splu((eye_array(len(R)) - T).tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)
    except RuntimeError:  # singular: the chance of ever leaving is below the precision
        return np.full(R.shape, np.nan)
    return np.asarray(factors.solve(R) + 0.0)
