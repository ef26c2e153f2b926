import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QWidget

from algorithms.catalogue import CATALOGUE
from algorithms.core.learner import last
from algorithms.core.tabular import TASKS
from algorithms.kernel.svm import SupportVectorMachine
from playground.engine.pace import MAX_SPEED
from playground.engine.trainer import Trainer
from playground.limits import UserError
from playground.render.marks import Label, Line
from playground.typed_numbers import field_text, parse_number
from playground.workbenches.points.sources import sample_scene
from playground.workbenches.points.training import train
from tests.ui.driver import LEFT, SHIFT, lay_out, pause, until

SAMPLE_OF = {"classification": "three-blobs", "regression": "sine", "unsupervised": "round"}


def vector(user):
    return user.frame.step.model.vector


@pytest.mark.parametrize("task", TASKS)
def test_every_model_shows_what_training_without_a_window_gives(open_window, task):
    user = open_window(sample_scene(SAMPLE_OF[task]))
    user.press("more_settings")
    for key in (key for key, learner in CATALOGUE.items() if learner.task == task):
        user.choose("model_picker", key)
        user.rest()
        X = user.scene.problem(user.scene.training_rows).X
        expected = last(train(user.scene, user.document.entry))
        assert np.array_equal(user.frame.step.model.scores(X), expected.model.scores(X)), key
        assert user.marks("chart", plot=user.find("loss_plot")), key
        for name in user.document.learner.applicable():
            assert any(
                w.isVisible()
                for w in user.window.findChildren(QWidget)
                if w.objectName().startswith((f"setting_{name}", "term_" * (name == "omit") or "?"))
            ), (key, name)


def test_two_clicked_classes_get_a_boundary_that_follows_a_dragged_point(user):
    user.choose("model_picker", "svm")
    user.click((-2, 0))
    user.rest()
    assert "only one class" in user.status
    user.click((2, 0), modifier=SHIFT)
    user.drag((2, 0), (0, 0))
    user.rest()
    boundary = user.marks("model", Line)[0].xy
    assert boundary[np.abs(boundary[:, 1]) < 1, 0] == pytest.approx(-1, abs=0.05)
    assert user.find("train_error").text() == "0%"


def test_keys_pause_step_and_restart_and_stepping_back_restores_the_picture(open_window):
    user = open_window(sample_scene("moons"), speed=None, size=(1440, 880))
    user.key("Space")
    user.key("R")
    for _ in range(3):
        user.key("Right")
    user.rest()
    picture = user.canvas.grab().toImage()
    assert (user.frame.number, user.find("step_label").text()) == (3, "step 3")
    assert (user.find("epoch_label").text(), user.find("epoch_label").isVisible()) == ("epoch 1", True)
    user.key("Shift+Right")
    user.rest()
    assert user.frame.number == 5
    assert user.canvas.grab().toImage() != picture
    user.key("Left")
    user.key("Left")
    user.rest()
    assert user.canvas.grab().toImage() == picture


def test_a_click_on_the_loss_curve_goes_to_that_step_and_hovering_reads_it(user):
    user.use("moons", "logistic", epochs=4)
    user.rest()
    plot = user.find("loss_plot")
    user.click((7, 0.3), plot=plot)
    user.rest()
    assert (user.frame.number, user.frame.last_number) == (7, 20)
    user.hover((7.1, 0.3), plot)
    assert user.marks("read-out", Label, plot)[0].text.startswith(
        f"step 7\ntrain: {user.frame.step.loss:.4g}"
    )


def test_a_paused_descent_keeps_its_weights_and_a_paused_solver_goes_back(user):
    user.use("moons", "mlp", epochs=3)
    user.rest()
    user.run_manager.seek(9)
    user.rest()
    weights = vector(user)
    user.click((0, 3))
    user.type("setting_learning_rate", "1e-3")
    user.rest()
    assert (user.frame.number, user.frame.curves.edits) == (9, (9,))
    assert np.array_equal(vector(user), weights)
    user.choose("model_picker", "svm")
    user.key("Right")
    user.click((1, 3))
    user.rest()
    assert (user.frame.number, user.run_manager.playing) == (0, False)


@pytest.mark.parametrize("key", ["svm-gd", "mlp", "perceptron", "logistic"])
def test_a_change_of_classes_starts_a_new_history(user, key):
    user.use("three-blobs", key, epochs=2)
    user.act("show_slack")
    for edit, classes in (
        (lambda: user.act("remove_class"), [0, 1]),
        (lambda: (user.key("3"), user.click((0, 3))), [0, 1, 2]),
    ):
        user.run_manager.play(True)
        user.rest()
        edit()
        user.rest()
        assert not user.frame.curves.edits
        user.act("first_step")
        user.rest()
        restarted = next(train(user.scene, user.scene.models[0])).model
        assert user.frame.step.model.classes.tolist() == classes
        assert np.array_equal(vector(user), restarted.vector)


def test_play_gives_a_finished_descent_more_epochs_and_restart_repeats_the_run(user):
    user.use("moons", "mlp", epochs=2)
    user.rest()
    first = vector(user)
    user.key("Space")
    user.rest()
    assert user.frame.number == 20
    user.key("R")
    user.rest()
    assert np.array_equal(vector(user), first)
    user.key("N")
    user.rest()
    assert not np.array_equal(vector(user), first)


def test_a_diverged_network_is_explained_rewound_and_recovered(user):
    user.use("sine", "mlp-regression", activation="relu", optimizer="gd", learning_rate=2, epochs=30)
    user.rest()
    assert (
        f"The loss blew up at step {user.frame.number}. Try a smaller learning rate"
        in user.find("banner").text()
    )
    user.key("Home")
    user.type("setting_learning_rate", "0.01")
    user.key("Space")
    user.rest()
    assert user.frame.step.outcome.status == "stopped"
    assert user.frame.step.loss < 0.8 * user.frame.curves.rows[0, 1]


def test_no_frame_of_a_replaced_model_is_shown(user):
    user.use("spirals", "mlp", epochs=10**6, tolerance=0)
    until(lambda: user.frame is not None and user.frame.number > 10)
    shown = []
    user.run_manager.framed.connect(lambda _: shown.append(type(user.frame.step.model).__name__))
    user.choose("model_picker", "tree")
    user.rest()
    assert set(shown) == {"Tree"}


def test_an_endless_solve_gives_way_to_the_next_edit_and_to_closing(user):
    user.use("spirals", "svm", kernel="linear", C=1e9, tolerance=1e-12, max_steps=10**12)
    until(lambda: user.frame is not None and user.frame.number > 10)
    user.type("setting_C", "0.01")
    user.choose("model_picker", "lda")
    user.rest()
    assert user.status == "Fitted to 240 points."
    user.use("spirals", "mlp", hidden=(256,) * 8, epochs=10**6)
    until(lambda: user.run_manager.current_frame() is not None)


def test_an_error_in_a_learner_is_shown_in_place_and_the_program_carries_on(user, monkeypatch, caplog):
    monkeypatch.setattr(SupportVectorMachine, "steps", lambda *_: 1 / 0)
    user.use("moons", "svm")
    user.rest()
    assert "ZeroDivisionError" in user.find("banner").text()
    assert caplog.records[0].exc_info[0] is ZeroDivisionError
    caplog.clear()
    user.choose("model_picker", "qda")
    user.rest()
    assert user.status == "Fitted to 160 points."


def test_a_bad_setting_is_refused_in_words_and_changes_nothing(user):
    user.use("moons", "knn")
    for text, reason in (("0", "k cannot be 0"), ("2.5", "is not a whole number"), ("many", "is not a")):
        user.type("setting_k", text)
        assert reason in user.status
        assert (user.document.learner.k, user.find("setting_k").text()) == (5, "5")


@pytest.mark.parametrize(
    ("text", "whole", "number"),
    [
        ("0,5", False, 0.5),
        ("0,001", False, 0.001),
        ("1e-3", False, 0.001),
        ("−2", False, -2),
        ("10,000", True, 10_000),
    ],
)
def test_numbers_are_read_as_people_type_them(text, whole, number):
    assert parse_number(text, whole) == number


def test_an_ambiguous_number_is_not_guessed():
    with pytest.raises(UserError, match=r"1,500 could mean 1500 or 1\.5"):
        parse_number("1,500")


def test_buttons_edit_layers_and_terms_and_a_slider_drag_is_one_undo_step(user):
    user.use("xor", "mlp", epochs=1)
    for name in ("add_layer", "more_3", "fewer_1"):
        user.press(f"setting_hidden_{name}")
    assert user.document.learner.hidden == (15, 16, 17)
    user.press("more_settings")
    user.choose("setting_features", "poly")
    user.press("term_x1*x2")
    assert user.document.learner.omit == ("x1*x2",)
    user.choose("setting_features", "sine")
    assert user.document.learner.omit == ()
    slider = user.find("setting_learning_rate_slider")
    slider.setSliderDown(True)
    for position in (5, 6, 7):
        slider.setValue(position)
    slider.setSliderDown(False)
    assert user.document.learner.learning_rate == 0.0005
    user.key("Ctrl+Z")
    assert user.document.learner.learning_rate == 0.01


def test_the_status_tells_of_a_slow_first_step_and_of_a_pause_at_the_end(user, monkeypatch):
    go_on, solve = threading.Event(), CATALOGUE["lda"].solve
    monkeypatch.setattr(CATALOGUE["lda"], "solve", lambda *given: go_on.wait(60) and solve(*given))
    user.use("moons", "lda")
    until(lambda: user.status == "Working on the model…")
    go_on.set()
    user.use("moons", "svm")
    user.rest()
    user.key("End")
    until(lambda: user.status.startswith("Finished") and "Paused" in user.status)


def test_view_options_never_change_the_run(user):
    user.use("moons", "svm-gd", epochs=3)
    user.rest()
    step, marks = user.frame.step, len(user.frame.picture.marks)
    for name in ("show_mistakes", "show_slack", "log_loss", "loss_parts", "theme_dark"):
        user.act(name)
    user.rest()
    assert (user.frame.step, len(user.frame.picture.marks)) == (step, marks + 2)
    assert {"data", "penalty"} < {line.name for line in user.marks("chart", Line, user.find("loss_plot"))}


def test_a_loss_without_a_penalty_has_no_parts(user):
    switch = user.workspace.commands.actions["loss_parts"]
    user.use("moons", "logistic", epochs=2, l2=0.1)
    user.rest()
    until(switch.isEnabled)
    user.act("loss_parts")
    user.use("moons", "perceptron")
    user.rest()
    until(lambda: not switch.isEnabled())
    assert "penalty" not in {line.name for line in user.marks("chart", Line, user.find("loss_plot"))}


def test_an_idle_window_neither_repaints_nor_polls(user):
    user.use("moons", "mlp", epochs=2)
    user.rest()
    until(lambda: not any(timer.isActive() for timer in user.window.findChildren(QTimer)))
    paints = []

    class Spy(QObject):
        def eventFilter(self, watched, event):
            paints.extend([watched] * (event.type() == QEvent.Type.Paint))
            return False

    lay_out()
    pause(0.1)
    spy = Spy(user.window)
    for widget in user.window.findChildren(QWidget):
        widget.installEventFilter(spy)
    pause(0.3)
    assert paints == []


def test_a_focused_control_gets_the_space_bar_and_the_arrows(user):
    user.use("moons", "knn")
    user.find("setting_k_slider").setFocus()
    user.key("Right")
    assert (user.document.learner.k, user.run_manager.playing) == (6, True)
    QTest.mouseClick(user.canvas.viewport(), LEFT)
    user.canvas.setFocus()
    user.key("Left")
    assert not user.run_manager.playing


def test_every_control_is_named_and_no_key_is_bound_twice(user):
    user.use("moons", "mlp", epochs=1)
    user.press("more_settings")
    for key in user.page.drawer.offered:
        user.page.drawer.open_page(key)
        pause(0.01)
        for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit):
            controls = [
                w for w in user.window.findChildren(kind) if w.isVisible() and not w.inherits("QScrollBar")
            ]
            ours = [
                w
                for w in controls
                if not w.inherits("QTableCornerButton") and not w.objectName().startswith("Scroll")
            ]
            assert [w for w in ours if not (w.objectName() and w.accessibleName())] == []
    bindings = {**user.workspace.commands.keys, "blank_screen": []}  # B is its key only while presenting
    keys = [key.toString() for bound in bindings.values() for key in bound]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize(("number", "text"), [(10**9, "1e9"), (25 * 10**6, "2.5e7"), (1_000_001, "1000001")])
def test_a_long_number_fits_its_field_and_reads_back(number, text):
    assert field_text(number) == text and parse_number(text, whole=True) == number


def test_a_preview_does_not_claim_the_earlier_runs_number_of_steps(user, monkeypatch):
    user.use("moons", "svm")
    user.rest()
    assert f"at step {user.frame.number:,}" in user.status
    preview = replace(user.frame, is_preview=True, finished=False)
    monkeypatch.setattr(user.run_manager._tracks[0], "frame", preview)
    user.run_manager.framed.emit(0)
    until(lambda: user.status.startswith("Training on") and user.find("step_label").text() == "step …")


def test_a_run_that_is_left_for_another_workbench_ends_as_if_it_had_not_been(user, monkeypatch):
    monkeypatch.setattr(Trainer, "grace", 60)  # however busy the machine is
    user.run_manager.set_speed(30)
    user.use("moons", "mlp", epochs=20, tolerance=0)
    until(lambda: (frame := user.run_manager.current_frame()) and frame.number > 3)
    user.act("workbench_bandits")
    user.act("workbench_points")
    user.run_manager.set_speed(MAX_SPEED)
    user.rest()
    assert np.array_equal(vector(user), last(train(user.scene, user.scene.models[0])).model.vector)
    assert not user.frame.ancestry.is_resumed
