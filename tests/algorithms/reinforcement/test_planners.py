"""The planners against published tables, plain sweeps and Gymnasium's worlds."""

import json

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_allclose

import algorithms
from algorithms import MDP, GridWorld
from algorithms.reinforcement.exact import policy_values
from tests.algorithms.reinforcement.examples import (
    PLANNERS,
    ROWS,
    SLIPPERY,
    dense,
    final,
    random_world,
    swept,
)

both_solvers = pytest.mark.parametrize("key", PLANNERS[1:])


@both_solvers
def test_the_four_by_three_world_in_both_conventions(key):
    leaving = final(key, GridWorld(ROWS, slip=0.2, step_reward=-0.04), discount=1).model
    assert_allclose(leaving.values[8:], [0.705, 0.655, 0.611, 0.388], atol=6e-4)
    assert leaving.parameters()["values"][1][1] is None and leaving.values[3] == 1
    assert leaving.parameters()["policy"][2] == ["up", "left", "left", "left"]
    entering = final(key, GridWorld(ROWS, "entering", slip=0.2, step_reward=-0.04), discount=1).model
    assert_allclose(entering.values[8:], leaving.values[8:] + 0.04, atol=1e-6)
    assert entering.values[3] == 0


def test_the_random_policy_between_two_corners():
    world = GridWorld(["-1 . . .", ". . . .", ". . . .", ". . . -1"], "entering", step_reward=-1)
    assert_allclose(
        final("policy-evaluation", world, discount=1).model.values[:4], [0, -14, -20, -22], atol=1e-5
    )


def test_a_drawn_policy_is_evaluated():
    world, learner = (
        GridWorld(["S . 1"]),
        algorithms.create("policy-evaluation", policy="drawn", discount=0.5),
    )
    assert_allclose(learner.fit(world, policy=[1, 1, -1]).values, [0.25, 0.5, 1])
    assert_allclose(learner.fit(world, policy=[3, 1, -1]).values, [0, 0.5, 1])
    with pytest.raises(ValueError, match="an action from 0 to 3"):
        learner.fit(world, policy=[1, 7, 0])


def test_a_horizon_keeps_the_plan_for_each_number_of_steps_to_go():
    model = final("value-iteration", SLIPPERY, horizon=8).model
    for steps in range(9):
        assert_allclose(model.with_steps_to_go(steps).values, swept(*dense(SLIPPERY), 0.9, steps))
    assert model.start_value == pytest.approx(model.policy_value) == pytest.approx(model.optimal_value)


@pytest.mark.parametrize("discount", [0, 0.9, 1])
def test_the_solvers_agree_with_plain_sweeps_in_random_worlds(discount):
    for seed in range(40):
        world = random_world(seed)
        T, R = dense(world)
        by_policy = final("policy-iteration", world, discount=discount)
        V, exact = by_policy.model.values, by_policy.model.optimal_values
        finite = np.isfinite(exact)
        assert_allclose(V, exact, rtol=1e-6, atol=1e-6, err_msg=str(world))
        assert finite.all() or (discount == 1 and by_policy.note)
        if discount < 1:
            assert_allclose(V, swept(T, R, discount, 300), atol=1e-6, err_msg=str(world))
        elif finite.all():
            assert_allclose(V, (R + T @ V).max(axis=1), atol=1e-6, err_msg=str(world))
        by_value = final("value-iteration", world, discount=discount)
        assert by_value.outcome.status == by_policy.outcome.status
        assert_allclose(by_value.model.values, V, atol=1e-4, err_msg=str(world))
        json.dumps(by_value.model.parameters(), allow_nan=False)


@both_solvers
@pytest.mark.parametrize("name", ["Taxi", "FrozenLake", "FrozenLake8x8", "CliffWalking"])
def test_gymnasium_worlds_are_solved_to_a_thousandth(key, name):
    env = gymnasium.make(max(known for known in gymnasium.registry if known.startswith(f"{name}-v")))
    table = env.unwrapped.P
    rows = [(s, a, *outcome) for s in table for a in table[s] for outcome in table[s][a]]
    s, a, chance, to, reward, ended = map(np.array, zip(*rows, strict=True))
    for discount in (0.9, 0.99, 1):
        V, before = np.zeros(len(table)), 1
        while abs(V - before).max() > 1e-10:
            Q = np.bincount(s * len(table[0]) + a, chance * (reward + discount * V[to] * ~ended))
            before, V = V, Q.reshape(len(table), -1).max(axis=1)
        model = algorithms.create(key, discount=discount).fit(MDP.from_gymnasium(env))
        assert_allclose(model.values, V, atol=1e-3)
        assert_allclose(policy_values(model.mdp, np.eye(len(table[0]))[model.policy], discount), V, atol=1e-3)
        assert model.policy_value == pytest.approx(V @ env.unwrapped.initial_state_distrib, abs=1e-3)


@both_solvers
def test_without_a_discount_the_policy_does_not_stand_still_on_a_tie(key):
    model = final(key, GridWorld(["S . . 1"]), discount=1).model
    assert model.policy[:3].tolist() == [1, 1, 1] and model.policy_value == pytest.approx(1)
    step = final(key, GridWorld(["S . -1"]), discount=1)
    assert step.model.start_value == 0 and "leaving costs more" in step.note


@pytest.mark.parametrize("key", PLANNERS)
@pytest.mark.parametrize(
    ("world", "words"),
    [
        (GridWorld(["S . ."], step_reward=-1), "without limit"),
        (GridWorld(["S # 1"], step_reward=-1), "walled in"),
        (GridWorld(["S . # 1"], rewards=[((0, 1), 1)]), "without limit"),
    ],
)
def test_a_sum_without_end_is_explained(key, world, words):
    step = final(key, world, discount=1)
    assert step.outcome.status == "diverged" and words in step.outcome.reason
    assert step.model.parameters()["values"][0][0] is None and step.epoch <= 50


@both_solvers
def test_a_closed_room_elsewhere_leaves_the_start_its_value(key):
    step = final(key, GridWorld(["S 1 # ."], step_reward=-1), discount=1)
    assert step.outcome.status == "converged" and "(1, 4)" in step.note
    assert step.model.parameters()["values"] == [[0, 1, None, None]]


def test_sweeps_that_take_a_reward_at_the_last_moment_say_so():
    world = GridWorld(["S . . -5"], jumps=[((0, 1), (0, 2), 1), ((0, 2), (0, 3), 0)])
    step = final("value-iteration", world, discount=1)
    assert (step.model.start_value, step.model.optimal_value) == (1, 0) and "last moment" in step.note


def test_a_discounted_loop_of_rewards_is_pointed_out():
    step = final("value-iteration", GridWorld(["S . . 1"], rewards=[((0, 1), 1)]))
    assert step.outcome.status == "converged" and "loop of rewards" in step.note


def test_a_policy_that_leaves_once_in_an_eternity_has_no_made_up_value():
    mdp = final("value-iteration", GridWorld(["S " + ". " * 48 + "1"], step_reward=-1), horizon=1).model.mdp
    backwards = np.tile([0, 0.1, 0, 0.9], (mdp.states, 1))
    assert policy_values(mdp, backwards, 1)[0] == -np.inf
