"""DBSCAN: clusters are the regions where points lie close together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, copy_numbers, in_chunks, rows_for
from algorithms.core.caching import cached_property
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.data import Data
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import MAX_NUMBER, setting
from algorithms.core.skipping import is_watched
from algorithms.core.step import Explanation, Outcome, Step, Steps, known_loss
from algorithms.core.tabular import TabularLearner
from algorithms.neighbours.distances import squared_lengths
from algorithms.neighbours.search import NeighbourSearch, quick_tree
from algorithms.unsupervised.close_pairs import neighbourhoods
from algorithms.unsupervised.labelling import NOISE, Labelling, NearestPoint


def dbscan(core: Array, within_eps: Callable[[Array, Array], Array]) -> Iterator[tuple[int, Array]]:
    """Grow each cluster outwards from a core point, in waves. Yields its number and each wave's points.

    core: (n,), true for a point with at least min_points within ε, counting itself. Only core points extend a
    cluster. The other points that it reaches are border points, and points in no cluster are noise.
    `within_eps(rows, free)` gives the unassigned points that are within ε of any of these rows.
    """
    free, cluster = np.ones(len(core), bool), 0
    for first in np.flatnonzero(core):
        if free[first]:
            wave = np.array([first])
            while len(wave):
                free[wave] = False
                yield cluster, wave
                wave = within_eps(wave[core[wave]], free)
            cluster += 1


FEW = 16  # up to this many points, listing all their neighbours is the quicker way
MOST_PLOTTED = 300


class Reach:
    """DBSCAN's neighbour searches. It lists all close pairs only if they are few, since there may be n²."""

    def __init__(self, X: Array, eps: float, min_points: int) -> None:
        self.X, self.eps, self.min_points = X, eps, min_points
        self.listed = neighbourhoods(X, eps)
        self.core = self.squares <= eps**2 if self.listed is None else self.listed.sizes + 1 >= min_points

    @cached_property
    def squares(self) -> Array:
        """The squared distance from each point to its min_points-th nearest."""
        if len(self.X) < self.min_points:
            return np.full(len(self.X), np.inf)
        search = NeighbourSearch(self.X, "euclidean", self.min_points)

        def squares(places: Array) -> Array:
            return squared_lengths((places - self.X[search.kth_nearest(places, self.min_points)]).T)

        return in_chunks(squares, self.X, rows_for(40 * self.min_points))

    @cached_property
    def is_first_copy(self) -> Array:
        return np.asarray(copy_numbers(self.X) == 0)  # a k-d tree is slow on many equal points

    @cached_property
    def _full_tree(self) -> Any:
        return quick_tree(self.X)

    def within_eps(self, rows: Array, free: Array) -> Array:
        checkpoint()
        if self.listed is not None:
            return _distinct_free(self.listed.of(rows), free)
        points = self.X[rows[self.is_first_copy[rows]]]
        if not len(points):
            return rows[:0]
        if len(points) <= FEW:
            return _distinct_free(np.concatenate(self._full_tree.query_ball_point(points, self.eps)), free)
        near, room = np.flatnonzero(free), 1.001 * self.eps
        for column, low, high in zip(self.X.T[:2], points.min(axis=0), points.max(axis=0), strict=False):
            near = near[(column[near] >= low - room) & (column[near] <= high + room)]
        return np.asarray(near[NearestPoint(points)(self.X[near], self.eps) >= 0])

    @cached_property
    def _cores(self) -> tuple[Array, NearestPoint]:
        rows = np.flatnonzero(self.core & self.is_first_copy)
        return rows, NearestPoint(self.X[rows])

    @cached_property
    def _others(self) -> tuple[Array, NearestPoint]:
        rows = np.flatnonzero(~self.core & self.is_first_copy)
        return rows, NearestPoint(self.X[rows])

    def deciding_points(self, places: Array) -> Array:
        """For each place, the row of the nearest core point within ε, or −1 if there is none.

        A training point that is not a core point gets its own row.
        """
        (cores, nearest_core), (others, nearest_other) = self._cores, self._others
        if not len(cores):
            return np.full(len(places), -1)
        found = nearest_core(places, self.eps)
        deciding = np.where(found >= 0, cores[found], -1)
        # A border point between two clusters belongs to the first that reached it, not to the nearer.
        same = nearest_other(places, 0.0)
        deciding[same >= 0] = others[same[same >= 0]]
        return deciding


def _distinct_free(rows: Array, free: Array) -> Array:
    """The free ones among these rows, in order and without repeats."""
    rows = rows[free[rows]]
    rows.sort()
    is_new = np.ones(len(rows), bool)
    is_new[1:] = rows[1:] != rows[:-1]
    return np.asarray(rows[is_new])


@dataclass(frozen=True, eq=False)
class GrowingClusters(Labelling):
    """All stages share the finished clustering. A point is in its cluster from wave `reached_at` on."""

    reach: Reach
    cluster: Array
    reached_at: Array
    stage: int
    is_finished: bool

    def cluster_labels(self) -> Array:
        return np.where(self.reached_at <= self.stage, self.cluster, NOISE)

    def outputs(self, Z: Array) -> Array:
        rows = self.reach.deciding_points(Z)
        return (
            np.where((rows >= 0) & (self.reached_at[rows] <= self.stage), self.cluster[rows], NOISE)[:, None]
            * 1.0
        )

    def roles(self) -> dict[str, Array]:
        reached, none = self.cluster_labels() != NOISE, np.zeros(self.data.n, bool)
        return {
            "core": reached & self.reach.core,
            "border": reached & ~self.reach.core,
            "noise": ~reached if self.is_finished else none,
            "spreading": none if self.is_finished else self.reach.core & (self.reached_at == self.stage),
        }

    def radius(self) -> Array:
        return np.asarray(self.reach.eps * self.context.inputs.scale)

    def profiles(self) -> list[Profile]:
        distances = np.sqrt(np.sort(self.reach.squares))
        if not np.isfinite(distances[0]):
            return []
        at = np.unique(np.linspace(0, self.data.n - 1, MOST_PLOTTED).astype(int))
        curve = Curve("", distances[at], 100 * (at + 1) / self.data.n)
        chosen = self.reach.eps if distances[0] <= self.reach.eps <= distances[-1] else None
        return [Profile("Points that are core, %", "radius ε", (curve,), chosen)]

    def parameters(self) -> dict[str, Any]:
        labels, roles = self.cluster_labels(), self.roles()
        counts = {f"{role}_points": int(roles[role].sum()) for role in ("core", "border", "noise")}
        return {"clusters": int(labels.max()) + 1, **counts, "labels": labels.tolist()}


class Dbscan(TabularLearner):
    """Nothing is minimised: two core points within ε of each other are in the same cluster.

    A new place belongs to the cluster of the nearest core point within ε, or else is noise, −1.
    """

    key = "dbscan"
    title = "DBSCAN"
    family = "Clustering"
    task = "unsupervised"
    summary = "Grows clusters of any shape through dense regions, and marks the other points as noise."
    main_settings = ("eps", "min_points")
    loss_name = "Points in no cluster"
    loss_caption = "Left"
    rule = (dbscan,)

    eps: float = setting(
        0.8,
        "Radius ε",
        "Points this close are neighbours.",
        ge=1e-100,
        le=MAX_NUMBER,
        slider=(0.05, 5),
        log=True,
    )
    min_points: int = setting(
        5,
        "Points for a core",
        "A core point has at least this many points within ε, counting itself.",
        ge=1,
        le=10_000,
        slider=(1, 30),
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        reach = Reach(data.X, self.eps, self.min_points)
        waves = list(dbscan(reach.core, reach.within_eps))
        reach.listed = None  # no step needs the pairs, which may be large
        cluster, reached_at = np.full(data.n, NOISE), np.full(data.n, len(waves) + 1)
        for stage, (number, wave) in enumerate(waves, 1):
            cluster[wave], reached_at[wave] = number, stage
        first, left = GrowingClusters(data.context, data, reach, cluster, reached_at, 0, False), data.n
        facts = {"ε": self.eps, "core points": int(reach.core.sum()), "of": data.n}
        yield Step(first, known_loss(left), partial(Explanation, facts))
        shown = waves if is_watched() else []
        for stage, (number, wave) in enumerate(shown, 1):
            model, left = replace(first, stage=stage), left - len(wave)
            yield Step(model, known_loss(left), partial(_explanation, model, number, wave))
        last, count = replace(first, stage=len(waves), is_finished=True), int(cluster.max()) + 1
        found = {name.replace("_", " "): n for name, n in last.parameters().items() if name != "labels"}
        left, explain = found["noise points"], partial(Explanation, found)
        yield Step(last, known_loss(left), explain, note=self._advice(last), skipped=len(waves) - len(shown))
        clusters = "is 1 cluster" if count == 1 else f"are {count:,} clusters"
        return Outcome("converged", f"There {clusters}, and {left:,} of the points are noise.")

    def _advice(self, model: GrowingClusters) -> str:
        if model.reach.core.any():
            return ""
        if model.data.n < self.min_points:
            return f"A core point needs {self.min_points:,} points around it, so all is noise. Add points."
        enough = np.sqrt(np.median(model.reach.squares))
        return f"No point has enough neighbours, so all is noise. Try a radius ε of about {enough:.2g}."

    def equations(self) -> dict[str, str]:
        return {
            "Neighbours": r"N(x) = \text{the points } x_j \text{ with } \|x - x_j\| \le \epsilon",
            "A core point": r"|N(x)| \ge \text{the points for a core}",
            "Update": r"N(x) \text{ joins the cluster of each core point } x",
        }


def _explanation(model: GrowingClusters, cluster: int, wave: Array) -> Explanation:
    cores, size = int(model.reach.core[wave].sum()), int((model.cluster_labels() == cluster).sum())
    facts = {
        "this step": "start at a core point" if size == len(wave) else "spread by ε",
        "cluster": cluster + 1,
        "new core points": cores,
        "new border points": len(wave) - cores,
        "its points so far": size,
    }
    return Explanation(facts, model.data.places(wave))
