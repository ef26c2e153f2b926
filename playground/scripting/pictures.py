"""A model's picture and a run's animation, with no window.

Another process draws them: a program that has drawn offscreen can no longer open a window.
"""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from algorithms.core.data import UNLABELLED
from algorithms.core.model import Model
from algorithms.core.step import Step
from playground.engine.timeline import Timeline
from playground.render.animation import chosen_frames
from playground.scripting import child
from playground.scripting.arrays import scene_of
from playground.workbenches.points.scene import PointsScene


@dataclass(frozen=True)
class Animation:
    gif: bytes = field(repr=False)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        image = f'<img alt="A training run" src="data:image/gif;base64,{b64encode(self.gif).decode()}">'
        return {"text/html": image}


def model_png(model: Model) -> bytes | None:
    if model.context.example is None:
        return None
    return _drawn(_scene(model), [(None, _by_index(Step(model)))])


def animate(steps: Iterable[Step]) -> Animation:
    timeline = Timeline()
    for number, step in enumerate(steps):
        if (
            not isinstance(step, Step)
            or not isinstance(step.model, Model)
            or step.model.context.example is None
        ):
            raise ValueError("Give the steps of a learner for points, as `learner.train(X, y)` yields them.")
        timeline.append(step) if number else timeline.branch(0, step)
    if len(moments := timeline.moments) < 2:
        raise ValueError("An animation needs at least two steps.")
    chosen = dict.fromkeys(timeline.position(number) for number in chosen_frames(moments[-1].number))
    frames = [(moments[at].number, _by_index(moments[at].step)) for at in chosen]
    return Animation(_drawn(_scene(moments[-1].step.model), [*frames]))


def _scene(model: Model) -> PointsScene:
    context = model.context
    learner, X, y = context.example
    if learner.task == "classification":
        y = [None if index == UNLABELLED else model.classes[index] for index in y]
    else:
        y = context.target.undo(y) if learner.task == "regression" else None
    return scene_of([learner], context.inputs.undo(X), y, context.columns, classes=context.classes)[0]


def _by_index(step: Step) -> Step:
    """Replace the class labels with their indices, as a scene expects of its models."""
    context = step.model.context
    if context.classes is None:
        return step
    return replace(
        step, model=replace(step.model, context=replace(context, classes=np.arange(len(context.classes))))
    )


def _drawn(scene: PointsScene, frames: list[tuple[int | None, Step]]) -> bytes:
    with TemporaryDirectory() as name:
        folder = Path(name)
        child.wait(
            child.start(folder, "playground.ui.offscreen:write_frames", scene, frames, folder / "out"), folder
        )
        return (folder / "out").read_bytes()
