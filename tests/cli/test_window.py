import json
import math
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import playground
from algorithms.catalogue import CATALOGUE
from playground.cli import main
from playground.files.scene_file import scene_bytes
from playground.launch import Launch
from playground.limits import UserError
from playground.workbenches.points import sources


@pytest.fixture
def opened(app):
    def run(arguments):
        assert main(arguments.split()) == 0
        return app.launch.call_args.args[0]

    return run


def test_requests_that_need_no_scene(opened):
    assert opened("") == Launch()
    assert opened("--speed max") == Launch(speed=math.inf)
    assert opened("--lesson margins --speed 2") == Launch(lesson="margins", speed=2)
    assert opened("mine.lesson") == Launch(lesson="mine.lesson")


def test_a_sample_with_a_model(opened):
    scene = opened("--sample spirals --points 50 --model mlp --set hidden=4,3").scene
    assert (scene.recipe.sample, len(scene.points), scene.models[0].learner.hidden) == ("spirals", 50, (4, 3))


@pytest.mark.parametrize("key", ["svm", "tree-regression", "gmm"])
def test_a_model_alone_gets_a_sample_of_its_task(opened, key):
    scene = opened(f"--model {key}").scene
    assert sources.current_sample(scene).task == scene.task == CATALOGUE[key].task


def test_a_scene_file_keeps_its_path(opened):
    scene, path = sources.sample_scene("xor"), Path("mine.playground")
    path.write_bytes(scene_bytes(scene))
    assert opened("mine.playground") == Launch(scene, path)


def test_a_table_is_standardised_unless_told_otherwise(opened):
    scene = opened("pets.csv").scene
    assert (scene.class_names, scene.models[0].learner.standardize) == (("cat", "dog"), True)
    assert not opened("pets.csv --model svm --set standardize=false").scene.models[0].learner.standardize
    assert opened("line.csv").scene.task == "regression"


def test_an_ambiguous_table_goes_to_the_preview(opened):
    expected = Launch(table=Path("ambiguous.csv"), model="knn", settings={"k": "3"})
    assert opened("ambiguous.csv --model knn --set k=3") == expected


@pytest.mark.parametrize(
    ("raised", "status", "lines"), [(UserError("No display."), 2, 1), (KeyboardInterrupt, 130, 0)]
)
def test_no_display_and_ctrl_c_give_no_traceback(app, capsys, raised, status, lines):
    app.launch.side_effect = raised
    assert main([]) == status
    assert capsys.readouterr().err.count("\n") == lines


def test_help_and_list(capsys, monkeypatch):
    library = SimpleNamespace(built_in_lessons=lambda: [SimpleNamespace(key="first", title="First")])
    monkeypatch.setitem(sys.modules, "playground.lessons.library", library)
    assert main(["list", "--json"]) == 0
    listing = json.loads(capsys.readouterr().out)
    assert [model["key"] for model in listing["models"]] == list(CATALOGUE)
    assert all(model["task"] and "seed" in model["settings"] for model in listing["models"])
    assert listing["lessons"] == [{"key": "first", "title": "First"}]
    assert main(["list"]) == main(["--help"]) == 0
    printed = capsys.readouterr().out
    assert all(word in printed for word in ("hidden=16,16", "moons", "First", "usage"))


def test_show_takes_any_sortable_labels(app):
    playground.show([[0, 0], [1, 1], [2, 2], [3, 3]], [10, -1, None, 9], model="knn", k=1)
    scene = app.launch.call_args.args[0].scene
    assert (scene.class_names, scene.points.labels.tolist()) == (("-1", "9", "10"), [2, 0, -1, 1])
    assert (scene.models[0].learner.k, scene.models[0].learner.standardize) == (1, False)


@pytest.mark.parametrize(
    ("X", "y", "model", "task"),
    [
        ([1, 2], [3, 4], "linear-regression", "regression"),
        ([[1], [2]], [3, 4], None, "regression"),
        ([[1, 3], [2, 4]], None, None, "unsupervised"),
        ([[1, 3], [2, 4]], None, "knn", "classification"),
        ([[1, 3], [2, 4]], np.array(["a", "b"]), None, "classification"),
    ],
)
def test_show_places_the_points(app, X, y, model, task):
    playground.show(X, y, model)
    scene = app.launch.call_args.args[0].scene
    assert (scene.task, scene.points.xy.tolist()) == (task, [[1, 3], [2, 4]])


@pytest.mark.parametrize(
    ("X", "y", "options", "cause"),
    [
        ([[[1, 2]]], [0], {}, "shape"),
        (5, None, {}, "shape"),
        ([[1, np.nan]], [0], {}, "NaN"),
        ([[1, 2]], [0, 1], {}, "one entry"),
        ([[1, 2], [3, 4]], [0, "a"], {}, "sorted"),
        (np.zeros((21, 2)), range(21), {"model": "knn"}, "limit"),
        (np.zeros((200_001, 2)), None, {}, "200,000"),
        ([1, 2], [0, None], {"model": "linear-regression"}, "every point"),
        ([[1, 2]], [0], {"depth": 3}, "depth"),
    ],
)
def test_show_checks_before_opening(app, X, y, options, cause):
    with pytest.raises(ValueError, match=cause):
        playground.show(X, y, **options)
    app.launch.assert_not_called()
