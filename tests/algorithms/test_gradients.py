"""Every gradient against finite differences, with its penalties on."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from algorithms.catalogue import create
from algorithms.core.arrays import ALL
from algorithms.descent.gradient_check import check_gradient
from algorithms.network.activations import ACTIVATIONS
from algorithms.network.inspection import flow
from tests.algorithms.examples import problem, quick


def objective_at_random_weights(key, classes=2, n=20, **settings):
    learner = create(key, l2=0.3, l1=0.2, **settings)
    objective = learner.objective(learner.prepare(*problem(key, n, classes)))
    return objective, np.random.default_rng(1).normal(0, 0.7, len(objective.initial)) * objective.term_scale


def differences(function, at, h=1e-6):
    return np.array(
        [(function(at + nudge) - function(at - nudge)) / (2 * h) for nudge in h * np.eye(len(at))]
    )


@pytest.mark.parametrize("features", ["none", "poly", "rbf", "sine"])
@pytest.mark.parametrize(
    ("key", "settings"),
    [
        *((key, {"classes": classes}) for key in ("logistic", "svm-gd") for classes in (2, 3)),
        ("linear-regression", {}),
        ("linear-regression", {"loss": "absolute"}),
        ("linear-regression", {"offset": False}),
        ("mlp", {"hidden": (3, 2), "classes": 3}),
        ("mlp", {"hidden": ()}),
        ("mlp-regression", {"hidden": (3,)}),
    ],
    ids=str,
)
def test_the_gradient_is_that_of_the_reported_objective(key, settings, features):
    objective, vector = objective_at_random_weights(key, features=features, **settings)
    loss, gradient = objective.gradient(vector, ALL, np.random.default_rng(0))
    assert loss + objective.penalty.value(vector) == pytest.approx(objective.value(vector))
    assert_allclose(gradient, differences(objective.value, vector), atol=1e-6)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("key", ["mlp", "mlp-regression"])
@pytest.mark.parametrize(
    "extras",
    [{}, {"batch_norm": True}, {"dropout": 0.4}, {"batch_norm": True, "dropout": 0.4, "input_noise": 0.3}],
    ids=str,
)
def test_back_propagation_on_a_batch(key, activation, extras):
    objective, vector = objective_at_random_weights(key, 3, hidden=(4, 3), activation=activation, **extras)
    assert check_gradient(objective, vector, np.array([3, 1, 4, 15, 9, 2, 6])).relative_error < 1e-6


def test_epsilon_is_in_the_backward_pass_of_batch_normalisation():
    objective, vector = objective_at_random_weights("mlp", hidden=(3,), batch_norm=True)
    objective.architecture.layers(vector)[0].W[:] *= 1e-3  # so that the variance is as small as ε
    assert check_gradient(objective, vector, ALL).relative_error < 1e-6


def test_the_check_notices_a_wrong_gradient():
    objective, vector = objective_at_random_weights("logistic")
    right = objective.data_gradient
    objective.data_gradient = lambda *arguments: (right(*arguments)[0], 1.1 * right(*arguments)[1])
    assert check_gradient(objective, vector, ALL).relative_error > 0.01


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_fused_plain_and_chunked_passes_agree(activation):
    objective, vector = objective_at_random_weights("mlp", 3, hidden=(5, 4), activation=activation)
    assert objective.fused
    found = []
    for objective.fused, objective.rows_at_once in [(False, 20), (True, 20), (True, 7), (False, 7)]:
        found.append(np.append(*objective.gradient(vector, ALL, None)))
    assert_allclose(found, [found[0]] * 4, atol=1e-12)


@pytest.mark.parametrize("classes", [2, 3])
def test_newtons_hessian_is_the_derivative_of_the_gradient(classes):
    learner = create("logistic", optimizer="newton", l2=0.1)
    data = learner.prepare(*problem("logistic", classes=classes))
    facts, objective = list(learner.run(data))[2].explain().facts, learner.objective(data)
    numeric = differences(lambda at: objective.gradient(at, ALL, None)[1], facts["θ before"])
    assert_allclose(facts["H"], numeric, atol=1e-7)


@pytest.mark.parametrize("batch_norm", [False, True])
def test_the_inspected_flow_is_the_gradient_of_the_predicting_network(batch_norm):
    X, y = problem("mlp")
    network = quick("mlp", hidden=(3, 2), batch_norm=batch_norm).fit(X, y)
    numeric = differences(lambda at: network.with_vector(at).loss_on(X, y), network.vector)
    layers, found = network.architecture.layers(numeric), flow(network, X, y)
    assert_allclose(found.gradient_sizes, [np.sqrt(np.mean(layer.W**2)) for layer in layers], rtol=1e-5)
    for delta, layer in zip(found.deltas, layers, strict=True):
        assert_allclose(delta.mean(axis=0), layer.b, atol=1e-8)
