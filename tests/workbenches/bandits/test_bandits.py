import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel
from pytest import approx

from algorithms import create
from algorithms.bandits.catalogue import CATALOGUE
from algorithms.bandits.thompson import beta_posterior, normal_posterior
from playground.engine.timeline import Timeline
from playground.files.scene_file import read_scene, scene_bytes, scene_from_json
from playground.launch import Launch
from playground.lessons.copies import students_copy
from playground.lessons.hand_in import hand_in_bytes
from playground.lessons.lesson_file import lesson_bytes, lesson_from_json
from playground.lessons.library import find_lesson
from playground.lessons.work import Work
from playground.limits import UserError
from playground.ui import app
from playground.workbenches.bandits import scene as edits
from playground.workbenches.bandits.workbench import WORKBENCH
from tests.lessons.playing import play
from tests.ui.driver import RIGHT, until

MEANS = [0.2, -0.6, 1.5]


@pytest.mark.parametrize("key", CATALOGUE)
def test_the_first_run_follows_from_its_own_rewards(key):
    steps = list(create(key, pulls=60, runs=1).train(MEANS))
    model, history = steps[-1].model, steps[-1].model.history
    arms = history.first_arms.astype(int)
    assert model.counts.tolist() == np.bincount(arms, minlength=3).tolist()
    assert model.values * model.counts == approx(np.bincount(arms, history.first_rewards, 3))
    assert history.regret == approx(np.cumsum(1.5 - np.array(MEANS)[arms]))
    assert model.recent("best_arm") == approx(np.mean(arms[-6:] == 2))
    assert [step.model.counts.sum() for step in steps] == list(range(61))  # earlier steps stay as they were
    assert steps[9].explain().facts["arm pulled"] == arms[8] + 1


def test_a_constant_step_moves_an_optimistic_estimate():
    policy = create("epsilon-greedy", epsilon=0, initial=5, step_size="0.25", pulls=2, runs=1)
    assert policy.fit([1.0], spreads=0).values == approx([3.25])


def test_ucb_tries_every_arm_and_then_takes_the_highest_bound():
    steps = list(create("ucb", c=2, pulls=30).train(MEANS))
    assert steps[3].model.counts.tolist() == [1, 1, 1]
    for t in range(4, 31):
        before = steps[t - 1].model
        bounds = before.values + 2 * np.sqrt(np.log(t) / before.counts)
        assert steps[t].model.history.first_arms[-1] == bounds.argmax()


def test_posteriors_agree_with_a_calculation_by_hand():
    assert np.ravel(beta_posterior(np.array([0.75]), np.array([4]), 1, 2)).tolist() == [4, 3]
    assert np.ravel(normal_posterior(np.array([2.0]), np.array([12]), -2, 1, 2)) == approx([1, 0.5])


@pytest.mark.parametrize("key", CATALOGUE)
def test_one_arm_equal_arms_and_no_spread(key):
    policy = create(key, pulls=200, runs=300)
    for model in (policy.fit([0.7]), policy.fit([0.5] * 3, rewards="bernoulli")):
        assert model.recent("best_arm") == 1 and model.history.regret[-1] == 0
    assert policy.fit([1, 2], spreads=0).recent("reward") > 1.9


@pytest.mark.parametrize("key", CATALOGUE)
def test_ties_are_broken_at_random(key):
    assert create(key, pulls=1, runs=4000).fit([0, 0, 0, 1]).recent("best_arm") == approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"means": []}, "no arms"),
        ({"means": [0] * 31}, "limit is 30"),
        ({"means": [2e6]}, "between −1,000,000 and"),
        ({"means": [0], "spreads": -1}, "spread must be between 0"),
        ({"means": [1.5], "rewards": "bernoulli"}, "between 0 and 1"),
        ({"means": [0, 1], "spreads": [1, 1, 1]}, "one for each arm"),
    ],
)
def test_unusable_arms_get_a_plain_sentence(given, cause):
    with pytest.raises(ValueError, match=cause):
        create("ucb").fit(**given)


def test_many_runs_do_not_fill_the_timeline():
    timeline, steps = Timeline(), create("ucb", runs=2000, pulls=300).train([0] * 10, redrawn=True)
    timeline.branch(0, next(steps))
    for step in steps:
        timeline.append(step)
    assert len(timeline.moments) == 301 and timeline.bytes < 2_000_000


def test_a_scene_of_format_2_opens_whole():
    path = Path(__file__).with_name("fixtures") / "format-2.playground"
    scene = read_scene(path)
    assert (scene.means, scene.pulled, scene.models[0].learner.c) == ((0.25, -1, 1.5), (2, 1), 1.5)
    assert scene_from_json(json.loads(scene_bytes(scene))) == scene


def test_arms_are_dragged_added_and_removed(open_window):
    user = open_window(WORKBENCH.sample_scene("five-arms", create("ucb", pulls=20)))
    user.rest()
    user.drag([0.9, 0.2], [0.9, 1.2])
    user.drag([1.8, 0.4], [1.8, -0.1])
    assert (user.scene.means[0], user.scene.spreads[1]) == approx((1.2, 0.5), abs=0.05)
    user.click([5.95, -1])
    user.click([3, 0], RIGHT)
    assert user.scene.means == approx((1.2, -0.6, 0.6, 1, -1), abs=0.05)
    user.type("arm_mean", "1e9")
    assert "between" in user.status


def test_pulls_by_hand_are_matched_by_the_algorithm_and_hide_the_truth(open_window):
    user = open_window(WORKBENCH.sample_scene("mystery", create("ucb", pulls=20)))
    user.rest()
    version = user.frame.version
    user.click([2, 0])
    user.key("4")
    user.hover([2, 0])
    user.rest()
    assert user.scene.pulled == (1, 3) and (user.frame.number, user.frame.version) == (2, version)
    texts = " ".join(getattr(mark, "text", "") for layer in ("model", "probe") for mark in user.marks(layer))
    assert texts.count("in 2 pulls") == 2 and "true mean" not in texts and "regret" not in texts
    rewards = user.scene.hand_rewards
    user.act("undo")
    assert user.scene.hand_rewards.tolist() == rewards[:1].tolist()


def test_the_policy_does_not_run_ahead_on_secret_arms(open_window):
    user = open_window(WORKBENCH.sample_scene("mystery", create("ucb", pulls=20)))

    def step_after(*actions):
        for action, name in actions:
            action(name)
        user.rest()
        return user.frame.number

    assert step_after() == 0 and "pull it" in user.page.canvas_area.hint
    assert step_after((user.key, "1"), (user.key, "2"), (user.key, "2")) == 3
    assert step_after((user.act, "undo")) == 2
    assert step_after((user.press, "secret_arms")) == 0
    assert step_after((user.act, "undo")) == 2
    user.document.replace("Sample", lambda scene: WORKBENCH.load_sample(scene, "coins"))
    assert step_after() == 20
    assert step_after((user.press, "secret_arms")) == 0
    user.act("clear")
    assert not user.scene.means and not user.scene.hidden


@pytest.mark.parametrize("pulls", [0, 3])
def test_a_game_against_secret_arms_goes_on_after_a_relaunch(open_window, home, pulls):
    user = open_window(WORKBENCH.sample_scene("mystery"))
    for _ in range(pulls):
        user.key("2")
    user.window.close()
    window = app.open_window(Launch(), home)
    try:
        run_manager = window.shell.run_manager
        assert window.shell.document.scene.pulled == (1,) * pulls
        until(lambda: run_manager.at_rest or run_manager.playing)
        assert not run_manager.playing and run_manager.frame().last_number == pulls
    finally:
        window.guard.close_anyway()
        window.deleteLater()


def test_no_file_that_a_student_has_shows_secret_means():
    lesson = find_lesson("exploring")
    scene = replace(lesson.pages[0].scene, means=(0.3125, -0.4375, 1.5625, 0.6875))
    lesson = lesson._replace(pages=(lesson.pages[0]._replace(scene=scene),))
    copy, work = lesson_bytes(students_copy(lesson)), [Work(edits.pull(scene, 0))]
    for data in (copy, hand_in_bytes(lesson, "Ada", work), scene_bytes(scene)):
        assert b"1.5625" not in data and b'"means"' not in data
    assert lesson_from_json(json.loads(copy), "copy").pages[0].scene == scene
    assert b"1.5625" in scene_bytes(replace(scene, hidden=False))


@pytest.mark.parametrize("secret", ["", "é", "AAAA", 3, None, ["a"], {}])
def test_a_damaged_secret_is_refused(secret):
    document = json.loads(scene_bytes(WORKBENCH.sample_scene("mystery")))
    with pytest.raises(UserError, match='"secret" is damaged'):
        scene_from_json(document | {"data": document["data"] | {"secret": secret}})


def test_thompson_shows_the_prior_that_suits_the_rewards(open_window):
    user = open_window(WORKBENCH.sample_scene("coins", create("thompson", pulls=5)))

    def shown():
        user.rest()
        return {each.text() for each in user.page.findChildren(QLabel) if each.isVisible()}

    assert "Prior wins" in shown() and "Prior mean" not in shown()
    user.choose("arm_rewards", "gaussian")
    assert "Prior mean" in shown() and "Prior wins" not in shown()


def test_the_lesson_rewards_finding_the_best_arm_by_hand():
    page = play("exploring", 1)
    evenly, wisely = (0, 1, 2, 3) * 8, (0, 1, 2, 3) * 2 + (2,) * 22
    assert not page.on(replace(page.scene, pulled=evenly)).solved
    assert page.on(replace(page.scene, pulled=wisely)).solved
    assert not page.on(replace(edits.set_arm(page.scene, 0, 9.0), pulled=(0,) * 30)).solved


def test_the_lesson_is_right_about_greed_and_curiosity():
    greedy, curious = play("exploring", 2), play("exploring", 3)
    greedy.answers("About one time in three")
    assert greedy.measure("best_arm") == approx(1 / 3, abs=0.06)
    assert greedy.steps[200].model.recent("best_arm") == approx(greedy.measure("best_arm"), abs=0.02)
    curious.answers("ε = 0.1")
    assert np.argmin([curious.beside(at).measure("regret") for at in range(3)]) == 1


def test_the_lesson_is_right_about_doubt_and_optimism():
    regrets = [play("exploring", 4).beside(at).model.history.regret for at in range(3)]
    late = [regret[-1] - regret[-200] for regret in regrets]
    assert max(regrets[1][-1], regrets[2][-1]) < regrets[0][-1] and max(late[1:]) < late[0] / 2
    page = play("exploring", 5)
    assert not (page.solved or page.set(initial=10).solved or page.set(step_size=0.1).solved)
    assert page.set(initial=5, step_size=0.1).solved
