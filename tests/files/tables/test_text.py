import pytest

from playground.files.tables import read_pasted, read_table
from playground.limits import UserError
from playground.workbenches.points.files.default_columns import choose_columns
from tests.files.tables.points import extract

CLEAN = "width,mass,kind\n1.5,1200,é\n-2.25,800,b\n0.5,3750.5,é\n"
BODY = CLEAN.partition("\n")[2]
XY = [[1.5, 1200], [-2.25, 800], [0.5, 3750.5]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SPACED = "  width    mass  kind\n   1.5   1200    é\n -2.25    800    b\n   0.5 3750.5    é\n"

SAME_TABLE = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without its mark": CLEAN.encode("utf-16-le"),
    "joined files with marks": (CLEAN.replace("\n0.5", "\n\ufeffwidth,mass,kind\n0.5")).encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "separate accents": CLEAN.replace("é", "e\u0301", 1),
    "semicolons and decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "quoted decimal commas": 'width,mass,kind\n"1,5",1200,é\n"-2,25",800,b\n"0,5","3750,5",é\n',
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("3750.5", '"3,750.5"'),
    "thousands points": GERMAN.replace("1200", "1.200").replace("3750", "3.750"),
    "thousands spaces": GERMAN.replace("1200", "1\u202f200").replace("3750", "3 750"),
    "unicode minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-2.25", "(2.25)"),
    "exponents": CLEAN.replace("1200", "1.2E+03").replace("800", "8D2"),
    "space after commas": CLEAN.replace(",", ", "),
    "aligned": SPACED,
    "aligned with tabs": "width\t\tmass\tkind\n1.5\t\t1200\té\n-2.25\t800\t\tb\n0.5\t\t3750.5\té\n",
    "markdown": "|width|mass|kind|\n|---|---|---|\n|1.5|1200|é|\n|-2.25|800|b|\n|0.5|3750.5|é|\n",
    "sep line": "sep=;\n" + GERMAN,
    "title": "Samples, 3 May 2021\n\n" + CLEAN,
    "padded title": "Samples,,\nRows:,3,\n,,\n" + CLEAN,
    "prose": "Taken on 3 May 2021\n2 kinds\n\n" + SPACED,
    "group names": "Size,,Other\n" + CLEAN,
    "comments": "# by me, 1, 2\n" + CLEAN.replace("\n-", "\n# 7,8,b\n-") + "# end\n",
    "header in a comment": "# width,mass,kind\n" + BODY,
    "aligned header in a comment": "# Samples\n#" + SPACED,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "footer": CLEAN + "\nSource: our lab\n",
    "aligned footer": SPACED + "Measured on 3 May 2021\n",
    "row count": CLEAN + "(3 rows)\n",
    "unnamed label column": "width,mass\n" + BODY,
    "statistics": CLEAN + "Mean,1916.8,\nSD,1600,\n",
    "totals": CLEAN + "-0.25,5750.5,Total\n",
    "repeated header": CLEAN.replace("\n0.5", "\nwidth,mass,kind\n0.5"),
    "write.csv": '"","width","mass","kind"\n"1",1.5,1200,"é"\n"4",-2.25,800,"b"\n"9",0.5,3750.5,"é"\n',
    "write.table": '"width" "mass" "kind"\n"1" 1.5 1200 "é"\n"2" -2.25 800 "b"\n"3" 0.5 3750.5 "é"\n',
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_ways_to_save_one_table(load, content):
    points = load(content)
    assert points.xy.tolist() == XY
    assert (points.class_names, points.labels.tolist()) == (("b", "é"), [1, 0, 1])
    assert (points.axis_names, points.skipped) == (("width", "mass"), 0)


@pytest.mark.parametrize("above", ["", "My points\n", "# some points\n", "\ufeff"])
@pytest.mark.parametrize("separator", ",; \t")
def test_no_header(load, above, separator):
    points = load(above + BODY.replace(",", separator))
    assert (points.xy.tolist(), points.axis_names) == (XY, ("", ""))


def test_what_a_preview_shows(saved):
    table = read_table(saved("Title\nBy me\na,a,\n1,2,p\n3,NA,q\nThe end\n"))
    assert (table.names, table.has_header, table.rows) == (("a", "a (2)", "column 3"), True, 2)
    assert table.head(1) == [["1", "2", "p"]]
    assert [table.is_numeric(column) for column in range(3)] == [True, True, False]
    assert table.notes == (
        "Lines 1–2 were left out (text above the table).",
        "Line 6 was left out (a comment, title or subtotal).",
    )
    assert (table.encoding, table.sheets, table.sheet) == ("ascii", (), None)


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("t,d\ns,m\n1.5,2\n3,4\n", ("t (s)", "d (m)")),
        ("t,d\n[weeks],\n1.5,2\n3,4\n", ("t (weeks)", "d")),
        ("t,d\n1.5 s,$2\n3 s,$4\n", ("t (s)", "d ($)")),
        ("0,1,label\n1.5,2,a\n3,4,b\n", ("0", "1")),
        ("land,2019,2020\nA,1.5,2\nB,3,4\n", ("2019", "2020")),
        ("Bill length  Body mass\n1.5  2\n3  4\n", ("Bill length", "Body mass")),
        ("BMI,age\n1.5,2\n3,4\n", ("BMI", "age")),
        ("1st,2nd\n1.5,2\n3,4\n", ("1st", "2nd")),
        ("a,b\n-,-\n1.5,2\n3,4\n", ("a", "b")),
    ],
)
def test_axis_names(load, content, names):
    points = load(content)
    assert (points.axis_names, points.xy.tolist()) == (names, [[1.5, 2], [3, 4]])


@pytest.mark.parametrize(
    ("content", "classes"),
    [
        ("1.5  2  big cat\n3  4  dog\n", ("big cat", "dog")),
        ("1.5  2  big cat\n3  4  big dog\n", ("big cat", "big dog")),
        ('1.5,2,"a, ""b"""\n3,4,"c\nd"\n', ('a, "b"', "c d")),
        ("#f00,1.5,2\n#00f,3,4\n", ("#00f", "#f00")),
        ("1.5,2,+\n3,4,-\n", ("+", "-")),
        ("1.5,2,good\n3,4,average\n", ("average", "good")),
    ],
)
def test_awkward_labels(load, content, classes):
    points = load(content)
    assert (points.class_names, points.xy.tolist()) == (classes, [[1.5, 2], [3, 4]])


@pytest.mark.parametrize("content", ["a;b\n1.234;5\n2.500;6\n", "a\tb\n1.234\t5\n800\t6\n"])
def test_a_point_that_may_group_thousands(load, content):
    with pytest.raises(UserError, match=r'Line 2: "1.234" in "a" may be 1.234 or 1234.*--decimal'):
        load(content)
    assert load(content, decimal=".").xy[0, 0] == 1.234
    assert load(content, decimal=",").xy[0, 0] == 1234


@pytest.mark.parametrize(
    ("content", "value"),
    [("1.234,5\n", 1.234), ("1.234\t5\n", 1.234), ("1.234;5,5\n", 1234), ("1,234;5\n0,123;6\n", 1.234)],
)
def test_the_rest_of_the_file_settles_the_decimal_mark(load, content, value):
    assert load(content).xy[0, 0] == value


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("x,y\n", "No table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "binary"),
        ('{"x": [1, 2, 3]}', "JSON"),
        ('x,y\n"1,234",5\n', "may be 1234 or 1.234"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "numbers contain commas"),
        ("x,y\n1,200.5,3\n4,100.5,2\n", "numbers contain commas"),
        ("x,y\n1,2\n3,4\n5,5,6\n", "Line 4 has 3 cells where 2"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n", "Line 3 has 2 cells.*Write NA"),
        ('x,y,k\n1,2,"a\n3,4,b\n5,6,c\n', "No table|Line 2 opens a quote"),
        ('x,y,k\n0,1,a\n1,2,"a\n3,4,b\n', "Line 3 opens a quote"),
        ("x,y\n1,2\n3,4o4\n5,6\n", 'Line 3: "4o4" in "y" is not a number'),
        ("x,y\n1,2 kg\n3,400 g\n5,6 kg\n", "Line 3.*not in the same unit"),
        ("x,y\n1,2\n3,1e200\n", r"Line 3.*1e\+100"),
        ("1," * 1001, "1,000 columns"),
        ("1,2\n" * 200_001, "200,000 rows"),
        ("1" * 600_000, "line is longer"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_refusals(load, content, message):
    with pytest.raises(UserError, match=message):
        load(content)


def test_files_that_cannot_be_opened(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(100_000_001)
    for name, message in {"big": "100 MB", "absent": "Cannot open", ".": "folder"}.items():
        with pytest.raises(UserError, match=message):
            read_table(tmp_path / name)


def test_a_named_encoding(load):
    content = "1,2,кот\n".encode("cp1251")
    assert load(content, encoding="cp1251").class_names == ("кот",)
    for encoding, message in {
        "utf-8": "not utf-8 text",
        "klingon": "no encoding",
        "hex": "no encoding",
    }.items():
        with pytest.raises(UserError, match=message):
            load(content, encoding=encoding)


@pytest.mark.parametrize("text", ["1.5\t-2\ta", "1,5\t-2\ta\r\n", "1.5, -2, a", "1.5 -2 a"])
def test_one_pasted_row(text):
    table = read_pasted(text)
    points = extract(table, choose_columns(table))
    assert (points.xy.tolist(), points.class_names) == ([[1.5, -2]], ("a",))


def test_progress_rises_and_can_cancel(saved, monkeypatch):
    monkeypatch.setattr("playground.files.tables.progress._INTERVAL", 0)
    path, shares = saved("1.5,2.5\n" * 3000), []
    read_table(path, progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)

    def cancel(share):
        if share > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        read_table(path, progress=cancel)


@pytest.mark.parametrize(("header", "names"), [("'a'\t'b c'", ("a", "b c")), ("'a'\tb", ("'a'", "b"))])
def test_names_in_single_quotes(saved, header, names):
    assert read_table(saved(f"{header}\n1\t2\n3\t5\n")).names == names
