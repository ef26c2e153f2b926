"""ε-greedy: pull the arm with the highest estimate, or a random arm with probability ε.

Objective: the largest total reward. Q: (runs, arms), the estimates of the arms' means.
"""

from typing import Annotated, Any

import numpy as np

from algorithms.bandits.arms import MAX_REWARD, Arms
from algorithms.bandits.playing import Choose, Estimates, Policy, best, by_arm, play, winner
from algorithms.core.arrays import Array
from algorithms.core.settings import OrNone, setting


def epsilon_greedy(Q: Array, epsilon: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each run's arm, and the number u that it drew: it explores if u < ε."""
    runs, arms = Q.shape
    u = rng.random((runs,))
    return np.where(u < epsilon, rng.integers(arms, size=runs), best(Q, rng)), u


class EpsilonGreedy(Policy):
    key = "epsilon-greedy"
    title = "ε-greedy"
    summary = "Pulls the arm that looks best, and now and then a random one."
    main_settings = ("epsilon", "initial", "step_size")
    rule = (epsilon_greedy, play, best)

    epsilon: float = setting(
        0.1, "Exploration ε", "The chance of pulling a random arm; 0 is greedy.", ge=0, le=1, slider=(0, 1)
    )
    initial: float = setting(
        0.0,
        "First estimate",
        "The initial estimate of every arm's reward. A high value makes it try all the arms.",
        ge=-MAX_REWARD,
        le=MAX_REWARD,
        slider=(-2, 10),
    )
    step_size: Annotated[float | None, OrNone] = setting(
        None,
        "Step size α",
        "The fraction by which an estimate moves towards each reward. Without it, estimates are averages.",
        gt=0,
        le=1,
        slider=(0.01, 1),
        unset="average",
    )

    def chooser(self, arms: Arms, rng: np.random.Generator) -> Choose:
        return lambda Q, N, t: epsilon_greedy(Q, self.epsilon, rng)

    def estimation(self) -> tuple[float, float | None]:
        return self.initial, self.step_size

    def reasons(self, arms: Arms, before: Estimates, arm: int, evidence: Array) -> dict[str, Any]:
        if (u := float(evidence)) < self.epsilon:
            why = f"It drew u = {u:.3f}, below ε = {self.epsilon:g}, so it explored: any arm was as likely."
        else:
            why = f"It drew u = {u:.3f}, not below ε = {self.epsilon:g}, so it exploited. " + winner(
                before.values, arm, "estimate"
            )
        return {"": why, **by_arm("Q", before.values)}

    def equations(self) -> dict[str, str]:
        rate = r"\frac{1}{N(a)}" if self.step_size is None else r"\alpha"
        return {
            "Choice": r"a = \arg\max_a Q(a), \text{ or any arm with chance } \epsilon",
            "Update": rf"Q(a) \leftarrow Q(a) + {rate}\,(r - Q(a))",
        }
