"""Editors for the settings that depend on the points."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QSizePolicy, QToolButton

from algorithms.features import FeatureSettings, pretty_term
from playground.ui.icons import class_icon
from playground.ui.panels.editors import Rebuilt
from playground.ui.panels.number_field import NumberField
from playground.ui.widgets import ShortLabel, control, label
from playground.workbenches.points import model_settings

MOST_TERMS_SHOWN = 28


class PerClassEditor(Rebuilt):
    """A number field for each class. They show the defaults until the user sets one."""

    def refresh(self) -> None:
        names, theme = self.workspace.document.scene.class_names, self.workspace.appearance.theme
        if self.needs_controls((names, theme)):
            each = replace(self.setting, kind="number", slider=(0.01, 100), log=True, limits={}, unset=None)
            self._fields = []
            for index, name in enumerate(names):
                icon, title = label(), ShortLabel()
                icon.setPixmap(class_icon(theme, index).pixmap(theme.px(16)))
                title.setText(name)
                each = replace(each, label=f"{self.setting.label}: {name}")
                self._fields.append(
                    NumberField(
                        f"{self.key}_{index + 1}", each, partial(self._set, index), self.workspace.warn
                    )
                )
                for place, widget in enumerate((icon, title, self._fields[-1])):
                    self.grid.addWidget(widget, index, place)
            self._reset = control(
                QToolButton(), f"{self.key}_reset", f"Reset {self.setting.label}", role="link"
            )
            self._reset.setText("Back to the default")
            self._reset.clicked.connect(lambda: self.commit(()))
            self.grid.addWidget(self._reset, len(names), 0, 1, 3)
            self.grid.setColumnStretch(1, 1)
            self.grid.setColumnStretch(2, 2)
        self._reset.setVisible(bool(self.value))
        for field, number in zip(self._fields, self._numbers(), strict=True):
            field.show_value(number if self.value else float(f"{number:.3g}"))

    def _numbers(self) -> list[float]:
        return model_settings.per_class_values(self.workspace.document.scene, self.name, self.value)

    def _set(self, index: int, number: Any, gesture: object) -> bool:
        numbers = [each if self.value else float(f"{each:.3g}") for each in self._numbers()]
        return self.commit([*numbers[:index], number, *numbers[index + 1 :]], gesture)


class TermsEditor(Rebuilt):
    """A button for each term of the feature map."""

    def refresh(self) -> None:
        document = self.workspace.document
        assert isinstance(document.learner, FeatureSettings)
        terms = document.learner.all_terms(document.scene.width)
        shown = [term for at, term in enumerate(terms) if at < MOST_TERMS_SHOWN or term in self.value]
        if self.needs_controls(shown):
            self._chips = {}
            columns = 4 if any("(" in term for term in terms) else 5
            for place, term in enumerate(shown):
                chip = self._chips[term] = control(QToolButton(), f"term_{term}", f"Use {term}", role="chip")
                chip.setText(pretty_term(term))
                chip.setCheckable(True)
                chip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                chip.clicked.connect(
                    lambda: self.commit([t for t, c in self._chips.items() if not c.isChecked()])
                )
                self.grid.addWidget(chip, *divmod(place, columns))
            if len(terms) > len(shown):
                self.grid.addWidget(
                    label(f"and {len(terms) - len(shown)} more", "small"), len(shown), 0, 1, columns
                )
        for term, chip in self._chips.items():
            chip.setChecked(term not in self.value)
