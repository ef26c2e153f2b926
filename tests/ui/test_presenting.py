"""The pen, the spotlight, labels and the blank screen."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.library import find_lesson
from playground.render.marks import Dots, Label, Line, Shade
from playground.ui.canvas.formula_label import label_latex
from playground.workbench import model_edits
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


def test_ink_stays_on_its_own_canvas_and_returns_with_its_page(user):
    scene = model_edits.add_model(user.scene, user.scene.models[0])
    player = user.window.lessons.player
    player.play(Lesson("Talk", (Page(PageContent(), scene), Page(PageContent(), scene))))
    user.act("marker_pen")
    lay_out()
    first, second = user.page.canvas_area.canvases
    user.drag((0, 0), (1, 1), plot=second)
    for page, strokes in ((0, 1), (1, 0), (0, 1)):
        if page != player.index:
            player.turn_to(page)
        assert [len(user.marks("drawings", Line, each)) for each in (first, second)] == [0, strokes]


def test_a_presented_challenge_keeps_the_mouse(user):
    lesson = find_lesson("exploring")
    content = lesson.pages[0].content.model_copy(update={"controls": []})
    user.window.lessons.player.play(Lesson("Talk", (lesson.pages[0]._replace(content=content),)))
    user.act("present")
    lay_out()
    user.click((1, 0))
    assert len(user.scene.pulled) == 1 and not drawn(user)


def test_the_pen_draws_on_the_loss_surface_and_moves_no_weight(user):
    user.use("line", "linear-regression", optimizer="gd", epochs=5)
    user.page.drawer.open_page("weights")
    user.rest()
    scene, plot = user.scene, user.find("weights_chart")
    user.act("marker_pen")
    user.drag(plot.shown.centre, plot.shown.centre + 30 * plot.shown.pixel, plot=plot)
    assert user.scene is scene and len(user.marks("drawings", Line, plot)[0].xy) > 3
    user.act("undo_drawing")
    assert not user.marks("drawings", plot=plot)


def test_a_label_typesets_its_formula_and_a_presenter_sees_settings_and_scores(user):
    assert label_latex("$5 or $6") == "" and label_latex("a $x^2$") == r"\text{a}\  x^2"
    user.use("blobs", "knn")
    user.act("present")
    user.act("marker_label")
    user.rest()
    user.click((0, 0))
    user.type("label_text", r"slope $\frac{a}{b}$")
    user.rest()
    assert drawn(user) == [Shade] and np.ptp(user.marks("drawings")[0].rgba[..., 0]) > 150
    assert user.find("setting_k").isVisible() and user.find("test_error").isVisible()
