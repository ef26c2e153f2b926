"""The field in which a student, or a lesson's author, types a formula, a vector or a matrix."""

from PySide6.QtCore import QObject, Signal

from algorithms.core.settings import Setting
from algorithms.formulas.matrices import matrix_latex
from algorithms.formulas.parsing import FormulaError
from playground.lessons.formula_answers import read_answer
from playground.ui.appearance import Appearance
from playground.ui.panels.formula_field import FormulaField
from playground.ui.widgets import plain_tip

HELP = (
    "Write a formula as 2x exp(-x^2) / sqrt(y), a vector as [a, b], and a matrix as [a, b; c, d]. Any form "
    "that is mathematically equal is right."
)


class FormulaAnswer(FormulaField):
    """Unlike a setting, an answer is kept as typed even while it cannot be read."""

    edited = Signal(str)
    preview_height = 64

    def __init__(self, name: str, spoken: str, appearance: Appearance, owner: QObject) -> None:
        self._variables = ""
        super().__init__(name, Setting("", spoken, HELP), lambda *_: True, appearance, owner)
        self.text.setPlaceholderText("Such as 2x^2, [a, b] or [a, b; c, d]")
        self.text.setToolTip(plain_tip(HELP))
        self.text.textEdited.connect(self._keep)

    def show_answer(self, text: str, variables: str) -> None:
        if variables != self._variables:
            self._variables = variables
            self._read()
        self.show_value(text)

    def latex_of(self, text: str) -> str:
        try:
            return matrix_latex(read_answer(self._variables, text))
        except FormulaError:
            raise
        except ValueError:
            raise FormulaError("the list of variables has a mistake") from None

    def _keep(self, text: str) -> None:
        self._value = text
        self.edited.emit(text)
