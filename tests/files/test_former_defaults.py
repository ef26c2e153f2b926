"""Files in format 2 keep their runs when a default changes or a setting is added."""

import json
from pathlib import Path

import pytest

from playground.files.documents import plain
from playground.files.former_defaults import (
    FORMER_DEFAULTS,
    as_formerly_created,
    unusual_settings,
    with_former_defaults,
)
from playground.files.scene_file import scene_from_json
from playground.lessons.lesson_file import lesson_from_json
from playground.workbenches import workbench_of_model

# Every model's default settings, as the last release that wrote format 2 stored them.
RELEASED = json.loads((Path(__file__).parents[1] / "released/fixtures/settings-format-2.json").read_bytes())


@pytest.mark.parametrize("key", RELEASED)
def test_the_table_lists_every_change_since_format_2(key):
    kind, stored = workbench_of_model(key).learners[key], RELEASED[key]["settings"]
    written = kind.checked(with_former_defaults(kind, stored, in_old_lesson=False))
    assert plain(written.model_dump(include=set(stored))) == stored
    assert kind.checked(with_former_defaults(kind, {}, in_old_lesson=True)) == written
    assert as_formerly_created(kind.checked({})) == written
    assert plain(unusual_settings(written)) == RELEASED[key]["unusual"]  # progress is filed under these
    if key in FORMER_DEFAULTS:
        assert kind.describe().keys() - stored.keys() <= FORMER_DEFAULTS[key].keys()


@pytest.mark.parametrize(
    ("scene_format", "lesson_format", "is_complete", "expected"),
    [(2, None, True, 7), (2, None, False, 5), (3, None, True, 5), (2, 2, False, 7), (2, 3, False, 5)],
)
def test_which_files_get_the_former_defaults(monkeypatch, scene_format, lesson_format, is_complete, expected):
    monkeypatch.setitem(FORMER_DEFAULTS, "knn", {"k": 7})
    kind = workbench_of_model("knn").learners["knn"]
    settings = plain(kind.checked({}).model_dump(exclude={"k"})) if is_complete else {}
    document = {"format": scene_format, "models": [{"model": "knn", "settings": settings}], "data": {}}
    if lesson_format is None:
        scene = scene_from_json(document)
    else:
        scene = (
            lesson_from_json({"format": lesson_format, "pages": [{"scene": document}]}, "a").pages[0].scene
        )
    assert scene.models[0].learner.k == expected
