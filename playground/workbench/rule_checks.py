"""Comparing and tracing the rule of a scene's model. Both train it again, so call them on a worker."""

import re
from collections import defaultdict
from dataclasses import replace

from algorithms.core.editable import Editable, RuleError, Runner
from playground.sandbox.difference import Difference, Train, first_difference
from playground.sandbox.sandbox import KEPT_PRINTED, Variable
from playground.sandbox.tracing import Trace, trace_step
from playground.sandbox.user_code import SandboxRunner, code_of
from playground.scene.scene import ModelEntry, Scene
from playground.workbench.registry import workbench_of

Notes = dict[int, tuple[str, str]]  # by line: the variables in short, and in full


def difference_in(scene: Scene, entry: ModelEntry) -> Difference | None:
    """Where the run that Restart gives first differs from the built-in rule's, if it does."""
    return first_difference(entry.learner, _training(scene, entry))


def trace_in(scene: Scene, entry: ModelEntry, step: int) -> Trace:
    """The variables of the user's code, or else of the built-in rule, at a step of the run from Restart."""
    return trace_step(entry.learner, _training(scene, entry), step)


def notes_in(scene: Scene, entry: ModelEntry, step: int, shown: str) -> Notes:
    """The variables for each line of `shown`, which has the traced functions, perhaps among others."""
    text, variables = trace_in(scene, entry, step)
    traced, starts = _first_lines(text), _first_lines(shown)
    by_line: dict[int, list[Variable]] = defaultdict(list)
    for variable in variables:
        name = max(
            (name for name in traced if traced[name] <= variable.line), key=traced.__getitem__, default=""
        )
        if text == shown:
            by_line[variable.line].append(variable)
        elif name in starts:
            by_line[variable.line - traced[name] + starts[name]].append(variable)
    return {
        line: (", ".join(_note(each, len(found) > 2) for each in found), "\n".join(map(_note, found)))
        for line, found in by_line.items()
    }


def _first_lines(text: str) -> dict[str, int]:
    found = re.finditer(r"^def (\w+)", text, re.MULTILINE)
    return {each[1]: text.count("\n", 0, each.start()) + 1 for each in found}


def _note(variable: Variable, is_short: bool = False) -> str:
    name = "→" if variable.name in ("return", "yield") else variable.name
    if variable.shape:
        return f"{name} {variable.shape}" if is_short else f"{name} {variable.shape} = {variable.value}"
    return f"{name} {variable.value}" if name == "→" else f"{name} = {variable.value}"


def printed_in(scene: Scene, entry: ModelEntry, step: int) -> str:
    """The end of what the user's code prints up to this step of the run from Restart, or up to its error."""
    if (text := code_of(entry.learner)) is None or "print" not in text:
        return ""
    code = _PrintingCode(text, step)
    try:
        for number, _ in enumerate(_training(scene, entry)(entry.learner.with_user_code(code))):
            if number == step:
                break
    except RuleError as error:
        code.add(error.printed)
    return code.printed


class _PrintingCode:
    """Collects the output itself, because a run that fails never yields the step before the failure."""

    def __init__(self, text: str, step: int) -> None:
        self._text, self._steps_left, self.printed = text, step, ""

    def add(self, printed: str) -> str:
        if self._steps_left >= 0:
            self.printed = (self.printed + printed)[-KEPT_PRINTED:]
        self._steps_left -= 1
        return printed

    def start(self, rules: tuple[Editable, ...], seed: int) -> Runner:
        add = self.add

        class Collecting(SandboxRunner):
            def end_step(self) -> str:
                return add(super().end_step())

        return Collecting(self._text, rules, seed)


def _training(scene: Scene, entry: ModelEntry) -> Train:
    return lambda learner: workbench_of(scene).train(scene, replace(entry, learner=learner))
