"""What the subset refuses, with its line and advice. Nothing here is run."""

from pathlib import Path

import pytest

from playground.sandbox.checker import refusal_of
from playground.sandbox.rule_text import is_unwritten
from playground.sandbox.subset import ATTRIBUTES, BUILT_INS, MODULES, new_namespace


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("import os", "only numpy and math"),
        ("import numpy.ctypeslib", "only numpy and math"),
        ("from . import rule", "only numpy and math"),
        ("from collections import Counter", "counts.get(key, 0) + 1"),
        ("import random", "np.random"),
        ("from numpy import load", "np.load cannot"),
        ("np.save('a', 1)", "np.save cannot"),
        ("np.lib.stride_tricks.as_strided", "sliding_window_view"),
        ("np.linalg.nrom(1)", "Did you mean np.linalg.norm?"),
        ("np.float(1)", "Use float"),
        ("other = np; other.load", ".load cannot"),
        ("np.ones(1).tofile('a')", ".tofile cannot"),
        ("np.ones(1).view(int)", ".view cannot"),
        ("np.ones(1).shap", "Did you mean .shape?"),
        ("np.ones(2).shape = (2, 1)", "x = x.reshape"),
        ("np.sum = 1", "cannot be changed"),
        ("open('a')", "arguments"),
        ("eval('1')", "eval cannot"),
        ("getattr(1, 'real')", "after a dot"),
        ("().__class__", ".__class__ cannot"),
        ("f'{().__class__}'", ".__class__ cannot"),
        ("(x for x in []).gi_frame", ".gi_frame cannot"),
        ("__builtins__", "two underscores"),
        ("import math as __builtins__", "two underscores"),
        ("'{0.real}'.format(1)", "f-string"),
        ("str.format('{}', 1)", "f-string"),
        ("class A: pass", "Use functions"),
        ("async def f(): pass", "ordinary def"),
        ("match 1:\n    case _: pass", "if and elif"),
        ("x = (", "not valid Python"),
        ("  x = 1", "indentation"),
        ("return 1", "not valid Python"),
    ],
)
def test_a_refusal_has_its_line_and_advice(code, advice):
    line, reason = refusal_of(f"import numpy as np\n\n{code}\n")
    assert line == 3
    assert advice in reason


@pytest.mark.parametrize(
    "code", ["x = " + "-" * 20_000 + "1", "x = 1\0", "x = '\ud800'", "#" * 200_000], ids=len
)
def test_code_that_python_cannot_read_is_refused(code):
    assert refusal_of(code).line == 1


def test_a_variable_may_have_the_name_of_a_refused_function():
    assert refusal_of("def f(input):\n    id = dir = input\n    return id + dir\n") is None


def test_the_code_is_given_only_what_is_listed():
    given = new_namespace(0, print)["__builtins__"]
    assert set(given) == {*BUILT_INS, "__import__"}
    assert given["__import__"]("os") is None
    for path, names in MODULES.items():
        assert set(vars(given["__import__"](path, None, None, ["*"]))) == {*names, "__all__"}


def test_the_manual_lists_the_subset():
    manual = (Path(__file__).parents[2] / "docs" / "writing-rules.md").read_text(encoding="utf-8")
    for names in (BUILT_INS, *MODULES.values(), *ATTRIBUTES.values()):
        assert f"`{' '.join(names)}`" in manual


def test_a_body_without_its_indentation_counts_as_written_so_that_its_error_is_shown():
    starter = 'import numpy as np\nSCALE = 2\ndef gd(theta, g, eta):\n    """One step."""\n'
    assert is_unwritten(starter) and not is_unwritten(starter + "return theta - eta * g\n")
