"""Whether a challenge is met."""

from typing import NamedTuple

import numpy as np

from algorithms.core.learner import Learner
from playground.lessons.lesson import Challenge, Condition, Measure
from playground.pictures.wording import error_text, number_text
from playground.scene.scene import Scene

MEASURE_TITLES: dict[Measure, str] = {
    "train_error": "Training error",
    "test_error": "Test error",
    "loss": "Loss",
    "steps": "Steps",
    "hidden_units": "Hidden units",
    "points": "Points",
    "labels": "Labelled training points",
    "setting": "Setting",
}


class Result(NamedTuple):
    """Of a run that has ended."""

    train_error: float | None
    test_error: float | None
    loss: float | None
    steps: int


class Check(NamedTuple):
    sentence: str
    met: bool


def checks(
    challenge: Challenge, original: Scene, scene: Scene, learner: Learner, result: Result | None
) -> list[Check]:
    """A line for each condition, and one more if the points were changed in a way that is not allowed."""
    found = [_check(condition, scene, learner, result) for condition in challenge.conditions]
    kept = scene.points[: len(original.points)] if challenge.points == "add" else scene.points
    same = all(
        np.array_equal(getattr(kept, name), getattr(original.points, name))
        for name in ("xy", "labels", "test")
    )
    if challenge.points != "free" and not (same and scene.points.test.sum() == original.points.test.sum()):
        found.append(Check("Leave the given points as they were (undo, or reset the page)", False))
    return found


def _check(condition: Condition, scene: Scene, learner: Learner, result: Result | None) -> Check:
    def text(value: float) -> str:
        return error_text(value, scene.task) if condition.measure.endswith("error") else number_text(value)

    value = _measured(condition, scene, learner, result)
    low, high = condition.at_least, condition.at_most
    described = learner.describe().get(condition.setting) if condition.measure == "setting" else None
    bounds = [
        f"{words} {text(bound)}"
        for words, bound in (("at least", low), ("at most", high))
        if bound is not None
    ]
    goal = f"{described.label if described else condition.setting or MEASURE_TITLES[condition.measure]} {' and '.join(bounds)}"
    met = value is not None and (low is None or value >= low) and (high is None or value <= high)
    return Check(goal if value is None else f"{goal}: now {text(value)}", met)


def _measured(condition: Condition, scene: Scene, learner: Learner, result: Result | None) -> float | None:
    settings = learner.model_dump()
    known = {
        **(result._asdict() if result else {}),
        "hidden_units": sum(settings["hidden"]) if "hidden" in settings else None,
        "points": len(scene.points),
        "labels": len(scene.scored_rows(test=False)),
        "setting": settings.get(condition.setting),
    }
    value = known.get(condition.measure)
    return float(value) if isinstance(value, int | float) else None
