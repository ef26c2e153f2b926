"""Commenting on hand-ins in the window, and giving the marks back."""

from zipfile import ZipFile

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from playground.lessons.hand_in import read_hand_in
from tests.lessons.homework import LESSON
from tests.lessons.test_gradebook import CANVAS, WRONG, canvas_row, work
from tests.ui.driver import until
from tests.ui.test_homework import hand_in_as


def test_a_zip_is_marked_commented_on_and_returned(user, pick, tmp_path, monkeypatch):
    user.window.lessons.player.play(LESSON)
    with ZipFile(pick("class.zip"), "w") as archive:
        archive.writestr("a_1_7_week.handin", work("Ada"))
        archive.writestr("mailed.handin", work("Bo", WRONG))
    user.act("mark_zip")
    until(user.find("save_marks").isEnabled)
    marks = user.window.lessons.marks
    marks.open(0, 1)
    until(user.find("page_comment").isVisible)
    user.find("page_comment").setPlainText("Look at k = n.")
    marks.open(1, 1)
    until(lambda: not user.find("page_comment").toPlainText())
    user.find("earlier_comments").setCurrentIndex(0)
    user.find("earlier_comments").activated.emit(0)
    user.type("page_mark", "0.5")

    user.shell.writer.flush()
    marks.mark(LESSON, tmp_path / "class.zip")  # all of it is read back from the disk
    until(lambda: len(marks.sheet.rows) == 2 and user.find("save_marks").isEnabled())
    sheet = CANVAS.replace(LESSON.title, "Other")
    pick("sheet.csv").write_bytes((sheet + canvas_row(1) + canvas_row(2)).encode())
    user.press("fill_gradebook")
    user.choose("gradebook_column", "Other (81)")
    assert "1 of 2 students" in user.find("gradebook_state").text()
    user.choose("gradebook_match_1", "2")
    filled = pick("filled.csv")
    user.press("gradebook_save")
    until(lambda: filled.exists() and not user.shell.background_task.isVisible())
    assert filled.read_bytes().decode() == sheet + canvas_row(1, 2) + canvas_row(2, 0.5)

    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "feedback"))
    user.press("write_feedback")
    until(lambda: "Wrote 2 feedback files" in user.status)
    page = (tmp_path / "feedback/mailed.html").read_text(encoding="utf-8")
    assert "Look at k = n." in page and "0.5 of 6" in page and "Ada" not in page


def test_hand_in_stores_the_id_that_the_student_types(user, pick):
    user.window.lessons.player.play(LESSON)
    user.shell.preferences.name, user.shell.preferences.student_id = "Ada", "s1"
    assert read_hand_in(hand_in_as(user, pick, "a.handin")[0]).student_id == "s1"
    user.act("hand_in")
    QTest.keyClicks(user.window.findChildren(QLineEdit, "student_name")[-1], " King")
    assert not user.window.findChildren(QLineEdit, "student_id")[-1].text()
