import csv
import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel, QWidget

from playground.cli import main
from playground.files.preferences import load_preferences
from playground.lessons.copies import students_copy
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.lesson_file import lesson_bytes, read_lesson
from playground.lessons.progress import Progress
from tests.lessons.homework import LESSON, PATH, hand_in, revised, scene
from tests.lessons.playing import LESSONS
from tests.ui.driver import LEFT, until
from tests.ui.lesson_actions import page_text
from tests.ui.test_unsaved import full, warning  # noqa: F401


def open_lesson(user, path=PATH, name=None):
    player = user.window.lessons.player
    player.leave()
    user.window.files.open(path)
    if name is not None:
        until(lambda: user.window.findChild(QWidget, "name_dialog"))
        user.find("student_name").setText(name)
        user.press("name_accept")
    until(lambda: player.lesson is not None)
    return player


def shows(user, words):
    until(lambda: words in page_text(user))


def hand_in_as(user, pick, file, name=None):
    path = pick(file)
    user.act("hand_in")
    still_open = user.find("summary_open").text()
    if name is not None:
        user.find("student_name").setText(name)
    user.press("hand_in_save")
    user.shell.writer.flush()
    return path, still_open


def mark_in_window(user, pick, monkeypatch, lesson, folder):
    user.window.lessons.player.leave()
    pick(lesson)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    user.act("mark_hand_ins")
    user.shell.writer.wait()
    return user.window.lessons.marks


def test_homework_is_written_taken_by_three_students_and_marked(user, pick, tmp_path, monkeypatch):
    user.use("moons", "knn", k=160)
    user.act("write_lesson")
    QTest.keyClicks(user.find("lesson_title"), "Week 1")
    user.press("lesson_personal")
    user.press("add_page")
    user.choose("edit_measure_1", "test_error")
    user.type("edit_at_most_1", "15%")
    user.type("edit_worth", "2")
    user.press("add_page")
    user.find("edit_options").setPlainText("$k = 1$\n$k = n$")
    user.choose("edit_answer", 1)
    user.find("edit_writing").setPlainText("Why?")
    user.type("edit_worth", "4")
    for button, file in (("save_lesson", "own.lesson"), ("save_students_copy", "students.lesson")):
        path = pick(file)
        user.press(button)
        until(path.exists)
    (tmp_path / "class").mkdir()

    for name, k, option in (("Right", 5, 2), ("Wrong", 159, 1), ("Sly", 5, 1)):
        open_lesson(user, path, name)
        user.type("setting_k", str(k))
        user.press("commit_challenge")
        until(
            lambda: "Test error: " in (text := user.find("challenge_checks").text()) and "sealed" not in text
        )
        user.press("next_page_button")
        user.press(f"option_{option}")
        shows(user, "Your answer")
        QTest.keyClicks(user.find("answer_text"), "All vote alike." * (name == "Right"))
        file, still_open = hand_in_as(user, pick, f"class/{name}.handin")
        assert still_open.startswith(
            {"Right": "Nothing", "Wrong": "Still open: pages 1, 2"}.get(name, "Still")
        )
    sly = json.loads(file.read_text(encoding="utf-8"))
    sly["pages"][0]["scene"]["data"]["points"]["label"][0] ^= 1
    file.write_text(json.dumps(sly), encoding="utf-8")

    marks = mark_in_window(user, pick, monkeypatch, "own.lesson", tmp_path / "class")
    until(user.find("save_marks").isEnabled)
    table = user.find("marks_table")
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 3)).center())
    until(user.find("written_score").isVisible)
    assert (
        user.find("answer_text").toPlainText() == "All vote alike." and user.find("answer_text").isReadOnly()
    )
    user.type("written_score", "1.5")
    assert marks.sheet.hardest_first()[0].startswith("29.2% on page 2")
    in_window = pick("window.csv")
    user.press("save_marks")
    until(in_window.exists)

    out = tmp_path / "marks.csv"
    assert main(["mark", str(tmp_path / "own.lesson"), str(tmp_path / "class"), "--csv", str(out)]) == 0
    assert out.read_bytes() == in_window.read_bytes()
    assert [row[1:] for row in csv.reader(out.read_text(encoding="utf-8-sig").splitlines())][1:] == [
        ["Right", "5.5", "6", "2", "3.5", ""],
        ["Sly", "0", "6", "0", "0", "Page 1: the given points had been changed."],
        ["Wrong", "0", "6", "0", "0", ""],
    ]


def test_a_page_keeps_its_work_through_turns_a_crash_and_a_reset(open_window, home):
    user = open_window()
    player = open_lesson(user)
    player.turn_to(3)
    user.type("answer_number", "59")
    shows(user, "Not quite")
    user.type("answer_number", "60,2")
    shows(user, "Right")
    QTest.keyClicks(user.find("answer_text"), "r e n")
    user.act("reset_page")
    assert user.find("answer_text").toPlainText() == user.find("answer_number").text() == ""
    user.act("undo")
    assert (user.find("answer_text").toPlainText(), user.find("answer_number").text()) == ("r e n", "60.2")
    user.act("previous_page")
    user.press("open_hint")
    shows(user, "Hint 1")
    assert "Hint 2" not in page_text(user)
    user.type("setting_k", "3")
    user.press("commit_challenge")
    shows(user, "Solved")
    assert not user.find("open_hint").isVisible()
    user.act("next_page")
    user.act("previous_page")
    shows(user, "Solved")
    until(lambda: (stored := Progress(LESSON).load(home)).work[2].solved and stored.index == 2)  # unasked

    later = open_window()
    assert open_lesson(later).index == 2 and later.document.learner.k == 3
    shows(later, "Solved")
    user.act("undo")
    user.act("undo")
    assert user.document.learner.k == 60 and not user.scene.points.test.any()


def test_the_lesson_that_was_open_comes_back_at_launch_unless_it_was_left(open_window, home):
    user = open_window()
    open_lesson(user).turn_to(2)
    user.window.close()
    later = open_window()
    later.window.lessons.reopen()
    assert later.shell.preferences.lesson == ""  # in case it is what brings the window down
    until(lambda: later.window.lessons.player.index == 2)
    later.act("leave_lesson")
    later.window.close()
    assert load_preferences(home).lesson == ""


def test_each_question_stays_in_view_above_its_answer_and_next_forfeits_none(user):
    lesson = students_copy(revised(revised(LESSON, 1, text="Words. " * 400), 3, text="Words. " * 400))
    (player := user.window.lessons.player).play(lesson, 1)
    for page, pairs in (
        (1, {"prediction": "option_1"}),
        (3, {"number": "answer_number", "writing": "answer_text"}),
    ):
        player.turn_to(page)
        user.rest()
        for name, answer in pairs.items():
            question, field = user.find(f"{name}_question"), user.find(answer)
            assert question.toPlainText() and question.verticalScrollBar().maximum() == 0
            assert (
                0 < field.mapTo(user.window, QPoint()).y() - question.mapTo(user.window, QPoint()).y() < 130
            )
    assert not user.find("lesson_panel").isAncestorOf(user.find("results_panel"))
    user.type("answer_number", "3/8")
    assert player.progress.work[3].number == 0.375
    player.turn_to(1)
    user.press("next_page_button")
    assert player.index == 2 and not player.progress.work[1].revealed


def test_editing_keeps_the_right_answer_and_a_picture_that_is_moved(user, pick):
    user.act("write_lesson")
    user.press("add_page")
    draft, options, text = user.window.lessons.editor.draft, user.find("edit_options"), user.find("edit_text")
    options.setPlainText("Up\nDown")
    user.choose("edit_answer", 1)
    for lines, answer in (("Level\nUp\nDown", 2), ("Level\nUp\nDownwards", 2), ("Up\nDownwards", 1)):
        options.setPlainText(lines)
        assert draft.lesson.pages[0].content.prediction.answer == answer
    QImage(9, 9, QImage.Format.Format_RGB32).save(str(pick("a.png")))
    user.press("add_picture")
    line, pictures = text.toPlainText(), draft.lesson.pages[0].content.pictures
    text.clear()
    user.press("add_page")
    text.setPlainText(line)
    assert pictures and [page.content.pictures for page in draft.lesson.pages] == [{}, pictures]
    assert len({page.content.title for page in draft.lesson.pages}) == 2
    user.press("save_students_copy")
    assert user.find("editor_message").text().startswith("Give the lesson a title")


def test_a_hand_in_opens_again_as_that_work(user, pick, home):
    player = open_lesson(user)
    player.turn_to(1)
    user.press("option_2")
    user.act("hand_in")
    user.press("hand_in_save")
    assert user.find("summary_open").text() == "Type your name first."
    user.press("summary_close")
    path, _ = hand_in_as(user, pick, "mine.handin", "Ada")
    player.start_over()
    assert open_lesson(user, path).progress.work[1].choice == 1 and player.progress.name == "Ada"


def test_a_revised_lesson_says_so_and_shows_what_was_set_aside(user, tmp_path):
    open_lesson(user).turn_to(3)
    QTest.keyClicks(user.find("answer_text"), "<b>Mine</b>")
    (path := tmp_path / "new.lesson").write_bytes(lesson_bytes(revised(LESSON, 3, writing=None)))
    open_lesson(user, path)
    assert "revised" in user.find("lesson_notice").text()
    user.act("lesson_summary")
    assert user.find("set_aside_1").text() == "Count: <b>Mine</b>"


def test_progress_that_cannot_be_saved_is_offered_as_a_hand_in(user, home, full, pick):  # noqa: F811
    full.add(home / "progress")
    open_lesson(user).turn_to(1)
    user.press("option_2")
    assert open_lesson(user).progress.work[1].choice == 1
    assert warning(user).startswith("Your work on the lesson is not being saved") and not user.window.close()
    path = pick("kept.handin")
    user.press("quit_save_as")
    assert (
        json.loads(path.read_text(encoding="utf-8"))["pages"][1]["choice"] == 1
        and not user.window.isVisible()
    )


def test_written_answers_are_read_one_after_another_with_the_keyboard(user, pick, monkeypatch, tmp_path):
    (path := tmp_path / "own.lesson").write_bytes(PATH.read_bytes())
    for name in "ABC":
        hand_in(tmp_path / "class" / f"{name}.handin", name, [None, None, None, {"text": name}])
    marks = mark_in_window(user, pick, monkeypatch, path, tmp_path / "class")
    until(user.find("save_marks").isEnabled)
    user.press("next_unread")
    for name, score in (("A", None), ("B", "1"), ("C", "0.5"), ("A", "0")):
        until(
            lambda name=name: (
                user.find("written_score").hasFocus() and user.find("answer_text").toPlainText() == name
            )
        )
        if score is None:
            user.press("next_unread")
        else:
            QTest.keyClicks(user.find("written_score"), score)
            user.key("Return")
    assert [marks.sheet.cells(row)[2] for row in marks.sheet.rows] == [0, 1, 0.5]
    assert user.find("written_score").text() == "0"
    user.find("written_score").selectAll()
    QTest.keyClicks(user.find("written_score"), "0.25")
    user.act("previous_page")  # without Enter
    assert marks.sheet.cells(marks.sheet.rows[0])[2] == 0.25


def test_marking_can_be_cancelled(user, pick, monkeypatch, tmp_path):
    (path := tmp_path / "own.lesson").write_bytes(
        lesson_bytes(revised(LESSON, 2, controls=["picker", "settings"]))
    )
    hand_in(tmp_path / "class" / "a.handin", pages=[None, None, {"scene": scene("mlp", epochs=10**8)}])
    mark_in_window(user, pick, monkeypatch, path, tmp_path / "class")
    until(lambda: user.find("marks_state").text() == "Marked 0 of 1 hand-in.")
    user.press("marks_cancel")
    assert user.find("marks_state").text().startswith("Cancelled after 0 of 1")


def test_a_page_keeps_its_picture_notes_and_the_choices_of_its_study(user, pick):
    user.use("sine", "linear-regression", features="poly", degree=3)
    user.page.drawer.open_page("sweep")
    user.choose("sweep_setting", "l2")
    user.type("sweep_values", "0.001 1")
    user.press("run_sweep")
    user.act("write_lesson")
    user.press("add_page")
    (picture := QImage(900, 300, QImage.Format.Format_RGB32)).fill(Qt.GlobalColor.red)
    picture.save(str(source := pick("red.png")))
    user.press("add_picture")
    source.unlink()
    user.find("edit_notes").setPlainText("Ask the room.")
    user.find("edit_options").setPlainText("$x^2$ <b>\nplain <b>")
    path = pick("own.lesson")
    user.press("save_lesson")
    until(path.exists)
    assert not user.find("lesson_editor").geometry().intersects(user.page.geometry())
    assert read_lesson(path).pages[0].content.study == {"setting": "l2", "values": "0.001 1", "folds": 5}

    open_lesson(user, path)
    user.act("speaker_notes")
    user.rest()
    shown = user.find("lesson_text").loadResource(2, "picture:picture-1")
    assert shown.pixelColor(5, 5) == Qt.GlobalColor.red and shown.width() <= user.find("lesson_text").width()
    assert user.find("speaker_notes_text").toPlainText() == "Ask the room."
    captions = [user.find(f"option_{at}").findChild(QLabel).text() for at in (1, 2)]
    assert "<img" in captions[0] and "&lt;b&gt;" in captions[0] and captions[1] == "plain <b>"
    user.press("option_1")
    assert (user.find("sweep_setting").currentData(), user.find("sweep_values").text()) == ("l2", "0.001, 1")


def test_a_second_window_that_only_turns_pages_keeps_and_hands_in_the_first_ones_work(
    open_window, home, pick
):
    first, second = open_window(), open_window()
    open_lesson(second)
    open_lesson(first).turn_to(1)
    first.press("option_2")
    first.window.close()
    second.press("next_page_button")
    file, _ = hand_in_as(second, pick, "a.handin", "Ada")
    assert Progress(LESSON).load(home).work[1].choice == 1
    assert json.loads(file.read_text(encoding="utf-8"))["pages"][1]["choice"] == 1
    assert "another window" in second.find("lesson_notice").text()


def test_work_under_another_spelling_of_the_name_is_offered(user, tmp_path):
    (path := tmp_path / "personal.lesson").write_bytes(lesson_bytes(LESSON._replace(personal=True)))
    player = open_lesson(user, path, "José García")
    player.turn_to(3)
    player.answer(text="Mine")
    for button, name, text in (("afresh", "Jose Garcia", ""), ("open", "José García", "Mine")):
        player.leave()
        user.window.files.open(path)
        until(lambda: user.window.findChild(QWidget, "name_dialog"))
        user.type("student_name", "Jose Garcia")
        until(lambda: user.window.findChild(QWidget, "similar_name"))
        user.press(f"similar_name_{button}")
        until(lambda: player.lesson is not None)
        assert (player.progress.name, player.progress.work[3].text) == (name, text)


def test_an_answer_that_is_set_as_a_percentage_is_checked_as_one(user):
    user.act("write_lesson")
    user.press("add_page")
    user.type("edit_number_answer", "1%")
    user.press("try_lesson")
    for typed, verdict in (("1", "Right"), ("100%", "Not quite"), ("1%", "Right")):
        user.type("answer_number", typed)
        shows(user, verdict)


def test_commit_shows_the_end_of_the_run_that_the_verdict_is_about(user):
    user.use("moons", "mlp", epochs=5)
    challenge = {"conditions": [{"measure": "test_error", "at_most": 1}], "sealed": True}
    page = Page(PageContent(challenge=challenge, paused=True), user.scene)
    user.window.lessons.player.play(Lesson("Commit", (page,)))
    user.press("commit_challenge")
    shows(user, "Solved")
    until(lambda: (frame := user.shell.run_manager.current_frame()) is not None and frame.finished)


def test_a_commit_that_fails_says_so_and_keeps_its_button_in_place(user):
    open_lesson(user).turn_to(2)
    user.press("commit_challenge")
    until(lambda: "Not solved" in user.find("challenge_checks").text())
    assert user.find("commit_challenge").isVisible() and not user.find("commit_challenge").isEnabled()
    user.type("setting_k", "3")
    until(lambda: "Not solved" not in user.find("challenge_checks").text())
    assert user.find("commit_challenge").isEnabled()


@pytest.mark.parametrize(("worth", "shows_the_run"), [(1, False), (0, True)])
def test_a_prediction_for_marks_cannot_be_made_after_watching_the_run(user, worth, shows_the_run):
    lesson = LESSONS["set-perceptron"]
    page = lesson.pages[0]._replace(content=lesson.pages[0].content.model_copy(update={"worth": worth}))
    (player := user.window.lessons.player).play(students_copy(lesson._replace(pages=(page,))))
    user.rest()
    user.press("option_1")
    shows(user, "Your answer")
    user.rest()
    assert bool(user.marks("model")) == ("step 5" in user.status) == shows_the_run
    user.act("reset_page")
    user.rest()
    user.press("option_2")
    assert player.progress.work[0].choice == 1 and player.progress.work[0].is_done(page.content)
