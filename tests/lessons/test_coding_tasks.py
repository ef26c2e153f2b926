"""Coding tasks: the student's copy, the cases, ties, partial credit and bad code."""

import json
from functools import partial

import pytest

import algorithms
from playground.cli import main
from playground.lessons.code_cases import marking_cases, starter_text, visible_cases
from playground.lessons.code_checks import check_code
from playground.lessons.copies import lacks_answers, students_copy
from playground.lessons.giveaways import giveaway
from playground.lessons.hand_in import hand_in_bytes
from playground.lessons.judging import right_number
from playground.lessons.lesson import (
    Challenge,
    CodingTask,
    Condition,
    Lesson,
    NumberQuestion,
    Page,
    PageContent,
)
from playground.lessons.lesson_file import lesson_bytes, lesson_from_json, read_lesson
from playground.lessons.marking import Marker
from playground.lessons.rules import objections, opening_scene
from playground.lessons.work import Work
from playground.limits import UserError
from playground.sandbox import user_code
from playground.sandbox.rule_text import rule_text
from playground.sandbox.sandbox import Sandbox
from playground.workbench.model_edits import set_code
from playground.workbench.registry import workbench_of_model
from tests.lessons.exercise_answers import ANSWERS
from tests.lessons.homework import FIXTURES

USUAL = "import numpy as np\n" + ANSWERS["The perceptron"][0]
WITH_MARGIN = USUAL.replace("<= 0", "<= 1.25")


def page_for(model, sample, **task):
    scene = workbench_of_model(model).sample_scene(sample, algorithms.create(model))
    return Page(PageContent(coding=CodingTask(task="Write it.", **task)), scene)


def passes(page, text, cases=marking_cases):
    return [not each.problem for each in check_code(page, text, cases(page))]


def test_a_students_copy_checks_against_the_solution_without_holding_it():
    page = page_for("perceptron", "blobs", solution=WITH_MARGIN)
    left_on_canvas = set_code(page.scene, 0, WITH_MARGIN)
    lesson = Lesson("Margins", (page._replace(scene=left_on_canvas), Page(PageContent(), left_on_canvas)))
    data = lesson_bytes(students_copy(lesson))
    assert b"<= 1.25" not in data
    for copy in (lesson_from_json(json.loads(data), "copy"), read_lesson(FIXTURES / "coding-copy.lesson")):
        assert lacks_answers(copy) and not copy.pages[0].content.coding.follows_built_in_rule
        assert passes(copy.pages[0], WITH_MARGIN, visible_cases) == [True]
        assert passes(copy.pages[0], USUAL, visible_cases) == [False]


def test_a_draft_of_the_solution_leaves_other_pages_but_other_code_stays():
    page = page_for("perceptron", "blobs", solution=WITH_MARGIN)
    texts = (f"# First try\n{WITH_MARGIN}\ndef helper():\n    pass\n", USUAL)
    others = [Page(PageContent(), set_code(page.scene, 0, text)) for text in texts]
    copy = students_copy(Lesson("Margins", (*others, page)))
    assert [user_code.code_of(each.scene.models[0].learner) for each in copy.pages] == [None, USUAL, None]


@pytest.mark.parametrize("cases", ["", "not base 64!", "AAAA" * 9])
def test_damaged_cases_are_named(cases):
    with pytest.raises(UserError, match="damaged"):
        visible_cases(page_for("perceptron", "blobs", withheld=True, cases=cases))


def test_the_author_hears_of_a_broken_solution_and_of_a_starter_that_passes():
    broken = page_for("perceptron", "blobs", solution=USUAL.replace("label * x", "label * z"))
    assert "The solution fails. Line 7" in giveaway(broken)
    with pytest.raises(UserError, match="page 1"):
        students_copy(Lesson("", (broken,)))
    assert "already earns" in giveaway(page_for("perceptron", "blobs", starter=USUAL))
    assert giveaway(page_for("perceptron", "blobs")) == ""


def test_remembering_the_visible_answers_earns_nothing():
    page = page_for("perceptron", "blobs")
    items = [(i, theta.tolist()) for i, theta in visible_cases(page)[0].answer]
    text = f"def perceptron(X, y, theta, epochs):\n    for item in {items}:\n        yield item"
    assert passes(page, text, visible_cases) == [True] and passes(page, text) == [False]


def test_the_sign_of_an_axis_is_free_but_their_order_is_not():
    text = """import numpy as np
def principal_axes(X):
    variances, axes = np.linalg.eigh(np.cov(X.T, bias=True))
    return X.mean(axis=0), SIGN * axes.T[::-1], variances[::-1]"""
    page = page_for("pca", "stretched")
    assert passes(page, text.replace("SIGN", "1")) == passes(page, text.replace("SIGN", "-1")) == [True]
    assert passes(page, text.replace("SIGN", "1").replace("[::-1]", "")) == [False]


def test_marking_gives_credit_by_function_and_survives_bad_code(tmp_path, monkeypatch):
    monkeypatch.setattr(user_code, "Sandbox", partial(Sandbox, seconds=0.5))
    page = page_for("kmeans", "round")
    lesson, right = Lesson("Clusters", (page,)), rule_text(page.scene.models[0].learner)
    texts = {
        "a endless": right.replace(
            "    distances = ((X[:, None]", "    while True: pass\n    d = ((X[:, None]"
        ),
        "b refused": "import os\n" + right,
        "c half": right.replace("argmin", "argmax"),
        "d unfinished": "def assign(",
        "e untouched": starter_text(page),
        "f right": right,
    }
    for name, text in texts.items():
        work = Work(scene=set_code(page.scene, 0, text), code_passes=True)
        (tmp_path / f"{name}.handin").write_bytes(hand_in_bytes(lesson, name, [work]))
    marks = [each.pages[0] for each in Marker(lesson, tmp_path)]
    assert [each.score for each in marks] == [0.5, 0, 0.5, 0, 0, 1]
    assert "loops end" in marks[0].remark and "Line 1" in marks[1].remark and not marks[-1].remark


def test_a_measure_is_that_of_the_run_that_a_student_with_right_code_sees(tmp_path):
    task = page_for("perceptron", "blobs", solution=WITH_MARGIN)
    asks, solved = NumberQuestion(question="Steps?", measure="steps"), set_code(task.scene, 0, WITH_MARGIN)
    seen = [right_number(Page(PageContent(number=asks), scene)) for scene in (solved, task.scene)]
    assert seen[0] != seen[1]
    coding = task._replace(content=task.content.model_copy(update={"number": asks}))
    lesson = Lesson("Margins", (coding, Page(PageContent(number=asks), solved)))
    work = [Work(scene=solved, number=seen[0]), Work(number=seen[1])]
    (tmp_path / "a.handin").write_bytes(hand_in_bytes(students_copy(lesson), "Ada", work))
    assert [page.score for page in next(iter(Marker(lesson, tmp_path))).pages] == [1, 1]


def test_feedback_shows_the_students_code_even_if_it_is_broken(tmp_path, qapp):
    page = page_for("perceptron", "blobs", solution=WITH_MARGIN)
    (tmp_path / "own.lesson").write_bytes(lesson_bytes(lesson := Lesson("Margins", (page,))))
    for name, text in (("a", "def perceptron("), ("b", USUAL)):
        work = Work(scene=set_code(page.scene, 0, text))
        (tmp_path / f"{name}.handin").write_bytes(hand_in_bytes(lesson, name, [work]))
    assert main(["mark", str(tmp_path / "own.lesson"), str(tmp_path), "--feedback", str(tmp_path)]) == 0
    broken, usual = ((tmp_path / f"{name}.html").read_text(encoding="utf-8") for name in "ab")
    assert "<pre>def perceptron(</pre>" in broken and "&lt;= 0" in usual and "Your scene" in usual
    assert "&lt;= 1.25" not in broken + usual and "You gave none" not in broken + usual


def test_a_challenge_cannot_be_solved_by_replacing_the_rule():
    page = page_for("perceptron", "blobs")
    challenge = Challenge(conditions=[Condition(measure="train_error", at_most=0)])
    with_task = page._replace(content=page.content.model_copy(update={"challenge": challenge}))
    without = page._replace(content=PageContent(challenge=challenge))
    scene = set_code(opening_scene(page), 0, USUAL)
    assert not objections(with_task, scene, 0)
    assert "the code" in objections(without, scene, 0)[0].remark
