import copy
import json
import random
from pathlib import Path

import pytest

from playground.lessons import lesson_file
from playground.lessons.lesson import Condition
from playground.lessons.lesson_file import lesson_bytes, read_lesson
from playground.lessons.library import find_lesson
from playground.limits import UserError
from tests.lessons.playing import LESSONS

FIXTURE = Path(__file__).parent / "fixtures" / "format-1.lesson"  # never to be changed: such files exist
ODD_VALUES = [None, True, 0, -1, 7, 10**30, 0.5, 1e308, "", "loo", "\ud800", "x" * 20_000, [], [[]], [1], {}]


@pytest.fixture
def document():
    return json.loads(FIXTURE.read_bytes())


@pytest.fixture
def written(tmp_path):
    def write(content):
        path = tmp_path / "mine.lesson"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    return write


def test_a_format_1_lesson_opens_with_all_that_it_holds():
    lesson = find_lesson(str(FIXTURE))
    (first, drawn), (second, sampled) = lesson.pages
    assert lesson.title == "Größe & margins"
    assert (first.title, first.inspector, first.paused, first.speed) == ("Three points", "step", True, 2)
    assert first.controls == ["tools", "results", "setting:C"]
    assert first.show == {"slack": True, "regions": False}
    assert first.prediction.options[first.prediction.answer] == "Two"
    assert drawn.points.xy.tolist() == [[-1, 0], [1, 0], [4, 0.5]] and drawn.models[0].learner.C == 10
    assert second.study == {"folds": 3} and second.challenge.points == "add"
    assert second.challenge.conditions[1] == Condition(measure="setting", setting="k", at_least=3)
    assert len(sampled.points) == 30


def test_lessons_survive_saving(written):
    for lesson in (read_lesson(FIXTURE), *LESSONS.values()):
        assert read_lesson(written(lesson_bytes(lesson))) == lesson


def test_a_file_saved_by_a_windows_editor_reads_the_same(written):
    content = b"\xef\xbb\xbf" + FIXTURE.read_bytes().replace(b"\n", b"\r\n")
    assert read_lesson(written(content)) == read_lesson(FIXTURE)


def change(document, place, value):
    *parents, last = place
    for key in parents:
        document = document[key]
    document[last] = value


CONDITION = ("pages", 1, "challenge", "conditions", 0)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (("format",), 99, "format 99.*Update"),
        (("pages",), [], "no pages"),
        (("pages", 0, "txet"), "", r"pages\[0\].txet: there is no such field"),
        (("pages", 1, "scene", "models", 0, "model"), "knnn", "Page 2.*knn"),
        (("pages", 1, "scene", "recipe", "sample"), "../secret.csv", "Page 2.*no sample"),
        (("pages", 0, "prediction", "answer"), 3, "page 1, the right answer is not one of the 3"),
        (("pages", 0, "prediction", "options"), ["One"], "at least two options"),
        (CONDITION[:-1], [], "page 2, the challenge needs a condition"),
        ((*CONDITION, "measure"), "__import__('os')", "There is no measure"),
        ((*CONDITION, "at_most"), None, "needs a bound"),
        ((*CONDITION, "at_most"), 5, "five percent is 0.05"),
        ((*CONDITION, "at_least"), 0.5, "wrong way round"),
        ((*CONDITION[:-1], 1, "setting"), "gamma", "does not have"),
    ],
)
def test_a_broken_lesson_is_refused_with_its_cause(document, written, place, value, message):
    change(document, place, value)
    with pytest.raises(UserError, match=message):
        find_lesson(str(written(document)))


def test_too_many_points_are_refused_in_reading_and_in_writing(monkeypatch):
    lesson = read_lesson(FIXTURE)
    monkeypatch.setattr(lesson_file, "MAX_LESSON_POINTS", 32)
    for attempt in (lambda: read_lesson(FIXTURE), lambda: lesson_bytes(lesson)):
        with pytest.raises(UserError, match="at most 32 points"):
            attempt()


def places_in(value, place=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*place, key)
        yield from places_in(child, (*place, key))


def damaged(document, rng):
    if rng.random() < 0.7:
        document = copy.deepcopy(document)
        for _ in range(rng.randint(1, 2)):
            change(document, rng.choice(list(places_in(document))), copy.deepcopy(rng.choice(ODD_VALUES)))
        return json.dumps(document).encode()
    content = FIXTURE.read_bytes()
    at = rng.randrange(len(content))
    return content[:at] + rng.randbytes(rng.randint(0, 2)) + content[at + rng.choice([0, 1, 9, 9999]) :]


def test_any_damage_is_either_harmless_or_explained(document, written):
    rng, loaded = random.Random(1), 0
    for _ in range(1200):
        path = written(damaged(document, rng))
        try:
            lesson = find_lesson(str(path))
        except UserError as error:
            assert str(error).isprintable() and len(str(error)) < 700
        else:
            loaded += 1
            assert read_lesson(written(lesson_bytes(lesson))) == lesson
    assert 30 < loaded < 600
