"""Worlds of states and arrows, in which states have different numbers of actions."""

import numpy as np
import pytest

import algorithms
from algorithms.core.learner import last
from algorithms.reinforcement.catalogue import CATALOGUE

WORLD = algorithms.GraphWorld(
    ["home", "road", "bridge", "end"],
    [
        ("home", "quit", "end", 1, 1),
        ("home", "walk", "road", 1, 0),
        ("road", "on", "bridge", 1, -1),
        ("bridge", "jump", "end", 1, -6),
        ("bridge", "back", "home", 1, -3),
        ("bridge", "cross", "end", 0.5, 12),
        ("bridge", "cross", "end", 0.5, 8),
    ],
)


def quick(key, episodes):
    return algorithms.create(
        key, **({"episodes": episodes} if "episodes" in CATALOGUE[key].describe() else {})
    )


@pytest.mark.parametrize("key", sorted(CATALOGUE.keys() - {"policy-evaluation"}))
def test_every_learner_finds_the_best_policy_with_only_the_offered_actions(key):
    model = quick(key, 100).fit(WORLD)
    assert model.parameters()["policy"] == ["walk", "on", "cross", None]
    assert model.policy_value == pytest.approx(0.9 * (-1 + 0.9 * 10))
    assert not model.followed[~model.mdp.allowed].any()
    if hasattr(model, "record"):
        assert model.mdp.allowed[model.record.experience["s"], model.record.experience["a"]].all()


@pytest.mark.parametrize("policy", ["random", "drawn"])
def test_a_random_policy_gives_each_of_a_states_own_actions_the_same_chance(policy):
    model = algorithms.create("policy-evaluation", policy=policy, discount=0).fit(WORLD, [-1] * 4)
    np.testing.assert_allclose(model.values, [1 / 2, -1, (-6 - 3 + 10) / 3, 0])


def test_a_markov_chain_needs_no_actions():
    chain = algorithms.GraphWorld(
        ["a", "b"], [{"from": "a", "to": "b", "reward": 1}, {"from": "b", "to": "a"}]
    )
    values = algorithms.create("value-iteration", discount=0.5).fit(chain).parameters()["values"]
    assert values == pytest.approx([4 / 3, 2 / 3])


@pytest.mark.parametrize("key", sorted(CATALOGUE))
def test_one_state_without_moves_is_worth_nothing(key):
    assert quick(key, 3).fit(algorithms.GraphWorld(["only"])).values.tolist() == [0]


def test_an_agent_resumes_after_a_reward_changes_and_restarts_after_an_action_does():
    learner = algorithms.create("q-learning", episodes=3)
    start = last(learner.train(WORLD))
    for change, restarts in (({"reward": 5}, False), ({"action": "stop"}, True)):
        edited = algorithms.GraphWorld(WORLD.states, [WORLD.moves[0]._replace(**change), *WORLD.moves[1:]])
        assert next(learner.train(edited, start=start)).restarted == restarts


@pytest.mark.parametrize(
    ("states", "move", "cause"),
    [
        (["a"], {"from": "a", "to": "a", "chance": 0.9}, r"“go” sum to 0\.9"),
        (["a"], {"from": "a", "to": "b"}, "“b”, which is not one of the states"),
        (["a"], {"from": "a", "to": "a", "chance": float("nan")}, "chance must be a number"),
        (["a"], {"from": "a", "to": "a", "rewards": 1}, "must have the fields"),
        (["a", " a"], {"from": "a", "to": "a"}, "two states called"),
    ],
)
def test_a_fault_is_named(states, move, cause):
    with pytest.raises(ValueError, match=cause):
        algorithms.create("value-iteration").fit(algorithms.GraphWorld(states, [move]))
