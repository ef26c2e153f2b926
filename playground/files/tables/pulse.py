"""Progress reports at a steady pace."""

from collections.abc import Callable
from time import monotonic

_INTERVAL = 0.01


class Pulse:
    """Cheap to call for every row; passes the share on a hundred times a second, and never a lower one."""

    def __init__(self, progress: Callable[[float], None] | None = None) -> None:
        self._progress = progress
        self._share = 0.0
        self._due = 0.0

    def __call__(self, share: float = 0.0) -> None:
        if self._progress and monotonic() >= self._due:
            self._share = max(self._share, share)
            self._progress(self._share)
            self._due = monotonic() + _INTERVAL
