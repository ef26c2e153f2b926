"""A text field for a number, with a slider beside it."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from algorithms.core.settings import Setting
from playground.limits import UserError
from playground.typed_numbers import field_text, parse_number
from playground.ui.widgets import Slider, named, row, set_role

POSITIONS = 100
Commit = Callable[[object, object], bool]  # (value, gesture) → whether it was accepted


class TextField(QLineEdit):
    """A field that passes its edited text to `accept`.

    To refuse the text, `accept` raises UserError or returns False.
    """

    def __init__(
        self, name: str, spoken: str, accept: Callable[[str], bool], warn: Callable[[str], object]
    ) -> None:
        super().__init__()
        named(self, name, spoken)
        self._accept, self._warn, self._shown = accept, warn, ""
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(self._release_focus)
        self._clicked_into = False

    def show_text(self, text: str) -> None:
        if text != self._shown or not self.hasFocus():
            self._shown = text
            self.setText(text)
            self.setCursorPosition(0)
            set_role(self, "")

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._clicked_into = event.reason() == Qt.FocusReason.MouseFocusReason
        QTimer.singleShot(0, self, self.selectAll)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)

    def _release_focus(self) -> None:
        """If the user clicked into the field, release the focus, so that Space and the arrows control the run
        again.
        """
        if self._clicked_into:
            self.clearFocus()

    def _finish(self) -> None:
        if (text := self.text()) == self._shown:
            return
        try:
            accepted = self._accept(text)
        except UserError as error:
            accepted = False
            self._warn(str(error))
        self.setText(self._shown)
        set_role(self, "" if accepted else "invalid")


class NumberField(QWidget):
    """A number field with a slider over the setting's useful range.

    On a logarithmic scale, the far left is 0 if the setting allows 0. The far right is "no limit" if the
    setting allows that.
    """

    def __init__(self, name: str, setting: Setting, commit: Commit, warn: Callable[[str], object]) -> None:
        super().__init__()
        self._setting, self._commit = setting, commit
        self._gesture: object = None
        self._stops = _stops(setting)
        self.text = TextField(name, setting.label, self._typed, warn)
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.slider = Slider(f"{name}_slider", setting.label, max(len(self._stops) - 1, 0))
        self.slider.setPageStep(max(1, len(self._stops) // 10))
        self.slider.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.slider.valueChanged.connect(self._slid)
        layout = row(self.slider, self.text)
        layout.setStretch(0, 5)
        layout.setStretch(1, 4)
        if setting.unset:  # the word is longer than most numbers
            self.text.setMinimumWidth(self.text.fontMetrics().horizontalAdvance(setting.unset) + 18)
        self.setLayout(layout)
        self.slider.setVisible(bool(self._stops))

    def show_value(self, value: float | None) -> None:
        self.text.show_text((self._setting.unset or "") if value is None else field_text(value))
        self.slider.spoken_value = self.text.text()
        size = math.inf if value is None else value
        below = [at for at, stop in enumerate(self._stops) if (math.inf if stop is None else stop) <= size]
        self.slider.show_value(below[-1] if below else 0)

    def _typed(self, text: str) -> bool:
        if self._setting.unset and text.strip().lower() in ("", "none", self._setting.unset):
            return self._commit(None, None)
        return self._commit(parse_number(text, self._setting.kind == "integer"), None)

    def _slid(self, position: int) -> None:
        self._commit(self._stops[position], self._gesture if self.slider.isSliderDown() else None)


def _stops(setting: Setting) -> list[float | None]:
    """The round values that a slider stops at."""
    if setting.slider is None:
        return []
    (low, high), whole = setting.slider, setting.kind == "integer"
    if setting.log:
        factors = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        values = [float(f"{factor}e{decade}") for decade in decades for factor in factors]
    else:
        step = 1 if whole else 10.0 ** math.floor(math.log10((high - low) / (POSITIONS / 5)))
        values = [round(low + step * at, 10) for at in range(round((high - low) / step) + 1)]
    stops: list[float | None] = [
        int(value) if whole else value
        for value in values
        if low <= value <= high and not (whole and value % 1)
    ]
    zero: list[float | None] = [0] if setting.log and setting.limits.get("ge") == 0 else []
    return zero + stops + ([None] if setting.unset else [])
