"""The charts that replace the loss curve for models that have none."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasBeliefs, HasProfiles, Profile
from algorithms.core.model import Model
from playground.render.marks import Area, Chart, Dots, Line, Mark, Tint, box, curve, extent, joined
from playground.render.selection import at_most
from playground.render.view import View
from playground.workbenches.points.overlays.overlay import BELIEF_TINTS
from playground.workbenches.points.pictures.points import class_dots
from playground.workbenches.points.scene import PointsScene

MOST_PLOTTED, MOST_COUNTED = 1_000, 10_000


def profile_chart(profile: Profile, scene: PointsScene, model: Model) -> Chart:
    marks: list[Mark] = []
    for drawn in profile.curves:
        tint: Tint = (
            BELIEF_TINTS[drawn.role] if drawn.class_index is None else int(model.classes[drawn.class_index])
        )
        if profile.bars:
            marks.append(bars(drawn.xs, drawn.ys, 0.6, tint))
            continue
        xy = curve(drawn.xs, drawn.ys)
        marks.append(
            Line(
                xy,
                tint,
                {"main": 2, "posterior": 3}.get(drawn.role, 1.4),
                drawn.role == "prior",
                name=drawn.name,
                front=drawn.role == "likelihood",  # otherwise the posterior's thicker line would hide it
            )
        )
        if drawn.role == "posterior" or drawn.class_index is not None:
            marks.append(Area(np.vstack([[xy[0, 0], 0], xy, [xy[-1, 0], 0]]), tint))
        if profile.chosen is not None:
            marks.append(
                Dots(curve([profile.chosen], [np.interp(profile.chosen, drawn.xs, drawn.ys)]), tint, 11)
            )
    x_label = profile.x_label.format(*scene.input_titles, scene.target_title)
    if profile.class_index is not None:
        x_label += f" of {scene.class_names[model.classes[profile.class_index]]}"
    ticks = tuple((float(x), str(x)) for x in profile.curves[0].xs) if profile.bars else None
    view = extent(tuple(marks))
    if all((drawn.ys >= 0).all() for drawn in profile.curves):
        view = view._replace(bottom=max(view.bottom, -0.05 * view.top))
    return Chart(profile.title, tuple(marks), x_label, view=view, x_ticks=ticks)


def bars(xs: Array, heights: Array, width: float, tint: Tint, opacity: float = 0.75) -> Area:
    boxes = [
        box(View(x - width / 2, x + width / 2, 0, height)) for x, height in zip(xs, heights, strict=True)
    ]
    return Area(joined(boxes), tint, opacity)


def residual_chart(scene: PointsScene, model: Model, rows: Array | None = None) -> Chart:
    rows = np.arange(len(scene.points)) if rows is None else rows
    plotted = at_most(rows, MOST_PLOTTED)
    points, (X, y), one_input = scene.points[plotted], scene.problem(plotted), scene.width == 1
    predicted = np.clip(np.nan_to_num(model.predict(X)), -1e150, 1e150)
    x = X[:, 0] if one_input else predicted
    residuals = curve(x, np.asarray(y) - predicted)
    zero = Line(curve([x.min(), x.max()], [0, 0]), "muted", 1)
    dots = class_dots(residuals, np.full(len(x), -1), points.test, 6, "accent")
    title = "Residuals" + (f" of {MOST_PLOTTED:,} random points" if len(rows) > MOST_PLOTTED else "")
    return Chart(title, (zero, *dots), scene.axis_titles[0] if one_input else "predicted")


def predicted_chart(scene: PointsScene, model: Model) -> Chart:
    """Plot predictions against targets. A perfect model has every point on the diagonal."""
    rows = at_most(np.arange(len(scene.points)), MOST_PLOTTED)
    X, y = scene.problem(rows)
    xy = curve(y, np.clip(np.nan_to_num(model.predict(X)), -1e150, 1e150))
    ends = [xy[:, 0].min(), xy[:, 0].max()]
    dots = class_dots(xy, np.full(len(xy), -1), scene.points.test[rows], 6, "accent")
    marks = (Line(curve(ends, ends), "ink", 1.2, dashed=True, front=True), *dots)
    return Chart("Predicted against actual", marks, scene.target_title, "predicted")


def lead_chart(scene: PointsScene, model: Model) -> Chart | None:
    """A histogram of each training point's score for its own class minus its best other score.

    A negative value is a mistake.
    """
    training = scene.scored_rows(test=False)
    rows = at_most(training, MOST_COUNTED)
    if len(model.classes) < 2 or not len(rows):
        return None
    merits, labels = model.merits(model.scores(scene.problem(rows).X)), scene.points.labels[rows]
    own = labels[:, None] == model.classes
    lead = np.where(own, merits, -np.inf).max(axis=1) - np.where(own, -np.inf, merits).max(axis=1)
    edges = np.linspace(-1, 1, 25) * (np.abs(lead).max() or 1.0)
    middles, counts = (edges[1:] + edges[:-1]) / 2, np.histogram(lead, edges)[0]
    width = 0.85 * (edges[1] - edges[0])
    marks = (
        bars(middles[:12], counts[:12], width, "warning"),
        bars(middles[12:], counts[12:], width, "accent"),
    )
    whole = len(rows) == len(training)
    title = "Points by their own class's lead" if whole else f"Leads of {len(rows):,} random points"
    return Chart(title, marks, "own score − best other score")


def stand_in_chart(scene: PointsScene, model: Model) -> Chart | None:
    profiles = model.beliefs() if isinstance(model, HasBeliefs) else []
    profiles = model.profiles() if isinstance(model, HasProfiles) else profiles
    if profiles:
        return profile_chart(profiles[0], scene, model)
    if scene.task == "regression" and len(scene.points):
        return residual_chart(scene, model) if scene.width == 1 else predicted_chart(scene, model)
    return lead_chart(scene, model) if scene.task == "classification" else None
