"""Decides whether the window may close. It waits for an export, and asks about work that cannot be saved."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt

from playground.ui.files.unsaved import UnsavedBar
from playground.ui.files.writer import Failure
from playground.ui.question import Answer, Question
from playground.ui.shell import Shell


class ClosingGuard(QObject):
    def __init__(self, shell: Shell, bar: UnsavedBar) -> None:
        super().__init__(shell)
        self._shell, self._bar = shell, bar
        self._is_decided = False
        self._after_export: Callable[[], object] | None = None
        shell.background_task.ended.connect(self._go_on, Qt.ConnectionType.QueuedConnection)

    def allows_closing(self) -> bool:
        """Return whether the window may close now.

        If not, it is closed after the export, or as the user decides.
        """
        if self._is_decided:
            return True
        if self._waits_for_export(self._shell.window.close):
            return False
        if lost := self._lost():
            self._ask(lost)
        return not lost

    def close_anyway(self) -> None:
        self._shell.writer.flush()
        self._close()

    def close_unasked(self, at_once: bool = False) -> None:
        """Close without asking, after a signal such as SIGTERM.

        A second signal does not wait for an export.
        """
        if at_once or self._after_export is not None or not self._waits_for_export(self.close_unasked):
            for failure in self._lost():
                print(f"ml-playground: {failure.sentence} {_rescued(failure)}", file=sys.stderr)
            self._close()

    def _close(self) -> None:
        self._is_decided = True
        self._shell.window.close()

    def _waits_for_export(self, then: Callable[[], object]) -> bool:
        if self._shell.background_task.is_making_a_file:
            self._after_export = then
            self._shell.warn("The window will close as soon as the export is done. Cancel closes it now.")
        return self._shell.background_task.is_making_a_file

    def _go_on(self) -> None:
        then, self._after_export = self._after_export, None
        if then is not None:
            then()

    def _lost(self) -> list[Failure]:
        self._shell.writer.flush()
        return [failure for failure in self._shell.writer.failures.values() if failure.is_precious]

    def _ask(self, lost: list[Failure]) -> None:
        window = self._shell.window
        for earlier in window.findChildren(Question, "closing_question"):
            earlier.reject()
        Question(
            window,
            "closing_question",
            "Some work is not saved",
            "\n\n".join(dict.fromkeys(failure.sentence for failure in lost[:5])),
            Answer("Quit without saving", "quit_anyway", self.close_anyway),
            Answer("Try again", "quit_retry", window.close),
            Answer("Save as…", "quit_save_as", lambda: self._bar.save_elsewhere() and window.close()),
        ).open()


def _rescued(failure: Failure) -> str:
    try:
        path = Path(tempfile.mkdtemp(prefix="ml-playground-"), failure.save.name)
        path.write_bytes((failure.save.copy or failure.save.content)())
    except (OSError, ValueError):
        return "No copy could be made."
    return f"A copy is in {path}"
