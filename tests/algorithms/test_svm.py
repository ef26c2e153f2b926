"""The support vector machine's shortcuts: starting from the last solution, and skipping to the result."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from algorithms import create
from algorithms.core.skipping import result_of
from algorithms.kernel.kernels import Kernel
from tests.algorithms.test_skipping import assert_same_ending


def overlapping(n=120, classes=2, d=2, seed=0):
    y = np.arange(n) % classes
    return np.random.default_rng(seed).normal(size=(n, d)) + y[:, None], y


def solved(learner, X, y, start=None):
    return result_of(learner.train(X, y, start=start))


def assert_is_the_optimum(step, learner, X, y):
    cold = solved(learner, X, y).step
    assert step.outcome.status == "converged"
    assert step.loss == pytest.approx(cold.loss, rel=1e-7)
    assert_allclose(step.model.scores(X), cold.model.scores(X), atol=1e-3)
    for machine in step.model.machines:
        alpha = machine.beta * machine.signs
        assert 0 <= alpha.min() <= alpha.max() <= learner.C
        assert abs(machine.beta.sum()) < 1e-10 * alpha.max()


@pytest.mark.parametrize(
    ("classes", "settings"),
    [(2, {}), (3, {"standardize": True}), (2, {"kernel": "linear"}), (2, {"C": 20}), (2, {"C": 0.01})],
)
def test_after_a_small_edit_it_reaches_the_optimum_in_few_updates(classes, settings):
    learner, (X, y) = create("svm", tolerance=1e-6, **settings), overlapping(classes=classes)
    updates, start = solved(learner, X, y)
    row = int(np.abs(start.model.machines[0].beta).argmax())
    is_edited = np.arange(len(y)) == row
    for edited in (
        (learner, X + 0.3 * is_edited[:, None], y),
        (learner, np.vstack([X[row], X]), np.append(y[row], y)),
        (learner, X[~is_edited], y[~is_edited]),
        (learner, X, (y + is_edited) % classes),
        (learner.changed(C=0.9 * learner.C), X, y),
        (learner.changed(C=1.1 * learner.C), X, y),
    ):
        number, step = solved(*edited, start)
        assert number < updates / 10
        assert_is_the_optimum(step, *edited)


def test_it_reaches_the_optimum_from_any_start():
    learner, (X, y) = create("svm", tolerance=1e-6), overlapping(40)
    starts = [
        next(learner.train(X, y)),
        solved(learner, X, 1 - y).step,
        solved(learner, X[:1], y[:1]).step,
        solved(learner, 0 * X, y).step,
        solved(learner, X + 1e9, y).step,
        solved(learner, *overlapping(7, seed=1)).step,
        solved(learner, *overlapping(classes=3)).step,
        solved(learner, *overlapping(d=3)).step,
        solved(learner.changed(kernel="poly", C=1e12, max_steps=50), X, y).step,
        solved(create("logistic"), X, y).step,
    ]
    for start in starts:
        assert_is_the_optimum(solved(learner, X, y, start).step, learner, X, y)


def test_an_invalid_kernel_starts_from_zero_because_it_has_many_local_minima():
    learner, (X, y) = create("svm", kernel="typed", kernel_formula="tanh(dot - 1)"), overlapping(40)
    first = next(learner.train(X, y, start=solved(learner, X, y).step))
    assert first.restarted and first.loss == 0


@pytest.mark.parametrize("max_steps", [1, 2, 50, 200, 330, 10**6])
@pytest.mark.parametrize("fewest_to_shrink", [0, 1000])
def test_unwatched_machines_share_the_step_limit_as_watched_ones_do(max_steps, fewest_to_shrink, monkeypatch):
    monkeypatch.setattr("algorithms.kernel.smo.FEWEST_TO_SHRINK", fewest_to_shrink)
    monkeypatch.setattr("algorithms.kernel.smo.ROUNDS", (40,))
    learner, (X, y) = create("svm", max_steps=max_steps), overlapping(60, classes=3)
    watched, skipped = assert_same_ending(lambda: learner.train(X, y))
    assert watched.parameters() == skipped.parameters()


@pytest.mark.parametrize(("spread", "shift"), [(1, 0), (1, 1e8), (1e4, 0)])
@pytest.mark.parametrize("d", [2, 9])
def test_the_quick_rbf_kernel_is_accurate_far_from_the_origin_and_on_wide_data(spread, shift, d):
    X = spread * overlapping(30, d=d)[0] + shift
    kernel, places = Kernel("rbf", 0.3), X + 0.25
    assert_allclose(kernel.to(X)(places), kernel(places, X), rtol=1e-11)
    assert_allclose(kernel.columns(X)(places[3]), kernel(places, X)[3], rtol=1e-11)
