"""Differentiation one node at a time, and one module at a time."""

import numpy as np
import pytest
from pytest import approx

from algorithms import Formula, create
from algorithms.formulas.walk import STEP_SIZES, Walk, four_ways
from algorithms.network.backpropagation import forward
from algorithms.network.modules import modules

FORMULA, POINT = Formula("x x + 2pi sin(x y) / (1 + x y)"), {"x": 0.7, "y": 1.3}


@pytest.mark.parametrize("mode", ["reverse", "forward"])
def test_each_derivative_is_the_sum_of_shares_that_were_known_before_it(mode):
    walk, checked = Walk(FORMULA, POINT, mode), 0
    for done, visit in enumerate(walk.visits):
        if shares := walk.shares(visit):
            assert all(walk.known_derivatives(done)[each.neighbour] == each.derivative for each in shares)
            total = sum(each.derivative * each.slope for each in shares)
            assert walk.known_derivatives(done + 1)[visit.node] == approx(total)
            checked += 1
    assert checked >= len(walk.nodes) - 1


def test_four_methods_agree_and_finite_differences_have_a_best_step():
    ways = four_ways(FORMULA, POINT, "y")
    assert ways.forward == approx(ways.reverse, rel=1e-13) and ways.symbolic == approx(
        ways.reverse, rel=1e-13
    )
    central, one_sided = (np.abs(each - ways.reverse) for each in (ways.central, ways.one_sided))
    assert central.min() < 1e-10 and 1e-7 < STEP_SIZES[central.argmin()] < 1e-4 and central[0] > 1e-3
    assert one_sided[48] / one_sided[44] == approx(10, rel=0.05)
    assert central[52] / central[48] == approx(100, rel=0.05)


@pytest.mark.parametrize("batch_norm", [False, True])
def test_the_modules_derivatives_match_finite_differences(batch_norm):
    X, y = np.random.default_rng(0).normal(size=(12, 2)), np.arange(12) % 2
    network = create("mlp", hidden=[3, 4], activation="tanh", epochs=2, batch_norm=batch_norm).fit(X, y)
    flow, f = modules(network, X[:2], y[:2]), network.architecture.f

    def loss_from(depth, A):
        scores = forward(network.layers[depth:], A, f, running=network.running[depth:])[-1].z
        return network.loss(scores, flow.targets)[0] / 2

    assert flow.loss == approx(network.loss_on(X[:2], y[:2]))
    for depth, layer in enumerate(flow.layers[:-1], 1):
        nudge = 1e-6 * np.random.default_rng(depth).normal(size=layer.A.shape)
        assert loss_from(depth, layer.A + nudge) - flow.loss == approx((layer.d_A * nudge).sum(), rel=1e-3)
        assert loss_from(depth, f.apply(layer.Z + nudge)) - flow.loss == approx(
            (layer.d_Z * nudge).sum(), rel=1e-3
        )
    assert flow.layers[-1].d_W == approx(flow.layers[-2].A.T @ flow.layers[-1].d_Z)
