"""The pen, the spotlight, labels and the blank screen."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from playground.lessons.lesson import Lesson, Page, PageContent
from playground.render.marks import Dots, Label, Line
from playground.workbench.registry import REGISTERED
from tests.ui.driver import RIGHT, lay_out
from tests.workbenches.test_every_workbench import short_scene


def drawn(user):
    return [type(mark) for mark in user.marks("drawings")]


@pytest.mark.parametrize("key", [entry.key for entry in REGISTERED])
def test_drawings_never_touch_the_data_and_can_be_undone_and_cleared(open_window, key):
    user = open_window(short_scene(key))
    user.run_manager.play(False)
    user.act("marker_pen")
    lay_out()
    scene, middle, pixel = user.scene, user.canvas.shown.centre, user.canvas.shown.pixel
    user.drag(middle, middle + 60 * pixel)
    user.click(middle, RIGHT)
    user.act("marker_spotlight")
    user.click(middle)
    user.click(middle + 40 * pixel)
    user.act("marker_label")
    user.click(middle)
    user.type("label_text", "b r 1")
    assert drawn(user) == [Line, Dots, Label] and user.marks("drawings")[-1].text == "b r 1"
    user.key("Ctrl+Z")
    assert drawn(user) == [Line, Dots]
    user.key("Ctrl+E")
    assert drawn(user) == []
    user.act("undo_drawing")
    assert drawn(user) == [Line, Dots]
    assert user.scene is scene and user.document.history.undo_label is None
    for _ in range(2):
        keys = [
            key.toString() for each in user.workspace.commands.actions.values() for key in each.shortcuts()
        ]
        assert len(keys) == len(set(keys))
        user.act("present")


def test_taking_a_tool_puts_the_pen_down(user):
    user.act("marker_pen")
    assert not user.workspace.commands.actions["point_tool"].isChecked()
    user.key("P")
    user.click((0, 0))
    assert len(user.scene.points) == 1 and not drawn(user)


def test_drawings_are_exported(user, pick):
    user.act("marker_pen")
    user.drag((-2, 0), (2, 0))
    user.act("marker_label")
    user.click((0, 2))
    user.type("label_text", "<b>this</b> & that")
    png = pick("drawn.png")
    user.act("export_png")
    user.rest()
    image = QImage(str(png)).convertToFormat(QImage.Format.Format_RGB32)
    red = QColor(user.shell.appearance.theme.warning).rgb()
    assert (np.frombuffer(image.constBits(), np.uint32) == red).sum() > 1000
    svg = pick("drawn.svg")
    user.act("export_svg")
    user.rest()
    assert "&lt;b&gt;this&lt;/b&gt; &amp; that" in svg.read_text(encoding="utf-8")


def test_on_a_page_without_tools_a_presenter_draws_and_the_next_page_is_clean(user):
    pages = (Page(PageContent(controls=each), user.scene) for each in (["transport"], ["tools"]))
    user.window.lessons.player.play(Lesson("Talk", tuple(pages)))
    user.act("present")
    lay_out()
    user.drag((0, 0), (1, 1))
    assert drawn(user) == [Line] and len(user.scene.points) == 0
    user.key("Ctrl+T")
    user.click((0, 0))
    user.key("Esc")
    assert drawn(user) == [Line] and user.window.isFullScreen()
    user.act("next_page")
    lay_out()
    user.click((0, 0))
    assert drawn(user) == [] and len(user.scene.points) == 1


def test_b_blanks_the_screen_only_while_presenting(user):
    user.act("present")
    lay_out()
    for waking in ("B", "Esc", "Space"):
        playing = user.run_manager.playing
        user.key("B")
        image = user.window.grab().toImage()
        assert not (np.frombuffer(image.constBits(), np.uint32) & 0xFFFFFF).any()
        user.key(waking)
        lay_out()
        assert user.window.isFullScreen() and user.canvas.hasFocus() and user.run_manager.playing == playing
    assert user.workspace.tool.key == "point"
    user.key("Esc")
    lay_out()
    user.key("B")
    assert user.workspace.tool.key == "brush"
