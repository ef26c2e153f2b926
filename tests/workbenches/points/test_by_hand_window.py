"""Being the learner, with the real mouse and keys."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from pytest import approx

from playground.files.scene_file import read_scene
from playground.render.marks import Label
from playground.workbenches.points.by_hand.answer import answer_in
from playground.workbenches.points.by_hand.attempt import Attempt
from playground.workbenches.points.by_hand.marks import arrow_tip
from tests.ui.driver import RIGHT, SHIFT, until
from tests.ui.lesson_actions import click_tab, open_editor, page_text, start


def begin(user, sample, key, **settings):
    user.use(sample, key, **settings)
    user.canvas.setFocus()
    user.key("A")
    user.rest()


def answer(user):
    return answer_in(user.scene)


def drawn(user):
    return [mark for layer in user.canvas.layers for mark in user.marks(layer)]


def names(user):
    return {getattr(mark, "name", "") for mark in drawn(user)}


def test_a_line_is_drawn_turned_undone_saved_and_handed_to_the_model(user, pick):
    begin(user, "blobs", "logistic", epochs=5)
    points = user.scene.points
    user.drag((-3, 3), (3, -3))
    user.rest()
    first, theta = user.scene.attempt, answer(user).thetas[-1]
    assert theta == approx([0.707, 0.707, 0], abs=0.03)
    assert "your line" in names(user) and "boundary" not in names(user)

    user.drag(arrow_tip(answer(user).places, user.run_manager.viewport), (2, 0))
    assert answer(user).thetas[-1][:2] == approx([1, 0], abs=0.06) and user.scene.points == points
    user.key("Ctrl+Z")
    assert user.scene.attempt == first

    user.key("Y")
    user.rest()
    begun = np.array(user.document.entry.start)
    assert begun / np.linalg.norm(begun[:2]) == approx(theta)
    cards = [mark.text.partition(":")[0] for mark in drawn(user) if isinstance(mark, Label)]
    assert {"You", "Logistic regression"} <= set(cards) and {"your line", "boundary"} <= names(user)

    path = pick("mine.playground")
    user.key("Ctrl+S")
    user.rest()
    (saved,) = path.parent.glob("mine.*")
    assert read_scene(saved).attempt == user.scene.attempt
    user.press("hand_done")
    assert user.scene.attempt is None and user.document.entry.start is None


def test_a_press_on_the_loss_surface_moves_the_line(user):
    begin(user, "line", "linear-regression")
    user.drag((-3, 0), (3, 0))
    user.rest()
    user.click((0.7, 0.5), plot=user.page.drawer.page("by_hand").charts[0].plot)
    assert answer(user).thetas[-1][0] == approx(0.7, abs=0.03)


def test_the_keyboard_alone_draws_a_line_and_runs_the_perceptron(user):
    begin(user, "blobs", "logistic", epochs=1)
    for key in ("Return", "Shift+Up", "Shift+Up", "Return"):
        user.key(key)
    assert abs(answer(user).thetas[-1][0]) == approx(1)
    user.key("Backspace")
    assert user.scene.attempt == Attempt("line")

    begin(user, "blobs", "perceptron")
    for _ in range(2):
        user.key(".")
        user.key("Return")
    assert answer(user).moves in (1, 2) and answer(user).follows_the_rule()


def test_splits_centres_and_strokes_are_placed_moved_and_removed(user):
    begin(user, "xor", "tree")
    user.click((1, -2))
    user.drag((1, 3), (0, 3))
    user.click((2, 0), modifier=SHIFT)
    user.click((-2, 0), modifier=SHIFT)
    assert answer(user).moves == 3 and answer(user).error(answer(user).model, test=False) < 0.05
    user.click((2, 0), RIGHT)
    assert answer(user).moves == 2

    begin(user, "round", "kmeans", k=5)
    user.click((-3, 2))
    user.click((0, 0))
    user.drag((0, 0), (2, 0))
    user.key("Y")
    user.rest()
    assert user.frame.step.model.trail()[0] == approx(np.array([(-3, 2), (2, 0)]), abs=0.05)

    begin(user, "moons", "knn")
    user.drag((-4, 0), (4, 0))
    above = user.scene.points.xy[:, 1] > 0
    assert user.scene.attempt.kind == "sketch"
    assert np.mean(answer(user).model.predict(user.scene.points.xy) != above) > 0.97


@pytest.mark.parametrize("reveal", ["Y", "PgDown"])
def test_a_prediction_by_hand_hides_the_model_and_adds_no_point(user, reveal):
    start(user, "perceptron")
    points, before = user.scene.points, len(answer(user).mistakes)
    user.drag(arrow_tip(answer(user).places, user.run_manager.viewport), (-1, 1))
    user.rest()
    assert user.scene.points == points and len(answer(user).mistakes) < before
    assert "boundary" not in names(user) and "200 tries" not in page_text(user)
    user.key(reveal)
    until(lambda: "boundary" in names(user))
    assert "200 tries" in page_text(user)


def test_a_challenge_by_hand_is_solved_by_clicks(user):
    start(user, "perceptron", 3)
    user.click((-2, 1))
    user.click((-3, 1))  # which is no longer a mistake
    assert answer(user).moves == 1 and "only from its mistakes" in user.status
    user.click((0, -4))
    until(lambda: "Solved" in page_text(user))


def test_the_penalty_is_dragged_along_its_path_and_undone_at_once(user):
    user.use("slope", "linear-regression", l1=0.01)
    user.page.drawer.open_page("penalty")
    page = user.page.drawer.page("penalty")
    until(lambda: page.result.charts and not page.result.unfinished)
    user.drag((-2, 0), (0.7, 0), plot=page.charts[1].plot)
    user.rest()
    assert user.document.learner.l1 == approx(5, rel=0.1) and user.document.learner.l2 == 0
    assert np.count_nonzero([row[3] for row in page.result.charts[0].numbers]) == 1
    user.act("undo")
    assert user.document.learner.l1 == 0.01


def test_the_cut_of_a_dendrogram_is_dragged(user):
    start(user, "cluster-shapes", 4)
    user.drag((30, 3), (30, 12), plot=user.page.drawer.page("dendrogram").charts[0].plot)
    user.rest()
    assert len(set(user.frame.step.model.cluster_labels())) == 3


def test_a_lecturer_sets_a_prediction_by_hand(user):
    open_editor(user)
    begin(user, "xor", "tree")
    user.press("hand_again")
    user.press("add_page")
    click_tab(user, 1)
    QTest.keyClicks(user.find("edit_question"), "Where would you cut?")
    user.press("try_lesson")
    user.rest()
    user.click((0, 2))
    assert "Where would you cut?" in page_text(user) and answer(user).moves == 1
    assert "boundary" not in names(user)
