"""The controls of a data panel, a toolbar or an inspector, as records. The shell builds their widgets.

The functions of a `Field` are given the scene. Those of the other controls are given what their form is
about: the `Session` in a data panel or a toolbar, and the `OpenInspector` in an inspector.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, Literal, NamedTuple

from algorithms.core.settings import Setting
from playground.scene.scene import S
from playground.workbench.commands import Command
from playground.workbench.session import Session, always

LARGEST_SEED = 2**32
Choices = Iterable[tuple[str, Any]]  # the text and the value of each entry


# How a value is entered. A number with its slider is declared as a `Setting`, like those of learners.


class Dropdown(NamedTuple):
    label: str
    choices: Choices | Callable[[Any], Choices]
    help: str = ""
    repeats: bool = False  # choosing the current entry again counts as a change
    placeholder: str = ""  # shown while the value is none of the entries


class Checkbox(NamedTuple):
    label: str
    help: str = ""


class TextBox(NamedTuple):
    label: str
    help: str | Callable[[Any], str] = ""
    placeholder: str | Callable[[Any], str] = ""
    live_length: int = 0  # if given, each key takes effect at once, up to this many letters


class Slider(NamedTuple):
    """For a whole number that need not be typed, such as a page."""

    label: str
    maximum: Callable[[Any], int]
    help: str = ""
    minimum: int = 0


Entry = Setting | Dropdown | Checkbox | TextBox | Slider
# "edit" lets training resume, "restart" restarts it, "replace" also archives the old data for Recover,
# and "view" changes only what is shown.
Effect = Literal["edit", "restart", "replace", "view"]


@dataclass(frozen=True, eq=False)
class Control:
    _: KW_ONLY
    shown: Callable[[Any], object] = always
    enabled: Callable[[Any], object] = always


@dataclass(frozen=True, eq=False)
class Field(Control, Generic[S]):
    """One value of the scene. `edit(scene, value)` gives the new scene, or raises UserError."""

    key: str
    entry: Entry
    read: Callable[[S], Any]
    edit: Callable[[S, Any], S]
    effect: Effect = "edit"
    labelled: bool = True

    def write(self, session: Session[S], value: Any) -> bool:
        return make_edit(session, f"Change {self.entry.label}", lambda s: self.edit(s, value), self.effect)


@dataclass(frozen=True, eq=False)
class Input(Control):
    """A value that is not part of the scene. `write` may return False or raise UserError to refuse."""

    key: str
    entry: Entry
    read: Callable[[Any], Any]
    write: Callable[[Any, Any], object]
    labelled: bool = True


@dataclass(frozen=True, eq=False)
class Button(Control):
    key: str
    label: str
    run: Callable[[Any], object]
    help: str = ""
    icon: str = ""  # if given, it is shown in place of the label
    primary: bool = False


@dataclass(frozen=True, eq=False)
class IconButton(Control):
    """A command's button without its text."""

    command: Command[Any]


@dataclass(frozen=True, eq=False)
class Note(Control):
    """Text to read. It is hidden while it is empty."""

    text: str | Callable[[Any], str]
    role: Literal["small", "strong", "heading"] = "small"
    key: str = ""


@dataclass(frozen=True, eq=False)
class Custom(Control):
    """A widget of the workbench's own, by its dotted name.

    It is built from the workspace. If it has a method `refresh`, that is given what the form is about.
    """

    widget: str
    stretches: bool = False  # it takes the form's spare height
    offered_by: tuple[str, ...] = ("data",)  # the controls of a lesson's page that make it available
    edits: tuple[str, ...] = ()  # what it can change beside the data's values, for marking


@dataclass(frozen=True, eq=False)
class Row(Control):
    """Controls side by side, under one label."""

    parts: Sequence["Control | Command[Any]"]
    label: str = ""


Controls = Sequence[Control | Command[Any]]


@dataclass(frozen=True, eq=False)
class ClassButtons(Generic[S]):
    """The toolbar's buttons for a scene that has `class_names`."""

    add: Callable[[S], S]
    rename: Callable[[S, int, str], S]
    remove: Callable[[S, int], S]
    applies: Callable[[S], bool]
    has_no_label: bool = False  # "No label" is among the choices
    digits_by_name: bool = False  # the key 7 picks a class that is called "7"
    on_pick: Callable[[Session[S], int], object] | None = None
    leading: Command[S] | None = None  # its button stands before the classes
    commands: Sequence[Command[S]] = ()  # further commands for the current class
    markers: Callable[[S], Sequence[int]] | None = None  # by default, a class's index gives its shape


def make_edit(session: Session[S], label: str, edit: Callable[[S], S], effect: Effect) -> bool:
    if effect == "view":
        session.adjust(edit)
        return True
    if effect == "replace":
        return session.replace(label, edit)
    return session.apply(label, edit, restart=effect == "restart")


def held_out_percent(help: str) -> Setting:
    return Setting(0, "Test %", help, {"ge": 0, "le": 90}, (0, 50), kind="integer")


def seed_row(read: Callable[[S], int | None], edit: Callable[[S, int], S], effect: Effect) -> Row:
    """A sample's seed, with the Resample command. `read` gives None if no seed would change the data."""

    def has_seed(session: Session[S]) -> bool:
        return read(session.scene) is not None

    def with_next_seed(scene: S) -> S:
        # Not a random one, so that a whole class gets the same samples in the same order.
        return edit(scene, ((read(scene) or 0) + 1) % LARGEST_SEED)

    resample: Command[S] = Command(
        "resample",
        "Resample",
        lambda session: make_edit(session, "Resample", with_next_seed, effect),
        "Train",
        shortcuts=["Shift+N"],
        icon="dice-5-outline",
        tip="Draw the sample again with a new seed",
        enabled=has_seed,
    )
    limits: dict[str, float] = {"ge": 0, "le": LARGEST_SEED}
    seed = Setting(0, "Seed", "The same seed gives the same sample.", limits, kind="integer")
    return Row([Field("sample_seed", seed, read, edit, effect), IconButton(resample)], "Seed", shown=has_seed)


def flattened(controls: Controls) -> list[Control | Command[Any]]:
    """Return the controls, with each row replaced by its parts."""
    found: list[Control | Command[Any]] = []
    for control in controls:
        found += flattened(control.parts) if isinstance(control, Row) else [control]
    return found
