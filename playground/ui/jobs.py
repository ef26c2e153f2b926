"""Giving a model's trainer its next job, after an edit or a playback command."""

from dataclasses import replace
from functools import cache, partial
from typing import NoReturn

from algorithms.core.step import AnyStep
from playground.engine.run import Approach, Job
from playground.engine.snapshots import restoring
from playground.engine.track import Track
from playground.figures.runs import job_for
from playground.figures.status import STOPPED_FOR_TYPING, WAITS_FOR_CODE
from playground.sandbox.rule_text import is_unwritten
from playground.sandbox.user_code import code_of
from playground.scene.scene import ModelEntry, Scene
from playground.scene.trained import Snapshot
from playground.workbench.model_edits import keeps_weights
from playground.workbench.painter import Painter
from playground.workbench.registry import workbench_of


def approach_after_edit(old: ModelEntry, new: ModelEntry) -> Approach:
    if not new.learner.resumes_after_edit:
        return Approach.SOLVE
    if old.learner.user_code != new.learner.user_code:
        return Approach.ANIMATE
    resumes = (
        old.learner.resumes_after_edit and old.start == new.start and keeps_weights(old.learner, new.learner)
    )
    return Approach.RESUME if resumes else Approach.ANIMATE


def load(
    track: Track,
    scene: Scene,
    painter: Painter,
    approach: Approach,
    continues_gesture: bool,
    replacement: AnyStep | None,
    saved: Snapshot | None,
) -> None:
    """Begin a new version of the track's run, from a saved model if one is given."""
    track.version += 1
    if track.has_unrun_code and approach is Approach.RESUME:
        approach = Approach.ANIMATE  # the weights in view came from other code
    track.has_unrun_code = False
    if not continues_gesture:  # within a drag, a frame that is one move behind is still progress
        track.oldest_shown = track.version
    if track.split is None or approach is not Approach.RESUME:
        track.split = cache(partial(workbench_of(scene).held_out.split, scene, track.entry))
    job = job_for(
        scene,
        track.entry,
        painter,
        approach,
        version=track.version,
        continues_gesture=continues_gesture,
        replacement=replacement,
        split=track.split,
    )
    if is_unwritten(code_of(track.entry.learner) or ""):
        job = _stopped(job, WAITS_FOR_CODE)
    if job.approach is not Approach.RESUME:
        track.began_at, track.restored, track.restoring = track.version, None, None
    if saved is not None and (state := saved.state) is not None:
        job = restoring(job, track.entry.learner, state)
        track.restored, track.restoring = saved, job
    track.job = job
    track.trainer.load(job, painter)


def hold(track: Track, painter: Painter, is_playing: bool) -> None:
    """While the user types code, keep a run that is at rest in view, and stop any other."""
    is_at_rest = track.trainer.has_answered(track.frame) and (track.has_ended or not is_playing)
    if not (is_at_rest or track.has_unrun_code) and track.job is not None:
        track.version = track.oldest_shown = track.began_at = track.version + 1
        track.job = _stopped(replace(track.job, version=track.version), STOPPED_FOR_TYPING)
        track.trainer.load(track.job, painter)
    track.has_unrun_code = True


def _stopped(job: Job, reason: str) -> Job:
    def begin(start: object) -> NoReturn:
        raise ValueError(reason)

    return replace(job, begin=begin, approach=Approach.ANIMATE)
