"""The first step at which a run of the user's code differs from the built-in rule's.

Over thousands of steps, rounding alone can take two right runs far apart. So the runs are only compared from
the moment when one of the user's functions answers differently from the built-in one, on the same arguments.
"""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.editable import Editable, Runner, running
from algorithms.core.learner import Learner
from algorithms.core.step import AnyStep
from playground.sandbox.user_code import SandboxRunner, code_of

ROUNDING = 1e-6  # as a share of the largest number in an array
SINGLE_PRECISION_ROUNDING = 1e-3
Train = Callable[[Learner], Iterator[AnyStep]]


class Difference(NamedTuple):
    step: int
    name: str  # of what differs: a parameter, "loss", a function's result, or "steps" if one run ends first
    yours: Any  # a number, or nested lists of numbers
    built_in: Any
    function: str  # the first of the user's functions that answered differently


def first_difference(learner: Learner, train: Train) -> Difference | None:
    """`train(learner)` gives the steps on the scene's data. An error in the user's code raises RuleError."""
    if (text := code_of(learner)) is None:
        return None
    code = _ComparedCode(text)
    built_in, reached, theirs = None, -1, None
    for number, step in enumerate(train(learner.with_user_code(code))):
        if not code.differing or number + (step.outcome is not None) < code.differing[0].step:
            continue
        function = code.differing[0].function
        built_in = built_in or train(learner.with_user_code(None))
        for theirs in islice(built_in, number - reached):  # noqa: B007
            reached += 1
        assert theirs is not None
        if reached < number:
            return Difference(reached + 1, "steps", "goes on", f"ends at step {reached:,}", function)
        for (name, yours), (_, right) in zip(_shown(step), _shown(theirs), strict=False):
            if not is_close(yours, right):
                return Difference(number, name, yours, right, function)
        if step.outcome is not None and theirs.outcome is None:
            return Difference(number + 1, "steps", f"ends at step {number:,}", "goes on", function)
        # A model that keeps its learner predicts with the user's code, which its parameters do not show.
        if step.outcome is not None and getattr(step.model, "learner", None) is not None:
            return code.differing[0]._replace(step=number)
    return None


def describe_difference(difference: Difference | None) -> str:
    if difference is None:
        return "Your code gives the same run as the built-in rule."
    step, name, yours, built_in, function = difference
    if name == "steps":
        values = f"your run {yours}, and the built-in run {built_in}"
    else:
        values = f"{name} is {brief(yours)} in yours, and {brief(built_in)} in the built-in run"
    return f"Your code first differs from the built-in rule at step {step:,}: {values}. Look at {function}."


def brief(value: Any) -> str:
    text = re.sub(r"-?\d+\.\d+(e[-+]\d+)?", lambda number: f"{float(number[0]):.6g}", str(value)[:2000])
    return text if len(text) <= 120 else f"{text[:120]}…"


def _shown(step: AnyStep) -> Iterator[tuple[str, Any]]:
    yield from step.model.parameters().items()
    yield "loss", step.loss


def is_close(yours: Any, right: Any) -> bool:
    """Whether two numbers, arrays, or containers of them, are equal apart from rounding."""
    if isinstance(yours, dict) and isinstance(right, dict):
        return yours.keys() == right.keys() and all(is_close(yours[key], right[key]) for key in right)
    if (isinstance(right, list) and isinstance(yours, list)) or isinstance(right, tuple):
        if not isinstance(yours, tuple | list) or len(yours) != len(right):
            return False
        if isinstance(right, tuple) or not all(isinstance(item, int | float) for item in (*yours, *right)):
            return all(map(is_close, yours, right))
    numeric = (np.ndarray, np.generic, list, int, float)
    if not isinstance(yours, numeric) or not isinstance(right, numeric):
        return type(yours) is type(right) and bool(yours == right)
    rounding = SINGLE_PRECISION_ROUNDING if np.asarray(right).dtype == np.float32 else ROUNDING
    yours, right = np.asarray(yours, float), np.asarray(right, float)
    size = np.abs(right[np.isfinite(right)]).max(initial=0)
    tolerance = rounding * size + rounding**2
    return yours.shape == right.shape and np.allclose(yours, right, 0, tolerance, equal_nan=True)


@dataclass(frozen=True, eq=False)
class _ComparedCode:
    text: str
    differing: list[Difference] = field(default_factory=list)  # the first result that differs, if any

    def start(self, rules: tuple[Editable, ...], seed: int) -> Runner:
        return _ComparingRunner(self, rules, seed)


class _ComparingRunner(SandboxRunner):
    def __init__(self, code: _ComparedCode, rules: tuple[Editable, ...], seed: int) -> None:
        super().__init__(code.text, rules, seed)
        self._differing, self._step = code.differing, 0

    def call(self, rule: Editable, arguments: tuple[Any, ...]) -> Any:
        if self._differing or not self.replaces(rule):
            return super().call(rule, arguments)
        copies = deepcopy(arguments)
        with running(Runner()):
            right = rule.function(*copies)
        yours = super().call(rule, arguments)
        if rule.is_generator:
            return self._compared_steps(rule, yours, right)
        self._compare(rule, yours, right)
        if not self._differing:
            self._compare(rule, _random_states(arguments), _random_states(copies))
        return yours

    def call_each(self, rule: Editable, arguments: tuple[Any, ...], over: int) -> list[Any]:
        yours = super().call_each(rule, arguments, over)
        with running(Runner()):
            for own, right in zip(yours, Runner().call_each(rule, arguments, over), strict=True):
                if not self._differing:
                    self._compare(rule, own, right)
        return yours

    def end_step(self) -> str:
        self._step += 1
        return super().end_step()

    def _compared_steps(self, rule: Editable, yours: Iterator[Any], right: Iterator[Any]) -> Iterator[Any]:
        while True:
            item = next(yours, None)
            if not self._differing:
                with running(Runner()):
                    self._compare(rule, item, next(right, None))
            if item is None:
                return
            yield item

    def _compare(self, rule: Editable, yours: Any, right: Any) -> None:
        if not is_close(yours, right):
            name = f"the result of {rule.name}"
            self._differing.append(Difference(self._step, name, _listed(yours), _listed(right), rule.name))


def _listed(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return list(map(_listed, value))
    return value.tolist() if isinstance(value, np.ndarray) else value


def _random_states(arguments: tuple[Any, ...]) -> str:
    """Code that draws more or fewer random numbers changes the rest of the run."""
    return str([each.bit_generator.state for each in arguments if isinstance(each, np.random.Generator)])
