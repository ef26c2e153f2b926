"""Judging work by the model at the end of its run. The window and marking evaluate it in the same way."""

from contextlib import suppress
from statistics import fmean

from playground.lessons.challenges import ROUNDING, Check, check, is_solved, measure_of
from playground.lessons.lesson import SEALED_PREFIX, Condition, Page
from playground.lessons.rules import objections
from playground.lessons.work import Work
from playground.scene.scene import ModelEntry, Scene
from playground.scene.trained import Snapshot, TrainedState
from playground.time_limit import time_limit
from playground.workbench.endings import ending_of, run_to_end
from playground.workbench.measures import Measure
from playground.workbench.registry import workbench_of

MARKING_SECONDS = 30.0  # of processor time for one page
TRY_AGAIN = "Not solved. Make a change, and commit again."
STUDENT_SECONDS = MARKING_SECONDS / 2  # the lecturer's machine may be slower


def with_result(scene: Scene, model: int) -> Scene:
    """Train this model to the end, for a verdict that is needed before the visible run has finished."""
    entry, state = scene.models[model], None
    if scene.snapshot_of(model) is None and entry.learner.resumes_after_edit:
        with suppress(ValueError), time_limit(STUDENT_SECONDS):  # the checks will say what is wrong
            state = TrainedState.of(entry.learner, *run_to_end(scene, entry))
    if state is None:
        return scene
    return scene.with_snapshots(
        Snapshot.of(state) if at == model else None for at in range(len(scene.models))
    )


def unsealed(page: Page, scene: Scene) -> Scene:
    """Put the page's original test data back into the student's scene."""
    if not page.content.is_sealed:
        return scene
    halves = _halves(page)
    opened: Scene = workbench_of(scene).held_out.restored(scene, page.scene if halves is None else halves[1])
    return opened.with_snapshots(scene.snapshots)


def _halves(page: Page) -> tuple[Scene, Scene] | None:
    """The validation half and the test half of the held-out data, or None if the page does not split it."""
    assert page.content.challenge is not None
    is_halved = page.content.challenge.validation == "held-out"
    return workbench_of(page.scene).held_out.halves(page.scene) if is_halved else None


def final_checks(page: Page, scene: Scene, model: int, seconds: float) -> list[Check]:
    """Check the conditions on a scene that follows the rules. Raise ValueError if training takes too long."""
    assert page.content.challenge is not None
    scene = unsealed(page, scene)
    entry = scene.models[model]
    with time_limit(seconds):
        ending = ending_of(scene, model)
        return [check(each, scene, entry.learner, ending) for each in page.content.challenge.conditions]


def student_checks(page: Page, scene: Scene, model: int, at_rest: bool, committed: bool) -> list[Check]:
    """The checks that the student sees. Nothing is trained until the visible run has finished."""
    assert page.content.challenge is not None
    conditions, entry = page.content.challenge.conditions, scene.models[model]
    found = [Check(each.advice, False) for each in objections(page, scene, model)]
    is_sealed = page.content.is_sealed and not committed
    ending = None
    try:
        if at_rest and not is_sealed and not (found and page.content.is_sealed):
            lines = final_checks(page, scene, model, STUDENT_SECONDS)
            lines = _without_giveaways(page, scene, entry, lines) + found
            has_failed = page.content.is_sealed and not is_solved(lines)
            return [*lines, Check(TRY_AGAIN, None)] if has_failed else lines
        if at_rest and not all(each.is_on_test_data for each in conditions):
            with time_limit(STUDENT_SECONDS):
                ending = ending_of(scene, model)
    except ValueError as error:
        found.append(Check(str(error), False))
    lines = []
    for condition in conditions:
        if is_sealed and condition.is_on_test_data:
            lines += [
                _validation(page, condition, scene, entry, at_rest),
                check(condition, scene, entry.learner, None, is_sealed=True),
            ]
        else:
            lines.append(check(condition, scene, entry.learner, ending))
    return (lines if is_sealed else _without_giveaways(page, scene, entry, lines)) + found


def _without_giveaways(page: Page, scene: Scene, entry: ModelEntry, checks: list[Check]) -> list[Check]:
    """Hide the values that would give the answer away, until the other conditions are met."""
    assert page.content.challenge is not None
    measures = [measure_of(each, scene, entry.learner) for each in page.content.challenge.conditions]
    pairs = list(zip(measures, checks, strict=True))
    if all(each.met or measure.gives_away for measure, each in pairs):
        return checks
    return [
        Check(f"{measure.title}: shown when the other goals are met", False) if measure.gives_away else each
        for measure, each in pairs
    ]


def _validation(page: Page, condition: Condition, scene: Scene, entry: ModelEntry, at_rest: bool) -> Check:
    """Take a test measure on validation data instead, which the model was not trained on either."""
    workbench, measure = workbench_of(scene), measure_of(condition, scene, entry.learner)
    title = measure.validation_title
    if not at_rest:
        return Check(f"{title}: …", None)
    key = "validation_" + condition.measure.removeprefix(SEALED_PREFIX)
    halves = _halves(page)
    own = [
        each
        for each in workbench.measures(scene, entry.learner)
        if each.key == key and each.of_scene and not halves
    ]
    values = [each.read(None) for each in own]
    try:
        splits = (
            [workbench.held_out.restored(scene, halves[0])]
            if halves
            else workbench.held_out.validation_splits(scene)
        )
        for split in () if own else splits:
            ending = run_to_end(split, entry)
            values.append(measure_of(condition, split, entry.learner).read(ending.step, ending.number))
    except ValueError:  # too little data is left to train on
        values = []
    known = [value for value in values if value is not None]
    return Check(f"{title}: {measure.text(fmean(known)) if known else 'too little data to tell'}", None)


def right_number(page: Page) -> float | None:
    """The answer to the page's numeric question; None if this copy of the lesson does not have it."""
    if (question := page.content.number) is None or not question.measure:
        return None if question is None else question.answer
    entry = page.scene.models[0]
    with time_limit(MARKING_SECONDS):
        ending = run_to_end(page.scene, entry)
        measure = measure_of(Condition(measure=question.measure), page.scene, entry.learner)
        return measure.read(ending.step, ending.number)


def is_right(page: Page, work: Work, right: float) -> bool:
    """Whether the student's number is correct. A measure is also accepted as the window rounds it."""
    assert page.content.number is not None
    measure, tolerance = _asked_measure(page), page.content.number.tolerance
    return any(
        _is_near(each, right, tolerance) or (measure and measure.text(each) == measure.text(right))
        for each in readings(page, work)
    )


def readings(page: Page, work: Work) -> list[float]:
    """The possible meanings of the student's number. The % sign may be missing, so 1 is 100% or 1%."""
    assert page.content.number is not None and work.number is not None
    measure = _asked_measure(page)
    is_share = page.content.number.percent if measure is None else measure.is_share
    return [work.number, work.number / 100] if is_share and not work.number_as_typed else [work.number]


def _asked_measure(page: Page) -> Measure | None:
    if page.content.number is None or not (key := page.content.number.measure):
        return None
    return measure_of(Condition(measure=key), page.scene, page.scene.models[0].learner)


def _is_near(number: float, right: float, tolerance: float) -> bool:
    return abs(number - right) <= tolerance + ROUNDING * max(abs(right), tolerance)
