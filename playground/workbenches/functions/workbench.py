"""The functions workbench: what the shell needs in order to train, draw and store its scenes."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from algorithms.core.learner import Learner
from algorithms.core.step import Step
from algorithms.functions.catalogue import CATALOGUE
from algorithms.functions.descent import TITLES, FunctionDescent
from algorithms.functions.race import race
from playground.render.marks import Axes, Mark
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.sandbox.user_code import without_unused_code
from playground.scene.scene import ModelEntry
from playground.workbench.base import Workbench, refuse_size
from playground.workbench.drawing import SceneDrawing
from playground.workbench.homework import Homework
from playground.workbench.measures import STEP_COUNT, Measure
from playground.workbench.painter import Painter
from playground.workbench.switches import Switch
from playground.workbenches.functions.painter import DescentPainter, GraphPainter, landscape, start_marks
from playground.workbenches.functions.samples import SAMPLES, Sample
from playground.workbenches.functions.scene import FunctionData, FunctionScene, home_view, in_view

EMPTY_HINT = "Type a function of x, or of x and y, or pick a sample."
TERMS = {
    "start": "Where the descent begins. Click or drag on the canvas to move it.",
    "now": "The point after the step in view.",
    "θ": "The point: its x, and any y.",
    "deeper is lower": "The shade shows the function's value. Each line joins places of equal value.",
    "downhill": "The negative gradient: the direction in which the function falls fastest.",
    "momentum": "A running sum or mean of the gradients so far, in which older ones count for less.",
    "step size": "What a coordinate's gradient is multiplied by to make its step.",
    "root mean square": "The typical size of the recent gradients. The step is divided by it.",
    "central": "The finite difference (f(x + h) − f(x − h)) / 2h.",
    "one-sided": "The finite difference (f(x + h) − f(x)) / h.",
}


class FunctionsDrawing(SceneDrawing[FunctionScene]):
    def axes(self, scene: FunctionScene, compact: bool) -> Axes:
        if not scene.descends:
            return Axes(bare=True, zooms=False)
        return Axes(("", "") if compact else ("x", "y" if scene.is_surface else "f(x)"))

    def home_view(self, scene: FunctionScene) -> View:
        return home_view(scene)

    def backdrop(self, scene: FunctionScene, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        return landscape(scene.f, viewport) if scene.formula and scene.descends else ()

    def drawn_from(self, scene: FunctionScene) -> tuple[object, ...]:
        return scene.formula, scene.descends

    def marks_without_model(self, scene: FunctionScene, viewport: Viewport) -> Sequence[Mark]:
        if scene.descends:
            return start_marks(scene)
        return GraphPainter(scene, scene.models[0].learner, viewport).empty_graph()

    def painter_class(self, scene: FunctionScene, learner: Any) -> type[Painter[FunctionScene]]:
        return DescentPainter if isinstance(learner, FunctionDescent) else GraphPainter


class FunctionsHomework(Homework[FunctionScene]):
    noun = "function and its start"

    def keeps_data(self, original: FunctionScene, scene: FunctionScene, may_add: bool) -> bool:
        """Where other workbenches let a student add data, this one lets them move the start."""
        return original.data == (replace(scene, start=original.start) if may_add else scene).data


class FunctionsWorkbench(Workbench[FunctionScene]):
    key = "functions"
    learners = CATALOGUE
    stored = FunctionData
    samples = SAMPLES
    terms = TERMS
    switches = (
        Switch("gradient-arrow", "The gradient"),
        Switch("momentum-arrow", "The momentum"),
        Switch("step-size-arrows", "Each coordinate's step size"),
    )
    drawing = FunctionsDrawing()
    homework = FunctionsHomework()

    def sample_scene(
        self, key: str | None = None, learner: Any = None, size: int | None = None
    ) -> FunctionScene:
        sample = SAMPLES[key := key or "narrow-valley"]
        refuse_size(key, size)
        if learner is None:
            learner = _suited(FunctionDescent.checked({}), sample)
        models, rates = (ModelEntry(learner),), tuple(sample.rates.values())
        return in_view(FunctionScene(models, sample.formula, sample.start, rates=rates))

    def load_sample(self, scene: FunctionScene, key: str) -> FunctionScene:
        """No learning rate suits every function, so a sample brings its own."""
        models = tuple(ModelEntry(_suited(entry.learner, SAMPLES[key])) for entry in scene.models)
        return replace(self.sample_scene(key), models=models, race=scene.race)

    def new_learner(self, scene: FunctionScene, key: str, remembered: Any = None) -> Learner:
        learner = super().new_learner(scene, key, remembered)
        return _suited(learner, SAMPLES[scene.sample]) if scene.sample and not remembered else learner

    def after_change(self, scene: FunctionScene, learner: Any, changed: Collection[str]) -> Learner:
        """Another optimiser brings the scene's rate for it, unless the user has chosen a rate."""
        descents = [entry.learner for entry in scene.models if isinstance(entry.learner, FunctionDescent)]
        follows = all(each.learning_rate == scene.rate(each.optimizer) for each in descents)
        if follows and "optimizer" in changed and "learning_rate" not in changed:
            learner = learner.changed(learning_rate=scene.rate(learner.optimizer))
        return super().after_change(scene, learner, changed)

    def race_on_one_canvas(self, scene: FunctionScene, index: int) -> FunctionScene:
        learner = scene.models[index].learner
        if not isinstance(learner, FunctionDescent):
            learner = self.new_learner(scene, FunctionDescent.key)
        return replace(scene, models=(ModelEntry(learner),), race=True)

    def sample_key(self, scene: FunctionScene) -> str:
        return scene.sample

    def describe(self, scene: FunctionScene) -> str:
        if not scene.formula:
            return "no function"
        return "a function of x and y" if scene.is_surface else "a function of x"

    def empty_hint(self, scene: FunctionScene) -> str:
        return "" if scene.formula else EMPTY_HINT

    def train(
        self, scene: FunctionScene, entry: ModelEntry, start: Step[Any] | None = None
    ) -> Iterator[Step[Any]]:
        if not scene.formula:
            raise ValueError(EMPTY_HINT)
        own: Learner = entry.learner
        if not scene.race or not isinstance(own, FunctionDescent):
            return own.train(scene.formula, scene.point)
        others = (name for name in TITLES if name != own.optimizer)
        rivals = [own.changed(optimizer=name, learning_rate=scene.rate(name)) for name in others]
        return race(
            [each.train(scene.formula, scene.point) for each in (own, *map(without_unused_code, rivals))]
        )

    def measures(self, scene: FunctionScene, learner: Any) -> Sequence[Measure]:
        return (
            Measure(
                "loss",
                "Value",
                "The function's value at the point.",
                lambda s: s.model.value,
                headline="Value",
            ),
            Measure(
                "slope",
                "Slope",
                "The length of the gradient at the point. It is 0 at a minimum, and also at a saddle.",
                lambda step: math.hypot(*step.model.gradient),
                headline="Slope",
            ),
            Measure("x", "x", "The point's x.", lambda step: float(step.model.point[0])),
            Measure(
                "y",
                "y",
                "The point's y.",
                lambda step: float(step.model.point[1]) if len(step.model.point) > 1 else None,
            ),
            STEP_COUNT,
        )


def _suited(learner: Learner, sample: Sample) -> Learner:
    if not isinstance(learner, FunctionDescent):
        return learner
    return learner.changed(learning_rate=sample.rates[learner.optimizer], steps=sample.steps)


WORKBENCH = FunctionsWorkbench()
