"""A question with a few answers, each a button that says what it does."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from playground.ui.dialog import Dialog
from playground.ui.widgets import STRETCH, button, column, label, named, row


class Answer(NamedTuple):
    text: str
    name: str
    act: Callable[[], object]


class Question(Dialog):
    """A dialog whose last answer is the default for Enter. It always has a Cancel button too."""

    def __init__(self, parent: QWidget, name: str, title: str, text: str, *answers: Answer) -> None:
        super().__init__(parent, name, title)
        buttons = [button(each.text, each.name, partial(self._answer, each)) for each in answers]
        buttons[-1].setProperty("role", "primary")
        buttons[-1].setDefault(True)
        buttons.insert(-1, button("Cancel", f"{name}_cancel", self.reject))
        words = named(label(text, wrap=True), f"{name}_text", title)
        words.setMinimumWidth(440)
        self.setLayout(column(label(title, "title"), words, row(STRETCH, *buttons), margin=16, spacing=12))
        buttons[-1].setFocus()

    def _answer(self, answer: Answer) -> None:
        self.accept()
        answer.act()
