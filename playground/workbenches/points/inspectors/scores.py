"""How well the model predicts: confusion, precision, recall and ROC; or RMSE, R² and residuals."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.evaluation.confusion import confusion_matrix, precision, recall
from algorithms.evaluation.regression import r_squared, root_mean_squared_error
from algorithms.evaluation.roc import Roc, counts_at, roc_curve
from playground.pictures.confusion import confusion_chart
from playground.pictures.facts import Fact, fact, remark
from playground.pictures.inspection import Findings
from playground.pictures.marks import Area, Chart, Dots, Line, Mark, curve
from playground.pictures.wording import number_text, percent_text, told_apart
from playground.scene.scene import View
from playground.workbenches.points.inspectors.inspected_step import InspectedStep
from playground.workbenches.points.pictures.profiles import bars, residual_chart
from playground.workbenches.points.pictures.surface import contour


class Choices(NamedTuple):
    test: bool = True  # or the training points, which are also used if there are no test points
    positive: int = -1  # the ROC's class, as an index into the scene's; by default its positive one
    threshold: float | None = None  # None leaves the decision to the model


class Scored(NamedTuple):
    choices: Choices  # as they were used
    classes: dict[int, str]
    roc: Roc | None = None


def inspect_scores(inspected: InspectedStep, choices: Choices) -> Findings:
    scene = inspected.scene
    choices = choices._replace(test=choices.test and len(scene.scored_rows(test=True)) > 0)
    rows = scene.scored_rows(choices.test)
    if not len(rows):
        raise ValueError("There are no points with a right answer to compare with.")
    return (_regression if scene.task == "regression" else _classification)(inspected, rows, choices)


def threshold_near(roc: Roc, place: Array) -> float:
    """The threshold of the curve's corner nearest to `place`: a short number between two scores."""
    at = int(np.hypot(roc.false_positive_rates - place[0], roc.true_positive_rates - place[1]).argmin())
    if at in (0, len(roc.thresholds) - 1):
        return float(
            roc.thresholds[1] + max(0.001, abs(roc.thresholds[1]) / 1000) if at == 0 else roc.thresholds[at]
        )
    high, low = roc.thresholds[at : at + 2].tolist()
    shortened = (float(f"{(high + low) / 2:.{digits}g}") for digits in range(2, 18))
    return next((short for short in shortened if low < short <= high), float(high))


def _classification(inspected: InspectedStep, rows: Array, choices: Choices) -> Findings:
    model, names = inspected.model, inspected.scene.class_names
    classes = {label: names[label] for label in model.classes.tolist()}
    if choices.positive not in classes:
        own = inspected.scene.positive_class
        choices = choices._replace(positive=own if own in classes else max(classes))
    column, labels = list(classes).index(choices.positive), inspected.scene.points.labels[rows]
    scores = model.scores(inspected.scene.problem(rows).X)
    if not np.isfinite(scores).all():
        raise ValueError("The scores are too large to measure.")
    predicted, is_positive = model.classes[model.merits(scores).argmax(axis=1)], labels == choices.positive

    on_canvas: tuple[Mark, ...] = ()
    if choices.threshold is None:
        called = predicted == choices.positive
        present = np.union1d(model.classes, labels)
        matrix = confusion_matrix(labels, predicted, len(names))[present][:, present]
        titles = [names[label] for label in present]
    else:
        called = scores[:, column] >= choices.threshold
        others = [names[label] for label in np.union1d(model.classes, labels) if label != choices.positive]
        titles = [others[0] if len(others) == 1 else "others", names[choices.positive]]
        matrix = confusion_matrix(is_positive.astype(int), called.astype(int), 2)
        model_view = inspected.model_view()
        line = contour(*model_view.mesh, -model_view.surface.scores[..., column], -choices.threshold)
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
    heading = "Confusion matrix" if choices.threshold is None else "Confusion at your threshold"
    try:
        roc = roc_curve(is_positive, scores[:, column])
    except ValueError as error:
        charts: tuple[Chart, ...] = (confusion_chart(heading, matrix, titles),)
        return Findings(charts, (*facts, remark(str(error))), on_canvas, Scored(choices, classes))
    hits, false_alarms, misses, rejections = counts_at(is_positive, called.astype(float), 1)
    rates = false_alarms / (false_alarms + rejections), hits / (hits + misses)
    facts += [
        fact("true positive rate", percent_text(rates[1])),
        fact("false positive rate", percent_text(rates[0])),
    ]
    charts = confusion_chart(heading, matrix, titles), _roc_chart(roc, rates)
    return Findings(charts, tuple(facts), on_canvas, Scored(choices, classes, roc))


def _roc_chart(roc: Roc, rates: tuple[float, float]) -> Chart:
    xy = curve(roc.false_positive_rates, roc.true_positive_rates)
    xy = xy[np.unique(np.linspace(0, len(xy) - 1, 600).round().astype(int))]
    marks = (
        Line(curve([0, 1], [0, 1]), "muted", 1, dashed=True, name="chance"),
        Area(np.vstack([xy, [1, 0]])),
        Line(xy, "accent", 2, name="model"),
        Dots(np.array([rates]), "ink", 12, name="threshold"),
    )
    view = View(-0.05, 1.05, -0.06, 1.06)
    area = ">0.999" if 0.9995 <= roc.area < 1 - 1e-12 else number_text(roc.area, 3)  # 1 means perfect
    return Chart(f"ROC, area {area}", marks, "false positive rate", "true positive rate", view)


def _regression(inspected: InspectedStep, rows: Array, choices: Choices) -> Findings:
    X, y = inspected.answers(rows)
    predicted = inspected.model.predict(X)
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
        residual_chart(inspected.scene, inspected.model, rows),
        Chart("Points by residual", (counts,), "target − prediction"),
    )
    return Findings(charts, facts, detail=Scored(choices, {}))
