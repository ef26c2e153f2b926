"""The generative adversarial network. Its lesson's tests check what it learns."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime

from algorithms import create
from algorithms.unsupervised import gan
from tests.algorithms.examples import blobs, final, places


def test_the_losses_have_the_right_derivatives_and_do_not_overflow():
    real, generated = np.random.default_rng(0).normal(0, 3, (2, 5))
    _, d_real, d_generated = gan.discriminator_loss(real, generated)
    both = approx_fprime(np.append(real, generated), lambda s: gan.discriminator_loss(s[:5], s[5:])[0])
    assert_allclose(np.append(d_real, d_generated), both, atol=1e-6)
    alone = approx_fprime(generated, lambda s: gan.generator_loss(s)[0])
    assert_allclose(gan.generator_loss(generated)[1], alone, atol=1e-6)
    assert_allclose(gan.discriminator_loss(np.zeros(3), np.zeros(3))[0], 2 * np.log(2))
    assert gan.generator_loss(np.array([-1e4])) == (1e4, -1)


@pytest.mark.parametrize("side", ["generator", "discriminator"])
def test_each_network_s_gradient_matches_finite_differences(side, monkeypatch):
    monkeypatch.setattr(gan, "PRECISION", np.float64)
    rng = np.random.default_rng(0)
    sizes = {"generator": (gan.NOISE_INPUTS, 5, 5, 2), "discriminator": (2, 5, 5, 1)}
    players = {name: gan.Player.at_random(size, 1.0, rng) for name, size in sizes.items()}

    def gradient(vector):
        game = gan.Game(blobs()[0], **players, rng=np.random.default_rng(1), blur=0.2)
        return getattr(gan, f"{side}_gradient")(game, replace(players[side], vector=vector), 8)

    vector = players[side].vector + rng.normal(0, 0.3, players[side].vector.shape)
    assert_allclose(gradient(vector)[1], approx_fprime(vector, lambda v: gradient(v)[0]), atol=1e-6)


def test_the_field_points_to_where_points_look_more_real():
    model, P = create("gan", epochs=2).fit(blobs()[0]), places()
    field = model.field(P)
    ahead = P + 0.01 * field / np.linalg.norm(field, axis=1, keepdims=True)
    assert np.mean(model.realness(ahead) > model.realness(P)) > 0.9


def test_the_new_points_gather_at_a_single_given_point():
    samples = np.array(
        create("gan", epochs=25, batch_size=32, units=16).fit([[3.0, -2.0]]).parameters()["samples"]
    )
    assert np.abs(samples - [3, -2]).mean() < 0.1


def test_divergence_ends_the_run_with_finite_points():
    step = final("gan", blobs()[0], optimizer="gd", learning_rate=1e6)
    assert step.has_diverged and np.isfinite(step.model.parameters()["samples"]).all()
