"""The loss over two of the weights, with the others held where they are."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasOptimum, HasVector
from algorithms.core.interruption import checkpoint
from algorithms.core.step import Step
from playground.clock import busy_time
from playground.figures.losses import MODEL_TINTS
from playground.limits import UserError
from playground.render.colours import heat_image
from playground.render.contours import contour, shade
from playground.render.facts import fact, remark
from playground.render.marks import Area, Chart, Dots, Line, Mark, Tint
from playground.render.view import View
from playground.scene.examples import NO_EXAMPLES
from playground.scene.weights import START
from playground.typed_numbers import parse_numbers
from playground.workbench.forms import Button, Dropdown, Input, Row, TextBox
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult, OpenInspector, Pointer
from playground.workbench.model_edits import distinguishing_settings, set_start, sharing_weights
from playground.workbenches.points.inspectors.common import PointsInspection, prepared, with_class_name
from playground.workbenches.points.inspectors.penalty import equal_penalty, penalties_on, penalty_of
from playground.workbenches.points.scene import PointsScene

MOST_OFFERED = 1_000  # weights to choose from
MOST_TYPED = 6  # with more weights, the field shows only the two in view
SECONDS = {True: 0.025, False: 0.5}  # for the surface, while the run moves and at rest
SIDES = (9, 13, 17, 25, 33, 49, 65)  # of the mesh
TOUCHING = "At the optimum the two outlines touch: a better fit would need a larger penalty."
OTHERS_HELD = "The other weights are held at this step's values, so the surface moves with them."


class Path(NamedTuple):
    name: str
    tint: Tint
    steps: Sequence[Step]


class Slice(NamedTuple):
    names: tuple[str, ...]
    pair: tuple[int, int]
    vector: Array
    start: Array
    xs: Array
    ys: Array
    losses: Array  # (len(ys), len(xs))


class Options(NamedTuple):
    pair: tuple[int, int] = (0, 1)  # the weights on the two axes


def inspect_weights(inspection: Inspection[PointsScene, Options]) -> InspectorResult[Slice]:
    pair, paths, (width, height) = inspection.options.pair, _paths(inspection), inspection.room
    model, surface = inspection.model, inspection.step.surface
    if surface is None or not isinstance(model, HasVector):
        raise ValueError("This model has no weights to move.")
    vector = model.vector
    names = inspection.remembered(
        "names", lambda: tuple(map(partial(with_class_name, inspection), model.vector_names()[:MOST_OFFERED]))
    )
    if max(pair) >= len(names) or pair[0] == pair[1]:
        pair = (0, 1)
    chosen = list(pair)
    trails = [_weights_along(path.steps, len(vector), chosen) for path in paths]
    optimum = inspection.remembered("optimum", lambda: _optimum(inspection))
    penalty = inspection.remembered("penalty", lambda: penalty_of(inspection))
    border = equal_penalty(penalty, vector, chosen)
    wanted = [vector[chosen], *trails, *([] if optimum is None else [optimum[chosen]]), border]
    is_whole = len(border) > 0 and len(vector) <= 3
    free = inspection.remembered("free", lambda: _optimum(inspection, l1=0, l2=0)) if is_whole else None
    if free is not None and np.abs(free[chosen]).max() <= 8 * np.abs(border).max():
        wanted.append(free[chosen])  # the unpenalised optimum, unless the outline would be tiny
    view = _view(np.vstack(wanted), round(width / height, 1) or 0.1)
    held = np.delete(vector, chosen).tobytes()
    xs, ys, losses = inspection.remembered(
        "surface",
        lambda: _losses(surface, vector, chosen, view, SECONDS[inspection.moving]),
        (pair, view, held, inspection.moving and bool(held)),
    )

    if penalty is not None and len(border):
        fits = losses - penalties_on(penalty, vector, chosen, xs, ys)
        level = surface(vector) - penalty.value(vector)
        marks, title = relief(xs, ys, fits), "Data loss, deeper where it is lower"
        marks += [Line(contour(xs, ys, fits, level), "ink", 1.4, dashed=True, name="same data loss")]
        marks += [Area(border, 2, 0.16), Line(border, 2, 2, name="same penalty")]
    else:
        depth = 0.8 if len(paths) == 1 else 0.25  # coloured paths need a pale ground
        marks, title = relief(xs, ys, losses, depth), "Loss, deeper where it is lower"
    for at, (path, trail) in enumerate(zip(paths, trails, strict=True)):
        # Paths often overlap, so each is wider than those that are drawn over it.
        wider = min(1.8 * (len(paths) - 1 - at), 5)
        marks += [
            Line(trail, path.tint, 1.6 + wider, name=path.name),
            Dots(trail[:1], path.tint, 9, hollow=True),
        ]
        marks += [Dots(trail[1:60], path.tint, 4.5)]
    marks += [Dots(trail[-1:], path.tint, 11) for path, trail in zip(paths, trails, strict=True)]
    facts = [fact(names[at], vector[at]) for at in pair] + [fact("loss", inspection.step.loss)]
    if optimum is not None:
        # It is named in the legend, since a path can cross a label on any side of it.
        marks.append(Dots(optimum[None, chosen], 1, 11, "cross", name="optimum"))
        facts += [fact("optimum", optimum[chosen]), fact("least loss", surface(optimum))]
    if len(border):
        facts.append(remark(TOUCHING))
    if len(vector) > 2:
        facts.append(remark(OTHERS_HELD))
    chart = Chart(title, tuple(marks), names[pair[0]], names[pair[1]], view)
    first = paths[0].steps[0].model
    start = first.vector if isinstance(first, HasVector) and len(first.vector) == len(vector) else vector
    return InspectorResult((chart,), tuple(facts), detail=Slice(names, pair, vector, start, xs, ys, losses))


def _paths(inspection: PointsInspection) -> list[Path]:
    """The path of the inspected model, and those of the models whose weights have the same meaning."""
    scene, runs = inspection.scene, inspection.runs
    alike = sharing_weights(scene, inspection.active)
    if len(alike) == 1 or not runs:
        run = runs[inspection.active] if runs else None
        return [Path("", "ink", run.path if run else [inspection.step])]
    learners = [entry.learner for entry in scene.models]
    titles = [(distinguishing_settings(scene, each) or [each.title])[0] for each in learners]
    return [Path(titles[at], MODEL_TINTS[at], run.path) for at in alike if (run := runs[at]) is not None]


def placed(vector: Array, pair: tuple[int, int], values: Sequence[float] | Array) -> tuple[float, ...]:
    """The vector with the pair's two weights set to these values."""
    changed = vector.copy()
    changed[list(pair)] = values
    return tuple(changed.tolist())


def _weights_along(steps: Sequence[Step], size: int, chosen: list[int]) -> Array:
    vectors = (step.model.vector for step in steps if hasattr(step.model, "vector"))
    return np.array([vector[chosen] for vector in vectors if len(vector) == size]).reshape(-1, 2)


def _optimum(inspection: PointsInspection, **changes: float) -> Array | None:
    if not isinstance(inspection.learner, HasOptimum):
        return None
    learner, data = prepared(inspection)
    learner = learner.changed(**changes)
    assert isinstance(learner, HasOptimum)
    return learner.optimum(data)


def _view(places: Array, aspect: float) -> View:
    """A view around these positions. Its edges move in large steps, so that the picture is steady.

    Its width is `aspect` times its height, as the plot's is, so that a narrow valley looks narrow.
    """
    places = np.clip(np.nan_to_num(places), -1e50, 1e50)
    low, high = places.min(axis=0), places.max(axis=0)
    span = np.maximum(high - low, max((high - low).max() / 4, np.abs(places).max() / 4)) + 1e-12
    unit = 2.0 ** np.ceil(np.log2(span / 4)) if span.max() > 1e-9 else np.ones(2)
    low, high = np.floor(low / unit - 0.5) * unit, np.ceil(high / unit + 0.5) * unit
    half = max((high - low) / [aspect, 1]) * np.array([aspect, 1]) / 2
    (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
    return View(float(left), float(right), float(bottom), float(top))


def _losses(
    surface: Callable[[Array], float], vector: Array, chosen: list[int], view: View, seconds: float
) -> tuple[Array, Array, Array]:
    def loss_at(x: float, y: float) -> float:
        checkpoint()
        moved = vector.copy()
        moved[chosen] = x, y
        return surface(moved)

    surface(vector)  # the first call is the slowest
    started = busy_time()
    surface(vector)
    each = busy_time() - started
    side = max([SIDES[0], *(side for side in SIDES if side**2 * each < seconds)])
    xs, ys = np.linspace(*view[:2], side), np.linspace(*view[2:], side)
    return xs, ys, np.array([[loss_at(x, y) for x in xs] for y in ys])


def relief(xs: Array, ys: Array, losses: Array, depth: float = 0.8) -> list[Mark]:
    """Shade and contour the losses. Square roots are used, so that a bowl has evenly spaced contours."""
    finite = losses[np.isfinite(losses)]
    if not len(finite) or not np.ptp(finite):
        return []
    heights = np.nan_to_num((losses - finite.min()) / np.ptp(finite), nan=1, posinf=1)
    lines = contour(xs, ys, heights, *np.linspace(0, 1, 13)[1:-1] ** 2)
    return [
        shade(heat_image(depth * (1 - np.sqrt(heights)) ** 2), xs, ys),
        Line(lines, "accent", 1, opacity=0.45),
    ]


Opened = OpenInspector[PointsScene, Options, Slice]


def _axis_choice(axis: int, key: str, label: str) -> Input:
    def choose(page: Opened, entry: int) -> None:
        """Choosing the other axis's weight swaps the two."""
        own, other = page.detail.pair[axis], page.detail.pair[1 - axis]
        other = own if other == entry else other
        page.choose(pair=(other, entry) if axis else (entry, other))

    entry = Dropdown(label, lambda page: [(name, at) for at, name in enumerate(page.detail.names)])
    return Input(key, entry, lambda page: page.detail.pair[axis], choose)


def _typed_entries(shown: Slice) -> Sequence[int]:
    return range(len(shown.names)) if len(shown.vector) <= MOST_TYPED else shown.pair


def _start_from(page: Opened, weights: tuple[float, ...] | None, is_from_run: bool = False) -> bool:
    """Set the starting weights. If they come from the run, also record which points it has trained on."""
    session, run = page.session, page.session.run()
    seen = run.ancestry.all_seen() if is_from_run and run and run.number else NO_EXAMPLES
    return session.apply(
        "Set the starting weights", lambda s: set_start(s, session.active, weights, seen), restart=True
    )


def _type_start(page: Opened, text: str) -> bool:
    shown = page.detail
    values = parse_numbers(text, len(_typed_entries(shown)))
    if max(map(abs, values)) > 1e50:
        raise UserError("A starting weight must be within ±1e50.")
    return _start_from(
        page, values if len(values) == len(shown.vector) else placed(shown.start, shown.pair, values)
    )


def _click(page: Opened, pointer: Pointer) -> None:
    if not page.session.learner.iterative:
        page.session.say("An exact fit has no starting point. Choose a descent optimiser to try one.")
    elif pointer.viewport.view.holds(pointer.place):
        _start_from(
            page, placed(page.detail.vector, page.detail.pair, pointer.place), len(page.detail.vector) > 2
        )


def _start_help(page: Opened) -> str:
    names = ", ".join(page.detail.names[at] for at in _typed_entries(page.detail))
    return f"Type {names}; or click the surface."


WEIGHTS = Inspector(
    "weights",
    "Weights",
    inspect_weights,
    applies=lambda in_view: isinstance(in_view.model, HasVector) and in_view.step and in_view.step.surface,
    options=Options(),
    controls=[
        Row(
            [
                _axis_choice(0, "weights_horizontal", "Horizontal weight"),
                _axis_choice(1, "weights_vertical", "Vertical weight"),
            ],
            "Axes",
        ),
        Row(
            [
                Input(
                    "starting_weights",
                    TextBox("Starting weights", _start_help),
                    lambda page: ", ".join(
                        f"{page.detail.start[at]:.6g}" for at in _typed_entries(page.detail)
                    ),
                    _type_start,
                ),
                Button(
                    "reset_start",
                    "Reset",
                    lambda page: _start_from(page, None),
                    "Start from the usual weights",
                    enabled=lambda page: page.session.scene.models[page.session.active].start is not None,
                ),
            ],
            "Start",
            shown=lambda page: page.session.learner.iterative,
        ),
    ],
    click=_click,
    edits=(START,),
    uses_room=True,
    compares=True,
)
