"""The window keeps the size that the user gave it, whatever it has to show and in whatever font."""

import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QFont, QScreen
from PySide6.QtWidgets import QSlider, QToolButton

from playground.lessons.lesson import Lesson, Page, PageContent
from playground.ui.canvas.toolbar import Toolbar
from playground.workbenches.points import edits, sources
from tests.lessons.playing import LESSONS
from tests.ui.driver import lay_out

EVERY_CONTROL = ["data", "tools", "transport", "picker", "compare", "settings", "results", "inspectors"]


@pytest.fixture(params=[100, 115], ids=["usual font", "wide font"], autouse=True)
def font(request, qapp):
    usual, wide = qapp.font(), QFont(qapp.font())
    wide.setStretch(request.param)
    qapp.setFont(wide)
    yield
    qapp.setFont(usual)


def with_long_names(scene, classes):
    while len(scene.class_names) < classes:
        scene = edits.add_class(scene)
    for index in range(classes):
        scene = edits.rename_class(scene, index, f"{index}WWWWWWWWWWWWWWWW")
    return scene


def lesson_of(scene, *controls):
    return Lesson("Fit", tuple(Page(PageContent(controls=list(each)), scene) for each in controls))


def assert_toolbar_is_whole(user):
    bar, taken = user.window.findChild(Toolbar), []
    for part in [*bar.findChildren(QToolButton), *bar.findChildren(QSlider)]:
        if part.isVisible():
            place = QRect(part.mapTo(bar, QPoint()), part.size())
            assert part.width() >= part.minimumSizeHint().width(), part.objectName()
            assert bar.rect().contains(place) and not any(map(place.intersects, taken)), part.objectName()
            taken.append(place)
    assert len(taken) > 9


@pytest.mark.parametrize("in_a_lesson", [False, True])
def test_classes_never_widen_the_window(user, in_a_lesson):
    if in_a_lesson:
        user.window.lessons.player.play(lesson_of(user.scene, EVERY_CONTROL))
    user.act("brush_tool")
    for classes in (2, 3, 5, 9, 10, 20):
        user.document.apply("Name", lambda scene, classes=classes: with_long_names(scene, classes))
        lay_out()
        assert user.window.size() == QSize(1280, 720), classes
        assert_toolbar_is_whole(user)


def test_the_timeline_can_be_dragged_beside_a_lesson_and_every_panel(user):
    user.window.lessons.player.play(lesson_of(user.scene, EVERY_CONTROL))
    lay_out()
    assert user.find("timeline").width() >= 60
    user.act("faster")
    assert user.run_manager.speed == 1


def test_class_names_take_a_second_row_only_while_they_need_it(open_window):
    user = open_window(sources.sample_scene("penguins"))

    def rows_at(width):
        user.window.resize(width, 720)
        lay_out()
        chip, tool = user.find("class_chip_2"), user.find("point_tool_button")
        assert (user.window.width(), chip.text()) == (width, "Chinstrap")
        assert chip.width() > chip.fontMetrics().horizontalAdvance(chip.text())
        assert_toolbar_is_whole(user)
        return 1 + (chip.mapTo(user.window, QPoint()).y() >= tool.mapTo(user.window, QPoint()).y() + 20)

    assert [rows_at(width) for width in (1500, 1050, 1500)] == [1, 2, 1]


def test_the_window_never_makes_room_for_the_old_panels_and_the_new_together(open_window):
    user = open_window(size=(1000, 600))
    player = user.window.lessons.player
    player.play(lesson_of(user.scene, ["tools", "results"], ["data"], ["results"]))
    for turn in (lambda: player.turn_to(1), lambda: player.turn_to(2), player.leave):
        lay_out()
        assert user.window.size() == QSize(1000, 600)
        turn()
    lay_out()
    assert user.window.size() == QSize(1000, 600)


def test_a_lesson_started_from_the_full_window_leaves_its_size(user):
    user.window.lessons.player.play(LESSONS["cross-validation"])
    lay_out()
    assert user.window.size() == QSize(1280, 720)


@pytest.mark.parametrize("screen", [(1280, 720), (1280, 800), (1920, 1080), (1920, 1200)])
def test_presenter_mode_needs_no_more_than_the_screen(user, monkeypatch, screen):
    monkeypatch.setattr(QScreen, "size", lambda _: QSize(*screen))
    scene = with_long_names(user.scene, 3)
    user.document.apply("Name", lambda _: scene)
    user.act("present")
    for _ in range(2):
        lay_out()
        needed = user.window.minimumSizeHint()
        assert needed.width() <= screen[0] and needed.height() <= screen[1]
        user.window.lessons.player.play(lesson_of(scene, EVERY_CONTROL))
        user.page.drawer.open_page("points")
