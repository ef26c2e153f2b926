"""The dialog that shows what a file or pasted text will give, before it is imported."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtWidgets import QFormLayout, QLayout, QProgressBar, QWidget

from playground.engine.worker import Report, Worker
from playground.ui.dialog import Dialog
from playground.ui.widgets import STRETCH, Choice, button, column, label, named, row, set_role
from playground.ui.workspace import Workspace

T = TypeVar("T")

ENCODINGS = {
    "Unicode (UTF-8)": "utf-8-sig",
    "Unicode (UTF-16)": "utf-16",
    "Western (Windows-1252)": "cp1252",
    "Western (Mac Roman)": "mac_roman",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Japanese (Shift JIS)": "cp932",
    "Chinese (GB 18030)": "gb18030",
    "Chinese (Big5)": "cp950",
    "Korean": "cp949",
}
_DECIMAL_MARKS = {"Automatic": "", "Point: 1.5": ".", "Comma: 1,5": ","}
_MOST_NOTES = 5
_HEADERS = {"Automatic": None, "Names": "yes", "Data": "no"}
_OPTION_TITLES = {
    "sheet": "Sheet",
    "header": "First row",
    "encoding": "Encoding",
    "decimal": "Decimal mark",
    "date-order": "Dates",
    "missing": "Missing values",
}
_OPTIONS = re.compile(r" \(--[^)]*\)")


class ImportPreview(Dialog, Generic[T]):
    """It reads on a worker, shows progress, notes and errors, and has the Import button.

    A subclass fills `form`, calls `lay_out`, and writes `read`, `describe` and `load`. T is the data that is
    ready to import. A workbench names its subclass in `Importer.preview`.
    """

    joins_recent = True  # false for a file that cannot be opened on its own

    def __init__(
        self,
        workspace: Workspace,
        source: Path | str,
        model: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        """`source` is a file, or pasted text. The command line may name a model and its settings."""
        title = f"Import {source.name}" if isinstance(source, Path) else "Paste"
        super().__init__(workspace.window, "import_dialog", title)
        self.workspace, self.source, self.model, self.settings = workspace, source, model, settings or {}
        self.form = QFormLayout()
        # The title of the control that does the job of each option of `fit`. A subclass adds its own.
        self.option_titles = dict(_OPTION_TITLES)
        self.header = Choice("import_header", "First row", _HEADERS.items())
        self.encoding = Choice("import_encoding", "Encoding", [("Automatic", ""), *ENCODINGS.items()])
        self.decimal = Choice("import_decimal", "Decimal mark", _DECIMAL_MARKS.items())
        for choice in (self.header, self.encoding, self.decimal):
            choice.on_choice(lambda _: self.read())
        self._converted: T | None = None
        self._on_result: Callable[..., None] = self.show_converted
        self._summary = named(label(wrap=True), "import_summary", "Summary")
        self._notes = named(label(role="muted", wrap=True), "import_notes", "Notes")
        self._bar = named(QProgressBar(), "import_progress", "Progress")
        self._bar.setTextVisible(False)
        self._import = button("Import", "import_accept", self._accept, role="primary")
        self._import.setDefault(True)
        self._worker = Worker(self)
        self._worker.progressed.connect(self._show_progress)
        self._worker.succeeded.connect(self._show_result)
        self._worker.failed.connect(self.show_error)

    def read(self) -> None:
        """Read the source again as the controls say, by calling `begin`."""
        raise NotImplementedError

    def describe(self, converted: T) -> tuple[str, Iterable[str]]:
        """A sentence on what the import will give, and the notes that `fit` would print."""
        raise NotImplementedError

    def load(self, converted: T) -> bool:
        """Put the data into the document. False keeps the dialog open."""
        raise NotImplementedError

    @property
    def named_learner(self) -> Any:
        """The model that the command line named, with its default settings, or None."""
        return None if self.model is None else self.workspace.workbench.learners[self.model].checked({})

    @property
    def summary(self) -> str:
        return self._summary.text()

    def lay_out(self, view: QWidget | QLayout, switches: Iterable[QWidget] = ()) -> None:
        """Put the form and the switches on the left, and the view of the data on the right."""
        body = row(column(self.form, *switches, STRETCH), view, spacing=14)
        body.setStretch(1, 1)
        buttons = row(STRETCH, button("Cancel", "import_cancel", self.reject), self._import)
        layout = column(body, self._bar, self._summary, self._notes, buttons, margin=14, spacing=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def begin(self, work: Callable[[Report], object], on_result: Callable[..., None]) -> None:
        """Run the work on the worker, in place of any earlier work. It may raise UserError."""
        self._converted, self._on_result = None, on_result
        self._import.setEnabled(False)
        self._show_message("Reading…", "muted")
        self._bar.show()
        self._worker.submit(work)

    def show_converted(self, converted: T) -> None:
        self._converted = converted
        sentence, notes = self.describe(converted)
        self._show_message(sentence, "", notes)
        self._import.setEnabled(True)

    def show_error(self, reason: str) -> None:
        self._bar.hide()
        reason = with_controls(reason, self.option_titles)
        self._show_message(reason, "warning")
        self.workspace.warn(reason)

    def done(self, result: int) -> None:
        """Free large data now. The dialog itself is only freed by the next garbage collection."""
        super().done(result)
        self._converted = None

    def _show_progress(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def _show_result(self, result: object) -> None:
        self._bar.hide()
        self._on_result(result)

    def _show_message(self, sentence: str, role: str, notes: Iterable[str] = ()) -> None:
        self._summary.setText(sentence)
        set_role(self._summary, role)
        lines = [with_controls(note, self.option_titles) for note in notes]
        self._notes.setText("\n".join(lines) if len(lines) <= _MOST_NOTES else " ".join(lines))
        self._notes.setVisible(bool(lines))

    def _accept(self) -> None:
        assert self._converted is not None
        self.workspace.opening.emit()
        if self.load(self._converted):
            if self.joins_recent and isinstance(self.source, Path):
                self.workspace.services.remember(self.source)
            self.accept()


def with_controls(text: str, option_titles: Mapping[str, str]) -> str:
    """Replace options such as "(--missing)" with the titles of the controls that do their job, if any."""

    def titles(options: re.Match[str]) -> str:
        found = (option_titles.get(name) for name in re.findall(r"--([a-z-]+)", options[0]))
        listed = " or ".join(f'"{title}"' for title in dict.fromkeys(found) if title)
        return f" (under {listed})" if listed else ""

    return _OPTIONS.sub(titles, text)
