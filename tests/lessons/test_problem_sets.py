"""Every answer of every built-in problem set is right, and marking gives it its marks."""

import inspect
import re

import numpy as np
import pytest

from playground.lessons import code_cases
from playground.lessons.code_checks import check_code
from playground.lessons.formula_answers import judge_formula
from playground.lessons.giveaways import broken_seal
from playground.lessons.hand_in import hand_in_bytes
from playground.lessons.lesson import FormulaQuestion
from playground.lessons.marking import Marker
from playground.lessons.rules import opening_scene
from playground.lessons.work import Work
from playground.workbench.model_edits import set_code
from tests.lessons.playing import LESSONS, PROBLEM_SETS, Played
from tests.lessons.problem_set_answers import ANSWERS


def agrees(question, computed):
    """Whether the question's answer has the computed value, at the function's default arguments."""
    values = {name: each.default for name, each in inspect.signature(computed).parameters.items()}
    text = re.sub(
        r"\w+", lambda word: f"({values[word[0]]})" if word[0] in values else word[0], question.answer
    )
    numbers = FormulaQuestion(answer=str(np.round(computed(), 4).tolist()), tolerance=1e-3)
    return judge_formula(numbers, text) == (True, "")


def attempt(page, settings):
    start = Played(page, opening_scene(page))
    return start.add(settings["add"]) if "add" in settings else start.supposing(**settings)


@pytest.mark.parametrize("key", PROBLEM_SETS)
def test_an_experiment_is_not_solved_by_a_new_seed_or_by_one_slider_at_its_end(key):
    page = LESSONS[key].pages[3]
    described = page.scene.models[0].learner.describe()
    offered = [name.removeprefix("setting:") for name in page.content.controls if "setting:" in name]
    tries = [{name: end} for name in offered for end in described[name].slider or ()]
    assert [each for each in [{"seed": 1}, *tries] if attempt(page, each).solved] == []
    assert not any(broken_seal(LESSONS[key].pages, at) for at in range(5))


@pytest.mark.parametrize("key", PROBLEM_SETS)
def test_right_work_earns_every_mark_and_untouched_work_earns_none(key, tmp_path, monkeypatch):
    monkeypatch.setattr(code_cases, "HIDDEN_SEEDS", code_cases.HIDDEN_SEEDS[:1])  # for speed
    lesson, answers = LESSONS[key], ANSWERS[key.removeprefix("set-")]
    predict, derive, code, experiment, explain = lesson.pages
    assert explain.content.writing.guide and all(page.content.notes for page in lesson.pages)
    assert agrees(derive.content.formula, answers.formula)
    right = [
        Work(choice=predict.content.options.index(answers.shown(Played(predict, predict.scene)))),
        Work(formula=derive.content.formula.answer),
        Work(set_code(code.scene, 0, code_cases.solution_text(code))),
        Work(attempt(experiment, answers.settings).scene),
        Work(text="An answer for the lecturer to read."),
    ]
    untouched = [Work(opening_scene(page)) for page in lesson.pages]
    for name, work in (("right", right), ("untouched", untouched)):
        (tmp_path / f"{name}.handin").write_bytes(hand_in_bytes(lesson, name, work))
    marks = {each.name: each.pages for each in Marker(lesson, tmp_path)}
    assert [(page.score, page.remark) for page in marks["right"][:4]] == [(1, "")] * 4
    assert marks["right"][4].written and not marks["untouched"][4].written
    assert [page.score for page in marks["untouched"]] == [0] * 5


def test_ridge_regression_as_the_page_states_it_is_right():
    page = LESSONS["set-features"].pages[2]
    assert r"(X^T X + n \lambda D)" in page.content.text
    answer = """import numpy as np
def ridge(X, y, l2):
    D = np.eye(X.shape[1])
    D[-1, -1] = 0
    return np.linalg.solve(X.T @ X + len(X) * l2 * D, X.T @ y)
"""
    assert [each.problem for each in check_code(page, answer, code_cases.visible_cases(page))] == [""]
