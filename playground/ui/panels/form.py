"""Builds the widgets for a list of declared controls, and keeps them up to date."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from PySide6.QtWidgets import QBoxLayout, QGridLayout, QSizePolicy, QToolButton, QWidget

from algorithms.core.settings import Setting
from playground.limits import UserError
from playground.ui.panels.entries import build_entry, of
from playground.ui.panels.formula_field import FormulaField
from playground.ui.widgets import (
    action_button,
    button,
    column,
    control,
    holder,
    keep_room_when_hidden,
    label,
    named,
    plain_tip,
    row,
)
from playground.ui.workspace import Workspace
from playground.workbench import forms
from playground.workbench.commands import Command
from playground.workbench.forms import Control, Controls

Part = Control | Command[Any]


class _Built(NamedTuple):
    part: Part
    widgets: list[QWidget]  # the control, and then any label
    show: Callable[[Any], object] | None = None
    inner: tuple["_Built", ...] = ()


class Form(QWidget):
    """A column of labelled controls or, with `in_a_row`, one line of them. The owner calls `refresh`."""

    def __init__(
        self,
        workspace: Workspace,
        controls: Controls,
        subject: Callable[[], Any] | None = None,
        in_a_row: bool = False,
        narrow: bool = False,
    ) -> None:
        """`subject()` is what the controls are about, by default the session. `narrow` wraps the labels."""
        super().__init__()
        self._workspace, self._subject = workspace, subject or (lambda: workspace)
        self._narrow = narrow
        self._built = [self._build(part) for part in controls]
        if in_a_row:
            self._lay_out_row()
        else:
            self._lay_out_grid()

    def refresh(self, offered: Callable[[Part], bool] = lambda _: True) -> None:
        subject = self._subject()
        for built in self._built:
            self._refresh(built, subject, offered(built.part))

    def _refresh(self, built: _Built, subject: Any, shown: bool) -> None:
        part, widget = built.part, built.widgets[0]
        given = self._workspace.scene if isinstance(part, forms.Field) else subject
        if isinstance(part, Control):
            shown = shown and bool(part.shown(given))
            if shown and not isinstance(part, forms.IconButton | forms.Custom):
                widget.setEnabled(bool(part.enabled(given)))
        if shown and built.show is not None:
            shown = built.show(given) is not False
        for each in built.widgets:
            if each.isHidden() == shown:
                each.setVisible(shown)
        for inner in built.inner if shown else ():
            self._refresh(inner, subject, True)

    def _build(self, part: Part) -> _Built:
        workspace = self._workspace
        if isinstance(part, Command):
            return _Built(part, [action_button(workspace.commands.actions[part.key], with_text=True)])
        if isinstance(part, forms.IconButton):
            return _Built(part, [action_button(workspace.commands.actions[part.command.key])])
        if isinstance(part, forms.Button):
            return _Built(part, [self._button(part)])
        if isinstance(part, forms.Note):
            return self._note(part)
        if isinstance(part, forms.Custom):
            widget = resolve_name(part.widget)(workspace)
            return _Built(part, [widget], getattr(widget, "refresh", None))
        if isinstance(part, forms.Row):
            return self._row(part)
        assert isinstance(part, forms.Field | forms.Input)
        return self._value(part)

    def _button(self, part: forms.Button) -> QWidget:
        def run() -> None:
            part.run(self._subject())

        if not part.icon:
            return button(part.label, part.key, run, part.help, "primary" if part.primary else "")
        made = control(QToolButton(), part.key, part.label, part.help, "command")
        self._workspace.appearance.set_icon(made, part.icon)
        made.clicked.connect(lambda: run())
        return made

    def _note(self, part: forms.Note) -> _Built:
        made = label(role=part.role, wrap=part.role != "heading")
        if part.key:
            named(made, part.key, part.key.replace("_", " "))

        def show(subject: Any) -> bool:
            made.setText(of(part.text, subject))
            return bool(made.text())

        return _Built(part, [made], show)

    def _row(self, part: forms.Row) -> _Built:
        inner = []
        for each in part.parts:
            is_value = isinstance(each, forms.Field | forms.Input)
            inner.append(self._value(each, labelled=False) if is_value else self._build(each))  # type: ignore[arg-type]
        layout = row(*(built.widgets[0] for built in inner), spacing=4)
        _stretch(layout, inner)
        if all(isinstance(each, Command) for each in part.parts):
            layout.addStretch(1)
        titles = [self._label(part.label)] if part.label else []
        return _Built(part, [holder(layout), *titles], inner=tuple(inner))

    def _value(self, part: forms.Field[Any] | forms.Input, labelled: bool = True) -> _Built:
        workspace, entry = self._workspace, part.entry

        def write(value: Any, gesture: object = None) -> bool:
            try:
                with workspace.one_undo_step(gesture):
                    accepted = part.write(
                        workspace if isinstance(part, forms.Field) else self._subject(), value
                    )
            except UserError as error:
                workspace.warn(str(error))
                accepted = False
            if accepted is False:
                self._refresh(built, self._subject(), True)
            return accepted is not False

        widget, show = build_entry(part.key, entry, write, workspace)
        widgets = [widget]
        if labelled and part.labelled and not isinstance(entry, forms.Checkbox):
            widgets.append(self._label(entry.label))
        for each in widgets:
            if isinstance(entry.help, str) and entry.help:
                each.setToolTip(plain_tip(entry.help))
            if isinstance(entry, forms.Slider):  # or showing it could change the charts, which hide it again
                keep_room_when_hidden(each)
        built = _Built(part, widgets, lambda subject: show(subject, part.read(subject)))
        return built

    def _label(self, text: str) -> QWidget:
        return label(text, wrap=True) if self._narrow else label(text, "muted")

    def _lay_out_row(self) -> None:
        layout = row(*(widget for built in self._built for widget in reversed(built.widgets)))
        self.setLayout(layout)
        for built in (each for outer in self._built for each in (outer, *outer.inner)):
            widget, entry = built.widgets[0], getattr(built.part, "entry", None)
            if isinstance(widget, FormulaField):
                widget.setMinimumWidth(240)
            elif isinstance(entry, Setting):
                widget.setFixedWidth(120)
            elif isinstance(entry, forms.TextBox) and entry.live_length:
                widget.setMinimumWidth(110)
            elif isinstance(entry, forms.TextBox):
                widget.setFixedWidth(52)

    def _lay_out_grid(self) -> None:
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(6 if self._narrow else 8)
        grid.setVerticalSpacing(7 if self._narrow else 4)
        grid.setColumnStretch(0, 2 if self._narrow else 0)
        grid.setColumnStretch(1, 5)
        for line, (part, (widget, *titles), _, _) in enumerate(self._built):
            if isinstance(widget, FormulaField):  # it needs the whole width, so its label goes above it
                grid.addLayout(column(*titles, widget, spacing=3), line, 0, 1, 2)
            elif titles:
                grid.addWidget(titles[0], line, 0)
                grid.addWidget(widget, line, 1)
            else:
                grid.addWidget(widget, line, 0, 1, 2)
            if isinstance(part, forms.Custom) and part.stretches:
                grid.setRowStretch(line, 1000)
        grid.setRowStretch(len(self._built), 1)
        if not self._narrow:
            self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)


def _stretch(layout: QBoxLayout, parts: list[_Built]) -> None:
    """Values and headings take a row's spare width, and buttons keep their own."""
    for at, built in enumerate(parts):
        is_switch = isinstance(getattr(built.part, "entry", None), forms.Checkbox)
        if isinstance(built.part, forms.Field | forms.Input | forms.Note) and not is_switch:
            layout.setStretch(at, 1)
