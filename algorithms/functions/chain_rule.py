"""The computation graph of a typed function, with one step for each visit to a node."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.learner import Code, Learner
from algorithms.core.settings import setting
from algorithms.core.step import Outcome, Step, Steps
from algorithms.formulas.differentiation import evaluate, forward_mode, reverse_mode
from algorithms.formulas.formula import Formula
from algorithms.formulas.walk import Mode, Walk
from algorithms.functions.function import Function


def differentiate(f: Function, mode: Mode) -> Walk:
    """Evaluate every node at the start. Pass derivatives backwards once, or forwards for each variable."""
    return Walk(f.formula, f.named(f.start), mode)


@dataclass(frozen=True, eq=False)
class Visited:
    """The graph after `done` visits. The function's value and gradient are NaN until they have been found."""

    function: Function
    walk: Walk
    done: int

    @property
    def point(self) -> Array:
        return self.function.start

    @property
    def value(self) -> float:
        return self.walk.known_values(self.done).get(self.walk.formula.result, np.nan)

    @property
    def gradient(self) -> Array:
        if self.done < len(self.walk.visits):
            return np.full(len(self.point), np.nan)
        with np.errstate(all="ignore"):
            return self.function.value_and_gradient(self.point)[1]

    def parameters(self) -> dict[str, Any]:
        gradient = self.gradient.tolist() if self.done == len(self.walk.visits) else None
        return {"point": self.point.tolist(), "gradient": gradient}


class ChainRule(Learner):
    key = "chain-rule"
    title = "Computation graph"
    family = "Functions"
    summary = "Finds the gradient at the start by the chain rule, one node at a time."
    main_settings = ("mode",)
    rule: ClassVar[Code] = (differentiate, evaluate)

    mode: Mode = setting(
        "reverse",
        "Mode",
        "Reverse mode is back-propagation: one backward pass gives every derivative. Forward mode needs a "
        "pass for each variable.",
    )

    def prepare(self, formula: str | Formula, point: Any) -> Function:
        return Function.checked(formula, point)

    def steps(self, data: Function, start: Step[Any] | None) -> Steps[Visited]:
        walk = differentiate(data, self.mode)
        for done in range(len(walk.visits) + 1):
            yield Step(Visited(data, walk, done))
        return Outcome("converged", "Every derivative has been found.")

    def rule_in_use(self) -> Code:
        return (*self.rule, reverse_mode if self.mode == "reverse" else forward_mode)

    def equations(self) -> dict[str, str]:
        def by(top: str, bottom: str) -> str:
            return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"

        if self.mode == "reverse":
            return {
                "Chain rule": rf"{by('f', 'u')} = \sum_{{v \text{{ uses }} u}} {by('f', 'v')} {by('v', 'u')}"
            }
        return {"Chain rule": rf"{by('v', 'x')} = \sum_{{v \text{{ uses }} u}} {by('u', 'x')} {by('v', 'u')}"}
