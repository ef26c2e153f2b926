"""One model's run, as the GUI thread knows it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from playground.engine.frame import Frame
from playground.engine.run import Job
from playground.engine.snapshots import snapshot, snapshot_after_edit
from playground.engine.trainer import Trainer
from playground.scene.examples import Split
from playground.scene.scene import ModelEntry
from playground.scene.trained import Snapshot


@dataclass(eq=False)
class Track:
    trainer: Trainer
    entry: ModelEntry
    memory: dict[str, Any] = field(default_factory=dict)  # shared by the run's painters
    frame: Frame | None = None
    furthest: Frame | None = None  # of this version
    announced: bool = True
    cut_short: bool = False
    has_unrun_code: bool = False  # the user has typed in the model's code since this run began
    version: int = 0
    oldest_shown: int = 0  # frames of earlier versions are stale
    job: Job | None = None  # the newest
    split: Callable[[], Split] | None = None  # kept for as long as the data stays the same
    began_at: int = 0  # the version of the latest job that did not resume
    restored: Snapshot | None = None  # what that job began with
    restoring: Job | None = None  # that job itself, if it began with a saved model
    told_of_leak: int = 0  # the last version for which the user was told about an avoided leak
    taken: tuple[object, Snapshot | None] = None, None  # the latest snapshot, and what it was taken of

    @property
    def has_ended(self) -> bool:
        """Whether this run has ended. A frame left over from an earlier run does not count."""
        return self.frame is not None and self.frame.finished and self.frame.version >= self.oldest_shown

    @property
    def shows_restored(self) -> bool:
        return self.restored is not None and self.version == self.began_at

    def receive(self, frame: Frame) -> None:
        self.frame, self.announced, known = frame, False, self.furthest
        is_further = known is None or known.version != frame.version or frame.number >= known.number
        if is_further and not frame.is_preview:
            self.furthest = frame

    def unrepeatable(self) -> Snapshot | None:
        """Return a snapshot of the model that is shown, or None if Restart would give the same model."""
        frame = self.frame
        if self.shows_restored or frame is None or frame.version < self.began_at:
            return self.restored if self.shows_restored else self._restored_after_edit()
        if not frame.ancestry.is_resumed and frame.version == self.version:
            return None
        # If the user has rewound to the first step, store the furthest model so that the training is not
        # lost.
        return self._snapshot(frame if frame.number or self.furthest is None else self.furthest)

    def result(self) -> Snapshot | None:
        """The model at the end of the run, once that has been reached."""
        if self.has_unrun_code:
            return None
        if self.shows_restored:
            return self.restored
        frame = self.furthest
        has_ended = frame is not None and frame.finished and frame.version == self.version
        return self._snapshot(frame) if frame is not None and has_ended else None

    def _restored_after_edit(self) -> Snapshot | None:
        if self.restored is None or self.restoring is None or self.job is None:
            return None
        return snapshot_after_edit(self.entry.learner, self.restoring, self.job)

    def _snapshot(self, frame: Frame) -> Snapshot | None:
        """Return the frame's snapshot. The same model gives the same object, which makes comparisons fast."""
        assert self.job is not None
        subject = frame.step, self.version, frame.settled  # the loss curve is whole only once it has settled
        if subject != self.taken[0]:
            self.taken = subject, snapshot(self.entry.learner, frame, self.job)
        return self.taken[1]
