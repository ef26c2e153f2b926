"""Checking a student's functions on a coding task's cases, and saying what is wrong with them."""

import inspect
import time
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import Editable, RuleError
from algorithms.core.interruption import also_at_checkpoints
from playground.lessons.code_cases import Case, answer_of
from playground.lessons.code_ties import leaves
from playground.lessons.lesson import Page
from playground.sandbox.difference import is_close
from playground.sandbox.rule_text import functions_in
from playground.sandbox.user_code import SandboxRunner
from playground.wording import counted

FUNCTION_SECONDS = 60.0  # on the clock, for all the cases of one function
SHOWN_NUMBERS = 6


class FunctionResult(NamedTuple):
    name: str
    problem: str = ""  # on the first case that fails
    line: int | None = None  # of an error

    @property
    def sentence(self) -> str:
        return f"{self.name}: {self.problem or 'passes every case.'}"


def check_code(page: Page, text: str, cases: Sequence[Case]) -> list[FunctionResult]:
    """A result for each function that the task asks for. Nothing that the code does makes this raise."""
    rules = page.scene.models[0].learner.editable_rule()
    asked = [rule for rule in rules if any(case.function == rule.name for case in cases)]
    results = {rule: _check(text, rules, rule, cases) for rule in asked}
    # A right function keeps its credit when it calls a wrong one, which is replaced by the built-in one.
    failed = {rule.name for rule, result in results.items() if result.problem}
    for rule in (rule for rule in asked if rule.name in failed):
        mended = _without(text, failed - {rule.name}, rule.name)
        if mended != text and not (result := _check(mended, rules, rule, cases)).problem:
            results[rule] = result
    return list(results.values())


def _without(text: str, names: set[str], caller: str) -> str:
    functions, lines = functions_in(text), text.split("\n")
    if caller not in functions:
        return text
    body = "\n".join(lines[functions[caller].lineno - 1 : functions[caller].end_lineno])
    for name in names & set(functions):
        if name in body:
            for at in range(functions[name].lineno - 1, functions[name].end_lineno or 0):
                lines[at] = ""
    return "\n".join(lines)


def _check(text: str, rules: tuple[Editable, ...], rule: Editable, cases: Sequence[Case]) -> FunctionResult:
    deadline = time.monotonic() + FUNCTION_SECONDS

    def look_at_the_clock() -> None:
        if time.monotonic() > deadline:
            raise RuleError(f"Its cases take more than {FUNCTION_SECONDS:g} s in all.")

    try:
        with also_at_checkpoints(look_at_the_clock), closing(SandboxRunner(text, rules, 0)) as runner:
            if not runner.replaces(rule):
                return FunctionResult(rule.name, "The code does not define it.")
            for case in cases:
                if case.function == rule.name and (problem := _problem(runner, rule, case)):
                    return FunctionResult(rule.name, f"{problem} {_given(rule, case)}")
    except RuleError as error:
        return FunctionResult(rule.name, str(error), error.line)
    return FunctionResult(rule.name)


def _problem(runner: SandboxRunner, rule: Editable, case: Case) -> str:
    yours = answer_of(runner, rule, case.arguments)
    if not rule.is_generator:
        return _other_result("It returns", yours, case.answer, case.ties, rule, case)
    for number, (item, right) in enumerate(zip(yours, case.answer, strict=False), 1):
        if problem := _other_result(f"Its yield number {number} is", item, right, [], rule, case):
            return problem
    if len(yours) < len(case.answer):
        following = _brief(case.answer[len(yours)])
        return f"It stops after {counted(len(yours), 'yield')}, but should go on to yield {following}."
    return f"It should stop after {counted(len(case.answer), 'yield')}." if yours[len(case.answer) :] else ""


def _other_result(opening: str, yours: Any, right: Any, ties: list[Array], rule: Editable, case: Case) -> str:
    if isinstance(yours, dict) and isinstance(right, dict):
        key = next(
            (key for key in (*right, *yours) if not is_close(yours.get(key, 0), right.get(key, 0))), None
        )
        found = f"{opening} {yours.get(key, 0)} for {key}"
        return "" if key is None else f"{found}, and the right answer is {right.get(key, 0)}."
    parts, wanted = leaves(yours), leaves(right)
    if [each.shape for each in parts] != [each.shape for each in wanted]:
        return f"{opening} {_brief(yours)}, but should be {_brief(right)}."
    for at, (part, each) in enumerate(zip(parts, wanted, strict=True)):
        if case.may_flip and each.ndim == 2 and len(each) == each.shape[1]:
            part = part * np.where((part * each).sum(axis=1, keepdims=True) < 0, -1, 1)
        if is_close(part := np.where(ties[at], each, part) if ties else part, each):
            continue
        hint = _likely_cause(part.astype(float), each.astype(float), _named(rule, case))
        if (len(parts) == 1 and each.size <= SHOWN_NUMBERS) or sum(a.size for a in wanted) <= SHOWN_NUMBERS:
            return f"{opening} {_brief(yours)}, and the right answer is {_brief(right)}.{hint}"
        place = np.unravel_index(np.nan_to_num(np.abs(1.0 * part - each)).argmax(), each.shape)
        where = [f"entry {list(map(int, place))}"] if place else []
        where += [f"value {at + 1}"] if len(parts) > 1 else []
        found = f"{_brief(part[place])} in {' of '.join(where)}"
        return f"{opening} {found}, and the right answer is {_brief(each[place])}.{hint}"
    return ""


def _likely_cause(yours: Array, right: Array, arguments: dict[str, Any]) -> str:
    """Recognise a wrong sign, factor or direction. The sentence begins with a space, or is empty."""
    if right.ndim == 2 and is_close(yours.T, right):
        return " It is transposed."
    lengths = {side for each in leaves(tuple(arguments.values())) for side in each.shape if side > 2}
    lengths |= {each for each in arguments.values() if isinstance(each, int) and each > 2}
    starts = {"": np.zeros(right.shape)} | {
        name: each for name, each in arguments.items() if leaves(each) and _has_shape(each, right.shape)
    }
    for name, start in starts.items():
        moved, wanted = yours - start, right - start
        if not wanted.any() or not moved.any() or not np.isfinite(wanted).all():
            continue
        factor = float((moved * wanted).sum() / (wanted**2).sum())
        what = f"Its change to {name}" if name else "It"
        if not is_close(moved, factor * wanted):
            continue
        if is_close(factor, -1):
            return f" {what} has the wrong sign."
        if any(is_close(factor, length) for length in lengths):
            return f" {what} is {factor:.0f} times too large. Did you take a sum in place of a mean?"
        if any(is_close(factor * length, 1) for length in lengths):
            return f" {what} is {1 / factor:.0f} times too small. Did you take a mean in place of a sum?"
        if np.count_nonzero(wanted) > 1:
            return f" {what} is {factor:.4g} times the right one, so look for a missing or extra factor."
    return ""


def _has_shape(value: Any, shape: tuple[int, ...]) -> bool:
    return isinstance(value, np.ndarray | float) and np.shape(value) == shape


def _named(rule: Editable, case: Case) -> dict[str, Any]:
    return dict(zip(inspect.signature(rule.function).parameters, case.arguments, strict=False))


def _given(rule: Editable, case: Case) -> str:
    named = _named(rule, case).items()
    texts = [f"{name} = {_brief(each)}" for name, each in named]
    return f"It was given {', '.join(texts)}."


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.size > SHOWN_NUMBERS:
        return f"{'×'.join(map(str, value.shape))} numbers"
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, tuple | list):
        text = ", ".join(map(_brief, value[:SHOWN_NUMBERS])) + (", …" if value[SHOWN_NUMBERS:] else "")
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    return f"{value:.6g}" if isinstance(value, float) else repr(value)[:60]
