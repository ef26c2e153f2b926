"""A question that asks for a formula, from the editor to the marks."""

import json
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.cli import main
from playground.lessons.formula_answers import how_to_answer
from playground.lessons.handout import handout_blocks
from playground.lessons.lesson import FormulaQuestion, Lesson, Page
from playground.lessons.lesson_file import read_lesson
from tests.lessons.playing import LESSONS
from tests.ui.driver import LEFT, until
from tests.ui.lesson_actions import add_page, click_tab, open_editor
from tests.ui.test_homework import hand_in_as, mark_in_window, open_lesson, shows


def test_a_formula_is_asked_answered_and_marked(user, pick, tmp_path, monkeypatch):
    user.use("moons", "knn")
    user.act("write_lesson")
    QTest.keyClicks(user.find("lesson_title"), "Gradients")
    user.press("add_page")
    user.find("edit_formula_question").setPlainText("What is the gradient?")
    user.type("edit_formula_variables", "w, e")
    assert '"e" is not a variable' in user.find("formula_fault").text()
    user.type("edit_formula_variables", "w, s > 0")
    user.type("edit_formula_answer", "[714w / s, log(s)]")
    user.find("edit_formula_explanation").setPlainText("By the chain rule.")
    assert not user.find("formula_fault").text()
    for button, file in (("save_lesson", "own.lesson"), ("save_students_copy", "students.lesson")):
        path = pick(file)
        user.press(button)
        until(path.exists)
    own, copy = (read_lesson(tmp_path / name).pages[0] for name in ("own.lesson", "students.lesson"))
    asked = {"question": "What is the gradient?", "variables": "w, s > 0", "withheld": True}
    assert copy.content.formula.model_dump(exclude_defaults=True) == asked
    assert "714" in str(handout_blocks(own, True)) and "714" not in str(handout_blocks(own, False))

    user.press("try_lesson")
    for typed, verdict in (("[w, s]", "Not quite"), ("[714 s^-1 w; ln(s)]", "By the chain rule")):
        user.type("answer_formula", typed)
        shows(user, verdict)

    (tmp_path / "class").mkdir()
    answers = {
        "Broken": "[714w / s, log(s)] +",
        "Right": "(w 714/s, 2log(sqrt(s)))",
        "Wrong": "[714w, log(s)]",
    }
    for name, typed in answers.items():
        open_lesson(user, path)
        user.type("answer_formula", typed)
        assert not user.find("check_formula").isVisible()
        if name != "Broken":
            until(lambda: user.find("answer_formula_preview").image)
        file, still_open = hand_in_as(user, pick, f"class/{name}.handin", name)
        assert still_open.startswith("Still open" if name == "Broken" else "Nothing")
    open_lesson(user, path)
    assert user.find("answer_formula").text() == answers["Wrong"]
    claim = json.loads(file.read_bytes())
    claim["pages"][0]["formula_is_right"] = True
    file.write_text(json.dumps(claim), encoding="utf-8")

    out = tmp_path / "marks.csv"
    assert main(["mark", str(tmp_path / "own.lesson"), str(tmp_path / "class"), "--csv", str(out)]) == 0
    broken, right, wrong = out.read_text(encoding="utf-8-sig").splitlines()[1:]
    assert ",Broken,0,1," in broken and "cannot be judged" in broken
    assert ",Right,1,1," in right and ",Wrong,0,1," in wrong
    assert main(["mark", str(path), str(tmp_path / "class")]) == 2

    mark_in_window(user, pick, monkeypatch, "own.lesson", tmp_path / "class")
    until(user.find("save_marks").isEnabled)
    table = user.find("marks_table")
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(2, 2)).center())
    shows(user, "Not right")
    assert user.find("answer_formula").text() == answers["Wrong"] and user.find("answer_formula").isReadOnly()


@pytest.mark.parametrize(
    ("variables", "shown"),
    [
        ("", "Use numbers only."),
        ("x; 0 <= p < 1/2,", r"Variables: $x$, $p$, where $0 \leq p < \frac{1}{2}$."),
        ("y in {-1, 1}, pi ≥ x", r"Variables: $y$, $x$, where $y \in \{ -1 , 1 \}$ and $\pi \geq x$."),
        ("theta, x1", r"Variables: $\theta$, $x_{1}$. Type $\theta$ as `theta` and $x_{1}$ as `x1`."),
    ],
)
def test_the_variables_are_typeset(variables, shown):
    assert how_to_answer(FormulaQuestion(variables=variables)) == shown


def test_a_page_can_do_without_its_canvas(user):
    open_editor(user)
    add_page(user, "moons", "knn", "Think.")
    click_tab(user, 1)
    user.find("page_canvas").click()
    user.press("try_lesson")
    assert not user.find("stage").isVisible() and user.find("lesson_panel").width() > 600
    until(lambda: not user.status)
    user.act("leave_lesson")
    assert user.find("stage").isVisible()


def test_no_page_of_a_lesson_with_a_coding_task_shows_the_rule(user):
    _, _, coding, (content, scene), _ = LESSONS["set-perceptron"].pages
    browsing = Page(content.model_copy(update={"inspector": "code"}), scene)
    for pages, is_shown in (((browsing,), True), ((browsing, coding), False)):
        user.window.lessons.player.play(Lesson("Mixed", pages))
        user.rest()
        assert ("def perceptron" in user.find("rule_code").toPlainText()) == is_shown


def test_the_answer_field_can_be_clicked_on_a_page_that_hides_the_canvas(user):
    open_lesson(user, Path(__file__).parents[2] / "assets/lessons/67-set-kernel-regression.lesson")
    user.rest()
    for _ in range(2):
        user.canvas.setFocus()
        while user.canvas.isVisible():
            user.press("next_page_button")
        assert QApplication.focusWidget() is user.canvas  # so that Space presses no button
        field = user.find("answer_formula")
        field.setFocus(Qt.FocusReason.MouseFocusReason)
        assert QApplication.focusWidget() is field
        user.press("previous_page_button")
