import tracemalloc
from functools import partial

import numpy as np
import pytest

import algorithms
from algorithms.core.step import Step
from playground.engine.curves import MAX_WAITING, WAITING_BYTES
from playground.engine.pace import MAX_SPEED, Pace
from playground.engine.run import Approach, Job, Run
from playground.engine.timeline import Timeline
from playground.scene.scene import ModelEntry
from playground.workbenches.points import edits
from playground.workbenches.points.sources import sample_scene
from playground.workbenches.points.training import train

MOONS = sample_scene("moons")


def job(approach, key="logistic", scene=MOONS, **settings):
    if key == "logistic":
        settings = {"optimizer": "adam"} | settings  # for a long run
    begin = partial(train, scene, ModelEntry(algorithms.create(key, **settings)))
    return Job(1, begin, lambda step: (step.loss,), approach)


def loaded(*arguments, speed=MAX_SPEED, playing=True, **settings):
    run = Run()
    run.pace.speed, run.playing = speed, playing
    run.load(job(*arguments, **settings), now=0.0)
    return run


def finish(run):
    run.advance(0.0, lambda: False)
    while run.curves.is_behind:
        run.curves.sample_one()
    return run


def test_a_new_phase_slows_the_automatic_pace_again():
    steps = [Step(None, begins_phase=number == 50) for number in range(500)]
    run, now = Run(), 0.0
    run.load(Job(1, lambda start: iter(steps), lambda step: (0.0,) * 4, Approach.ANIMATE), now)
    while run.current.number < 50:
        run.advance(now := now + 0.05, lambda: False)
    assert run.current.number == 50
    run.advance(now + 0.4, lambda: False)
    assert run.current.number == 51


def test_a_set_speed_is_kept():
    run = loaded(Approach.ANIMATE, speed=20)
    for tick in range(1, 121):
        run.advance(tick / 60, lambda: False)
    assert run.current.number in (39, 40)


@pytest.mark.parametrize(("steps", "least", "most"), [(5, 0.5, 2), (100, 2, 5), (100_000, 5, 12)])
def test_the_automatic_pace_makes_any_run_last_a_few_seconds(steps, least, most):
    pace, now, taken = Pace(), 0.0, 0
    while taken < steps:
        now += 1 / 60
        due = int(pace.earned(now))
        pace.spend(due)
        taken += due
    assert least < now < most


def test_a_drag_that_begins_at_the_first_step_does_not_hold_the_run_there():
    run = loaded(Approach.ANIMATE, speed=None)
    for tick in range(1, 11):
        run.load(job(Approach.RESUME), tick / 60)
        run.advance(tick / 60 + 0.005, lambda: False)
    assert run.current.number >= 10


def test_solving_ignores_the_pace_unless_paused():
    assert finish(loaded(Approach.SOLVE, "svm", speed=1)).finished
    assert finish(loaded(Approach.SOLVE, "svm", playing=False)).current.number == 0
    assert finish(loaded(Approach.INSTANT, "qda", playing=False)).current.number == 1


def test_going_back_and_playing_replays_the_same_steps():
    run = finish(loaded(Approach.ANIMATE, epochs=4))
    steps = [moment.step for moment in run.timeline.moments]
    run.seek(3)
    assert run.current.step is steps[3]
    run.play(True, 0.0)
    assert finish(run).current.step is steps[-1]


def test_stepping_by_epochs_stops_at_their_ends():
    run, visited = loaded(Approach.ANIMATE, playing=False, batch_size=50), []
    for forwards in (True, True, True, False, False, False, False):
        run.step(forwards, whole_epoch=True)
        visited.append(finish(run).current.number)
    assert visited == [4, 8, 12, 8, 4, 0, 0]  # 160 points make four batches


def test_an_edit_in_the_past_branches_from_that_model():
    run = finish(loaded(Approach.ANIMATE, epochs=10))
    run.seek(7)
    weights = run.current.step.model.vector
    run.load(job(Approach.RESUME, scene=edits.add_points(MOONS, [0, 0], 1)), 0.0)
    assert (run.current.number, run.last_number) == (7, 7)
    assert np.array_equal(run.current.step.model.vector, weights)
    curves = finish(run).curves.snapshot()
    assert curves.edits == (7,)
    assert curves.rows[:, 0].tolist() == [*range(8), 7]


def test_the_edit_after_a_divergence_starts_afresh():
    wild = {"key": "linear-regression", "scene": sample_scene("line"), "optimizer": "gd"}
    run = finish(loaded(Approach.ANIMATE, **wild, learning_rate=5))
    assert run.current.step.outcome.status == "diverged"
    run.load(job(Approach.RESUME, **wild, learning_rate=0.01), 0.0)
    assert run.current.number == 0
    assert not run.current.step.model.vector.any()


def test_data_that_cannot_be_learned_from_leaves_a_reason_and_no_steps():
    run = finish(loaded(Approach.ANIMATE, epochs=1))
    run.load(job(Approach.RESUME, scene=sample_scene("empty")), 0.0)
    assert (run.problem, run.current, run.finished) == ("There are no points to learn from.", None, True)


def test_history_keeps_the_start_and_the_recent_steps_within_its_budget():
    budget = 20_000_000
    steps = train(MOONS, ModelEntry(algorithms.create("mlp", hidden=(64, 64), epochs=200, tolerance=0)))
    tracemalloc.start()
    timeline = Timeline(budget)
    timeline.branch(0, next(steps))
    for step in steps:
        timeline.append(step)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    numbers = [moment.number for moment in timeline.moments]
    assert peak < 1.5 * budget  # the 1,000 steps would take seven times the budget
    assert numbers[0] == 0
    assert numbers[-30:] == list(range(971, 1001))
    assert sum(number < 500 for number in numbers) >= 5


@pytest.mark.parametrize("hidden", [(16, 16), (128, 128)])
def test_steps_that_wait_for_the_loss_curve_cannot_fill_the_memory(hidden):
    endless = partial(job, key="mlp", hidden=hidden, epochs=10**9, tolerance=0)
    run = Run()
    run.timeline.max_bytes = 5_000_000
    tracemalloc.start()
    for _ in range(12):  # each edit asks for a sample of every step again, and none is taken
        run.load(endless(Approach.RESUME), 0.0)
        for _ in range(100):
            run.step(forwards=True, whole_epoch=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    while run.curves.is_behind:
        run.curves.sample_one()
    numbers = run.curves.snapshot().rows[:, 0]
    assert peak < 1.5 * WAITING_BYTES + run.timeline.max_bytes
    assert len(numbers) <= MAX_WAITING
    assert (numbers[0], numbers[-1]) == (0, 1200)


def test_history_counts_the_data_that_each_edit_keeps_alive():
    scene = edits.add_points(MOONS, np.random.default_rng(0).normal(size=(20_000, 2)), 0)
    run = loaded(Approach.ANIMATE, scene=scene, playing=False)
    run.timeline.max_bytes = 10_000_000
    for _ in range(40):
        run.step(True, whole_epoch=False)
        run.load(job(Approach.RESUME, scene=scene), 0.0)
    assert run.current.number == 40
    assert len(run.timeline.moments) < 12  # each holds about a megabyte of features


def test_a_hurried_run_keeps_its_start_its_latest_steps_and_a_spread_of_the_rest():
    timeline, step = Timeline(), Step(None)
    timeline.branch(0, step)
    for _ in range(40_000):
        timeline.append(step, hurried=True)
    numbers = [moment.number for moment in timeline.moments]
    assert numbers[:3] == [0, 1, 2] and numbers[-32:] == list(range(39_969, 40_001))
    assert 0 < np.diff(numbers).min() < np.diff(numbers).max() < 100
