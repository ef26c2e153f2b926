"""A run that nobody watches ends exactly as a watched one does."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from algorithms import create
from algorithms.core.skipping import is_watched, result_of, updates_to_show
from algorithms.core.step import Step
from playground.workbench.registry import workbench_of_model
from tests.algorithms.examples import KEYS, places, problem, quick
from tests.algorithms.test_code_that_runs import KEYS as KEYS_OF_EVERY_WORKBENCH
from tests.algorithms.test_code_that_runs import SHORT


def assert_same_ending(train):
    steps, (number, skipped) = list(train()), result_of(train())
    watched = steps[-1]
    assert not any(step.skipped for step in steps)
    assert number == len(steps) - 1
    assert (skipped.outcome, skipped.note, skipped.epoch) == (watched.outcome, watched.note, watched.epoch)
    assert skipped.loss == (watched.loss and pytest.approx(watched.loss, rel=1e-9, abs=1e-12))
    return watched.model, skipped.model


@pytest.mark.parametrize("key", KEYS)
def test_a_learner_for_points_ends_with_the_same_model(key):
    watched, skipped = assert_same_ending(lambda: quick(key).train(*problem(key)))
    assert_allclose(skipped.scores(places()), watched.scores(places()), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("key", [key for key in KEYS_OF_EVERY_WORKBENCH if key not in KEYS])
def test_every_other_learner_ends_with_the_same_loss(key):
    workbench, known = workbench_of_model(key), create(key).describe()
    budgets = SHORT | {"episodes": 5, "pulls": 40, "sweeps": 3, "generations": 2}
    scene = workbench.sample_scene(None, create(key, **{n: v for n, v in budgets.items() if n in known}))
    assert_same_ending(lambda: workbench.train(scene, scene.models[0]))


@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "gd", "learning_rate": 30, "activation": "relu", "batch_norm": True},
        {"early_stopping": True, "patience": 2, "learning_rate": 0.3},
    ],
)
def test_a_descent_that_ends_early_ends_at_the_same_step(settings):
    learner = create("mlp-regression", epochs=50, batch_size=4, **settings)
    watched, skipped = assert_same_ending(lambda: learner.train(*problem("mlp-regression")))
    assert result_of(learner.train(*problem("mlp-regression"))).step.epoch < 50
    assert_allclose(skipped.scores(places()), watched.scores(places()))


def test_several_targets_count_the_steps_of_the_longest_run():
    X = np.random.default_rng(0).normal(size=(30, 1))
    targets = np.column_stack([X[:, 0] > 0, np.sin(3 * X[:, 0])])
    watched, skipped = assert_same_ending(lambda: create("tree-regression").train(X, targets))
    assert_allclose(skipped.predict(X), watched.predict(X))


def test_only_the_last_update_is_shown_when_nobody_watches():
    def steps():
        yield Step(None)
        for skipped, update in updates_to_show("abc"):
            yield Step(update, skipped=skipped)

    assert [step.model for step in steps()] == [None, "a", "b", "c"]
    number, step = result_of(steps())
    assert (number, step.model, step.skipped) == (3, "c", 2)
    assert is_watched()
