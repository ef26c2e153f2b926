"""The command that lists the models, samples and lessons."""

import json
import textwrap
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from algorithms.core.learner import Learner
from algorithms.core.settings import Setting
from playground.workbench.registry import REGISTERED, Registration, find_workbench


def run(arguments: Namespace) -> int:
    from playground.lessons.library import built_in_lessons

    workbenches = [_workbench(entry) for entry in REGISTERED]
    listing = {
        "models": workbenches[0]["models"],
        "samples": workbenches[0]["samples"],
        "lessons": [{"key": lesson.key, "title": lesson.title} for lesson in built_in_lessons()],
        "workbenches": workbenches,
    }
    print(json.dumps(listing, allow_nan=False) if arguments.json else "\n".join(_lines(listing)))
    return 0


def _workbench(entry: Registration) -> dict[str, Any]:
    workbench = find_workbench(entry.key)
    return {
        "key": entry.key,
        "title": entry.title,
        "models": [_model(learner) for learner in workbench.learners.values()],
        "samples": [{"key": key, "title": s.title, **_task(s)} for key, s in workbench.samples.items()],
    }


def _model(learner: type[Learner]) -> dict[str, Any]:
    settings = {name: _setting(described) for name, described in learner.describe().items()}
    editable = bool(learner.checked({}).editable_rule())
    return {
        "key": learner.key,
        "title": learner.title,
        **_task(learner),
        "editable": editable,
        "settings": settings,
    }


def _task(listed: object) -> dict[str, str]:
    """Return the task of a learner or a sample. Only a workbench with several tasks names them."""
    return {"task": listed.task} if hasattr(listed, "task") else {}


def _setting(described: Setting) -> dict[str, Any]:
    choices = {"choices": described.choices} if described.choices else {}
    return {"default": described.default, "kind": described.kind, **choices, "help": described.help}


def _lines(listing: dict[str, list[dict[str, Any]]]) -> Iterator[str]:
    for workbench in listing["workbenches"]:
        for task in dict.fromkeys(model.get("task") for model in workbench["models"]):
            yield f"Models: {task or workbench['key']} (--model KEY, --set NAME=VALUE)"
            for model in workbench["models"]:
                if model.get("task") == task:
                    yield f"  {model['key']:<22}{model['title']}"
                    yield from _setting_lines(model["settings"])
            yield ""
        yield f"Samples: {workbench['key']} (--sample NAME)"
        for sample in workbench["samples"]:
            yield f"  {sample['key']:<22}{sample['title']}" + (
                f" ({sample['task']})" if "task" in sample else ""
            )
        yield ""
    yield "Lessons (--lesson NAME)"
    yield from (f"  {lesson['key']:<21} {lesson['title']}" for lesson in listing["lessons"])


def _setting_lines(settings: dict[str, dict[str, Any]]) -> list[str]:
    """List each setting with its default, written as --set accepts it, and then its other choices."""
    words = []
    for name, described in settings.items():
        default = described["default"]
        typed = ",".join(map(str, default)) if isinstance(default, tuple) else str(default).lower()
        others = [choice for choice in described.get("choices", ()) if choice != default]
        words.append(f"{name}={'|'.join([typed, *others])}")
    indent = " " * 6
    return textwrap.wrap(
        "  ".join(words), 100, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
