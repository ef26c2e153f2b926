"""The warning bar that is shown for as long as something could not be saved."""

from collections.abc import Hashable
from pathlib import Path

from PySide6.QtWidgets import QFrame

from playground.ui.files.save_dialog import ask_where_to_save
from playground.ui.shell import Shell
from playground.ui.widgets import button, label, named, row


class UnsavedBar(QFrame):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        named(self, "unsaved_bar", "What is not saved", role="alarm")
        self._shell, self._writer = shell, shell.writer
        self._dismissed: set[Hashable] = set()
        self._sentence = named(label(role="warning", wrap=True), "unsaved", "What is not saved")
        self._save_as = button("Save as…", "unsaved_save_as", self.save_elsewhere, role="primary")
        self._dismiss = button("Dismiss", "unsaved_dismiss", self._dismiss_first)
        again = button("Try again", "unsaved_retry", self._writer.retry, "It is also tried every few seconds")
        layout = row(self._sentence, self._dismiss, again, self._save_as)
        layout.setContentsMargins(12, 5, 8, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._writer.failures_changed.connect(self._refresh)
        self.hide()

    def save_elsewhere(self) -> bool:
        """Offer Save As for the most serious failure. Returns False if the user cancels."""
        if not (keys := self._shown()) or not (name := self._writer.failures[keys[0]].save.name):
            return True  # it was saved while the question was open
        proposal = Path(name)
        path = ask_where_to_save(self._shell.workspace, "File", proposal.suffix.lower(), stem=proposal.stem)
        if path is not None:
            self._writer.keep_elsewhere(keys[0], path)
        return path is not None

    def _shown(self) -> list[Hashable]:
        """Return the keys of the failures, the most serious first."""
        failures = self._writer.failures
        keys = [key for key in failures if failures[key].is_precious or key not in self._dismissed]
        return sorted(keys, key=lambda key: (not failures[key].is_precious, not failures[key].save.name))

    def _refresh(self) -> None:
        self._dismissed &= set(self._writer.failures)
        if keys := self._shown():
            first = self._writer.failures[keys[0]]
            self._sentence.setText(
                first.sentence + (f" (And {len(keys) - 1} more.)" if len(keys) > 1 else "")
            )
            self._save_as.setVisible(bool(first.save.name))
            self._dismiss.setVisible(first.save.may_be_given_up or not first.is_precious)
        self.setVisible(bool(keys))

    def _dismiss_first(self) -> None:
        key = self._shown()[0]
        if self._writer.failures[key].save.may_be_given_up:
            self._writer.forget(key)
        else:
            self._dismissed.add(key)
            self._refresh()
