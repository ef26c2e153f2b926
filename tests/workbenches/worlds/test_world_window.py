"""Grid worlds in the real window."""

import numpy as np
from PySide6.QtTest import QTest
from pytest import approx

from algorithms import create
from playground.render.marks import Cells, Label
from playground.workbench import model_edits
from playground.workbench.glossary import meaning
from playground.workbenches.worlds.workbench import WORKBENCH
from tests.ui.driver import LEFT, RIGHT, SHIFT, until


def at(row, column):
    return [column + 0.5, -row - 0.5]


def opened(open_window, sample, key="value-iteration", **settings):
    scene = WORKBENCH.sample_scene(sample, create(key))
    user = open_window(WORKBENCH.with_learner(scene, 0, scene.models[0].learner.changed(**settings)))
    user.rest()
    return user


def texts(user, layer):
    return " ".join(label.text for label in user.marks(layer, Label))


def test_every_tool_paints_and_the_key_explains_it(open_window):
    user = opened(open_window, "empty-world")
    user.drag(at(0, 1), at(3, 1), moves=1)
    user.click(at(1, 1))
    user.click(at(2, 1), RIGHT)
    user.key("X")
    user.type("amount", "5")
    user.click(at(0, 7))
    user.click(at(1, 7), modifier=SHIFT)
    for key, start, end in (
        ("G", at(2, 4), at(2, 4)),
        ("C", at(5, 2), at(5, 4)),
        ("D", at(4, 6), at(2, 6)),
        ("J", at(0, 0), at(4, 5)),
        ("S", at(4, 0), at(4, 0)),
    ):
        user.key(key)
        user.drag(start, end)
    world = user.scene.world
    assert world.rows == (
        ". # . . . . . 5",
        ". . . . . . . -5",
        ". . . . . . . .",
        ". # . . . . . .",
        "S . . . . . . .",
        ". . C C C . . .",
    )
    assert (world.wind[6], world.jumps, world.rewards) == (2, (((0, 0), (4, 5), 5),), (((2, 4), 5),))
    user.rest()
    assert user.frame.step.model.mdp.grid == world and "loop of rewards" in user.find("banner").text()
    expected = {"wall", "start", "goal", "cliff", "wind", "jump", "reward", "policy", "likeliest route"}
    until(lambda: expected < {entry.name for entry in user.find("key").entries})
    assert all(meaning(entry.name, WORKBENCH.terms) for entry in user.find("key").entries)


def test_a_planner_follows_the_rules_and_shows_its_sum(open_window):
    user = opened(open_window, "four-by-three")
    user.hover(at(0, 2))
    until(lambda: "Q→ = −0.04 + 1 × (0.8×1 + 0.1×0.918 + 0.1×0.66) = 0.918" in texts(user, "probe"))
    user.type("step_reward", "-2")
    user.rest()
    assert user.frame.step.model.policy[6] == 1
    user.type("world_width", "51")
    assert "between 1 and 50" in user.status and user.scene.world.width == 4


def test_a_drawn_route_is_evaluated(open_window):
    user = opened(open_window, "cliff")
    user.key("P")
    first, corner, end = (user.canvas.position_of(at(*cell)).toPoint() for cell in ((3, 0), (2, 0), (2, 11)))
    QTest.mousePress(user.canvas.viewport(), LEFT, pos=first)
    for position in (corner, end):  # too quickly for the window to follow
        QTest.mouseMove(user.canvas.viewport(), position)
    QTest.mouseRelease(user.canvas.viewport(), LEFT, pos=end)
    user.click(np.add(at(2, 11), [0, -0.3]))
    user.rest()
    assert user.document.learner.key == "policy-evaluation"
    assert user.frame.step.model.start_value == approx(-13)


def test_the_user_steers_and_then_hands_over(open_window):
    user = opened(open_window, "cliff", "q-learning", episodes=2)
    user.key("A")
    user.act("restart")
    user.key("Up")
    user.rest()
    user.click(at(2, 5))
    user.rest()
    assert user.scene.steered == (0, 1) and "Waiting" in user.status
    assert "Q((3, 1), right) ← 0 + 0.15 × (−1 + 1 × 0 − 0) = −0.15" in texts(user, "model")
    user.key("Space")
    user.rest()
    assert not user.scene.waits and user.frame.step.model.record.finished == 2
    assert user.find("step_unit").itemText(1) == "episode"


def test_a_learner_keeps_what_it_knows_when_a_wall_goes_up(open_window):
    user = opened(open_window, "four-by-three", "q-learning", episodes=10)
    number, before = user.frame.number, user.frame.step.model
    user.click(at(1, 0))
    user.rest()
    after = user.frame.step.model
    assert user.frame.number > number and after.returns[:10].tolist() == before.returns.tolist()
    user.choose("cell_view", "visit-counts")
    user.rest()
    counts = [cells.numbers for cells in user.marks("model", Cells) if cells.numbers is not None]
    assert counts[0][-1, 0] == after.record.visits[8]


def test_the_pages_show_an_estimate_and_take_typed_rows(open_window):
    user = opened(open_window, "four-by-three", "model-based", episodes=5)
    user.page.drawer.open_page("estimate")
    user.rest()
    user.hover(at(0, 0))
    until(
        lambda: (
            getattr(user.page.drawer.page("estimate").charts[0].chart, "title", "") == "From the cell (1, 1)"
        )
    )
    user.page.drawer.open_page("rows")
    user.find("world_text").setPlainText("S . 1\n. .")
    assert "Row 2" in user.find("world_text_message").text() and user.scene.world.width == 4
    user.find("world_text").setPlainText("S . 1\n. . #")
    assert user.scene.world.rows == ("S . 1", ". . #")


def test_the_playback_controls_name_the_model_that_they_follow(open_window):
    learners = [create("value-iteration"), create("q-learning", episodes=20)]
    user = open_window(model_edits.with_models(WORKBENCH.sample_scene(), learners))
    user.rest()
    assert user.document.active == 0
    until(lambda: user.find("epoch_label").text() == "of model 2")
    user.document.activate(1)
    until(lambda: user.find("epoch_label").text() == "episode 20")


def test_the_word_in_a_field_can_be_typed_back(open_window):
    user = opened(open_window, "empty-world", horizon=3)
    user.type("setting_horizon", "Infinite")
    assert user.document.learner.horizon is None
