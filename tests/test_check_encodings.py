"""The script that makes every text file's encoding explicit."""

import runpy
from pathlib import Path

import pytest

SCRIPT = runpy.run_path(str(Path(__file__).parent.parent / ".ci" / "check_encodings.py"))


@pytest.mark.parametrize(
    ("source", "faults"),
    [
        ("path.read_text()", 1),
        ("(folder / name).read_text(errors='replace')", 1),
        ("json.loads(find(name).read_text())", 1),
        ("self.path.write_text(text)", 1),
        ("path.open('w', newline='')", 1),
        ("path.open(mode='r')", 1),
        ("subprocess.run(command, text=True)", 1),
        ("path.read_text('utf-8')", 0),
        ("path.write_text(text, encoding='cp1252')", 0),
        ("path.open('rb')", 0),
        ("dialog.open()", 0),
        ("lessons.open('perceptron')", 0),
    ],
)
def test_a_call_without_an_encoding_is_found_on_any_path(source, faults):
    assert len(SCRIPT["calls_without_encoding"](source)) == faults
