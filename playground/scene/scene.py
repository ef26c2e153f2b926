"""The scene: everything that fixes what Restart shows, and any training that Restart would not give."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self

import numpy as np
from typing_extensions import TypeVar

from algorithms.core.arrays import Array
from algorithms.core.learner import Learner
from playground.scene.contents import ComparedByContents
from playground.scene.examples import NO_EXAMPLES, ExampleSet
from playground.scene.trained import Snapshot
from playground.workbenches import find_workbench

if TYPE_CHECKING:
    from playground.workbench import Workbench

L = TypeVar("L", bound=Learner, default=Any, covariant=True)


class View(NamedTuple):
    """A rectangle of the plane."""

    left: float = -5.5
    right: float = 5.5
    bottom: float = -5.5
    top: float = 5.5

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def holds(self, xy: Array) -> Array:
        x, y = xy.T
        return np.asarray((self.left <= x) & (x <= self.right) & (self.bottom <= y) & (y <= self.top))

    @classmethod
    def around(cls, xy: Array, padding: float = 0.08) -> "View":
        if not len(xy):
            return cls()
        low, high = xy.min(axis=0), xy.max(axis=0)
        size = np.maximum(np.abs(low), np.abs(high))
        room = np.where(high - low > 1e-9 * size, (high - low) * padding, np.maximum(size / 10, 1.0))
        (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
        return cls(left, right, bottom, top)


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
    """Each workbench derives its own, whose further fields are its data: frozen values that support ==."""

    workbench_key: ClassVar[str]
    display_fields: ClassVar[tuple[str, ...]] = ()  # those that change what is shown, and never the run

    models: tuple[ModelEntry[L], ...]
    _: KW_ONLY
    view: View = View()  # noqa: RUF009
    equal_scales: bool = True
    pins: tuple[Pin, ...] = ()
    # One for each model, or none. It fits only this very scene, so `replace`, and with it any edit, drops it.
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
    def workbench(self) -> "Workbench[Self]":
        return find_workbench(self.workbench_key)

    @property
    def data(self) -> tuple[object, ...]:
        """The fields that the models learn from."""
        others = {*self.display_fields, *Scene.__dataclass_fields__}
        return tuple(getattr(self, each.name) for each in fields(self) if each.name not in others)

    @property
    def secret_fields(self) -> tuple[str, ...]:
        """The fields of its file's data that would give away what the user is meant to find out."""
        return ()

    @property
    def aspect(self) -> float:
        """The width over the height that suits each canvas, where several share the room."""
        return min(max(self.view.width / self.view.height, 0.8), 1.6) if self.equal_scales else 1.2

    @property
    def judged(self) -> tuple[object, ...]:
        """All that a challenge's verdict depends on."""
        return self.models, self.data


S = TypeVar("S", bound=Scene[Any], default=Any)
