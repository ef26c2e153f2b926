"""The scene that `fit` trains on."""

from argparse import Namespace
from typing import Any

from playground.cli import choices
from playground.files.scene_file import read_scene
from playground.limits import UserError, as_user_error
from playground.scene.positive_class import has_classes
from playground.scene.scene import Scene
from playground.workbench.base import Workbench
from playground.workbench.importing import FileChoices, Loaded
from playground.workbench.registry import (
    importer_for,
    importers,
    workbench_of,
    workbench_of_model,
)


def read_input(arguments: Namespace) -> Loaded:
    choices.check_one_source(arguments)
    path, settings = arguments.file, dict(arguments.settings)
    if path is None and arguments.sample is None:
        raise UserError("Give a FILE, or a sample with --sample. See ml-playground fit --help.")
    if path is None or choices.is_scene_file(path):
        if path is None:
            scene = choices.sample_scene(arguments.sample, arguments.points, arguments.model)
            if (
                "standardize" in scene.models[0].learner.describe()
            ):  # the window switches it on for measurements
                settings = {"standardize": "false"} | settings
        else:
            scene = read_scene(path)
        given = _file_choices(arguments, workbench_of(scene))
        if given and arguments.test is None:
            raise UserError(f"--{next(iter(given))} applies only to a table, or another file of data.")
        found = Loaded(choices.with_choices(scene, arguments.model, settings))
    elif arguments.model is None:
        raise UserError("Choose a model with --model. `ml-playground list` shows them.")
    else:
        learner, workbench = (
            choices.learner_for(arguments.model, settings),
            workbench_of_model(arguments.model),
        )
        given = _file_choices(arguments, workbench)
        with as_user_error():
            found = importer_for(workbench, path).read_file(path, learner, given, lambda _: None)
        workbench.check_settings(found.scene, settings)
    if arguments.positive is not None:
        found = found._replace(scene=_with_positive(found.scene, arguments.positive))
    if arguments.test is None:
        return found
    workbench = workbench_of(found.scene)
    if workbench.importer is None:
        raise UserError(f"The {workbench.key} workbench has no test data.")
    try:
        return workbench.importer.read_test_file(found, arguments.test, given)
    except ValueError as error:
        raise UserError(f"In the test file: {error}") from None


def _with_positive(scene: Scene, name: str) -> Scene:
    if not has_classes(scene):
        raise UserError("--positive applies only to a model that classifies points.")
    edited: Scene = scene.with_positive(name)
    return edited


def _file_choices(arguments: Namespace, workbench: Workbench[Any]) -> FileChoices:
    names = dict.fromkeys(option.name for each in importers() for option in each.options)
    given = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    for name in given.keys() - {
        option.name for option in (workbench.importer.options if workbench.importer else ())
    }:
        raise UserError(f"--{name} does not apply to the {workbench.key} workbench.")
    return given
