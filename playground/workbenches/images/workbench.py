"""The images workbench: what the shell needs in order to train, draw and store its scenes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.learner import Learner
from algorithms.core.step import Step
from algorithms.vision.autoencoder import Autoencoder
from algorithms.vision.catalogue import CATALOGUE
from algorithms.vision.filter import HandFilter
from playground.files.tables import TABLE_SUFFIXES
from playground.render.marks import LegendEntry, Mark
from playground.render.viewport import Viewport
from playground.scene.examples import Split
from playground.scene.scene import ModelEntry
from playground.wording import counted
from playground.workbench.base import Export, Learned, Workbench, refuse_size
from playground.workbench.drawing import SceneDrawing
from playground.workbench.held_out import HeldOut
from playground.workbench.homework import Homework
from playground.workbench.importing import (
    HEADER_OPTION,
    TABLE_OPTIONS,
    TRANSPOSE,
    FileChoices,
    FileOption,
    Importer,
    Loaded,
    ReportProgress,
)
from playground.workbench.measures import Measure
from playground.workbench.painter import Painter
from playground.workbenches.images import edits, measures
from playground.workbenches.images.files import reading
from playground.workbenches.images.files.picture_file import PICTURE_SUFFIXES
from playground.workbenches.images.files.pixel_table import pictures_csv
from playground.workbenches.images.files.scene_data import ImagesData
from playground.workbenches.images.pictures.autoencoder_painter import (
    DECODED_MAP,
    AutoencoderPainter,
    CoderBoard,
)
from playground.workbenches.images.pictures.board import Board
from playground.workbenches.images.pictures.filter_painter import FilterBoard, FilterPainter
from playground.workbenches.images.pictures.legend import TERMS, legend
from playground.workbenches.images.pictures.network_painter import NetworkPainter
from playground.workbenches.images.pictures.page import ImageLayout
from playground.workbenches.images.samples import SAMPLES
from playground.workbenches.images.scene import ImagesScene


class ImagesDrawing(SceneDrawing[ImagesScene]):
    def data_marks(self, scene: ImagesScene, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        return Board(scene, ImageLayout(viewport)).data_marks() if scene.has_only_classifiers else ()

    def marks_without_model(self, scene: ImagesScene, viewport: Viewport) -> Sequence[Mark]:
        if scene.has_only_classifiers:
            return ()
        if not scene.has_filter:
            board = CoderBoard if isinstance(scene.models[0].learner, Autoencoder) else Board
            return board(scene, ImageLayout(viewport)).data_marks()
        entry = next(each for each in scene.models if isinstance(each.learner, HandFilter))
        try:
            learner = entry.learner.with_user_code(None)  # the user's code may not run yet
            model = next(measures.train(scene, learner, None)).model
            return FilterBoard(model, ImageLayout(viewport)).given_marks()
        except ValueError:  # the run reports this error
            return ()

    def legend(self, scene: ImagesScene) -> Sequence[LegendEntry]:
        return legend(scene)

    def painter_class(self, scene: ImagesScene, learner: Any) -> type[Painter[ImagesScene]]:
        if isinstance(learner, Autoencoder):
            return AutoencoderPainter
        return FilterPainter if isinstance(learner, HandFilter) else NetworkPainter


class ImagesImporter(Importer[ImagesScene]):
    preview = f"{__package__}.ui.import_dialog.PicturesDialog"
    suffixes = (*TABLE_SUFFIXES, *PICTURE_SUFFIXES, ".gz", ".idx", ".idx3-ubyte")
    options = (FileOption("label", "COL", "the classes"), *TABLE_OPTIONS, HEADER_OPTION, TRANSPOSE)

    def reads(self, path: Path) -> bool:
        return reading.is_only_for_images(path) or (super().reads(path) and path.suffix.lower() != ".gz")

    def read_file(
        self, path: Path, learner: Any, choices: FileChoices, progress: ReportProgress
    ) -> Loaded[ImagesScene]:
        return reading.read_file(path, learner, choices, progress)

    def read_test_file(
        self, loaded: Loaded[ImagesScene], path: Path, choices: FileChoices
    ) -> Loaded[ImagesScene]:
        return reading.read_test_file(loaded, path, choices)


class ImagesHeldOut(HeldOut[ImagesScene]):
    def second_half(self, scene: ImagesScene) -> Array:
        rows = scene.rows(test=True)
        return np.asarray(scene.pictures.holding_out(0.5, among=rows).test[rows])

    def keeping(self, scene: ImagesScene, kept: Array) -> ImagesScene:
        taken = ~scene.pictures.test
        taken[scene.pictures.test] = kept
        return edits.with_pictures(scene, scene.pictures.taken(taken))

    def validation_splits(self, scene: ImagesScene) -> Iterator[ImagesScene]:
        yield measures.validation_split(scene)

    def split(self, scene: ImagesScene, entry: ModelEntry) -> Split:
        return measures.split(scene, entry.learner)


class ImagesHomework(Homework[ImagesScene]):
    noun = "pictures"

    def keeps_data(self, original: ImagesScene, scene: ImagesScene, may_add: bool) -> bool:
        added = len(scene.pictures) - len(original.pictures)
        if may_add and added > 0 and not scene.pictures.test[:added].any():
            scene = replace(scene, pictures=scene.pictures.taken(np.arange(added, len(scene.pictures))))
        return original.data == replace(scene, models=original.models).data

    def reseeded(self, scene: ImagesScene, seed: int) -> ImagesScene:
        return edits.reseeded(scene, seed)


class ImagesWorkbench(Workbench[ImagesScene]):
    key = "images"
    learners = CATALOGUE
    stored = ImagesData
    samples = SAMPLES
    terms = TERMS
    switches = (DECODED_MAP,)
    exports = (Export("pictures", "Pictures as CSV", ".csv", lambda scene, *_: pictures_csv(scene), False),)
    drawing = ImagesDrawing()
    importer = ImagesImporter()
    held_out = ImagesHeldOut()
    homework = ImagesHomework()

    def sample_scene(
        self, key: str | None = None, learner: Any = None, size: int | None = None
    ) -> ImagesScene:
        key = key or ("filter-card" if isinstance(learner, HandFilter) else "digits")
        refuse_size(key, size)
        return edits.sample_scene(key, learner)

    def load_sample(self, scene: ImagesScene, key: str) -> ImagesScene:
        return edits.load_sample(scene, key)

    def sample_key(self, scene: ImagesScene) -> str:
        return scene.sample

    def describe(self, scene: ImagesScene) -> str:
        if all(isinstance(entry.learner, HandFilter) for entry in scene.models):
            return "a picture of {}×{} pixels".format(*scene.picture.shape)
        side, tests = scene.pictures.side, int(scene.pictures.test.sum())
        size = f"{counted(len(scene.rows(False)), 'picture')} of {side}×{side}"
        return f"{size}, and {tests:,} for testing" if tests else size

    def size(self, scene: ImagesScene) -> int:
        return 200 * scene.pictures.side**2

    def is_untouched_sample(self, scene: ImagesScene) -> bool:
        return super().is_untouched_sample(scene) and (
            scene.pad.chosen is not None or scene.pad == self.sample_scene(scene.sample).pad
        )

    def new_learner(self, scene: ImagesScene, key: str, remembered: Any = None) -> Learner:
        learner: Learner = edits.suited(super().new_learner(scene, key, remembered), scene)
        return learner

    def unused_settings(self, scene: ImagesScene) -> Collection[str]:
        return ("transfer",) if scene.kept is None else ()

    def train(
        self, scene: ImagesScene, entry: ModelEntry, start: Step[Any] | None = None
    ) -> Iterator[Step[Any]]:
        return measures.train(scene, entry.learner, start)

    def measures(self, scene: ImagesScene, learner: Any) -> Sequence[Measure]:
        return measures.measures(scene, learner)

    def learned(self, scene: ImagesScene, learner: Any, step: Step[Any]) -> Learned:
        if isinstance(learner, HandFilter):
            return Learned(step.model.parameters(), 1)
        if isinstance(learner, Autoencoder):
            return Learned(step.model.parameters(), len(scene.rows(False)))
        counts = np.bincount(scene.pictures.labels[scene.rows(False)]).tolist()
        classes = {scene.class_names[label]: count for label, count in enumerate(counts) if count}
        names = {"classes": [scene.class_names[label] for label in step.model.classes]}
        return Learned(step.model.parameters(), sum(counts), classes, names=names)


WORKBENCH = ImagesWorkbench()
