"""The student's answer area: the fields for each kind of question, hints and a challenge's status."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from playground.engine.worker import Worker
from playground.lessons.blocks import question_blocks
from playground.lessons.challenges import Check
from playground.lessons.lesson import MAX_OPTIONS, PageContent
from playground.lessons.markup import has_formula
from playground.lessons.work import Work
from playground.limits import UserError
from playground.typed_numbers import field_text, parse_share_or_number
from playground.ui.appearance import Appearance
from playground.ui.lessons.formula_answer import FormulaAnswer
from playground.ui.lessons.rich_text import QuestionText, label_html
from playground.ui.widgets import STRETCH, button, column, control, holder, label, named, row, set_role

SIGNS = {True: "✓", False: "○", None: "·"}


class Student(Protocol):
    def reveal(self, chosen: int | None = None) -> None: ...
    def answer(self, **fields: object) -> None: ...
    def check_number(self) -> None: ...
    def check_formula(self) -> None: ...
    def open_hint(self) -> None: ...
    def commit(self) -> None: ...


class _Option(QPushButton):
    """A button whose caption wraps."""

    def __init__(self, number: int, choose: Callable[[], object]) -> None:
        super().__init__()
        control(self, f"option_{number}", f"Option {number}", role="option")
        self._caption = label(wrap=True)
        self._caption.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._lines = row(self._caption)
        self._lines.setContentsMargins(10, 6, 10, 6)
        self.setLayout(self._lines)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.clicked.connect(lambda: choose())

    def show_caption(self, caption: str | None) -> None:
        self._caption.setTextFormat(Qt.TextFormat.PlainText)
        self._caption.setText(caption or "")
        self.setAccessibleName(caption or "")
        self.setVisible(caption is not None)

    def show_typeset(self, markup: str) -> None:
        self._caption.setTextFormat(Qt.TextFormat.RichText)
        self._caption.setText(markup)

    def sizeHint(self) -> QSize:
        return self._lines.minimumSize()


class Answers(QWidget):
    def __init__(self, appearance: Appearance, student: Student, warn: Callable[[str], object]) -> None:
        super().__init__()
        self._appearance, self._student, self._warn = appearance, student, warn
        self._captions: list[str] | None = None
        self._content: PageContent | None = None
        self._questions = {
            name: QuestionText(appearance, f"{name}_question")
            for name in ("prediction", "number", "formula", "writing")
        }
        self._options = [_Option(at + 1, partial(student.reveal, at)) for at in range(MAX_OPTIONS)]
        self._typesetter = Worker(self)
        self._typesetter.succeeded.connect(self._show_typeset)
        self._number = named(
            QLineEdit(placeholderText="A number, such as 0.25, 25% or 1/4"), "answer_number", "Your number"
        )
        self._number.textEdited.connect(self._take_number)
        self._number.returnPressed.connect(self._check_number)
        self._number.editingFinished.connect(self._explain_number)
        self._check = button("Check", "check_number", self._check_number)
        self._number_row = holder(row(self._number, self._check))
        self._formula = FormulaAnswer("answer_formula", "Your formula", appearance, self)
        self._formula.edited.connect(lambda text: student.answer(formula=text, formula_is_right=None))
        self._formula.text.returnPressed.connect(self._check_formula)
        self._formula_check = button("Check", "check_formula", self._check_formula)
        self._formula.first_row.addWidget(self._formula_check)
        self._text = named(QPlainTextEdit(tabChangesFocus=True), "answer_text", "Your answer")
        self._text.setPlaceholderText("Your answer")
        self._text.textChanged.connect(lambda: student.answer(text=self._text.toPlainText()))
        self._checks = named(label(wrap=True), "challenge_checks", "Status of the challenge")
        self._hint = button("Hint", "open_hint", student.open_hint)
        tip = "Check your model on the sealed test data. Your lecturer sees how many times you do this."
        self._commit = button("Commit", "commit_challenge", student.commit, tip)
        self._buttons = holder(row(self._hint, STRETCH, self._commit))
        predict, number, derive, write = self._questions.values()
        asked = predict, *self._options, number, self._number_row, derive, self._formula, write, self._text
        self.setLayout(column(self._checks, *asked, self._buttons))
        appearance.changed.connect(self._typeset)
        self._typeset()

    @property
    def option_has_focus(self) -> bool:
        return any(option.hasFocus() for option in self._options)

    def show_work(self, content: PageContent, work: Work, checks: list[Check], may_answer: bool) -> None:
        hidden = content.asks and not work.revealed
        captions = content.prediction.options if content.prediction is not None and hidden else []
        if captions != self._captions:
            self._captions = captions
            self._typeset()
        blocks = question_blocks(content, work, is_reviewed=not may_answer)
        for name, question in self._questions.items():
            question.show_blocks([blocks[name]] if name in blocks else [], pictures=content.pictures)
            question.setVisible(name in blocks)
        if self._typed_number() != work.number or content is not self._content:
            self._content = content
            self._number.setText(work.number_as_typed)
            if self._typed_number() != work.number:
                self._number.setText("" if work.number is None else field_text(work.number))
            set_role(self._number, "")
        self._formula.show_answer(work.formula, content.formula.variables if content.formula else "")
        if self._text.toPlainText() != work.text:
            blocked = self._text.blockSignals(True)
            self._text.setPlainText(work.text)
            self._text.blockSignals(blocked)
        self._checks.setText("\n".join(f"{SIGNS[check.met]}  {check.sentence}" for check in checks))
        set_role(self._checks, "strong" if work.solved or work.code_passes else "")
        has_hints = (
            may_answer and work.hints < len(content.hints) and not (work.solved and content.parts == 1)
        )
        may_commit = may_answer and content.is_sealed and not hidden
        self._commit.setEnabled(not work.committed)  # it stays, so that the settings below do not move
        self._hint.setText(f"Hint {work.hints + 1} of {len(content.hints)}")
        for part, is_shown in (
            (self._number_row, content.number is not None and not hidden),
            (self._check, may_answer and content.number is not None and not content.number.withheld),
            (self._formula, content.formula is not None and not hidden),
            (
                self._formula_check,
                may_answer and content.formula is not None and not content.formula.withheld,
            ),
            (self._text, content.writing is not None and not hidden),
            (self._checks, bool(content.challenge or content.coding) and not hidden),
            (self._hint, has_hints),
            (self._commit, may_commit),
            (self._buttons, has_hints or may_commit),
        ):
            part.setVisible(is_shown)
        self._number.setReadOnly(not may_answer)
        self._formula.text.setReadOnly(not may_answer)
        self._text.setReadOnly(not may_answer)

    def _typed_number(self) -> float | None:
        try:
            return parse_share_or_number(self._number.text())
        except UserError:
            return None

    def _take_number(self) -> None:
        number = self._typed_number()
        set_role(self._number, "invalid" if number is None and self._number.text().strip() else "")
        text = self._number.text().strip()
        as_typed = text if number is not None and ("%" in text or "/" in text) else ""
        self._student.answer(number=number, number_as_typed=as_typed, number_is_right=None)

    def _check_number(self) -> None:
        if self._explain_number():
            self._student.check_number()

    def _check_formula(self) -> None:
        if self._formula.text.error is None:  # otherwise the field already explains the mistake
            self._student.check_formula()

    def _explain_number(self) -> bool:
        """Return whether the typed text is a number. If it is not, tell the student why."""
        try:
            parse_share_or_number(self._number.text())
        except UserError as error:
            if self._number.text().strip():
                self._warn(str(error))
            return False
        return True

    def _typeset(self) -> None:
        captions, theme, density = self._captions or [], self._appearance.theme, self.devicePixelRatioF()
        self._text.setMinimumHeight(theme.px(80))
        self._text.setMaximumHeight(theme.px(220))
        for at, option in enumerate(self._options):
            option.show_caption(captions[at] if at < len(captions) else None)
        self._typesetter.cancel()
        if chosen := {at: caption for at, caption in enumerate(captions) if has_formula(caption)}:
            self._typesetter.submit(
                lambda _: [(at, label_html(c, theme, density)) for at, c in chosen.items()]
            )

    def _show_typeset(self, typeset: list[tuple[int, str]]) -> None:
        for at, markup in typeset:
            self._options[at].show_typeset(markup)
