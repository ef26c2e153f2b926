"""What every learner that carries on promises about its stored state, on every workbench."""

import numpy as np
import pytest

from algorithms import create
from algorithms.core.step import Step
from playground.files.documents import plain
from playground.workbench.endings import ending_of
from playground.workbench.registry import workbenches
from tests.trained_scenes import readings, reopened, resumed, short_scene, trained_on

KEYS = [key for workbench in workbenches() for key in workbench.learners]
CASES = [(key, {}) for key in KEYS if create(key).resumes_after_edit] + [
    ("logistic", {"optimizer": "adam"}),
    ("logistic", {"optimizer": "newton"}),
    ("svm-gd", {"optimizer": "gd"}),
    ("linear-regression", {"optimizer": "momentum", "standardize": True}),
    ("mlp", {"batch_norm": True, "dropout": 0.2, "optimizer": "adadelta"}),
    ("als", {"l2": 1e4}),  # its factors shrink to nothing, and resuming would shake them
]
every_case = pytest.mark.parametrize(("key", "settings"), CASES, ids=str)


@every_case
def test_a_stored_model_is_the_same_model_and_resumes_in_the_same_way(key, settings):
    scene, step = trained_on(short_scene(key, **settings))
    again = reopened(scene)
    restored = ending_of(again, 0).step
    assert again.snapshots == scene.snapshots
    assert plain(restored.model.parameters()) == plain(step.model.parameters())
    assert (readings(again), restored.epoch) == (readings(scene, step), step.epoch)
    learner = scene.models[0].learner
    expected, found = (learner.state_of(resumed(scene, start)) for start in (step, restored))
    assert expected.keys() == found.keys()
    for name in expected:
        np.testing.assert_array_equal(found[name], expected[name], err_msg=name)


@every_case
def test_a_damaged_array_is_refused_by_name(key, settings):
    scene, step = trained_on(short_scene(key, **settings))
    learner = scene.models[0].learner
    state = learner.state_of(step)
    for name, array in state.items():
        assert name.islower() and name.isidentifier() and array.dtype.kind in "fi"
        for damaged in (np.zeros((2, 1, 2)), np.full(array.shape or 2, np.nan) if array.size else np.eye(1)):
            with pytest.raises(ValueError, match=name):
                learner.with_state(step, {**state, name: damaged})


@pytest.mark.parametrize("key", [key for key in KEYS if not create(key).resumes_after_edit])
def test_a_learner_that_always_starts_afresh_takes_no_state(key):
    with pytest.raises(ValueError, match="has no trained state"):
        create(key).with_state(Step(None), {"weights": np.zeros(3)})
