import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from algorithms.catalogue import CATALOGUE, create
from algorithms.core.learner import last
from playground.files import tables
from playground.files.exports import losses_csv, parameters_json
from playground.scene.scene import ModelEntry
from playground.scene.trained import Snapshot
from playground.workbenches.points import edits, sources, training
from playground.workbenches.points.files.default_columns import choose_columns
from playground.workbenches.points.files.exports import points_csv
from playground.workbenches.points.files.script import NOT_THE_SHOWN_RUN, script_for
from playground.workbenches.points.scene import PointsScene, Recipe
from tests.files.tables.points import extract

NAMES = ('=1+1"""\nraise SystemExit(7)', "<b>'ü\\", "@unused", "z")


def small(key, start=None, **settings):
    """Awkward names, a class without points, a point without a label and hidden labels."""
    learner = create(key, **settings)
    learner = learner.changed(**{name: 3 for name in ("epochs", "trees", "tries") if hasattr(learner, name)})
    recipe = Recipe("sine" if learner.task == "regression" else "moons", 30, 0.4, 0.2)
    scene = sources.load_sample(PointsScene((ModelEntry(learner, start),)), recipe)
    scene = replace(scene, class_names=NAMES, axis_names=NAMES[:2])
    if learner.task == "regression":
        return scene
    scene = edits.add_points(edits.relabel(scene, scene.points.labels == 1, 3), [[0, 0]], -1)
    return edits.hide_labels(scene, 9, np.random.default_rng(0))


def assert_repeats(scene, printed):
    step = last(training.train(scene, scene.models[0]))
    expected = {"loss": step.loss}
    if scene.task != "unsupervised":
        for name, test in (("train error", False), ("test error", True)):
            expected[name] = training.error_on(scene, step.model, scene.scored_rows(test))
    assert printed.splitlines() == [f"{name}: {value}" for name, value in expected.items()]


@pytest.mark.parametrize("key", CATALOGUE)
def test_the_script_repeats_the_run(key, capsys):
    scene = small(key)
    exec(script_for(scene, scene.models[0]), {})
    assert_repeats(scene, capsys.readouterr().out)


@pytest.mark.parametrize(
    ("key", "start", "settings"),
    [
        ("logistic", (1e-5, -2.0, 0.5), {"costs": (1, 2, 3, 40), "standardize": True}),
        ("logistic", (1.0,), {}),
        ("perceptron", (1.0, -2.0, 0.5), {}),
        ("linear-regression", (3.0, 1.0), {}),
        ("mlp-regression", (0.1, 0.2, 0.3, 0.4), {"hidden": (1,)}),
        ("class-shares", None, {"prior_counts": (1, 90, 1, 1)}),
    ],
)
def test_the_script_honours_starting_weights_and_per_class_settings(key, start, settings, capsys):
    scene = small(key, start, **settings)
    exec(script_for(scene, scene.models[0]), {})
    assert_repeats(scene, capsys.readouterr().out)


def test_the_script_runs_on_its_own(tmp_path):
    scene = small("mlp")
    (tmp_path / "run.py").write_text(script_for(scene, scene.models[0]), encoding="utf-8")
    assert_repeats(scene, subprocess.check_output([sys.executable, tmp_path / "run.py"], encoding="utf-8"))


def read_back(scene):
    table = tables.read_pasted(points_csv(scene))
    return extract(table, choose_columns(table), keep_unlabelled=True)


def test_exported_points_read_back_the_same():
    scene = replace(small("knn"), class_names=("=1+1", "b", "c", "ü,x"), axis_names=("+width", "height"))
    rows = read_back(scene)
    assert np.array_equal(rows.xy, scene.points.xy)
    assert np.array_equal(rows.test, scene.points.test)
    assert rows.axis_names == scene.axis_names
    names = np.array([*rows.class_names, ""])[rows.labels]
    assert np.array_equal(names, np.array([*scene.class_names, ""])[scene.points.shown_labels])
    assert ",=1+1" not in points_csv(scene)


def test_a_regression_reads_back_without_classes():
    assert read_back(sources.sample_scene("sine")).class_names == ()


def test_losses_may_have_gaps_and_unequal_lengths():
    text = losses_csv({"step": np.arange(3), "loss": np.array([np.nan, 0.1])})
    assert text.splitlines() == ["step,loss", "0,", "1,0.1", "2,"]


@pytest.mark.parametrize("key", CATALOGUE)
def test_parameters_are_strict_json_with_class_names(key):
    scene = small(key)
    steps = list(training.train(scene, scene.models[0]))
    for step in (steps[0], steps[-1]):
        written = json.loads(parameters_json(scene, scene.models[0], step), parse_constant=pytest.fail)
        if scene.task == "classification" and key != "class-shares":
            assert written["classes"] == [NAMES[0], NAMES[3]]
        assert ("r2" in written["parameters"]) == (scene.task == "regression")


def test_the_script_says_when_it_does_not_repeat_the_run_in_the_window(capsys):
    scene = small("mlp").with_snapshots([Snapshot(500, lambda: None)])
    exec(script_for(scene, scene.models[0]), {})
    note, _, printed = capsys.readouterr().out.partition("\n")
    assert note == NOT_THE_SHOWN_RUN
    assert_repeats(scene, printed)
