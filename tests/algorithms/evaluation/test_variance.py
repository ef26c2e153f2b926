import numpy as np
import pytest

from algorithms import create
from algorithms.evaluation.bias_variance import bias_variance
from algorithms.evaluation.bootstrap import bootstrap

X = np.linspace(-1, 1, 10)[:, None]
NOISE = 0.25


def decompositions(learner, count):
    def draw(rng):
        return X, X[:, 0] ** 2 + rng.normal(0, NOISE**0.5, len(X))

    return list(bias_variance(learner, draw, np.square, lambda x: np.full(len(x), NOISE), X, count))


def test_a_line_through_a_parabola_has_the_closed_form():
    """At fixed inputs, least squares with p weights has variance σ²p/n; by symmetry its mean is flat."""
    found = decompositions(create("linear-regression"), 600)[-1]
    assert found.variance == pytest.approx(NOISE * 2 / 10, rel=0.1)
    assert found.bias_squared == pytest.approx(np.var(X**2), rel=0.01)
    assert found.bias_squared + found.variance + found.noise == pytest.approx(found.expected_error)
    assert (found.noise, found.refits.predictions.shape) == (NOISE, (600, 10))


def test_fits_that_diverge_are_counted():
    learner = create("linear-regression", optimizer="gd", learning_rate=1e6)
    found = decompositions(learner, 3)[-1]
    assert (found.refits.failed, np.isnan(found.variance)) == (3, True)
    assert "diverged" in found.refits.reason
    assert np.isnan(next(bootstrap(learner, X, X[:, 0], X)).variance)


def test_the_bootstrap_variance_of_a_mean():
    y = np.random.default_rng(0).normal(size=10)
    *_, found = bootstrap(create("linear-regression", l2=1e9), X, y, X[:1], 500)
    assert found.variance == pytest.approx(y.var() / 10, rel=0.15)


def test_classifiers_disagree_between_the_classes_only():
    y = np.ma.array([0] * 5 + [2] * 5, mask=np.arange(10) == 0)
    *_, found = bootstrap(create("knn", k=1), X, y, np.array([[-3.0], [0.01], [3.0]]), 20)
    assert found.consensus[[0, 2]].tolist() == [0, 2]
    assert found.variances[1] > 0.1 >= found.variances[[0, 2]].max()


def test_a_few_scattered_fits_of_an_unbiased_model_do_not_pass_for_bias():
    learner = create("linear-regression", features="poly", degree=7)

    def draw(rng):
        return X, X[:, 0] ** 2 + rng.normal(0, NOISE**0.5, len(X))

    found = [
        list(bias_variance(learner, draw, np.square, lambda x: np.full(len(x), NOISE), X, 4, seed))[-1]
        for seed in range(60)
    ]
    variance = NOISE * 8 / 10
    assert np.mean([each.variance for each in found]) == pytest.approx(variance, rel=0.12)
    assert np.mean([each.bias_squared for each in found]) < variance / 12  # uncorrected, it is a quarter
