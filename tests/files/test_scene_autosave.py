import json
from dataclasses import replace

import numpy as np
import pytest

import algorithms
from algorithms.core.learner import last
from playground.files import recovery, scene_autosave
from playground.files.documents import json_bytes
from playground.files.recovery import Recovery
from playground.files.scene_autosave import SceneAutosave, read_recovered
from playground.files.scene_file import read_scene, scene_bytes
from playground.render.view import View
from playground.scene.trained import Snapshot, TrainedState
from playground.workbench import model_edits
from playground.workbench.registry import REGISTERED, find_workbench
from playground.workbenches.points import edits, sources

MOONS = model_edits.with_models(sources.sample_scene("moons"), [algorithms.create("knn")])


class Crash(BaseException):
    pass


@pytest.fixture(autouse=True)
def every_scene_is_large(monkeypatch):
    monkeypatch.setattr(scene_autosave, "LARGE_BYTES", 0)


def with_k(scene, k):
    return model_edits.set_everywhere(scene, k=k)


def saved(folder, *scenes, whole=False):
    window = Recovery(folder)
    autosave = SceneAutosave(window)
    for scene in scenes:
        autosave.store(scene, "Title", True, None, whole)
    window.close()
    return Recovery(folder).last().path


def test_a_setting_does_not_write_the_data_again(tmp_path):
    path = saved(tmp_path, MOONS, with_k(MOONS, 7), with_k(MOONS, 9))
    assert path.read_bytes() == scene_bytes(MOONS)
    assert next(tmp_path.glob("*.changes")).stat().st_size < 1_000
    assert read_recovered(path) == with_k(MOONS, 9)


def test_closing_leaves_an_ordinary_scene(tmp_path):
    assert read_scene(saved(tmp_path, MOONS, with_k(MOONS, 7), whole=True)) == with_k(MOONS, 7)


def test_closing_puts_the_newest_loss_curve_in_that_scene(tmp_path):
    scene = model_edits.with_models(MOONS, [learner := algorithms.create("mlp", epochs=2)])
    state = TrainedState.of(learner, 2, last(find_workbench("points").train(scene, scene.models[0])))
    shorter, longer = (
        scene.with_snapshots([Snapshot.of(replace(state, curve=np.ones((rows, 2))))]) for rows in (1, 2)
    )
    assert saved(tmp_path, shorter, longer, whole=True).read_bytes() == scene_bytes(longer)


@pytest.mark.parametrize("key", [entry.key for entry in REGISTERED])
def test_any_model_and_view_come_back(tmp_path, key):
    workbench = find_workbench(key)
    first = workbench.first_scene()
    for name in list(workbench.learners)[:: 3 if key == "points" else 1]:
        other = replace(first, view=View(0, 2, 0, 1))
        other = replace(other, models=(replace(first.models[0], learner=workbench.learners[name]()),))
        data = [json.loads(scene_bytes(scene))["data"] for scene in (first, other)]
        assert (first.stored_data == other.stored_data) == (data[0] == data[1])
    moved = replace(first, view=View(0, 2, 0, 1))
    assert scene_bytes(read_recovered(saved(tmp_path, first, moved))) == scene_bytes(moved)


def test_a_crash_at_any_write_leaves_the_last_scene_or_the_one_before(tmp_path, monkeypatch):
    fewer = edits.remove_points(MOONS, [0])
    scenes = [MOONS, with_k(MOONS, 7), with_k(fewer, 9), with_k(fewer, 11), MOONS]
    write = recovery.write_atomically
    for last_write in range(2, 2 * len(scenes) + 1):
        window, writes = Recovery(folder := tmp_path / str(last_write)), []

        def write_and_crash(path, data, writes=writes, last_write=last_write):
            write(path, data)
            writes.append(path)
            if len(writes) == last_write:
                raise Crash

        monkeypatch.setattr(recovery, "write_atomically", write_and_crash)
        autosave, begun = SceneAutosave(window), []
        with pytest.raises(Crash):
            for scene in scenes:
                begun.append(scene)
                autosave.store(scene, "Title", True, None, False)
        assert read_recovered(next(folder.glob("*.playground"))) in begun[-2:]
        window.close()


def test_an_autosave_that_was_deleted_is_written_again(tmp_path):
    autosave = SceneAutosave(window := Recovery(tmp_path))
    autosave.store(MOONS, "Title", True, None, False)
    (path := next(tmp_path.glob("*.playground"))).unlink()
    autosave.store(with_k(MOONS, 7), "Title", True, None, False)
    assert read_scene(path) == with_k(MOONS, 7)
    window.close()


def test_damaged_changes_do_not_lose_the_data(tmp_path):
    path = saved(tmp_path, MOONS, with_k(MOONS, 7))
    changes = next(tmp_path.glob("*.changes"))
    changes.write_bytes(changes.read_bytes()[:100])
    assert read_recovered(path) == MOONS


def test_work_that_differs_only_in_its_changes_is_all_kept(tmp_path):
    for k in (7, 9, 9):
        saved(tmp_path, MOONS, with_k(MOONS, k))
    found = [read_recovered(work.path).models[0].learner.k for work in Recovery(tmp_path).entries()]
    assert found == [9, 7] and len(list(tmp_path.glob("*.changes"))) == 2


def test_text_is_written_as_the_standard_library_writes_it():
    text = "".join(map(chr, range(128)))
    assert json_bytes(text).decode() == json.dumps(text, ensure_ascii=False) + "\n"
