"""Taking the model of a run in order to store it, and beginning a run with a stored one."""

from collections.abc import Callable
from dataclasses import replace

from algorithms.core.arrays import Array
from algorithms.core.learner import Learner
from algorithms.core.step import AnyStep
from playground.engine.frame import Frame
from playground.engine.run import Ancestry, Job
from playground.scene.trained import Snapshot, TrainedState

STORED_SAMPLES = 400  # of the loss curve


def restoring(job: Job, learner: Learner, state: TrainedState) -> Job:
    """A job whose one step is the saved model."""
    train = job.begin
    return replace(
        job,
        begin=lambda _: iter([state.restored(learner, train)]),
        first_number=state.steps,
        seen=state.seen,
        curve=state.curve,
    )


def snapshot(learner: Learner, frame: Frame, job: Job) -> Snapshot | None:
    """Take a snapshot of the frame's model, for the data of the newest job.

    The frame may be older than that job.
    """
    step, number, ancestry = frame.step, frame.number, frame.ancestry
    if step is None or step.has_diverged or not number or not learner.resumes_after_edit:
        return None
    rows, is_moved = frame.curves.rows, frame.is_before_edit or frame.version != job.version

    def state() -> TrainedState | None:
        if is_moved:
            return _with_curve(_resumed(learner, number, lambda: step, ancestry, job), rows)
        return _with_curve(TrainedState.of(learner, number, step, ancestry.seen), rows)

    return Snapshot(number, state)


def snapshot_after_edit(learner: Learner, saved: Job, job: Job) -> Snapshot:
    """Take a snapshot of a `restoring` job's model, when an edit came before that job's first frame."""
    number, ancestry = saved.first_number, Ancestry(saved.split, saved.seen)

    def state() -> TrainedState | None:
        return _with_curve(
            _resumed(learner, number, lambda: next(saved.begin(None)), ancestry, job), saved.curve
        )

    return Snapshot(number, state)


def _with_curve(state: TrainedState | None, rows: Array | None) -> TrainedState | None:
    if state is None or rows is None or not len(rows := rows[rows[:, 0] <= state.steps]):
        return state
    return replace(state, curve=rows[:: 1 + len(rows) // STORED_SAMPLES])


def _resumed(
    learner: Learner, number: int, step: Callable[[], AnyStep], ancestry: Ancestry, job: Job
) -> TrainedState | None:
    """Return the model's state as it would resume under the job's data and settings, or None if it cannot."""
    if (seen := ancestry.seen_before(job.split)) is None:
        return None
    try:
        first = next(job.begin(step()))
    except ValueError:
        return None
    return None if first.restarted else TrainedState.of(learner, number, first, seen)
