"""A trained model in a scene file."""

import copy
import json
import pickle
import random
from pathlib import Path

import pytest

from playground.cli import main
from playground.files import scene_file
from playground.files.scene_file import read_scene, scene_bytes, scene_from_json, scene_to_json
from playground.files.trained_state import examples_to_json
from playground.limits import UserError
from playground.workbench import model_edits
from playground.workbench.endings import ending_of
from playground.workbench.registry import workbench_of
from tests.files.test_scene_file import slots
from tests.trained_scenes import readings, short_scene, trained_on

FIXTURES = Path(__file__).parent / "fixtures" / "format-3"  # never to be changed: such files exist
MEASURED = json.loads((FIXTURES / "measures.json").read_bytes())


@pytest.mark.parametrize("key", MEASURED)
def test_a_stored_model_of_every_family_opens_for_good(key):
    scene = read_scene(FIXTURES / f"{key}.playground")
    found = readings(scene)
    assert {name: found[name] for name in MEASURED[key]} == pytest.approx(MEASURED[key], rel=1e-4)
    assert (
        next(workbench_of(scene).train(scene, scene.models[0], ending_of(scene, 0).step)).restarted is False
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"shape": [2**31 - 1] * 4}, "do not fill the shape"),
        ({"shape": [2], "values": [1, 2]}, "this model needs"),
        ({"packed": "AAAA"}, 'both "values" and "packed"'),
        ({"values": None, "packed": "gASV!"}, "packed numbers of 'weights' are damaged"),
        ({"type": "object"}, r"trained\.arrays\.weights\.type"),
        ({"type": "int32"}, "whole numbers"),
    ],
)
def test_damaged_weights_are_refused_with_the_cause(fields, message):
    document = json.loads((FIXTURES / "mlp.playground").read_bytes())
    document["models"][0]["trained"]["arrays"]["weights"] |= fields
    with pytest.raises(UserError, match=message):
        scene_from_json(document)


def test_a_stored_loss_curve_opens_for_good():
    curve = read_scene(FIXTURES / "logistic.playground").snapshots[0].state.curve
    assert curve[:, :2].tolist() == [[0, 0.69], [4, 0.5]]


@pytest.mark.parametrize("rows", [[[0, 1]], [[2] * 5, [1] * 5], [[-1] * 5], [[1e9] * 5]])
def test_a_damaged_loss_curve_is_refused(rows):
    document = json.loads((FIXTURES / "mlp.playground").read_bytes())
    values = [value for row in rows for value in row]
    document["models"][0]["trained"]["curve"] = {"shape": [len(rows), len(rows[0])], "values": values}
    with pytest.raises(UserError, match="'curve'"):
        scene_from_json(document)


def test_a_model_that_has_seen_the_test_data_is_refused():
    scene, _ = trained_on(short_scene("mlp"))
    document = scene_to_json(scene)
    document["models"][0]["trained"]["seen"] = examples_to_json(
        workbench_of(scene).held_out.split(scene, scene.models[0]).test
    )
    with pytest.raises(UserError, match="trained on the scene's test data"):
        scene_from_json(document)


@pytest.mark.parametrize("key", ["mlp", "dyna-q", "policy-search", "deep-q"])
def test_every_mangled_state_is_refused_or_can_be_shown_and_resumed(key):
    junk = [None, -1, 0, 1, 3, 999, 0.5, 2**31 - 1, 1e308, -1e308, "", "x", [], [0], {}]
    rng, original = random.Random(0), json.loads((FIXTURES / f"{key}.playground").read_bytes())
    for _ in range(60):
        document = copy.deepcopy(original)
        holder, name = rng.choice(list(slots(document["models"][0]["trained"])))
        holder[name] = rng.choice(junk)
        try:
            scene = scene_from_json(document)
            step = ending_of(scene, 0).step
        except ValueError as error:
            assert str(error).isprintable() and ("trained" in str(error) or "saved model" in str(error))
        else:
            assert list(workbench_of(scene).train(scene, scene.models[0], step))[-1].outcome is not None


def test_any_edit_drops_the_state_and_a_script_can_send_it_to_its_window():
    scene, _ = trained_on(short_scene("mlp"))
    assert pickle.loads(pickle.dumps(scene)).snapshots == scene.snapshots
    assert not model_edits.change_settings(scene, 0, learning_rate=0.5).snapshots


def test_a_file_too_large_to_be_read_back_is_not_written(monkeypatch):
    monkeypatch.setattr(scene_file, "MAX_FILE_BYTES", 1_000)
    with pytest.raises(UserError, match="With its trained models"):
        scene_bytes(trained_on(short_scene("mlp"))[0])


def test_fit_reports_the_saved_model_unless_a_setting_is_given(capsys):
    def fit(*options):
        assert main(["fit", str(FIXTURES / "mlp.playground"), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    assert fit() == fit("--model", "mlp") and "saved model" in fit()["notes"][0]
    assert fit()["loss"] == pytest.approx(MEASURED["mlp"]["loss"]) != fit("--set", "seed=0")["loss"]
