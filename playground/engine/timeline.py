"""The steps of a run, kept within a budget: all the recent ones, and fewer and fewer of the older."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core.step import AnyStep
from playground.footprint import footprint

HISTORY_BYTES = 120_000_000  # for all runs together; with the allocator's overhead it stays under 200 MB
MAX_STEPS = 8_000
PATH_STEPS = 240
RECENT_STEPS = 32  # that a hurried run keeps in full once it is longer than MAX_STEPS; they fit the cache


@dataclass(eq=False)
class _Stretch:
    """The steps between two edits. They share their data, which is freed only with the last of them."""

    shared_bytes: int
    step_bytes: int = 0
    length: int = 0


class Moment(NamedTuple):
    number: int
    step: AnyStep
    stretch: _Stretch


class Timeline:
    def __init__(self, max_bytes: int = HISTORY_BYTES) -> None:
        self.max_bytes = max_bytes
        self.moments: list[Moment] = []
        self.bytes = 0

    def position(self, number: int) -> int:
        """The place in `moments` of the last kept step at or before this number."""
        return max(bisect_right(self.moments, number, key=lambda moment: moment.number) - 1, 0)

    def path_to(self, number: int) -> tuple[Moment, ...]:
        """Return a sample of the steps up to `number`: all the first ones, then later ones at a power-of-two
        stride.
        """
        end = self.position(number)
        stride = 1 << (end // PATH_STEPS).bit_length()
        first = min(end, PATH_STEPS // 4)
        return (*self.moments[:first], *self.moments[first:end:stride], self.moments[end])

    def branch(self, number: int, step: AnyStep) -> None:
        """Make `step` the one with this number, and forget whatever came from there on."""
        del self.moments[bisect_right(self.moments, number - 1, key=lambda moment: moment.number) :]
        self.moments.append(Moment(number, step, _Stretch(footprint(step, set()))))
        self._fit()

    def append(self, step: AnyStep, hurried: bool = False) -> None:
        number, previous, stretch = self.moments[-1]
        stretch.length += 1
        if stretch.length & (stretch.length - 1) == 0:  # measuring is slow, so only at powers of two
            seen: set[int] = set()
            footprint(previous, seen)
            stretch.step_bytes = max(stretch.step_bytes, footprint(step, seen))
        self.moments.append(Moment(number + 1, step, stretch))
        self.bytes += stretch.step_bytes
        if hurried and number > MAX_STEPS and min(stretch.length, len(self.moments) // 2) > RECENT_STEPS:
            self._drop_early(number)
        if self.bytes > self.max_bytes or len(self.moments) > MAX_STEPS:
            self._fit()

    def shrink_to(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self._fit()

    def _drop_early(self, number: int) -> None:
        """Drop a step that would be thinned out later anyway.

        Its memory is faster to reuse while it is cached.
        """
        earlier, old = self.moments[-RECENT_STEPS - 2 : -RECENT_STEPS]
        if old.number - earlier.number < 4 * number // MAX_STEPS:
            del self.moments[-RECENT_STEPS - 1]
            self.bytes -= old.stretch.step_bytes

    def _fit(self) -> None:
        self._count_bytes()
        while (self.bytes > 0.9 * self.max_bytes or len(self.moments) > MAX_STEPS) and len(self.moments) > 2:
            split = max(2, len(self.moments) // 2)
            numbers = np.array([moment.number for moment in self.moments[:split]])
            # Even spacing in √number keeps more of the start, where a model changes most.
            wanted = np.linspace(0, np.sqrt(numbers[-1]), split // 2, endpoint=False) ** 2
            self.moments[:split] = [self.moments[at] for at in np.unique(np.searchsorted(numbers, wanted))]
            self._count_bytes()

    def _count_bytes(self) -> None:
        stretches = [moment.stretch for moment in self.moments]
        self.bytes = sum(s.step_bytes for s in stretches) + sum(s.shared_bytes for s in set(stretches))
