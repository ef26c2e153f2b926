"""How common each class is: Beta–Bernoulli for two classes, Dirichlet–Multinomial for more."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.bayesian.beliefs import beta_belief
from algorithms.core.arrays import Array
from algorithms.core.capabilities import Profile
from algorithms.core.data import Data, per_class
from algorithms.core.model import Model
from algorithms.core.settings import Positives, setting
from algorithms.core.skipping import is_watched
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.core.tabular import WithCosts


def count_labels(y: Array, classes: int) -> Iterator[Array]:
    """From the prior Dirichlet(a), the posterior is Dirichlet(a + counts). Yields counts after each label.

    y: (n,) class indices. counts: (classes,), at first 0.
    """
    counts = np.zeros(classes)
    yield counts
    for label in y:
        counts = counts.copy()
        counts[label] += 1
        yield counts


def expected_shares(a: Array, counts: Array) -> Array:
    """The posterior's mean, which is also the chance of each class for the next label."""
    return np.asarray((a + counts) / (a + counts).sum())


@dataclass(frozen=True, eq=False)
class SharePosterior(Model):
    """Scores are the posterior mean shares. They are the same for every input."""

    prior: Array
    counts: Array

    @property
    def shares(self) -> Array:
        return expected_shares(self.prior, self.counts)

    def outputs(self, Z: Array) -> Array:
        return self.shares[None].repeat(len(Z), axis=0)

    def beliefs(self) -> list[Profile]:
        """One share of a Dirichlet has a Beta distribution: that class's count against all the others'."""
        profiles = []
        for k in reversed(range(len(self.prior))) if len(self.prior) > 1 else ():
            prior, seen = (
                np.array([counts[k], counts.sum() - counts[k]]) for counts in (self.prior, self.counts)
            )
            beliefs = {"prior": tuple(prior), "posterior": tuple(prior + seen)}
            profiles.append(beta_belief(beliefs | ({"likelihood": tuple(seen + 1)} if seen.any() else {}), k))
        return profiles

    def parameters(self) -> dict[str, Any]:
        return {"counts": (self.prior + self.counts).tolist(), "shares": self.shares.tolist()}


class ClassShares(WithCosts):
    """The posterior over the classes' shares, from the prior Dirichlet(a): each label adds 1 to its a.

    a, counts: (classes,). The points' places are ignored.
    """

    key = "class-shares"
    title = "Class shares"
    family = "Bayesian"
    summary = "Ignores where the points are, and learns only how common each class is."
    main_settings = ("prior_counts",)
    has_prior = True
    rule = (count_labels, expected_shares)

    prior_counts: Positives = setting(
        (),
        "Prior counts",
        "The count that each class has before any point is seen. The default, 1 each, is a flat prior.",
        kind="per-class",
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        context, count = data.context, data.class_count
        if not count:
            count = len(self.prior_counts) or 2
            context = replace(context, classes=np.arange(count), costs=self.class_costs(count))
        prior = per_class(self.prior_counts, count, "prior_counts") if self.prior_counts else np.ones(count)

        def step(counts: Array, seen: int, skipped: int = 0) -> Step:
            model = SharePosterior(context, prior, counts)
            return Step(model, explain=partial(_explanation, model, data, seen), skipped=skipped)

        updates = count_labels(data.y, count)
        yield step(next(updates), 0)
        if is_watched():
            yield from (step(counts, seen) for seen, counts in enumerate(updates, 1))
        elif data.n:
            yield step(np.bincount(data.y, minlength=count).astype(float), data.n, data.n - 1)
        return Outcome(
            "converged", "Every label is counted." if data.n else "This is the prior. Add a point."
        )

    def equations(self) -> dict[str, str]:
        return {
            "Posterior": r"\pi \sim \mathrm{Dirichlet}(a_1 + n_1, \ldots, a_K + n_K)",
            "Next label": r"p(k) = \frac{a_k + n_k}{\sum_j (a_j + n_j)}",
        }


def _explanation(model: SharePosterior, data: Data, seen: int) -> Explanation:
    facts = {"a": model.prior, "n": model.counts, "p(k)": model.shares}
    return Explanation(facts, data.places([seen - 1]) if seen else None)
