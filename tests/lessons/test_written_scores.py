import json
import shutil

import pytest

from playground.cli import main
from playground.lessons.hand_in import hand_in_bytes
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.lesson_file import lesson_bytes
from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.marking import Marker
from playground.lessons.work import Work
from playground.lessons.written_scores import SCORES_FILE, read_written_scores, written_scores_bytes
from playground.limits import UserError
from tests.lessons.homework import FIXTURES, LESSON, revised

ASKED = (("Your turn", "Why?"), ("Your turn", "How?"), ("Sumary", "So?"))
ESSAY = Lesson(
    "Essay",
    tuple(Page(PageContent(title=t, writing={"question": q}), LESSON.pages[1].scene) for t, q in ASKED),
)
MENDED = revised(ESSAY, 2, title="Summary")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.handin").write_bytes(hand_in_bytes(ESSAY, "Ada", [Work(text="I do not know.")] * 3))
    return tmp_path


def marked(folder, lesson=ESSAY):
    sheet = MarkSheet(lesson, read_written_scores(folder))
    sheet.add(*Marker(lesson, folder))
    return sheet


def cells(folder, lesson=ESSAY):
    sheet = marked(folder, lesson)
    return sheet.cells(sheet.rows[0])[4:]


def give(folder, **pages):
    sheet = marked(folder)
    changes = {sheet.rows[0].pages[int(page[1:]) - 1].written.key: share for page, share in pages.items()}
    (folder / SCORES_FILE).write_bytes(written_scores_bytes(folder, changes, sheet.migrated))


def test_pages_of_one_title_have_their_own_scores(folder):
    give(folder, p1=0.5)
    assert cells(folder) == [0.5, 0, 0, "Still to be read: page 2, 3."]


def test_scores_outlast_any_edit_of_the_lesson(folder):
    give(folder, p1=0.25, p2=0.5, p3=1)
    assert cells(folder, MENDED) == [0.25, 0.5, 1, ""]
    assert cells(folder, revised(MENDED, 2, writing={"question": "And so?"}))[:3] == [0.25, 0.5, 1]
    assert cells(folder, MENDED._replace(title="ESSAY", pages=MENDED.pages[::-1]))[:3] == [1, 0.5, 0.25]


def test_a_second_hand_in_keeps_the_scores_of_the_answers_that_are_the_same(folder):
    give(folder, p1=0.25, p2=0.5, p3=1)
    longer = MENDED._replace(pages=(LESSON.pages[0], *MENDED.pages))
    work = [Work(), Work(text="I do not know."), Work(text="Now I know."), Work(text="I do not know.")]
    (folder / "a.handin").write_bytes(hand_in_bytes(longer, "Ada", work))
    assert cells(folder, longer) == [None, 0.25, 0, 1, "Still to be read: page 3."]


@pytest.mark.parametrize("lesson", [ESSAY, MENDED])
def test_scores_of_format_1_are_migrated_and_a_shared_one_is_remarked_on(folder, lesson):
    shutil.copy(FIXTURES / "format-1.written-scores.json", folder / SCORES_FILE)
    *scores, remark = cells(folder, lesson)
    assert scores == [0.5, 0.5, 0.75] and remark.count("score it again") == 2
    (folder / "own.lesson").write_bytes(lesson_bytes(lesson))
    assert main(["mark", str(folder / "own.lesson"), str(folder)]) == 0
    stored = json.loads((folder / SCORES_FILE).read_bytes())
    assert (stored["format"], list(stored["shares"].values()), len(stored["by_title"])) == (2, [0.75], 3)
    give(folder, p1=1, p2=0, p3=None)
    assert cells(folder, lesson) == [1, 0, 0, "Still to be read: page 3."]


def test_the_fixture_of_format_2_opens_whole(folder):
    shutil.copy(FIXTURES / "format-2.written-scores.json", folder / SCORES_FILE)
    assert cells(folder, MENDED) == [1, 0.25, 0.75, ""]


def test_a_damaged_file_is_refused_and_not_replaced(folder):
    (folder / SCORES_FILE).write_text('{"format": 2, "shares": {"a": 7}}', encoding="utf-8")
    with pytest.raises(UserError, match=SCORES_FILE):
        written_scores_bytes(folder, {"b": 1}, {})
