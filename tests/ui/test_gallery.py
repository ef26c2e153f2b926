"""Choosing a lesson, and reading it."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from playground.lessons import PROGRESS_FOLDER
from playground.lessons.judging import student_checks
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.library import find_lesson
from tests.ui.driver import LEFT, lay_out, until


def test_the_gallery_begins_with_this_workbench_and_searches_the_pages(open_window):
    user = open_window("worlds")
    user.act("choose_lesson")
    gallery = user.find("lesson_gallery")
    assert gallery.shown[0].lesson.chapter == "Decisions and rewards"
    search = user.find("lesson_search")
    search.setText("RECEPTIVE field")
    assert "convolutional-networks" in [card.lesson.key for card in gallery.shown] and len(gallery.shown) < 4
    search.setText("zzz")
    assert user.find("no_lessons").isVisible() and not gallery.shown
    search.setText("bellman sum")
    assert not gallery.shown[0].picture.pixmap().isNull()
    search.returnPressed.emit()
    until(lambda: user.window.lessons.player.lesson is not None)
    user.window.lessons.player.turn_to(1)
    user.act("choose_lesson")
    assert "pages done" in user.find("lesson_bellman").accessibleDescription()
    user.find("lesson_gallery").close()


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_next_stays_in_one_place(open_window, size):
    user, places, (first, *pages) = open_window(size=size), set(), find_lesson("perceptron").pages
    player, text_alone = user.window.lessons.player, first._replace(content=PageContent(canvas=False))
    player.play(lesson := Lesson("Every layout", (first, text_alone, *pages)))
    for index in range(len(lesson.pages)):
        player.turn_to(index)
        player.reveal()
        lay_out()
        button = user.find("next_page_button")
        assert user.window.childAt(button.mapTo(user.window, button.rect().center())) is button
        places.add((button.mapTo(user.window, QPoint()).toTuple(), button.width()))
    assert len(places) == 1


def test_a_page_can_leave_out_its_curves_and_keep_its_settings_until_the_prediction(user):
    content, scene = find_lesson("cluster-shapes").pages[4]
    short = content.model_copy(update={"controls": ["scores", "setting:linkage", "predict-first"]})
    player = user.window.lessons.player
    player.play(Lesson("Linkage", (Page(short, scene), Page(content, scene))))
    for index, has_curves in enumerate((False, True)):
        player.turn_to(index)
        user.rest()
        assert not any(box.isVisible() for box in user.find("model_panel").findChildren(QComboBox))
        player.reveal()
        user.rest()
        assert any(box.isVisible() for box in user.find("model_panel").findChildren(QComboBox))
        assert user.find("loss").isVisible() and user.find("loss_plot").isVisible() == has_curves


def test_the_classes_keep_their_names_after_a_page_without_tools(user):
    player = user.window.lessons.player
    player.play(find_lesson("logistic"))
    for index in range(3):
        player.turn_to(index)
        lay_out()
    chip = user.find("class_chip_1")
    assert chip.text() == "healthy" and chip.width() > chip.fontMetrics().horizontalAdvance("healthy")


def test_a_link_opens_only_when_it_is_clicked(user, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda address: opened.append(address.toString()))
    lesson = find_lesson("neighbours")
    content = lesson.pages[0].content.model_copy(update={"text": "[Read more](https://example.com/a)"})
    user.window.lessons.player.play(Lesson("Links", (lesson.pages[0]._replace(content=content),)))
    text = user.find("lesson_text")
    until(lambda: "Read more" in text.toPlainText())
    QTest.mouseMove(text.viewport(), QPoint(20, 12))
    assert not opened
    QTest.mouseClick(text.viewport(), LEFT, pos=QPoint(20, 12))
    assert opened == ["https://example.com/a"] and "Read more" in text.toPlainText()


def test_the_first_bandit_page_does_not_give_the_best_arm_away():
    page = find_lesson("exploring").pages[0]

    def regret_line(pulls):
        return student_checks(page, replace(page.scene, pulled=pulls), 0, True, False)[1].sentence

    assert regret_line((2,)) == regret_line((0,)) and "11" in regret_line((0,) * 10 + (2,) * 20)


def test_enter_opens_the_lesson_with_that_title(open_window):
    user = open_window("worlds")
    user.act("choose_lesson")
    (search := user.find("lesson_search")).setText("state machines")
    assert user.find("lesson_gallery").shown[0].lesson.title != "State machines"
    search.returnPressed.emit()
    until(lambda: user.window.lessons.player.lesson is not None)
    assert user.window.lessons.player.lesson.title == "State machines"


def test_only_someone_who_has_taken_no_lesson_is_invited_to_one(open_window, home):
    assert open_window().find("lesson_invitation").isVisible()
    (home / PROGRESS_FOLDER).mkdir(parents=True)
    assert not open_window().find("lesson_invitation").isVisible()
