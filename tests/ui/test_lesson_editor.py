"""Writing a lesson, and keeping its draft."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from playground.lessons.lesson_file import read_lesson
from tests.lessons.playing import LESSONS
from tests.ui.driver import until
from tests.ui.lesson_actions import FIXTURE, add_page, click_tab, open_editor


def test_a_lecturer_writes_reorders_saves_and_plays_a_lesson(user, pick):
    open_editor(user)
    QTest.keyClicks(user.find("lesson_title"), "Week 3")
    add_page(user, "moons", "knn", "Vote with $k$ points.")
    moons = user.scene
    click_tab(user, 3)
    user.choose("edit_measure_1", "test_error")
    user.press("try_lesson")
    assert user.find("editor_message").text() == "On page 1, condition 1 needs a bound."
    user.type("edit_at_most_1", "5%")
    user.act("show_residuals")
    user.page.drawer.open_page("sweep")
    add_page(user, "line", "linear-regression", "A line.")
    click_tab(user, 2)
    for line in ("Up", "Down"):
        QTest.keyClicks(user.find("edit_options"), line)
        QTest.keyClick(user.find("edit_options"), Qt.Key.Key_Return)
    user.press("page_up")
    path = pick("week3.lesson")
    user.key("Ctrl+S")
    until(lambda: user.find("editor_message").text().startswith("Saved week3.lesson."))

    title, ((first, line), (second, scene)), _ = read_lesson(path)
    assert (title, first.text, second.text) == ("Week 3", "A line.", "Vote with $k$ points.")
    assert (line, scene) == (user.scene, moons)
    assert (first.show, first.inspector, first.prediction.options) == (
        {"residuals": True},
        "sweep",
        ["Up", "Down"],
    )
    assert second.challenge.conditions[0].at_most == 0.05 and "setting:k" in second.controls
    user.press("try_lesson")
    assert user.find("option_2").isVisible()


def test_editing_a_page_keeps_what_was_not_touched(user, pick):
    editor = open_editor(user)
    pick(FIXTURE)
    user.act("edit_lesson")
    user.rest()
    user.find("lesson_pages").setFocus()
    user.key("Down")
    user.type("edit_title", "Mine")
    original = read_lesson(FIXTURE).pages[1]
    assert editor.draft.lesson.pages[1].content == original.content.model_copy(update={"title": "Mine"})
    user.press("load_page")
    user.rest()
    user.click((0, 3))
    user.press("update_page")
    content, scene = editor.draft.lesson.pages[1]
    assert len(scene.points) == 31 and (content.inspector, content.study) == ("folds", {"folds": 3})


def test_a_lecturer_assembles_a_lesson_from_built_in_pages_and_a_file(user, pick, tmp_path):
    editor = open_editor(user)
    user.act("add_pages")
    pages = user.find("source_pages")

    def take(*rows):
        until(pages.count)
        for row in rows:
            pages.item(row).setSelected(True)
        user.press("take_pages")

    user.find("source_lesson").setCurrentIndex(1)
    take(2, 0)
    (broken := tmp_path / "broken.lesson").write_text("{", encoding="utf-8")
    pick(broken)
    user.press("source_file")
    until(lambda: "broken.lesson" in user.find("picker_message").text())
    assert not user.find("take_pages").isEnabled()
    pick(FIXTURE)
    user.press("source_file")
    take(1)
    built_in = LESSONS["perceptron"].pages
    assert editor.draft.lesson.pages == (built_in[0], built_in[2], read_lesson(FIXTURE).pages[1])
    assert user.find("picker_message").text() == "Added 1 page. Your lesson now has 3."
    user.press("close_page_picker")


def test_a_draft_comes_back_in_the_next_window(open_window):
    user = open_window()
    editor = open_editor(user)
    add_page(user, "moons", "knn", "Not saved yet.")
    user.window.close()
    later = open_window()
    assert open_editor(later).draft.lesson == editor.draft.lesson
    assert later.find("edit_text").toPlainText() == "Not saved yet."


def test_a_draft_is_saved_in_the_background(user, home):
    editor = open_editor(user)
    add_page(user, "moons", "knn", "Before a crash.")
    until(lambda: [read_lesson(path) for path in home.glob("drafts/*.lesson")] == [editor.draft.lesson])


@pytest.mark.parametrize("loss", ["delete_page", "new_lesson"])
def test_a_draft_that_was_thrown_away_can_be_recovered(user, loss):
    editor = open_editor(user)
    add_page(user, "moons", "knn", "Worth keeping.")
    (user.press if loss == "delete_page" else user.act)(loss)
    assert not editor.draft.lesson.pages
    user.act("recover_lesson")
    until(lambda: editor.findChild(QWidget, "recover_accept"))
    user.press("recover_accept")
    until(lambda: user.find("edit_text").toPlainText() == "Worth keeping.")


def test_a_bare_tolerance_beside_a_percentage_is_a_percentage(user):
    def content():
        return user.window.lessons.editor.draft.lesson.pages[0].content

    open_editor(user)
    add_page(user, "moons", "knn", "Vote.")
    user.type("edit_number_answer", "12")
    user.type("edit_number_tolerance", "0.5")
    assert content().number.tolerance == 0.5
    user.type("edit_number_answer", "12%")
    assert content().number.tolerance == 0.005
    assert user.find("edit_number_tolerance").text() == "0.5%"
    user.choose("edit_number_measure", "test_error")
    user.type("edit_number_tolerance", "1")
    assert content().number.tolerance == 0.01
