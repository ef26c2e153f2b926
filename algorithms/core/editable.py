"""Functions of a rule that the user's code can replace.

While a learner with user code makes a step, each call of an `@editable` function goes to that code's
`Runner`. The program supplies the runner, which checks the code and runs it in another process.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, wraps
from typing import Any, Protocol, TypeVar, cast

import numpy as np

from algorithms.core.step import Steps

F = TypeVar("F", bound=Callable[..., Any])
_signature = cache(inspect.signature)


class RuleError(ValueError):
    """The user's code was refused, raised an error, passed a limit, or gave a result that cannot be used."""

    def __init__(self, reason: str, line: int | None = None, printed: str = "") -> None:
        super().__init__(reason if line is None else f"Line {line}: {reason}")
        self.reason, self.line, self.printed = reason, line, printed


@dataclass(frozen=True)
class Indices:
    """In `returns`: whole numbers from 0 to count − 1."""

    count: int
    shape: tuple[int, ...] = ()


@dataclass(frozen=True)
class OrNothing:
    """In `returns`: a result that may also be None."""

    like: Any


@dataclass(frozen=True, eq=False)
class Editable:
    function: Callable[..., Any]
    returns: Callable[..., Any] | None
    most_steps: Callable[..., int] | None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_generator(self) -> bool:
        return inspect.isgeneratorfunction(self.function)

    def apply(self, declared: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Call `returns` or `most_steps` with those of the function's arguments that it names."""
        named = dict(zip(_signature(self.function).parameters, arguments, strict=True))
        return declared(*(named[name] for name in _signature(declared).parameters))


class Runner:
    """Runs the editable functions of one run. This base class runs the built-in ones."""

    def call(self, rule: Editable, arguments: tuple[Any, ...]) -> Any:
        return rule.function(*arguments)

    def call_each(self, rule: Editable, arguments: tuple[Any, ...], over: int) -> list[Any]:
        """The result for each row of `arguments[over]`."""
        return [rule.function(*arguments[:over], row, *arguments[over + 1 :]) for row in arguments[over]]

    def end_step(self) -> str:
        """Called after each step. Returns what the code has printed during it."""
        return ""

    def failure(self, reason: str) -> RuleError:
        return RuleError(reason)

    def close(self) -> None:
        """Called when the run has ended, or is dropped."""


class UserCode(Protocol):
    """An immutable value, which a learner holds beside its settings."""

    def start(self, rules: tuple[Editable, ...], seed: int) -> Runner: ...


_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


def editable(
    returns: Callable[..., Any] | None = None, most_steps: Callable[..., int] | None = None
) -> Callable[[F], F]:
    """Let the user's code replace this function. It may use only NumPy, math and other editable functions.

    The user's result must have the form of the built-in one, which is computed to find that form. Where that
    is slow, or the result holds indices, `returns` gives an example of it from the arguments that it names.
    `most_steps` bounds a generator that the learner would otherwise follow for ever.
    """

    def decorate(function: F) -> F:
        rule = Editable(function, returns, most_steps)

        @wraps(function)
        def dispatch(*arguments: Any, **named: Any) -> Any:
            if (runner := _runner.get()) is None:
                return function(*arguments, **named)
            bound = _signature(function).bind(*arguments, **named)
            bound.apply_defaults()
            return runner.call(rule, bound.args)

        dispatch.editable = rule  # type: ignore[attr-defined]
        return cast(F, dispatch)

    return decorate


def editable_of(function: Any) -> Editable | None:
    return getattr(function, "editable", None)


def current_runner() -> Runner | None:
    return _runner.get()


@contextmanager
def running(runner: Runner | None) -> Iterator[None]:
    token = _runner.set(runner)
    try:
        yield
    finally:
        _runner.reset(token)


def steps_with(start: Callable[[], Runner], make_steps: Callable[[], Steps[Any]]) -> Steps[Any]:
    """Make each step with the runner in charge. What is computed later, such as a loss, is not affected."""
    with closing(start()) as runner:
        steps = None
        while True:
            try:
                with running(runner):
                    steps = steps or make_steps()
                    step = next(steps)
            except StopIteration as stop:
                return stop.value  # type: ignore[no-any-return]
            except (ArithmeticError, LookupError, np.linalg.LinAlgError) as error:
                raise runner.failure(
                    f"The model cannot use the values that the code gave: {error}."
                ) from error
            printed = runner.end_step()
            yield replace(step, printed=printed) if printed else step
