"""The command that opens the window."""

import builtins
from argparse import Namespace
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from playground.cli import choices
from playground.files.scene_file import read_scene
from playground.launch import Launch
from playground.lessons import HAND_IN_SUFFIX, LESSON_SUFFIX
from playground.limits import UserError
from playground.workbench.registry import workbench_for_file, workbench_of_model


def run(arguments: Namespace) -> int:
    request = replace(_request(arguments), speed=arguments.speed)

    import_module("playground.ui")  # after every check, so that a mistake is told at once
    # PySide6 has now hooked imports, to read each later module's source for a feature that we do not use.
    # The benchmark `import_hook` in tests/benchmarks/process.py shows what removing the hook saves.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    from playground.ui.app import launch

    return launch(request)


def _request(arguments: Namespace) -> Launch:
    path, model, settings = arguments.file, arguments.model, dict(arguments.settings)
    chosen = bool(settings) or any(v is not None for v in (arguments.sample, arguments.points, model))
    if arguments.lesson is not None or (
        path is not None and path.suffix.lower() in (LESSON_SUFFIX, HAND_IN_SUFFIX)
    ):
        if chosen or (arguments.lesson is not None and path is not None):
            raise UserError("A lesson brings its own points and models, so give it alone.")
        return Launch(lesson=arguments.lesson if path is None else str(path))
    choices.check_one_source(arguments)
    if path is None and not chosen:
        return Launch()
    if path is None:
        sample = choices.sample_scene(arguments.sample, arguments.points, model)
        return Launch(choices.with_choices(sample, None, settings))
    if choices.is_scene_file(path):
        return Launch(choices.with_choices(read_scene(path), model, settings), path)
    return _table_request(path, model, settings)


def _table_request(path: Path, model: str | None, settings: dict[str, str]) -> Launch:
    learner = None if model is None else choices.learner_for(model, settings)
    workbench = workbench_for_file(path) if model is None else workbench_of_model(model)
    if not path.exists():
        raise UserError(f"Cannot open {path.name!r}: No such file or directory.")
    scene = workbench.importer.read_without_preview(path, learner) if workbench.importer else None
    if scene is None:
        return Launch(table=path, model=model, settings=settings)
    return Launch(choices.with_choices(scene, None, settings))
