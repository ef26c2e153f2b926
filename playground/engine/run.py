"""One run: its steps so far, the one in view, and where it is heading. No Qt, and no threads."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from algorithms.core.step import AnyStep
from playground.clock import busy_time
from playground.engine.curves import CurveRecorder, Sampler
from playground.engine.pace import MAX_SPEED, Pace
from playground.engine.timeline import Moment, Timeline


class Approach(Enum):
    ANIMATE = auto()  # from the first step, at the set pace
    SOLVE = auto()  # from the first step to the last at full speed, unless paused
    INSTANT = auto()  # the same, even when paused: there is nothing to watch
    CARRY_ON = auto()  # from the step in view


@dataclass(frozen=True)
class Job:
    version: int
    begin: Callable[[AnyStep | None], Iterator[AnyStep]]  # given the step to carry on from
    sampler: Sampler
    approach: Approach
    sparseness: float = 0.01  # the gap between samples, as a share of the steps so far
    continues_gesture: bool = False
    replacement: AnyStep | None = None  # carry on from this instead, as a step of its own


class Run:
    def __init__(self) -> None:
        self.timeline, self.curves, self.pace = Timeline(), CurveRecorder(), Pace()
        self.job: Job | None = None
        self.current: Moment | None = None
        self.problem = ""  # why there are no steps, or no more
        self.playing = True
        self.solving = False
        self.seconds = 0.0  # spent on training
        self._steps: Iterator[AnyStep] | None = None
        self._goal: Callable[[Moment], bool] | None = None

    @property
    def last_number(self) -> int:
        return self.timeline.moments[-1].number if self.timeline.moments else 0

    @property
    def finished(self) -> bool:
        """Whether there is no step after the one in view."""
        return self.current is None or (self._steps is None and self.current.number == self.last_number)

    @property
    def hurrying(self) -> bool:
        return not self.finished and (self.solving or self._goal is not None)

    def load(self, job: Job, now: float) -> None:
        self.job, self.problem, self._steps, self._goal = job, "", None, None
        origin = self.current if job.approach is Approach.CARRY_ON else None
        if (
            origin is not None
            and job.replacement is None
            and (origin.number == 0 or origin.step.has_diverged)
        ):
            origin = None
        if origin is None:
            self._forget_steps()
            self.seconds = 0.0
        start = None if origin is None else job.replacement or origin.step
        try:
            modules = None
            while modules != len(sys.modules):  # a library's first import is no part of the training time
                modules, started = len(sys.modules), busy_time()
                steps = job.begin(start)
                first = next(steps)
        except ValueError as error:
            self.fail(str(error))
            return
        if origin is not None and first.began_afresh:
            self._forget_steps()  # the earlier models speak of other data
            origin, self.seconds = None, 0.0
        self.seconds += busy_time() - started
        number = 0 if origin is None else origin.number + (job.replacement is not None)
        self.timeline.branch(number, first)
        self.curves.branch(number, mark=origin is not None and not job.continues_gesture)
        self._arrive(steps)
        self.solving = job.approach is Approach.INSTANT or (job.approach is Approach.SOLVE and self.playing)
        self.pace.start(now, resumed=job.approach is Approach.CARRY_ON)

    def fail(self, problem: str) -> None:
        self._forget_steps()
        self.problem, self._steps = problem, None

    def play(self, playing: bool, now: float) -> None:
        self.playing, self._goal = playing, None
        self.solving = self.solving and (
            playing or (self.job is not None and self.job.approach is Approach.INSTANT)
        )
        self.pace.start(now, resumed=False)

    def seek(self, number: int) -> None:
        self.playing, self.solving, self._goal = False, False, None
        if self.current is not None:
            self.current = self.timeline.moments[self.timeline.position(number)]

    def step(self, forwards: bool, whole_epoch: bool) -> None:
        self.playing, self.solving, self._goal = False, False, None
        if self.current is None:
            return
        origin = self.current.number

        def stops(moment: Moment) -> bool:
            return not whole_epoch or moment.step.ends_epoch or not moment.step.epoch

        if forwards:
            self._goal = lambda moment: moment.number > origin and stops(moment)
            self.advance(0.0, lambda: True)  # at once, so that quick presses add up
        else:
            earlier = reversed(self.timeline.moments[: self.timeline.position(origin)])
            self.current = next(filter(stops, earlier), self.timeline.moments[0])

    def wait(self, now: float) -> float | None:
        """Seconds until `advance` has something to do, or None if it never will by itself."""
        if self.hurrying:
            return 0.0
        return self.pace.wait(now) if self.playing and not self.finished else None

    def advance(self, now: float, should_yield: Callable[[], bool]) -> None:
        """Take the steps that are due, until `should_yield` says that it is time for something else."""
        hurrying = self.hurrying
        allowed = float("inf") if hurrying else self.pace.earned(now) * self.playing
        started, taken = busy_time(), 0
        while taken + 1 <= allowed and (self._steps is not None or not self.finished):
            taken += self._move_on()
            assert self.current is not None
            if self._goal is not None and self._goal(self.current):
                self._goal = None
                break
            if self.current.step.begins_phase and not hurrying and self.pace.speed is None:
                self.pace.start(now)
                taken = 0
                break
            if should_yield():
                break
        self.seconds += busy_time() - started
        if not hurrying:
            self.pace.spend(taken)
        self.solving = self.solving and not self.finished

    def _forget_steps(self) -> None:
        self.timeline, self.curves = Timeline(self.timeline.max_bytes), CurveRecorder()
        self.current = None

    def _move_on(self) -> int:
        """Replay the next kept step, or train a new one. Returns how many steps that passes."""
        assert self.current is not None
        number = self.current.number
        if self.current is not self.timeline.moments[-1]:
            self.current = self.timeline.moments[self.timeline.position(number) + 1]
            return self.current.number - number
        steps, self._steps = self._steps, None  # if it raises, it cannot be asked again
        assert steps is not None
        self.timeline.append(next(steps), hurried=self.pace.speed == MAX_SPEED and self._goal is None)
        self._arrive(steps)
        return 1

    def _arrive(self, steps: Iterator[AnyStep]) -> None:
        assert self.job is not None
        self.current = self.timeline.moments[-1]
        self._steps = steps if self.current.step.outcome is None else None
        self.curves.offer(self.current.number, self.current.step, self.job.sampler, self.job.sparseness)
        self.curves.limit_backlog(self.current.stretch.step_bytes)
