"""Kernel regression and kernel ridge regression."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from algorithms import create
from tests.algorithms.examples import final, places, wave


@pytest.mark.parametrize("d", [1, 3])
def test_degree_0_is_a_mean_with_gaussian_weights(d):
    X, y = wave(d=d)
    peer = KNeighborsRegressor(len(X), weights=lambda distance: np.exp(-(distance**2) / (2 * 0.7**2)))
    ours = create("kernel-regression", bandwidth=0.7).fit(X, y)
    assert_allclose(ours.predict(places(d)), peer.fit(X, y).predict(places(d)))


@pytest.mark.parametrize("d", [1, 3])
def test_degree_1_is_weighted_least_squares_at_each_place(d):
    X, y = wave(d=d)
    model = create("kernel-regression", bandwidth=1.0, degree=1).fit(X, y)
    for place in places(d, 8):
        peer = LinearRegression().fit(X, y, np.exp(-((X - place) ** 2).sum(axis=1) / 2))
        _, _, height, slope = model.local_fit(place)
        assert_allclose([height, *slope], [*peer.predict([place]), *peer.coef_], atol=1e-6)


@pytest.mark.parametrize("degree", [0, 1])
def test_far_from_the_points_the_nearest_one_decides(degree):
    model = create("kernel-regression", bandwidth=0.01, degree=degree).fit([[0], [1], [1]], [5, 1, 3])
    assert_allclose(model.predict([[-1e4], [0.4], [1e4]]), [5, 5, 2])


def test_a_local_line_survives_one_point_and_constant_or_collinear_inputs():
    learner, x = create("kernel-regression", degree=1), np.linspace(0, 2, 9)
    assert_allclose(learner.fit([[1, 2]], [3]).predict(places()), 3)
    for other in (np.full(9, 1e60 / 3), 2 * x + 1):
        X = np.column_stack([x, other])
        assert_allclose(learner.fit(X, 3 * x).predict(X), 3 * x, atol=1e-6)


def test_the_leave_one_out_error_equals_that_of_training_without_each_point():
    (X, y), learner = wave(12), create("kernel-regression", degree=1)
    each = [learner.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0] - y[i] for i in range(12)]
    assert_allclose(learner.fit(X, y).leave_one_out(np.arange(12)), np.mean(np.square(each)), rtol=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_kernel_ridge_matches_scikit_learn(kernel):
    X, y = wave(d=2)
    step = final("kernel-ridge", X, y, kernel=kernel, gamma=0.3, l2=0.02)
    peer = KernelRidge(0.02 * len(X), kernel=kernel, gamma=0.3).fit(X, y)
    assert_allclose(step.model.parameters()["alphas"], peer.dual_coef_, atol=1e-9)
    assert_allclose(step.model.predict(places()), peer.predict(places()), atol=1e-9)
    assert_allclose(step.loss, 0.02 * peer.dual_coef_ @ y)  # the objective's minimum


def test_a_typed_kernel_gives_the_built_in_one_s_curve():
    X, y = wave()
    typed = create("kernel-ridge", kernel="typed", kernel_formula="exp(-dist^2 / 2)").fit(X, y)
    assert_allclose(typed.predict(X), create("kernel-ridge").fit(X, y).predict(X))


def test_each_step_adds_one_bump_and_the_bumps_sum_to_the_curve():
    X, y = wave(10)
    *_, before, step, _, last = create("kernel-ridge").train(X, y)
    assert_allclose(step.model.bumps(X, 99)[1], step.model.predict(X) - before.model.predict(X), atol=1e-12)
    assert_allclose(last.model.bumps(X, 99)[0].sum(axis=0), last.model.predict(X))
    facts = step.explain().facts
    assert_allclose(facts["(y − f(x)) / nλ, which is α"], facts["its α"])


def test_without_a_penalty_duplicates_share_their_targets():
    model = create("kernel-ridge", l2=0).fit([[0], [0], [2]], [1, 3, -1])
    assert_allclose(model.predict([[0], [2]]), [2, -1])


@pytest.mark.parametrize(("key", "limit"), [("kernel-ridge", 2_000), ("kernel-regression", 20_000)])
def test_the_limit_is_named(key, limit):
    with pytest.raises(ValueError, match=f"at most {limit:,} points"):
        create(key).train(*wave(limit + 1))
