"""States and arrows in the real window."""

import json

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.files.scene_file import scene_bytes, scene_from_json
from playground.limits import UserError
from playground.workbenches.worlds.graphs.picture import GraphLayout
from playground.workbenches.worlds.graphs.text import graph_text, with_graph_text
from playground.workbenches.worlds.workbench import WORKBENCH

LOOP = "home, work, home, 1, 1\nhome, leave, away, 1, 4"


def world(text=LOOP):
    return with_graph_text(WORKBENCH.sample_scene("machine-care"), text)


def place_of(user, part):
    """Of a state, or of an arrow's label."""
    layout = GraphLayout(user.scene, user.workspace.viewport)
    box = layout.diagram.box(part) if isinstance(part, str) else layout.labels[part][1]
    return layout.page.place(box.left + box.width / 2, box.top + box.height / 2)


def test_a_world_is_drawn_by_hand_and_solved(open_window):
    user = open_window(world("s1"))
    user.rest()
    user.key("Q")
    page = GraphLayout(user.scene, user.workspace.viewport).page
    user.click(page.place(0.8 * page.width, 0.8 * page.height))
    user.key("T")
    user.type("amount", "3")
    user.drag(place_of(user, "s1"), place_of(user, "s2"))
    user.rest()
    assert user.scene.graph.moves == (("s1", "go", "s2", 1, 3),)
    assert user.frame.step.model.values.tolist() == [3, 0]
    user.type("move_chance", "0.5")
    user.rest()
    assert "sum to 0.5, not 1" in user.frame.problem
    user.press("normalise")
    user.click(place_of(user, "s2"), Qt.MouseButton.RightButton)
    assert user.scene.graph.states == ("s1",)
    user.act("undo")
    assert user.scene.graph.moves[0].chance == 1


def test_the_user_steers_among_states(open_window):
    user = open_window(world())
    user.rest()
    user.key("A")
    user.rest()
    user.click(place_of(user, 0))
    user.rest()
    for key in "32":  # there is no third action
        QTest.keyClick(user.canvas, key)
        user.rest()
    assert user.scene.steered == (0, 1) and "Waiting" in user.status
    assert user.frame.step.model.q[0].tolist() == [0.5, 2]
    saved = scene_from_json(json.loads(scene_bytes(user.scene)))
    assert (saved.steered, saved.waits) == ((0, 1), True)


def test_arrows_are_typed(open_window):
    user = open_window(world())
    user.page.drawer.open_page("rows")
    editor, places = user.find("world_text"), user.scene.places
    assert editor.toPlainText() == LOOP
    editor.setPlainText(LOOP.replace("away", "gone").replace("4", "40"))
    user.rest()
    assert user.scene.places == places and user.frame.step.model.values[0] == 40
    editor.setPlainText("home, work")
    assert "Line 1" in user.find("world_text_message").text() and len(user.scene.graph.moves) == 2


@pytest.mark.parametrize("sample", ["machine-care", "weather"])
def test_the_text_gives_the_same_world(sample):
    scene = WORKBENCH.sample_scene(sample)
    typed = with_graph_text(scene, graph_text(scene))
    assert typed.graph == scene.graph and np.array_equal(typed.places, scene.places or typed.places)


def test_text_is_read_as_people_write_it():
    clean = world('a, go, "b, c", 0.25, -1\na, go, a, 0.75, 0\nd')
    assert clean.graph.states == ("a", "b, c", "d") and world(graph_text(clean)).graph == clean.graph
    for text in (
        '\n a,,"b, c",1/4,-1\r\n\r\na , go , a , 75%\nd\n',
        "From\tAction\tTo\tChance\tReward\na\tgo\tb, c\t0,25\t-1\na\tgo\ta\t0,75\t\nd\t\t\t\t",
    ):
        assert world(text).graph == clean.graph
    for text, message in [("", "at least one"), ("a, go, b, 0,5, 1", "Line 1"), ("a, go, b, 2", "0 to 1")]:
        with pytest.raises(UserError, match=message):
            world(text)
