import json

import pytest

from playground.cli import main


@pytest.fixture
def fit(tmp_path, capsys):
    """Run `fit --json` on a table whose lines are separated by " / ". Gives the result, or the refusal."""

    def run(text, options, test=None):
        for name, content in (("train", text), ("test", test or "")):
            (tmp_path / name).write_text(content.replace(" / ", "\n"), encoding="utf-8")
        extra = ["--test", str(tmp_path / "test")] if test else []
        code = main(["fit", str(tmp_path / "train"), *options.split(), *extra, "--json"])
        out, error = capsys.readouterr()
        return error if code else json.loads(out)

    return run
