"""The lessons on minima, the chain rule and running averages."""

from dataclasses import replace

import numpy as np
from pytest import approx

from algorithms.formulas.walk import STEP_SIZES, four_ways
from algorithms.network.modules import modules
from tests.lessons.claims import claim, solved
from tests.lessons.playing import play


def moves(page):
    return np.diff(page.model.points, axis=0)


@claim
def minima_1(page):
    for rate in (0.1, 1.1):
        distances = page.set(learning_rate=rate).model.points[:5, 0] - 2
        assert distances == approx(2 * (1 - 2 * rate) ** np.arange(5))
    assert solved("minima", 1).model.point == [2] and not page.set(learning_rate=1e9).solved


@claim
def minima_2(page):
    page.answers("In the shallow dip on the right")
    assert page.model.point > 1 and "local minimum" in page.steps[-1].outcome.reason
    assert page.loss > solved("minima", 3).loss + 1


@claim
def minima_3(page):
    for start in (-2.4, -0.5, 0.2, 0.35, 1, 2.4):  # the hill is at 0.26
        assert page.on(replace(page.scene, start=(start,))).solved == (start < 0.26)
    assert not page.on(replace(page.scene, formula="x^2 - 2")).solved


@claim
def minima_4(page):
    page.answers("Less than a fifth of the way")
    page.says(f"only {page.steps[0].model.gradient[0]:.3f}")
    assert page.updates == 100 and page.model.point > 0.8 * 2.6 and page.losses[0] - page.loss < 0.01
    assert page.set(steps=200).model.point == approx([0], abs=1e-4)


@claim
def minima_5(page):
    page.answers("At the origin, between the minima")
    assert page.model.point == approx([0, 0], abs=1e-5) and "saddle" in page.steps[-1].outcome.reason
    assert page.scene.f.gradient(x=0, y=np.array([-2, 2]))["y"].tolist() == [0, 0]


@claim
def minima_6(page):
    assert all(page.set(noise=noise).solved for noise in (0.01, 0.1))
    ys = page.on(replace(page.scene, start=(-2.5, 1e-6))).model.points[:5, 1]
    assert ys[1:] / ys[:-1] == approx(1.2)


@claim
def minima_7(page):
    page.answers("At the saddle point")
    assert page.updates <= 5 and "saddle" in page.steps[-1].outcome.reason
    assert page.supposing(optimizer="gd").model.point == approx([0, 2], abs=1e-4)


@claim
def chain_rule_1(page):
    page.answers("12")
    assert list(page.model.walk.known_derivatives(page.updates).values()) == [1, 6, 6, 12]


@claim
def chain_rule_2(page):
    page.answers("7")
    walk = page.model.walk
    assert [each.derivative * each.slope for each in walk.shares(walk.visits[-1])] == [3, 4]


@claim
def chain_rule_3(page):
    page.answers("1")
    walk, reverse = page.model.walk, page.set(mode="reverse").model.walk
    assert [visit.by for visit in walk.visits] == ["x"] * len(walk.nodes) + ["y"] * len(walk.nodes)
    assert [visit.backwards for visit in reverse.visits] == [False] * len(walk.nodes) + [True] * len(
        walk.nodes
    )


@claim
def chain_rule_4(page):
    page.answers(f"{page.model.gradient[0]:.3f}")
    derivatives = np.array(list(page.model.walk.known_derivatives(page.updates).values()))
    assert (derivatives[1:] / derivatives[:-1] <= 0.25).all()


@claim
def chain_rule_5(page):
    page.answers("0.00001")
    ways = four_ways(page.scene.f, {"x": 1}, "x")
    large, middle, tiny = np.interp([0.1, 1e-5, 1e-14], STEP_SIZES, np.abs(ways.central - ways.reverse))
    assert middle < 1e-4 * min(large, tiny)
    assert [ways.forward, ways.symbolic] == approx([ways.reverse] * 2, rel=1e-13)


@claim
def chain_rule_6(page):
    page.answers("2 × 3")
    flow = modules(page.model, page.training.X[:1], page.training.y[:1])
    first, last = flow.layers
    assert (first.d_W.shape, first.d_Z.shape, last.Z.shape) == ((2, 3), (1, 3), (1, 2))
    assert first.d_W == approx(flow.X.T @ first.d_Z)


@claim
def momentum_1(page):
    page.answers("The zigzag grows without end")
    ys = page.model.points[:, 1]
    assert page.status == "diverged" and ys[1:] / ys[:-1] == approx(-1.2)
    assert page.set(learning_rate=0.09).loss < 1e-6


@claim
def momentum_2(page):
    page.answers("10")
    assert page.model.averages().mean[-1] == approx([10], abs=1e-3)


@claim
def momentum_3(page):
    assert page.updates == 50 and page.loss > 1 and page.set(momentum=0.75).solved
    xs = page.set(momentum=0.95).model.points[:, 0]
    assert (xs[1:] * xs[:-1] < 0).sum() >= 2 and not page.set(momentum=0.95).solved


@claim
def momentum_4(page):
    page.answers("Diagonally, as far in x as in y")
    averages = page.model.averages()
    assert moves(page)[0, 0] == approx(-moves(page)[0, 1]) and averages.g[0, 1] / averages.g[0, 0] == -7.5
    assert averages.step_sizes[0, 0] > averages.step_sizes[0, 1]


@claim
def momentum_5(page):
    page.answers("All the way")
    assert page.model.point == approx([0], abs=1e-4) and page.scene.data == play("minima", 4).scene.data
    assert (np.diff(-moves(page)[:30, 0]) > 0).all()


@claim
def momentum_6(page):
    page.answers("0.1")
    assert page.model.averages().g[0].tolist() == [-4, 30] and moves(page)[0] == approx([0.1, -0.1])
    steeper = page.on(replace(page.scene, formula=f"1000({page.scene.formula})"))
    assert steeper.model.points == approx(page.model.points, abs=1e-6)


@claim
def momentum_7(page):
    path = solved("momentum", 7).model
    guesses = path.points[:-1] - path.averages().g / 2
    assert path.point == approx(guesses.mean(axis=0)) and page.losses[-100:].mean() > 0.5


@claim
def momentum_8(page):
    def ends(page):
        return {path.settings.optimizer: path for path in (page.model, *page.model.rivals)}

    paths = ends(page)
    assert [name for name, path in paths.items() if path.value < -0.49] == ["momentum", "adam"]
    assert all(np.hypot(*paths[name].point) > 1.5 for name in ("gd", "rmsprop", "adadelta"))
    assert np.linalg.det(paths["newton"].function.hessian(paths["newton"].point)) < 0
    winners = set()
    for start in ((-4.1, 2.7), (-3, 3), (3, 0.5), (0.3, 0.2), (1, -3)):
        paths = ends(page.on(replace(page.scene, start=start)))
        winners.add(min(paths, key=lambda name: paths[name].value))
    assert len(winners) > 1
