"""What the first release wrote and printed, in fixtures/, still holds."""

import json
from pathlib import Path

import pytest

from playground.cli import main
from playground.files.former_defaults import FORMER_DEFAULTS
from playground.files.preferences import load_preferences
from playground.files.scene_file import read_scene, scene_bytes
from playground.lessons.lesson_file import lesson_bytes, lesson_from_json, read_lesson
from playground.workbenches.points.files.script import script_for

FIXTURES = Path(__file__).with_name("fixtures")
FITS, LISTING, PRINTED = (
    json.loads((FIXTURES / f"{name}.json").read_bytes()) for name in ("fit", "list", "scripts")
)


def assert_holds(now, then):
    """Objects may have gained keys."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key])
    elif isinstance(then, list):
        for each_now, each_then in zip(now, then, strict=True):
            assert_holds(each_now, each_then)
    else:
        assert now == (pytest.approx(then, rel=1e-5, abs=1e-7) if isinstance(then, float) else then)


@pytest.mark.parametrize("arguments", FITS)
def test_fit_gives_the_same_results(arguments, capsys):
    assert main(["fit", *arguments.split(), "--json"]) == 0
    assert_holds(json.loads(capsys.readouterr().out), FITS[arguments])


def test_all_that_was_listed_is_still_there(capsys):
    assert main(["list", "--json"]) == 0
    listing = json.loads(capsys.readouterr().out)
    assert_holds(listing["lessons"][:18], LISTING["lessons"])
    for kind in ("models", "samples"):
        now, then = ({entry["key"]: entry for entry in each[kind]} for each in (listing, LISTING))
        for key in then:
            for name, setting in then[key].get("settings", {}).items():
                listed = now[key]["settings"][name]
                former = FORMER_DEFAULTS.get(key, {})  # these were changed on purpose
                listed["default"] = former.get(name, listed["default"])
                if "choices" in setting:  # new choices come last
                    del listed["choices"][len(setting["choices"]) :]
        assert_holds(now, then)


@pytest.mark.parametrize("key", PRINTED)
def test_a_scene_opens_and_loses_nothing_when_it_is_saved_again(key):
    path = FIXTURES / f"{key}.playground"
    now, then = json.loads(scene_bytes(read_scene(path))), json.loads(path.read_bytes())
    assert_holds(now | now["data"], then | {"format": now["format"]})


@pytest.mark.parametrize("key", PRINTED)
def test_an_exported_script_prints_the_same_and_so_does_a_new_export(key, capsys):
    scene = read_scene(FIXTURES / f"{key}.playground")
    for script in (
        (FIXTURES / f"{key}.script").read_text(encoding="utf-8"),
        script_for(scene, scene.models[0]),
    ):
        exec(script, {})
        lines = (line.split(": ") for line in capsys.readouterr().out.splitlines())
        assert_holds({name: None if value == "None" else float(value) for name, value in lines}, PRINTED[key])


def test_a_lesson_opens_and_loses_nothing_when_it_is_saved_again():
    lesson = read_lesson(FIXTURES / "written.lesson")
    assert lesson_from_json(json.loads(lesson_bytes(lesson)), "saved.lesson") == lesson


def test_the_preferences_load():
    preferences = load_preferences(FIXTURES)
    assert (preferences.theme, preferences.recent) == ("dark", [Path("lecture.playground")])
    assert preferences.switches["snap"] and not preferences.switches["probe"]
