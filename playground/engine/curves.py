"""Numbers sampled along a run, such as its loss."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import AnyStep

MAX_SAMPLES = 2_000
MAX_WAITING = 512
WAITING_BYTES = 30_000_000
Sampler = Callable[[AnyStep], tuple[float, ...]]


class Curves(NamedTuple):
    rows: Array  # the step's number, then what the sampler gave
    edits: tuple[int, ...]  # the steps at which the points or settings changed
    edit_epochs: tuple[int, ...] = ()  # the epoch or episode of each edit


NO_CURVES = Curves(np.zeros((0, 1)), ())


class CurveRecorder:
    """Records a run's curves.

    It samples every step at first and then fewer and fewer, so that sampling never takes longer than
    training.
    """

    def __init__(self, earlier: Array | None = None) -> None:
        self._curves = NO_CURVES if earlier is None else Curves(earlier, ())
        self._fresh: list[tuple[float, ...]] = []
        self._waiting: deque[tuple[int, AnyStep, Sampler]] = deque()
        self._origin = self._next = 0

    @property
    def is_behind(self) -> bool:
        return bool(self._waiting)

    def branch(self, number: int, mark: bool, epoch: int = 0) -> None:
        rows, edits, epochs = self.snapshot()
        self._waiting = deque(entry for entry in self._waiting if entry[0] < number)
        kept = rows[rows[:, 0] <= number][: np.searchsorted(rows[:, 0], number) + 1]
        marked = {edit: at for edit, at in zip(edits[-200:], epochs[-200:], strict=True) if edit < number}
        if mark:
            marked[number] = epoch
        self._curves = Curves(kept, tuple(marked), tuple(marked.values()))
        self._origin = self._next = number

    def offer(self, number: int, step: AnyStep, sampler: Sampler, sparseness: float) -> None:
        if number >= self._next or step.outcome is not None:
            self._waiting.append((number, step, sampler))
            self._next = number + 1 + int((number - self._origin) * sparseness)

    def limit_backlog(self, step_bytes: int) -> None:
        """Skip every other waiting step if training outruns sampling, since each is kept alive."""
        if len(self._waiting) > min(MAX_WAITING, max(4, WAITING_BYTES // max(step_bytes, 1))):
            first, *between, last = self._waiting
            self._waiting = deque([first, *between[1::2], last])

    def sample_one(self) -> None:
        number, step, sampler = self._waiting[0]
        self._fresh.append((number, *sampler(step)))
        self._waiting.popleft()

    def snapshot(self) -> Curves:
        """Return the curves. The same object is returned until something changes."""
        if self._fresh:
            rows = (
                np.vstack([self._curves.rows, self._fresh])
                if len(self._curves.rows)
                else np.array(self._fresh)
            )
            if len(rows) > MAX_SAMPLES:
                evenly = np.searchsorted(rows[:, 0], np.linspace(0, rows[-1, 0], MAX_SAMPLES // 2))
                rows = rows[np.union1d(evenly, [len(rows) - 1])]
            self._curves, self._fresh = self._curves._replace(rows=rows), []
        return self._curves
