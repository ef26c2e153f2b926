"""The picture gets the room, on laptops and on projectors."""

import shutil
from itertools import combinations, pairwise, product
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QScreen

from playground.files.preferences import load_preferences
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.render.marks import Dots
from playground.ui.placement import Wanted, place
from playground.ui.widgets import ShortLabel
from playground.workbench import model_edits
from playground.workbench.registry import REGISTERED
from playground.workbenches.points import sources
from tests.lessons.playing import LESSONS
from tests.ui.driver import lay_out, until
from tests.workbenches.test_every_workbench import short_scene

NETWORK_PAGE = next(page for page in LESSONS["networks"].pages if page.content.inspector == "network")


def area(user, part):
    return QRect(part.mapTo(user.window, QPoint()), part.size())


def plot_size(canvas):
    return canvas.box.width(), canvas.box.height()


def play(user, scene, **content):
    user.window.lessons.player.play(Lesson("Room", (Page(PageContent(**content), scene),)))
    lay_out()


@pytest.mark.parametrize("size", [(930, 715), (1270, 690), (1825, 1025)])
def test_parts_never_overlap_or_leave_the_window(size):
    for *switches, models in product(*[(False, True)] * 9, (1, 6)):
        places = place(*size, Wanted(*switches, models))
        boxes = [QRect(*map(round, box)) for name, box in places.items() if name != "divider"]
        assert all(QRect(0, 0, size[0] + 1, size[1] + 1).contains(box) and box.isValid() for box in boxes)
        assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


@pytest.mark.parametrize("size", [(1366, 740), (1024, 768), (1920, 1080)])
def test_a_lesson_and_the_network_leave_the_plot_460_pixels_each_way(open_window, size):
    user = open_window(size=size)
    play(user, NETWORK_PAGE.scene, inspector="network", paused=True, text=NETWORK_PAGE.content.text)
    user.rest()
    assert user.page.drawer.current_key == "network" and user.window.size() == QSize(*size)
    assert min(plot_size(user.canvas)) >= 460
    drawer, canvas = area(user, user.page.drawer), area(user, user.canvas)
    assert drawer.left() > canvas.right() or drawer.right() < canvas.left()


@pytest.mark.parametrize("key", [entry.key for entry in REGISTERED])
def test_every_workbench_has_a_key_and_an_inspector_beside_the_canvas_or_filling_the_window(open_window, key):
    user = open_window(short_scene(key), size=(1366, 740))
    user.run_manager.play(False)
    user.act("show_code")
    until(lambda: user.find("key").entries)
    lay_out()
    assert min(plot_size(user.canvas)) >= 460 and user.window.size() == QSize(1366, 740)
    assert area(user, user.page.drawer).left() > area(user, user.canvas).right()
    user.act("fill_window")
    lay_out()
    assert user.page.drawer.size() == user.page.size() and user.find("timeline").isVisible()
    user.act("fill_window")
    assert user.canvas.isVisible()


@pytest.mark.parametrize("models", [1, 5])
@pytest.mark.parametrize("key", ["ratings", "worlds"])
def test_the_headings_of_the_results_are_whole_and_apart_beside_an_inspector(open_window, key, models):
    user = open_window(short_scene(key))
    for action in ["add_model"] * (models - 1) + ["show_code"]:
        user.act(action)
    user.rest()
    lay_out()
    spans = []
    for heading in user.find("results_panel").findChildren(ShortLabel):
        if heading.isVisible() and heading.property("role") == "small" and heading.text():
            box, width = area(user, heading), heading.fontMetrics().horizontalAdvance(heading.text())
            assert width <= box.width(), heading.text()
            left = box.left() + (box.width() - width) * bool(
                heading.alignment() & Qt.AlignmentFlag.AlignRight
            )
            spans.append((left, left + width))
    assert len(spans) >= 3 and all(after[0] - before[1] >= 10 for before, after in pairwise(sorted(spans)))


def test_six_models_share_their_axes_and_have_smaller_marks(open_window):
    user = open_window(sources.sample_scene("moons"), size=(1366, 768))
    user.run_manager.play(False)
    usual = max(dots.size for dots in user.marks("data", Dots))
    user.document.apply("Line up", model_edits.all_families)
    user.page.drawer.open_page("scores")
    user.rest()
    canvases = user.page.canvas_area.canvases
    sizes = {plot_size(canvas) for canvas in canvases}
    assert len(canvases) == 6 and len(sizes) == 1
    width, height = sizes.pop()
    assert width >= 290 and height >= 140
    axes = [sum(c.getPlotItem().getAxis(side).isVisible() for c in canvases) for side in ("left", "bottom")]
    assert axes == [3, 2]
    assert max(dots.size for dots in user.marks("data", Dots)) <= 0.7 * usual


def test_a_pages_controls_stand_under_its_text(user):
    user.use("moons", "knn")
    play(user, user.scene, text="Try k.", controls=["setting:k", "results"])
    text, model = area(user, user.find("lesson_text")), area(user, user.find("model_panel"))
    assert model.top() >= text.bottom() and model.right() < area(user, user.canvas).left()
    assert user.find("model_panel").isVisible() and plot_size(user.canvas)[0] > 700


@pytest.mark.parametrize(("inspector", "least"), [("", 540), ("network", 460)])
def test_presenting_a_lesson_at_1024_by_768(open_window, monkeypatch, inspector, least):
    monkeypatch.setattr(QScreen, "size", lambda _: QSize(1024, 768))
    user = open_window(size=(1024, 768))
    monkeypatch.setattr(user.window, "showFullScreen", lambda: None)
    play(user, NETWORK_PAGE.scene, inspector=inspector, paused=True)
    user.act("present")
    user.rest()
    assert min(plot_size(user.canvas)) >= least and user.window.size() == QSize(1024, 768)


def test_panels_fold_and_stay_folded_beside_what_the_first_release_stored(open_window, home):
    home.mkdir()
    shutil.copy(Path(__file__).parents[1] / "released/fixtures/preferences.json", home)
    stored = load_preferences(home)
    assert stored.switches and stored.folded == []
    user = open_window()
    before = user.canvas.width()
    user.act("data")
    user.act("side")
    lay_out()
    assert user.canvas.width() > before + 450
    user.window.close()
    again = open_window()
    assert not again.find("model_panel").isVisible()
    assert (again.shell.appearance.choice, again.shell.options.values) == (stored.theme, stored.switches)


def test_a_newcomer_sees_groups_and_then_a_few_pages(user):
    user.use("moons", "knn")
    user.rest()
    drawer = user.page.drawer
    assert drawer.groups.isVisible() and not drawer.tabs.isVisible()
    drawer.open_page("sweep")
    shown = [key for at, key in enumerate(drawer.keys) if drawer.tabs.isTabVisible(at)]
    assert "scores" in shown and "step" not in shown and len(shown) <= 6


def test_trouble_is_told_beside_the_data_and_not_over_it(user):
    user.use("sine", "mlp-regression", activation="relu", optimizer="gd", learning_rate=2, epochs=30)
    user.rest()
    banner = user.find("banner")
    assert "learning rate" in banner.text() and not area(user, banner).intersects(area(user, user.canvas))


def test_all_tabs_and_main_settings_fit_beside_an_inspector(open_window):
    user = open_window(size=(1366, 768))
    user.use("moons", "mlp", activation="typed", hidden=(3,), epochs=1)
    user.rest()
    user.page.drawer.open_page("graph")
    user.rest()
    tabs = user.page.drawer.tabs
    assert tabs.sizeHint().width() <= tabs.width()
    user.use("moons", "mlp", hidden=(3, 3, 3), epochs=1)
    user.rest()
    assert not user.find("settings").verticalScrollBar().isVisible()
