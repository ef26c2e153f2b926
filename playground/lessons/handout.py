"""What a lesson's page says on paper, with or without its answers."""

import ast
import re
from string import ascii_uppercase

from playground.lessons.blocks import Block
from playground.lessons.code_cases import solution_text, starter_text
from playground.lessons.formula_answers import answer_latex, how_to_answer
from playground.lessons.lesson import Page, PageContent
from playground.sandbox.rule_text import functions_in
from playground.wording import number_text

BLANK = "_" * 48
CODING_HEADING = "Write the code"


def handout_blocks(page: Page, with_answers: bool, right: float | None = None) -> list[Block]:
    """Return the page's text for a handout. `right` is the answer to its numeric question."""
    content = page.content
    blocks = [("", content.text), *printed_questions(content, with_answers, right)]
    if (task := content.coding) is not None:
        is_solved = with_answers and not task.withheld
        code = _solution(page) if is_solved else starter_text(page)
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
        after = 1 + blocks.index((CODING_HEADING, task.task))
        blocks.insert(
            after, ("Answer" if is_solved else "Starter code", f"{fence}\n{code.rstrip()}\n{fence}")
        )
    if with_answers:
        blocks += [(f"Hint {at}", hint) for at, hint in enumerate(content.hints, 1)]
        if content.notes:
            blocks.append(("Speaker notes", content.notes))
    return blocks


def _solution(page: Page) -> str:
    """The author's solution, or those functions of the built-in rule that the task names."""
    assert page.content.coding is not None
    text, asked = solution_text(page), functions_in(starter_text(page))
    if page.content.coding.solution:
        return text
    found = (node for name, node in functions_in(text).items() if name in asked)
    return "\n\n\n".join(ast.get_source_segment(text, node) or "" for node in found)


def printed_questions(
    content: PageContent, with_answers: bool, right: float | None = None, room: bool = True
) -> list[Block]:
    """Return the page's questions. With `room`, an unanswered one gets lines to write on."""
    blocks: list[Block] = []

    def ask(heading: str, question: str, lines: int, *answer: str) -> None:
        answer_text = "\n\n".join(filter(None, answer)) if with_answers else ""
        blank_lines = [BLANK] * lines if room and not answer_text else []
        blocks.append((heading, "\n\n".join([question, *blank_lines])))
        if answer_text:
            blocks.append(("Answer", answer_text))

    if (prediction := content.prediction) is not None:
        options = [
            f"({letter}) {text}" for letter, text in zip(ascii_uppercase, prediction.options, strict=False)
        ]
        chosen = "" if prediction.answer is None or not options else options[prediction.answer]
        ask("Predict", prediction.question + "\n\n" + "\n".join(options), 0, chosen, prediction.explanation)
    if (challenge := content.challenge) is not None:
        ask("Challenge", challenge.task, 0, challenge.success)
    if content.coding is not None:
        ask(CODING_HEADING, content.coding.task, 0)
    if (number := content.number) is not None:
        scale, sign = (100, "%") if number.percent else (1, "")
        value = "" if right is None else number_text(scale * right, 6) + sign
        within = f" ± {number_text(scale * number.tolerance)}{sign}" if value and number.tolerance else ""
        ask("Work it out", number.question, 1, value + within, number.explanation)
    if (formula := content.formula) is not None:
        latex = answer_latex(formula, formula.answer)
        question = f"{formula.question}\n{how_to_answer(formula)}"
        ask("Derive it", question, 2, latex and f"$${latex}$$", formula.explanation)
    if (writing := content.writing) is not None:
        ask("In your own words", writing.question, 4, writing.guide)
    return blocks
