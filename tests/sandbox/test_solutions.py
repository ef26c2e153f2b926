"""Right solutions in many styles pass the checker, give the built-in run, and run in ordinary Python too."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from algorithms.core.editable import Runner
from playground.sandbox.difference import first_difference, is_close
from playground.sandbox.results import conformed
from playground.sandbox.user_code import form_of_result, with_code
from tests.sandbox.short_runs import training

_PARTS = Path(__file__).with_name("solutions.txt").read_text(encoding="utf-8").split("### ")[1:]
SOLUTIONS = dict(part.split("\n", 1) for part in _PARTS)


@dataclass(frozen=True)
class OrdinaryPython(Runner):
    """Runs the text in this process, with Python's own built-ins and the real NumPy."""

    text: str

    def start(self, rules, seed):
        return self

    def call(self, rule, arguments):
        exec(self.text, namespace := {"__name__": "rule"})
        function, like = namespace.get(rule.name, rule.function), form_of_result(rule, arguments)
        result = function(*(each.copy() if hasattr(each, "copy") else each for each in arguments))
        if rule.is_generator:
            return (conformed(item, like, "It") for item in result)
        return conformed(result, like, "It")

    def call_each(self, rule, arguments, over):
        return [self.call(rule, (*arguments[:over], row, *arguments[over + 1 :])) for row in arguments[over]]


def test_there_are_many():
    assert len(SOLUTIONS) >= 30


@pytest.mark.parametrize("title", SOLUTIONS)
def test_a_right_solution(title):
    key = title.partition(":")[0]
    learner, train = training(key, {"max_depth": 1} if "only the impurity" in title else {})
    coded = with_code(learner, SOLUTIONS[title])
    assert first_difference(coded, train) is None
    *_, sandboxed = train(coded)
    *_, ordinary = train(learner.with_user_code(OrdinaryPython(SOLUTIONS[title])))
    assert is_close(ordinary.model.parameters(), sandboxed.model.parameters())
