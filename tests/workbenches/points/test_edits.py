import numpy as np
import pytest

from algorithms import create
from playground.limits import MAX_CLASSES, MAX_POINTS, UserError
from playground.scene.scene import ModelEntry
from playground.workbenches.points import edits
from playground.workbenches.points.scene import PointsScene


@pytest.fixture
def scene():
    empty = PointsScene((ModelEntry(create("logistic", costs=(1, 2, 3))),))
    return edits.add_points(empty, [[0, 0], [1, 1], [2, 2], [3, 3]], [0, 1, 2, -1])


def test_an_edit_shares_what_it_does_not_change(scene):
    moved = edits.move_points(scene, [0], [[5, 5]])
    assert (scene.points.xy[0, 0], moved.points.xy[0, 0]) == (0, 5)
    assert moved.points.labels is scene.points.labels
    assert edits.remove_points(scene, []) is scene
    assert edits.remove_points(scene, [0, 2]).points.labels.tolist() == [1, -1]


def test_a_new_label_gets_a_name(scene):
    assert edits.relabel(scene, [3], 3).class_names == ("A", "B", "C", "D")


def test_removing_a_class_moves_labels_and_per_class_settings_up(scene):
    after = edits.remove_class(scene, 1)
    assert (after.class_names, after.points.labels.tolist()) == (("A", "C"), [0, 1, -1])
    assert after.models[0].learner.costs == (1, 3)
    assert len(edits.remove_class(after, 0).class_names) == 2


def test_a_renamed_class_keeps_its_place(scene):
    assert edits.rename_class(scene, 0, " z \n z ").class_names == ("z z", "B", "C")


def test_rows_join_classes_by_name(scene):
    after = edits.add_rows(scene, np.zeros((3, 2)), np.array([0, 1, -1]), ("C", "new"), np.zeros(3, bool))
    assert (after.class_names[3:], after.points.labels[4:].tolist()) == (("new",), [2, 3, -1])


@pytest.mark.parametrize(
    "edit",
    [
        lambda scene: edits.add_points(scene, [[np.nan, 0]], 0),
        lambda scene: edits.move_points(scene, [0], [[1e101, 0]]),
        lambda scene: edits.add_points(scene, np.zeros((MAX_POINTS, 2)), 0),
        lambda scene: edits.relabel(scene, [0], MAX_CLASSES),
        lambda scene: edits.rename_class(scene, 0, "B"),
        lambda scene: edits.rename_class(scene, 0, " "),
    ],
)
def test_what_is_refused(scene, edit):
    with pytest.raises(UserError):
        edit(scene)


def test_snapping_gives_short_decimals():
    assert repr(edits.snapped([[0.31, -0.4], [-0.01, 13]], (0.1, 5)).tolist()) == "[[0.3, 0.0], [0.0, 15.0]]"


def test_jitter_moves_only_the_chosen_points(scene):
    shaken = edits.jitter(scene, np.array([1]), np.random.default_rng(0))
    assert (shaken.points.xy != scene.points.xy).any(axis=1).tolist() == [False, True, False, False]


def test_hidden_labels_can_be_revealed_and_test_points_keep_theirs():
    scene = edits.add_points(PointsScene.empty(), np.zeros((10, 2)), np.arange(10) % 2, np.arange(10) >= 8)
    hidden = edits.hide_labels(scene, 1, np.random.default_rng(0))
    assert (len(hidden.scored_rows(test=False)), len(hidden.scored_rows(test=True))) == (2, 2)
    assert edits.reveal_labels(hidden) == scene
