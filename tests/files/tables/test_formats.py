import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from playground.files.tables import read_table
from playground.limits import UserError

ARFF = """% Pets
@relation pets
@attribute legs {2, 4}
@attribute 'body mass' numeric
@ATTRIBUTE height REAL
@attribute class {'big cat', dog}
@attribute note string
@data
"""
ROWS = [["a", "b", "kind"], [1.234, 2000, "p"], [-3, 4.125, "q"]]
XY = [[1.234, 2000], [-3, 4.125]]


def excel(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def open_document(rows, repeats=1):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Data")
    for values in rows:
        sheet.addElement(row := TableRow(numberrowsrepeated=repeats))
        for value in values:
            kind = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            )
            row.addElement(cell := TableCell(numbercolumnsrepeated=repeats, **kind))
            cell.addElement(P(text=str(value)))
    # LibreOffice fills a sheet up with empty cells.
    sheet.addElement(padding := TableRow(numberrowsrepeated=1_000_000))
    padding.addElement(TableCell(numbercolumnsrepeated=1024))
    book.spreadsheet.addElement(sheet)
    book.write(out := io.BytesIO())
    return out.getvalue()


def zipped(name, size):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(name, "1")
        archive.getinfo(name).file_size = size
    return out.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "4,1.234,0,'big cat','a, b' % remark\n2, 3, 4, dog, ?, {2}\n2,?,1,dog,x\n",
        "{0 4, 1 1.234}\n{1 3, 2 4, 3 dog}\n{1 ?}\n",
    ],
    ids=["dense", "sparse"],
)
def test_arff(load, data):
    points = load(ARFF + data, decimal=",")
    assert (points.xy.tolist(), points.skipped) == ([[1.234, 0], [3, 4]], 1)
    assert (points.class_names, points.labels.tolist()) == (("big cat", "dog"), [0, 1])
    assert points.axis_names == ("body mass", "height")


@pytest.mark.parametrize(
    "header", ["n\tk\ta\tb\tz\nc\td\tc\tcontinuous\tu v\nmeta\tclass\t\t\t\n", "mC#n\tcD#k\tC#a\tb\tD#z\n"]
)
def test_orange(load, header):
    points = load(header + "7\t1\t1.5\t2\tu\n9\t0\t3\t4\tv\n8\t0\t?\t4\tv\n")
    assert (points.xy.tolist(), points.skipped) == ([[1.5, 2], [3, 4]], 1)
    assert (points.class_names, points.axis_names) == (("0", "1"), ("a", "b"))


@pytest.mark.parametrize(
    "content", ["+1 1:0.5 2:3\n-1 2:4 # c\n1\n", "# c\n1 qid:1 0:.5 1:3\n-1 1:4\n1.0 0:0\n"]
)
def test_libsvm(load, content):
    points = load(content)
    assert points.xy.tolist() == [[0.5, 3], [0, 4], [0, 0]]
    assert (points.class_names, points.labels.tolist()) == (("-1", "1"), [1, 0, 1])


@pytest.mark.parametrize("content", [excel(Data=ROWS), open_document(ROWS)], ids=["xlsx", "ods"])
def test_a_workbook_stores_numbers_whatever_the_decimal_mark(load, content):
    points = load(content, decimal=",")
    assert (points.xy.tolist(), points.class_names, points.axis_names) == (XY, ("p", "q"), ("a", "b"))


def test_sheets(saved):
    offset = [[], [None, "Title"], *([None, *row] for row in ROWS)]
    path = saved(excel(Empty=[], Notes=[["Read me"]], Data=offset, More=[[5, 6]]))
    table = read_table(path)
    assert (table.sheets, table.sheet) == (("Empty", "Notes", "Data", "More"), "Data")
    assert (table.names, table.head(1)) == (("a", "b", "kind"), [["1.234", "2000", "p"]])
    assert read_table(path, sheet="more", progress=lambda share: None).head(1) == [["5", "6"]]
    with pytest.raises(UserError, match=r'no sheet "Sums".*"Data"'):
        read_table(path, sheet="Sums")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF + "4,1,2\n", "Line 9 has 3 values for 5"),
        (ARFF + "{9 1}\n", "Line 9"),
        (ARFF.replace("@data", ""), "no @data"),
        ("1 1:2 5000:1\n", "1,000 columns"),
        ("1 1:2 2:1\n1 1:2 oops\n", "Line 2: expected index:value"),
        (excel(Data=[[], *ROWS, ["?!", 1, "p"], [1, 2, "p"]]), 'Row 5: "\\?!"'),
        (excel(Data=ROWS)[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (excel(Data=[*ROWS, *[[]] * 1000, {"XFD": 1}]), "10,000,000 cells"),
        (open_document(ROWS, repeats=2000), "10,000,000 cells"),
        (zipped("xl/workbook.xml", 10**9), "unpacks to more than 200 MB"),
        (zipped("points.csv", 1), "archive"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "file",
)
def test_refusals(load, content, message):
    with pytest.raises(UserError, match=message):
        load(content)


@pytest.mark.parametrize("version", [114, 117, 118])
def test_every_stata_format_is_named(load, version):
    pd.DataFrame({"a": [1.5, 2.5], "b": [3, 4]}).to_stata(out := io.BytesIO(), version=version)
    with pytest.raises(UserError, match=r"Stata file.*CSV"):
        load(out.getvalue())


def test_an_unknown_binary_file_is_not_told_to_name_its_encoding(load):
    with pytest.raises(UserError, match=r"binary, in a format that cannot be read\. Save it as CSV"):
        load(bytes(range(256)))
