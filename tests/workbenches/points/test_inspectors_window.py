import numpy as np
import pytest

from playground.engine.worker import Worker
from playground.render.marks import Area, Dots, Line, Shade
from playground.wording import number_text
from playground.workbenches.points import edits
from playground.workbenches.points.inspectors import scores
from tests.ui.driver import pause, until

INSPECTORS = {"step", "network", "tree", "beliefs", "profiles", "weights", "features", "losses", "scores"}


def opened(user, key):
    user.rest()
    user.page.drawer.open_page(key)
    user.rest()
    assert user.page.drawer.current_key == key
    return user.page.drawer.page(key)


@pytest.mark.parametrize(
    ("sample", "key", "offered"),
    [
        ("moons", "mlp", {"step", "network", "weights", "features", "losses", "scores"}),
        ("three-blobs", "perceptron", {"step", "weights", "scores"}),
        ("moons", "tree", {"step", "tree", "scores"}),
        ("line", "bayesian-regression", {"step", "beliefs", "scores"}),
        ("round", "pca", {"step", "profiles"}),
    ],
)
def test_only_the_inspectors_that_apply_are_offered_and_each_shows_something(user, sample, key, offered):
    user.use(sample, key, **({"epochs": 3} if key == "mlp" else {}))
    user.rest()
    assert set(user.page.drawer.offered) & INSPECTORS == offered
    for name in offered:
        page = opened(user, name)
        assert page.result.facts or page.result.charts


def test_the_numbers_follow_the_step_in_view_and_leave_the_canvas_with_their_page(user):
    user.use("blobs", "perceptron")
    page = opened(user, "step")
    last = dict(page.facts_view.texts)
    user.key("Left")
    user.rest()
    assert page.facts_view.texts["θ after"] == last["θ before"]
    assert user.marks("inspector", Dots) and user.marks("inspector", Line)
    user.key("Right")
    user.rest()
    assert page.facts_view.texts == last
    user.key("I")
    assert not user.marks("inspector")


def test_a_hidden_inspector_does_no_work(user):
    user.use("moons", "mlp", epochs=10**6, tolerance=0)
    until(lambda: "network" in user.page.drawer.offered)
    user.page.drawer.open_page("network")
    page = user.page.drawer.page("network")
    until(lambda: page.result.charts)
    user.page.drawer.set_open(False)
    number = user.frame.number
    until(lambda: user.frame.number > number + 500)
    assert page.inspected is None
    assert not any(worker.busy for worker in page.findChildren(Worker))


def test_a_unit_shows_on_the_canvas_and_an_edited_weight_is_a_step_that_can_be_taken_back(user):
    user.use("moons", "mlp", hidden=(3,), epochs=5)
    page = opened(user, "network")
    plot, wiring, before = page.charts[0].plot, page.result.detail, user.frame
    user.hover(wiring.layout.centres[1][2], plot)
    until(lambda: user.marks("inspector", Shade))
    level = user.marks("inspector", Line)[0].xy
    W, b, _ = before.step.model.layers[0]
    assert np.nanmax(np.abs(level @ W[:, 2] + b[2])) < 0.01

    start, end = wiring.layout.edges[0]
    user.click(0.3 * start + 0.7 * end, plot=plot)
    assert user.find("network_weight").currentText() == "W1[1→1]"
    user.type("weight_value", "7,5")
    user.rest()
    assert user.frame.step.model.vector.tolist() == [7.5, *before.step.model.vector[1:]]
    assert user.frame.number == before.number + 1
    user.key("Left")
    user.rest()
    assert user.frame.step is before.step


def test_a_point_is_picked_on_the_canvas_and_the_gradients_can_be_checked(user):
    user.use("blobs", "mlp", hidden=(3,), epochs=2)
    page = opened(user, "network")
    user.choose("network_mode", "forward")
    user.rest()
    leftmost = user.scene.points.xy[user.scene.points.xy[:, 0].argmin()]
    user.hover(leftmost)
    until(lambda: page.result.detail.unit_values[0].tolist() == leftmost.tolist())
    user.press("check_gradients")
    user.rest()
    assert page.facts_view.texts[""].startswith("They agree")


def test_a_diverged_network_is_rewound_and_recovers_with_a_smaller_step(user):
    user.use("sine", "mlp-regression", optimizer="gd", learning_rate=0.4, epochs=150)
    page = opened(user, "network")
    assert user.frame.step.outcome.status == "diverged"
    user.run_manager.seek(1)
    user.rest()
    rewound = user.frame.step
    assert page.result.detail.network is rewound.model
    user.type("setting_learning_rate", "0.02")
    user.rest()
    assert user.frame.step.model.vector.tolist() == rewound.model.vector.tolist()
    user.key("Space")
    user.rest()
    assert user.frame.step.outcome.status != "diverged"
    assert user.frame.step.loss < rewound.loss / 3


def test_a_run_starts_from_a_click_on_the_surface_or_from_typed_weights(user):
    user.use("line", "linear-regression", optimizer="gd")
    page = opened(user, "weights")
    user.click((-0.2, 0.4), plot=page.charts[0].plot)
    user.rest()
    assert user.frame.path[0].model.vector == pytest.approx([-0.2, 0.4], abs=0.03)
    for typed in ("2, -0.5", "2 -0,5", "2,-0.5", "(2; -0.5)"):
        user.type("starting_weights", typed)
        user.rest()
        assert user.frame.path[0].model.vector.tolist() == [2, -0.5]
        user.press("reset_start")
        user.rest()
    user.type("starting_weights", "1 2 3")
    assert user.status.startswith("Type 2 numbers")
    assert user.frame.path[0].model.vector.tolist() == [0, 0]


def test_racing_optimisers_share_their_start_and_one_surface(user):
    user.use("line", "linear-regression", optimizer="gd", epochs=20)
    user.act("optimiser_race")
    page = opened(user, "weights")
    user.type("starting_weights", "-1, 2")
    user.rest()
    paths = [mark for mark in page.charts[0].chart.marks if isinstance(mark, Line) and mark.name]
    assert [path.xy[0].tolist() for path in paths] == [[-1, 2]] * 5
    assert [path.xy[-1].tolist() for path in paths] == [
        f.step.model.vector.tolist() for f in user.run_manager.frames
    ]


def test_a_tree_node_and_its_region_point_at_each_other(user):
    user.use("xor", "tree", max_depth=2)
    page = opened(user, "tree")
    diagram = page.result.detail
    user.hover(diagram.places[1], page.charts[0].plot)
    until(lambda: user.marks("pointed", Area))
    assert user.marks("pointed", Area)[0].xy[
        :, diagram.tree.nodes.feature[0]
    ].max() == diagram.tree.threshold(0)
    user.hover((3, 3))
    until(lambda: "predicts" in page.facts_view.texts)
    assert page.facts_view.texts["predicts"] == "AB"[diagram.tree.predict([[3, 3]])[0]]


def test_dragging_the_threshold_changes_the_counts_and_draws_its_line(user):
    user.use("moons", "lda")
    page = opened(user, "scores")
    user.drag((0.5, 0.5), (0.99, 1), plot=page.charts[1].plot)
    user.rest()
    assert (page.facts_view.texts["true positive rate"], page.facts_view.texts["false positive rate"]) == (
        "100%",
        "100%",
    )
    user.type("threshold", "0.9")
    user.rest()
    line = user.marks("inspector", Line)[0].xy[:-1]
    assert user.frame.step.model.scores(line)[:, 1] == pytest.approx(0.9, abs=0.002)
    user.use("blobs", "lda")
    user.rest()
    assert (user.find("threshold").text(), page.result.charts[0].title) == ("", "Confusion matrix")


def test_an_edit_never_leaves_the_old_numbers(user):
    user.use("moons", "lda")
    page = opened(user, "scores")
    user.document.apply("Keep", lambda scene: edits.remove_points(scene, np.arange(100)))
    assert not page.result.facts
    user.rest()
    assert np.array(page.charts[0].chart.marks[-1].texts, int).sum() == user.scene.points.test.sum()


def test_an_unexpected_error_is_shown_in_place_and_logged(user, monkeypatch, caplog):
    monkeypatch.setattr(scores, "_classification", lambda *_: 1 / 0)
    user.use("moons", "lda")
    opened(user, "scores")
    assert "ZeroDivisionError" in user.find("scores_message").text()
    pause(0.2)
    assert len(caplog.records) <= 3  # it is not tried again and again
    caplog.records.clear()


def test_the_label_under_a_resting_pointer_follows_the_step(user):
    user.use("moons", "mlp", epochs=3)
    page = opened(user, "network")
    plot = page.charts[0].plot
    user.hover(page.result.detail.layout.centres[1][0], plot)
    labels = set()
    for step in (1, 5):
        user.run_manager.seek(step)
        user.rest()
        bias = user.frame.step.model.vector[page.result.detail.bias_entry((1, 0))]
        assert user.marks("pointed", plot=plot)[-1].text == f"unit 1, bias {number_text(bias)}"
        labels.add(number_text(bias))
    assert len(labels) == 2


def test_the_network_diagram_has_the_same_room_with_its_slider_as_without(user):
    rooms = {}
    for hidden in ((2,), (64,)):
        user.use("moons", "mlp", hidden=hidden, epochs=1)
        page = opened(user, "network")
        rooms[user.find("network_scroll").isVisible()] = page.charts[0].size()
    assert rooms[True] == rooms[False]
