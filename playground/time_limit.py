"""A limit on the processor time of a computation that calls `checkpoint`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from algorithms.core.interruption import also_at_checkpoints
from playground.limits import UserError


class TooLong(BaseException):
    """The time limit has passed.

    It is not an Exception, because a study would treat that as one failed fit and continue.
    """


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    deadline = time.thread_time() + seconds

    def look_at_the_clock() -> None:
        if time.thread_time() > deadline:
            raise TooLong

    try:
        with also_at_checkpoints(look_at_the_clock), np.errstate(all="ignore"):
            yield
    except TooLong:
        raise UserError(f"Training takes more than {seconds:g} seconds, which is the limit.") from None
