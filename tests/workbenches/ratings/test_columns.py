"""The right columns of a ratings file are read, and the user is told about those that are not."""

import json

import numpy as np
import pytest
from scipy import io as matlab
from scipy import sparse

from playground.cli import main
from playground.limits import UserError
from playground.workbenches.ratings.files import form, table_input
from playground.workbenches.ratings.workbench import WORKBENCH
from tests.workbenches.ratings.test_reading import cells, imported, with_features

STARS = np.random.default_rng(0).integers(1, 6, (12, 6))
FILMS = ["Up", "Jaws", "It", "Heat", "Big", "Alien"]
ROW_IDS = "R1,ann,1,5\nR2,ann,2,1\nR3,bo,1,4\nR4,bo,2,2\n"
BY_FILM = "Film,Ann,Bo,Cy\nUp,5,4,\nJaws,,2,1\n"


def survey(films=6, **before):
    rows = [[*before, *FILMS[:films]]]
    rows += [[*(c[at % len(c)] for c in before.values()), *stars[:films]] for at, stars in enumerate(STARS)]
    return "\n".join(",".join(map(str, row)) for row in rows)


def notes_of(read):
    return " ".join(read.notes)


@pytest.mark.parametrize(
    "before",
    [
        {"Timestamp": ["2025/03/01 10:00:00"], "Gender": "FM"},
        {"Gender": "FM"},
        {"Gender": [1, 2], "Age": [1, 2, 3]},
        {"Name": "ABCDEFGHIJKL", "Alter": [19, 23, 31], "Born": [1999, 2003]},
        {"Student": ["yes", "no"], "City": ["Oslo", "Rome", "Bern"]},
    ],
)
@pytest.mark.parametrize("films", [2, 3, 6])
def test_facts_about_the_users_are_neither_users_nor_items(before, films):
    text = survey(films, **before)
    try:
        read = imported(text)
    except UserError as error:
        assert "--form matrix" in str(error)
        read = imported(text, "matrix")
    assert read.matrix.items == tuple(FILMS[:films])
    assert read.matrix.train.values.tolist() == STARS[:, :films].ravel().tolist()
    assert all(f'"{name}"' in notes_of(read) for name in before.keys() - {"Name"})
    assert "--items" in notes_of(read)


def test_a_survey_with_each_respondent_once_is_a_matrix():
    matrix = imported(survey(RespondentID=range(900, 912), Seen=["yes", "no"])).matrix
    assert (matrix.users[0], matrix.items) == ("900", tuple(FILMS))


def test_a_reading_that_would_lose_many_ratings_is_refused():
    with pytest.raises(UserError, match=r"of the 12 rows repeat a pair.*--form matrix"):
        imported(survey(1, Group="FM", City=["Oslo", "Rome"]))


def test_items_with_low_and_high_ratings_share_a_scale():
    assert len(imported("Name,A,B,C\nAnn,95,20,10\nBo,90,30,\nCy,,25,40\n").matrix.items) == 3
    assert len(imported("Name,A,B,C\nAnn,10,1,1\nBo,9,2,\nCy,,1,2\n").matrix.items) == 3


def test_a_count_before_the_ratings_is_left_out_and_99_is_pointed_out():
    rows = np.random.default_rng(0).uniform(-10, 10, (30, 20)).round(2)
    rows[np.random.default_rng(1).random(rows.shape) < 0.3] = 99
    text = "\n".join(",".join(f"{cell:g}" for cell in [(row != 99).sum(), *row]) for row in rows)
    assert "--missing=99" in notes_of(imported(text))
    read = imported(text, missing=["99"])
    assert read.matrix.train.values.tolist() == rows[rows != 99].tolist() and '"column 1"' in notes_of(read)


@pytest.mark.parametrize("items", ['Age,"June, Again"', "2,3", "2-3", 'age, "june, again"'])
def test_the_columns_of_a_matrix_can_be_chosen(items):
    read = imported('Up,Age,"June, Again",Who\n1,19,5,ann\n2,23,4,bo\n', user="Who", items=items)
    assert (read.matrix.users, read.matrix.items) == (("ann", "bo"), ("Age", "June, Again"))
    assert read.notes[0] == 'Columns left out because they were not chosen: "Up".'


@pytest.mark.parametrize("header", ["", "key,who,what,how\n"])
def test_a_row_id_is_not_taken_for_the_user(header):
    with pytest.raises(UserError, match="--user, --item and --rating"):
        imported(header + ROW_IDS)
    expected = {("ann", "1"): 5, ("ann", "2"): 1, ("bo", "1"): 4, ("bo", "2"): 2}
    for options in ({"user": "2", "form": "rows"}, {"user": "2", "item": "3", "rating": "4"}):
        assert cells(imported(header + ROW_IDS, **options).matrix) == expected


def test_numbered_users_and_items_after_a_row_id_are_not_taken_for_ratings():
    with pytest.raises(UserError, match="--user"):
        imported("id,usuario,peli,nota\n1,31,52,5\n2,31,17,1\n3,44,52,4\n")


def test_chosen_columns_win_over_headings_and_the_rest_are_named():
    read = imported("user,item,rating,plot\nann,up,5,2\nbo,up,4,1\n", rating="plot")
    assert cells(read.matrix) == {("ann", "up"): 2, ("bo", "up"): 1} and '"rating"' in read.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"item": "1", "items": "2,3"}, "only one of them"),
        ({"form": "rows", "transpose": "yes"}, "only one of them"),
        ({"user": "1", "item": "1"}, "chosen twice"),
        ({"user": "Ann", "items": "Ann,Bo"}, "cannot hold both"),
        ({"items": "Ann,Di"}, 'no column "Di"'),
        ({"items": "2-9"}, 'no column "9"'),
        ({"items": ""}, "No column holds ratings"),
    ],
)
def test_choices_that_cannot_work_are_refused(options, message):
    with pytest.raises(UserError, match=message):
        imported(BY_FILM, **options)


def test_a_matrix_with_a_row_for_each_item_is_pointed_out_and_can_be_transposed():
    assert "--transpose" in notes_of(imported(BY_FILM))
    for options in ({}, {"item": "Film"}):
        read = imported(BY_FILM, transpose="yes", **options)
        assert cells(read.matrix) == {("Ann", "Up"): 5, ("Bo", "Up"): 4, ("Bo", "Jaws"): 2, ("Cy", "Jaws"): 1}
        assert not read.notes


def test_the_user_can_say_whether_there_is_a_header():
    text = "3,1,2\n5,,4\n"
    assert imported(text, "matrix", header="yes").matrix.items == ("3", "1", "2")
    assert len(imported(text, "matrix", header="no").matrix.train) == 5


@pytest.mark.parametrize(
    ("low", "high"), [("1 star", "5 stars"), ("1 (worst)", "5 (best)"), ("1 - Very bad", "5 = Très bien")]
)
def test_words_after_a_rating_are_not_part_of_it(low, high):
    read = imported(f"Name,Up,Jaws,It\nAnn,{low},3,{high}\nBo,{low},{high},2\nCy,{high},{low},\n")
    assert read.matrix.train.values.tolist() == [1, 3, 5, 1, 5, 2, 5, 1] and low in notes_of(read)
    assert cells(imported(f"ann,up,{low}\nbo,up,{high}\n").matrix) == {("ann", "up"): 1, ("bo", "up"): 5}


def test_a_title_that_begins_with_a_number_stays_whole_and_two_numbers_are_no_rating():
    assert imported("Name,12 Angry Men,8 Mile\nAnn,1,2\nBo,,3\n").matrix.items == ("12 Angry Men", "8 Mile")
    with pytest.raises(UserError, match='Line 3: "3 or 4"'):
        imported("user,item,rating\nann,up,1\nbo,up,3 or 4\n")


@pytest.mark.parametrize(
    ("ratings", "code"),
    [([-1, 2, 5], "-1"), ([0, 0, 7, 9], "0"), ([1, 5, 9], "9"), ([-1, 0, 1], None), ([0, 1, 1], None)],
)
def test_a_likely_code_for_not_rated_gets_a_note(ratings, code):
    read = imported("user,item,rating\n" + "".join(f"ann,{at},{r}\n" for at, r in enumerate(ratings)))
    assert [note.split("--missing=")[1] for note in read.notes] == ([f"{code})."] if code else [])


def test_rows_with_a_gap_are_named():
    assert imported("user,item,rating\nann,up,1\nbo,up,\nbo,it,2\n,it,2\n").notes[0].endswith(": 3, 5.")


def test_the_limit_counts_ratings_and_not_the_header():
    form.KIND.check_rows(1_200_001)


def test_a_full_matrix_over_the_limit_is_told_about_its_zeros(monkeypatch):
    monkeypatch.setattr(table_input, "MAX_RATINGS", 4)
    with pytest.raises(UserError, match="--missing=0"):
        imported("Name,Jaws,Up,It\nAnn,4,0,2\nBo,0,0,5\n")


@pytest.mark.parametrize("heading", ["isbn", "code"])
def test_a_further_id_is_no_feature(heading):
    matrix, notes = with_features(f"item,{heading},workId,year\n1,100200300,7,1990\n2,30040050X,8,2001\n")
    assert matrix.features.names == ("year",) and f'"{heading}", "workId"' in notes[0]


Y = np.array([[5, 4, 0, 0], [0, 0, 3, 1], [2, 0, 0, 5]])


@pytest.mark.parametrize(
    "arrays", [{"Y": Y, "R": Y > 0}, {"R": Y > 0, "Y": Y}, {"Y": Y}, {"Y": sparse.csc_array(Y * 1.0)}]
)
def test_the_zeros_of_a_matlab_matrix_are_not_ratings(arrays, tmp_path):
    matlab.savemat(tmp_path / "films.mat", arrays)
    loaded = WORKBENCH.importer.read_file(tmp_path / "films.mat", None, {"transpose": "yes"}, lambda _: None)
    assert cells(loaded.scene.matrix) == {(str(u + 1), str(i + 1)): Y[i, u] for i, u in np.argwhere(Y)}
    assert "not rated" in loaded.notes[0]


def test_a_zero_in_an_array_can_be_a_rating(tmp_path):
    def count(arrays, **options):
        np.savez(tmp_path / "films.npz", **arrays)
        return len(
            WORKBENCH.importer.read_file(
                tmp_path / "films.npz", None, options, lambda _: None
            ).scene.matrix.train
        )

    assert count({"Y": Y, "R": Y != 5}) == 10
    assert count({"Y": Y}, missing="NaN", form="matrix") == 12


@pytest.mark.parametrize(
    ("train", "test", "options"),
    [
        (ROW_IDS, "T1,ann,3,2\nT2,bo,3,2\nT3,cy,1,2\nT4,di,1,2\n", ["--user", "2"]),
        (ROW_IDS, "ann,3,2\nbo,3,2\nann,4,2\nbo,4,2\n", ["--user", "2", "--item", "3", "--rating", "4"]),
        (BY_FILM, "Film,Ann,Bo,Cy\nUp,,,2\nJaws,2,,\n", ["--transpose"]),
        (BY_FILM, "user,item,rating\nCy,Up,2\nAnn,Jaws,2\n", ["--transpose"]),
    ],
)
def test_fit_reads_a_test_file_with_the_choices_that_apply_to_it(train, test, options, tmp_path, capsys):
    for name, text in (("train.csv", train), ("test.csv", test)):
        (tmp_path / name).write_text(text, encoding="utf-8")
    files = [str(tmp_path / "train.csv"), "--test", str(tmp_path / "test.csv")]
    assert main(["fit", *files, *options, "--model", "rating-offsets", "--set", "l2=1e9", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["measures"]["test_rmse"] == pytest.approx(1)  # the mean is 3, and every test rating is 2
    assert not {"T1", "Up", "3"} & set(result["parameters"]["users"])


@pytest.mark.parametrize("last", ["score", "Punkte"])
def test_numbered_rows_of_single_ratings_are_not_read_as_a_matrix_of_one_item(last):
    rows = [f"{at},T{at // 6},{'FM'[at // 6 % 2]},30,W{at % 6},{n}" for at, n in enumerate(STARS.ravel())]
    with pytest.raises(UserError, match="--user, --item and --rating"):
        imported("\n".join([f"row,taster,sex,age,wine,{last}", *rows]))
