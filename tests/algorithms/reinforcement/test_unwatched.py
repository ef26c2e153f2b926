"""An agent that nobody watches makes exactly the moves of one that is watched."""

import pickle

import pytest

from algorithms import GridWorld, create
from algorithms.core.skipping import result_of
from algorithms.reinforcement import acting, temporal_difference
from playground.workbenches.worlds.samples import SAMPLES

KEYS = ("q-learning", "sarsa", "dyna-q")


def summary(number, step):
    record = pickle.loads(pickle.dumps(step.model)).record
    arrays = step.model.table, record.episodes, record.visits, record.experience
    words = step.outcome, step.note, step.epoch, step.explain().facts
    return number, [array.tobytes() for array in arrays], record[:7], words


def assert_same(train):
    steps = list(train())
    assert summary(*result_of(train())) == summary(len(steps) - 1, steps[-1])
    return steps


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("sample", ["four-by-three", "cliff", "jumps", "machine-care"])
@pytest.mark.parametrize("anywhere", [False, True])
def test_the_same_table_record_and_notes(key, sample, anywhere):
    learner = create(key, episodes=12, max_moves=40, exploring_starts=anywhere)
    assert_same(lambda: learner.train(SAMPLES[sample].world))


@pytest.mark.parametrize("key", KEYS)
def test_after_steering_and_when_resuming_in_the_middle_of_an_episode(key):
    learner, world = create(key, episodes=6, max_moves=30), SAMPLES["maze"].world
    problem = learner.prepare(world, steered=(0, 1, 1))
    steps = assert_same(lambda: learner.run(problem))
    assert_same(lambda: learner.run(problem, steps[40]))


def test_a_stuck_agent_gets_the_same_note():
    learner = create("q-learning", episodes=30, max_moves=4, epsilon=0)
    assert "stuck" in assert_same(lambda: learner.train(GridWorld(["S " + ". " * 25 + "1"])))[-1].note


def test_a_full_memory_stops_it_at_the_same_move(monkeypatch):
    for module in (acting, temporal_difference):
        monkeypatch.setattr(module, "MAX_REMEMBERED", 130)
    learner = create("dyna-q", episodes=50, max_moves=20)
    assert len(assert_same(lambda: learner.train(SAMPLES["maze"].world))) == 131
