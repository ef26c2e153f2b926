"""What is happening, in a sentence."""

from typing import Any, Protocol

from algorithms.core.learner import Learner
from algorithms.core.step import Step
from playground.pictures.wording import outcome_text
from playground.scene.scene import Scene


class Progress(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def last_number(self) -> int: ...
    @property
    def problem(self) -> str: ...
    @property
    def step(self) -> Step[Any] | None: ...


def banner(scene: Scene, progress: Progress) -> tuple[str, bool]:
    """What to say on the canvas itself, if anything, and whether it is trouble."""
    step = progress.step
    if scene.workbench.withheld(scene):
        return "", False
    if step is None and (invitation := scene.workbench.invitation(scene)):
        return invitation, False
    if step is None:
        return progress.problem, True
    if step.outcome is not None and step.outcome.status == "diverged":
        return outcome_text(step.outcome, progress.number, iterative=True), True
    return step.note, False


def status_text(
    scene: Scene,
    learner: Learner,
    progress: Progress,
    playing: bool,
    others_unfinished: bool = False,
    resumes: bool = True,
) -> str:
    step, resumes = progress.step, resumes and learner.carries_on
    if waiting := scene.workbench.withheld(scene):
        return waiting
    if step is not None and others_unfinished:
        paused = "Paused before every model has finished. Space plays, and the arrow keys step."
        return "This model has finished, and others are still training." if playing else paused
    if step is None:
        return scene.workbench.invitation(scene).partition("\n")[0] or progress.problem
    data = scene.workbench.describe(scene)
    if step.outcome is not None and progress.number == progress.last_number:
        if not progress.number and step.note:
            return step.note
        if not learner.iterative:
            return f"Fitted to {data}. {step.note}".strip()
        more = " Play trains on." if step.outcome.status == "stopped" and resumes else ""
        if not playing and not resumes:
            more = " Paused, so an edit goes back to the first step."
        return outcome_text(step.outcome, progress.number, learner.iterative) + more
    if not playing:
        return f"Paused at step {progress.number:,}. Space plays, and the arrow keys step."
    return (
        f"Replaying the run on {data}." if progress.number < progress.last_number else f"Training on {data}."
    )
