"""The thread that trains one run and computes its frames."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from algorithms.core.interruption import also_at_checkpoints
from algorithms.core.step import AnyStep
from playground.clock import busy_time
from playground.engine import schedule
from playground.engine.frame import Frame
from playground.engine.interpreter import collect_garbage
from playground.engine.pace import MAX_SPEED
from playground.engine.preview import Previewer
from playground.engine.run import Job, Run
from playground.engine.schedule import EDIT_BUDGET, FLAT_OUT_INTERVAL, PAINT_TIME, Draw, Situation
from playground.engine.schedule import FRAME_INTERVAL as FRAME_INTERVAL
from playground.engine.timeline import HISTORY_BYTES
from playground.engine.turn_lock import TURN_LOCK
from playground.engine.worker_thread import Interrupted, WorkerThread, explain

LEAST_TRAINING = 0.0036  # seconds, for all runs together, however late their frames are
SOLVE_PATIENCE = 0.1  # seconds of solving before an unfinished result is shown
DRAG_PATIENCE = 0.25  # during a drag, work gets this long to finish, or nothing would ever show


class Painter(Protocol):
    def paint(self, step: AnyStep, budget: float | None) -> Any:
        """A picture of the step in about `budget` seconds, or at full quality for None."""


class _Look(partial[object]):
    """A command that changes only how the run is drawn."""


class Trainer(WorkerThread):
    """Trains one run.

    The GUI thread sends it commands and receives its frames, with at most one frame in transit.
    """

    framed = Signal(object)
    _sent = Signal(object)
    grace = 0.05  # a run that stops between two steps can go on later as if it had never stopped

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._runs = 1
        self._run, self._previewer = Run(), Previewer()
        self._commands: deque[Job | Callable[[Run], object]] = deque()
        self._painter: Painter | None = None
        self._in_flight = self._dirty = self._refining = False
        self._is_draft = self._is_interleaving = False
        self._told = self._obeyed = self._delivered_version = 0
        self._give_up_at = float("inf")
        self._heard_at = self._shown_at = self._next_frame = self._next_sample = 0.0
        self._full_cost = float("inf")
        self._sent.connect(self._deliver)
        self._tidy = QTimer(self, singleShot=True, interval=round(1000 * PAINT_TIME))
        self._tidy.timeout.connect(lambda: collect_garbage())

    def load(self, job: Job, painter: Painter) -> None:
        self._told += 2
        self._commands.extend([lambda run: setattr(self, "_painter", painter), job])
        is_patient = job.continues_gesture and not self._previewer.is_shown
        self._give_up_at = min(self._give_up_at, self._heard_at + (DRAG_PATIENCE if is_patient else 0))
        self.wake()

    def look(self, painter: Painter) -> None:
        self.tell(_Look(lambda run: setattr(self, "_painter", painter)))

    def tell(self, command: Callable[[Run], object]) -> None:
        """Have the worker call `command` on its run."""
        self._told += 1
        self._commands.append(command)
        self.wake()

    def share(self, runs: int) -> None:
        """Say how many runs share the screen's time and the memory."""
        self._runs = runs
        self.tell(lambda run: setattr(run.timeline, "max_bytes", HISTORY_BYTES // runs))

    def shrink_history(self, history_bytes: int) -> None:
        """Reduce the memory used by the run's history. Call this only while the thread is stopped."""
        self._run.timeline.shrink_to(history_bytes)

    @property
    def was_interrupted(self) -> bool:
        """Whether `stop` came in the middle of a step. Ask this only while the thread is stopped."""
        return self._run.is_mid_step

    def has_answered(self, frame: Frame | None) -> bool:
        """Whether `frame` is the final picture after every command so far."""
        return frame is not None and frame.settled and frame.commands_obeyed == self._told

    def is_superseded(self) -> bool:
        if not self._commands:
            return False
        if self._refining:
            return True
        return time.perf_counter() >= self._give_up_at and any(
            isinstance(c, Job) for c in self._commands.copy()
        )

    def work(self) -> float | None:
        try:
            return self._work()
        except Exception as error:
            self._run.fail(explain(error))
            self._dirty = True
            return 0.0

    def _work(self) -> float | None:
        run = self._run
        if not self._must_catch_up():
            self._obey()
        if run.job is None:
            return None
        if run.solving and self._previewer.is_due:
            return self._preview(run.job)
        if self._previewer.is_shown and (left := self._shown_at + 2 * PAINT_TIME - time.perf_counter()) > 0:
            return left  # the window paints the edit and then the preview, which training would hold up
        was_solving = run.solving
        self._train()
        if self._stopping:
            return None
        if run.solving and self._previewer.is_shown:
            return 0.0  # the unfinished steps must not replace it
        if left := schedule.time_left_for_painting(self._situation()):
            return left
        if not was_solving or run.solving:  # a solved model is shown first, and its curve after
            interval = FLAT_OUT_INTERVAL if self._is_flat_out() else FRAME_INTERVAL
            self._catch_up_curves(time.perf_counter() + (0.03 if was_solving else interval / 4))
        action = schedule.next_action(self._situation(was_solving))
        if not isinstance(action, Draw):
            return action.seconds
        if action.refines:
            self._refine()
        else:
            self._publish(action.budget)
        return schedule.rest(self._situation()).seconds

    def _must_catch_up(self) -> bool:
        """A pause or a step refers to the result that the preview shows, so the run must reach that first."""
        if not (self._run.solving and self._previewer.is_shown):
            return False
        waiting = [command for command in self._commands.copy() if not isinstance(command, _Look)]
        return bool(waiting) and not any(isinstance(command, Job) for command in waiting)

    def _preview(self, job: Job) -> float | None:
        assert self._painter is not None
        if self._in_flight:
            return None  # its arrival wakes the trainer
        if (step := self._previewer.last_step(job)) is None:
            return 0.0
        self._begin_turn()
        self._send(self._previewer.frame(self._run, step, self._painter.paint(step, EDIT_BUDGET)))
        self._shown_at = time.perf_counter()
        return 0.0

    def _train(self) -> None:
        run, clock = self._run, time.perf_counter
        if run.solving:
            self._advance(clock() + SOLVE_PATIENCE)
        elif not (self._dirty and self._is_at_start()):  # the start is always seen
            # A thread that has waited long for its turn must not spend all of it on the picture.
            least = LEAST_TRAINING / max(self._runs, 3) if TURN_LOCK.is_wanted else 0.0003
            self._advance(max(self._next_frame, clock() + least))

    def _is_at_start(self) -> bool:
        return self._run.current is not None and self._run.current.number == 0

    def _advance(self, deadline: float) -> None:
        """Train until the deadline. A new command stops it early, unless the run is solving."""
        run, clock, shown = self._run, time.perf_counter, self._run.current
        commands = () if run.solving else self._commands
        run.advance(clock(), lambda: clock() > deadline or bool(commands) or self._stopping)
        self._dirty |= run.current is not shown

    def _situation(self, was_solving: bool = False) -> Situation:
        run, now = self._run, time.perf_counter()
        return Situation(
            now,
            step_due_in=run.wait(now),
            hurrying=run.hurrying or run.pace.rate > schedule.UNRESTING_RATE,
            finished=run.finished,
            was_solving=was_solving,
            curves_behind=self._wants_samples(),
            changed=self._dirty,
            is_draft=self._is_draft,
            in_flight=self._in_flight,
            shown_at=self._shown_at,
            next_frame=self._next_frame,
            runs=self._runs,
            full_cost=self._full_cost,
        )

    def _obey(self) -> None:
        self._heard_at, self._give_up_at = time.perf_counter(), float("inf")
        commands = [self._commands.popleft() for _ in range(len(self._commands))]
        jobs = deque(command for command in commands if isinstance(command, Job))
        for position, command in enumerate(commands):
            self._dirty, self._obeyed = True, self._obeyed + 1
            try:
                if not isinstance(command, Job):
                    command(self._run)
                    self._previewer.is_due |= self._previewer.is_shown  # the view may have changed
                    continue
                self._previewer.expect(jobs.popleft())
                if jobs:
                    self._run.skip(command, jobs[0], time.perf_counter())
                else:
                    self._run.load(command, time.perf_counter())
            except BaseException:
                self._commands.extendleft(reversed(commands[position + 1 :]))
                self._give_up_at = 0.0
                raise

    def _is_flat_out(self) -> bool:
        run = self._run
        return run.pace.speed == MAX_SPEED and run.playing and not (run.finished or run.solving)

    def _wants_samples(self) -> bool:
        """Slow losses get at most half of the time while the run moves, or they would hold up its frames."""
        run, now = self._run, time.perf_counter()
        return run.curves.is_behind and (now >= self._next_sample or not Situation(now, run.wait(now)).moving)

    def _catch_up_curves(self, deadline: float) -> None:
        with also_at_checkpoints(self._keep_moving):
            while self._wants_samples() and (started := time.perf_counter()) < deadline:
                self._run.curves.sample_one()
                if (cost := time.perf_counter() - started) > FRAME_INTERVAL:
                    self._next_sample = started + 2 * cost
                self._checkpoint()

    def _keep_moving(self) -> None:
        """Publish a frame that becomes due while a loss is computed, which takes several frames on large
        data.
        """
        run, now = self._run, time.perf_counter()
        if self._is_interleaving or self._commands or run.solving or self._is_at_start():
            return
        # Look half a frame ahead, since the steps must still be taken and the next checkpoint may be too
        # late.
        situation = self._situation()._replace(now=now + FRAME_INTERVAL / 2, changed=True)
        if situation.step_due_in == 0 and isinstance(action := schedule.next_action(situation), Draw):
            self._is_interleaving = True
            try:
                self._advance(now + FRAME_INTERVAL / 3)
                self._publish(action.budget)
            finally:
                self._is_interleaving = False

    def _refine(self) -> None:
        self._refining = True
        try:
            self._publish(None)
        except Interrupted:
            self._full_cost = float("inf")
            raise
        finally:
            self._refining = False

    def _publish(self, budget: float | None) -> None:
        run, started, busy_before = self._run, time.perf_counter(), busy_time()
        assert run.job is not None and self._painter is not None
        self._begin_turn()  # a draft that waited for the others' turns would be old before it is seen
        step = None if run.current is None else run.current.step
        picture = None if step is None else self._painter.paint(step, budget)
        self._shown_at = time.perf_counter()
        cost = busy_time() - busy_before
        if budget is None:
            self._full_cost = cost
        self._is_draft = step is not None and (budget is not None or run.curves.is_behind)
        self._next_frame = schedule.next_frame_time(self._situation(), started, cost, self._is_flat_out())
        self._dirty, frame = False, Frame.of(run, picture, not self._is_draft, self._obeyed - run.hurrying)
        self._previewer.note(frame)
        self._send(frame)

    def _send(self, frame: Frame) -> None:
        self._in_flight = True
        self._sent.emit(frame)

    @Slot(object)
    def _deliver(self, frame: Frame) -> None:
        self._in_flight = False
        self._wake_up.set()
        if not self._stopping:
            self.framed.emit(frame)
        if (frame.settled or frame.version != self._delivered_version) and not self._tidy.isActive():
            self._tidy.start()
        self._delivered_version = frame.version
        collect_garbage(in_mid_run=True)
