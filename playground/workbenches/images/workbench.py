"""The workbench for images: what the shell needs in order to train, draw and store them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.core.learner import Learner
from algorithms.core.step import Step
from algorithms.vision.catalogue import CATALOGUE
from algorithms.vision.filter import HandFilter
from playground.files.tables import TABLE_SUFFIXES
from playground.pictures.marks import Axes, LegendEntry, Mark
from playground.pictures.measures import Measure
from playground.pictures.painter import Painter
from playground.pictures.viewport import Viewport
from playground.pictures.wording import counted
from playground.scene.examples import Split
from playground.scene.scene import ModelEntry, View
from playground.workbench import (
    HEADER_OPTION,
    TABLE_OPTIONS,
    TRANSPOSE,
    Export,
    FileChoices,
    FileOption,
    Learned,
    Loaded,
    Progress,
    Workbench,
    refuse_size,
)
from playground.workbenches.images import edits, measures
from playground.workbenches.images.files import reading, scene_data
from playground.workbenches.images.files.picture_file import PICTURE_SUFFIXES
from playground.workbenches.images.files.pixel_table import pictures_csv
from playground.workbenches.images.pictures.board import Board
from playground.workbenches.images.pictures.filter_painter import FilterBoard, FilterPainter
from playground.workbenches.images.pictures.key import TERMS, legend
from playground.workbenches.images.pictures.network_painter import NetworkPainter
from playground.workbenches.images.pictures.page import Page
from playground.workbenches.images.samples import SAMPLES
from playground.workbenches.images.scene import ImagesScene


class ImagesWorkbench(Workbench[ImagesScene]):
    key = "images"
    learners = CATALOGUE
    samples = SAMPLES
    noun = "pictures"
    terms = TERMS
    suffixes = (*TABLE_SUFFIXES, *PICTURE_SUFFIXES, ".gz", ".idx", ".idx3-ubyte")
    file_options = (FileOption("label", "COL", "the classes"), *TABLE_OPTIONS, HEADER_OPTION, TRANSPOSE)
    exports = (Export("pictures", "Pictures as CSV", ".csv", lambda scene, *_: pictures_csv(scene), False),)

    def sample_scene(
        self, key: str | None = None, learner: Any = None, size: int | None = None
    ) -> ImagesScene:
        key = key or ("filter-card" if isinstance(learner, HandFilter) else "digits")
        refuse_size(key, size)
        return edits.sample_scene(key, learner)

    def load_sample(self, scene: ImagesScene, key: str) -> ImagesScene:
        return edits.load_sample(scene, key)

    def name_of(self, scene: ImagesScene) -> str:
        return scene.sample

    def describe(self, scene: ImagesScene) -> str:
        if all(isinstance(entry.learner, HandFilter) for entry in scene.models):
            return "a picture of {}×{} pixels".format(*scene.picture.shape)
        side, tests = scene.pictures.side, int(scene.pictures.test.sum())
        size = f"{counted(len(scene.rows(False)), 'picture')} of {side}×{side}"
        return f"{size}, and {tests:,} for testing" if tests else size

    def size(self, scene: ImagesScene) -> int:
        return 200 * scene.pictures.side**2

    def is_stock(self, scene: ImagesScene) -> bool:
        return super().is_stock(scene) and (
            scene.pad.chosen is not None or scene.pad == self.sample_scene(scene.sample).pad
        )

    def keeps_data(self, original: ImagesScene, scene: ImagesScene, may_add: bool) -> bool:
        added = len(scene.pictures) - len(original.pictures)
        if may_add and added > 0 and not scene.pictures.test[:added].any():
            scene = replace(scene, pictures=scene.pictures.taken(np.arange(added, len(scene.pictures))))
        return self.same_problem(original, replace(scene, models=original.models))

    def reseeded(self, scene: ImagesScene, seed: int) -> ImagesScene:
        return edits.reseeded(scene, seed)

    def halved_test(self, scene: ImagesScene) -> tuple[ImagesScene, ImagesScene] | None:
        return measures.halved_test(scene)

    def without_test(self, scene: ImagesScene) -> ImagesScene:
        return measures.without_test(scene)

    def validation_splits(self, scene: ImagesScene) -> Iterator[ImagesScene]:
        yield measures.validation_split(scene)

    def to_json(self, scene: ImagesScene) -> dict[str, Any]:
        return scene_data.to_json(scene)

    def from_json(self, data: dict[str, Any], models: tuple[ModelEntry, ...]) -> ImagesScene:
        return scene_data.from_json(data, models)

    def reads(self, path: Path) -> bool:
        return reading.is_only_for_images(path) or (super().reads(path) and path.suffix.lower() != ".gz")

    def read_file(
        self, path: Path, learner: Any, choices: FileChoices, progress: Progress
    ) -> Loaded[ImagesScene]:
        return reading.read_file(path, learner, choices, progress)

    def read_test_file(
        self, loaded: Loaded[ImagesScene], path: Path, choices: FileChoices
    ) -> Loaded[ImagesScene]:
        return reading.read_test_file(loaded, path, choices)

    def new_learner(self, scene: ImagesScene, key: str, remembered: Any = None) -> Learner:
        learner: Learner = edits.suited(super().new_learner(scene, key, remembered), scene)
        return learner

    def unused_settings(self, scene: ImagesScene) -> Collection[str]:
        return ("transfer",) if scene.kept is None else ()

    def train(
        self, scene: ImagesScene, entry: ModelEntry, start: Step[Any] | None = None
    ) -> Iterator[Step[Any]]:
        return measures.train(scene, entry.learner, start)

    def split(self, scene: ImagesScene, entry: ModelEntry) -> Split:
        return measures.split(scene, entry.learner)

    def measures(self, scene: ImagesScene, learner: Any) -> Sequence[Measure]:
        return measures.measures(scene, learner)

    def learned(self, scene: ImagesScene, learner: Any, step: Step[Any]) -> Learned:
        if isinstance(learner, HandFilter):
            return Learned(step.model.parameters(), 1)
        counts = np.bincount(scene.pictures.labels[scene.rows(False)]).tolist()
        classes = {scene.class_names[label]: count for label, count in enumerate(counts) if count}
        return Learned(step.model.parameters(), sum(counts), classes)

    def parameter_names(self, scene: ImagesScene, step: Step[Any]) -> dict[str, Any]:
        labels = getattr(step.model, "classes", None)
        return {} if labels is None else {"classes": [scene.class_names[label] for label in labels]}

    def axes(self, scene: ImagesScene, compact: bool) -> Axes:
        return Axes(bare=True, zooms=False)

    def home_view(self, scene: ImagesScene) -> View:
        return View()

    def data_marks(self, scene: ImagesScene, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        """A filter's canvas has another layout, so beside one each painter draws its own."""
        return () if scene.has_filter else Board(scene, Page(viewport)).data_marks()

    def marks_without_model(self, scene: ImagesScene, viewport: Viewport) -> Sequence[Mark]:
        if not scene.has_filter:
            return ()
        entry = next(each for each in scene.models if isinstance(each.learner, HandFilter))
        try:
            return FilterBoard(next(self.train(scene, entry)).model, Page(viewport)).given_marks()
        except ValueError:  # the run tells of it
            return ()

    def legend(self, scene: ImagesScene) -> Sequence[LegendEntry]:
        return legend(scene)

    def painter(
        self, scene: ImagesScene, learner: Any, viewport: Viewport, switches: frozenset[str]
    ) -> Painter[ImagesScene]:
        return (FilterPainter if isinstance(learner, HandFilter) else NetworkPainter)(
            scene, learner, viewport, switches
        )


WORKBENCH = ImagesWorkbench()
