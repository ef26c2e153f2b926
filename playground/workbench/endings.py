"""The model that a scene ends with."""

from collections.abc import Callable, Iterator
from functools import partial

from algorithms.core.interruption import checkpoint
from algorithms.core.skipping import Ending, result_of
from algorithms.core.step import AnyStep
from playground.scene.scene import ModelEntry, Scene
from playground.workbench.registry import workbench_of


def run_to_end(
    scene: Scene,
    entry: ModelEntry,
    start: AnyStep | None = None,
    on_printed: Callable[[str], object] | None = None,
) -> Ending:
    def steps() -> Iterator[AnyStep]:
        for step in workbench_of(scene).train(scene, entry, start):
            checkpoint()
            if step.printed and on_printed is not None:
                on_printed(step.printed)
            yield step

    return result_of(steps())


def ending_of(scene: Scene, model: int, on_printed: Callable[[str], object] | None = None) -> Ending:
    """The scene's trained model, if it holds one; or else the end of the run that Restart gives."""
    entry, snapshot = scene.models[model], scene.snapshot_of(model)
    if snapshot is None or (state := snapshot.state) is None:
        return run_to_end(scene, entry, None, on_printed)
    return Ending(
        state.steps, state.restored(entry.learner, partial(workbench_of(scene).train, scene, entry))
    )
