"""Where a learner runs a fast form, it gives what the plain rule at the top of its file gives."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from algorithms import create
from algorithms.bayesian.regression import weight_posteriors
from algorithms.catalogue import catalogues
from algorithms.core.arrays import ALL, mesh, one_hot
from algorithms.features import with_ones
from algorithms.kernel.ridge import kernel_ridge
from algorithms.kernel.svm import smo
from algorithms.linear.least_squares import classify_by_regression
from algorithms.linear.perceptron import perceptron
from algorithms.linear.regression import ridge
from algorithms.neighbours.knn import nearest_vote
from algorithms.neighbours.search import MINKOWSKI_POWER
from algorithms.network.activations import ACTIVATIONS
from algorithms.network.layers import flattened
from algorithms.network.mlp import back_propagate
from algorithms.trees.forest import bagging
from algorithms.trees.tree import grow_tree
from algorithms.unsupervised.density import kernel_density
from tests.algorithms.examples import blobs, places, problem, wave

P = places()


@pytest.mark.parametrize("noise", [0.7, 2.0])
@pytest.mark.fast_form("perceptron")
def test_perceptron(noise):
    X, y = blobs(300, noise=noise)
    fast = [step.model.vector for step in create("perceptron", epochs=5).train(X, y)][1:]
    assert_array_equal(fast, [theta for _, theta in perceptron(with_ones(X), 2 * y - 1, np.zeros(3), 5)])


@pytest.mark.parametrize("d", [1, 2, 3, 6])
def test_the_perceptron_decides_ties_as_its_rule_does_in_every_stretch(d, monkeypatch):
    monkeypatch.setattr("algorithms.linear.perceptron.MOST_VISITS", 37)
    rng = np.random.default_rng(d)
    X, y = rng.integers(-3, 4, (90, d)) / 10, rng.integers(2, size=90)
    learner = create("perceptron", epochs=6)
    plain = [theta for _, theta in perceptron(with_ones(X), 2 * y - 1, np.zeros(d + 1), 6)]
    assert_array_equal([step.model.vector for step in learner.train(X, y)][1:], plain)
    assert_array_equal(learner.fit(X, y).vector, plain[-1])


def test_perceptrons_of_several_classes():
    X, y = blobs(classes=3)
    for k, column in enumerate(create("perceptron", epochs=5).fit(X, y).matrix.T):
        assert_array_equal(column, list(perceptron(with_ones(X), 2 * (y == k) - 1, np.zeros(3), 5))[-1][1])


@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.fast_form("linear-regression", "least-squares")
def test_least_squares(l2):
    X, y = wave(d=2)
    assert_allclose(create("linear-regression", l2=l2).fit(X, y).vector, ridge(with_ones(X), y, l2))
    X, y = blobs(classes=3)
    plain = classify_by_regression(with_ones(X), y, l2, with_ones(P))
    assert_array_equal(create("least-squares", l2=l2).fit(X, y).predict(P), plain)


@pytest.mark.parametrize("d", [2, 7])
@pytest.mark.parametrize("difference", [1, 0.1, 1e-7], ids=["independent", "correlated", "almost equal"])
def test_least_squares_on_many_points_keeps_its_digits(d, difference):
    X = np.random.default_rng(0).normal(size=(3_000, d))
    X[:, 1] = X[:, 0] + difference * X[:, 1]
    theta = np.arange(1.0, d + 2)
    found = create("linear-regression").fit(X, with_ones(X) @ theta).vector
    assert_allclose(found, theta, rtol=1e-12 / difference)


@pytest.mark.parametrize(("l2", "gamma", "size"), [(0.001, 0.05, 1), (0.001, 5, 1e-180), (10, 1, 0)])
@pytest.mark.fast_form("kernel-ridge")
def test_kernel_ridge(l2, gamma, size):
    X, y = wave(200, d=2)
    model = create("kernel-ridge", l2=l2, gamma=gamma).fit(X, size * y)
    assert_allclose(model.solution, kernel_ridge(model.kernel(X, X), size * y, l2), atol=1e-11 * size)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.fast_form("svm")
def test_smo(kernel):
    X, y = blobs(30)
    steps = list(create("svm", kernel=kernel, tolerance=1e-9).train(X, y))[1:]
    fast = [np.abs(step.model.machines[0].beta) for step in steps]
    plain = list(smo(steps[0].model.kernel(X, X), 2.0 * y - 1, 1.0, 1e-9))
    # A pair that was just optimised is tied, so rounding may soon choose another path to the same end.
    assert_allclose(fast[:2], plain[:2], atol=1e-12)
    assert_allclose(fast[-1], plain[-1], atol=1e-6)


@pytest.mark.parametrize("C", [0.05, 10])
def test_smo_with_points_left_out_of_its_rounds(C, monkeypatch):
    monkeypatch.setattr("algorithms.kernel.smo.FEWEST_TO_SHRINK", 0)
    monkeypatch.setattr("algorithms.kernel.smo.ROUNDS", (7,))
    X, y = blobs(90)
    steps = list(create("svm", C=C, tolerance=1e-9).train(X, y))
    K, signs, (machine,) = steps[0].model.kernel(X, X), 2.0 * y - 1, steps[-1].model.machines
    assert len(machine.rising) < len(X)
    assert_allclose(np.abs(machine.beta), list(smo(K, signs, C, 1e-9))[-1], atol=1e-5)
    for step in steps:
        (machine,) = step.model.machines
        assert step.loss == pytest.approx(machine.beta @ K @ machine.beta / 2 - machine.beta @ signs)
        assert_allclose(machine.residuals(), (signs - K @ machine.beta)[machine.rows], atol=1e-9)


@pytest.mark.parametrize("key", ["mlp", "mlp-regression"])
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.fast_form("mlp", "mlp-regression")
def test_back_propagation(key, activation):
    learner = create(key, hidden=(4, 3), activation=activation)
    data = learner.prepare(*problem(key, classes=3))
    objective = learner.objective(data)
    vector = np.random.default_rng(0).normal(size=len(objective.initial))
    layers = objective.architecture.layers(vector)
    loss, gradients, _ = back_propagate(layers, data.X, data.targets, ACTIVATIONS[activation], objective.loss)
    fast_loss, fast_gradient = objective.data_gradient(vector, ALL, learner.rng())
    assert fast_loss == pytest.approx(loss / data.n)
    assert_allclose(fast_gradient, flattened(gradients) / data.n, atol=1e-12)


def answer(tree, x):
    return answer(tree[2 + int(x[tree[0]] > tree[1])], x) if isinstance(tree, tuple) else tree


@pytest.mark.parametrize("key", ["forest", "forest-regression"])
@pytest.mark.fast_form("forest", "forest-regression")
def test_forests(key):
    X, y = problem(key, n=80)
    learner = create(key, trees=3, max_depth=2, min_leaf=5, max_features=None)
    Y = learner.prepare(X, y).targets
    bags = bagging(len(X), 3, lambda bag: grow_tree(X[bag], Y[bag], learner.impurity, 2, 5), learner.rng())
    plain = np.mean([[answer(tree, x) for x in P] for tree, _ in bags], axis=0)
    assert_allclose(learner.fit(X, y).scores(P), plain, atol=1e-6)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared"])
@pytest.mark.parametrize(("depth", "min_leaf"), [(2, 1), (4, 6)])
@pytest.mark.fast_form("tree", "tree-regression")
def test_trees(criterion, depth, min_leaf):
    if criterion == "squared":
        (X, y), learner = wave(80, d=2), create("tree-regression")
    else:
        (X, y), learner = blobs(80, 3), create("tree", criterion=criterion)
    plain = grow_tree(X, y[:, None] if criterion == "squared" else one_hot(y, 3), criterion, depth, min_leaf)
    fast = learner.changed(max_depth=depth, min_leaf=min_leaf).fit(X, y)
    assert_allclose(fast.scores(P), [answer(plain, x) for x in P])


@pytest.mark.parametrize("metric", MINKOWSKI_POWER)
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.fast_form("knn", "knn-regression")
def test_nearest_neighbours(metric, weights):
    X, y = blobs(classes=3)
    X = X.round()  # which makes ties
    plain = [nearest_vote(X, one_hot(y, 3), x, 5, MINKOWSKI_POWER[metric], weights == "distance") for x in P]
    assert_allclose(create("knn", metric=metric, weights=weights).fit(X, y).scores(P), plain)
    heights = np.arange(len(X), dtype=float)
    plain = [nearest_vote(X, heights, x, 5, MINKOWSKI_POWER[metric], weights == "distance") for x in P]
    assert_allclose(
        create("knn-regression", k=5, metric=metric, weights=weights).fit(X, heights).predict(P), plain
    )


@pytest.mark.fast_form("kde")
def test_kernel_density():
    (X, _), xs, ys = blobs(), np.linspace(-4, 4, 9), np.linspace(-3, 3, 7)
    on_grid = create("kde", bandwidth=0.7).fit(X).density_grid(xs, ys)
    assert_allclose(on_grid.ravel(), kernel_density(X, mesh(xs, ys), 0.7), rtol=1e-5, atol=1e-9)
    for X, h in [(blobs(d=7)[0] + 1e9, 0.7), (blobs()[0], 0.01)]:
        assert_allclose(
            create("kde", bandwidth=h).fit(X).predict(X + h), kernel_density(X, X + h, h), rtol=1e-11
        )


@pytest.mark.fast_form("bayesian-regression")
def test_bayesian_regression():
    X, y = wave(10)
    steps = list(create("bayesian-regression", alpha=2, beta=3).train(X, y))[1:]
    for step, (m, S) in zip(steps, weight_posteriors(with_ones(X), y, 2, 3), strict=True):
        assert_allclose(step.model.mean, m)
        assert_allclose(step.model.covariance, S)


def test_every_fast_form_is_compared_with_its_plain_rule():
    """The test that compares them carries the mark `fast_form`, with the keys of the learners."""
    sources = (path.read_text(encoding="utf-8") for path in Path(__file__).parents[1].rglob("test_*.py"))
    marks = " ".join(mark for source in sources for mark in re.findall(r"mark\.fast_form\((.+)\)", source))
    fast = {key for catalogue in catalogues() for key in catalogue if create(key).fast_form_in_use()}
    assert set(re.findall(r'"(.+?)"', marks)) == fast


@pytest.mark.parametrize("key", [key for catalogue in catalogues() for key in catalogue])
def test_a_learners_file_opens_with_its_rule(key):
    learner = create(key)
    choices = [{name: choice} for name, s in learner.describe().items() for choice in s.choices]
    for change in [{}, *choices]:
        assert learner.changed(**change).rule_in_use()
        for function in learner.changed(**change).rule_in_use():
            assert function.__doc__, function
    for function in learner.rule:
        assert len(inspect.getsourcelines(function)[0]) <= 32, function
    source = inspect.getsource(inspect.getmodule(type(learner)))
    first = re.search(r"^ *def (\w+)", source, re.MULTILINE)[1]
    assert first in [function.__name__ for function in learner.rule]
