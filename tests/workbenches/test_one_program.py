"""The same keys and places do the same things on every workbench."""

from collections import defaultdict
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QInputDialog

from playground.lessons.lesson import Lesson, Page, PageContent
from playground.render.viewport import Viewport
from playground.ui.canvas.canvas import LINES_PER_NOTCH
from playground.ui.canvas.class_bar import MOST_BUTTONS
from playground.ui.help import shortcuts
from playground.ui.lessons.capture import captured
from playground.ui.panels.loss_view import LossView
from playground.workbench.registry import workbench_of
from tests.lessons.playing import LESSONS
from tests.ui.driver import PLAIN
from tests.workbenches.test_every_workbench import KEYS, short_scene


def test_commands_keep_their_words_and_keys_and_the_inspectors_open_on_this_step(open_window):
    user, forms = open_window(short_scene(KEYS[0])), defaultdict(set)
    for key in KEYS:
        user.press(f"workbench_{key}_button")
        user.run_manager.play(False)
        user.rest()
        commands = user.workspace.commands
        pressed = [each.toString() for action in commands.actions.values() for each in action.shortcuts()]
        assert len(pressed) == len(set(pressed))
        for name in commands.keys.keys() - {"play"}:
            forms[name].add(
                (commands.actions[name].text(), *(each.toString() for each in commands.keys[name]))
            )
        user.key("I")
        assert user.page.drawer.current_key == "step"
    assert {name: each for name, each in forms.items() if len(each) > 1} == {}


def test_a_page_that_asks_for_a_prediction_shows_what_it_asks_about():
    for lesson in LESSONS.values():
        for scene in (page.scene for page in lesson.pages if page.content.asks):
            workbench, viewport = workbench_of(scene), Viewport(scene.view)
            marks = workbench.drawing.marks_without_model(scene, viewport)
            assert marks or workbench.drawing.data_marks(scene, viewport, frozenset()), lesson.title


def test_a_page_shows_its_own_curve_until_the_student_picks_another(open_window):
    user, scene = open_window(short_scene("bandits")), short_scene("bandits")
    pages = (Page(PageContent(curve=curve), scene) for curve in ("Regret", "", "Unheard of"))
    user.window.lessons.player.play(Lesson("Curves", tuple(pages)))
    losses = user.page.findChild(LossView)
    for title in ("Regret", "Reward", "Reward"):
        user.rest()
        assert losses.chart.title == losses.chooser.currentText() == title
        user.choose("curve_chooser", "Share of best pulls")
        assert (
            losses.chart.title == captured(user.shell, PageContent()).content.curve == "Share of best pulls"
        )
        user.key("PgDown")


@pytest.mark.parametrize("key", KEYS)
def test_the_canvas_has_a_hint_and_leaves_the_keys_of_speed_and_pages_alone(key, open_window):
    user = open_window(scene := short_scene(key), speed=20)
    assert user.page.canvas_area.hint
    user.canvas.setFocus()
    for pressed, speed in ((".", 50), (",", 20)):
        user.key(pressed)
        assert user.run_manager.speed == speed
    player = user.window.lessons.player
    player.play(Lesson("Pages", (Page(PageContent(paused=True), scene),) * 2))
    for pressed, index in (("PgDown", 1), ("PgUp", 0)):
        user.canvas.setFocus()
        user.key(pressed)
        assert player.index == index


def test_pulls_by_hand_are_the_students_work_and_are_judged(open_window):
    user = open_window(short_scene("bandits"))
    player = user.window.lessons.player
    player.play(LESSONS["exploring"])
    user.canvas.setFocus()
    for pulls, is_solved in (("1234", False), ("3" * 26, True)):
        for arm in pulls:
            user.key(arm)
        user.rest()
        assert player.judge.checks[0].sentence.startswith(f"Your pulls: {len(user.scene.pulled)} ")
        assert all(each.met for each in player.judge.checks) == is_solved
    user.key("PgDown")
    user.key("PgUp")
    assert len(user.scene.pulled) == 30


def entries(user, title):
    return [each.objectName() for each in user.workspace.commands.menus[title].actions() if each.objectName()]


@pytest.mark.parametrize("key", KEYS)
def test_the_shells_commands_keep_their_places_and_those_that_cannot_act_are_hidden(key, open_window):
    user = open_window(short_scene(key))
    assert entries(user, "File")[-1] == "quit"
    assert entries(user, "Edit")[:5] == ["undo", "redo", "copy", "paste", "clear"]
    assert entries(user, "Train")[:3] == ["play", "restart", "new_seed"]
    user.rest()
    actions = user.workspace.commands.actions
    for name in ("zoom_in", "zoom_out", "pan_left", "equal_scales"):
        assert actions[name].isEnabled() == actions[name].isVisible() == user.canvas.framing.axes.zooms
    assert ("Zoom in" in dict(shortcuts(user.shell)["View"])) == user.canvas.framing.axes.zooms
    can_race = actions["optimiser_race"].isEnabled()
    user.act("optimiser_race")
    is_racing = user.scene.race if key == "functions" else len(user.scene.models) > 1
    assert is_racing == can_race == (key != "bandits")


@pytest.mark.parametrize(
    ("key", "sample"), [("points", "moons"), ("images", "shapes"), ("sequences", "names"), ("ratings", "")]
)
def test_resample_draws_with_the_next_seed_and_is_undone(key, sample, open_window):
    scene = short_scene(key)
    user = open_window(scene := workbench_of(scene).load_sample(scene, sample) if sample else scene)
    user.run_manager.play(False)
    user.type("sample_seed", "41")
    typed = user.scene
    user.press("resample_button")
    assert (user.find("sample_seed").text(), user.document.history.undo_label) == ("42", "Resample")
    assert scene != typed != user.scene
    user.act("undo")
    assert user.scene == typed
    user.act("clear")
    assert not user.workspace.commands.actions["resample"].isEnabled()
    assert not user.find("sample_seed").isVisible()


@pytest.mark.parametrize(("key", "sample"), [("points", "moons"), ("images", "shapes")])
def test_classes_are_picked_added_renamed_and_removed_alike(key, sample, open_window):
    scene = short_scene(key)
    user = open_window(workbench_of(scene).load_sample(scene, sample))
    user.run_manager.play(False)
    names = user.scene.class_names
    user.canvas.setFocus()
    user.key("2")
    assert user.find("class_chip_2").isChecked() and user.find("class_chip_2").text() == names[1]
    user.key(str(len(names) + 1))
    user.act("rename_class")
    dialog = user.window.findChild(QInputDialog)
    dialog.setTextValue("new")
    dialog.accept()
    assert user.scene.class_names == (*names, "new")
    user.act("remove_class")
    assert user.scene.class_names == names
    assert user.find(f"class_chip_{len(names)}").isChecked()
    assert not user.find("current_class").isVisible()
    for _ in range(MOST_BUTTONS + 1 - len(names)):
        user.act("add_class")
    assert user.find("current_class").isVisible()
    assert user.find("current_class").currentData() == MOST_BUTTONS


def test_each_digit_is_picked_by_its_own_key(open_window):
    scene = short_scene("images")
    user = open_window(workbench_of(scene).load_sample(scene, "digits"))
    user.canvas.setFocus()
    for digit in "7091":
        user.key(digit)
        assert user.find("current_class").currentText() == digit


@pytest.mark.parametrize("key", ["images", "sequences", "ratings"])
def test_a_touchpads_small_turns_add_up_to_lines(key, open_window, monkeypatch):
    user, lines = open_window(short_scene(key)), []
    user.rest()
    user.workspace.interface = replace(
        user.workspace.interface, scroll=lambda session, place, across, down: lines.append((across, down))
    )
    at, no_button = QPointF(user.canvas.rect().center()), Qt.MouseButton.NoButton
    for _ in range(24):
        turn = QWheelEvent(
            at, at, QPoint(), QPoint(0, -5), no_button, PLAIN, Qt.ScrollPhase.ScrollUpdate, False
        )
        QApplication.sendEvent(user.canvas.viewport(), turn)
    assert lines == [(0, 1)] * LINES_PER_NOTCH
