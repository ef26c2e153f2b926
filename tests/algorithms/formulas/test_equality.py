"""Vectors and matrices of formulas, and judging whether two answers are equal."""

import pytest

from algorithms.formulas.equality import Domain, Reference, read_variables
from algorithms.formulas.matrices import matrix_latex, read_matrix
from algorithms.formulas.parsing import FormulaError


def compare(variables, right, given, tolerance=0.0):
    domains = read_variables(variables)
    reference = Reference(read_matrix(right, tuple(domains)), domains)
    return reference.compare(read_matrix(given, tuple(domains)), tolerance)


@pytest.mark.parametrize(
    ("variables", "one", "other"),
    [
        ("x, y", "(x + y)^2", "x² + 2xy + y²"),
        ("x", "(x - 1)^6", "x^6 - 6x^5 + 15x^4 - 20x^3 + 15x^2 - 6x + 1"),
        ("z", "sigmoid(z)(1 - sigmoid(z))", "exp(-z) / (1 + exp(-z))^2"),
        ("w, x", "sigmoid(20 w x)", "e^(20 w x) / (1 + e^(20 w x))"),
        ("z", "log(1 - sigmoid(z))", "-softplus(z)"),
        ("z", "1 - tanh(z)^2", "4 / (exp(z) + exp(-z))^2"),
        ("x", "log(exp(-x^2))", "-x^2"),
        ("x", "0", "sin(x)^2 + cos(x)^2 - 1"),
        ("x", "(x^2 - 1) / (x - 1)", "x + 1"),
        ("x", "abs(x)", "sqrt(x^2)"),
        ("x > 0", "x", "sqrt(x^2)"),
        ("a > 0, k in {1, 2, 3}", "(1 - a)^k", "(-1)^k (a - 1)^k"),
        ("p", "log(p / (1 - p))", "log(p) - log(1 - p)"),
        ("x, y > 0", "x log(y)", "log(y^x)"),
        ("y in {-1, 1}, f", "(y - f)^2", "(1 - y f)^2"),
        ("x", "sqrt(x - 50)", "(x - 50)^0.5"),
        ("", "[1 / sqrt(2), 0]", "(sqrt(2) / 2, sin(pi))"),
        ("x, y", "[2x, max(x, y)]", "[x + x; max(y, x)]"),
        ("x", "[1, x; 0, 1]", "[[1, x], [0, 1]]"),
        ("x", "(x + 1)(x - 1)", "[x^2 - 1]"),
    ],
)
def test_equal_forms_are_equal_both_ways(variables, one, other):
    assert compare(variables, one, other) == compare(variables, other, one) == "equal"


@pytest.mark.parametrize(
    ("variables", "right", "given"),
    [
        ("a > 0, k in {1, 2, 3}", "(1 - a)^k", "abs(1 - a)^k"),
        ("a > 0, k in {1, 2, 3}", "(1 - a)^k", "max(0, 1 - a)^k"),
        ("x", "x", "sqrt(x^2)"),
        ("x", "max(x, 20)", "20"),
        ("x", "x / 3", "0.33333 x"),
        ("x", "1e-12 x", "2e-12 x"),
        ("x", "exp(-50 x^2)", "0"),
        ("x", "exp(x^2) + 1", "exp(x^2)"),
        ("x, y", "x - y", "y - x"),
        ("x", "x", "sqrt(-1 - x^2)"),
        ("x", "x", "x + 0 sqrt(x - 1)"),
        ("x", "x", "1 / 0"),
        ("x", "x^2", "(x + 1e30) - 1e30"),
        ("x", "log(x)", "log(-x)"),
        ("x", "log(abs(x))", "log(x)"),
        ("x", "[1, x; 0, 1]", "[1, 0; x, 1]"),
        ("x", "[1, x; 0, 1]", "[1, x, 0, 1]"),
        ("x", "[x, x]", "x"),
    ],
)
def test_other_answers_are_different(variables, right, given):
    assert compare(variables, right, given) == "different"


def test_the_laws_of_logarithms_hold_for_positive_variables():
    assert compare("x, y", "log(x y)", "log(x) + log(y)") == "positive"
    assert compare("x, y", "log(x) + log(y)", "log(x y)") == "equal"


def test_a_matrix_is_typeset_with_greek_letters():
    latex = matrix_latex(read_matrix("[theta0, 1; 0, lambda]", ("theta0", "lambda")))
    assert latex == r"\begin{bmatrix} \theta_{0} & \quad 1 \\ 0 & \quad \lambda \end{bmatrix}"


def test_a_tolerance_allows_rounded_entries():
    assert [compare("", "[1/3, 2]", text, 0.01) for text in ("[0.33, 2]", "[0.3, 2]")] == [
        "equal",
        "different",
    ]


def test_an_answer_without_values_asks_for_ranges():
    with pytest.raises(ValueError, match="Give its variables ranges"):
        compare("x", "log(x - 200)", "x")
    assert compare("x > 200", "log(x - 200)", "ln(x - 200)") == "equal"


def test_variables_have_ranges():
    assert read_variables("x_1, s ≥ 0, 1 > p > 0, t < -pi/pi, y in {-1, 1},") == {
        "x1": Domain(),
        "s": Domain(low=0),
        "p": Domain(0, 1),
        "t": Domain(high=-1),
        "y": Domain(listed=(-1, 1)),
    }
    for text in ("x y", "e", "sin", "x < y", "1 < x < 0", "x, x", "y in {}", "x > 1/0", "0 < x > 1", "2"):
        with pytest.raises(ValueError, match="variable"):
            read_variables(text)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[1, 2; 3]", "not as long as the first"),
        ("[1, 2", "never closed"),
        ("[1, , 2]", "an entry is missing"),
        ("[1 2]", "operator is missing"),
        ("[x, q]", '"q" is unknown'),
        ("0,5", "decimals with a point"),
        ("", "empty"),
        ("[" + "1, " * 36 + "1]", "more than 36"),
    ],
)
def test_a_mistake_in_a_matrix_is_named(text, problem):
    with pytest.raises(FormulaError, match=problem):
        read_matrix(text, ("x",))
