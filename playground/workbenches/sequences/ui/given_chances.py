"""The editor of the chances that a hidden Markov model is given."""

import shlex

from playground.limits import UserError
from playground.ui.panels.editors import Editor
from playground.ui.panels.number_field import TextField
from playground.ui.widgets import row


class GivenChances(Editor):
    """Rows such as "A B 0.1; A x 0.9" on one line. A symbol such as a space is written in quotes."""

    wide = True

    def build(self) -> None:
        self._text = TextField(self.key, self.setting.label, self._typed, self.workspace.warn)
        self._text.setMaxLength(1_000_000)
        self.setLayout(row(self._text))

    def refresh(self) -> None:
        self._text.show_text("; ".join(map(shlex.join, self.value)))

    def _typed(self, text: str) -> bool:
        reader = shlex.shlex(text, posix=True)
        reader.whitespace, reader.whitespace_split, reader.commenters = " \t;", True, ""
        try:
            words = list(reader)
        except ValueError:
            raise UserError("A quotation mark is not closed.") from None
        return self.commit([words[at : at + 3] for at in range(0, len(words), 3)])
