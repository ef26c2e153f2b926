import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from algorithms.catalogue import create
from algorithms.core.arrays import copy_numbers, mesh
from tests.algorithms.examples import blobs, final


def lattice(n):
    """Points with many duplicates and equal distances."""
    rng = np.random.default_rng(0)
    return rng.integers(-3, 4, (n, 2)).astype(float), rng.integers(3, size=n)


def test_ties_go_to_the_earlier_point_and_then_to_the_earlier_class():
    assert create("knn", k=1).fit([[1], [-1]], ["b", "a"]).predict([[0]]) == ["b"]
    assert create("knn", k=2).fit([[1], [-2]], ["b", "a"]).predict([[0]]) == ["a"]


def test_a_k_above_n_uses_every_point_and_says_so():
    step = final("knn", [[0], [1], [2]], [0, 1, 1], k=10)
    assert_allclose(step.model.scores([[0]]), [[1 / 3, 2 / 3]])
    assert "only 3 points" in step.note


@pytest.mark.parametrize("k", [1, 5, 20, 50, 200])
@pytest.mark.parametrize(
    "points", [blobs(300, 3), lattice(300), blobs(7, 3)], ids=["blobs", "lattice", "few"]
)
def test_the_tree_and_the_tiles_equal_brute_force(points, k):
    (X, y), xs, ys = points, np.arange(-4, 4.1, 0.25), np.arange(-2, 2.5, 0.125)
    cells = mesh(xs, ys)
    nearest = ((cells[:, None] - X) ** 2).sum(axis=2).argsort(axis=1, kind="stable")[:, :k]
    expected, model = np.eye(3)[y[nearest]].mean(axis=1), create("knn", k=k).fit(X, y)
    assert_allclose(model.scores(cells), expected)
    assert_allclose(model.grid(xs, ys).reshape(-1, 3), expected)


def test_copies_are_numbered_in_order():
    X = np.vstack([lattice(80)[0], blobs(5)[0]])
    assert_array_equal(copy_numbers(X), [(X[:row] == X[row]).all(axis=1).sum() for row in range(len(X))])


def test_the_voters_are_given_in_the_users_units():
    model = create("knn", k=2, weights="distance", standardize=True).fit([[10], [50], [90]], [0, 1, 0])
    voters, classes, shares = model.neighbours(np.array([20]))
    assert_allclose([voters[:, 0], classes, shares], [[10, 50], [0, 1], [0.75, 0.25]])


def test_labels_spread_along_a_chain_and_not_across_a_gap():
    chain = np.arange(10.0)[:, None]
    step = final(
        "label-propagation", [*chain, *chain + 12, *chain + 99], ["a", *[None] * 9, "b", *[None] * 19], k=2
    )
    assert step.model.predict([[9], [21]]).tolist() == ["a", "b"]  # though 9 is nearer to b's label
    assert "10 points have no path" in step.outcome.reason
