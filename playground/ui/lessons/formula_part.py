"""The tab of the lesson editor that asks for a formula, a vector or a matrix."""

from typing import Any

from playground.lessons.formula_answers import formula_fault
from playground.lessons.lesson import FormulaQuestion, Page
from playground.ui.appearance import Appearance
from playground.ui.lessons.form_parts import FormPart, show_number
from playground.ui.lessons.formula_answer import FormulaAnswer
from playground.ui.widgets import captioned, label, named


class FormulaPart(FormPart):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._question = self.prose(
            "formula_question", "A question whose answer is a formula, vector or matrix"
        )
        self._variables = self.line("formula_variables", "Variables")
        self._variables.setPlaceholderText("x, s > 0, 0 < p < 1, y in {-1, 1}")
        self._answer = FormulaAnswer("edit_formula_answer", "Right answer", appearance, self)
        self._answer.edited.connect(self.edited)
        self._tolerance = self.line("formula_tolerance", "Tolerance")
        self._tolerance.setPlaceholderText("0, unless students must round")
        self._fault = named(label(role="warning", wrap=True), "formula_fault", "What is wrong")
        self._explanation = self.prose("formula_explanation", "Explanation")
        self._withheld = False
        self.arrange(
            self._question,
            "The variables, with any ranges. Students see them, and answers are compared at random values.",
            self._variables,
            "The right answer",
            self._answer,
            self._fault,
            captioned(("Within ±", self._tolerance)),
            self._explanation,
        )

    def show_page(self, page: Page) -> None:
        formula = page.content.formula or FormulaQuestion()
        self._withheld = formula.withheld
        self._question.setPlainText(formula.question)
        self._variables.setText(formula.variables)
        show_number(self._tolerance, formula.tolerance or None)
        self._explanation.setPlainText(formula.explanation)
        self._show_answer(formula)

    def fields(self) -> dict[str, Any]:
        answer = self._answer.text.text()
        formula = FormulaQuestion(
            question=self._question.toPlainText(),
            variables=self._variables.text(),
            answer=answer,
            tolerance=self.number_in(self._tolerance, lambda number: number >= 0) or 0.0,
            explanation=self._explanation.toPlainText(),
            withheld=self._withheld and not answer.strip(),
        )
        self._show_answer(formula)
        return {"formula": None if formula == FormulaQuestion() else formula}

    def _show_answer(self, formula: FormulaQuestion) -> None:
        self._answer.show_answer(formula.answer, formula.variables)
        error = self._answer.text.error
        is_explained = error is not None and bool(error.text)  # by the answer's own field
        fault = "" if is_explained or formula == FormulaQuestion() else formula_fault(formula)
        self._fault.setText(fault and f"{fault[0].upper()}{fault[1:]}.")
        self._fault.setVisible(bool(fault))
