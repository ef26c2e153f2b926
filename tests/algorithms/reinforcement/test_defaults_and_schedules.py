"""The agents' defaults learn worlds with rare rewards, and an agent that is stuck says so."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import algorithms
from algorithms import GridWorld
from algorithms.core.learner import last
from algorithms.reinforcement.grid_moves import decision_process
from algorithms.reinforcement.schedules import optimistic_value
from tests.algorithms.reinforcement.examples import CORRIDOR, SLIPPERY, final

# The only reward lies far away, behind two exits that cost as much as it pays.
DETOUR = [". . . -1 . . 1", ". . . . # . .", ". . # . # -1 .", ". . # . . . .", "S . # . . . ."]
LAKE = GridWorld(["S . . .", ". 0 . 0", ". . . 0", "0 . . 1"], "entering", slip=2 / 3)
TABULAR = ("q-learning", "sarsa", "dyna-q", "model-based", "policy-search")


@pytest.mark.parametrize(
    ("key", "world", "discount"),
    [
        *((key, GridWorld(DETOUR), 0.9) for key in TABULAR),
        ("sarsa", LAKE, 0.99),
        ("policy-search", LAKE, 0.99),
    ],
)
def test_a_tabular_agent_learns_a_world_with_rare_rewards(key, world, discount):
    step = final(key, world, discount=discount)
    assert step.model.policy_value > 0.8 * step.model.optimal_value > 0 and not step.note


@pytest.mark.parametrize("key", ["sarsa", "policy-search"])
def test_a_reward_that_is_painted_later_is_found(key):
    learner = algorithms.create(key, episodes=600)
    unrewarded = last(learner.changed(episodes=20).train(GridWorld([DETOUR[0][:-1] + ".", *DETOUR[1:]])))
    model = learner.fit(GridWorld(DETOUR), start=unrewarded)
    assert model.record.finished == 620 and model.policy_value > 0.8 * model.optimal_value


def test_optimism_counts_an_exit_once_and_other_rewards_at_every_move():
    coin = GridWorld(["S . 3"], rewards=[((0, 1), 2)])
    values = [
        optimistic_value(decision_process(world), 0.9) for world in (SLIPPERY, coin, GridWorld(["S -1"]))
    ]
    assert values == pytest.approx([1, 20, 0])


@pytest.mark.parametrize("key", ["q-learning", "sarsa", "dyna-q"])
@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        ("constant", [1, 1, 1, 1]),
        ("linear", [1, 0.75, 0.5, 0.25]),
        ("exponential", 0.01 ** (np.arange(4) / 4)),
    ],
)
def test_the_rate_that_is_shown_follows_its_schedule_again_in_a_resumed_run(key, schedule, shares):
    learner, start = algorithms.create(key, learning_rate=0.4, rate_schedule=schedule, episodes=4), None
    for _ in range(2):
        _, *steps = learner.train(CORRIDOR, start=start)
        rates = {step.epoch: step.explain().facts["α"] for step in steps}
        assert_allclose(list(rates.values()), 0.4 * np.array(shares))
        start = steps[-1]


@pytest.mark.parametrize("key", ["q-learning", "sarsa", "dyna-q", "model-based"])
def test_a_falling_epsilon_makes_late_episodes_short(key):
    falling, constant = (
        final(key, CORRIDOR, epsilon=1, epsilon_schedule=schedule, episodes=100).model.record.episodes[
            "moves"
        ]
        for schedule in ("linear", "constant")
    )
    assert falling[-10:].mean() < 4 < 10 < constant[-10:].mean()


def test_given_numbers_stay_constant_and_auto_brings_the_schedules_back():
    usual = algorithms.create("sarsa")
    given = algorithms.create("sarsa", learning_rate=0.1, epsilon=0.4)
    assert (given.rate_schedule, given.epsilon_schedule, given.initial) == ("constant", "constant", 0)
    assert usual.changed(learning_rate=0.1, epsilon=0.4) == given
    assert given.changed(learning_rate="auto", epsilon="auto") == usual
    assert algorithms.create("policy-search", learning_rate=0.3).method == "reinforce"


def test_an_actor_critic_update_by_hand():
    world = GridWorld(["S . 1"], "entering")
    first, step = islice(algorithms.create("policy-search", max_moves=1, clip=0).train(world), 2)
    s, a, r, s2 = step.model.record.last
    assert_array_equal(first.model.values, [1, 1, 0])
    surprise = r + 0.9 * first.model.values[s2] - 1
    assert_allclose(step.model.theta[s], surprise * (np.eye(4)[a] - 0.25))
    assert step.model.values[s] == pytest.approx(1 + 0.1 * surprise)


@pytest.mark.parametrize("key", ["q-learning", "policy-search"])
def test_the_log_holds_the_greedy_policys_exact_value(key):
    steps = [step for step in algorithms.create(key, episodes=100).train(SLIPPERY) if step.ends_epoch][1:]
    logged = steps[-1].model.record.episodes["greedy"]
    valued = np.flatnonzero(~np.isnan(logged))
    assert 50 < len(valued) < 100 and valued[-1] == 99
    assert_allclose(logged[valued], [steps[at].model.policy_value for at in valued])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(DETOUR, "run out of moves"), (["1 S . . . . . . . . 10"], "settled for a poor route")],
)
def test_a_stuck_agent_says_so_long_before_the_end(rows, cause):
    steps = algorithms.create("sarsa", epsilon=0.05, max_moves=100).train(GridWorld(rows))
    stuck = next(step for step in steps if step.note)
    assert stuck.epoch < 300 and cause in stuck.note and "Starting Q" in stuck.note


@pytest.mark.parametrize("key", TABULAR)
def test_episodes_are_short_where_the_best_policy_stays_in_a_loop(key):
    learner = algorithms.create(key)
    looping, leaving = (
        decision_process(GridWorld(["S . 1"], rewards=[((0, 1), coin)])) for coin in (1, 0.01)
    )
    assert (learner.suitable_moves(looping), learner.suitable_moves(leaving)) == (100, learner.usual_moves)
