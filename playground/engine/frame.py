"""One run as it stands at the step in view. It does not change, so any thread may read it."""

from dataclasses import dataclass, replace
from typing import Any

from algorithms.core.step import AnyStep
from playground.engine.curves import Curves
from playground.engine.run import Ancestry, Run
from playground.engine.timeline import Moment


@dataclass(frozen=True, eq=False)
class Frame:
    version: int
    number: int
    last_number: int
    finished: bool
    settled: bool  # at full quality, with its curves complete
    seconds: float
    curves: Curves
    problem: str
    step: AnyStep | None
    before: AnyStep | None  # the step before, if it is still kept
    moments: tuple[Moment, ...]  # a few hundred of the steps so far, ending with `step`
    picture: Any
    commands_obeyed: int
    ancestry: Ancestry
    is_before_edit: bool  # the run is rewound to a step that had other data or settings
    avoided_leak: bool
    is_preview: bool = False  # `step` is the last step, but the run has not reached it yet

    @classmethod
    def of(cls, run: Run, picture: Any, settled: bool = True, commands_obeyed: int = 0) -> "Frame":
        assert run.job is not None
        current, timeline, before = run.current, run.timeline, None
        if current is not None:
            earlier = timeline.moments[timeline.position(current.number - 1)]
            before = earlier.step if earlier.number == current.number - 1 else None
        return cls(
            version=run.job.version,
            number=0 if current is None else current.number,
            last_number=run.last_number,
            finished=run.finished,
            settled=settled,
            seconds=run.seconds,
            curves=run.curves.snapshot(),
            problem=run.problem,
            step=None if current is None else current.step,
            before=before,
            moments=() if current is None else timeline.path_to(current.number),
            picture=picture,
            commands_obeyed=commands_obeyed,
            ancestry=run.ancestry,
            is_before_edit=current is not None and current.stretch is not timeline.moments[-1].stretch,
            avoided_leak=run.avoided_leak,
        )

    @property
    def path(self) -> tuple[AnyStep, ...]:
        return tuple(moment.step for moment in self.moments)

    def rewound(self, number: int) -> "Frame | None":
        """The frame at the last of `moments` that is not after this step. Its picture and curves stay."""
        if not (moments := tuple(moment for moment in self.moments if moment.number <= number)):
            return None
        last = moments[-1]
        before = moments[-2].step if len(moments) > 1 and moments[-2].number == last.number - 1 else None
        return replace(self, number=last.number, step=last.step, before=before, moments=moments)
