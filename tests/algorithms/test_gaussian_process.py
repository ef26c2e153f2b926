"""The Gaussian process, against scikit-learn and its plain rule."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from algorithms import create
from algorithms.kernel.gaussian_process import gp_posterior, rbf
from tests.algorithms.examples import final, places, wave

SETTINGS = {"length_scale": 0.8, "signal": 1.5, "noise": 0.3}


@pytest.mark.parametrize(("n", "d"), [(1, 1), (300, 1), (40, 3)])
def test_it_agrees_with_scikit_learn(n, d):
    (X, y), P = wave(n, d), places(d)
    ours = create("gp-regression", **SETTINGS).fit(X, y)
    theirs = GaussianProcessRegressor(1.5**2 * RBF(0.8), alpha=0.3**2, optimizer=None).fit(X, y)
    mean, spread = theirs.predict(P, return_std=True)
    assert_allclose(ours.predict(P), mean, atol=1e-9)
    assert_allclose(ours.predictive_spread(P), np.hypot(spread, 0.3))
    assert ours.parameters()["log_evidence"] == pytest.approx(theirs.log_marginal_likelihood_value_)


@pytest.mark.fast_form("gp-regression")
def test_each_step_is_the_plain_posterior_of_the_points_so_far():
    (X, y), P = wave(8), places(1, 5)
    for seen, step in enumerate(create("gp-regression", **SETTINGS).train(X, y)):
        mean, covariance, evidence = gp_posterior(
            X[:seen], y[:seen], P, partial(rbf, length_scale=0.8, signal=1.5), 0.3
        )
        assert_allclose(step.model.predict(P), mean, atol=1e-12)
        assert_allclose(step.model.predictive_spread(P) ** 2, covariance.diagonal() + 0.09)
        assert step.loss == pytest.approx(-evidence)
    curves = step.model.sampled_curves(P, 4000)
    assert_allclose(curves.mean(axis=0), mean, atol=0.08)
    assert_allclose(np.cov(curves.T), covariance, atol=0.15)
    assert_allclose(np.cov(step.model.prior_curves(P, 4000).T), rbf(P, P, 0.8, 1.5), atol=0.2)


def test_without_noise_it_passes_through_the_points_and_averages_duplicates():
    model = create("gp-regression", noise=0).fit([[0], [1], [1], [3]], [1, 2, 4, -1])
    assert_allclose(model.predict([[0], [1], [3]]), [1, 3, -1], atol=1e-4)
    assert model.predictive_spread([[0]]) < 1e-3


def test_its_limit_and_targets_that_the_prior_cannot_reach():
    with pytest.raises(ValueError, match="at most 2,000 points"):
        create("gp-regression").train(*wave(2_001))
    X, y = wave()
    assert "Standardise" in final("gp-regression", X, y + 500).note
    assert not final("gp-regression", X, y + 500, standardize=True).note
