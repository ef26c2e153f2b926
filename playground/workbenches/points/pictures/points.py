"""Draw the scene's points, and the counts of points that are out of view."""

import numpy as np

from algorithms.core.arrays import Array
from playground.render.marks import BREAK, Dots, Label, Line, Mark, Tint, joined
from playground.render.viewport import Viewport
from playground.wording import shortened
from playground.workbenches.points.pictures.table_marks import (
    caption,
    colour_legend,
    slice_sentence,
    target_dots,
)
from playground.workbenches.points.scene import PointsScene

PILES = 6  # many points are drawn in this many layers, so that no class covers all the others
FEW_LABELS = 0.1  # below this share of the training points, those with a label are drawn larger


def point_size(count: int) -> float:
    return float(np.clip(np.round(14 - 2.1 * np.log10(max(count, 1)) - (count > 3000)), 4, 12))


def class_dots(xy: Array, labels: Array, test: Array, size: float, plain: Tint = "muted") -> list[Mark]:
    """A class has its colour and shape, test points are hollow, and the unlabelled are `plain` discs."""
    piles = np.arange(len(xy)) * PILES // max(len(xy), 1) if len(xy) > 2000 else 0
    groups = (piles * 2 + test) * 32 + labels.astype(np.intp) + 1
    marks: list[Mark] = []
    few_labels = np.count_nonzero(labels[~test] >= 0) < FEW_LABELS * np.count_nonzero(~test)
    for group in np.flatnonzero(np.bincount(groups)).tolist():
        label, hollow = group % 32 - 1, bool(group // 32 % 2)
        scale = 0.75 if label < 0 and labels.max() >= 0 else 1
        if few_labels and label >= 0 and not hollow:
            scale = 1.7
        marks.append(
            Dots(xy[groups == group], plain if label < 0 else label, size * scale, max(label, 0), hollow)
        )
    return marks


def point_marks(scene: PointsScene, viewport: Viewport) -> list[Mark]:
    points = scene.points
    rows = viewport.thinned(points.xy, 1.5 if len(points) < 20_000 else 2.5)
    labels = points.shown_labels[rows] if scene.task == "classification" else np.full(len(rows), -1)
    test = points.test[rows] & (scene.task != "unsupervised")
    size = max(4.0, round(point_size(len(points)) * viewport.shrink))
    words = caption(slice_sentence(scene, briefly=viewport.shrink < 1), viewport)
    if (target := scene.coloured_target) is not None:
        dots = target_dots(target, points.xy[rows], points.cells[rows, scene.roles.target], test, size)
        return [*dots, *colour_legend(target, viewport), *words]
    if (group := scene.grouping) is not None:
        labels = points.cells[rows, group]
    plain: Tint = (31, 131, 198) if scene.task == "regression" else "muted"
    return [*class_dots(points.xy[rows], labels, test, size, plain), *words]


def preview_marks(scene: PointsScene, viewport: Viewport) -> list[Mark]:
    """The points with a legend, for a chart."""
    used = np.unique(scene.points.labels).tolist() if scene.task == "classification" else []
    legend = [
        Line(BREAK, label, name=shortened(scene.class_names[label], 20)) for label in used if label >= 0
    ]
    return [*(mark for mark in point_marks(scene, viewport) if isinstance(mark, Dots)), *legend]


def backdrop(scene: PointsScene, viewport: Viewport, grid: bool) -> list[Mark]:
    """The axes through the origin, or the grid that points snap to."""
    left, right, bottom, top = viewport.view
    xs = [0.0] if left < 0 < right else []
    ys = [0.0] if bottom < 0 < top else []
    if scene.table is not None:  # 0 is no special place among categories or dates
        kinds = [scene.table.columns[at].kind for at in scene.roles.shown] or ["number"] * 2
        xs = xs if kinds[0] == "number" else []
        ys = ys if kinds[1:] == ["number"] else []
    if grid:
        across, up = viewport.grid_spacing()
        xs = (np.arange(np.ceil(left / across), right / across) * across).tolist()
        ys = (np.arange(np.ceil(bottom / up), top / up) * up).tolist()
    lines = [*([[x, bottom], [x, top]] for x in xs), *([[left, y], [right, y]] for y in ys)]
    return [Line(joined(lines), "muted", 1, opacity=0.22)]


def out_of_view(scene: PointsScene, viewport: Viewport) -> list[Mark]:
    """An arrow with a count on each side beyond which there are points."""
    (x, y), (left, right, bottom, top) = scene.points.xy.T, viewport.view
    across, (middle_x, middle_y) = (left <= x) & (x <= right), viewport.centre
    sides = (
        (x < left, left, middle_y, "◂ {}", (-0.1, 0.5)),
        (x > right, right, middle_y, "{} ▸", (1.1, 0.5)),
        (across & (y < bottom), middle_x, bottom, "▾ {}", (0.5, 1.1)),
        (across & (y > top), middle_x, top, "▴ {}", (0.5, -0.1)),
    )
    counts = [int(np.count_nonzero(side[0])) for side in sides]
    return [
        Label(at_x, at_y, text.format(f"{count:,}"), "warning", anchor, plate=True, small=viewport.shrink < 1)
        for count, (_, at_x, at_y, text, anchor) in zip(counts, sides, strict=True)
        if count
    ]
