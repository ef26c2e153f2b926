"""The formula language, and its derivatives against SymPy."""

import pickle

import numpy as np
import pytest
import sympy

from algorithms import Formula
from algorithms.core.settings import Settings, inherited, setting
from algorithms.formulas.formula import read_formulas
from algorithms.formulas.operations import FUNCTIONS
from algorithms.formulas.parsing import INPUTS, MAX_LENGTH, MAX_NESTING, FormulaError

X, Y = sympy.symbols("x y", real=True)
SYMPY = {
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tan": sympy.tan,
    "exp": sympy.exp,
    "log": sympy.log,
    "ln": sympy.log,
    "sqrt": sympy.sqrt,
    "tanh": sympy.tanh,
    "sigmoid": lambda a: 1 / (1 + sympy.exp(-a)),
    "softplus": lambda a: sympy.log(1 + sympy.exp(a)),
    "abs": lambda a: sympy.Piecewise((a, a > 0), (-a, True)),
    "sign": lambda a: sympy.Piecewise((1, a > 0), (-1, a < 0), (0, True)),
    "step": lambda a: sympy.Piecewise((1, a > 0), (0, True)),
    "relu": lambda a: sympy.Piecewise((a, a > 0), (0, True)),
    "min": lambda a, b: sympy.Piecewise((a, a < b), (b, True)),
    "max": lambda a, b: sympy.Piecewise((a, a > b), (b, True)),
}
SMOOTH = ["sin", "cos", "exp", "tanh", "sigmoid", "softplus"]


def random_formula(rng, depth):
    """The same formula as text and for SymPy. It is defined everywhere."""
    if depth == 0:
        leaves = [("x", X), ("y", Y), ("x", X), ("pi", sympy.pi), ("3", sympy.S(3)), ("0.7", sympy.S(7) / 10)]
        return leaves[rng.integers(len(leaves))]
    (a, A), (b, B) = random_formula(rng, depth - 1), random_formula(rng, rng.integers(depth))
    name, power = rng.choice(SMOOTH), int(rng.integers(2, 4))
    choices = [
        lambda: (f"({a}) + ({b})", A + B),
        lambda: (f"({a}) - ({b})", A - B),
        lambda: (f"({a})({b})", A * B),
        lambda: (f"-({a}) * ({b})", -A * B),
        lambda: (f"({a}) / (1 + ({b})²)", A / (1 + B**2)),
        lambda: (f"({a})^{power}", A**power),
        lambda: (f"(2 + sin({a}))^-cos({b})", (2 + sympy.sin(A)) ** -sympy.cos(B)),
        lambda: (f"(1 + ({a})^2)^(1/3)", (1 + A**2) ** sympy.Rational(1, 3)),
        lambda: (f"log(1 + ({a})^2)", sympy.log(1 + A**2)),
        lambda: (f"{name}(({a})/4)", SYMPY[name](A / 4)),
    ]
    return choices[rng.integers(len(choices))]()


def assert_agrees(text, expression, x, y):
    formula = Formula(text)
    wanted = sympy.lambdify((X, Y), [expression, expression.diff(X), expression.diff(Y)])(x, y)
    value, by_x, by_y = (pytest.approx(each + 0 * x, rel=1e-8, abs=1e-9) for each in wanted)
    assert formula.value(x=x, y=y) == value, text
    assert Formula(str(Formula.of_graph(formula.result))) == formula
    for name, slope in (("x", by_x), ("y", by_y)):
        assert formula.gradient(x=x, y=y).get(name, 0 * x) == slope, text
        assert formula.slope(name, x=x, y=y) == slope, text
        assert Formula(str(formula.derivative(name))).value(x=x, y=y) == slope, text


@pytest.mark.parametrize("seed", range(4))
def test_random_formulas_agree_with_sympy(seed):
    rng = np.random.default_rng(seed)
    for _ in range(15):
        assert_agrees(*random_formula(rng, 3), *rng.uniform(-1.5, 1.5, (2, 6)))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_agrees_with_sympy(name):
    x, y = np.random.default_rng(0).uniform(0.1 if name in ("log", "ln", "sqrt") else -1, 1, (2, 12))
    if name in ("min", "max"):
        assert_agrees(f"{name}(2x, y)", SYMPY[name](2 * X, Y), x, y)
    else:
        assert_agrees(f"{name}(2x + y)", SYMPY[name](2 * X + Y), x, y)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-x^2", -9),
        ("2^3^2", 512),
        ("2^-y", 0.25),
        ("2x y", 12),
        ("2xy^2", 24),
        ("100(y - x^2)", -700),
        ("1e-3x", 0.003),
        ("2e", 2 * np.e),
        ("x**2 − y × 2·x² + y³", -19),
        ("cos(πx)cos(pi y)", -1),
        ("x / 2y", 3),
        ("x - y - 1", 0),
        ("(x > y) + (x <= 3) + (x < 3) + (y >= 3)", 2),
        ("1 < x < 2", 0),
        ("max(1, x, y) + min(x, y)", 5),
    ],
)
def test_text_is_read_as_in_mathematics(text, value):
    assert Formula(text, ("x", "y")).value(x=3, y=2) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "derivative"),
    [
        ("(x - 2)^2", "2(x - 2)"),
        ("x^3 / 3 + 0.1x + y", "x^2 + 0.1"),
        ("sin(x y)", "y cos(x y)"),
        ("x x x", "3x^2"),
        ("1 / x", "-1 / x^2"),
        ("e^(2x)", "2 e^(2x)"),
        ("sqrt(x)", "1 / (2 sqrt(x))"),
        ("100(y - x^2)^2", "-400x (y - x^2)"),
        ("y", "0"),
    ],
)
def test_derivatives_are_simplified(text, derivative):
    assert str(Formula(text).derivative("x")) == derivative


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("sin(x1", "(", "bracket"),
        ("x1)", ")", "bracket"),
        ("x1 + z", "z", '"z" is unknown'),
        ("x0", "x0", "x1, x2"),
        ("Sin(x1)", "Sin", "you mean sin"),
        ("x1.real", ".", "cannot stand here"),
        ("0,5 x1", ",", "with a point"),
        ("1 000", "000", "operator"),
        ("sin x1", "sin", "brackets"),
        ("max(x1)", "max", "two values"),
        ("x1; x2 +", "", "at the end"),
        ("1e999", "1e999", "too large"),
    ],
)
def test_an_error_quotes_the_formula_and_gives_its_place(text, marked, words):
    with pytest.raises(FormulaError) as caught:
        read_formulas(text, (INPUTS,))
    error = caught.value
    assert text[error.start : error.end] == marked
    assert text in str(error) and words in str(error)


def test_length_and_nesting_are_limited():
    assert Formula("(" * MAX_NESTING + "x" + ")" * MAX_NESTING).value(x=2) == 2
    assert Formula("x+" * (MAX_LENGTH // 2 - 1) + "x").derivative("x").value() == MAX_LENGTH // 2
    for text in ("(" * 400 + "x", "-" * 400 + "x", "x^" * 400 + "x", "x+" * MAX_LENGTH):
        with pytest.raises(FormulaError, match=r"nested|limit"):
            Formula(text)


def test_a_result_has_one_value_for_each_point():
    x = np.arange(3.0)
    assert Formula("2").value(x=x).tolist() == [2, 2, 2]
    assert Formula("x + y").gradient(x=x, y=1)["y"].tolist() == [1, 1, 1]
    assert not np.shares_memory(Formula("x").value(x=x), x)
    assert Formula("x^-1").value(x=2, unused=1) == 0.5
    with pytest.raises(ValueError, match="needs a value for y"):
        Formula("x y").value(x=1)


def test_corners_have_the_usual_derivatives():
    assert Formula("max(0, -m)").gradient(m=0) == {"m": -0.5}
    assert Formula("sqrt(relu(z))").gradient(z=-1) == {"z": 0}
    assert np.isnan(Formula("log(z)").gradient(z=-1)["z"])


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("log(x - 5)", "value at x = 1, because log(-4) is undefined."),
        ("1 / x + 1", "value at x = 0, because 1 / 0 is undefined."),
        ("exp(1000x)", "value at x = 1, because exp(1000) is too large."),
        ("(x - 1)^0.5", "value at x = 0, because (-1)^0.5 is undefined."),
        ("sqrt(x)", "derivative at x = 0, because the slope of sqrt(0) is not finite."),
    ],
)
def test_what_is_not_finite_is_explained(text, ending):
    assert Formula(text).why_not_finite(x=np.array([6, 1, 0] if "5)" in text else [1, 0])) == (
        f'"{text}" has no finite {ending}'
    )


def test_latex_and_pickling():
    formula = Formula("x1^2 / 2 + sqrt(abs(dot))")
    assert formula.latex() == r"\frac{x_{1}^{2}}{2} + \sqrt{\left|\mathrm{dot}\right|}"
    assert pickle.loads(pickle.dumps(formula)) == formula


class Typed(Settings):
    loss: str = setting("m^2", "Loss", "", kind="formula", variables=("m",), examples=("exp(-m)",))
    features: str = setting("x1", "Features", "", kind="formulas", variables=(INPUTS,))


class Inheriting(Typed):
    loss: str = inherited(Typed, "loss", default="m")


def test_a_formula_is_a_setting():
    assert Typed.describe()["features"].kind == "formulas"
    assert Typed.checked({"features": "x1 x2; sin(x₁);"}).features == "x1 x2; sin(x₁);"
    for settings in (Typed, Inheriting):
        with pytest.raises(ValueError, match=r'^loss: In "m \+ q", at character 5, the name "q" is unknown'):
            settings.checked({"loss": "m + q"})
    with pytest.raises(ValueError, match="only one formula"):
        Typed.checked({"loss": "m; m"})


@pytest.mark.parametrize("text", ["f(x, y) = x^2", "z = x y", "y = x"])
def test_an_equation_is_explained_whatever_its_left_side_is(text):
    with pytest.raises(ValueError, match="only the right-hand side"):
        Formula(text, ("x", "y"))
