import numpy as np
import pytest

from playground.files.tables import read_pasted, read_table
from playground.limits import UserError
from playground.resources import ASSETS
from playground.workbenches.points.files.default_columns import Columns, choose_columns
from tests.files.tables.points import extract


def table(text):
    return read_pasted(text.replace(" / ", "\n"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b / 1,2.5 / 2,3.5 / 3,9", (0, 1, None)),
        ("1,2.5,0 / 2,3.5,1 / 3,9,0", (0, 1, 2)),
        ("1,2.5,7.5 / 2,3.5,1 / 3,9,0.5", (1, 2, None)),
        ("x,y,z / 1,2.5,7.5 / 2,3.5,1 / 3,9,0.5", (0, 1, None)),
        ("PatientID,a,b / 17,2.5,7.5 / 4,3.5,1", (1, 2, None)),
        ("Student number,a,b / 20242835,2.5,7.5 / 20246015,3.5,1", (1, 2, None)),
        ("Atomic number,a,b / 17,2.5,7.5 / 4,3.5,1", (0, 1, None)),
        ("index,a,b,k / 17,2.5,7.5,p / 4,3.5,1,q", (1, 2, 3)),
        ("a,b,class_id / 2.5,7.5,0 / 3.5,1,1 / 4,2,0", (0, 1, 2)),
        ("label,x1,x2 / 0,1,1 / 1,0,1 / 0,0,0", (1, 2, 0)),
        ("0,2.5,7.5 / 1,3.5,1 / 0,9,0.5", (1, 2, 0)),
        ("rooms,area,town / 2,50.5,p / 3,70,q / 2,44,p", (0, 1, 2)),
        ("0,0,0 / 0,1,1 / 1,0,1 / 1,1,0", (0, 1, 2)),
        ("k,a,b,name / p,1.5,2,Al / q,3,4.5,Bo / p,5,6,Cy", (1, 2, 0)),
        ("a,b,split / 1.5,2,train / 3,4,test / 5,6,test", (0, 1, None)),
    ],
)
def test_default_columns(text, expected):
    assert choose_columns(table(text)) == Columns(*expected)


@pytest.mark.parametrize(("last", "rows"), [("21,43.5", 6), ("21,44.5", 7)])
def test_a_last_row_of_sums_is_left_out(last, rows):
    assert table(f"a,b / 1,7 / 2,8.5 / 3,7 / 4,6 / 5,7 / 6,8 / {last}").rows == rows


def test_chosen_columns():
    pets = table("Mass,Height,Age,Kind / 1.5,2.5,3.5,p / 4,5,6,q")
    assert choose_columns(pets, x="age", y="1") == Columns(2, 0, 3)
    assert choose_columns(pets, y="Mass", labelled=False) == Columns(1, 0, None)
    assert choose_columns(pets, label="1") == Columns(1, 2, 0)
    for typed in ("0", "5", "Size"):
        with pytest.raises(UserError, match=r'no column.*1 to 4.*"Mass"'):
            choose_columns(pets, x=typed)
    with pytest.raises(UserError, match='Line 2: "p" in "Kind" is not a number'):
        extract(pets, Columns(3, 0, None))
    with pytest.raises(UserError, match="not ids"):
        choose_columns(table("id,a / 1,2 / 2,5"))


def test_missing_values_and_the_split():
    gaps = table("a,b,label,split / NA,,p,test / 1,2,p,train / ,,, / 3,4,,test / 5,6,q,Test / ?,7,q,train")
    points = extract(gaps, choose_columns(gaps))
    assert (points.xy.tolist(), points.test.tolist(), points.skipped) == ([[1, 2], [5, 6]], [False, True], 3)
    assert points.reasons == ("2 rows have no a", "1 row has no label")  # they add up
    kept = extract(gaps, choose_columns(gaps), keep_unlabelled=True)
    assert (kept.labels.tolist(), kept.skipped) == ([0, -1, 1], 2)
    assert extract(gaps, Columns(0, 1, None)).labels.tolist() == [-1, -1, -1]


def test_numbers_as_classes():
    points = extract(table("0,0,10 / 0,0,+1 / 0,0,2 / 0,0,1.0 / 0,0,-1 / 0,0,1"), Columns(0, 1, 2))
    assert (points.class_names, points.labels.tolist()) == (("-1", "1", "2", "10"), [3, 1, 2, 1, 0, 1])


def test_too_many_classes():
    many = table("a,b,label / " + " / ".join(f"1.5,2,k{n}" for n in range(21)))
    with pytest.raises(UserError, match="more than 20 classes"):
        extract(many, choose_columns(many))


@pytest.mark.parametrize(
    ("name", "axes", "classes"),
    [
        (
            "penguins",
            ("Bill length (mm)", "Flipper length (mm)"),
            {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123},
        ),
        (
            "iris",
            ("Petal length (cm)", "Petal width (cm)"),
            {"Setosa": 50, "Versicolor": 50, "Virginica": 50},
        ),
        ("wine", ("Alcohol (% vol)", "Flavanoids"), {"Barbera": 48, "Barolo": 59, "Grignolino": 71}),
    ],
)
def test_shipped_data(name, axes, classes):
    data = read_table(ASSETS / "data" / f"{name}.csv")
    points = extract(data, choose_columns(data))
    assert points.axis_names == axes
    assert dict(zip(points.class_names, np.bincount(points.labels), strict=True)) == classes
