"""The ratings workbench: what the shell needs in order to train, draw and store its scenes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from algorithms.recommenders.catalogue import CATALOGUE
from algorithms.recommenders.data import Ratings
from algorithms.recommenders.factors import FactorLearner
from algorithms.recommenders.ids import places
from algorithms.recommenders.model import RatingsLearner, Recommender
from playground.files import tables
from playground.files.array_shapes import holds_stack
from playground.files.former_defaults import as_formerly_created
from playground.render.marks import LegendEntry, Mark
from playground.render.viewport import Viewport
from playground.scene.examples import ExampleSet, Split, combined, fingerprints_of_texts
from playground.scene.scene import ModelEntry
from playground.wording import counted
from playground.workbench.base import Export, Learned, Workbench
from playground.workbench.drawing import SceneDrawing
from playground.workbench.held_out import HeldOut
from playground.workbench.homework import Homework
from playground.workbench.importing import (
    TABLE_OPTIONS,
    FileChoices,
    FileOption,
    Importer,
    Loaded,
    ReportProgress,
)
from playground.workbench.measures import STEP_COUNT, Measure, loss_measure
from playground.workbench.painter import Painter
from playground.workbench.switches import Switch
from playground.workbenches.ratings import edits, samples
from playground.workbenches.ratings.files import exports, reading
from playground.workbenches.ratings.files.choices import OPTIONS
from playground.workbenches.ratings.files.schema import RatingsData
from playground.workbenches.ratings.pictures import cells
from playground.workbenches.ratings.pictures.glossary import TERMS
from playground.workbenches.ratings.pictures.grid import Grid
from playground.workbenches.ratings.pictures.painter import RatingsPainter
from playground.workbenches.ratings.scene import RatingsScene, Recipe

FIRST_SAMPLE, FIRST_MODEL = "film-club", "als"


class RatingsDrawing(SceneDrawing[RatingsScene]):
    def data_marks(self, scene: RatingsScene, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        return cells.matrix_marks(scene, Grid.of(scene, viewport), switches)

    def legend(self, scene: RatingsScene) -> Sequence[LegendEntry]:
        return cells.legend_entries(scene.matrix)

    def painter_class(self, scene: RatingsScene, learner: Any) -> type[Painter[RatingsScene]]:
        return RatingsPainter


class RatingsImporter(Importer[RatingsScene]):
    preview = f"{__package__}.ui.import_dialogs.RatingsDialog"
    reads_pasted_text = True
    suffixes = (*tables.TABLE_SUFFIXES, ".base", ".test")
    options = (
        *TABLE_OPTIONS,
        *OPTIONS,
        FileOption("features", "FILE", "a table of the items' features, with a row for each item"),
    )

    def reads(self, path: Path) -> bool:
        """An array file that holds a stack of pictures is left to the images workbench."""
        return super().reads(path) and not holds_stack(path)

    def read_file(
        self, path: Path, learner: RatingsLearner | None, choices: FileChoices, progress: ReportProgress
    ) -> Loaded[RatingsScene]:
        loaded = reading.read_file(path, choices, progress)
        entry = ModelEntry(learner or WORKBENCH.new_learner(loaded.scene, FIRST_MODEL))
        return loaded._replace(scene=replace(loaded.scene, models=(entry,)))

    def read_test_file(
        self, loaded: Loaded[RatingsScene], path: Path, choices: FileChoices
    ) -> Loaded[RatingsScene]:
        return reading.read_test_file(loaded, path, choices)


class RatingsHeldOut(HeldOut[RatingsScene]):
    def removed(self, scene: RatingsScene) -> RatingsScene:
        """Also remove the planted tastes and the recipe, from which the test ratings could be worked out."""
        return replace(super().removed(scene), truth=None, recipe=None)

    def validation_splits(self, scene: RatingsScene) -> Iterable[RatingsScene]:
        shuffled = np.random.default_rng(0).permutation(len(scene.matrix.train))
        for fold in range(5 if len(shuffled) < 20_000 else 1) if len(shuffled) >= 5 else ():
            is_test, ratings = shuffled % 5 == fold, scene.matrix.train
            yield replace(
                scene,
                matrix=replace(scene.matrix, train=ratings.where(~is_test), test=ratings.where(is_test)),
            )

    def second_half(self, scene: RatingsScene) -> Array:
        count = len(scene.matrix.test)
        return np.random.default_rng(0).permutation(count) < min(round(count / 2), count - 1)

    def keeping(self, scene: RatingsScene, kept: Array) -> RatingsScene:
        return replace(scene, matrix=replace(scene.matrix, test=scene.matrix.test.where(kept)))

    def split(self, scene: RatingsScene, entry: ModelEntry) -> Split:
        """A rating is identified by the names of its user and its item, whatever its value."""
        matrix = scene.matrix
        users, items = (fingerprints_of_texts(map(str, names)) for names in (matrix.users, matrix.items))
        training, test = (
            ExampleSet.of(combined([users[part.user], items[part.item]]))
            for part in (matrix.train, matrix.test)
        )
        return Split(training, test)


class RatingsHomework(Homework[RatingsScene]):
    noun = "ratings"

    def keeps_data(self, original: RatingsScene, scene: RatingsScene, may_add: bool) -> bool:
        before, after = original.matrix, scene.matrix
        if not may_add or before == after:
            return before == after
        user, item = places(after.users, before.users), places(after.items, before.items)
        features = places(after.features.names, before.features.names)
        return (
            min(part.min(initial=0) for part in (user, item, features)) >= 0
            and len(after.test) == len(before.test)
            and np.array_equal(after.features.values[item][:, features], before.features.values)
            and all(
                np.array_equal(new.at(user[old.user], item[old.item]), old.values)
                for old, new in ((before.train, after.train), (before.test, after.test))
            )
        )

    def reseeded(self, scene: RatingsScene, seed: int) -> RatingsScene:
        """Ratings that were edited by hand stay, since a new draw would lose the edits."""
        if scene.recipe is None or samples.generate(scene.recipe)[0] != scene.matrix:
            return scene
        return replace(edits.resample(scene, seed), chosen=scene.chosen)


class RatingsWorkbench(Workbench[RatingsScene]):
    key = "ratings"
    learners = CATALOGUE
    stored = RatingsData
    samples = samples.SAMPLES
    terms = TERMS
    switches = (
        Switch(cells.PLANTED, "The planted tastes", False),
        Switch(cells.HELD_OUT, "Held-out ratings in place of their predictions", False),
    )
    exports = (
        Export("ratings", "Ratings, with Their Predictions", ".csv", exports.ratings_csv, needs_step=False),
        Export("all_predictions", "Predictions for Every Pair", ".csv", exports.predictions_csv),
        Export("recommendations", "Recommendations", ".csv", exports.recommendations_csv),
    )
    drawing = RatingsDrawing()
    importer = RatingsImporter()
    held_out = RatingsHeldOut()
    homework = RatingsHomework()

    def sample_scene(
        self, key: str | None = None, learner: RatingsLearner | None = None, size: int | None = None
    ) -> RatingsScene:
        sample = samples.SAMPLES[key := key or FIRST_SAMPLE]
        recipe = Recipe(key, sample.size if size is None else size)
        matrix, truth = samples.generate(recipe)
        scene = RatingsScene((), matrix, recipe, truth)
        return replace(scene, models=(ModelEntry(learner or self.new_learner(scene, FIRST_MODEL)),))

    def load_sample(self, scene: RatingsScene, key: str) -> RatingsScene:
        return self.with_models_of(scene, self.sample_scene(key))

    def with_models_of(self, before: RatingsScene, after: RatingsScene) -> RatingsScene:
        """A model whose settings the user has not changed gets those that suit the new ratings."""

        def suited(entry: ModelEntry) -> ModelEntry:
            usual = self.new_learner(before, entry.learner.key)
            is_unchanged = entry.learner in (usual, as_formerly_created(usual))
            return ModelEntry(self.new_learner(after, entry.learner.key)) if is_unchanged else entry

        return replace(after, models=tuple(map(suited, before.models)))

    def new_learner(self, scene: RatingsScene, key: str, remembered: Any = None) -> RatingsLearner:
        """In the window, λ starts as a number and not as "auto", so editing a rating cannot change it."""
        sample = samples.SAMPLES.get(self.sample_key(scene))
        count = len(scene.matrix.train) + len(scene.matrix.test)
        suited = {"factors": sample.factors if sample else 2, "l2": 1 if count < 5_000 else 5, "scale": None}
        return remembered or CATALOGUE[key].checked(suited if "factors" in CATALOGUE[key].describe() else {})

    def sample_key(self, scene: RatingsScene) -> str:
        return "" if scene.recipe is None else scene.recipe.sample

    def describe(self, scene: RatingsScene) -> str:
        matrix = scene.matrix
        sizes = (
            counted(len(matrix.train), "rating"),
            counted(len(matrix.users), "user"),
            counted(len(matrix.items), "item"),
        )
        text = "{} by {} of {}".format(*sizes)
        return f"{text}, and {len(matrix.test):,} held out" if len(matrix.test) else text

    def size(self, scene: RatingsScene) -> int:
        return len(scene.matrix.train)

    def empty_hint(self, scene: RatingsScene) -> str:
        if len(scene.matrix.train):
            return ""
        return (
            "Click a cell to rate it, or pick a sample."
            if scene.cell
            else "Add a user and an item, or pick a sample."
        )

    def line_up(self, scene: RatingsScene) -> list[str]:
        return [key for key in CATALOGUE if key != "content-based" or scene.matrix.features.names]

    def train(
        self, scene: RatingsScene, entry: ModelEntry, start: Step[Any] | None = None
    ) -> Iterator[Step[Any]]:
        learner: RatingsLearner = entry.learner
        data = scene.matrix.for_training()
        steps = learner.run(data, start)
        if start is None or _in_same_places(start.model.ratings, data):
            return steps
        # Training resumes, but the timeline restarts, since its earlier models have their rows in another
        # order.
        return chain([replace(next(steps), reordered=True)], steps)

    def measures(self, scene: RatingsScene, learner: RatingsLearner) -> Sequence[Measure]:
        test = scene.matrix.test

        def test_rmse(step: Step[Recommender]) -> float | None:
            return step.model.rmse(test.user, test.item, test.values) if len(test) else None

        about = "The root mean squared error of the predictions for the {} ratings."
        return (
            Measure(
                "train_rmse",
                "Training RMSE",
                about.format("training"),
                lambda step: step.model.train_rmse,
                headline="Train",
            ),
            Measure(
                "test_rmse",
                "Test RMSE",
                about.format("held-out"),
                test_rmse,
                headline="Test",
                validation_title="Validation RMSE",
            ),
            loss_measure(learner),
            STEP_COUNT,
            Measure(
                "ratings",
                "Ratings",
                "How many ratings are trained on.",
                of_scene=lambda: len(scene.matrix.train),
            ),
        )

    def learned(self, scene: RatingsScene, learner: RatingsLearner, step: Step[Any]) -> Learned:
        model, notes = step.model, []
        if isinstance(learner, FactorLearner) and (learner.l2 is None or model.scale != (learner.scale or 1)):
            notes.append(f"For these ratings, the run used l2={model.l2:g} and scale={model.scale:g}.")
        return Learned(model.parameters(), len(scene.matrix.train), notes=tuple(notes))


def _in_same_places(before: Ratings, after: Ratings) -> bool:
    """Whether every user and item has the same index as before. It may have a new name."""
    for old, new in ((before.users, after.users), (before.items, after.items)):
        if old != new:
            earlier = places(old, new)
            if len(old) != len(new) or np.any((earlier >= 0) & (earlier != np.arange(len(new)))):
                return False
    return True


WORKBENCH = RatingsWorkbench()
