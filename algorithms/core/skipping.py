"""Lets a run that nobody watches leave out the steps between its first and its last."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from algorithms.core.editable import runs_user_code
from algorithms.core.interruption import checkpoint
from algorithms.core.step import Step

T = TypeVar("T")
_wants_only_the_result = ContextVar("wants_only_the_result", default=False)


class Ending(NamedTuple):
    """The last step of a run, and the number of updates that led to it."""

    number: int
    step: Step[Any]


def is_watched() -> bool:
    """Whether every step is needed. Ask after the first step, which is made before anyone decides that.

    The user's code always runs step by step, since it may print or fail at any of them.
    """
    return not _wants_only_the_result.get() or runs_user_code()


def result_of(steps: Iterable[Step[Any]]) -> Ending:
    """Run to the end, and let the learner skip steps on the way."""
    token = _wants_only_the_result.set(True)
    try:
        number = -1
        for step in steps:
            number += 1 + step.skipped
    finally:
        _wants_only_the_result.reset(token)
    return Ending(number, step)


def updates_to_show(updates: Iterable[T]) -> Iterator[tuple[int, T]]:
    """Yield all the updates, or only the last if nobody watches. Each comes with the number skipped."""
    if is_watched():
        yield from ((0, update) for update in updates)
        return
    last: Any = None
    for last in enumerate(updates):  # noqa: B007
        checkpoint()
    if last is not None:
        yield last


def numbers_to_show(last: int) -> Iterator[tuple[int, int]]:
    """Like `updates_to_show`, for a learner that can make any step from its number, 0 to `last`."""
    yield 0, 0
    if is_watched():
        yield from ((0, number) for number in range(1, last + 1))
    elif last:
        yield last - 1, last
