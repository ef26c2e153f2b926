"""What the shell asks of a kind of data. None of it needs Qt; the widgets are in ui/workbench_widgets.py."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol

from algorithms.core.learner import Learner
from algorithms.core.step import Step
from playground.files.array_shapes import holds_stack
from playground.limits import UserError
from playground.pictures.marks import Axes, LegendEntry, Mark
from playground.pictures.measures import Measure
from playground.pictures.painter import Painter
from playground.pictures.viewport import Viewport
from playground.scene.default_settings import has_default_settings
from playground.scene.examples import Split
from playground.scene.model_edits import set_entry
from playground.scene.scene import ModelEntry, S, View
from playground.workbench.inspectors import Inspection as Inspection
from playground.workbench.inspectors import InspectorResult as InspectorResult
from playground.workbench.inspectors import step_facts as step_facts
from playground.workbench.switches import Switch

if TYPE_CHECKING:
    from algorithms.evaluation.cross_validation import Summary

FileChoices = Mapping[str, str]  # the file options that were given, by name
Progress = Callable[[float], None]  # told the share that is done; it may raise to cancel


class Sample(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def credit(self) -> str: ...


class FileOption(NamedTuple):
    """An option of `fit` that says how FILE is read. Workbenches that declare the same name share it."""

    name: str
    metavar: str | None  # None for a switch, which takes no value and is "yes" when it is given
    help: str
    choices: tuple[str, ...] | None = None


TABLE_OPTIONS = (
    FileOption("sheet", "NAME", "a workbook's sheet"),
    FileOption("encoding", "NAME", "such as utf-8 or cp1252"),
    FileOption("decimal", "MARK", '"." or ","', (".", ",")),
    FileOption("missing", "A,B", 'further values that mean "missing"'),
)
TRANSPOSE = FileOption(
    "transpose", None, "a ratings matrix has a row for each item; pictures are stored column by column"
)
HEADER_OPTION = FileOption("header", "yes|no", "whether a table's first row names its columns", ("yes", "no"))


class Loaded(NamedTuple, Generic[S]):
    scene: S
    skipped: int = 0  # rows that were left out
    remarks: tuple[str, ...] = ()  # how the file was read
    notes: tuple[str, ...] = ()  # sentences that the user should read
    layout: Any = None  # what is needed in order to read a test file alike


def of_test_file(notes: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"In the test file: {note}" for note in notes)


def refuse_size(sample: str, size: int | None) -> None:
    """For a sample that is not generated."""
    if size is not None:
        raise UserError(f"The sample {sample!r} has a fixed size, so --points does not apply.")


class Learned(NamedTuple):
    """What `fit` reports beside the measures. None stands for what does not apply."""

    parameters: dict[str, Any]
    rows: int | None = None
    classes: dict[str, int] | None = None
    notes: tuple[str, ...] = ()


class Export(NamedTuple):
    """An entry of the Export menu. `make(scene, entry, step)` runs on a worker, and gives the file's text."""

    name: str
    title: str
    suffix: str
    make: Callable[[Any, ModelEntry, Any], str]
    needs_step: bool = True  # if not, the step may be None


class Workbench(Generic[S]):
    """A subclass sets the attributes, and writes the methods that raise NotImplementedError."""

    key: str
    learners: Mapping[str, type[Learner]]
    samples: Mapping[str, Sample]
    noun = "data"  # what a challenge asks the student to leave alone
    seals_edited_data = False  # whether `with_test` keeps a student's edits to the training data
    switches: tuple[Switch, ...] = ()
    suffixes: tuple[str, ...] = ()  # of the files that it reads
    file_options: tuple[FileOption, ...] = ()
    exports: tuple[Export, ...] = ()
    terms: Mapping[str, str] = {}  # in lower case, with the sentence that explains each when it is pointed at

    # Scenes

    def sample_scene(self, key: str | None = None, learner: Any = None, size: int | None = None) -> S:
        """With no key, a sample that suits the learner; with no learner, one that suits the sample."""
        raise NotImplementedError

    def load_sample(self, scene: S, key: str) -> S:
        """The edit that picking a sample makes. The models stay, if the picker offers them for it."""
        loaded = self.sample_scene(key)
        offered = self.choices(loaded)
        keeps = all(type(entry.learner) in offered for entry in scene.models)
        return replace(loaded, models=scene.models) if keeps else loaded

    def name_of(self, scene: S) -> str:
        """The key of the sample that the scene began as, or ""."""
        raise NotImplementedError

    def describe(self, scene: S) -> str:
        """What is trained on, such as "160 points"."""
        raise NotImplementedError

    def size(self, scene: S) -> int:
        """How many points, cells or lines it holds. Curves are sampled more sparsely for more."""
        return 0

    def invitation(self, scene: S) -> str:
        """What to do next if there is nothing to learn from, and otherwise ""."""
        return ""

    def withheld(self, scene: S) -> str:
        """While the models wait, hidden, for the user's own answer: a sentence that says so."""
        return ""

    def revealed(self, scene: S) -> S:
        """The edit that ends that wait."""
        return scene

    def is_stock(self, scene: S) -> bool:
        """Whether picking a sample and a model would make this scene again, so that it need not be kept."""
        if (key := self.name_of(scene)) not in self.samples or scene.pins or len(scene.models) > 1:
            return False
        return self.same_problem(self.sample_scene(key), scene) and has_default_settings(scene)

    def same_problem(self, before: S, after: S) -> bool:
        """Whether an edit left all that the models learn from as it was, so that their runs still hold."""
        return before.data == after.data

    # Homework

    def keeps_data(self, original: S, scene: S, may_add: bool) -> bool:
        """Whether a student has left a challenge's data alone or, if that is allowed, only added to it."""
        return self.same_problem(original, scene)

    def other_changes(self, original: S, scene: S) -> dict[str, str]:
        """What has changed beside the data and the settings: an id, and the words for it."""
        return {}

    def without_test(self, scene: S) -> S:
        """The same training data, and no test data: what a student has while a challenge is sealed."""
        return scene

    def with_test(self, scene: S, original: S) -> S:
        """The way back. Unless `seals_edited_data`, the data is as the original's was without its test."""
        return replace(original, models=scene.models, view=scene.view, pins=scene.pins)

    def validation_splits(self, scene: S) -> Iterable[S]:
        """Scenes whose test data is cut from this one's training data. A measure `validation_X` beside
        `test_X` is used in their place."""
        return ()

    def halved_test(self, scene: S) -> tuple[S, S] | None:
        """Two scenes that have half of the test data each."""
        return None

    def reseeded(self, scene: S, seed: int) -> S:
        """With its sample drawn afresh, for one student."""
        return scene

    # Files

    def to_json(self, scene: S) -> dict[str, Any]:
        """The "data" of a scene file."""
        raise NotImplementedError

    def from_json(self, data: dict[str, Any], models: tuple[ModelEntry, ...]) -> S:
        """With a view that shows it. Raise UserError, or let a Section's ValidationError pass."""
        raise NotImplementedError

    def reads(self, path: Path) -> bool:
        return path.suffix.lower() in self.suffixes and not holds_stack(path)

    def read_file(self, path: Path, learner: Any, choices: FileChoices, progress: Progress) -> Loaded[S]:
        """A scene of the user's own data. `learner` is None if none has been chosen."""
        raise UserError(f"The {self.key} workbench reads only scenes, and {path.name!r} is not one.")

    def read_for_window(self, path: Path, learner: Any) -> S | None:
        """The file's scene, or None to leave it to the widgets' `open_file`, which can ask and cancel."""
        return None

    def read_test_file(self, loaded: Loaded[S], path: Path, choices: FileChoices) -> Loaded[S]:
        """The same scene, with the file's contents in place of its test data."""
        raise UserError(f"The {self.key} workbench has no test data.")

    # Models

    def choices(self, scene: S) -> list[type[Learner]]:
        """What the picker offers."""
        return list(self.learners.values())

    def line_up(self, scene: S) -> list[str]:
        """The models that Line Up All Families shows."""
        return [learner.key for learner in self.choices(scene)]

    def descent_model(self, scene: S) -> str:
        """The model on which the optimisers race, if the one in view does not descend a gradient."""
        for learner in self.choices(scene):
            if "optimizer" in learner.describe():
                return learner.key
        raise UserError("An optimiser race needs a model that descends a gradient.")

    def new_learner(self, scene: S, key: str, remembered: Any = None) -> Learner:
        """A learner for this scene: as the user left it, or else with its defaults."""
        return remembered or {**self.learners, **{kind.key: kind for kind in self.choices(scene)}}[
            key
        ].checked({})

    def with_learner(self, scene: S, index: int, learner: Any) -> S:
        """The edit that picking a model makes."""
        return set_entry(scene, index, ModelEntry(learner))

    def after_change(self, scene: S, learner: Any, changed: Collection[str]) -> Learner:
        """The learner, without whatever a change to these settings has made meaningless."""
        kept: Learner = learner
        return kept

    def unused_settings(self, scene: S) -> Collection[str]:
        """Those that have no effect on this data, and so are not shown."""
        return ()

    def check_settings(self, scene: S, typed: Collection[str]) -> None:
        """Raise UserError if these settings of the first model, as given by --set, do not fit the data."""

    def train(self, scene: S, entry: ModelEntry, start: Step[Any] | None = None) -> Iterator[Step[Any]]:
        """The steps that Restart shows, or those that carry on from `start`. ValueError names the cause."""
        raise NotImplementedError

    def split(self, scene: S, entry: ModelEntry) -> Split:
        """What the model trains on and is tested on. A run restarts if an edit would mix the two."""
        return Split()

    def measures(self, scene: S, learner: Any) -> Sequence[Measure]:
        """The one table of numbers. It must be quick to make, and have the same keys for every learner."""
        raise NotImplementedError

    def learned(self, scene: S, learner: Any, step: Step[Any]) -> Learned:
        return Learned(step.model.parameters())

    def parameter_names(self, scene: S, step: Step[Any]) -> dict[str, Any]:
        """What exported parameters need beside them in order to be read, such as the classes' names."""
        return {}

    def cross_validate(self, scene: S, folds: int) -> "Summary":
        raise UserError(f"--folds does not apply to the {self.key} workbench.")

    # Pictures

    def axes(self, scene: S, compact: bool) -> Axes:
        """`compact` is for canvases side by side."""
        return Axes(bare=True)

    def home_view(self, scene: S) -> View:
        """The view that shows all of the data."""
        raise NotImplementedError

    def backdrop(self, scene: S, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        """What lies under a model's picture. Like `data_marks`, it is made on the GUI thread."""
        return ()

    def data_marks(self, scene: S, viewport: Viewport, switches: frozenset[str]) -> Sequence[Mark]:
        """The data itself, which shows an edit before any model has answered it."""
        return ()

    def marks_without_model(self, scene: S, viewport: Viewport) -> Sequence[Mark]:
        """For data that is otherwise part of a model's picture: what stands there while there is none."""
        return ()

    def drawn_from(self, scene: S) -> tuple[object, ...]:
        """Those two are drawn again only when one of these objects is replaced."""
        return (scene,)

    def legend(self, scene: S) -> Sequence[LegendEntry]:
        """The start of the key. Every mark on the canvas that has a name follows."""
        return ()

    def painter(self, scene: S, learner: Any, viewport: Viewport, switches: frozenset[str]) -> Painter[S]:
        raise NotImplementedError
