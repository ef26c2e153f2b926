"""Updating point by point gives the closed forms for all the points at once."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import Ridge

from algorithms.catalogue import create
from algorithms.core.learner import last
from algorithms.core.skipping import result_of
from tests.algorithms.examples import blobs, final, learned, places, wave


def test_regression_after_every_point_equals_the_closed_form():
    X, y = wave(12)
    design, P = X ** [1, 2, 0], places(1)
    for n, step in enumerate(create("bayesian-regression", features="poly", alpha=2, beta=5).train(X, y)):
        seen, model = design[:n], step.model
        S = np.linalg.inv(2 * np.eye(3) + 5 * seen.T @ seen)
        assert_allclose(model.covariance, S, atol=1e-12)
        assert_allclose(model.mean, 5 * S @ seen.T @ y[:n], atol=1e-12)
        assert_allclose(
            model.predictive_spread(P) ** 2, 1 / 5 + np.diag(P ** [1, 2, 0] @ S @ (P ** [1, 2, 0]).T)
        )
        evidence = stats.multivariate_normal(cov=np.eye(n) / 5 + seen @ seen.T / 2).logpdf(y[:n]) if n else 0
        assert -step.loss == pytest.approx(evidence)
    assert n == 12


def test_the_posterior_mean_is_the_ridge_fit_whose_penalty_covers_the_offset():
    X, y = wave(d=2)
    found, with_ones = learned("bayesian-regression", X, y, alpha=30, beta=2), np.c_[X, np.ones(60)]
    mean = [*found["weights"], found["offset"]]
    assert_allclose(mean, Ridge(30 / 2, fit_intercept=False).fit(with_ones, y).coef_)
    assert_allclose(mean, learned("linear-regression", with_ones, y, l2=30 / 2 / 60, offset=False)["weights"])


def test_the_covariance_the_band_and_the_curves_agree_in_the_users_units():
    X, y = wave(8)
    model, P = create("bayesian-regression", standardize=True).fit(10 * X + 5, 100 * y), 10 * places(1, 5)
    design = P ** [1, 0]
    variances = np.diag(design @ model.parameters()["covariance"] @ design.T)
    assert_allclose(model.predictive_spread(P) ** 2, variances + np.var(100 * y) / 4)
    curves = model.sampled_curves(P, 20_000)
    assert_allclose(curves.var(axis=0), variances, rtol=0.05)
    assert_allclose(curves.mean(axis=0), model.predict(P), atol=2)


@pytest.mark.parametrize("key", ["bayesian-regression", "gaussian-mean", "class-shares", "point-rate"])
def test_the_order_of_the_points_does_not_matter(key):
    X, y = blobs(20)
    forwards, backwards = (create(key).fit(X[::way], y[::way]) for way in (1, -1))
    assert_allclose(forwards.scores(places()), backwards.scores(places()))


def test_precisions_add_for_a_gaussian_mean():
    X = blobs(9)[0]
    learner = create(
        "gaussian-mean", prior_mean=(1, -2), prior_spread=3, known_spread=(1, 2), known_correlation=0.5
    )
    noise = np.array([[1, 1], [1, 4]])
    mean, covariance = np.array([1.0, -2.0]), 9 * np.eye(2)
    for n, step in enumerate(learner.train(X)):
        if n:  # the last posterior is this point's prior
            gain = covariance @ np.linalg.inv(covariance + noise)
            mean, covariance = mean + gain @ (X[n - 1] - mean), covariance - gain @ covariance
        found = step.model.parameters()
        assert_allclose(found["mean"], mean)
        assert_allclose(np.linalg.inv(found["covariance"]), np.eye(2) / 9 + n * np.linalg.inv(noise))
    assert_allclose(step.model.predict(X), stats.multivariate_normal(mean, covariance + noise).pdf(X))


def test_class_shares_add_the_counts_to_the_prior():
    model = final("class-shares", np.zeros((6, 2)), list("abbbcc"), prior_counts=(2, 1, 3)).model
    assert_allclose(model.scores([[0, 0]]), [[3 / 12, 4 / 12, 5 / 12]])
    belief = next(profile for profile in model.beliefs() if profile.class_index == 1)
    by_role = {"prior": (1, 5), "likelihood": (4, 4), "posterior": (4, 8)}
    assert len(belief.curves) == 3
    for curve in belief.curves:
        assert_allclose(curve.ys, stats.beta(*by_role[curve.role]).pdf(curve.xs))


def test_each_cell_adds_its_count_to_the_shape_and_one_to_the_rate():
    learner = create("point-rate", cells=2, prior_shape=3, prior_rate=1)
    steps = list(learner.train([[1, -1], [5, -5], [-1, 1]]))
    assert [step.model.posterior() for step in steps] == [(3, 1), (3, 2), (5, 3), (6, 4), (6, 5)]
    by_role = {"prior": (3, 1), "likelihood": (4, 4), "posterior": (6, 5)}
    for curve in steps[-1].model.beliefs()[0].curves:
        shape, rate = by_role.pop(curve.role)
        assert_allclose(curve.ys, stats.gamma(shape, scale=1 / rate).pdf(curve.xs))
    assert not by_role


def test_points_beyond_the_first_view_are_all_counted():
    assert learned("point-rate", blobs()[0] * [100, 0] + [0, 1e30])["counts"].sum() == 60


@pytest.mark.parametrize("n", [1, 2, 9, 9000])
def test_fit_draws_the_same_curves_as_a_watched_run_and_explains_the_same_last_point(n):
    (X, y), learner = wave(n), create("bayesian-regression")
    watched, skipped = last(learner.train(X, y)), result_of(learner.train(X, y)).step
    assert_allclose(skipped.model.sampled_curves(X[:5], 3), watched.model.sampled_curves(X[:5], 3))
    for name, value in watched.explain().facts.items():
        assert_allclose(skipped.explain().facts[name], value, atol=1e-12)
