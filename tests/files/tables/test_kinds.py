"""Tables for other workbenches than points: few numbers or none, other limits, whole matrices."""

import numpy as np
import pytest

from playground.files.tables import TableKind, categories, number_matrix, read_pasted
from playground.limits import UserError

RATINGS = [["user 7", "film 2", "3"], ["user 8", "film 2", "4"], ["user 7", "film 5", "1"]]


@pytest.mark.parametrize("numbers", [1, None])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", "::"])
def test_rows_with_one_number(separator, numbers):
    text = "\n".join(map(separator.join, [["user", "item", "rating"], *RATINGS]))
    table = read_pasted(text, kind=TableKind(numbers))
    assert (table.names, table.head(9), [*table.lines]) == (("user", "item", "rating"), RATINGS, [2, 3, 4])
    assert categories(table, 1).names == ("film 2", "film 5")


def test_a_matrix_with_gaps():
    table = read_pasted(",p,q,r\nAl,,4,\nBo,,,\nCy,1.5,,2\n", kind=TableKind(1))
    expected = [[np.nan, 4, np.nan], [np.nan] * 3, [1.5, np.nan, 2]]
    np.testing.assert_array_equal(number_matrix(table, [1, 2, 3]), expected)


@pytest.mark.parametrize("header", ["", "input\toutput\n"])
def test_text_is_kept_as_it_is(header):
    rows = [["ab", "ba"], ["#1", "1#"], ["12", "21"], ["---", "---"], ["a b", "b a"], ["Total", "latoT"]]
    table = read_pasted(header + "\n".join(map("\t".join, rows)), kind=TableKind(0))
    assert (table.has_header, table.head(9)) == (bool(header), rows)


@pytest.mark.parametrize(("header", "rows"), [(True, 2), (False, 3)])
@pytest.mark.parametrize("text", ["9,1,2\n1,5,3\n2,4,4\n", "u,p,q\n1,5,3\n2,4,4\n"])
def test_the_user_says_whether_there_is_a_header(text, header, rows):
    table = read_pasted(text, kind=TableKind(1, header=header))
    assert (table.has_header, table.rows) == (header, rows)


def test_limits_of_its_own():
    wide = read_pasted((",".join(["7"] * 1025) + "\n") * 3, kind=TableKind(max_columns=1025))
    assert number_matrix(wide, range(1, 1025), np.float32).sum() == 7 * 3 * 1024
    with pytest.raises(UserError, match="more than 2 rows"):
        read_pasted("1,2\n" * 3, kind=TableKind(max_rows=2))


def test_the_fast_path_heeds_the_decimal_mark():
    assert number_matrix(read_pasted("a;b\n1.200;2\n800;3\n", decimal=","), [0]).tolist() == [[1200], [800]]
