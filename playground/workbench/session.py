"""What tools, commands and controls may see and do. The window implements it, and so can a test."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol

import numpy as np
from typing_extensions import TypeVar

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from playground.engine.run import Ancestry
from playground.render.marks import Mark
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.scene.history import Change
from playground.scene.scene import S
from playground.workbench.painter import Picture


class InView(NamedTuple, Generic[S]):
    """What the user is looking at. Records decide from it whether they apply."""

    scene: S
    active: int = 0  # the index of the model that the settings and the inspectors are about
    step: Step[Any] | None = None
    tool: str = ""

    @property
    def learner(self) -> Any:
        return self.scene.models[self.active].learner

    @property
    def model(self) -> Any:
        """None while there is no step."""
        return None if self.step is None else self.step.model


class ShownRun(Protocol):
    """One model's run, at the step that is on the screen."""

    @property
    def number(self) -> int: ...
    @property
    def step(self) -> Step[Any] | None: ...
    @property
    def path(self) -> tuple[Step[Any], ...]:
        """A few hundred of the steps so far."""

    @property
    def picture(self) -> Picture | None: ...
    @property
    def ancestry(self) -> Ancestry: ...


@dataclass
class ToolState:
    """How the tools are set. It is not saved and not undone. A workbench may add fields in a subclass."""

    tool: str = ""  # the key of the tool in use
    radius: int = 28  # of a brush, in pixels
    current_class: int = 0

    def follow(self, session: "Session[Any, Any]", change: Change) -> None:
        """Called after each edit, before any view hears of it."""


T = TypeVar("T", bound=ToolState, default=Any, covariant=True)


class Session(Protocol[S, T]):
    rng: np.random.Generator  # for random edits, such as a brush's spray

    @property
    def scene(self) -> S: ...
    @property
    def active(self) -> int: ...
    @property
    def learner(self) -> Any: ...
    @property
    def tool_state(self) -> T: ...
    @property
    def in_view(self) -> InView[S]: ...
    @property
    def viewport(self) -> Viewport: ...
    @property
    def switches(self) -> frozenset[str]:
        """The keys of the overlays that are switched on."""

    @property
    def in_lesson(self) -> bool: ...

    def offers(self, *controls: str) -> bool:
        """Whether any of these controls is available. A lesson's page may offer only a few."""

    def run(self) -> ShownRun | None:
        """The active model's run, or None if it has not yet caught up with the last edit."""

    # Editing

    def apply(
        self, label: str, edit: Callable[[S], S], gesture: object = None, restart: bool = False
    ) -> bool:
        """Make an edit that can be undone. If it raises UserError, the user is told and False is returned.

        All edits of one drag are undone together, and so are those that share a `gesture`.
        With `restart`, training restarts.
        """

    def replace(self, label: str, edit: Callable[[S], S]) -> bool:
        """Make an edit that replaces the user's data. The old data is first archived for File > Recover."""

    def adjust(self, edit: Callable[[S], S]) -> None:
        """Change only what is shown, such as a scroll position. Like zooming, this is not undone."""

    def set_view(self, view: View) -> None: ...

    def set_switches(self, values: Mapping[str, bool]) -> None: ...

    def set_tool_state(self, **values: Any) -> None: ...

    def take_tool(self, key: str) -> None: ...

    # Playback

    def play(self, playing: bool) -> None: ...

    def seek(self, number: int) -> None: ...

    def set_weights(self, vector: Array) -> None:
        """Give the active model these weights, as one more step."""

    # Showing things

    def say(self, sentence: str) -> None: ...

    def warn(self, sentence: str) -> None: ...

    def annotate(self, layer: str, marks: Sequence[Mark]) -> None:
        """Draw marks over the active canvas, in place of the earlier ones in that layer."""

    def open_inspector(self, key: str, start: bool = False, **options: Any) -> None:
        """Open it as soon as it applies, and change these options. `start` also runs a study."""

    def open_dialog(self, name: str) -> None:
        """Call the function with this dotted name, which lives among the workbench's own widgets."""

    def in_background(self, title: str, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """Do slow work with a progress bar, and give its result to `then`."""


def always(_: object) -> bool:
    return True


def edits_nothing(_: object) -> tuple[str, ...]:
    return ()
