"""The result of an edit, shown before the run that records every step has reached it."""

from dataclasses import replace
from typing import Any

from algorithms.core.skipping import result_of
from algorithms.core.step import AnyStep
from playground.clock import busy_time
from playground.engine.frame import Frame
from playground.engine.run import Approach, Job, Run
from playground.time_limit import time_limit

QUICK_RUN = 0.008  # seconds; a run that takes less needs no preview
LONGEST_PREVIEW = 0.25  # seconds
USEFUL_SHARE = 0.6  # of the time of the whole run
MOST_MISSES = 2  # in a row, after which this learner is taken to have no quicker way


class Previewer:
    """Finds a job's last step by skipping steps, and from the last solution if the learner can use one.

    The real run follows, so the timeline and the model at rest are always those that Restart gives.
    """

    def __init__(self) -> None:
        self.is_due = self.is_shown = False
        self._ending: Frame | None = None  # of the latest run that reached its end
        self._solution: AnyStep | None = None
        self._misses = 0

    def expect(self, job: Job) -> None:
        if job.approach is not Approach.SOLVE:
            self._ending, self._misses = None, 0
        is_slow = self._ending is not None and self._ending.seconds > QUICK_RUN
        self.is_due, self.is_shown = is_slow and self._misses < MOST_MISSES, False

    def note(self, frame: Frame) -> None:
        """Call this with each frame of the real run."""
        self.is_shown = False
        if frame.finished and frame.step is not None:
            self._ending, self._solution = frame, frame.step

    def last_step(self, job: Job) -> AnyStep | None:
        """The job's last step, or None if it cannot be found quickly."""
        assert self._ending is not None
        self.is_due, started, whole_run = False, busy_time(), self._ending.seconds
        outcome = None if self._solution is None else self._solution.outcome
        is_warm = job.starts_from_last_solution and outcome is not None and outcome.status == "converged"
        try:
            with time_limit(min(whole_run, LONGEST_PREVIEW)):
                step = result_of(job.begin(self._solution if is_warm else None)).step
        except ValueError:  # it took too long, or the real run will say what is wrong
            self._misses += 1
            return None
        self._misses = 0 if busy_time() - started < USEFUL_SHARE * whole_run else self._misses + 1
        self._solution = step
        return step

    def frame(self, run: Run, step: AnyStep, picture: Any) -> Frame:
        """The timeline and the curves stay as they were until the real run replaces them."""
        assert self._ending is not None and run.current is not None
        self.is_shown, earlier = True, self._ending
        return replace(
            Frame.of(run, picture, settled=False),
            step=step,
            before=None,
            moments=(run.current._replace(number=earlier.number, step=step),),
            number=earlier.number,
            last_number=earlier.last_number,
            seconds=earlier.seconds,
            curves=earlier.curves,
            is_preview=True,
        )
