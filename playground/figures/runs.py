"""The run of one of a scene's models, as the window begins it, or played to its end without a window."""

from functools import partial
from typing import Any

import numpy as np

from algorithms.core.interruption import checkpoint
from playground.clock import busy_time
from playground.engine.frame import Frame
from playground.engine.run import Approach, Job, Run
from playground.engine.snapshots import restoring
from playground.figures.results import RunSummary
from playground.scene.scene import ModelEntry, Scene
from playground.workbench.painter import Painter
from playground.workbench.registry import workbench_of

MOST_SECONDS = 120  # for all of a scene's models. A run that has not ended is then shown as it stands.


def job_for(
    scene: Scene, entry: ModelEntry, painter: Painter[Any], approach: Approach, **further: Any
) -> Job:
    """Make the job that trains a model. With more models or more data, its curves are sampled less often."""
    sparseness = min(0.2, 0.01 * max(len(scene.models) / 2, workbench_of(scene).size(scene) / 2000, 1))
    return Job(
        begin=partial(workbench_of(scene).train, scene, entry),
        sampler=painter.sample_losses,
        approach=approach if entry.learner.iterative else Approach.INSTANT,
        sparseness=sparseness,
        starts_from_last_solution=entry.learner.starts_from_last_solution,
        **further,
    )


def played(
    scene: Scene, model: int, painter: Painter[Any], paused: bool = False, seconds: float = MOST_SECONDS
) -> Frame:
    """The last frame of the model's run, or the first one if it is paused."""
    return frame_of(finished_run(scene, model, painter, paused, seconds), painter)


def finished_run(
    scene: Scene, model: int, painter: Painter[Any], paused: bool = False, seconds: float = MOST_SECONDS
) -> Run:
    entry, run, snapshot = scene.models[model], Run(), scene.snapshot_of(model)
    job = job_for(scene, entry, painter, Approach.ANIMATE if paused else Approach.SOLVE, version=1)
    if snapshot is not None and snapshot.state is not None:
        job = restoring(job, entry.learner, snapshot.state)
    deadline = busy_time() + seconds / len(scene.models)
    with np.errstate(all="ignore"):
        run.load(job, 0.0)
        while run.curves.is_behind or (run.hurrying and busy_time() < deadline):
            checkpoint()
            if run.curves.is_behind:
                run.curves.sample_one()
            else:
                run.advance(0.0, lambda: run.curves.is_behind)
    return run


def frame_of(run: Run, painter: Painter[Any]) -> Frame:
    with np.errstate(all="ignore"):
        return Frame.of(run, None if run.current is None else painter.paint(run.current.step))


def summary_of(frame: Frame | None) -> RunSummary | None:
    if frame is None or frame.picture is None:
        return None
    (rows, edits, epochs), readings = frame.curves, frame.picture.readings
    return RunSummary(rows, edits, readings.chart, readings.curves, epochs)
