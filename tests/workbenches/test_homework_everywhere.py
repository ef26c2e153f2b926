"""What homework needs of every registered workbench."""

import pytest

from playground.files.scene_file import scene_from_json, scene_to_json
from playground.lessons import judging
from playground.lessons.copies import for_student
from playground.lessons.hand_in import hand_in_bytes
from playground.lessons.lesson import Challenge, Condition, Lesson, Page, PageContent
from playground.lessons.marking import Marker
from playground.lessons.rules import opening_scene
from playground.lessons.work import Work
from playground.workbench import model_edits
from playground.workbench.registry import workbench_of
from tests.workbenches.test_every_workbench import KEYS, short_scene


def challenge_on(scene):
    """One that any run meets, on a test measure if the workbench has one."""
    ending = judging.run_to_end(scene, scene.models[0])
    table = workbench_of(scene).measures(scene, scene.models[0].learner)
    keys = [each.key for each in table if each.of_step and each.read(ending.step) is not None]
    condition = Condition(measure=max(keys, key=lambda key: key.startswith("test_")), at_least=-1e9)
    challenge = Challenge(conditions=[condition], sealed=condition.is_on_test_data)
    return Page(PageContent(challenge=challenge), scene)


@pytest.mark.parametrize("key", KEYS)
def test_a_students_own_data_is_marked_and_a_changed_setting_is_not(key, tmp_path):
    lesson = Lesson("Week 1", (challenge_on(short_scene(key)),), personal=True)
    scene = opening_scene(for_student(lesson, "Ada").pages[0])
    learner = scene.models[0].learner
    counts = (n for n, s in learner.describe().items() if s.kind == "integer" and n != "seed")
    name = next((n for n in counts if getattr(learner, n)), "tolerance")  # a planner has no count
    changed = model_edits.change_settings(scene, 0, **{name: getattr(learner, name) + 1})
    for file, work in (("a", scene), ("b", changed)):
        (tmp_path / f"{file}.handin").write_bytes(hand_in_bytes(lesson, "Ada", [Work(work)]))
    (right,), (tampered,) = (row.pages for row in Marker(lesson, tmp_path))
    assert (right.score, right.remark, tampered.score) == (1, "", 0) and "does not offer" in tampered.remark


@pytest.mark.parametrize("key", KEYS)
def test_sealing_hides_the_test_gives_validation_and_changes_no_verdict(key):
    if not (page := challenge_on(short_scene(key))).content.is_sealed:
        pytest.skip("it has no test data")
    sealed = scene_from_json(scene_to_json(opening_scene(page)))
    open_page = Page(
        PageContent(challenge=page.content.challenge.model_copy(update={"sealed": False})), sealed
    )
    assert not judging.final_checks(open_page, sealed, 0, 60)[0].met
    validation, test = judging.student_checks(page, sealed, 0, at_rest=True, committed=False)
    assert validation.sentence.startswith("Validation") and validation.sentence.rstrip("%")[-1].isdigit()
    assert "sealed" in test.sentence
    assert judging.final_checks(page, sealed, 0, 60) == judging.final_checks(open_page, page.scene, 0, 60)
