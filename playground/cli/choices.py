"""From FILE, --sample, --points, --model and --set to a scene."""

import re
from argparse import Namespace
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from algorithms.catalogue import create
from algorithms.core.learner import Learner
from playground.files.scene_file import SCENE_SUFFIX
from playground.limits import MAX_FILE_BYTES, UserError, as_user_error
from playground.scene.scene import Scene
from playground.workbench import model_edits
from playground.workbench.registry import (
    FIRST,
    find_workbench,
    workbench_of,
    workbench_of_model,
    workbench_of_sample,
)

_SCENE_FIELD = re.compile(rb'"models"\s*:\s*\[\s*[{\]]|\A\W*format"\s*:\s*\d')


def check_one_source(arguments: Namespace) -> None:
    if arguments.file is not None and (arguments.sample is not None or arguments.points is not None):
        raise UserError("Give either FILE or --sample with --points, not both.")


def is_scene_file(path: Path) -> bool:
    """Whether a file is a scene.

    It is if it has a scene's suffix, or if it is a JSON object with a list of models, which no JSON table is.
    """
    if path.suffix.lower() == SCENE_SUFFIX:
        return True
    with suppress(OSError):  # the reader will say what is wrong
        if path.is_file():  # looking into a pipe would use it up
            with path.open("rb") as file:
                start = file.read(100)
                is_object = start.decode("utf-8-sig", "ignore").lstrip().startswith("{")
                return is_object and bool(_SCENE_FIELD.search(start + file.read(MAX_FILE_BYTES)))
    return False


def learner_for(key: str, settings: Mapping[str, str]) -> Learner:
    with as_user_error():
        learner: Learner = create(key, **settings)
        return learner


def sample_scene(key: str | None, size: int | None, model: str | None) -> Scene:
    """Return a sample's scene. If `key` is None, choose a sample that suits the model."""
    learner = None if model is None else learner_for(model, {})
    if key is not None:
        workbench = workbench_of_sample(key)
        _check_suits(model, workbench.key, f"the sample {key!r}")
    else:
        workbench = find_workbench(FIRST) if model is None else workbench_of_model(model)
    scene: Scene = workbench.sample_scene(key, learner, size)
    return scene


def _check_suits(model: str | None, workbench: str, data: str) -> None:
    if model is not None and (own := workbench_of_model(model).key) != workbench:
        raise UserError(f"The model {model!r} is for {own}, but {data} is for {workbench}.")


def with_choices(scene: Scene, model: str | None, settings: Mapping[str, str]) -> Scene:
    """Apply --model and --set to a scene.

    `model` becomes the only model, and keeps its settings if the scene already has it. `settings` apply to
    the first model.
    """
    if model is not None:
        kin = tuple(entry for entry in scene.models if entry.learner.key == model)
        if kin:
            snapshot = scene.snapshot_of(scene.models.index(kin[0]))
            scene = replace(scene, models=kin[:1]).with_snapshots([snapshot])
        else:
            learner = learner_for(model, {})
            _check_suits(model, scene.workbench_key, "the scene")
            scene = workbench_of(scene).with_learner(model_edits.with_models(scene, [learner]), 0, learner)
    if settings:
        learner = scene.models[0].learner
        learner_for(learner.key, learner.model_dump() | dict(settings))  # refuses a name such as "self" too
        scene = model_edits.change_settings(scene, 0, **settings)
    workbench_of(scene).check_settings(scene, settings)
    return scene
