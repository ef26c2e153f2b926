"""Every pair of columns, ranked by how well the model does with those two alone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.cross_validation import Split, Summary, splits_of, summarise, validate
from algorithms.evaluation.folds import fold_count, k_fold
from algorithms.evaluation.importance import explained_share
from playground.render.facts import Fact, fact, remark
from playground.render.marks import Chart, Label, Line, Mark, rectangles
from playground.render.selection import at_most
from playground.render.view import View
from playground.wording import counted, shortened, told_apart
from playground.workbench.forms import Dropdown, Input, Slider
from playground.workbench.inspectors import InspectorResult, OpenInspector, Pointer, Study, option
from playground.workbench.session import InView
from playground.workbenches.points import homework
from playground.workbenches.points.pictures.points import class_dots
from playground.workbenches.points.pictures.table_marks import target_dots
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import change_columns
from playground.workbenches.points.studies.common import (
    USUAL_FOLDS,
    fold_choice,
    folds_as_count,
    is_supervised,
    opening_command,
    with_valid_folds,
)
from playground.workbenches.points.tables import arranging, table_edits
from playground.workbenches.points.tables.plane import Plane
from playground.workbenches.points.tables.table import Roles
from playground.workbenches.points.training import error_text

MOST_COLUMNS, MOST_SCORED, MOST_DRAWN = 14, 1_000, 110
TILE, TEXT = (110.0, 104.0), 44.0  # pixels; the text is three lines


class Options(NamedTuple):
    folds: str | int = USUAL_FOLDS
    page: int = 0


class Pair(NamedTuple):
    columns: tuple[int, int]
    summary: Summary
    rows: Array  # the points that were scored


@dataclass(frozen=True, eq=False)
class PairsReport:
    scene: PointsScene  # with its table
    pairs: tuple[Pair, ...]  # the best first
    count: int
    together: Summary | None  # the score of all ticked inputs, if there are more than two
    remarks: tuple[str, ...]

    @property
    def done(self) -> float:
        return (len(self.pairs) + 1) / (self.count + 1)

    def pages(self, room: tuple[float, float]) -> int:
        return max(-(-len(self.pairs) // math.prod(_grid(room))), 1)

    def tiles(self, room: tuple[float, float], page: int) -> list[tuple[int, Pair, View]]:
        """The rank, the pair and the frame of each tile on the page."""
        across, down = _grid(room)
        width, height = room[0] / across, room[1] / down
        first = min(page, self.pages(room) - 1) * across * down
        return [
            (
                first + at + 1,
                pair,
                View(
                    at % across * width + 2,
                    (at % across + 1) * width - 3,
                    -(at // across + 1) * height + 3,
                    -(at // across) * height - 2,
                ),
            )
            for at, pair in enumerate(self.pairs[first : first + across * down])
        ]

    def titles(self) -> list[str]:
        assert self.scene.table is not None
        names = [column.name for column in self.scene.table.columns]
        return [
            f"{rank}. {' and '.join(names[at] for at in pair.columns)}"
            for rank, pair in enumerate(self.pairs, 1)
        ]

    def result(
        self, in_view: InView[PointsScene], options: Options, room: tuple[float, float]
    ) -> InspectorResult:
        shown, marks = set(table_edits.roles_of(in_view.scene).shown), list[Mark]()
        for rank, pair, frame in self.tiles(room, options.page):
            marks += self._tile(rank, pair, frame, set(pair.columns) == shown)
        chart = Chart("Click a pair to show it", tuple(marks), view=View(0, room[0], -room[1], 0), bare=True)
        facts: list[Fact] = [fact("best pair", self._error(pair.summary)) for pair in self.pairs[:1]]
        if self.together is not None:
            facts.append(
                fact(f"all {len(self.scene.roles.inputs):,} ticked inputs", self._error(self.together))
            )
        failures = [pair.summary.reason for pair in self.pairs if pair.summary.failed]
        sentences = [
            *self.remarks,
            *(f"{counted(len(failures), 'pair')} gave no fit. {reason}" for reason in failures[:1]),
        ]
        return InspectorResult((chart,), (*facts, *map(remark, sentences)))

    def _error(self, summary: Summary) -> str:
        return error_text(None if summary.failed else summary.validation_error, self.scene.task)

    def _tile(self, rank: int, pair: Pair, frame: View, is_shown: bool) -> list[Mark]:
        table, points = self.scene.table, self.scene.points[at_most(pair.rows, MOST_DRAWN)]
        assert table is not None
        xy = Plane(table, Roles.of(pair.columns)).places(points)
        seen = View.around(xy, 0.06)
        xy = (xy - seen[::2]) / [seen.width, seen.height] * [frame.width, frame.height - TEXT] + frame[::2]
        if (target := self.scene.roles.target) is None:
            dots = class_dots(xy, points.shown_labels, points.test, 4)
        else:
            dots = target_dots(table.columns[target], xy, points.cells[:, target], points.test, 4)
        letters = int(frame.width / 6.4)
        names = told_apart([table.columns[at].name for at in pair.columns], letters)
        left, tint = frame.left + 2, "accent" if is_shown else "ink"
        return [
            Line(rectangles(*frame), "accent" if is_shown else "faint", 2.2 if is_shown else 1),
            Label(left, frame.top, shortened(f"{rank}.  {self._error(pair.summary)}", letters), tint, (0, 0)),
            Label(left, frame.top - 15, "\n".join(names), "muted", (0, 0), small=True),
            *dots,
        ]


def _grid(room: tuple[float, float]) -> tuple[int, int]:
    """How many tiles fit across and down."""
    return max(int(room[0] // TILE[0]), 1), max(int(room[1] // TILE[1]), 1)


def study_pairs(scene: PointsScene, learner: TabularLearner, folds: int) -> Iterator[PairsReport]:
    """Rank the pairs. Each is scored on the training points that have both of its values."""
    scene = table_edits.whole(scene)
    table, roles, classifies = scene.table, scene.roles, scene.task == "classification"
    assert table is not None
    every = scene.scored_rows(test=False)
    rows = at_most(every, MOST_SCORED)
    cells, y = scene.points.cells[rows], np.asarray(scene.problem(rows).y)
    known = ~np.isnan(cells)
    columns = [at for at in table_edits.usable_inputs(table, roles) if known[:, at].sum() >= max(folds, 2)]
    if len(columns) < 2:
        raise ValueError("Pairs need two columns that can be inputs, and a point for each fold.")
    remarks = [f"Validation error of {learner.title} on {counted(len(rows), 'training point')}."]
    promise = {at: explained_share(cells[known[:, at], at], y[known[:, at]], classifies) for at in columns}
    if len(columns) > MOST_COLUMNS:
        remarks.append(
            f"Of {len(columns):,} columns, these are the {MOST_COLUMNS} that predict best on their own."
        )
    columns = sorted(columns, key=lambda at: -promise[at])[:MOST_COLUMNS]
    remarks.append("The best of many scores is partly luck: judge it on the test points.")

    def scores(choices: Sequence[tuple[int, ...]], tried: TabularLearner) -> Iterator[tuple[Summary, Array]]:
        masks = [known[:, inputs].all(axis=1) for inputs in choices]
        dealt = [_folds_or_failure(y[complete], folds, classifies) for complete in masks]

        def splits() -> Iterator[Split]:
            for inputs, complete, own in zip(choices, masks, dealt, strict=True):
                if not isinstance(own, Summary):
                    yield from splits_of(table.encoded(cells[complete], inputs), y[complete], own)

        results = validate(tried, splits())
        for complete, own in zip(masks, dealt, strict=True):
            yield (
                own if isinstance(own, Summary) else summarise(islice(results, fold_count(own))),
                rows[complete],
            )

    together = next(scores([roles.inputs], learner))[0] if len(roles.inputs) > 2 else None
    # The most promising pairs come first, in case the user does not wait.
    choices, pairs = [(min(pair), max(pair)) for pair in combinations(columns, 2)], list[Pair]()
    for_pairs = arranging.for_other_columns(learner, inputs=True, classes=False)
    for pair, scored in zip(choices, scores(choices, for_pairs), strict=True):
        pairs.append(Pair(pair, *scored))
        pairs.sort(key=lambda each: (each.summary.failed > 0, _or_zero(each.summary.validation_error)))
        yield PairsReport(scene, tuple(pairs), len(choices), together, tuple(remarks))


def _folds_or_failure(y: Array, folds: int, classifies: bool) -> Array | Summary:
    try:
        return k_fold(y, folds or len(y), stratified=classifies)
    except ValueError as error:
        return Summary(failed=1, reason=str(error))


def _or_zero(error: float) -> float:
    return 0.0 if math.isnan(error) else error


Opened = OpenInspector[PointsScene, Options, PairsReport | None]


def _is_still_valid(studied: InView[PointsScene], now: InView[PointsScene], report: object) -> bool:
    """The ranking stays valid when the user shows a pair or ticks another input."""
    before, after = (table_edits.roles_of(each.scene) for each in (studied, now))
    if studied.learner != now.learner or (before.label, before.target) != (after.label, after.target):
        return False
    return studied.scene.points is now.scene.points or (
        table_edits.offered_table(now.scene) is not None
        and homework.keeps_rows(studied.scene, now.scene, False)
    )


def _show_pair(page: Opened, pair: tuple[int, int]) -> None:
    change_columns(page.session, "Show pair", lambda scene: table_edits.show_columns(scene, *pair))


def _click(page: Opened, pointer: Pointer) -> None:
    for _, pair, frame in page.detail.tiles(page.room, page.options.page) if page.detail else ():
        if frame.holds(pointer.place):
            _show_pair(page, pair.columns)


def _rank_in_view(page: Opened) -> int | None:
    shown = tuple(sorted(table_edits.roles_of(page.session.scene).shown))
    pairs = page.detail.pairs if page.detail else ()
    return next((at for at, pair in enumerate(pairs) if pair.columns == shown), None)


def _ranking(page: Opened) -> list[tuple[str, int]]:
    return [(title, at) for at, title in enumerate(page.detail.titles() if page.detail else ())]


def _applies(in_view: InView[PointsScene]) -> bool:
    table = table_edits.offered_table(in_view.scene)
    return is_supervised(in_view) and table is not None and len(table.columns) > 3


PAIRS: Study[PointsScene, Options] = Study(
    "pairs",
    "Pairs",
    "The model is cross-validated on every pair of columns, and the pairs are ranked by their error.",
    lambda in_view, options, _: study_pairs(in_view.scene, in_view.learner, folds_as_count(options.folds)),
    _is_still_valid,
    tip="Every pair of columns, ranked by its validation error.",
    applies=_applies,
    options=Options(),
    stored=("folds",),
    resolve=with_valid_folds,
    controls=[
        fold_choice("pairs_folds"),
        option(
            "pairs_page",
            "page",
            Slider(
                "Page",
                lambda page: page.detail.pages(page.room) - 1 if page.detail else 0,
                "From the best pairs to the worst",
            ),
            enabled=lambda page: page.detail,
        ),
        Input(
            "pairs_rank",
            Dropdown("Show", _ranking, "Put this pair on the axes", repeats=True, placeholder="a pair"),
            _rank_in_view,
            lambda page, at: _show_pair(page, page.detail.pairs[at].columns),
            enabled=lambda page: page.detail,
        ),
    ],
    click=_click,
    edits=lambda _: (homework.INPUTS,),
)
RANK_PAIRS = opening_command("rank_pairs", "Rank the Pairs of Columns", PAIRS)
