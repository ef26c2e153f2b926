"""The editor of a hand-set filter's weights."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from algorithms.vision.filter import MAX_KERNEL
from playground.typed_numbers import field_text, parse_number
from playground.ui.panels.editors import Rebuilt
from playground.ui.panels.number_field import TextField
from playground.ui.widgets import Choice, holder, label, row
from playground.workbench.model_edits import change_settings
from playground.workbenches.images.presets import FOR_ROWS, FOR_SQUARES


class WeightsEditor(Rebuilt):
    """A field for each weight, a list of well-known filters, and buttons for the size."""

    labelled = False

    def refresh(self) -> None:
        document, (rows, columns) = self.workspace.document, np.shape(self.value)
        self._is_row = len(document.scene.pad.greys) == 1
        presets = FOR_ROWS if self._is_row else FOR_SQUARES
        if self.needs_controls((rows, columns, self._is_row)):
            self._preset = Choice(
                f"{self.key}_preset", "Well-known filters", ((n, n) for n in presets)
            ).shrinkable()
            self._preset.setPlaceholderText("Your own filter")
            self._preset.on_choice(lambda name: self._pick(presets[name]))
            smaller = self.small_button("minus", "smaller", "A smaller filter", lambda: self._grow(-1))
            larger = self.small_button("plus", "larger", "A larger filter", lambda: self._grow(1))
            smaller.setEnabled(max(rows, columns) > 1)
            larger.setEnabled(max(rows, columns) < MAX_KERNEL)
            header = row(self._preset, smaller, label(f"{rows}×{columns}"), larger, spacing=3)
            header.setStretch(0, 1)
            self.grid.addWidget(holder(header), 0, 0, 1, columns)
            self._fields = {cell: self._field(*cell) for cell in np.ndindex(rows, columns)}
        for (r, c), field in self._fields.items():
            field.show_text(field_text(self.value[r][c]))
        self._preset.show_value(
            next((name for name in presets if presets[name]["weights"] == self.value), None)
        )

    def _field(self, r: int, c: int) -> TextField:
        spoken = f"The weight in row {r + 1}, column {c + 1}"
        field = TextField(
            f"{self.key}_{r + 1}_{c + 1}", spoken, partial(self._typed, r, c), self.workspace.warn
        )
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.grid.addWidget(field, r + 1, c)
        return field

    def _typed(self, r: int, c: int, text: str) -> bool:
        weights = np.array(self.value)
        top, _, bottom = text.partition("/")  # a blur's weights are ninths
        divisor = parse_number(bottom) if bottom else 1.0
        weights[r, c] = parse_number(top) / divisor if divisor else np.inf
        return self.commit(weights)

    def _grow(self, by: int) -> None:
        weights = np.array(self.value)
        columns = max(weights.shape) + by
        self.commit(np.pad(weights, (0, MAX_KERNEL))[: 1 if self._is_row else columns, :columns])

    def _pick(self, settings: dict[str, Any]) -> None:
        document = self.workspace.document
        document.apply("Pick filter", lambda scene: change_settings(scene, document.active, **settings))
