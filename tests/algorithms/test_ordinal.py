"""Ordinal regression."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from algorithms import create
from tests.algorithms.examples import blobs, final, learned, places


def graded(n=300):
    rng = np.random.default_rng(0)
    X = rng.normal(0, 1.5, (n, 2))
    return X, np.digitize(X @ [1.5, -1] + rng.logistic(size=n), [-2, 0, 3])


def test_the_loss_is_the_mean_negative_log_likelihood():
    X, y = graded()
    step = final("ordinal", X, y)
    found = step.model.parameters()
    at_most = expit(np.array(found["thresholds"]) - (X @ found["weights"])[:, None])
    assert_allclose(step.model.scores(X).cumsum(axis=1)[:, :-1], at_most, atol=1e-12)
    assert_allclose(step.loss, -np.log(step.model.scores(X)[np.arange(len(y)), y]).mean())


def test_the_derivatives_match_finite_differences():
    learner = create("ordinal", l2=0.1)
    objective, vector = learner.objective(learner.prepare(*graded(40))), np.array([0.3, -0.2, -1, 0.1, 0.7])

    def derivatives(at):
        return objective.derivatives(at, objective.ordered_fit(at)[1])

    gradient, hessian = derivatives(vector)
    assert_allclose(gradient, approx_fprime(vector, objective.value), atol=1e-5)
    assert_allclose(hessian, approx_fprime(vector, lambda v: derivatives(v)[0]), atol=1e-5)
    crossed = vector[[0, 1, 3, 4, 2]]
    gradient = objective.gradient(crossed, slice(None), None)[1]
    assert_allclose(gradient, approx_fprime(crossed, objective.value), atol=1e-5)


def test_with_two_classes_it_is_logistic_regression():
    X, y = blobs()
    peer = LogisticRegression(C=1 / (0.05 * len(X)), tol=1e-10).fit(X, y)
    assert_allclose(create("ordinal", l2=0.05).fit(X, y).scores(X), peer.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("standardize", [False, True])
def test_it_recovers_the_true_weights_in_any_units(standardize):
    X, y = graded(5000)
    found = learned("ordinal", X * [1000, 0.01] + [5000, 0], y, standardize=standardize)
    assert_allclose(found["weights"] * [1000, 0.01], [1.5, -1], atol=0.08)
    assert_allclose(found["thresholds"] - 5000 * found["weights"][0], [-2, 0, 3], atol=0.15)


def test_gradient_descent_comes_close_to_the_minimum():
    X, y = graded()
    assert 0 <= final("ordinal", X, y, epochs=30).loss - final("ordinal", X, y).loss < 0.01


def test_classes_sorted_into_a_wrong_order_get_a_note_and_ranks_correct_them():
    X, y = graded()
    names = np.array(["low", "medium", "high", "top"])[y]
    assert "Rank" in final("ordinal", X, names).note
    ranked = final("ordinal", X, names, ranks=(3, 1, 2, 4))
    assert not ranked.note
    assert_allclose(
        ranked.model.scores(places())[:, [1, 2, 0, 3]], create("ordinal").fit(X, y).scores(places())
    )


@pytest.mark.parametrize("constant", [0, 0.7])
def test_a_constant_input_gets_no_weight(constant):
    X, y = graded()
    alike = final("ordinal", np.tile([1.0, 2.0], (len(y), 1)), y).model
    assert alike.direction().tolist() == [0, 0]
    assert_allclose(alike.scores(X[:1])[0], np.bincount(y) / len(y), atol=1e-4)
    padded = final("ordinal", np.column_stack([X, np.full(len(y), constant)]), y).model
    assert_allclose(padded.direction(), [*final("ordinal", X, y).model.direction(), 0], atol=1e-9)
