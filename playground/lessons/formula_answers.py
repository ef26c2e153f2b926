"""Reading and judging the answer to a question that asks for a formula, a vector or a matrix."""

from functools import lru_cache

from algorithms.formulas.equality import Equality, Reference, read_variables, variables_latex
from algorithms.formulas.formula import Formula
from algorithms.formulas.matrices import Matrix, matrix_latex, read_matrix
from playground.lessons.lesson import FormulaQuestion


def read_answer(variables: str, text: str) -> Matrix:
    """Raises FormulaError for a mistake in the text, and ValueError for one in the list of variables."""
    return read_matrix(text, tuple(read_variables(variables)))


def answer_latex(question: FormulaQuestion, text: str) -> str:
    """The typed answer as LaTeX, or "" if it cannot be read."""
    try:
        return matrix_latex(read_answer(question.variables, text))
    except ValueError:
        return ""


def judge_formula(question: FormulaQuestion, text: str) -> tuple[bool, str]:
    """Whether the answer is right, and a remark for the lecturer."""
    try:
        equality = _compared(question.variables, question.answer, question.tolerance, text)
    except ValueError as error:
        return False, f"the formula cannot be judged: {str(error).rstrip('.')}"
    if equality == "positive":
        return True, "the formula counts, although it has no value for some negative values of the variables"
    return equality == "equal", ""


def formula_fault(question: FormulaQuestion) -> str:
    try:
        read_variables(question.variables)
    except ValueError as error:
        return f"the formula's variables cannot be read. {str(error).rstrip('.')}"
    if not question.answer.strip():
        return "" if question.withheld else "the formula question needs its answer"
    try:
        _reference(question.variables, question.answer)
    except ValueError as error:
        return f"the right formula cannot be used. {str(error).rstrip('.')}"
    return ""


def how_to_answer(question: FormulaQuestion) -> str:
    """List the variables, typeset, and say how to type those that do not look as they are typed."""
    try:
        names, parts = read_variables(question.variables), variables_latex(question.variables)
    except ValueError:  # only in a draft, whose author is told of the mistake
        return ""
    if not names:
        return "Use numbers only."
    letters = {name: Formula(name).latex() for name in names}
    # The ranges stand apart, because "a, b > 0" would seem to say that both are positive.
    ranges = " and ".join(f"${part}$" for part in parts if part not in letters.values())
    listed = "Variables: " + ", ".join(f"${latex}$" for latex in letters.values())
    listed += f", where {ranges}." if ranges else "."
    spelled = [f"${latex}$ as `{name}`" for name, latex in letters.items() if latex != name]
    return f"{listed} Type {' and '.join(spelled[:2])}." if spelled else listed


@lru_cache(maxsize=16)
def _reference(variables: str, answer: str) -> Reference:
    return Reference(read_answer(variables, answer), read_variables(variables))


@lru_cache(maxsize=256)  # many students type the same answer
def _compared(variables: str, answer: str, tolerance: float, text: str) -> Equality:
    return _reference(variables, answer).compare(read_answer(variables, text), tolerance)
