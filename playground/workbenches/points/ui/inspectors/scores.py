"""The Scores page."""

from collections.abc import Callable
from functools import partial
from typing import Any

from algorithms.core.arrays import Array
from playground.pictures.inspection import Findings
from playground.ui.panels.number_field import TextField, field_text, parse_number
from playground.ui.widgets import Choice, captioned, holder, plain_tip
from playground.workbenches.points.inspectors.inspected_step import InspectedStep
from playground.workbenches.points.inspectors.scores import Choices, Scored, inspect_scores, threshold_near
from playground.workbenches.points.ui.document import PointsWorkspace
from playground.workbenches.points.ui.inspectors.base import PointsInspector


class ScoresPage(PointsInspector):
    def __init__(self, workspace: PointsWorkspace) -> None:
        super().__init__(
            workspace, "scores", "Confusion matrix or residuals", "ROC curve or residuals by size"
        )
        self._choices = Choices()
        self._classes: dict[int, str] = {}
        self._kind: object = None
        self._points = Choice(
            "scored_points", "Points to score", [("test points", True), ("training points", False)]
        )
        self._points.shrinkable().on_choice(lambda test: self._choose(test=test))
        self._positive = Choice(
            "positive_class",
            "Positive class",
            tip="The positive class, which the ROC curve and misses are about",
        ).shrinkable(7)
        self._positive.on_choice(self._choose_positive)
        self._threshold = TextField("threshold", "Threshold", self._type_threshold, workspace.warn)
        self._threshold.setPlaceholderText("usual")
        self._threshold.setToolTip(
            plain_tip("The least score that counts as this class. Drag on the ROC curve, or type one.")
        )
        self._deciding = holder(captioned(("Predict", self._positive), ("from a score of", self._threshold)))
        self.arrange_charts(captioned(("Score the", self._points)), self._deciding)
        workspace.document.replacing.connect(self.reset_choices)
        self.charts[1].plot.pressed.connect(self._drag)
        self.charts[1].plot.dragged.connect(self._drag)

    def reset_choices(self) -> None:
        self._choices = Choices()

    def task(self, inspected: InspectedStep) -> Callable[[], Findings]:
        # Another model's scores have another scale, and with other classes the positive one may change.
        if self._kind != (
            kind := (
                type(inspected.learner),
                inspected.model.classes.tolist(),
                inspected.scene.positive_class,
            )
        ):
            self._kind, self._choices = kind, self._choices._replace(threshold=None)
        return partial(inspect_scores, inspected, self._choices)

    def show_findings(self, findings: Findings) -> None:
        super().show_findings(findings)
        shown: Scored = findings.detail
        if shown.classes != self._classes:
            self._classes = shown.classes
            self._positive.set_options((name, label) for label, name in shown.classes.items())
        self._points.show_value(shown.choices.test)
        self._positive.show_value(shown.choices.positive)
        self._threshold.show_text(
            "" if shown.choices.threshold is None else field_text(shown.choices.threshold)
        )
        self._deciding.setVisible(bool(shown.classes))
        self.charts[1].setVisible(len(findings.charts) > 1)

    def _choose(self, **values: Any) -> None:
        if values.get("test") and not self.workspace.document.scene.points.test.any():
            self.workspace.say("There are no test points. Raise the test share to get some.")
        self._choices = self._choices._replace(**values)
        self.refresh()

    def _choose_positive(self, label: int) -> None:
        if self.workspace.borrowed is None:
            self.workspace.document.apply(
                "Positive class", lambda scene: scene.with_positive(scene.class_names[label])
            )
            self._choose(positive=-1, threshold=None)
        else:  # a lesson's page keeps its own, which a challenge may be about
            self._choose(positive=label, threshold=None)

    def _type_threshold(self, text: str) -> bool:
        self._choose(threshold=parse_number(text) if text.strip() else None)
        return True

    def _drag(self, place: Array) -> None:
        if self.findings.detail is not None and self.findings.detail.roc is not None:
            self._choose(threshold=threshold_near(self.findings.detail.roc, place))
