"""What the generative classifiers share: priors, and Bayes' rule."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.core.arrays import Array, centre
from algorithms.core.capabilities import Profile
from algorithms.core.data import Data, largest_size, per_class, spread
from algorithms.core.settings import Positives, setting
from algorithms.core.step import ClassText, Explanation, Step
from algorithms.core.tabular import OneShot, WithCosts
from algorithms.generative.gaussians import Gaussians, all_variances_exceed, widened

BAYES_RULE = r"p(k \mid x) = \frac{\pi_k\, p(x \mid k)}{\sum_j \pi_j\, p(x \mid j)}"


@dataclass(frozen=True, eq=False)
class ClassGaussians(Gaussians):
    def profiles(self) -> list[Profile]:
        axes = np.eye(self.means.shape[1])
        return [self.profile_along(direction, f"{{{axis}}}") for axis, direction in enumerate(axes)]


class Generative(OneShot, WithCosts):
    family = "Generative"

    priors: Positives = setting(
        (),
        "Priors",
        "How common each class is believed to be. Only the ratios matter. The default is its share of the "
        "points.",
        kind="per-class",
    )

    def class_priors(self, data: Data) -> Array:
        weights = per_class(self.priors, data.class_count, "priors") if self.priors else np.bincount(data.y)
        return np.asarray(weights / weights.sum())

    def gaussian_step(self, data: Data, means: Array, covariances: Array, kind: type[ClassGaussians]) -> Step:
        # A single point, or points on a line, have zero variance in some direction, and so no density.
        wider, note = covariances, ""
        if not all_variances_exceed(covariances, 1e-10 * max(largest_size(data.X), 1) ** 2):
            wider, flat = widened(covariances, spread(data.X), below=1e-12, to=0.01)
            note = _note_on_widening(data, wider - covariances) if flat.any() else ""
        model = kind(data.context, self.class_priors(data), means, wider)
        return Step(model, explain=partial(_explanation, model), note=note)


def _note_on_widening(data: Data, added: Array) -> str:
    """Say why variance was added to the covariances, if that affects the result. added: (classes, d, d)."""
    unit = spread(data.X)
    Z = (data.X - centre(data.X)) / unit
    overall = Z.T @ Z / data.n
    # The one-hot inputs of a column sum to 1, so no point at all varies in that direction. Variance that is
    # added there is the same for every class, and cancels in Bayes' rule.
    matters = (added / np.outer(unit, unit) * overall).sum(axis=(1, 2)) > 1e-10
    if not matters.any():
        return ""
    note = "A class has no spread in some direction, so it was given a little."
    directions = (np.linalg.eigvalsh(overall) > 1e-10).sum()
    if np.bincount(data.y)[matters].min() <= directions:
        return f"{note} Add points to it."
    return f"{note} Within that class, an input is constant or follows from the other inputs."


def _explanation(model: Gaussians) -> Explanation:
    means, covariances = model.gaussians()
    return Explanation(
        {
            "π": model.priors,
            "μ": means,
            **{ClassText.of("Σ of class", k): c for k, c in enumerate(covariances)},
        }
    )
