"""A classifier's rates for each group of a table's rows, with a threshold for each that the user can move."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.model import Model
from algorithms.evaluation.roc import Counts
from playground.limits import UserError
from playground.render.colours import heat_image
from playground.render.marks import Area, Cells, Chart, Label, Line, Mark, curve, rectangles
from playground.render.view import View
from playground.typed_numbers import field_text, parse_number
from playground.wording import number_text, percent_text, shortened, told_apart
from playground.workbench.forms import Dropdown, Input, TextBox
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
    has_step,
)
from playground.workbench.session import InView
from playground.workbenches.points.class_scores import ClassScores
from playground.workbenches.points.group_rates import (
    FIRST_ROWS,
    THRESHOLDS,
    Thresholds,
    group_columns,
    group_rates,
    shares,
)
from playground.workbenches.points.inspectors.scores import SCORED_POINTS, choose_points
from playground.workbenches.points.scene import Groups, PointsScene

BINS = 20
USUAL = "usual"


class Options(NamedTuple):
    test: bool = True  # or the training points, which are also used if there are no test points


class Grouped(NamedTuple):
    test: bool
    column: str
    columns: tuple[str, ...]
    names: list[str]
    span: float  # of the scores in the chart


def inspect_groups(inspection: Inspection[PointsScene, Options]) -> InspectorResult[Grouped]:
    scene = inspection.scene
    test = inspection.options.test and len(scene.scored_rows(test=True)) > 0
    column, names, thresholds, found, members, counts = group_rates(scene, inspection.model, test)
    titles, usual = told_apart(names, 10), _usual_threshold(scene, inspection.model)
    drawn, scores = tuple(usual if least is None else least for least in thresholds), found.known_scores()
    low, high = (0.0, 1.0) if found.are_probabilities else (min(scores.min(), -1), max(scores.max(), 1))
    chart = _chart(scene, found, members, titles, drawn, np.linspace(low, high, BINS + 1))
    detail = Grouped(test, column, tuple(group_columns(scene)), names, high - low)
    return InspectorResult((chart, _rates(titles, counts)), detail=detail)


def _usual_threshold(scene: PointsScene, model: Model) -> float | None:
    """The score at which the model changes its answer. With more than two classes there is no such score."""
    if len(model.classes) != 2:
        return None
    if not model.probabilistic:
        return 0.0
    costs = model.merits(np.ones(2))
    return float(costs[model.classes != scene.positive_class].item() / costs.sum())


def _rates(titles: list[str], groups: list[Counts]) -> Chart:
    """A table with a column for each group. As a chart, it has the whole width of the inspector."""
    columns = [shares(counts) for counts in groups]
    names, values = ["points", *columns[0]], np.array([list(column.values()) for column in columns]).T
    texts = [
        [f"{sum(counts):,}" for counts in groups],
        *(["–" if np.isnan(share) else percent_text(share) for share in row] for row in values),
    ]
    view = View(-0.5, len(titles) - 0.5, 0.5 - len(names), 0.5)
    colours = heat_image(0.5 * np.vstack([np.zeros(len(titles)), np.nan_to_num(values)]))
    numbers = [
        (title, name, None, value)
        for title, counts, column in zip(titles, groups, columns, strict=True)
        for name, value in {"points": sum(counts), **column}.items()
    ]
    return Chart(
        "Each group's rates",
        (Cells(colours, view, texts=texts, ruled=True, tint="ink"),),
        view=view,
        x_ticks=tuple((float(at), title) for at, title in enumerate(titles)),
        y_ticks=tuple((-float(at), name) for at, name in enumerate(names)),
        numbers=numbers,
    )


def _chart(
    scene: PointsScene,
    found: ClassScores,
    members: list[Array],
    titles: list[str],
    thresholds: Thresholds,
    edges: Array,
) -> Chart:
    """A row for each group, with the positive points' histogram above its line and the others' below."""
    scores, name = np.clip(found.known_scores(), edges[0], edges[-1]), shortened(scene.positive_name, 20)
    inset = 0.06 * (edges[1] - edges[0])
    marks: list[Mark] = []
    for at, (own, threshold) in enumerate(zip(members, thresholds, strict=True)):
        above, below = (
            np.histogram(scores[own & side], edges)[0] for side in (found.positive, ~found.positive)
        )
        unit = 0.42 / max(above.max(), below.max(), 1)
        left, right = edges[:-1] + inset, edges[1:] - inset
        marks += [
            Area(rectangles(left, right, -at, unit * above - at), scene.positive_class, 0.8, name),
            Area(rectangles(left, right, -at, -unit * below - at), "muted", 0.6, "others"),
        ]
        if threshold is not None:
            x = float(np.clip(threshold, edges[0], edges[-1]))
            is_left = x < edges[BINS * 3 // 4]
            marks += [
                Line(curve([x, x], [-at - 0.45, -at + 0.45]), "ink", 2.4, name="threshold", front=True),
                Label(
                    x,
                    0.45 - at,
                    number_text(threshold, 3),
                    anchor=(-0.2 if is_left else 1.2, 0),
                    plate=True,
                    small=True,
                ),
            ]
    view = View(edges[0] - 8 * inset, edges[-1] + 8 * inset, 0.5 - len(titles), 0.5)
    ticks = tuple((-float(at), title) for at, title in enumerate(titles))
    label = f"{'probability' if found.are_probabilities else 'score'} of {name}"
    return Chart("Drag each group's threshold", tuple(marks), label, view=view, y_ticks=ticks)


Opened = OpenInspector[PointsScene, Options, Grouped]


def _thresholds(page: Opened) -> Thresholds:
    groups = page.session.scene.groups
    chosen = dict(groups.thresholds) if groups.column == page.detail.column else {}
    return tuple(map(chosen.get, page.detail.names))


def _set_thresholds(page: Opened, thresholds: Thresholds) -> None:
    pairs = zip(page.detail.names, thresholds, strict=True)
    groups = Groups(page.detail.column, tuple((name, least) for name, least in pairs if least is not None))
    page.session.apply("Move a threshold", lambda scene: replace(scene, groups=groups))


def _choose_column(page: Opened, name: str) -> None:
    if page.session.in_lesson:
        raise UserError("A lesson's page keeps its own groups.")
    page.session.apply("Choose the groups", lambda scene: replace(scene, groups=Groups(name)))


def _drag(page: Opened, pointer: Pointer) -> None:
    if pointer.chart != 0:
        return
    thresholds = list(_thresholds(page))
    group = int(np.clip(round(-pointer.place[1]), 0, len(thresholds) - 1))
    thresholds[group] = round(float(pointer.place[0]), 2 - int(np.log10(page.detail.span)))
    _set_thresholds(page, tuple(thresholds))


def _thresholds_text(page: Opened) -> str:
    thresholds = _thresholds(page)
    if all(least is None for least in thresholds):
        return ""
    return "; ".join(USUAL if least is None else field_text(least) for least in thresholds)


def _type_thresholds(page: Opened, text: str) -> None:
    count = len(page.detail.names)
    words = re.sub(r";|,\s", " ", text).split() or [USUAL]
    if len(words) not in (1, count):
        raise UserError(f"Type one threshold for all the groups, or {count} with ; between them.")
    typed = tuple(None if word.lower() == USUAL else parse_number(word) for word in words)
    _set_thresholds(page, typed * (count // len(typed)))


def _has_groups(in_view: InView[PointsScene]) -> bool:
    return has_step(in_view) and bool(group_columns(in_view.scene, slice(FIRST_ROWS)))


GROUPS = Inspector(
    "groups",
    "Groups",
    inspect_groups,
    group="Evaluate",
    applies=_has_groups,
    options=Options(),
    controls=[
        Input("group_points", SCORED_POINTS, lambda page: page.detail.test, choose_points),
        Input(
            "group_column",
            Dropdown(
                "Group by",
                lambda page: [(name, name) for name in page.detail.columns],
                "The column whose values are the groups. It need not be an input.",
            ),
            lambda page: page.detail.column,
            _choose_column,
        ),
        Input(
            "group_thresholds",
            TextBox(
                "Thresholds",
                "The lowest score that counts as positive: one for all groups, or one each with ; between.",
                USUAL,
            ),
            _thresholds_text,
            _type_thresholds,
        ),
    ],
    charts=(1, 1),
    click=_drag,
    drags=True,
    edits=(THRESHOLDS,),
)
