"""From a course site's zip file to its filled sheet, and feedback for each student."""

import csv
import json
from zipfile import ZipFile

import pytest

from playground.cli import main
from playground.lessons import submissions
from playground.lessons.lesson_file import lesson_bytes
from playground.lessons.marking import Marker
from playground.lessons.written_scores import scores_path, written_scores_bytes
from tests.lessons.homework import LESSON, PATH, hand_in, revised

RIGHT, WRONG = [None, {"choice": 1}, None, {"number": 60}], [None, {"choice": 0}]  # 2 of 6, and 0
CANVAS = (
    f'\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz (7),"{LESSON.title} (81)",Final Score\r\n'
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,6.00,(read only)\r\n"
)
MOODLE = 'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)"\n'


def canvas_row(number, mark=""):
    return f'"Student, No {number}",{number},00{number},s{number},A,4.50,{mark},90.00\r\n'


def work(name, pages=RIGHT, **fields):
    return json.dumps({"format": 1, "lesson": LESSON.title, "name": name, "pages": pages} | fields)


@pytest.fixture
def fill(tmp_path, capsys):
    """Mark a zip of these files against this sheet. Gives the filled sheet and the report."""

    def run(files, sheet, *options, code=0):
        with ZipFile(tmp_path / "class.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        (tmp_path / "sheet.csv").write_bytes(sheet.encode())
        paths = {name: str(tmp_path / name) for name in ("class.zip", "sheet.csv", "out.csv")}
        command = ["mark", str(PATH), paths["class.zip"], "--gradebook", paths["sheet.csv"]]
        assert main([*command, "--csv", paths["out.csv"], *options]) == code
        return "" if code else (tmp_path / "out.csv").read_bytes().decode(), "".join(capsys.readouterr())

    return run


def test_a_class_of_300_goes_from_a_zip_to_a_filled_sheet_and_feedback(fill, tmp_path, qapp):
    files = {
        f"studentno_{'LATE_' if at % 7 == 0 else ''}{at}_9{at}_week 1.handin": work(
            f"Name-{at}-x", RIGHT if at % 2 else WRONG
        )
        for at in range(1, 301)
    }
    sheet = CANVAS + "".join(map(canvas_row, range(1, 302)))
    filled, report = fill(files, sheet, "--feedback", str(tmp_path / "feedback"))
    assert filled == CANVAS + "".join(canvas_row(at, 2 * (at % 2)) for at in range(1, 301)) + canvas_row(301)
    assert "300 of 301 students" in report and len(list((tmp_path / "feedback").iterdir())) == 300
    page = (tmp_path / "feedback/studentno_3_93_week 1.html").read_text(encoding="utf-8")
    assert page.count("Name-") == 1 and "Name-3-x: <b>2 of 6" in page and ">Answer<" not in page


def test_moodle_marks_are_scaled_and_keep_the_decimal_comma(fill):
    rows = '"Participant 11","Ada King",ada@example.org,Submitted,{},"100,00",-\n'
    rows += '"Participant 12",Bo,b@example.org,No,,"100,00",-'
    files = {"Ada King_11_assignsubmission_file/x_12_3_.handin": work("Bo", student_id="b@example.org")}
    filled, report = fill(files, MOODLE + rows.format(""))
    assert (
        filled == MOODLE + rows.format('"33,33"')
        and "scaled from the lesson's 6 to the column's 100" in report
    )


def test_only_ids_match_and_the_rest_is_listed(fill):
    files = {
        "a.handin": work("Anyone", student_id=" S1"),
        "b.handin": work("Student, No 2"),
        "c_3_1_a.handin": work("C"),
        "c_3_2_b.handin": work("C", WRONG),
        "d_4_1_a.handin": "damaged",
        "e_5_1_a.handin": work("E"),
    }
    rows = [*map(canvas_row, range(1, 5)), canvas_row(5, "EX")]
    filled, report = fill(files, CANVAS + "".join(rows))
    assert filled == CANVAS + "".join([canvas_row(1, 2), *rows[1:]])
    assert all(
        each in report for each in ("b.handin: it has no id", "2 different", "not be marked", "excused")
    )
    fill(files, CANVAS + "".join(rows), "--match", "b.handin=s2", "--match", "c_3_2_b.handin=3")
    filled, _ = fill(files, CANVAS + "".join(rows))  # the matches are remembered
    assert filled == CANVAS + "".join([canvas_row(1, 2), canvas_row(2, 2), canvas_row(3, 0), *rows[3:]])


def test_a_wrong_sheet_or_column_is_named(fill):
    files, sheet = {"a_1_1_a.handin": work("A")}, CANVAS.replace(LESSON.title, "Other") + canvas_row(1)
    assert "'Quiz (7)', 'Other (81)'" in fill(files, sheet, code=2)[1]
    assert fill(files, sheet, "--column", "other")[0].endswith(canvas_row(1, 2))
    assert "not the sheet of Canvas" in fill(files, "name,mark\nA,\n", code=2)[1]


def test_a_zip_is_unpacked_only_into_its_own_folder_and_within_limits(fill, tmp_path, monkeypatch):
    files = {"../up.handin": work("A"), f"{tmp_path}/abs.handin": work("B"), "notes.pdf": ""}
    _, report = fill(files, CANVAS + canvas_row(1))
    assert "2 hand-ins" in report and "notes.pdf" in report
    assert not [*tmp_path.glob("*.handin"), *tmp_path.parent.glob("*.handin")]
    marker = Marker(LESSON, tmp_path / "class.zip")
    unpacked = marker.submissions.files[0][1]
    del marker
    assert not unpacked.parent.exists()
    monkeypatch.setattr(submissions, "MAX_UNPACKED_BYTES", 150)
    assert "the limit" in fill(files, CANVAS + canvas_row(1), code=2)[1]


def test_comments_and_marks_outlast_a_revision_and_stay_text(tmp_path, qapp):
    folder = tmp_path / "class"
    hand_in(folder / "a.handin", "<b>Ada</b>")
    hand_in(folder / "b.handin", "Bo", WRONG)
    key = next(iter(Marker(LESSON, folder))).page_keys[1]
    added = {"overrides": {key: 0.5}, "comments": {key: "<script>Why?"}}
    scores_path(folder).write_bytes(written_scores_bytes(folder, {}, {}, **added))
    (tmp_path / "own.lesson").write_bytes(lesson_bytes(revised(LESSON, 1, title="Renamed")))
    command = ["mark", str(tmp_path / "own.lesson"), str(folder), "--feedback", str(tmp_path / "out")]
    assert main([*command, "--answers", "--csv", str(tmp_path / "marks.csv")]) == 0
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["page_2"] for row in rows] == ["0.5", "0"]
    ada, bo = ((tmp_path / f"out/{name}.html").read_text(encoding="utf-8") for name in "ab")
    assert "&lt;script&gt;Why?" in ada and "&lt;b&gt;Ada" in ada and "Your scene" in ada and ">Answer<" in ada
    assert "Why?</p>" not in bo.replace(LESSON.pages[3].content.writing.question, "") and "Ada" not in bo


def test_gradescope_gets_its_results_and_ignores_scores_that_a_student_sends(tmp_path):
    folder, results = tmp_path / "submission", tmp_path / "results.json"
    folder.mkdir()

    def run():
        assert main(["mark", str(PATH), str(folder), "--gradescope", str(results)]) == 0
        return json.loads(results.read_bytes())

    assert run()["score"] == 0 and "Hand In" in run()["output"]
    hand_in(folder / "a.handin", pages=RIGHT)
    key = next(iter(Marker(LESSON, folder))).page_keys[2]
    scores_path(folder).write_bytes(written_scores_bytes(folder, {}, {}, overrides={key: 1}))
    found = run()
    assert [(test["score"], test["max_score"]) for test in found["tests"]] == [(1, 1), (0, 3), (1, 2)]
    assert found["score"] == 2 and found["visibility"] == "after_published"
    hand_in(folder / "b.handin")
    assert "only one" in run()["output"]


def test_empty_rows_are_kept_and_a_sheet_without_students_is_refused(fill):
    files, row = {"Ada_11_assignsubmission_file/x.handin": work("Ada")}, "Participant 11,Ada,,No,{},6,-\n"
    assert fill(files, f"{MOODLE},,,,,,\n{row.format('')}")[0] == f"{MOODLE},,,,,,\n{row.format(2)}"
    assert "no student whose ID is a whole number" in fill(files, CANVAS + canvas_row("1.0"), code=2)[1]
