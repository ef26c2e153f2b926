"""k nearest neighbours, as a classifier and as a regressor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array, in_chunks, mesh, parts_of, rows_for
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.data import Data
from algorithms.core.editable import call_each, editable, runs_user_code, trial_places
from algorithms.core.learner import FastForm, Learner
from algorithms.core.model import Model
from algorithms.core.settings import MAX_COUNT, setting
from algorithms.core.step import Explanation, Step
from algorithms.core.tabular import OneShot, WithCosts
from algorithms.neighbours.search import MINKOWSKI_POWER, Metric, NeighbourSearch, others_among
from algorithms.neighbours.tiles import MOST_CANDIDATES, votes_by_tile


@editable(lambda Y: Y[0])
def nearest_vote(X: Array, Y: Array, x: Array, k: int, p: float, by_distance: bool) -> Array:
    """The mean of Y over the k points nearest to x: the classes' shares of the vote, or a prediction.

    X: (n, d). Y: (n, classes) one-hot, or (n, 1) targets. x: (d,). Returns (classes,) or (1,).
    p is 2 for the Euclidean distance, 1 for Manhattan and ∞ for Chebyshev. Of two equally near points, the
    earlier one counts. With `by_distance`, the weights are 1 / distance, and points at x outweigh all others.
    """
    distances = np.linalg.norm(X - x, ord=p, axis=1)
    nearest = distances.argsort(kind="stable")[:k]
    weights = 1 / np.maximum(distances[nearest], 1e-100) if by_distance else np.ones(k)
    return np.asarray(weights @ Y[nearest] / weights.sum())


RULE_MESH = 80  # the most places along each side at which the user's code is called for a picture
PROFILE_K = 30
PROFILE_POINTS = 2_000


@dataclass(frozen=True, eq=False)
class Vote(Model):
    """The weighted mean of the k nearest points' `values`, (n, m): one-hot classes, or targets."""

    search: NeighbourSearch
    values: Array
    k: int
    by_distance: bool

    @property
    def rows_at_once(self) -> int:
        return rows_for(self.k * (40 + self.values.shape[1]))

    def weights(self, distances: Array) -> Array:
        """Each neighbour's weight: 1, or 1 / distance. With the latter, points at distance 0 get
        all weight.
        """
        if not self.by_distance:
            return np.ones_like(distances)
        touching = distances < 1e-300
        return np.where(touching[:, :1], touching, 1 / np.where(touching, 1, distances))

    def outputs(self, Z: Array) -> Array:
        return self.vote(*self.search.nearest(Z, self.k))

    def vote(self, distances: Array, found: Array) -> Array:
        weights, values = self.weights(distances), self.values.take(found, axis=0)
        return np.asarray((weights[:, None] @ values)[:, 0] / weights.sum(axis=1, keepdims=True))

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        if (search := self.search).most_copies > self.k:  # more than k copies of a point would only add ties
            fewer = NeighbourSearch(search.points, search.metric, self.k)
            return Vote(self.context, fewer, self.values[search.rows], self.k, self.by_distance).mesh_outputs(
                xs, ys
            )
        tiles_help = self.k < min(MOST_CANDIDATES // 2, len(self.search.rows))
        if self.by_distance or self.search.metric != "euclidean" or not tiles_help:
            return super().mesh_outputs(xs, ys)
        votes = votes_by_tile(self.search, self.values, self.k, xs, ys)
        rows, columns = np.nonzero(np.isnan(votes[..., 0]))
        votes[rows, columns] = self._outputs_in_chunks(np.column_stack([xs[columns], ys[rows]]))
        return votes


@dataclass(frozen=True, eq=False)
class Neighbours(Vote):
    data: Data

    def neighbours(self, place: Array) -> tuple[Array, Array, Array]:
        distances, found = self.search.nearest(self.standardised(place[None]), self.k)
        weights = self.weights(distances)[0]
        return self.context.inputs.undo(self.data.X[found[0]]), self.data.y[found[0]], weights / weights.sum()

    def predictions_by_size(self, X: Array, sizes: Sequence[int]) -> Array:
        """One search serves every k, because the k nearest are the first k of any longer list."""

        def predictions(Z: Array) -> Array:
            distances, found = self.search.nearest(Z, self.k)
            votes = np.stack([self.vote(distances[:, :k].copy(), found[:, :k]) for k in sizes], axis=1)
            return self.classes[self.merits(votes).argmax(axis=-1)] if len(self.classes) else votes[..., 0]

        with np.errstate(all="ignore"):
            return in_chunks(predictions, self.standardised(X), 4 * self.rows_at_once).T

    def leave_one_out(self, most: int, rows: Array) -> Array:
        """The error on `rows` for each k from 1 to `most`, when a point may not vote for itself."""

        def errors(rows: Array) -> Array:
            distances, found = self.search.nearest(self.data.X[rows], most + 1)
            others = others_among(found, rows)
            weights = self.weights(distances[others].reshape(-1, most))[..., None]
            votes = (weights * self.values[found[others].reshape(-1, most)]).cumsum(axis=1)
            if len(self.classes):
                missed = self.merits(votes).argmax(axis=-1) != self.data.y[rows, None]
            else:
                missed = ((votes / weights.cumsum(axis=1))[..., 0] - self.data.y[rows, None]) ** 2
            return np.asarray(missed.sum(axis=0))

        summed = np.zeros(most)
        for part in parts_of(len(rows), rows_for(40 * most)):
            summed += errors(rows[part])
        return summed / len(rows)

    def profiles(self) -> list[Profile]:
        n, most = self.data.n, min(max(PROFILE_K, self.k), self.data.n - 1)
        if most < 1:
            return []
        rows = (
            np.arange(n) if n <= PROFILE_POINTS else np.random.default_rng(0).choice(n, PROFILE_POINTS, False)
        )
        errors = self.leave_one_out(most, rows)
        title = "Leave-one-out error, %" if len(self.classes) else "Leave-one-out squared error"
        if len(rows) < n:
            title += f" ({PROFILE_POINTS:,} points)"
        curve = Curve("", np.arange(1, most + 1), 100 * errors if len(self.classes) else errors)
        return [Profile(title, "k", (curve,), chosen=min(self.k, most))]

    def parameters(self) -> dict[str, Any]:
        return {"k": self.k, "stored_points": self.data.n}


@dataclass(frozen=True, eq=False)
class VoteByRule(Neighbours):
    """It predicts with the user's `nearest_vote`."""

    learner: Learner

    def outputs(self, Z: Array) -> Array:
        power = MINKOWSKI_POWER[self.search.metric]
        with self.learner.running_user_code():
            votes = call_each(
                nearest_vote, self.data.X, self.values, Z, self.k, power, self.by_distance, over=2
            )
        return np.reshape(votes, (len(Z), self.values.shape[1]))

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        """Each place takes a call, so a fine mesh is computed at fewer places and filled in."""
        across, down = (-(-len(values) // RULE_MESH) for values in (xs, ys))
        columns = np.minimum(np.arange(0, len(xs), across) + across // 2, len(xs) - 1)
        rows = np.minimum(np.arange(0, len(ys), down) + down // 2, len(ys) - 1)
        coarse = self.outputs(mesh(xs[columns], ys[rows])).reshape(len(rows), len(columns), -1)
        return coarse.repeat(down, axis=0).repeat(across, axis=1)[: len(ys), : len(xs)]

    def profiles(self) -> list[Profile]:
        return []  # they would show the built-in rule's errors


class NearestNeighbours(OneShot):
    """Store the points, and answer with the mean over the k nearest. Nothing is minimised.

    Of equally distant points the earlier one is nearer, and a tied vote goes to the earlier class.

    X: (n, d). values: (n, classes) one-hot, or (n, 1) targets.
    """

    title = "k nearest neighbours"
    family = "Neighbours"
    main_settings = ("k", "weights", "metric")
    size_setting = "k"
    rule = (nearest_vote,)
    fast_form = FastForm(
        runs=(NeighbourSearch, Vote),
        replaces=(nearest_vote,),
        reason="A k-d tree, or for many inputs a matrix product, quickly rules out most of the points.",
    )

    k: int = setting(
        5,
        "Neighbours k",
        "How many points vote. Ties go to the earlier point, then to the earlier class.",
        ge=1,
        le=MAX_COUNT,
        slider=(1, 100),
        log=True,
    )
    weights: Literal["uniform", "distance"] = setting(
        "uniform", "Weights", "Every neighbour counts the same, or by 1 / its distance."
    )
    metric: Metric = setting(
        "euclidean",
        "Distance",
        "In a straight line, summed along the axes, or the largest difference along one axis.",
    )

    def solve(self, data: Data) -> Step:
        k = min(self.k, data.n)
        search = NeighbourSearch(data.X, self.metric, max(k, PROFILE_K) + 1)
        parts = data.context, search, data.targets, k, self.weights == "distance", data
        model = VoteByRule(*parts, self) if runs_user_code() else Neighbours(*parts)
        if runs_user_code():  # so that its errors and its output belong to this step
            model.outputs(trial_places(data.X))
        note = (
            f"k is {self.k}, but there are only {data.n} points, so all of them vote." if k < self.k else ""
        )
        return Step(model, explain=partial(Explanation, {"points stored": data.n, "k": k}), note=note)

    def equations(self) -> dict[str, str]:
        value = r"[\,y_i = c\,]" if self.task == "classification" else "y_i"
        answer = r"p(c \mid x)" if self.task == "classification" else "f(x)"
        weight = "w_i = 1" if self.weights == "uniform" else r"w_i = 1 / \mathrm{distance}(x, x_i)"
        return {
            "Over the k nearest": rf"{answer} = \frac{{\sum_i w_i\, {value}}}{{\sum_i w_i}}",
            "Weights": weight,
        }


class NeighboursClassifier(NearestNeighbours, WithCosts):
    """Scores are the classes' shares of the vote, (n, classes)."""

    key = "knn"
    summary = "Predicts the class by a vote among the k nearest points."


class NeighboursRegressor(NearestNeighbours):
    """The prediction is the neighbours' mean target, (n, 1)."""

    key = "knn-regression"
    task = "regression"
    summary = "Predicts the mean target of the k nearest points."
