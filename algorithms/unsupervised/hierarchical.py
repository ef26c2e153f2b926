"""Hierarchical clustering, from the bottom up."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, squared_distances
from algorithms.core.data import Data
from algorithms.core.learner import FastForm
from algorithms.core.settings import setting
from algorithms.core.skipping import numbers_to_show
from algorithms.core.step import Explanation, Outcome, Step, Steps, known_loss
from algorithms.core.tabular import TabularLearner
from algorithms.unsupervised.dendrogram import (
    Dendrogram,
    Linkage,
    all_merges,
    distances_from_union,
    nearest_neighbour_chain,
)
from algorithms.unsupervised.labelling import Labelling
from algorithms.unsupervised.ward import merge_in_rounds


def agglomerate(X: Array, k: int, linkage: Linkage) -> Iterator[tuple[list[int], list[int], float]]:
    """Start with each point as a cluster, and merge the closest two until k are left.

    X: (n, d). Yields the two clusters' rows and their distance. `dendrogram.py` has the fast form.
    """
    clusters = [[i] for i in range(len(X))]
    while len(clusters) > k:
        height, A, B = min((distance(X[A], X[B], linkage), A, B) for A, B in combinations(clusters, 2))
        clusters = [cluster for cluster in clusters if cluster not in (A, B)] + [A + B]
        yield A, B, height


def distance(A: Array, B: Array, linkage: Linkage) -> float:
    """The distance between two clusters, A: (a, d) and B: (b, d).

    Ward's distance is √(2 × the increase in the k-means sum of squares that the merge causes).
    """
    if linkage == "ward":
        apart = np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
        return float(np.sqrt(2 * len(A) * len(B) / (len(A) + len(B))) * apart)
    pairs = np.sqrt(squared_distances(A, B))
    return float({"single": pairs.min(), "complete": pairs.max(), "average": pairs.mean()}[linkage])


MAX_POINTS = 5_000


@dataclass(frozen=True, eq=False)
class Merged(Labelling):
    """The clusters after the first `merges_made` merges. A new point joins its nearest point's cluster."""

    dendrogram: Dendrogram
    merges_made: int

    def cluster_labels(self) -> Array:
        return self.dendrogram.labels(self.merges_made)

    def outputs(self, Z: Array) -> Array:
        return np.asarray(self.cluster_labels()[self.dendrogram.nearest_points(Z), None], float)

    def merge_links(self) -> Array:
        return self.dendrogram.links[: self.merges_made]

    def merge_brackets(self) -> tuple[Array, Array]:
        return self.dendrogram.brackets, self.dendrogram.order[self.dendrogram.spans[:, 0]]

    def parameters(self) -> dict[str, Any]:
        labels = self.cluster_labels()
        found = {"clusters": self.data.n - self.merges_made, "sizes": np.bincount(labels).tolist()}
        return found | {"labels": labels.tolist(), "heights": self.dendrogram.heights.tolist()}


class Hierarchical(TabularLearner):
    """Each step merges the two closest clusters. The loss is their distance, which never falls."""

    key = "hierarchical"
    title = "Hierarchical clustering"
    family = "Clustering"
    task = "unsupervised"
    summary = "Repeatedly merges the two closest clusters. This builds a tree that can be cut at any height."
    main_settings = ("k", "linkage")
    loss_name = "Distance of the latest merge"
    loss_caption = "Height"
    rule = (agglomerate, distance)
    fast_form = FastForm(
        runs=(nearest_neighbour_chain, distances_from_union),
        replaces=(agglomerate, distance),
        reason="It follows a chain of nearest neighbours, and updates a table of distances after each merge.",
    )

    k: int = setting(
        3, "Clusters k", "Stop when this many clusters are left.", ge=1, le=MAX_POINTS, slider=(1, 12)
    )
    linkage: Linkage = setting(
        "ward",
        "Linkage",
        "The distance between two clusters: that of their closest, farthest or average pair, or (Ward) "
        "the variance that merging adds.",
    )

    def fast_form_in_use(self) -> FastForm | None:
        if self.linkage != "ward":
            return self.fast_form
        reason = (
            "It merges many pairs at once. If distances are tied, it follows a chain of nearest neighbours."
        )
        return FastForm((all_merges, merge_in_rounds), (agglomerate, distance), reason)

    def steps(self, data: Data, start: Step | None) -> Steps:
        if data.n > MAX_POINTS:
            limit = f"Hierarchical clustering takes at most {MAX_POINTS:,} points"
            raise ValueError(f"{limit}, and there are {data.n:,}.")
        dendrogram = Dendrogram(data.X, all_merges(data.X, self.linkage))
        alone = partial(Explanation, {"clusters, of one point each": data.n})
        for skipped, made in numbers_to_show(max(data.n - self.k, 0)):
            model = Merged(data.context, data, dendrogram, made)
            if made:
                height = known_loss(dendrogram.heights[made - 1])
                yield Step(model, height, partial(_explanation, model), skipped=skipped)
            else:
                yield Step(model, known_loss(0.0), alone)
        left = min(self.k, data.n)
        return Outcome("converged", "One cluster is left." if left == 1 else f"{left:,} clusters are left.")

    def closing_note(self, data: Data, step: Step) -> str:
        assert isinstance(step.model, Merged)
        different = 1 + np.count_nonzero(step.model.dendrogram.heights)
        note = f"{self.k:,} clusters need {self.k:,} different points, and there are only {different:,}."
        return note if different < self.k else ""

    def equations(self) -> dict[str, str]:
        distances = {
            "single": r"\min_{a \in A,\, b \in B} \|a - b\|",
            "complete": r"\max_{a \in A,\, b \in B} \|a - b\|",
            "average": r"\frac{1}{n_A n_B}\sum_{a, b} \|a - b\|",
            "ward": r"\sqrt{\frac{2 n_A n_B}{n_A + n_B}}\, \|\mu_A - \mu_B\|",
        }
        return {
            "Linkage": f"d(A, B) = {distances[self.linkage]}",
            "Update": r"\text{merge the } A, B \text{ with the least } d(A, B)",
        }


def _explanation(model: Merged) -> Explanation:
    merge, data, heights = model.merges_made - 1, model.data, model.dendrogram.heights
    A, B = model.dendrogram.parts(merge)
    facts = {
        "points in A, B": np.array([len(A), len(B)]),
        "their means": np.array([data.places(part).mean(axis=0) for part in (A, B)]),
        "d(A, B)": heights[merge],
        **({"the next merge's d": heights[merge + 1]} if merge + 1 < len(heights) else {}),
        "clusters left": data.n - model.merges_made,
    }
    return Explanation(facts, data.places(B))
