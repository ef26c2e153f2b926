import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from algorithms.catalogue import create
from algorithms.core.arrays import mesh, softmax
from algorithms.network.activations import ACTIVATIONS
from algorithms.network.backpropagation import forward
from algorithms.network.inspection import flow, responses
from tests.algorithms.examples import blobs, places, problem, quick

X, Y = blobs()
P = places()


def test_dropout_rescales_in_training_and_does_nothing_in_prediction():
    network = next(create("mlp", dropout=0.25, hidden=(200,)).train(X, Y)).model
    assert_array_equal(network.scores(P), next(create("mlp", hidden=(200,)).train(X, Y)).model.scores(P))
    hidden, output = forward(network.layers, X, network.architecture.f, 0.25, np.random.default_rng(0))
    factors = output.inputs / hidden.a
    assert_allclose(factors[factors != 0], 1 / 0.75)
    assert (factors == 0).mean() == pytest.approx(0.25, abs=0.02)


def test_batch_normalisation_predicts_with_running_statistics():
    start, updated = create("mlp", batch_norm=True, hidden=(3,), batch_size=60, epochs=1).train(X, Y)
    z = X @ start.model.layers[0].W
    assert_allclose(updated.model.running[0], [0.1 * z.mean(axis=0), 0.9 + 0.1 * z.var(axis=0)])
    assert_allclose(updated.model.scores(P[:1]), updated.model.scores(P)[:1])


@pytest.mark.parametrize(("init", "variance"), [("fan-in", 1 / 200), ("he", 2 / 200), ("zeros", 0)])
def test_starting_weights(init, variance):
    layer = next(create("mlp", init=init, hidden=(200, 100)).train(X, Y)).model.layers[1]
    assert layer.W.var() == pytest.approx(variance, rel=0.05) and not layer.b.any()


def test_from_zeros_the_units_never_differ():
    W = quick("mlp", init="zeros", activation="sigmoid", hidden=(4,)).fit(X, Y).layers[0].W
    assert W.any() and np.ptp(W, axis=1).max() < 1e-9


def test_identity_units_stay_linear():
    margins = quick("mlp", activation="identity").fit(X, Y).margins
    assert_allclose(margins((P + P[::-1]) / 2), (margins(P) + margins(P[::-1])) / 2)


def test_step_units_pass_no_gradient_back():
    first, *_, trained = (step.model for step in quick("mlp", activation="step", l2=0).train(X, Y))
    assert_array_equal(first.layers[0].W, trained.layers[0].W)
    assert all(dead.all() for dead in flow(trained, X, Y).dead)


def test_early_stopping_holds_points_out_and_goes_back_to_its_best_epoch():
    learner = create("mlp", early_stopping=True, patience=5, learning_rate=0.1, batch_size=60)
    *steps, chosen = learner.train(X, Y)
    held = ~np.isin(X[:, 0], np.concatenate([step.explain().points[:, 0] for step in steps[1:]]))
    best = np.argmin([step.model.loss_on(X[held], Y[held]) for step in steps])
    assert held.sum() == 12 and steps[-1].epoch == best + 5
    assert chosen.model is steps[best].model and chosen.outcome.status == "converged"


@pytest.mark.parametrize("key", ["mlp", "mlp-regression"])
@pytest.mark.parametrize("batch_norm", [False, True])
def test_the_parameters_reproduce_the_network_in_the_users_units(key, batch_norm):
    inputs, y = problem(key)
    model = quick(key, standardize=True, batch_norm=batch_norm, hidden=(4,)).fit(30 * inputs + 100, y)
    hidden, output = model.parameters()["layers"]
    scores = (
        np.tanh((30 * P + 100) @ hidden["weights"] + hidden["offset"]) @ output["weights"] + output["offset"]
    )
    assert_allclose(softmax(scores) if key == "mlp" else scores, model.scores(30 * P + 100), atol=1e-12)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("extras", [{}, {"batch_norm": True}, {"omit": "x1"}, {"features": "sine"}], ids=str)
def test_the_single_precision_grid_equals_the_scores(activation, extras):
    model, axis = quick("mlp", activation=activation, **extras).fit(X, Y), np.linspace(-5, 5, 30)
    assert_allclose(model.grid(axis, axis).reshape(-1, 2), model.scores(mesh(axis, axis)), atol=1e-5)


def test_looking_inside():
    model = quick("mlp", hidden=(5, 3), features="poly").fit(X, Y)
    assert [layer.shape[1] for layer in responses(model, P)] == [5, 5, 3, 2]
    assert len(set(model.vector_names())) == len(model.vector)
    assert list(model.embeddings()) == ["Features", "Hidden layer 1", "Hidden layer 2"]
    assert_allclose(model.read_out(model.embed(P, "Hidden layer 2"), "Hidden layer 2"), model.scores(P))
    assert model.read_out(model.embed(P, "Hidden layer 1"), "Hidden layer 1") is None


def test_batch_normalisation_refuses_batches_of_one():
    with pytest.raises(ValueError, match="at least 2 points"):
        create("mlp", batch_norm=True, batch_size=1).train(X, Y)
