"""A scene to JSON and back. docs/files.md describes the format."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from algorithms.core.arrays import Array
from playground.files.documents import check_format, json_bytes, one_line, plain, read_json, refusal
from playground.files.former_defaults import LAST_FORMAT, with_former_defaults
from playground.files.scene_schema import Line, ModelSection, SceneDocument, invalid_scene
from playground.files.secret import with_secret, without_secret
from playground.files.trained_state import (
    examples_from_json,
    examples_to_json,
    trained_from_json,
    trained_to_json,
)
from playground.limits import MAX_COORDINATE, MAX_FILE_BYTES, UserError
from playground.render.view import View
from playground.sandbox.user_code import code_of, with_code
from playground.scene.scene import ModelEntry, Pin, Scene
from playground.scene.trained import Snapshot
from playground.workbench.registry import find_workbench, workbench_of, workbench_of_model

SCENE_SUFFIX = ".playground"
FORMAT = 3


def read_scene(path: Path) -> Scene:
    return scene_from_json(read_json(path, "scene", FORMAT))


def scene_bytes(scene: Scene) -> bytes:
    """The file's content. Equal scenes give equal bytes."""
    data = json_bytes(scene_to_json(scene))
    if scene.snapshots and len(data) > MAX_FILE_BYTES:
        raise UserError(
            f"With its trained models it is larger than {MAX_FILE_BYTES // 10**6} MB, which is the limit. "
            "Remove a model, or press Restart."
        )
    return data


def scene_to_json(scene: Scene, with_data: bool = True) -> dict[str, Any]:
    models = [
        _model_to_json(entry, scene.snapshot_of(index))
        for index, entry in enumerate(scene.models)
        if entry.learner.key in workbench_of(scene).learners
    ]
    data = {}
    if with_data:
        data["data"] = with_secret(workbench_of(scene).stored.of(scene).as_json(), scene.secret_fields)
    return {
        "format": FORMAT,
        "workbench": scene.workbench_key,
        "models": models
        or [_model_to_json(ModelEntry(workbench_of(scene).choices(scene)[0].checked({})), None)],
        "view": {name: float(edge) for name, edge in scene.view._asdict().items()},
        "equal_scales": bool(scene.equal_scales),
        **data,
        "pins": [
            {"label": pin.label, "boundary": _rows(pin.boundary), "losses": _rows(pin.losses)}
            for pin in scene.pins
        ],
    }


def left_out(*scenes: Scene) -> str:
    """Return a sentence that names any models defined by a script, or "".

    They are not saved, because a file never holds unchecked Python.
    """
    own = dict.fromkeys(
        e.learner.title for s in scenes for e in s.models if e.learner.key not in workbench_of(s).learners
    )
    return f" Your own code is left out: {', '.join(own)}." if own else ""


def scene_from_json(value: Any, in_old_lesson: bool = False) -> Scene:
    """Build a scene from JSON. Raises UserError if anything is wrong."""
    if isinstance(value, dict):
        number = value.get("format", 2 if "data" in value else 1)  # a scene in a lesson may leave it out
        check_format(number, "This", "scene", FORMAT)
        value = (_from_format_1(value) if number == 1 else value) | {"format": number}
    try:
        document = SceneDocument.model_validate(value)
        workbench = find_workbench(document.workbench)
        models = tuple(_entry(section, document.format, in_old_lesson) for section in document.models)
        if foreign := [entry.learner.key for entry in models if entry.learner.key not in workbench.learners]:
            own = workbench_of_model(foreign[0]).key
            raise invalid_scene(
                f'{foreign[0]!r} is no model for {workbench.key}, but for "workbench": "{own}"'
            )
        scene: Scene = workbench.stored.model_validate(without_secret(document.data)).scene(models)
    except ValidationError as error:
        raise refusal(error, "scene") from None
    except ValueError as error:
        raise UserError(one_line(str(error))) from None
    if document.equal_scales is not None:
        scene = replace(scene, equal_scales=document.equal_scales)
    if document.view is not None and _can_be_shown(view := View(**document.view.model_dump())):
        scene = replace(scene, view=view)
    pins = tuple(Pin(pin.label, _line(pin.boundary), _line(pin.losses)) for pin in document.pins)
    scene = replace(scene, pins=pins)
    sections = zip(scene.models, document.models, strict=True)
    return scene.with_snapshots(_snapshot(scene, entry, section) for entry, section in sections)


def _model_to_json(entry: ModelEntry, snapshot: Snapshot | None) -> dict[str, Any]:
    # Write every setting, so that a later change of defaults cannot change a saved run.
    model = {
        "model": entry.learner.key,
        "settings": plain(entry.learner.model_dump()),
        "start": plain(entry.start),
    }
    if (code := code_of(entry.learner)) is not None:
        model["rule"] = code
    if len(entry.start_seen):
        model["start_seen"] = examples_to_json(entry.start_seen)
    if snapshot is not None and snapshot.state is not None:
        model["trained"] = trained_to_json(snapshot.state)
    return model


def _snapshot(scene: Scene, entry: ModelEntry, section: ModelSection) -> Snapshot | None:
    if section.trained is None:
        return None
    try:
        state = trained_from_json(section.trained)
        built_in = replace(entry, learner=with_code(entry.learner, None))  # reading a file runs no code
        entry.learner.with_state(next(workbench_of(scene).train(scene, built_in)), state.arrays)
        if len(state.seen) and workbench_of(scene).held_out.split(scene, entry).tests_on(state.seen):
            raise ValueError("It has trained on the scene's test data.")
    except ValueError as error:
        raise UserError(
            one_line(
                f"The scene's trained model {entry.learner.title!r} cannot be used. {error} "
                'Without its "trained" field, the file opens and the model is retrained.'
            )
        ) from None
    return Snapshot.of(state)


def _from_format_1(value: dict[str, Any]) -> dict[str, Any]:
    """Convert a format 1 scene.

    Its data fields are at the top level, and always belong to the first workbench.
    """
    around = SceneDocument.model_fields.keys() - {"workbench", "data"}
    data = {name: item for name, item in value.items() if name not in around}
    return {name: item for name, item in value.items() if name in around} | {"data": data}


def _entry(section: ModelSection, scene_format: int, in_old_lesson: bool) -> ModelEntry:
    try:
        kind = workbench_of_model(section.model).learners[section.model]
        settings = kind.clamped(section.settings)
        if scene_format <= LAST_FORMAT:
            settings = with_former_defaults(kind, settings, in_old_lesson)
        learner = with_code(kind.checked(settings), section.rule)
    except ValueError as error:
        raise UserError(f"The scene has a model that cannot be used. {error}") from None
    start = None if section.start is None else tuple(section.start)
    return ModelEntry(learner, start, examples_from_json(section.start_seen))


def _can_be_shown(view: View) -> bool:
    """Whether a stored view is usable.

    An unusable view is replaced, rather than the whole scene being refused.
    """
    return min(view.width, view.height) > 0 and max(map(abs, view)) < MAX_COORDINATE**1.5


def _rows(line: Array) -> list[list[float | None] | None]:
    pairs = zip(line[:, 0].tolist(), line[:, 1].tolist(), strict=True)
    return [plain(pair) if any(map(math.isfinite, pair)) else None for pair in pairs]


def _line(rows: Line) -> Array:
    return np.array([row or (None, None) for row in rows], dtype=float).reshape(-1, 2)
