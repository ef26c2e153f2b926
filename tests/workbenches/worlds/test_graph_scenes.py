"""Drawing, storing and showing a world of states and arrows."""

from dataclasses import replace

import pytest

from algorithms.core.learner import last
from playground.limits import UserError
from playground.render.marks import Label
from playground.render.viewport import Viewport
from playground.workbenches.worlds.files import EXPORTS, WorldData
from playground.workbenches.worlds.graphs import edits
from playground.workbenches.worlds.graphs.picture import GraphLayout
from playground.workbenches.worlds.pictures.sums import about_state
from playground.workbenches.worlds.workbench import WORKBENCH

SCENE = WORKBENCH.sample_scene("machine-care")


def chances(scene, state, action):
    return [move.chance for move in scene.graph.outcomes(state, action)]


def test_adding_and_removing_arrows_keeps_each_sum_at_one():
    scene = edits.add_move(SCENE, "good", "run", "wreck", -1)
    assert chances(scene, "good", "run") == pytest.approx([1 / 3] * 3)
    assert chances(edits.remove(scene, "wreck"), "good", "run") == [0.5, 0.5]
    assert chances(edits.remove(scene, 0), "good", "run") == [0.5, 0.5]
    assert edits.add_move(SCENE, "good", "run", "worn", 0).graph == SCENE.graph


def test_a_wrong_sum_is_shown_at_its_state_and_can_be_scaled():
    scene = edits.change_move(SCENE, 2, chance=0.75)
    labels = [mark for mark in GraphLayout(scene, Viewport()).marks() if isinstance(mark, Label)]
    assert [label.text for label in labels if label.tint == "warning"][-1] == "run: sum 1.25, not 1"
    with pytest.raises(ValueError, match="In “worn”, the chances of “run” sum to"):
        WORKBENCH.train(scene, scene.models[0])
    assert chances(edits.normalise(scene), "worn", "run") == [0.6, 0.4]


def test_a_chosen_policy_survives_edits_and_saving():
    scene = edits.choose_action(SCENE, 0, "worn", "repair")
    scene = edits.start_at(edits.rename_state(edits.add_state(scene, (0.5, 0.1)), "worn", "old"), "old")
    assert edits.policy_of(scene) == {"old": "repair"} and scene.graph.states[0] == "old"
    reopened = WorldData.model_validate(WorldData.of(scene).as_json()).scene(scene.models)
    assert reopened == replace(scene, selected=None)
    with pytest.raises(UserError, match="already"):
        edits.rename_state(scene, "old", "good")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({}, "either"),
        ({"states": ["a"], "slip": 0.1}, "belongs to a grid"),
        ({"states": ["a", "b"], "places": [[0, 0]]}, "1 places"),
        ({"states": ["a"], "choices": {"a": "run"}}, "no such move"),
        ({"moves": []}, "states must be a list"),
    ],
)
def test_a_fault_in_a_file_is_named(data, cause):
    with pytest.raises(UserError, match=cause):
        WorldData.model_validate(data).scene(SCENE.models)


def test_the_sums_and_exports_hold_only_a_states_own_actions():
    entry = replace(SCENE.models[0], learner=SCENE.models[0].learner.changed(horizon=2))
    step = last(WORKBENCH.train(SCENE, entry))
    assert about_state(step.model, 0).splitlines() == [
        "V(good) = the largest Q = 6.7",
        "Q(run) = 4 + 0.9 × (0.5×4 + 0.5×2) = 6.7",
    ]
    lines = EXPORTS[2].make(SCENE, entry, step).splitlines()
    assert [line.split(",")[:2] for line in lines[1:]] == [
        ["good", "run"],
        ["worn", "run"],
        ["worn", "repair"],
    ]


def test_homework_notices_a_changed_reward_but_not_a_moved_state():
    keeps = WORKBENCH.homework.keeps_data
    assert keeps(SCENE, edits.move_state(SCENE, "good", (0.1, 0.1)), False)
    assert not keeps(SCENE, edits.change_move(SCENE, 0, reward=9), True)
