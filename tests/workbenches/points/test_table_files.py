"""Whole tables in scene files and exports."""

import json
from pathlib import Path

import numpy as np
import pytest

from playground.files.scene_file import read_scene, scene_bytes, scene_from_json, scene_to_json
from playground.limits import UserError
from playground.workbenches.points import sources
from playground.workbenches.points.files import table_data
from playground.workbenches.points.files.exports import points_csv
from playground.workbenches.points.files.pasted import add_pasted, copied_rows
from playground.workbenches.points.files.script import script_for
from playground.workbenches.points.tables import table_edits
from tests.workbenches.points.table_scenes import (
    BILL,
    FLIPPER,
    HOME,
    ISLAND,
    LEGS,
    MASS,
    penguins,
    pets,
    reopened,
    trained,
)


@pytest.mark.parametrize("key", ["penguins", "iris", "wine"])
def test_a_built_in_table_comes_back_with_its_chosen_inputs(key):
    wider = table_edits.set_inputs(sources.sample_scene(key), (0, 1, 2))
    assert reopened(wider) == wider


def test_format_2_keeps_opening():
    scene = read_scene(Path(__file__).parents[2] / "files" / "fixtures" / "format-2-table.playground")
    assert scene.input_titles == ["mass", "born", "home = farm", "home = flat", "home = house"]
    assert (len(scene.points), len(scene.table.left_out), scene.table.held) == (5, 3, ((HOME, 2),))


def test_a_large_table_is_packed(monkeypatch):
    monkeypatch.setattr(table_data, "MOST_SPELLED_OUT", 10)
    scene = pets(MASS, LEGS, HOME)
    assert b'"packed"' in scene_bytes(scene) and reopened(scene) == scene


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data["roles"].update(inputs=["size"]), 'no column "size"'),
        (lambda data: data["roles"].update(label="mass"), "two roles"),
        (lambda data: data["roles"].update(principal=True), "principal axes"),
        (lambda data: data["table"]["columns"][MASS]["values"].pop(), "equally long"),
        (lambda data: data["table"]["columns"][MASS].update(values=[None] * 8), "no value"),
        (lambda data: data["table"]["columns"][HOME].update(values=[7] * 8), "no category"),
        (lambda data: data["table"].pop("left_out"), "a row for each point"),
        (lambda data: data.pop("roles"), "needs roles"),
    ],
)
def test_a_damaged_table_is_refused(damage, message):
    document = scene_to_json(pets(MASS, LEGS, HOME))
    damage(document["data"])
    with pytest.raises(UserError, match=message):
        scene_from_json(document)


def test_the_csv_and_the_clipboard_hold_every_column():
    scene = pets(MASS, HOME)
    assert points_csv(scene).splitlines()[:2] == [
        "id,mass,legs,born,home,tame,kind,split",
        "1.0,4.5,4.0,2020-01-05,flat,yes,cat,train",
    ]
    points = add_pasted(scene, copied_rows(scene, np.array([1, 2])), 0)[0].points
    np.testing.assert_array_equal(points.cells[-2:], scene.points.cells[1:3])
    assert points.labels[-2:].tolist() == scene.points.labels[1:3].tolist()


@pytest.mark.parametrize("key", ["lda", "linear-regression", "kmeans"])
def test_an_exported_script_repeats_the_run(key, capsys):
    scene = penguins(key, BILL, FLIPPER, ISLAND)
    exec(script_for(scene, scene.models[0]), names := {})
    X = scene.problem(scene.training_rows).X
    np.testing.assert_array_equal(names["step"].model.predict(X), trained(scene).model.predict(X))
    assert names["inputs"] == scene.input_titles and "loss:" in capsys.readouterr().out


def test_the_manuals_scene_opens():
    manual = (Path(__file__).parents[3] / "docs" / "files.md").read_text(encoding="utf-8")
    (example,) = [block.removeprefix("json") for block in manual.split("```")[1::2] if '"roles"' in block]
    scene = scene_from_json(json.loads(example))
    assert (scene.width, len(scene.points), len(scene.class_names)) == (3, 150, 3)
