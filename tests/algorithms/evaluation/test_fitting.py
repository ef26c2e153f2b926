"""Models that are trained together are the ones that training alone gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from algorithms import create
from algorithms.evaluation import fitting
from algorithms.evaluation.fitting import final_models, final_step
from playground.sandbox.rule_text import rule_text
from playground.sandbox.user_code import with_code

PLACES = np.random.default_rng(0).normal(size=(30, 2))
SHORT = {"epochs": 4, "hidden": (5, 3), "batch_size": 16}


def problems(classes, sizes=(40, 41, 48, 35, 40, 70)):
    """With no classes, y is a target."""
    rng = np.random.default_rng(1)
    inputs = [rng.normal(1, 2, size=(n, 2)) for n in sizes]
    targets = [X[:, 0] + rng.normal(0, 2, len(X)) for X in inputs]
    labels = [y.argsort().argsort() * classes // len(y) if classes else y for y in targets]
    return list(zip(inputs, labels, strict=True))


def count_trained_alone(learner, given, monkeypatch, tolerance=1e-9):
    """It also checks that each model, or each error, is the one that `final_step` gives."""
    alone = []
    monkeypatch.setattr(fitting, "final_step", lambda *problem: alone.append(1) or final_step(*problem))
    for found, (X, y) in zip(final_models(learner, given), given, strict=True):
        if isinstance(found, ValueError):
            with pytest.raises(ValueError) as caught:
                final_step(learner, X, y)
            assert str(caught.value) == str(found)
        else:
            model = final_step(learner, X, y).model
            assert_allclose(found.scores(PLACES), model.scores(PLACES), atol=tolerance, rtol=0)
            assert_allclose(found.predict(PLACES), model.predict(PLACES), atol=tolerance, rtol=0)
    return len(alone)


@pytest.mark.parametrize(("key", "classes"), [("mlp", 2), ("mlp", 3), ("mlp-regression", 0)])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"activation": "relu", "optimizer": "momentum", "l1": 0.01, "standardize": True},
        {"activation": "softplus", "optimizer": "rmsprop", "schedule": "inverse", "seed": 3},
        {"hidden": (), "optimizer": "adadelta"},
        {"activation": "identity", "epochs": 40, "tolerance": 0.08},  # they stop at different epochs
    ],
)
def test_networks(key, classes, settings, monkeypatch):
    # The largest problem has more batches than the others.
    assert count_trained_alone(create(key, **SHORT | settings), problems(classes), monkeypatch) == 1


def test_networks_whose_batch_holds_every_point(monkeypatch):
    assert count_trained_alone(create("mlp", epochs=5, batch_size=500), problems(3), monkeypatch) == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"dropout": 0.2},
        {"batch_norm": True},
        {"input_noise": 0.1},
        {"early_stopping": True},
        {"features": "poly"},
        {"activation": "typed"},
        {"loss": "absolute"},
        {"optimizer": "gd", "learning_rate": 1e4},  # it diverges
    ],
)
def test_other_networks_train_alone(settings, monkeypatch):
    assert count_trained_alone(create("mlp-regression", **SHORT | settings), problems(0), monkeypatch) == 6


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("settings", [{}, {"l2": 0.1, "standardize": True}, {"features": "poly", "l2": 0.01}])
def test_logistic_regression(classes, settings, monkeypatch):
    assert count_trained_alone(create("logistic", **settings), problems(classes), monkeypatch, 1e-5) == 0


def test_awkward_problems_train_alone_and_spoil_no_other(monkeypatch):
    (X, y), *others = problems(2)
    square = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]]) / 3
    awkward = [
        (X, (X[:, 0] > 1).astype(int)),  # separable
        (X * [1, 0] + 0.1, y),  # a constant input
        (X[:, [0, 0]], y),  # no unique minimum
        (square, np.array([0, 0, 1, 1])),  # every score is a tie
        (X, y * 0),
        (X, np.ma.masked_all_like(y)),
    ]
    given = [*others[:2], *awkward, *others[2:]]
    assert count_trained_alone(create("logistic"), given, monkeypatch, 1e-5) == len(awkward)


def test_a_problem_that_lacks_a_class_keeps_the_costs_of_its_own(monkeypatch):
    given = [(X[y != at % 3], y[y != at % 3]) for at, (X, y) in enumerate(problems(3))]
    learner = create("logistic", l2=0.1, costs=(1, 9, 3))
    assert count_trained_alone(learner, given, monkeypatch, 1e-5) == 0


def test_the_users_code_is_never_bypassed(monkeypatch):
    learner = with_code(create("logistic"), rule_text(create("logistic")))
    monkeypatch.setattr(fitting, "final_step", lambda learner, X, y: final_step(create("lda"), X, y))
    assert {type(model) for model in final_models(learner, problems(2))} == {
        type(create("lda").fit(*problems(2)[0]))
    }
