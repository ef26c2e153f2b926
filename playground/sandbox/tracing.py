"""Each variable's shape and value beside its line, for one step of a run."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from algorithms.core.editable import Editable, RuleError, Runner
from algorithms.core.learner import Learner
from playground.sandbox.difference import Train
from playground.sandbox.rule_text import rule_text
from playground.sandbox.sandbox import Variable
from playground.sandbox.user_code import SandboxRunner, code_of, open_sandbox


class Trace(NamedTuple):
    text: str  # the user's code, or else the built-in rule as `rule_text` gives it
    variables: list[Variable]  # in the order of their lines


class _Call(NamedTuple):
    rule: Editable
    arguments: tuple[Any, ...]
    item: int | None  # of a generator


def trace_step(learner: Learner, train: Train, step: int) -> Trace:
    """Train again up to this step, and record the latest call of each function.

    If the user's code raises an error on the way, the trace shows the lines that ran before it.
    """
    code, rules = _RecordedCode(code_of(learner), step), learner.editable_rule()
    text = rule_text(learner) if code.text is None else code.text
    if not rules:
        return Trace(text, [])
    with suppress(_Reached, RuleError):
        deque(train(learner.with_user_code(code)), maxlen=0)
    found: dict[tuple[int, str], Variable] = {}
    with suppress(RuleError), open_sandbox(text, rules, learner.seed) as sandbox:
        for rule, arguments, item in code.calls.values():
            if rule in rules and rule.name in sandbox.functions:
                found |= {each[:2]: each for each in sandbox.trace(rule.name, arguments, item)}
    return Trace(text, sorted(found.values(), key=lambda variable: variable.line))


class _Reached(BaseException):
    """The step is complete. Raising this keeps the learner from looking ahead to the next one."""


@dataclass(frozen=True, eq=False)
class _RecordedCode:
    text: str | None  # None runs the plain built-in functions, in this process
    step: int
    calls: dict[Editable, _Call] = field(default_factory=dict)

    def start(self, rules: tuple[Editable, ...], seed: int) -> Runner:
        return _RecordingRunner(
            self, Runner() if self.text is None else SandboxRunner(self.text, rules, seed)
        )


class _RecordingRunner(Runner):
    def __init__(self, code: _RecordedCode, inner: Runner) -> None:
        self._calls, self._steps_left, self._inner = code.calls, code.step, inner
        self.has_answered = code.text is not None

    def call(self, rule: Editable, arguments: tuple[Any, ...]) -> Any:
        call = _Call(rule, deepcopy(arguments), None)
        if rule.is_generator:
            return self._recorded_steps(call, self._inner.call(rule, arguments))
        self._record(call)
        return self._inner.call(rule, arguments)

    def call_each(self, rule: Editable, arguments: tuple[Any, ...], over: int) -> list[Any]:
        if len(arguments[over]) and rule not in self._calls:
            self._record(_Call(rule, (*arguments[:over], arguments[over][0], *arguments[over + 1 :]), None))
        return self._inner.call_each(rule, arguments, over)

    def end_step(self) -> str:
        if not self._steps_left:
            raise _Reached
        self._steps_left -= 1
        return self._inner.end_step()

    def failure(self, reason: str) -> RuleError:
        return self._inner.failure(reason)

    def close(self) -> None:
        self._inner.close()

    def _recorded_steps(self, call: _Call, items: Iterator[Any]) -> Iterator[Any]:
        for index in count():
            self._record(call._replace(item=index))
            if (item := next(items, None)) is None:
                return
            yield item

    def _record(self, call: _Call) -> None:
        self._calls.pop(call.rule, None)  # the latest call goes last, so that its values are the ones shown
        self._calls[call.rule] = call
