import json
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from playground.cli import main


@pytest.fixture(autouse=True)
def app(monkeypatch):
    """Stands in for the window."""
    fake = SimpleNamespace(launch=Mock(return_value=0), render_png=Mock())
    for module in ("app", "offscreen"):
        monkeypatch.setitem(sys.modules, f"playground.ui.{module}", fake)
    return fake


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "pets.csv": "size,weight,kind\n1,10,cat\n2,9,cat\n1,12,cat\n8,30,dog\n9,31,dog\n8,33,dog\nNA,3,dog\n",
        "line.csv": "hours,score\n0.5,2.5\n1.5,3.5\n2.5,6.5\n3.5,7.5\n",
        "ambiguous.csv": "a;b\n1.234;2.500\n3.456;4.125\n5.678;6.375\n",
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


@pytest.fixture
def fit(capsys):
    def run(arguments):
        assert main(["fit", *arguments.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run
