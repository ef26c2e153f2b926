from pathlib import Path

import pytest

from playground.lessons.giveaways import broken_seal
from playground.lessons.library import built_in_lessons, find_lesson
from playground.limits import UserError
from tests.lessons.playing import LESSONS, PAGES, Played, play
from tests.lessons.solutions import SOLUTIONS

CHALLENGES = [page for page in PAGES if play(*page).content.challenge]


@pytest.mark.parametrize(("key", "number"), CHALLENGES)
def test_a_challenge_starts_unsolved_and_can_be_solved(key, number):
    page = play(key, number)
    assert not page.solved
    assert SOLUTIONS[key, number](page).solved


@pytest.mark.parametrize("key", LESSONS)
def test_no_challenge_can_be_tuned_on_its_test_data(key):
    for content, scene in LESSONS[key].pages:
        alike = [
            other
            for other, theirs in LESSONS[key].pages
            if not other.is_sealed
            and theirs.workbench_key == scene.workbench_key
            and theirs.data == scene.data
        ]
        in_the_open = {name for other in alike for name in other.controls if name.startswith("setting")}
        assert not content.is_sealed or not in_the_open & set(content.controls), content.title
        conditions = content.challenge.conditions if content.challenge else ()
        assert content.is_sealed or not any(each.is_on_test_data for each in conditions), content.title


@pytest.mark.parametrize("key", LESSONS)
def test_no_page_shows_the_test_data_that_another_seals(key):
    pages = LESSONS[key].pages
    assert not any(broken_seal(pages, at) for at, page in enumerate(pages) if page.content.is_sealed)


def test_lessons_are_short_and_each_has_a_number_of_its_own():
    numbers = [lesson.number for lesson in built_in_lessons()]
    assert numbers == sorted(set(numbers)) and numbers[:18] == list(range(1, 19))
    assert all(3 <= len(lesson.pages) <= 8 for lesson in LESSONS.values())


def test_no_position_gives_the_answers_away():
    answers = [prediction.answer for page in PAGES if (prediction := play(*page).content.prediction)]
    assert max(map(answers.count, answers)) < 0.45 * len(answers)


def test_a_lesson_is_found_by_key_number_or_path():
    second = built_in_lessons()[1]
    assert find_lesson("perceptron") == find_lesson("2") == find_lesson(str(second.path))
    with pytest.raises(UserError, match=r"There is no lesson 'perceptrom'.*perceptron"):
        find_lesson("perceptrom")


def test_the_manual_lists_every_lesson_and_its_example_can_be_solved(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "courses.md").read_text(encoding="utf-8")
    assert all(f"| {lesson.number} | `{lesson.key}` |" in manual for lesson in built_in_lessons())
    path = tmp_path / "example.lesson"
    teaching = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    path.write_text(teaching.partition("```json")[2].partition("```")[0], encoding="utf-8")
    (page,) = find_lesson(str(path)).pages
    assert not Played(page, page.scene).solved and Played(page, page.scene).set(k=5).solved
