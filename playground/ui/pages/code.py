"""The Code page: the plain rule of the model in view, and any faster form that runs in its place."""

import inspect
import keyword
import re
import textwrap
from collections.abc import Callable

from PySide6.QtGui import QFontDatabase, QShowEvent, QSyntaxHighlighter
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from algorithms.core.learner import FastForm, Learner
from playground.render.qt.style import qcolour
from playground.ui.widgets import Choice, column, control, label, named, row
from playground.ui.workspace import Workspace

_TOKENS = re.compile(rf"(?P<muted>#.*)|(?P<accent>\b(?:{'|'.join(keyword.kwlist)})\b)")


class _Colouring(QSyntaxHighlighter):
    def __init__(self, editor: QPlainTextEdit, workspace: Workspace) -> None:
        super().__init__(editor.document())
        self._appearance = workspace.appearance

    def highlightBlock(self, text: str) -> None:
        in_docstring, quotes = self.previousBlockState() == 1, text.count('"""')
        self.setCurrentBlockState((in_docstring + quotes) % 2)
        if in_docstring or quotes:
            self.setFormat(0, len(text) + 8, qcolour(self._appearance.theme, "muted"))
            return
        for token in _TOKENS.finditer(text):
            self.setFormat(
                token.start(), len(token[0]), qcolour(self._appearance.theme, str(token.lastgroup))
            )


def _source(function: Callable[..., object]) -> str:
    try:
        source = textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):  # a user's own, typed at a prompt
        return f"# Python has not kept the code of {function.__name__}."
    owner = function.__qualname__.rpartition(".")[0]
    return f"# In the class {owner}:\n{source}" if owner.isidentifier() else source


def _what_runs(fast: FastForm | None) -> str:
    if fast is None:
        return "This is the code that runs."
    if not fast.replaces:
        return f"The plain rule runs, and so does a {fast.name}. {fast.reason}"
    *others, last = (f"{part.__name__}()" for part in fast.replaces)
    replaced = f"{', '.join(others)} and {last}" if others else last
    return f"A {fast.name} runs in place of {replaced}. {fast.reason}"


class CodePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: object = None
        self._form = Choice("code_form", "Which form of the code to show")
        self._form.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._form.on_choice(lambda _: self._refresh())
        self._what_runs = named(label(wrap=True), "code_that_runs", "Which code runs")
        self._files = label(role="small", wrap=True)
        self._text = control(QPlainTextEdit(readOnly=True), "rule_code", "The model's rule, in Python")
        self._text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._colouring = _Colouring(self._text, workspace)
        heading = row(self._form, self._what_runs, spacing=10)
        heading.setStretchFactor(self._what_runs, 1)
        self.setLayout(column(heading, self._text, self._files, spacing=3))
        for signal in (
            workspace.document.changed,
            workspace.document.active_changed,
            workspace.appearance.changed,
        ):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        learner: Learner = self._workspace.document.learner
        rule, fast = learner.rule_in_use() or (type(learner).steps,), learner.fast_form_in_use()
        code = fast.runs if fast is not None and self._form.currentData() == "fast" else rule
        theme = self._workspace.appearance.theme
        if not self.isVisible() or self._shown == (code, fast, theme):
            return
        self._shown = code, fast, theme
        forms = [("Plain rule", "plain")]
        if fast is not None:
            forms.append((fast.name.capitalize(), "fast"))
        self._form.set_options(forms, self._form.currentData())
        self._form.setVisible(fast is not None)
        self._what_runs.setText(_what_runs(fast))
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self._text.setStyleSheet(
            f'QPlainTextEdit {{ font-family: "{family}"; font-size: {theme.px(12)}px; }}'
        )
        self._text.setPlainText("\n\n".join(map(_source, code)))
        paths = dict.fromkeys(part.__module__.replace(".", "/") + ".py" for part in code)
        self._files.setText(f"From {', '.join(paths)}")
