"""Tables that could be misread in silence: each gives the right data, a note or a clear refusal."""

import io
import zipfile

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from playground.files.tables import days, read_pasted, read_table
from playground.limits import UserError
from playground.workbenches.points.files.default_columns import Columns, choose_columns
from tests.files.tables.points import extract


def table(text, **options):
    return read_pasted(text.replace(" / ", "\n"), **options)


def points(text, regression=False, **options):
    read = table(text, **options)
    return extract(read, choose_columns(read, labelled=not regression, regression=regression))


def arff(attributes, rows):
    return " / ".join(["@relation r", *(f"@attribute {a}" for a in attributes.split("; ")), "@data", rows])


def workbook(fill):
    book = openpyxl.Workbook()
    fill(book)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        arff("a real; b real; price real", "1,7,2.5 / 3,9,4.5"),
        arff("class real; a real; b real", "2.5,1,7 / 4.5,3,9"),
        arff("a real; p real; b real / @inputs a, b / @outputs p", "1,2.5,7 / 3,4.5,9"),
        "a\tp\tb / c\tc\tc / \tclass\t / 1\t2.5\t7 / 3\t4.5\t9",
        "cC#p,a,b / 2.5,1,7 / 4.5,3,9",
        "2.5 1:1 2:7 / 4.5 1:3 2:9",
    ],
)
def test_a_regression_fits_the_declared_target(text):
    assert points(text, regression=True).xy.tolist() == [[1, 2.5], [3, 4.5]]


@pytest.mark.parametrize(
    "text",
    [
        arff("class numeric; a real; b real; k {p,q}", "10,1.5,2,p / 20,3,4,p / 10,5,6,q"),
        "g\ta\tb\tk / c\tc\tc\td / class\t\t\t / 10\t1.5\t2\tp / 20\t3\t4\tp / 10\t5\t6\tq",
    ],
)
def test_a_declared_class_of_numbers_is_the_class(text):
    assert points(text).class_names == ("10", "20")


def test_what_arff_declares():
    text = arff(
        "day date 'dd/MM/yyyy'; code string; a real; b real; class {EU,NA,'?'}",
        "01/02/1970,17,1,2,NA, / 03/02/1970,18,3,4,'?',{2} / 04/02/1970,19,5,6,?",
    )
    found = points(text)
    assert (found.xy.tolist(), found.class_names, found.skipped) == ([[1, 2], [3, 4]], ("?", "NA"), 1)
    assert "weights, which are not used" in found.notes[0]
    assert days(table(text), 0).tolist() == [31, 33, 34]


def test_what_orange_declares():
    found = points(
        "n\ta\tb\tw\tk / s\tc\tc\tc\tu null / \t\t\tweight\tclass / "
        "7\t1\t2\t1\tnull / 8\t~\t2\t1\tu / 9\t3\t4\t5\t."
    )
    assert (found.xy.tolist(), found.class_names, found.skipped) == ([[1, 2]], ("null",), 2)
    assert "weights" in found.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (arff("bag relational; a real", "1,2"), "relational"),
        ("1,2 1:0.5 2:1 / 3 1:2", "several labels"),
        ("a,b / 1,2 / 2,not available / 3,4", "not a number.*--missing"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(UserError, match=message):
        points(text)


@pytest.mark.parametrize("code", ["-999", "-99.9", "9999", "-9999.0"])
def test_a_code_is_noted_but_not_guessed(code):
    text = f"a,b / 1,10.5 / 2,{code} / 3,14 / 4,12"
    assert (len(points(text).xy), f"--missing={float(code):g}" in points(text).notes[0]) == (4, True)
    assert (points(text, missing=[f"{float(code):g}"]).skipped, points(text, missing=[code]).notes) == (1, ())


def test_an_ordinary_99_gets_no_note():
    assert not points("a,b / 1,71 / 2,99 / 3,85 / 4,60").notes


@pytest.mark.parametrize(
    "text", ["a,b / 1,Not available / 2,*** / 3,***  / 4,5", "a b / 1 not available / 2 *** / 3 *** / 4 5"]
)
def test_further_missing_values(text):
    found = points(text, missing=["***", " not available"])
    assert (found.xy.tolist(), found.skipped) == ([[4, 5]], 3)


@pytest.mark.parametrize(
    "error", ["#SPILL!", "#WERT!", "#¡DIV/0!", "#ИМЯ?", "#N/A", "#Н/Д", "#NV", "Err:502", "#####"]
)
def test_spreadsheet_errors_are_missing(error):
    found = points(f"a;b;k / {error};2;p / 1;2;{error} / 3;4;p / 5;6;q")
    assert (found.skipped, found.class_names) == (2, ("p", "q"))


ROWS = "p,1,10 / q,2,20 / r,3,30 / s,4,40 / t,5,50"


@pytest.mark.parametrize(
    "text",
    [
        f"k,a,b / Total,15,30 / {ROWS}",
        f"k,a,b / Total,15,150 / Mean,3,30 / {ROWS}",
        f"k,a,b / World,15,150 / {ROWS}",
        "North / k,a,b / p,1,10 / q,2,20 / Total,3,30 / South / "
        "k,a,b / r,3,30 / s,4,40 / t,5,50 / Total,12,120",
        "k,a,b / p,1,10 / q,2,20 / Subtotal,3,30 /  / South field / r,3,30 / s,4,40 / t,5,50",
        "k a b / p 1 10 / q 2 20 /  / South field / r 3 30 / s 4 40 / t 5 50",
    ],
)
def test_totals_and_titles_are_no_points(text):
    found = points(text, regression=True)
    assert (found.xy.tolist(), found.skipped) == ([[n, 10 * n] for n in range(1, 6)], 0)
    assert "left out" in found.notes[0]


def test_a_person_called_max_is_a_point():
    assert table("name,a,b / Max,1,2 / Eva,3,4 / Ali,5,9").rows == 3


@pytest.mark.parametrize(
    "text",
    [
        "year,a,b / 2020,1.5,2 / 2020,3,4.5 / 2020,5,7",
        "code,a,b / 01,1.5,2 / 02,3,4.5 / 2A,5,7",
        "zip,a,b / 02139,1.5,2 / 10001,3,4.5 / 94305,5,7",
        "842302,1.5,2 / 84300903,3,4.5 / 843786,5,7",
    ],
)
def test_constants_codes_and_long_ids_are_no_defaults(text):
    assert choose_columns(table(text)) == Columns(1, 2, None)


def test_labels_that_differ_in_case():
    assert '"Yes" and "yes" differ only in case' in points("a,b,k / 1,2,Yes / 3,4,yes / 5,7,no").notes[0]
    assert '"no" and "no." differ only' in points("a,b,k / 1,2,yes / 3,4,no. / 5,7,no").notes[0]


@pytest.mark.parametrize(
    ("word", "encoding"), [("苹果", "gbk"), ("яблоко", "cp1251"), ("Łódź", "cp1250"), ("süß", "cp1252")]
)
def test_text_that_is_not_unicode_gets_a_note_that_shows_how_it_was_read(load, word, encoding):
    text = f"a,b,k\n1,2,{word}\n3,4,x\n"
    (note,) = load(text.encode(encoding)).notes
    assert f'"{word.encode(encoding).decode("cp1252")}"' in note and "--encoding" in note
    assert not load(text.encode(encoding), encoding=encoding).notes
    assert not load(text).notes


def test_merged_labels_and_a_stray_cell_on_another_sheet(load):
    def fill(book):
        for row in ([], [None, "k", "a", "b"], [None, "p", 1, 2], [None, None, 3, 5], [None, "q", 7, 6]):
            book.active.append(row)
        book.active.merge_cells("B3:B4")
        book.create_sheet("Other")["XFD9999"] = 1

    assert load(workbook(fill)).labels.tolist() == [0, 0, 1]
    with pytest.raises(UserError, match=r'"Other" span more than'):
        load(workbook(fill), sheet="Other")


def test_the_same_in_open_document(load):
    book, sheet, other = OpenDocumentSpreadsheet(), Table(name="Data"), Table(name="Other")
    for label, x in (("p", 1), (None, 3), ("q", 7)):
        sheet.addElement(row := TableRow())
        for value in (x, x * x):
            row.addElement(TableCell(valuetype="float", value=value))
        row.addElement(
            cell := TableCell(valuetype="string", numberrowsspanned=1 + (x == 1))
            if label
            else CoveredTableCell()
        )
        if label:
            cell.addElement(P(text=label))
    other.addElement(row := TableRow(numberrowsrepeated=100_000))
    row.addElement(TableCell(valuetype="float", value=1, numbercolumnsrepeated=1000))
    for each in (sheet, other):
        book.spreadsheet.addElement(each)
    book.write(out := io.BytesIO())
    assert load(out.getvalue()).labels.tolist() == [0, 0, 1]


@pytest.mark.parametrize("saved_value", [b"<v />", b"<v>0</v>"])
def test_formulas_without_saved_values(saved, saved_value):
    def fill(book):
        for row in (["a", "twice", "b"], [1, "=A2*2", 5], [3, "=A3*2", 4]):
            book.active.append(row)

    with (
        zipfile.ZipFile(io.BytesIO(workbook(fill))) as source,
        zipfile.ZipFile(out := io.BytesIO(), "w") as copy,
    ):
        for name in source.namelist():
            copy.writestr(
                name, source.read(name).replace(b"<v></v>", b"<v />").replace(b"<v />", saved_value)
            )
    read = read_table(saved(out.getvalue()))
    with pytest.raises(UserError, match='Row 2: the formula in "twice" has no saved value'):
        extract(read, choose_columns(read))
    assert extract(read, Columns(0, 2, None)).xy.tolist() == [[1, 5], [3, 4]]


@pytest.mark.parametrize("top", ["1,inf,5,2,9", "1,-Infinity,5,7,9", "0,x,0,0,0"])
def test_a_wrong_cell_does_not_make_the_first_row_a_header(top):
    read = table(f"{top} / 0,3,4,1,0 / 1,2,0,0,7 / 0,5,5,3,1")
    assert (read.has_header, read.rows) == (False, 4)


def test_a_header_of_words_and_unordered_numbers_is_doubtful():
    rows = " / 0,3,4,1 / 1,2,0,0 / 0,5,5,3"
    assert table("7,x,5,2" + rows).doubtful_header == 1
    assert table("id,2019,2020,2021" + rows).doubtful_header is None
