"""Commands that start without standard output or error, as they do under the windowed launcher."""

import json
import sys
from unittest.mock import Mock

import pytest

from playground.cli import main
from playground.limits import UserError
from tests.lessons.homework import hand_in

MISSING = [("stdout",), ("stderr",), ("stdout", "stderr")]


def run_without(streams, command):
    with pytest.MonkeyPatch.context() as patch:
        for name in streams:
            patch.setattr(sys, name, None)
        return main(command.split())


@pytest.mark.parametrize("streams", MISSING)
@pytest.mark.parametrize("command", ["", "--help", "--version", "list", "fit pets.csv --model knn"])
def test_a_command_succeeds(streams, command):
    assert run_without(streams, command) == 0


@pytest.mark.parametrize("streams", MISSING)
def test_mark_writes_its_sheet(streams, files):
    (files / "class").mkdir()
    hand_in(files / "class" / "ada.handin")
    assert run_without(streams, "mark neighbours class --csv marks.csv") == 0
    assert "Ada" in (files / "marks.csv").read_text(encoding="utf-8")


def test_a_warning_does_not_end_up_in_the_json(capsys):
    command = (
        "fit pets.csv --model mlp --set learning_rate=1000 --set l2=10 --set optimizer=gd --folds 2 --json"
    )
    assert run_without([], command) == 0
    printed = capsys.readouterr()
    assert "no fit" in printed.err
    assert run_without(["stderr"], command) == 0
    assert json.loads(capsys.readouterr().out).keys() == json.loads(printed.out).keys()


@pytest.mark.parametrize("failure", [None, UserError("There is no display.")])
@pytest.mark.parametrize("streams", MISSING)
def test_a_mistake_opens_a_dialog_only_when_there_is_no_console(streams, failure, monkeypatch):
    monkeypatch.setattr("playground.ui.application.show_mistake", dialog := Mock(side_effect=failure))
    assert run_without(streams, "fit absent.csv --model knn") == 2
    assert ["absent.csv" in call.args[0] for call in dialog.mock_calls] == ([True] if streams[1:] else [])
