import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from algorithms.catalogue import create
from algorithms.unsupervised.pca import axes_of_covariance, principal_axes
from tests.algorithms.examples import blobs, final, learned

clicks = st.lists(st.tuples(st.integers(-5, 5), st.integers(-5, 5)), min_size=1, max_size=25)


@pytest.mark.parametrize(
    ("key", "settings"),
    [("kmeans", {}), *(("gmm", {"covariance": c}) for c in ("full", "diagonal", "spherical"))],
    ids=str,
)
@given(points=clicks, k=st.integers(1, 4), init=st.sampled_from(["plusplus", "random"]))
def test_the_objective_never_gets_worse(key, settings, points, k, init):
    assume(len(set(points)) >= k)
    losses = [step.loss for step in create(key, k=k, init=init, max_steps=40, **settings).train(points)]
    assert np.diff(losses).max() < 1e-8


@pytest.mark.parametrize("key", ["kmeans", "gmm"])
def test_more_clusters_than_different_points_is_explained(key):
    with pytest.raises(ValueError, match="3 clusters need 3 different points, but there are 2"):
        create(key).train([[0, 0], [1, 1], [0, 0], [1, 1]])


def test_kmeans_by_hand():
    steps = list(create("kmeans", k=2, init="placed", centres="0,2").train([[0], [2], [10]]))
    assert [step.explain().facts["this step"] for step in steps] == [
        "the start",
        *["assign", "move"] * 2,
        "assign",
    ]
    assert [step.loss for step in steps] == [64, 64, 32, 20, 2, 2]
    assert steps[0].model.memberships() is None
    assert_array_equal(steps[-1].model.trail()[..., 0], [[0, 2], [0, 6], [1, 10]])


def test_an_empty_cluster_jumps_to_the_worst_served_point():
    _, assigned, moved, *_ = create("kmeans", k=2, init="placed", centres="0,99").train([[0], [1], [8]])
    assert "no points" in assigned.note
    assert_array_equal(moved.model.centres, [[3], [8]])


@pytest.mark.parametrize("key", ["kmeans", "gmm"])
def test_centres_are_placed_and_reported_in_the_users_units(key):
    learner = create(key, init="placed", centres=(100, 90, 120, 110), standardize=True)
    X = blobs()[0] * 10 + 100
    *_, end = learner.train(X)
    assert_allclose(end.model.trail()[0, :2], [[100, 90], [120, 110]])
    assert_allclose(end.model.memberships().mean(axis=0) @ end.model.trail()[-1], X.mean(axis=0))


@pytest.mark.parametrize("key", ["kmeans", "gmm"])
def test_more_restarts_never_end_worse(key):
    losses = [final(key, blobs()[0], k=6, restarts=restarts, max_steps=30).loss for restarts in (1, 3, 8)]
    assert losses[0] >= losses[1] >= losses[2] < losses[0]


def test_a_collapsing_component_is_explained():
    step = final("gmm", [*blobs()[0], [40, 40]], k=2, init="placed", centres=(0, 0, 40, 40))
    assert "collapsed" in step.note and np.isfinite(step.loss)


@pytest.mark.parametrize("key", ["kde", "gaussian-mean"])
@pytest.mark.parametrize("standardize", [False, True])
def test_a_density_has_area_one_in_the_users_units(key, standardize):
    axis = np.arange(-20, 20, 0.25)
    assert create(key, standardize=standardize).fit(blobs()[0]).grid(axis, axis).sum() / 16 == pytest.approx(
        1
    )


def test_the_leave_one_out_density_equals_refitting():
    X = blobs(10)[0]
    curve = create("kde").fit(X).profiles()[0].curves[0]
    learner = create("kde", bandwidth=curve.xs[5])
    refitted = [learner.fit(np.delete(X, row, axis=0)).predict(X[row : row + 1]) for row in range(10)]
    assert curve.ys[5] == pytest.approx(np.log(refitted).mean())


@pytest.mark.parametrize("standardize", [False, True])
def test_the_first_component_of_a_line_is_the_line(standardize):
    found = learned("pca", np.outer(np.arange(5), [3, 4]) + 7, standardize=standardize)
    assert_allclose([found["components"][0], found["mean"]], [[0.6, 0.8], [13, 15]])
    assert_allclose(found["variance_explained"], 1)


@pytest.mark.fast_form("pca")
@pytest.mark.parametrize("scales", [(3, 1), (1e5, 1, 1e-5), (1, 0), tuple(range(1, 13))])
def test_the_axes_of_many_points_are_those_of_the_plain_rule(scales):
    X = np.random.default_rng(0).normal(size=(1500, len(scales))) * scales + 1e6
    (mean, axes, variances), fast = principal_axes(X), axes_of_covariance(X)
    assert_allclose(fast[0], mean, rtol=1e-14)
    assert_allclose(np.abs(fast[1] @ axes.T), np.eye(len(scales)), atol=1e-9)
    assert_allclose(fast[2], variances, rtol=1e-9)
