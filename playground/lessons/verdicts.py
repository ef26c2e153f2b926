"""Marks a run that was made on another machine.

Another processor rounds differently, and training can magnify the difference. So a challenge is marked by
evaluating the handed-in weights on the lecturer's data. Retraining then checks that the handed-in settings
can give that result.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.core.caching import cached_property
from algorithms.core.learner import Learner
from algorithms.core.skipping import Ending
from algorithms.core.state import WEIGHTS
from algorithms.core.step import AnyStep
from playground.files.documents import one_line
from playground.lessons import judging
from playground.lessons.challenges import measure_of, meets
from playground.lessons.code_cases import Case, marking_cases
from playground.lessons.code_checks import check_code
from playground.lessons.lesson import Condition, Page
from playground.lessons.work import Work
from playground.sandbox.user_code import code_of
from playground.scene.scene import ModelEntry, Scene
from playground.time_limit import time_limit
from playground.workbench.endings import ending_of, run_to_end
from playground.workbench.model_edits import set_entry
from playground.workbench.registry import workbench_of

CHECKING_SECONDS = 90.0  # of processor time, for all the retraining of one page
OTHER_PROCESSORS = 5  # how many are imitated
NUDGE = 1_000  # rounding errors, by which the starting weights are moved in order to imitate one
SAME = 1e-6  # relative; results that are this close are equal but for rounding


class Verdict(NamedTuple):
    is_right: bool
    remark: str = ""


class Result(NamedTuple):
    values: tuple[float | None, ...]  # one for each condition
    loss: float | None

    def meets(self, conditions: Sequence[Condition]) -> bool:
        return bool(conditions) and all(map(meets, conditions, self.values))

    def is_like(self, other: "Result") -> bool:
        return all(map(_are_same, (*self.values, self.loss), (*other.values, other.loss)))


def challenge_verdict(page: Page, work: Work) -> Verdict:
    """Mark a challenge whose rules the work has followed.

    Raises ValueError if the work cannot be evaluated, or if that takes too long.
    """
    assert page.content.challenge is not None and work.scene is not None
    conditions, scene = page.content.challenge.conditions, judging.unsealed(page, work.scene)
    has_weights = scene.snapshot_of(work.model) is not None
    with time_limit(judging.MARKING_SECONDS):
        found = _result(scene, work.model, conditions, ending_of(scene, work.model))
    is_solved = found.meets(conditions)
    if is_solved and not has_weights:
        return Verdict(True)
    if not is_solved and not work.solved:
        return Verdict(False)

    runs = [] if has_weights else [found]
    with suppress(ValueError), time_limit(CHECKING_SECONDS):
        for run in _retrained(scene, work.model, conditions, None if has_weights else found):
            runs.append(run)
            varies = not run.is_like(runs[0])
            if is_solved and (run.is_like(found) or (varies and any(r.meets(conditions) for r in runs))):
                return Verdict(True)
            if not is_solved and run.meets(conditions):
                break
    given, retrained = (_described(scene, work.model, conditions, each) for each in ([found], runs))
    if is_solved and not runs:
        return Verdict(True, f"the handed-in model has {given}, but retraining could not check that in time")
    if is_solved:
        return Verdict(True, f"check this: the handed-in model has {given}, but retraining gives {retrained}")
    source = "its model has" if has_weights else "retraining gives"
    seen = f"the hand-in says that it is solved, and {source} {given}"
    if any(run.meets(conditions) for run in runs):
        return Verdict(True, f"{seen}, but it counts, since it can meet the goal on another processor")
    return Verdict(False, f"check this: {seen}, which misses the goal")


class NumberMarker:
    """Marks the answers to one page's numeric question. It trains the page's model as seldom as it can."""

    def __init__(self, page: Page) -> None:
        assert page.content.number is not None
        self._page, self._conditions = page, [Condition(measure=page.content.number.measure)]

    def verdict(self, work: Work) -> Verdict:
        if self._answer is None:
            return Verdict(False, "the lesson's measure gives no number to compare with")
        is_right = partial(judging.is_right, self._page, work)
        if is_right(self._answer) or not self._conditions[0].measure:
            return Verdict(is_right(self._answer))
        values = [value for run in self._runs if (value := run.values[0]) is not None] or [self._answer]
        retrained = _described(self._page.scene, 0, self._conditions, self._runs)
        readings = judging.readings(self._page, work)
        if any(map(is_right, values)) or any(min(values) <= each <= max(values) for each in readings):
            return Verdict(True, f"the number counts, since it depends on the processor: {retrained}")
        if (own := self._from_weights(work)) is not None and is_right(own):
            return Verdict(
                True, f"check this: the number fits the handed-in model, but retraining gives {retrained}"
            )
        if not _are_same(min(values), max(values)):
            return Verdict(False, f"the number is wrong, though it depends on the processor: {retrained}")
        return Verdict(False)

    @cached_property
    def _answer(self) -> float | None:
        try:
            return judging.right_number(self._page)
        except ValueError:
            return None

    @cached_property
    def _runs(self) -> list[Result]:
        runs = []
        with suppress(ValueError), time_limit(CHECKING_SECONDS):
            for run in _retrained(self._page.scene, 0, self._conditions):
                runs.append(run)  # one by one, so that the time limit keeps those that are done
        return runs

    def _from_weights(self, work: Work) -> float | None:
        """The measure of the handed-in model, if that is the page's own model."""
        given = self._page.scene
        if work.scene is None or work.scene.snapshot_of(0) is None or work.scene.models[0] != given.models[0]:
            return None
        scene = given.with_snapshots([work.scene.snapshot_of(0)])
        with suppress(ValueError), time_limit(judging.MARKING_SECONDS):
            return _result(scene, 0, self._conditions, ending_of(scene, 0)).values[0]
        return None


class CodeMarker:
    """Marks the code for one page's coding task. Every student gets the same cases."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._marks: dict[str, tuple[float, str]] = {}  # by the code

    def mark(self, work: Work) -> tuple[float, str]:
        """The share of the functions that pass every case, and a remark on each of the others."""
        if (text := None if work.scene is None else code_of(work.scene.models[0].learner)) is None:
            return 0.0, ""
        if isinstance(self._cases, str):
            return 0.0, f"check this: the code is not marked. {self._cases.rstrip('.')}"
        if text not in self._marks:
            results = check_code(self._page, text, self._cases)
            problems = [one_line(each.sentence).rstrip(".") for each in results if each.problem]
            self._marks[text] = 1 - len(problems) / len(results), "; ".join(problems)
        return self._marks[text]

    @cached_property
    def _cases(self) -> list[Case] | str:
        """The cases, or why there are none."""
        try:
            return marking_cases(self._page)
        except ValueError as error:
            return str(error)


def _retrained(
    scene: Scene, model: int, conditions: Sequence[Condition], plain: Result | None = None
) -> Iterator[Result]:
    """Yield the result of retraining here, and then results that imitate other processors.

    The first is skipped if the caller passes it as `plain`.
    """
    entry = scene.models[model]
    if plain is None:
        yield (plain := _result(scene, model, conditions, run_to_end(scene, entry)))
    # Moving the starting weights has no effect on a learner without stored weights, or on a measure that
    # trains its own models. Those get another seed instead.
    trains_its_own = any(measure_of(each, scene, entry.learner).costly for each in conditions)
    for number in range(1, OTHER_PROCESSORS + 1):
        start, other = _nudged_start(scene, model, number), scene
        if entry.learner.depends_on_rounding and (start is None or trains_its_own):
            learner = entry.learner.changed(seed=(entry.learner.seed + number) % 2**63)
            start, other = None, set_entry(scene, model, replace(entry, learner=learner))
        elif start is None:
            return
        result = _result(other, model, conditions, run_to_end(other, other.models[model], start))
        yield result
        if result.is_like(plain):  # training does not magnify rounding errors here
            return


def _nudged_start(scene: Scene, model: int, number: int) -> AnyStep | None:
    entry: ModelEntry[Learner] = scene.models[model]
    first: AnyStep = next(workbench_of(scene).train(scene, entry))
    state = entry.learner.state_of(first) if entry.learner.resumes_after_edit else None
    if state is None or WEIGHTS not in state:
        return None
    weights = state[WEIGHTS]
    noise = NUDGE * np.finfo(weights.dtype).eps * np.random.default_rng(number).normal(size=weights.shape)
    return replace(
        entry.learner.with_state(first, {**state, WEIGHTS: weights * (1 + noise)}), is_restored=True
    )


def _result(scene: Scene, model: int, conditions: Sequence[Condition], ending: Ending) -> Result:
    measures = (measure_of(each, scene, scene.models[model].learner) for each in conditions)
    return Result(tuple(each.read(ending.step, ending.number) for each in measures), ending.step.loss)


def _described(scene: Scene, model: int, conditions: Sequence[Condition], runs: Sequence[Result]) -> str:
    """Describe the range of the results, for example "test error 4% to 7%, steps 12"."""
    parts = []
    for place, condition in enumerate(conditions):
        measure = measure_of(condition, scene, scene.models[model].learner)
        values = [value for run in runs if (value := run.values[place]) is not None]
        ends = dict.fromkeys(map(measure.text, (min(values), max(values)))) if values else ["unknown"]
        parts.append(f"{measure.title[:1].lower()}{measure.title[1:]} {' to '.join(ends)}")
    return ", ".join(parts)


def _are_same(one: float | None, other: float | None) -> bool:
    if one is None or other is None or math.isnan(one):
        return other is one or (one is not None and other is not None and math.isnan(other))
    return math.isclose(one, other, rel_tol=SAME, abs_tol=1e-12)
