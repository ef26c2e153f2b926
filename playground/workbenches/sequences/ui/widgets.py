"""The sequences workbench's tools, panels and pages."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import Array
from algorithms.core.settings import Setting
from algorithms.core.step import Step
from algorithms.sequences.machine import StateMachine
from algorithms.sequences.model import TextModel
from algorithms.sequences.network import NetworkModel
from algorithms.sequences.ngram import Counts
from playground.limits import UserError
from playground.ui.canvas.tools import Gesture, Tool
from playground.ui.panels.drawer import Drawer, page_maker
from playground.ui.panels.number_field import NumberField
from playground.ui.widgets import action_button, label, plain_tip, row
from playground.ui.workbench_widgets import Clearing, ToolbarPart, WorkbenchWidgets
from playground.ui.workspace import Workspace
from playground.workbenches.sequences import edits, reading
from playground.workbenches.sequences.inspectors.attention import heads_of
from playground.workbenches.sequences.pictures.text_page import TextLayout
from playground.workbenches.sequences.scene import MAX_TEMPERATURE, MAX_TYPED, SequenceScene
from playground.workbenches.sequences.ui.data_panel import LinesPanel
from playground.workbenches.sequences.ui.fields import LiveField
from playground.workbenches.sequences.ui.import_dialog import TextDialog
from playground.workbenches.sequences.ui.machine_table import InTheTable, MachineTable, StartChoice
from playground.workbenches.sequences.workbench import WORKBENCH

TEMPERATURE = Setting(
    1.0,
    "Temperature",
    "Symbols are drawn in proportion to p^(1/T): 0 takes the likeliest, and above 1 the chances even out.",
    {"ge": 0, "le": MAX_TEMPERATURE},
    (0, 3),
)
_PAGES: tuple[tuple[str, str, Callable[[Step[Any]], bool]], ...] = (
    ("counts", "Counts", lambda step: isinstance(step.model, Counts)),
    ("unrolled", "Unrolled", lambda step: isinstance(step.model, NetworkModel)),
    ("attention", "Attention", lambda step: bool(heads_of(step.model))),
    ("gradients", "Gradients", lambda step: isinstance(step.model, NetworkModel)),
    ("influence", "Influence", lambda step: isinstance(step.model, TextModel)),
)


class Pick(Gesture):
    """A click on a bar adds its symbol to the prefix, and one on a line gives that to the inspectors."""

    def begin(self) -> None:
        layout = None if self.press.picture is None else self.press.picture.detail
        if not isinstance(layout, TextLayout):
            return
        page = layout.page
        x, y = page.paper.at(self.press.place)
        for bar in layout.bars:
            if bar.box.holds(x, y):
                joint = " " * (page.unit == "words" and bool(layout.prefix[-1:].strip()))
                prefix = (
                    layout.prefix + joint + bar.symbol if bar.symbol else layout.prefix.rpartition("\t")[0]
                )
                self.document.adjust(lambda scene: replace(scene, prefix=prefix[-MAX_TYPED:]))  # noqa: B023
        for block in filter(None, (layout.samples, page.training, page.test)):
            if (found := block.at(x, y)) is not None:
                line = block.entries[found[0]].line[:MAX_TYPED]
                self.document.adjust(lambda scene: replace(scene, chosen=line))  # noqa: B023


class PrefixBar(ToolbarPart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._document = workspace, workspace.document
        prefix = LiveField(workspace, "prefix", "Prefix", "prefix", _invitation)
        prefix.setMinimumWidth(110)
        prefix.setToolTip(plain_tip("The model goes on from what you type here."))
        self._temperature = NumberField("temperature", TEMPERATURE, self._set_temperature, workspace.warn)
        self._temperature.setFixedWidth(120)
        title = label("Temperature", "muted")
        for part in (title, self._temperature):
            part.setToolTip(plain_tip(TEMPERATURE.help))
        self._parts = (
            prefix,
            title,
            self._temperature,
            action_button(workspace.commands.actions["write_again"]),
        )
        layout = row(*self._parts)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._document.changed.connect(self._refresh)
        self._document.active_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._temperature.show_value(self._document.scene.temperature)
        for part in self._parts:
            part.setHidden(isinstance(self._document.learner, StateMachine))

    def _set_temperature(self, value: Any, gesture: object) -> bool:
        if not 0 <= value <= MAX_TEMPERATURE:
            raise UserError(f"The temperature must be between 0 and {MAX_TEMPERATURE:g}.")
        self._document.adjust(lambda scene: replace(scene, temperature=float(value)))
        return True


def _invitation(scene: SequenceScene) -> str:
    return "Type an input" if scene.paired else "Begin a line"


class SequenceWidgets(WorkbenchWidgets):
    tools = (
        Tool(
            "pick",
            "Choose",
            "cursor-default-outline",
            "P",
            "Point at a symbol for its chance, or edit the lines.",
            Pick,
        ),
    )
    editors = {"f": MachineTable, "g": InTheTable, "start": StartChoice}  # noqa: RUF012
    clearing = Clearing("Remove all lines", edits.clear)
    mouse_help = (
        ("Look inside the model on a line", "Click the line"),
        ("Add a symbol to the prefix", "Click its bar"),
        ("Scroll", "Wheel, Page Up and Page Down"),
    )

    def add_commands(self) -> None:
        commands, document = self.workspace.commands, self.document
        commands.add(
            "View",
            "write_again",
            "Write Other Samples",
            lambda: document.adjust(lambda scene: replace(scene, draw=(scene.draw + 1) % 2**63)),
            ["W"],
            "text-box-edit-outline",
        )

    def data_panel(self) -> QWidget:
        return LinesPanel(self.workspace)

    def toolbar_part(self) -> ToolbarPart:
        return PrefixBar(self.workspace)

    def add_pages(self, drawer: Drawer) -> None:
        for key, title, applies in _PAGES:
            make = page_maker(f"{__package__}.inspectors.{title}Page", self.workspace)
            drawer.add_page(key, title, make, drawer.step_is(applies))

    def key_action(self, key: str) -> Callable[[], object] | None:
        if key.startswith("Pg") and self.workspace.commands.actions["next_page"].isEnabled():
            return None  # they turn a lesson's pages, and a presenter's clicker sends them
        rows = {"Up": -1, "Down": 1, "PgUp": -1, "PgDown": 1}.get(key)
        return None if rows is None else lambda: self._scroll_by(rows, in_pages=key.startswith("Pg"))

    def scroll(self, place: Array, across: int, down: int) -> None:
        self._scroll_by(down)

    def open_text(self, text: str) -> None:
        """Paste at once, unless the preview has a note to show or a question to ask."""
        with suppress(UserError):
            if not (read := reading.read_examples(text, None, {}, lambda _: None)).notes:
                self.document.replace("Paste", lambda scene: WORKBENCH.with_own_lines(scene, read.examples))
                return
        TextDialog(self.workspace, text, None, {}).open()

    def open_file(
        self, path: Path, model: str | None = None, settings: Mapping[str, str] | None = None
    ) -> None:
        learner = None if model is None else WORKBENCH.learners[model].checked({})
        TextDialog(self.workspace, path, learner, settings or {}).open()

    def _scroll_by(self, rows: int, in_pages: bool = False) -> None:
        frame, scene = self.workspace.run_manager.frame(), self.document.scene
        layout = None if frame is None or frame.picture is None else frame.picture.detail
        if isinstance(layout, TextLayout):
            scroll = layout.page.scrolled(scene, rows * layout.page.rows_in_a_page if in_pages else rows)
        else:
            scroll = min(max(scene.scroll[0] + rows, 0), max(len(scene.training.lines) - 1, 0)), 0
        self.document.adjust(lambda scene: replace(scene, scroll=scroll))
