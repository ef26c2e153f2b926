"""A model with code is an ordinary model: in scenes, files, studies and on the command line."""

import json
import pickle

import numpy as np
import pytest

import playground
from algorithms import create
from playground.cli import main
from playground.files.scene_file import scene_from_json, scene_to_json
from playground.sandbox import process
from playground.sandbox.rule_text import rule_text
from playground.sandbox.user_code import code_of, with_code
from playground.workbench import model_edits
from playground.workbench.registry import find_workbench
from playground.workbench.rule_checks import trace_in

RULE = rule_text(create("perceptron"))
POINTS = find_workbench("points")


def scene_with(text, key="perceptron"):
    return model_edits.set_code(POINTS.sample_scene("moons", create(key)), 0, text)


def fit(capsys, tmp_path, text, *options, encoding="utf-8"):
    (tmp_path / "rule.py").write_text(text, encoding=encoding)
    arguments = ["--sample", "xor", "--model", "perceptron", "--set", "epochs=2", "--json"]
    status = main(["fit", *arguments, "--rule", str(tmp_path / "rule.py"), *options])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("text", [RULE, "", "def broken(:\n\tθ", "import os"])
def test_any_code_is_kept_and_opening_runs_none(text, monkeypatch):
    monkeypatch.setattr(process, "Child", None)
    scene = model_edits.change_settings(scene_with(text), 0, epochs=3)
    opened = scene_from_json(json.loads(json.dumps(scene_to_json(scene))))
    assert code_of(opened.models[0].learner) == text
    assert opened.models == scene.models == pickle.loads(pickle.dumps(scene.models))
    assert opened.models != model_edits.set_code(scene, 0, None).models


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_fit_runs_the_printed_rule(capsys, tmp_path, encoding):
    assert main(["rule", "perceptron"]) == 0
    text = capsys.readouterr().out.replace("        mistakes = 0", "        mistakes = 0; print('epoch')")
    status, out, errors = fit(capsys, tmp_path, text, encoding=encoding)
    assert (status, errors) == (0, "epoch\nepoch\n")
    assert json.loads(out)["measures"]["first_difference"] is None


def test_fit_and_cross_validation_use_the_code(capsys, tmp_path):
    right = json.loads(fit(capsys, tmp_path, RULE, "--folds", "3")[1])
    wrong = json.loads(fit(capsys, tmp_path, RULE.replace("theta + y", "theta - y"), "--folds", "3")[1])
    assert wrong["measures"]["first_difference"] == 1
    assert wrong["cv_error"] != right["cv_error"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 1\nimport os\n", "Line 2: os cannot be imported"),
        ("def percepton(X, y, theta, epochs): pass\n", "Line 1: The code defines no function"),
        ("def perceptron(X, y): pass\n", "Line 1: perceptron is called with 4 arguments, but yours takes 2"),
        ("def perceptron(X, y, theta, epochs):\n    return theta\n", "Line 2: perceptron should give"),
        (
            "def perceptron(X, y, t, e):\n    print(1)\n    while 1: yield 0, t\n",
            "Line 3: perceptron yields more",
        ),
    ],
)
def test_bad_code_gives_one_line(capsys, tmp_path, text, words):
    status, out, errors = fit(capsys, tmp_path, text)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert words in errors


def test_the_code_may_call_a_function_of_the_rule_that_it_does_not_define():
    X, y = np.arange(8.0)[:, None], [0, 0, 0, 1, 1, 1, 1, 1]
    text = "def best_split(X, Y, criterion, min_leaf):\n    return 0, 2.5 + impurity(Y, criterion)\n"
    model = playground.with_rule(create("tree", max_depth=1), text).fit(X, y)
    assert model.parameters()["nodes"][0]["threshold"] == 2.5 + 30 / 64


def test_a_model_predicts_with_the_code():
    learner = with_code(
        create("knn", k=1), "def nearest_vote(X, Y, x, k, p, w):\n    return Y[int(x[0] > 7)]\n"
    )
    model = learner.fit([[0, 0], [1, 1]], ["a", "b"])
    assert model.predict([[1, 1], [8, 0]]).tolist() == ["a", "b"]
    assert model.grid(np.linspace(0, 9, 200), [0, 1])[0, [0, -1]].tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("text", [None, RULE])
def test_a_trace_shows_the_step_in_view(text):
    scene = scene_with(text)
    vector = list(POINTS.train(scene, scene_with(None).models[0]))[5].model.vector
    trace = trace_in(scene, scene.models[0], 5)
    line = next(at for at, code in enumerate(trace.text.splitlines(), 1) if "theta = theta" in code)
    assert (line, "theta", (3,), f"[{', '.join(f'{x:.4g}' for x in vector)}]") in trace.variables


def test_in_a_race_only_the_optimiser_that_was_written_has_code():
    raced = model_edits.optimiser_race(scene_with("def gd(theta, g, eta):\n    return theta\n", "mlp"), 0)
    assert [e.learner.optimizer for e in raced.models if code_of(e.learner)] == ["gd"]


def test_an_exported_script_runs_the_code(capsys):
    scene = scene_with("def perceptron(X, y, theta, epochs):\n    yield 0, [7, '\"\"\"'.count('\"'), 0]\n")
    export = next(export for export in POINTS.exports if export.suffix.endswith("py"))
    exec(export.make(scene, scene.models[0], None), namespace := {})
    assert namespace["step"].model.vector.tolist() == [7, 3, 0]
