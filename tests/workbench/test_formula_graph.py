import numpy as np
import pytest

from algorithms import Formula
from algorithms.formulas.walk import Walk, four_ways
from playground.workbench.formula_graph import error_chart, visit_text


@pytest.mark.parametrize("mode", ["reverse", "forward"])
@pytest.mark.parametrize(
    "name", ["softplus", "sigmoid", "relu", "step", "sign", "abs", "sqrt", "log", "tanh"]
)
def test_every_visit_of_every_function_has_its_sentence(name, mode):
    walk = Walk(Formula(f"{name}(x - y)"), {"x": 3, "y": 1}, mode)
    assert all(" = " in visit_text(walk, done) for done in range(1, len(walk.visits) + 1))


def test_a_tiny_derivative_has_a_chart_of_errors():
    assert np.isfinite(error_chart(four_ways(Formula("1e-308 x"), {"x": 2}, "x")).view).all()
