"""What the shell promises, on every registered workbench."""

import json
import shlex
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

import algorithms
from playground.cli import main
from playground.engine.worker_thread import WorkerThread
from playground.files.scene_file import read_scene, scene_bytes, scene_from_json
from playground.lessons.lesson import Challenge, Condition, Lesson, Page, PageContent
from playground.lessons.lesson_file import lesson_bytes, read_lesson
from playground.limits import UserError
from playground.render.viewport import Viewport
from playground.workbench import model_edits
from playground.workbench.default_settings import can_be_made_again
from playground.workbench.inspectors import Inspection
from playground.workbench.measures import headlines
from playground.workbench.registry import (
    FIRST,
    REGISTERED,
    find_workbench,
    interface_of,
    painter_for,
    workbench_of,
    workbench_of_model,
    workbenches,
)
from playground.workbench.switches import SHELL_SWITCHES
from tests.ui.driver import last_scene, until
from tests.ui.random_checks import faults_collected
from tests.ui.random_user import RandomUser

KEYS = [entry.key for entry in REGISTERED]
MODELS = [key for workbench in workbenches() for key in workbench.learners]
SAMPLES = [(workbench.key, key) for workbench in workbenches() for key in workbench.samples]
SHORT_RUN = {"epochs": 1, "episodes": 3, "pulls": 30, "sweeps": 3}


def short_scene(key):
    """The first sample, with a run of a moment."""
    scene = find_workbench(key).sample_scene()
    described = scene.models[0].learner.describe()
    return model_edits.set_everywhere(
        scene, **{name: SHORT_RUN[name] for name in SHORT_RUN if name in described}
    )


def edit_on_the_canvas(user):
    """Drag with the first tool, here and there, until that makes an edit."""
    view, rng, before = user.canvas.shown.view, np.random.default_rng(0), user.scene
    for _ in range(40):
        user.document.adjust(lambda _: before)  # an earlier drag may have changed only what is shown
        start = rng.uniform(0.1, 0.9, 2) * [view.width, view.height] + [view.left, view.bottom]
        user.drag(start, start + 20 * user.canvas.shown.pixel, moves=2)
        if user.document.history.undo_label is not None:
            return
    user.act("new_seed")  # this workbench is edited in its panels


@pytest.fixture(params=KEYS)
def user(request, open_window):
    user = open_window(short_scene(request.param))
    user.rest()
    return user


def test_keys_are_unique_across_workbenches():
    switches = [switch.key for each in workbenches() for switch in each.switches] + [
        s.key for s in SHELL_SWITCHES
    ]
    for names in (MODELS, [key for _, key in SAMPLES], switches):
        assert [name for name, count in Counter(names).items() if count > 1] == []


@pytest.mark.parametrize(("workbench", "key"), SAMPLES)
def test_a_sample_comes_back_from_its_file(workbench, key):
    scene = find_workbench(workbench).sample_scene(key)
    stored = json.loads(scene_bytes(scene))
    assert scene_from_json(stored) == scene and can_be_made_again(scene)
    assert stored["workbench"] == workbench


@pytest.mark.parametrize("key", KEYS)
def test_data_that_is_not_valid_is_refused_in_one_line(key):
    scene = find_workbench(key).sample_scene()
    data, models = workbench_of(scene).stored.of(scene).as_json(), [{"model": scene.models[0].learner.key}]
    for broken in [{"unheard-of": 1}, *({name: [[{}]]} for name in data)]:
        with pytest.raises(UserError) as refusal:
            scene_from_json({"format": 2, "workbench": key, "models": models, "data": data | broken})
        assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("key", MODELS)
def test_a_model_trains_and_is_painted_measured_and_explained(key):
    workbench, learner = workbench_of_model(key), algorithms.create(key)
    scene = workbench.sample_scene(None, learner)
    learner, viewport = scene.models[0].learner, Viewport(scene.view)
    assert learner.key == key and learner.rule and learner.equations()
    *_, step = islice(workbench.train(scene, scene.models[0]), 3)
    painter = painter_for(scene, learner, viewport, frozenset(s.key for s in workbench.switches))
    picture, measures = painter.paint(step, 0.005), workbench.measures(scene, learner)
    painter.pointed(step, viewport.centre)
    painter.pointed(None, viewport.centre)
    assert picture.marks and set(picture.readings.values) == {measure.key for measure in headlines(measures)}
    assert (
        interface_of(workbench.key)
        .tab("step")
        .compute(Inspection(scene, learner, step, 2, viewport=viewport))
        .facts
    )
    first = workbench.sample_scene()
    assert {m.key for m in measures} == {m.key for m in workbench.measures(first, first.models[0].learner)}


@pytest.mark.parametrize("key", KEYS)
def test_fit_reports_the_measures_and_draws(key, tmp_path, capsys, qapp):
    (path := tmp_path / "scene.playground").write_bytes(scene_bytes(scene := short_scene(key)))
    assert main(shlex.split(f"fit '{path}' --json --png '{tmp_path}/out.png'")) == 0
    result = json.loads(capsys.readouterr().out)
    assert len(result) == 13 and result["status"] in ("converged", "stopped")
    shown = headlines(workbench_of(scene).measures(scene, scene.models[0].learner))
    assert result["measures"].keys() >= {measure.key for measure in shown}
    assert QImage(str(tmp_path / "out.png")).width() == 1920
    assert main(["fit", str(path)]) == 0 and scene.models[0].learner.title in capsys.readouterr().out


def test_edit_undo_rewind_save_and_recover(user, pick, home):
    first = user.scene
    edit_on_the_canvas(user)
    edited = user.scene
    assert edited != first
    user.act("undo")
    assert (user.scene.data, user.scene.models) == (first.data, first.models)
    user.act("redo")
    user.act("restart")
    user.rest()
    last = user.frame.number
    user.act("first_step")
    user.rest()
    assert user.frame.number == 0 and user.frame.last_number == last > 0
    path = pick("mine.playground")
    user.act("save_as")
    user.rest()
    assert read_scene(path) == user.scene == edited
    user.window.close()
    assert last_scene(home, edited.workbench_key)[0] == edited


def test_every_page_opens_and_every_export_is_written(user, pick):
    for key in user.page.drawer.offered:
        user.page.drawer.open_page(key)
        until(lambda: user.page.drawer.page(user.page.drawer.current_key).isVisible())
    user.page.drawer.open_page("code")
    assert "def " in user.find("rule_code").toPlainText()
    user.page.drawer.set_open(False)
    suffixes = {"png": ".png", "svg": ".svg", "losses": ".csv", "parameters": ".json"}
    for name, suffix in (suffixes | {e.name: e.suffix for e in user.workspace.workbench.exports}).items():
        path = pick(name + suffix)
        user.act(f"export_{name}")
        user.rest()
        assert path.stat().st_size > 20, name


def test_two_models_are_compared_by_the_same_measures(user):
    user.act("add_model")
    user.rest()
    first, second = (frame.picture.readings.values for frame in user.run_manager.frames)
    assert (
        len(user.page.canvas_area.canvases) == 2
        and first == second
        and user.find("comparison_table").isVisible()
    )


@pytest.mark.parametrize("key", KEYS)
def test_a_lesson_brings_its_workbench_and_judges_by_its_measures(key, open_window, tmp_path):
    user, scene = open_window(), short_scene(key)
    own = user.scene
    challenge = Challenge(conditions=[Condition(measure="steps", at_least=1)])
    (path := tmp_path / "one.lesson").write_bytes(
        lesson_bytes(Lesson("One", (Page(PageContent(challenge=challenge), scene),)))
    )
    assert read_lesson(path).pages[0].scene == scene
    user.window.lessons.open(str(path))
    until(lambda: [check.met for check in user.window.lessons.player.judge.checks] == [True])
    assert user.scene == scene
    user.act("leave_lesson")
    assert user.scene is own


def test_a_switch_keeps_every_scene_and_history_and_stops_the_threads(open_window):
    user, kept = open_window(short_scene(FIRST), speed=20), {}
    for number, key in enumerate(KEYS, 1):
        user.key(f"Ctrl+{number}")
        assert user.workspace.workbench.key == key and len(user.window.findChildren(QWidget, "canvas")) == 1
        user.act("new_seed")
        until(user.run_manager.current_frame)
        kept[key] = user.scene
    for key in KEYS:
        user.press(f"workbench_{key}_button")
        hidden = [page for page in user.shell.pages.values() if page is not user.page]
        assert not any(thread.isRunning() for page in hidden for thread in page.findChildren(WorkerThread))
        assert user.scene is kept[key]
        user.act("undo")
        assert user.scene.models[0].learner.seed == 0
        until(user.run_manager.current_frame)


@pytest.mark.parametrize("key", [key for key in KEYS if key != FIRST])
def test_a_random_user_meets_no_fault(key, open_window, tmp_path):
    with faults_collected() as faults:
        RandomUser(open_window(short_scene(key)), tmp_path, seed=0, roams=False).act(100, faults)


@pytest.mark.parametrize("key", MODELS)
def test_a_picked_model_is_stock_until_it_is_set_up(key):
    scene = workbench_of_model(key).sample_scene(None, algorithms.create(key))
    workbench, entry = workbench_of(scene), scene.models[0]
    assert can_be_made_again(scene)
    assert can_be_made_again(workbench.with_learner(scene, 0, workbench.new_learner(scene, key)))
    assert not can_be_made_again(replace(scene, models=(replace(entry, start=(1.0,)),)))
    if "seed" in entry.learner.describe():
        assert not can_be_made_again(model_edits.change_settings(scene, 0, seed=7))
