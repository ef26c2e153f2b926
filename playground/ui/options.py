"""View options: switches that change what is shown, and never the run."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from playground.workbench.switches import SHELL_SWITCHES, Switch


class Options(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, stored: dict[str, bool]) -> None:
        super().__init__(parent)
        self.values = stored  # those that were set; it is replaced, never changed
        self._defaults: dict[str, bool] = {}
        self.declare(SHELL_SWITCHES)

    def __getitem__(self, key: str) -> bool:
        return self.values.get(key, self._defaults[key])

    def declare(self, switches: Iterable[Switch]) -> None:
        self._defaults |= {switch.key: switch.on_by_default for switch in switches}
        self._collect()

    def _collect(self) -> None:
        self.switched_on = frozenset(key for key in self._defaults if self[key])

    def unusual(self, switches: Iterable[Switch]) -> dict[str, bool]:
        """Return the values that differ from their defaults, among these switches and the shell's."""
        return {s.key: self[s.key] for s in (*switches, *SHELL_SWITCHES) if self[s.key] != s.on_by_default}

    def reset(self, values: dict[str, bool]) -> None:
        """Set these values, and reset all other switches to their defaults."""
        self.values = values
        self._collect()
        self.changed.emit()

    def update(self, values: dict[str, bool]) -> None:
        self.reset(self.values | values)

    def toggle(self, key: str) -> None:
        self.update({key: not self[key]})
