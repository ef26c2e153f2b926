"""The scene: everything that determines the run that Restart gives, and any models trained beyond that."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from typing import Any, ClassVar, Generic, Self

from typing_extensions import TypeVar

from algorithms.core.arrays import Array
from algorithms.core.learner import Learner
from playground.render.view import View
from playground.scene.contents import ComparedByContents
from playground.scene.examples import NO_EXAMPLES, ExampleSet
from playground.scene.trained import Snapshot

L = TypeVar("L", bound=Learner, default=Any, covariant=True)


@dataclass(frozen=True)
class ModelEntry(Generic[L]):
    """A learner in the scene, and the flat weights that it starts from if the user has set them."""

    learner: L
    start: tuple[float, ...] | None = None
    start_seen: ExampleSet = NO_EXAMPLES  # what those were learned on, if they were taken from a run


@dataclass(frozen=True, eq=False)
class Pin(ComparedByContents):
    """A boundary and a loss curve, kept for comparison. Both are (m, 2); rows of NaN break the line."""

    label: str
    boundary: Array
    losses: Array


@dataclass(frozen=True)
class Scene(Generic[L]):
    """The base of every workbench's scene.

    A subclass adds its data as fields, which are immutable and support ==.
    """

    workbench_key: ClassVar[str]
    display_fields: ClassVar[tuple[str, ...]] = ()  # those that change what is shown, and never the run

    models: tuple[ModelEntry[L], ...]
    _: KW_ONLY
    view: View = View()  # noqa: RUF009
    equal_scales: bool = True
    pins: tuple[Pin, ...] = ()
    # One for each model, or none. They are valid only for this exact scene, so `replace` drops them, and
    # therefore so does every edit.
    snapshots: tuple[Snapshot | None, ...] = field(default=(), init=False, compare=False, repr=False)

    def with_snapshots(self, snapshots: Iterable[Snapshot | None]) -> Self:
        given = tuple(snapshots)
        given = given if any(given) else ()
        if list(map(id, given)) == list(map(id, self.snapshots)):
            return self
        scene = replace(self)
        object.__setattr__(scene, "snapshots", given)
        return scene

    def snapshot_of(self, model: int) -> Snapshot | None:
        return self.snapshots[model] if self.snapshots else None

    @property
    def data(self) -> tuple[object, ...]:
        """The fields that the models learn from."""
        others = {*self.display_fields, *Scene.__dataclass_fields__}
        return tuple(getattr(self, each.name) for each in fields(self) if each.name not in others)

    @property
    def stored_data(self) -> tuple[object, ...]:
        """All that the "data" of its file depends on."""
        own = (
            getattr(self, each.name) for each in fields(self) if each.name not in Scene.__dataclass_fields__
        )
        return self.secret_fields, *own

    @property
    def secret_fields(self) -> tuple[str, ...]:
        """The fields of its file's data that would give away what the user is meant to find out."""
        return ()

    @property
    def aspect(self) -> float:
        """The best ratio of width to height for each canvas, when several are shown side by side."""
        return min(max(self.view.width / self.view.height, 0.8), 1.6) if self.equal_scales else 1.2

    @property
    def judged(self) -> tuple[object, ...]:
        """All that a challenge's verdict depends on."""
        return self.models, self.data


S = TypeVar("S", bound=Scene[Any], default=Any)
