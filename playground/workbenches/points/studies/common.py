"""What the studies share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.evaluation.folds import k_fold, leave_one_out, rare_class_note
from playground.wording import shortened
from playground.workbench.commands import Command
from playground.workbench.forms import Dropdown, Input
from playground.workbench.inspectors import OpenInspector, Study, option
from playground.workbench.model_edits import model_titles
from playground.workbench.registry import workbench_of
from playground.workbench.session import InView
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import PointsSession

LEAVE_ONE_OUT = 0  # as a number of folds
USUAL_FOLDS = 5


def training_folds(scene: PointsScene, count: int) -> tuple[Array, Array, Array]:
    """X, y and each point's fold. The test points take no part, so that no choice is made on them."""
    X, y = scene.problem(scene.training_rows)
    assert y is not None
    if count == LEAVE_ONE_OUT:
        return X, y, leave_one_out(y)
    return X, y, k_fold(y, count, stratified=scene.task == "classification")


def error_name(scene: PointsScene) -> str:
    return "mean squared error" if scene.task == "regression" else "error, %"


def plotted(errors: object, scene: PointsScene) -> Array:
    """Convert errors to the unit that `error_name` states."""
    unit = 1 if scene.task == "regression" else 100
    return np.asarray(np.clip(np.asarray(errors, dtype=float) * unit, 0, 1e100))


def numbered_titles(scene: PointsScene) -> list[str]:
    return [f"{number}. {shortened(title, 26)}" for number, title in enumerate(model_titles(scene), 1)]


def numbered_ticks(count: int) -> tuple[tuple[float, str], ...]:
    return tuple((float(number), str(number)) for number in range(1, count + 1))


def folds_note(scene: PointsScene, count: int) -> str:
    if scene.task != "classification":
        return ""
    names = [shortened(name, 20) for name in scene.class_names]
    return rare_class_note(scene.points.labels[scene.scored_rows(test=False)], count, names)


def valid_folds(given: str | int) -> str | int:
    """A study's option `folds` is a number, or "loo" for leave-one-out."""
    return given if given == "loo" or (isinstance(given, int) and 2 <= given <= 1000) else USUAL_FOLDS


def folds_as_count(folds: str | int) -> int:
    return folds if isinstance(folds, int) else LEAVE_ONE_OUT


def with_valid_folds(in_view: InView[PointsScene], options: Any) -> Any:
    return options._replace(folds=valid_folds(options.folds))


def fold_choice(key: str, **further: Any) -> Input:
    def choices(page: OpenInspector[PointsScene]) -> list[tuple[str, str | int]]:
        counts = sorted({2, 3, 5, 10, 20, folds_as_count(page.options.folds)} - {LEAVE_ONE_OUT})
        return [*((f"{count} folds", count) for count in counts), ("leave one out", "loo")]

    return option(
        key,
        "folds",
        Dropdown("Split into", choices, "Each class is spread evenly over the folds."),
        **further,
    )


def is_supervised(in_view: InView[PointsScene]) -> bool:
    return in_view.scene.task != "unsupervised"


def same_study(before: PointsScene, after: PointsScene) -> bool:
    """Whether a study's results, and what it drew on the canvas, still hold for this data."""
    return workbench_of(after).same_problem(before, after) and before.table == after.table


def same_models_and_data(studied: InView[PointsScene], now: InView[PointsScene], report: object) -> bool:
    before, after = ([entry.learner for entry in each.scene.models] for each in (studied, now))
    return before == after and same_study(studied.scene, now.scene)


def opening_command(
    key: str,
    title: str,
    study: Study[PointsScene],
    start: bool = True,
    then: Callable[[PointsSession], object] | None = None,
    **options: Any,
) -> Command[PointsScene]:
    """An entry of the Compare menu that opens a study, and by default runs it."""

    def run(session: PointsSession) -> None:
        if not (study.applies(session.in_view) and session.offers("inspectors", f"inspector:{study.key}")):
            session.warn("That is not available for this task, or on this page.")
            return
        session.open_inspector(study.key, start, **options)
        if then is not None:
            then(session)

    return Command(key, title, run, "Compare", begins_group=study.key == "folds")
