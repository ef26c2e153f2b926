"""The cases on which a coding task is checked. Nobody writes them by hand.

The page's model is trained, and the arguments of its functions are recorded. The lecturer's solution then
gives the answer for each. The visible cases come from the page's scene, and the others from seeded variants.
"""

import ast
import base64
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import Editable, RuleError, Runner
from algorithms.core.interruption import checkpoint
from playground.lessons.code_ties import leaves, nudged_arguments, with_ties_broken
from playground.lessons.lesson import CodingTask, Page
from playground.limits import UserError
from playground.sandbox import wire
from playground.sandbox.difference import is_close
from playground.sandbox.rule_text import functions_in, rule_text
from playground.sandbox.user_code import SandboxRunner
from playground.scene.scene import Scene
from playground.workbench.registry import workbench_of

HIDDEN_SEEDS = (7001, 7002, 7003)
MAX_STEPS, MAX_CALLS, MAX_BYTES_SEEN = 3000, 5000, 100_000_000  # whichever comes first ends a recording
MOST_CASES, FEWEST_CASES, CASE_BYTES = 12, 3, 60_000  # for each function in one run; large cases are fewer
MAX_ITEMS = 300  # that are compared, of what a generator yields


class Case(NamedTuple):
    function: str
    arguments: tuple[Any, ...]
    answer: Any  # as `answer_of` gives it
    ties: list[Array]  # for each array or number in the answer, the entries that a tie decides; or empty
    may_flip: bool  # the rows of a square matrix may be eigenvectors, whose signs are arbitrary


def solution_text(page: Page) -> str:
    assert page.content.coding is not None
    return page.content.coding.solution or rule_text(_learner(page))


def starter_text(page: Page) -> str:
    assert page.content.coding is not None
    return page.content.coding.starter or rule_text(_learner(page), starter=True)


def visible_cases(page: Page) -> list[Case]:
    """Raises UserError if the solution cannot be used. It trains and runs code, so call it on a worker."""
    assert page.content.coding is not None
    return _unpacked(page.content.coding) if page.content.coding.withheld else _cases(page, [page.scene])


def marking_cases(page: Page) -> list[Case]:
    return [*visible_cases(page), *_cases(page, [_variant(page.scene, seed) for seed in HIDDEN_SEEDS])]


def packed_cases(page: Page) -> str:
    """The visible cases as text, for a student's copy."""
    return base64.b64encode(wire.pack([tuple(case) for case in visible_cases(page)])).decode()


def answer_of(runner: Runner, rule: Editable, arguments: tuple[Any, ...]) -> Any:
    """The result, or a list of what a generator yields."""
    checkpoint()
    result = runner.call(rule, deepcopy(arguments))
    if not rule.is_generator:
        return result
    items = []
    for item in islice(result, MAX_ITEMS):
        checkpoint()
        items.append(item)
    return items


def _learner(page: Page) -> Any:
    return page.scene.models[0].learner


def _unpacked(task: CodingTask) -> list[Case]:
    with suppress(ValueError, TypeError):
        if message := wire.read(io.BytesIO(base64.b64decode(task.cases))):
            cases = [Case(*each) for each in wire.unpack(*message)]
            if all(isinstance(case.function, str) and isinstance(case.arguments, tuple) for case in cases):
                return cases
    raise UserError("The lesson's cases for this coding task are damaged.")


def _variant(scene: Scene, seed: int) -> Scene:
    """Other data, and slightly smaller constants, so that code cannot pass by leaving out a discount of 1."""
    scene, rng = workbench_of(scene).homework.reseeded(scene, seed), np.random.default_rng(seed)
    learner = scene.models[0].learner.changed(seed=seed)
    for name in learner.applicable():
        if isinstance(value := getattr(learner, name), float):
            with suppress(ValueError):  # the setting has a lower bound
                learner = learner.changed(**{name: value * rng.uniform(0.8, 0.95)})
    return replace(scene, models=(replace(scene.models[0], learner=learner),))


def _asked(page: Page) -> list[Editable]:
    """The functions that the solution defines and the starter code names, unless it gives them complete."""
    solved, starter = functions_in(solution_text(page)), starter_text(page)
    rules = [rule for rule in _learner(page).editable_rule() if rule.name in solved]
    named = [rule for rule in rules if re.search(rf"\bdef {rule.name}\b", starter)]  # it need not parse
    given = {name: ast.dump(function) for name, function in functions_in(starter).items()}
    return [rule for rule in named or rules if given.get(rule.name) != ast.dump(solved[rule.name])]


def _cases(page: Page, scenes: list[Scene]) -> list[Case]:
    text, rules, cases = solution_text(page), _learner(page).editable_rule(), []
    try:
        with closing(SandboxRunner(text, rules, 0)) as solution:
            if not (asked := _asked(page)):
                raise UserError("The starter code is the same as the solution, so nothing is left to write.")
            calls = [call for scene in scenes for call in _recorded_calls(scene)]
            with closing(SandboxRunner(with_ties_broken(text), rules, 0)) as other_ties:
                for rule in asked:
                    found = [
                        _case(text, solution, other_ties, rule, given) for own, given in calls if own is rule
                    ]
                    # If ties decide everything, they are part of the rule, as θ = 0 is for the perceptron.
                    cases += [case for case, is_tied in found if not is_tied] or [case for case, _ in found]
    except RuleError as error:
        raise UserError(f"The solution fails. {error}") from None
    if not cases:
        raise UserError("The page's model never calls the functions that are to be written.")
    return cases


def _case(
    text: str, solution: Runner, other_ties: Runner, rule: Editable, arguments: tuple[Any, ...]
) -> tuple[Case, bool]:
    """The case, and whether ties or rounding decide so much of its answer that it is of no use."""
    answer = answer_of(solution, rule, arguments)
    right, others = leaves(answer), []
    is_choice = all(each.dtype.kind in "biu" for each in right)
    trials = [(solution, nudged) for nudged in nudged_arguments(arguments, is_choice)]
    for runner, given in [(other_ties, arguments), *trials]:
        with suppress(RuleError):
            others.append(leaves(answer_of(runner, rule, given)))
    others = [other for other in others if not is_close(tuple(other), tuple(right))]
    uses_axes = bool(re.search(r"\b(svd|eigh?)\(", text))
    case = Case(rule.name, arguments, answer, [], uses_axes)
    shapes = [each.shape for each in right]
    if not others or rule.is_generator or any([a.shape for a in o] != shapes for o in others):
        return case, bool(others)
    ties = [
        np.asarray(np.any([~np.isclose(other[at], each, 1e-7, 1e-9) for other in others], axis=0))
        for at, each in enumerate(right)
    ]
    is_tied = any(each.all() for each in ties)
    return (case if is_tied else case._replace(ties=ties)), is_tied


class _Recorder(Runner):
    """Runs the built-in rule, and keeps a random sample of its calls. It is also the learner's code."""

    def __init__(self) -> None:
        self.kept: dict[tuple[Editable, tuple[bool, ...]], list[tuple[Any, ...]]] = defaultdict(list)
        self._counts: Counter[object] = Counter()
        self._bytes, self._rng = 0, np.random.default_rng(0)

    def start(self, rules: tuple[Editable, ...], seed: int) -> Runner:
        return self

    def call(self, rule: Editable, arguments: tuple[Any, ...]) -> Any:
        size = sum(each.nbytes for each in leaves(arguments))
        # A rare branch, such as the end of an episode, gets its own cases.
        kind = rule, tuple(bool(each) for each in arguments if isinstance(each, bool | np.bool_ | None))
        room = max(FEWEST_CASES, min(MOST_CASES, CASE_BYTES // (size + 1)))
        self._counts[kind] += 1
        self._bytes += size
        if len(self.kept[kind]) < room:
            self.kept[kind].append(deepcopy(arguments))
        elif (place := self._rng.integers(self._counts[kind])) < room:
            self.kept[kind][place] = deepcopy(arguments)
        return rule.function(*arguments)

    def call_each(self, rule: Editable, arguments: tuple[Any, ...], over: int) -> list[Any]:
        return [self.call(rule, (*arguments[:over], row, *arguments[over + 1 :])) for row in arguments[over]]

    @property
    def has_enough(self) -> bool:
        return self._counts.total() > MAX_CALLS or self._bytes > MAX_BYTES_SEEN


def _recorded_calls(scene: Scene) -> Iterator[tuple[Editable, tuple[Any, ...]]]:
    recorder, entry = _Recorder(), scene.models[0]
    steps = workbench_of(scene).train(scene, replace(entry, learner=entry.learner.with_user_code(recorder)))
    for _ in islice(steps, MAX_STEPS):
        if recorder.has_enough:
            break
    return ((rule, arguments) for (rule, _), calls in recorder.kept.items() for arguments in calls)
