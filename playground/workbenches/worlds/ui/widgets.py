"""The tools, panels and pages of grid worlds."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData

from algorithms.reinforcement.model_based import PlannedTable
from playground.ui.document import Document
from playground.ui.panels.drawer import Drawer, page_maker
from playground.ui.workbench_widgets import Clearing, WorkbenchWidgets
from playground.ui.workspace import Workspace
from playground.workbenches.worlds import edits
from playground.workbenches.worlds.scene import WorldScene
from playground.workbenches.worlds.ui import steering
from playground.workbenches.worlds.ui.panels import WorldBar, WorldPanel
from playground.workbenches.worlds.ui.tools import TOOLS, WorldToolState

PAGES = "playground.workbenches.worlds.ui.pages"


class WorldWidgets(WorkbenchWidgets[Document[WorldScene]]):
    tools = TOOLS
    clearing = Clearing("Empty all cells", edits.clear)
    mouse_help = (
        ("Paint cells", "Click or drag"),
        ("Paint a negative reward", "Shift-click"),
        ("Erase", "Right-click"),
        ("See a cell's Bellman sum", "Point at it"),
        ("Move the agent, with Steer", "Arrow keys"),
        ("Zoom", "Wheel or pinch"),
        ("Pan", "Middle button"),
    )
    tool_state: WorldToolState

    def __init__(self, workspace: Workspace[Document[WorldScene]]) -> None:
        super().__init__(workspace)
        self.tool_state = WorldToolState(workspace.rng, TOOLS[0].key)

    def data_panel(self) -> WorldPanel:
        return WorldPanel(self.workspace)

    def toolbar_part(self) -> WorldBar:
        bar, actions = WorldBar(self.workspace, self.tool_state), self.workspace.commands.actions
        for tool in TOOLS:
            actions[f"{tool.key}_tool"].triggered.connect(bar.refresh)
        actions["steer_tool"].triggered.connect(self._take_over)
        actions["play"].triggered.connect(self._hand_over)
        return bar

    def add_pages(self, drawer: Drawer) -> None:
        workspace = self.workspace
        has_stages = drawer.step_is(lambda step: True)
        drawer.add_page(
            "horizon",
            "Steps to go",
            page_maker(f"{PAGES}.HorizonPage", workspace),
            lambda: getattr(self.document.learner, "horizon", None) is not None and has_stages(),
        )
        estimates = drawer.step_is(lambda step: isinstance(step.model, PlannedTable))
        drawer.add_page(
            "estimate", "Estimated world", page_maker(f"{PAGES}.EstimatePage", workspace), estimates
        )
        drawer.add_page("rows", "World as text", page_maker(f"{PAGES}.TextPage", workspace), group="Data")

    def reset_tools(self) -> None:
        scene = self.document.scene
        is_drawn = getattr(self.document.learner, "policy", "") == "drawn"
        if scene.waits or is_drawn:
            self.workspace.commands.actions["steer_tool" if scene.waits else "policy_tool"].trigger()
        else:
            super().reset_tools()

    def key_action(self, key: str) -> Callable[[], object] | None:
        if key in steering.KEYS and self.document.scene.waits:
            return partial(steering.steer, self.workspace, steering.KEYS.index(key))
        return None

    def paste(self, data: QMimeData) -> bool:
        if data.hasUrls() or not data.hasText():
            return False
        self.open_text(data.text())
        return True

    def open_text(self, text: str) -> None:
        self.document.apply("Paste", lambda scene: edits.with_rows(scene, text))

    def _take_over(self) -> None:
        steering.take_over(self.workspace)

    def _hand_over(self) -> None:
        steering.hand_over(self.workspace)
