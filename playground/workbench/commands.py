"""Commands as records. The shell gives each one its menu entry, its shortcut and its buttons."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, Literal

from playground.scene.scene import S
from playground.workbench.session import Session, always

DELETE_KEYS = ("Del", "Backspace")  # the delete key of a Mac is Backspace


@dataclass(frozen=True, eq=False)
class Command(Generic[S]):
    """A menu command. In the File menu it is listed below Open. In a form it is shown as a button."""

    key: str
    title: str
    run: Callable[[Session[S]], object]
    menu: Literal["File", "Edit", "View", "Train", "Compare"] = "Edit"
    _: KW_ONLY
    shortcuts: Sequence[str] = ()
    icon: str = ""  # the name of a Material Design icon
    tip: str = ""
    button_text: str = ""  # if the title is too long for a button
    enabled: Callable[[Session[S]], bool] = always
    checked: Callable[[Session[S]], bool] | None = None
    begins_group: bool = False  # the menu has a line above it


def editing(label: str, edit: Callable[[Any], Any], restart: bool = False) -> Callable[[Session[Any]], bool]:
    """The `run` of a command or a button that only edits the scene. Undo shows `label`."""
    return lambda session: session.apply(label, edit, restart=restart)


def clear_command(tip: str, edit: Callable[[S], S]) -> Command[S]:
    return Command(
        "clear",
        "Clear",
        lambda session: session.replace("Clear", edit),
        shortcuts=["Ctrl+L"],
        icon="trash-can-outline",
        tip=tip,
    )
