"""The points and a grid of the plane after a feature map or a hidden layer."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, mesh
from algorithms.core.capabilities import HasEmbedding
from algorithms.core.model import Model
from playground.render.facts import fact, remark
from playground.render.linking import Link
from playground.render.marks import Chart, Line, Mark, curve, joined
from playground.render.selection import at_most
from playground.render.view import View
from playground.workbench.forms import Dropdown, Input
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult, OpenInspector, linked
from playground.workbenches.points.pictures.points import class_dots
from playground.workbenches.points.pictures.surface import Surface
from playground.workbenches.points.scene import PointsScene

MOST_PLOTTED = 1_000
GRID_LINES, GRID_DETAIL = 11, 41
BEST_VIEW = -1  # its value in the list of coordinates


class Options(NamedTuple):
    space: str = ""  # by default the last
    pair: tuple[int, int] | None = None  # two coordinates; by default the view that shows what the model uses


class Spaces(NamedTuple):
    coordinates: dict[str, list[str]]  # of each space
    space: str
    pair: tuple[int, int] | None
    link: Link


class _Plane(NamedTuple):
    """A flat view of a space: a place z is drawn at (z − origin) · basis."""

    origin: Array  # (p,)
    basis: Array  # (p, 2), orthonormal
    titles: tuple[str, str]

    def project(self, embedded: Array) -> Array:
        return np.asarray((embedded - self.origin) @ self.basis)


def inspect_features(inspection: Inspection[PointsScene, Options]) -> InspectorResult[Spaces]:
    model: Model = inspection.model
    scene, (space, pair) = inspection.scene, inspection.options
    if not isinstance(model, HasEmbedding) or not (spaces := model.embeddings()):
        raise ValueError("This model works on the inputs as they are.")
    space = space if space in spaces else list(spaces)[-1]
    names = spaces[space]
    pair = pair if pair is not None and max(pair) < len(names) else None
    rows = at_most(np.arange(len(scene.points)), MOST_PLOTTED)
    points, (inputs, targets) = scene.points[rows], scene.problem(rows)
    embedded, weights = model.embed(inputs, space), model.read_out_weights(space)
    if not np.abs(embedded).max() < 1e100 or not (weights is None or np.abs(weights).max() < 1e100):
        raise ValueError("The numbers in this space are too large to draw.")

    regression = scene.task == "regression"
    deciding = np.zeros((len(names), 0)) if weights is None else _deciding_directions(weights[:-1])
    is_lifted = pair is None and len(names) == 1 and not regression  # a lone feature is drawn over x₁
    if is_lifted:
        plane = _Plane(np.zeros(1), np.array([[0.0, 1.0]]), (scene.input_titles[0], names[0]))
    elif pair is not None or (len(names) == 2 and not regression):
        plane = _coordinate_plane(names, *(pair or (0, 1)))
    else:
        plane = _best_plane(embedded, inputs, deciding)

    def placed(X: Array, features: Array) -> Array:
        return curve(X[:, 0], features[:, 0]) if is_lifted else plane.project(features)

    places = placed(inputs, embedded)
    is_whole = weights is not None and np.allclose(plane.basis @ plane.basis.T @ deciding, deciding)

    marks: list[Mark] = []
    if regression and weights is not None and pair is None:
        places, plane = (
            curve(places[:, 0], targets),
            plane._replace(titles=("along the weights", "target")),
        )
        order = places[:, 0].argsort()[[0, -1]]
        marks.append(Line(curve(places[order, 0], model.predict(inputs[order])), "accent", 2.4))
        view, sentence = View.around(places), "The curve on the canvas is a straight line here."
    else:
        view = View.around(places, 0.12)
        grid = _grid(points.xy if scene.is_sliced else inputs)
        nodes = scene.inputs_at(grid.reshape(-1, grid.shape[2]))
        marks.append(_warped_lines(placed(nodes, model.embed(nodes, space)), len(grid), view))
        if is_whole and not regression:
            marks += _regions(model, space, plane, view)
            sentence = "The boundary on the canvas is straight here."
        elif weights is None:
            sentence = "Later layers bend this space further, so the boundary is not yet straight."
        else:
            sentence = "The model also uses directions that this view leaves out, so it is not drawn."
    labels = np.full(len(rows), -1) if regression else points.shown_labels
    marks += class_dots(places, labels, points.test, 7)
    facts = (fact("dimensions", len(names)), remark(sentence))
    chart = Chart(space, tuple(marks), *plane.titles, view)
    return InspectorResult((chart,), facts, detail=Spaces(spaces, space, pair, Link(points.xy, places)))


def _coordinate_plane(names: list[str], first: int, second: int) -> _Plane:
    return _Plane(np.zeros(len(names)), np.eye(len(names))[:, [first, second]], (names[first], names[second]))


def _warped_lines(places: Array, lines: int, view: View) -> Line:
    """The grid's lines through these places, kept near the view."""
    near = np.clip(places, *np.outer([-10, 10], np.abs(view).reshape(2, 2).max(axis=1)))
    return Line(joined(near.reshape(lines, -1, 2)), "muted", 1, opacity=0.4)


def _deciding_directions(weights: Array) -> Array:
    """An orthonormal basis, (p, r), of the directions that can change the prediction."""
    contrasts = weights if weights.shape[1] == 1 else weights[:, 1:] - weights[:, :1]
    directions, sizes, _ = np.linalg.svd(contrasts, full_matrices=False)
    directions = directions[:, sizes > 1e-9 * sizes[0]]
    return np.asarray(directions * np.where(contrasts[:, 0] @ directions < 0, -1, 1))


def _best_plane(embedded: Array, inputs: Array, deciding: Array) -> _Plane:
    """Choose a plane: first the directions that change the prediction, then those of greatest spread."""
    origin, basis = embedded.mean(axis=0), deciding[:, :2]
    titles = (
        ["across the boundary"] if basis.shape[1] == 1 else ["deciding direction 1", "deciding direction 2"]
    )
    titles = titles[: basis.shape[1]]
    while basis.shape[1] < 2:
        rest = (embedded - origin) - (embedded - origin) @ basis @ basis.T
        spreads, directions = np.linalg.eigh(rest.T @ rest)
        widest = directions[:, -1] * (spreads[-1] > 1e-18 * np.sum((embedded - origin) ** 2))
        # An eigenvector's sign is arbitrary; tying it to the inputs keeps the picture from flipping.
        basis = np.column_stack([basis, widest * (1 if (rest @ widest) @ inputs.sum(axis=1) >= 0 else -1)])
        titles.append("next widest" if "widest spread" in titles else "widest spread")
    return _Plane(origin, basis, (titles[0], titles[1]))


def _grid(inputs: Array) -> Array:
    """Lines over the inputs' range, (lines, places, d)."""
    low, high = inputs.min(axis=0), inputs.max(axis=0)
    along = np.linspace(0, 1, GRID_DETAIL if inputs.shape[1] == 2 else 200)
    if inputs.shape[1] == 1:
        return np.asarray(low + (high - low) * along[None, :, None])
    level = mesh(along, np.linspace(0, 1, GRID_LINES)).reshape(GRID_LINES, -1, 2)
    return np.asarray(low + (high - low) * np.concatenate([level, level[..., ::-1]]))


def _regions(model: Model, space: str, plane: _Plane, view: View) -> list[Mark]:
    assert isinstance(model, HasEmbedding)
    xs, ys = np.linspace(*view[:2], 72), np.linspace(*view[2:], 40)
    scores = model.read_out(plane.origin + mesh(xs, ys) @ plane.basis.T, space)
    assert scores is not None
    surface = Surface(model, xs, ys, scores.reshape(len(ys), len(xs), -1))
    return [surface.regions(), Line(surface.boundary(), "ink", 1.8)]


def _axis_choice(axis: int, key: str, label: str) -> Input:
    def coordinates(page: OpenInspector[PointsScene, Options, Spaces]) -> list[tuple[str, int]]:
        names = page.detail.coordinates[page.detail.space]
        return [("best view", BEST_VIEW), *((name, at) for at, name in enumerate(names))]

    def choose(page: OpenInspector[PointsScene, Options, Spaces], chosen: int) -> None:
        pair = list(page.detail.pair or [int(chosen == 0)] * 2)
        pair[axis] = chosen
        page.choose(pair=None if chosen == BEST_VIEW else tuple(pair))

    entry = Dropdown(
        label, coordinates, "A single coordinate, or the view that shows best what the model relies on."
    )
    return Input(key, entry, lambda page: page.detail.pair[axis] if page.detail.pair else BEST_VIEW, choose)


FEATURES = Inspector(
    "features",
    "Features",
    inspect_features,
    applies=lambda in_view: isinstance(in_view.model, HasEmbedding) and in_view.model.embeddings(),
    options=Options(),
    controls=[
        Input(
            "feature_space",
            Dropdown("After", lambda page: [(name, name) for name in page.detail.coordinates]),
            lambda page: page.detail.space,
            lambda page, space: page.choose(space=space, pair=None),
        ),
        _axis_choice(0, "features_horizontal", "Across"),
        _axis_choice(1, "features_vertical", "Up"),
    ],
    point=lambda page, pointer: linked(page.detail.link, pointer),
)
