"""The model on the screen is the one that is saved, and it is never tested on what it trained on."""

import numpy as np
import pytest

from playground.files.recovery import Recovery
from playground.files.scene_file import read_scene
from playground.limits import UserError
from playground.ui.files.autosaver import recovery_folder
from playground.ui.run_manager import LEAK_AVOIDED
from playground.workbench import model_edits
from playground.workbench.default_settings import can_be_made_again
from playground.workbenches.images import edits as image_edits
from playground.workbenches.points import edits, sources
from playground.workbenches.ratings import edits as rating_edits
from playground.workbenches.sequences import edits as line_edits
from playground.workbenches.worlds import edits as world_edits
from tests.trained_scenes import readings, reopened, resumed, short_scene
from tests.ui.driver import last_scene, until


def rest(user):
    until(lambda: user.run_manager.at_rest)


def shown(user):
    rest(user)
    return readings(user.scene, user.frame.step)


def edit(user, change):
    assert user.document.apply("Edit", change)
    rest(user)


def train_on(user):
    rest(user)
    user.act("play")
    rest(user)


def is_fresh(user):
    return shown(user) == readings(user.scene)


def held_out(share):
    return lambda scene: sources.change_recipe(scene, scene.recipe._replace(test_share=share))


def spirals():
    return held_out(0)(short_scene("mlp", "spirals"))


@pytest.mark.parametrize("key", ["mlp", "q-learning", "cnn", "rnn", "als"])
def test_a_model_that_has_trained_on_is_saved_reopened_and_resumed(open_window, pick, key):
    user, path = open_window(short_scene(key)), pick("work.playground")
    rest(user)
    assert not user.document.scene_to_save().snapshots
    train_on(user)
    model, number, further = shown(user), user.frame.number, resumed(user.scene, user.frame.step)
    curve = user.frame.curves.rows
    assert not is_fresh(user)
    user.act("save_as")
    user.shell.writer.flush()
    user.act("restart")
    assert is_fresh(user)
    until(lambda: "(edited)" in user.window.windowTitle())

    user.window.files.open(path)
    until(lambda: user.document.history.undo_label == "Open")
    assert (shown(user), user.frame.number) == (readings(read_scene(path)), number)
    assert readings(read_scene(path)) == model
    np.testing.assert_array_equal(user.frame.curves.rows[: len(curve)], curve)
    until(lambda: "(edited)" not in user.window.windowTitle())
    train_on(user)
    assert shown(user) == readings(user.scene, further)


def test_a_world_edited_under_an_agent_comes_back_at_the_next_launch(open_window, home):
    user = open_window(short_scene("q-learning"))
    rest(user)
    edit(user, lambda scene: world_edits.change(scene, step_reward=-0.5))
    model = shown(user)
    user.window.close()
    assert shown(open_window(last_scene(home, "worlds")[0])) == model


def test_training_on_a_stock_sample_is_work_that_recover_and_undo_bring_back(open_window, home):
    user = open_window(sources.sample_scene("spirals", size=20))
    train_on(user)
    model = shown(user)
    assert can_be_made_again(user.scene)
    user.use("moons", "knn")
    user.shell.writer.flush()
    (archived,) = Recovery(recovery_folder(home, "points")).entries()
    assert readings(read_scene(archived.path)) == model
    user.act("undo")
    assert shown(user) == readings(read_scene(archived.path))


def test_saving_right_after_an_edit_or_while_rewound_keeps_the_weights(open_window):
    user = open_window(spirals())
    train_on(user)
    saved, weights = reopened(user.document.scene_to_save()), user.frame.step.model.vector.tolist()

    def stored_weights():
        return reopened(user.document.scene_to_save()).snapshots[0].state.arrays["weights"].tolist()

    user.run_manager.seek(0)
    rest(user)
    assert stored_weights() == weights
    user.run_manager.seek(1)
    rest(user)
    assert stored_weights() == user.frame.step.model.vector.tolist() != weights

    user.document.replace("Open", lambda _: saved)  # no frame comes between these three
    user.document.apply("Add", lambda scene: edits.add_points(scene, [[0, 1]], 0))
    assert stored_weights() == weights
    rest(user)
    assert user.frame.step.model.vector.tolist() == weights
    user.document.apply("Hold out", held_out(0.5))
    assert user.document.scene_to_save().snapshots[0].state is None


def resized(size):
    return lambda scene: sources.change_recipe(scene, scene.recipe._replace(size=size))


def noisier(scene):
    return sources.change_recipe(scene, scene.recipe._replace(noise=scene.recipe.noise + 0.01))


def first_rating_held_out(scene):
    return rating_edits.hold_out(
        scene, int(scene.matrix.train.user[0]), int(scene.matrix.train.item[0]), True
    )


def other_pictures_held_out(scene):
    return image_edits.with_pictures(scene, scene.pictures.holding_out(0.5))


LEAKS = {
    "the test share": (spirals, held_out(0.8)),
    "one point": (spirals, lambda scene: edits.set_test(scene, [0], True)),
    "a moved and relabelled point": (
        spirals,
        lambda scene: edits.move_points(scene, [0], [[1, 1]]),
        lambda scene: edits.set_test(edits.relabel(scene, [0], 1), [0], True),
    ),
    "a point that was deleted": (
        spirals,
        lambda scene: edits.add_points(scene, [[1, 1]], 0),
        lambda scene: edits.remove_points(scene, [-1]),
        lambda scene: edits.add_points(scene, [[1, 1]], 0, test=True),
    ),
    "near copies in a larger sample": (lambda: held_out(0.5)(spirals()), resized(41)),
    "near copies in a noisier sample": (
        lambda: held_out(0.5)(spirals()),
        lambda scene: edits.set_test(scene, scene.points.test, False),
        noisier,
    ),
    "a rating": (lambda: short_scene("als"), first_rating_held_out),
    "a renamed user's rating": (
        lambda: short_scene("als"),
        lambda scene: rating_edits.rename(scene, "user", 0, "Someone"),
        lambda scene: rating_edits.hold_out_all_of(scene, "user", 0, True),
    ),
    "lines": (lambda: short_scene("rnn"), lambda scene: line_edits.hold_out(scene, 0.9)),
    "pictures": (lambda: short_scene("cnn"), other_pictures_held_out),
}


@pytest.mark.parametrize("case", LEAKS)
def test_an_edit_that_would_test_a_model_on_its_training_data_restarts_it(open_window, case):
    make, *harmless, leak = LEAKS[case]
    user = open_window(make())
    rest(user)
    for change in harmless:
        edit(user, change)
        assert not is_fresh(user)
    edit(user, leak)
    assert is_fresh(user) and user.status == LEAK_AVOIDED


def test_undo_redo_rewinding_and_reopening_leak_nothing(open_window):
    user = open_window(held_out(0.5)(spirals()))
    rest(user)
    edit(user, held_out(0))
    assert not is_fresh(user)
    user.act("undo")
    assert is_fresh(user)

    user.act("redo")
    rest(user)
    user.run_manager.seek(user.frame.number - 1)
    user.act("undo")
    rest(user)
    assert user.frame.number == 0

    user.run_manager.play(True)
    for change in LEAKS["a point that was deleted"][1:3]:
        edit(user, change)
    saved = reopened(user.document.scene_to_save())
    user.document.replace("Open", lambda _: saved)
    assert not is_fresh(user)
    edit(user, LEAKS["a point that was deleted"][3])
    assert is_fresh(user)


def test_edits_that_leak_nothing_still_carry_on(open_window):
    user = open_window(held_out(0.5)(spirals()))
    rest(user)
    for change in (
        noisier,
        lambda scene: edits.add_points(scene, [[1, 1]], 0, test=True),
        lambda scene: edits.move_points(scene, [-1], [[2, 1]]),
        lambda scene: model_edits.change_settings(scene, 0, learning_rate=0.02),
        held_out(0.2),
    ):
        before = user.frame.number
        edit(user, change)
        assert user.frame.number > before


def test_starting_weights_taken_from_a_run_are_not_used_once_their_points_are_held_out(open_window):
    user = open_window(spirals())
    rest(user)
    user.page.drawer.open_page("weights")
    user.rest()
    plot = user.page.drawer.current_page.charts[0].plot
    view = plot.shown.view
    user.click((view.left + view.width / 2, view.bottom + view.height / 2), plot=plot)
    assert user.document.entry.start is not None
    edit(user, held_out(0.5))
    usual = model_edits.set_start(user.scene, 0, None)
    assert shown(user) == readings(usual) and readings(reopened(user.scene)) == shown(user)
    assert "starting weights are not used" in user.frame.step.note


def test_kept_filters_are_not_used_once_their_pictures_are_held_out(open_window):
    user = open_window(short_scene("cnn"))
    rest(user)
    user.act("keep_filters")
    assert shown(user) != readings(short_scene("cnn"))
    edit(user, other_pictures_held_out)
    assert shown(user) == readings(other_pictures_held_out(short_scene("cnn")))
    assert readings(reopened(user.scene)) == shown(user)
    assert "kept filters are not used" in user.frame.step.note


def test_a_test_picture_cannot_be_added_for_training():
    scene = short_scene("cnn")
    with pytest.raises(UserError, match="test picture"):
        image_edits.add_to_class(image_edits.choose(scene, int(scene.rows(test=True)[0])), 0)
