"""Checks the conditions of a challenge, and words each result."""

from typing import NamedTuple

from algorithms.core.learner import Learner
from algorithms.core.skipping import Ending
from playground.lessons.lesson import Condition
from playground.scene.scene import Scene
from playground.workbench.measures import Measure
from playground.workbench.registry import workbench_of

ROUNDING = 1e-12  # relative; an error of 3 in 20 must meet a bound of 0.15 however it was summed


class Check(NamedTuple):
    sentence: str
    met: bool | None  # None for a line that only informs


def is_solved(found: list[Check]) -> bool:
    return bool(found) and all(each.met is not False for each in found)


def measure_of(condition: Condition, scene: Scene, learner: Learner) -> Measure:
    """Return the measure that a condition is about. Raises KeyError if the workbench has no such measure."""
    if condition.measure != "setting":
        return {measure.key: measure for measure in workbench_of(scene).measures(scene, learner)}[
            condition.measure
        ]
    described, value = learner.describe().get(condition.setting), learner.model_dump().get(condition.setting)
    number = float(value) if isinstance(value, int | float) else None
    return Measure(
        "setting", described.label if described else condition.setting, "", of_scene=lambda: number
    )


def check(
    condition: Condition, scene: Scene, learner: Learner, ending: Ending | None, is_sealed: bool = False
) -> Check:
    """Check one condition.

    It is not met if the model lacks the measure, or if the value is only known at the end of the run and the
    run has not ended.
    """
    measure = measure_of(condition, scene, learner)
    value = measure.read(None) if ending is None else measure.read(ending.step, ending.number)
    title, text = measure.title, measure.text
    low, high = condition.at_least, condition.at_most
    highest = 1 if measure.is_share else None  # nothing lies beyond 0 or 100%, so these stand alone
    bounds = [
        text(bound) if bound == extreme else f"{words} {text(bound)}"
        for words, bound, extreme in (("at least", low, highest), ("at most", high, 0))
        if bound is not None
    ]
    goal = f"(goal: {text(low) if low is not None and low == high else ' and '.join(bounds)})"
    if is_sealed:
        return Check(f"{title}: sealed until you commit {goal}", False)
    if value is None:
        waits = ending is None and measure.of_scene is None
        return Check(f"{title}{': judged when the run ends' if waits else ''} {goal}", False)
    return Check(f"{title}: {text(value)} {goal}", meets(condition, value))


def meets(condition: Condition, value: float | None) -> bool:
    if value is None:
        return False
    low, high, slack = condition.at_least, condition.at_most, ROUNDING * abs(value)
    # A measure may give a NumPy number, and NumPy's false is not the `False` that `is_solved` looks for.
    return bool((low is None or value + slack >= low) and (high is None or value - slack <= high))
