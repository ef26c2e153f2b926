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

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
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

    has_answered = False  # whether any result of the user's code has reached the learner

    def call(self, rule: Editable, arguments: tuple[Any, ...]) -> Any:
        checkpoint()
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


def runs_user_code() -> bool:
    """Whether calls of editable functions go to a runner now. If so, a fast form must not skip them."""
    return _runner.get() is not None


def call_each(function: Callable[..., Any], *arguments: Any, over: int) -> list[Any]:
    """An editable function's result for each row of `arguments[over]`, with few round trips to the runner."""
    return (_runner.get() or Runner()).call_each(function.editable, arguments, over)  # type: ignore[attr-defined]


def unusable(reason: str) -> RuleError:
    """The error to raise for a result of the user's code that has the right form but cannot be used."""
    return (_runner.get() or Runner()).failure(reason)


@contextmanager
def running(runner: Runner | None) -> Iterator[None]:
    token = _runner.set(runner)
    try:
        yield
    finally:
        _runner.reset(token)


def agrees(yours: Array | float, built_in: Array | float) -> bool:
    """Whether two results differ only by rounding.

    Where rounding would decide a tie or grow over many steps, a learner then goes on with the fast form's
    result. Right code thus gives exactly the built-in run, in whatever order it adds its numbers.
    """
    rounding = 1e-4 if np.asarray(built_in).dtype == np.float32 else 1e-10
    return bool(np.abs(np.subtract(yours, built_in)).max() <= rounding * np.abs(built_in).max())


def trial_places(X: Array) -> Array:
    """Some of the points, and places between them, at which to try a rule that only predicts."""
    some = X[:: len(X) // 50 + 1]
    return np.vstack([some, 0.4 * some + 0.6 * some[::-1], 0.45 * some + 0.55 * np.roll(some, 1, axis=0)])


def steps_with(runner: Runner | None, make_steps: Callable[[], Steps[Any]]) -> Steps[Any]:
    """Make each step with the runner in charge. What is computed later, such as a loss, is not affected."""
    with closing(runner or Runner()) as own:
        steps = None
        while True:
            try:
                with running(runner):
                    steps = steps or make_steps()
                    step = next(steps)
            except StopIteration as stop:
                return stop.value  # type: ignore[no-any-return]
            except (ArithmeticError, LookupError, ValueError) as error:
                if isinstance(error, RuleError) or not own.has_answered:
                    raise
                raise own.failure(f"The model cannot use what the code gave: {error}") from error
            printed = own.end_step()
            yield replace(step, printed=printed) if printed else step
