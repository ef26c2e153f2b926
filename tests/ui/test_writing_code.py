"""Writing a rule on the Code page, and setting it as homework, through the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest

from playground.figures.status import STOPPED_FOR_TYPING
from playground.files.recovery import Recovery
from playground.files.scene_file import read_scene
from playground.lessons.lesson_file import read_lesson
from playground.lessons.marking import Marker
from playground.sandbox.user_code import code_of
from playground.ui.files.autosaver import recovery_folder
from playground.workbench.model_edits import model_titles
from tests.ui.driver import last_scene, until
from tests.ui.test_homework import hand_in_as, open_lesson

BODY = """for _ in range(epochs):
for i in range(len(X)):
if y[i] * (X[i] @ theta) <= 0:
theta = theta + y[i] * X[i]
yield i, theta"""


def type_code(user, text):
    editor = user.find("rule_code")
    editor.start_typing()
    for line in text.split("\n"):
        QTest.keyClicks(editor, line)
        QTest.keyClick(editor, Qt.Key.Key_Return)


def run(user, old="", new=""):
    editor = user.find("rule_code")
    if old:
        editor.moveCursor(editor.textCursor().MoveOperation.Start)
        assert editor.find(old)
        editor.insertPlainText(new)
    QTest.keyClick(editor, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)


@pytest.fixture
def coder(user):
    user.use("blobs", "perceptron")
    user.act("show_code")
    user.window.findChild(QAction, "edit_signatures").trigger()
    type_code(user, BODY)
    return user


def test_typed_code_runs_beside_the_built_in_rule_and_its_mistakes_are_shown(coder):
    assert model_titles(coder.scene) == ["Perceptron", "Perceptron, your code"]
    run(coder)
    coder.rest()
    assert coder.find("code_that_runs").text() == "Your code gives the same run as the built-in rule."
    lines = coder.find("rule_code").toPlainText().split("\n")
    update = lines.index("                theta = theta + y[i] * X[i]") + 1
    assert coder.find("rule_code")._notes[update][0].startswith("theta (3,) = [")

    run(coder, "+ y[i] * X[i]", "+ 2 * y[i] * X[i]; print('point', i)")
    coder.rest()
    assert coder.workspace.difference.found.step == 1 and "step 1" in coder.find("timeline").toolTip()
    assert coder.find("your_value").isVisible() and coder.find("built_in_value").isVisible()
    coder.press("show_difference")
    coder.rest()
    assert coder.frame.number == 1 and coder.find("code_output").toPlainText() == "point 0"

    run(coder, "2 * y[i]", "y")
    coder.rest()
    error = coder.find("code_error").text()
    assert error.startswith(f"Line {update}:") and "(160,)" in error and "(3,)" in error
    assert coder.find("rule_code").extraSelections()[0].cursor.blockNumber() == update - 1


def test_typing_interrupts_an_endless_loop_and_unfinished_code_is_kept(coder, home):
    run(coder, "yield i, theta", "while True: pass")
    assert coder.run_manager.current_frame() is None
    type_code(coder, "x = (")
    until(lambda: (frame := coder.run_manager.current_frame()) and frame.problem == STOPPED_FOR_TYPING)
    text = coder.find("rule_code").toPlainText()
    coder.document.activate(0)
    assert coder.find("rule_code").isReadOnly()
    coder.document.activate(1)
    assert coder.find("rule_code").toPlainText() == text

    coder.choose("model_picker", "knn")
    coder.shell.writer.flush()
    kept = [read_scene(each.path) for each in Recovery(recovery_folder(home, "points")).entries()]
    assert text in [code_of(scene.models[-1].learner) for scene in kept]
    coder.act("undo")
    assert coder.find("rule_code").toPlainText() == text
    QTest.keyClicks(coder.find("rule_code"), "#")
    coder.window.close()
    assert code_of(last_scene(home)[0].models[1].learner) == f"#{text}"


def test_a_coding_task_is_written_solved_handed_in_and_marked(user, pick, tmp_path):
    user.use("blobs", "perceptron")
    user.act("write_lesson")
    QTest.keyClicks(user.find("lesson_title"), "Week 2")
    user.press("add_page")
    user.find("edit_coding_task").setPlainText("Write the perceptron.")
    user.press("take_solution")
    copy = pick("copy.lesson")
    user.press("save_students_copy")
    user.rest()
    own = user.window.lessons.editor.draft.lesson
    assert "mistakes += 1" in own.pages[0].content.coding.solution
    assert "mistakes += 1" not in copy.read_text(encoding="utf-8") and read_lesson(copy).title == "Week 2"

    user.window.lessons.editor.hide()
    player = open_lesson(user, copy)
    (tmp_path / "in").mkdir()
    assert "yield i" not in user.find("rule_code").toPlainText()
    type_code(user, BODY.replace("<=", "<"))
    run(user)
    user.rest()
    assert "perceptron: It stops after 0 yields" in user.find("challenge_checks").text()
    assert "page 1" in hand_in_as(user, pick, "in/ben.handin", "Ben")[1]
    run(user, "<", "<=")
    user.rest()
    assert player.progress.work[0].code_passes
    hand_in_as(user, pick, "in/cleo.handin", "Cleo")
    assert [each.pages[0].score for each in Marker(own, tmp_path / "in")] == [0, 1]
