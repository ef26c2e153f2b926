"""A run that ends badly says why, and one that ends well says nothing."""

import numpy as np
import pytest

from algorithms.evaluation.folds import rare_class_note
from tests.algorithms.examples import blobs, final, problem, wave

DESCENTS = ["logistic", "svm-gd", "mlp", "mlp-regression"]
XOR = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]] * 5) * 2.0, [0, 0, 1, 1] * 5


@pytest.mark.parametrize("key", DESCENTS)
@pytest.mark.parametrize(
    ("scale", "shift"), [(2e4, 9e4), (1e-5, 0), (1, 2000)], ids=["large", "small", "far"]
)
def test_a_descent_that_fails_on_badly_scaled_columns_suggests_standardising(key, scale, shift):
    X, y = wave(30) if "regression" in key else blobs(30, noise=0.8)
    assert "Standardise" in final(key, X * scale + shift, y, epochs=60).note
    assert not final(key, X * scale + shift, y, epochs=60, standardize=True).note


def test_so_do_a_blow_up_a_large_target_and_a_stuck_perceptron():
    X, y = wave()
    blown = final("linear-regression", X * 1000, y, optimizer="gd")
    assert blown.has_diverged and "Standardise" in blown.note
    assert "The target has values as large as" in final("mlp-regression", X, y * 1e5, epochs=20).note
    assert "far larger η" in final("linear-regression", X, y + 1e5, optimizer="adam", epochs=20).note
    X, y = blobs(noise=0.3)
    assert "Standardise" in final("perceptron", X + 500, y, epochs=20).note


def test_a_blow_up_on_ordinary_columns_blames_only_the_learning_rate():
    blown = final("linear-regression", *wave(), optimizer="gd", learning_rate=50)
    assert blown.has_diverged and "smaller learning rate" in str(blown.outcome)
    assert "Standardise" not in f"{blown.outcome} {blown.note}"


def test_a_rising_loss_on_ordinary_columns_blames_the_learning_rate():
    note = final("logistic", *blobs(noise=3), optimizer="gd", learning_rate=200, epochs=10).note
    assert "higher than it began" in note and "learning rate" in note and "Standardise" not in note


@pytest.mark.parametrize(
    ("key", "settings", "cause"),
    [
        *((key, {"l2": 100}, "L2 penalty") for key in [*DESCENTS, "least-squares"]),
        ("linear-regression", {"l2": 300}, "L2 penalty"),
        ("linear-regression", {"l1": 30}, "L1 penalty"),
        ("logistic", {"l1": 3, "optimizer": "newton"}, "L1 penalty"),
        ("mlp", {"l1": 0.5}, "The penalty"),
        ("bayesian-regression", {"alpha": 1e6}, "prior precision"),
        ("svm", {"C": 1e-4}, "cost C"),
        ("svm", {"C": 1e-5, "kernel": "linear"}, "cost C"),
        ("tree", {"prune": 0.9}, "Pruning"),
        ("forest-regression", {"prune": 50, "trees": 3}, "Pruning"),
    ],
    ids=str,
)
def test_a_penalty_that_flattens_the_model_is_named(key, settings, cause):
    note = final(key, *problem(key, 30), **settings).note
    assert cause in note and "flat" in note
    milder = {
        name: 1 if name in ("C", "alpha") else 0.001
        for name in settings
        if name in ("l1", "l2", "C", "alpha", "prune")
    }
    assert not final(key, *problem(key, 30), **settings | milder).note


@pytest.mark.parametrize("key", ["logistic", "svm-gd", "least-squares"])
def test_a_line_that_cannot_fit_is_not_blamed_on_the_penalty(key):
    assert not final(key, *XOR, l2=10).note


def test_a_class_with_fewer_points_than_folds():
    y = np.ma.masked_equal([0] * 6 + [2] * 3 + [9], 9)
    assert rare_class_note(y, 3, "abc") == rare_class_note(y, 9, "abc") == ""
    assert rare_class_note(y, 5, "abc").endswith("5 folds, but 'c' has 3. Use 3 folds, or add points.")
    for k in (2, 7):
        assert "always counts as a mistake" in rare_class_note(y[:7], k, "abc")
