import csv
import json
import os
from dataclasses import replace

import pytest

from playground.cli import main
from playground.files.scene_file import scene_to_json
from playground.lessons import hand_in as hand_in_file
from playground.lessons import judging
from playground.lessons.copies import for_student, students_copy
from playground.lessons.lesson import Lesson, Page, PageContent
from playground.lessons.lesson_file import lesson_bytes, read_lesson
from playground.lessons.rules import objections, opening_scene
from playground.lessons.work import Work
from playground.workbench import model_edits
from playground.workbenches.points import edits
from tests.lessons.homework import FIXTURES, LESSON, PATH, hand_in, revised, scene
from tests.lessons.playing import play


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "class"


@pytest.fixture
def mark(folder, tmp_path):
    def run(lesson=LESSON):
        (path := tmp_path / "own.lesson").write_bytes(lesson_bytes(lesson))
        assert main(["mark", str(path), str(folder), "--csv", str(tmp_path / "marks.csv")]) == 0
        with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["file"]: row for row in csv.DictReader(file)}

    return run


def test_each_page_is_scored_by_its_worth_and_the_hard_ones_are_named(folder, mark, capsys):
    hand_in(folder / "a.handin")
    hand_in(folder / "b.handin", "Bo", [None, {"choice": 0}, {"scene": scene(k=60)}, {"number": 60.5}])
    hand_in(folder / "c.handin", "Cy", [None, {"choice": 1}, None, {"number": 60.6, "text": "Because."}])
    assert [list(row.values())[1:] for row in mark().values()] == [
        ["Ada", "5", "6", "", "1", "3", "1", ""],
        ["Bo", "1", "6", "", "0", "0", "1", ""],
        ["Cy", "1", "6", "", "1", "0", "0", "Still to be read: page 4."],
    ]
    report = capsys.readouterr().out
    assert "first:\n  33.3% on page 3, Choose k\n  40% on page 4, Count, with 1 answer to read\n" in report


@pytest.mark.parametrize(
    ("page", "remark"),
    [
        ({"scene": scene(k=3, recipe={"noise": 0})}, "the given points had been changed"),
        ({"scene": scene(k=3, recipe={"test_share": 0})}, "the given points had been changed"),
        ({"scene": scene(k=3, standardize=True)}, "does not offer a change of Standardise"),
        ({"scene": scene("svm")}, "which the page does not offer"),
        ({"scene": {"workbench": "bandits", "models": [{"model": "ucb"}], "data": {}}}, "Page 3"),
        ({"scene": scene("__import__('os')")}, "cannot be used"),
        ({"scene": scene(k=3), "model": 4}, "no model 5"),
        ({"scene": "k = 3"}, "not valid at scene"),
        ({"scene": scene(k=60), "solved": True, "committed": True, "score": 3}, ""),
    ],
)
def test_a_page_that_was_tampered_with_scores_nothing_and_the_others_count(folder, mark, page, remark):
    hand_in(folder / "a.handin", pages=[None, {"choice": 1}, page, {"number": 60}])
    row = mark()["a.handin"]
    assert (row["score"], row["page_3"]) == ("2", "0") and remark in row["remark"]


def test_the_lesson_inside_a_hand_in_is_not_believed(folder, mark):
    easy = json.loads(lesson_bytes(revised(LESSON, 1, prediction={"options": ["a", "b"], "answer": 0})))
    hand_in(folder / "a.handin", pages=[None, {"choice": 0}], lesson_file=easy)
    assert mark()["a.handin"]["score"] == "0"


def test_a_folder_as_a_course_site_gives_it(folder, mark, monkeypatch):
    monkeypatch.setattr(hand_in_file, "MAX_HAND_IN_BYTES", 5_000)
    hand_in(folder / "Ada_17_assignsubmission_file_" / "week 1.HANDIN")
    hand_in(folder / "late" / "again.handin.json", " ADA ")
    hand_in(folder / "other.handin", "Bo", lesson="Week 2")
    hand_in(folder / "large.handin", "Cy", [{"text": "x" * 5_000}])
    hand_in(folder / "newer.handin", "Di", format=99)
    hand_in(folder / "=sum.handin", "=1+1\n")
    for stray in ("__MACOSX/._a.handin", "._b.handin", ".DS_Store", "essay.pdf"):
        hand_in(folder / stray)
    (folder / "cut.handin").write_bytes(b'{"format": 1, "les')
    (folder / "deep.handin").write_bytes(b"[" * 4_000)
    (folder / "empty.handin").touch()
    (folder / "lesson.handin").write_text('{"format": 2, "title": "Week 1", "pages": []}', encoding="utf-8")
    expected = {
        "empty.handin": ("0", "is empty"),
        "lesson.handin": ("0", "is a lesson, not a hand-in"),
        "Ada_17_assignsubmission_file_/week 1.HANDIN": ("5", "The same name is on late/again.handin.json."),
        "late/again.handin.json": ("5", "The same name is on Ada_17"),
        "other.handin": ("0", "another lesson, 'Week 2'"),
        "large.handin": ("0", "which is the limit"),
        "newer.handin": ("0", "format 99"),
        "'=sum.handin": ("5", ""),
        "cut.handin": ("0", "damaged"),
        "deep.handin": ("0", "nested too deeply"),
    }
    if hasattr(os, "mkfifo"):
        os.mkfifo(folder / "pipe.handin")
        expected["pipe.handin"] = "0", "not an ordinary file"
    rows = mark()
    assert set(rows) == set(expected) and rows["'=sum.handin"]["name"] == "'=1+1"
    for file, (score, remark) in expected.items():
        assert rows[file]["score"] == score and remark in rows[file]["remark"], file


def test_an_endless_run_is_stopped_and_the_rest_are_marked(folder, mark, monkeypatch):
    monkeypatch.setattr(judging, "MARKING_SECONDS", 0.3)
    hand_in(folder / "a.handin", pages=[None, None, {"scene": scene("mlp", epochs=10**8)}])
    hand_in(folder / "b.handin", "Bo")
    rows = mark(revised(LESSON, 2, controls=["picker", "settings"]))
    assert "more than 0.3 seconds" in rows["a.handin"]["remark"] and rows["b.handin"]["score"] == "5"


def test_each_students_data_is_drawn_again_from_their_name(folder, mark):
    lesson = revised(LESSON, 3, number={"measure": "train_error"})._replace(personal=True)
    ada, again, bo = (for_student(lesson, name) for name in ("Adá L", " ADA\u0301  l", "Bo"))
    assert ada == again and ada.pages[2].scene.points != bo.pages[2].scene.points
    solved = scene_to_json(model_edits.change_settings(opening_scene(ada.pages[2]), 0, k=3))
    pages = [None, None, {"scene": solved}, {"number": judging.right_number(ada.pages[3])}]
    hand_in(folder / "ada.handin", "Adá L", pages)
    hand_in(folder / "copied.handin", "Bo", pages)
    rows = mark(lesson)
    assert (rows["ada.handin"]["score"], rows["copied.handin"]["score"]) == ("4", "0")
    assert "had been changed" in rows["copied.handin"]["remark"]


def test_pages_are_found_by_their_titles_in_a_revised_lesson(folder, mark):
    hand_in(folder / "a.handin", titles=[page.content.title for page in LESSON.pages])
    row = mark(LESSON._replace(pages=LESSON.pages[:0:-1]))["a.handin"]
    assert row["score"] == "5" and "another version" in row["remark"]


def hand_in_from(lesson, folder, work):
    folder.mkdir()
    (folder / "a.handin").write_bytes(hand_in_file.hand_in_bytes(students_copy(lesson), "Ada", work))


@pytest.mark.parametrize(
    ("options", "answer", "score", "is_remarked"),
    [("abc", 1, "1", 0), ("bca", 0, "1", 0), ("cab", 1, "0", 0), ("aBc", 1, "1", 1), ("ac", 1, "0", 1)],
)
def test_a_choice_is_the_option_that_the_student_saw(folder, mark, options, answer, score, is_remarked):
    given = revised(LESSON, 1, prediction={"options": list("abc")})
    hand_in_from(given, folder, [Work(), Work(choice=1), Work(), Work()])
    row = mark(revised(LESSON, 1, prediction={"options": list(options), "answer": answer}))["a.handin"]
    assert (row["score"], row["remark"]) == (
        score,
        "Page 2: it was answered in another version." * is_remarked,
    )


def test_pages_of_one_title_are_told_apart_by_their_questions(folder, mark):
    asking = (PageContent(title="Same", number={"question": f"{n}?", "answer": n}) for n in (1, 2))
    lesson = Lesson("Twins", tuple(Page(content, LESSON.pages[1].scene) for content in asking))
    hand_in_from(lesson, folder, [Work(number=1), Work(number=2)])
    assert mark(lesson._replace(pages=lesson.pages[::-1]))["a.handin"]["score"] == "2"


@pytest.mark.parametrize(("number", "is_right"), [(0.219, True), (21.9, True), (0.22, False), (22, False)])
def test_a_measure_may_be_copied_as_the_window_shows_it(number, is_right):
    page = revised(LESSON, 3, number={"measure": "train_error"}).pages[3]
    assert judging.is_right(page, Work(number=number), 35 / 160) is is_right


@pytest.mark.parametrize("question", [{"measure": "train_error"}, {"answer": 0.5, "percent": True}])
@pytest.mark.parametrize(
    ("right", "number", "as_typed", "is_right"),
    [
        (0.01, 1, "", True),
        (0.02, 2, "", True),
        (0.005, 0.5, "", True),
        (0.01, 0.01, "", True),
        (0.01, 0.01, "1%", True),
        (1, 1, "", True),
        (1, 100, "", True),
        (0.01, 1, "100%", False),
        (0.005, 0.5, "1/2", False),
        (0.02, 1, "", False),
    ],
)
def test_a_percentage_may_be_typed_with_or_without_its_sign(question, right, number, as_typed, is_right):
    page = revised(LESSON, 3, number=question).pages[3]
    assert judging.is_right(page, Work(number=number, number_as_typed=as_typed), right) is is_right


def test_a_number_that_is_no_percentage_is_taken_as_it_is():
    assert not judging.is_right(LESSON.pages[3], Work(number=6000), 60)


def test_files_that_are_passed_over_are_named(folder, mark, capsys):
    for name in ("a.handin", "Bo/work.zip", "written-scores.json"):
        hand_in(folder / name)
    (folder / "written-scores.json").write_text('{"format": 1, "shares": {}}', encoding="utf-8")
    mark()
    assert "Passed over 1 other file: Bo/work.zip." in capsys.readouterr().out


def test_a_students_copy_has_no_picture_that_only_an_answer_shows():
    lesson = revised(LESSON, 1, text="![](a)", notes="![](b)", pictures={"a": "shown", "b": "solution"})
    assert students_copy(lesson).pages[1].content.pictures == {"a": "shown"}


def test_a_students_copy_has_no_answers_and_cannot_mark(folder, tmp_path, capsys):
    (path := tmp_path / "students.lesson").write_bytes(data := lesson_bytes(students_copy(LESSON)))
    assert PATH.read_bytes().count(b"SECRET") == 5 and b"SECRET" not in data
    contents = [page.content for page in read_lesson(path).pages]
    assert (contents[1].prediction.answer, contents[3].number.answer) == (None, None)
    hand_in(folder / "a.handin")
    assert main(["mark", str(path), str(folder)]) == 2 and "student's copy" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "reason"), [("missing", "not a folder"), (".", "no .handin file")])
def test_a_wrong_folder_is_explained(tmp_path, capsys, name, reason):
    assert main(["mark", "neighbours", str(tmp_path / name)]) == 2 and reason in capsys.readouterr().err


def test_the_fixture_hand_in_keeps_its_marks(capsys):
    assert main(["mark", str(PATH), str(FIXTURES)]) == 0
    assert "Ada      5 of 6  format-1.handin" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("page", "change", "remark"),
    [
        (("few-labels", 3), edits.reveal_labels, "which labels are hidden"),
        (("networks", 5), lambda s: model_edits.set_start(s, 0, (0.0,) * 5), "the starting weights"),
        (("logistic", 4), lambda s: replace(s, class_names=(*s.class_names, "C")), "had been changed"),
    ],
)
def test_side_doors_are_shut(page, change, remark):
    given = play(*page).page
    assert remark in objections(given, change(given.scene), 0)[0].remark


def test_a_sample_that_another_machine_rounds_otherwise_is_the_same():
    page = LESSON.pages[2]
    points = page.scene.points.updated(slice(None), xy=page.scene.points.xy * (1 + 4e-16))
    assert not objections(page, replace(page.scene, points=points), 0)
