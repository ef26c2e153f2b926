import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal

from algorithms.catalogue import create
from tests.algorithms.examples import blobs, final, having, places, problem, quick


@pytest.mark.parametrize("key", ["naive-bayes", "lda", "qda"])
def test_bayes_rule_weights_every_class_by_its_prior(key):
    X, y = blobs(classes=3)
    model = create(key, priors=(1, 2, 5), standardize=True).fit(X, y)
    found = model.parameters()
    assert_allclose(found["means"], [X[y == k].mean(axis=0) for k in range(3)])
    densities = [
        multivariate_normal(*moments).pdf(places()) for moments in zip(*model.gaussians(), strict=True)
    ]
    joint = np.transpose(densities) * [1 / 8, 2 / 8, 5 / 8]
    assert_allclose(model.scores(places()), joint / joint.sum(axis=1, keepdims=True))


def test_covariances_are_maximum_likelihood_and_priors_the_shares():
    X, y = [[0], [2], [4], [7], [10]], [0, 0, 1, 1, 1]
    assert_allclose(create("qda").fit(X, y).covariances.ravel(), [2 / 2, 18 / 3])
    assert_allclose(create("lda", priors=(9, 1)).fit(X, y).covariances.ravel(), (2 + 18) / 5)
    assert_allclose(create("lda").fit(X, y).priors, [0.4, 0.6])


def test_a_flat_class_is_explained():
    assert "no spread" in final("qda", [[0, 0], [1, 1], [3, 0], [4, 2], [5, 0]], [0, 0, 1, 1, 1]).note
    assert not final("qda", *blobs()).note


@pytest.mark.parametrize("key", having("costs"))
def test_costs_give_the_class_of_least_expected_cost(key):
    X, y = problem(key, classes=3)
    costs, model = np.array([1, 7.3, 2.9]), quick(key, costs=(1, 7.3, 2.9)).fit(X, y)
    scores = model.scores(places())
    assert_array_equal(scores, quick(key).fit(X, y).scores(places()))
    assert_array_equal(model.predict(places()), (scores * costs @ (1 - np.eye(3))).argmin(axis=1))


def one_hot_problem():
    generator = np.random.default_rng(0)
    X = np.column_stack([np.eye(3)[generator.integers(3, size=90)], generator.normal(size=90)])
    return X, (X[:, 0] + X[:, 3] + generator.normal(size=90) > 0).astype(int)


@pytest.mark.parametrize("key", ["lda", "qda"])
def test_one_hot_inputs_need_no_note_because_the_added_spread_changes_nothing(key):
    X, y = one_hot_problem()
    assert not final(key, X, y).note
    assert_allclose(create(key).fit(X, y).scores(X), create(key).fit(X[:, 1:], y).scores(X[:, 1:]), atol=1e-9)


@pytest.mark.parametrize("key", ["naive-bayes", "qda"])
def test_more_points_are_advised_only_for_a_small_class(key):
    X, y = one_hot_problem()
    y[X[:, 0] == 1] = 1  # class 0 never has the first category
    assert final(key, X, y).note.endswith("an input is constant or follows from the other inputs.")
    assert final(key, X, np.arange(90) == 0).note.endswith("Add points to it.")
