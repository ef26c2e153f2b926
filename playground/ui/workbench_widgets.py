"""What the window asks of a workbench: its tools, panels and pages. Only `tools` is required."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Array
from playground.scene import model_edits
from playground.ui.canvas.scene_view import SceneView
from playground.ui.canvas.tools import Gesture, Press, Tool, ToolState
from playground.ui.document import Document
from playground.ui.panels.data_panel import DataPanel
from playground.ui.panels.drawer import Drawer
from playground.ui.panels.editors import Editor
from playground.ui.workspace import D, Workspace
from playground.workbench import Loaded


class ToolbarPart(QWidget):
    """It stands between the tools and the view's buttons, or on a second row if it must."""

    resized = Signal()  # emit it when the width that it needs has changed

    def width_within(self, room: int) -> int:
        return self.minimumSizeHint().width()


class Clearing(NamedTuple):
    """What Clear does."""

    tip: str
    edit: Callable[[Any], Any]


class WorkbenchWidgets(QObject, Generic[D]):
    document_class: ClassVar[type[Document[Any]]] = Document
    tools: ClassVar[tuple[Tool, ...]]  # the first is in the user's hand at the start
    clearing: ClassVar[Clearing | None] = None
    editors: ClassVar[Mapping[str, type[Editor]]] = {}  # for its own kinds of setting, or by a setting's name
    mouse_help: ClassVar[tuple[tuple[str, str], ...]] = ()  # for the shortcut sheet: what, and how

    def __init__(self, workspace: Workspace[D]) -> None:
        super().__init__(workspace)
        self.workspace, self.document = workspace, workspace.document
        self.tool_state = ToolState(workspace.rng, self.tools[0].key)

    @property
    def tool(self) -> Tool:
        return next(tool for tool in self.tools if tool.key == self.tool_state.tool)

    def add_commands(self) -> None:
        """Its own entries of the menus."""

    def data_panel(self) -> QWidget:
        return DataPanel(self.workspace)

    def adorn(self, canvas: SceneView) -> None:
        """Put controls of its own on a new canvas, as its children."""

    def toolbar_part(self) -> ToolbarPart | None:
        return None

    def view_commands(self) -> tuple[str, ...]:
        """The names of its commands that get a button at the toolbar's right end."""
        return ()

    def add_pages(self, drawer: Drawer) -> None:
        """Its inspectors and studies. The shell adds This step and Code."""

    def offers(self, tool: Tool) -> bool:
        """Whether the tool applies to the present scene and model."""
        return True

    def hint(self, tool: Tool) -> str:
        return tool.hint

    def reset_tools(self) -> None:
        """A lesson's page is about to be shown, and may hide the tools."""
        if not (first := self.workspace.commands.actions[f"{self.tools[0].key}_tool"]).isChecked():
            first.trigger()

    def gesture_for(self, press: Press) -> type[Gesture[Any]] | None:
        """What the left or the right button does. The middle one pans."""
        return self.tool.right_gesture if press.is_right else self.tool.gesture

    def key_action(self, key: str) -> Callable[[], object] | None:
        """What a key such as "Left" or "5" does on the canvas, in place of any command that has it."""
        return None

    def scroll(self, place: Array, across: int, down: int) -> None:
        """The wheel turned by so many lines over a canvas that does not zoom."""

    def copy(self) -> bool:
        """Put what is selected on the clipboard. If nothing is, the shell copies the picture."""
        return False

    def paste(self, data: QMimeData) -> bool:
        """Whether it took the clipboard's contents. If not, they are opened as a file would be."""
        return False

    def open_text(self, text: str) -> None:
        self.workspace.warn("Text cannot be pasted onto this workbench.")

    def open_file(
        self, path: Path, model: str | None = None, settings: Mapping[str, str] | None = None
    ) -> None:
        """Read a file of data in the background, with progress and Cancel."""
        workbench = self.workspace.workbench
        learner = None if model is None else workbench.learners[model].checked({})

        def show(loaded: Loaded) -> None:
            self.workspace.opening.emit()
            scene = loaded.scene
            if self.document.replace("Open", lambda _: model_edits.set_everywhere(scene, **settings or {})):
                self.workspace.shell.remember(path)
                sentences = (f"Opened {workbench.describe(scene)}", *loaded.remarks, *loaded.notes)
                self.workspace.say(
                    " ".join(f"{each[0].upper()}{each[1:].rstrip('.')}." for each in sentences)
                )

        self.workspace.background_task.run(
            "Opening", lambda report: workbench.read_file(path, learner, {}, report), show
        )
