"""The sequences workbench: what the shell needs in order to train, draw and store its scenes."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.learner import Learner
from algorithms.core.step import Step
from algorithms.sequences.baum_welch import BaumWelch
from algorithms.sequences.catalogue import CATALOGUE
from algorithms.sequences.machine import StateMachine
from algorithms.sequences.text import split
from algorithms.sequences.training import NetworkLearner
from playground.limits import UserError
from playground.render.marks import LegendEntry, Mark
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.scene.examples import ExampleSet, Split, fingerprints_of_texts
from playground.scene.scene import ModelEntry
from playground.wording import counted
from playground.workbench.base import Learned, Workbench
from playground.workbench.drawing import SceneDrawing
from playground.workbench.held_out import HeldOut
from playground.workbench.homework import Homework
from playground.workbench.importing import (
    TABLE_OPTIONS,
    FileChoices,
    Importer,
    Loaded,
    ReportProgress,
    of_test_file,
)
from playground.workbench.measures import Measure
from playground.workbench.painter import Painter
from playground.workbenches.sequences import edits, measures, reading
from playground.workbenches.sequences.exports import EXPORTS
from playground.workbenches.sequences.pictures import typesetting
from playground.workbenches.sequences.pictures.hmm_painter import HmmPainter
from playground.workbenches.sequences.pictures.machine_painter import MachinePainter
from playground.workbenches.sequences.pictures.paper import Paper
from playground.workbenches.sequences.pictures.text_page import plain_lines
from playground.workbenches.sequences.pictures.text_painter import DIAGRAM, TextPainter
from playground.workbenches.sequences.samples import SAMPLES, made, recipe_for
from playground.workbenches.sequences.scene import PAGE, Examples, SequenceScene
from playground.workbenches.sequences.schema import SequencesData

_SAMPLE_FOR = {"state-machine": "parity", "seq2seq": "reverse", "hmm": "casino"}
TERMS = {
    "surprise": "−ln p. The less likely the model found a symbol, the deeper its colour. ¶ ends a line.",
    "chance": "How likely each symbol is to be drawn next, at this temperature. Click a bar to write it.",
    "input": "What the model is given to read. It predicts only the output.",
    "inspected line": "The line that the diagram and the inspectors show. Click another to change it.",
    "as expected": "In the diagram, the next symbol is the one that the network found most likely.",
    "vector": "The numbers inside the network, one in each small cell. Blue is below 0, and orange above.",
    "transition": "An entry of f: on reading this symbol, the machine moves along the arrow.",
    "viterbi path": "The one sequence of states that is likeliest as a whole, given the line.",
    "current state": "The state that the machine is in. Each input has a marker of its own.",
    "missing transition": "The table f has no entry for this state and symbol.",
    "wrong output": "The machine's y differs from the wanted output, which is in the row below it.",
}


class SequencesDrawing(SceneDrawing[SequenceScene]):
    def home_view(self, scene: SequenceScene) -> View:
        return PAGE

    def marks_without_model(self, scene: SequenceScene, viewport: Viewport) -> Sequence[Mark]:
        """A machine is defined by the user, so showing its diagram gives away no answer in a lesson."""
        if isinstance(learner := scene.models[0].learner, StateMachine) and not WORKBENCH.empty_hint(scene):
            with suppress(ValueError):
                return MachinePainter(scene, learner, viewport).draw(Step(learner.machine()), None).marks
        return plain_lines(scene, Paper(viewport))

    def legend(self, scene: SequenceScene) -> Sequence[LegendEntry]:
        learns = any(not isinstance(entry.learner, StateMachine | BaumWelch) for entry in scene.models)
        has_network = any(isinstance(entry.learner, NetworkLearner) for entry in scene.models)
        return typesetting.legend_entries(scene.paired, has_network) if learns else ()

    def painter_class(self, scene: SequenceScene, learner: Any) -> type[Painter[SequenceScene]]:
        if isinstance(learner, BaumWelch):
            return HmmPainter
        return MachinePainter if isinstance(learner, StateMachine) else TextPainter


class SequencesImporter(Importer[SequenceScene]):
    preview = f"{__package__}.ui.import_dialog.TextDialog"
    reads_pasted_text = True
    suffixes = (*reading.TEXT_SUFFIXES, *reading.TABLE_SUFFIXES)
    options = (*(o for o in TABLE_OPTIONS if o.name in ("sheet", "encoding")), *reading.OPTIONS)

    def read_file(
        self, path: Path, learner: Any, choices: FileChoices, progress: ReportProgress
    ) -> Loaded[SequenceScene]:
        read = reading.read_examples(path, reading.needs_pairs(learner), choices, progress)
        return Loaded(WORKBENCH.own_scene(read.examples, learner), *read[1:])

    def read_without_preview(self, path: Path, learner: Any) -> SequenceScene | None:
        """The file's scene, if reading it gave no error and no notes."""
        with suppress(UserError):
            loaded = self.read_file(path, learner, {}, lambda _: None)
            return None if loaded.notes else loaded.scene
        return None

    def read_test_file(
        self, loaded: Loaded[SequenceScene], path: Path, choices: FileChoices
    ) -> Loaded[SequenceScene]:
        read = reading.read_examples(path, loaded.scene.paired, choices, lambda _: None)
        notes = (*loaded.notes, *of_test_file(read.notes))
        return loaded._replace(scene=replace(loaded.scene, test=read.examples), notes=notes)


class SequencesHeldOut(HeldOut[SequenceScene]):
    def removed(self, scene: SequenceScene) -> SequenceScene:
        return replace(super().removed(scene), recipe=None)

    def validation_splits(self, scene: SequenceScene) -> Iterator[SequenceScene]:
        yield edits.hold_out(self.removed(scene), 0.2)

    def second_half(self, scene: SequenceScene) -> Array:
        return np.asarray(np.arange(len(scene.test.lines)) % 2 == 1)

    def keeping(self, scene: SequenceScene, kept: Array) -> SequenceScene:
        return replace(scene, test=Examples(tuple(compress(scene.test.lines, kept)), scene.paired))

    def split(self, scene: SequenceScene, entry: ModelEntry) -> Split:
        training, test = (
            ExampleSet.of(fingerprints_of_texts(part.used())) for part in (scene.training, scene.test)
        )
        return Split(training, test)


class SequencesHomework(Homework[SequenceScene]):
    noun = "lines"

    def keeps_data(self, original: SequenceScene, scene: SequenceScene, may_add: bool) -> bool:
        before, after = original.training.used(), scene.training.used()
        kept = not Counter(before) - Counter(after) if may_add else before == after
        return kept and original.test == scene.test

    def reseeded(self, scene: SequenceScene, seed: int) -> SequenceScene:
        return edits.change_recipe(scene, seed=seed)


class SequencesWorkbench(Workbench[SequenceScene]):
    key = "sequences"
    learners = CATALOGUE
    stored = SequencesData
    samples = SAMPLES
    switches = (DIAGRAM,)
    exports = EXPORTS
    terms = TERMS
    drawing = SequencesDrawing()
    importer = SequencesImporter()
    held_out = SequencesHeldOut()
    homework = SequencesHomework()

    def sample_scene(
        self, key: str | None = None, learner: Any = None, size: int | None = None
    ) -> SequenceScene:
        recipe = recipe_for(key or _SAMPLE_FOR.get(learner and learner.key, "names"), size, unseen_test=True)
        own = SAMPLES[recipe.sample].learner()
        if learner is None or learner == own.checked({}):
            learner = own
        return SequenceScene((ModelEntry(learner),), *made(recipe), recipe, view=PAGE, equal_scales=False)

    def load_sample(self, scene: SequenceScene, key: str) -> SequenceScene:
        """Keep the models that the user chose, if they can learn the sample.

        A machine sample replaces them.
        """
        loaded, learners = self.sample_scene(key), [entry.learner for entry in scene.models]
        is_chosen = scene.recipe is None or learners != [SAMPLES[scene.recipe.sample].learner()]
        keeps = is_chosen and all(
            _can_learn(learner, loaded) and not isinstance(learner, StateMachine)
            for learner in [*learners, loaded.models[0].learner]
        )
        return replace(loaded, models=scene.models) if keeps else loaded

    def sample_key(self, scene: SequenceScene) -> str:
        return "" if scene.recipe is None else scene.recipe.sample

    def describe(self, scene: SequenceScene) -> str:
        return counted(len(scene.training.used()), "pair" if scene.paired else "line")

    def size(self, scene: SequenceScene) -> int:
        return 10_000  # each point of a curve costs several updates, whatever the text's length

    def empty_hint(self, scene: SequenceScene) -> str:
        if any(map(scene.training.counts, scene.training.lines)):
            return ""
        what = "an input, a tab and its output on each line" if scene.paired else "a few lines"
        return f"Type {what} in the Data panel, pick a sample, or open a text file."

    def own_scene(self, examples: Examples, learner: Any = None) -> SequenceScene:
        learner = learner or CATALOGUE["seq2seq" if examples.paired else "rnn"].checked({})
        test = Examples((), examples.paired)
        return SequenceScene((ModelEntry(learner),), examples, test, view=PAGE, equal_scales=False)

    def with_own_lines(self, scene: SequenceScene, examples: Examples, learner: Any = None) -> SequenceScene:
        """The scene after opening a text.

        If no learner is named, the models are kept if they can learn it.
        """
        opened = self.own_scene(examples, learner)
        keeps = learner is None and all(_can_learn(entry.learner, opened) for entry in scene.models)
        return replace(opened, models=scene.models) if keeps else opened

    def line_up(self, scene: SequenceScene) -> list[str]:
        return [
            key
            for key, kind in CATALOGUE.items()
            if kind not in (StateMachine, BaumWelch) and _can_learn(kind.checked({}), scene)
        ]

    def descent_model(self, scene: SequenceScene) -> str:
        return "seq2seq" if scene.paired else "rnn"

    def with_learner(self, scene: SequenceScene, index: int, learner: Any) -> SequenceScene:
        """If the new model cannot use an unedited sample, switch to a sample that it can use."""
        is_machine = isinstance(learner, StateMachine)
        if self.is_untouched_sample(scene) and not scene.pins and len(scene.models) == 1:
            is_machine_sample = SAMPLES[self.sample_key(scene)].model == StateMachine.key
            if not _can_learn(learner, scene) or (is_machine and not is_machine_sample):
                return self.sample_scene(None, learner)
        return super().with_learner(scene, index, learner)

    def new_learner(self, scene: SequenceScene, key: str, remembered: Any = None) -> Learner:
        sample = SAMPLES.get(self.sample_key(scene))
        own = sample.learner() if sample and sample.model == key else None
        return super().new_learner(scene, key, remembered or own)

    def after_change(self, scene: SequenceScene, learner: Any, changed: Collection[str]) -> Learner:
        """Given chances leave nothing for a new state or another kind of symbol, so they are forgotten."""
        is_reshaped = {"states", "symbols"} & set(changed) and not {"transitions", "emissions"} & set(changed)
        if isinstance(learner, BaumWelch) and is_reshaped:
            learner = learner.changed(transitions=(), emissions=(), learn=True)
        return super().after_change(scene, learner, changed)

    def train(
        self, scene: SequenceScene, entry: ModelEntry, start: Step[Any] | None = None
    ) -> Iterator[Step[Any]]:
        steps: Iterator[Step[Any]] = entry.learner.train(*scene.training.sides(), start=start)
        if scene.paired and scene.test.used():
            try:
                entry.learner.prepare(*scene.test.sides())
            except ValueError as error:
                raise ValueError(f"In the test lines: {error}") from None
        return steps

    def measures(self, scene: SequenceScene, learner: Any) -> Sequence[Measure]:
        return measures.measures(scene, learner)

    def learned(self, scene: SequenceScene, learner: Any, step: Step[Any]) -> Learned:
        notes = tuple(measures.final_notes(scene, step.model))
        return Learned(step.model.parameters(), len(scene.training.used()), notes=notes)


def _can_learn(learner: Any, scene: SequenceScene) -> bool:
    if learner.key == "rnn" and scene.paired:
        pairs = (
            line.partition("\t")[::2] for line in scene.training.lines[:100] if scene.training.counts(line)
        )
        return all(len(split(x, learner.symbols)) == len(split(y, learner.symbols)) for x, y in pairs)
    return not learner.unsuited(scene.paired)


WORKBENCH = SequencesWorkbench()
