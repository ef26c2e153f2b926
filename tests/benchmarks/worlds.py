"""Every planner and agent against its peer, in a small grid, a large grid and a world with many actions.

Agents are compared by their time for one move, since chance decides how many moves an episode has.
"""

import copy
import random
from functools import partial

import numpy as np

from algorithms import MDP, GridWorld, create
from algorithms.reinforcement.grid_moves import decision_process
from tests.benchmarks import worlds_peers as peers
from tests.benchmarks.comparing import compared
from tests.benchmarks.seed import SEED

PLANNERS = {
    "policy-evaluation": partial(peers.sweep, np.mean),
    "value-iteration": partial(peers.sweep, np.max),
    "policy-iteration": peers.policy_iteration,
}
# The peer, the episodes in the small world, and the target.
AGENTS = {
    "q-learning": (peers.temporal_difference, 10_000, 0.3),
    "sarsa": (partial(peers.temporal_difference, on_policy=True), 10_000, 0.3),
    "dyna-q": (partial(peers.temporal_difference, planning=10), 2_000, 0.3),
    "model-based": (peers.model_based, 400, 0.3),
    "policy-search": (peers.actor_critic, 1_000, 0.3),
    "deep-q": (peers.deep_q, 30, 0.6),
    "fitted-q": (peers.fitted_q, 20, 0.6),
}


def worlds():
    """Each world's name, its MDP, and the share of the small world's episodes that it gets."""
    rng = np.random.default_rng(SEED)
    cells = np.where(rng.random((30, 30)) < 0.1, "#", ".")
    cells[:2, :2], cells[0, 0], cells[-1, -1] = ".", "S", "1"
    for name, rows, share in (
        ("4×3", [". . . 1", ". # . -1", "S . . ."], 1),
        ("30×30", map(" ".join, cells), 0.1),
    ):
        yield name, decision_process(GridWorld(list(rows), slip=0.2, step_reward=-0.04)), share
    T = rng.random((100, 20, 100)) * (rng.random((100, 20, 100)) < 0.1) + np.eye(100)[:, None]
    R = rng.normal(size=(100, 20))
    T[-1], R[-1] = np.eye(100)[-1], 0
    yield "100 states, 20 actions", MDP(T / T.sum(axis=2, keepdims=True), R, start=0), 0.1


def fitted(learner, mdp):
    return learner.fit(copy.copy(mdp))  # a copy, so that no cache knows its optimum


def amount_played(learner, mdp):
    moves = fitted(learner, mdp).record.moves
    return learner.episodes if learner.key == "fitted-q" else moves


def figures(*keys):
    random.seed(SEED)
    for name, mdp, share in worlds():
        for key, peer in PLANNERS.items():
            if key in (keys or PLANNERS):
                ours = partial(fitted, create(key, discount=peers.GAMMA), mdp)
                theirs = partial(peer, *peers.matrices(mdp))
                np.testing.assert_allclose(ours().values[mdp.live], theirs()[mdp.live], atol=1e-5)
                yield compared(f"{key}, {name}", theirs, ours, 0.3)
        for key, (peer, episodes, target) in AGENTS.items():
            if key in (keys or AGENTS):
                count, world = round(share * episodes), peers.World(mdp)
                explores = {} if key == "policy-search" else {"epsilon": peers.EPSILON}
                learner = create(
                    key, discount=peers.GAMMA, episodes=count, max_moves=peers.MAX_MOVES, **explores
                )
                peer(world, 1)  # imports are not part of the measurement
                ours = partial(amount_played, learner, mdp)
                yield compared(f"{key}, {name}", partial(peer, world, count), ours, target)
