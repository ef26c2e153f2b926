"""The field in which a marker scores a written answer."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from playground.lessons.mark_sheet import MarkSheet
from playground.lessons.marking import Marked
from playground.limits import UserError
from playground.typed_numbers import field_text, parse_number
from playground.ui.panels.number_field import TextField
from playground.ui.widgets import STRETCH, label, row
from playground.wording import number_text


class WrittenScore(QWidget):
    entered = Signal()  # Enter was pressed on a valid score

    def __init__(self, give: Callable[[str, float | None], None], warn: Callable[[str], object]) -> None:
        super().__init__()
        self._give, self._worth = give, 0.0
        self.key = ""  # of the answer in view, if there is one
        self._is_scored = False
        self._field = TextField("written_score", "The written answer's score", self._take, warn)
        self._field.setFixedWidth(56)
        self._field.setToolTip("Enter goes on to the next answer to read")
        # Queued, so that the field has taken the score first.
        self._field.returnPressed.connect(self._enter, Qt.ConnectionType.QueuedConnection)
        self._out_of = label(role="muted")
        self.setLayout(row(label("Written answer"), self._field, self._out_of, STRETCH))
        self.setFocusProxy(self._field)

    def show_page(self, sheet: MarkSheet, marked: Marked | None, at: int) -> None:
        self._field.clearFocus()  # so that a score being typed goes to the answer that was in view
        answer = None if marked is None else marked.pages[at].written
        self.key = "" if answer is None else answer.key
        self.setVisible(answer is not None)
        if answer is None:
            return
        content, share = sheet.lesson.pages[at].content, sheet.share(answer.key)
        self._worth, self._is_scored = content.out_of / content.parts, share is not None
        self._field.show_text("" if share is None else field_text(round(share * self._worth, 3)))
        self._out_of.setText(f"of {number_text(self._worth, 3)}")

    def _take(self, text: str) -> bool:
        if not self.key:
            return False
        score = parse_number(text) if text.strip() else None
        if score is not None and not 0 <= score <= self._worth + 0.005:  # a third is typed as 0.333 or 0.33
            raise UserError(f"Give a score from 0 to {number_text(self._worth, 3)}.")
        self._is_scored = score is not None
        self._give(self.key, None if score is None else min(score / self._worth, 1.0))
        self._field.show_text(text.strip())
        return True

    def _enter(self) -> None:
        if self.key and self._is_scored and self._field.property("role") != "invalid":
            self.entered.emit()
