"""What a screen reader is told, read through Qt's accessibility tree."""

import pytest
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QScrollBar

from playground.files.preferences import load_preferences
from playground.render.marks import Dots
from playground.ui.panels.number_field import NumberField
from playground.ui.plots.plot_view import PlotView
from playground.workbench.measures import headlines
from playground.workbench.registry import REGISTERED
from tests.ui.driver import until
from tests.workbenches.test_every_workbench import short_scene

Role, Text = QAccessible.Role, QAccessible.Text
CONTROLS = {Role.Button, Role.ButtonMenu, Role.CheckBox, Role.ComboBox, Role.EditableText, Role.Slider}


def visible_nodes(node):
    yield node
    if node.role() not in (Role.Table, Role.List, Role.ComboBox):
        for child in map(node.child, range(node.childCount())):
            if child is not None and child.isValid() and not child.state().invisible:
                yield from visible_nodes(child)


def spoken(widget, kind):
    return QAccessible.queryAccessibleInterface(widget).text(kind)


@pytest.mark.parametrize("key", [entry.key for entry in REGISTERED])
def test_controls_scores_and_pictures_are_spoken(open_window, key):
    user = open_window(short_scene(key), size=(1366, 768))
    user.press("more_settings")
    user.rest()
    learner, values = user.document.learner, user.frame.picture.readings.values
    scores = [
        (measure.title, measure.panel_text(values[measure.key]))
        for measure in headlines(user.workspace.workbench.measures(user.scene, learner))[:2]
        if values.get(measure.key) is not None
    ]
    until(lambda: learner.title in spoken(user.canvas, Text.Description))
    nodes = list(visible_nodes(QAccessible.queryAccessibleInterface(user.window)))
    said = {(node.text(Text.Description), node.text(Text.Name)) for node in nodes}
    assert scores and set(scores) <= said and ("Status", user.status) in said
    assert sum(node.role() == Role.Slider for node in nodes) >= 2
    for node in nodes:
        widget = node.object()
        if node.role() in CONTROLS and not isinstance(widget, QScrollBar):
            assert node.text(Text.Name), widget
        if isinstance(widget, PlotView):
            assert node.text(Text.Description).endswith("."), widget
        if isinstance(widget, NumberField):
            assert spoken(widget.slider, Text.Value) == widget.text.text()


def test_a_rate_is_spoken_as_its_value_and_curves_have_shapes(user):
    user.use("moons", "mlp", learning_rate=0.05, epochs=3)
    user.rest()
    assert spoken(user.find("setting_learning_rate_slider"), Text.Value) == "0.05"
    plot = user.find("loss_plot")
    until(lambda: f" to {user.find('loss').text()}." in spoken(plot, Text.Description))
    assert [mark.shape for mark in user.marks("markers", Dots, plot)] == [0, 1]


def test_the_text_size_is_remembered_and_outlasts_lessons_and_presenting(user, home):
    before = user.find("status").font().pixelSize()
    for action in ("text_size_130", "present", "present"):
        user.act(action)
    user.rest()
    assert user.find("status").font().pixelSize() == pytest.approx(1.3 * before, abs=1)
    user.shell.store_preferences()
    until(lambda: load_preferences(home).text_size == 130)
