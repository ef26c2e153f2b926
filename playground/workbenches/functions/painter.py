"""The function's curve or contours, the paths of descent on it, and the computation graph."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from algorithms.formulas.formula import Formula
from algorithms.formulas.walk import Walk, four_ways
from algorithms.functions.chain_rule import Visited
from algorithms.functions.descent import TITLES
from algorithms.functions.path import Path
from playground.figures.losses import Series, loss_chart
from playground.render.colours import heat_image
from playground.render.contours import contour, shade
from playground.render.marks import BREAK, Arrows, Chart, Dots, Label, Line, Mark, Shade, Tint, curve
from playground.render.viewport import Viewport
from playground.wording import number_text
from playground.workbench.formula_graph import error_chart, visit_text, walk_diagram
from playground.workbench.painter import Drawing, Painter
from playground.workbenches.functions.scene import FunctionScene, place_of_start

RACE_TINTS = {name: at for at, name in enumerate(TITLES)}  # a class's colour and its shape
CONTOURS = 14
LONGEST_ARROW = 80  # pixels
MOST_DOTS = 300


@lru_cache(maxsize=2)
def landscape(f: Formula, viewport: Viewport) -> tuple[Mark, ...]:
    if "y" not in f.variables:
        return (Line(_curve_of(f, viewport), "ink", 2, name="f(x)"),)
    xs, ys = viewport.axes(110)
    heights = f.value(x=xs, y=ys[:, None])
    heights[~(np.abs(heights) < 1e150)] = np.nan
    known = np.sort(heights[np.isfinite(heights)])
    if not len(known):
        return ()
    # Levels by rank, and more of them low down, show both a valley's floor and its steep sides.
    shares = (np.arange(1, CONTOURS + 1) / (CONTOURS + 0.5)) ** 2
    levels = np.unique(known[(shares * len(known)).astype(int)])
    ranks = np.linspace(0, 1, 60) ** 2
    depth = 1 - np.interp(heights, known[(ranks * (len(known) - 1)).astype(int)], np.sqrt(ranks))
    return (
        shade(heat_image(0.02 + 0.4 * depth), xs, ys, "deeper is lower"),
        Line(contour(xs, ys, heights, *levels), "muted", 1, opacity=0.45),
    )


def _curve_of(f: Formula, viewport: Viewport) -> Array:
    """It is broken where it jumps from above the view to below it, as 1 / x does."""
    xs, view = np.linspace(*viewport.view[:2], max(round(viewport.width), 50)), viewport.view
    heights = f.value(x=xs)
    side = (heights > view.top).astype(int) - (heights < view.bottom)
    jumps = np.flatnonzero(side[1:] * side[:-1] < 0) + 1
    return np.insert(viewport.clipped(curve(xs, heights)), jumps, BREAK, axis=0)


def start_marks(scene: FunctionScene) -> list[Mark]:
    return [Dots(place_of_start(scene)[None], "ink", 17, "ring", name="start")] if scene.formula else []


def racers(path: Path) -> list[Path]:
    return sorted((path, *path.rivals), key=lambda each: RACE_TINTS[each.settings.optimizer])


def tint_of(path: Path, is_race: bool) -> Tint:
    return RACE_TINTS[path.settings.optimizer] if is_race else "accent"


class DescentPainter(Painter[FunctionScene]):
    def draw(self, step: Step[Path], budget: float | None) -> Drawing:
        path, marks = step.model, start_marks(self.scene)
        for each in racers(path):
            marks += self._trail(each, bool(path.rivals))
        if not path.rivals:
            marks += self._arrows(path)
        return Drawing(marks, self._places(path), () if path.rivals else None)

    def pointed(self, step: Step[Any] | None, place: Array) -> list[Mark]:
        if not self.scene.formula:
            return []
        at = dict(zip("xy", place[: len(self.scene.point)], strict=False))
        value, gradient = self.scene.f.value_and_gradient(**at)
        lines = [f"f({', '.join(number_text(each, 3) for each in at.values())}) = {number_text(value)}"]
        lines += [f"∂f/∂{name} = {number_text(slope)}" for name, slope in gradient.items()]
        text = self.scene.f.why_not_finite(**at) or "\n".join(lines)
        side = 1.08 if place[0] > self.viewport.centre[0] else -0.08
        return [Label(place[0], place[1], text, anchor=(side, 1.1), plate=True)]

    def stand_in(self, step: Step[Path]) -> Chart | None:
        if not step.model.rivals:
            return None
        paths = racers(step.model)
        series = [Series("", np.arange(each.count + 1), each.values, tint_of(each, True)) for each in paths]
        # One wild step must not flatten the other curves, so the axis ends near the value at the start.
        below_start = [each._replace(values=np.minimum(each.values, each.values[0])) for each in series]
        view = loss_chart("", below_start, (), False).view
        chart = loss_chart("Value of f", series, (), False)
        # Each curve has its racer's shape, at a step of its own, so that colour is not the only difference.
        markers = []
        for at, path in enumerate(paths):
            number, shape = path.count * (at + 1) // (len(paths) + 1), RACE_TINTS[path.settings.optimizer]
            markers.append(Dots(curve([number], [path.values[number]]), tint_of(path, True), 9, shape))
        return replace(chart, marks=(*chart.marks, *markers), view=view)

    def _places(self, path: Path) -> Array:
        return path.points if path.points.shape[1] == 2 else curve(path.points, path.values)

    def _trail(self, path: Path, is_race: bool) -> list[Mark]:
        places, tint = self._places(path), tint_of(path, is_race)
        line = Line(_clipped(places, self.viewport), tint, 1.8, front=True)
        if is_race:
            name = f"{TITLES[path.settings.optimizer]}, η = {path.settings.learning_rate:g}"
            return [line, Dots(places[-1:], tint, 13, RACE_TINTS[path.settings.optimizer], name=name)]
        is_apart = np.hypot(*(np.diff(places, axis=0) / self.viewport.pixel).T) > 4  # or they hide the line
        return [
            line,
            Dots(places[:-1][is_apart][:MOST_DOTS], tint, 5.5),
            Dots(places[-1:], tint, 12, name="now"),
        ]

    def _arrows(self, path: Path) -> list[Mark]:
        """The gradient and the momentum share a scale, and so do the step sizes."""
        here, pixel = self._places(path)[-1], self.viewport.pixel
        averages = path.averages(path.count - 1) if path.count else None
        pulls: list[tuple[Array, Tint, str]] = []
        if "gradient-arrow" in self.switches:
            pulls.append((-path.gradient, "warning", "downhill, −∇f"))
        if "momentum-arrow" in self.switches and averages and averages.mean is not None:
            pulls.append((-averages.mean[0], 2, "momentum, −m"))
        vectors = [np.append(vector, 0.0)[:2] for vector, _, _ in pulls]
        longest = max((np.hypot(*vector / pixel) for vector in vectors), default=0.0)
        # A step of plain descent would be this long. Once it is less than a pixel, the arrows shrink.
        scale = min(LONGEST_ARROW / longest, LONGEST_ARROW * self.learner.learning_rate) if longest else 0.0
        marks: list[Mark] = [
            Arrows(here[None], here[None] + scale * vector, tint, 2.4, name=name)
            for vector, (_, tint, name) in zip(vectors, pulls, strict=True)
        ]
        if "step-size-arrows" in self.switches and averages and averages.root_mean_square is not None:
            assert averages.step_sizes is not None
            sizes = averages.step_sizes[0]
            if len(sizes) == 2 and sizes.max() > 0:
                reach = np.diag(0.6 * LONGEST_ARROW * sizes / sizes.max() * pixel)
                ends = here + np.vstack([reach, -reach])
                marks.insert(0, Arrows(np.tile(here, (4, 1)), ends, 0, 1.6, name="step size in x and in y"))
        return marks


def _clipped(places: Array, viewport: Viewport) -> Array:
    """A very long line is slow to draw. Each end moves in along its own segment, which keeps its angle."""
    reach = 4 * np.array([viewport.view.width, viewport.view.height])
    if (np.abs(places - viewport.centre) <= reach).all():
        return places
    ends = np.stack([places[:-1], places[1:]], axis=1) - viewport.centre
    along = ends[:, 1] - ends[:, 0]
    with np.errstate(all="ignore"):
        low, high = np.sort([(-reach - ends[:, 0]) / along, (reach - ends[:, 0]) / along], axis=0)
    first, last = np.fmax(low, 0).max(axis=1), np.fmin(high, 1).min(axis=1)
    shares = np.column_stack([first, last, np.full(len(first), np.nan)])[first < last]
    cut = ends[first < last, :1] + shares[..., None] * along[first < last, None]
    return np.asarray(cut.reshape(-1, 2) + viewport.centre)


class GraphPainter(Painter[FunctionScene]):
    def draw(self, step: Step[Visited], budget: float | None) -> Drawing:
        return self._graph(step.model.walk, step.model.done)

    def empty_graph(self) -> Sequence[Mark]:
        walk = Walk(self.scene.f, dict(zip("xy", self.scene.point, strict=False)), self.learner.mode)
        return self._graph(walk, 0).marks if self.scene.formula else ()

    def pointed(self, step: Step[Visited] | None, place: Array) -> list[Mark]:
        if step is None:
            return []
        walk, done = step.model.walk, step.model.done
        box = walk_diagram(walk, done, self._room).box_at(place)
        visits = [at for at in range(done) if box is not None and walk.visits[at].node is walk.nodes[box]]
        if not visits:
            return []
        return [Label(place[0], place[1], visit_text(walk, visits[-1] + 1), anchor=(0.5, 1.4), plate=True)]

    @property
    def _room(self) -> Viewport:
        """The canvas without the line at its foot, which shows the latest sum."""
        view, foot = self.viewport.view, 44 * self.viewport.scale
        above = view._replace(bottom=view.bottom + foot * self.viewport.pixel[1])
        return self.viewport._replace(view=above, height=max(self.viewport.height - foot, 10))

    def _graph(self, walk: Walk, done: int) -> Drawing:
        view, marks = self.viewport.view, walk_diagram(walk, done, self._room).marks()
        if self.scene.descends:  # it lies beside a descent, whose contours are on every canvas
            marks.append(Shade(np.zeros((1, 1, 4), np.uint8), view, covers=True))
        caption = Label(
            self.viewport.centre[0], view.bottom, visit_text(walk, done), anchor=(0.5, 1.2), plate=True
        )
        return Drawing([*marks, caption], offered=())

    def stand_in(self, step: Step[Visited]) -> Chart | None:
        if self.memory.get("walk") is not (walk := step.model.walk):
            self.memory.update(walk=walk, chart=error_chart(four_ways(walk.formula, walk.point, "x")))
        chart: Chart = self.memory["chart"]
        return chart
