"""Rows that are split and converted in bulk give what they give one by one, wherever an odd cell is."""

import random

import numpy as np
import pytest

from playground.files.tables import (
    Named,
    TableKind,
    columns_csv,
    csv_text,
    delimited,
    layout,
    number_matrix,
    plain_numbers,
    read_pasted,
)
from playground.files.tables.coding import coded
from playground.files.tables.numerals import parse
from playground.files.tables.packed import JOINT, PackedRows
from playground.files.tables.plain import plain_values
from playground.limits import UserError

ODD_CELLS = [
    *("", "NA", "#DIV/0!", "Err:502", " 7 ", "\u00a07", "+1", ".5", "1e999", "1,5", "3 cm", "é", "-", "-999"),
    *('"a"', '""', '"a,b"', '"a\nb"', '"a""b"', 'a"b', '"a"b', ' "a"', '"open', "subtotal", "Total", "```"),
]
ODD_LINES = [
    "",
    "# a remark",
    "% 1",
    "Second part",
    "Subtotal,1,2",
    "---,---,---",
    ",,",
    "x,y,kind",
    "1,2,a,4,5",
]


def messy_text(seed):
    rng = random.Random(seed)
    rows = [["x", "y", "kind"], *([f"{rng.gauss():.4f}", str(n), rng.choice("ab")] for n in range(30))]
    if rng.random() < 0.3:
        rows = [row[::-1] for row in rows]
    if rng.random() < 0.3:
        rows = [[f'"{cell}"' for cell in row] for row in rows]
    for _ in range(rng.randrange(3)):
        rng.choice(rows[10:])[rng.randrange(3)] = rng.choice(ODD_CELLS)
    for _ in range(rng.randrange(3)):
        rows.insert(rng.randrange(10, len(rows) + 1), rng.choice(ODD_LINES).split(","))
    return "\n".join(map(rng.choice([",", ",", ", ", ";", "\t", "::", " "]).join, rows))


def outcome(text, kind):
    try:
        table = read_pasted(text, kind=kind)
    except UserError as error:
        return str(error)
    return table.names, list(table.packed), list(table.lines), table.notes


@pytest.mark.parametrize("kind", [TableKind(), TableKind(numbers=0, header=False, ragged=True)])
def test_blocks_give_the_same_table_as_single_rows(monkeypatch, kind):
    texts = list(map(messy_text, range(60)))
    monkeypatch.setattr(layout, "_OPENING_ROWS", 8)
    monkeypatch.setattr(delimited, "_BLOCK_LETTERS", 50)
    in_bulk = [outcome(text, kind) for text in texts]
    monkeypatch.setattr(delimited, "_split_at_once", lambda text, separator: None)
    monkeypatch.setattr(
        layout._Body,
        "add_block",
        lambda body, block: body.add_rows(layout._filled(block.rows(), body._reader)),
    )
    assert in_bulk == [outcome(text, kind) for text in texts]


@pytest.mark.parametrize("mark", [".", ",", None])
def test_plain_values_are_those_of_the_parser(mark):
    rng = random.Random(0)
    cells = ["".join(rng.choices("0123456789+-.,eE", k=rng.randrange(6))) for _ in range(2_000)]
    cells += [repr(rng.gauss() * 10.0 ** rng.randrange(-300, 300)) for _ in range(500)] + [
        "9" * 30,
        "9" * 350,
    ]
    plain = {cell: found[0] for cell in cells if (found := plain_values(cell.encode(), mark)) is not None}
    assert len(plain) > 300 and plain == {cell: parse(cell).value(mark) for cell in plain}
    assert plain_values(JOINT.join(plain).encode(), mark).tolist() == list(plain.values())
    assert plain_values(b"1\0\0002", mark) is None and plain_values(b"true", mark) is None


def test_a_late_odd_cell_affects_only_its_column():
    lines = ["a,b,c", *(f"{n}.25,{n},-{n}" for n in range(30_000))]
    lines[29_001] = "0.5,NA,(3)"
    table = read_pasted("\n".join(lines))
    assert list(plain_numbers(table, [0, 1, 2])) == [0]
    np.testing.assert_array_equal(
        number_matrix(table, [2, 0, 1])[28_999:29_001], [[-28_999, 28_999.25, 28_999], [-3, 0.5, np.nan]]
    )
    lines[29_001] = "0.5,oops,3"
    with pytest.raises(UserError, match='Line 29002: "oops" in "b" is not a number'):
        number_matrix(read_pasted("\n".join(lines)), [0, 1, 2])


@pytest.mark.parametrize("prefix", ["", "é", "a longer name "])
def test_a_coded_column_has_each_cell_once_in_order(prefix):
    rng = random.Random(0)
    cells = [rng.choice(["", f"{prefix}{rng.randrange(5_000)}"]) for _ in range(8_000)]
    kind = TableKind(numbers=0, header=False)
    found = coded(read_pasted("\n".join(f"1,{cell},2" for cell in cells), kind=kind), 1)
    assert found.cells == list(dict.fromkeys(cells)) == [cells[row] for row in found.first_rows]
    assert [found.cells[code] for code in found.codes] == cells


def test_packed_rows_behave_like_a_list():
    rows = ["top", "", f"a{JOINT}b\nc", "ÿ\ud800", "", "end"]
    packed = PackedRows.of(rows)
    for part in (slice(None), slice(1, None), slice(-1), slice(2, 2), slice(None, None, 2)):
        assert list(packed[part]) == rows[part]
    packed.drop_first(), packed.drop_last(), packed.extend(PackedRows.of(rows)[2:4])
    assert list(packed) == [*rows[1:-1], *rows[2:4]] and packed[-1] == rows[3]
    assert "top" not in packed and "a" not in packed and rows[2] in packed
    assert packed.lengths().tolist() == [1, 2, 1, 1, 2, 1]


def test_columns_are_written_as_their_rows_would_be():
    rng, names = np.random.default_rng(0), [*ODD_CELLS, "=1", "mean", "a\rb", "7", "7.0"]
    floats = rng.normal(size=2_000) * 10.0 ** rng.integers(-20, 20, 2_000)
    floats[:8] = np.nan, 0, -0.0, 1e-4, 1e15, 1e16, 3, -np.inf
    wholes, places = rng.integers(256, size=2_000, dtype=np.uint8), rng.integers(-1, len(names), 2_000)
    rows = [
        (None if np.isnan(x) else x, n, [*names, None][at])
        for x, n, at in zip(floats.tolist(), wholes.tolist(), places.tolist(), strict=True)
    ]
    header = ["x", "n, whole", "=name"]
    assert columns_csv(header, [floats, wholes, Named(names, places)]) == csv_text(header, rows)


@pytest.mark.parametrize(
    ("missing", "cell"),
    [
        *(("-9900", cell) for cell in ("-9900.0", "(9,900)", "-9.9e3", "−9 900", "-9'900")),
        ("9.7", "9.699999999999999289e+00"),
        ("0", "0.00"),
        ("Not known", "NOT KNOWN"),
    ],
)
def test_a_missing_value_is_found_in_any_spelling(missing, cell):
    table = read_pasted(f"a;b;c\n1;2;3\n4;{cell};6\n7;8;5", missing=[missing])
    assert table.cells(1) == ["2", "NA", "8"]
