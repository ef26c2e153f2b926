"""Files in format 2 keep their runs when a default changes or a setting is added."""

import json
from pathlib import Path

import pytest

from algorithms import create
from algorithms.core.learner import last
from playground.files.documents import plain
from playground.files.former_defaults import (
    FORMER_DEFAULTS,
    as_formerly_created,
    unusual_settings,
    with_former_defaults,
)
from playground.files.scene_file import scene_from_json
from playground.lessons.lesson_file import lesson_from_json
from playground.lessons.rules import objections
from playground.workbench.model_edits import change_settings, with_models
from playground.workbench.registry import workbench_of, workbench_of_model

FIXTURES = Path(__file__).parents[1] / "released" / "fixtures"
# Every model's default settings, as the last release that wrote format 2 stored them.
RELEASED = json.loads((FIXTURES / "settings-format-2.json").read_bytes())
AGENTS = json.loads((FIXTURES / "agents-format-2.json").read_bytes())  # its scenes, and how their runs ended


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


@pytest.mark.parametrize("key", AGENTS)
def test_a_stored_agent_plays_the_same_run_and_so_does_a_program_with_its_settings(key):
    stored = AGENTS[key]
    scene = scene_from_json(stored["scene"])
    model = last(workbench_of(scene).train(scene, scene.models[0])).model
    assert (model.record.moves, model.start_value) == (stored["moves"], pytest.approx(stored["start_value"]))
    assert create(key, **stored["scene"]["models"][0]["settings"]) == scene.models[0].learner


def test_marking_accepts_a_model_picked_then_and_the_defaults_that_follow_an_offered_setting():
    challenge = {"task": "Learn.", "conditions": [{"measure": "policy_value", "at_least": 0}]}
    scene = AGENTS["q-learning"]["scene"]
    scene = scene | {"data": scene["data"] | {"sample": "cliff"}}
    content = {"controls": ["picker", "setting:epsilon"], "inspector": "step", "challenge": challenge}
    page = lesson_from_json({"format": 2, "pages": [content | {"scene": scene}]}, "a").pages[0]
    then = create("sarsa", discount=1, learning_rate=0.5, epsilon=0.1, episodes=500)
    assert not objections(page, with_models(page.scene, [then]), 0)
    assert objections(page, with_models(page.scene, [then.changed(learning_rate=0.7)]), 0)
    assert not objections(page, change_settings(page.scene, 0, epsilon=None), 0)
