"""`fit` on any number of inputs, and the preview's first guess."""

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms.evaluation.folds import k_fold
from playground.files import tables
from playground.workbenches.points.files import choosing, guessing

# pay = 10 + 2 × years + 5 if male, + 0, 20 or 40 by town
STAFF = (
    "id,years,sex,town,pay / 7,1,f,a,12 / 3,2,m,b,39 / 9,3,f,c,56 / 4,5,m,a,25 / 5,7,f,b,44 / "
    "8,8,m,c,71 / 2,9,,d,30"
)


@pytest.mark.parametrize("inputs", ["years,sex,town", "2,3,4", "all"])
def test_text_inputs(fit, inputs):
    result = fit(
        STAFF,
        f"--inputs {inputs} --y pay --model linear-regression",
        "town,pay,sex,years / b,39,f,4 / z,1,f,4",
    )
    learned = result["parameters"]
    assert learned["inputs"] == ["years", "sex = m", "town = a", "town = b", "town = c"]
    assert [*learned["weights"][:2], *np.diff(learned["weights"][2:])] == pytest.approx([2, 5, 20, 20])
    assert (result["rows"], result["skipped"], result["test_error"]) == (6, 1, pytest.approx(1))
    assert 'new values, such as "z"' in result["notes"][-1]


@pytest.mark.parametrize(
    "text",
    [
        "hours,result / 1,no / 2,no / 4,yes / 5,yes",
        "hours,passed / 1,0 / 2,0 / 4,1 / 5,1",
        "1 no / 2 no / 4 yes / 5 yes",
        "year,hours,class / 2020,1,0 / 2020,2,0 / 2020,4,1 / 2020,5,1",
        "name;hours;result / Al;1,0;no / Bo;2,0;no / Cy;4,0;yes / Di;5,0;yes",
    ],
)
def test_one_input_and_a_class(fit, text):
    assert fit(text, "--model lda")["parameters"]["means"] == [[1.5], [4.5]]


def test_a_table_of_words_alone(fit):
    text = "sky,wind,play / sun,low,yes / rain,low,no / sun,high,yes / rain,high,no"
    assert fit(text, "--model tree")["parameters"]["inputs"] == ["sky = sun", "wind = low"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Month,Sales / 2021-01,0 / 2021-02,62 / 2021-03,118", ""),
        ("Month,Sales / Jan,0 / Feb,62 / Mar,118", ""),
        ("Day;Sales / 01/01/2021;0 / 01/02/2021;62 / 01/03/2021;118", "--date-order dmy"),
        (",Date,Sales / 0,2021-01-01,0 / 1,2021-02-01,62 / 2,2021-03-01,118", ""),
        (
            "Sales by day / Date Sales / 2021-01-01 0 / 2021-01-02 -99 / 2021-01-03 4 / 2021-01-04 6",
            "--missing -99,-9",
        ),
    ],
)
def test_time_series(fit, text, options):
    assert fit(text, f"--model linear-regression {options}")["parameters"]["weights"] == pytest.approx([2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--inputs years,pay --y pay", "cannot be an input too"),
        ("--inputs years,years", "twice"),
        ("--inputs years --x id", "leave out --x"),
        ("--inputs years --y town", "is text"),
        ("--inputs age", 'no column "age"'),
    ],
)
def test_refusals(fit, options, message):
    assert message in fit(STAFF, f"{options} --model linear-regression")


def test_scaling_is_fitted_inside_each_fold(fit):
    rows = np.random.default_rng(0).standard_cauchy((30, 4))
    text = " / ".join(",".join(map(repr, row)) for row in rows.tolist())
    result = fit(text, "--inputs all --model knn-regression --set k=2 --set standardize=true --folds 3")
    folds = PredefinedSplit(k_fold(rows[:, 3], 3, stratified=False))
    oracle = make_pipeline(StandardScaler(), KNeighborsRegressor(2))
    scores = cross_val_score(oracle, rows[:, :3], rows[:, 3], cv=folds, scoring="neg_mean_squared_error")
    assert result["cv_error"] == pytest.approx(-scores.mean())


BIRDS = "species,bill,wing,mass,sex,year / " + " / ".join(
    f"{'pqr'[n % 3]},{30 + n / 7:.1f},{90 - n / 3:.1f},{3000 + 37 * n},{'fm'[n % 2]},{2007 + n // 10}"
    for n in range(30)
)
VOYAGE = "PassengerId,Survived,Pclass,Name,Age,Parch,Fare,Embarked / " + " / ".join(
    f"{n + 1},{n % 2},{1 + n % 3},Person {n}x,{20 + n * 1.5},{n % 4},{7 + n * n / 9:.2f},{'SC'[n % 5 == 0]}"
    for n in range(30)
)


@pytest.mark.parametrize(
    ("text", "usual", "better"),
    [
        (BIRDS, "bill wing year", "bill wing species"),
        (VOYAGE, "Survived Pclass Embarked", "Age Fare Survived"),
    ],
    ids=["birds", "voyage"],
)
def test_the_preview_guesses_better_and_fit_names_the_other_candidates(fit, text, usual, better):
    table = tables.read_pasted(text.replace(" / ", "\n"))
    for chosen, names in (
        (choosing.choose(table, "classification", {}), usual),
        (guessing.guess(table, "classification"), better),
    ):
        assert [table.names[at] for at in chosen.used] == names.split()
    assert f'Other candidates are "{better.split()[-1]}"' in fit(text, "--model knn")["notes"][0]


@pytest.mark.parametrize(
    ("header", "row", "task", "names"),
    [
        ("month,jobs,wage", "2020-{m:02},{a},{b}", "regression", "month jobs"),
        ("cost,dose,gain", "{a},{few}.25,{b}", "regression", "cost gain"),
        ("quarter,rate,debt", "{few},{a},{b}", "regression", "rate debt"),
        (
            "year,size,mass,kind,grant",
            "19{m}{few},{a},{b},k{few}x,{few}500",
            "classification",
            "size mass kind",
        ),
    ],
)
def test_the_previews_first_task(header, row, task, names):
    rows = (row.format(m=n + 1, a=n * n + 0.5, b=40.5 - n, few=1 + n % 3) for n in range(9))
    table = tables.read_pasted("\n".join([header, *rows]))
    assert guessing.likely_task(table) == task
    assert [table.names[at] for at in guessing.guess(table, task).used] == names.split()


@pytest.mark.parametrize(
    "text",
    [
        '{"x": 1, "y": 3} / {"x": 2, "y": 5}',
        '{"x": [1, 2], "y": [3, 5]}',
        '{"source": "us", "data": [{"x": 1, "y": 3}, {"x": 2, "y": 5}]}',
    ],
)
def test_a_json_object_may_be_a_table(fit, text):
    assert fit(text, "--model linear-regression")["parameters"]["weights"] == pytest.approx([2])


def test_all_leaves_out_names_with_a_gap_and_a_column_of_remarks(fit):
    text = "name,x,remark,y / Al,1,,3 / ,2,late,5 / Cy,3,,7 / Di,5,,11 / Ed,6,,13"
    result = fit(text, "--inputs all --model linear-regression")
    assert (result["rows"], result["parameters"]["weights"]) == (5, pytest.approx([2]))
    assert '"name" (a different name or code in every row); "remark" (more than' in result["notes"][0]
