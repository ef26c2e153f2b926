"""Tables that can be read in two ways: `fit` says what it chose, what it left out and why."""

import itertools
import random

import pytest

from playground.files import tables
from playground.workbenches.points.files.table_input import read_without_preview


def rows(count, make):
    generator = random.Random(0)
    return " / ".join(make(n, generator.randint) for n in range(count))


@pytest.mark.parametrize(
    ("make", "options", "inputs"),
    [
        (lambda n, r: f"{r(10**5, 10**6)} {r(10**5, 10**6)}", "", 2),
        (lambda n, r: f"{r(10**6, 10**7)} {r(100, 999)}", "", 2),
        (lambda n, r: f"{r(10**6, 10**7)} {r(100, 999)} {n % 2}", "", 2),
        (lambda n, r: " ".join(str(r(10**7, 10**9)) for _ in range(4)), "--inputs all", 4),
    ],
    ids=["alike", "two columns", "with a label", "four columns"],
)
def test_large_whole_numbers_are_inputs(fit, make, options, inputs):
    text = rows(30, make)
    (centre,) = fit(text, f"--model kmeans --set k=1 {options}")["parameters"]["centres"]
    assert len(centre) == inputs
    assert centre[0] == pytest.approx(sum(int(row.split()[0]) for row in text.split(" / ")) / 30)


def test_every_column_that_is_left_out_is_named_with_the_reason(fit):
    text = rows(
        60, lambda n, r: f"{r(10**6, 10**7)},7,0{n % 4},Name {n}x,{r(0, 99)}.5,{r(0, 99)}.5,{'pq'[n % 2]}"
    )
    assert fit(text, "--model lda")["notes"][-1] == (
        'Left out of the inputs: "column 1" (long whole numbers that look like ids); '
        '"column 2" (the same value in every row); "column 3" (codes with a leading zero); '
        '"column 4" (a different name or code in every row). To use such a column, name it (--inputs).'
    )


def test_rows_that_are_left_out_are_named_by_their_lines(fit):
    text = "Survey / a,b / 1,2 / ,3 / ,4 / 4,NA / 5,7 / 6,9 / Total,25"
    assert fit(text, "--model linear-regression")["notes"] == [
        'Rows were left out because they have no value for "a" (lines 4–5), "b" (line 6).',
        "Line 1 was left out (text above the table).",
        "Line 9 was left out (a total or text below the table).",
    ]


@pytest.mark.parametrize(
    "values",
    [
        ["1Story", "1Story", "2Story", "1.5Fin"],
        ["1Fam"] * 5 + ["Duplex"],
        ["0", "1", "2", "3+"],
        ["2", "4", "more"],
        ["1 year", "2 years", "3 years"],
        ["3rd", "3rd", "3rd", "1st", "Crew"],
    ],
    ids=" ".join,
)
def test_categories_that_begin_with_a_digit(fit, values):
    text = "a,kind,y / " + rows(30, lambda n, r: f"{r(0, 99)}.5,{values[n % len(values)]},{r(0, 99)}.5")
    result = fit(text, "--model linear-regression --inputs all")
    expected = sorted(set(values))[-1:] if len(set(values)) == 2 else sorted(set(values))
    assert result["parameters"]["inputs"] == ["a", *(f"kind = {value}" for value in expected)]
    assert result["rows"] == 30 and '"kind" (it has' in result["notes"][0]


@pytest.mark.parametrize(
    "code",
    [
        lambda n: f"PC {1000 + n}" if n % 4 == 0 else str(1000 + 7 * n),
        lambda n: f"{123456700 + n}{'X' if n == 5 else 3}",
        lambda n: f"{100 + n}b" if n % 5 == 0 else str(100 + n),
    ],
    ids=["ticket", "isbn", "house number"],
)
def test_codes_do_not_stop_all_inputs(fit, code):
    text = "code,a,y / " + rows(30, lambda n, r: f"{code(n)},{n}.5,{2 * n}")
    result = fit(text, "--model linear-regression --inputs all")
    assert result["parameters"]["weights"] == pytest.approx([2])
    assert 'Left out of the inputs: "code"' in result["notes"][0]
    assert "is not" in fit(text, "--model linear-regression --x a --y code")


def test_a_typo_still_stops_the_import(fit):
    text = "a,b,y / " + rows(30, lambda n, r: f"{n}.5,{'1O' if n == 9 else n % 3},{n}")
    assert 'Line 11: "1O" in "b"' in fit(text, "--model linear-regression --inputs all")


@pytest.mark.parametrize("frequency", ["", ",7"])
@pytest.mark.parametrize("ranks", ["1st 2nd 3rd Crew", "Crew 3rd 3rd 3rd 1st Crew"])
def test_a_table_whose_only_digits_begin_words_loses_no_row(ranks, frequency):
    cells = list(itertools.product(ranks.split(), ("Male", "Female"), ("No", "Yes")))
    header = "Rank,Sex,Survived" + (",Count" if frequency else "")
    table = tables.read_pasted("\n".join([header, *(",".join(row) + frequency for row in cells)]))
    assert (table.names[0], table.rows, table.notes) == ("Rank", len(cells), ())


@pytest.mark.parametrize(
    ("top", "usual", "other", "counts"),
    [("0,1", "as data", "yes", (5, 4)), ("2019,2020", "as the names", "no", (4, 5))],
)
def test_a_first_row_of_numbers_may_be_a_header(fit, top, usual, other, counts):
    text = f"{top} / 0.5,1.5 / 2.5,3.5 / 1.5,7.5 / 4.5,2.5"
    guessed, told = (fit(text, f"--model linear-regression {more}") for more in ("", f"--header {other}"))
    assert (guessed["rows"], told["rows"], told["notes"]) == (*counts, [])
    assert f"Line 1 was read {usual}" in guessed["notes"][0] and f"(--header {other})" in guessed["notes"][0]


TRAINING = "a,b,label / 1,2,low / 2,1,low / 2,3,low / 6,7,high / 7,5,high / 8,8,high"


@pytest.mark.parametrize("extra", ["", ",u"], ids=["two inputs", "a whole table"])
@pytest.mark.parametrize("classes", [("low.", "high."), ("Low", "high")])
def test_test_classes_that_differ_by_case_or_a_full_stop_are_matched(fit, classes, extra):
    def widened(text):
        return " / ".join(row + extra for row in text.split(" / ")).replace("label,u", "label,c")

    test = widened("a,b,label / 1,1,{} / 7,7,{}".format(*classes))
    result = fit(widened(TRAINING), "--model knn --set k=1 --inputs all", test)
    assert (result["test_error"], list(result["classes"])) == (0, ["high", "low"])
    assert any(f'"{classes[0]}" as "low"' in note for note in result["notes"])


def test_test_classes_that_were_never_trained_on(fit):
    assert 'which has "high", "low". Spell them alike' in fit(
        TRAINING, "--model lda", "a,b,label / 1,1,0 / 7,7,1"
    )
    result = fit(TRAINING, "--model lda", "a,b,label / 1,1,low / 7,7,top")
    assert result["test_error"] == 0.5 and 'class "top"' in result["notes"][-1]


@pytest.mark.parametrize(
    ("text", "opens_at_once"),
    [
        ("1.5,2 / 3,4.5 / 5,7", True),
        ("842302,1.5,2 / 84300903,3,4.5 / 843786,5,7", False),
        ("Title / a,b / 1.5,2 / 3,4", False),
    ],
)
def test_the_window_shows_the_preview_if_there_is_a_note_to_read(tmp_path, text, opens_at_once):
    (tmp_path / "a.csv").write_text(text.replace(" / ", "\n"), encoding="utf-8")
    assert (read_without_preview(tmp_path / "a.csv", None) is not None) == opens_at_once


def test_many_text_inputs_share_one_note(fit):
    text = "a,b,c,d,e,label / " + rows(30, lambda n, r: ",".join("pqr"[r(0, 2)] for _ in range(6)))
    (note,) = fit(text, "--model tree --inputs all")["notes"]
    assert note.startswith('5 inputs are text: "a", "b", "c", "d", "e".')
