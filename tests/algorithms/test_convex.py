"""With their defaults, the convex classifiers end at their minimum and stop there."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import algorithms
from algorithms.linear import newton_system
from algorithms.linear.damped_newton import log_loss_fit
from tests.algorithms.examples import blobs, final

both = pytest.mark.parametrize("key", ["logistic", "svm-gd"])


def census(n=600, classes=2):
    """One-hot columns with rare values, numbers in very different units, a constant, and rare classes."""
    rng = np.random.default_rng(0)
    categories = [np.eye(count)[np.minimum(rng.geometric(4 / count, n), count) - 1] for count in (15, 8)]
    X = np.hstack([*categories, np.ones((n, 1)), rng.normal(size=(n, 3))])
    scores = X @ rng.normal(0, 0.5, (X.shape[1], classes)) - 0.8 * np.arange(classes)
    X[:, -3:] = X[:, -3:] * [1e5, 1e-4, 10] + [2e5, 0, 2000]
    return X, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


TABLES = {
    "blobs": blobs(),
    "census": census(),
    "rare classes": census(classes=4),
    "iris": load_iris(return_X_y=True),
}
every_table = pytest.mark.parametrize(("X", "y"), TABLES.values(), ids=TABLES)


@every_table
@pytest.mark.parametrize("max_dense", [1001, 0], ids=["dense", "conjugate gradient"])
def test_logistic_regression_ends_as_low_as_scikit_learn(X, y, max_dense, monkeypatch):
    monkeypatch.setattr(newton_system, "MAX_DENSE", max_dense)
    theirs = LogisticRegression(C=1e12, tol=1e-10, max_iter=5000).fit(scale(X), y)
    step = final("logistic", X, y)
    assert step.outcome.status == "converged"
    assert step.loss == pytest.approx(log_loss(y, theirs.predict_proba(scale(X))), rel=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("size", [0, 1, 30, 1e4])
def test_the_solvers_log_loss_is_the_objective_also_where_it_is_tiny_or_huge(classes, size):
    learner, (X, y) = algorithms.create("logistic"), blobs(2_100, classes, noise=0.3)
    objective = learner.objective(learner.prepare(X, y))
    best = learner.fit(X, y).vector
    for theta in (size * best / np.abs(best).max(), -size * best):
        fit = log_loss_fit(objective, theta)
        loss, slopes = objective.loss(fit.scores, objective.targets)
        assert fit.value == pytest.approx(loss / len(X), rel=1e-12, abs=1e-15 if classes > 2 else 0)
        assert_allclose(fit.slopes, slopes, atol=1e-15)


@pytest.mark.parametrize("d", [2, 6])
def test_logistic_regression_on_many_points_takes_few_steps_to_scikit_learns_weights(d):
    X, y = blobs(2_500, classes=3, d=d)
    steps = list(algorithms.create("logistic").train(X, y))
    theirs = LogisticRegression(C=1e12, tol=1e-10).fit(X, y)
    assert len(steps) < 14
    assert_allclose(steps[-1].model.matrix[:-1].T, theirs.coef_, atol=1e-4)


def least_hinge_loss(X, signs, l1):
    """As a linear program in θ⁺, θ⁻, θ₀ and each point's loss."""
    (n, d), margins = X.shape, signs[:, None] * X
    costs = np.r_[np.full(2 * d, l1), 0, np.full(n, 1 / n)]
    bounds = [(0, None)] * (2 * d) + [(None, None)] + [(0, None)] * n
    return linprog(costs, -np.c_[margins, -margins, signs, np.eye(n)], -np.ones(n), bounds=bounds).fun


@every_table
@pytest.mark.parametrize("l1", [0, 0.01])
def test_the_hinge_loss_ends_as_low_as_a_linear_program(X, y, l1):
    labels = [1] if y.max() == 1 else np.unique(y)
    least = sum(least_hinge_loss(scale(X), np.where(y == label, 1.0, -1.0), l1) for label in labels)
    step = final("svm-gd", X, y, l2=0, l1=l1, standardize=bool(l1))
    assert step.outcome.status == "converged" and step.loss == pytest.approx(least, rel=1e-5)


@pytest.mark.parametrize(("n", "noise"), [(60, 0.3), (60, 1.5), (400, 0.3), (400, 1.5)])
def test_the_default_svm_is_libsvms(n, noise):
    X, y = blobs(n, noise=noise)
    theirs = SVC(kernel="linear", C=1 / (0.001 * len(X)), tol=1e-9).fit(X, y)
    assert_allclose(final("svm-gd", X, y).model.vector, [*theirs.coef_[0], *theirs.intercept_], atol=1e-4)


@pytest.mark.parametrize("max_exact", [150, 0], ids=["active set", "FISTA"])
def test_penalties_give_the_weights_that_plain_newton_gives(max_exact, monkeypatch):
    monkeypatch.setattr(newton_system, "MAX_EXACT_LASSO", max_exact)
    table, settings = load_breast_cancer(return_X_y=True), {"l1": 0.01, "l2": 0.01, "standardize": True}
    ours, plain = (
        final("logistic", *table, **settings, **own).model.vector for own in ({}, {"optimizer": "newton"})
    )
    assert_allclose(ours, plain, atol=1e-4)
    assert_array_equal(ours == 0, plain == 0)


@both
@pytest.mark.parametrize("noise", [0.3, 1.5])
def test_the_loss_falls_over_enough_steps_to_watch(key, noise):
    steps = list(algorithms.create(key).train(*blobs(noise=noise)))
    assert 8 <= len(steps) <= 30
    assert all(after.loss <= before.loss for before, after in pairwise(steps))
    assert steps[2].loss > 1.1 * steps[-1].loss


def test_separable_classes_end_the_run_with_a_reason():
    X, y = load_breast_cancer(return_X_y=True)
    step = final("logistic", X, y)
    assert "separable" in step.outcome.reason
    assert_array_equal(step.model.predict(X), y)
    assert "separable" not in final("logistic", *blobs(noise=0.3), l2=1e-12).outcome.reason
    unpenalised = final("svm-gd", X, y, l2=0)
    assert unpenalised.loss == 0 and ((2 * y - 1) * unpenalised.model.margins(X)).min() == pytest.approx(1)


@both
def test_it_recovers_when_an_edit_makes_large_weights_wrong(key):
    learner, (X, y) = algorithms.create(key), blobs(noise=0.3)
    *_, separated = learner.train(X, y)
    y[:5] = 1 - y[:5]
    first, *_, end = learner.train(X, y, start=separated)
    assert_array_equal(first.model.vector, separated.model.vector)
    assert end.loss == pytest.approx(final(key, X, y).loss, rel=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_numbers_shown_for_a_damped_step_give_that_step(classes):
    X, y = blobs(classes=classes)
    _, _, step, *_ = algorithms.create("logistic", l2=0.1).train(X * [3, 0.5] + 4, y)
    facts = step.explain().facts
    jump = -np.linalg.solve(facts["H"] + facts["damping μ"] * facts["D"], facts["g"])
    assert_allclose(facts["θ after"] - facts["θ before"], facts["η"] * jump, atol=1e-9)


@both
def test_a_setting_of_the_descents_chooses_adam(key):
    learner = algorithms.create(key)
    assert (
        algorithms.create(key, epochs=20)
        == learner.changed(epochs=20)
        == learner.changed(optimizer="adam", epochs=20)
    )
    assert learner.changed(l2=0.1).optimizer == learner.optimizer != "adam"
    assert learner.changed(optimizer="gd").changed(batch_size=1).optimizer == "gd"
    assert learner.changed(epochs=20).changed(epochs=200).optimizer == "adam"
    by_estimator = algorithms.estimator(key).set_params(batch_size=32).fit(*blobs())
    assert by_estimator.loss_ == final(key, *blobs(), optimizer="adam").loss
    assert algorithms.estimator(key).fit(*blobs()).loss_ == final(key, *blobs()).loss


@both
def test_very_unequal_units_get_a_note(key):
    X, y = blobs()
    assert "Standardise" in final(key, X * [1e4, 1], y).note
    assert not final(key, X * [1e4, 1], y, standardize=True).note and not final(key, X * 100, y).note


@both
def test_high_powers_of_inputs_far_from_zero_get_a_note(key):
    X, y = blobs()
    assert "Rounding" in final(key, X + 50, y, features="poly", degree=9).note
    assert not final(key, X, y, features="poly", degree=9).note
