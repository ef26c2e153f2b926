"""The manual says what the program does."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

import algorithms
from algorithms import catalogue
from playground.cli import main
from playground.lessons.library import built_in_lessons
from playground.workbench.registry import workbenches

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def example_under(heading):
    return re.search(rf"## {heading}\n.*?```python\n(.*?)```", text_of("docs/architecture.md"), re.DOTALL)[1]


def test_the_reference_page_is_what_the_catalogue_gives():
    generated = runpy.run_path(str(ROOT / "docs/generate.py"))["page"]()
    assert text_of("docs/algorithms.md") == generated, "run python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_readme_counts_what_there_is_and_lists_every_page():
    readme = text_of("README.md")
    assert f"{len(catalogue.CATALOGUE)} learners" in readme
    assert f"{len(built_in_lessons())} lessons" in readme
    assert all(f"(docs/{page.name})" in readme for page in PAGES[1:])


def test_every_workbench_has_a_page_that_the_readme_leads_to():
    for workbench in workbenches():
        assert f"| [{workbench.key.title()}](docs/{workbench.key}.md) |" in text_of("README.md")


def test_ci_runs_the_readmes_test_command():
    command = next(line for line in text_of("README.md").splitlines() if line.endswith("pytest -q"))
    assert command in text_of(".ci/run")


def test_the_readmes_fit_command_works(capsys):
    command = re.search(r"^ml-playground (fit .*)", text_of("README.md"), re.MULTILINE)[1]
    assert main([*shlex.split(command), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["cv_error"] < 0.1


def test_the_worked_example_is_a_learner(tmp_path, monkeypatch, capsys):
    source = tmp_path / "centroid.py"
    source.write_text(example_under("Adding a learner"), "utf-8")
    monkeypatch.setattr(algorithms, "__path__", [*algorithms.__path__, str(tmp_path)])
    monkeypatch.setitem(catalogue._LEARNERS, "centroid", "centroid:NearestCentroid")
    table = tmp_path / "points.csv"
    table.write_text("x,y,label\n0,0,a\n1,2,a\n8,1,a\n9,9,b\n11,7,b\n", encoding="utf-8")
    assert main(["fit", str(table), "--model", "centroid", "--set", "centre=median", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["parameters"] == {"centres": [[1, 1], [10, 8]]}
