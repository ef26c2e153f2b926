"""A mark does not depend on the processor, and forged weights do not pass in silence."""

import json
import shutil
from dataclasses import replace

import pytest

from playground.lessons import judging
from playground.lessons.hand_in import hand_in_bytes
from playground.lessons.lesson import Challenge, Condition, Lesson, NumberQuestion, Page, PageContent
from playground.lessons.lesson_file import read_lesson
from playground.lessons.marking import Marker
from playground.lessons.progress import Progress, progress_path
from playground.lessons.rules import opening_scene
from playground.lessons.verdicts import _nudged_start
from playground.lessons.work import Work
from playground.scene.trained import Snapshot, TrainedState
from playground.workbench import model_edits
from playground.workbench.endings import run_to_end
from tests.lessons.homework import FIXTURES
from tests.lessons.playing import LESSONS
from tests.trained_scenes import readings, reopened, short_scene, trained_on


def lesson_of(scene, **content):
    return Lesson("Runs", (Page(PageContent(title="One", **content), scene),))


def challenge(scene, measure, at_most):
    return lesson_of(scene, challenge=Challenge(conditions=[Condition(measure=measure, at_most=at_most)]))


@pytest.fixture
def mark(tmp_path):
    def marked(lesson, work, **fields):
        document = json.loads(hand_in_bytes(lesson, "Ada", [work])) | fields
        (tmp_path / "ada.handin").write_text(json.dumps(document), encoding="utf-8")
        (row,) = Marker(lesson, tmp_path)
        return row.pages[0].score, row.pages[0].remark

    return marked


@pytest.fixture(scope="module")
def elsewhere():
    """A run that magnifies rounding, with its loss here, and a better model from another processor."""
    for seed in range(20):
        scene = short_scene("rnn", learning_rate=0.5, epochs=12, batch_size=4, units=16, seed=seed)
        entry = scene.models[0]
        ending = run_to_end(scene, entry, _nudged_start(scene, 0, 2))
        there = scene.with_snapshots([Snapshot.of(TrainedState.of(entry.learner, *ending))])
        if (loss := readings(there)["train_loss"]) < 0.98 * (here := readings(scene)["train_loss"]):
            return scene, here, there, loss
    raise AssertionError("no run magnifies rounding")


def test_an_honest_student_gets_the_verdict_of_their_window(mark, elsewhere):
    scene, here, there, loss = elsewhere
    lesson = challenge(scene, "train_loss", (here + loss) / 2)
    assert mark(lesson, Work(there, solved=True)) == (1, "")
    assert mark(lesson, Work(judging.with_result(scene, 0))) == (0, "")


def test_a_hand_in_of_format_1_is_never_failed_in_silence(mark, elsewhere):
    scene, here, _, loss = elsewhere
    score, remark = mark(
        challenge(scene, "train_loss", (here + loss) / 2), Work(scene, solved=True), format=1
    )
    assert score == 1 and "another processor" in remark
    score, remark = mark(challenge(scene, "train_loss", 0.01), Work(scene, solved=True), format=1)
    assert score == 0 and "says that it is solved" in remark
    assert mark(challenge(scene, "train_loss", here + 1), Work(scene), format=1) == (1, "")


@pytest.mark.parametrize(("key", "measure"), [("mlp", "loss"), ("als", "train_rmse"), ("rnn", "train_loss")])
def test_weights_that_retraining_cannot_explain_get_a_remark(mark, key, measure):
    scene = short_scene(key)
    forged, _ = trained_on(scene)
    for goal in ((readings(scene)[measure] + readings(forged)[measure]) / 2, 1e9):
        score, remark = mark(challenge(scene, measure, goal), Work(forged, solved=True))
        assert (score, "but retraining gives" in remark) == (1, True) or (key, goal, remark) == (
            "rnn",
            1e9,
            "",
        )
    assert mark(challenge(scene, measure, 1e9), Work(judging.with_result(scene, 0), solved=True)) == (1, "")


def test_a_learner_without_stored_weights_is_tried_with_other_seeds(mark):
    scenes = [short_scene("diffusion", epochs=1, samples=20, noise_steps=3, seed=seed) for seed in range(4)]
    losses = [readings(each)["loss"] for each in scenes]
    worse = next(seed for seed in range(3) if losses[seed] > losses[seed + 1])
    lesson = challenge(scenes[worse], "loss", (losses[worse] + losses[worse + 1]) / 2)
    score, remark = mark(lesson, Work(scenes[worse], solved=True))
    assert score == 1 and "another processor" in remark
    assert mark(lesson, Work(scenes[worse])) == (0, "")


def test_a_number_taken_from_a_measure_allows_for_the_processor(mark, elsewhere):
    scene, here, _, loss = elsewhere
    lesson = lesson_of(scene, number=NumberQuestion(measure="train_loss"))
    assert mark(lesson, Work(number=here)) == (1, "")
    for number, expected in ((loss, 1), (0.01, 0)):
        score, remark = mark(lesson, Work(number=number))
        assert score == expected and "depends on the processor" in remark

    forged, _ = trained_on(steady := short_scene("mlp"))
    lesson, number = lesson_of(steady, number=NumberQuestion(measure="loss")), readings(forged)["loss"]
    assert mark(lesson, Work(number=number)) == (0, "")
    score, remark = mark(lesson, Work(forged, number=number))
    assert score == 1 and "but retraining gives" in remark


def test_a_damaged_model_costs_its_page_with_a_remark(mark):
    scene = judging.with_result(short_scene("mlp"), 0)
    state = replace(scene.snapshots[0].state, arrays={})
    score, remark = mark(challenge(scene, "loss", 1e9), Work(scene.with_snapshots([Snapshot.of(state)])))
    assert score == 0 and "'weights' is missing" in remark


SEALED = [
    pytest.param(page, id=key)
    for key, lesson in LESSONS.items()
    for page in lesson.pages
    if page.content.is_sealed and page.scene.models[0].learner.resumes_after_edit
]


@pytest.mark.parametrize("page", SEALED)
def test_a_model_trained_while_the_test_data_is_sealed_is_the_same_once_it_is_opened(page):
    described = page.scene.models[0].learner.describe()
    scene = model_edits.set_everywhere(
        opening_scene(page), **{"epochs" if "epochs" in described else "sweeps": 1}
    )
    handed_in = judging.unsealed(page, reopened(judging.with_result(scene, 0)))
    assert handed_in.snapshots and readings(handed_in) == readings(judging.unsealed(page, scene))


def test_the_fixtures_with_trained_models_open_whole(home):
    lesson = read_lesson(FIXTURES / "trained" / "format-3.lesson")
    (row,) = Marker(lesson, FIXTURES / "trained")
    assert [(page.score, page.remark) for page in row.pages] == [(0, ""), (1, "")]
    (path := progress_path(home, lesson.title)).parent.mkdir(parents=True)
    shutil.copy(FIXTURES / "trained" / "format-2.progress", path)
    progress = Progress(lesson).load(home)
    assert not progress.notice and [work.scene.snapshots[0].steps for work in progress.work] == [4, 2]
