"""All that a workbench declares about its part of the window. None of it needs Qt."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from algorithms.core.arrays import Array
from playground.scene.scene import S
from playground.workbench.commands import Command
from playground.workbench.forms import ClassButtons, Control, Controls, Custom, IconButton, flattened
from playground.workbench.inspectors import Inspector, StoredOptions, Study, Tab
from playground.workbench.session import InView, Session, ToolState
from playground.workbench.tools import Gesture, Press, Tool


@dataclass(frozen=True, eq=False, kw_only=True)
class Interface(Generic[S]):
    tools: Sequence[Tool]  # the first is in use at the start
    tabs: Sequence[Tab[S]]  # inspectors and studies. The shell adds Code.
    data_panel: Controls = ()
    above_data: Control | None = None  # in place of the list of samples and the sentence about the data
    commands: Sequence[Command[S]] = ()  # those that the data panel does not already hold
    toolbar: Controls | ClassButtons[S] = ()  # between the tools and the view's buttons
    view_buttons: Sequence[Command[S]] = ()  # at the right end of the toolbar
    on_canvas: Sequence[Custom] = ()  # each is built from the workspace, a canvas and its own record
    mouse_help: Sequence[tuple[str, str]] = ()  # for the list of shortcuts: what, and how
    model_preview: Inspector[S] | None = None  # shown under the model's settings, if they leave room
    tool_state: Callable[[], ToolState] = ToolState
    widgets: str = ""  # the dotted name of a subclass of `CustomWidgets`

    # Optional functions

    gesture_for: Callable[[Tool, Press], type[Gesture[Any, Any]] | None] = Tool.gesture_for
    # What a key such as "Left" or "5" does on the canvas, in place of any command that has that key.
    key_action: Callable[[Session[S], str], Callable[[], object] | None] | None = None
    # The wheel turned over a canvas that does not zoom: the place, and the lines across and down.
    scroll: Callable[[Session[S], Array, int, int], object] | None = None
    lesson_tool: Callable[[InView[S]], str] | None = None  # the tool that a page begins with, or ""
    on_play: Callable[[Session[S]], object] | None = None

    def all_commands(self) -> list[Command[Any]]:
        forms = [*self.data_panel, *(() if isinstance(self.toolbar, ClassButtons) else self.toolbar)]
        parts = (part.command if isinstance(part, IconButton) else part for part in flattened(forms))
        in_forms = [part for part in parts if isinstance(part, Command)]
        return list(dict.fromkeys([*self.commands, *in_forms, *self.view_buttons]))

    def tab(self, key: str) -> Tab[S] | None:
        return next((tab for tab in self.tabs if tab.key == key), None)

    def editable(
        self, in_view: InView[S], controls: Collection[str], inspector: str, study: StoredOptions
    ) -> set[str]:
        """What a lesson's page lets the student change outside the settings form.

        The page offers these controls, and opens this inspector with these options. Tools always work.
        """
        found: set[str] = set()
        for tool in self.tools:
            if tool.applies(in_view):
                found.update(tool.edits(in_view))
        for part in (*flattened(self.data_panel), *self.on_canvas):
            if isinstance(part, Custom) and set(part.offered_by) & set(controls):
                found.update(part.edits)
        for tab in self.tabs:
            is_free = "inspectors" in controls or (
                tab.key != inspector and f"inspector:{tab.key}" in controls
            )
            if isinstance(tab, Inspector) and (is_free or tab.key == inspector):
                found.update(tab.edits)
            elif isinstance(tab, Study) and is_free:
                found.update(tab.edits(in_view))
            elif isinstance(tab, Study) and tab.key == inspector:
                found.update(tab.edits_if_stored(study) or tab.edits(in_view))
        return found
