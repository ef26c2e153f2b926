"""Upper confidence bounds: pull the arm that could plausibly be best.

Objective: the largest total reward. Q (average rewards) and N (pulls): (runs, arms). t counts pulls from 1.
"""

from functools import partial
from typing import Any

import numpy as np

from algorithms.bandits.arms import MAX_REWARD, Arms
from algorithms.bandits.playing import Choose, Estimates, Policy, best, by_arm, play, updated_estimate, winner
from algorithms.core.arrays import Array
from algorithms.core.editable import editable
from algorithms.core.settings import setting


@editable()
def upper_bounds(Q: Array, N: Array, t: int, c: float) -> Array:
    """Q + c √(ln t / N). An arm that has never been tried has the bound np.inf, so that it goes first.

    Q (average rewards), N (pulls) and the result: (runs, arms). t counts the pulls from 1.
    """
    return np.where(N > 0, Q + c * np.sqrt(np.log(t) / np.maximum(N, 1)), np.inf)


def ucb(Q: Array, N: Array, t: int, c: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Returns each run's arm with the highest upper bound, and all the bounds."""
    bounds = upper_bounds(Q, N, t, c)
    return best(bounds, rng), bounds


class UpperConfidenceBound(Policy):
    key = "ucb"
    title = "Upper confidence bound"
    summary = "Pulls the arm whose estimate, plus a bonus for uncertainty, is highest."
    main_settings = ("c",)
    rule = (upper_bounds, ucb, updated_estimate, play, best)

    c: float = setting(
        2.0,
        "Bonus c",
        "The weight of the uncertainty bonus, in the rewards' units; 0 is greedy.",
        ge=0,
        le=MAX_REWARD,
        slider=(0, 5),
    )

    def chooser(self, arms: Arms, rng: np.random.Generator) -> Choose:
        return partial(ucb, c=self.c, rng=rng)

    def next_bounds(self, model: Estimates) -> Array:
        return upper_bounds(model.values, model.counts, model.pulls + 1, self.c)

    def reasons(self, arms: Arms, before: Estimates, arm: int, evidence: Array) -> dict[str, Any]:
        if not (n := before.counts[arm]):
            return {
                "": f"Arm {arm + 1} had never been tried, so it went first.",
                **by_arm("N", before.counts),
            }
        terms = (
            f"{before.values[arm]:.4g} + {self.c:g} √(ln {before.pulls + 1} / {n:.0f}) = {evidence[arm]:.4g}"
        )
        return {
            "": winner(evidence, arm, "bound"),
            "its bound": terms.replace("-", "−"),
            **by_arm("bounds", evidence),
        }

    def equations(self) -> dict[str, str]:
        return {
            "Choice": r"a = \arg\max_a\ Q(a) + c \sqrt{\frac{\ln t}{N(a)}}",
            "Update": r"Q(a) \leftarrow Q(a) + \frac{1}{N(a)}\,(r - Q(a))",
        }
