"""JSON as people type it: it is read, or the message says what to change."""

import json

import pytest

from playground.files.preferences import Preferences, load_preferences
from playground.files.scene_file import read_scene
from playground.files.tables import read_pasted
from playground.limits import UserError

WORLD = """{
"format": 2, "workbench": "worlds",
"models": [{"model": "sarsa"}],
"data": {"rows": ["S 1"], "waits": true}
}"""
RECORDS = ['{"x": 1, "y": 2}', '{"x": 3, "y": 4}']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_scene_is_read_as_notepad_and_powershell_save_it(tmp_path, encoding):
    (path := tmp_path / "a.playground").write_text(WORLD, encoding, newline="\r\n")
    assert read_scene(path).world.rows == ("S 1",)


@pytest.mark.parametrize(
    ("right", "typed", "said"),
    [
        ("{\n", "```json\n{\n", "line 1, column 1: remove the lines of ```"),
        ('"models"', '// mine\n"models"', "line 3, column 1: JSON has no comments"),
        ('"S 1"', '"S 1",', "line 4, .*remove the comma"),
        ("true", "true,", "line 4, .*remove the comma"),
        ('"S 1"', "“S 1”", "plain double quotes"),
        ('"rows"', "'rows'", "plain double quotes"),
        ('"rows"', "rows", "a name in double quotes"),
        ("true", "True", "in small letters"),
        (" true", "\xa0true", "a special space"),
        ("S 1", r"\sigma", "backslash must be doubled"),
        ("S 1", "S\n1", "line break"),
        ("}],", "}]", "line 4, column 1: a comma"),
        ("\n}", "", "ends too soon"),
        ("2", '"2"', '"format": 2, without quotes'),
        ("2", "2.0", '"format": 2, without quotes or a decimal point'),
        ("worlds", "WORLDS", "Did you mean 'worlds'"),
        ('"workbench": "worlds",', "", 'but for "workbench": "worlds"'),
    ],
)
def test_a_slip_in_a_scene_is_named(tmp_path, right, typed, said):
    (path := tmp_path / "a.playground").write_text(WORLD.replace(right, typed), "utf-8")
    with pytest.raises(UserError, match=said):
        read_scene(path)


@pytest.mark.parametrize("around", ["```json\n{}\n```\n", "// exported today\n{}"])
@pytest.mark.parametrize("records", ["\n".join(RECORDS), f"[{', '.join(RECORDS)}]"])
def test_a_json_table_is_found_among_remarks(around, records):
    table = read_pasted(around.format(records))
    assert table.names == ("x", "y") and list(map(float, table.cells(1))) == [2, 4]


def test_a_fault_among_records_on_lines_is_placed_on_its_own_line():
    with pytest.raises(UserError, match=r"line 3, .*remove the comma"):
        read_pasted("\n".join([*RECORDS, '{"x": 5,}']))


def test_one_bad_preference_does_not_cost_the_others(tmp_path):
    stored = {"theme": "Dark", "name": "Zoë", "recent": None, "workbench": "worlds"}
    (tmp_path / "preferences.json").write_text(json.dumps(stored), encoding="utf-8")
    assert load_preferences(tmp_path) == Preferences(name="Zoë", workbench="worlds")
