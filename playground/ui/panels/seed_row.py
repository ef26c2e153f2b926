"""A generated sample's seed, with the Resample command and its die."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from algorithms.core.settings import Setting
from playground.limits import UserError
from playground.ui.panels.number_field import NumberField
from playground.ui.widgets import action_button, label, plain_tip, row
from playground.ui.workspace import Workspace

LARGEST_SEED = 2**32
SEED = Setting(
    0, "Seed", "The same seed gives the same sample.", {"ge": 0, "le": LARGEST_SEED}, kind="integer"
)


class SeedRow(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        read: Callable[[Any], int | None],
        write: Callable[[Any, int], Any],
        apply: Callable[[str, Callable[[Any], Any]], bool],
    ) -> None:
        """`read(scene)` gives the seed, or None if no seed would change the data.

        `write(scene, seed)` is the edit, and `apply(label, edit)` hands it to the document.
        """
        super().__init__()
        self._document, self._read, self._write, self._apply = workspace.document, read, write, apply
        self._action = workspace.commands.add(
            "Train",
            "resample",
            "Resample",
            self._resample,
            ["Shift+N"],
            "dice-5-outline",
            "Draw the sample again with a new seed",
        )
        self._field = NumberField("sample_seed", SEED, self._commit, workspace.warn)
        layout = row(label(SEED.label), self._field, action_button(self._action))
        layout.setStretch(0, 1)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self.setToolTip(plain_tip(SEED.help))
        self._document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        seed = self._read(self._document.scene)
        self._action.setEnabled(seed is not None)
        if seed is None or self.parent() is not None:  # shown without a parent, it would be a window
            self.setVisible(seed is not None)
        if seed is not None:
            self._field.show_value(seed)

    def _resample(self) -> None:
        """The next seed, so that a whole class gets the same samples in the same order."""
        self._apply(
            "Resample", lambda scene: self._write(scene, ((self._read(scene) or 0) + 1) % LARGEST_SEED)
        )

    def _commit(self, seed: Any, gesture: object) -> bool:
        if not 0 <= seed <= LARGEST_SEED:
            raise UserError(f"Seed must be between 0 and {LARGEST_SEED:,}.")
        return self._apply("Change Seed", lambda scene: self._write(scene, seed))
