"""A widget for each way of entering a value: a number, a dropdown, a checkbox, a text box and a slider."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from algorithms.core.settings import FORMULA_KINDS, Setting
from playground.limits import UserError
from playground.ui.panels.formula_field import FormulaField
from playground.ui.panels.number_field import NumberField, TextField
from playground.ui.widgets import Choice, Slider, named, plain_tip, switch
from playground.ui.workspace import Workspace
from playground.wording import number_text
from playground.workbench import forms

Write = Callable[..., bool]  # given the value, and perhaps the drag that it is part of
Warn = Callable[[str], object]
Built = tuple[QWidget, Callable[[Any, Any], None]]  # the widget, and `show(subject, value)`


def of(given: Any, subject: Any) -> Any:
    """Return `given`, or call it if it is a function. Some parts of a record may be either."""
    return given(subject) if callable(given) else given


def build_entry(key: str, entry: forms.Entry, write: Write, workspace: Workspace) -> Built:
    warn = workspace.warn
    if isinstance(entry, Setting) and entry.kind in FORMULA_KINDS:
        field = FormulaField(key, entry, write, workspace.appearance, workspace)
        return field, lambda _, text: field.show_value(text)
    if isinstance(entry, Setting):
        return _number(key, entry, write, warn)
    if isinstance(entry, forms.Dropdown):
        return _dropdown(key, entry, write)
    if isinstance(entry, forms.Checkbox):
        box = switch(entry.label, key, write)
        return box, lambda _, value: box.setChecked(bool(value))
    if isinstance(entry, forms.Slider):
        return _slider(key, entry, write)
    return _live_text(key, entry, write) if entry.live_length else _text(key, entry, write, warn)


def _number(key: str, setting: Setting, write: Write, warn: Warn) -> Built:
    low, high = setting.limits["ge"], setting.limits["le"]

    def commit(value: Any, gesture: object) -> bool:
        if value is not None and not low <= value <= high:
            raise UserError(
                f"{setting.label} must be between {number_text(low, 10)} and {number_text(high, 10)}."
            )
        return write(value, gesture)

    field = NumberField(key, setting, commit, warn)
    return field, lambda _, value: field.show_value(value)


def _dropdown(key: str, entry: forms.Dropdown, write: Write) -> Built:
    box, listed = Choice(key, entry.label).shrinkable(), list[tuple[str, Any]]()
    box.setPlaceholderText(entry.placeholder)
    if entry.repeats:
        box.activated.connect(lambda _: write(box.currentData()))
    else:
        box.on_choice(write)

    def show(subject: Any, value: Any) -> None:
        if (choices := list(of(entry.choices, subject))) != listed:
            listed[:] = choices
            box.set_options(choices)
        is_listed = any(value == each for _, each in listed)
        box.show_value(value if is_listed or entry.placeholder or not listed else listed[0][1])

    return box, show


def _slider(key: str, entry: forms.Slider, write: Write) -> Built:
    slider = Slider(key, entry.label, entry.minimum)
    slider.setMinimum(entry.minimum)
    slider.valueChanged.connect(lambda value: write(value))

    def show(subject: Any, value: int) -> None:
        blocked = slider.blockSignals(True)
        slider.setMaximum(max(entry.maximum(subject), entry.minimum))
        slider.blockSignals(blocked)
        slider.show_value(value)

    return slider, show


def _text(key: str, entry: forms.TextBox, write: Write, warn: Warn) -> Built:
    def accept(text: str) -> bool:
        field.setModified(False)
        return write(text)

    field = TextField(key, entry.label, accept, warn)

    def show(subject: Any, text: str) -> None:
        _describe(field, entry, subject)
        if not (field.hasFocus() and field.isModified()):  # a moving run must not overwrite the typing
            field.show_text(text)

    return field, show


def _live_text(key: str, entry: forms.TextBox, write: Write) -> Built:
    field, is_typing, known = named(QLineEdit(maxLength=entry.live_length), key, entry.label), False, ""

    def typed() -> None:
        nonlocal is_typing
        is_typing = True
        write(" ".join(field.text().splitlines()))
        is_typing = False

    def show(subject: Any, text: str) -> None:
        nonlocal known
        _describe(field, entry, subject)
        if text not in (known, field.text()) and not is_typing:
            field.setText(text)
        known = text

    field.textEdited.connect(lambda _: typed())
    return field, show


def _describe(field: QLineEdit, entry: forms.TextBox, subject: Any) -> None:
    field.setPlaceholderText(of(entry.placeholder, subject))
    if callable(entry.help):
        field.setToolTip(plain_tip(entry.help(subject)))
