"""Thompson sampling: draw a mean for each arm from its posterior, and pull the arm whose draw is highest.

Objective: the largest total reward. Q (average rewards) and N (pulls): (runs, arms).
"""

from typing import Any

import numpy as np

from algorithms.bandits.arms import MAX_REWARD, Arms
from algorithms.bandits.playing import Choose, Estimates, Policy, best, by_arm, play, updated_estimate, winner
from algorithms.core.arrays import Array
from algorithms.core.editable import editable
from algorithms.core.settings import setting


@editable()
def beta_posterior(Q: Array, N: Array, wins: float, losses: float) -> tuple[Array, Array]:
    """The Beta posterior for rewards of 0 or 1: the prior's wins and losses, plus the observed ones.

    Q (average rewards) and N (pulls): (runs, arms). Returns the posterior's α and β, each of that shape.
    """
    seen = np.round(Q * N)
    return wins + seen, losses + N - seen


@editable()
def normal_posterior(Q: Array, N: Array, mean: float, spread: float, noise: float) -> tuple[Array, Array]:
    """The posterior's mean and standard deviation, for Gaussian rewards with known noise.

    Q (average rewards) and N (pulls): (runs, arms). Returns two arrays of that shape.
    """
    precision = 1 / spread**2 + N / noise**2
    return (mean / spread**2 + N * Q / noise**2) / precision, precision**-0.5


def thompson(posterior: tuple[Array, Array], is_beta: bool, rng: np.random.Generator) -> tuple[Array, Array]:
    """Draw a mean for every arm. Returns each run's arm with the highest draw, and all the draws."""
    draws = np.asarray(rng.beta(*posterior) if is_beta else rng.normal(*posterior))
    return best(draws, rng), draws


class Thompson(Policy):
    key = "thompson"
    title = "Thompson sampling"
    summary = "Pulls each arm with the probability that this arm is the best one."
    main_settings = ("prior_mean", "prior_spread", "prior_wins", "prior_losses")
    rule = (beta_posterior, normal_posterior, thompson, updated_estimate, play, best)

    prior_mean: float = setting(
        0.0,
        "Prior mean",
        "What a Gaussian arm is expected to pay before any pull.",
        ge=-MAX_REWARD,
        le=MAX_REWARD,
        slider=(-3, 3),
    )
    prior_spread: float = setting(
        1.0,
        "Prior spread",
        "The standard deviation of that belief about a Gaussian arm.",
        ge=1e-6,
        le=MAX_REWARD,
        slider=(0.01, 100),
        log=True,
    )
    noise: float = setting(
        1.0,
        "Assumed noise",
        "The standard deviation that it assumes for the rewards of every Gaussian arm.",
        ge=1e-6,
        le=MAX_REWARD,
        slider=(0.01, 100),
        log=True,
    )
    prior_wins: float = setting(
        1.0,
        "Prior wins",
        "The α of the Beta prior on a Bernoulli arm.",
        ge=0.01,
        le=1e6,
        slider=(0.1, 100),
        log=True,
    )
    prior_losses: float = setting(
        1.0,
        "Prior losses",
        "The β of the Beta prior on a Bernoulli arm.",
        ge=0.01,
        le=1e6,
        slider=(0.1, 100),
        log=True,
    )

    def posterior(self, arms: Arms, Q: Array, N: Array) -> tuple[Array, Array]:
        if arms.rewards == "bernoulli":
            return beta_posterior(Q, N, self.prior_wins, self.prior_losses)
        return normal_posterior(Q, N, self.prior_mean, self.prior_spread, self.noise)

    def chooser(self, arms: Arms, rng: np.random.Generator) -> Choose:
        return lambda Q, N, t: thompson(self.posterior(arms, Q, N), arms.rewards == "bernoulli", rng)

    def reasons(self, arms: Arms, before: Estimates, arm: int, evidence: Array) -> dict[str, Any]:
        first, second = (part[arm] for part in self.posterior(arms, before.values, before.counts))
        belief = (
            f"Beta({first:g}, {second:g})"
            if arms.rewards == "bernoulli"
            else f"N({first:.4g}, {second:.4g}²)"
        )
        return {
            "": winner(evidence, arm, "draw"),
            "drawn from": belief.replace("-", "−"),
            **by_arm("draws", evidence),
        }

    def equations(self) -> dict[str, str]:
        return {
            "Choice": r"\tilde\mu_a \sim p(\mu_a \mid \text{its rewards}), \quad a = \arg\max_a \tilde\mu_a"
        }
