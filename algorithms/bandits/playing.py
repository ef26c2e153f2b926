"""Playing a bandit: choose an arm, pull it, and move its estimate towards the reward.

Objective: the largest total reward, which is the least regret Σₜ (μ* − μ(aₜ)).
Many runs advance together. Q (estimates) and N (pulls): (runs, arms). a and r: (runs,).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from algorithms.bandits.arms import Arms, Rewards
from algorithms.core.arrays import Array
from algorithms.core.editable import editable
from algorithms.core.learner import Learner
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Outcome, Step, Steps

# Q, N, t → the chosen arms, and the numbers behind the choice
Choose = Callable[[Array, Array, int], tuple[Array, Array]]


@editable()
def updated_estimate(Q: Array, N: Array, r: Array, step_size: float | None) -> Array:
    """Move the pulled arm's estimate towards its reward, by the step size, or if that is None by 1 / N.

    Q, N, r: (runs,), the estimate, the pulls including this one, and the reward. Returns the new Q.
    """
    step = step_size or 1 / N
    moved: Array = Q + step * (r - Q)
    return moved


def play(
    choose: Choose, pull: Callable[[Array], Array], Q: Array, pulls: int, step_size: float | None
) -> Iterator[tuple[Array, ...]]:
    """Choose an arm, pull it and update its estimate, `pulls` times. Q and N are updated in place.

    Without a step size, Q is each arm's average reward.
    """
    N, run = np.zeros_like(Q), np.arange(len(Q))
    for t in range(1, pulls + 1):
        a, evidence = choose(Q, N, t)
        r = pull(a)
        N[run, a] += 1
        Q[run, a] = updated_estimate(Q[run, a], N[run, a], r, step_size)
        yield a, r, Q, N, evidence


def best(scores: Array, rng: np.random.Generator) -> Array:
    """Each run's arm of highest score. Ties are broken at random."""
    is_best = scores == scores.max(axis=1, keepdims=True)
    return np.asarray(np.where(is_best, rng.random(scores.shape), -1).argmax(axis=1))


class History(NamedTuple):
    """An entry for each pull so far. The first three are means over the runs."""

    reward: Array
    best_arm: Array  # the share of runs that pulled a best arm
    regret: Array  # summed from the first pull
    first_arms: Array  # the arms that the first run pulled
    first_rewards: Array


@dataclass(frozen=True, eq=False)
class Estimates:
    """The first run's estimates, and the results of all runs. Other runs' estimates need too much memory."""

    values: Array  # Q, (arms,)
    counts: Array  # N, (arms,)
    pulls: int
    record: Array  # (5, all pulls), shared by the steps; each reads only its own part, which never changes

    @property
    def history(self) -> History:
        return History(*self.record[:, : self.pulls])

    def recent(self, name: str) -> float | None:
        """The mean of one history over the last tenth of the pulls."""
        return float(getattr(self.history, name)[-max(self.pulls // 10, 1) :].mean()) if self.pulls else None

    def parameters(self) -> dict[str, Any]:
        return {"estimates": self.values.tolist(), "pulls": self.counts.astype(int).tolist()}


class Policy(Learner):
    """A way of choosing arms. A subclass writes `chooser` and `reasons`."""

    family = "Bandits"

    pulls: int = setting(
        1000, "Pulls", "How many pulls each run has.", ge=1, le=100_000, slider=(10, 5000), log=True
    )
    runs: int = setting(
        200,
        "Runs",
        "The curves are means over this many runs; the canvas shows the first.",
        ge=1,
        le=10_000,
        slider=(1, 2000),
        log=True,
    )

    def chooser(self, arms: Arms, rng: np.random.Generator) -> Choose:
        raise NotImplementedError

    def reasons(self, arms: Arms, before: Estimates, arm: int, evidence: Array) -> dict[str, Any]:
        """Why the first run chose this arm."""
        raise NotImplementedError

    def estimation(self) -> tuple[float, float | None]:
        """The first estimate of every arm, and the step size."""
        return 0.0, None

    def prepare(
        self, means: Any, spreads: Any = 1.0, rewards: Rewards = "gaussian", redrawn: bool = False
    ) -> Arms:
        arms = Arms.checked(means, spreads, rewards, redrawn)
        if not len(arms.means):
            raise ValueError("There are no arms to pull. Add at least one.")
        return arms

    def steps(self, data: Arms, start: Step[Any] | None) -> Steps[Estimates]:
        # Three separate random streams, so that compared policies get the same arms and the same reward
        # noise.
        means, luck, run = data.means_for(self.runs, self.rng(0)), self.rng(1), np.arange(self.runs)
        gaps = means.max(axis=1, keepdims=True) - means
        (initial, step_size), record, regret = self.estimation(), np.zeros((5, self.pulls)), 0.0
        model = Estimates(np.full(len(data.means), initial), np.zeros(len(data.means)), 0, record)
        yield Step(model, explain=partial(Explanation, {"Q, the estimates": model.values}))
        pulled = play(
            self.chooser(data, self.rng(2)),
            lambda a: data.pay(means[run, a], a, luck),
            np.full(means.shape, initial),
            self.pulls,
            step_size,
        )
        for t, (a, r, Q, N, evidence) in enumerate(pulled):
            gap = gaps[run, a]
            regret += gap.sum() / self.runs
            record[:, t] = r.sum() / self.runs, np.count_nonzero(gap == 0) / self.runs, regret, a[0], r[0]
            before, model = model, Estimates(Q[0].copy(), N[0].copy(), t + 1, record)
            yield Step(model, explain=partial(self._explanation, data, before, model, evidence[0].copy()))
        return Outcome("stopped", "It has made all its pulls.")

    def _explanation(self, arms: Arms, before: Estimates, after: Estimates, evidence: Array) -> Explanation:
        arm, reward = int(after.history.first_arms[-1]), after.history.first_rewards[-1]
        rate, old, new = self.estimation()[1] or 1 / after.counts[arm], before.values[arm], after.values[arm]
        update = f"{old:.4g} + {rate:.4g} × ({reward:.4g} − {_signed(old)}) = {new:.4g}".replace("-", "−")
        facts = {"arm pulled": arm + 1, **self.reasons(arms, before, arm, evidence)}
        return Explanation(facts | {"reward r": reward, f"new Q({arm + 1})": update})


def winner(scores: Array, arm: int, what: str) -> str:
    tied = np.count_nonzero(scores == scores[arm])
    if tied > 1:
        return f"Arm {arm + 1} was drawn at random from the {tied} that share the highest {what}."
    return f"Arm {arm + 1} has the highest {what}."


def by_arm(name: str, values: Array) -> dict[str, Array]:
    """The values in labelled rows of five, so that they fit a narrow page."""
    spans = ((first, min(first + 5, len(values))) for first in range(0, len(values), 5))
    return {(f"{name}, arms {a + 1}–{b}" if len(values) > 5 else name): values[a:b] for a, b in spans}


def _signed(value: float) -> str:
    return f"({value:.4g})" if value < 0 else f"{value:.4g}"
