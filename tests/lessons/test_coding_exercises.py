"""Every built-in coding exercise accepts a right answer, and explains the usual mistakes."""

import pytest

from playground.lessons import code_cases
from playground.lessons.code_cases import marking_cases, visible_cases
from playground.lessons.code_checks import check_code
from tests.lessons.exercise_answers import ANSWERS
from tests.lessons.playing import LESSONS, PROBLEM_SETS

EXERCISES = {
    page.content.title: page
    for key, each in LESSONS.items()
    if key not in PROBLEM_SETS
    for page in each.pages
    if page.content.coding
}


@pytest.mark.parametrize("title", EXERCISES)
def test_an_exercise_tells_right_from_wrong(title, monkeypatch):
    monkeypatch.setattr(code_cases, "HIDDEN_SEEDS", code_cases.HIDDEN_SEEDS[:1])  # for speed
    page, (answer, *mistakes) = EXERCISES[title], ANSWERS[title]
    text = f"import numpy as np\n{answer}"
    results = check_code(page, text, marking_cases(page))
    assert [each.problem for each in results] == [""] * answer.count("def ")
    cases = visible_cases(page)
    for old, new, words in mistakes:
        assert old in text
        problems = [each.problem for each in check_code(page, text.replace(old, new), cases) if each.problem]
        assert len(problems) == 1 and words in problems[0], (old, problems)
