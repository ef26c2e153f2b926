"""What planners and learners share: the discount, and the world that they are given."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.learner import Learner
from algorithms.core.settings import setting
from algorithms.reinforcement.graph import GraphWorld
from algorithms.reinforcement.grid import GridWorld
from algorithms.reinforcement.grid_moves import decision_process
from algorithms.reinforcement.mdp import MDP


class Problem(NamedTuple):
    mdp: MDP
    drawn: Array | None = None  # (S, A): the user's own policy
    steered: tuple[int, ...] = ()  # actions that the user chooses for the agent, before it continues alone
    waits: bool = False  # whether the agent then waits for more of the user's actions


class WorldLearner(Learner):
    loss_name = "Distance from the optimal values"
    loss_caption = "Distance"

    discount: float = setting(
        0.9,
        "Discount γ",
        "A reward is multiplied by this once for each move that it lies in the future. At 0 only the next "
        "reward counts.",
        ge=0,
        le=1,
        slider=(0, 1),
    )

    def prepare(
        self,
        world: GridWorld | GraphWorld | MDP,
        policy: Any = None,
        steered: Sequence[int] = (),
        waits: bool = False,
    ) -> Problem:
        """policy: an action for each state, or −1 for any; or (S, A) chances."""
        if isinstance(world, GraphWorld):
            world = world.mdp
        if not isinstance(world, GridWorld | MDP):
            raise ValueError(f"{self.title} needs a GridWorld or an MDP, not {type(world).__name__}.")
        mdp = decision_process(world) if isinstance(world, GridWorld) else world
        chances = None if policy is None else _chances(mdp, policy)
        if chances is not None and mdp.graph is not None:
            for s in np.flatnonzero(~(chances * mdp.allowed).any(axis=1))[:1]:
                raise ValueError(f"The policy chooses an action that “{mdp.state_name(s)}” does not have.")
            chances = mdp.offered(chances)
        return Problem(mdp, chances, tuple(steered), waits)


def _chances(mdp: MDP, policy: Any) -> Array:
    given = np.asarray(policy)
    if given.shape == (mdp.states,) and np.isin(given, range(-1, mdp.actions)).all():
        return np.where(given[:, None] < 0, 1 / mdp.actions, given[:, None] == np.arange(mdp.actions))
    if given.shape != mdp.allowed.shape or given.dtype.kind not in "fiub":
        raise ValueError(
            f"policy must hold an action from 0 to {mdp.actions - 1} for each of the {mdp.states} states, "
            f"or chances of the shape {mdp.allowed.shape}."
        )
    for s in np.flatnonzero(~(abs(given.sum(axis=1) - 1) < 1e-6) | (given < 0).any(axis=1))[:1]:
        raise ValueError(f"The policy's chances in {mdp.state_name(s)} must sum to 1, and not be negative.")
    return np.asarray(given / given.sum(axis=1, keepdims=True))
