"""Progress reports at a steady pace."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

_INTERVAL = 0.01


class ProgressReporter:
    """Reports progress at most 100 times a second, and never backwards.

    It is cheap enough to call for every row.
    """

    def __init__(self, progress: Callable[[float], None] | None = None) -> None:
        self._progress = progress
        self._share = 0.0
        self._due = 0.0

    def __call__(self, share: float = 0.0) -> None:
        if self._progress and monotonic() >= self._due:
            self._share = max(self._share, share)
            self._progress(self._share)
            self._due = monotonic() + _INTERVAL

    def during(self, work: Callable[[], T]) -> T:
        """Keep reporting during one long call into a library, so that the user can still cancel."""
        if not self._progress:
            return work()
        helper = ThreadPoolExecutor(1)
        result = helper.submit(work)
        try:
            while not wait([result], _INTERVAL).done:
                self()
        finally:
            helper.shutdown(wait=result.done())
        return result.result()
