"""Pure functions that decide what a trainer does next. Times are in seconds."""

from typing import NamedTuple

FRAME_INTERVAL = 1 / 72  # frames come unevenly, so a 60 Hz screen needs more than 60 of them a second
FLAT_OUT_INTERVAL = 1 / 20  # at Max speed, since every frame is taken from training
SETTLE_TIME = 0.07  # of quiet, before a draft is drawn again in full
MOVING_BUDGET = 0.002  # for the picture of a run in motion
EDIT_BUDGET = 0.005  # and for the first picture after an edit
PAINT_TIME = 0.015  # the window paints a result sooner if the worker leaves it the GIL for this long
QUICK_ENOUGH = 0.02  # a full picture that takes less needs no draft
UNRESTING_RATE = 50 / FRAME_INTERVAL  # steps a second, above which resting would fall behind


class Situation(NamedTuple):
    now: float
    step_due_in: float | None = None  # None if no step will come by itself
    hurrying: bool = False  # the steps are wanted as fast as they can be made
    finished: bool = False
    was_solving: bool = False  # this turn's training was a solve, which has held the picture back
    curves_behind: bool = False
    changed: bool = False  # the latest frame no longer shows the run
    is_draft: bool = False  # the latest frame is not at full quality
    in_flight: bool = False  # the window has not yet taken the latest frame
    shown_at: float = 0.0
    next_frame: float = 0.0
    runs: int = 1  # that share the screen
    full_cost: float = float("inf")  # of the latest picture at full quality

    @property
    def frame_interval(self) -> float:
        return FRAME_INTERVAL * max(1, self.runs / 4.8)

    @property
    def moving(self) -> bool:
        return self.step_due_in is not None and self.step_due_in < SETTLE_TIME


class Draw(NamedTuple):
    budget: float | None  # None for full quality
    refines: bool = False  # it only improves on a draft, so any command may interrupt it


class Rest(NamedTuple):
    seconds: float | None  # None for until woken


def next_action(s: Situation) -> Draw | Rest:
    """After a turn of training: draw a frame, or leave the processor to the others."""
    frame_is_due = s.now >= s.next_frame - (0 if s.moving else FRAME_INTERVAL / 2)
    if frame_is_due and not s.in_flight:
        if s.changed and s.moving:
            return Draw(MOVING_BUDGET / max(1, s.runs / 2))
        if s.changed:
            return Draw(None if s.full_cost < QUICK_ENOUGH and not s.was_solving else EDIT_BUDGET)
        if s.is_draft and not s.moving and not s.curves_behind:
            unsettled = s.shown_at + SETTLE_TIME - s.now
            return Rest(unsettled) if unsettled > 0 else Draw(None, refines=True)
    return rest(s)


def rest(s: Situation) -> Rest:
    """Return how long the trainer can sleep."""
    until_frame = max(s.next_frame - s.now, 0.0)
    if (s.hurrying and s.step_due_in == 0) or s.curves_behind:
        return Rest(0.0)
    if s.in_flight:  # its arrival wakes the trainer
        return Rest(None if s.step_due_in is None else max(s.step_due_in, until_frame, 0.001))
    if s.changed or (s.is_draft and not s.moving):
        return Rest(until_frame)
    return Rest(None if s.step_due_in is None else max(s.step_due_in, until_frame))


def time_left_for_painting(s: Situation) -> float:
    """Return how long to stay idle while the window paints a result, even if the curves are behind."""
    return max(s.shown_at + PAINT_TIME - s.now, 0.0) if s.finished and not s.changed else 0.0


def next_frame_time(s: Situation, started: float, cost: float, flat_out: bool) -> float:
    """Return when the next frame is due, after a picture that began at `started`.

    Frames keep a steady rate, but training gets at least as much time as the picture took, up to 0.1 seconds.
    """
    interval = max(s.frame_interval, FLAT_OUT_INTERVAL if flat_out else 0.0)
    on_time = max(s.next_frame + interval, started + interval / 4)
    return max(on_time, s.now + (0.0 if s.finished else min(cost, 0.1)))
