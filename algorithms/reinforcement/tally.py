"""A summary of experience: how often each action in each state had each result."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.mdp import MDP


class Tally(NamedTuple):
    """A row for each distinct (s, a, s′) that was seen."""

    mdp: MDP
    keys: Array = np.zeros(0, np.int64)  # (s · A + a) · (S + 1) + s′
    counts: Array = np.zeros(0)
    rewards: Array = np.zeros(0)  # summed
    moves: int = 0

    def including(self, experience: Array) -> "Tally":
        """The tally of all this experience. Its first `moves` entries have been counted already."""
        new, mdp = experience[self.moves :], self.mdp
        added = (new["s"].astype(np.int64) * mdp.actions + new["a"]) * (mdp.states + 1) + new["s2"]
        keys, row = np.unique(np.append(self.keys, added), return_inverse=True)
        counts = np.bincount(row, np.append(self.counts, np.ones(len(new))))
        return Tally(mdp, keys, counts, np.bincount(row, np.append(self.rewards, new["r"])), len(experience))

    def columns(self) -> tuple[Array, Array]:
        """Each row's s · A + a, and its s′."""
        return np.divmod(self.keys, self.mdp.states + 1)

    def by_pair(self, amounts: Array) -> Array:
        """An amount for each row, summed for each state and action: (S, A)."""
        allowed = self.mdp.allowed
        return np.bincount(self.columns()[0], amounts, allowed.size).reshape(allowed.shape)
