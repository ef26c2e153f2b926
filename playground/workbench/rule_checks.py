"""Comparing and tracing the rule of a scene's model. Both train it again, so call them on a worker."""

from dataclasses import replace

from playground.sandbox.difference import Difference, Train, first_difference
from playground.sandbox.tracing import Trace, trace_step
from playground.scene.scene import ModelEntry, Scene
from playground.workbench.registry import workbench_of


def difference_in(scene: Scene, entry: ModelEntry) -> Difference | None:
    """Where the run that Restart gives first differs from the built-in rule's, if it does."""
    return first_difference(entry.learner, _training(scene, entry))


def trace_in(scene: Scene, entry: ModelEntry, step: int) -> Trace:
    """The variables of the user's code, or else of the built-in rule, at a step of the run from Restart."""
    return trace_step(entry.learner, _training(scene, entry), step)


def _training(scene: Scene, entry: ModelEntry) -> Train:
    return lambda learner: workbench_of(scene).train(scene, replace(entry, learner=learner))
