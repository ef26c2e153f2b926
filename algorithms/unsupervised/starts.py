"""Choosing the initial centres for clustering, and choosing the best of several restarts."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, copy_numbers
from algorithms.core.data import MAX_CLASSES, Data
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import MAX_COUNT, Numbers, setting
from algorithms.core.skipping import result_of
from algorithms.core.step import Steps
from algorithms.core.tabular import TabularLearner
from algorithms.neighbours.distances import squares_to


def plus_plus(X: Array, centres: Array, k: int, rng: np.random.Generator) -> Array:
    """k-means++: add centres until there are k. Each new centre is a random point, drawn with a probability
    proportional to its squared distance from the nearest centre so far.
    """
    nearest = squares_to(centres, X).min(axis=0)
    while len(centres) < k:
        checkpoint()
        chosen = X[rng.choice(len(X), 1, p=nearest / nearest.sum() if nearest.any() else None)]
        centres = np.vstack([centres, chosen])
        nearest = np.minimum(nearest, squares_to(chosen, X)[0])
    return centres


class Clustering(TabularLearner):
    family = "Clustering"
    task = "unsupervised"

    k: int = setting(3, "Clusters k", "How many clusters to look for.", ge=1, le=MAX_CLASSES, slider=(1, 12))
    init: Literal["plusplus", "random", "placed"] = setting(
        "plusplus",
        "Start",
        "The initial centres: random points that are far apart, any random points, or the positions that "
        "you choose.",
    )
    centres: Numbers = setting(
        (),
        "Placed centres",
        "The starting centres' coordinates, one centre after another; k-means++ adds any that are missing.",
        kind="numbers",
        when=lambda s: s.init == "placed",
    )
    restarts: int = setting(
        1,
        "Restarts",
        "Try this many starts, and show the run with the lowest loss.",
        ge=1,
        le=1000,
        slider=(1, 30),
    )
    max_steps: int = setting(
        1000,
        "Most steps",
        "The maximum number of steps. Each round has two.",
        ge=1,
        le=MAX_COUNT,
        slider=(2, 10_000),
        log=True,
    )

    def best_run(self, data: Data, run_from: Callable[[Array], Steps]) -> Steps:
        # Unless the centres are drawn from the distinct points, it is enough to find k of them.
        distinct = data.X[: self.k]
        if self.init == "random" or len(set(distinct[:, 0].tolist())) < self.k:
            distinct = data.X[copy_numbers(data.X) == 0]
        if len(distinct) < self.k:
            raise ValueError(
                f"{self.k} clusters need {self.k} different points, but there are {len(distinct)}."
            )
        starts = [self._centres(data, distinct, self.rng(attempt)) for attempt in range(self.restarts)]

        def final_loss(centres: Array) -> float:
            return result_of(run_from(centres)).step.loss or 0.0

        return run_from(starts[0] if len(starts) == 1 else min(starts, key=final_loss))

    def _centres(self, data: Data, distinct: Array, rng: np.random.Generator) -> Array:
        if self.init == "random":
            return rng.choice(distinct, self.k, replace=False)
        given = self.centres if self.init == "placed" else ()
        if len(given) % data.d:
            raise ValueError(
                f"centres needs {data.d} coordinates for each centre, but has {len(given)} numbers."
            )
        centres = data.context.inputs.apply(np.reshape(given, (-1, data.d))[: self.k])
        if not len(centres):
            centres = data.X[rng.integers(data.n, size=1)]
        return plus_plus(np.asfortranarray(data.X), centres, self.k, rng)
