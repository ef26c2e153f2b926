"""The active learner's settings, generated from their declarations."""

from collections.abc import Mapping
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QToolButton, QWidget

from algorithms.core.learner import Learner
from algorithms.core.settings import Setting
from playground.ui.panels.editors import EDITORS, Editor
from playground.ui.widgets import STRETCH, column, control, empty_out, holder, label, plain_tip, row
from playground.ui.workspace import Workspace
from playground.workbench.model_edits import LAST_SETTINGS


class SettingsForm(QWidget):
    """The form for a learner's settings.

    A row is built when it is first shown. A setting that differs from its default is always shown.
    """

    def __init__(self, workspace: Workspace, own_editors: Mapping[str, type[Editor]], above: QWidget) -> None:
        """The Tab key leads from the control `above` into the form."""
        super().__init__()
        self._above = above
        self._own_editors = own_editors
        self._workspace = workspace
        self._kind: type[Learner] | None = None
        self._rows: dict[str, tuple[QWidget, Editor]] = {}
        self._allowed: set[str] | None = None
        self._main, self._rest = column(spacing=7), column(spacing=7)
        self.more = control(QToolButton(), "more_settings", "More settings", role="link")
        self.more.setCheckable(True)
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.toggled.connect(self.refresh)
        layout = column(self._main, self.more, self._rest, STRETCH, spacing=7)
        layout.setContentsMargins(0, 0, 4, 0)
        self.setLayout(layout)
        workspace.controls_limited.connect(self._limit)
        workspace.appearance.changed.connect(self.refresh)

    def _limit(self, controls: frozenset[str] | None) -> None:
        everything = controls is None or "settings" in controls
        self._allowed = None if everything else {name.removeprefix("setting:") for name in controls or ()}
        self._kind = None
        self.refresh()

    def refresh(self) -> None:
        learner = self._workspace.document.learner
        if type(learner) is not self._kind:
            self._kind, self._rows, self._declared = type(learner), {}, list(learner.describe())
            self._promoted: set[str] = set()
            empty_out(self._main)
            empty_out(self._rest)
        described = learner.applicable()
        main = [name for name in learner.main_settings if name in self._declared]
        order = [
            *main,
            *(name for name in self._declared if name not in (*main, *LAST_SETTINGS)),
            *LAST_SETTINGS,
        ]
        unused = self._workspace.workbench.unused_settings(self._workspace.document.scene)
        applicable = [name for name in order if name in described and name not in unused]
        if self._allowed is not None:
            main = applicable = [name for name in applicable if name in self._allowed]
        expanded = self.more.isChecked()
        # A setting stays visible until the model changes. Otherwise it would vanish under the pointer when it
        # is set back to its default.
        self._promoted |= {name for name in applicable if getattr(learner, name) != described[name].default}
        shown = [name for name in applicable if expanded or name in main or name in self._promoted]
        if new := [name for name in shown if name not in self._rows]:
            for name in new:
                self._add_row(name, described[name], self._main if name in main else self._rest, order)
            self._order_tabs([name for name in order if name in self._rows])
        for name, (widget, editor) in self._rows.items():
            widget.setVisible(name in shown)
            if name in shown:
                editor.refresh()
        self.more.setVisible(self._allowed is None)
        if self.more.text() != (text := "Fewer settings" if expanded else "More settings"):
            self.more.setText(text)
            self._workspace.appearance.set_icon(
                self.more, "chevron-down" if expanded else "chevron-right", "accent"
            )

    def _order_tabs(self, names: list[str]) -> None:
        """Qt puts a new widget at the end of the whole window's order."""
        main: list[QWidget] = []
        rest: list[QWidget] = []
        for name in names:
            widget = self._rows[name][0]
            (main if self._main.indexOf(widget) >= 0 else rest).extend(widget.findChildren(QWidget))
        stops = [
            widget
            for widget in (self._above, *main, self.more, *rest)
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.window() is self.window()
        ]
        for first, second in pairwise(stops):
            self.setTabOrder(first, second)

    def _add_row(self, name: str, setting: Setting, layout: QBoxLayout, order: list[str]) -> None:
        kind = self._own_editors.get(name) or self._own_editors.get(setting.kind) or EDITORS[setting.kind]
        editor = kind(self._workspace, name, setting)
        title = [label(setting.label, wrap=True)] if editor.labelled else []
        if editor.wide:
            arranged = column(*title, editor, spacing=3)
        else:
            arranged = row(*title, editor)
            title[0].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            arranged.setStretch(0, 8)
            arranged.setStretch(1, 11)
        widget = holder(arranged)
        widget.setToolTip(plain_tip(f"{setting.help} [{name}]"))
        widget.setAccessibleDescription(setting.help)
        earlier = [other for other in order[: order.index(name)] if other in self._rows]
        layout.insertWidget(sum(layout.indexOf(self._rows[other][0]) >= 0 for other in earlier), widget)
        self._rows[name] = widget, editor
