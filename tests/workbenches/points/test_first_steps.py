"""What a newcomer sees in their first minutes with points."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from playground.render.marks import Area
from playground.ui.pages.inspector import InspectorPage
from playground.workbench.default_settings import can_be_made_again
from playground.workbenches.points.workbench import WORKBENCH
from tests.ui.driver import SHIFT, until
from tests.ui.lesson_actions import start


def click_two_classes(user, first=((-2, 0), (-3, 2)), second=((2, 0), (3, -2))):
    for place in first:
        user.click(place)
    for place in second:
        user.click(place, modifier=SHIFT)
    user.rest()


def test_the_first_window_shows_a_whole_network_that_has_learned(open_window):
    user = open_window("points", size=(1366, 768))
    user.rest()
    assert can_be_made_again(user.scene) and user.find("train_error").text() == "0%"
    preview = user.window.findChild(InspectorPage, "network_preview_inspector")
    until(lambda: preview.detail and preview.detail.network is user.frame.step.model)
    assert not preview.detail.layout.is_cut and preview.detail.layout.tile >= 26
    assert user.find("sample_moons").isVisible()
    start(user, "neighbours", 3)
    user.act("leave_lesson")
    user.rest()
    until(lambda: preview.isVisible() and preview.detail.network is user.frame.step.model)
    user.click((5, 5), plot=preview.charts[0].plot)
    assert user.page.drawer.current_key == "network" and not preview.isVisible()


def test_the_tools_are_named_on_a_small_laptop(open_window):
    user = open_window("points", size=(1280, 720))
    assert user.find("erase_tool_button").toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonTextUnderIcon


def test_an_svm_on_a_few_separable_points_shows_its_street_and_a_rising_dual(user):
    click_two_classes(user)
    user.choose("model_picker", "svm")
    user.rest()
    assert user.document.learner.kernel == "linear"
    (street,) = user.marks("model", Area)
    theta = np.array([0.5, 0])  # the nearest points are (±2, 0), which lie on the margins
    assert np.abs(street.xy @ theta) == pytest.approx(1, abs=0.1)
    assert user.frame.step.loss == pytest.approx(-theta @ theta / 2, abs=0.005)
    assert float(user.find("loss").text()) == pytest.approx(-user.frame.step.loss, abs=0.001)
    values = user.find("results_panel").losses.series[0].values
    assert values[0] == 0 and (np.diff(values) >= 0).all() and values[-1] > 0


def test_an_svm_keeps_its_default_kernel_where_no_line_separates(user):
    click_two_classes(user, ((-2, -2), (2, 2)), ((-2, 2), (2, -2)))
    assert WORKBENCH.suited_learner(user.scene, "svm") is None


@pytest.mark.parametrize("size", [(1024, 700), (1280, 720)])
def test_the_canvas_keeps_its_size_through_the_first_clicks(open_window, size):
    user = open_window("points", size=size)
    user.key("Ctrl+L")
    user.rest()
    before = user.canvas.geometry(), user.canvas.mapTo(user.window, user.canvas.pos())
    click_two_classes(user)
    until(lambda: len(user.page.canvas_area.legend_bar.entries) > 3)
    assert (user.canvas.geometry(), user.canvas.mapTo(user.window, user.canvas.pos())) == before


def test_a_new_sample_trains_although_the_last_run_was_paused(user):
    user.use("blobs", "perceptron")
    user.rest()
    user.key("Home")
    user.press("sample_three-blobs")
    user.rest()
    assert user.frame.number > 0


def test_by_hand_hides_the_model_as_soon_as_it_is_chosen(user):
    user.use("blobs", "perceptron")
    user.rest()
    user.key("A")
    user.rest()
    assert not user.marks("model")
    user.key("P")
    user.rest()
    assert user.marks("model") and user.scene.attempt is None


def test_settings_get_more_room_when_unfolded_and_another_model_shows_its_first(open_window):
    user = open_window("points", size=(1366, 768))
    user.key("I")
    user.rest()
    area = user.find("settings")
    before = area.height()
    user.press("more_settings")
    user.rest()
    assert area.height() > 1.5 * before
    area.verticalScrollBar().setValue(60)
    user.choose("model_picker", "logistic")
    assert area.verticalScrollBar().value() == 0
