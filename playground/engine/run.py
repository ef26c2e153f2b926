"""One run: its steps so far, the step that is shown, and its playback state. No Qt, and no threads."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from algorithms.core.arrays import Array
from algorithms.core.step import AnyStep
from playground.clock import busy_time
from playground.engine.curves import CurveRecorder, Sampler
from playground.engine.pace import MAX_SPEED, Pace
from playground.engine.timeline import Moment, Timeline
from playground.scene.examples import NO_EXAMPLES, ExampleSet, Split
from playground.scene.trained import MAX_SEEN


class Approach(Enum):
    ANIMATE = auto()  # from the first step, at the set pace
    SOLVE = auto()  # from the first step to the last at full speed, unless paused
    INSTANT = auto()  # the same, even when paused: there is nothing to watch
    RESUME = auto()  # from the step in view


@dataclass(frozen=True)
class Job:
    version: int
    begin: Callable[[AnyStep | None], Iterator[AnyStep]]  # given the step to resume from
    sampler: Sampler
    approach: Approach
    sparseness: float = 0.01  # the gap between samples, as a share of the steps so far
    continues_gesture: bool = False
    starts_from_last_solution: bool = False  # given a step, `begin` reaches the same result sooner
    replacement: AnyStep | None = None  # resume from this instead, as a step of its own
    split: Callable[[], Split] = Split  # called only if the run resumes
    first_number: int = 0  # these three are for a job that begins with a saved model
    seen: ExampleSet = NO_EXAMPLES
    curve: Array | None = None


class Ancestry(NamedTuple):
    """What a run's models have been trained on."""

    split: Callable[[], Split] = Split
    seen: ExampleSet = NO_EXAMPLES  # in addition to the training set of that split
    is_resumed: bool = False  # so Restart would give other models

    def all_seen(self) -> ExampleSet:
        split = self.split()
        return self.seen | split.training | split.inherited

    def seen_before(self, split: Callable[[], Split]) -> ExampleSet | None:
        """Return the new `seen` after resuming on this split, or None if a model might then be tested on
        examples that it trained on.
        """
        seen = self.seen if split is self.split else split().seen_before(self.split(), self.seen)
        return None if seen is None or len(seen) > MAX_SEEN else seen


class Run:
    def __init__(self) -> None:
        self.timeline, self.curves, self.pace = Timeline(), CurveRecorder(), Pace()
        self.job: Job | None = None
        self.current: Moment | None = None
        self.problem = ""  # why there are no steps, or no more
        self.ancestry = Ancestry()
        self.avoided_leak = False  # the latest job restarted training, since the model had seen its test data
        self.playing = True
        self.solving = False
        self.seconds = 0.0  # spent on training
        self._steps: Iterator[AnyStep] | None = None
        self.is_mid_step = False  # it stays true if the step is interrupted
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
        self._finish_restoring(job, now)
        self.job, self.problem, self._steps, self._goal = job, "", None, None
        self.is_mid_step = True
        origin = self.current if job.approach is Approach.RESUME else None
        if (
            origin is not None
            and job.replacement is None
            and (origin.number == 0 or origin.step.has_diverged)
        ):
            origin = None
        self.avoided_leak = origin is not None and not self._may_resume(job)
        if origin is None or self.avoided_leak:
            self._forget_steps()
            origin, self.seconds = None, 0.0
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
        if origin is not None and first.restarted:
            self._forget_steps()  # the earlier models were trained on other data
            origin, self.seconds = None, 0.0
        elif first.reordered:  # the earlier models cannot be drawn on this data
            self.timeline = Timeline(self.timeline.max_bytes)
        self.seconds += busy_time() - started
        if origin is None:
            self.ancestry = Ancestry(job.split, job.seen, is_resumed=job.first_number > 0)
            self.curves = CurveRecorder(job.curve)
        number = job.first_number if origin is None else origin.number + (job.replacement is not None)
        self.timeline.branch(number, first)
        self.curves.branch(number, origin is not None and not job.continues_gesture, first.epoch)
        self._arrive(steps)
        self.solving = job.approach is Approach.INSTANT or (job.approach is Approach.SOLVE and self.playing)
        self.pace.start(now, resumed=job.approach is Approach.RESUME)

    def skip(self, job: Job, following: Job, now: float) -> None:
        """Account for a job that will not run, because `following` has already replaced it."""
        if job.approach is not Approach.RESUME:
            self.job = job
            self.fail("")  # what follows must not resume from before it
        elif not following.continues_gesture:
            # Its data still counts as seen, or a point could be moved and held out unnoticed.
            self._finish_restoring(job, now)
            if self.current is not None and not self._may_resume(job):
                self.job = job
                self.fail("")

    def fail(self, problem: str) -> None:
        self._forget_steps()
        self.problem, self._steps, self.is_mid_step = problem, None, False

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

    def go_to(self, number: int) -> None:
        """Like `seek`, but also train as far as that step."""
        self.seek(number)
        if self.current is not None and self.last_number < number:
            self._goal = lambda moment: moment.number >= number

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

    def _may_resume(self, job: Job) -> bool:
        if (seen := self.ancestry.seen_before(job.split)) is not None:
            self.ancestry = Ancestry(job.split, seen, is_resumed=True)
        return seen is not None

    def _finish_restoring(self, job: Job, now: float) -> None:
        """If a saved model was still waiting to be loaded, load it now, since this job resumes from it."""
        earlier, is_empty = self.job, self.current is None and not self.problem
        if is_empty and earlier is not None and earlier.first_number and job.approach is Approach.RESUME:
            self.load(earlier, now)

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
        self.is_mid_step = True
        self.timeline.append(next(steps), hurried=self.pace.speed == MAX_SPEED and self._goal is None)
        self._arrive(steps)
        return 1

    def _arrive(self, steps: Iterator[AnyStep]) -> None:
        assert self.job is not None
        self.current, self.is_mid_step = self.timeline.moments[-1], False
        self._steps = steps if self.current.step.outcome is None else None
        self.curves.offer(self.current.number, self.current.step, self.job.sampler, self.job.sparseness)
        self.curves.limit_backlog(self.current.stretch.step_bytes)
