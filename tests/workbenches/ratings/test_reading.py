import numpy as np
import openpyxl
import pytest

from playground.files import tables
from playground.limits import UserError
from playground.workbenches.ratings.files import feature_input, form, table_input
from playground.workbenches.ratings.files.choices import Choices


def imported(text, chosen=None, missing=(), **options):
    choices = Choices.from_options(options | ({"form": chosen} if chosen else {}))
    table = tables.read_pasted(text, kind=form.KIND, missing=missing)
    return table_input.ratings_in(form.find_layout(table, choices))


def cells(matrix, part="train"):
    entries = getattr(matrix, part)
    rows = zip(entries.user, entries.item, entries.values.tolist(), strict=True)
    return {(matrix.users[user], matrix.items[item]): value for user, item, value in rows}


def with_features(text, ratings="1,1,5\n1,2,3\n2,2,4\n"):
    return feature_input.with_features(
        imported(ratings).matrix, tables.read_pasted(text, kind=feature_input.KIND)
    )


NUMBERED = {("1", "20"): 5, ("1", "3"): 3.5, ("2", "20"): 1}
NAMED = {("Ann", "Up"): 4, ("Ann", "1917"): 2, ("Max", "Jaws"): 3.5, ("Max", "Up"): 1}


@pytest.mark.parametrize(
    "text",
    [
        "1\t20\t5\t881250949\n1\t3\t3.5\t891717742\n2\t20\t1\t878887116\n",
        "1::20::5::978300760\n1::3::3.5::978302109\n2::20::1::978301968\n",
        "userId,movieId,rating,timestamp\n1,20,5.0,964982703\n1,3,3.5,964981247\n2,20,1.0,964982224\n",
        "1 20 5\n1 3 3.5\n2 20 1\n",
        "1;20;5\n1;3;3,5\n2;20;1\n",
        ",user_id,item_id,rating\n0,1,20,5\n1,1,3,3.5\n2,2,20,1\n",
        "Rating,Movie,User\n5,20,1\n3.5,3,1\n1,20,2\n",
        "# from the site, 2024, v2\nwho,what,how\n1,20,5\n1,3,3.5\nwho,what,how\n2,20,1\n",
        "userId,3,20\n1,3.5,5\n2,,1\n",
        ",3,20\n1,3.5,5\n2,NA,1\n",
    ],
)
def test_numbered_users_and_items(text):
    read = imported(text)
    assert cells(read.matrix) == NUMBERED and read.matrix.items == ("3", "20") and not read.skipped


@pytest.mark.parametrize(
    "text",
    [
        "```\nuser,item,rating\nAnn,Up,4\nAnn,1917,2\nMax,Jaws,3.5\nMax,Up,1\nTotal,,10.5\n```\n",
        "Ann,Up,4\nAnn,1917,2\nMax,Jaws,3.5\nMax,Up,1\n",
        "user,item,rating,remark\nAnn,Up,4,fine\nAnn,1917,2,\nMax,Jaws,3.5,\nMax,Up,1,too sad\n",
        "Name,Up,1917,Jaws\nAnn,4,2,\nMax,1,,3.5\n",
        "Name,Rate these [Up],Rate these [1917],Rate these [Jaws]\nAnn,4,2,\nMax,1,,3.5\n",
        "Name,Up,1917,Jaws\nAnn,4,2\nBo\nDi Lee,,\nMax,1,-,3.5\n",
        "Our survey;;;\n;Up;1917;Jaws\nAnn;4;2;#N/A\nMax;1;?;3,5\nAverage;2,5;2;3,5\n",
        "Name,Up,1917,Jaws,Mean,Remarks\nAnn,4,2,,3,nice\nMax,1,,3.5,2.25,too long\n",
        "Timestamp,Email,Your name,Up,1917,Jaws\n2024/01/03 10:00:01,a@x.org,Ann,4,2,\n"
        "2024/01/03 10:02:01,m@x.org,Max,1,,3.5\n",
    ],
)
def test_named_users_and_items(text):
    assert cells(imported(text).matrix) == NAMED


def test_a_matrix_keeps_users_and_items_without_a_rating():
    matrix = imported("Name,Jaws,Up,It\nAl,,,\nAnn,4,2,\n,1,,\nEd Wu,,,\n").matrix
    assert (matrix.users, matrix.items) == (("Al", "Ann", "Ed Wu", "user 3"), ("Jaws", "Up", "It"))


def test_a_bare_matrix_is_numbered():
    matrix = imported("5,,3,1\n4,,,1\n,1,,5\n").matrix
    assert cells(matrix)["user 3", "item 4"] == 5 and len(matrix.train) == 7


def test_ids_are_any_text():
    matrix = imported("user,item,rating\n#1,up,4\nNA,up,3\n007,up,2\n7,up,1\nTotal,'=A1,5\n").matrix
    assert set(matrix.users) == {"#1", "NA", "007", "7", "Total"} and matrix.items == ("=A1", "up")


def test_a_workbook_reads_like_text(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Name", "Up", 1917, "Jaws"], ["Ann", 4, 2], ["Max", 1, None, 3.5]):
        book.active.append(row)
    book.save(tmp_path / "survey.xlsx")
    layout = form.find_layout(tables.read_table(tmp_path / "survey.xlsx", kind=form.KIND), Choices())
    assert cells(table_input.ratings_in(layout).matrix) == NAMED


def test_the_last_of_a_repeated_pair_counts_and_gaps_are_skipped():
    read = imported("user,item,rating\nann,up,1\nann,up,4\nbo,up,\n,up,2\n")
    assert cells(read.matrix) == {("ann", "up"): 4} and read.matrix.users == ("ann", "bo")
    assert read.skipped == 2 and "the last rating counts" in read.notes[0]


def test_zeros_in_a_full_matrix_get_a_note_and_can_be_gaps():
    text = "Name,Jaws,Up,It\nAnn,4,0,2\nBo,0,0,5\n"
    assert "--missing=0" in imported(text).notes[0]
    assert len(imported(text, missing=["0"]).matrix.train) == 3


@pytest.mark.parametrize("text", ["1,2,3\n4,5,1\n2,3,4\n", "who,a,b\nann,5,3\nbo,4,1\n"])
def test_a_table_that_could_be_either_is_asked_about(text):
    with pytest.raises(UserError, match="--form rows or --form matrix"):
        imported(text)
    assert len(imported(text, "rows").matrix.train) < len(imported(text, "matrix").matrix.train)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user,item,rating\nann,up,4\nbo,up,3\nbo,jaws,good\n", 'Line 4.*"good"'),
        ("user,item,rating\nann,up,good\nbo,up,3\n", 'Line 2.*"good"'),
        ("ann,up,good\nbo,up,3\nbo,jaws,2\n", 'Line 1.*"good"'),
        ("1,2,five\n1,3,3\n2,3,2\n1,4,2\n", 'Line 1.*"five"'),
        ("Name,Jaws,Up\nann,4,\nbo,,3\n\ncy,x,\n", 'Line 5.*"x"'),
        ("Name,Jaws,Up\nann,x,\nbo,,3\n", 'Line 2.*"x"'),
        ("user,item,rating\nann,up,1e12\n", "Line 2.*limit"),
        ("user,item,rating\nann,up,4\nbo,up,4,5\ncy,up,3\n", "Line 3 has 4 cells"),
        ("user,item\nann,up\n", "three columns"),
        ("user,item,rating\n", "no rows"),
        ("user,item,rating\nann,up,\n", "no rating"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(UserError, match=message):
        imported(text)


def test_a_test_table_is_matched_by_name():
    matrix = imported("Name,Up,Jaws\nAnn,4,\nBo,,2\n").matrix
    matrix, notes = table_input.with_test(matrix, imported("Bo,Up,1\nBo,Jaws,3\nCy,It,5\n"))
    assert cells(matrix, "test") == {("Bo", "Up"): 1, ("Bo", "Jaws"): 3, ("Cy", "It"): 5}
    assert cells(matrix) == {("Ann", "Up"): 4, ("Bo", "Jaws"): 2}
    assert "In 1 of the 3 test ratings" in notes[0] and "also training pairs" in notes[1]


@pytest.mark.parametrize(
    "text",
    [
        "1::Tin Tale (1995)::Action|Comedy\n2::Heat, The (1995)::Action\n3::Sob (1990)::Comedy\n",
        "movieId,title,genres\n1,Tin Tale (1995),Action|Comedy\n"
        '2,"Heat, The (1995)",Action\n3,Sob (1990),Comedy\n',
        "".join(
            f"{at}|{title}|01-Jan-1995||http://example.org/{at}|0|{action}|0|0|0|{comedy}{'|0' * 13}\n"
            for at, title, action, comedy in [
                (1, "Tin Tale (1995)", 1, 1),
                (2, "Heat, The (1995)", 1, 0),
                (3, "Sob (1990)", 0, 1),
            ]
        ),
    ],
)
def test_movielens_tables_of_items_give_titles_and_genres(text):
    matrix, notes = with_features(text)
    assert matrix.items == ("Tin Tale (1995)", "Heat, The (1995)", "Sob (1990)") and matrix.ids == (
        "1",
        "2",
        "3",
    )
    genres = dict(zip(matrix.features.names, matrix.features.values.T.tolist(), strict=True))
    assert (genres["Action"], genres["Comedy"]) == ([1, 1, 0], [1, 0, 1]) and "added 1 unrated item" in notes[
        -1
    ]
    assert cells(table_input.with_test(matrix, imported("2,1,3,978300760\n"))[0], "test") == {
        ("2", "Tin Tale (1995)"): 3
    }


def test_the_ids_of_features_may_stand_anywhere_and_kinds_have_any_case():
    matrix, _ = with_features("kind,x,movieId\nFunny,2,1\nfunny,1,2\n,3,Total\n")
    assert matrix.features.names == ("Funny", "x") and matrix.features.values.tolist() == [[1, 2], [1, 1]]


def test_far_too_many_rows_are_refused_before_any_is_read():
    with pytest.raises(UserError, match="more than 1,200,000 rows"):
        imported("1,2,3\n" + "1,2,3,4\n" * 1_300_000)


def test_missing_features_are_filled_in_and_said():
    matrix, notes = with_features(
        "film,minutes,kind\nUp,90,funny\nJaws,120,scary\n", "a,Up,1\na,Jaws,2\na,It,3\n"
    )
    assert matrix.features.names == ("minutes", "funny", "scary") and "missing for 1 of" in notes[0]
    assert np.array_equal(matrix.features.values, [[105, 0, 0], [120, 0, 1], [90, 1, 0]])


@pytest.mark.parametrize(
    ("text", "message"),
    [("id,x\n8,1\n9,2\n", "names none of the items"), ("id,x\n1,1\n2,long\n3,3\n", 'Line 3.*"long"')],
)
def test_a_wrong_table_of_features_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        with_features(text)


@pytest.mark.parametrize("other", ["MAX", "Max.", "\uff2dax"])
def test_names_that_are_nearly_alike_stay_apart_and_get_a_note(other):
    read = imported(f"user,item,rating\nMax,Up,1\n{other},Up,2\nAnn,Up,3\n")
    assert len(read.matrix.users) == 3 and len(read.notes) == 1
    assert other in read.notes[0] and "count as different names" in read.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "Who,,How much\nuser,item,rating\nAnn,Up,4\nAnn,1917,2\nMax,Jaws,3.5\nMax,Up,1\n",
        "Who,Films,,\nName,Up,1917,Jaws\nMax,1,,3.5\nAnn,4,2,\n",
        "Name,Up,1917,Jaws\n,-,-,-\nAnn,4,2,\nMax,1,,3.5\n",
    ],
)
def test_a_second_row_of_the_header_is_no_user(text):
    read = imported(text)
    assert cells(read.matrix) == NAMED and set(read.matrix.users) == {"Ann", "Max"}
    (note,) = read.notes
    assert note.startswith("Lines left out because they are titles") and note.endswith((": 1.", ": 2."))


def test_features_under_merged_headings_and_kinds_spelled_loosely():
    matrix, _ = with_features("Film,Facts,\nitem,year,genre\n1,1995,Crime\n2,2001,\uff43rime.\n")
    assert matrix.features.names == ("year", "Crime")
    assert matrix.features.values.tolist() == [[1995, 1], [2001, 1]]


def test_a_total_that_also_adds_up_the_items_is_left_out():
    found = imported("user,item,rating\n1,20,5\n1,3,3.5\n2,20,1\nTotal,43,9.5\n")
    assert cells(found.matrix) == NUMBERED and '"Total" was left out' in found.notes[0]
