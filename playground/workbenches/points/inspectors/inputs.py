"""The Inputs inspector: each input's importance, and its coefficient or its counts."""

import re
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasCounts
from algorithms.core.model import Model
from algorithms.evaluation.importance import permutation_importance
from playground.clock import busy_time
from playground.render.colours import class_image
from playground.render.facts import Fact, remark
from playground.render.marks import Area, Cells, Chart, Line, curve, rectangles, segments
from playground.render.selection import at_most
from playground.render.view import View
from playground.wording import counted, number_text, shortened, told_apart
from playground.workbench.inspectors import Inspector, InspectorResult, has_step
from playground.workbench.session import InView
from playground.workbenches.points.inspectors.common import PointsInspection
from playground.workbenches.points.pictures.profiles import predicted_chart
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.tables.table_edits import offered_table

MOST_BARS, MOST_LISTED, MOST_CLASSES = 10, 40, 4
MOST_SCORED, FEWEST_SCORED = 1_000, 40
SECONDS = {True: 0.15, False: 4.0}  # time for all the shuffles, by whether the run is playing


class Importance(NamedTuple):
    names: list[str]
    rises: Array  # (inputs, repeats)
    points: str  # which were scored


def inspect_inputs(inspection: PointsInspection) -> InspectorResult:
    scene = inspection.scene
    model: Model = inspection.model
    charts, facts = [], _coefficients(scene, model)
    if (found := importance(scene, model, inspection.moving)) is None:
        charts.append(Chart("Importance is measured when the run stops", (), bare=True))
    else:
        charts.append(_importance_chart(found, scene.task == "classification"))
        facts.append(
            remark(
                f"Each input is shuffled among {found.points} while the others stay. "
                "Inputs with the same information can replace each other, so both may look unimportant."
            )
        )
    if scene.task == "regression":
        charts.append(predicted_chart(scene, model))
    elif isinstance(model, HasCounts):
        charts.append(_counts_chart(scene, model))
    return InspectorResult(tuple(charts), tuple(facts))


def importance(scene: PointsScene, model: Model, moving: bool = False) -> Importance | None:
    """Measure permutation importance, on the test points if there are any.

    A slow model is scored on fewer points, and gives None while the run is playing.
    """
    on_test = len(scene.scored_rows(test=True)) > 0
    rows = at_most(scene.scored_rows(on_test), MOST_SCORED)
    if len(rows) < 2:
        raise ValueError("Importance needs at least two points with a label or a target.")
    names, spans = scene.input_titles, [slice(at, at + 1) for at in range(scene.width)]
    if scene.table is not None:
        names = [scene.table.columns[at].name for at in scene.roles.inputs]
        spans = scene.table.spans(scene.roles.inputs)
    repeats, started = 5 if len(spans) <= 50 else 1, busy_time()
    model.predict(scene.problem(rows[:FEWEST_SCORED]).X)
    affordable = FEWEST_SCORED * SECONDS[moving] / (repeats * len(spans) * max(busy_time() - started, 1e-5))
    if moving and affordable < FEWEST_SCORED:
        return None
    X, y = scene.problem(rows := at_most(rows, max(int(affordable), FEWEST_SCORED)))
    rises = permutation_importance(model, X, np.asarray(y), spans, repeats, np.random.default_rng(0))
    return Importance(
        names, np.array(list(rises)), counted(len(rows), "test point" if on_test else "training point")
    )


def _importance_chart(found: Importance, classifies: bool) -> Chart:
    rises = np.clip(np.nan_to_num(found.rises), -1e100, 1e100) * (100 if classifies else 1)
    top = np.argsort(-rises.mean(axis=1), kind="stable")[:MOST_BARS]
    rises, heights = rises[top], -np.arange(len(top), dtype=float)
    marks = (
        Area(rectangles(0, rises.mean(axis=1), heights - 0.34, heights + 0.34), "accent", 0.75),
        Line(segments(curve(rises.min(axis=1), heights), curve(rises.max(axis=1), heights)), "ink", 1.3),
    )
    low, high = min(float(rises.min()), 0), float(max(rises.max(), 0)) or 1.0
    return Chart(
        "Importance"
        + (f", the first {MOST_BARS} of {len(found.names):,}" if len(found.names) > MOST_BARS else ""),
        marks,
        "rise in error, % of points" if classifies else "rise in mean squared error",
        view=View(low - 0.02 * (high - low), high + 0.05 * (high - low), 0.4 - len(top), 0.6),
        y_ticks=tuple(zip(heights.tolist(), told_apart([found.names[at] for at in top], 22), strict=True)),
    )


def _coefficients(scene: PointsScene, model: Model) -> list[Fact]:
    with np.errstate(all="ignore"):
        learned = model.parameters()
    titles, offset = scene.input_titles, learned.get("offset")
    if offset is None or "weights" not in learned:
        return []
    weights, offsets = np.atleast_2d(learned["weights"]), np.atleast_1d(offset)
    terms = learned.get("terms") or [f"x{at + 1}" for at in range(len(titles))]
    if weights.shape != (len(offsets), len(terms)):
        return []
    names = [
        re.sub(r"x(\d+)", lambda m: shortened(titles[int(m[1]) - 1], 24), term.replace("*", " × "))
        for term in terms
    ]
    listed = np.sort(np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:MOST_LISTED])
    rows = [(names[at], *map(number_text, weights[:MOST_CLASSES, at].tolist())) for at in listed]
    rows.append(("offset", *map(number_text, offsets[:MOST_CLASSES].tolist())))
    classes = [scene.class_names[label] for label in model.classes]
    title = "coefficients" + f" for {shortened(classes[-1], 16)}" if len(classes) == 2 else "coefficients"
    if len(offsets) > 1:
        rows.insert(0, ("", *told_apart(classes, 9)[:MOST_CLASSES]))
    if len(terms) > MOST_LISTED:
        title += f", the largest {MOST_LISTED}"
    unit = "rescaled input" if "standardization" in learned else "input"
    return [
        Fact(title, tuple(rows)),
        remark(f"Each is per unit of its {unit}, so size does not show importance."),
    ]


def _counts_chart(scene: PointsScene, model: Model) -> Chart:
    """Show the counts for the inputs whose probabilities differ most between the classes."""
    assert isinstance(model, HasCounts)
    ones, sizes, chances = model.input_counts()
    top = np.argsort(-np.ptp(np.log(chances) - np.log1p(-chances), axis=0), kind="stable")[:MOST_BARS]
    texts = [
        [f"{count:,.0f} of {size:,}" for count, size in zip(ones[:, at], sizes.tolist(), strict=True)]
        for at in top
    ]
    view, titles = View(-0.5, len(sizes) - 0.5, 0.5 - len(top), 0.5), scene.input_titles
    classes = told_apart([scene.class_names[label] for label in model.classes], 12)
    return Chart(
        "Points at which an input is 1"
        + (f", the {MOST_BARS} most informative" if len(titles) > MOST_BARS else ""),
        (Cells(class_image(model.classes[None], 0.7 * chances.T[top]), view, texts=texts, ruled=True),),
        view=view,
        x_ticks=tuple((float(at), name) for at, name in enumerate(classes)),
        y_ticks=tuple(
            (-float(at), name) for at, name in enumerate(told_apart([titles[at] for at in top], 22))
        ),
    )


def _applies(in_view: InView[PointsScene]) -> bool:
    scene = in_view.scene
    return has_step(in_view) and scene.task != "unsupervised" and offered_table(scene) is not None


INPUTS = Inspector("inputs", "Inputs", inspect_inputs, applies=_applies, charts=(1, 1))
