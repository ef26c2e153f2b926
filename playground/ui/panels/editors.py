"""An editor for each kind of setting. It shows the scene's value, and commits what the user enters."""

import re
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from algorithms.core.settings import Setting
from playground.typed_numbers import parse_number
from playground.ui.panels.formula_field import FormulaField
from playground.ui.panels.number_field import NumberField, TextField
from playground.ui.widgets import (
    STRETCH,
    Choice,
    control,
    empty_out,
    holder,
    label,
    row,
    switch,
)
from playground.ui.workspace import Workspace
from playground.wording import number_text
from playground.workbench import model_edits


class Editor(QWidget):
    wide = False  # it goes under its label, across the form
    labelled = True

    def __init__(self, workspace: Workspace, name: str, setting: Setting) -> None:
        super().__init__()
        self.workspace, self.name, self.setting = workspace, name, setting
        self.key = f"setting_{name}"
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    @property
    def value(self) -> Any:
        return getattr(self.workspace.document.learner, self.name)

    def commit(self, value: object, gesture: object = None) -> bool:
        document = self.workspace.document
        index, values = document.active, {self.name: value}
        accepted = document.apply(
            f"Change {self.setting.label}",
            lambda scene: model_edits.change_settings(scene, index, **values),
            gesture,
        )
        self.refresh()
        return accepted


class NumberEditor(Editor):
    def build(self) -> None:
        self._field = NumberField(self.key, self.setting, self.commit, self.workspace.warn)
        self.setLayout(row(self._field))

    def refresh(self) -> None:
        self._field.show_value(self.value)


SPELLED_OUT = {
    "gd": "gradient descent",
    "rmsprop": "RMSProp",
    "adadelta": "Adadelta",
    "adam": "Adam",
    "newton": "Newton",
    "plusplus": "k-means++",
    "poly": "polynomial",
    "rbf": "RBF",
    "relu": "ReLU",
    "he": "He",
    "inverse": "η / t",
    "inverse-sqrt": "η / √t",
}


class ChoiceEditor(Editor):
    def build(self) -> None:
        options = ((SPELLED_OUT.get(choice, choice), choice) for choice in self.setting.choices)
        self._choice = Choice(self.key, self.setting.label, options).shrinkable()
        self._choice.on_choice(self.commit)
        self.setLayout(row(self._choice))

    def refresh(self) -> None:
        self._choice.show_value(self.value)


class SwitchEditor(Editor):
    wide, labelled = True, False

    def build(self) -> None:
        self._switch = switch(self.setting.label, self.key, self.commit)
        self.setLayout(row(self._switch))

    def refresh(self) -> None:
        self._switch.setChecked(self.value)


class NumbersEditor(Editor):
    def build(self) -> None:
        self._text = TextField(self.key, self.setting.label, self._typed, self.workspace.warn)
        self.setLayout(row(self._text))

    def refresh(self) -> None:
        self._text.show_text(", ".join(number_text(number, 6).replace(",", "") for number in self.value))

    def _typed(self, text: str) -> bool:
        parts = re.split(r";|,?\s+" if re.search(r"[;\s]", text.strip()) else ",", text.strip())
        return self.commit([parse_number(part) for part in parts if part.strip()])


class FormulaEditor(Editor):
    wide = True

    def build(self) -> None:
        self._field = FormulaField(
            self.key, self.setting, self.commit, self.workspace.appearance, self.workspace
        )
        self.setLayout(row(self._field))

    def refresh(self) -> None:
        self._field.show_value(self.value)


class Rebuilt(Editor):
    """An editor whose controls depend on the scene. They are made again when `shape` changes."""

    wide = True

    def build(self) -> None:
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(3)
        self._shape: object = None

    def needs_controls(self, shape: object) -> bool:
        if shape == self._shape:
            return False
        self._shape = shape
        empty_out(self.grid)
        return True

    def small_button(self, icon: str, name: str, spoken: str, slot: Any) -> QToolButton:
        made = control(QToolButton(), f"{self.key}_{name}", spoken, spoken, "chip")
        self.workspace.appearance.set_icon(made, icon)
        made.clicked.connect(lambda: slot())
        return made


class LayersEditor(Rebuilt):
    """A number of units for each layer, with buttons to add and remove units and layers."""

    labelled = False

    def refresh(self) -> None:
        layers = self.value
        if self.needs_controls(len(layers)):
            fewer = self.small_button(
                "minus", "remove_layer", "Remove a layer", lambda: self.commit(self.value[:-1])
            )
            more = self.small_button(
                "plus", "add_layer", "Add a layer", lambda: self.commit((*self.value, (8, *self.value)[-1]))
            )
            fewer.setEnabled(bool(layers))
            more.setEnabled(len(layers) < self.setting.limits["max_length"])
            header = row(
                label(self.setting.label), STRETCH, fewer, label(f" {len(layers)} "), more, spacing=3
            )
            self.grid.addWidget(holder(header), 0, 0, 1, 2)
            self._fields = [self._layer(index) for index in range(len(layers))]
            for side in (0, 1):
                self.grid.setColumnStretch(side, 1)
        for field, units in zip(self._fields, layers, strict=True):
            field.show_text(str(units))

    def _layer(self, index: int) -> TextField:
        def resize(units: float) -> bool:
            return self.commit((*self.value[:index], units, *self.value[index + 1 :]))

        where = f"layer {index + 1}"
        field = TextField(
            f"{self.key}_{index + 1}",
            f"Units in {where}",
            lambda text: resize(parse_number(text, True)),
            self.workspace.warn,
        )
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        fewer = self.small_button(
            "minus",
            f"fewer_{index + 1}",
            f"Remove a unit from {where}",
            lambda: resize(max(1, self.value[index] - 1)),
        )
        more = self.small_button(
            "plus", f"more_{index + 1}", f"Add a unit to {where}", lambda: resize(self.value[index] + 1)
        )
        field.setToolTip(f"Units in {where}")
        self.grid.addWidget(holder(row(fewer, field, more, spacing=2)), 1 + index // 2, index % 2)
        self.grid.setHorizontalSpacing(14)
        return field


EDITORS: dict[str, type[Editor]] = {
    "number": NumberEditor,
    "integer": NumberEditor,
    "choice": ChoiceEditor,
    "switch": SwitchEditor,
    "numbers": NumbersEditor,
    "layers": LayersEditor,
    "formula": FormulaEditor,
    "formulas": FormulaEditor,
}
