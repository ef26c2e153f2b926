"""The cases of a problem set's coding task must be rich enough to fail wrong code."""

import ast

import numpy as np
import pytest

from playground.lessons import code_cases
from playground.lessons.code_checks import _problem
from playground.sandbox.rule_text import functions_in
from tests.lessons.mutants import mutants
from tests.lessons.playing import LESSONS, PROBLEM_SETS

# A change in these lines cannot show: it gives the same answers, or the page rules the case out.
HARMLESS = {
    "set-perceptron": ("always False in `if mistakes", "`mistakes += 1`", "another operator in `y[i] * (X"),
    "set-kernel-regression": ("`d_squared - d_squared.min",),
    "set-networks": ("always True in `if k > 0",),
    "set-non-parametric": ("classes - 1",),
    "set-clustering": ("sizes.all()", "sizes == 0", "`X - centres["),
}


class InThisProcess:
    """A child process for each of several hundred wrong versions would take minutes."""

    def __init__(self, text):
        self._text = f"from __future__ import annotations\n{text}"

    def call(self, rule, arguments):
        exec(self._text, names := dict(rule.function.__globals__))
        return names[rule.name](*arguments)


@np.errstate(all="ignore")
def passes(text, rule, cases):
    try:
        return not any(_problem(InThisProcess(text), rule, case) for case in cases)
    except Exception:
        return False


@pytest.mark.parametrize("key", PROBLEM_SETS)
def test_code_with_one_mistake_fails(key, monkeypatch):
    monkeypatch.setattr(code_cases, "HIDDEN_SEEDS", code_cases.HIDDEN_SEEDS[:1])  # for speed
    page = LESSONS[key].pages[2]
    cases, solution = code_cases.marking_cases(page), functions_in(code_cases.solution_text(page))
    for rule in page.scene.models[0].learner.editable_rule():
        if own := [case for case in cases if case.function == rule.name]:
            assert passes(ast.unparse(solution[rule.name]), rule, own)
            unnoticed = [name for name, text in mutants(solution[rule.name]) if passes(text, rule, own)]
            assert not [name for name in unnoticed if not any(part in name for part in HARMLESS.get(key, ()))]
