"""One workbench's page. Like the main window, it only wires its parts together."""

from pkgutil import resolve_name

from PySide6.QtWidgets import QWidget

from playground.engine.worker_thread import WorkerThread, stop_threads
from playground.scene.scene import Scene
from playground.ui.arrangement import Arrangement
from playground.ui.canvas.canvas_area import CanvasArea
from playground.ui.canvas.probe import Probe
from playground.ui.canvas.toolbar import Toolbar
from playground.ui.custom_widgets import CustomWidgets
from playground.ui.files.autosaver import Autosaver
from playground.ui.files.chart_export import ChartExport
from playground.ui.files.exporter import Exporter
from playground.ui.menus import (
    add_compare_commands,
    add_declared_commands,
    add_undo_commands,
    add_view_commands,
)
from playground.ui.panels.data_panel import DataPanel
from playground.ui.panels.drawer import Drawer
from playground.ui.panels.model_panel import ModelPanel
from playground.ui.panels.playback import PlaybackControls
from playground.ui.panels.results_panel import ResultsPanel
from playground.ui.services import Services
from playground.ui.widgets import row
from playground.ui.workspace import Workspace


class WorkbenchView(QWidget):
    def __init__(self, parent: QWidget, services: Services, scene: Scene) -> None:
        super().__init__(parent)  # its final parent, since a move would restyle every widget in it
        self.workspace: Workspace = Workspace(self, services, scene)
        workspace, commands, interface = self.workspace, self.workspace.commands, self.workspace.interface
        kind = resolve_name(interface.widgets) if interface.widgets else CustomWidgets
        self.widgets: CustomWidgets = kind(workspace)
        self.autosaver = Autosaver(workspace)
        commands.include_shared("File")
        self.exporter = Exporter(workspace, lambda: self.drawer.current_page)
        commands.separate("File")
        commands.menus["File"].addAction(commands.actions["quit"])
        add_undo_commands(workspace)
        commands.include_shared("Edit")
        add_view_commands(workspace)
        playback = PlaybackControls(workspace)
        add_compare_commands(workspace)
        for title in ("Edit", "Compare"):  # the workbench's own entries follow the shell's
            commands.separate(title)
        add_declared_commands(workspace)
        self.canvas_area = CanvasArea(workspace)
        self.drawer: Drawer = Drawer(workspace)
        results = ResultsPanel(workspace)
        ChartExport(workspace, self.exporter, self.drawer, results.losses)
        self.toolbar = Toolbar(workspace)
        parts = DataPanel(workspace), self.toolbar, self.canvas_area, playback
        model_panel = ModelPanel(workspace, self.widgets.editors)
        self.arrangement = Arrangement(workspace, *parts, model_panel, results, self.drawer)
        self.setLayout(row(self.arrangement))
        Probe(workspace)
        commands.add("View", "show_code", "Show the Code", lambda: self.drawer.open_page("code"), ["Ctrl+U"])
        self.toolbar.tool_taken.connect(self.canvas_area.markers.take)
        commands.include_shared("View", "Lessons", "Help")
        self._theme = services.appearance.theme

    def resume(self) -> None:
        """Start the page's threads, now that it is shown."""
        if self._theme != self.workspace.appearance.theme:
            self.workspace.appearance.tint_icons(self)
        for thread in self.findChildren(WorkerThread):
            thread.allow_restart()
        self.canvas_area.canvases[0].setFocus()
        self.workspace.run_manager.start()

    def suspend(self) -> None:
        """Stop the page's threads and remove it from the window, so that its shortcuts and object names do
        not clash with another page's.
        """
        stop_threads(self)
        self.workspace.run_manager.note_stopped()
        self._theme = self.workspace.appearance.theme
        self.hide()
        self.setParent(None)
