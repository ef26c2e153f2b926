"""The learners: their updates by hand, what they reach, and what they keep."""

import json
from itertools import islice, pairwise

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import algorithms
from algorithms import MDP, GridWorld
from algorithms.core.arrays import softmax
from algorithms.core.learner import last
from algorithms.reinforcement.exact import policy_values
from algorithms.reinforcement.grid_moves import decision_process
from playground.engine.timeline import Timeline
from playground.footprint import footprint
from tests.algorithms.reinforcement.examples import AGENTS, CORRIDOR, SLIPPERY, final, random_world

every_agent = pytest.mark.parametrize("key", AGENTS)


@every_agent
def test_the_defaults_find_a_good_policy(key):
    model = final(key, SLIPPERY).model
    assert model.optimal_value == pytest.approx(0.4907, abs=1e-4)
    assert 0.45 < model.policy_value <= model.optimal_value + 1e-9


@every_agent
def test_steps_are_repeatable_and_never_change(key):
    learner = algorithms.create(key, episodes=4, max_moves=30, seed=3)
    seen = [(step, step.model.q.copy(), step.model.returns) for step in learner.train(SLIPPERY)]
    for (step, q, returns), again in zip(seen, learner.train(SLIPPERY), strict=True):
        assert_array_equal(step.model.q, q)
        assert_array_equal(again.model.q, q)
        assert_array_equal(step.model.returns, returns)
        assert step.model.record.visits.sum() == step.model.record.moves and step.explain().facts
    optimistic = key in ("q-learning", "sarsa", "dyna-q", "model-based")
    assert (np.delete(seen[0][1], 5, axis=0) == optimistic).all() and len(seen[-1][2]) == 4  # 5 is the wall
    assert [step.epoch for step, _, _ in seen if step.ends_epoch] == [0, 1, 2, 3, 4]


@every_agent
def test_it_carries_on_through_any_change_of_the_world(key):
    learner = algorithms.create(key, episodes=2, max_moves=15, discount=1)
    by_shape = {}
    for seed in range(30):
        world = random_world(seed)
        start = by_shape.get((world.height, world.width))
        steps = list(learner.train(world, start=start))
        assert not steps[0].restarted and steps[0].model.record.moves == (
            start.model.record.moves if start else 0
        )
        assert np.isfinite(steps[-1].model.q).all() and steps[-1].explain().facts
        json.dumps(steps[-1].model.parameters(), allow_nan=False)
        by_shape[world.height, world.width] = steps[len(steps) // 2]
    assert next(learner.train(MDP([[[1.0]]], [[1]]), start=steps[-1])).restarted


@every_agent
def test_a_table_keeps_its_cells_when_the_grid_is_resized(key):
    learner, step = algorithms.create(key, episodes=6, max_moves=40), None
    known = final(key, SLIPPERY, episodes=6)
    wider = next(learner.train(GridWorld([f"{row} ." for row in SLIPPERY.rows], slip=0.2), start=known))
    assert wider.restarted == key.endswith(("deep-q", "fitted-q"))
    if not wider.restarted:
        assert_array_equal(wider.model.q.reshape(3, 5, 4)[:, :4], known.model.q.reshape(3, 4, 4))
    for seed in range(6):
        step = last(learner.train(random_world(seed), start=step))
        assert np.isfinite(step.model.q).all() and np.isfinite(step.model.values).all()


@every_agent
def test_it_acts_in_a_gymnasium_world(key):
    model = final(key, MDP.from_gymnasium(gymnasium.make("FrozenLake-v1")), episodes=5).model
    assert (model.values.shape, model.q.shape, model.policy.shape) == ((16,), (16, 4), (16,))


@every_agent
def test_a_walled_in_agent_soon_stops_and_says_why(key):
    step = final(key, GridWorld(["S . # 1"], step_reward=-1), max_moves=20)
    assert "walled in" in step.outcome.reason and step.model.record.moves == 100


@pytest.mark.parametrize("key", ["q-learning", "sarsa"])
def test_each_update_is_the_books_and_shows_its_numbers(key):
    steps = algorithms.create(key, learning_rate=0.5, episodes=25).train(SLIPPERY)
    chosen = None
    for before, after in pairwise(steps):
        (s, a, r, s2), Q = after.model.record.last, np.vstack([before.model.q, np.zeros(4)])
        assert chosen in (None, a)
        a2 = after.model.backup.next_action
        future = Q[s2].max() if key == "q-learning" else Q[s2, a2]
        expected = 0.5 * Q[s, a] + 0.5 * (r + 0.9 * future)
        assert after.model.q[s, a] == pytest.approx(expected) == after.explain().facts["Q(s, a) after"]
        assert np.array_equal(np.delete(after.model.q, s, 0), np.delete(before.model.q, s, 0))
        chosen = a2 if after.model.record.playing else None


def test_a_return_is_discounted_and_a_cut_episode_still_looks_ahead():
    learner = algorithms.create("q-learning", discount=0.5, learning_rate=1, initial=2, max_moves=2)
    model = learner.fit(CORRIDOR, steered=[1, 1], waits=True)
    assert_allclose(model.returns, [-0.1 - 0.05])
    assert model.q[1, 1] == pytest.approx(-0.1 + 0.5 * 2)


@pytest.mark.parametrize("key", ["q-learning", "sarsa", "dyna-q"])
def test_steering_key_by_key_gives_what_a_replay_gives(key):
    learner, keys, step = algorithms.create(key, episodes=5), [0, 0, 1, 1, 1, 1, 1, 0, 0, 1, 2], None
    for count in range(len(keys) + 1):
        step = last(learner.train(SLIPPERY, steered=keys[:count], waits=True, start=step))
        assert step.model.record.moves == count
    handed_over = learner.fit(SLIPPERY, steered=keys, start=step)
    assert_array_equal(handed_over.q, learner.fit(SLIPPERY, steered=keys).q)
    assert handed_over.record.finished == step.model.record.finished + 5 and handed_over.q.any()


@pytest.mark.parametrize("key", ["q-learning", "dyna-q", "model-based"])
def test_a_blocked_agent_finds_the_other_way(key):
    learner = algorithms.create(key, episodes=250)
    before = last(learner.train(GridWorld(["S . 1", ". # .", ". . ."])))
    steps = learner.train(GridWorld(["S # 1", ". # .", ". . ."]), start=before)
    assert next(steps).model.q[0, 1] == before.model.q[0, 1] > 0.7
    assert last(steps).model.policy_value == pytest.approx(0.9**6)


def test_the_estimated_world_is_the_smoothed_counts():
    model = final("model-based", SLIPPERY, episodes=20, smoothing=1).model
    moves, estimate = model.record.experience, model.estimate()
    counts, paid = np.zeros((12, 4, 13)), np.zeros((12, 4))
    np.add.at(counts, (moves["s"], moves["a"], moves["s2"]), 1)
    np.add.at(paid, (moves["s"], moves["a"]), moves["r"])
    T = (counts + (np.arange(13) != 5)) / (counts.sum(axis=2, keepdims=True) + 12)  # 11 cells, and the end
    R = paid / np.maximum(counts.sum(axis=2), 1)
    assert_allclose(estimate.chances(8, 0), T[8, 0])
    assert_allclose(estimate.rewards, R)
    solved = (R + 0.9 * T[..., :12] @ model.values)[model.mdp.allowed & model.mdp.live[:, None]]
    assert_allclose(model.q[model.mdp.allowed & model.mdp.live[:, None]], solved, atol=1e-5)


def test_reinforce_climbs_the_true_gradient_on_average():
    world, rate, episodes = GridWorld(["S . 1"], "entering"), 1e-6, 1500
    mdp, gradient = decision_process(world), np.zeros((2, 4))
    for s, a in np.ndindex(2, 4):
        nudge = np.zeros((3, 4))
        nudge[s, a] = 1e-5
        up, down = (policy_values(mdp, softmax(sign * nudge), 0.7)[0] for sign in (1, -1))
        gradient[s, a] = (up - down) / 2e-5
    model = final("policy-search", world, discount=0.7, learning_rate=rate, episodes=episodes, clip=0).model
    assert_allclose(model.theta[:2] / rate / episodes, gradient, atol=0.015)


@pytest.mark.parametrize("inputs", ["cell", "row-column", "position"])
def test_the_networks_gradient_matches_finite_differences(inputs):
    learner, rng = (
        algorithms.create("fitted-q", inputs=inputs, hidden=(3,), activation="tanh"),
        np.random.default_rng(0),
    )
    objective = learner.begin(decision_process(SLIPPERY), None, endless=False)
    objective.s, objective.a, objective.y = (
        rng.integers(12, size=9),
        rng.integers(4, size=9),
        rng.normal(size=9),
    )
    objective.s[objective.s == 5] = 0
    weights = rng.normal(size=len(objective.initial))
    nudges = 1e-6 * np.eye(len(weights))
    slopes = [(objective.value(weights + h) - objective.value(weights - h)) / 2e-6 for h in nudges]
    assert_allclose(objective.gradient(weights, slice(None), rng)[1], slopes, atol=1e-6)


def test_replay_and_the_target_network_can_be_switched_off():
    for switch in (True, False):
        learner = algorithms.create("deep-q", replay=switch, target_network=switch, target_every=1000)
        first, *_, before, after = islice(learner.train(CORRIDOR), 20)
        assert after.explain().facts["moves in the batch"] == (learner.batch_size if switch else 1)
        assert after.model.target is (first if switch else before).model.weights


@pytest.mark.parametrize("key", ["deep-q", "fitted-q"])
def test_a_network_that_blows_up_keeps_its_last_finite_model(key):
    step = final(key, CORRIDOR, optimizer="gd", learning_rate=1e4)
    assert step.has_diverged and "learning rate" in step.outcome.reason and np.isfinite(step.model.q).all()


@pytest.mark.parametrize("key", ["q-learning", "model-based"])
def test_the_timeline_knows_what_the_steps_of_a_large_world_weigh(key):
    world = GridWorld([". " * 49 + "1"] * 50, slip=0.2, step_reward=-0.01)
    steps, timeline = (
        algorithms.create(key, **{"plan_every": 500} if key != "q-learning" else {}).train(world),
        Timeline(8_000_000),
    )
    timeline.branch(0, next(steps))
    for step in islice(steps, 4000):
        timeline.append(step)
    seen = set()
    assert sum(footprint(moment.step, seen) for moment in timeline.moments) < 1.2 * 8_000_000
