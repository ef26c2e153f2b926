"""On a judged page, and in the editor, the run on the screen is the one that is marked."""

import pytest

from playground.files.recovery import Recovery
from playground.lessons.hand_in import hand_in_bytes, read_hand_in
from playground.lessons.lesson import Challenge, Condition, Lesson, NumberQuestion, Page, PageContent
from playground.lessons.marking import Marker
from playground.lessons.progress import Progress
from playground.ui.files.autosaver import recovery_folder
from playground.ui.run_manager import NO_WEIGHTS_BY_HAND
from playground.workbench import model_edits
from playground.workbench.registry import workbench_of
from playground.workbenches.points import edits
from tests.trained_scenes import readings, short_scene
from tests.ui.lesson_actions import open_editor, settle
from tests.ui.test_saved_training import held_out, is_fresh, shown, train_on


def lesson_of(scene, **content):
    return Lesson(
        "Runs", (Page(PageContent(title="One", controls=["settings", "transport"], **content), scene),)
    )


def change(user, **settings):
    user.document.apply("Change", lambda scene: model_edits.change_settings(scene, 0, **settings))
    settle(user)


@pytest.mark.parametrize(
    ("key", "measure", "settings"),
    [("sarsa", "return", {"epsilon": 0}), ("seq2seq", "test_loss", {"learning_rate": 0.06})],
)
def test_the_verdict_and_the_hand_in_are_about_the_model_in_view(user, tmp_path, key, measure, settings):
    goal = Challenge(conditions=[Condition(measure=measure, at_least=-1e9)], sealed=measure == "test_loss")
    lesson, player = lesson_of(short_scene(key), challenge=goal), user.window.lessons.player
    player.play(lesson)
    settle(user)
    change(user, **settings)
    assert is_fresh(user)
    train_on(user)
    assert is_fresh(user)
    if goal.sealed:
        player.commit()
    user.rest()
    assert "trains on" not in user.status
    (judged,) = [
        each
        for each in workbench_of(user.scene).measures(user.scene, user.document.learner)
        if each.key == measure
    ]
    assert f": {judged.text(judged.read(user.frame.step))} (goal" in player.judge.checks[0].sentence

    (path := tmp_path / "a.handin").write_bytes(hand_in_bytes(lesson, "A", player.progress.work))
    handed_in = read_hand_in(path).work(0, lesson.pages[0].content)
    assert handed_in.solved and readings(user.scene.with_snapshots(handed_in.scene.snapshots)) == shown(user)
    assert handed_in.scene.snapshots[0].steps == user.frame.number
    assert [tuple(row.pages[0]) for row in Marker(lesson, tmp_path)] == [(1, None, "")]


def test_a_number_that_is_a_measure_is_handed_in_with_its_model(user):
    player = user.window.lessons.player
    player.play(lesson_of(short_scene("mlp"), number=NumberQuestion(withheld=True)))
    train_on(user)
    assert is_fresh(user) and not player.progress.work[0].is_begun
    user.run_manager.set_weights(user.frame.step.model.vector * 2)
    assert user.status == NO_WEIGHTS_BY_HAND and is_fresh(user)
    player.answer(number=0.5)
    assert player.progress.work[0].scene.snapshots[0].steps == user.frame.number


def test_training_on_a_page_that_is_not_judged_is_kept_with_the_progress(open_window, home):
    lesson, user = lesson_of(short_scene("mlp")), open_window(short_scene("mlp", "xor"))
    train_on(user)
    own = shown(user)
    user.window.lessons.player.resume(Progress(lesson).load(home))
    settle(user)
    train_on(user)
    model = shown(user)
    assert not is_fresh(user)
    user.act("leave_lesson")
    assert shown(user) == own
    user.shell.writer.flush()
    user.window.lessons.player.resume(Progress(lesson).load(home))
    assert shown(user) == model


def test_an_author_sees_the_run_that_the_students_get(open_window, home):
    user = open_window(held_out(0.5)(short_scene("mlp")))
    train_on(user)
    editor = open_editor(user)
    assert is_fresh(user) and Recovery(recovery_folder(home, "points")).entries()
    user.document.apply("Add", lambda scene: edits.add_points(scene, [[1, 1]], 0))
    change(user, learning_rate=0.1)
    train_on(user)
    user.press("add_page")
    assert readings(editor.draft.lesson.pages[0].scene) == shown(user)
    user.act("close_editor")
    train_on(user)
    assert not is_fresh(user)
