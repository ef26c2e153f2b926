"""The functions workbench: its file, its edits, its pictures and its window."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtTest import QTest

from algorithms import Formula, create
from algorithms.formulas.walk import Walk
from playground.files.scene_file import read_scene, scene_from_json
from playground.limits import UserError
from playground.render.marks import Arrows, Label
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.workbench import model_edits
from playground.workbench.endings import run_to_end
from playground.workbench.formula_graph import visit_text, walk_diagram
from playground.workbench.inspectors import Inspection, Inspector
from playground.workbench.registry import interface_of, painter_for
from playground.workbench.session import InView
from playground.workbenches.functions.painter import _clipped
from playground.workbenches.functions.scene import with_formula, with_start
from playground.workbenches.functions.workbench import WORKBENCH
from playground.workbenches.points import sources

SWITCHES = frozenset(switch.key for switch in WORKBENCH.switches)


def last_step(scene):
    return run_to_end(scene, scene.models[0]).step


def test_the_stored_scene_still_gives_its_run():
    scene = read_scene(Path(__file__).with_name("fixtures") / "format-3.playground")
    assert (scene.sample, scene.race, scene.rate("rmsprop")) == ("rosenbrock", True, 0.005)
    path = last_step(scene).model
    assert path.point == pytest.approx([-0.60777, 0.37456], abs=1e-4) and len(path.rivals) == 5


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"formula": "x y", "start": [1]}, "two numbers"),
        ({"formula": "sin(x", "start": [1]}, "bracket"),
        ({"formula": "x", "start": [1], "rates": {"sgd": 1}}, "sgd"),
    ],
)
def test_bad_data_is_refused_with_its_cause(data, words):
    with pytest.raises(UserError, match=words):
        scene_from_json(
            {"format": 3, "workbench": "functions", "models": [{"model": "descent"}], "data": data}
        )


@pytest.mark.parametrize("key", WORKBENCH.samples)
def test_no_optimiser_diverges_with_a_samples_own_rates(key):
    outcome = last_step(replace(WORKBENCH.sample_scene(key), race=True)).outcome
    assert "Diverged" not in outcome.reason


def test_another_optimiser_gets_the_samples_rate_unless_one_was_chosen():
    scene = WORKBENCH.sample_scene("rosenbrock")
    assert model_edits.change_settings(scene, 0, optimizer="rmsprop").models[0].learner.learning_rate == 0.005
    chosen = model_edits.change_settings(scene, 0, learning_rate=0.0007)
    assert (
        model_edits.change_settings(chosen, 0, optimizer="rmsprop").models[0].learner.learning_rate == 0.0007
    )


def test_typing_through_a_formula_without_y_keeps_the_start():
    curve = with_formula(WORKBENCH.sample_scene(), "x^2")
    assert curve.point == (-4,) and not curve.equal_scales
    assert with_formula(with_start(curve, 2), "x^2 + y").point == (2, 1.5)


@pytest.mark.parametrize(
    "text", ["0", "1/x", "log(-1 - x^2)", "sqrt(x y)", "exp(exp(x y))", "step(y)", "1e300x"]
)
def test_an_awkward_function_is_drawn_and_inspected_or_explained(text):
    scene = with_formula(WORKBENCH.sample_scene(None, create("descent", optimizer="adam", steps=5)), text)
    viewport, learner = Viewport(scene.view), scene.models[0].learner
    assert np.isfinite(scene.view).all() and scene.view.height > 0
    WORKBENCH.drawing.backdrop(scene, viewport, SWITCHES)
    if trouble := scene.f.why_not_finite(x=-4, y=1.5):
        with pytest.raises(ValueError, match="Choose another start"):
            last_step(scene)
        assert text in trouble
        return
    step = last_step(scene)
    with np.errstate(all="ignore"):  # as on a worker
        assert painter_for(scene, learner, viewport, SWITCHES).paint(step).marks
        for tab in interface_of("functions").tabs:
            if isinstance(tab, Inspector) and tab.applies(InView(scene, 0, step)):
                result = tab.compute(Inspection(scene, learner, step, viewport=viewport, options=tab.options))
                assert result.charts or result.facts


def test_the_gradients_arrow_points_downhill():
    scene = model_edits.change_settings(WORKBENCH.sample_scene(), 0, steps=1)
    marks = (
        painter_for(scene, scene.models[0].learner, Viewport(scene.view), SWITCHES)
        .paint(last_step(scene))
        .marks
    )
    (arrow,) = (mark for mark in marks if isinstance(mark, Arrows))
    (x, y), (across, up) = arrow.starts[0], arrow.ends[0] - arrow.starts[0]
    assert across > 0 and up / across == pytest.approx(20 * y / x)


def test_a_far_step_keeps_its_direction():
    line = _clipped(np.array([[0.0, 0], [1e9, 2e9], [1e9, 3e9]]), Viewport(View(-1, 1, -1, 1)))
    assert line[:2] == pytest.approx(np.array([[0, 0], [4, 8]])) and len(line) == 3


def test_the_graph_shows_each_sum_and_follows_the_node_in_hand():
    walk = Walk(Formula("x y + sin(x)"), {"x": 0, "y": -3}, "reverse")
    assert visit_text(walk, 10) == "∂f/∂x = ∂f/∂v₁ × ∂v₁/∂x + ∂f/∂v₂ × ∂v₂/∂x = 1 × (−3) + 1 × 1 = −2"
    long, viewport = Walk(Formula("sin(" * 25 + "x" + ")" * 25), {"x": 1}, "reverse"), Viewport()
    for done, title in ((1, "x"), (26, "f = sin(v₂₄)"), (52, "x")):
        labels = [mark for mark in walk_diagram(long, done, viewport).marks() if isinstance(mark, Label)]
        assert any(each.text == title and viewport.view.holds(np.array([each.x, each.y])) for each in labels)


def test_a_networks_modules_are_shown_forwards_and_then_backwards():
    scene = model_edits.with_models(sources.sample_scene("moons"), [create("mlp", hidden=[3], epochs=1)])
    tab, learner = interface_of("points").tab("backpropagation"), scene.models[0].learner
    step = last_step(scene)
    results = [
        tab.compute(Inspection(scene, learner, step, options=tab.options._replace(stage=at)))
        for at in range(9)
    ]
    found = [(each.facts[1].name, len(each.facts[1].rows), len(each.facts[1].rows[0])) for each in results]
    assert found == [
        *[("Z¹", 1, 3), ("A¹", 1, 3), ("Z²", 1, 2), ("loss", 1, 1)],
        *[
            ("∂loss/∂Z²", 1, 2),
            ("∂loss/∂W²", 3, 2),
            ("∂loss/∂A¹", 1, 3),
            ("∂loss/∂Z¹", 1, 3),
            ("∂loss/∂W¹", 2, 3),
        ],
    ]


def test_typing_and_dragging_move_the_path_and_are_undone(open_window):
    user = open_window(first := WORKBENCH.sample_scene("parabola"))
    field = user.find("formula")
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "(x+1)^2 + (y")
    assert user.scene.formula == "(x+1)^2 " and field.error is not None
    QTest.keyClicks(field, "-1)^2")
    user.drag((0, 0), (2, -2))
    user.rest()
    assert user.frame.step.model.points[[0, -1]] == pytest.approx(np.array([[2, -2], [-1, 1]]), abs=0.05)
    user.act("undo")
    user.act("undo")
    assert user.scene.data == first.data and field.text() == first.formula
