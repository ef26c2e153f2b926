"""The points workbench: what the shell needs in order to train, draw and store its scenes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.catalogue import CATALOGUE
from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.data import UNLABELLED
from algorithms.core.learner import Learner
from algorithms.core.step import Step
from algorithms.core.tabular import TabularLearner, Task
from algorithms.evaluation.cross_validation import Summary, cross_validate, summarise
from algorithms.evaluation.folds import k_fold
from algorithms.features import FeatureSettings
from playground.files.array_shapes import holds_stack
from playground.files.tables import TABLE_SUFFIXES
from playground.files.tables.kind import DATE_ORDERS
from playground.limits import UserError
from playground.render.marks import Axes, LegendEntry, Mark
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.scene.examples import Split
from playground.scene.scene import ModelEntry
from playground.wording import counted
from playground.workbench.base import Export, Learned, Workbench
from playground.workbench.drawing import SceneDrawing
from playground.workbench.held_out import HeldOut
from playground.workbench.homework import Homework
from playground.workbench.importing import (
    HEADER_OPTION,
    TABLE_OPTIONS,
    FileChoices,
    FileOption,
    Importer,
    Loaded,
    ReportProgress,
)
from playground.workbench.measures import Measure
from playground.workbench.painter import Painter
from playground.workbench.scene_data import SceneData
from playground.workbench.switches import Switch
from playground.workbenches.points import homework, model_settings, sources, training
from playground.workbenches.points.by_hand.answer import answer_in
from playground.workbenches.points.by_hand.edits import let_it_try
from playground.workbenches.points.by_hand.marks import hand_marks
from playground.workbenches.points.by_hand.measures import is_hiding_models, with_hand_measures
from playground.workbenches.points.by_hand.painter import ByHandPainter
from playground.workbenches.points.files import exports
from playground.workbenches.points.files.script import script_for
from playground.workbenches.points.measures import measures
from playground.workbenches.points.model_settings import street_machine
from playground.workbenches.points.overlays import OVERLAYS
from playground.workbenches.points.pictures.painter import PointsPainter
from playground.workbenches.points.pictures.points import backdrop, out_of_view, point_marks
from playground.workbenches.points.pictures.table_marks import axis_ticks
from playground.workbenches.points.samples import SAMPLES
from playground.workbenches.points.scene import PLAIN_AXES, PointsScene
from playground.workbenches.points.studies.common import folds_note
from playground.workbenches.points.tables import arranging
from playground.workbenches.points.terms import TERMS

FIRST_SAMPLE: dict[Task, str] = {"classification": "moons", "regression": "sine", "unsupervised": "round"}
FIRST_LAYERS = (4, 3)  # of the network at the first launch: few enough units to see each one
SHOWN_BEST_ON = {
    "dbscan": "specks",
    "diffusion": "face",
    "gan": "face",
    "gp-regression": "five-points",
    "ordinal": "grades",
    "reptile": "five-points",
}
LINE_UPS: dict[Task, str] = {
    "classification": "knn logistic svm qda mlp forest",
    "regression": "linear-regression knn-regression mlp-regression tree-regression forest-regression "
    "bayesian-regression",
    "unsupervised": "kmeans gmm dbscan hierarchical kde pca",
}


class PointsDrawing(SceneDrawing[PointsScene]):
    def axes(self, scene: PointsScene, compact: bool) -> Axes:
        titles = ("", "") if compact and scene.axis_names == PLAIN_AXES else scene.axis_titles
        return Axes(titles, axis_ticks(scene, compact))

    def home_view(self, scene: PointsScene) -> View:
        return arranging.home_view(scene)

    def backdrop(self, scene: PointsScene, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        return backdrop(scene, viewport, "snap" in switches) + out_of_view(scene, viewport)

    def data_marks(self, scene: PointsScene, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        answer = answer_in(scene)
        return point_marks(scene, viewport) + ([] if answer is None else hand_marks(answer, viewport))

    def drawn_from(self, scene: PointsScene) -> tuple[object, ...]:
        return scene.attempt and scene.models, scene.attempt, scene.points, scene.task, scene.table

    def legend(self, scene: PointsScene) -> Sequence[LegendEntry]:
        classes = enumerate(scene.class_names) if scene.task == "classification" else ()
        used = [LegendEntry(name, at, at) for at, name in classes if (scene.points.shown_labels == at).any()]
        if scene.table is not None and (group := scene.grouping) is not None:
            used = [
                LegendEntry(name, at, at) for at, name in enumerate(scene.table.columns[group].categories)
            ]
        has_tests = len(scene.training_rows) < len(scene.points)
        unlabelled = scene.task == "classification" and bool((scene.points.shown_labels < 0).any())
        if unlabelled:
            used.append(LegendEntry("unlabelled", "muted"))
        if has_tests:
            used.append(LegendEntry("test points", "muted", hollow=True))
        return used

    def painter_class(self, scene: PointsScene, learner: Any) -> type[Painter[PointsScene]]:
        return PointsPainter if scene.attempt is None else ByHandPainter


class PointsImporter(Importer[PointsScene]):
    preview = f"{__package__}.ui.import_dialog.ImportDialog"
    reads_pasted_text = True
    suffixes = tuple(TABLE_SUFFIXES)
    options = (
        FileOption("x", "COL", "the horizontal axis"),
        FileOption("y", "COL", "the vertical axis; in regression, the target"),
        FileOption("label", "COL", "the classes"),
        FileOption("inputs", "A,B,C", 'any number of inputs, or "all"'),
        *TABLE_OPTIONS,
        HEADER_OPTION,
        FileOption("date-order", "ORDER", "for dates such as 01/02/2024: dmy, mdy or ymd", DATE_ORDERS),
    )

    def reads(self, path: Path) -> bool:
        """An array file that holds a stack of pictures is left to the images workbench."""
        return super().reads(path) and not holds_stack(path)

    def read_file(
        self, path: Path, learner: TabularLearner, choices: FileChoices, progress: ReportProgress
    ) -> Loaded[PointsScene]:
        from playground.workbenches.points.files import table_input  # imported late for a faster start

        return table_input.read_training_table(
            path, learner or WORKBENCH.sample_scene().models[0].learner, choices
        )

    def read_without_preview(self, path: Path, learner: TabularLearner | None) -> PointsScene | None:
        from playground.workbenches.points.files import table_input

        return table_input.read_without_preview(path, learner)

    def read_test_file(
        self, loaded: Loaded[PointsScene], path: Path, choices: FileChoices
    ) -> Loaded[PointsScene]:
        from playground.workbenches.points.files import table_input

        return table_input.with_test_table(loaded, path, choices)


class PointsHeldOut(HeldOut[PointsScene]):
    restores_beside_edits = True

    def removed(self, scene: PointsScene) -> PointsScene:
        return homework.without_test(scene)

    def restored(self, scene: PointsScene, original: PointsScene) -> PointsScene:
        return homework.with_test(scene, original)

    def second_half(self, scene: PointsScene) -> Array:
        """Choose half of the test points, evenly over the classes and over the range of the first input."""
        test = scene.points[scene.points.test]
        return np.asarray(np.argsort(np.lexsort((test.xy[:, 0], test.labels))) % 2 == 1)

    def keeping(self, scene: PointsScene, kept: Array) -> PointsScene:
        return replace(scene, points=scene.points[~scene.points.test] + scene.points[scene.points.test][kept])

    def split(self, scene: PointsScene, entry: ModelEntry) -> Split:
        return training.split(scene, entry)

    def validation_splits(self, scene: PointsScene) -> Iterator[PointsScene]:
        """Five folds, for a measure that has no validation form of its own. Each class is dealt evenly."""
        scene = self.removed(scene)
        rows = scene.scored_rows(test=False)
        dealt = rows[np.argsort(scene.points.labels[rows], kind="stable")]
        for fold in range(5 if len(rows) >= 5 else 0):
            yield replace(scene, points=scene.points.updated(dealt[fold::5], test=True))

    def cross_validate(self, scene: PointsScene, folds: int) -> Summary:
        learner, (X, y) = scene.models[0].learner, scene.problem(scene.training_rows)
        if y is None:
            raise UserError("--folds needs a model that predicts, and this one is unsupervised.")
        dealt = k_fold(y, folds, stratified=scene.task == "classification", seed=learner.seed)
        return summarise(cross_validate(learner, X, y, dealt))._replace(note=folds_note(scene, folds))


class PointsHomework(Homework[PointsScene]):
    noun = "points"

    def waiting_message(self, scene: PointsScene) -> str:
        return "It is your turn, and the model is hidden. Y lets it try." if is_hiding_models(scene) else ""

    def revealed(self, scene: PointsScene) -> PointsScene:
        return let_it_try(scene)

    def keeps_data(self, original: PointsScene, scene: PointsScene, may_add: bool) -> bool:
        return homework.keeps_points(original, scene, may_add)

    def other_changes(self, original: PointsScene, scene: PointsScene) -> dict[str, str]:
        return homework.other_changes(original, scene)

    def reseeded(self, scene: PointsScene, seed: int) -> PointsScene:
        return homework.reseeded(scene, seed)


class PointsWorkbench(Workbench[PointsScene]):
    key = "points"
    learners = CATALOGUE
    samples = SAMPLES
    terms = TERMS
    guests: Mapping[str, type[TabularLearner]] = {}  # users' own learners, while a script shows them
    switches = (
        *(Switch(overlay.key, overlay.title, overlay.on_by_default) for overlay in OVERLAYS),
        Switch("snap", "", False),
    )
    exports = (
        Export("points", "Points as CSV", ".csv", lambda scene, *_: exports.points_csv(scene), False),
        Export("script", "Python Script", ".py", lambda scene, entry, _: script_for(scene, entry), False),
    )
    drawing = PointsDrawing()
    importer = PointsImporter()
    held_out = PointsHeldOut()
    homework = PointsHomework()

    @cached_property
    def stored(self) -> type[SceneData[PointsScene]]:  # type: ignore[override]
        from playground.workbenches.points.files.scene_data import PointsData

        return PointsData

    def sample_scene(
        self, key: str | None = None, learner: TabularLearner | None = None, size: int | None = None
    ) -> PointsScene:
        if learner is not None:
            key = key or SHOWN_BEST_ON.get(learner.key)
        key = key or FIRST_SAMPLE["classification" if learner is None else learner.task]
        return sources.sample_scene(key, learner, size)

    def first_scene(self) -> PointsScene:
        return self.sample_scene(learner=CATALOGUE["mlp"].checked({"hidden": FIRST_LAYERS}))

    def sample_key(self, scene: PointsScene) -> str:
        return "" if scene.recipe.sample == "empty" else scene.recipe.sample

    def describe(self, scene: PointsScene) -> str:
        return counted(len(scene.training_rows), "point")

    def size(self, scene: PointsScene) -> int:
        return len(scene.points)

    def empty_hint(self, scene: PointsScene) -> str:
        second = "\nShift-click adds one of the other class." if scene.task == "classification" else ""
        return "" if len(scene.points) else f"Click anywhere to add a point, or pick a sample.{second}"

    def is_untouched_sample(self, scene: PointsScene) -> bool:
        return sources.is_untouched_sample(scene)

    def same_problem(self, before: PointsScene, after: PointsScene) -> bool:
        if len(before.class_names) != len(after.class_names):
            return False
        if before.table is None or after.table is None:
            return before.points == after.points
        same_rows = replace(before.points, xy=after.points.xy) == after.points  # whatever the axes are
        return same_rows and before.roles.used == after.roles.used

    def choices(self, scene: PointsScene) -> list[type[Learner]]:
        return [learner for learner in {**CATALOGUE, **self.guests}.values() if learner.task == scene.task]

    def line_up(self, scene: PointsScene) -> list[str]:
        return LINE_UPS[scene.task].split()

    def descent_model(self, scene: PointsScene) -> str:
        if scene.task == "unsupervised":
            raise UserError("An optimiser race needs classification or regression.")
        return "mlp" if scene.task == "classification" else "mlp-regression"

    def new_learner(self, scene: PointsScene, key: str, remembered: Any = None) -> Learner:
        learner = super().new_learner(scene, key, remembered)
        if remembered is not None and scene.is_sliced:  # it may be from before the inputs changed
            learner = arranging.for_other_columns(remembered, inputs=True, classes=False)
        return learner.changed(standardize=scene.models[0].learner.standardize)

    def suited_learner(self, scene: PointsScene, key: str) -> Learner | None:
        return street_machine(scene) if key == "svm" else None

    def after_change(self, scene: PointsScene, learner: TabularLearner, changed: Collection[str]) -> Learner:
        if not isinstance(learner, FeatureSettings) or "omit" in changed:
            return learner
        terms = learner.all_terms(scene.width)
        kept = [term for term in learner.omit if term in terms]
        return learner.changed(omit=kept if len(kept) < len(terms) else [])

    def check_settings(self, scene: PointsScene, typed: Collection[str]) -> None:
        model_settings.check_per_class(scene, typed)

    def train(self, scene: PointsScene, entry: ModelEntry, start: Step | None = None) -> Iterator[Step]:
        return training.train(scene, entry, start)

    def measures(self, scene: PointsScene, learner: TabularLearner) -> Sequence[Measure]:
        return with_hand_measures(scene, measures(scene, learner))

    def learned(self, scene: PointsScene, learner: TabularLearner, step: Step) -> Learned:
        labels, classifies = scene.points.shown_labels[scene.training_rows], scene.task == "classification"
        counts = np.bincount(labels[(labels != UNLABELLED) & classifies]).tolist()
        rows = sum(counts) if classifies and not learner.uses_unlabelled else len(labels)
        classes = {scene.class_names[label]: count for label, count in enumerate(counts) if count}
        names: dict[str, Any] = {"task": scene.task, "axes": scene.axis_titles}
        if scene.is_sliced:
            names["inputs"] = scene.input_titles
        names["classes"] = [scene.class_names[label] for label in step.model.classes] if classifies else []
        return Learned(exports.learned_parameters(scene, step.model), rows, classes, names=names)


WORKBENCH = PointsWorkbench()
