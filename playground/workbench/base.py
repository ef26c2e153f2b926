"""A workbench is one kind of data, with its samples and the models that learn from it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, Protocol

from algorithms.core.learner import Learner
from algorithms.core.step import Step
from playground.limits import UserError
from playground.scene.scene import ModelEntry, S
from playground.workbench.drawing import SceneDrawing
from playground.workbench.held_out import HeldOut
from playground.workbench.homework import Homework
from playground.workbench.importing import Importer
from playground.workbench.measures import Measure
from playground.workbench.scene_data import SceneData
from playground.workbench.switches import Switch


class Sample(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def credit(self) -> str: ...


def refuse_size(sample: str, size: int | None) -> None:
    """Raise UserError if a size is given for a sample whose size is fixed."""
    if size is not None:
        raise UserError(f"The sample {sample!r} has a fixed size, so --points does not apply.")


class Learned(NamedTuple):
    """What `fit` reports beside the measures. None stands for what does not apply."""

    parameters: dict[str, Any]
    rows: int | None = None
    classes: dict[str, int] | None = None
    notes: tuple[str, ...] = ()
    names: Mapping[str, Any] = MappingProxyType({})  # exported with the parameters, such as the classes'


class Export(NamedTuple):
    """An entry of the Export menu. `make(scene, entry, step)` runs on a worker, and gives the file's text."""

    name: str
    title: str
    suffix: str
    make: Callable[[Any, ModelEntry, Any], str]
    needs_step: bool = True  # if not, the step may be None


class Workbench(Generic[S]):
    """The base of every workbench.

    A subclass sets the attributes, and implements the methods that raise NotImplementedError.
    """

    key: str
    learners: Mapping[str, type[Learner]]
    samples: Mapping[str, Sample]
    drawing: SceneDrawing[S]
    stored: type[SceneData[S]]  # the "data" of its scene files

    # Optional parts

    importer: Importer[S] | None = None
    held_out: HeldOut[S] = HeldOut()
    homework: Homework[S] = Homework()
    switches: tuple[Switch, ...] = ()
    exports: tuple[Export, ...] = ()
    terms: Mapping[str, str] = {}  # in lower case, with the sentence that explains each when it is pointed at

    # Scenes

    def sample_scene(self, key: str | None = None, learner: Any = None, size: int | None = None) -> S:
        """Return a sample's scene.

        Without a key, choose a sample that suits the learner. Without a learner, choose one that suits the
        sample.
        """
        raise NotImplementedError

    def first_scene(self) -> S:
        """The scene that the window opens on, the first time that it shows this workbench."""
        return self.sample_scene()

    def load_sample(self, scene: S, key: str) -> S:
        """The edit that picking a sample makes. The models stay, if the picker offers them for it."""
        loaded = self.sample_scene(key)
        offered = self.choices(loaded)
        keeps = all(type(entry.learner) in offered for entry in scene.models)
        return replace(loaded, models=scene.models) if keeps else loaded

    def sample_key(self, scene: S) -> str:
        """The key of the sample that the scene began as, or ""."""
        raise NotImplementedError

    def describe(self, scene: S) -> str:
        """What is trained on, such as "160 points"."""
        raise NotImplementedError

    def size(self, scene: S) -> int:
        """How many points, cells or lines it holds. With more, the curves are sampled more sparsely."""
        return 0

    def empty_hint(self, scene: S) -> str:
        """What to do next if there is nothing to learn from, and otherwise ""."""
        return ""

    def is_untouched_sample(self, scene: S) -> bool:
        """Whether its data is a sample's, exactly as picking that sample would give it."""
        key = self.sample_key(scene)
        return key in self.samples and self.same_problem(self.sample_scene(key), scene)

    def same_problem(self, before: S, after: S) -> bool:
        """Whether an edit left all that the models learn from as it was, so that their runs still hold."""
        return before.data == after.data

    # Choosing and setting up models

    def choices(self, scene: S) -> list[type[Learner]]:
        """The models that the picker offers."""
        return list(self.learners.values())

    def line_up(self, scene: S) -> list[str]:
        """The keys of the models that Line Up All Families shows."""
        return [learner.key for learner in self.choices(scene)]

    def descent_model(self, scene: S) -> str:
        """The model on which the optimisers race, if the one in view does not descend a gradient."""
        for learner in self.choices(scene):
            if "optimizer" in learner.describe():
                return learner.key
        raise UserError("An optimiser race needs a model that descends a gradient.")

    def race_on_one_canvas(self, scene: S, index: int) -> S | None:
        """The edit that Race the Optimisers makes, if the optimisers do not race side by side."""
        return None

    def new_learner(self, scene: S, key: str, remembered: Any = None) -> Learner:
        """A learner for this scene: as the user left it, or else with its defaults."""
        kind = self.learners.get(key) or next(each for each in self.choices(scene) if each.key == key)
        return remembered or kind.checked({})

    def suited_learner(self, scene: S, key: str) -> Learner | None:
        """What the picker first gives outside a lesson, if the defaults would hide the model's idea here."""
        return None

    def with_learner(self, scene: S, index: int, learner: Any) -> S:
        """The edit that picking a model makes."""
        return replace(scene, models=(*scene.models[:index], ModelEntry(learner), *scene.models[index + 1 :]))

    def after_change(self, scene: S, learner: Any, changed: Collection[str]) -> Learner:
        """The learner, without whatever a change to these settings has made meaningless."""
        kept: Learner = learner
        return kept

    def unused_settings(self, scene: S) -> Collection[str]:
        """Return the settings that have no effect on this data, and so are not shown."""
        return ()

    def check_settings(self, scene: S, typed: Collection[str]) -> None:
        """Raise UserError if these settings of the first model, as given by --set, do not fit the data."""

    # Training

    def train(self, scene: S, entry: ModelEntry, start: Step[Any] | None = None) -> Iterator[Step[Any]]:
        """The steps that Restart shows, or those that resume from `start`. A ValueError names the cause."""
        raise NotImplementedError

    def measures(self, scene: S, learner: Any) -> Sequence[Measure]:
        """Return all of the workbench's measures.

        This must be fast, and give the same keys for every learner.
        """
        raise NotImplementedError

    def learned(self, scene: S, learner: Any, step: Step[Any]) -> Learned:
        return Learned(step.model.parameters())
