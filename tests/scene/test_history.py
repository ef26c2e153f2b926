from dataclasses import replace

from playground.render.view import View
from playground.scene.history import History
from playground.workbench import model_edits
from playground.workbenches.points import edits, sources
from playground.workbenches.points.scene import PointsScene, Recipe


def add(history, gesture=None):
    history.commit(edits.add_points(history.scene, [[0, 0]], 0), "Add", gesture)


def undo_all(history):
    count = 0
    while history.undo_label:
        history.undo()
        count += 1
    return count


def test_a_gesture_is_one_step_and_an_edit_ends_redo():
    history, gesture = History(PointsScene.empty()), object()
    add(history)
    add(history, gesture)
    add(history, gesture)
    history.undo()
    assert (len(history.scene.points), history.redo_label) == (1, "Add")
    history.redo()
    assert len(history.scene.points) == 3
    assert undo_all(history) == 2
    add(history)
    assert history.redo_label is None


def test_undo_moves_the_view_only_if_the_edit_did():
    history, zoomed = History(PointsScene.empty()), View(0, 1, 0, 1)
    add(history)
    history.scene = replace(history.scene, view=zoomed)
    history.undo()
    assert history.scene.view == zoomed
    history.commit(sources.sample_scene("iris"), "Sample")
    history.undo()
    assert history.scene.view == zoomed


def test_the_cap_counts_only_points_that_are_not_shared():
    large = sources.load_sample(PointsScene.empty(), Recipe("moons", 10_000))
    copying, sharing, tiny = History(large, 1_000_000), History(large, 1_000_000), History(large, 1)
    for seed in range(20):
        add(copying)
        add(tiny)
        sharing.commit(model_edits.change_settings(sharing.scene, 0, seed=seed), "Seed")
    assert (undo_all(copying), undo_all(sharing), undo_all(tiny)) == (4, 20, 1)
