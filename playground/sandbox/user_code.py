"""A learner that runs the user's functions in place of its own."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, TypeVar

from algorithms.core.editable import Editable, RuleError, Runner, running
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import Learner
from playground.sandbox.results import conformed
from playground.sandbox.rule_text import function_text, with_imports
from playground.sandbox.sandbox import Sandbox

L = TypeVar("L", bound=Learner)


def with_code(learner: L, text: str | None) -> L:
    """The learner with this code, or for None with its built-in rule. Any text is kept, and nothing runs."""
    return learner.with_user_code(None if text is None else SandboxedCode(text))


def code_of(learner: Learner) -> str | None:
    return learner.user_code.text if isinstance(learner.user_code, SandboxedCode) else None


def without_unused_code(learner: L) -> L:
    """For a copy with other settings, such as another optimiser, which the code may say nothing about."""
    text = code_of(learner) or ""
    is_used = any(re.search(rf"\b{rule.name}\s*[(=]", text) for rule in learner.editable_rule())
    return learner if is_used else with_code(learner, None)


@dataclass(frozen=True)
class SandboxedCode:
    text: str

    def start(self, rules: tuple[Editable, ...], seed: int) -> Runner:
        return SandboxRunner(self.text, rules, seed)


def open_sandbox(text: str, rules: tuple[Editable, ...], seed: int) -> Sandbox:
    """The code may call the rule's other functions without defining them."""
    fallbacks = {rule.name: with_imports(function_text(rule)) for rule in rules}
    return Sandbox(text, seed, fallbacks=fallbacks)


class SandboxRunner(Runner):
    def __init__(self, text: str, rules: tuple[Editable, ...], seed: int) -> None:
        if not rules:
            raise RuleError("With these settings, the model has no function that your code can replace.")
        self._sandbox = open_sandbox(text, rules, seed)
        self._replaced = {rule for rule in rules if rule.name in self._sandbox.functions}
        if not self._replaced:
            self.close()
            names = ", ".join(rule.name for rule in rules)
            raise RuleError(
                f"The code defines no function that the model calls with these settings: {names}.", 1
            )

    def replaces(self, rule: Editable) -> bool:
        return rule in self._replaced

    def call(self, rule: Editable, arguments: tuple[Any, ...]) -> Any:
        if not self.replaces(rule):
            return super().call(rule, arguments)
        like = form_of_result(rule, arguments)
        if rule.is_generator:
            return self._steps(rule, arguments, like)
        return self._checked(self._sandbox.call(rule.name, arguments), like, f"The result of {rule.name}")

    def call_each(self, rule: Editable, arguments: tuple[Any, ...], over: int) -> list[Any]:
        if not self.replaces(rule) or not len(arguments[over]):
            return super().call_each(rule, arguments, over)
        like = form_of_result(rule, (*arguments[:over], arguments[over][0], *arguments[over + 1 :]))
        results = []
        for result in self._sandbox.call_each(rule.name, arguments, over):
            results.append(self._checked(result, like, f"The result of {rule.name}"))
        checkpoint()
        return results

    def end_step(self) -> str:
        return self._sandbox.take_printed()

    def failure(self, reason: str) -> RuleError:
        return RuleError(
            f"{reason.rstrip('.')}.".replace("?.", "?"), self._sandbox.line or 1, self._sandbox.take_printed()
        )

    def close(self) -> None:
        self._sandbox.close()

    def _steps(self, rule: Editable, arguments: tuple[Any, ...], like: Any) -> Iterator[Any]:
        most = None if rule.most_steps is None else rule.apply(rule.most_steps, arguments)
        for number, item in enumerate(self._sandbox.steps(rule.name, arguments)):
            if number == most:
                raise self.failure(
                    f"{rule.name} yields more than the {most:,} steps that are possible here, "
                    "so check that its loop ends."
                )
            yield self._checked(item, like, f"What {rule.name} yields")

    def _checked(self, result: Any, like: Any, what: str) -> Any:
        self.has_answered = True
        try:
            return conformed(result, like, what)
        except RuleError as error:
            raise self.failure(error.reason) from None


def form_of_result(rule: Editable, arguments: tuple[Any, ...]) -> Any:
    if rule.returns is not None:
        return rule.apply(rule.returns, arguments)
    with running(Runner()):
        result = rule.function(*deepcopy(arguments))
        return next(result, None) if rule.is_generator else result
