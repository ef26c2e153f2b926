"""One workbench's page. Like the main window, it only wires its parts together."""

from pkgutil import resolve_name

from PySide6.QtWidgets import QWidget

from playground.engine.worker_thread import WorkerThread, stop_threads
from playground.scene.scene import Scene
from playground.ui.arrangement import Arrangement
from playground.ui.canvas.probe import Probe
from playground.ui.canvas.stage import Stage
from playground.ui.canvas.toolbar import Toolbar
from playground.ui.files.autosaver import Autosaver
from playground.ui.files.chart_export import ChartExport
from playground.ui.files.exporter import Exporter
from playground.ui.menus import add_clear_command, add_compare_commands, add_undo_commands, add_view_commands
from playground.ui.panels.drawer import Drawer, page_maker
from playground.ui.panels.model_panel import ModelPanel
from playground.ui.panels.results_panel import ResultsPanel
from playground.ui.panels.transport import Transport
from playground.ui.shell import Shell
from playground.ui.widgets import row
from playground.ui.workbench_widgets import WorkbenchWidgets
from playground.ui.workspace import Workspace


class Page(QWidget):
    def __init__(self, shell: Shell, scene: Scene) -> None:
        super().__init__(shell.window)
        kind: type[WorkbenchWidgets] = resolve_name(scene.workbench.widgets)
        self.workspace: Workspace = Workspace(self, shell, kind.document_class(self, scene))
        workspace, commands = self.workspace, self.workspace.commands
        self.widgets = widgets = kind(workspace)
        self.autosaver = Autosaver(workspace)
        commands.include_shared("File")
        self.exporter = Exporter(workspace, lambda: self.drawer.current_page)
        commands.separate("File")
        commands.menus["File"].addAction(commands.actions["quit"])
        add_undo_commands(workspace)
        commands.include_shared("Edit")
        if widgets.clearing is not None:
            add_clear_command(workspace, widgets.clearing)
        add_view_commands(workspace)
        transport = Transport(workspace)
        add_compare_commands(workspace)
        for title in ("Edit", "Compare"):  # the workbench's own entries follow the shell's
            commands.separate(title)
        widgets.add_commands()
        self.stage = Stage(widgets)
        self.drawer: Drawer = Drawer(workspace)
        results = ResultsPanel(workspace)
        ChartExport(workspace, self.exporter, self.drawer, results.losses)
        parts = widgets.data_panel(), Toolbar(widgets), self.stage, transport
        self.arrangement = Arrangement(workspace, *parts, ModelPanel(widgets), results, self.drawer)
        self.setLayout(row(self.arrangement))
        Probe(workspace)
        self._add_pages()
        for tool in widgets.tools:
            commands.actions[f"{tool.key}_tool"].triggered.connect(lambda: self.stage.markers.take())
        commands.include_shared("View", "Lessons", "Help")
        self._theme = shell.appearance.theme

    def resume(self) -> None:
        """It has come into view."""
        if self._theme != self.workspace.appearance.theme:
            self.workspace.appearance.tint_icons(self)
        for thread in self.findChildren(WorkerThread):
            thread.allow_restart()
        self.stage.canvases[0].setFocus()
        self.workspace.run_manager.start()

    def suspend(self) -> None:
        """Stop its threads and leave the window, so that no key or object name of its own is in the way."""
        stop_threads(self)
        self.workspace.run_manager.note_stopped()
        self._theme = self.workspace.appearance.theme
        self.hide()
        self.setParent(None)

    def _add_pages(self) -> None:
        workspace, drawer = self.workspace, self.drawer
        has_step = drawer.step_is(lambda step: True)
        drawer.add_page(
            "step", "This step", page_maker("playground.ui.pages.step.StepPage", workspace), has_step
        )
        self.widgets.add_pages(drawer)
        drawer.add_page(
            "code", "Code", page_maker("playground.ui.pages.code.CodePage", workspace), group="Code"
        )
        workspace.commands.add(
            "View", "show_code", "Show the Code", lambda: drawer.open_page("code"), ["Ctrl+U"]
        )
