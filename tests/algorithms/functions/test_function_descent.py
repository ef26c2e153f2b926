"""Descent on typed functions, against steps that can be worked out by hand."""

import numpy as np
import pytest
from pytest import approx

from algorithms import create
from algorithms.descent.optimisers import OPTIMISERS
from algorithms.functions.race import race


def run(formula, point, **settings):
    return list(create("descent", **settings).train(formula, point))


def test_each_step_on_a_parabola_shrinks_the_distance_by_the_same_factor():
    steps = run("(x - 2)^2", 4, learning_rate=0.25, steps=3)
    assert [step.model.point[0] for step in steps] == [4, 3, 2.5, 2.25]
    assert [step.loss for step in steps] == [4, 1, 0.25, 0.0625]
    assert steps[-1].model.parameters() == {"point": [2.25], "gradient": [0.5]}
    assert steps[1].model.points.tolist() == [[4], [3]] and steps[-1].outcome.status == "stopped"


@pytest.mark.parametrize(
    ("formula", "point", "settings", "updates", "status", "words"),
    [
        ("(x - 2)^2", 4, {"learning_rate": 0.5}, 1, "converged", "local minimum"),
        ("(x - 2)^2", 4, {"learning_rate": 0.5, "steps": 1}, 1, "converged", "local minimum"),
        ("(x - 2)^2", 4, {"learning_rate": 0.5, "tolerance": 0}, 100, "stopped", "all its steps"),
        ("(x - 2)^2", 4, {"learning_rate": 1.5}, 9, "diverged", "smaller learning rate"),
        ("x^2 - y^2", (1, 2), {"optimizer": "newton"}, 1, "converged", "saddle"),
        ("-x^2", 1, {"optimizer": "newton"}, 1, "converged", "maximum"),
        ("3", 1, {}, 0, "converged", "does not prove"),
        ("x", 1, {"optimizer": "newton"}, 0, "stopped", "no curvature"),
        ("-x^2", 1, {"learning_rate": 4.5}, 12, "diverged", "no minimum"),
        ("log(x)", 1, {"learning_rate": 2}, 0, "diverged", "log(-1) is undefined"),
    ],
)
def test_a_run_says_how_it_ended(formula, point, settings, updates, status, words):
    steps = run(formula, point, **settings)
    assert (len(steps) - 1, steps[-1].outcome.status) == (updates, status)
    assert words in steps[-1].outcome.reason and np.isfinite(steps[-1].loss)


def test_momentum_does_not_stop_while_it_passes_through_a_minimum():
    steps = run("x^2", 1, optimizer="momentum", learning_rate=0.5, steps=2)
    assert [step.model.point[0] for step in steps] == approx([1, 0, -0.9])


def test_noise_has_its_spread_and_follows_the_seed_and_the_schedule():
    path = run("0", (0, 0), noise=2, steps=1000, schedule="inverse")[-1].model
    noise = -np.diff(path.points, axis=0) * np.arange(1, 1001)[:, None] / 0.1
    assert noise.std(axis=0) == approx([2, 2], rel=0.1)
    assert run("0", (0, 0), noise=2, steps=1)[-1].model.point.tolist() == path.points[1].tolist()
    assert run("0", (0, 0), noise=2, steps=1, seed=1)[-1].model.point.tolist() != path.points[1].tolist()


@pytest.mark.parametrize("optimizer", OPTIMISERS)
def test_the_averages_that_are_shown_give_the_steps_that_were_taken(optimizer):
    path = run("x^2 + sin(x y)", (1, 2), optimizer=optimizer, steps=9, noise=0.1, schedule="inverse")[
        -1
    ].model
    for first in (0, 5):
        shown = path.averages(first)
        pull = shown.g if shown.mean is None else shown.mean
        assert -shown.step_sizes * pull == approx(np.diff(path.points, axis=0)[first:])


def test_a_race_lasts_until_its_slowest_run_ends():
    learners = create("descent", optimizer="newton"), create("descent", steps=5)
    steps = list(race([each.train("x^2", 1) for each in learners]))
    assert [(step.model.count, step.model.rivals[0].count) for step in steps[-2:]] == [(1, 4), (1, 5)]
    assert [step.outcome for step in steps[:-1]] == [None] * 5 and "1 (Newton)" in steps[-1].outcome.reason


@pytest.mark.parametrize(
    ("formula", "point", "words"),
    [
        ("x y", 1, "two numbers"),
        ("x", (1, 2, 3), "one or two"),
        ("x", np.nan, "between"),
        ("x + z", 1, '"z" is unknown'),
        ("1 / x", 0, "Choose another start"),
    ],
)
def test_an_unusable_start_is_explained(formula, point, words):
    with pytest.raises(ValueError, match=words):
        create("descent").fit(formula, point)
