"""An answer given by hand, on the canvas."""

import numpy as np

from algorithms.by_hand import lines
from algorithms.core.arrays import Array
from algorithms.core.model import Model
from algorithms.unsupervised.kmeans import assign, move
from playground.render.marks import Arrows, Dots, Label, Line, Mark, curve, joined, segments
from playground.render.viewport import Viewport
from playground.wording import number_text, shortened
from playground.workbenches.points.by_hand.answer import Answer
from playground.workbenches.points.by_hand.measures import score_line
from playground.workbenches.points.pictures.model_view import ModelView
from playground.workbenches.points.pictures.points import point_size

HAND = (224, 69, 123)
CELLS = 130
ARROW = 52  # pixels


def hand_marks(answer: Answer, viewport: Viewport) -> list[Mark]:
    """Draw the user's answer. Once the model is revealed, draw only its outline, so that both can be seen."""
    if answer.model is None and answer.attempt.revealed:
        return []
    if answer.model is None:
        return [_card("Your turn. The model is hidden until you press Y.", viewport, 0)]
    view, alone = ModelView(answer.scene, answer.model, viewport, CELLS), not answer.attempt.revealed
    with np.errstate(all="ignore"):
        marks = _error_marks(answer, view) if alone else []
        if answer.scene.task == "regression":
            marks.append(Line(view.outline, HAND, 2.4, name="your curve"))
        marks += _PARTS[answer.attempt.kind](answer, view)
        return [*marks, _card(score_line(answer, answer.model, "You"), viewport, 0)]


def model_score_card(answer: Answer, model: Model, title: str, viewport: Viewport) -> list[Mark]:
    text = score_line(answer, model, shortened(title, 28))
    return [_card(text, viewport, 1)] if text else []


def _card(text: str, viewport: Viewport, line: int) -> Label:
    x, y = np.array([viewport.view.right, viewport.view.bottom]) + [-8, 8 + 28 * line] * viewport.pixel
    return Label(x, y, text, "ink" if line else HAND, (1, 1), plate=True, small=viewport.width < 480)


def _error_marks(answer: Answer, view: ModelView) -> list[Mark]:
    xy = answer.scene.points.xy
    if answer.scene.task == "regression":
        xy = xy[answer.scene.training_rows]
        xy = xy[view.markable(xy)]
        fitted = view.viewport.clipped(curve(xy[:, 0], view.model.predict(xy[:, :1])))
        return [Line(segments(xy, fitted), "warning", 1, name="residuals")]
    wrong = xy[answer.mistakes]
    return [
        view.surface.regions(),
        Dots(wrong[view.markable(wrong)], "warning", 19, "ring", name="your mistakes"),
    ]


def _straight(answer: Answer, viewport: Viewport, theta: Array, shift: float = 0.0) -> Array:
    """The ends of the line θ·x + θ₀ = shift, drawn across the whole view."""
    scaler = answer.data.context.inputs
    on_screen = theta[:-1] / scaler.scale * viewport.pixel
    if not 0 < (size := float(on_screen @ on_screen)) < np.inf:
        return np.zeros((0, 2))
    foot = (shift - theta[-1] - theta[:-1] @ scaler.apply(viewport.centre)) / size * on_screen
    reach = viewport.width + viewport.height
    along = np.array([on_screen[1], -on_screen[0]]) / np.sqrt(size) * reach
    ends = viewport.centre + np.array([foot - along, foot + along]) * viewport.pixel
    return np.asarray(ends if np.hypot(*foot) < reach else ends[:0])


def arrow_tip(ends: Array, viewport: Viewport) -> Array:
    """The tip of the arrow θ, which starts midway between the line's two handles."""
    across, up = (ends[1] - ends[0]) / viewport.pixel
    return np.asarray(
        ends.mean(axis=0) + np.array([-up, across]) / (np.hypot(across, up) or 1.0) * ARROW * viewport.pixel
    )


def _handles(xy: Array) -> list[Mark]:
    return [Dots(xy, HAND, 15, 2, hollow=True)]


def _line(answer: Answer, view: ModelView) -> list[Mark]:
    if not answer.data.class_count:
        return _handles(answer.places)
    viewport, theta, middle = view.viewport, answer.thetas[-1], answer.places.mean(axis=0)
    tip = arrow_tip(answer.places, viewport)
    marks: list[Mark] = [Line(_straight(answer, viewport, theta), HAND, 2.4, name="your line")]
    if (margin := float(lines.margins(answer.data, theta).min())) > 0:
        sides = (_straight(answer, viewport, theta, side) for side in (-margin, margin))
        marks += [Line(side, HAND, 1, dashed=True, name="your margin") for side in sides]
    x, y = tip + (tip - middle) * 0.25
    return [
        *marks,
        Arrows(middle[None], tip[None], HAND, 2.4),
        Label(x, y, "θ", HAND),
        *_handles(answer.places),
    ]


def _perceptron(answer: Answer, view: ModelView) -> list[Mark]:
    now = _straight(answer, view.viewport, answer.thetas[-1])
    marks: list[Mark] = [Line(now, HAND, 2.4, name="your line")]
    if len(answer.thetas) > 1 and not answer.attempt.revealed:
        before, after = view.viewport.clipped(answer.data.context.inputs.undo(answer.thetas[-2:, :-1]))
        origin, (x, y) = answer.data.context.inputs.mean, (before + after) / 2
        marks += [
            Line(
                _straight(answer, view.viewport, answer.thetas[-2]),
                "muted",
                1.4,
                dashed=True,
                name="one step earlier",
            ),
            Arrows(np.array([origin, before]), np.array([before, after]), "muted", 1.6),
            Arrows(origin[None], after[None], HAND, 2.4),
            Label(after[0], after[1], "θ", HAND, (-0.3, 1)),
            Label(x, y, "yx", "muted", plate=True, small=True),
            Dots(answer.places[-1:], HAND, 25, "ring"),
        ]
    return marks


def cut_ends(answer: Answer, viewport: Viewport) -> Array:
    """The ends of each cut, clipped to the view, (cuts, 2, 2)."""
    ends = np.tile([[-np.inf, -np.inf], [np.inf, np.inf]], (len(answer.cuts), 1, 1))
    for both, cut, place in zip(ends, answer.cuts, answer.places, strict=True):
        both[:, : answer.data.d] = answer.data.context.inputs.undo(np.array([cut.lower, cut.upper]))
        both[:, cut.axis] = place[cut.axis]
    left, right, bottom, top = viewport.view
    return np.asarray(np.clip(ends, [left, bottom], [right, top]))


def _splits(answer: Answer, view: ModelView) -> list[Mark]:
    ends, thin = cut_ends(answer, view.viewport), not answer.data.class_count
    places = ends[:, 0] + 0.9 * (ends[:, 1] - ends[:, 0])  # near an end, where the points are usually few
    labels = [
        Label(x, y, f"gain {number_text(gain, 2)}", HAND, plate=True, small=True)
        for (x, y), gain in zip(places.tolist(), answer.gains, strict=True)
    ]
    return [Line(joined(ends), HAND, 1 if thin else 2.4, dashed=thin, name="your splits"), *labels]


def _centres(answer: Answer, view: ModelView) -> list[Mark]:
    """An arrow leads from each centre to the mean of its points, where k-means would move it."""
    if answer.attempt.revealed:
        return [Dots(answer.places, HAND, 20, "ring", name="your centres"), Dots(answer.places, HAND, 8)]
    data, xy, count = answer.data, answer.scene.points.xy, len(answer.places)
    cluster = assign(data.X, data.context.inputs.apply(answer.places))
    means = data.context.inputs.undo(move(data.X, cluster, count))
    apart = (np.hypot(*((means - answer.places) / view.viewport.pixel).T) > 12) & np.isin(
        range(count), cluster
    )
    shown = view.viewport.thinned(xy, 5)
    marks: list[Mark] = [Dots(xy[shown[cluster[shown] == k]], k, point_size(len(xy))) for k in range(count)]
    marks += [
        Line(view.outline, HAND, 1.6, name="your borders"),
        Arrows(answer.places[apart], means[apart], "ink", 1.6, name="to the mean"),
    ]
    return marks + [Dots(centre[None], k, 22, "cross") for k, centre in enumerate(answer.places)]


def _sketch(answer: Answer, view: ModelView) -> list[Mark]:
    if not answer.data.class_count:
        return []
    marks: list[Mark] = [
        Line(view.viewport.clipped(stroke), HAND, 2.4, name="your sketch") for stroke in answer.strokes
    ]
    reach = view.viewport.width + view.viewport.height
    for stroke, polygon in zip(answer.strokes, answer.polygons, strict=True):
        if len(polygon) > len(stroke):  # an open stroke is extended to the edges
            ways = answer.data.context.inputs.undo(polygon[[len(stroke), -2]]) - stroke[[-1, 0]]
            ways *= reach / np.hypot(*(ways / view.viewport.pixel).T)[:, None]
            marks.append(Line(segments(stroke[[-1, 0]], stroke[[-1, 0]] + ways), HAND, 1.2, dashed=True))
    return marks


_PARTS = {"line": _line, "perceptron": _perceptron, "splits": _splits, "centres": _centres, "sketch": _sketch}
