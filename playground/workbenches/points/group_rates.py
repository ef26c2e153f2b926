"""A classifier's decisions for each group of a table's rows, and the measures that compare the groups."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.model import Model
from algorithms.core.step import Step
from algorithms.evaluation.roc import Counts
from playground.workbench.measures import Measure
from playground.workbenches.points.class_scores import ClassScores, class_scores
from playground.workbenches.points.scene import MOST_GROUPS, PointsScene

FIRST_ROWS = 500  # enough to rule out most columns quickly
THRESHOLDS = "group-thresholds"  # the name under which a lesson's page offers them
Thresholds = tuple[float | None, ...]  # for each group; None leaves the decision to the model


class GroupRates(NamedTuple):
    column: str
    names: list[str]
    thresholds: Thresholds
    scored: ClassScores
    members: list[Array]  # for each group, which of the scored rows belong to it
    counts: list[Counts]


def group_columns(scene: PointsScene, rows: slice = slice(None)) -> dict[str, int]:
    """The columns that have a few different values in these rows, by name. Text columns come first."""
    if scene.table is None or scene.task != "classification":
        return {}

    def has_groups(values: Array) -> bool:
        return len(np.unique(values[~np.isnan(values)])) <= MOST_GROUPS

    cells = scene.points.cells
    columns = sorted(enumerate(scene.table.columns), key=lambda pair: not pair[1].is_text)
    return {
        column.name: at
        for at, column in columns
        if at != scene.roles.label
        and column.low < column.high
        and has_groups(cells[:FIRST_ROWS, at])
        and has_groups(cells[rows, at])
    }


def group_column(scene: PointsScene) -> str:
    """The column that the user chose, or else the first that has groups. It is "" if none has."""
    columns = group_columns(scene)
    return scene.groups.column if scene.groups.column in columns else next(iter(columns), "")


def group_rates(scene: PointsScene, model: Model, test: bool) -> GroupRates:
    """Raises ValueError if there are no groups, or no scores."""
    if scene.table is None or not (column := group_column(scene)):
        raise ValueError(f"No column has between 2 and {MOST_GROUPS} different values.")
    at = group_columns(scene)[column]
    codes, categories = scene.table.columns[at].as_categories(scene.points.cells[:, at])
    present, groups = np.unique(np.where(codes < 0, len(categories), codes), return_inverse=True)
    names = [(*categories, "no value")[code] for code in present]
    chosen = dict(scene.groups.thresholds) if scene.groups.column == column else {}
    thresholds, scored = tuple(map(chosen.get, names)), class_scores(scene, model, test)
    scores, members = scored.known_scores(), [groups[scored.rows] == group for group in range(len(names))]
    counts = [
        Counts.of(scored.positive[own], scored.called[own] if least is None else scores[own] >= least)
        for own, least in zip(members, thresholds, strict=True)
    ]
    return GroupRates(column, names, thresholds, scored, members, counts)


def shares(counts: Counts) -> dict[str, float]:
    hits, false_alarms, misses, rejections = counts
    n = sum(counts) or np.nan
    return {
        "really positive": (hits + misses) / n,
        "called positive": (hits + false_alarms) / n,
        "true positive rate": counts.recall,
        "false positive rate": counts.false_positive_rate,
        "precision": counts.precision,
        "accuracy": (hits + rejections) / n,
    }


def _gap(rate: str, groups: list[Counts]) -> float | None:
    known = [value for counts in groups if not np.isnan(value := shares(counts)[rate])]
    return max(known) - min(known) if len(known) > 1 else None


def _error(groups: list[Counts]) -> float:
    return 1 - shares(Counts(*np.sum(groups, axis=0).tolist()))["accuracy"]


_GAP = "The largest difference between two groups, with the thresholds that the Groups inspector shows."
_MEASURES: tuple[tuple[str, str, str, Callable[[list[Counts]], float | None]], ...] = (
    ("recall_gap", "gap in true positive rate", _GAP, partial(_gap, "true positive rate")),
    ("false_positive_gap", "gap in false positive rate", _GAP, partial(_gap, "false positive rate")),
    ("called_gap", "gap in the share called positive", _GAP, partial(_gap, "called positive")),
    ("group_error", "error with the groups' thresholds", "The share of misses and false alarms.", _error),
)


def group_measures(scene: PointsScene, test: bool) -> list[Measure]:
    def read(value: Callable[[list[Counts]], float | None], step: Step) -> float | None:
        try:
            return value(group_rates(scene, step.model, test).counts)
        except ValueError:
            return None

    prefix, points = ("test", "Test") if test else ("train", "Training")
    return [
        Measure(
            f"{prefix}_{key}",
            f"{points} {title}",
            about,
            partial(read, value),
            is_share=True,
            costly=not scene.groups.column,
            is_about_positive_class=True,
            validation_title=f"Validation {title}" if test else "",
        )
        for key, title, about, value in _MEASURES
    ]
