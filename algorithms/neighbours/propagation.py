"""Label propagation: a few labels spread along the shape of the data."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks, rows_for, total
from algorithms.core.data import UNLABELLED, Data
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import MAX_COUNT, MAX_NUMBER, setting
from algorithms.core.skipping import updates_to_show
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.core.tabular import WithCosts
from algorithms.neighbours.knn import Vote
from algorithms.neighbours.search import NeighbourSearch, others_among


def propagate(edges: Any, F: Array, labelled: Array) -> Iterator[Array]:
    """In each sweep every unlabelled point takes the mean of its neighbours' labels.

    edges: sparse (n, n), 1 between neighbours. F: (n, classes), one-hot where labelled and 0 elsewhere.
    labelled: (n,), true or false.
    """
    free = np.flatnonzero(~labelled)
    free = free[
        np.diff(edges.indptr)[free].argsort(kind="stable")
    ]  # rows of equal length are quicker together
    own_edges = edges[free]
    degrees = own_edges.sum(axis=1)
    while True:
        F = F.copy(order="F")
        for column in F.T:
            column[free] = own_edges @ column / degrees
        yield F


@dataclass(frozen=True, eq=False)
class Propagated(Vote):
    """A new point gets the distance-weighted mean of the labels of its nearest training points."""

    reached: Array  # (n, classes), the label mass that has arrived at each point
    X: Array  # (n, d)
    edges: Any  # sparse (n, n)

    def edge_ends(self, most: int) -> tuple[Array, Array]:
        starts, ends = self.edges.nonzero() if self.edges.nnz <= 2 * most else np.zeros((2, 0), int)
        once, undo = starts < ends, self.context.inputs.undo
        return undo(self.X[starts[once]]), undo(self.X[ends[once]])

    def memberships(self) -> Array | None:
        return np.where(total(self.reached)[:, None] > 0, self.values, 0.0)

    def parameters(self) -> dict[str, Any]:
        return {"label_distributions": self.values.tolist()}


class LabelPropagation(WithCosts):
    """Minimise Σ over edges of ‖F_i − F_j‖², with F fixed to one-hot at the labelled points.

    Two points share an edge if either is among the other's k nearest. Each sweep sets every unlabelled
    row to the mean of its neighbours' rows.

    F: (n, classes). edges: sparse (n, n).
    """

    key = "label-propagation"
    title = "Label propagation"
    family = "Neighbours"
    summary = "Lets a few labels flow to the unlabelled points, from neighbour to neighbour."
    main_settings = ("k",)
    loss_name = "Disagreement along edges"
    uses_unlabelled = True
    rule = (propagate,)

    k: int = setting(
        7, "Neighbours k", "How many nearest points each point is joined to.", ge=1, le=100, slider=(1, 30)
    )
    max_steps: int = setting(
        5_000,
        "Most sweeps",
        "The maximum number of sweeps.",
        ge=1,
        le=MAX_COUNT,
        slider=(1, 10_000),
        log=True,
    )
    tolerance: float = setting(
        1e-5,
        "Tolerance",
        "Stop when no label changes by this much in a sweep.",
        ge=0,
        le=MAX_NUMBER,
        slider=(1e-8, 0.1),
        log=True,
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        k = min(self.k, data.n - 1)
        search = NeighbourSearch(data.X, "euclidean", k + 1)
        edges = _neighbour_graph(data.X, search, k)
        degrees = np.diff(edges.indptr)[:, None]
        labelled = data.y != UNLABELLED

        def step(F: Array, change: float, note: str = "", skipped: int = 0) -> Step:
            mass = total(F)[:, None]
            shares = np.where(mass > 0, F / mass, 1 / data.class_count)
            facts = {"points reached": int((mass > 0).sum()), "of": data.n, "largest change": change}
            return Step(
                Propagated(data.context, search, shares, k, True, F, data.X, edges),
                lambda: Loss(float(np.vdot(F, degrees * F - edges @ F))),
                partial(Explanation, facts),
                note=note,
                skipped=skipped,
            )

        F, change = data.targets * labelled[:, None], 0.0
        if labelled.all():
            yield step(F, change, "Every point has a label. Hide most of them to see labels spread.")
            return Outcome("converged")
        yield step(F, change)
        for skipped, (F, change) in updates_to_show(self._sweeps(edges, F, labelled)):  # noqa: B020
            yield step(F, change, skipped=skipped)
        if change >= self.tolerance:
            return Outcome("stopped", "It reached the sweep limit.")
        cut_off = int((total(F) == 0).sum())
        reason = f"{cut_off:,} points have no path to a label; raise k to reach them."
        return Outcome("converged", reason if cut_off else "The labels have settled.")

    def _sweeps(self, edges: Any, before: Array, labelled: Array) -> Iterator[tuple[Array, float]]:
        """The labels after each sweep, and their largest change. Labels only grow, since they start at 0."""
        for F in islice(propagate(edges, before, labelled), min(self.max_steps, sys.maxsize)):
            before, change = F, float((F - before).max())
            yield F, change
            if change < self.tolerance:
                return

    def equations(self) -> dict[str, str]:
        return {
            "Objective": r"\sum_{i \sim j} \|F_i - F_j\|^2",
            "Update, if unlabelled": r"F_i \leftarrow \text{mean of } F_j \text{ over } j \sim i",
        }


def _neighbour_graph(X: Array, search: NeighbourSearch, k: int) -> Any:
    """Sparse (n, n), with a 1 where either point is among the other's k nearest."""
    from scipy.sparse import csr_array

    def others(rows: Array) -> Array:
        found = search.nearest(X[rows], k + 1)[1]
        return np.sort(found[others_among(found, rows)].reshape(-1, k)).astype(np.int32).ravel()

    n = len(X)
    columns, starts = in_chunks(others, np.arange(n), rows_for(40 * k)), k * np.arange(n + 1, dtype=np.int32)
    edges = csr_array((np.ones(n * k, np.int8), columns, starts), shape=(n, n))
    backwards = edges.T.tocsr()
    checkpoint()
    edges = edges.maximum(backwards)
    checkpoint()
    return edges.astype(float)
