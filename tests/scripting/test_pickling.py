import pickle
from itertools import islice

import pytest

import algorithms
from playground.files.documents import plain
from playground.workbench.registry import workbench_of_model, workbenches


@pytest.mark.parametrize("key", [key for workbench in workbenches() for key in workbench.learners])
def test_steps_and_models_pickle(key):
    workbench = workbench_of_model(key)
    scene = workbench.sample_scene(None, algorithms.create(key))
    *_, step = islice(workbench.train(scene, scene.models[0]), 3)
    again = pickle.loads(pickle.dumps(step))
    assert again.loss == step.loss and plain(again.explain().facts) == plain(step.explain().facts)
    assert plain(again.model.parameters()) == plain(step.model.parameters())
    if scene.models[0].learner.resumes_after_edit:
        runs = (islice(workbench.train(scene, scene.models[0], start), 3) for start in (step, again))
        assert len({str([plain(each.model.parameters()) for each in run]) for run in runs}) == 1
