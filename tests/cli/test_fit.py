import os
import subprocess
import sys
from pathlib import Path

import pytest

from algorithms.catalogue import CATALOGUE
from algorithms.core.learner import last
from playground.cli import main
from playground.files.scene_file import scene_bytes
from playground.workbenches.points import sources, training


def test_the_result_has_the_documented_keys(fit):
    result = fit("pets.csv --model knn --set k=1 --folds 3")
    assert isinstance(result.pop("parameters"), dict)
    assert result.pop("measures").items() >= {"train_error": 0, "test_error": None, "points": 6}.items()
    assert result == {
        "notes": ['Rows were left out because they have no value for "size" (line 8).'],
        "rows": 6,
        "skipped": 1,
        "classes": {"cat": 3, "dog": 3},
        "positive": "dog",
        "status": "converged",
        "steps": 1,
        "loss": None,
        "train_error": 0,
        "test_error": None,
        "cv_error": 0,
    }


@pytest.mark.parametrize("standardize", ["false", "true"])
def test_a_regression_is_reported_in_its_own_units(fit, standardize):
    learned = fit(f"line.csv --model linear-regression --set standardize={standardize}")["parameters"]
    found = (*learned["weights"], learned["offset"], learned["noise"], learned["r2"])
    assert found == pytest.approx((1.8, 1.4, 0.2**0.5, 1 - 0.8 / 17))


@pytest.mark.parametrize(
    "text", ["kind,Weight,size\ndog,32,9\nfox,10,1\n", "9 32 dog\n1 10 fox\n", "a,b,c\n9,32,dog\n1,10,fox\n"]
)
def test_a_test_file_is_matched_by_name_or_position(fit, text):
    Path("test.csv").write_text(text, encoding="utf-8")
    result = fit("pets.csv --model knn --set k=1 --test test.csv")
    assert (result["rows"], result["classes"], result["test_error"]) == (6, {"cat": 3, "dog": 3}, 0.5)


def test_every_row_of_a_table_is_trained_on(fit):
    Path("split.csv").write_text(
        "x,y,label,split\n0,0,a,train\n1,1,b,train\n2,2,b,test\n3,3,,train\n", encoding="utf-8"
    )
    assert fit("split.csv --model knn")["rows"] == 3
    assert fit("split.csv --model label-propagation")["rows"] == 4


def test_a_scene_is_fitted_as_restart_shows_it(fit):
    scene = sources.sample_scene("sine")
    Path("renamed.json").write_bytes(scene_bytes(scene))
    result = fit("renamed.json")
    assert result["loss"] == last(training.train(scene, scene.models[0])).loss
    assert result == fit("--sample sine")
    assert result["test_error"] > 0
    assert fit("renamed.json --model knn-regression --set k=1")["train_error"] == 0


def test_measurements_are_not_rescaled_unasked(fit):
    unasked, off, on = (
        fit(f"--sample iris --model svm {more}")["loss"]
        for more in ("", "--set standardize=false", "--set standardize=true")
    )
    assert unasked == off != on


def test_divergence_is_a_result(fit):
    result = fit("line.csv --model linear-regression --set optimizer=gd --set learning_rate=1e9 --folds 2")
    assert (result["status"], result["cv_error"]) == ("diverged", None)


@pytest.mark.parametrize("key", CATALOGUE)
def test_every_model_has_a_report(key, capsys):
    short = ["--set", "epochs=2"] if "epochs" in CATALOGUE[key].describe() else []
    assert main(["fit", "--sample", "blobs", "--points", "20", "--model", key, *short]) == 0
    assert CATALOGUE[key].title in capsys.readouterr().out


def test_the_picture_shows_the_last_step(fit, app):
    result = fit("pets.csv --model perceptron --png out.png")
    scene, step, path, number = app.render_png.call_args.args
    assert (scene.axis_names, path, number) == (("size", "weight"), Path("out.png"), result["steps"])
    assert step.outcome is not None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit", "FILE"),
        ("fit pets.csv", "--model"),
        ("fit missing.csv --model knn", "missing.csv"),
        ("fit pets.csv --model knnn", "'knn'"),
        ("fit pets.csv --model knn --set k", "NAME=VALUE"),
        ("fit pets.csv --model knn --set k=0", "k cannot"),
        ("fit pets.csv --model knn --set costs=1,2,3", "2 classes"),
        ("fit pets.csv --model knn --x height", "height"),
        ("fit pets.csv --model knn --folds 7", "7 folds"),
        ("fit pets.csv --model knn --folds many", "--folds"),
        ("fit pets.csv --model knn --test line.csv", "test file"),
        ("fit pets.csv --model knn --sample moons", "not both"),
        ("fit pets.csv --model kmeans --folds 2", "unsupervised"),
        ("fit pets.csv --model kmeans --test pets.csv", "unsupervised"),
        ("fit pets.csv --model linear-regression --label kind", "--y"),
        ("fit line.csv --model knn", "--label"),
        ("fit ambiguous.csv --model linear-regression", "--decimal"),
        ("fit --sample empty", "no points"),
        ("fit --sample moons --x 1", "table"),
        ("fit --sample moons --set self=1", "'self'"),
        ("--sample iris --points 5", "fixed size"),
        ("--points 200001", "200,000"),
        ("--speed nan", "--speed"),
        ("--lesson a --model knn", "lesson"),
        ("missing.playground", "missing.playground"),
        ("missing.csv", "missing.csv"),
        ("list more", "more"),
    ],
)
def test_a_mistake_is_one_line_and_exit_2(arguments, cause, capsys, app):
    assert main(arguments.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    app.launch.assert_not_called()


def test_fit_and_list_import_no_qt():
    code = (
        "import sys; from playground.cli import main;"
        "sys.exit(main('fit pets.csv --model knn'.split()) or main(['list']) or 'PySide6' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.DEVNULL)


@pytest.mark.skipif(os.name != "posix", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "playground", "fit", "--sample", "line"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("model", "training", "new"),
    [
        ("knn --set k=1", "x,y,label\n1,10,cat\n2,9,cat\n8,30,dog\n", "x,y,label\n3,11,cat\n"),
        ("als", "user,item,rating\na,x,1\na,y,2\nb,x,4\n", "user,item,rating\nb,y,3\n"),
        ("ngram", "anna\nbert\ncarl\n", "bart\n"),
    ],
)
def test_test_examples_that_are_also_training_examples_get_a_note(fit, model, training, new):
    Path("training.txt").write_text(training, encoding="utf-8")
    Path("new.txt").write_text(new, encoding="utf-8")
    repeated, apart = (
        " ".join(fit(f"training.txt --model {model} --test {name}.txt")["notes"])
        for name in ("training", "new")
    )
    assert "repeats 3 of the 3 test examples" in repeated
    assert "repeats" not in apart
