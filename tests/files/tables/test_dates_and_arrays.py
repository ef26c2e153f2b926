import io
import json
import pickle

import numpy as np
import pytest
import scipy.io

from playground.files.tables import days, number_matrix, read_pasted, read_table
from playground.limits import UserError

X, Y = np.array([[1.5, 2], [3, 4], [5, 7]]), np.array([0, 1, 0])


def written(save, *arguments, **named):
    save(out := io.BytesIO(), *arguments, **named)
    return out.getvalue()


def series(*dates, **options):
    return read_pasted(
        "When,Sales\n" + "".join(f'"{date}",{n}.5\n' for n, date in enumerate(dates)), **options
    )


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (("1970-01-02", "1970/02/01"), [1, 31]),
        (("1970-01", "1970-02"), [0, 31]),
        (("Jan 1970", "February 1970"), [0, 31]),
        (("Jan-70", "1970M02"), [0, 31]),
        (("1970 Q1", "1970Q2"), [0, 90]),
        (("2.1.1970", "01.02.1970"), [1, 31]),
        (("2 Jan 1970", "Feb 1, 1970"), [1, 31]),
        (("1/2/1970", "1/13/1970"), [1, 12]),
        (("1/2/70", "13/1/70"), [31, 12]),
        (("1970-01-01 12:00", "1970-01-02T06:00:00+06:00"), [0.5, 1]),
    ],
)
def test_dates_are_days(dates, expected):
    table = series(*dates)
    assert (table.names, table.dated, days(table, 0).tolist()) == (("When", "Sales"), {0}, expected)


def test_an_open_order_is_asked_for():
    with pytest.raises(UserError, match=r'Line 3: "01/02/1970".*--date-order dmy or mdy'):
        days(series("01/01/1970", "01/02/1970"), 0)
    assert days(series("01/01/1970", "01/02/1970", date_order="dmy"), 0).tolist() == [0, 31]
    with pytest.raises(UserError, match=r"Line 3.*another order"):
        days(series("13/01/1970", "01/13/1970"), 0)
    with pytest.raises(UserError, match=r"Line 3.*not a date"):
        days(series("1970-01-01", "1970-02-30", "1970-03-01"), 0)


RECORDS = [{"a": a, "b": b, "y": y} for (a, b), y in zip(X.tolist(), Y.tolist(), strict=True)]
SAME_ARRAYS = {
    "mat": written(scipy.io.savemat, {"y": Y[:, None], "X": X, "Xval": X[:2]}),
    "mat struct": written(scipy.io.savemat, {"set": {"X": X, "y": Y}}, do_compression=True),
    "mat by columns": written(scipy.io.savemat, {"X": X.T, "y": Y}),
    "npy": written(np.save, np.column_stack([X, Y])),
    "npy with names": written(np.save, np.rec.fromarrays([*X.T, Y], names="a,b,y")),
    "npz": written(np.savez_compressed, labels=Y, data=X),
    "records": json.dumps(RECORDS, indent=1),
    "records under a key": json.dumps({"title": "t", "rows": RECORDS}).encode("utf-16"),
    "lines": "\n".join(map(json.dumps, RECORDS)),
    "columns": json.dumps({"a": X[:, 0].tolist(), "b": X[:, 1].tolist(), "y": Y.tolist()}),
    "pandas": json.dumps({name: dict(enumerate(row[name] for row in RECORDS)) for name in "aby"}),
    "lists": json.dumps([["a", "b", "y"], *np.column_stack([X, Y]).tolist()]),
}


@pytest.mark.parametrize("content", SAME_ARRAYS.values(), ids=SAME_ARRAYS)
def test_arrays_and_records(saved, content):
    table = read_table(saved(content))
    assert number_matrix(table, range(len(table.names))).tolist() == np.column_stack([X, Y]).tolist()


def test_other_arrays_are_named_and_can_be_chosen(saved):
    path = saved(written(scipy.io.savemat, {"X": X, "y": Y, "Xval": X[:2], "yval": Y[:2]}))
    assert '"Xval", "yval"' in read_table(path).notes[0]
    assert read_table(path, sheet="Xval").names == ("Xval1", "Xval2", "yval")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (written(np.save, np.array([{}, {}])), "unpickling"),
        (written(np.savez, X=np.array([{}, {}])), "unpickling"),
        (pickle.dumps(X), "pickle"),
        (SAME_ARRAYS["mat"][:200], "damaged"),
        (b"MATLAB 7.3 MAT-file", "save -v7"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"\x1f\x8b\x08", "Unpack"),
        ('[{"a": 1,}]', "line 1, .*remove the comma"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("encoding", [None, "latin-1"])
def test_what_is_not_read_is_named(saved, content, message, encoding):
    with pytest.raises(UserError, match=message):
        read_table(saved(content), encoding=encoding)


def test_mldemos_is_named(tmp_path):
    (path := tmp_path / "points.ml").write_text("2 2\n0.1 0.2 0 0\n0.3 0.4 1 0\n", encoding="utf-8")
    with pytest.raises(UserError, match="MLDemos"):
        read_table(path)


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("date", "19700102 19700201", [1, 31]),
        ("Year_Month", "197001 197002", [0, 31]),
        ("price", "19700102 19700201", None),
        ("time", "19700102 19700231", None),
    ],
)
def test_digits_alone_are_a_date_only_if_the_name_says_so(name, cells, expected):
    table = read_pasted(f"{name},level\n" + "".join(f"{cell},1.5\n" for cell in cells.split()))
    assert (days(table, 0).tolist() if table.dated else None) == expected
