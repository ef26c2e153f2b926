"""What a penalty does to the weights: a bar for each, their paths as it grows, and its shape."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, mesh
from algorithms.core.capabilities import HasPenalisedWeights
from algorithms.descent.objective import Penalty
from algorithms.descent.optimisers import OPTIMISERS
from algorithms.evaluation.penalty_path import LEAST, USUAL_MOST, Kind, PenaltyPath
from algorithms.features import pretty_term
from algorithms.linear.model import LinearModel
from playground.clock import busy_time
from playground.render.colours import CLASS_RGB
from playground.render.facts import fact, remark
from playground.render.marks import Area, Chart, Dots, Line, Mark, curve, joined, rectangles, segments
from playground.render.view import View
from playground.wording import number_text, told_apart
from playground.workbench.forms import Dropdown, Input
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult, OpenInspector, Pointer
from playground.workbench.model_edits import change_settings
from playground.workbenches.points.inspectors.common import PointsInspection, prepared
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.studies.common import same_study

SYMBOLS: dict[Kind, str] = {"l2": "λ", "l1": "λ₁"}
MOST_NAMED, MOST_BARS, MOST_PATHS = 30, 2_000, 60
SECONDS = 0.25  # time spent on the path between redraws
COLOURS = len(CLASS_RGB)


class Options(NamedTuple):
    kind: Kind | None = None  # the penalty that grows; by default the one in use


def inspect_penalty(inspection: Inspection[PointsScene, Options]) -> InspectorResult[Kind]:
    model, kind = inspection.model, _kind(inspection.learner, inspection.options)
    if not isinstance(model, HasPenalisedWeights) or not hasattr(inspection.learner, kind):
        raise ValueError("This model has no such penalty.")
    path = _path(inspection, kind, model.penalised())
    may_work = path.is_exact or not inspection.moving  # extra runs would slow the visible one
    deadline = busy_time() + SECONDS
    while may_work and not path.is_complete and busy_time() < deadline:
        path.extend()

    weights = np.clip(np.nan_to_num(model.vector[path.mask]), -1e50, 1e50)
    names, reach = inspection.remembered("names", lambda: _names(inspection)), _reach(weights, path.weights)
    strength = getattr(inspection.learner, kind)
    facts = [
        fact("non-zero weights", f"{np.count_nonzero(weights):,} of {len(weights):,}"),
        fact(SYMBOLS[kind], strength),
        fact("‖θ‖₁", np.abs(weights).sum()) if kind == "l1" else fact("‖θ‖₂", np.linalg.norm(weights)),
    ]
    optimizer = getattr(inspection.learner, "optimizer", "exact")
    if getattr(inspection.learner, "l1", 0) and optimizer in OPTIMISERS:
        facts.append(remark("With descent, a weight moves around 0. Exact and Newton fits reach 0."))
    charts = _bars(weights, path, names, reach), _paths(weights, path, names, reach, strength)
    return InspectorResult(
        charts, tuple(facts), detail=kind, unfinished=not (inspection.moving or path.is_complete)
    )


def _kind(learner: Any, options: Options) -> Kind:
    if not hasattr(learner, "l1"):
        return "l2"
    return options.kind or ("l1" if learner.l1 and not getattr(learner, "l2", 0) else "l2")


def strength_at(place: Array) -> float:
    """The penalty strength at a position. The axis is logarithmic, and its left edge means no penalty."""
    return 0.0 if place[0] <= np.log10(LEAST) else float(f"{10 ** min(place[0], 12):.2g}")


def _path(inspection: PointsInspection, kind: Kind, mask: Array) -> PenaltyPath:
    """The weights for each strength of the penalty. They are cached while only this penalty changes."""
    memory = inspection.lasting_memory
    scene, others = inspection.scene, inspection.learner.changed(**{kind: 0.0})
    known = memory.get(kind)
    if known is None or known[1] != others or not same_study(known[0], scene):
        known = memory[kind] = scene, others, PenaltyPath(*prepared(inspection), kind, mask)
    path: PenaltyPath = known[2]
    return path


def _names(inspection: PointsInspection) -> list[str]:
    model = inspection.model
    assert isinstance(model, HasPenalisedWeights)
    if not isinstance(model, LinearModel):
        return [name for name, own in zip(model.vector_names(), model.penalised(), strict=True) if own]
    inputs = {f"x{at}": title for at, title in enumerate(inspection.scene.input_titles, 1)}
    terms = [inputs.get(term) or pretty_term(term) for term in model.features.terms]
    if model.matrix.shape[1] == 1:
        return terms
    return [f"{term}, {inspection.scene.class_names[label]}" for term in terms for label in model.classes]


def _reach(weights: Array, path: Array) -> float:
    """The limit of the weight axis. It follows the path and not the step, so that shrinking is visible."""
    sizes = np.abs(path).max(axis=1)
    sizes = sizes[sizes > 0.01 * sizes[0]] if len(sizes) else sizes
    usual = min(sizes.max(), 3 * np.median(sizes)) if len(sizes) else 0.0
    own = float(np.abs(weights).max())
    return 1.08 * float(usual if own <= usual else 1.5 ** np.ceil(np.log(own) / np.log(1.5))) or 1.0


def _marker(index: int, x: float, y: float) -> Dots:
    """A weight has the same shape beside its name as on its path, so that colour is not the only link."""
    return Dots(curve([x], [y]), index % COLOURS, 9, index % COLOURS)


def _bars(weights: Array, path: PenaltyPath, names: list[str], reach: float) -> Chart:
    count = len(weights)
    rows = np.unique(np.linspace(0, count - 1, min(count, MOST_BARS)).astype(int))
    ends = np.clip(weights, -reach, reach)
    marks: list[Mark] = [Line(curve([0, 0], [0.5, 0.5 - count]), "muted", 1)]
    if count > MOST_NAMED:
        marks.append(Line(segments(curve(0 * rows, -rows), curve(ends[rows], -rows)), "accent", 1))
    else:
        marks += [
            Area(rectangles(0, ends[at], -at - 0.36, 0.36 - at), at % COLOURS, 0.85) for at in range(count)
        ]
        marks += [_marker(at, -0.94 * reach, -at) for at in range(count)]
        zeros = np.flatnonzero(weights == 0)
        marks.append(Dots(curve(0 * zeros, -zeros), "ink", 6, hollow=True, name="exactly 0"))
        if path.found:
            free = np.clip(path.weights[0], -2 * reach, 2 * reach)
            outlines = rectangles(0, free, -rows - 0.36, 0.36 - rows)
            marks.append(Line(outlines, "muted", 1, opacity=0.6, name="least penalty"))
    ticks = zip((-rows).tolist(), told_apart(names, 14), strict=True) if count <= MOST_NAMED else ()
    return Chart(
        "Weights now" if len(rows) == count else f"{len(rows):,} of the weights",
        tuple(marks),
        "weight",
        view=View(-reach, reach, 0.4 - count, 0.6),
        y_ticks=tuple(ticks),
        numbers=[(name, None, None, weight) for name, weight in zip(names, weights.tolist(), strict=True)],
    )


def _paths(weights: Array, path: PenaltyPath, names: list[str], reach: float, strength: float) -> Chart:
    found, powers, symbol = path.weights, np.log10(path.strengths), SYMBOLS[path.kind]
    left, right = np.log10(LEAST), float(np.log10(max(USUAL_MOST, strength, *path.strengths)))
    drawn = np.sort(np.argsort(-np.abs(found).sum(axis=0), kind="stable")[:MOST_PATHS])
    curves = [curve(powers, np.clip(found[:, at], -9 * reach, 9 * reach)) for at in drawn]
    here = float(np.log10(max(strength, LEAST)))
    marks: list[Mark] = [Line(curve([left, right], [0, 0]), "muted", 1)]
    if len(weights) > MOST_NAMED:
        marks.append(Line(joined(curves), "accent", 1, opacity=0.5))
    else:
        marks += [Line(xy, at % COLOURS, 1.8) for at, xy in enumerate(curves)]
        marks += [_marker(at, here, weight) for at, weight in enumerate(weights)]
    name = f"drag to set {symbol}"
    marks.append(Line(curve([here, here], [-reach, reach]), "ink", 1.4, dashed=True, name=name))
    every = 2 + int(right - left) // 9
    ticks = tuple((float(power), number_text(10.0**power)) for power in range(-4, int(right) + 1, every))
    title = "Best weights" if path.is_exact else "Final weights"
    if len(drawn) < len(weights):
        title += f", the largest {len(drawn)}"
    return Chart(
        f"{title}{'' if path.is_complete else ' …'}",
        tuple(marks),
        symbol,
        view=View(left - 0.2, right + 0.1, -reach, reach),
        x_ticks=ticks,
        numbers=[(names[at], x, y[at], None) for at in drawn for x, y in path.found],
    )


def penalty_of(inspection: PointsInspection) -> Penalty | None:
    """The penalty of a linear model, or None. Two weights of a network say little about its penalty."""
    is_penalised = getattr(inspection.learner, "l1", 0) or getattr(inspection.learner, "l2", 0)
    if not is_penalised or not isinstance(inspection.model, LinearModel):
        return None
    learner, data = prepared(inspection)
    found: Penalty | None = learner.objective(data).penalty if hasattr(learner, "objective") else None
    return found


def equal_penalty(penalty: Penalty | None, vector: Array, pair: list[int]) -> Array:
    """The outline of the weight pairs with the same penalty: a circle for L2, and a diamond for L1.

    There is none if one of the two is an offset, which costs nothing.
    """
    if penalty is None or not penalty.mask[pair].all():
        return np.zeros((0, 2))
    own = replace(penalty, mask=np.ones(2))
    if not 0 < (value := own.value(vector[pair])) < 1e100:
        return np.zeros((int(value == 0), 2))  # the weights are 0, or the run has diverged
    angles = np.linspace(0, 2 * np.pi, 97)  # which has the four corners
    directions = curve(np.cos(angles), np.sin(angles))
    return np.asarray(directions * own.reach(directions, value)[:, None])


def penalties_on(penalty: Penalty, vector: Array, pair: list[int], xs: Array, ys: Array) -> Array:
    """The penalty with the pair at each mesh node and the other weights fixed, (len(ys), len(xs))."""
    places, held = mesh(xs, ys), vector.copy()
    held[pair] = 0
    own = penalty.l2 / 2 * (places**2).sum(axis=1) + penalty.l1 * np.abs(places).sum(axis=1)
    return np.asarray(penalty.value(held) + own).reshape(len(ys), len(xs))


def _set_strength(page: OpenInspector[PointsScene, Options, Kind], pointer: Pointer) -> None:
    if pointer.chart == 1:
        session, values = page.session, {page.detail: strength_at(pointer.place)}
        page.choose(kind=page.detail)
        session.apply("Set the penalty", lambda scene: change_settings(scene, session.active, **values))


PENALTY = Inspector(
    "penalty",
    "Penalty",
    inspect_penalty,
    applies=lambda in_view: hasattr(in_view.learner, "l2") and isinstance(in_view.model, HasPenalisedWeights),
    options=Options(),
    controls=[
        Input(
            "penalty_kind",
            Dropdown("Path of", (("L2 penalty λ", "l2"), ("L1 penalty λ₁", "l1"))),
            lambda page: _kind(page.session.learner, page.options),
            lambda page, kind: page.choose(kind=kind),
            enabled=lambda page: hasattr(page.session.learner, "l1"),
        )
    ],
    charts=(1, 1),
    click=_set_strength,
    drags=True,
    edits=("l1", "l2"),
)
