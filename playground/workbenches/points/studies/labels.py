"""Active learning: which point's label to ask for, and whether that beats asking at random."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core.data import UNLABELLED
from algorithms.core.model import Model
from algorithms.core.tabular import TabularLearner
from algorithms.evaluation.active import Round, asking_curve, least_sure
from playground.render.facts import fact, remark
from playground.render.linking import ringed
from playground.render.marks import Chart, Label, Line, Mark, curve
from playground.render.view import View
from playground.workbench.forms import Button, Custom, Dropdown, Input, Row
from playground.workbench.inspectors import InspectorResult, Study
from playground.workbench.session import InView
from playground.workbenches.points import edits
from playground.workbenches.points.homework import HIDDEN_LABELS
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import PointsSession
from playground.workbenches.points.studies.common import opening_command
from playground.workbenches.points.training import error_text

QUESTIONS, RANDOM_ORDERS = 20, 5


class Options(NamedTuple):
    asking: bool = False


def point_to_ask(scene: PointsScene, model: Model | None) -> int:
    points = scene.points
    candidates = np.flatnonzero((points.shown_labels == UNLABELLED) & ~points.test)
    if not len(candidates):
        raise ValueError("Every training point has a label. Hide most of them, or draw grey points.")
    if model is None or not scene.fits(model):
        return int(candidates[0])
    return least_sure(model, scene.problem(np.arange(len(points))).X, candidates)


def question_marks(scene: PointsScene, row: int) -> list[Mark]:
    x, y = scene.points.xy[row]
    return [*ringed(scene.points.xy[[row]]), Label(x, y, "Which class?", "accent", (0.5, 1.7), plate=True)]


@dataclass(frozen=True, eq=False)
class AskingReport:
    rounds: tuple[Round, ...]
    questions: int
    scored_on: str

    @property
    def done(self) -> float:
        return len(self.rounds) / (self.questions + 1)

    def result(
        self, in_view: InView[PointsScene], options: Options, room: tuple[float, float]
    ) -> InspectorResult:
        labels, asking, chance = np.array([each[:3] for each in self.rounds]).T
        marks = (
            Line(curve(labels, 100 * chance), "muted", 1.8, name=f"at random (mean of {RANDOM_ORDERS})"),
            Line(curve(labels, 100 * asking), "accent", 2.2, name="asking the least sure"),
        )
        top = 108 * float(np.nan_to_num([asking, chance]).max()) or 1.0
        view = View(labels[0] - 0.3, labels[0] + self.questions + 0.3, -0.04 * top, top)
        ticks = tuple((float(at), f"{at:.0f}") for at in labels[0] + np.arange(0, self.questions + 1, 2))
        facts = [
            fact(
                f"{name}, {labels[-1]:.0f} labels",
                error_text(None if np.isnan(error) else error, "classification"),
            )
            for name, error in (("asking", asking[-1]), ("at random", chance[-1]))
        ]
        facts += [remark(each.reason) for each in self.rounds if each.reason][:1]
        return InspectorResult(
            (Chart(f"Error on the {self.scored_on}", marks, "labels known", "%", view, ticks),), tuple(facts)
        )


def study_asking(scene: PointsScene, learner: TabularLearner) -> Iterator[AskingReport]:
    """Start from the labels that are visible now, or from one label of each class if none is hidden."""
    if not scene.points.hidden.any():
        scene = edits.hide_labels(scene, 1, np.random.default_rng(0))
    rows, answered = scene.training_rows, edits.reveal_labels(scene)
    questions = min(QUESTIONS, int(scene.points.hidden[rows].sum()))
    if not questions:
        raise ValueError("There are too few labelled points to hide any and ask for them.")
    has_test = len(answered.scored_rows(test=True)) > 0
    (X, y), (scored_X, scored_y) = answered.problem(rows), answered.problem(answered.scored_rows(has_test))
    assert y is not None and scored_y is not None
    rounds: tuple[Round, ...] = ()
    for each in asking_curve(
        learner, X, y, ~scene.points.hidden[rows], (scored_X, scored_y), questions, RANDOM_ORDERS
    ):
        rounds += (each,)
        yield AskingReport(rounds, questions, "test points" if has_test else "training points")


def _is_still_valid(studied: InView[PointsScene], now: InView[PointsScene], report: object) -> bool:
    """The study chooses its own labels, so hiding and revealing labels does not make it out of date."""
    before, after = studied.scene, now.scene
    same_points = all(
        np.array_equal(getattr(before.points, name), getattr(after.points, name))
        for name in ("xy", "labels", "test")
    )
    return same_points and before.roles.used == after.roles.used and studied.learner == now.learner


def _hide_labels(session: PointsSession) -> None:
    session.apply("Hide labels", lambda s: edits.hide_labels(s, session.tool_state.labels_kept, session.rng))


LABELS: Study[PointsScene, Options] = Study(
    "labels",
    "Few labels",
    "Hide most labels, and Ask me marks the point that the model is least sure of. "
    "Run compares asking in that way with asking at random.",
    lambda in_view, options, viewport: study_asking(in_view.scene, in_view.learner),
    _is_still_valid,
    applies=lambda in_view: in_view.scene.task == "classification",
    options=Options(),
    controls=[
        Row(
            [
                Button(
                    "hide_labels",
                    "Hide",
                    lambda page: _hide_labels(page.session),
                    "Hide the labels of all training points but a few",
                ),
                Input(
                    "labels_kept",
                    Dropdown("Labels to keep", [(f"keep {count} each", count) for count in (1, 2, 3, 5, 10)]),
                    lambda page: page.session.tool_state.labels_kept,
                    lambda page, count: page.session.set_tool_state(labels_kept=count),
                ),
                Button(
                    "show_labels",
                    "Show all",
                    lambda page: page.session.apply("Show all labels", edits.reveal_labels),
                ),
            ]
        ),
        Custom("playground.workbenches.points.ui.asking.AskingButtons"),
    ],
    edits=lambda _: (HIDDEN_LABELS,),
)
LABEL_COMMANDS = (
    opening_command("hide_most_labels", "Hide Most Labels", LABELS, start=False, then=_hide_labels),
    opening_command("ask_least_sure", "Ask Me for a Label", LABELS, start=False, asking=True),
)
