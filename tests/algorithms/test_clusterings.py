"""DBSCAN and hierarchical clustering, against scikit-learn and their plain rules."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from algorithms import create
from algorithms.unsupervised.hierarchical import agglomerate
from playground.workbenches.points.workbench import WORKBENCH
from tests.algorithms.examples import blobs, final

LINKAGES = ["single", "complete", "average", "ward"]


@pytest.mark.parametrize(("eps", "min_points"), [(0.5, 5), (0.3, 1), (0.25, 3), (1.0, 60), (5.0, 4)])
@pytest.mark.parametrize("kind", ["plain", "lattice", "wide"])
def test_dbscan_agrees_with_scikit_learn_on_every_point(eps, min_points, kind):
    X = blobs(900, 3, 4 if kind == "wide" else 2, noise=1.0)[0]
    X = (X * 4).round() / 4 if kind == "lattice" else X  # duplicates, and distances of exactly ε
    ours = create("dbscan", eps=eps, min_points=min_points).fit(X)
    theirs = DBSCAN(eps=eps, min_samples=min_points).fit(X)
    assert_array_equal(ours.predict(X), theirs.labels_, strict=True)
    assert_array_equal(ours.parameters()["labels"], theirs.labels_)
    assert_array_equal(np.flatnonzero(ours.roles()["core"]), theirs.core_sample_indices_)


def test_dbscan_spreads_by_one_radius_a_step():
    X = np.array([0, 1, 2, 3, 4, 9.0])[:, None]
    steps = list(create("dbscan", eps=1, min_points=3).train(X))
    assert [step.loss for step in steps] == [6, 5, 3, 2, 1, 1]
    roles = steps[-1].model.roles()
    assert [np.flatnonzero(roles[role]).tolist() for role in ("core", "border", "noise")] == [
        [1, 2, 3],
        [0, 4],
        [5],
    ]
    assert steps[-1].model.predict([[3.9], [4.5], [-50]]).tolist() == [0, -1, -1]


def test_when_all_is_noise_dbscan_suggests_a_radius_that_works():
    X = blobs()[0] * 1000
    suggested = float(final("dbscan", X).note.split()[-1].rstrip("."))
    assert final("dbscan", X, eps=suggested).model.parameters()["clusters"] > 0
    assert "Add points" in final("dbscan", X[:2]).note


def test_dbscan_needs_no_list_of_all_close_pairs():
    X = np.vstack([blobs(30_000)[0], np.zeros((30_000, 2))])  # 1.8 billion of them
    assert create("dbscan", eps=50).fit(X).parameters()["core_points"] == 60_000


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize(("k", "d"), [(1, 2), (3, 2), (25, 4)])
def test_hierarchical_clustering_agrees_with_scikit_learn(linkage, k, d):
    X = blobs(150, 3, d)[0]
    ours = create("hierarchical", k=k, linkage=linkage).fit(X)
    theirs = AgglomerativeClustering(k, linkage=linkage, compute_distances=True).fit(X)
    assert adjusted_rand_score(ours.predict(X), theirs.labels_) == 1
    assert set(ours.predict(X)) == set(range(k))
    assert_allclose(ours.parameters()["heights"], theirs.distances_)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.fast_form("hierarchical")
def test_each_merge_is_that_of_the_plain_rule_and_renumbers_only_its_smaller_part(linkage):
    X = blobs(14)[0]
    steps = list(create("hierarchical", k=1, linkage=linkage).train(X))
    for before, step, (A, B, height) in zip(steps, steps[1:], agglomerate(X, 1, linkage), strict=False):
        labels = step.model.cluster_labels()
        assert step.loss == pytest.approx(height)
        assert np.flatnonzero(labels == labels[A[0]]).tolist() == sorted(A + B)
        assert (labels != before.model.cluster_labels()).sum() == min(len(A), len(B))
        assert len({*step.model.merge_links()[-1]} & {*A}) == 1


def test_the_limit_and_too_few_points():
    with pytest.raises(ValueError, match="at most 5,000 points"):
        create("hierarchical").train(blobs(5_001)[0])
    assert "only 1" in final("hierarchical", [[1, 2]] * 4).note


def test_on_its_first_sample_dbscan_shows_clusters_border_points_and_noise():
    scene = WORKBENCH.sample_scene(learner=create("dbscan"))
    model = final("dbscan", scene.points.xy).model
    assert (
        model.cluster_labels().max() == 1 and model.roles()["border"].any() and model.roles()["noise"].any()
    )
