"""Copy, PNG, SVG, PDF and CSV for any chart, and for the whole of an inspector or a study."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from playground.ui.files.exporter import Exporter
from playground.ui.files.save_dialog import ask_where_to_save
from playground.ui.files.shown_charts import shown_in
from playground.ui.panels.drawer import Drawer
from playground.ui.plots.chart_view import ChartView
from playground.ui.widgets import control, named
from playground.ui.workspace import Workspace

FORMS = {
    "copy": "Copy as a Picture",
    "png": "Save as PNG…",
    "svg": "Save as SVG…",
    "pdf": "Save as PDF…",
    "csv": "Save the Numbers as CSV…",
}


class ChartExport(QObject):
    def __init__(self, workspace: Workspace, exporter: Exporter, drawer: Drawer, curves: ChartView) -> None:
        super().__init__(workspace)
        self._workspace, self._exporter = workspace, exporter
        for name, title, part in (
            ("inspector", "The Open Inspector", lambda: drawer.current_page),
            ("curves", "The Curves", lambda: curves),
        ):
            menu = exporter.menu.addMenu(title)
            for form, text in FORMS.items():
                workspace.commands.add(menu, f"export_{name}_{form}", text, partial(self._export, form, part))
            if name == "inspector":
                tip = "Copy or save this page. Right-click a chart for that chart alone."
                button = control(QToolButton(), "export_page", "Export this page", tip, "command")
                workspace.appearance.set_icon(button, "tray-arrow-down")
                button.setMenu(menu)
                button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
                drawer.add_button(button)
        workspace.chart_menu_asked.connect(self._offer)

    def _offer(self, view: ChartView) -> None:
        menu = named(QMenu(view), "chart_menu", "Export this chart")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for form, text in FORMS.items():
            menu.addAction(text, partial(self._export, form, lambda: view))
        menu.popup(QCursor.pos())

    def _export(self, form: str, find: Callable[[], QWidget | None]) -> None:
        workspace, exporter, part = self._workspace, self._exporter, find()
        content = shown_in(part)
        if part is None or not any(content):
            workspace.warn("There is no chart to export here. If a study is out of date, run it again.")
            return
        style = exporter.style._replace(canvas=False, curves=False, inspector=True)
        name = (part.plot if isinstance(part, ChartView) else part).objectName().partition("_")[0]
        if form == "copy":
            exporter.copy(style, content)
        elif path := ask_where_to_save(workspace, form.upper(), f".{form}", f"-{name}"):
            if form == "csv":
                from playground.ui.files.chart_numbers import charts_csv

                charts = [panel.chart for panel in content.panels]
                workspace.services.export(path, lambda: charts_csv(charts, content.facts).encode("utf-8-sig"))
            else:
                exporter.picture(form, path, style, content)
