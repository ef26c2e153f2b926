"""ε-greedy: pull the arm with the highest estimate, or a random arm with probability ε.

Objective: the largest total reward. Q: (runs, arms), the estimates of the arms' means.
"""

from inspect import unwrap
from typing import Annotated, Any

import numpy as np

from algorithms.bandits.arms import MAX_REWARD, Arms
from algorithms.bandits.playing import Choose, Estimates, Policy, best, by_arm, play, updated_estimate, winner
from algorithms.core.arrays import Array
from algorithms.core.editable import agrees, editable, runs_user_code, unusable
from algorithms.core.learner import FastForm
from algorithms.core.settings import OrNone, setting


@editable()
def epsilon_greedy(Q: Array, epsilon: float) -> Array:
    """The chance of pulling each arm. All arms share ε equally, and those of highest Q share the rest.

    Q: (runs, arms), a row of estimates for each run. Returns (runs, arms), each row summing to 1.
    """
    is_best = Q.max(axis=1, keepdims=True) == Q
    return np.asarray(epsilon / Q.shape[1] + (1 - epsilon) * is_best / is_best.sum(axis=1, keepdims=True))


def explore_or_exploit(Q: Array, epsilon: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each run's arm, and the number u that it drew: it explores if u < ε."""
    runs, arms = Q.shape
    u = rng.random((runs,))
    return np.where(u < epsilon, rng.integers(arms, size=runs), best(Q, rng)), u


def draw_by_rule(Q: Array, epsilon: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """`explore_or_exploit`, but where the user's chances are different, the arm is drawn by those."""
    chances, (arms, u) = epsilon_greedy(Q, epsilon), explore_or_exploit(Q, epsilon, rng)
    if agrees(chances, unwrap(epsilon_greedy)(Q, epsilon)):
        return arms, u
    if (chances < 0).any() or not np.allclose(chances.sum(axis=1), 1):
        raise unusable("Each row of epsilon_greedy's result should hold chances that sum to 1.")
    passed = (chances.cumsum(axis=1) <= u[:, None]).sum(axis=1)
    return np.minimum(passed, Q.shape[1] - 1), chances


class EpsilonGreedy(Policy):
    key = "epsilon-greedy"
    title = "ε-greedy"
    summary = "Pulls the arm that looks best, and now and then a random one."
    main_settings = ("epsilon", "initial", "step_size")
    rule = (epsilon_greedy, updated_estimate, play)
    fast_form = FastForm(
        (explore_or_exploit, best),
        (epsilon_greedy,),
        "It draws an arm with those chances, without listing them.",
    )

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
        draw = draw_by_rule if runs_user_code() else explore_or_exploit
        return lambda Q, N, t: draw(Q, self.epsilon, rng)

    def estimation(self) -> tuple[float, float | None]:
        return self.initial, self.step_size

    def reasons(self, arms: Arms, before: Estimates, arm: int, evidence: Array) -> dict[str, Any]:
        if evidence.ndim:
            return {"": "It drew an arm by the chances that your code gave.", **by_arm("chances", evidence)}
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
