"""Overlays for learning with few labels or none."""

import numpy as np

from algorithms.core.capabilities import (
    HasAxes,
    HasCells,
    HasCentres,
    HasDensity,
    HasGraph,
    HasMeanBelief,
    HasMemberships,
)
from playground.render.colours import CLASS_RGB, heat_image
from playground.render.contours import contour, shade
from playground.render.marks import Area, Dots, Label, Line, Mark, box, curve, joined, segments
from playground.render.view import View
from playground.wording import percent_text
from playground.workbenches.points.overlays.overlay import BELIEF_TINTS, Overlay
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.pictures.points import point_size

BLEND_STEPS = 8  # shares are rounded to eighths, so that few colours need drawing
MOST_EDGES = 10_000


def _memberships(model_view: ModelView) -> list[Mark]:
    """Colour each unlabelled point with a blend of the colours of the clusters that it belongs to."""
    model, scene = model_view.model, model_view.scene
    assert isinstance(model, HasMemberships)
    shares, rows = model.memberships(), scene.training_rows
    if shares is None or len(shares) != len(rows):  # a step from before the points changed
        return []
    xy = scene.points.xy[rows]
    shown = model_view.viewport.thinned(xy, 4 if len(xy) < 20_000 else 7)
    if scene.task == "classification":
        shown = shown[scene.points.shown_labels[rows[shown]] < 0]
    rounded = np.round(shares[shown] * BLEND_STEPS)
    shown, rounded = shown[rounded.any(axis=1)], rounded[rounded.any(axis=1)]
    blends = (rounded @ CLASS_RGB[model.classes] / rounded.sum(axis=1, keepdims=True)).astype(int)
    codes = blends @ [1 << 16, 1 << 8, 1]
    size = point_size(len(scene.points)) * (0.75 if scene.task == "classification" else 1)
    groups = zip(*np.unique(codes, return_index=True), strict=True)
    return [Dots(xy[shown[codes == code]], tuple(blends[first].tolist()), size) for code, first in groups]


def _graph(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasGraph)
    starts, ends = model_view.model.edge_ends(MOST_EDGES)
    if not len(starts):
        return []
    opacity = float(np.clip(500 / len(starts), 0.15, 0.6))  # many edges must not hide the regions
    return [Line(segments(starts, ends), "muted", 1, opacity=opacity, name="edge between neighbours")]


def _centres(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasCentres)
    trail = model_view.model.trail()
    trail = model_view.scene.plane.project(trail) if model_view.scene.is_sliced else trail
    marks: list[Mark] = [Line(joined(trail.swapaxes(0, 1)), "ink", 1.3, front=True, name="trail")]
    marks.append(Dots(trail[:-1][:40].reshape(-1, 2), "ink", 5))
    return marks + [
        Dots(centre[None], cluster, 20, "cross", name="centre") for cluster, centre in enumerate(trail[-1])
    ]


def _density(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasDensity)
    sliced = model_view.scene.is_sliced
    if sliced and model_view.has_regions:  # its scores are then the clusters' shares
        return []
    density = model_view.surface.scores[..., 0] if sliced else model_view.model.density_grid(*model_view.mesh)
    relative = density / (density.max() or 1.0)
    lines = contour(*model_view.mesh, relative, 0.03, *np.linspace(0.15, 0.9, 6))
    return [
        shade(heat_image(relative**0.8 * 0.8), *model_view.mesh, name="density"),
        Line(lines, "accent", 1),
    ]


def _axes(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasAxes)
    mean, axes, shares = model_view.model.principal_axes()
    if model_view.scene.is_sliced:
        plane = model_view.scene.plane
        mean, axes, shares = plane.project(mean), axes[:2] @ plane.basis, shares[:2]
    marks: list[Mark] = []
    for number, (axis, share) in enumerate(zip(axes, shares, strict=True), 1):
        on_screen = 2 * axis / model_view.viewport.pixel
        if 1 < (length := float(np.linalg.norm(on_screen))) < 1e5:
            arrow, (x, y) = model_view.arrow(mean, on_screen, length, "ink", name="principal axis")
            anchor = (0.0 if on_screen[0] >= 0 else 1.0, 0.5)
            marks += [arrow, Label(x, y, f"PC{number}: {percent_text(share)}", anchor=anchor, plate=True)]
    return marks


def _projections(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasAxes)
    scene = model_view.scene
    rows = model_view.markable(scene.points.xy)
    xy, shadows = scene.points.xy[rows], model_view.model.reconstruct(scene.problem(rows).X)
    shadows = scene.plane.project(shadows) if scene.is_sliced else shadows
    return [
        Line(segments(xy, shadows), "muted", 1, opacity=0.5),
        Dots(shadows, "accent", 6, name="projection"),
    ]


def _mean_beliefs(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasMeanBelief)
    marks: list[Mark] = []
    corners = {"prior": (0.0, 1.0), "likelihood": (1.0, 0.0), "posterior": (0.0, 0.0)}
    for role, (mean, covariance) in model_view.model.mean_beliefs().items():
        outline, tint = model_view.ellipse(mean, covariance, 2), BELIEF_TINTS[role]
        side = np.array([1 - 2 * corners[role][0], 2 * corners[role][1] - 1])
        x, y = (
            outline[((outline / model_view.viewport.pixel) @ side).argmax()]
            + 3 * side * model_view.viewport.pixel
        )
        marks += [Area(outline, tint, 0.12), Line(outline, tint, 2, name=role, front=True)]
        marks.append(Label(x, y, role, tint, corners[role], plate=True))
    return marks


def _cells(model_view: ModelView) -> list[Mark]:
    assert isinstance(model_view.model, HasCells)
    xs, ys, counts, seen = model_view.model.cells()
    across = [curve(xs[[0, -1]], [y, y]) for y in ys]
    marks: list[Mark] = [Line(joined([*across, *(curve([x, x], ys[[0, -1]]) for x in xs)]), "muted", 1)]
    cells = [
        View(*xs[column : column + 2], *ys[row : row + 2])
        for row, column in np.ndindex(len(ys) - 1, len(xs) - 1)
    ]
    marks.append(Area(joined([box(cell) for cell in cells[:seen]]), opacity=0.08, name="counted cell"))
    marks.append(Line(joined([box(cell) for cell in cells[:seen][-1:]]), "accent", 2))
    if len(cells) <= 100:
        marks += [
            Label((c.left + c.right) / 2, (c.bottom + c.top) / 2, str(n), "accent", plate=True)
            for c, n in zip(cells[:seen], counts, strict=False)
        ]
    return marks


def _believes_in_plane(model_view: ModelView) -> bool:
    return isinstance(model_view.model, HasMeanBelief) and model_view.scene.task == "unsupervised"


OVERLAYS = (
    Overlay("graph", "The graph of neighbours", lambda s: isinstance(s.model, HasGraph), _graph),
    Overlay(
        "memberships",
        "Colour the points",
        lambda s: isinstance(s.model, HasMemberships),
        _memberships,
        in_slices=True,
    ),
    Overlay(
        "centres",
        "Centres and their trails",
        lambda s: isinstance(s.model, HasCentres),
        _centres,
        in_slices=True,
    ),
    Overlay("density", "Density", lambda s: isinstance(s.model, HasDensity), _density, in_slices=True),
    Overlay(
        "projections", "Projections", lambda s: isinstance(s.model, HasAxes), _projections, in_slices=True
    ),
    Overlay(
        "axes", "Principal axes, 2 σ long", lambda s: isinstance(s.model, HasAxes), _axes, in_slices=True
    ),
    Overlay("beliefs", "Beliefs about the mean, at 2 σ", _believes_in_plane, _mean_beliefs),
    Overlay("cells", "Cells and their counts", lambda s: isinstance(s.model, HasCells), _cells),
)
