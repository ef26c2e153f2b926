"""The random user's checks on training: nothing leaks, and a saved scene holds the model in view."""

from contextlib import ExitStack, contextmanager
from functools import lru_cache
from unittest.mock import patch
from weakref import WeakKeyDictionary

import numpy as np

from playground.files.documents import plain
from playground.workbench.endings import ending_of
from playground.workbench.registry import workbench_of, workbenches
from tests.trained_scenes import reopened
from tests.ui.random_checks import difference

MOST_REPLAYED = 400  # steps; a longer run that Restart gives is not trained again, only for time
TRAINED_ON = WeakKeyDictionary()  # for each model, every example that it or its ancestors were given


class _Same:
    """A key for a cache, which is quicker to compare than a scene."""

    def __init__(self, scene):
        self.scene = scene

    def __hash__(self):
        return id(self.scene)

    def __eq__(self, other):
        return self.scene is other.scene


def examples(scene, test):
    """The examples themselves, so that this does not rely on the program's fingerprints."""
    return _examples(_Same(scene), test)


@lru_cache(maxsize=4)
def _examples(key, test):
    scene = key.scene
    if scene.workbench_key == "points":
        rows = scene.points.xy if scene.table is None else scene.points.cells
        return {row.tobytes() for row in rows[scene.scored_rows(test)]}
    if scene.workbench_key == "images":
        return {picture.tobytes() for picture in scene.pictures.pixels[scene.rows(test)]}
    if scene.workbench_key == "sequences":
        return set((scene.test if test else scene.training).used())
    if scene.workbench_key == "ratings":
        matrix = scene.matrix
        part = matrix.test if test else matrix.train
        return {(matrix.users[u], matrix.items[i]) for u, i in zip(part.user, part.item, strict=True)}
    return set()


@contextmanager
def training_watched():
    def watched(train):
        def train_and_record(scene, entry, start=None):
            steps = train(scene, entry, start)
            return recorded(steps, scene, start) if entry.learner.resumes_after_edit else steps

        return train_and_record

    def recorded(steps, scene, start):
        seen = None
        for step in steps:
            if seen is None:
                resumes = start is not None and not step.restarted
                seen = examples(scene, False).union(TRAINED_ON.get(start.model, ()) if resumes else ())
            TRAINED_ON[step.model] = seen
            yield step

    with ExitStack() as stack:
        for workbench in workbenches():
            stack.enter_context(patch.object(workbench, "train", watched(workbench.train)))
        yield


def check_no_leak(user):
    """An example that the user has put in both sets is no fault of the run's."""
    scene = user.scene
    for entry, frame in zip(scene.models, user.run_manager.current_frames, strict=True):
        if frame is not None and frame.step is not None and entry.learner.resumes_after_edit:
            leaked = TRAINED_ON.get(frame.step.model, set()) & examples(scene, True) - examples(scene, False)
            if (
                leaked and scene.workbench_key == "points"
            ):  # a training point stays one if its label is hidden
                rows = scene.points.xy if scene.table is None else scene.points.cells
                leaked -= {row.tobytes() for row in rows[~scene.points.test]}
            assert not leaked, f"{entry.learner.title} is tested on {len(leaked)} examples that it trained on"


def check_reopened(user):
    """The runs must be at rest. It returns how many models came back from a stored state."""
    scene, stored = reopened(user.document.scene_to_save()), 0
    for index, frame in enumerate(user.run_manager.current_frames):
        entry = scene.models[index]
        if (
            frame is None
            or frame.step is None
            or frame.step.has_diverged
            or not entry.learner.resumes_after_edit
        ):
            continue
        if not frame.number or frame.is_before_edit:  # docs/files.md says what is stored then
            continue
        with np.errstate(all="ignore"):
            if scene.snapshot_of(index) is not None:
                (number, step), stored = ending_of(scene, index), stored + 1
            elif frame.number <= MOST_REPLAYED:
                *_, (number, step) = zip(
                    range(frame.number + 1), workbench_of(scene).train(scene, entry), strict=False
                )
            else:
                assert not frame.ancestry.is_resumed
                continue
            assert number == frame.number
            opened, shown = (repr(plain(each.model.parameters())) for each in (step, frame.step))
            assert opened == shown, f"step {number} reopens changed: {difference(opened, shown)}"
    return stored
