"""Tools need only a `Session`, and no widget."""

import numpy as np
import pytest

from playground.render.viewport import Viewport
from playground.workbench.registry import find_workbench, interface_of
from playground.workbench.session import InView
from playground.workbench.tools import Press


class PlainSession:
    """It keeps the scene, and ignores what would only be shown."""

    active, in_lesson, switches = 0, False, frozenset()

    def __init__(self, scene):
        self.scene, self.rng = scene, np.random.default_rng(0)
        self.tool_state = interface_of(scene.workbench_key).tool_state()
        self.viewport = Viewport.showing(scene.view, 600, 600, scene.equal_scales)

    @property
    def learner(self):
        return self.scene.models[0].learner

    @property
    def in_view(self):
        return InView(self.scene)

    def apply(self, label, edit, gesture=None, restart=False):
        self.scene = edit(self.scene)
        return True

    def adjust(self, edit):
        self.scene = edit(self.scene)

    def set_tool_state(self, **values):
        vars(self.tool_state).update(values)

    def __getattr__(self, name):
        return lambda *_, **__: None


def click(session, place):
    tool = interface_of(session.scene.workbench_key).tools[0]
    tool.gesture(Press(session, session.viewport, np.array(place, float))).end()


def test_a_click_adds_a_point():
    session = PlainSession(find_workbench("points").sample_scene("empty"))
    click(session, (1, 2))
    assert session.scene.points.xy.tolist() == [[1, 2]]


def test_a_click_beside_the_arms_adds_one():
    session = PlainSession(find_workbench("bandits").sample_scene())
    click(session, (6, 0.5))
    assert session.scene.means[5:] == pytest.approx([0.5])
