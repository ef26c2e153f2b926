"""The data panel."""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core.settings import Setting
from algorithms.vision.filter import HandFilter
from algorithms.vision.pictures import MAX_PICTURES, MAX_SIDE
from playground.ui.document import Change, Document
from playground.ui.panels.data_panel import DataPanel, SceneField, held_out_setting
from playground.ui.panels.seed_row import SeedRow
from playground.ui.widgets import action_button, label
from playground.ui.workspace import Workspace
from playground.workbenches.images import edits
from playground.workbenches.images.samples import SAMPLES, sample_pictures
from playground.workbenches.images.scene import DRAWN, ImagesScene

ImagesWorkspace = Workspace[Document[ImagesScene]]
PER_CLASS = Setting(
    None,
    "Of each class",
    "Train on only so many pictures of each class.",
    {"ge": 1, "le": MAX_PICTURES},
    (1, 500),
    log=True,
    unset="all",
    kind="integer",
)
TEST_SHARE = held_out_setting("The share of each class that training never sees.")
ROWS = Setting(
    12,
    "Rows",
    "The picture's height; 1 is the one-dimensional case.",
    {"ge": 1, "le": MAX_SIDE},
    (1, MAX_SIDE),
    kind="integer",
)
COLUMNS = replace(ROWS, label="Columns", help="The picture's width.")


def learns(scene: ImagesScene) -> bool:
    return not all(isinstance(entry.learner, HandFilter) for entry in scene.models)


def _seed(scene: ImagesScene) -> int | None:
    """Once the user has changed a generated set, it is no longer drawn again."""
    is_generated = learns(scene) and scene.sample in SAMPLES and SAMPLES[scene.sample].generated
    return (
        scene.seed if is_generated and scene.pictures == sample_pictures(scene.sample, scene.seed) else None
    )


def per_class_field(workspace: ImagesWorkspace, name: str) -> SceneField:
    def read(scene: ImagesScene) -> float | None:
        return (scene.per_class or np.inf) if learns(scene) and len(scene.pictures) else None

    return SceneField(
        workspace, name, PER_CLASS, read, lambda scene, count: replace(scene, per_class=count), afresh=True
    )


class ImagesPanel(DataPanel):
    def __init__(self, workspace: ImagesWorkspace) -> None:
        def test_share(scene: ImagesScene) -> int | None:
            own = (
                learns(scene)
                and len(scene.pictures)
                and (scene.sample == DRAWN or scene.sample not in SAMPLES)
            )
            return round(100 * scene.pictures.test.mean()) if own else None

        def hold_out(scene: ImagesScene, percent: int) -> ImagesScene:
            return replace(scene, pictures=scene.pictures.holding_out(percent / 100))

        def size(axis: int, scene: ImagesScene) -> int | None:
            return scene.picture.shape[axis] if scene.has_filter else None

        def resize(axis: int, scene: ImagesScene, length: int) -> ImagesScene:
            rows, columns = scene.picture.shape
            return edits.resize_pad(scene, *((rows, length) if axis else (length, columns)))

        self.notes = label(role="small", wrap=True)  # on how the last file was read
        super().__init__(
            workspace,
            per_class_field(workspace, "per_class"),
            SceneField(workspace, "test_share", TEST_SHARE, test_share, hold_out, afresh=True),
            SceneField(workspace, "picture_rows", ROWS, partial(size, 0), partial(resize, 0)),
            SceneField(workspace, "picture_columns", COLUMNS, partial(size, 1), partial(resize, 1)),
            SeedRow(workspace, _seed, edits.reseeded, partial(workspace.document.apply, afresh=True)),
            action_button(workspace.commands.actions["open_folder"], True),
            self.notes,
        )
        workspace.document.changed.connect(self._drop_notes)

    def _drop_notes(self, change: Change) -> None:
        if change.after.sample:
            self.notes.clear()
