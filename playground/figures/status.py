"""What is happening, in a sentence."""

from typing import Any, Protocol

from algorithms.core.learner import Learner
from algorithms.core.step import Step
from playground.engine.frame import Frame
from playground.scene.scene import Scene
from playground.wording import outcome_text
from playground.workbench.registry import workbench_of

# These take the place of a run, but report no fault.
STOPPED_FOR_TYPING = "Training has stopped while you edit. Run the code to go on."
WAITS_FOR_CODE = "Write the code, and run it."
CODE_HINTS = (STOPPED_FOR_TYPING, WAITS_FOR_CODE)


class RunState(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def problem(self) -> str: ...
    @property
    def step(self) -> Step[Any] | None: ...


def banner(scene: Scene, run: RunState) -> tuple[str, bool]:
    """Return the text for the canvas's banner, and whether it reports a problem."""
    step = run.step
    if workbench_of(scene).homework.waiting_message(scene):
        return "", False
    if step is None and (hint := workbench_of(scene).empty_hint(scene)):
        return hint, False
    if step is None:
        return run.problem, run.problem not in CODE_HINTS
    if step.outcome is not None and step.outcome.status == "diverged":
        return outcome_text(step.outcome, run.number, iterative=True), True
    return step.note, False


def status_text(
    scene: Scene,
    learner: Learner,
    run: Frame,
    playing: bool,
    others_unfinished: bool = False,
    resumes: bool = True,
) -> str:
    step, resumes = run.step, resumes and learner.resumes_after_edit
    if waiting := workbench_of(scene).homework.waiting_message(scene):
        return waiting
    if step is not None and others_unfinished:
        paused = "Paused before every model has finished. Space plays, and the arrow keys step."
        return "This model has finished, and others are still training." if playing else paused
    if step is None:
        return workbench_of(scene).empty_hint(scene).partition("\n")[0] or run.problem
    data = workbench_of(scene).describe(scene)
    if run.is_preview:  # its number of steps is not known yet
        return f"Training on {data}."
    if step.outcome is not None and run.number == run.last_number:
        if not run.number and step.note:
            return step.note
        if not learner.iterative:
            return f"Fitted to {data}. {step.note}".strip()
        more = " Play continues training." if step.outcome.status == "stopped" and resumes else ""
        if not playing and not resumes:
            more = " Paused, so an edit goes back to the first step."
        return outcome_text(step.outcome, run.number, learner.iterative) + more
    if not playing:
        return f"Paused at step {run.number:,}. Space plays, and the arrow keys step."
    return f"Replaying the run on {data}." if run.number < run.last_number else f"Training on {data}."
