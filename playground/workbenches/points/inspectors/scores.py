"""How well the model predicts: confusion, precision, recall and ROC; or RMSE, R² and residuals."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.evaluation.confusion import confusion_matrix, precision, recall
from algorithms.evaluation.regression import r_squared, root_mean_squared_error
from algorithms.evaluation.roc import Counts, PrecisionRecall, Roc, precision_recall_curve, roc_curve
from playground.render.confusion import confusion_chart
from playground.render.facts import Fact, fact, remark
from playground.render.marks import Area, Chart, Dots, Line, Mark, curve
from playground.render.view import View
from playground.typed_numbers import field_text, parse_number
from playground.wording import number_text, percent_text, told_apart
from playground.workbench.forms import Dropdown, Input, TextBox
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
    has_step,
    option,
)
from playground.workbenches.points.inspectors.common import PointsInspection, answers, view_of
from playground.workbenches.points.pictures.profiles import bars, residual_chart
from playground.workbenches.points.scene import PointsScene

UNIT_SQUARE = View(-0.05, 1.05, -0.06, 1.06)


class Options(NamedTuple):
    test: bool = True  # or the training points, which are also used if there are no test points
    positive: int = -1  # the ROC's class, as an index into the scene's; by default its positive one
    threshold: float | None = None  # None leaves the decision to the model
    threshold_for: object = None  # the kind of model and the classes that it was chosen for
    shows_precision: bool = False  # the precision–recall curve takes the place of the ROC curve


class Scored(NamedTuple):
    options: Options  # as they were used
    classes: dict[int, str]
    roc: Roc | None = None
    precision_recall: PrecisionRecall | None = None  # if that curve is shown


def inspect_scores(inspection: Inspection[PointsScene, Options]) -> InspectorResult[Scored]:
    scene, options = inspection.scene, inspection.options
    # Another model's scores have another scale, and with other classes the positive one may change.
    kind = (
        type(inspection.learner),
        scene.recipe.sample,
        inspection.model.classes.tolist(),
        scene.positive_class,
    )
    threshold = options.threshold if options.threshold_for in (None, kind) else None
    options = options._replace(threshold=threshold, threshold_for=kind)
    options = options._replace(test=options.test and len(scene.scored_rows(test=True)) > 0)
    rows = scene.scored_rows(options.test)
    if not len(rows):
        raise ValueError("There are no points with a label or a target to compare with.")
    return (_regression if scene.task == "regression" else _classification)(inspection, rows, options)


def threshold_near(roc: Roc, place: Array) -> float:
    """The threshold of the curve's corner nearest to `place`: a short number between two scores."""
    return _short_threshold(roc, _nearest(roc.false_positive_rates, roc.true_positive_rates, place))


def _nearest(xs: Array, ys: Array, place: Array) -> int:
    return int(np.hypot(xs - place[0], ys - place[1]).argmin())


def _short_threshold(roc: Roc, at: int) -> float:
    if at in (0, len(roc.thresholds) - 1):
        return float(
            roc.thresholds[1] + max(0.001, abs(roc.thresholds[1]) / 1000) if at == 0 else roc.thresholds[at]
        )
    high, low = roc.thresholds[at : at + 2].tolist()
    shortened = (float(f"{(high + low) / 2:.{digits}g}") for digits in range(2, 18))
    return next((short for short in shortened if low < short <= high), float(high))


def _classification(inspection: PointsInspection, rows: Array, options: Options) -> InspectorResult:
    model, names = inspection.model, inspection.scene.class_names
    classes = {label: names[label] for label in model.classes.tolist()}
    if options.positive not in classes:
        own = inspection.scene.positive_class
        options = options._replace(positive=own if own in classes else max(classes))
    column, labels = list(classes).index(options.positive), inspection.scene.points.labels[rows]
    scores = model.scores(inspection.scene.problem(rows).X)
    if not np.isfinite(scores).all():
        raise ValueError("The scores are too large to measure.")
    predicted, is_positive = model.classes[model.merits(scores).argmax(axis=1)], labels == options.positive

    on_canvas: tuple[Mark, ...] = ()
    if options.threshold is None:
        called = predicted == options.positive
        present = np.union1d(model.classes, labels)
        matrix = confusion_matrix(labels, predicted, len(names))[present][:, present]
        titles = [names[label] for label in present]
    else:
        called = scores[:, column] >= options.threshold
        others = [names[label] for label in np.union1d(model.classes, labels) if label != options.positive]
        titles = [others[0] if len(others) == 1 else "others", names[options.positive]]
        matrix = confusion_matrix(is_positive.astype(int), called.astype(int), 2)
        model_view = view_of(inspection)
        line = model_view.surface.contours(-model_view.surface.scores[..., column], -options.threshold)
        on_canvas = (Line(line, "accent", 2.2, dashed=True, name="at this threshold"),)

    table = zip(told_apart(titles, 12), precision(matrix), recall(matrix), strict=True)
    lines = [
        (title, *("–" if np.isnan(share) else percent_text(share) for share in shares))
        for title, *shares in table
    ]
    facts = [
        Fact("of each class", (("", "precision", "recall"), *lines)),
        fact("accuracy", percent_text(matrix.trace() / len(rows))),
    ]
    heading = "Confusion matrix" if options.threshold is None else "Confusion at your threshold"
    try:
        roc = roc_curve(is_positive, scores[:, column])
    except ValueError as error:
        charts: tuple[Chart, ...] = (confusion_chart(heading, matrix, titles),)
        return InspectorResult(charts, (*facts, remark(str(error))), on_canvas, Scored(options, classes))
    counts = Counts.of(is_positive, called)
    rates = counts.false_positive_rate, counts.recall
    facts += [
        fact("true positive rate", percent_text(rates[1])),
        fact("false positive rate", percent_text(rates[0])),
    ]
    if options.shows_precision:
        found = precision_recall_curve(roc, is_positive.mean())
        charts = confusion_chart(heading, matrix, titles), _precision_recall_chart(found, counts)
        return InspectorResult(charts, tuple(facts), on_canvas, Scored(options, classes, roc, found))
    charts = confusion_chart(heading, matrix, titles), _roc_chart(roc, rates)
    return InspectorResult(charts, tuple(facts), on_canvas, Scored(options, classes, roc))


def _roc_chart(roc: Roc, rates: tuple[float, float]) -> Chart:
    xy = curve(roc.false_positive_rates, roc.true_positive_rates)
    xy = xy[np.unique(np.linspace(0, len(xy) - 1, 600).round().astype(int))]
    marks = (
        Line(curve([0, 1], [0, 1]), "muted", 1, dashed=True, name="chance"),
        Area(np.vstack([xy, [1, 0]])),
        Line(xy, "accent", 2, name="model"),
        Dots(np.array([rates]), "ink", 12, name="threshold"),
    )
    return Chart(
        f"ROC, area {_area_text(roc.area)}", marks, "false positive rate", "true positive rate", UNIT_SQUARE
    )


def _precision_recall_chart(found: PrecisionRecall, counts: Counts) -> Chart:
    # Each precision holds for the recall that its threshold gains, so the area is the average precision.
    shown = np.unique(np.linspace(0, len(found.recalls) - 1, 600).round().astype(int))
    xy = curve(np.append(0, found.recalls[shown].repeat(2)[:-1]), found.precisions[shown].repeat(2))
    marks: list[Mark] = [
        Line(curve([0, 1], found.precisions[[-1, -1]]), "muted", 1, dashed=True, name="chance"),
        Area(np.vstack([[0, 0], xy, [1, 0]])),
        Line(xy, "accent", 2, name="model"),
    ]
    if not np.isnan(counts.precision):
        marks.append(Dots(curve([counts.recall], [counts.precision]), "ink", 12, name="threshold"))
    title = f"Average precision {_area_text(found.average_precision)}"
    return Chart(title, tuple(marks), "recall", "precision", UNIT_SQUARE)


def _area_text(area: float) -> str:
    return ">0.999" if 0.9995 <= area < 1 - 1e-12 else number_text(area, 3)  # 1 means perfect


def _regression(inspection: PointsInspection, rows: Array, options: Options) -> InspectorResult:
    X, y = answers(inspection, rows)
    predicted = inspection.model.predict(X)
    residuals = y - predicted
    if not np.abs(residuals).max() < 1e100:
        raise ValueError("The predictions are too large to measure.")
    facts = (
        fact("RMSE", root_mean_squared_error(y, predicted)),
        fact("R²", r_squared(y, predicted)),
        fact("mean absolute error", np.abs(residuals).mean()),
        fact("points", len(rows)),
    )
    edges = np.linspace(-1, 1, 16) * (np.abs(residuals).max() or 1.0)
    counts = bars(
        (edges[1:] + edges[:-1]) / 2, np.histogram(residuals, edges)[0], 0.85 * np.diff(edges)[0], "accent"
    )
    charts = (
        residual_chart(inspection.scene, inspection.model, rows),
        Chart("Points by residual", (counts,), "target − prediction"),
    )
    return InspectorResult(charts, facts, detail=Scored(options, {}))


Opened = OpenInspector[PointsScene, Options, Scored]


def choose_points(page: OpenInspector[PointsScene], test: bool) -> bool:
    page.choose(test=test)
    if test and not page.session.scene.points.test.any():
        page.session.say("There are no test points. Raise the test share to get some.")
        return False
    return True


def _choose_positive(page: Opened, label: int) -> None:
    if page.session.in_lesson:  # its page keeps its own positive class, which a challenge may be about
        page.choose(positive=label, threshold=None)
    else:
        page.session.apply("Positive class", lambda scene: scene.with_positive(scene.class_names[label]))
        page.choose(positive=-1, threshold=None)


def _set_threshold(page: Opened, threshold: float | None) -> None:
    page.choose(threshold=threshold, threshold_for=page.detail.options.threshold_for)


def _drag_on_roc(page: Opened, pointer: Pointer) -> None:
    if pointer.chart != 1 or (roc := page.detail.roc) is None:
        return
    if (shown := page.detail.precision_recall) is None:
        _set_threshold(page, threshold_near(roc, pointer.place))
    else:  # this curve has no corner for the first, infinite threshold
        _set_threshold(
            page, _short_threshold(roc, 1 + _nearest(shown.recalls, shown.precisions, pointer.place))
        )


SCORED_POINTS = Dropdown("Score the", (("test points", True), ("training points", False)))


SCORES = Inspector(
    "scores",
    "Scores",
    inspect_scores,
    group="Evaluate",
    applies=lambda in_view: has_step(in_view) and in_view.scene.task != "unsupervised",
    options=Options(),
    controls=[
        Input(
            "scored_points",
            SCORED_POINTS,
            lambda page: page.detail.options.test,
            choose_points,
        ),
        Input(
            "positive_class",
            Dropdown(
                "Predict",
                lambda page: [(name, at) for at, name in page.detail.classes.items()],
                "The positive class, which the ROC curve and misses are about",
            ),
            lambda page: page.detail.options.positive,
            _choose_positive,
            shown=lambda page: page.detail.classes,
        ),
        Input(
            "threshold",
            TextBox(
                "from a score of",
                "The lowest score that counts as this class. Drag on the curve, or type one.",
                "usual",
            ),
            lambda page: "" if (least := page.detail.options.threshold) is None else field_text(least),
            lambda page, text: _set_threshold(page, parse_number(text) if text.strip() else None),
            shown=lambda page: page.detail.classes,
        ),
        option(
            "scores_curve",
            "shows_precision",
            Dropdown("Curve", (("ROC", False), ("precision–recall", True))),
            shown=lambda page: page.detail.classes,
        ),
    ],
    charts=(1, 1),
    click=_drag_on_roc,
    drags=True,
)
