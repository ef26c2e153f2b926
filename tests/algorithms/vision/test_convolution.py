"""The plain passes against SciPy and finite differences, and the fast ones against the plain."""

import numpy as np
import pytest
from scipy import ndimage, signal

from algorithms import create
from algorithms.core.arrays import ALL, one_hot
from algorithms.descent.gradient_check import check_gradient
from algorithms.vision.cnn import log_loss_gradient
from algorithms.vision.convolution import convolve, convolve_backward, max_pool, max_pool_backward
from algorithms.vision.network import forward
from algorithms.vision.pictures import shifted

NETWORKS = [
    (8, {}),
    (9, {"filters": (3, 2), "kernel": 5, "hidden": (9, 8)}),
    (11, {"filters": (2, 3), "kernel": 2, "pool": 3, "hidden": ()}),
    (8, {"filters": (2, 2), "kernel": 4, "pool": 1, "hidden": (3,)}),
    (8, {"filters": (3, 3, 3, 3), "kernel": 7, "pool": 4}),
    (12, {"filters": (2, 3), "kernel": 1, "global_pool": True}),
    (28, {"filters": (2, 3), "global_pool": True, "hidden": (4,)}),
    (8, {"filters": ()}),
]


def slopes(function, at):
    nudges = 1e-6 * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([(function(at + h) - function(at - h)) / 2e-6 for h in nudges], at.shape)


@pytest.mark.parametrize("stride", [1, 2, 3])
def test_convolution_is_scipys_correlation(stride):
    rng = np.random.default_rng(0)
    x, W, b = rng.normal(size=(2, 3, 9, 8)), rng.normal(size=(4, 3, 2, 3)), rng.normal(size=4)
    expected = [[signal.correlate(stack, W[f], "valid")[0] + b[f] for f in range(4)] for stack in x]
    np.testing.assert_allclose(convolve(x, W, b, stride), np.array(expected)[:, :, ::stride, ::stride])


def test_the_backward_passes_match_finite_differences():
    rng = np.random.default_rng(1)
    x, W, b = rng.normal(size=(2, 2, 5, 7)), rng.normal(size=(3, 2, 3, 2)), rng.normal(size=3)
    dz, dpooled = rng.normal(size=(2, 3, 3, 6)), rng.normal(size=(2, 2, 2, 2))
    dx, dW, db = convolve_backward(x, W, dz)
    np.testing.assert_allclose(dx, slopes(lambda x: np.vdot(convolve(x, W, b), dz), x), atol=1e-7)
    np.testing.assert_allclose(dW, slopes(lambda W: np.vdot(convolve(x, W, b), dz), W), atol=1e-7)
    np.testing.assert_allclose(db, slopes(lambda b: np.vdot(convolve(x, W, b), dz), b), atol=1e-7)
    expected = slopes(lambda x: np.vdot(max_pool(x, 2, 3), dpooled), x)
    np.testing.assert_allclose(max_pool_backward(x, 2, 3, dpooled), expected, atol=1e-7)


def test_a_tie_in_a_window_is_counted_once():
    tied = np.array([[[[0.0, 1.0], [1.0, 1.0]]]])
    assert max_pool_backward(tied, 2, 2, np.full((1, 1, 1, 1), 5.0)).tolist() == [[[[0, 5], [0, 0]]]]


def objective_and_weights(side, settings, blank_margin=False, count=7):
    rng = np.random.default_rng(2)
    images = rng.random((count, side, side))
    if blank_margin:  # where every member of a window ties
        images[:, :5] = images[:, :, -3:] = 0
    learner = create("cnn", **settings)
    objective = learner.objective(learner.prepare(images, np.arange(count) % 3), np.float64)
    return objective, objective.initial + rng.normal(0.03, 0.02, objective.initial.shape)


@pytest.mark.parametrize("blank_margin", [False, True])
@pytest.mark.parametrize(("side", "settings"), NETWORKS)
@pytest.mark.fast_form("cnn")
def test_the_fast_passes_give_the_plain_ones_answers(side, settings, blank_margin):
    objective, vector = objective_and_weights(side, settings, blank_margin)
    objective.at_once = 4  # in two unequal parts
    layers, pictures = objective.architecture.layers(vector), objective.data.inputs(ALL)
    loss, gradients = log_loss_gradient(layers, pictures, one_hot(objective.data.y, 3))
    plain = np.concatenate([part for W, b, _ in gradients for part in (W.ravel(), b)])
    fast_loss, fast = objective.data_gradient(vector, ALL, None)
    assert fast_loss == pytest.approx(loss)
    assert np.abs(plain[: layers[0].W.size]).max() > 0
    np.testing.assert_allclose(fast, plain, atol=1e-10)
    scores = forward(layers, pictures)[-1].z
    np.testing.assert_allclose(objective.model(vector).logits(pictures), scores, atol=1e-3)


@pytest.mark.parametrize(
    "settings", [{}, {"l2": 0.1, "l1": 0.01}, {"dropout": 0.4, "shift": 1.5, "hidden": (6, 5)}]
)
def test_the_whole_gradient_matches_finite_differences(settings):
    objective, vector = objective_and_weights(8, {"filters": (2, 3), "hidden": (5,)} | settings)
    assert check_gradient(objective, vector, ALL).relative_error < 1e-6


def test_shifting_is_scipys():
    pictures, moves = np.random.default_rng(3).random((3, 8, 8)), np.array([[2, -1], [-0.25, 0.5], [0, 9]])
    expected = [
        ndimage.shift(p, move, order=1, mode="grid-constant") for p, move in zip(pictures, moves, strict=True)
    ]
    np.testing.assert_allclose(shifted(pictures, *moves.T), expected, atol=1e-6)
