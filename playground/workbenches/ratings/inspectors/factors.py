"""Users and items as points in the plane of two factors."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.arranging import turned_to
from algorithms.recommenders.data import Side
from algorithms.recommenders.factors import Factors
from algorithms.recommenders.model import brief
from playground.render.boxes import LETTER_WIDTH
from playground.render.marks import Arrows, Chart, Dots, Label, Line, Mark, Tint, segments
from playground.render.view import View
from playground.wording import shortened
from playground.workbench.forms import Dropdown, Input, Row
from playground.workbench.inspectors import (
    Highlight,
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
)
from playground.workbenches.ratings.matrix import Truth
from playground.workbenches.ratings.pictures.cells import PLANTED, TASTE_TINTS, taste_groups
from playground.workbenches.ratings.scene import RatingsScene
from playground.workbenches.ratings.tools import go_to

SIDES: tuple[Side, Side] = ("user", "item")
TINTS: dict[Side, Tint] = {"user": "accent", "item": 1}
SHAPES = {"user": 0, "item": 2}
REACH = 12  # pixels
MOST_DOTS, MOST_ARROWS, MOST_NAMES = 1_500, 60, 40


class Placed(NamedTuple):
    which: Array  # the users, or items, that are drawn
    xy: Array


def axis_names(model: Factors) -> tuple[str, ...]:
    return ("offset", *model.factor_names)


class Axes(NamedTuple):
    """Columns of U and V. The first column holds the offsets."""

    across: int = 1
    up: int = 2


class Plane(NamedTuple):
    model: Factors
    axes: Axes  # as they were used
    placed: dict[Side, Placed]


def factor_plane(inspection: Inspection[RatingsScene, Axes]) -> InspectorResult[Plane]:
    scene, model, axes, size = inspection.scene, inspection.model, inspection.options, inspection.room
    if not isinstance(model, Factors) or len(names := axis_names(model)) < 2:
        raise ValueError("This model has no factors.")
    columns = [min(axis, len(names) - 1) for axis in axes]
    if columns[0] == columns[1] and axes[0] != axes[1]:
        columns[1] -= 1
    placed = {}
    for side in SIDES:
        count = len(model.table(side))
        which = np.union1d(np.arange(0, count, 1 + count // MOST_DOTS), [scene.chosen_of(side) or 0])
        placed[side] = Placed(which, model.table(side)[which][:, columns])
    view = _stable_view(inspection, np.vstack([xy for _, xy in placed.values()]))
    cross = segments(np.array([[-9, 0], [0, -9]]) * view.right, np.array([[9, 0], [0, 9]]) * view.right)
    marks: list[Mark] = [Line(cross, "faint", 1)]
    truth = scene.truth if PLANTED in inspection.switches else None
    if truth is not None:
        marks += _planted(truth, model, placed, columns)
    before = inspection.before.model if inspection.before else None
    for side in SIDES:
        marks += _dots(side, placed[side], truth)
    for side, (which, xy) in placed.items():
        if (
            isinstance(before, Factors)
            and before.table(side).shape == model.table(side).shape
            and len(xy) <= MOST_ARROWS
        ):
            earlier = before.table(side)[which][:, columns]
            moved = np.hypot(*(xy - earlier).T) > 0.01 * view.width
            marks.append(Arrows(earlier[moved], xy[moved], TINTS[side], 1.1, 0.6, "last move"))
    marks += _names(scene, placed, size[0], view.width / min(size))
    title = f"The {model.solved}s moved" if model.solved and inspection.learner.iterative else "Factors"
    if truth is not None:
        title += " (● users, ■ items)"
    chart = Chart(title, tuple(marks), names[columns[0]], names[columns[1]], view, equal_scales=True)
    return InspectorResult((chart,), detail=Plane(model, Axes(*columns), placed))


def _described(page: OpenInspector[RatingsScene, Axes, Plane], side: Side, at: int) -> str:
    """A point's name and numbers."""
    model, names = page.detail.model, page.session.scene.matrix.names(side)
    if at >= len(names):  # it has just been removed
        return ""
    offset, *factors = map(brief, model.table(side)[at])
    listed = ", ".join([*factors[:5], "…"] if len(factors) > 5 else factors)
    return f"{shortened(names[at], 40)}\nb = {offset}, {'u' if side == 'user' else 'v'} = ({listed})"


def _stable_view(inspection: Inspection[RatingsScene], xy: Array) -> View:
    """The view changes only in steps, so that points which do not move also look still."""
    wanted = 1.05 * max(float(np.quantile(np.abs(xy), 1 if len(xy) < 200 else 0.997)), 0.9)
    reach = inspection.memory.get("reach", 0.0)
    if not wanted <= reach <= 1.7 * wanted:
        reach = inspection.memory["reach"] = 1.1 * wanted
    return View(-reach, reach, -reach, reach)


def _dots(side: Side, placed: Placed, truth: Truth | None) -> Iterator[Dots]:
    size = 9 if len(placed.xy) < 100 else 4.5
    groups = np.full(len(placed.xy), -1) if truth is None else taste_groups(truth, side, placed.which)
    for group, tint in enumerate((TINTS[side] if truth is None else "muted", *TASTE_TINTS), -1):
        yield Dots(placed.xy[groups == group], tint, size, SHAPES[side], name=f"{side}s" if group < 0 else "")


def _planted(truth: Truth, model: Factors, placed: dict[Side, Placed], columns: list[int]) -> Iterator[Mark]:
    """u·v stays the same if all users grow as all items shrink, so each side is also scaled to match."""
    known = {side: ~np.isnan(truth.table(side)[:, 0]) & (model.ratings.counts(side) > 0) for side in SIDES}
    if not all(rows.any() for rows in known.values()):
        return
    tables = truth.table, model.table
    turn = turned_to(*(np.vstack([table(side)[known[side], 1:] for side in SIDES]) for table in tables))
    for side, (which, xy) in placed.items():
        turned, rows = truth.table(side)[:, 1:] @ turn, known[side]
        size = np.linalg.norm(model.table(side)[rows, 1:]) / (np.linalg.norm(turned[rows]) or 1.0)
        planted = np.column_stack([truth.table(side)[:, 0], size * turned])[which][:, columns]
        if len(xy) <= MOST_ARROWS:
            shown = rows[which]
            yield Line(segments(xy[shown], planted[shown]), "muted", 1, opacity=0.5)
            yield Dots(planted[shown], "muted", 7, SHAPES[side], hollow=True, name="planted")


def _names(scene: RatingsScene, placed: dict[Side, Placed], across: float, pixel: float) -> Iterator[Mark]:
    """Label the chosen user and item, and then as many others as fit without overlapping."""
    chosen, others = [], []
    for side, (which, xy) in reversed(placed.items()):
        for at in (
            range(len(which)) if len(which) <= MOST_NAMES else np.flatnonzero(which == scene.chosen_of(side))
        ):
            if which[at] == scene.chosen_of(side):
                chosen.append((scene.matrix.names(side)[which[at]], xy[at], "ink"))
                yield Dots(xy[at][None], "ink", 16, "ring")
            elif side == "item" or len(which) <= 8:
                others.append((scene.matrix.names(side)[which[at]], xy[at], "muted"))
    taken: list[tuple[float, float, float]] = []  # left, right and height
    for name, (x, y), tint in chosen + others:
        text, gap = shortened(name, 18), 9 * pixel
        length = LETTER_WIDTH * pixel * len(text)
        # Outwards, where there are fewer points, unless the chart's edge would cut it.
        way = np.copysign(1, x) * (1 if abs(x) + gap + length <= across * pixel / 2 else -1)
        start = x + way * gap
        left, right = sorted((start, start + way * length))
        if all(abs(y - height) > 14 * pixel or left > end or right < begin for begin, end, height in taken):
            taken.append((left, right, y))
            yield Label(start, y, text, tint, (float(way < 0), 0.5), small=True)


def _nearest(plane: Plane, pointer: Pointer) -> tuple[Side, int] | None:
    found = []
    for side, (which, xy) in plane.placed.items():
        if (at := pointer.viewport.nearest(pointer.place, xy, REACH)) is not None:
            found.append((pointer.viewport.pixels_from(pointer.place, xy[at][None])[0], side, int(which[at])))
    return min(found)[1:] if found else None


def _point(page: OpenInspector[RatingsScene, Axes, Plane], pointer: Pointer | None) -> Highlight | None:
    if pointer is None or pointer.chart is None or not (found := _nearest(page.detail, pointer)):
        return None
    x, y = pointer.place
    return Highlight(
        [Label(x, y, _described(page, *found), anchor=(0.5, 1.2 if y < 0 else -0.4), plate=True)]
    )


def _choose(page: OpenInspector[RatingsScene, Axes, Plane], pointer: Pointer) -> None:
    if found := _nearest(page.detail, pointer):
        go_to(page.session, **{found[0]: found[1]})


def _axis_choice(axis: str) -> Input:
    return Input(
        f"factors_{axis}",
        Dropdown(
            axis.capitalize(),
            lambda page: [(name, at) for at, name in enumerate(axis_names(page.detail.model))],
        ),
        lambda page: getattr(page.detail.axes, axis),
        lambda page, column: page.choose(**page.detail.axes._asdict() | {axis: column}),
    )


FACTORS = Inspector(
    "factors",
    "Factors",
    factor_plane,
    tip="Users and items in the plane of two factors",
    applies=lambda in_view: isinstance(in_view.model, Factors) and in_view.model.U.shape[1] > 1,
    options=Axes(),
    controls=[Row([_axis_choice("across"), _axis_choice("up")], "Across, up")],
    click=_choose,
    point=_point,
    uses_room=True,
)
