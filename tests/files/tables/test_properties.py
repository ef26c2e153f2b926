import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from playground.files.tables import csv_text, read_table
from playground.limits import UserError
from playground.workbenches.points.files.default_columns import choose_columns
from tests.files.tables.points import extract

COORDINATES = st.floats(-1e100, 1e100)
AWKWARD = [
    "=1+1",
    "@x",
    "-foo",
    "+1",
    "-1",
    "1.0",
    "007",
    "NA",
    "'=a",
    "'t",
    "#1",
    "Total",
    "a;b",
    "1,5",
    "id",
]
NAMES = st.sampled_from(AWKWARD) | st.text("ab1 ,;|\t\n\"'=-#.é:", min_size=1).map(str.strip).filter(bool)


@given(
    st.lists(NAMES, min_size=2, max_size=2, unique=True),
    st.lists(st.tuples(COORDINATES, COORDINATES, st.none() | NAMES, st.booleans()), min_size=1, max_size=8),
)
def test_our_own_csv_reads_back(saved, axes, rows):
    cells = [(x, y, label, "test" if test else "train") for x, y, label, test in rows]
    table = read_table(saved(csv_text([*axes, "label", "split"], cells).encode("utf-8-sig")))
    points = extract(table, choose_columns(table), keep_unlabelled=True)
    labels = [points.class_names[label] if label >= 0 else None for label in points.labels]
    assert points.axis_names == tuple(axes)
    assert list(zip(*points.xy.T, labels, points.test, strict=True)) == rows


def test_text_stays_text_in_a_spreadsheet():
    text = csv_text(["=a", "b"], [["@x", -1.5], ["-foo", None], ["-1", np.float64(0.1)], ["+1", 3]])
    assert text.splitlines() == ["'=a,b", "'@x,-1.5", "'-foo,", "-1,0.1", "'+1,3"]


@given(
    st.lists(st.tuples(st.integers(-(10**8), 10**8), st.integers(-999, 999)), min_size=1, max_size=8),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.booleans(),
)
def test_every_dialect_reads_alike(load, hundredths, marks, line_end, encoding, header):
    separator, decimal = marks
    xy = (np.array(hundredths) / 100).tolist()
    rows = [["a", "b", "k"]] * header + [[*(f"{v:.2f}".replace(".", decimal) for v in p), "süß"] for p in xy]
    points = load(line_end.join(map(separator.join, rows)).encode(encoding))
    assert (points.xy.tolist(), points.class_names) == (xy, ("süß",))


def test_any_input_loads_or_is_refused_in_one_line(load):
    seeds = [
        "Title\nx;y;k\n1,5;2;a\n3;4.000;b\nTotal;1;2\n",
        '# a b\n1 2 "p q"\n3  4  r\n',
        "@relation r\n@attribute a real\n@attribute b real\n@attribute c {p,q}\n@data\n1,2,p\n{0 1}\n",
        "1 1:2 2:3\n-1 2:4\n",
        "a\tb\tc\nc\tc\td\n\t\tclass\n1\t2\tp\n",
    ]
    pieces = [*",;\t \n\r\"'#%{}:.-e019\0\x1f\x85²٣é", "NA", "1e999", "sep=", "@data", "9" * 500, "  ", ""]
    generator = random.Random(0)
    for _ in range(1500):
        letters = list(generator.choice(seeds))
        for _ in range(generator.randint(1, 8)):
            start = generator.randrange(len(letters) + 1)
            letters[start : start + generator.choice([0, 1, 1, 5])] = [generator.choice(pieces)]
        try:
            assert np.isfinite(load("".join(letters), encoding="utf-8").xy).all()
        except UserError as error:
            assert len(str(error).splitlines()) == 1
