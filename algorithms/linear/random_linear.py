"""The simplest learner of all: guess, and keep the best guess."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data, spread
from algorithms.core.settings import MAX_COUNT, setting
from algorithms.core.skipping import updates_to_show
from algorithms.core.step import Explanation, Outcome, Step, Steps, known_loss
from algorithms.descent import losses
from algorithms.features import FeatureSettings
from algorithms.linear.model import LinearObjective


def keep_the_best(X: Array, y: Array, draws: Iterable[Array]) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Try each drawn separator, and keep the one with the least training error so far.

    X: (n, d + 1), ending in 1s. y: (n, 1), ±1. Each θ: (d + 1, 1). With more than two classes, y and θ
    have a column for each, against the rest.
    """
    positive = y > 0
    best, least = np.zeros((X.shape[1], y.shape[1])), positive.mean(axis=0)
    for theta in draws:
        error = np.array([np.count_nonzero(row) for row in (theta.T @ X.T > 0) != positive.T]) / len(X)
        best, least = np.where(error < least, theta, best), np.minimum(error, least)
        yield theta, error, best, least
        if not least.any():
            return


def random_separators(X: Array, columns: int, tries: int, rng: np.random.Generator) -> Iterator[Array]:
    """A random direction, with an offset between two random points, so that the line meets the data."""
    features = X[:, :-1]
    sizes = spread(features[:: 1 + len(X) // 2000])[:, None]  # a sample is enough
    for _ in range(tries):
        theta = rng.normal(size=(len(sizes), columns)) / sizes
        theta /= np.sqrt((theta * theta).sum(axis=0))
        shares = rng.standard_exponential(2)  # once they sum to 1, each is uniform
        through = (shares * (1 / shares.sum())) @ features[[rng.integers(len(X)), rng.integers(len(X))]]
        yield np.concatenate([theta, [-through @ theta]])


class RandomLinear(FeatureSettings):
    """Draw random separators and keep the one with least training error.

    With more than two classes each keeps its own best against the rest, and the loss is their mean error.

    design: (n, p + 1), the features and a 1. signs: (n, m), ±1. best, drawn: (p + 1, m), θ₀ last.
    """

    key = "random-linear"
    title = "Random lines"
    family = "Linear"
    summary = "Draws lines at random and keeps the one that makes the fewest mistakes."
    main_settings = ("tries", "features", "formulas", "degree")
    loss_name = "Training error"
    rule = (keep_the_best, random_separators)

    tries: int = setting(
        200, "Tries", "How many separators to draw.", ge=1, le=MAX_COUNT, slider=(1, 10_000), log=True
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        objective = LinearObjective(data, self.feature_map(data.X), losses.mistakes, data.signs)
        X, y = objective.design, objective.targets
        yield Step(objective.model(objective.initial), known_loss((y > 0).mean(axis=0).mean()))

        draws = random_separators(X, y.shape[1], self.tries, self.rng())
        for skipped, (drawn, errors, best, least) in updates_to_show(keep_the_best(X, y, draws)):
            facts = {
                "drawn θ, θ₀": drawn.T.squeeze(),
                "its error": errors.squeeze(),
                "least": least.squeeze(),
            }
            explanation = partial(Explanation, facts, rival=objective.model(drawn.ravel()))
            yield Step(objective.model(best.ravel()), known_loss(least.mean()), explanation, skipped=skipped)
        if not least.any():
            return Outcome("converged", "This draw makes no mistakes.")
        return Outcome("stopped", f"It reached the limit of {self.tries:,} tries.")

    def equations(self) -> dict[str, str]:
        return {
            "Objective": r"E = \frac{1}{n}\sum_i [\,\mathrm{sign}(\theta \cdot x_i + \theta_0) \ne y_i\,]",
            "Update": r"\text{draw } \theta, \theta_0 \text{; keep them if } E \text{ falls}",
        }
