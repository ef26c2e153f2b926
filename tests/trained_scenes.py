"""Small scenes whose model has trained on after its run, as it does when Play is pressed again."""

import json

from algorithms import create
from algorithms.core.learner import last
from playground.files.scene_file import scene_bytes, scene_from_json
from playground.scene.trained import Snapshot, TrainedState
from playground.workbench import model_edits
from playground.workbench.endings import ending_of, run_to_end
from playground.workbench.registry import workbench_of, workbench_of_model

SHORT = {
    "epochs": 2,
    "episodes": 3,
    "sweeps": 2,
    "units": 4,
    "hidden": (3,),
    "filters": (2,),
    "max_moves": 20,
}
SIZES = {"points": 40, "sequences": 30}


def short_scene(key, sample=None, **settings):
    workbench, learner = workbench_of_model(key), create(key)
    short = {name: value for name, value in SHORT.items() if name in learner.describe()}
    scene = workbench.sample_scene(sample, learner, SIZES.get(workbench.key))
    return model_edits.set_everywhere(scene, **short | settings)


def trained_on(scene):
    """The scene with its model after two runs, and the last step."""
    entry = scene.models[0]
    first = run_to_end(scene, entry)
    second = run_to_end(scene, entry, first.step)
    state = TrainedState.of(entry.learner, first.number + second.number, second.step)
    return scene.with_snapshots([Snapshot.of(state)]), second.step


def reopened(scene):
    return scene_from_json(json.loads(scene_bytes(scene)))


def readings(scene, step=None):
    """Every quick measure of the step, or of the scene's stored model."""
    step = step or ending_of(scene, 0).step
    measures = workbench_of(scene).measures(scene, scene.models[0].learner)
    return {each.key: each.read(step) for each in measures if each.of_step and not each.costly}


def resumed(scene, step):
    return last(workbench_of(scene).train(scene, scene.models[0], step))
