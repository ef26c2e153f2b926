"""The fast forms that rule out pairs by matrix products give exactly the answers of measuring every pair."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from algorithms import create
from algorithms.core.arrays import squared_distances
from algorithms.core.learner import last
from algorithms.core.skipping import result_of
from algorithms.neighbours.distances import DistanceBounds, squares_to
from algorithms.neighbours.search import MINKOWSKI_POWER, NeighbourSearch
from algorithms.unsupervised.dendrogram import all_merges, nearest_neighbour_chain
from algorithms.unsupervised.fast_kmeans import FastSteps
from algorithms.unsupervised.kmeans import assign, move
from algorithms.unsupervised.ward import merge_in_rounds

KINDS = {
    "plain": lambda X: X,
    "lattice": lambda X: X.round(),
    "copies": lambda X: X[np.arange(len(X)) % 70],
    "far from the origin": lambda X: (4 * X).round() + 1e12,
    "far apart": lambda X: X + 1e7 * (np.arange(len(X)) % 2)[:, None],
    "one outlier": lambda X: np.vstack([X[1:], X[:1] * 1e40]),
    "tiny": lambda X: X * 1e-80,
    "huge": lambda X: X * 1e80,
}
every_kind = pytest.mark.parametrize("kind", KINDS)


def points(kind, n=600, d=7):
    return KINDS[kind](np.random.default_rng(0).normal(size=(n, d)))


@every_kind
@pytest.mark.parametrize("d", [1, 7, 100])
def test_every_distance_lies_between_its_bounds(kind, d):
    X = points(kind, 100, d)
    bounds = DistanceBounds(X)
    (lower, norms), exact = bounds.lower(X), squared_distances(X, X) / bounds.unit**2
    assert (lower <= exact).all()
    assert (exact <= bounds.upper(lower, norms[:, None])).all()
    assert (exact <= bounds.upper(lower, bounds.norms)).all()
    assert_array_equal(squares_to(X[:3], X), squared_distances(X[:3], X))


@every_kind
@pytest.mark.parametrize("k", [1, 6, 200])
def test_the_nearest_points_of_many_inputs(kind, k):
    X = points(kind)
    places = np.vstack([X[:20], (X[:20] + X[20:40]) / 2, X[:1] + 1e95])
    search, exact = NeighbourSearch(X, "euclidean", k), np.sqrt(squared_distances(places, X))
    distances, found = search.nearest(places[:-1], k)
    assert search.bounds is not None
    assert_array_equal(found, exact[:-1].argsort(axis=1, kind="stable")[:, :k])
    assert_array_equal(distances, np.sort(exact[:-1])[:, :k])
    assert_allclose(search.nearest(places[-1:], k)[0], np.sort(exact[-1:])[:, :k])


@pytest.mark.parametrize("metric", MINKOWSKI_POWER)
def test_the_earlier_point_wins_among_hundreds_of_ties(metric):
    X = np.random.default_rng(0).integers(2, size=(900, 12)).astype(float)
    assert NeighbourSearch(X, metric, 3).nearest(np.full((1, 12), 0.5), 3)[1].tolist() == [[0, 1, 2]]


@every_kind
@pytest.mark.parametrize("d", [2, 7])
def test_the_steps_of_k_means_on_many_points(kind, d):
    X = points(kind, 1500, d)
    fast = FastSteps(X, move)
    for centres in (X[:5], X[5:10], X[[0, 1, 1]], np.vstack([X[:2], X[:1] + 1e95])):
        z = assign(X, centres)
        assert_array_equal(fast.assign(centres), z)
        assert_array_equal(fast.move(z, len(centres)), move(X, z, len(centres)))


@pytest.mark.parametrize("max_steps", [1, 2, 3, 1000])
def test_k_means_ends_alike_when_nobody_watches(max_steps):
    learner, X = create("kmeans", k=4, max_steps=max_steps, restarts=2), points("plain", 60, 2)
    watched, skipped = last(learner.train(X)), result_of(learner.train(X)).step
    assert (skipped.outcome, skipped.epoch) == (watched.outcome, watched.epoch)
    assert_array_equal(skipped.model.trail(), watched.model.trail())
    np.testing.assert_equal(skipped.explain().facts, watched.explain().facts)


@every_kind
@pytest.mark.parametrize("d", [2, 7])
def test_wards_merges_in_rounds_are_those_of_the_chain(kind, d):
    X = points(kind, 250, d)
    fast, chain = np.array(all_merges(X, "ward")), np.array(nearest_neighbour_chain(X, "ward"))
    assert_array_equal(fast[:, :2], chain[:, :2])
    assert_allclose(fast[:, 2], chain[:, 2], atol=1e-14 * np.ptp(X))
    assert kind not in ("plain", "tiny", "huge") or merge_in_rounds(X) is not None


@pytest.mark.parametrize("kind", ["plain", "lattice", "copies", "far from the origin", "far apart"])
@pytest.mark.parametrize("d", [2, 7])
def test_dbscan_makes_the_same_waves_with_and_without_a_list_of_pairs(kind, d, monkeypatch):
    X, eps = points(kind, 400, d), (4 if kind == "far from the origin" else 1) * (0.25 if d == 2 else 2)
    listed = create("dbscan", eps=eps).fit(X)
    monkeypatch.setattr("algorithms.unsupervised.close_pairs.MOST_POINTS", 0)
    searched = create("dbscan", eps=eps).fit(X)
    assert_array_equal(listed.roles()["core"], (squared_distances(X, X) <= eps**2).sum(axis=1) >= 5)
    assert_array_equal(listed.reached_at, searched.reached_at)
    assert_array_equal(listed.predict(X), searched.cluster_labels())
