"""The sequences workbench, as the shell sees it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from algorithms.core.learner import Learner
from algorithms.core.step import Step
from algorithms.sequences.catalogue import CATALOGUE
from algorithms.sequences.machine import StateMachine
from algorithms.sequences.text import split
from playground.limits import UserError
from playground.pictures.marks import Axes, LegendEntry, Mark
from playground.pictures.measures import Measure
from playground.pictures.painter import Painter
from playground.pictures.viewport import Viewport
from playground.pictures.wording import counted
from playground.scene.default_settings import with_default_settings
from playground.scene.examples import ExampleSet, Split, fingerprints_of_texts
from playground.scene.scene import ModelEntry, View
from playground.workbench import (
    TABLE_OPTIONS,
    FileChoices,
    Learned,
    Loaded,
    Progress,
    Workbench,
    of_test_file,
)
from playground.workbenches.sequences import edits, measures, reading, schema
from playground.workbenches.sequences.exports import EXPORTS
from playground.workbenches.sequences.pictures import typesetting
from playground.workbenches.sequences.pictures.machine_painter import MachinePainter
from playground.workbenches.sequences.pictures.paper import Paper
from playground.workbenches.sequences.pictures.text_page import plain_lines
from playground.workbenches.sequences.pictures.text_painter import TextPainter
from playground.workbenches.sequences.samples import SAMPLES, made, recipe_for
from playground.workbenches.sequences.scene import PAGE, Examples, SequenceScene

_SAMPLE_FOR = {"state-machine": "parity", "seq2seq": "reverse"}
TERMS = {
    "surprise": "−ln p: the less chance the model gave a symbol, the deeper its colour. ¶ is the line's end.",
    "chance": "How likely each symbol is to be drawn next, at this temperature. Click a bar to write it.",
    "input": "What the model is given to read. It predicts only the output.",
    "inspected line": "The line that the inspectors show. Click another to change it.",
    "transition": "An entry of f: on reading this symbol, the machine moves along the arrow.",
    "current state": "Where the machine stands. Each input has a marker of its own.",
    "missing transition": "The table f has no entry for this state and symbol.",
    "wrong output": "The machine's y differs from the wanted output, which is in the row below it.",
}


class Sequences(Workbench[SequenceScene]):
    key = "sequences"
    learners = CATALOGUE
    samples = SAMPLES
    noun = "lines"
    suffixes = (*reading.TEXT_SUFFIXES, *reading.TABLE_SUFFIXES)
    file_options = (*(o for o in TABLE_OPTIONS if o.name in ("sheet", "encoding")), *reading.OPTIONS)
    exports = EXPORTS
    terms = TERMS

    def sample_scene(
        self, key: str | None = None, learner: Any = None, size: int | None = None
    ) -> SequenceScene:
        recipe = recipe_for(key or _SAMPLE_FOR.get(learner and learner.key, "names"), size)
        own = SAMPLES[recipe.sample].learner()
        if learner is None or learner == own.checked({}):
            learner = own
        return SequenceScene((ModelEntry(learner),), *made(recipe), recipe, view=PAGE, equal_scales=False)

    def load_sample(self, scene: SequenceScene, key: str) -> SequenceScene:
        """Models that the user has chosen stay, if they can learn it. A machine comes with its own tables."""
        loaded, learners = self.sample_scene(key), [entry.learner for entry in scene.models]
        is_chosen = scene.recipe is None or learners != [SAMPLES[scene.recipe.sample].learner()]
        keeps = is_chosen and all(
            _suits(learner, loaded) and not isinstance(learner, StateMachine)
            for learner in [*learners, loaded.models[0].learner]
        )
        return replace(loaded, models=scene.models) if keeps else loaded

    def name_of(self, scene: SequenceScene) -> str:
        return "" if scene.recipe is None else scene.recipe.sample

    def describe(self, scene: SequenceScene) -> str:
        return counted(len(scene.training.used()), "pair" if scene.paired else "line")

    def size(self, scene: SequenceScene) -> int:
        return 10_000  # each point of a curve costs several updates, whatever the text's length

    def invitation(self, scene: SequenceScene) -> str:
        if any(map(scene.training.counts, scene.training.lines)):
            return ""
        what = "an input, a tab and its output on each line" if scene.paired else "a few lines"
        return f"Type {what} in the Data panel, pick a sample, or open a text file."

    def keeps_data(self, original: SequenceScene, scene: SequenceScene, may_add: bool) -> bool:
        before, after = original.training.used(), scene.training.used()
        kept = not Counter(before) - Counter(after) if may_add else before == after
        return kept and original.test == scene.test

    def without_test(self, scene: SequenceScene) -> SequenceScene:
        return replace(scene, test=Examples((), scene.paired), recipe=None)

    def validation_splits(self, scene: SequenceScene) -> Iterator[SequenceScene]:
        yield edits.hold_out(self.without_test(scene), 0.2)

    def halved_test(self, scene: SequenceScene) -> tuple[SequenceScene, SequenceScene] | None:
        first, second = (
            replace(scene, test=Examples(scene.test.lines[at::2], scene.paired)) for at in (0, 1)
        )
        return (first, second) if second.test.lines else None

    def reseeded(self, scene: SequenceScene, seed: int) -> SequenceScene:
        return edits.change_recipe(scene, seed=seed)

    def to_json(self, scene: SequenceScene) -> dict[str, Any]:
        return schema.to_json(scene)

    def from_json(self, data: dict[str, Any], models: tuple[ModelEntry, ...]) -> SequenceScene:
        return schema.from_json(data, models)

    def read_file(
        self, path: Path, learner: Any, choices: FileChoices, progress: Progress
    ) -> Loaded[SequenceScene]:
        read = reading.read_examples(path, reading.needs_pairs(learner), choices, progress)
        return Loaded(self.own_scene(read.examples, learner), *read[1:])

    def read_for_window(self, path: Path, learner: Any) -> SequenceScene | None:
        """A file that leaves nothing to ask about."""
        with suppress(UserError):
            loaded = self.read_file(path, learner, {}, lambda _: None)
            return None if loaded.notes else loaded.scene
        return None

    def own_scene(self, examples: Examples, learner: Any = None) -> SequenceScene:
        learner = learner or CATALOGUE["seq2seq" if examples.paired else "rnn"].checked({})
        test = Examples((), examples.paired)
        return SequenceScene((ModelEntry(learner),), examples, test, view=PAGE, equal_scales=False)

    def with_own_lines(self, scene: SequenceScene, examples: Examples, learner: Any = None) -> SequenceScene:
        """The edit that opening a text makes. With no learner named, the scene's stay if they suit it."""
        opened = self.own_scene(examples, learner)
        keeps = learner is None and all(_suits(entry.learner, opened) for entry in scene.models)
        return replace(opened, models=scene.models) if keeps else opened

    def read_test_file(
        self, loaded: Loaded[SequenceScene], path: Path, choices: FileChoices
    ) -> Loaded[SequenceScene]:
        read = reading.read_examples(path, loaded.scene.paired, choices, lambda _: None)
        notes = (*loaded.notes, *of_test_file(read.notes))
        return loaded._replace(scene=replace(loaded.scene, test=read.examples), notes=notes)

    def line_up(self, scene: SequenceScene) -> list[str]:
        return [
            key
            for key, kind in CATALOGUE.items()
            if kind is not StateMachine and _suits(kind.checked({}), scene)
        ]

    def descent_model(self, scene: SequenceScene) -> str:
        return "seq2seq" if scene.paired else "rnn"

    def with_learner(self, scene: SequenceScene, index: int, learner: Any) -> SequenceScene:
        """An untouched sample that the model cannot use gives way to one that it can."""
        is_machine = isinstance(learner, StateMachine)
        if self.is_stock(with_default_settings(scene)):
            is_machine_sample = SAMPLES[self.name_of(scene)].model == StateMachine.key
            if not _suits(learner, scene) or (is_machine and not is_machine_sample):
                return self.sample_scene(None, learner)
        return super().with_learner(scene, index, learner)

    def new_learner(self, scene: SequenceScene, key: str, remembered: Any = None) -> Learner:
        sample = SAMPLES.get(self.name_of(scene))
        own = sample.learner() if sample and sample.model == key else None
        return super().new_learner(scene, key, remembered or own)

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

    def split(self, scene: SequenceScene, entry: ModelEntry) -> Split:
        training, test = (
            ExampleSet.of(fingerprints_of_texts(part.used())) for part in (scene.training, scene.test)
        )
        return Split(training, test)

    def measures(self, scene: SequenceScene, learner: Any) -> Sequence[Measure]:
        return measures.measures(scene, learner)

    def learned(self, scene: SequenceScene, learner: Any, step: Step[Any]) -> Learned:
        notes = tuple(measures.final_notes(scene, step.model))
        return Learned(step.model.parameters(), len(scene.training.used()), notes=notes)

    def axes(self, scene: SequenceScene, compact: bool) -> Axes:
        return Axes(bare=True, zooms=False)

    def home_view(self, scene: SequenceScene) -> View:
        return PAGE

    def marks_without_model(self, scene: SequenceScene, viewport: Viewport) -> Sequence[Mark]:
        """A machine is given, so its first step tells nothing that a lesson asks."""
        if isinstance(learner := scene.models[0].learner, StateMachine) and not self.invitation(scene):
            with suppress(ValueError):
                return MachinePainter(scene, learner, viewport).draw(Step(learner.machine()), None).marks
        return plain_lines(scene, Paper(viewport))

    def legend(self, scene: SequenceScene) -> Sequence[LegendEntry]:
        learns = any(not isinstance(entry.learner, StateMachine) for entry in scene.models)
        return typesetting.legend_entries(scene.paired) if learns else ()

    def painter(
        self, scene: SequenceScene, learner: Any, viewport: Viewport, switches: frozenset[str]
    ) -> Painter[SequenceScene]:
        kind = MachinePainter if isinstance(learner, StateMachine) else TextPainter
        return kind(scene, learner, viewport, switches)


def _suits(learner: Any, scene: SequenceScene) -> bool:
    if learner.key == "rnn" and scene.paired:
        pairs = (
            line.partition("\t")[::2] for line in scene.training.lines[:100] if scene.training.counts(line)
        )
        return all(len(split(x, learner.symbols)) == len(split(y, learner.symbols)) for x, y in pairs)
    return not learner.unsuited(scene.paired)


WORKBENCH = Sequences()
