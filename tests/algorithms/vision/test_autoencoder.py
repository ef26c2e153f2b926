"""Autoencoders, against finite differences and PCA."""

import numpy as np
import pytest

import algorithms
from algorithms.core.arrays import ALL
from algorithms.core.learner import last

RNG = np.random.default_rng(0)
PICTURES = (RNG.normal(size=(60, 3)) * [3, 2, 1] @ RNG.normal(size=(3, 64))).reshape(-1, 8, 8)


@pytest.mark.parametrize("variational", [False, True])
@pytest.mark.parametrize("hidden", [(), (4, 3)])
def test_the_gradient_agrees_with_finite_differences(variational, hidden):
    learner = algorithms.create("autoencoder", hidden=hidden, activation="tanh", variational=variational)
    objective = learner.objective(PICTURES[:5], np.float64)
    loss, gradient = objective.data_gradient(objective.initial, ALL, learner.rng(2))
    assert loss == pytest.approx(objective.value(objective.initial))
    for direction in np.random.default_rng(1).normal(size=(5, len(gradient))):
        ahead, behind = (objective.value(objective.initial + h * direction) for h in (1e-6, -1e-6))
        assert gradient @ direction == pytest.approx((ahead - behind) / 2e-6, rel=1e-4)


def test_a_linear_autoencoder_reaches_the_error_of_pca():
    model = algorithms.create("autoencoder", hidden=(), epochs=1000, learning_rate=0.01).fit(PICTURES)
    X = PICTURES.reshape(-1, 64) / np.ptp(PICTURES)
    least = (np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[2:] ** 2).sum() / X.size
    assert least <= model.errors(PICTURES).mean() < 1.02 * least
    errors = ((model.reconstruct(PICTURES) - PICTURES) ** 2).mean(axis=(1, 2)) / np.ptp(PICTURES) ** 2
    np.testing.assert_allclose(model.errors(PICTURES), errors, rtol=1e-3)


@pytest.mark.parametrize("variational", [False, True])
@pytest.mark.parametrize("pictures", [PICTURES[:1], PICTURES[[0, 0, 0]], np.full((4, 8, 8), 7)])
def test_one_picture_and_duplicates_and_blank_pictures_are_rebuilt(pictures, variational):
    step = last(algorithms.create("autoencoder", variational=variational).train(pictures))
    assert not step.has_diverged
    assert step.model.errors(pictures).max() < 1e-3
