"""What a page says to a student, given what they have done on it."""

from playground.lessons.formula_answers import answer_latex, how_to_answer
from playground.lessons.lesson import PageContent, Prediction
from playground.lessons.markup import has_formula
from playground.lessons.work import Work

Block = tuple[str, str]  # a heading (if any, the text is shown in a box) and the lesson's text
RESULT_WITHHELD = "This answer earns marks, so the result stays hidden. To change it, reset the page."


def page_blocks(content: PageContent, work: Work, is_reviewed: bool = False) -> list[Block]:
    """Return the page's blocks of text, except the questions that are shown beside their answer fields."""
    blocks = [("", content.text)]
    if content.prediction is not None and work.revealed:
        blocks.append(_outcome(content.prediction, work, is_reviewed))
        if content.withholds_result:
            blocks.append(("", RESULT_WITHHELD))
    if (challenge := content.challenge) is not None and (work.revealed or not content.asks):
        blocks.append(
            ("Solved", challenge.success or challenge.task) if work.solved else ("Challenge", challenge.task)
        )
    if content.coding is not None and (work.revealed or not content.asks):
        blocks.append(("Write the code", content.coding.task))
    return blocks + [(f"Hint {at}", hint) for at, hint in enumerate(content.hints[: work.hints], 1)]


def question_blocks(content: PageContent, work: Work, is_reviewed: bool = False) -> dict[str, Block]:
    """Return the questions that can be answered now, keyed by the name of the page's field."""
    if content.prediction is not None and not work.revealed:
        return {"prediction": ("Predict", content.prediction.question)}
    blocks = {}
    if (number := content.number) is not None:
        blocks["number"] = _checked(
            "Work it out", number.question, number.explanation, work.number_is_right, is_reviewed
        )
    if (formula := content.formula) is not None:
        question = f"{formula.question}\n{how_to_answer(formula)}"
        if is_reviewed and work.formula_is_right is False:
            question += f"\nThe answer is: ${answer_latex(formula, formula.answer)}$"
        blocks["formula"] = _checked(
            "Derive it", question, formula.explanation, work.formula_is_right, is_reviewed
        )
    if content.writing is not None:
        blocks["writing"] = "In your own words", content.writing.question
    return blocks


def _outcome(prediction: Prediction, work: Work, is_reviewed: bool) -> Block:
    if not prediction.options:
        return "You and the model", prediction.explanation or prediction.question
    picked = "No option was picked." if work.choice is None else _option(prediction, work.choice)
    if prediction.answer is None:
        return "Your answer", f"{prediction.question}\n{picked}"
    is_right, right = work.choice == prediction.answer, _option(prediction, prediction.answer)
    if is_reviewed:
        correction = "" if is_right else f"\nThe answer is: {right}"
        return "Right" if is_right else "Not right", f"{prediction.question}\n{picked}{correction}"
    if work.choice is not None and not is_right:
        answers = f"You chose: {picked}\nThe answer is: {right}"
        return "Not quite", f"{prediction.question}\n{answers}\n\n{prediction.explanation}"
    return "Right" if is_right else "The answer", f"{prediction.question} {right}\n\n{prediction.explanation}"


def _option(prediction: Prediction, at: int) -> str:
    text = prediction.options[at].rstrip(".")
    return "**" + (text if has_formula(text) else text.replace("$", r"\$").replace("*", "∗")) + ".**"


def _checked(
    heading: str, question: str, explanation: str, is_right: bool | None, is_reviewed: bool
) -> Block:
    if is_right is None:
        return heading, question
    if is_right:
        return "Right", question + ("" if is_reviewed else f"\n\n{explanation}")
    return "Not right" if is_reviewed else "Not quite: try again", question
